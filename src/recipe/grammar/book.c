/* The standard notation, a line at a time:  left < symbol > right : condition -> successor */
#include "recipe/grammar/book.h"
#include "recipe/text.h"

#define PROBABILITY_SLACK 0.021f /* so that three rules may each have 0.33 */

static bool take_word(scanner *s, const char *word)
{
    scan_peek(s);
    size_t length = 0;
    while (word[length] && to_lower(s->at[length]) == word[length]) length++;
    if (word[length] || scan_name_end(s->at + (*word == '#')) != s->at + length) return false;
    s->at += length;
    return true;
}

/* ---- Modules ---- */

static bool check_symbol(scanner *s)
{
    if (*s->at == '>' || *s->at == SIGN_ARROW)
        return REFUSE(s, s->at, "a second arrow: write each rule on a line of its own");
    return !strchr("()<:,;=*", *s->at) ||
           REFUSE(s, s->at, "%s cannot be a symbol", scan_found(s).text);
}

/* Reads "(a, b)" with `read_one`, if it comes next. */
static bool read_arguments(book *b, bool (*read_one)(book *, program *), program *p,
                           uint32_t *arity)
{
    scanner *s = b->scanner;
    if (!scan_take(s, '(')) return true;
    const char *open = s->at - 1;
    do {
        if (++*arity > MOST_PARAMETERS)
            return REFUSE(s, open, "more than %d parameters", MOST_PARAMETERS);
        if (!read_one(b, p)) return false;
    } while (scan_take(s, ','));
    return scan_take(s, ')') ||
           REFUSE(s, open, "this '(' is never closed: expected ')', not %s", scan_found(s).text);
}

static bool read_actual(book *b, program *p)
{
    return expression_read(b->scanner, b->names, p);
}

static bool read_formal(book *b, program *unused)
{
    (void)unused;
    scanner *s = b->scanner;
    scan_peek(s);
    const char *end = scan_name_end(s->at);
    if (end == s->at) return REFUSE(s, end, "expected a name, not %s", scan_found(s).text);
    const binding *earlier = binding_find(b->names, s->at, end);
    if (earlier && earlier->is_variable)
        return REFUSE(s, s->at, "'%s' is named twice", scan_spelling(s, s->at, end).text);
    if (b->variable_count == MOST_BOUND_PARAMETERS)
        return REFUSE(s, s->at, "more than %d parameters in one rule", MOST_BOUND_PARAMETERS);
    binding *added = book_bind(b, &b->names, end);
    if (!added) return false;
    added->is_variable = true;
    added->variable = b->variable_count++;
    return true;
}

/* Reads modules up to `end`, or up to one of `stops`. A lone '*' is none. */
static bool read_modules(book *b, modules *m, program *actuals, const char *end, const char *stops)
{
    scanner *s = b->scanner;
    *m = reader_no_modules(b->reader);
    if (scan_peek(s) == '*' && s->at < end) {
        s->at++;
        if (scan_peek(s) && s->at < end && !strchr(stops, *s->at))
            return REFUSE(s, s->at, "'*' means none, so nothing may follow it");
    }
    while (scan_peek(s) && s->at < end && !strchr(stops, *s->at)) {
        const char *place = s->at;
        uint32_t arity = 0;
        if (!check_symbol(s)) return false;
        s->at++;
        bool has_arguments = scan_peek(s) == '(' && s->at < end;
        if (has_arguments &&
            !read_arguments(b, actuals ? read_actual : read_formal, actuals, &arity))
            return false;
        reader_add_module(b->reader, m, place, arity);
    }
    return true;
}

static void note_surfaces(book *b, const modules *m)
{
    grammar *g = b->reader->grammar;
    for (uint32_t i = 1; i < m->count; i++) {
        if (m->symbols[i - 1] != '~' || strchr("[]~", m->symbols[i])) continue;
        bool flower = m->symbols[i] == 'K' || m->symbols[i] == 'F';
        *(flower ? &g->has_flowers : &g->has_leaves) = true;
        if (flower || m->symbols[i] == 'L' || b->warned_of_surface) continue;
        scan_warning(b->scanner, b->reader->places[i],
                     "the surfaces are ~L, a leaf, and ~K, a flower; this one is drawn as a leaf");
        b->warned_of_surface = true;
    }
}

static bool read_successor(book *b, successor *out, char symbol, const char *end)
{
    grammar_reader *r = b->reader;
    out->parameters = (program){.instructions = r->instructions};
    if (!read_modules(b, &out->modules, &out->parameters, end, "")) return false;
    r->instructions += out->parameters.count;
    note_surfaces(b, &out->modules);
    return reader_check_brackets(r, &out->modules, symbol);
}

/* ---- Rules ---- */

static bool read_head(book *b, rule *out, const char **symbol, const char *end)
{
    scanner *s = b->scanner;
    grammar_reader *r = b->reader;
    modules own;
    const char *start = s->at;
    if (!read_modules(b, &own, NULL, end, "<>:")) return false;
    if (s->at < end && scan_take(s, '<')) {
        out->left = own;
        for (uint32_t i = 0; i < own.count; i++) {
            if (strchr("[]", own.symbols[i]))
                return REFUSE(s, r->places[i], "a left context is a path, so it has no brackets");
        }
        start = s->at;
        if (!read_modules(b, &own, NULL, end, ">:")) return false;
    }
    if (own.count != 1) {
        return REFUSE(s, start, "a rule replaces one symbol, of one character, not '%s'",
                      scan_spelling(s, start, trim_end(start, s->at < end ? s->at : end)).text);
    }
    *symbol = r->places[0];
    out->arity = own.arities[0];
    if (s->at < end && scan_take(s, '>') &&
        !(read_modules(b, &out->right, NULL, end, ":") && reader_check_brackets(r, &out->right, 0)))
        return false;
    if (s->at < end && scan_take(s, ':') && !scan_take(s, '*')) {
        out->condition.instructions = r->instructions;
        if (!expression_read(s, b->names, &out->condition)) return false;
        r->instructions += out->condition.count;
    }
    scan_peek(s);
    return s->at >= end || REFUSE(s, s->at, "expected '->', not %s", scan_found(s).text);
}

static bool same_but_for_spaces(const head *h, const char *from, const char *to)
{
    for (const char *at = h->from;; at++, from++) {
        while (at < h->to && *at == ' ') at++;
        while (from < to && *from == ' ') from++;
        if (at == h->to || from == to) return at == h->to && from == to;
        if (*at != *from) return false;
    }
}

static bool read_rule(book *b, const char *arrow)
{
    scanner *s = b->scanner;
    const char *start = s->at, *symbol = start;
    rule_line line = part_rule(start, arrow);
    rule parts = {0};
    successor option = {.weight = line.probability};
    if (!read_head(b, &parts, &symbol, line.head_end)) return false;
    s->at = line.successor;
    if (!read_successor(b, &option, *symbol, line.end)) return false;
    s->at = line_end(s->at);

    head *h = b->heads;
    while (h && !same_but_for_spaces(h, start, line.head_end)) h = h->next;
    if (h && !(h->by_chance && line.by_chance)) {
        return REFUSE(s, start,
                      "line %u already has this rule; to choose by chance, end each with its "
                      "probability, as in F -> F[+F] (0.5)",
                      h->rule->line);
    }
    if (!h) {
        h = ARENA_NEW(b->reader->scratch, head, 1);
        rule *added = h ? reader_add_rule(b->reader, symbol, parts) : NULL;
        if (!added) return false;
        *h = (head){b->heads, start, line.head_end, added, line.by_chance};
        b->heads = h;
    }
    return reader_add_option(b->reader, h->rule, option, start);
}

/* ---- The file ---- */

static bool read_axiom(book *b, const char *start)
{
    scanner *s = b->scanner;
    successor *axiom = &b->reader->grammar->axiom;
    if (b->has_axiom) return REFUSE(s, start, "a second axiom");
    b->has_axiom = true;
    if (!read_successor(b, axiom, 0, trim_end(s->at, line_end(s->at)))) return false;
    reader_note_successor(b->reader, axiom);
    return axiom->modules.count || REFUSE(s, start, "the axiom is empty");
}

/* Constants are read in a first pass, so that they may follow the rules that use them. */
static bool read_line(book *b, bool first_pass)
{
    scanner *s = b->scanner;
    const char *start = s->at, *arrow = find_arrow(start);
    b->names = b->constants;
    b->variable_count = 0;
    if (take_word(s, "#define")) return !first_pass || book_read_define(b);
    if (take_word(s, "#ignore")) {
        for (scan_take(s, ':'); *s->at && *s->at != '\n'; s->at++)
            b->reader->grammar->ignored[(uint8_t)*s->at] = true;
        return true;
    }
    bool named = take_word(s, "axiom") || take_word(s, "omega");
    bool lettered = !named && !arrow && (scan_take(s, SIGN_OMEGA) || take_word(s, "w"));
    if ((named || lettered) && (scan_take(s, ':') || (*start != 'w' && scan_take(s, '='))))
        return first_pass || read_axiom(b, start);
    s->at = start;
    if (!arrow) return !first_pass || book_read_assignments(b);
    s->at = skip_label(s->at, arrow);
    return first_pass || read_rule(b, arrow);
}

bool book_read(grammar_reader *r)
{
    scanner *s = r->scanner;
    book b = {.reader = r, .scanner = s};
    for (int pass = 0; pass < 2; pass++) {
        for (s->at = s->text; *(s->at += strspn(s->at, " \n")); s->at = line_end(s->at)) {
            if (!read_line(&b, pass == 0)) return false;
        }
        if (pass == 0 && !book_name_settings(&b)) return false;
    }
    if (!b.has_axiom) return REFUSE(s, s->text, "there is no line such as \"axiom: F\"");
    for (const head *h = b.heads; h; h = h->next) {
        if (fabsf(h->rule->total_weight - 1.0f) <= PROBABILITY_SLACK) continue;
        return REFUSE(s, h->from, "the probabilities of this rule's options add up to %s, not 1",
                      phrase_of_number(h->rule->total_weight).text);
    }
    book_warn_of_unused(&b);
    return true;
}
