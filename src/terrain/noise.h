/* The noise that the patch format fixes: five octaves of value noise, and Worley cells. Positions
 * are doubles, so that tiles far from the origin keep their detail and still meet. */
#pragma once

#include "base/arena.h"
#include "base/random.h"

enum { NOISE_OCTAVES = 5 };

/* Points are worked on so many at a time, in loops that vectorise. */
enum { BATCH_POINTS = 64 };

typedef struct world_points {
    uint32_t count;
    double x[BATCH_POINTS], z[BATCH_POINTS];
} world_points;

/* The noise of `key`, at a position times `scale` plus the offset. */
typedef struct noise {
    uint64_t key;
    double scale, offset_x, offset_z;
} noise;

/* In 0..1. */
float noise_at(const noise *n, double x, double z);
void noise_at_each(float *values, const noise *n, const world_points *at);

/* The same values, to the bit, for row after row of a grid. Each octave keeps the two lattice rows
 * about the last one, so a fine grid costs one blend for each octave and sample. */
typedef struct noise_rows {
    const noise *noise;
    uint32_t count;
    bool started;
    struct noise_octave {
        int64_t row;
        float *near, *far;
        int64_t *cells; /* of each column, as is its weight */
        float *weights;
    } octaves[NOISE_OCTAVES];
    float *values; /* of the last row */
} noise_rows;

/* `n` may be NULL, for values that stay 0. Check the arena's `failed`. */
noise_rows noise_rows_begin(const noise *n, const double *xs, uint32_t count, arena *memory);
void noise_rows_next(noise_rows *rows, double z);

/* The nine features about the last cell that was asked for. Set `key`, and zero the rest. */
typedef struct worley {
    uint64_t key;
    bool started;
    int64_t column, row;
    float xs[9], zs[9];
} worley;

/* The distance to the second nearest feature, less that to the nearest. */
float worley_gap(worley *w, double x, double z);

/* The same for points that are too far apart to share their cells. */
void worley_gap_at_each(float *gaps, uint64_t key, const world_points *at);

static inline int64_t floor_wide(double x)
{
    int64_t whole = (int64_t)x;
    return whole - (x < (double)whole);
}
