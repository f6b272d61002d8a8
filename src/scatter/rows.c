/* The places of plants in rows: a turned grid over the whole world, or lines beside a path. */
#include "scatter/pattern.h"

#define PATH_BAND 4.0 /* metres: rows along a path count as if a path ran this often */

typedef struct row_visitor {
    const patch_planting *rows;
    random_key key;
    world_rect within;
    sample_visitor *visit;
    void *user;
    sample_batch *batch;
} row_visitor;

double rows_rate(const patch_planting *rows)
{
    return rows->path ? rows->offset_count / (rows->step * PATH_BAND)
                      : 1.0 / ((double)rows->step * rows->gap.value);
}

/* Yaw turns +X toward -Z. */
static float yaw_along(vec2 way)
{
    return TAU * fract(atan2_f(-way.y, way.x) / TAU + 1.0f);
}

static void offer(const row_visitor *v, int64_t row, int64_t number, double x, double z, float yaw)
{
    random_key key = key_for(key_for(v->key, (uint64_t)row), (uint64_t)number);
    rng random = rng_for(key, 0);
    float stray = v->rows->jitter * sqrtf(rng_unit(&random));
    float angle = TAU * rng_unit(&random);
    sample_batch *b = v->batch;
    const uint32_t i = b->at.count;
    b->at.x[i] = whole_position(x + stray * cos_f(angle));
    b->at.z[i] = whole_position(z + stray * sin_f(angle));
    b->rank[i] = key_unit(key), b->key[i] = key, b->heading[i] = yaw;
    b->at.count += rect_holds(v->within, b->at.x[i], b->at.z[i]);
    if (b->at.count < BATCH_POINTS) return;
    v->visit(v->user, b);
    b->at.count = 0;
}

/* The least and the greatest distance along `way`, from a point to any in the rectangle or within
 * `spare` of it. */
static void project(const row_visitor *v, double x, double z, vec2 way, double spare,
                    double span[2])
{
    const world_rect *r = &v->within;
    double middle =
        (0.5 * (r->left + r->right) - x) * way.x + (0.5 * (r->top + r->bottom) - z) * way.y;
    double half = 0.5 * ((r->right - r->left) * fabsf(way.x) + (r->bottom - r->top) * fabsf(way.y));
    span[0] = middle - half - spare;
    span[1] = middle + half + spare;
}

static void visit_grid(const row_visitor *v)
{
    const patch_planting *rows = v->rows;
    float turn = radians(rows->direction);
    vec2 way = {cos_f(turn), sin_f(turn)}, right = {-way.y, way.x};
    double x = rows->origin[0], z = rows->origin[1], step = rows->step, gap = rows->gap.value;
    /* `way` is not quite of unit length, which counts far from the origin. */
    double length2 = (double)way.x * way.x + (double)way.y * way.y, along[2], across[2];
    project(v, x, z, way, rows->jitter + step, along);
    project(v, x, z, right, rows->jitter + gap, across);
    float yaw = yaw_along(way);
    for (int64_t row = floor_wide(across[0] / length2 / gap);
         (double)row * gap * length2 <= across[1]; row++) {
        for (int64_t n = floor_wide(along[0] / length2 / step);
             (double)n * step * length2 <= along[1]; n++) {
            double ahead = (double)n * step, aside = (double)row * gap;
            offer(v, row, n, x + ahead * way.x + aside * right.x,
                  z + ahead * way.y + aside * right.y, yaw);
        }
    }
}

/* Steps are counted along the middle line, from its first point. */
static void visit_path(const row_visitor *v)
{
    const patch_planting *rows = v->rows;
    const double step = rows->step,
                 slack = 1e-3; /* so that a path of whole steps ends in a plant */
    double start = 0.0;
    int64_t next = 0;
    for (uint32_t i = 1; i < rows->path->point_count; i++) {
        vec2 a = rows->path->points[i - 1], b = rows->path->points[i];
        float length = v2_distance(a, b);
        if (length == 0.0f) continue;
        vec2 way = {(b.x - a.x) / length, (b.y - a.y) / length};
        double span[2];
        project(v, a.x, a.y, way, rows->jitter + step, span);
        int64_t first = floor_wide((start + span[0]) / step),
                end = floor_wide((start + length + slack) / step) + 1;
        for (int64_t n = first > next ? first : next;
             n < end && (double)n * step <= start + span[1]; n++) {
            double ahead = (double)n * step - start;
            for (uint32_t row = 0; row < rows->offset_count; row++)
                offer(v, row, n, a.x + ahead * way.x - (double)rows->offsets[row] * way.y,
                      a.y + ahead * way.y + (double)rows->offsets[row] * way.x, yaw_along(way));
        }
        start += length;
        next = end;
    }
}

void rows_visit(const patch_planting *rows, random_key key, world_rect within,
                sample_visitor *visit, void *user)
{
    sample_batch batch = {0};
    const row_visitor v = {rows, key, within, visit, user, &batch};
    if (rows->path) visit_path(&v);
    if (!rows->path) visit_grid(&v);
    if (batch.at.count) visit(user, &batch);
}
