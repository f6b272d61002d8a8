/* A plant's stems start on their parents' axes, so plain tubes would meet like pipes. This pass
 * replaces the start of each stem with a quadratic Bezier curve that ends on the stem's own axis,
 * just clear of the parent. The curve's first two control points decide what it looks like:
 *
 *   collar  Both are at the attachment. The stem runs straight, and only swells toward its foot.
 *   crotch  The first is moved back down the parent. The stem then peels away from the parent,
 *           and its underside is one hollow curve. Collars turn into crotches by degrees, as the
 *           child gets thicker and its angle narrower.
 *   elbow   The second is moved ahead of the parent's tip. A stem that continues its parent
 *           starts as thick as that ends, and bends without a step. */
#include "mesh/wood/junction.h"

#include "mesh/wood/knots.h"

/* The two radii together, over the plant's size. A smaller junction would not show. */
#define SMALLEST_JUNCTION 0.006f

#define CLEARANCE 3.4f  /* the child's radii, from the parent's bark to the curve's end */
#define MAX_SHARE 0.46f /* of the child's length */
/* A node this near the curve's end, as a share of its length, becomes the end. */
#define SNAP_FROM 0.8f
#define SNAP_TO 1.6f

/* Over the child's radius. */
#define COLLAR_SWELL 1.6f
#define CROTCH_SWELL 2.0f
/* Over the parent's radius. */
#define MAX_SWELL 0.9f
#define FOOT_FILL 0.72f /* so that a crotch's foot is hidden even in a parent of few sides */
#define CROTCH_LENGTH 2.4f
#define LIGHT_CHILD 0.25f /* no crotch at all */
#define HEAVY_CHILD 0.45f /* a whole one */

/* Cosines of the child's angle, likewise. */
#define WIDE_FORK (-0.1f)
#define NARROW_FORK 0.45f

#define FAINTEST_CROTCH 0.3f
#define LAST_SEAT 0.9f
#define NECK 0.42f       /* of the way from the bark to the curve's end */
#define NECK_SWELL 0.22f /* of the collar's */
#define MAX_SETBACK 0.7f /* of the parent's length below the attachment */
#define ELBOW_LEAD 0.3f  /* of the curve's length */

enum { CURVE_STEPS = 4 };

typedef struct junction {
    plant_node start, corner, end; /* the control points */
    float swell;                   /* the radius that thins to that of the end */
    uint32_t steps;
    float seat; /* for a collar: the share of the way to the end at which it leaves the bark */
} junction;

/* `parent` is its axis at the attachment. Returns the first of the stem's nodes past the curve. */
static const plant_node *find_end(junction *j, const plant *p, uint32_t stem, stem_point parent)
{
    const plant_node *foot = plant_foot(p, stem), *next = foot + 1;
    float length =
        min_f(parent.radius + CLEARANCE * foot->radius, MAX_SHARE * plant_stem_length(p, stem));
    while (next < plant_tip(p, stem) && next->distance - foot->distance < SNAP_FROM * length)
        next++;
    if (next->distance - foot->distance < SNAP_TO * length) {
        j->end = *next;
        return next + 1;
    }
    j->end = plant_node_between(next - 1, next,
                                (foot->distance + length - next[-1].distance) /
                                    max_f(next->distance - next[-1].distance, 1e-12f));
    return next;
}

static void shape_elbow(junction *j, stem_point parent)
{
    float lead = ELBOW_LEAD * (j->end.distance - j->start.distance);
    j->corner.position = v3_step(parent.position, parent.direction, lead);
    j->corner.distance += lead;
    j->swell = parent.radius;
    j->steps = CURVE_STEPS;
}

static void shape_fork(junction *j, const plant *p, const plant_stem *stem, stem_point parent,
                       float radius)
{
    float cosine = v3_dot(parent.direction, v3_unit(v3_sub(j->end.position, parent.position)));
    float crotch = smoothstep(LIGHT_CHILD, HEAVY_CHILD, radius / parent.radius) *
                   smoothstep(WIDE_FORK, NARROW_FORK, cosine);
    j->swell = max_f(radius, min_f(lerp(COLLAR_SWELL, CROTCH_SWELL, crotch) * radius,
                                   MAX_SWELL * parent.radius));
    j->start.radius = j->swell;
    j->steps = 1;
    if (crotch < FAINTEST_CROTCH) {
        float bark = parent.radius / max_f(sqrtf(saturate(1.0f - square(cosine))), 0.1f);
        j->seat = bark / max_f(j->end.distance - j->start.distance, 1e-9f);
        return;
    }

    float below = stem->attachment - plant_foot(p, stem->parent)->distance;
    j->start.distance -= min_f(crotch * CROTCH_LENGTH * parent.radius, MAX_SETBACK * below);
    plant_node foot = plant_node_at(p, stem->parent, j->start.distance);
    j->start.position = foot.position;
    j->start.radius = min_f(j->swell, lerp(MAX_SWELL, FOOT_FILL, crotch) * foot.radius);
    j->steps = CURVE_STEPS;
}

static plant_node *add_curve(plant_node *out, const junction *j)
{
    *out++ = j->start;
    if (j->seat > 0.0f && j->seat < LAST_SEAT) {
        *out = plant_node_between(&j->start, &j->end, j->seat);
        out++->radius = j->swell;
        *out = plant_node_between(&j->start, &j->end, lerp(j->seat, 1.0f, NECK));
        out++->radius = lerp(j->end.radius, j->swell, NECK_SWELL);
    }
    for (uint32_t i = 1; i < j->steps; i++) {
        float t = (float)i / (float)j->steps;
        plant_node a = plant_node_between(&j->start, &j->corner, t),
                   b = plant_node_between(&j->corner, &j->end, t);
        *out = plant_node_between(&a, &b, t);
        /* Swelling at once, it would graze the parent's bark all round, in a level seam. */
        float swell = lerp(j->start.radius, j->swell, min_f(2.0f * t, 1.0f));
        out++->radius = lerp(swell, j->end.radius, smoothstep(0.1f, 1.05f, t));
    }
    *out++ = j->end;
    return out;
}

static bool needs_junction(const plant *p, uint32_t index, float smallest)
{
    const plant_stem *stem = &p->stems[index];
    if (stem_is_in_plate(stem) || stem_is_ground_root(stem) || stem->section) return false;
    if (stem->parent == NO_STEM || stem->continues) return stem->continues;
    float thinnest_parent = smallest - plant_foot(p, index)->radius;
    /* The parent is thickest at its foot, which rules out most twigs without a search. */
    return plant_foot(p, stem->parent)->radius >= thinnest_parent &&
           plant_node_at(p, stem->parent, stem->attachment).radius >= thinnest_parent;
}

/* `joined` holds the earlier stems, with their junctions. Returns the end of the nodes written. */
static plant_node *join_stem(plant_node *out, const plant *p, const plant *joined, uint32_t index,
                             float smallest)
{
    const plant_stem *stem = &p->stems[index];
    const plant_node *foot = plant_foot(p, index), *rest = foot;
    if (needs_junction(p, index, smallest)) {
        stem_point parent = plant_point_at(joined, stem->parent, stem->attachment);
        plant_node at = {parent.position, parent.radius, stem->attachment};
        junction j = {.start = at, .corner = at};
        rest = find_end(&j, p, index, parent);
        if (stem->continues) {
            shape_elbow(&j, parent);
        } else {
            shape_fork(&j, joined, stem, parent, foot->radius);
        }
        out = add_curve(out, &j);
    }
    for (const plant_node *tip = plant_tip(p, index); rest <= tip; rest++) {
        /* Dead wood's material starts on a ring, so it needs a node near where it died. */
        if (stem->has_died && rest > foot &&
            stem->dead_from > out[-1].distance + 2.0f * out[-1].radius &&
            stem->dead_from < rest->distance - rest->radius) {
            *out = plant_node_at(p, index, stem->dead_from);
            out++->distance = stem->dead_from;
        }
        *out++ = *rest;
    }
    return out;
}

bool join_stems(plant *p, arena *memory)
{
    plant joined = *p;
    /* With room for knots, which then need no second copy. */
    joined.stem_room = p->stem_count + MAX_KNOTS;
    joined.node_room = p->node_count + (CURVE_STEPS + 1) * p->stem_count + MAX_KNOTS * KNOT_NODES;
    joined.stems = ARENA_NEW(memory, plant_stem, joined.stem_room);
    joined.nodes = ARENA_NEW(memory, plant_node, joined.node_room);
    if (!joined.stems || !joined.nodes) return false;

    float size = 0.0f; /* from its foot to its farthest tip */
    for (uint32_t i = 0; i < p->stem_count; i++)
        size = max_f(size, v3_distance(plant_tip(p, i)->position, p->nodes->position));
    joined.node_count = 0;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        plant_node *first = joined.nodes + joined.node_count;
        joined.stems[i] = p->stems[i];
        joined.stems[i].first_node = joined.node_count;
        joined.stems[i].node_count =
            (uint32_t)(join_stem(first, p, &joined, i, SMALLEST_JUNCTION * size) - first);
        joined.node_count += joined.stems[i].node_count;
    }
    *p = joined;
    return true;
}
