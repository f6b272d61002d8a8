/* What grows on the leafy end of a shoot. */
#pragma once

#include "texture/sprig/arranger.h"

typedef struct leafy_shoot {
    const shoot_path *path;
    float length;
    float bare; /* the share of that, from its foot, which bears nothing */
    leaf_shading shading;
} leafy_shoot;

/* The point a share `t` along it, and its angle there. */
static inline vec2 path_at(const shoot_path *path, float t, float *angle)
{
    uint32_t step = min_u((uint32_t)(t * TWIG_STEPS), TWIG_STEPS - 1);
    float rest = t * TWIG_STEPS - (float)step;
    *angle = path->angles[step];
    return v2_lerp(path->joints[step], path->joints[step + 1], rest);
}

/* Alternate leaves, and a fan of them at the tip. */
void clothe_in_leaves(arranger *a, const leafy_shoot *s);

/* A pine's foxtail: needles all round the shoot, which is pitched toward the viewer by so many
 * radians. `fullness` is the share of the usual number. */
void clothe_in_needles(arranger *a, const leafy_shoot *s, float pitch, float fullness);

/* A cypress's fronds of scaly cords. The arranger's piece_length is that of a frond. */
void clothe_in_scales(arranger *a, const leafy_shoot *s);
