/* SIMD from one source: SSE2, NEON or WebAssembly by the compiler's vector extensions. Lanes
 * never mix except in a fixed order, so the width changes no bit of the result. */
#pragma once

#include <stdint.h>
#include <string.h>

typedef float f32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef uint8_t u8x4 __attribute__((vector_size(4)));

/* Marks a function whose plain loops the compiler should also vectorise for AVX2, to be chosen
 * when the program starts. What it calls must be inlined to gain. */
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(MIDORI_NO_AVX2)
#define WIDE_KERNEL __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_KERNEL
#endif

/* Four of the eight lanes of `a` and `b`. */
#if defined(__clang__)
#define F4_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define F4_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (i32x4){__VA_ARGS__})
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE f32x4 f4_splat(float x)
{
    return (f32x4){x, x, x, x};
}

ALWAYS_INLINE f32x4 f4_load(const float *from)
{
    f32x4 v;
    memcpy(&v, from, sizeof v);
    return v;
}

ALWAYS_INLINE void f4_store(float *to, f32x4 v)
{
    memcpy(to, &v, sizeof v);
}

/* a[0], b[0], a[1], b[1], ... */
ALWAYS_INLINE void f4_store_pairs(float *to, f32x4 a, f32x4 b)
{
    f4_store(to, F4_SHUFFLE(a, b, 0, 4, 1, 5));
    f4_store(to + 4, F4_SHUFFLE(a, b, 2, 6, 3, 7));
}

/* `mask` is the result of a comparison. */
ALWAYS_INLINE f32x4 f4_select(i32x4 mask, f32x4 yes, f32x4 no)
{
    return (f32x4)((mask & (i32x4)yes) | (~mask & (i32x4)no));
}

ALWAYS_INLINE f32x4 f4_min(f32x4 a, f32x4 b)
{
#if defined(__SSE__)
    return __builtin_ia32_minps(a, b);
#else
    return f4_select(a < b, a, b);
#endif
}
ALWAYS_INLINE f32x4 f4_max(f32x4 a, f32x4 b)
{
#if defined(__SSE__)
    return __builtin_ia32_maxps(a, b);
#else
    return f4_select(a > b, a, b);
#endif
}
ALWAYS_INLINE f32x4 f4_lerp(f32x4 a, f32x4 b, float t)
{
    return a + (b - a) * t;
}

ALWAYS_INLINE f32x4 f4_sqrt(f32x4 a)
{
#if defined(__SSE__)
    return __builtin_ia32_sqrtps(a);
#else
    return (f32x4){__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]),
                   __builtin_sqrtf(a[3])};
#endif
}

ALWAYS_INLINE f32x4 f4_magnitude(f32x4 a)
{
    return (f32x4)((i32x4)a & INT32_MAX);
}
