/* Builds the tree from the top down, by cutting the box of the triangles' centres in the middle.
 * Every cut falls on a multiple of four, so that every pack is full. */
#include "geometry/surface/bvh.h"

#include "geometry/surface/triangle.h"

/* Below this depth, runs are halved by count, which ends within BVH_MAX_DEPTH on any mesh. */
enum { SPATIAL_DEPTH = BVH_MAX_DEPTH - 14 };

enum { CORNERS_AHEAD = 1024, POSITIONS_AHEAD = 128 }; /* triangles */

/* A range of items. An item is twice the centre of a triangle's box, and then its number. */
typedef struct run {
    uint32_t first, count;
} run;

typedef struct builder {
    triangle_mesh mesh;
    f32x4 *items;
    bvh_node *nodes;
    bvh_pack *packs;
    uint32_t node_count;
    double area;
} builder;

static f32x4 item_for(triangle_mesh mesh, uint32_t triangle)
{
    const uint32_t *corners = mesh.corners + 3 * (size_t)triangle;
    box3 box = {mesh.positions[corners[0]], mesh.positions[corners[0]]};
    box = box3_add(box3_add(box, mesh.positions[corners[1]]), mesh.positions[corners[2]]);
    vec3 center = v3_add(box.min, box.max);
    return (f32x4){center.x, center.y, center.z, (float)triangle};
}

/* Returns the axis along which the centres spread most. */
static uint32_t widest_axis(const f32x4 *items, uint32_t count, float *middle)
{
    f32x4 low = items[count - 1], high = low;
    for (uint32_t i = 0; i + 4 <= count; i += 4) {
        const f32x4 *four = items + i;
        low = f4_min(low, f4_min(f4_min(four[0], four[1]), f4_min(four[2], four[3])));
        high = f4_max(high, f4_max(f4_max(four[0], four[1]), f4_max(four[2], four[3])));
    }
    f32x4 size = high - low;
    uint32_t axis = size[1] > size[0];
    axis = size[2] > size[axis] ? 2 : axis;
    *middle = low[axis] + 0.5f * size[axis];
    return axis;
}

static void swap_items(f32x4 *a, f32x4 *b)
{
    f32x4 kept = *a;
    *a = *b;
    *b = kept;
}

/* The item that lies farthest along the axis in the direction of `sign`. */
static f32x4 *outermost(f32x4 *items, uint32_t count, uint32_t axis, float sign)
{
    uint32_t found = 0;
    float most = sign * items[0][axis];
    for (uint32_t i = 1; i < count; i++) {
        float along = sign * items[i][axis];
        found = along > most ? i : found;
        most = max_f(along, most);
    }
    return items + found;
}

static uint32_t half_in_packs(uint32_t count)
{
    return (count + 7) / 8 * 4;
}

/* Reorders more than four items into two parts, and returns the size of the first. */
static uint32_t cut_in_space(f32x4 *items, uint32_t count)
{
    float middle;
    uint32_t axis = widest_axis(items, count, &middle), below = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool is_below = items[i][axis] < middle;
        swap_items(items + i, items + below); /* always, as a branch would be guessed wrong */
        below += is_below;
    }
    if (below == 0) return half_in_packs(count);

    /* Four packs or fewer are cut evenly, to share one node. */
    uint32_t cut =
        count <= 16 ? half_in_packs(count) : clamp_u((below + 2) & ~3u, 4, (count - 1) & ~3u);
    for (; below > cut; below--) swap_items(outermost(items, below, axis, 1.0f), items + below - 1);
    for (; below < cut; below++) {
        swap_items(outermost(items + below, count - below, axis, -1.0f), items + below);
    }
    return cut;
}

ALWAYS_INLINE f32x4 distance_squared(vec3x4 a, vec3x4 b)
{
    return v3x4_dot(v3x4_minus(a, b), v3x4_minus(a, b));
}

ALWAYS_INLINE vec3x4 gather(triangle_mesh mesh, const uint32_t triangles[4], uint32_t corner)
{
    vec3 p[4];
    for (uint32_t i = 0; i < 4; i++) p[i] = mesh.positions[mesh.corners[3 * triangles[i] + corner]];
    return (vec3x4){{p[0].x, p[1].x, p[2].x, p[3].x},
                    {p[0].y, p[1].y, p[2].y, p[3].y},
                    {p[0].z, p[1].z, p[2].z, p[3].z}};
}

ALWAYS_INLINE float least_of(f32x4 a, f32x4 b, f32x4 c)
{
    return f4_least(f4_min(a, f4_min(b, c)))[0];
}

static box3 fill_pack(builder *build, run r)
{
    bvh_pack *pack = build->packs + r.first / 4;
    uint32_t triangles[4];
    for (uint32_t lane = 0; lane < 4; lane++) {
        triangles[lane] = (uint32_t)build->items[r.first + min_u(lane, r.count - 1)][3];
    }
    memcpy(pack->triangles, triangles, sizeof triangles);
    vec3x4 a = gather(build->mesh, triangles, 0), b = gather(build->mesh, triangles, 1);
    vec3x4 c = gather(build->mesh, triangles, 2);

    f32x4 ab = distance_squared(a, b), bc = distance_squared(b, c);
    i32x4 from_b = bc > ab, from_c = distance_squared(c, a) > f4_max(ab, bc);
    pack->a = v3x4_select(from_c, c, v3x4_select(from_b, b, a));
    pack->b = v3x4_select(from_c, a, v3x4_select(from_b, c, b));
    pack->c = v3x4_select(from_c, b, v3x4_select(from_b, a, c));

    double areas[4];
    for (uint32_t lane = 0; lane < 4; lane++) {
        vec3 normal;
        areas[lane] =
            triangle_measure(v3x4_lane(a, lane), v3x4_lane(b, lane), v3x4_lane(c, lane), &normal);
        v3x4_set_lane(&pack->normal, lane, normal);
    }
    for (uint32_t lane = 0; lane < r.count; lane++) build->area += areas[lane];
    return (box3){
        {least_of(a.x, b.x, c.x), least_of(a.y, b.y, c.y), least_of(a.z, b.z, c.z)},
        {-least_of(-a.x, -b.x, -c.x), -least_of(-a.y, -b.y, -c.y), -least_of(-a.z, -b.z, -c.z)}};
}

/* Cuts the largest run until there are four, or all fit a pack. Returns how many there are. */
static uint32_t split_in_four(builder *b, run runs[4], uint32_t depth)
{
    uint32_t count = 1;
    for (; count < 4; count++) {
        run *largest = runs;
        for (uint32_t i = 1; i < count; i++) {
            if (runs[i].count > largest->count) largest = runs + i;
        }
        if (largest->count <= 4) break;
        uint32_t cut = depth < SPATIAL_DEPTH
                           ? cut_in_space(b->items + largest->first, largest->count)
                           : half_in_packs(largest->count);
        runs[count] = (run){largest->first + cut, largest->count - cut};
        largest->count = cut;
    }
    return count;
}

/* Neighbours in space are far apart in a large mesh's arrays. So their corners are asked for while
 * a run is still being cut, and their positions when it has become smaller. */
ALWAYS_INLINE void fetch_ahead(const builder *b, run r, uint32_t parent_count)
{
    const bool corners = r.count <= CORNERS_AHEAD && parent_count > CORNERS_AHEAD,
               positions = r.count <= POSITIONS_AHEAD && parent_count > POSITIONS_AHEAD;
    for (uint32_t i = r.first; (corners || positions) && i < r.first + r.count; i++) {
        const uint32_t *triangle = b->mesh.corners + 3 * (size_t)(uint32_t)b->items[i][3];
        if (corners) {
            __builtin_prefetch(triangle);
        } else {
            for (int n = 0; n < 3; n++) __builtin_prefetch(b->mesh.positions + triangle[n]);
        }
    }
}

static box3 add_node(builder *b, run whole, uint32_t depth)
{
    bvh_node *node = b->nodes + b->node_count++;
    run runs[4] = {whole};
    uint32_t count = split_in_four(b, runs, depth);
    box3 around = BOX3_EMPTY;
    for (uint32_t lane = 0; lane < 4; lane++) {
        box3 box = BOX3_EMPTY;
        if (runs[lane].count > 4) {
            node->children[lane] = b->node_count;
            fetch_ahead(b, runs[lane], whole.count);
            box = add_node(b, runs[lane], depth + 1);
        } else {
            node->children[lane] = BVH_PACK | runs[lane].first / 4;
            if (lane < count) box = fill_pack(b, runs[lane]);
        }
        v3x4_set_lane(&node->min, lane, box.min);
        v3x4_set_lane(&node->max, lane, box.max);
        around = (box3){v3_min(around.min, box.min), v3_max(around.max, box.max)};
    }
    return around;
}

bool surface_build(surface *s, triangle_mesh mesh, arena *memory)
{
    uint32_t pack_count = (mesh.triangle_count + 3) / 4;
    arena scratch = {0};
    builder b = {.mesh = mesh};
    b.packs = ARENA_NEW(memory, bvh_pack, pack_count);
    /* Only a node that holds nothing but packs has fewer than four children, and it has two. */
    b.nodes = ARENA_NEW(memory, bvh_node, pack_count * 2 / 3 + 1);
    b.items = ARENA_NEW(&scratch, f32x4, mesh.triangle_count);
    bool ok = b.packs && b.nodes && b.items;
    if (ok) {
        for (uint32_t i = 0; i < mesh.triangle_count; i++) b.items[i] = item_for(mesh, i);
        box3 bounds = add_node(&b, (run){0, mesh.triangle_count}, 0);
        *s = (surface){mesh, bounds, (float)b.area, b.nodes, b.packs};
    }
    arena_free(&scratch);
    return ok;
}
