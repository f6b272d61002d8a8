/* A steered stem between two forks. In each segment its heading turns toward its goal, swerves, and
 * arches, as far as its thickness, the ground and the top of the crown allow. */
#include "growers/steered/steering.h"

#include <assert.h>

#define STEERING 0.5f       /* how much of the way its heading turns to the goal in a segment */
#define TIGHTEST_BEND 4.5f  /* radii: any tighter is a kink */
#define SHARPEST_TURN 0.36f /* radians at one node, in heavy wood */
#define WIDEST_TURN 0.28f   /* a bend's radius, over the distance to its farthest target */

#define NODES_TO_TURN 4.0f /* by a right angle */

/* Four stems during their runs. One that has finished stands still until the others have. */
typedef struct run_lanes {
    steered_stem *four[4];
    rng draws[4];
    grown_node *nodes[4]; /* the first of each run */
    i32x4 segments;
    vec3x4 position, heading, swerve, goal;
    f32x4 radius, loft, reach, ceiling;
    f32x4 step, wander, arch, thinning, least_turn; /* for each segment */
    vec3x4 wanted; /* the heading that it would take in this segment */
} run_lanes;

/* Divides four planned runs into segments. */
ALWAYS_INLINE void begin_runs(const steering *st, run_lanes *l)
{
    const run_style *styles[4];
    for (int i = 0; i < 4; i++) {
        styles[i] = l->four[i]->style;
        l->draws[i] = l->four[i]->rng;
    }
    const vec4x4 at = GATHER(l->four, position), way = GATHER(l->four, heading),
                 goal = GATHER(l->four, goal), style = GATHER(styles, segment);
    const f32x4 length = goal.w, segment = style.xyz.x, wander = style.xyz.y, arch = style.xyz.z,
                thinning = style.w;
    l->position = at.xyz;
    l->radius = at.w;
    l->heading = way.xyz;
    l->swerve = GATHER(l->four, swerve).xyz;
    l->goal = goal.xyz;
    l->loft = GATHER_FLOAT(styles, loft);
    l->reach = GATHER_FLOAT(l->four, ahead.reach);
    l->ceiling = f4_at_most(
        GATHER_FLOAT(l->four, ahead.top) + f4_at_least(l->loft, 0.0f) * l->reach, st->ceiling);

    /* A stem that faces away from its goal needs several nodes to turn. */
    const f32x4 astray =
        1.0f - v3x4_dot(way.xyz, v3x4_direction_or(v3x4_minus(goal.xyz, at.xyz), way.xyz));
    l->segments = f4_truncate(
        f4_within(f4_max(length / segment, NODES_TO_TURN * astray), 1.0f, MAX_RUN_SEGMENTS) + 0.5f);
    l->step = length / f4_from(l->segments);
    const f32x4 most_stray = st->stray / l->step, most_arch = f4_at_most(most_stray, 0.6f);
    l->wander = f4_min(wander, f4_at_most(most_stray, 1.0f));
    l->arch = f4_min(f4_max(arch, -most_arch), most_arch);
    l->thinning = 1.0f + thinning * l->step;
    /* However stiff, it must be able to come round within the crown. */
    l->least_turn = l->step / (WIDEST_TURN * l->reach);
}

/* Finds where the stems would head in the segment of this number. */
ALWAYS_INLINE void aim(run_lanes *l, int32_t segment)
{
    vec3x4 to_goal = v3x4_minus(l->goal, l->position);
    to_goal.y = f4_min(to_goal.y + l->loft * f4_sqrt(to_goal.x * to_goal.x + to_goal.z * to_goal.z),
                       f4_max(l->ceiling - l->position.y, to_goal.y));
    const f32x4 per_left = 1.0f / f4_at_least(v3x4_length(to_goal), 1e-9f);
    /* The nearer the goal, the less room to stray. */
    const f32x4 pull = f4_within(1.3f * l->step * per_left, STEERING, 0.85f);
    vec3x4 wanted = v3x4_lerp(l->heading, v3x4_scale(to_goal, per_left), pull);

    /* Each swerve carries part of the last, so that limbs snake rather than zigzag. */
    uint64_t bits[4];
    for (int i = 0; i < 4; i++) {
        rng next = l->draws[i];
        bits[i] = rng_bits(&next);
        l->draws[i].state += (next.state - l->draws[i].state) * (segment < l->segments[i]);
    }
    const vec3x4 swerve =
        v3x4_step(v3x4_scale(l->swerve, f4_splat(0.45f)), cubes_of(bits), f4_splat(0.85f));
    l->swerve = v3x4_select(segment < l->segments, swerve, l->swerve);
    wanted = v3x4_step(wanted, swerve, l->wander);
    wanted.y += l->arch;
    wanted.y = f4_select(l->position.y < l->step, f4_at_least(wanted.y, 0.1f), wanted.y);
    l->wanted = wanted;
}

/* Holds the turn to what the stems' thickness allows. */
ALWAYS_INLINE void stiffen(run_lanes *l, float heavy_radius)
{
    const f32x4 sharpest =
        f4_select(l->radius > heavy_radius, f4_splat(SHARPEST_TURN), f4_splat(PI));
    const f32x4 most =
        f4_max(f4_min(l->step / (TIGHTEST_BEND * l->radius), sharpest), l->least_turn);
    const f32x4 apart = v3x4_length(v3x4_minus(l->wanted, l->heading));
    l->wanted =
        v3x4_direction_or(v3x4_lerp(l->heading, l->wanted, most / f4_max(apart, most)), l->wanted);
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

ALWAYS_INLINE void advance(run_lanes *l, int32_t segment)
{
    const i32x4 grows = segment < l->segments;
    const vec3x4 heading =
        level_out(l->wanted, -l->position.y / l->step, (l->ceiling - l->position.y) / l->step);
    l->heading = v3x4_select(grows, heading, l->heading);
    l->position = v3x4_step(l->position, l->heading, f4_where(grows, l->step));
    /* Wood too thick for the way that it has left thins fast, as a baobab's does. */
    const f32x4 stoutest =
        STOUTEST * f4_max(l->reach - l->step * (float)(segment + 1), 0.5f * l->reach);
    f32x4 radius = l->radius / l->thinning;
    radius += f4_at_most(stoutest - radius, 0.0f) * f4_saturate(l->least_turn);
    l->radius = f4_select(grows, radius, l->radius);

    const i32x4 place = (grows & segment) | (~grows & (l->segments - 1));
    grown_node *nodes[4];
    for (int i = 0; i < 4; i++) nodes[i] = l->nodes[i] + place[i];
    SCATTER(nodes, position, l->position, l->radius);
}

ALWAYS_INLINE void end_runs(const run_lanes *l)
{
    steered_stem *const four[4] = {l->four[0], l->four[1], l->four[2], l->four[3]};
    SCATTER(four, position, l->position, l->radius);
    SCATTER(four, heading, l->heading, f4_splat(0.0f));
    SCATTER(four, swerve, l->swerve, f4_splat(0.0f));
    for (int i = 0; i < 4; i++) four[i]->rng = l->draws[i];
}

/* Sets aside the nodes of each run. A spare lane shares those of the stem that it repeats. */
ALWAYS_INLINE void number_nodes(steering *st, run_lanes *all, steered_stem *const *stems,
                                uint32_t count)
{
    grown_node *next = st->nodes + st->node_count;
    for (uint32_t i = 0; i < count; i++) {
        run_lanes *l = &all[i / 4];
        steered_stem *s = stems[i];
        const uint32_t segments = (uint32_t)l->segments[i % 4], index = s->index,
                       first = s->node_count;
        for (uint32_t n = 0; n < MAX_RUN_SEGMENTS; n++) { /* the next run's replace any too many */
            next[n].stem = index;
            next[n].number = first + n;
        }
        l->nodes[i % 4] = next;
        s->node_count = first + segments;
        next += segments;
    }
    for (uint32_t i = count; i % 4; i++) all[i / 4].nodes[i % 4] = all[i / 4].nodes[i % 4 - 1];
    st->node_count = (uint32_t)(next - st->nodes);
}

/* Each step is taken for all of the stems before the next, so that their roots and quotients
 * overlap in the processor. */
WIDE_KERNEL static void grow_in_lanes(steering *st, steered_stem *const *stems, uint32_t count)
{
    run_lanes all[STEMS_IN_ROUND / 4], *running[STEMS_IN_ROUND / 4];
    uint32_t fours = 0;
    for (uint32_t i = 0; i < count; i += 4, fours++) {
        four_stems(all[fours].four, stems, i, count);
        begin_runs(st, running[fours] = &all[fours]);
    }
    number_nodes(st, all, stems, count);
    int32_t segment = 0;
    for (uint32_t left = fours; left; segment++) {
        for (uint32_t i = 0; i < left; i++) aim(running[i], segment);
        for (uint32_t i = 0; i < left; i++)
            running[i]->wanted = v3x4_direction_or(running[i]->wanted, running[i]->heading);
        for (uint32_t i = 0; i < left; i++) stiffen(running[i], st->heavy_radius);
        for (uint32_t i = 0; i < left; i++) advance(running[i], segment);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < left; i++) {
            run_lanes *l = running[kept] = running[i];
            kept += any_lane(l->segments > segment + 1);
        }
        left = kept;
    }
    for (uint32_t i = 0; i < fours; i++) end_runs(&all[i]);
}

void runs_grow(steering *st, steered_stem *const *stems, uint32_t count)
{
    assert(count <= STEMS_IN_ROUND && st->node_count + count * MAX_RUN_SEGMENTS <= st->node_room);
    grow_in_lanes(st, stems, count);
}
