/* Grows the plant that a species describes. */
#pragma once

#include "growers/species/species.h"
#include "plant/plant.h"

#define SHEATH_LENGTH 0.24f /* of a rosette's blade */

midori_estimate tree_estimate(const species *s);

/* Whether any of the recipe's own levels of detail draws the leaves as opaque outlines. */
bool tree_levels_draw_polygons(const species *s);

/* Whether the foliage is [rosette]'s blades rather than [leaves]. */
static inline bool tree_has_rosettes(const species *s)
{
    return s->rosette.present && (s->grower->crowns_trunk || s->grower->forks);
}

/* What a grower needs to live through a tree's years. */
typedef struct tree_life {
    const species *unaged;
    float years; /* 0 is the recipe's own age */
    const shaping_recipe *shaping;
    const midori_host *host;
} tree_life;

/* `p` is empty, with its budgets, memory and error set. Only a simulated tree needs a `life`. */
bool tree_grow(plant *p, const species *s, const tree_life *life, uint64_t seed);

/* Multiplies every length in it. */
void tree_scale(plant *p, float scale);

/* The roots that the shaping passes are to give it. */
root_recipe trunk_roots(const species *s);

/* ---- filling.c ---- */

/* The recipe that is grown and painted. The stems that the written one describes keep their paths.
 */
species filling_apply(const species *written);
/* Tells the user which of their values were replaced. NULL if none was. */
const char *filling_note(const species *written, const species *filled, arena *memory);

/* ---- idle.c ---- */

/* Warns of the keys that a species sets, but that its grower has no use for. */
void tree_warn_of_idle(const species *s, const value *source, problems *p);
