/* More of maths.h and vec.h in four lanes, and records of four floats turned into lanes and back.
 */
#pragma once

#include "base/vec4.h"

#include <stdbool.h>

#define LANE_NUMBERS ((i32x4){0, 1, 2, 3})

ALWAYS_INLINE f32x4 f4_from(i32x4 whole)
{
    return __builtin_convertvector(whole, f32x4);
}

/* Toward zero, for |x| < 2^31. */
ALWAYS_INLINE i32x4 f4_truncate(f32x4 x)
{
    return __builtin_convertvector(x, i32x4);
}

/* The nearest whole number, for |x| < 2^22. */
ALWAYS_INLINE f32x4 f4_nearest(f32x4 x)
{
    const float rounder = 12582912.0f; /* 1.5 * 2^23: adding it leaves no fraction */
    return (x + rounder) - rounder;
}

ALWAYS_INLINE f32x4 f4_at_least(f32x4 x, float low)
{
    return f4_max(x, f4_splat(low));
}
ALWAYS_INLINE f32x4 f4_at_most(f32x4 x, float high)
{
    return f4_min(x, f4_splat(high));
}
ALWAYS_INLINE f32x4 f4_within(f32x4 x, float low, float high)
{
    return f4_at_most(f4_at_least(x, low), high);
}

/* `x` where the comparison holds, and otherwise 0. */
ALWAYS_INLINE f32x4 f4_where(i32x4 mask, f32x4 x)
{
    return (f32x4)(mask & (i32x4)x);
}

/* A bit for each lane in which the comparison holds. */
ALWAYS_INLINE uint32_t lane_bits(i32x4 mask)
{
#if defined(__SSE__)
    return (uint32_t)__builtin_ia32_movmskps((f32x4)mask);
#else
    mask &= (i32x4){1, 2, 4, 8};
    return (uint32_t)(mask[0] | mask[1] | mask[2] | mask[3]);
#endif
}

ALWAYS_INLINE bool any_lane(i32x4 mask)
{
    return lane_bits(mask);
}

ALWAYS_INLINE float f4_largest(f32x4 v)
{
    v = f4_max(v, F4_SHUFFLE(v, v, 2, 3, 0, 1));
    return f4_max(v, F4_SHUFFLE(v, v, 1, 0, 3, 2))[0];
}

ALWAYS_INLINE i32x4 i4_max(i32x4 a, i32x4 b)
{
    return (a & (a > b)) | (b & ~(a > b));
}

/* The lane of the largest, or the first of those that differ only in their last two bits. One of
 * them must be positive or zero. It compares bits, since a host may have turned denormals off. */
ALWAYS_INLINE uint32_t f4_largest_lane(f32x4 v)
{
    i32x4 keys = ((i32x4)v | 3) - LANE_NUMBERS;
    keys = i4_max(keys, F4_SHUFFLE(keys, keys, 2, 3, 0, 1));
    return ~(uint32_t)max_i(keys[0], keys[1]) & 3;
}

ALWAYS_INLINE f32x4 f4_cos(f32x4 angle)
{
    return f4_sin(angle + PI / 2);
}

/* For x > 0. */
ALWAYS_INLINE f32x4 f4_pow(f32x4 x, f32x4 y)
{
    const i32x4 exponent = ((i32x4)x - 0x3F3504F3) >> 23;
    x = (f32x4)((i32x4)x - exponent * (1 << 23));
    const f32x4 s = (x - 1.0f) / (x + 1.0f), s2 = s * s;
    const f32x4 log = f4_from(exponent) +
                      2.88539008f * s * (1.0f + s2 * (1.0f / 3 + s2 * (0.2f + s2 * (1.0f / 7))));
    const f32x4 power = f4_within(y * log, -126.0f, 126.0f), whole = f4_nearest(power);
    const f32x4 r = (power - whole) * 0.693147181f,
                scale = (f32x4)((f4_truncate(whole) + 127) << 23);
    const f32x4 tail = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720));
    return scale * (1.0f + r * (1.0f + r * (0.5f + r * (1.0f / 6 + r * tail))));
}

/* The angle of (x, y) as a share of a turn, from 0 to 1. The series is 4.4.47 of Abramowitz and
 * Stegun (1964), which is good to 1e-5 radians. */
ALWAYS_INLINE f32x4 f4_share_of_turn(f32x4 x, f32x4 y)
{
    const f32x4 ax = f4_magnitude(x), ay = f4_magnitude(y);
    const f32x4 t = f4_min(ax, ay) / f4_at_least(f4_max(ax, ay), 1e-37f), t2 = t * t;
    f32x4 turn =
        t * (1.0f / TAU) *
        (0.999866f + t2 * (-0.3302995f + t2 * (0.180141f + t2 * (-0.085133f + t2 * 0.0208351f))));
    turn = f4_select(ay > ax, 0.25f - turn, turn);
    turn = f4_select(x < 0.0f, 0.5f - turn, turn);
    return f4_saturate(f4_select(y < 0.0f, 1.0f - turn, turn));
}

ALWAYS_INLINE vec3x4 v3x4_select(i32x4 mask, vec3x4 yes, vec3x4 no)
{
    return (vec3x4){f4_select(mask, yes.x, no.x), f4_select(mask, yes.y, no.y),
                    f4_select(mask, yes.z, no.z)};
}

ALWAYS_INLINE f32x4 v3x4_length(vec3x4 a)
{
    return f4_sqrt(v3x4_dot(a, a));
}

/* Zero stays zero. */
ALWAYS_INLINE vec3x4 v3x4_unit(vec3x4 a)
{
    return v3x4_scale(a, 1.0f / f4_sqrt(f4_at_least(v3x4_dot(a, a), 1e-24f)));
}

/* As v3_unit_or: only what has no direction at all takes the fallback. */
ALWAYS_INLINE vec3x4 v3x4_direction_or(vec3x4 a, vec3x4 fallback)
{
    const i32x4 has_none = ~(v3x4_dot(a, a) > 1e-24f);
    return any_lane(has_none) ? v3x4_select(has_none, fallback, v3x4_unit(a)) : v3x4_unit(a);
}

/* What is left of `a` at right angles to `unit`. */
ALWAYS_INLINE vec3x4 v3x4_reject(vec3x4 a, vec3x4 unit)
{
    return v3x4_step(a, unit, -v3x4_dot(a, unit));
}

/* What rng_cube makes of each of four draws' bits. */
ALWAYS_INLINE vec3x4 cubes_of(const uint64_t bits[4])
{
    typedef uint32_t u32x4 __attribute__((vector_size(16)));
    const u32x4 low = {(uint32_t)bits[0], (uint32_t)bits[1], (uint32_t)bits[2], (uint32_t)bits[3]};
    const u32x4 high = {(uint32_t)(bits[0] >> 32), (uint32_t)(bits[1] >> 32),
                        (uint32_t)(bits[2] >> 32), (uint32_t)(bits[3] >> 32)};
    const vec3x4 whole = {f4_from((i32x4)(low & 0x1FFFFF)),
                          f4_from((i32x4)((low >> 21 | high << 11) & 0x1FFFFF)),
                          f4_from((i32x4)(high >> 11))};
    return v3x4_step(v3x4_splat(v3(-1.0f, -1.0f, -1.0f)), whole, f4_splat(1.0f / 1048576.0f));
}

/* A point or direction and the float that follows it, such as a node's position and radius. */
typedef struct vec4x4 {
    vec3x4 xyz;
    f32x4 w;
} vec4x4;

ALWAYS_INLINE vec4x4 v4x4_gather(const void *a, const void *b, const void *c, const void *d)
{
    const f32x4 zw01 = F4_SHUFFLE(f4_load(a), f4_load(b), 2, 6, 3, 7),
                zw23 = F4_SHUFFLE(f4_load(c), f4_load(d), 2, 6, 3, 7);
    return (vec4x4){v3x4_gather(a, b, c, d), F4_SHUFFLE(zw01, zw23, 2, 3, 6, 7)};
}

ALWAYS_INLINE void v4x4_scatter(void *a, void *b, void *c, void *d, vec3x4 xyz, f32x4 w)
{
    float rows[16];
    v3x4_store(rows, 4, xyz, w);
    f4_store(a, f4_load(rows));
    f4_store(b, f4_load(rows + 4));
    f4_store(c, f4_load(rows + 8));
    f4_store(d, f4_load(rows + 12));
}

/* These take an array of four pointers to structs. The first two move four floats from `member`. */
#define GATHER(four, member)                                                                       \
    v4x4_gather(&(four)[0]->member, &(four)[1]->member, &(four)[2]->member, &(four)[3]->member)
#define SCATTER(four, member, xyz, w)                                                              \
    v4x4_scatter(&(four)[0]->member, &(four)[1]->member, &(four)[2]->member, &(four)[3]->member,   \
                 xyz, w)
#define GATHER_FLOAT(four, member)                                                                 \
    ((f32x4){(four)[0]->member, (four)[1]->member, (four)[2]->member, (four)[3]->member})
