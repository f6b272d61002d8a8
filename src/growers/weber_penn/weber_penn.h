/* The whole Weber-Penn model, grown as Arbaro grows it. */
#pragma once

#include "growers/weber_penn/recipe.h"
#include "plant/plant.h"

/* Upper bounds, close enough that the default budgets refuse only what they would anyway. */
midori_estimate weber_penn_estimate(const weber_penn_model *model);

/* Adds stems, and one organ for each leaf if `leaves`. Sets no stem's clump. */
bool weber_penn_grow(plant *p, const weber_penn_model *model, bool leaves, random_key seed);

/* Arbaro's XML as the tree of values that a species file with [weber_penn] would give. Each value
 * is labelled with its parameter's name. NULL after a fault that leaves nothing to read. */
value *arbaro_read(const char *text, arena *scratch, problems *p);

/* Two levels, above a trunk that is nearly all bare. */
static inline bool weber_penn_is_palm(const weber_penn_model *model)
{
    return model->levels == 2 && model->base_size >= 0.75f;
}

struct species;
struct life_stage;

/* As tree_grower.age. */
void weber_penn_age(struct species *s, const struct life_stage *stage);
