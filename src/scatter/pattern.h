/* Evenly spaced points over the whole plane: one square of ranked points, repeated. The points
 * under any rank are evenly spaced too, so a mask or a budget thins them without clumps, and any
 * rectangle can be listed alone. */
#pragma once

#include "recipe/patch/habitat.h"
#include "terrain/noise.h"

enum { PATTERN_POINTS = 1024, PATTERN_BINS = 16 /* along a side */ };

typedef struct pattern {
    uint16_t xs[PATTERN_POINTS], zs[PATTERN_POINTS], ranks[PATTERN_POINTS]; /* by bin */
    uint16_t starts[PATTERN_BINS * PATTERN_BINS + 1];
} pattern;

void pattern_make(pattern *p);

/* left <= x < right, and top <= z < bottom. */
typedef struct world_rect {
    double left, top, right, bottom;
} world_rect;

typedef struct sample_batch {
    world_points at;
    float rank[BATCH_POINTS]; /* 0..1 */
    random_key key[BATCH_POINTS];
    float heading[BATCH_POINTS]; /* of its row, as a yaw; 0 if it is in none */
} sample_batch;

/* It may change the batch. */
typedef void sample_visitor(void *user, sample_batch *samples);

#define STEPS_IN_A_METRE 10000.0 /* positions are whole steps, which are short in JSON */

static inline double whole_position(double metres)
{
    return (double)floor_wide(metres * STEPS_IN_A_METRE + 0.5) / STEPS_IN_A_METRE;
}

static inline bool rect_holds(world_rect r, double x, double z)
{
    return (x >= r.left) & (x < r.right) & (z >= r.top) & (z < r.bottom);
}

static inline void sample_move(sample_batch *to, uint32_t place, const sample_batch *from,
                               uint32_t i)
{
    to->at.x[place] = from->at.x[i];
    to->at.z[place] = from->at.z[i];
    to->rank[place] = from->rank[i];
    to->key[place] = from->key[i];
    to->heading[place] = from->heading[i];
}

/* Calls `visit` for the points in the rectangle, with `rate` > 0 of them to a square metre. */
void pattern_visit(const pattern *p, random_key key, double rate, world_rect within,
                   sample_visitor *visit, void *user);

/* ---- rows.c ---- */

/* Likewise for the places of a planting. Their ranks are random. */
void rows_visit(const patch_planting *rows, random_key key, world_rect within,
                sample_visitor *visit, void *user);

/* Places on a square metre. Along a path, that is of the ground beside it. */
double rows_rate(const patch_planting *rows);
