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

/* `down` is from 0 at the crest to 1 at the edge. */
static corner on_flank(float down)
{
    const uint32_t last = COUNT_OF(flank) - 1, i = min_u((uint32_t)(down * (float)last), last - 1);
    const corner *a = &flank[i], *b = a + 1;
    const float t = down * (float)last - (float)i;
    return (corner){{lerp(a->at.x, b->at.x, t), lerp(a->at.y, b->at.y, t)},
                    {lerp(a->facing.x, b->facing.x, t), lerp(a->facing.y, b->facing.y, t)},
                    lerp(a->from_crest, b->from_crest, t)};
}

/* One is on the crest if it can be. A flat top would go into the ground along a straight line. */
static corner corner_of(uint32_t i, uint32_t sides)
{
    const uint32_t crest = sides / 2;
    if (i == 0 || i == sides) return keel;
    if (sides == 3) return on_flank(SHOULDER);
    return on_flank(i <= crest ? (float)(crest - i) / (float)(crest - 1)
                               : (float)(i - crest) / (float)(sides - 1 - crest));
}

void tube_add_mound(tube *t, const ring *r, float slope, vec3 color)
{
    t->side = v3_across(v3_step(t->side, VEC3_UP, -LEVELLING), t->heading);
    const vec3 up = v3_scale(t->side, -1.0f), right = v3_cross(t->side, t->heading);
    for (uint32_t i = 0; i <= r->sides; i++) {
        const corner c = corner_of(i, r->sides);
        const float hand = i <= r->sides / 2 ? -1.0f : 1.0f;
        const vec3 out = v3_unit(v3_step(v3_scale(up, c.facing.y), right, hand * c.facing.x));
        const vec3 offset = v3_step(v3_scale(up, c.at.y), right, hand * c.at.x);
        const float soiled = saturate(up.y) * smoothstep(1.0f, -0.3f, c.at.y);
        const float u = (keel.from_crest + hand * c.from_crest) * t->wraps / TAU;
        mesh_add_vertex(t->mesh, &(vertex){v3_step(r->position, offset, r->radius),
                                           v3_unit(v3_step(out, t->heading, -slope)),
                                           v3_cross(t->heading, out),
                                           1.0f,
                                           {u, t->v},
                                           v3_lerp(color, v3_mul(color, EDGE_TINT), soiled),
                                           r->distance});
    }
    if (r->sides > 4) tube_add_relief(t, r, r->radius);
}
