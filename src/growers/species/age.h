/* A species at another age than the one that its recipe describes. */
#pragma once

#include "growers/species/species.h"

/* Where a plant stands in its life, against the plant that its recipe describes. */
typedef struct life_stage {
    float height, girth, width; /* factors: of its height, its trunk's radius, its crown's radius */
    float young;                /* 1 for a seedling, and 0 from the recipe's age on */
    float old;                  /* 0 until the recipe's age, and 1 from the lifespan on */
    float metres;               /* how tall it is */
} life_stage;

/* ---- growth_curve.c ---- */

/* Checks [growth], and gives a value to each key that the recipe leaves out. */
void growth_finish(species *s, const value *source, problems *p);

life_stage life_stage_at(const species *s, float years);

/* ---- age.c ---- */

/* `filled` at this age. */
species age_apply(const species *filled, float years);

/* As tree_grower.age, for a tree of [branches], for one that forks, and for a rosette's. */
void age_branches(species *s, const life_stage *stage);
void age_forks(species *s, const life_stage *stage);
void age_rosette_plant(species *s, const life_stage *stage);

/* A count times a factor. One that was above 0 stays so. */
uint32_t scaled_count(uint32_t count, float factor);

/* How large a palm's or a yucca's head is, as a factor: it is full before the trunk is tall. */
float head_size(const life_stage *stage);

/* The factor for the trunk's length of such a plant, which has none while it is a seedling. */
float trunk_share(const life_stage *stage);

/* The longest that one leaf may be on a plant at this stage. */
float longest_leaf(const life_stage *stage, float mature);

/* ---- age_foliage.c ---- */

/* Sizes and counts the cards of [leaves] for a crown with `area` times the recipe's surface. */
void age_foliage(species *s, const life_stage *stage, float area);
