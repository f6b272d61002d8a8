/* The recipe that a command works on, from a file or a built-in preset, and the files it names. */
#pragma once

#include "options.h"

#include <sys/stat.h>

enum { MOST_SOURCE_FILES = 8 };

typedef struct source {
    const char *name, *state; /* from source_options */
    text_list overrides;
    midori_recipe *recipe;
    const char *path; /* NULL for a preset */
    writer file;      /* the last one read */
    char reason[128]; /* why that failed */
    struct stat read[MOST_SOURCE_FILES];
    uint32_t read_count;
} source;

extern const option source_options[];

/* Reads and checks the species. Close the source whether or not this succeeds. */
bool source_open(source *s, console *c);
void source_close(source *s);

/* Whether `path` is, by any name, the recipe or an image that has been read for it. */
bool source_has_read(const source *s, const char *path);

/* Options that read the recipe's images from beside its file. */
midori_kit_options source_kit_options(source *s, uint32_t threads);

/* A text field of the recipe; empty if it has none. */
const char *recipe_text(const midori_recipe *recipe, const char *path);

/* "Oak (Quercus robur)" */
const char *recipe_title(const midori_recipe *recipe, console *c);

/* For a name that is no preset: the nearest one, or how to list them. */
const char *preset_hint(console *c, const char *name);

/* The member "estimate". */
void json_estimate(json *j, const midori_recipe *recipe);
