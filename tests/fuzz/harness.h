/* What the readers share. */
#pragma once

#include "midori.h"

extern const midori_budgets small_budgets;
extern const char tiny_species[];

_Noreturn void unsound(const char *why);

static inline void require(bool condition, const char *otherwise)
{
    if (!condition) unsound(otherwise);
}

/* Returns `ok`. If that is false, the error must say why. With EXPLAIN set, it is printed. */
bool explained(bool ok, const midori_error *error);

/* A few bytes can ask for a vast image. Under this runtime they soon run out of memory instead. */
extern const midori_runtime small_heap;

typedef midori_recipe *parser(const char *, size_t, const midori_parse_options *, midori_error *);

midori_recipe *parse(parser *read, const uint8_t *data, size_t size,
                     const midori_parse_options *options);

/* Grows one small plant, checks it and exports it. `host` may be NULL, and so may `files`, which
 * then leaves out the maps. */
bool grows(const midori_recipe *recipe, const midori_host *host, const midori_kit_options *files);
