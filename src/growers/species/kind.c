/* A species file as a kind of recipe. */
#include "growers/species/kind.h"

#include "base/error.h"
#include "fields/text.h"
#include "growers/species/organs_design.h"
#include "growers/species/tree.h"

/* The leaves that a recipe asks for count against a budget even where fewer sprigs show them. */
static midori_estimate estimate(const midori_recipe *recipe)
{
    const species_recipe *own = recipe->own;
    midori_estimate most = tree_estimate(&own->filled), asked = tree_estimate(&own->written);
    if (!own->written.age.present && asked.max_leaves > most.max_leaves)
        most.max_leaves = asked.max_leaves;
    return most;
}

/* Tells the shaping passes what no key of theirs does. */
static bool complete_shaping(growth *g)
{
    const species *s = &species_of(g->recipe)->filled;
    shaping_recipe *shaping = arena_copy(g->plant->memory, g->shaping, 1, sizeof *shaping);
    if (!shaping) return fail_out_of_memory(g->plant->error);
    shaping->roots = trunk_roots(s);
    shaping->has_grown_in_site = !g->saved && s->grower->simulates && species_depth(s);
    g->shaping = shaping;
    return true;
}

static bool grow(growth *g)
{
    const species_recipe *own = g->recipe->own;
    if (g->design) *g->design = design_for_species(&own->filled);
    species unaged = filling_apply(&own->written);
    growth_add_note(g, filling_note(&own->written, &unaged, g->plant->memory));
    g->scale = own->filled.scale;
    const tree_life life = {&unaged, g->recipe->age, g->shaping, g->host};
    return complete_shaping(g) && tree_grow(g->plant, &own->filled, &life, g->seed);
}

static bool dress(growth *g)
{
    return complete_shaping(g) && species_dress(g);
}

static plant_design design(const midori_recipe *recipe)
{
    return design_for_species(&species_of(recipe)->filled);
}

static const midori_recipe *at_age(const midori_recipe *recipe, float years, arena *memory)
{
    midori_recipe *aged = arena_copy(memory, recipe, 1, sizeof *recipe);
    species_recipe *own = arena_copy(memory, recipe->own, 1, sizeof *own);
    if (!aged || !own) return NULL;
    aged->memory = (arena){0};
    aged->own = own;
    own->written.age = (free_number){true, years};
    species_fill(aged);
    return aged;
}

const recipe_kind kind_species = {
    .name = "species",
    .form = "a species is TOML or Arbaro XML; `midori presets oak` prints one",
    .table = &species_table,
    .size = sizeof(species_recipe),
    .claims = text_is_xml,
    .read = species_read,
    .unnamed = "Tree",
    .estimate = estimate,
    .design = design,
    .grow = grow,
    .at_age = at_age,
    .organ_kinds = tree_organ_kinds,
    .design_saved = species_design_saved,
    .dress = dress,
};
