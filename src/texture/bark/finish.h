/* Derives a bark's maps from its height field. */
#pragma once

#include "texture/bark/pieces.h"

enum { DRIFT_ROWS = 48, BARK_TAPS = 8 };

/* Where a texel looks for what stands over it. */
typedef struct bark_tap {
    int32_t right, down; /* texels */
    float per_distance;  /* in millimetres */
} bark_tap;

/* Fields that change slowly up the stem, so a few rows of each are enough. */
typedef enum drift_kind { DRIFT_SWELL, DRIFT_HUE, DRIFT_LIGHT, DRIFT_DAMP, DRIFT_COUNT } drift_kind;

/* The whole tile, once its pieces are drawn. */
typedef struct bark_tile {
    const bark_design *design;
    const bark_pattern *pattern;
    int32_t side;
    noise_sheets noise;
    bark_tap taps[BARK_TAPS];
    float *drifts[DRIFT_COUNT]; /* DRIFT_ROWS rows of `side` */
    int32_t margin;             /* of each row of heights, which repeats its other end there */
    float *heights;             /* millimetres */
    uint32_t *surface;          /* the rest of a bark_surface: see surface_pack */
} bark_tile;

/* Sets the taps and the margin, from the side. */
void finish_begin(bark_tile *t);

static inline float tile_depth(const bark_tile *t)
{
    return t->design->depth.present ? t->design->depth.value : 1.0f;
}

static inline float *tile_heights(const bark_tile *t, int32_t y)
{
    size_t stride = (size_t)t->side + 2 * (size_t)t->margin;
    return t->heights + (size_t)wrap_index(y, t->side) * stride + t->margin;
}

/* The two rows of a drift that row `y` lies between. */
typedef struct drift_row {
    const float *above, *below;
    float share;
} drift_row;

static inline drift_row tile_drift(const bark_tile *t, drift_kind kind, int32_t y)
{
    float at = ((float)y + 0.5f) * DRIFT_ROWS / (float)t->side;
    size_t row = (size_t)at, side = (size_t)t->side;
    return (drift_row){t->drifts[kind] + row * side,
                       t->drifts[kind] + (row + 1) % DRIFT_ROWS * side, fract(at)};
}

ALWAYS_INLINE float drift_at(drift_row row, int32_t x)
{
    return lerp(row.above[x], row.below[x], row.share);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "texels are packed red first");

/* Four values of 0..1 as one word, which vectorises far better than four bytes. */
ALWAYS_INLINE uint32_t texel_pack(float red, float green, float blue, float alpha)
{
    return (uint32_t)(int32_t)(saturate(red) * 255.0f + 0.5f) |
           (uint32_t)(int32_t)(saturate(green) * 255.0f + 0.5f) << 8 |
           (uint32_t)(int32_t)(saturate(blue) * 255.0f + 0.5f) << 16 |
           (uint32_t)(int32_t)(saturate(alpha) * 255.0f + 0.5f) << 24;
}

/* Rounds a value of 0..1 to every `step`th byte. The grain hides the steps, and each doubling saves
 * a PNG one bit in eight. */
ALWAYS_INLINE float coarsen(float value, float step)
{
    return (float)(int32_t)(value * (255.0f / step) + 0.5f) * (step / 255.0f);
}

ALWAYS_INLINE float texel_part(uint32_t texel, int byte)
{
    return (float)(int32_t)(texel >> (8 * byte) & 255) * (1.0f / 255);
}

ALWAYS_INLINE uint32_t surface_pack(float tone, float warmth, float patch, float grit)
{
    return texel_pack(0.5f * tone, 0.5f + 0.5f * warmth, patch * (1.0f / 5), 0.5f * grit);
}

/* The factor that brings the mean colour, without patch colours, to the design's.
 */
vec3 finish_gain(const bark_tile *t);

/* One row of each map. `color` may be the tile's own row of `surface`. */
typedef struct finished_row {
    uint32_t *color, *normal;
    float *occlusion, *roughness;
} finished_row;

void finish_row(const bark_tile *t, vec3 gain, int32_t y, const finished_row *out);
