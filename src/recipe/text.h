/* Text as people save and type it. */
#pragma once

#include "adapters/value.h"
#include "midori.h"

/* A terminated UTF-8 copy, without a byte order mark, of UTF-8, UTF-16, or XML that declares
 * Latin-1. NULL on failure. */
char *text_decode(arena *memory, const char *bytes, size_t size, midori_error *error);

bool text_is_utf8(const char *text);
bool text_is_xml(const char *text);

/* Reads TOML. Where a syntax error has a common cause, its message names that. */
value *text_read_toml(arena *memory, const char *text, midori_error *error);

/* Reads "-1.5e3", ".5" or "2." in any locale. Spaces may surround it. */
bool text_to_number(const char *text, double *number);

/* True of "1,5". */
bool text_has_decimal_comma(const char *text);

#define DECIMAL_COMMA_ADVICE "write decimals with a point (1.5), not a comma"

/* Equal but for letter case and word separators: "CrossBillboard" and "cross_billboard". */
bool text_same_word(const char *a, const char *b);

/* Typing mistakes between two words, or NOT_ALIKE if `typed` is unlikely to mean `known`. */
uint32_t text_typos(const char *typed, const char *known);

#define NOT_ALIKE UINT32_MAX

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline char to_lower(char c)
{
    return (char)(is_upper(c) ? c - 'A' + 'a' : c);
}

#define TEXT_SPACES " \t\r\n"
