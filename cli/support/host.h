/* An ivy's host or a tree's obstacle, from a flag or from the recipe. */
#pragma once

#include "support/source.h"

typedef struct host_flags {
    const char *name, *units, *up;
    bool is_included;
} host_flags;

extern const option obstacle_options[];

/* Puts it in the job. The source owns it. `key` is the recipe's: "host" or "obstacle". */
bool host_open(midori_job *job, source *from, const char *key, const host_flags *flags, console *c);

/* The first goes before the recipe is read. The second opens its obstacle, if it has one. */
bool obstacle_override(source *from, const host_flags *flags, console *c);
bool obstacle_open(midori_job *job, source *from, const host_flags *flags, console *c);
