#include "recipe/grammar/reader.h"

bool reader_begin(grammar_reader *r)
{
    size_t size = strlen(r->scanner->text) + 1;
    arena *memory = r->scanner->memory;
    r->symbols = ARENA_NEW(memory, uint8_t, size);
    r->arities = ARENA_NEW(memory, uint8_t, size);
    r->instructions =
        ARENA_NEW(memory, instruction, r->grammar->dialect == DIALECT_BOOK ? 2 * size : 1);
    r->places = ARENA_NEW(r->scratch, const char *, size);
    return !memory->failed && r->places;
}

void reader_add_module(grammar_reader *r, modules *to, const char *place, uint32_t arity)
{
    r->places[to->count++] = place;
    *r->symbols++ = (uint8_t)*place;
    *r->arities++ = (uint8_t)arity;
    r->grammar->has_parameters |= arity > 0;
}

static bool check_pair(grammar_reader *r, const modules *m, char symbol, char open, char close)
{
    const char *unclosed = NULL;
    int64_t depth = symbol == close, wanted = symbol == open;
    for (uint32_t i = 0; i < m->count; i++) {
        if (m->symbols[i] == (uint8_t)open && depth++ == wanted) unclosed = r->places[i];
        if (m->symbols[i] == (uint8_t)close && --depth < 0) {
            return REFUSE(r->scanner, r->places[i], "unbalanced bracket: this '%c' closes no '%c'",
                          close, open);
        }
    }
    if (depth == wanted) return true;
    if (unclosed && depth > wanted) {
        return REFUSE(r->scanner, unclosed, "unbalanced bracket: this '%c' is never closed by '%c'",
                      open, close);
    }
    return REFUSE(r->scanner, r->scanner->at, "unbalanced bracket: a rule for '%c' must keep it",
                  symbol);
}

bool reader_check_brackets(grammar_reader *r, const modules *m, char symbol)
{
    return check_pair(r, m, symbol, '[', ']') &&
           (r->grammar->dialect == DIALECT_SCRIPT || check_pair(r, m, symbol, '{', '}'));
}

void reader_note_successor(grammar_reader *r, const successor *s)
{
    grammar *g = r->grammar;
    for (uint32_t i = 0; i < s->modules.count; i++) g->produced[s->modules.symbols[i]] = true;
    g->size += s->modules.count;
}

rule *reader_add_rule(grammar_reader *r, const char *symbol, rule head)
{
    rule *added = ARENA_NEW(r->scanner->memory, rule, 1);
    if (!added) return NULL;
    bool has_context = head.left.count || head.right.count;
    rule **link = &r->grammar->rules[(uint8_t)*symbol];
    while (*link && (!has_context || (*link)->left.count || (*link)->right.count))
        link = &(*link)->next;
    value place = scan_place(r->scanner, symbol);
    *added = head;
    added->next = *link;
    added->line = place.line;
    added->column = place.column;
    r->grammar->has_contexts |= has_context;
    r->grammar->has_choices |= head.condition.count > 0;
    return *link = added;
}

bool reader_add_option(grammar_reader *r, rule *to, successor option, const char *place)
{
    if (++r->option_count > MOST_RULES)
        return REFUSE(r->scanner, place, "more than %d rules and options", MOST_RULES);
    successor *added = ARENA_NEW(r->scanner->memory, successor, 1), **link = &to->options;
    if (!added) return false;
    r->grammar->has_choices |= *link != NULL;
    while (*link) link = &(*link)->next;
    *added = option;
    *link = added;
    to->total_weight += option.weight;
    reader_note_successor(r, added);
    return true;
}
