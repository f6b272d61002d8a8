/* Where a steered stem forks: which of its targets the child takes, and how thick and which way
 * each goes on. */
#include "growers/steered/steering.h"

#include <assert.h>

/* Positions and radii. Lanes past the last target repeat it. */
ALWAYS_INLINE vec4x4 four_targets(const target *targets, uint32_t first, uint32_t count)
{
    return v4x4_gather(targets + first, targets + min_u(first + 1, count - 1),
                       targets + min_u(first + 2, count - 1),
                       targets + min_u(first + 3, count - 1));
}

ALWAYS_INLINE void find_outlook(outlook *out, vec3x4 from, const target *targets, uint32_t count)
{
    vec3x4 sum = v3x4_splat(v3(0.0f, 0.0f, 0.0f));
    f32x4 reach = f4_splat(SMALLEST_LENGTH), top = f4_splat(-3e38f);
    for (uint32_t i = 0; i < count; i += 4) {
        const vec4x4 at = four_targets(targets, i, count);
        sum = v3x4_step(sum, at.xyz, f4_where(LANE_NUMBERS < (int32_t)(count - i), f4_splat(1.0f)));
        reach = f4_max(reach, v3x4_length(v3x4_minus(at.xyz, from)) + at.w);
        top = f4_max(top, at.xyz.y + at.w);
    }
    float rows[16];
    v3x4_store(rows, 4, sum, reach);
    const f32x4 a = f4_load(rows), b = f4_load(rows + 4), c = f4_load(rows + 8),
                d = f4_load(rows + 12);
    const f32x4 middle = ((a + b) + (c + d)) / (float)count;
    *out = (outlook){
        {middle[0], middle[1], middle[2]}, f4_max(f4_max(a, b), f4_max(c, d))[3], f4_largest(top)};
}

void outlook_from(outlook *out, const vec3 *from, const target *targets, uint32_t count)
{
    find_outlook(out, v3x4_splat(*from), targets, count);
}

/* Orders the targets by how far each lies toward the one that is most out of the way. */
WIDE_KERNEL static void order_across(const steered_stem *s)
{
    target *targets = s->targets;
    const uint32_t count = s->target_count;
    const vec3x4 from = v3x4_splat(s->position);
    const vec3x4 ahead = v3x4_splat(v3_unit_or(v3_sub(s->ahead.middle, s->position), s->heading));
    vec3x4 widest = v3x4_splat(v3(0.0f, 0.0f, 0.0f));
    f32x4 width = f4_splat(0.0f);
    for (uint32_t i = 0; i < count; i += 4) {
        const vec3x4 aside =
            v3x4_reject(v3x4_unit(v3x4_minus(four_targets(targets, i, count).xyz, from)), ahead);
        widest = v3x4_select(v3x4_dot(aside, aside) > width, aside, widest);
        width = f4_max(v3x4_dot(aside, aside), width);
    }
    widest = v3x4_splat(v3x4_lane(widest, f4_largest_lane(width)));
    for (uint32_t i = 0; i < count; i += 4) {
        const f32x4 order =
            -v3x4_dot(v3x4_unit(v3x4_minus(four_targets(targets, i, count).xyz, from)), widest);
        for (uint32_t n = 0; n < 4; n++) targets[min_u(i + n, count - 1)].order = order[n];
    }
}

uint32_t split_targets(steered_stem *s)
{
    const uint32_t count = s->target_count;
    if (count == 2) return 1;
    order_across(s);
    sort_targets(s->targets, count);
    return clamp_u((uint32_t)round_i((float)count * rng_between(&s->rng, 0.25f, 0.5f)), 1,
                   count / 2);
}

/* What the recipe and chance make of one fork. */
typedef struct fork_terms {
    float share, angle; /* of the targets; in radians */
    float power;        /* of the share, which gives a thickness by the pipe model */
    float radius_ratio;
    float doubling, own_power; /* the child's thickness is (doubling * share) ^ own_power */
} fork_terms;

ALWAYS_INLINE fork_terms begin_fork(const steering *st, steered_stem *s, uint32_t index)
{
    assert(s->shed < s->target_count && index < st->stem_room);
    const uint32_t number = s->forks++;
    steered_stem *child = &st->stems[index];
    child->index = index;
    child->position = s->position;
    child->targets = s->targets;
    child->target_count = s->shed;
    child->key = key_for(s->key, FOR_CHILD + 1 + number);
    child->place = (stem_place){SERIES_BRANCH, number, 0};
    child->parent_radius = s->radius;
    child->joint = s->distance;
    child->vigor = s->vigor;
    child->level = s->child_level;
    child->in_mass = s->in_mass;
    child->sibling = s->last_child;
    s->last_child = child;

    const float share = (float)s->shed / (float)s->target_count;
    s->targets += s->shed;
    s->target_count -= s->shed;

    const species_branches *r = st->recipes[s->child_level];
    const float power = 1.0f / clamp_f(r->pipe_exponent, 1.0f, 4.0f);
    const bool is_pipe = r->radius_model == RADIUS_PIPE;
    return (fork_terms){share,
                        radians(r->angle + rng_signed(&s->rng, r->angle_variance)),
                        power,
                        r->radius_ratio,
                        is_pipe ? 1.0f : 2.0f,
                        is_pipe ? power : 0.4f};
}

/* As v3_across. */
ALWAYS_INLINE vec3x4 across(vec3x4 unit, vec3x4 heading)
{
    vec3x4 rest = v3x4_reject(unit, heading);
    const i32x4 is_in_line = ~(v3x4_dot(rest, rest) > 1e-5f);
    for (uint32_t i = 0; any_lane(is_in_line) && i < 4; i++) {
        if (is_in_line[i]) v3x4_set_lane(&rest, i, v3_perpendicular(v3x4_lane(heading, i)));
    }
    return v3x4_unit(rest);
}

ALWAYS_INLINE void part_ways(const steering *st, steered_stem *const four[4],
                             const fork_terms *const terms[4])
{
    steered_stem *children[4];
    for (int i = 0; i < 4; i++) children[i] = four[i]->last_child;
    const vec4x4 at = GATHER(four, position), ahead = GATHER(children, ahead),
                 fork = GATHER(terms, share);
    const vec3x4 heading = GATHER(four, heading).xyz;
    const f32x4 share = fork.xyz.x, angle = fork.xyz.y, power = fork.xyz.z, radius_ratio = fork.w;

    vec3x4 wanted = v3x4_direction_or(v3x4_minus(ahead.xyz, at.xyz), heading);
    if (st->weeping > 0.0f) {
        wanted.y += WEEPING_LOFT * st->weeping;
        wanted = v3x4_unit(wanted);
    }
    const vec3x4 by_recipe = v3x4_turn(heading, across(wanted, heading), angle);
    const f32x4 thickness =
        f4_pow(GATHER_FLOAT(terms, doubling) * share, GATHER_FLOAT(terms, own_power));
    const f32x4 nothing = f4_splat(0.0f);
    SCATTER(children, position, at.xyz,
            f4_min(at.w * f4_at_most(radius_ratio * thickness, 0.95f), STOUTEST * ahead.w));
    SCATTER(children, heading, v3x4_direction_or(v3x4_add(by_recipe, wanted), wanted), nothing);
    SCATTER(four, position, at.xyz, at.w * f4_pow(1.0f - share, power));
    SCATTER(four, heading, v3x4_unit(v3x4_step(heading, by_recipe, -RECOIL * f4_sqrt(share))),
            nothing);
}

WIDE_KERNEL static void fork_in_lanes(steering *st, steered_stem *const *stems, uint32_t count)
{
    fork_terms terms[STEMS_IN_ROUND];
    const uint32_t first_child = st->stem_count;
    st->stem_count += count;
    for (uint32_t i = 0; i < count; i++) terms[i] = begin_fork(st, stems[i], first_child + i);
    for (uint32_t i = 0; i < 2 * count; i++) {
        steered_stem *s = i < count ? stems[i] : &st->stems[first_child + i - count];
        find_outlook(&s->ahead, v3x4_splat(s->position), s->targets, s->target_count);
    }
    for (uint32_t i = 0; i < count; i += 4) {
        steered_stem *four[4];
        const fork_terms *own[4];
        four_stems(four, stems, i, count);
        for (uint32_t n = 0; n < 4; n++) own[n] = &terms[min_u(i + n, count - 1)];
        part_ways(st, four, own);
    }
}

void fork_stems(steering *st, steered_stem *const *stems, uint32_t count)
{
    assert(count <= STEMS_IN_ROUND);
    fork_in_lanes(st, stems, count);
}
