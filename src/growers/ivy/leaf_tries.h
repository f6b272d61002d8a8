/* The ways that four leaves or umbels might stand at their sites, with one in each SIMD lane. No
 * try depends on how an earlier one fared, so each is worked out for all four when the first needs
 * it. */
#pragma once

#include "base/vec4.h"
#include "growers/ivy/grower.h"
#include "growers/ivy/poses.h"

/* Tries after those for room no longer hang down, and are smaller. */
enum { LEAF_TRIES = 5, TRIES_FOR_ROOM = 3 };

typedef struct leaf_maker {
    const ivy_grower *grower;
    pose poses[POSE_TIERS][POSES_IN_A_TIER];
    vec3 color, young_color, turned_color;
    uint16_t prototype; /* that is being placed */
    float size;         /* its usual length */
} leaf_maker;

/* A place on a stem. */
typedef struct leaf_site {
    rng rng;
    uint32_t stem, node; /* the node is the one before it */
    float distance;
    float youth; /* 1 at the tip, where leaves are small, and 0 on grown wood */
    float side;  /* of the stem: 1 or -1 */
} leaf_site;

typedef struct leaf_try {
    vec3x4 frame[3]; /* of its pose */
    f32x4 size, shade;
    const pose *poses[4];
    uint32_t cells[4]; /* of the grid of blades: the one that holds its middle */
} leaf_try;

typedef struct four_leaves {
    vec3x4 foot, color;
    f32x4 flexibility, phase;
    f32x4 share; /* of the way from its node to the next */
    i32x4 hangs;
    i32x4 sways; /* a stem may do so only where all its leaves have room */
    leaf_try tries[LEAF_TRIES];
    uint32_t try_count;

    /* What the next try starts from. */
    vec3x4 along, out;
    f32x4 size, side;
    i32x4 tier;
    rng rngs[4];
} four_leaves;

/* Makes the first try too. */
void leaves_begin(four_leaves *four, const leaf_site sites[4], const leaf_maker *m);
void leaves_add_try(four_leaves *four, const leaf_maker *m);
