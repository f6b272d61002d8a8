/* Subdivides every segment of every stem. The new node is the middle of a cubic Hermite curve, so
 * the old nodes, and the children and organs on them, stay where they were. */
#include "mesh/wood/smooth.h"

#include "base/maths4.h"
#include "mesh/wood/knots.h"

#define MAX_BULGE 0.6f /* of the radius, so that what grows on a stem stays on it */

ALWAYS_INLINE vec3x4 directions_of(const plant_node *const from[4])
{
    const vec3x4 to = v3x4_gather(from[0] + 1, from[1] + 1, from[2] + 1, from[3] + 1);
    return v3x4_direction_or(v3x4_minus(to, GATHER(from, position).xyz), v3x4_splat(VEC3_UP));
}

/* Writes four segments, each with the middle of the Hermite curve whose end tangents bisect the
 * neighbouring segments. Lanes past the stem's last segment repeat it. */
ALWAYS_INLINE void split_segments(plant_node *to, const plant_node *foot, uint32_t first,
                                  uint32_t last)
{
    const plant_node *own[4], *before[4], *after[4];
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t n = min_u(first + i, last);
        own[i] = foot + n;
        before[i] = own[i] - (n > 0);
        after[i] = own[i] + (n < last);
    }
    const plant_node *const ends[4] = {own[0] + 1, own[1] + 1, own[2] + 1, own[3] + 1};
    const vec4x4 a = GATHER(own, position), b = GATHER(ends, position);
    const f32x4 start = GATHER_FLOAT(own, distance), end = GATHER_FLOAT(ends, distance);
    const f32x4 radius = 0.5f * (a.w + b.w), distance = 0.5f * (start + end);
    const vec3x4 bulge =
        v3x4_scale(v3x4_minus(directions_of(before), directions_of(after)), (end - start) / 16.0f);
    const f32x4 kept =
        f4_at_most(MAX_BULGE * radius / f4_at_least(v3x4_length(bulge), 1e-12f), 1.0f);
    plant_node *middles[4];
    for (uint32_t i = 0; i < 4; i++) {
        middles[i] = to + 2 * (own[i] - foot) + 1;
        middles[i][-1] = *own[i];
        middles[i]->distance = distance[i];
    }
    SCATTER(middles, position, v3x4_step(v3x4_lerp(a.xyz, b.xyz, f4_splat(0.5f)), bulge, kept),
            radius);
}

bool smooth_stems(plant *p, arena *memory)
{
    const uint32_t stem_room = p->stem_count + MAX_KNOTS,
                   node_room = 2 * p->node_count + MAX_KNOTS * KNOT_NODES;
    plant_stem *stems = ARENA_NEW(memory, plant_stem, stem_room);
    plant_node *nodes = ARENA_NEW(memory, plant_node, node_room);
    if (!stems || !nodes) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const uint32_t segments = p->stems[i].node_count - 1;
        for (uint32_t n = 0; n < segments; n += 4)
            split_segments(nodes + count, plant_foot(p, i), n, segments - 1);
        stems[i] = p->stems[i];
        stems[i].first_node = count;
        stems[i].node_count = 2 * segments + 1;
        count += stems[i].node_count;
        nodes[count - 1] = *plant_tip(p, i);
    }
    p->stems = stems;
    p->nodes = nodes;
    p->node_count = count;
    p->stem_room = stem_room;
    p->node_room = node_room;
    return true;
}
