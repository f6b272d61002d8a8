/* A smooth curve through points that a user has drawn. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

typedef struct spline {
    vec3 *points; /* close enough together to be joined by lines; the drawn ones are among them */
    float *distances;
    uint32_t count;
} spline;

/* It starts at `start`. Points that are within `apart` of the one before are passed over, so it may
 * have only one. False if memory runs out. */
bool spline_through(spline *c, vec3 start, const vec3 *points, uint32_t count, float apart,
                    arena *memory);

static inline float spline_length(const spline *c)
{
    return c->distances[c->count - 1];
}

/* The distance is clamped to the curve, which has two points or more. */
vec3 spline_at(const spline *c, float distance);
