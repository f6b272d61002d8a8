/* Value noise hashes each point of a square lattice to a number, and blends smoothly between them.
 * Each octave has twice the frequency and half the strength of the one before. Worley noise (1996)
 * puts one random feature in each cell, and measures the distances to the nearest two. */
#include "terrain/noise.h"

#include "base/widest.h"

#define OCTAVES_SUM 1.9375f

ALWAYS_INLINE float lattice(int64_t column, int64_t row, uint64_t key)
{
    uint64_t state =
        key ^ (uint64_t)column * 0x9E3779B97F4A7C15u ^ (uint64_t)row * 0xBF58476D1CE4E5B9u;
    return rng_unit(&(rng){state});
}

typedef struct lattice_step {
    int64_t cell;
    float weight; /* of the next one */
} lattice_step;

ALWAYS_INLINE lattice_step step_at(double position, int octave)
{
    double scaled = position * (double)(1 << octave);
    int64_t cell = floor_wide(scaled);
    float t = (float)(scaled - (double)cell);
    return (lattice_step){cell, t * t * (3.0f - 2.0f * t)};
}

/* What one octave adds. */
ALWAYS_INLINE float octave_at(uint64_t key, int octave, lattice_step u, lattice_step v)
{
    key ^= (uint64_t)octave;
    float near = lerp(lattice(u.cell, v.cell, key), lattice(u.cell + 1, v.cell, key), u.weight);
    float far =
        lerp(lattice(u.cell, v.cell + 1, key), lattice(u.cell + 1, v.cell + 1, key), u.weight);
    return lerp(near, far, v.weight) * (1.0f / OCTAVES_SUM / (float)(1 << octave));
}

WIDEST_KERNEL static void sum_octaves(float *restrict sums, const noise *own, const double *xs,
                                      const double *zs, size_t count)
{
    const noise n = *own;
    for (size_t i = 0; i < count; i++) sums[i] = 0.0f;
    for (int octave = 0; octave < NOISE_OCTAVES; octave++) {
        for (size_t i = 0; i < count; i++)
            sums[i] += octave_at(n.key, octave, step_at(xs[i] * n.scale + n.offset_x, octave),
                                 step_at(zs[i] * n.scale + n.offset_z, octave));
    }
}

float noise_at(const noise *n, double x, double z)
{
    float sum = 0.0f;
    for (int octave = 0; octave < NOISE_OCTAVES; octave++)
        sum += octave_at(n->key, octave, step_at(x * n->scale + n->offset_x, octave),
                         step_at(z * n->scale + n->offset_z, octave));
    return sum;
}

void noise_at_each(float *values, const noise *n, const world_points *at)
{
    sum_octaves(values, n, at->x, at->z, at->count);
}

noise_rows noise_rows_begin(const noise *n, const double *xs, uint32_t count, arena *memory)
{
    noise_rows rows = {.noise = n, .count = count, .values = ARENA_ZERO(memory, float, count)};
    for (int octave = 0; n && octave < NOISE_OCTAVES; octave++) {
        struct noise_octave *o = &rows.octaves[octave];
        o->near = ARENA_NEW(memory, float, count);
        o->far = ARENA_NEW(memory, float, count);
        o->cells = ARENA_NEW(memory, int64_t, count);
        o->weights = ARENA_NEW(memory, float, count);
        for (uint32_t i = 0; i < count && !memory->failed; i++) {
            lattice_step u = step_at(xs[i] * n->scale + n->offset_x, octave);
            o->cells[i] = u.cell, o->weights[i] = u.weight;
        }
    }
    return rows;
}

WIDEST_KERNEL static void fill_lattice_row(const noise_rows *rows, int octave, int64_t row,
                                           float *restrict out)
{
    const uint64_t key = rows->noise->key ^ (uint64_t)octave;
    const int64_t *cells = rows->octaves[octave].cells;
    const float *weights = rows->octaves[octave].weights;
    for (size_t i = 0, count = rows->count; i < count; i++)
        out[i] = lerp(lattice(cells[i], row, key), lattice(cells[i] + 1, row, key), weights[i]);
}

WIDE_KERNEL static void add_octave(float *restrict sums, const float *near, const float *far,
                                   size_t count, float weight, float strength)
{
    for (size_t i = 0; i < count; i++) sums[i] += lerp(near[i], far[i], weight) * strength;
}

void noise_rows_next(noise_rows *rows, double z)
{
    memset(rows->values, 0, rows->count * sizeof *rows->values);
    for (int octave = 0; octave < NOISE_OCTAVES; octave++) {
        struct noise_octave *o = &rows->octaves[octave];
        lattice_step v = step_at(z * rows->noise->scale + rows->noise->offset_z, octave);
        if (rows->started && v.cell == o->row + 1) {
            *o = (struct noise_octave){v.cell, o->far, o->near, o->cells, o->weights};
            fill_lattice_row(rows, octave, v.cell + 1, o->far);
        } else if (!rows->started || v.cell != o->row) {
            o->row = v.cell;
            fill_lattice_row(rows, octave, v.cell, o->near);
            fill_lattice_row(rows, octave, v.cell + 1, o->far);
        }
        add_octave(rows->values, o->near, o->far, rows->count, v.weight,
                   1.0f / OCTAVES_SUM / (float)(1 << octave));
    }
    rows->started = true;
}

/* The feature of one of the nine cells about a cell, from that cell's corner. */
ALWAYS_INLINE vec2 feature_near(int64_t column, int64_t row, int neighbour, uint64_t key)
{
    int across = neighbour % 3 - 1, down = neighbour / 3 - 1;
    return (vec2){(float)across + lattice(column + across, row + down, key ^ 0x71),
                  (float)down + lattice(column + across, row + down, key ^ 0x73)};
}

#define FAR_AWAY 1e9f

/* Keeps the two least squared distances. */
ALWAYS_INLINE void keep_nearest(float *nearest, float *second, float across, float down)
{
    float distance2 = square(across) + square(down);
    *second = min_f(*second, max_f(*nearest, distance2));
    *nearest = min_f(*nearest, distance2);
}

float worley_gap(worley *w, double x, double z)
{
    int64_t column = floor_wide(x), row = floor_wide(z);
    if (!w->started || column != w->column || row != w->row) {
        w->started = true, w->column = column, w->row = row;
        for (int i = 0; i < 9; i++) {
            vec2 feature = feature_near(column, row, i, w->key);
            w->xs[i] = feature.x, w->zs[i] = feature.y;
        }
    }
    float u = (float)(x - (double)column), v = (float)(z - (double)row), nearest = FAR_AWAY,
          second = FAR_AWAY;
    for (int i = 0; i < 9; i++) keep_nearest(&nearest, &second, w->xs[i] - u, w->zs[i] - v);
    return sqrtf(second) - sqrtf(nearest);
}

WIDEST_KERNEL static void find_gaps(float *restrict gaps, uint64_t key, const world_points *at)
{
    const size_t count = at->count;
    int64_t columns[BATCH_POINTS], rows[BATCH_POINTS];
    float us[BATCH_POINTS], vs[BATCH_POINTS], nearest[BATCH_POINTS], second[BATCH_POINTS];
    for (size_t i = 0; i < count; i++) {
        columns[i] = floor_wide(at->x[i]), rows[i] = floor_wide(at->z[i]);
        us[i] = (float)(at->x[i] - (double)columns[i]), vs[i] = (float)(at->z[i] - (double)rows[i]);
        nearest[i] = second[i] = FAR_AWAY;
    }
    for (int neighbour = 0; neighbour < 9; neighbour++) {
        for (size_t i = 0; i < count; i++) {
            vec2 feature = feature_near(columns[i], rows[i], neighbour, key);
            keep_nearest(&nearest[i], &second[i], feature.x - us[i], feature.y - vs[i]);
        }
    }
    for (size_t i = 0; i < count; i++) gaps[i] = sqrtf(second[i]) - sqrtf(nearest[i]);
}

void worley_gap_at_each(float *gaps, uint64_t key, const world_points *at)
{
    find_gaps(gaps, key, at);
}
