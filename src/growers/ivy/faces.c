#include "growers/ivy/faces.h"

#include "base/random.h"

#define ROUNDING 1e-6f /* of a height, over the coordinates that it comes from */
/* Margins across. Too little grows on a smaller triangle to repay the search. */
#define SMALLEST_FACE 0.9f
#define INSIDE 0.25f /* margins over a triangle's middle: a point that its room should hold */

enum { PROBES = 24, SMOOTH_PROBES = 20 };

static bool find_room(host_face *face, const face_cache *cache, vec3 a, vec3 b, vec3 c)
{
    box3 room = box3_add(box3_add((box3){a, a}, b), c);
    const vec3 size = box3_size(room), margin = v3(cache->margin, cache->margin, cache->margin);
    if (v3_dot(size, size) < square(SMALLEST_FACE * cache->margin)) return false;
    room = (box3){v3_sub(room.min, margin), v3_add(room.max, margin)};
    room.min.y = max_f(room.min.y, cache->ground);
    const box3 *host = &cache->host->bounds;
    const vec3 farthest = v3_add(v3_max(host->max, v3_scale(host->min, -1.0f)), margin);
    const float slack = ROUNDING * (farthest.x + farthest.y + farthest.z);
    const vec3 up = v3_unit_or(face->up, VEC3_UP), slacks = {slack, slack, slack};
    const vec3 middle = v3_scale(v3_add(a, v3_add(b, c)), 1.0f / 3.0f);
    const fence_site site = {room, middle, up, v3_step(middle, up, INSIDE * cache->margin),
                             cache->flatness};
    face->bounds = (box3){v3_add(room.min, slacks), v3_sub(room.max, slacks)};
    if (slack > cache->flatness || !surface_fence(&face->fence, cache->host, &site)) return false;
    face->fence.levels += slack;
    return true;
}

uint16_t face_measure(face_cache *cache, uint32_t triangle, vec3 normal)
{
    const triangle_mesh *m = &cache->host->mesh;
    const uint32_t *corners = m->corners + 3 * (size_t)triangle;
    const vec3 a = m->positions[corners[0]], b = m->positions[corners[1]],
               c = m->positions[corners[2]];
    const vec3 across = v3_cross(v3_sub(b, a), v3_sub(c, a));
    cache->newest = (cache->newest + 1) % KEPT_FACES;
    host_face *face = &cache->faces[cache->newest];
    face->triangle = triangle;
    face->up = v3_scale(across, v3_dot(across, normal) < 0.0f ? -1.0f : 1.0f);
    face->has_room = find_room(face, cache, a, b, c);
    return (uint16_t)cache->newest;
}

/* Whether most triangles have a side that two planes fence. Elsewhere rooms are cramped, and cost
 * more than the searches that they save. */
static bool is_smooth(face_cache *cache)
{
    uint32_t smooth = 0;
    for (uint32_t i = 0; i < PROBES; i++) {
        const uint32_t triangle = (uint32_t)(hash_mix(i) % cache->host->mesh.triangle_count);
        bool has_smooth_side = false;
        for (int side = -1; side <= 1 && !has_smooth_side; side += 2) {
            const host_face *face = face_of(cache, triangle, v3_scale(FACE_SIDE, (float)side));
            has_smooth_side = face->has_room && face->fence.planes <= 2;
        }
        smooth += has_smooth_side;
    }
    return smooth >= SMOOTH_PROBES;
}

face_cache *face_cache_create(const surface *host, float margin, float flatness, float ground,
                              arena *memory)
{
    face_cache *cache = ARENA_NEW(memory, face_cache, 1);
    if (!cache) return NULL;
    cache->host = host;
    cache->margin = margin;
    cache->flatness = flatness;
    cache->ground = ground;
    /* Every slot starts at a face that matches nothing, so the others need not be cleared. */
    cache->newest = 0;
    memset(cache->slots, 0, sizeof cache->slots);
    cache->faces[0] = (host_face){.triangle = UINT32_MAX};
    cache->is_useful = is_smooth(cache);
    return cache;
}
