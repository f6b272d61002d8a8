/* Noise that repeats with the tile, for a run of neighbouring texels at once. */
#pragma once

#include "base/vec.h"
#include "base/widest.h"

enum { BARK_RUN = 64 };

typedef struct texel_run {
    float at[BARK_RUN];
} texel_run;

/* Where a run lies in the tile: u across and `row` down, each 0..1. */
typedef struct bark_place {
    texel_run u;
    float row;
    uint32_t seed;
    int32_t finest; /* the most cells that the image can show along a side */
} bark_place;

/* A pattern's cells across and down the tile. Patterns that differ in these are unrelated. */
typedef struct lattice {
    int32_t across, down;
} lattice;

/* Smooth noise, about -1..1, along a whole row of an image of `side`, at `v` down it. Each octave
 * is twice as fine as the last and `gain` times as strong. */
void field_noise_row(float *row, int32_t side, float v, lattice cells, int octaves, float gain,
                     uint32_t seed);

ALWAYS_INLINE uint32_t scramble(uint32_t x)
{
    x = (x ^ (x >> 15)) * 0x2C1B3C6Du;
    return x ^ (x >> 13);
}

ALWAYS_INLINE uint32_t lattice_hash(int32_t x, int32_t y, uint32_t seed)
{
    return scramble((uint32_t)x * 0x9E3779B1u + (uint32_t)y * 0x85EBCA77u + seed);
}

/* One of a hash's four bytes, as 0..1. */
ALWAYS_INLINE float hash_share(uint32_t hash, int byte)
{
    return (float)(int32_t)(hash >> (8 * byte) & 255) * (1.0f / 256);
}

/* For an index less than one period out of range. */
ALWAYS_INLINE int32_t wrap_index(int32_t index, int32_t period)
{
    return index + (index < 0 ? period : 0) - (index >= period ? period : 0);
}
