#include "base/words.h"

#include "base/maths.h"

bool text_same_word(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "_- ");
        b += strspn(b, "_- ");
        if (to_lower(*a) != to_lower(*b)) return false;
        if (!*a) return true;
    }
}

enum { LONGEST_WORD = 40, SHORTEST_STEM = 4, LONG_WORD = 8 };

/* Levenshtein's distance, with a swap of neighbours as one edit. */
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length)
{
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (uint32_t j = 0; j <= b_length; j++) cost[0][j] = (uint8_t)j;
    for (uint32_t i = 1; i <= a_length; i++) {
        cost[i][0] = (uint8_t)i;
        for (uint32_t j = 1; j <= b_length; j++) {
            uint32_t best = cost[i - 1][j - 1] + (to_lower(a[i - 1]) != to_lower(b[j - 1]));
            best = min_u(best, min_u(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && to_lower(a[i - 1]) == to_lower(b[j - 2]) &&
                to_lower(a[i - 2]) == to_lower(b[j - 1])) {
                best = min_u(best, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

/* Whether `part` starts one of the words of `whole`. */
static bool has_part(const char *whole, const char *part)
{
    for (const char *at = whole; (at = strstr(at, part)); at++) {
        if (at == whole || strchr("_- ", at[-1])) return true;
    }
    return false;
}

uint32_t text_typos(const char *typed, const char *known)
{
    if (text_same_word(typed, known)) return 0;
    uint32_t typed_length = (uint32_t)strlen(typed), known_length = (uint32_t)strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD) return NOT_ALIKE;
    uint32_t edits = edit_distance(typed, typed_length, known, known_length);
    uint32_t shorter = min_u(typed_length, known_length);
    if (shorter >= SHORTEST_STEM && (has_part(known, typed) || has_part(typed, known)))
        return edits;
    /* A slip seldom changes the first letter, and with it a short word is another: weight, height.
     */
    bool starts_alike = to_lower(*typed) == to_lower(*known) || typed_length != known_length ||
                        (shorter > 1 && typed[0] == known[1] && typed[1] == known[0]);
    uint32_t allowed = shorter >= LONG_WORD ? 2 : shorter >= SHORTEST_STEM - 1 && starts_alike;
    return edits <= allowed ? edits : NOT_ALIKE;
}
