/* What the parts of the death pass share: death.c, dieback.c, fallen.c and root_plate.c. */
#pragma once

#include "plant/shape/shape.h"

/* What the pass draws its keys for. */
enum {
    DEATH_DIEBACK,
    DEATH_LIMBS,
    DEATH_THINNING,
    DEATH_SHEDDING,
    DEATH_BREAKS,
    DEATH_FALL,
    DEATH_ROOTS
};

typedef struct dying {
    plant *plant;
    const site_recipe *site;
    random_key key;
    float height, trunk_radius; /* as it lived; the radius is above any flare */
    float buttress;             /* the recipe's */
} dying;

static inline rng stem_rng(const dying *d, uint32_t stem, uint64_t purpose)
{
    return rng_for(key_for(d->key, d->plant->stems[stem].path_hash), purpose);
}

/* Marks the top and outer crown as dead, until that bears this share of the foliage. */
bool die_back(const dying *d, float share, bool is_ancient);

/* Throws a dead tree over, and breaks what meets the ground. */
bool fall_over(const dying *d);

/* Adds roots, and a plate of soil of this radius, to a tree that lies on level ground. The plate's
 * face is at the distance `turf` along the trunk, and `deep` points into it. */
bool add_root_plate(const dying *d, float radius, float turf, vec3 deep);
