/* Finding fields, and their defaults. */
#include "fields/rows.h"

_Static_assert(sizeof(field_type) == sizeof(uint32_t), "enums are stored as uint32_t");

const field color_channel = {.type = FIELD_NUMBER, SHARE};
const field vector_part = {.type = FIELD_NUMBER, FINITE(MAX_METRES)};
const field text_item = {.type = FIELD_TEXT};

const field *field_member(const field *table, const char *key)
{
    for (const field *f = table->members; f && f->key; f++) {
        if (strcmp(f->key, key) == 0) return f;
    }
    return NULL;
}

double field_initial(const field *f, uint32_t variant)
{
    return f->initials ? (double)f->initials[variant] : f->initial;
}

void field_store(const field *f, void *owner, double number)
{
    void *slot = (char *)owner + f->offset;
    if (f->wide) {
        *(double *)slot = number;
    } else if (f->type == FIELD_NUMBER) {
        *(float *)slot = (float)number;
    } else if (f->type == FIELD_BOOL) {
        *(bool *)slot = number != 0;
    } else {
        *(uint32_t *)slot = (uint32_t)number;
    }
}

void field_set_defaults(const field *f, void *owner, uint32_t variant)
{
    char *slot = (char *)owner + f->offset;
    switch (f->type) {
    case FIELD_TABLE:
        for (const field *m = f->members; m->key; m++) field_set_defaults(m, slot, f->variant);
        break;
    case FIELD_TUPLE:
        for (uint32_t i = 0; i < f->most_items; i++) {
            field_store(f->item, slot + i * f->item_size, field_initial(f, i));
        }
        break;
    case FIELD_TEXT: *(const char **)slot = f->initial_text ? f->initial_text : ""; break;
    case FIELD_NUMBER:
    case FIELD_COUNT:
    case FIELD_BOOL:
    case FIELD_WORD: field_store(f, owner, field_initial(f, variant)); break;
    default: break; /* zero */
    }
}

phrase field_number_text(const field *f, double number)
{
    return f->type == FIELD_NUMBER ? phrase_of_number((float)number)
                                   : phrase_of("%llu", (unsigned long long)number);
}

/* ---- Paths ---- */

phrase path_to_member(const char *path, const char *key)
{
    return phrase_of("%s%s%s", path, *path ? "." : "", key);
}

phrase path_to_item(const char *path, uint32_t index)
{
    return phrase_of("%s[%u]", path, index);
}

bool path_take(const char **path, path_step *step)
{
    enum { MAX_INDEX_DIGITS = 9 };
    const char *at = *path;
    *step = (path_step){.is_index = *at == '['};
    if (step->is_index) {
        size_t digits = strspn(++at, "0123456789");
        if (!digits || digits > MAX_INDEX_DIGITS || at[digits] != ']') return false;
        for (; *at != ']'; at++) step->index = step->index * 10 + (uint32_t)(*at - '0');
        *path = at + 1;
        return true;
    }
    at += *at == '.';
    size_t length = strcspn(at, ".[");
    if (!length || length >= sizeof step->key.text) return false;
    memcpy(step->key.text, at, length);
    *path = at + length;
    return true;
}

const field *field_step(const field *from, const path_step *step)
{
    return step->is_index ? from->item : field_member(from, step->key.text);
}
