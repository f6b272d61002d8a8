/* A few dozen items at a time, with an array for each of their numbers. A plain loop over such a
 * block, written with vec.h, is one that the compiler gives a SIMD lane for each item. It does so
 * only if the loop has no branch, so choose with select_f and v3_select. */
#pragma once

#include "base/vec4.h"

#include <stdbool.h>

enum { BLOCK_ITEMS = 32, WIDEST_SIMD = 8 };

/* One number of each item. Three of these in a row hold a vector. */
typedef float block_floats[BLOCK_ITEMS] __attribute__((aligned(4 * WIDEST_SIMD)));

/* Loops run this far, so that they need no scalar tail. The spare lanes repeat the last item. */
ALWAYS_INLINE size_t block_lanes(size_t count)
{
    return (count + WIDEST_SIMD - 1) & ~(size_t)(WIDEST_SIMD - 1);
}

/* A set of items has a bit for each. Unlike a list, it is built without a store
 * whose address later loads would wait for. This takes the lowest from one that is not empty. */
ALWAYS_INLINE uint32_t take_lowest(uint32_t *set)
{
    const uint32_t item = (uint32_t)__builtin_ctz(*set);
    *set &= *set - 1;
    return item;
}

ALWAYS_INLINE vec3 block_get(const block_floats *xyz, size_t i)
{
    return v3(xyz[0][i], xyz[1][i], xyz[2][i]);
}

ALWAYS_INLINE void block_set(block_floats *xyz, size_t i, vec3 v)
{
    xyz[0][i] = v.x;
    xyz[1][i] = v.y;
    xyz[2][i] = v.z;
}

ALWAYS_INLINE int32_t bits_of(float x)
{
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

ALWAYS_INLINE float float_of(int32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

ALWAYS_INLINE float select_f(bool condition, float yes, float no)
{
    const int32_t mask = -(int32_t)condition;
    return float_of((bits_of(yes) & mask) | (bits_of(no) & ~mask));
}

ALWAYS_INLINE vec3 v3_select(bool condition, vec3 yes, vec3 no)
{
    return v3(select_f(condition, yes.x, no.x), select_f(condition, yes.y, no.y),
              select_f(condition, yes.z, no.z));
}

/* clamp_f for constant limits, which would otherwise become branches (see unit_limits). */
ALWAYS_INLINE float block_clamp(float x, float low, float high)
{
    return clamp_f(x, low * unit_limits[1], high * unit_limits[1]);
}

/* The direction of `a` once its part along `unit` is taken away. `other` serves in its place where
 * that leaves too little. Both are unit vectors, at right angles to one another. */
ALWAYS_INLINE vec3 v3_across_or(vec3 a, vec3 unit, vec3 other)
{
    a = v3_select(fabsf(v3_dot(a, unit)) < 0.9999f, a, other);
    a = v3_step(a, unit, -v3_dot(a, unit));
    return v3_scale(a, 1.0f / sqrtf(max_f(v3_dot(a, a), 1e-24f)));
}

ALWAYS_INLINE void f4_transpose(f32x4 rows[4])
{
    const f32x4 a = F4_SHUFFLE(rows[0], rows[1], 0, 4, 1, 5),
                b = F4_SHUFFLE(rows[2], rows[3], 0, 4, 1, 5),
                c = F4_SHUFFLE(rows[0], rows[1], 2, 6, 3, 7),
                d = F4_SHUFFLE(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = F4_SHUFFLE(a, b, 0, 1, 4, 5);
    rows[1] = F4_SHUFFLE(a, b, 2, 3, 6, 7);
    rows[2] = F4_SHUFFLE(c, d, 0, 1, 4, 5);
    rows[3] = F4_SHUFFLE(c, d, 2, 3, 6, 7);
}

/* Reads `width` floats, a multiple of four, from each of four items into lanes `i` on. */
ALWAYS_INLINE void block_read(block_floats *to, size_t i, size_t width, const void *a,
                              const void *b, const void *c, const void *d)
{
    for (size_t at = 0; at < width; at += 4) {
        f32x4 rows[4] = {f4_load((const float *)a + at), f4_load((const float *)b + at),
                         f4_load((const float *)c + at), f4_load((const float *)d + at)};
        f4_transpose(rows);
        for (size_t n = 0; n < 4; n++) f4_store(&to[at + n][i], rows[n]);
    }
}

/* Fills the spare lanes of `width` arrays. */
ALWAYS_INLINE void block_pad(block_floats *to, size_t width, size_t count)
{
    for (size_t i = count; i % WIDEST_SIMD; i++) {
        for (size_t at = 0; at < width; at++) to[at][i] = to[at][count - 1];
    }
}

/* Reads the first `width` floats, a multiple of four, of `count` items `size` bytes apart. */
ALWAYS_INLINE void block_load(block_floats *to, size_t width, const void *items, size_t size,
                              size_t count)
{
    const char *from = items;
    size_t i = 0;
    for (; i + 4 <= count; i += 4, from += 4 * size)
        block_read(to, i, width, from, from + size, from + 2 * size, from + 3 * size);
    for (; i < count; i++, from += size) {
        for (size_t at = 0; at < width; at++)
            memcpy(&to[at][i], from + at * sizeof(float), sizeof(float));
    }
    block_pad(to, width, count);
}

/* The same for items that are anywhere. */
ALWAYS_INLINE void block_gather(block_floats *to, size_t width, const void *const *items,
                                size_t count)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        block_read(to, i, width, items[i], items[i + 1], items[i + 2], items[i + 3]);
    for (; i < count; i++) {
        for (size_t at = 0; at < width; at++) to[at][i] = ((const float *)items[i])[at];
    }
    block_pad(to, width, count);
}

/* Writes `width` floats, a multiple of four, to each of `count` items `stride` floats apart. */
ALWAYS_INLINE void block_store(float *to, size_t stride, const block_floats *from, size_t width,
                               size_t count)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (size_t at = 0; at < width; at += 4) {
            f32x4 rows[4];
            for (size_t n = 0; n < 4; n++) rows[n] = f4_load(&from[at + n][i]);
            f4_transpose(rows);
            for (size_t n = 0; n < 4; n++) f4_store(to + (i + n) * stride + at, rows[n]);
        }
    }
    for (; i < count; i++) {
        for (size_t at = 0; at < width; at++) to[i * stride + at] = from[at][i];
    }
}
