/* Scalar maths with the same bits on every platform. libm's sinf, powf and the like differ, so
 * these are polynomials in + - * / and sqrt, good to about 1e-6. Use no other libm function
 * than sqrtf and fabsf. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#define PI 3.14159265f
#define SQRT2 1.41421356f
#define TAU 6.28318531f
#define GOLDEN_ANGLE 2.39996323f
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline float min_f(float a, float b)
{
    return a < b ? a : b;
}
static inline float max_f(float a, float b)
{
    return a > b ? a : b;
}
static inline uint32_t min_u(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}
static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint32_t max_u(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}
static inline int32_t min_i(int32_t a, int32_t b)
{
    return a < b ? a : b;
}
static inline int32_t max_i(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* A NaN comes out as `low`. */
static inline float clamp_f(float x, float low, float high)
{
    return min_f(max_f(x, low), high);
}
static inline uint32_t clamp_u(uint32_t x, uint32_t low, uint32_t high)
{
    return min_u(max_u(x, low), high);
}

/* 0 and 1, where the compiler cannot see them. Given the numbers, gcc works out all that follows a
 * clamp for each of its three cases, and chooses among them with branches or blends. Without them,
 * it uses the processor's minimum and maximum. */
extern const float unit_limits[2] __attribute__((visibility("hidden")));

static inline float saturate(float x)
{
    return clamp_f(x, unit_limits[0], unit_limits[1]);
}
static inline float lerp(float a, float b, float t)
{
    return a + (b - a) * t;
}
static inline float square(float x)
{
    return x * x;
}
static inline float radians(float degrees)
{
    return degrees * (PI / 180.0f);
}

static inline float smoothstep(float from, float to, float x)
{
    float t = saturate((x - from) / (to - from));
    return t * t * (3.0f - 2.0f * t);
}

/* For |x| < 2^31. */
static inline int32_t floor_i(float x)
{
    int32_t whole = (int32_t)x;
    return whole - (x < (float)whole);
}

static inline int32_t ceil_i(float x)
{
    return -floor_i(-x);
}
static inline int32_t round_i(float x)
{
    return floor_i(x + 0.5f);
}
static inline float fract(float x)
{
    return x - (float)floor_i(x);
}

/* For |x| <= pi / 2, with x2 its square. */
#define SINE_SERIES(x, x2)                                                                         \
    ((x) +                                                                                         \
     (x) * (x2) *                                                                                  \
         (-1.0f / 6 +                                                                              \
          (x2) * (1.0f / 120 +                                                                     \
                  (x2) * (-1.0f / 5040 + (x2) * (1.0f / 362880 - (x2) * (1.0f / 39916800.0f))))))

static inline float sin_f(float angle)
{
    float turns = clamp_f(angle * (1.0f / TAU), -1e9f, 1e9f);
    turns -= (float)round_i(turns);
    /* Fold onto the quarter turn either side of zero, where the Taylor series is short. */
    turns = max_f(min_f(turns, 0.5f - turns), -0.5f - turns);
    float x = turns * TAU, x2 = x * x;
    return SINE_SERIES(x, x2);
}

static inline float cos_f(float angle)
{
    return sin_f(angle + PI / 2);
}

static inline float exp2_f(float x)
{
    x = clamp_f(x, -126.0f, 126.0f);
    int32_t whole = round_i(x);
    float r = (x - (float)whole) * 0.693147181f, scale;
    uint32_t bits = (uint32_t)(whole + 127) << 23;
    memcpy(&scale, &bits, sizeof scale);
    float tail = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720));
    return scale * (1.0f + r * (1.0f + r * (0.5f + r * (1.0f / 6 + r * tail))));
}

/* For x > 0. */
static inline float log2_f(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    /* Leave a mantissa between sqrt(1/2) and sqrt(2), then use the series of atanh. */
    int32_t exponent = (int32_t)(bits - 0x3F3504F3u) >> 23;
    bits -= (uint32_t)exponent << 23;
    memcpy(&x, &bits, sizeof x);
    float s = (x - 1.0f) / (x + 1.0f), s2 = s * s;
    return (float)exponent + 2.88539008f * s * (1.0f + s2 * (1.0f / 3 + s2 * (0.2f + s2 / 7)));
}

static inline float exp_f(float x)
{
    return exp2_f(x * 1.44269504f);
}

/* 0 for x <= 0. */
static inline float pow_f(float x, float y)
{
    return x > 0.0f ? exp2_f(y * log2_f(x)) : 0.0f;
}

static inline float atan2_f(float y, float x)
{
    float ax = fabsf(x), ay = fabsf(y);
    float t = min_f(ax, ay) / max_f(max_f(ax, ay), 1e-37f);
    /* Two halvings of the angle bring it within reach of a short series. */
    t /= 1.0f + sqrtf(1.0f + t * t);
    t /= 1.0f + sqrtf(1.0f + t * t);
    float t2 = t * t;
    float angle = 4.0f * t * (1.0f + t2 * (-1.0f / 3 + t2 * (0.2f - t2 / 7)));
    if (ay > ax) angle = PI / 2 - angle;
    if (x < 0.0f) angle = PI - angle;
    return y < 0.0f ? -angle : angle;
}

/* Clamps its argument to -1..1. */
static inline float acos_f(float x)
{
    x = clamp_f(x, -1.0f, 1.0f);
    return atan2_f(sqrtf(1.0f - x * x), x);
}

static inline uint64_t saturating_add(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}
static inline uint64_t saturating_multiply(uint64_t a, uint64_t b)
{
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}
