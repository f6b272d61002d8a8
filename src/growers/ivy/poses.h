/* The ways that a leaf may stand on its stem, each with the room that it needs as it moves. In
 * the frame of its place: x across, y toward its tip along the host, z away from the host. */
#pragma once

#include "plant/support.h"

#define POSE_REACH 1.25f /* sizes: no point of an organ is farther from its foot */

enum { LEAF_TIERS = 3, POSE_TIERS = 4, POSES_IN_A_TIER = 5 };
enum { SWEEP_FULL, SWEEP_SLIGHT, SWEEP_STILL, SWEEP_COUNT };

/* Holds every point of a leaf of size 1, however the wind turns it. */
typedef struct swept_box {
    float flutter;
    vec2 tilt; /* of the box, about x */
    vec3 center, half_sizes;
} swept_box;

typedef struct pose {
    float arch;
    vec3 axis, normal, middle;
    swept_box sweeps[SWEEP_COUNT];
} pose;

/* Each tier stands farther from the host than the one before. The last is for umbels. */
void poses_make(pose tiers[POSE_TIERS][POSES_IN_A_TIER]);
