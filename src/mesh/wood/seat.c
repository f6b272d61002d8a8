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

typedef struct bark_point {
    float radius;
    vec3 normal, color;
} bark_point;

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

static bark_point bark_between(bark_point a, bark_point b, float t)
{
    return (bark_point){lerp(a.radius, b.radius, t), v3_lerp(a.normal, b.normal, t),
                        v3_lerp(a.color, b.color, t)};
}

/* `turn` is from 0 to 1, from the seam. */
static bark_point bark_on_ring(const mesh *m, const ring *r, float turn)
{
    uint32_t corner = min_u((uint32_t)(turn * (float)r->sides), r->sides - 1);
    bark_point ends[2];
    for (uint32_t i = 0; i < 2; i++) {
        vertex_parts v = mesh_vertex_parts(m, r->first_vertex + corner + i);
        ends[i] = (bark_point){v3_distance(*v.position, r->position), *v.normal, *v.color};
    }
    return bark_between(ends[0], ends[1], turn * (float)r->sides - (float)corner);
}

/* The bark under a point. `above` is how far out of it that is. */
static bark_point bark_under(const band *b, vec3 point, float *above)
{
    float t = v3_dot(v3_sub(point, b->low->position), b->along);
    vec3 radial = v3_sub(point, v3_lerp(b->low->position, b->low[1].position, t));
    float turn = fract(atan2_f(v3_dot(radial, b->past_seam), v3_dot(radial, b->side)) / TAU);
    bark_point bark = bark_between(bark_on_ring(b->mesh, b->low, turn),
                                   bark_on_ring(b->mesh, b->low + 1, turn), saturate(t));
    *above = v3_length(radial) - bark.radius;
    return bark;
}

void tube_lift_knot(const tube *t, ring *foot)
{
    band b;
    float above;
    if (!foot[1].sides || !find_band(&b, t, t->stem->attachment)) return;
    bark_under(&b, foot[1].position, &above);
    vec3 way = v3_unit(v3_sub(foot[1].position, foot->position));
    float lift = max_f(-above, -0.5f * (foot[1].distance - foot->distance));
    for (ring *r = foot; r->sides; r++) r[1].position = v3_step(r[1].position, way, lift);
}

/* It never turns so far that it would light its face from behind. */
static vec3 blended(vec3 own, vec3 parents, float share)
{
    vec3 normal = v3_lerp(own, parents, share);
    return v3_unit_or(v3_step(normal, own, max_f(LEAST_OWN - v3_dot(normal, own), 0.0f)), own);
}

bool tube_seat_ring(const tube *t, const ring *r, const ring *first)
{
    const float closeness =
        smoothstep(LONG_BAND, SHORT_BAND, (r[1].distance - r->distance) / r->radius);
    if (closeness == 0.0f) return r == first;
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
    const size_t first_vertex = t->mesh->vertex_count - 1 - r->sides;
    for (uint32_t i = is_root ? 1 : 0; i < r->sides; i++) { /* a root's keel never shows */
        vertex_parts v = mesh_vertex_parts(t->mesh, first_vertex + i);
        float above;
        bark_point bark = bark_under(&b, *v.position, &above);
        if (slides) {
            float rate = max_f(v3_dot(bark.normal, t->heading), SHALLOWEST_SEAT);
            float slide = clamp_f(-(above + SEAT_DEPTH * near.radius) / rate,
                                  MAX_SLIDE * (r[-1].distance - r->distance),
                                  MAX_SLIDE * (r[1].distance - r->distance));
            *v.position = v3_step(*v.position, t->heading, slide);
            v.uv->y -= slide * t->wraps / (TAU * r->radius);
            above += slide * rate;
        }
        float blend = closeness * smoothstep(reach, 0.0f, above);
        float crotch = is_root || t->stem->is_knot ? 0.0f : max_f(v3_dot(*v.normal, along), 0.0f);
        /* A face that looks into the parent keeps its own normal, or it would have none. */
        float share = own_share * blend * smoothstep(-0.5f, 0.0f, v3_dot(*v.normal, bark.normal));
        if (is_root && (i == 1 || i + 1 == r->sides)) share *= EDGE_BLEND;
        *v.normal = blended(*v.normal, bark.normal, share);
        *v.tangent = v3_across(*v.tangent, *v.normal);
        /* Colours multiply each material's own map. */
        if (t->is_dead == b.low->is_dead && t->is_upper == b.low->is_upper)
            *v.color = v3_lerp(*v.color, bark.color, blend);
        *v.color = v3_scale(*v.color, 1.0f - CROTCH_SHADE * 4.0f * blend * (1.0f - blend) * crotch);
    }
    tube_close_seam(t, r);
    return true;
}
