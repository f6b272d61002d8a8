/* Hides the seam where a stem comes out of its parent. Near the parent's bark its normals and its
 * colours turn into those that the parent has been given there, so that light runs across the
 * joint. A ring that crosses that bark is also slid along the stem until it lies on it, and is then
 * the rim of a collar. */
#include "mesh/wood/tube.h"

#define BLEND_REACH 1.15f /* of the stem's radius, out from the parent's bark */
#define KNOT_REACH 0.3f
/* Radii to the next ring. A normal shades all that way, so on a coarse level it stays its own. */
#define SHORT_BAND 2.5f
#define LONG_BAND 8.0f
#define ROOT_BLEND                                                                                 \
    0.8f /* a buttress's flanks stand square to the bark, and keep some of their light */
#define EDGE_BLEND 0.4f /* of that, at its edges, which its underside shares */
#define LEAST_OWN 0.42f
#define CROTCH_SHADE 0.3f
#define SEAT_DEPTH 0.03f     /* of the parent's radius */
#define SEAT_REACH 0.45f     /* of the stem's radius: a ring whose middle is this near is seated */
#define SHALLOWEST_SEAT 0.4f /* the sine of the angle at which the stem leaves the bark */
#define MAX_SLIDE 0.75f      /* of the way to the next ring */

/* The band of the parent's tube that a point is beside. */
typedef struct band {
    const mesh *mesh;
    const ring *low; /* and the next */
    vec3 along;      /* the axis, over the square of its length */
    vec3 side, past_seam;
} band;

/* The parent's bark at four places. */
typedef struct bark_points {
    f32x4 radius;
    vec3x4 normal, color;
} bark_points;

/* False if the parent has no bark there yet. */
static bool find_band(band *b, const tube *t, float distance)
{
    const ring *r = t->wood->rings + t->wood->first_rings[t->stem->parent];
    while (r[1].sides && r[2].sides && r[1].distance < distance) r++;
    if (!r[1].sides || !r->is_written || !r[1].is_written) return false;
    vec3 axis = v3_sub(r[1].position, r->position), heading = v3_unit(axis);
    vec3 side = v3_across(v3_sub(mesh_position(t->mesh, r->first_vertex), r->position), heading);
    *b = (band){t->mesh, r, v3_scale(axis, 1.0f / max_f(v3_dot(axis, axis), 1e-24f)), side,
                v3_cross(heading, side)};
    return true;
}

ALWAYS_INLINE bark_points bark_between(bark_points a, bark_points b, f32x4 t)
{
    return (bark_points){a.radius + (b.radius - a.radius) * t, v3x4_lerp(a.normal, b.normal, t),
                         v3x4_lerp(a.color, b.color, t)};
}

ALWAYS_INLINE vec3x4 gather(const float *values, size_t width, i32x4 at)
{
    return v3x4_gather(values + width * (uint32_t)at[0], values + width * (uint32_t)at[1],
                       values + width * (uint32_t)at[2], values + width * (uint32_t)at[3]);
}

/* `corner` is counted from the ring's vertex `first`. */
ALWAYS_INLINE bark_points bark_at_corners(const mesh *m, const ring *r, size_t first, i32x4 corner)
{
    const vec3x4 position = gather(m->positions + 3 * first, 3, corner);
    return (bark_points){v3x4_length(v3x4_minus(position, v3x4_splat(r->position))),
                         gather(m->normals + 3 * first, 3, corner),
                         gather(m->colors + 4 * first, 4, corner)};
}

/* `turn` is from 0 to 1, from the seam. */
ALWAYS_INLINE bark_points bark_on_ring(const mesh *m, const ring *r, f32x4 turn)
{
    const f32x4 around = turn * (float)r->sides;
    const i32x4 corner = f4_truncate(f4_at_most(around, (float)(r->sides - 1)));
    return bark_between(bark_at_corners(m, r, r->first_vertex, corner),
                        bark_at_corners(m, r, r->first_vertex + 1, corner),
                        around - f4_from(corner));
}

/* Finds the bark under four points, and returns how far out of it they are. */
ALWAYS_INLINE f32x4 bark_under(bark_points *bark, const band *b, const vec3x4 *points)
{
    const vec3x4 low = v3x4_splat(b->low->position), high = v3x4_splat(b->low[1].position);
    const f32x4 t = v3x4_dot(v3x4_minus(*points, low), v3x4_splat(b->along));
    const vec3x4 radial = v3x4_minus(*points, v3x4_lerp(low, high, t));
    const f32x4 turn = f4_share_of_turn(v3x4_dot(radial, v3x4_splat(b->side)),
                                        v3x4_dot(radial, v3x4_splat(b->past_seam)));
    *bark = bark_between(bark_on_ring(b->mesh, b->low, turn),
                         bark_on_ring(b->mesh, b->low + 1, turn), f4_saturate(t));
    return v3x4_length(radial) - bark->radius;
}

void tube_lift_knot(const tube *t, ring *foot)
{
    band b;
    if (!foot[1].sides || !find_band(&b, t, t->stem->attachment)) return;
    bark_points bark;
    const vec3x4 rim = v3x4_splat(foot[1].position);
    const float above = bark_under(&bark, &b, &rim)[0];
    vec3 way = v3_unit(v3_sub(foot[1].position, foot->position));
    float lift = max_f(-above, -0.5f * (foot[1].distance - foot->distance));
    for (ring *r = foot; r->sides; r++) r[1].position = v3_step(r[1].position, way, lift);
}

/* It never turns so far that it would light its face from behind. */
ALWAYS_INLINE vec3x4 blended(vec3x4 own, vec3x4 parents, f32x4 share)
{
    const vec3x4 normal = v3x4_lerp(own, parents, share);
    return v3x4_step(normal, own, f4_at_least(LEAST_OWN - v3x4_dot(normal, own), 0.0f));
}

WIDE_KERNEL static bool seat_ring(const tube *t, ring_draft *d, const ring *r, const ring *first,
                                  float closeness)
{
    const wood_place near = wood_nearest(t->wood, t->stem->parent, r->position);
    const float reach =
        (t->stem->is_knot ? KNOT_REACH : BLEND_REACH) * min_f(r->radius, near.radius);
    const float outside = near.gap - near.radius;
    band b;
    if (outside > r->radius + reach || !find_band(&b, t, near.distance)) return false;

    const vec3 along = v3_unit(b.along),
               away = v3_across(v3_sub(r->position, near.position), along);
    const bool is_root = stem_is_ground_root(t->stem);
    const bool is_rim = t->stem->is_knot ? r == first + 1 : fabsf(outside) < SEAT_REACH * r->radius;
    const bool slides =
        is_rim && r > first && r[1].sides && !is_root && v3_dot(away, t->heading) > SHALLOWEST_SEAT;
    const float own_share = is_root ? ROOT_BLEND : t->stem->is_knot && r == first ? 0.0f : 1.0f;
    const float crotch_shade = is_root || t->stem->is_knot ? 0.0f : CROTCH_SHADE;
    for (corners *c = d->fours; c < d->end; c++) {
        quad *q = &c->vertices;
        bark_points bark;
        f32x4 above = bark_under(&bark, &b, &q->position);
        if (slides) {
            const vec3x4 heading = v3x4_splat(t->heading);
            f32x4 rate = f4_at_least(v3x4_dot(bark.normal, heading), SHALLOWEST_SEAT);
            f32x4 slide = f4_within(-(above + SEAT_DEPTH * near.radius) / rate,
                                    MAX_SLIDE * (r[-1].distance - r->distance),
                                    MAX_SLIDE * (r[1].distance - r->distance));
            q->position = v3x4_step(q->position, heading, slide);
            q->v -= slide * (t->wraps / (TAU * r->radius));
            above += slide * rate;
        }
        f32x4 blend = closeness * f4_smoothstep(reach, 0.0f, above);
        /* A face that looks into the parent keeps its own normal, or it would have none. */
        f32x4 share = own_share * f4_smoothstep(-0.5f, 0.0f, v3x4_dot(q->normal, bark.normal));
        if (is_root) {
            const i32x4 is_edge = (c->number == 1) | (c->number == (int32_t)r->sides - 1);
            share = f4_select(is_edge, share * EDGE_BLEND, share);
            blend = f4_where(c->number > 0, blend); /* its keel never shows */
        }
        const f32x4 crotch = f4_at_least(v3x4_dot(q->normal, v3x4_splat(along)), 0.0f);
        turn_normals(q, blended(q->normal, bark.normal, share * blend));
        /* Colours multiply each material's own map. */
        if (t->is_dead == b.low->is_dead && t->is_upper == b.low->is_upper)
            q->color = v3x4_lerp(q->color, bark.color, blend);
        q->color =
            v3x4_scale(q->color, 1.0f - 4.0f * crotch_shade * blend * (1.0f - blend) * crotch);
    }
    return true;
}

bool tube_seat_ring(const tube *t, ring_draft *d, const ring *r, const ring *first)
{
    const float closeness =
        smoothstep(LONG_BAND, SHORT_BAND, (r[1].distance - r->distance) / r->radius);
    return closeness == 0.0f ? r == first : seat_ring(t, d, r, first, closeness);
}
