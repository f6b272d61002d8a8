/* The tree that every text format is read into. It lives in an arena. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef enum value_type {
    VALUE_TABLE,
    VALUE_LIST,
    VALUE_TEXT,
    VALUE_INTEGER,
    VALUE_NUMBER,
    VALUE_BOOL,
    VALUE_DATE,
    VALUE_NULL
} value_type;

typedef struct value value;

struct value {
    value_type type;
    const char *key;       /* NULL in a list */
    const char *label;     /* what the user calls it, where that is not its path */
    uint32_t line, column; /* from 1; 0 where there is none */
    bool overridden;       /* it comes from an override, not from the text */
    bool from_state;       /* or from the state that was asked for */
    bool inherited;        /* it comes from the preset that the recipe is based on */
    bool is_judged;        /* whether it has an effect is settled, and any warning given */
    bool rejected;         /* a fault has been reported for it */

    const char *text;
    int64_t integer; /* INTEGER, BOOL */
    double number;   /* NUMBER, INTEGER */

    uint32_t count; /* members of a table or list, in the order of the text */
    value *first, *last, *next;
};

/* Adds a member to `parent`, unless that is NULL. `key` is borrowed. NULL if out of memory. */
value *value_add(arena *memory, value *parent, const char *key, value_type type);

/* These give NULL where there is no such member, and accept NULL. */
value *value_member(const value *table, const char *key);
value *value_item(const value *list, uint32_t index);

/* Whether all of it is: the user may have set a key within an inherited table. */
bool value_is_inherited(const value *v);

static inline bool value_is_number(const value *v)
{
    return v && (v->type == VALUE_INTEGER || v->type == VALUE_NUMBER);
}

/* The text of a table's member, or "" if it has no such text. */
const char *value_text(const value *table, const char *key);
