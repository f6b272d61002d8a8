/* Keys that a recipe sets, but that change nothing in it. Each kind of recipe has a table of when
 * its keys are idle, and why; the warnings, and the fields that the workbench hides, follow it. */
#pragma once

#include "base/writer.h"
#include "fields/problems.h"

typedef struct idle_rule {
    /* Paths, separated by spaces. A table's path stands for all its keys, and a final '*' matches
     * any ending. A path that starts with '!' is an exception, and must come before the others. */
    const char *keys;
    bool is_idle;
    const char *why;
} idle_rule;

/* Warns of the keys of the table at `path` that a rule finds idle; each once, by its first rule. */
void warn_of_idle(const value *source, const char *path, const idle_rule *rules, size_t count,
                  problems *p);

#define WARN_OF_IDLE(source, path, rules, p)                                                       \
    warn_of_idle(source, path, rules, sizeof(rules) / sizeof *(rules), p)

/* The value at a path such as "lod.levels[0].name", or NULL. */
value *value_at(const value *source, const char *path);

/* Whether a table has this key, with a value that was refused. */
static inline bool was_rejected(const value *table, const char *key)
{
    const value *v = value_member(table, key);
    return v && v->rejected;
}

/* Whether `a` is given, and by something that is applied after what gave `b`, if anything did:
 * first a preset, then the text, then a state, and last an override. */
bool is_given_later(const value *a, const value *b);

/* A key of the text is not idle if a state needs it, or if only the state or the overrides now
 * asked for make it so. To tell, the text is read again in each other way. */
typedef struct rereading {
    void (*read)(const void *user, problems *p);
    const void *user;
    bool is_done;
    writer idle_paths; /* a line for each, and a form feed after each reading; free it */
} rereading;
