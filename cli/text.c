#include "text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 63 };

/* The length of the UTF-8 character at `text`, or 0 if it is malformed (RFC 3629). */
static size_t decode(const unsigned char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (*code < 0x80) return 1;
    if (*code < 0xC0 || *code > 0xF4) return 0;

    size_t length = 2 + (size_t)(*code >= 0xE0) + (size_t)(*code >= 0xF0);
    *code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (text[i] & 0x3Fu);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

void text_append_clean(writer *out, const char *text, bool for_terminal)
{
    writer_bytes(out, "", 0); /* so that even empty text has its terminator */
    while (*text) {
        uint32_t code = 0;
        size_t length = decode((const unsigned char *)text, &code);
        if (!length) {
            writer_text(out, "\xEF\xBF\xBD");
        } else if (for_terminal && (code < 0x20 || (code >= 0x7F && code < 0xA0))) {
            writer_format(out, "\\u%04x", (unsigned)code);
        } else {
            writer_bytes(out, text, length);
        }
        text += length ? length : 1;
    }
}

void json_text(json *j, const char *key, const char *text)
{
    writer clean = {0};
    text_append_clean(&clean, text, false);
    j->out->failed |= clean.failed;
    json_string(j, key, clean.failed ? "" : (const char *)clean.data);
    writer_free(&clean);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours that turn a into b, ignoring case. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t k = 0; k <= b_size; k++) {
            if (!i || !k) {
                cost[i][k] = i + k;
                continue;
            }
            size_t best = smaller(smaller(cost[i - 1][k], cost[i][k - 1]) + 1,
                                  cost[i - 1][k - 1] + !same_letter(a[i - 1], b[k - 1]));
            bool swapped = i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1];
            cost[i][k] = swapped ? smaller(best, cost[i - 2][k - 2] + 1) : best;
        }
    }
    return cost[a_size][b_size];
}

void suggestion_offer(suggestion *s, const char *word)
{
    size_t typed_size = strlen(s->typed), word_size = strlen(word);
    if (typed_size > LONGEST_WORD || word_size > LONGEST_WORD) return;
    size_t distance = edit_distance(s->typed, typed_size, word, word_size);
    bool abbreviates = typed_size >= 3 && strncmp(s->typed, word, typed_size) == 0;
    if (distance > (word_size + 1) / 3 && !abbreviates) return;
    if (s->best && distance >= s->distance) return;
    s->best = word;
    s->distance = distance;
}
