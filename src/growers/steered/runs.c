/* A steered stem between two forks. In each segment its heading turns toward its goal, swerves, and
 * arches, as far as its thickness, the ground and the top of the crown allow. */
#include "growers/steered/steering.h"

#include <assert.h>

#define STEERING 0.5f       /* how much of the way its heading turns to the goal in a segment */
#define TIGHTEST_BEND 4.5f  /* radii: any tighter is a kink */
#define SHARPEST_TURN 0.36f /* radians at one node, in heavy wood */
#define WIDEST_TURN 0.28f   /* a bend's radius, over the distance to its farthest target */

enum { NODES_TO_TURN = 4 }; /* by a right angle */

void run_plan(const steering *st, steered_stem *s, vec3 goal, float length, const run_style *style)
{
    length = max_f(length, SMALLEST_LENGTH);
    /* A stem that faces away from its goal needs several nodes to turn. */
    const float astray =
        1.0f - v3_dot(s->heading, v3_unit_or(v3_sub(goal, s->position), s->heading));
    const float wanted = max_f(length / style->segment, NODES_TO_TURN * astray);
    s->segments_left = clamp_u((uint32_t)(min_f(wanted, 1e6f) + 0.5f), 1, MAX_RUN_SEGMENTS);
    s->step = length / (float)s->segments_left;
    const float most_stray = st->stray / s->step, most_arch = min_f(most_stray, 0.6f);
    s->wander = min_f(style->wander, min_f(most_stray, unit_limits[1]));
    s->goal = goal;
    s->loft = style->loft;
    s->arch = clamp_f(style->arch, -most_arch, most_arch);
    s->thinning = 1.0f + style->thinning * s->step;
    s->ceiling = min_f(st->ceiling, s->ahead.top + max_f(style->loft, 0.0f) * s->ahead.reach);
    /* However stiff, it must be able to come round within the crown. */
    s->least_turn = s->step / (WIDEST_TURN * s->ahead.reach);
    s->reach_left = s->ahead.reach - s->step;
    s->run_from = s->distance;
    s->distance += length;
    s->runs++;
    assert(s->node_count + s->segments_left + TRUNK_FOOT_NODES <= MAX_NODES_IN_STEM);
}

/* Each swerve carries part of the last, so that limbs snake rather than zigzag. */
ALWAYS_INLINE vec3x4 swerve_four(steered_stem *const four[4])
{
    rng draws[4];
    uint64_t bits[4];
    for (int i = 0; i < 4; i++) draws[i] = four[i]->rng;
    for (int i = 0; i < 4; i++) {
        bits[i] = rng_bits(&draws[i]);
        four[i]->rng = draws[i];
    }
    const vec4x4 last = GATHER(four, swerve);
    const vec3x4 swerve =
        v3x4_step(v3x4_scale(last.xyz, f4_splat(0.45f)), cubes_of(bits), f4_splat(0.85f));
    SCATTER(four, swerve, swerve, last.w);
    return v3x4_scale(swerve, last.w);
}

/* Turns unit headings toward others, by no more than about `most` radians. */
ALWAYS_INLINE vec3x4 turn_toward(vec3x4 from, vec3x4 to, f32x4 most)
{
    const f32x4 apart = v3x4_length(v3x4_minus(to, from));
    return v3x4_direction_or(v3x4_lerp(from, to, most / f4_max(apart, most)), to);
}

/* Clamps the sine of each slope. A level heading is always allowed. */
ALWAYS_INLINE vec3x4 level_out(vec3x4 heading, f32x4 least, f32x4 most)
{
    const f32x4 rise = f4_min(f4_max(heading.y, f4_at_most(least, 0.0f)), f4_at_least(most, 0.0f));
    const i32x4 is_clamped = rise != heading.y;
    if (!any_lane(is_clamped)) return heading;
    vec3x4 level = v3x4_direction_or((vec3x4){heading.x, f4_splat(0.0f), heading.z},
                                     v3x4_splat(v3(1.0f, 0.0f, 0.0f)));
    level = v3x4_scale(level, f4_sqrt(f4_saturate(1.0f - rise * rise)));
    level.y = rise;
    return v3x4_select(is_clamped, level, heading);
}

ALWAYS_INLINE void grow_segments(const steering *st, steered_stem *const four[4])
{
    const vec4x4 at = GATHER(four, position), way = GATHER(four, heading),
                 goal = GATHER(four, goal), run = GATHER(four, arch);
    const f32x4 step = way.w, loft = goal.w, arch = run.xyz.x, thinning = run.xyz.y,
                headroom = run.xyz.z - at.xyz.y, least_turn = run.w;

    vec3x4 to_goal = v3x4_minus(goal.xyz, at.xyz);
    to_goal.y = f4_min(to_goal.y + loft * f4_sqrt(to_goal.x * to_goal.x + to_goal.z * to_goal.z),
                       f4_max(headroom, to_goal.y));
    const f32x4 per_left = 1.0f / f4_at_least(v3x4_length(to_goal), 1e-9f);
    /* The nearer the goal, the less room to stray. */
    const f32x4 pull = f4_within(1.3f * step * per_left, STEERING, 0.85f);
    vec3x4 heading = v3x4_lerp(way.xyz, v3x4_scale(to_goal, per_left), pull);
    heading = v3x4_add(heading, swerve_four(four));
    heading.y += arch;
    heading.y = f4_select(at.xyz.y < step, f4_at_least(heading.y, 0.1f), heading.y);
    const f32x4 sharpest =
        f4_select(at.w > st->heavy_radius, f4_splat(SHARPEST_TURN), f4_splat(PI));
    const f32x4 most = f4_max(f4_min(step / (TIGHTEST_BEND * at.w), sharpest), least_turn);
    heading = turn_toward(way.xyz, v3x4_direction_or(heading, way.xyz), most);
    heading = level_out(heading, -at.xyz.y / step, headroom / step);

    /* Wood too thick for the way that it has left thins fast, as a baobab's does. */
    const f32x4 stoutest =
        STOUTEST * f4_max(GATHER_FLOAT(four, reach_left), 0.5f * GATHER_FLOAT(four, ahead.reach));
    f32x4 radius = at.w / thinning;
    radius += f4_at_most(stoutest - radius, 0.0f) * f4_saturate(least_turn);
    SCATTER(four, heading, heading, step);
    SCATTER(four, position, v3x4_step(at.xyz, heading, step), radius);
}

WIDE_KERNEL static void grow_until_done(steering *st, steered_stem **running, uint32_t count)
{
    while (count) {
        for (uint32_t i = 0; i < count; i += 4) {
            steered_stem *four[4];
            four_stems(four, running, i, count);
            grow_segments(st, four);
        }
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            steered_stem *s = running[kept] = running[i];
            steering_add_node(st, s);
            s->reach_left -= s->step;
            kept += --s->segments_left > 0;
        }
        count = kept;
    }
}

void runs_grow(steering *st, steered_stem *const *stems, uint32_t count)
{
    steered_stem *running[STEMS_IN_ROUND];
    assert(count <= STEMS_IN_ROUND && st->node_count + count * MAX_RUN_SEGMENTS <= st->node_room);
    for (uint32_t i = 0; i < count; i++) running[i] = stems[i];
    grow_until_done(st, running, count);
}
