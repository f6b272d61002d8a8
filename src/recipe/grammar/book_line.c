#include "base/words.h"
#include "recipe/grammar/book.h"

const char *line_end(const char *at)
{
    return at + strcspn(at, "\n");
}

const char *trim_end(const char *from, const char *to)
{
    while (to > from && (to[-1] == ' ' || to[-1] == ';')) to--;
    return to;
}

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " ");
}

const char *find_arrow(const char *start)
{
    const char *found = NULL;
    for (const char *at = start; *at && *at != '\n'; at++) {
        if (*at != SIGN_ARROW && strncmp(at, "->", 2) != 0) continue;
        found = at;
        if (at == start || at[-1] != '<') break; /* "a<->b" is a minus between two contexts */
    }
    return found;
}

/* The book numbers its rules: "p1 :", or just "p :", which would otherwise start a condition. */
const char *skip_label(const char *at, const char *arrow)
{
    if (*at != 'p') return at;
    size_t digits = strspn(at + 1, "0123456789");
    const char *colon = skip_spaces(at + 1 + digits);
    if (*colon != ':') return at;
    const char *rest = skip_spaces(colon + 1);
    return digits || rest + strspn(rest, "*.0123456789 ") < arrow ? rest : at;
}

/* Takes ".33" or "(.33)" off the end of a span, if one of `before` comes before it. A bare number
 * needs its point, since digits are symbols too. */
static bool take_probability(const char *from, const char **to, const char *before, rule_line *line)
{
    const char *end = trim_end(from, *to), *start = end;
    bool enclosed = end > from && end[-1] == ')';
    if (enclosed) start = end = trim_end(from, end - 1);
    while (start > from && (is_digit(start[-1]) || start[-1] == '.')) start--;
    float number = 0.0f;
    if (start == end || scan_number_end(start, &number) != end || number >= 1.0f) return false;
    if (!enclosed && !memchr(start, '.', (size_t)(end - start))) return false;
    const char *opening = enclosed ? trim_end(from, start) : start + 1;
    if (enclosed && (opening == from || opening[-1] != '(')) return false;
    if (--opening > from && !strchr(before, opening[-1])) return false;
    *to = opening;
    line->by_chance = true;
    line->probability = number;
    return true;
}

/* After a colon that nothing else follows. */
static bool take_after_colon(const char *from, const char **to, rule_line *line)
{
    const char *end = trim_end(from, *to), *colon = end;
    while (colon > from && *--colon != ':') continue;
    const char *digits = skip_spaces(colon + 1);
    float number = 0.0f;
    if (*colon != ':' || digits >= end || scan_number_end(digits, &number) != end) return false;
    *to = colon;
    line->by_chance = true;
    line->probability = number;
    return true;
}

/* A probability may stand before the arrow, in it, after it, or last:
 * F (.3) -> A,  F .3 -> A,  F : .3 -> A,  F -(.3)-> A,  F -> (.3) A,  F -> A (.3),  F -> A : .3 */
rule_line part_rule(const char *start, const char *arrow)
{
    rule_line line = {arrow, arrow + (*arrow == SIGN_ARROW ? 1 : 2), line_end(arrow), false, 1.0f};
    bool has_condition = memchr(start, ':', (size_t)(arrow - start)) != NULL;
    bool in_arrow = arrow > start && arrow[-1] == ')';
    if (arrow > start + 1 && !take_after_colon(start, &line.head_end, &line) &&
        (in_arrow || !has_condition))
        take_probability(start, &line.head_end, has_condition ? "-" : " -", &line);
    if (line.head_end > start + 1 && line.head_end[-1] == '-') line.head_end--;

    line.end = trim_end(line.successor, line.end);
    const char *first = skip_spaces(line.successor);
    if (first < line.end && *first == '(') {
        const char *close = first + strcspn(first, ")\n") + 1, *to = close;
        if (close <= line.end && take_probability(first, &to, "", &line)) line.successor = close;
    } else if (!take_after_colon(line.successor, &line.end, &line) && !line.by_chance &&
               line.end > first && line.end[-1] == ')') {
        take_probability(line.successor, &line.end, " ", &line);
    }
    return line;
}
