/* An age that a caller asks for, in place of the recipe's. */
#pragma once

#include "growers/kind.h"

/* `recipe` may be NULL, if it is not known yet. An age of 0 is none, and always passes. */
bool age_check(const midori_recipe *recipe, double years, const char *name, midori_error *error);

/* The recipe at an age that has passed the check: itself, or a copy in `memory`. NULL if memory
 * runs out. */
const midori_recipe *recipe_at_age(const midori_recipe *recipe, double years, arena *memory,
                                   midori_error *error);
