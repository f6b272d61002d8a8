#include "geometry/obstacle.h"

#define THINNEST_BOX 1e-3f /* metres, so that each face has area */

enum { BOX_CORNERS = 8, BOX_TRIANGLES = 12, MAX_CROSSINGS = 64 };

bool obstacle_add_boxes(obstacle *o, const box3 *given, uint32_t count, arena *memory)
{
    /* The bits of a corner's number say whether it is at the far end of x, y and z. */
    static const uint8_t faces[3 * BOX_TRIANGLES] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
                                                     0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                                     0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    if (!count) return true;
    box3 *boxes = ARENA_NEW(memory, box3, count);
    vec3 *positions = ARENA_NEW(memory, vec3, (size_t)BOX_CORNERS * count), *position = positions;
    uint32_t *corners = ARENA_NEW(memory, uint32_t, COUNT_OF(faces) * count), *corner = corners;
    surface *s = ARENA_NEW(memory, surface, 1);
    if (memory->failed) return false;
    for (uint32_t i = 0; i < count; i++) {
        vec3 low = v3_min(given[i].min, given[i].max), high = v3_max(given[i].min, given[i].max);
        float least = THINNEST_BOX * max_f(1.0f, 1e-3f * v3_length(low));
        low = v3_min(low, v3_sub(high, v3(least, least, least)));
        boxes[i] = (box3){low, high};
        for (int n = 0; n < BOX_CORNERS; n++)
            *position++ =
                v3(n & 1 ? high.x : low.x, n & 2 ? high.y : low.y, n & 4 ? high.z : low.z);
        for (size_t n = 0; n < COUNT_OF(faces); n++) *corner++ = BOX_CORNERS * i + faces[n];
    }
    o->boxes = boxes;
    o->box_count = count;
    o->parts[o->part_count++] = (placed_surface){s, .turn = {1.0f, 0.0f}};
    triangle_mesh mesh = {positions, corners, BOX_CORNERS * count, BOX_TRIANGLES * count};
    return surface_build(s, mesh, memory);
}

static vec3 own_direction(const placed_surface *s, vec3 direction)
{
    return turned_level(direction, (vec2){s->turn.x, -s->turn.y});
}

static vec3 own_point(const placed_surface *s, vec3 point)
{
    return own_direction(s, v3_sub(point, s->position));
}

/* Most questions are about places well away from a surface, and end here. */
static bool is_within_reach(const placed_surface *s, vec3 own, float reach)
{
    const box3 *b = &s->surface->bounds;
    vec3 gap = v3_sub(own, v3_min(v3_max(own, b->min), b->max));
    return v3_dot(gap, gap) <= reach * reach;
}

bool obstacle_nearest(const obstacle *o, vec3 point, float reach, surface_hit *hit)
{
    bool found = false;
    for (const placed_surface *s = o->parts; s < o->parts + o->part_count; s++) {
        vec3 own = own_point(s, point);
        if (!is_within_reach(s, own, reach) || !surface_nearest(s->surface, own, reach, hit))
            continue;
        hit->normal = turned_level(v3_unit_or(v3_sub(own, hit->position), hit->normal), s->turn);
        hit->position = placed_point(s, hit->position);
        reach = hit->distance;
        found = true;
    }
    return found;
}

bool obstacle_ray(const obstacle *o, vec3 origin, vec3 direction, float reach, surface_hit *hit)
{
    bool found = false;
    for (const placed_surface *s = o->parts; s < o->parts + o->part_count; s++) {
        vec3 own = own_point(s, origin), along = own_direction(s, direction);
        if (!is_within_reach(s, v3_step(own, along, 0.5f * reach), 0.51f * reach) ||
            !surface_ray(s->surface, own, along, reach, hit))
            continue;
        float facing = v3_dot(hit->normal, along) > 0.0f ? -1.0f : 1.0f;
        hit->normal = turned_level(v3_scale(hit->normal, facing), s->turn);
        hit->position = v3_step(origin, direction, hit->distance);
        reach = hit->distance;
        found = true;
    }
    return found;
}

bool obstacle_parts(const obstacle *o, vec3 from, vec3 to, surface_hit *hit)
{
    surface_hit unwanted;
    return obstacle_ray(o, from, v3_unit(v3_sub(to, from)), v3_distance(from, to),
                        hit ? hit : &unwanted);
}

static bool is_in_a_box(const obstacle *o, vec3 point)
{
    for (const box3 *b = o->boxes; b < o->boxes + o->box_count; b++) {
        if (point.x > b->min.x && point.x < b->max.x && point.y > b->min.y && point.y < b->max.y &&
            point.z > b->min.z && point.z < b->max.z)
            return true;
    }
    return false;
}

bool obstacle_touches_box(const obstacle *o, oriented_box box)
{
    for (int i = 0; i < 3; i++) box.half_sizes[i] += o->margin;
    float reach = v3_length(v3_load(box.half_sizes));
    for (const placed_surface *s = o->parts; s < o->parts + o->part_count; s++) {
        oriented_box own = box;
        own.center = own_point(s, box.center);
        if (!is_within_reach(s, own.center, reach)) continue;
        for (int i = 0; i < 3; i++) own.axes[i] = own_direction(s, box.axes[i]);
        if (surface_touches_box(s->surface, &own)) return true;
    }
    return is_in_a_box(o, box.center);
}

bool obstacle_touches_bounds(const obstacle *o, box3 bounds)
{
    vec3 half = v3_scale(box3_size(bounds), 0.5f);
    return obstacle_touches_box(o, (oriented_box){box3_center(bounds),
                                                  {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                                  {half.x, half.y, half.z}});
}

bool obstacle_touches_rod(const obstacle *o, vec3 from, vec3 to, float radius)
{
    vec3 along = v3_unit(v3_sub(to, from)), side = v3_perpendicular(along);
    return obstacle_touches_box(o, (oriented_box){v3_lerp(from, to, 0.5f),
                                                  {along, side, v3_cross(along, side)},
                                                  {0.5f * v3_distance(from, to), radius, radius}});
}

bool obstacle_touches_triangle(const obstacle *o, const vec3 corners[3])
{
    for (const placed_surface *s = o->parts; s < o->parts + o->part_count; s++) {
        const vec3 own[3] = {own_point(s, corners[0]), own_point(s, corners[1]),
                             own_point(s, corners[2])};
        if (surface_touches_triangle(s->surface, own, o->margin)) return true;
    }
    return is_in_a_box(o, corners[0]);
}

bool obstacle_encloses(const obstacle *o, vec3 point)
{
    /* Askew, so that none runs along an edge of a building. */
    static const vec3 ways[] = {{0.13f, 1.0f, 0.07f},
                                {1.0f, 0.11f, 0.23f},
                                {-1.0f, 0.17f, -0.29f},
                                {-0.19f, 0.13f, 1.0f},
                                {0.31f, 0.07f, -1.0f}};
    const float everywhere = 1e9f;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        vec3 way = v3_unit(ways[i]), from = point;
        uint32_t crossings = 0;
        for (surface_hit hit;
             crossings < MAX_CROSSINGS && obstacle_ray(o, from, way, everywhere, &hit); crossings++)
            from = v3_step(hit.position, way, 0.1f * o->margin);
        if (crossings % 2 == 0) return false;
    }
    return true;
}
