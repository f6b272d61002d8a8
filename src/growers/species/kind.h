#pragma once

#include "growers/kind.h"
#include "growers/species/species.h"

typedef struct species_recipe {
    species written;
    species filled; /* as it is grown and painted: see filling.c and age.c */
    bool gives_leaf_count, gives_leaf_size;
} species_recipe;

extern const recipe_kind kind_species;

/* As recipe_kind.read. */
void species_read(midori_recipe *recipe, const char *utf8, arena *scratch, problems *p);

/* Makes `filled` from `written`, and points the recipe at them. */
void species_fill(midori_recipe *recipe);

/* saved.c: as recipe_kind.organ_kinds, design_saved and dress. */
extern const char *const tree_organ_kinds[];
plant_design species_design_saved(const midori_recipe *recipe, const saved_skeleton *saved,
                                  uint64_t seed);
bool species_dress(growth *made);

static inline const species_recipe *species_of(const midori_recipe *recipe)
{
    assert(recipe->kind == &kind_species);
    return recipe->own;
}
