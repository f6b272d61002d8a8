#include "geometry/surface/fence.h"

#include "geometry/surface/bvh.h"

#include <float.h>

enum { MOST_NODES = 48, MOST_PACKS = 40 };

/* Lists the packs that reach into the region, and returns how many there are: over MOST_PACKS, if
 * it gave up. Every child is written and only then counted, as a branch would be guessed wrong. */
ALWAYS_INLINE uint32_t list_packs(uint32_t packs[MOST_PACKS + 4], const surface *s, box3 region)
{
    const vec3x4 min = v3x4_splat(region.min), max = v3x4_splat(region.max);
    uint32_t nodes[MOST_NODES + 4], node_count = 1, pack_count = 0;
    nodes[0] = 0;
    for (uint32_t i = 0; i < node_count; i++) {
        if (node_count > MOST_NODES || pack_count > MOST_PACKS) return MOST_PACKS + 1;
        const bvh_node *node = s->nodes + nodes[i];
        const uint32_t met = bvh_lanes_in(node, min, max);
        for (uint32_t lane = 0; lane < 4; lane++) {
            const uint32_t child = node->children[lane], is_pack = child / BVH_PACK;
            nodes[node_count] = packs[pack_count] = child & ~BVH_PACK;
            pack_count += met >> lane & is_pack;
            node_count += met >> lane & (is_pack ^ 1);
        }
    }
    return pack_count;
}

ALWAYS_INLINE f32x4 highest_of(vec3x4 a, vec3x4 b, vec3x4 c, vec3x4 up)
{
    return f4_max(v3x4_dot(a, up), f4_max(v3x4_dot(b, up), v3x4_dot(c, up)));
}

ALWAYS_INLINE bool is_behind(const fence *f, const bvh_pack *pack, uint32_t lane)
{
    return lane_bits(highest_of(v3x4_splat(v3x4_lane(pack->a, lane)),
                                v3x4_splat(v3x4_lane(pack->b, lane)),
                                v3x4_splat(v3x4_lane(pack->c, lane)), f->normals) < f->levels);
}

/* Lists the triangles that rise above the first plane, as four times the pack, plus the lane. */
ALWAYS_INLINE uint32_t list_rising(uint32_t *rising, const fence *f, const surface *s,
                                   const uint32_t *packs, uint32_t pack_count)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < pack_count; i++) {
        const bvh_pack *pack = s->packs + packs[i];
        uint32_t lanes = lane_bits(highest_of(pack->a, pack->b, pack->c, f->normals) >= f->levels);
        while (lanes) rising[count++] = 4 * packs[i] + take_lowest(&lanes);
    }
    return count;
}

WIDE_KERNEL static bool build_fence(fence *f, const surface *s, const fence_site *site)
{
    uint32_t packs[MOST_PACKS + 4], rising[4 * MOST_PACKS];
    const uint32_t pack_count = list_packs(packs, s, site->region);
    if (pack_count > MOST_PACKS) return false;
    *f = (fence){v3x4_splat(site->up), f4_splat(v3_dot(site->foot, site->up) + site->gap), 1};
    const uint32_t count = list_rising(rising, f, s, packs, pack_count);
    /* Each new plane is the one that leaves most room over the foot. */
    for (;; f->planes++) {
        float most_room = -FLT_MAX, level = 0.0f;
        vec3 normal = {0};
        for (uint32_t i = 0; i < count; i++) {
            const bvh_pack *pack = s->packs + rising[i] / 4;
            const uint32_t lane = rising[i] % 4;
            if (is_behind(f, pack, lane)) continue;
            if (f->planes == 4) return false;
            const vec3 own = v3x4_lane(pack->normal, lane), a = v3x4_lane(pack->a, lane);
            const vec3 up =
                v3_scale(own, v3_dot(own, v3_sub(site->inside, a)) < 0.0f ? -1.0f : 1.0f);
            const float room = v3_dot(up, v3_sub(site->foot, a));
            if (room <= most_room) continue;
            most_room = room;
            normal = up;
            level = highest_of(pack->a, pack->b, pack->c, v3x4_splat(up))[lane] + site->gap;
        }
        if (most_room == -FLT_MAX) return true;
        v3x4_set_lane(&f->normals, f->planes, normal);
        f->levels[f->planes] = level;
    }
}

bool surface_fence(fence *out, const surface *s, const fence_site *site)
{
    return build_fence(out, s, site);
}
