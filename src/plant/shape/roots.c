/* The roots that show. Each starts inside the trunk, comes out of it as a buttress, runs along the
 * ground, forks, and sinks. They are grown last, so that they fit the ground and the foot as the
 * other passes have left them. Aerial roots hang from the limbs. */
#include "base/error.h"
#include "geometry/obstacle.h"
#include "plant/shape/shape.h"

/* In radii of the trunk, at a buttress of 1. Red maples' roots are a third as thick as their
 * trunks, and taper fast for two or three diameters. */
#define ROOT_RADIUS 0.42f
#define BUTTRESS_HEIGHT 2.9f
#define USUAL_RUN 2.3f
#define THICKEST_ROOT 0.5f
#define LAST_RADIUS 0.3f /* of its first */
#define WANDER 0.4f      /* radians a step */
#define HUMP 0.12f       /* of its radius, by which it rises and dips */
#define FORK_ANGLE 0.7f
#define FORK_CHANCE 0.8f
#define FORK_GIRTH 0.8f
#define SLIGHTEST_TRUNK 0.02f /* metres of radius */

/* Beside an obstacle. */
#define ROOM 1.5f           /* radii */
#define STEEPEST_FLOOR 0.5f /* the height of its normal */
#define HIGHEST_RIDE 0.6f   /* of the length of the plant's foot */
#define DEEPEST_DROP 2.5f

#define AERIAL_GIRTH 0.0022f /* of the height */
#define PROP_GIRTH 3.2f      /* one that has reached the ground thickens so */
#define PROP_SHARE 0.4f
#define STEEPEST_BEARER 0.7f /* the sine of a limb's slope */

enum { BOX_SAMPLES = 4, BUTTRESS_NODES = 5, RUN_STEPS = 5, AERIAL_NODES = 8, BEARERS_TRIED = 24 };

typedef struct rooting {
    shaping *shaping;
    plant *plant;
    vec3 ground;
    bool is_on_obstacle;
} rooting;

static vec3 compass_of(float angle)
{
    return v3(cos_f(angle), 0.0f, sin_f(angle));
}

/* The site's slope; or the top of the obstacle, where that is near to it or the plant stands on it.
 */
static float ground_at(const rooting *r, vec3 at)
{
    const obstacle *o = r->plant->obstacle;
    float plane = -(r->ground.x * at.x + r->ground.z * at.z) / r->ground.y;
    surface_hit hit;
    if (!o) return plane;
    float rise = HIGHEST_RIDE * o->foot, drop = r->is_on_obstacle ? DEEPEST_DROP * o->foot : 0.0f;
    return obstacle_ray(o, v3(at.x, plane + rise, at.z), v3(0.0f, -1.0f, 0.0f), rise + drop, &hit)
               ? hit.position.y
               : plane - drop;
}

static plant_stem root_of(const plant *p, uint32_t parent, float distance, uint32_t number)
{
    const plant_stem *own = &p->stems[parent];
    return (plant_stem){.parent = parent,
                        .attachment = distance,
                        .place = {SERIES_ROOT, number, 0},
                        .role = MIDORI_STEM_ROOT,
                        .added = true,
                        .level = (uint8_t)min_u(own->level + 1u, UINT8_MAX),
                        .clump = own->clump,
                        .color = own->color,
                        .key = key_for(key_for(own->key, SERIES_ROOT), number),
                        .has_died = own->has_died && own->dead_from <= distance,
                        .dead_from = distance};
}

/* Whether a root of this radius could lie from one place on the ground to another. It may cross
 * an obstacle's floor, but not a wall or a box. */
static bool has_room(const rooting *r, vec3 from, vec3 to, float radius)
{
    const obstacle *o = r->plant->obstacle;
    for (uint32_t i = 0; o && i < o->box_count; i++) {
        for (int step = 1; step <= BOX_SAMPLES; step++) {
            vec3 at = v3_lerp(from, to, (float)step / BOX_SAMPLES);
            if (v3_distance(at, v3_min(v3_max(at, o->boxes[i].min), o->boxes[i].max)) <
                ROOM * radius)
                return false;
        }
    }
    vec3 way = v3_unit(v3_sub(to, from)), side = v3_across(v3_cross(way, VEC3_UP), way);
    for (int lane = -1; o && lane <= 1; lane++) {
        vec3 end = v3_step(v3_step(to, way, ROOM * radius), side, ROOM * radius * (float)lane);
        surface_hit hit;
        if (obstacle_parts(o, v3_step(from, VEC3_UP, radius), v3_step(end, VEC3_UP, radius),
                           &hit) &&
            hit.normal.y < STEEPEST_FLOOR)
            return false;
    }
    return true;
}

/* Lays up to `steps` more nodes after `from`, half buried and at last under the ground. It turns
 * aside from an obstacle, or else dives. Returns how many it laid. */
static uint32_t run_out(const rooting *r, plant_node *from, uint32_t steps, float azimuth,
                        float length, rng *d)
{
    static const float swerves[] = {0.0f, 0.6f, -0.6f, 1.2f, -1.2f};
    float turn = 0.0f;
    for (uint32_t i = 1; i <= steps; i++) {
        float t = (float)i / (float)steps, radius = from->radius * lerp(1.0f, LAST_RADIUS, t);
        turn = 0.3f * turn + rng_signed(d, WANDER);
        azimuth += turn;
        const vec3 last = from[i - 1].position;
        vec3 at;
        size_t tried = 0;
        for (; tried < COUNT_OF(swerves); tried++) {
            at = v3_step(last, compass_of(azimuth + swerves[tried]), length / (float)steps);
            at.y = ground_at(r, at);
            if (has_room(r, v3(last.x, ground_at(r, last), last.z), at, radius)) break;
        }
        if (tried == COUNT_OF(swerves)) {
            from[i] = (plant_node){v3_step(last, VEC3_UP, -2.0f * radius), 0.5f * radius, 0.0f};
            return i;
        }
        azimuth += swerves[tried];
        float rise = i == steps ? -1.5f : lerp(-0.35f, -0.9f, t) + rng_signed(d, HUMP);
        from[i] = (plant_node){v3_step(at, VEC3_UP, rise * radius), radius, 0.0f};
    }
    return steps;
}

static bool add_fork(const rooting *r, uint32_t root, float azimuth, float length, rng *d)
{
    plant *p = r->plant;
    plant_node nodes[RUN_STEPS] = {plant_foot(p, root)[BUTTRESS_NODES - (rng_unit(d) < 0.7f)]};
    plant_stem fork = root_of(p, root, nodes->distance, 0);
    nodes->radius *= FORK_GIRTH;
    float side = rng_unit(d) < 0.5f ? -1.0f : 1.0f;
    uint32_t count =
        1 + run_out(r, nodes, RUN_STEPS - 1, azimuth + side * FORK_ANGLE, 0.7f * length, d);
    return plant_add_stem(p, fork, nodes, count) != NO_STEM;
}

static bool add_root(const rooting *r, uint32_t trunk, uint32_t number, float azimuth, float girth)
{
    /* Its height over the buttress's; how far its axis is outside the bark, and its radius, over
     * its greatest radius. */
    static const vec3 profile[BUTTRESS_NODES] = {{1.0f, 0.0f, 0.6f},
                                                 {0.68f, -0.95f, 0.88f},
                                                 {0.34f, -0.5f, 1.0f},
                                                 {0.13f, 0.1f, 0.95f},
                                                 {0.0f, 1.05f, 0.8f}};
    plant *p = r->plant;
    const root_recipe *recipe = &r->shaping->recipe->roots;
    rng d = {root_of(p, trunk, 0.0f, number).key};
    azimuth += rng_signed(&d, 2.0f / (float)recipe->count);
    float size = rng_between(&d, 0.62f, 1.15f), vigor = pow_f(recipe->buttress, 0.35f);
    float radius = girth * min_f(ROOT_RADIUS * vigor * size, THICKEST_ROOT);
    float height = girth * BUTTRESS_HEIGHT * vigor * size * rng_between(&d, 0.8f, 1.2f);
    height = min_f(height, max_f(plant_tip(p, trunk)->distance - radius,
                                 0.4f * plant_tip(p, trunk)->distance));

    vec3 out = compass_of(azimuth);
    plant_node nodes[BUTTRESS_NODES + RUN_STEPS];
    for (uint32_t i = 0; i < BUTTRESS_NODES; i++) {
        plant_node axis = plant_node_at(p, trunk, profile[i].x * height);
        vec3 at = v3_step(axis.position, out, i ? axis.radius + profile[i].y * radius : 0.0f);
        if (i) at.y += ground_at(r, at) * (1.0f - profile[i].x);
        nodes[i] = (plant_node){at, profile[i].z * radius, 0.0f};
    }
    float length = recipe->reach > 0.0f ? recipe->reach : USUAL_RUN * girth * vigor;
    length *= size * rng_between(&d, 0.7f, 1.0f);
    plant_node *toe = nodes + BUTTRESS_NODES - 1;
    if (!has_room(r, plant_node_at(p, trunk, 0.0f).position, toe->position, radius)) return true;
    uint32_t count = BUTTRESS_NODES + run_out(r, toe, RUN_STEPS, azimuth, length, &d);
    uint32_t root = plant_add_stem(p, root_of(p, trunk, height, number), nodes, count);
    return root != NO_STEM &&
           (rng_unit(&d) >= FORK_CHANCE || add_fork(r, root, azimuth, length, &d));
}

/* A place on a thick and level limb, well out from the trunk. */
static plant_stem find_bearer(const plant *p, uint32_t stems, uint32_t number, random_key key)
{
    rng d = rng_for(key, number);
    plant_stem best = root_of(p, 0, plant_tip(p, 0)->distance, number);
    float most = 0.0f;
    for (int i = 0; i < BEARERS_TRIED; i++) {
        /* Thick wood comes early. */
        uint32_t stem = (uint32_t)(square(square(rng_unit(&d))) * (float)stems);
        float distance =
            lerp(plant_foot(p, stem)->distance, plant_tip(p, stem)->distance, rng_unit(&d));
        stem_point at = plant_point_at(p, stem, distance);
        float worth = sqrtf(at.radius) *
                      sqrtf(sqrtf(square(at.position.x) + square(at.position.z))) *
                      max_f(STEEPEST_BEARER - fabsf(at.direction.y), 0.01f) * rng_unit(&d);
        if (worth <= most || at.position.y <= 0.0f || p->stems[stem].role == MIDORI_STEM_ROOT)
            continue;
        most = worth;
        best = root_of(p, stem, distance, number);
    }
    return best;
}

static bool add_aerial_root(const rooting *r, plant_stem root, float height)
{
    plant *p = r->plant;
    rng d = {root.key};
    plant_node top = plant_node_at(p, root.parent, root.attachment), nodes[AERIAL_NODES];
    bool is_prop = rng_unit(&d) < PROP_SHARE;
    float radius =
        AERIAL_GIRTH * height * (is_prop ? PROP_GIRTH : 1.0f) * rng_between(&d, 0.6f, 1.3f);
    radius = min_f(radius, 0.6f * top.radius);
    float drop = (top.position.y - ground_at(r, top.position)) *
                 (is_prop ? 1.03f : rng_between(&d, 0.3f, 0.9f));
    if (!(drop > radius)) return true;
    vec3 sway = {0};
    for (uint32_t i = 0; i < AERIAL_NODES; i++) {
        float t = (float)i / (AERIAL_NODES - 1);
        vec3 at = v3_step(v3_step(top.position, VEC3_UP, -t * drop), sway, 0.015f * drop);
        nodes[i] =
            (plant_node){at, radius * (is_prop ? 1.0f + square(square(t)) : 1.0f - 0.6f * t), 0.0f};
        sway = v3_mul(v3_add(sway, rng_cube(&d)), v3(0.8f, 0.0f, 0.8f));
    }
    return plant_add_stem(p, root, nodes, AERIAL_NODES) != NO_STEM;
}

bool shape_roots(shaping *s, float height)
{
    plant *p = s->plant;
    const root_recipe *recipe = &s->recipe->roots;
    if (s->recipe->condition == CONDITION_FALLEN) return true;
    rooting r = {s, p, .ground = ground_normal(&s->recipe->site)};
    const vec3 underfoot = {0.0f, p->obstacle ? HIGHEST_RIDE * p->obstacle->foot : 0.0f, 0.0f};
    r.is_on_obstacle =
        p->obstacle && obstacle_parts(p->obstacle, underfoot, v3_scale(underfoot, -1.0f), NULL);
    const uint32_t stems = p->stem_count;
    for (uint32_t trunk = 0; recipe->buttress > 0.0f && trunk < stems; trunk++) {
        if (p->stems[trunk].parent != NO_STEM) continue;
        float girth = plant_node_at(p, trunk, 2.0f * plant_foot(p, trunk)->radius).radius;
        if (girth < SLIGHTEST_TRUNK || plant_tip(p, trunk)->distance <= 0.0f) continue;
        for (uint32_t i = 0; i < recipe->count; i++) {
            float azimuth = TAU * (key_unit(p->stems[trunk].key) + (float)i / (float)recipe->count);
            if (recipe->gap > 0.0f) {
                float share = ((float)i + 0.8f) / ((float)recipe->count + 0.6f);
                azimuth = 0.5f * (PI + recipe->gap) + share * (TAU - recipe->gap);
            }
            if (!add_root(&r, trunk, i, azimuth, girth)) return false;
        }
    }
    for (uint32_t i = 0; s->recipe->condition != CONDITION_STUMP && i < recipe->aerial; i++) {
        plant_stem root =
            find_bearer(p, stems, FIRST_AERIAL_ROOT + i, key_for(s->key, SHAPE_ROOTS));
        if (!add_aerial_root(&r, root, height)) return false;
    }
    return true;
}

bool lift_saved_roots(shaping *s)
{
    const shaping_recipe *r = s->recipe;
    plant *p = s->plant;
    const bool meets_obstacle = (*r->obstacle.file || r->keep_out_count) && !r->met_obstacle.margin;
    if (!(r->site.wind || r->site.lean || r->site.crowding || r->site.side_light ||
          (r->site.slope && !r->has_met_slope) || r->trunk.point_count || r->pruning.mode ||
          r->condition || meets_obstacle))
        return true;
    for (const plant_stem *stem = p->stems; stem < p->stems + p->stem_count; stem++) {
        if (stem->is_soil) return true; /* it has fallen, and its roots are in its plate */
    }
    for (plant_stem *stem = p->stems; stem < p->stems + p->stem_count; stem++) {
        stem->removed = stem->place.series == SERIES_ROOT;
        s->grows_roots |= stem->removed;
    }
    return plant_sweep(p);
}
