/* Habits of growth that a recipe implies by its numbers. Each is a degree from 0 to 1 and never a
 * switch, so that a small change of a number gives a small change of the tree. */
#pragma once

#include "growers/species/species.h"

/* From a level's gravity, or from leaves.up_influence. */
static inline float trait_weeping(float pull)
{
    return smoothstep(-0.4f, -0.6f, pull);
}

/* 1 where long shoots hang from the limbs, as on a willow. */
float trait_curtained(const species *s);

/* The number of branches in the whorl that a level's rotation comes nearest to. */
uint32_t trait_spokes(const species_branches *level);

/* 1 where the rotation divides a turn by 3 to 10, and 0 in a spiral. */
float trait_whorled(const species_branches *level);

/* 1 where branches lie left and right of their parent, as on a fir's bough. */
float trait_two_ranked(const species_branches *level);

/* 1 where the limbs crowd at the top of a bare trunk and fan out, as a palm's fronds do. */
float trait_palm_head(const species *s);

/* 1 where those limbs are fronds, with leaflets along them. */
float trait_pinnate(const species *s);

/* How far old wood snakes. It needs both the segments and the variance. */
float trait_crooked_trunk(const species *s);
float trait_crooked_branch(const species *s, const species_branches *level);

/* leaves.shape or textures.leaf_shape: either may name the leaf, and the other be left alone. */
leaf_shape species_leaf_shape(const species *s);

/* The length of one leaf on a sprig card of this length. */
float sprig_leaf_length(const texture_recipe *t, float card);

/* What filling.c may add to a recipe's limbs. */
typedef enum filling_kind {
    FILLING_NONE, /* it is grown to the letter */
    FILLING_SPRIGS,
    FILLING_FRONDS, /* as a palm */
    FILLING_TUFTS   /* as a yucca */
} filling_kind;

filling_kind filling_kind_of(const species *s);
