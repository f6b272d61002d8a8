/* A tree of boxes, four to a node, over triangles packed four to a leaf: one to a SIMD lane. */
#pragma once

#include "base/block.h"
#include "base/maths4.h"
#include "geometry/surface/surface.h"

enum {
    BVH_MAX_DEPTH = 40,
    BVH_STACK_SIZE = 3 * BVH_MAX_DEPTH + 4 /* each level leaves at most three children waiting */
};

/* Set in a child that is a pack, not a node. */
#define BVH_PACK 0x80000000u

/* An unused lane has an inside-out box, which no query reaches. */
typedef struct bvh_node {
    vec3x4 min, max;
    uint32_t children[4];
} bvh_node;

/* The longest edge runs from a to b. The last pack is filled up with repeats. */
typedef struct bvh_pack {
    vec3x4 a, b, c, normal;
    uint32_t triangles[4];
} bvh_pack;

/* The least lane, in every lane. */
ALWAYS_INLINE f32x4 f4_least(f32x4 a)
{
    a = f4_min(a, F4_SHUFFLE(a, a, 1, 0, 3, 2));
    return f4_min(a, F4_SHUFFLE(a, a, 2, 3, 0, 1));
}

/* The children that reach into the box from `min` to `max`. */
ALWAYS_INLINE uint32_t bvh_lanes_in(const bvh_node *node, vec3x4 min, vec3x4 max)
{
    return lane_bits((node->min.x <= max.x) & (node->max.x >= min.x) & (node->min.y <= max.y) &
                     (node->max.y >= min.y) & (node->min.z <= max.z) & (node->max.z >= min.z));
}

/* Children that wait their turn, each with the least distance that anything in it can have. */
typedef struct bvh_queue {
    uint32_t children[BVH_STACK_SIZE];
    float distances[BVH_STACK_SIZE];
    uint32_t count;
} bvh_queue;

/* Returns the nearest child among `lanes`, which is not empty, and queues the others. */
ALWAYS_INLINE uint32_t bvh_descend(bvh_queue *queue, const bvh_node *node, uint32_t lanes,
                                   f32x4 distances)
{
    uint32_t nearest = take_lowest(&lanes);
    while (lanes) {
        uint32_t lane = take_lowest(&lanes);
        uint32_t farther = distances[lane] < distances[nearest] ? nearest : lane;
        nearest ^= lane ^ farther;
        queue->children[queue->count] = node->children[farther];
        queue->distances[queue->count++] = distances[farther];
    }
    return node->children[nearest];
}

/* The last child queued that is still within `limit`. */
ALWAYS_INLINE bool bvh_resume(bvh_queue *queue, float limit, uint32_t *child)
{
    while (queue->count) {
        if (queue->distances[--queue->count] <= limit) {
            *child = queue->children[queue->count];
            return true;
        }
    }
    return false;
}
