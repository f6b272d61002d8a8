/* Reads heights and slopes from a heightfield. For many points, the corners of their cells are
 * first copied side by side, so that the arithmetic on them vectorises. */
#include "base/widest.h"
#include "terrain/heightfield.h"

enum { MAX_CELLS_ACROSS = 24 };

/* Positions in it are in cells, from the tile's first corner. */
typedef struct cell_grid {
    int32_t side;
    float per_metre, middle, last_cell;
} cell_grid;

ALWAYS_INLINE cell_grid grid_of(const heightfield *s)
{
    float last = (float)(s->side - 1);
    return (cell_grid){(int32_t)s->side, last / s->size, 0.5f * last, last - 1.0f};
}

ALWAYS_INLINE float in_cells(cell_grid g, float metres)
{
    return metres * g.per_metre + g.middle;
}

ALWAYS_INLINE int32_t cell_at(cell_grid g, float position)
{
    return (int32_t)clamp_f(position, unit_limits[0], g.last_cell);
}

/* The heights at the two corners of each cell that are at the lesser z, and at the two beyond. */
typedef struct cell_corners {
    float near[BATCH_POINTS][2], far[BATCH_POINTS][2];
} cell_corners;

ALWAYS_INLINE void copy_corners(cell_corners *restrict out, const heightfield *s,
                                const int32_t *firsts, size_t count)
{
    const float *near = s->heights, *far = near + s->side;
    for (size_t i = 0; i < count; i++) {
        memcpy(out->near[i], near + firsts[i], sizeof *out->near);
        memcpy(out->far[i], far + firsts[i], sizeof *out->far);
    }
}

/* The lowest height under a disc in the cell (x, z). Of the two diagonals that could cut the cell,
 * it takes the one that gives lower ground. `at` is from the cell's first corner. */
ALWAYS_INLINE float lowest_in_cell(cell_grid g, int32_t x, int32_t z, const float near[2],
                                   const float far[2], vec2 at, float radius)
{
    const float near_left = near[0], near_right = near[1], far_left = far[0], far_right = far[1];
    const bool falls = near_left + far_right < near_right + far_left;
    const float left = far_left - near_left, right = far_right - near_right;
    /* Each triangle's plane, through the corner at its right angle. */
    const vec2 front = {near_right - near_left, falls ? right : left},
               back = {far_right - far_left, falls ? left : right};
    float front_low =
        (falls ? near_right : near_left) + front.x * (falls ? at.x - 1.0f : at.x) + front.y * at.y;
    float back_low = (falls ? far_left : far_right) + back.x * (falls ? at.x : at.x - 1.0f) +
                     back.y * (at.y - 1.0f);
    front_low -= radius > 0.0f ? sqrtf(square(front.x) + square(front.y)) * radius : 0.0f;
    back_low -= radius > 0.0f ? sqrtf(square(back.x) + square(back.y)) * radius : 0.0f;
    const float low = max_f(front_low, back_low),
                least_corner = min_f(min_f(near_left, near_right), min_f(far_left, far_right));
    /* Past the tile's edge, the next one is taken to slope on. */
    const int32_t on_edge = ((x == 0) & (at.x < radius)) | ((z == 0) & (at.y < radius)) |
                            ((x + 2 == g.side) & (at.x + radius > 1.0f)) |
                            ((z + 2 == g.side) & (at.y + radius > 1.0f));
    return max_f(low, on_edge ? low : least_corner);
}

float heightfield_height(const heightfield *s, vec2 at)
{
    const cell_grid g = grid_of(s);
    at = (vec2){in_cells(g, at.x), in_cells(g, at.y)};
    const int32_t x = cell_at(g, at.x), z = cell_at(g, at.y);
    const float *near = s->heights + (size_t)z * s->side + x;
    return lowest_in_cell(g, x, z, near, near + s->side, (vec2){at.x - (float)x, at.y - (float)z},
                          0.0f);
}

ALWAYS_INLINE void copy_corners_at(cell_corners *restrict out, const heightfield *s,
                                   const tile_points *at)
{
    const cell_grid g = grid_of(s);
    int32_t firsts[BATCH_POINTS];
    for (size_t i = 0; i < at->count; i++)
        firsts[i] = cell_at(g, in_cells(g, at->z[i])) * g.side + cell_at(g, in_cells(g, at->x[i]));
    copy_corners(out, s, firsts, at->count);
}

WIDEST_KERNEL static void find_heights(float *restrict heights, const heightfield *s,
                                       const tile_points *points)
{
    const cell_grid g = grid_of(s);
    cell_corners c;
    copy_corners_at(&c, s, points);
    for (size_t i = 0; i < points->count; i++) {
        const vec2 at = {in_cells(g, points->x[i]), in_cells(g, points->z[i])};
        const int32_t x = cell_at(g, at.x), z = cell_at(g, at.y);
        heights[i] = lowest_in_cell(g, x, z, c.near[i], c.far[i],
                                    (vec2){at.x - (float)x, at.y - (float)z}, 0.0f);
    }
}

/* The cells about each disc. Under a wide one, every `stride`th is enough. */
typedef struct disc_cells {
    float x[BATCH_POINTS], z[BATCH_POINTS], radius[BATCH_POINTS];
    int32_t left[BATCH_POINTS], right[BATCH_POINTS], top[BATCH_POINTS], bottom[BATCH_POINTS],
        stride[BATCH_POINTS];
} disc_cells;

/* Takes in the cell that is so many strides into each disc's, or its last. */
ALWAYS_INLINE void lower_by_cell(float *restrict lowest, const heightfield *s, const disc_cells *d,
                                 size_t count, int32_t column, int32_t row)
{
    const cell_grid g = grid_of(s);
    int32_t xs[BATCH_POINTS], zs[BATCH_POINTS], firsts[BATCH_POINTS];
    for (size_t i = 0; i < count; i++) {
        xs[i] = min_i(d->left[i] + column * d->stride[i], d->right[i]);
        zs[i] = min_i(d->top[i] + row * d->stride[i], d->bottom[i]);
        firsts[i] = zs[i] * g.side + xs[i];
    }
    cell_corners c;
    copy_corners(&c, s, firsts, count);
    for (size_t i = 0; i < count; i++) {
        const vec2 from = {d->x[i] - (float)xs[i], d->z[i] - (float)zs[i]};
        const float gap2 = square(from.x - saturate(from.x)) + square(from.y - saturate(from.y)),
                    low = lowest_in_cell(g, xs[i], zs[i], c.near[i], c.far[i], from, d->radius[i]);
        const bool is_clear = gap2 > square(d->radius[i] + (float)(d->stride[i] - 1)) + 1e-4f;
        lowest[i] = min_f(lowest[i], is_clear ? NO_GROUND : low);
    }
}

WIDEST_KERNEL static void find_lowest(float *restrict lowest, const heightfield *s,
                                      const tile_points *centers, const float *radii)
{
    const cell_grid g = grid_of(s);
    const size_t count = centers->count;
    disc_cells d;
    int32_t steps = 0;
    for (size_t i = 0; i < count; i++) {
        const float x = d.x[i] = in_cells(g, centers->x[i]),
                    z = d.z[i] = in_cells(g, centers->z[i]),
                    radius = d.radius[i] = radii[i] * g.per_metre;
        d.left[i] = cell_at(g, x - radius), d.right[i] = cell_at(g, x + radius);
        d.top[i] = cell_at(g, z - radius), d.bottom[i] = cell_at(g, z + radius);
        const int32_t span = max_i(d.right[i] - d.left[i], d.bottom[i] - d.top[i]);
        d.stride[i] = 1 + span / MAX_CELLS_ACROSS;
        steps = max_i(steps, min_i(span, MAX_CELLS_ACROSS));
        lowest[i] = NO_GROUND;
    }
    for (int32_t row = 0; row <= steps; row++) {
        for (int32_t column = 0; column <= steps; column++)
            lower_by_cell(lowest, s, &d, count, column, row);
    }
}

void heightfield_lowest(float *lowest, const heightfield *s, const tile_points *centers,
                        const float *radii)
{
    if (radii) {
        find_lowest(lowest, s, centers, radii);
    } else {
        find_heights(lowest, s, centers);
    }
}

WIDE_KERNEL static void find_slopes(float *restrict slopes, const heightfield *s,
                                    const tile_points *at)
{
    const float per_metre = grid_of(s).per_metre;
    cell_corners c;
    copy_corners_at(&c, s, at);
    for (size_t i = 0; i < at->count; i++) {
        /* Along the two diagonals. */
        float falling = c.far[i][1] - c.near[i][0], rising = c.near[i][1] - c.far[i][0];
        slopes[i] = per_metre * sqrtf(0.5f * (square(falling) + square(rising)));
    }
}

void heightfield_slopes(float *slopes, const heightfield *s, const tile_points *at)
{
    find_slopes(slopes, s, at);
}

vec2 heightfield_rise(const heightfield *s, vec2 at, float reach)
{
    float half = 0.5f * s->size;
    at = (vec2){clamp_f(at.x, -half, half), clamp_f(at.y, -half, half)};
    vec2 low = {max_f(at.x - reach, -half), max_f(at.y - reach, -half)},
         high = {min_f(at.x + reach, half), min_f(at.y + reach, half)};
    return (vec2){
        (heightfield_height(s, (vec2){high.x, at.y}) - heightfield_height(s, (vec2){low.x, at.y})) /
            (high.x - low.x),
        (heightfield_height(s, (vec2){at.x, high.y}) - heightfield_height(s, (vec2){at.x, low.y})) /
            (high.y - low.y)};
}
