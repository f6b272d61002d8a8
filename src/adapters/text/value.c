#include "adapters/text/value.h"

#include <string.h>

value *value_add(arena *memory, value *parent, const char *key, value_type type)
{
    value *added = ARENA_NEW(memory, value, 1);
    if (!added) return NULL;
    *added = (value){.type = type, .key = key};
    if (!parent) return added;
    *(parent->last ? &parent->last->next : &parent->first) = added;
    parent->last = added;
    parent->count++;
    return added;
}

value *value_member(const value *table, const char *key)
{
    if (!table || table->type != VALUE_TABLE) return NULL;
    value *member = table->first;
    while (member && strcmp(member->key, key) != 0) member = member->next;
    return member;
}

value *value_item(const value *list, uint32_t index)
{
    if (!list || list->type != VALUE_LIST) return NULL;
    value *item = list->first;
    for (; item && index; index--) item = item->next;
    return item;
}

const char *value_text(const value *table, const char *key)
{
    const value *member = value_member(table, key);
    return member && member->type == VALUE_TEXT ? member->text : "";
}

bool value_is_inherited(const value *v)
{
    for (const value *member = v ? v->first : NULL; member; member = member->next) {
        if (!value_is_inherited(member)) return false;
    }
    return v && v->inherited;
}
