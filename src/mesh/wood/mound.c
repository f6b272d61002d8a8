/* A root on the ground is not round: it is a mound, with a narrow crest and flanks that spread out
 * into the trunk or the soil. A round one would meet both at a right angle, and look laid on. Its
 * seam is on a keel under it, and all its other corners are spent on what shows. */
#include "mesh/wood/tube.h"

#define LEVELLING 3.0f /* how firmly its keel is turned back to the ground at each ring */
/* Of the earth and the shade, where it meets the ground. */
#define EDGE_TINT ((vec3){0.74f, 0.66f, 0.56f})
#define SHOULDER 0.5f /* how far down its flanks the corners of a three-sided one are */

/* In radii: across, and up from the axis. */
typedef struct corner {
    vec2 at, facing;
    float from_crest; /* along the bark */
} corner;

static const corner flank[] = {
    {{0.0f, 1.0f}, {0.0f, 1.0f}, 0.0f},     {{0.42f, 0.88f}, {0.5f, 0.87f}, 0.44f},
    {{0.76f, 0.56f}, {0.77f, 0.64f}, 0.9f}, {{1.04f, 0.14f}, {0.81f, 0.59f}, 1.41f},
    {{1.34f, -0.26f}, {0.8f, 0.6f}, 1.91f}, {{1.66f, -0.6f}, {0.9f, 0.44f}, 2.38f}};
static const corner keel = {{0.0f, -1.6f}, {0.0f, -1.0f}, 4.32f};

/* From 0 at the crest to 1 at the edge. One corner is on the crest if it can be: a flat top would
 * go into the ground along a straight line. */
ALWAYS_INLINE f32x4 down_flank(i32x4 number, uint32_t sides)
{
    if (sides == 3) return f4_splat(SHOULDER);
    const uint32_t crest = sides / 2;
    const f32x4 past = f4_from(number - (int32_t)crest);
    return f4_saturate(f4_max(-past / (float)(crest - 1), past / (float)(sides - 1 - crest)));
}

/* Four corners, in the terms of that table. */
typedef struct section {
    f32x4 across, up, facing_across, facing_up, from_crest;
} section;

ALWAYS_INLINE section section_at(i32x4 number, uint32_t sides)
{
    const uint32_t last = COUNT_OF(flank) - 1;
    const f32x4 steps = down_flank(number, sides) * (float)last;
    const i32x4 step = f4_truncate(f4_at_most(steps, (float)(last - 1)));
    const corner *above[4], *below[4];
    for (int i = 0; i < 4; i++) {
        above[i] = number[i] ? &flank[step[i]] : &keel;
        below[i] = number[i] ? above[i] + 1 : &keel;
    }
    const f32x4 t = steps - f4_from(step), from_crest = GATHER_FLOAT(above, from_crest);
    const vec4x4 a = GATHER(above, at), b = GATHER(below, at);
    const vec3x4 mixed = v3x4_lerp(a.xyz, b.xyz, t);
    return (section){mixed.x, mixed.y, mixed.z, a.w + (b.w - a.w) * t,
                     from_crest + (GATHER_FLOAT(below, from_crest) - from_crest) * t};
}

WIDE_KERNEL static void draft_section(const tube *t, ring_draft *d, const ring *r, float slope,
                                      vec3 color)
{
    const vec3x4 heading = v3x4_splat(t->heading), up = v3x4_splat(v3_scale(t->side, -1.0f)),
                 right = v3x4_cross(heading, up);
    for (corners *c = d->fours; c < d->end; c++) {
        quad *q = &c->vertices;
        const section s = section_at(c->number, r->sides);
        const f32x4 hand = f4_select(corner_places(d, c, r->sides) > (int32_t)(r->sides / 2),
                                     f4_splat(1.0f), f4_splat(-1.0f));
        const vec3x4 out =
            v3x4_unit(v3x4_step(v3x4_scale(up, s.facing_up), right, hand * s.facing_across));
        const vec3x4 offset = v3x4_step(v3x4_scale(up, s.up), right, hand * s.across);
        const f32x4 soiled = f4_saturate(up.y) * f4_smoothstep(1.0f, -0.3f, s.up);
        q->position = v3x4_step(v3x4_splat(r->position), offset, f4_splat(r->radius));
        q->normal = v3x4_scale(v3x4_step(out, heading, f4_splat(-slope)),
                               f4_splat(1.0f / sqrtf(1.0f + slope * slope)));
        q->tangent = v3x4_cross(heading, out);
        q->u = (keel.from_crest + hand * s.from_crest) * t->wraps / TAU;
        q->color = v3x4_lerp(v3x4_splat(color), v3x4_splat(v3_mul(color, EDGE_TINT)), soiled);
    }
}

void tube_draft_mound(tube *t, ring_draft *d, const ring *r, float slope, vec3 color)
{
    t->side = v3_across(v3_step(t->side, VEC3_UP, -LEVELLING), t->heading);
    draft_section(t, d, r, slope, color);
    if (r->sides > 4) tube_add_relief(t, d, r, r->radius);
}
