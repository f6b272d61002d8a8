/* Patches of moss: each a few flat cushions, strewn along a short walk from a stem. */
#include "growers/ivy/grower.h"
#include "growers/ivy/organs_design.h"

#define CUSHION 0.2f       /* metres across, at a scale of 1 */
#define PATCH_CHANCE 0.09f /* at amount = 1, for each node near the foot or on a top */
#define MAX_FLOAT 0.09f    /* of its size: how far a cushion's rim may be from the host */

enum { WALK = 14, BARE_STEPS = 3, SHRINKINGS = 3 };

static bool lies_flat(const ivy_grower *g, const oriented_box *box)
{
    if (!support_is_clear(g->support, box)) return false;
    float size = 2.0f * box->half_sizes[0];
    for (int i = 0; i < 4; i++) {
        surface_hit hit;
        vec3 rim = v3_step(box->center, box->axes[i / 2], (i % 2 ? 0.45f : -0.45f) * size);
        if (!surface_nearest(g->support->host, rim, MAX_FLOAT * size, &hit)) return false;
    }
    return true;
}

static bool add_cushion(ivy_grower *g, const shoot_tip *at, float distance, uint32_t stem, rng *d)
{
    float size = CUSHION * g->lengths.scale * rng_between(d, 0.6f, 1.3f);
    vec3 axis = v3_across(rng_cube(d), at->normal);
    /* Cushions lie at different heights, to avoid z-fighting. */
    vec3 center =
        v3_step(at->position, at->normal, -cling_height(g, 0.0f) * rng_between(d, 0.0f, 0.6f));
    for (int i = 0; i < SHRINKINGS; i++, size *= 0.65f) {
        oriented_box box = {center,
                            {v3_cross(axis, at->normal), axis, at->normal},
                            {0.5f * size, 0.5f * size, 0.0f}};
        if (!lies_flat(g, &box)) continue;
        plant_organ o = {.position = v3_step(center, axis, -0.5f * size),
                         .axis = axis,
                         .normal = at->normal,
                         .size = size,
                         .distance = distance,
                         .stem = stem,
                         .prototype = IVY_MOSS,
                         .uncounted = true};
        organ_contact contact = {.contact = {.normal = at->normal},
                                 .shade = rng_between(d, 0.75f, 1.0f)};
        return ivy_add_organ(g, &o, &contact);
    }
    return true;
}

static bool add_patch(ivy_grower *g, uint32_t stem, uint32_t node, rng *d)
{
    const plant_node *from = &g->plant->nodes[node];
    vec3 normal = g->support->nodes[node].normal;
    shoot_tip tip = {from->position, normal, v3_across(rng_cube(d), normal), false, 0};
    for (int i = 0; i < WALK; i++) {
        /* It keeps low, where the host stays damp. */
        vec3 way = v3_step(v3_step(tip.direction, rng_cube(d), i < BARE_STEPS ? 0.2f : 1.3f),
                           VEC3_UP, -0.15f);
        tip.direction = v3_across(way, tip.normal);
        if (!cling_step(g, &tip, 0.4f * CUSHION * g->lengths.scale, 0.0f) || tip.normal.y < -0.5f)
            break;
        if (i >= BARE_STEPS && !add_cushion(g, &tip, from->distance, stem, d)) return false;
    }
    return true;
}

bool add_moss(ivy_grower *g)
{
    const plant *p = g->plant;
    float chance = PATCH_CHANCE * g->recipe->moss.amount;
    for (uint32_t stem = 0; chance > 0.0f && stem < p->stem_count; stem++) {
        const random_key key = key_for(p->stems[stem].key, hash_fnv1a("moss"));
        for (uint32_t i = 0; i < p->stems[stem].node_count; i++) {
            uint32_t node = p->stems[stem].first_node + i;
            rng d = rng_for(key, i);
            const float draw = rng_unit(&d);
            if (draw >= chance) continue;
            const box3 *host = &g->support->host->bounds;
            float height =
                (p->nodes[node].position.y - host->min.y) / (box3_size(*host).y + g->lengths.scale);
            float damp = max_f(smoothstep(0.45f, 0.0f, height),
                               smoothstep(0.5f, 1.0f, g->support->nodes[node].normal.y));
            if (draw >= chance * damp || g->support->nodes[node].hangs) continue;
            if (!add_patch(g, stem, node, &d)) return false;
        }
    }
    return true;
}
