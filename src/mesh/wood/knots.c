/* A knot is a stem that hardly comes out of its parent, and ends in a dimple. So it is seated and
 * simplified as any other, and its bark runs round it in rings of its own. */
#include "mesh/wood/knots.h"

#include "geometry/obstacle.h"

#define THINNEST_BEARER 0.009f /* radius, of the plant's height */
#define SPACING 1.5f           /* radii along a stem, at gnarl = 1 */
#define SMALLEST_KNOT 0.16f    /* of its bearer's radius */
#define LARGEST_KNOT 0.29f
#define STUB_SHARE 0.35f /* still have the stub of their branch, with a sleeve of bark */
#define LOWEST_STUB 2.8f /* metres: a lower one would stand out of the collider, at a player */
#define STUB_LENGTH 4.5f
#define CLEAR_OF_FOOT 2.2f /* radii */

/* `at` is its bearer at that distance. */
static void add_knot(plant *p, uint32_t bearer, float distance, stem_point at, float turn,
                     random_key key)
{
    /* How far out of the bark each node is (x), and its radius (y), over the knot's own. */
    static const vec2 profile[KNOT_NODES - 1] = {{0.0f, 1.6f}, {0.16f, 0.95f}, {0.4f, 0.66f}};
    rng d = {key};
    vec3 zero = v3_perpendicular(at.direction);
    vec3 out = v3_turn(zero, v3_cross(at.direction, zero), turn + rng_signed(&d, 0.5f));
    vec3 way = v3_unit(v3_step(out, at.direction, rng_between(&d, 0.1f, 0.35f)));
    float radius = at.radius * lerp(SMALLEST_KNOT, LARGEST_KNOT, square(rng_unit(&d)));
    float bark = at.radius / v3_dot(way, out), proud = rng_between(&d, 0.8f, 1.4f);
    if (rng_unit(&d) < STUB_SHARE && at.position.y > LOWEST_STUB) proud *= STUB_LENGTH;
    plant_node *nodes = p->nodes + p->node_count;
    nodes[0] = (plant_node){at.position, profile->y * radius, distance};
    for (int i = 1; i < KNOT_NODES; i++) {
        float length = bark + proud * profile[i - 1].x * radius;
        nodes[i] = (plant_node){v3_step(at.position, way, length), profile[i - 1].y * radius,
                                distance + length};
    }
    /* The bark there is pressed flat, and would leave the knot behind in the obstacle. */
    if (p->obstacle &&
        obstacle_touches_rod(p->obstacle, at.position, nodes[KNOT_NODES - 1].position, radius))
        return;
    const plant_stem *own = &p->stems[bearer];
    p->stems[p->stem_count++] = (plant_stem){.parent = bearer,
                                             .attachment = distance,
                                             .is_knot = true,
                                             .level = own->level,
                                             .clump = own->clump,
                                             .color = own->color,
                                             .key = key,
                                             .first_node = p->node_count,
                                             .node_count = KNOT_NODES,
                                             .continuation = NO_STEM};
    p->node_count += KNOT_NODES;
}

bool add_knots(plant *p, float gnarl, float height, arena *memory)
{
    const uint32_t bearers = p->stem_count;
    plant_stem *stems = p->stems =
        arena_grow(memory, p->stems, sizeof *stems, &p->stem_room, bearers + MAX_KNOTS);
    p->nodes = arena_grow(memory, p->nodes, sizeof *p->nodes, &p->node_room,
                          p->node_count + MAX_KNOTS * KNOT_NODES);
    if (!stems || !p->nodes) return false;
    for (uint32_t i = 0; i < bearers; i++) {
        const plant_node *foot = plant_foot(p, i), *tip = plant_tip(p, i);
        if (foot->radius < THINNEST_BEARER * height || stems[i].role == MIDORI_STEM_ROOT) continue;
        float distance = max_f(foot->distance, 0.0f) +
                         CLEAR_OF_FOOT * (stems[i].parent == NO_STEM ? 0.5f : 2.0f) * foot->radius;
        const random_key of_knots = key_for(stems[i].key, MAX_KNOTS);
        float radius = plant_node_at(p, i, distance).radius;
        for (uint32_t n = 0; p->stem_count < bearers + MAX_KNOTS; n++) {
            random_key key = key_for(of_knots, n);
            distance += SPACING * radius * lerp(0.15f, 0.85f, key_unit(key)) / gnarl;
            if (radius < THINNEST_BEARER * height || distance > tip->distance - 2.0f * radius)
                break;
            /* Bare wood's grain would run out from its middle, as on a limpet. */
            if (stems[i].has_died && distance > stems[i].dead_from - radius) break;
            const stem_point at = plant_point_at(p, i, distance);
            add_knot(p, i, distance, at, GOLDEN_ANGLE * (float)n + TAU * key_unit(stems[i].key),
                     key);
            radius = at.radius;
        }
    }
    return true;
}
