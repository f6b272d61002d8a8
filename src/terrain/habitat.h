/* How well a place in the world suits a layer or a tree, as a share from 0 to 1. */
#pragma once

#include "terrain/terrain.h"

typedef struct ground_sample {
    float height;
    vec2 rise; /* over run, along X and along Z */
    float wetness;
} ground_sample;

/* What holds for everything: the tile's fade, the patch's own mask, and holes in the ground. */
float habitat_for_all(const terrain *t, const ground_image *mask, double x, double z);

/* Whether that is 1 wherever it is asked. */
bool habitat_is_everywhere(const terrain *t, const ground_image *mask);

/* By its mask, its ranges and its regions. What stands there reaches `reach` from the place. */
float habitat_share(const terrain *t, const patch_habitat *h, double x, double z, float reach);

/* The same for a point, where the ground has been sampled already. */
float habitat_share_on(const terrain *t, const patch_habitat *h, double x, double z,
                       const ground_sample *ground);

static inline bool habitat_needs_rise(const patch_habitat *h)
{
    return h->slope.present || h->aspect.present;
}

/* Clumps keep the mean density: this share of `habitat_clump_gain` times as many. */
float habitat_clump_share(const patch_habitat *h, random_key key, double x, double z);
float habitat_clump_gain(const patch_habitat *h);

/* ---- regions.c ---- */

/* What a habitat's paths and areas leave of it. */
float regions_share(const nature_patch *recipe, const patch_habitat *h, double x, double z,
                    float reach);
