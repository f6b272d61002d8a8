/* Wood that follows a drawn curve: a new limb, with boughs grafted along it, or the trunk. */
#include "base/error.h"
#include "plant/shape/shape.h"
#include "plant/shape/spline.h"

#define NEAREST_POINTS 0.002f /* metres */

#define LIMB_GIRTH 0.6f     /* for its length, over the trunk's for its height */
#define THICKEST_LIMB 0.78f /* of its parent's radius */
#define THIN_WOOD_COST 5.0f /* metres farther that it will go, for each metre of radius lacking */
#define OFF_THE_WOOD 0.06f  /* of its length: a first point that is farther out is on its way */
#define TIP_RADIUS 0.07f    /* of its foot's */
#define FORK_TIP_RADIUS 0.7f

#define BARE_SHARE 0.3f
#define BOUGH_SPACING 0.085f /* of its length */
#define FIRST_BOUGH 0.42f    /* likewise */
#define LAST_BOUGH 0.22f
#define LONGEST_BOUGH 0.3f /* of the plant's height */
#define BOUGH_RISE 0.35f

#define TRUNK_RECOVERY 2.5f /* radians in each height, past the curve's end */
#define LIMB_RIGHTING 7.0f

enum { MAX_BOUGHS = 256 };

/* ---- A limb ---- */

typedef struct joint {
    uint32_t stem;
    plant_node at;
} joint;

/* The nearest wood that could bear a limb of this radius. */
static joint find_joint(const plant *p, vec3 point, float radius)
{
    joint best = {0, *plant_tip(p, 0)};
    float least = 3e38f;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        for (const plant_node *n = plant_foot(p, i); n < plant_tip(p, i); n++) {
            if (n[1].distance <= 0.0f || p->stems[i].has_died) continue;
            vec3 along = v3_sub(n[1].position, n->position);
            float t =
                v3_dot(v3_sub(point, n->position), along) / max_f(v3_dot(along, along), 1e-24f);
            plant_node at = plant_node_between(n, n + 1, saturate(t));
            float cost = v3_distance(at.position, point) - at.radius +
                         THIN_WOOD_COST * max_f(radius - at.radius, 0.0f);
            if (cost >= least) continue;
            least = cost;
            best = (joint){i, at};
        }
    }
    return best;
}

/* Boughs leave it left and right in turn, and rise, so that the way under it stays clear. */
static bool clothe_limb(shaping *s, uint32_t limb, float foliage, float height)
{
    plant *p = s->plant;
    float foot = plant_foot(p, limb)->distance, length = plant_stem_length(p, limb);
    float scale = min_f(length, LONGEST_BOUGH * height / FIRST_BOUGH);
    float wanted = foliage * (1.0f - BARE_SHARE) * length / (BOUGH_SPACING * scale);
    uint32_t count = (uint32_t)ceil_i(min_f(wanted, MAX_BOUGHS));
    for (uint32_t i = 0; i < count; i++) {
        graft g = {.parent = limb, .place.number = i, .key = key_for(p->stems[limb].key, i)};
        rng d = {g.key};
        vec3 chance = rng_cube(&d);
        float t = i ? 1.0f - ((float)i + 0.3f * chance.x) / (float)count : 1.0f;
        g.distance = foot + length * lerp(BARE_SHARE, 0.995f, t);
        vec3 ahead = plant_point_at(p, limb, g.distance).direction;
        vec3 side = v3_scale(v3_across(v3_cross(VEC3_UP, ahead), ahead), i % 2 ? 1.0f : -1.0f);
        g.direction = v3_step(ahead, side, i ? 1.1f + 0.4f * chance.y : 0.0f);
        g.direction = v3_unit(v3_step(g.direction, VEC3_UP, BOUGH_RISE * (1.0f + chance.z)));
        g.reach = scale * lerp(FIRST_BOUGH, LAST_BOUGH, t) * rng_between(&d, 0.8f, 1.2f);
        if (!graft_bough(s, &g)) return false;
    }
    return !count || stock_has_boughs(s->stock) || graft_head(s, limb);
}

static bool add_limb(shaping *s, uint32_t number, float height)
{
    plant *p = s->plant;
    const drawn_limb *limb = &s->recipe->limbs[number];
    const vec3 *points = limb->curve.points;
    uint32_t count = limb->curve.point_count;
    float length = 0.0f;
    for (uint32_t i = 1; i < count; i++) length += v3_distance(points[i], points[i - 1]);
    float radius = limb->radius.present
                       ? limb->radius.value
                       : LIMB_GIRTH * length * plant_node_at(p, 0, 0.1f * height).radius / height;
    /* A plant without branches, such as a palm, can only fork, into stems that hardly taper. */
    bool forks = !stock_has_boughs(s->stock);
    if (forks && !limb->radius.present) radius = plant_foot(p, 0)->radius;
    joint from = find_joint(p, points[0], forks ? 0.0f : radius);
    bool starts_on_wood =
        v3_distance(points[0], from.at.position) < from.at.radius + OFF_THE_WOOD * length;
    spline path;
    if (!spline_through(&path, from.at.position, points + starts_on_wood, count - starts_on_wood,
                        NEAREST_POINTS, p->memory))
        return fail_out_of_memory(p->error);
    if (path.count < 2) {
        shaping_note(s, "limbs[%u] lies inside the wood, so it was not grown", number);
        return true;
    }
    plant_node *nodes = ARENA_NEW(p->memory, plant_node, path.count);
    if (!nodes) return fail_out_of_memory(p->error);
    radius = min_f(radius, (limb->radius.present ? 1.0f : THICKEST_LIMB) * from.at.radius);
    for (uint32_t i = 0; i < path.count; i++) {
        float left = 1.0f - path.distances[i] / spline_length(&path);
        nodes[i] = (plant_node){
            path.points[i],
            radius * lerp(forks ? FORK_TIP_RADIUS : TIP_RADIUS, 1.0f, pow_f(left, 0.8f)), 0.0f};
    }
    const plant_stem *parent = &p->stems[from.stem];
    plant_stem stem = {.parent = from.stem,
                       .attachment = from.at.distance,
                       .place = {SERIES_DRAWN, number, 0},
                       .level = (uint8_t)min_u(parent->level + 1u, UINT8_MAX),
                       .clump = p->clump_count,
                       .color = parent->color,
                       .key = key_for(key_for(s->key, SHAPE_LIMBS), number)};
    uint32_t added = plant_add_stem(p, stem, nodes, path.count);
    return added != NO_STEM && clothe_limb(s, added, limb->foliage, height);
}

bool shape_drawn_limbs(shaping *s, float height)
{
    for (uint32_t i = 0; s->plant->stem_count && i < s->recipe->limb_count; i++) {
        if (s->recipe->limbs[i].is_done) continue;
        if (!add_limb(s, i, height)) return false;
    }
    return true;
}

/* ---- The trunk ---- */

typedef struct training {
    const plant *plant;
    const bool *is_trunk;
    spline path;
    float stretch, per_height;
} training;

static void follow_curve(void *user, segment *s)
{
    const training *t = user;
    vec3 own = v3_unit(v3_sub(s->was[1].position, s->was->position));
    uint32_t parent = t->plant->stems[s->stem].parent;
    if (!t->is_trunk[s->stem]) {
        if (t->is_trunk[parent]) segment_pull(s, own, LIMB_RIGHTING * s->length * t->per_height);
    } else if (s->was[1].distance * t->stretch > spline_length(&t->path) + NEAREST_POINTS) {
        segment_pull(s, own, TRUNK_RECOVERY * s->length * t->per_height);
    } else if (s->was[1].distance > 0.0f) {
        vec3 step = v3_sub(spline_at(&t->path, s->was[1].distance * t->stretch), s->from);
        s->direction = v3_unit_or(step, s->direction);
        s->length = v3_length(step);
    }
}

/* A trunk that is longer than the curve goes on from its end. A shorter one is stretched. */
bool shape_drawn_trunk(shaping *s)
{
    const drawn_curve *drawn = &s->recipe->trunk;
    if (!drawn->point_count) return true;
    plant *p = s->plant;
    bool *is_trunk = ARENA_ZERO(p->memory, bool, p->stem_count);
    training t = {p, is_trunk, .per_height = 1.0f / plant_height(p)};
    if (!is_trunk || !spline_through(&t.path, plant_node_at(p, 0, 0.0f).position, drawn->points,
                                     drawn->point_count, NEAREST_POINTS, p->memory))
        return fail_out_of_memory(p->error);
    if (t.path.count < 2) return true;

    float length = NEAREST_POINTS;
    for (uint32_t i = 0; i != NO_STEM; i = p->stems[i].continuation) {
        is_trunk[i] = true;
        length = max_f(length, plant_tip(p, i)->distance);
    }
    t.stretch = max_f(spline_length(&t.path) / length, 1.0f);
    for (uint32_t i = 0; i != NO_STEM; i = p->stems[i].continuation) {
        for (uint32_t n = 1; n < t.path.count; n++) {
            if (!plant_add_node(p, i, t.path.distances[n] / t.stretch)) return false;
        }
    }
    return plant_bend(p, 0, follow_curve, &t);
}
