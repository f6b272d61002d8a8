#pragma once

#include "growers/kind.h"
#include "growers/species/species.h"

typedef struct species_recipe {
    species written;
    species filled; /* as it is grown and painted: see filling.c and age.c */
} species_recipe;

extern const recipe_kind kind_species;

/* As recipe_kind.read. */
void species_read(midori_recipe *recipe, const char *utf8, arena *scratch, problems *p);

/* Makes `filled` from `written`, and points the recipe at them. */
void species_fill(midori_recipe *recipe);

static inline const species_recipe *species_of(const midori_recipe *recipe)
{
    assert(recipe->kind == &kind_species);
    return recipe->own;
}
