#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Truncation must not leave half a UTF-8 character, since messages go into JSON. */
static void drop_partial_character(char *text, size_t capacity)
{
    size_t length = strlen(text);
    if (length + 1 < capacity) return;
    while (length && ((unsigned char)text[length - 1] & 0xC0) == 0x80) length--;
    if (length && (unsigned char)text[length - 1] >= 0xC0) length--;
    text[length] = '\0';
}

void error_set(midori_error *error, midori_error_kind kind, const char *field, const char *format,
               ...)
{
    if (!error) return;
    *error = (midori_error){.kind = kind};
    (void)snprintf(error->field, sizeof error->field, "%s", field);
    drop_partial_character(error->field, sizeof error->field);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    drop_partial_character(error->message, sizeof error->message);
}

bool within_budget(uint64_t count, uint64_t limit, const char *noun, midori_error *error)
{
    if (!limit || count <= limit) return true;
    char field[32];
    (void)snprintf(field, sizeof field, "max_%s", noun);
    return FAIL(error, MIDORI_ERROR_BUDGET, field,
                "generation budget exceeded: %" PRIu64 " %s (limit %" PRIu64 ")", count, noun,
                limit);
}

bool within_ceiling(uint64_t count, uint32_t most, const char *noun, midori_error *error)
{
    return count <= most || FAIL(error, MIDORI_ERROR_BUDGET, "",
                                 "generation budget exceeded: %" PRIu64
                                 " %s (no plant can have more than %" PRIu32 ")",
                                 count, noun, most);
}
