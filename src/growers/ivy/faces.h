/* The room in front of the host's triangles: a box around each, less what lies behind a fence.
 * Whatever stays in a room is clear, with no search of the host. Each is measured when it is first
 * needed, and then serves every step and leaf on that triangle. */
#pragma once

#include "base/maths4.h"
#include "geometry/surface/fence.h"

/* One side of a triangle. The rest is set only if it has room. */
typedef struct host_face {
    uint32_t triangle;
    vec3 up; /* of any length */
    bool has_room;
    box3 bounds;
    fence fence;
} host_face;

/* It tells a triangle's sides apart. No wall is likely to face at right angles to it. */
#define FACE_SIDE v3(0.48f, 0.8f, 0.36f)

enum { FACE_SLOTS = 16384, KEPT_FACES = 4096 };

/* What a face is found to be does not depend on what is kept here. */
typedef struct face_cache {
    const surface *host;
    float margin;   /* metres around a triangle that its room takes in */
    float flatness; /* metres by which the host there may rise above its plane */
    float ground;   /* rooms end at this height */
    bool is_useful; /* false on a rough or finely cut host, which is quicker to search */
    uint32_t newest;
    uint16_t slots[FACE_SLOTS]; /* by triangle and side: where in `faces` it last was */
    host_face faces[KEPT_FACES];
} face_cache;

/* NULL if memory runs out. Lengths are as in the cache. */
face_cache *face_cache_create(const surface *host, float margin, float flatness, float ground,
                              arena *memory);

/* Replaces the oldest face, and returns its place. */
uint16_t face_measure(face_cache *cache, uint32_t triangle, vec3 normal);

/* The side of the triangle that `normal` points out of. It is valid until the next call. */
ALWAYS_INLINE const host_face *face_of(face_cache *cache, uint32_t triangle, vec3 normal)
{
    const uint32_t side = v3_dot(normal, FACE_SIDE) > 0.0f;
    uint16_t *slot = &cache->slots[(2 * triangle + side) % FACE_SLOTS];
    const host_face *kept = &cache->faces[*slot];
    if (kept->triangle != triangle || !(v3_dot(kept->up, normal) > 0.0f))
        *slot = face_measure(cache, triangle, normal);
    return &cache->faces[*slot];
}

/* For each plane of the fence, how far a direction leads away from it. */
ALWAYS_INLINE f32x4 face_rises(const host_face *face, vec3 direction)
{
    return v3x4_dot(face->fence.normals, v3x4_splat(direction));
}

/* Likewise, how far a point is in front of it. */
ALWAYS_INLINE f32x4 face_heights(const host_face *face, vec3 point)
{
    return face_rises(face, point) - face->fence.levels;
}

/* Whether the room's bounds hold all that is within `reach` of the point. */
ALWAYS_INLINE bool face_surrounds(const host_face *face, vec3 point, float reach)
{
    const vec3 gaps = v3_min(v3_sub(point, face->bounds.min), v3_sub(face->bounds.max, point));
    return min_f(gaps.x, min_f(gaps.y, gaps.z)) > reach;
}

ALWAYS_INLINE bool face_holds_box(const host_face *face, const oriented_box *box)
{
    if (!face->has_room) return false;
    f32x4 lowest = face_heights(face, box->center);
    for (int i = 0; i < 3; i++)
        lowest -= f4_magnitude(face_rises(face, box->axes[i])) * box->half_sizes[i];
    return lane_bits(lowest > 0.0f) == 0xF &&
           face_surrounds(face, box->center, v3_length(v3_load(box->half_sizes)));
}
