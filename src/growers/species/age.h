/* A species at another age than the one that its recipe describes. */
#pragma once

#include "base/limits.h"
#include "growers/species/species.h"

/* Where a plant stands in its life, against the plant that its recipe describes. */
typedef struct life_stage {
    /* Factors: of its height, its trunk's radius, and its crown's radius and surface. */
    float height, girth, width, area;
    float tallest;  /* the factor for its height, had it never died back */
    float metres;   /* how tall it is */
    float seedling; /* near 1 while it is knee-high, and 0 once it is well over one's head */
    float young;    /* 1 at first, and 0 from the recipe's age on */
    float old;      /* 0 until the recipe's age, and 1 from the lifespan on */
} life_stage;

/* A count times a factor. One that was above 0 stays so. */
static inline uint32_t scaled_count(uint32_t count, float factor)
{
    if (!count || factor == 1.0f) return count;
    return (uint32_t)round_i(clamp_f((float)count * factor, 1.0f, (float)MAX_ORGANS + 1.0f));
}

static inline void scale_branch_count(species_branches *level, float factor)
{
    uint32_t count = scaled_count(level->count, factor);
    if (count < level->count) level->count_variance = min_u(level->count_variance, count / 5);
    level->count = count;
}

/* ---- growth_curve.c ---- */

/* Checks [growth], and gives a value to each key that the recipe leaves out. */
void growth_finish(species *s, const value *source, problems *p);

life_stage life_stage_at(const species *s, float years);

/* Of the trunk, whatever the grower. */
float recipe_radius(const species *s);

/* ---- age.c ---- */

/* `filled` at this age. An age of 0 leaves it as it is. */
species age_apply(const species *filled, float years);

/* ---- age_branches.c ---- */

void age_branches(species *s, const life_stage *stage); /* as tree_grower.age */
void age_trunk(species_trunk *t, const life_stage *stage);

/* ---- age_heads.c ---- */

/* As tree_grower.age: for a tree that forks, a rosette on a trunk, and a coarse palm. */
void age_forks(species *s, const life_stage *stage);
void age_rosette_plant(species *s, const life_stage *stage);
void age_fronds(species *s, const life_stage *stage);

/* Factors for a palm: the length of its fronds, their number, and the length of its trunk. */
float head_size(const life_stage *stage);
float head_leaves(const life_stage *stage);
float trunk_share(const life_stage *stage);

/* 0 while its fronds stand upright, and 1 once they spread as the recipe says. */
float head_openness(const life_stage *stage);

/* ---- age_foliage.c ---- */

/* Sizes and counts the cards of [leaves] for a crown with `area` times the recipe's surface. */
void age_foliage(species *s, const life_stage *stage, float area);

/* The factor for a sprig's length on such a crown. */
float sprig_factor(float area);

/* The length of one leaf, and the factor for how densely leaves cover the crown. */
float leaf_at_stage(const life_stage *stage, float mature, leaf_shape shape);
float cover_at_stage(const life_stage *stage, leaf_shape shape);
