/* Four points or directions at once, one to a lane. Each does what its namesake in vec.h does. */
#pragma once

#include "base/simd.h"
#include "base/vec.h"

#include <stddef.h>

typedef struct vec3x4 {
    f32x4 x, y, z;
} vec3x4;

ALWAYS_INLINE vec3x4 v3x4_splat(vec3 a)
{
    return (vec3x4){f4_splat(a.x), f4_splat(a.y), f4_splat(a.z)};
}
ALWAYS_INLINE vec3x4 v3x4_add(vec3x4 a, vec3x4 b)
{
    return (vec3x4){a.x + b.x, a.y + b.y, a.z + b.z};
}
ALWAYS_INLINE vec3x4 v3x4_mul(vec3x4 a, vec3x4 b)
{
    return (vec3x4){a.x * b.x, a.y * b.y, a.z * b.z};
}
ALWAYS_INLINE vec3x4 v3x4_scale(vec3x4 a, f32x4 s)
{
    return (vec3x4){a.x * s, a.y * s, a.z * s};
}
ALWAYS_INLINE vec3x4 v3x4_step(vec3x4 a, vec3x4 b, f32x4 s)
{
    return v3x4_add(a, v3x4_scale(b, s));
}
ALWAYS_INLINE f32x4 v3x4_dot(vec3x4 a, vec3x4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ALWAYS_INLINE vec3x4 v3x4_cross(vec3x4 a, vec3x4 b)
{
    return (vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ALWAYS_INLINE vec3 v3x4_lane(vec3x4 a, uint32_t lane)
{
    return v3(a.x[lane], a.y[lane], a.z[lane]);
}

ALWAYS_INLINE void v3x4_set_lane(vec3x4 *a, uint32_t lane, vec3 v)
{
    a->x[lane] = v.x;
    a->y[lane] = v.y;
    a->z[lane] = v.z;
}

/* Reads one float past each point, which must be there. */
ALWAYS_INLINE vec3x4 v3x4_gather(const void *a, const void *b, const void *c, const void *d)
{
    f32x4 xy01 = F4_SHUFFLE(f4_load(a), f4_load(b), 0, 4, 1, 5),
          xy23 = F4_SHUFFLE(f4_load(c), f4_load(d), 0, 4, 1, 5),
          zw01 = F4_SHUFFLE(f4_load(a), f4_load(b), 2, 6, 3, 7),
          zw23 = F4_SHUFFLE(f4_load(c), f4_load(d), 2, 6, 3, 7);
    return (vec3x4){F4_SHUFFLE(xy01, xy23, 0, 1, 4, 5), F4_SHUFFLE(xy01, xy23, 2, 3, 6, 7),
                    F4_SHUFFLE(zw01, zw23, 0, 1, 4, 5)};
}

/* Four points that are `stride` floats apart, of which `count` exist. The rest repeat the last. */
ALWAYS_INLINE vec3x4 v3x4_load(const float *from, size_t stride, uint32_t count)
{
    return v3x4_gather(from, from + stride * min_u(1, count - 1),
                       from + stride * min_u(2, count - 1), from + stride * min_u(3, count - 1));
}

ALWAYS_INLINE float f4_sum(f32x4 v)
{
    return (v[0] + v[1]) + (v[2] + v[3]);
}

ALWAYS_INLINE f32x4 f4_saturate(f32x4 x)
{
    return f4_min(f4_max(x, f4_splat(0.0f)), f4_splat(1.0f));
}

ALWAYS_INLINE f32x4 f4_smoothstep(float from, float to, f32x4 x)
{
    f32x4 t = f4_saturate((x - from) / (to - from));
    return t * t * (3.0f - 2.0f * t);
}

ALWAYS_INLINE vec3x4 v3x4_lerp(vec3x4 a, vec3x4 b, f32x4 t)
{
    return v3x4_step(a, (vec3x4){b.x - a.x, b.y - a.y, b.z - a.z}, t);
}

/* For angles within a million turns. */
ALWAYS_INLINE f32x4 f4_sin(f32x4 angle)
{
    const float rounder = 12582912.0f; /* 1.5 * 2^23: adding it leaves no fraction */
    f32x4 turns = angle * (1.0f / TAU);
    turns -= (turns + rounder) - rounder;
    f32x4 x = f4_max(f4_min(turns, 0.5f - turns), -0.5f - turns) * TAU, x2 = x * x;
    return SINE_SERIES(x, x2);
}

ALWAYS_INLINE vec3x4 v3x4_turn(vec3x4 from, vec3x4 to, f32x4 angle)
{
    return v3x4_step(v3x4_scale(from, f4_sin(angle + PI / 2)), to, f4_sin(angle));
}

/* The fallback is taken for anything shorter than a thousandth, whose direction is mostly noise. */
ALWAYS_INLINE vec3x4 v3x4_unit_or(vec3x4 a, vec3x4 fallback)
{
    f32x4 length2 = v3x4_dot(a, a);
    i32x4 usable = length2 > 1e-6f;
    a = v3x4_scale(a, 1.0f / f4_sqrt(f4_max(length2, f4_splat(1e-6f))));
    return (vec3x4){f4_select(usable, a.x, fallback.x), f4_select(usable, a.y, fallback.y),
                    f4_select(usable, a.z, fallback.z)};
}

/* Writes x, y, z, w of each lane, `stride` floats apart. With 3, each w but the last is lost. */
ALWAYS_INLINE void v3x4_store(float *to, size_t stride, vec3x4 a, f32x4 w)
{
    f32x4 xy01 = F4_SHUFFLE(a.x, a.y, 0, 4, 1, 5), xy23 = F4_SHUFFLE(a.x, a.y, 2, 6, 3, 7);
    f32x4 zw01 = F4_SHUFFLE(a.z, w, 0, 4, 1, 5), zw23 = F4_SHUFFLE(a.z, w, 2, 6, 3, 7);
    f4_store(to, F4_SHUFFLE(xy01, zw01, 0, 1, 4, 5));
    f4_store(to + stride, F4_SHUFFLE(xy01, zw01, 2, 3, 6, 7));
    f4_store(to + 2 * stride, F4_SHUFFLE(xy23, zw23, 0, 1, 4, 5));
    f4_store(to + 3 * stride, F4_SHUFFLE(xy23, zw23, 2, 3, 6, 7));
}

ALWAYS_INLINE vec3x4 v3x4_minus(vec3x4 a, vec3x4 b)
{
    return (vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}
