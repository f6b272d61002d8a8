/* The nearest point of a surface. Distances are squared, and offsets run from the surface to the
 * query, which keeps their precision far from the origin. */
#include "geometry/surface/bvh.h"

#include <float.h>

typedef struct nearest {
    float distance2;
    uint32_t triangle, lane;
    const bvh_pack *pack;
    vec3 offset;
} nearest;

ALWAYS_INLINE f32x4 gap(f32x4 min, f32x4 max, f32x4 at)
{
    return f4_max(f4_max(min - at, at - max), f4_splat(0.0f));
}

/* `from_start` is the query, seen from the start of the edge. */
ALWAYS_INLINE f32x4 share_along(vec3x4 edge, vec3x4 from_start)
{
    return v3x4_dot(from_start, edge) / v3x4_dot(edge, edge);
}

ALWAYS_INLINE vec3x4 offset_from_edge(vec3x4 edge, vec3x4 from_start)
{
    f32x4 share = f4_min(f4_max(share_along(edge, from_start), f4_splat(0.0f)), f4_splat(1.0f));
    return v3x4_step(from_start, edge, -share);
}

ALWAYS_INLINE i32x4 is_inward(vec3x4 edge, vec3x4 from_start, vec3x4 normal)
{
    return v3x4_dot(v3x4_cross(edge, from_start), normal) >= 0.0f;
}

ALWAYS_INLINE void search_pack(const bvh_pack *pack, vec3x4 point, nearest *best)
{
    vec3x4 from_a = v3x4_minus(point, pack->a), normal = pack->normal;
    f32x4 height = v3x4_dot(from_a, normal);
    if (!lane_bits(height * height <= best->distance2)) return;

    vec3x4 from_b = v3x4_minus(point, pack->b), from_c = v3x4_minus(point, pack->c);
    vec3x4 ab = v3x4_minus(pack->b, pack->a), bc = v3x4_minus(pack->c, pack->b);
    vec3x4 ca = v3x4_minus(pack->a, pack->c);
    i32x4 beside_ab = ~is_inward(ab, from_a, normal);
    /* Whatever is over a triangle is also alongside its longest edge. Beyond the tip of a sliver,
     * the three sides alone would be decided by rounding. */
    f32x4 share = share_along(ab, from_a);
    i32x4 over = ~beside_ab & is_inward(bc, from_b, normal) & is_inward(ca, from_c, normal) &
                 (share >= 0.0f) & (share <= 1.0f);

    /* The angles at the longest edge are acute, so from beyond it no other edge is nearer. */
    vec3x4 off_bc = offset_from_edge(bc, from_b), off_ca = offset_from_edge(ca, from_c);
    vec3x4 offset =
        v3x4_select(v3x4_dot(off_bc, off_bc) < v3x4_dot(off_ca, off_ca), off_bc, off_ca);
    offset = v3x4_select(beside_ab, offset_from_edge(ab, from_a), offset);
    offset = v3x4_select(over, v3x4_scale(normal, height), offset);

    f32x4 distance2 = v3x4_dot(offset, offset);
    f32x4 least = f4_least(distance2);
    for (uint32_t lanes = lane_bits((distance2 == least) & (least <= best->distance2)); lanes;) {
        uint32_t lane = take_lowest(&lanes), triangle = pack->triangles[lane];
        if (least[0] == best->distance2 && triangle > best->triangle) continue;
        *best = (nearest){least[0], triangle, lane, pack, v3x4_lane(offset, lane)};
    }
}

WIDE_KERNEL static bool find_nearest(const surface *s, vec3 point, float reach, surface_hit *hit)
{
    const vec3x4 at = v3x4_splat(point);
    nearest best = {.distance2 = min_f(reach * reach, FLT_MAX), .triangle = UINT32_MAX};
    bvh_queue queue;
    queue.count = 0;
    for (uint32_t child = 0;;) {
        if (child & BVH_PACK) {
            search_pack(s->packs + (child & ~BVH_PACK), at, &best);
        } else {
            const bvh_node *node = s->nodes + child;
            vec3x4 gaps = {gap(node->min.x, node->max.x, at.x), gap(node->min.y, node->max.y, at.y),
                           gap(node->min.z, node->max.z, at.z)};
            f32x4 distances2 = v3x4_dot(gaps, gaps);
            uint32_t lanes = lane_bits(distances2 <= best.distance2);
            if (lanes) {
                child = bvh_descend(&queue, node, lanes, distances2);
                continue;
            }
        }
        if (!bvh_resume(&queue, best.distance2, &child)) break;
    }
    if (!best.pack) return false;
    *hit = (surface_hit){v3_sub(point, best.offset), v3x4_lane(best.pack->normal, best.lane),
                         sqrtf(best.distance2), best.triangle};
    return true;
}

bool surface_nearest(const surface *s, vec3 point, float reach, surface_hit *hit)
{
    return find_nearest(s, point, reach, hit);
}
