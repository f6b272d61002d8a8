/* The standard notation, a line at a time:  left < symbol > right : condition -> successor */
#include "recipe/grammar/reader.h"
#include "recipe/text.h"

#define PROBABILITY_SLACK 0.021f /* so that three rules may each have 0.33 */

enum { MOST_CONSTANTS = 256 };

/* A rule's text before its arrow, by which its other options are known. */
typedef struct head {
    struct head *next;
    const char *from, *to;
    rule *rule;
    bool by_chance;
} head;

typedef struct book {
    grammar_reader *reader;
    scanner *scanner;
    binding *constants, *names; /* the latter start with the current rule's parameters */
    uint32_t constant_count, variable_count;
    head *heads;
    bool has_axiom, warned_of_surface;
} book;

static const char *line_end(const char *at)
{
    return at + strcspn(at, "\n");
}

static const char *trim_end(const char *from, const char *to)
{
    while (to > from && (to[-1] == ' ' || to[-1] == ';')) to--;
    return to;
}

static bool take_word(scanner *s, const char *word)
{
    scan_peek(s);
    size_t length = 0;
    while (word[length] && to_lower(s->at[length]) == word[length]) length++;
    if (word[length] || scan_name_end(s->at + (*word == '#')) != s->at + length) return false;
    s->at += length;
    return true;
}

static bool expect_line_end(scanner *s)
{
    scan_take(s, ';');
    return !scan_peek(s) || *s->at == '\n' || REFUSE(s, s->at, "unexpected %s", scan_found(s).text);
}

static binding *bind(book *b, binding **list, const char *end)
{
    binding *added = ARENA_ZERO(b->reader->scratch, binding, 1);
    if (added) *added = (binding){.next = *list, .name = b->scanner->at, .name_end = end};
    b->scanner->at = end;
    return added ? *list = added : NULL;
}

/* ---- Constants, and the book's names for settings ---- */

static bool read_constant_value(book *b, float *number)
{
    scanner *s = b->scanner;
    const char *start = s->at;
    program p = {.instructions = b->reader->instructions};
    if (!expression_read(s, b->constants, &p)) return false;
    if (program_uses_chance(&p)) return REFUSE(s, start, "ran() may be used only in modules");
    return program_run(&p, NULL, NULL, number) || REFUSE(s, start, "this is not a finite number");
}

static bool define(book *b, const char *name, const char *end, float number)
{
    scanner *s = b->scanner;
    if (binding_find(b->constants, name, end))
        return REFUSE(s, name, "'%s' is defined twice", scan_spelling(s, name, end).text);
    if (++b->constant_count > MOST_CONSTANTS)
        return REFUSE(s, name, "more than %d constants", MOST_CONSTANTS);
    const char *resume = s->at;
    s->at = name;
    binding *added = bind(b, &b->constants, end);
    if (added) added->number = number;
    s->at = resume;
    return added != NULL;
}

static bool read_define(book *b)
{
    scanner *s = b->scanner;
    scan_peek(s);
    const char *name = s->at, *end = scan_name_end(name);
    if (end == name) return REFUSE(s, name, "#define needs a name and a number");
    s->at = end;
    scan_take(s, '=');
    float number = 0.0f;
    return read_constant_value(b, &number) && define(b, name, end, number) && expect_line_end(s);
}

static const char *setting_named(const phrase *name)
{
    static const char *const synonyms[][2] = {
        {"n", "steps"},     {"iterations", "steps"}, {"steps", "steps"}, {"\xCE\xB4", "angle"},
        {"delta", "angle"}, {"angle", "angle"},      {"T", "tropism"},   {"e", "elasticity"}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (name->text[1] ? text_same_word(name->text, synonyms[i][0])
                          : !strcmp(name->text, synonyms[i][0]))
            return synonyms[i][1];
    }
    return NULL;
}

static value *add_number(book *b, value *parent, const char *key, value_type type, const char *at)
{
    value *v = value_add(b->reader->scratch, parent, key, type), place = scan_place(b->scanner, at);
    if (!v) return NULL;
    v->line = place.line;
    v->column = place.column;
    float number = 0.0f;
    if (type == VALUE_NUMBER && !read_constant_value(b, &number)) return NULL;
    v->number = number;
    return v;
}

static bool read_vector(book *b, const char *key, const char *name)
{
    scanner *s = b->scanner;
    value *list = add_number(b, b->reader->settings, key, VALUE_LIST, name);
    do {
        if (!list || !add_number(b, list, NULL, VALUE_NUMBER, s->at)) return false;
    } while (scan_take(s, ','));
    return scan_take(s, ')') || REFUSE(s, s->at, "expected ')', not %s", scan_found(s).text);
}

/* "a = 18.95", or under a figure of the book, "n=5, δ=22.5°". */
static bool read_assignment(book *b)
{
    scanner *s = b->scanner;
    scan_peek(s);
    const char *name = s->at, *end = scan_name_end(name);
    s->at = end;
    if (end == name || !(scan_take(s, '=') || scan_take(s, ':')))
        return REFUSE(s, name, "expected a rule with '->', or a setting such as angle = 25");
    phrase spelt = scan_spelling(s, name, end);
    const char *key = setting_named(&spelt);
    if (key && value_member(b->reader->settings, key))
        return REFUSE(s, name, "%s is set twice", key);
    if (key && !strcmp(key, "tropism")) {
        if (scan_take(s, '(')) return read_vector(b, key, name);
        key = NULL;
    }
    value *v = add_number(b, key ? b->reader->settings : NULL, key, VALUE_NUMBER, name);
    if (!v || !define(b, name, end, (float)v->number)) return false;
    b->constants->used = key != NULL;
    if (*s->at == ',' && is_digit(s->at[1])) return REFUSE(s, s->at, DECIMAL_COMMA_ADVICE);
    return true;
}

static bool read_assignments(book *b)
{
    do {
        if (!read_assignment(b)) return false;
    } while (scan_take(b->scanner, ','));
    return expect_line_end(b->scanner);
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
    binding *added = bind(b, &b->names, end);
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

/* Where the parts of a rule's line are, with any probability taken out. */
typedef struct rule_line {
    const char *head_end, *successor, *end;
    bool by_chance;
    float probability;
} rule_line;

/* Takes " (.33)" off the end of a span, where it cannot be a module's parameter. */
static bool take_probability(const char *from, const char **to, bool needs_space, rule_line *line)
{
    const char *end = trim_end(from, *to), *open = end;
    if (end == from || end[-1] != ')') return false;
    while (open > from && *--open != '(') continue;
    float number = 0.0f;
    const char *digits = open + 1 + strspn(open + 1, " "),
               *after = scan_number_end(digits, &number);
    if (*open != '(' || after == digits || after + strspn(after, " ") != end - 1) return false;
    if (needs_space && (number > 1.0f || (open > from && open[-1] != ' '))) return false;
    *to = open;
    line->by_chance = true;
    line->probability = number;
    return true;
}

/* A probability may stand before the arrow, in it, after it, or last:
 * F (.3) -> A,  F -(.3)-> A,  F -> (.3) A,  F -> A (.3),  F -> A : .3 */
static rule_line part_rule(const char *start, const char *arrow)
{
    rule_line line = {arrow, arrow + (*arrow == SIGN_ARROW ? 1 : 2), line_end(arrow), false, 1.0f};
    bool has_condition = memchr(start, ':', (size_t)(arrow - start)) != NULL;
    if (!has_condition) take_probability(start + 1, &line.head_end, false, &line);
    if (line.head_end > start + 1 && line.head_end[-1] == '-') line.head_end--;

    line.end = trim_end(line.successor, line.end);
    const char *first = line.successor + strspn(line.successor, " ");
    const char *colon = memchr(line.successor, ':', (size_t)(line.end - line.successor));
    if (first < line.end && *first == '(') {
        const char *close = first + strcspn(first, ")\n") + 1, *to = close;
        if (close <= line.end && take_probability(first, &to, false, &line)) line.successor = close;
    } else if (colon) {
        const char *digits = colon + 1 + strspn(colon + 1, " ");
        if (digits < line.end && scan_number_end(digits, &line.probability) == line.end) {
            line.by_chance = true;
            line.end = colon;
        }
    } else if (!line.by_chance) {
        take_probability(line.successor, &line.end, true, &line);
    }
    return line;
}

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

static const char *find_arrow(const char *at)
{
    for (; *at && *at != '\n'; at++) {
        if (*at == SIGN_ARROW || !strncmp(at, "->", 2)) return at;
    }
    return NULL;
}

/* The book numbers its rules: "p1 :". */
static void skip_label(scanner *s)
{
    size_t digits = *s->at == 'p' ? strspn(s->at + 1, "0123456789") : 0;
    if (!digits) return;
    const char *colon = s->at + 1 + digits + strspn(s->at + 1 + digits, " ");
    if (*colon == ':') s->at = colon + 1;
    scan_peek(s);
}

/* Constants are read in a first pass, so that they may follow the rules that use them. */
static bool read_line(book *b, bool first_pass)
{
    scanner *s = b->scanner;
    const char *start = s->at, *arrow = find_arrow(start);
    b->names = b->constants;
    b->variable_count = 0;
    if (take_word(s, "#define")) return !first_pass || read_define(b);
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
    if (!arrow) return !first_pass || read_assignments(b);
    skip_label(s);
    return first_pass || read_rule(b, arrow);
}

static void warn_of_unused_constants(book *b)
{
    for (const binding *c = b->constants; c; c = c->next) {
        if (c->used) continue;
        phrase name = scan_spelling(b->scanner, c->name, c->name_end), advice = {0};
        const field *nearest = field_nearest(b->reader->table, name.text);
        if (nearest) phrase_add(&advice, "; did you mean the setting %s?", nearest->key);
        scan_warning(b->scanner, c->name, "'%s' is never used%s", name.text, advice.text);
    }
}

bool book_read(grammar_reader *r)
{
    scanner *s = r->scanner;
    book b = {.reader = r, .scanner = s};
    for (int pass = 0; pass < 2; pass++) {
        for (s->at = s->text; *(s->at += strspn(s->at, " \n")); s->at = line_end(s->at)) {
            if (!read_line(&b, pass == 0)) return false;
        }
    }
    if (!b.has_axiom) return REFUSE(s, s->text, "there is no line such as \"axiom: F\"");
    for (const head *h = b.heads; h; h = h->next) {
        if (fabsf(h->rule->total_weight - 1.0f) <= PROBABILITY_SLACK) continue;
        return REFUSE(s, h->from, "the probabilities of this rule's options add up to %s, not 1",
                      phrase_of_number(h->rule->total_weight).text);
    }
    warn_of_unused_constants(&b);
    return true;
}
