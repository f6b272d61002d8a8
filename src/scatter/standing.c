/* How an instance meets the ground: it tilts as far as it may, and then sinks until no part of its
 * foot shows. */
#include "base/rotation.h"
#include "base/widest.h"
#include "scatter/forest.h"
#include "scatter/scatter.h"

#define HEIGHT_STEPS 10000.0
#define TILT_STEPS 1000.0f
#define MIN_TILT_REACH 0.1f /* metres */
#define STEEPEST_RISE 5.0f  /* that anything tilts to */

enum { RIM_POINTS = 8, MAX_DISCS = 8 /* on each side of a long footprint's middle */ };

/* The feet of a batch. */
typedef struct foot_batch {
    float radius[BATCH_POINTS];
    vec2 rise[BATCH_POINTS]; /* the slope of its underside, along X and along Z */
    uint32_t tilted;         /* how many have one */
} foot_batch;

/* The least height of the ground under each disc's middle and rim, over the plane of its rise. */
ALWAYS_INLINE void lowest_under_rims(float *restrict lowest, const heightfield *ground,
                                     const tile_points *at, const foot_batch *feet)
{
    static const vec2 rim[RIM_POINTS] = {{1, 0},  {0.7f, 0.7f},   {0, 1},  {-0.7f, 0.7f},
                                         {-1, 0}, {-0.7f, -0.7f}, {0, -1}, {0.7f, -0.7f}};
    const float half = 0.5f * ground->size;
    const size_t count = at->count;
    tile_points to;
    to.count = at->count;
    float heights[BATCH_POINTS];
    heightfield_lowest(lowest, ground, at, NULL);
    for (const vec2 *way = rim; way < rim + RIM_POINTS; way++) {
        for (size_t i = 0; i < count; i++) {
            to.x[i] = clamp_f(at->x[i] + feet->radius[i] * way->x, -half, half);
            to.z[i] = clamp_f(at->z[i] + feet->radius[i] * way->y, -half, half);
        }
        heightfield_lowest(heights, ground, &to, NULL);
        for (size_t i = 0; i < count; i++)
            lowest[i] = min_f(lowest[i], heights[i] - (to.x[i] - at->x[i]) * feet->rise[i].x -
                                             (to.z[i] - at->z[i]) * feet->rise[i].y);
    }
}

/* For an upright foot it is the least under the whole disc. */
ALWAYS_INLINE void lowest_under(float *restrict lowest, const heightfield *ground,
                                const tile_points *at, const foot_batch *feet)
{
    if (feet->tilted < at->count) heightfield_lowest(lowest, ground, at, feet->radius);
    if (!feet->tilted) return;
    float under_rims[BATCH_POINTS];
    lowest_under_rims(under_rims, ground, at, feet);
    for (size_t i = 0; i < at->count; i++) {
        if (!is_upright(feet->rise[i])) lowest[i] = under_rims[i];
    }
}

/* Sets the greatest heights at which no part of a foot is above the ground, even on the downhill
 * side. A long footprint is a row of discs. */
WIDEST_KERNEL static void find_standing_heights(record_batch *restrict b, const scatter *s,
                                                const footprint *foot, const foot_batch *feet)
{
    const size_t count = b->at.count;
    const float half = s->terrain->half, root = foot->root;
    const int32_t discs = ceil_i(min_f(foot->half_length / foot->radius, MAX_DISCS));
    vec2 steps[BATCH_POINTS] = {0};
    for (size_t i = 0; discs && i < count; i++) {
        float length = foot->half_length * b->width[i] / (float)discs;
        steps[i] = (vec2){length * cos_f(b->yaw[i]), -length * sin_f(b->yaw[i])};
    }
    for (size_t i = 0; i < count; i++) b->y[i] = NO_GROUND;
    for (int32_t disc = -discs; disc <= discs; disc++) {
        tile_points at;
        at.count = b->at.count;
        for (size_t i = 0; i < count; i++) {
            at.x[i] = b->at.x[i] + steps[i].x * (float)disc;
            at.z[i] = b->at.z[i] + steps[i].y * (float)disc;
        }
        for (size_t n = 0; n < COUNT_OF(s->grounds) && s->grounds[n]; n++) {
            float lows[BATCH_POINTS], middles[BATCH_POINTS];
            lowest_under(lows, s->grounds[n], &at, feet);
            for (size_t i = 0; i < count; i++) {
                float own = steps[i].x * feet->rise[i].x + steps[i].y * feet->rise[i].y;
                lows[i] = lows[i] - (float)disc * own + root * b->height[i];
            }
            if (root > 0.0f) {
                heightfield_lowest(middles, s->grounds[n], &at, NULL);
                for (size_t i = 0; i < count; i++) lows[i] = min_f(lows[i], middles[i]);
            }
            for (size_t i = 0; i < count; i++) {
                const float low = lows[i], out = max_f(fabsf(at.x[i]), fabsf(at.z[i]));
                b->y[i] = min_f(b->y[i], out > half ? NO_GROUND : low);
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        b->y[i] = (float)((double)floor_wide(b->y[i] * HEIGHT_STEPS) / HEIGHT_STEPS);
}

static bool is_fallen_tree(const scatter_group *group)
{
    return group->role.present && group->role.form == FORM_LOG;
}

static vec2 own_rise(const record_batch *b, uint32_t i, const scatter *s,
                     const scatter_group *group)
{
    const vec2 at = {b->at.x[i], b->at.z[i]};
    if (is_fallen_tree(group))
        return forest_log_rise(s->forest, group->role.species, s->terrain->center_x + at.x,
                               s->terrain->center_z + at.y, b->yaw[i]);
    float reach = (group->footprint.radius + group->footprint.half_length) * b->width[i];
    vec2 rise = heightfield_rise(s->grounds[0], at, max_f(reach, MIN_TILT_REACH));
    float share = min_f(group->drifts->habitat.tilt.value,
                        STEEPEST_RISE / max_f(v2_distance(rise, (vec2){0}), 1.0f));
    return (vec2){share * rise.x, share * rise.y};
}

static vec2 tilt_of(vec2 rise)
{
    vec3 up = v3_unit(v3(-rise.x, 1.0f, -rise.y));
    return (vec2){(float)round_i(up.x * TILT_STEPS) / TILT_STEPS,
                  (float)round_i(up.z * TILT_STEPS) / TILT_STEPS};
}

void records_stand(record_batch *b, bool stands[BATCH_POINTS], const scatter *s,
                   const scatter_group *group)
{
    const uint32_t count = b->at.count;
    const bool is_fallen = is_fallen_tree(group),
               tilts = is_fallen || group->drifts->habitat.tilt.value != 0.0f;
    foot_batch feet = {0};
    memset(b->tilt, 0, sizeof b->tilt);
    for (uint32_t i = 0; i < count; i++) feet.radius[i] = group->footprint.radius * b->width[i];
    for (uint32_t i = 0; tilts && i < count; i++) {
        feet.rise[i] = own_rise(b, i, s, group);
        feet.tilted += !is_upright(feet.rise[i]);
        b->tilt[i] = tilt_of(feet.rise[i]);
    }
    find_standing_heights(b, s, &group->footprint, &feet);

    const float depth = group->rules.deepest_sinking * group->footprint.bounds.max.y;
    float ground[BATCH_POINTS];
    heightfield_lowest(ground, s->grounds[0], &b->at, NULL);
    for (uint32_t i = 0; i < count; i++)
        stands[i] = is_fallen | (b->y[i] + depth * b->height[i] > ground[i]);
}
