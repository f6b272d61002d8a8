/* Finds the stems that have crept into a crack of the host, such as a joint between two stones. A
 * node is in one if another wall faces it across a narrow gap, and is buried if that wall also
 * reaches far beyond it on every side. */
#include "growers/ivy/grower.h"

#define WIDEST_CRACK 0.1f /* metres, at a scale of 1 */
#define SHARP_BEND 0.9f   /* the cosine between two normals: a stem enters a crack round an edge */
#define GLANCING 0.26f    /* the sine of 15 degrees */
#define ROUGHNESS 2.0f    /* the other wall may be so many times farther there */

enum { LOOKS_AFTER_A_BEND = 3 };

static bool is_buried(const surface *host, const ivy_node *n, float gap)
{
    const vec3 first = v3_perpendicular(n->normal), sides[] = {first, v3_cross(n->normal, first)};
    const float cosine = sqrtf(1.0f - square(GLANCING));
    for (int i = 0; i < 4; i++) {
        vec3 way = v3_step(v3_scale(n->normal, GLANCING), sides[i / 2], i % 2 ? cosine : -cosine);
        surface_hit hit;
        if (!surface_ray(host, n->position, way, ROUGHNESS * gap / GLANCING, &hit)) return false;
    }
    return true;
}

void find_cracks(ivy_grower *g)
{
    const surface *host = g->support->host;
    for (ivy_node *n = g->nodes; n < g->nodes + g->node_count; n++) {
        const uint32_t below = node_below(g, n);
        if (below == NO_NODE || n->hangs) continue;
        const ivy_node *before = &g->nodes[below];
        bool bends = v3_dot(n->normal, before->normal) < SHARP_BEND;
        n->looks_left = bends ? LOOKS_AFTER_A_BEND : before->looks_left;
        if (!n->looks_left) continue;
        surface_hit hit;
        n->is_in_crack =
            surface_ray(host, n->position, n->normal, WIDEST_CRACK * g->lengths.scale, &hit);
        n->looks_left = n->is_in_crack ? LOOKS_AFTER_A_BEND : n->looks_left - 1;
        /* A main stem is always drawn, since it may have been painted there. */
        n->is_buried =
            n->is_in_crack && g->shoots[n->shoot].level && is_buried(host, n, hit.distance);
    }
}
