/* A few planes that have all of a surface behind them, within some region. Whatever is in that
 * region and in front of every plane touches nothing. */
#pragma once

#include "base/vec4.h"
#include "geometry/surface/surface.h"

/* A plane in each lane. Spare lanes repeat the first. */
typedef struct fence {
    vec3x4 normals;
    f32x4 levels; /* along the normals */
    uint32_t planes;
} fence;

/* The first plane passes through `foot` and faces along `up`. The others are those of triangles
 * that rise above it, and face `inside`. All stand `gap` off, which must be more than rounding. */
typedef struct fence_site {
    box3 region;
    vec3 foot, up, inside;
    float gap;
} fence_site;

/* False if four planes are too few, or if the region holds very many triangles. */
bool surface_fence(fence *out, const surface *s, const fence_site *site);
