/* Rays, by Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): corners are
 * sheared into the ray's frame, where two triangles cannot disagree about the edge they share. */
#include "geometry/surface/bvh.h"

#include <float.h>

/* Boxes grow by this share of the farthest corner's distance, to cover the shear's rounding. */
#define BOX_SLACK 1e-6f
#define PLANE_SLACK 64.0f /* times that, since a thin triangle's normal is inexact */
/* A smaller part of a direction is taken as this, so that its inverse is finite. */
#define MIN_PART 1e-20f
/* Below this cosine, a triangle's plane is a poor guide to where the ray meets it. */
#define GRAZING 0.01f

/* A ray's course along one axis. */
typedef struct course {
    float origin, inverse;
    float slack; /* of the side of a box that it enters by; the other side has the opposite */
    size_t enter, leave; /* those sides, as bytes from a node's start */
} course;

typedef struct ray {
    vec3 origin, direction;
    course courses[3];
    float slack;
} ray;

ALWAYS_INLINE course course_along(size_t axis, float origin, float part, float slack)
{
    const float inverse = 1.0f / (fabsf(part) > MIN_PART ? part : MIN_PART);
    const size_t swap = (inverse < 0.0f) * offsetof(bvh_node, max), low = axis * sizeof(f32x4);
    return (course){origin, inverse, -copysignf(slack, inverse), low + swap,
                    low + offsetof(bvh_node, max) - swap};
}

ALWAYS_INLINE ray make_ray(const surface *s, vec3 origin, vec3 direction)
{
    vec3 farthest = v3_max(v3_sub(s->bounds.max, origin), v3_sub(origin, s->bounds.min));
    float slack = BOX_SLACK * max_f(farthest.x, max_f(farthest.y, farthest.z));
    return (ray){origin,
                 direction,
                 {course_along(0, origin.x, direction.x, slack),
                  course_along(1, origin.y, direction.y, slack),
                  course_along(2, origin.z, direction.z, slack)},
                 slack};
}

/* Four corners in the ray's frame, where it runs along z from the origin. */
ALWAYS_INLINE vec3x4 shear(const ray *r, const vec3x4 *corners)
{
    const float d[3] = {r->direction.x, r->direction.y, r->direction.z};
    const f32x4 seen[3] = {corners->x - r->origin.x, corners->y - r->origin.y,
                           corners->z - r->origin.z};
    uint32_t z = fabsf(d[1]) > fabsf(d[0]);
    z = fabsf(d[2]) > fabsf(d[z]) ? 2 : z;
    const uint32_t x = (z + 1) % 3, y = (z + 2) % 3;
    return (vec3x4){seen[x] - seen[z] * (d[x] / d[z]), seen[y] - seen[z] * (d[y] / d[z]),
                    seen[z] * (1.0f / d[z])};
}

/* Its sign is exact, as the products are. */
static double edge_side(vec3 from, vec3 to)
{
    return (double)from.x * to.y - (double)from.y * to.x;
}

/* False if the ray stays well to one side of all four planes, as most near a surface do. */
ALWAYS_INLINE bool meets_a_plane(const bvh_pack *pack, const ray *r, float reach)
{
    f32x4 start = v3x4_dot(pack->normal, v3x4_minus(v3x4_splat(r->origin), pack->a));
    f32x4 end = start + v3x4_dot(pack->normal, v3x4_splat(r->direction)) * reach;
    float slack = PLANE_SLACK * r->slack;
    return lane_bits((f4_min(start, end) <= slack) & (f4_max(start, end) >= -slack));
}

ALWAYS_INLINE void search_pack(const bvh_pack *pack, const ray *r, surface_hit *best)
{
    if (!meets_a_plane(pack, r, best->distance)) return;
    vec3x4 a4 = shear(r, &pack->a), b4 = shear(r, &pack->b), c4 = shear(r, &pack->c);
    /* Rounding may turn a side to zero, but never to the other sign. */
    f32x4 u4 = b4.x * c4.y - b4.y * c4.x, v4 = c4.x * a4.y - c4.y * a4.x;
    f32x4 w4 = a4.x * b4.y - a4.y * b4.x;
    uint32_t lanes =
        lane_bits((f4_min(u4, f4_min(v4, w4)) >= 0.0f) | (f4_max(u4, f4_max(v4, w4)) <= 0.0f));
    while (lanes) {
        uint32_t lane = take_lowest(&lanes), triangle = pack->triangles[lane];
        vec3 a = v3x4_lane(a4, lane), b = v3x4_lane(b4, lane), c = v3x4_lane(c4, lane);
        double u = edge_side(b, c), v = edge_side(c, a), w = edge_side(a, b), sum = u + v + w;
        if (sum == 0.0 || ((u < 0.0 || v < 0.0 || w < 0.0) && (u > 0.0 || v > 0.0 || w > 0.0))) {
            continue;
        }
        /* The plane is the more exact where the corners are far away. */
        vec3 normal = v3x4_lane(pack->normal, lane);
        float cosine = v3_dot(normal, r->direction);
        float distance = fabsf(cosine) > GRAZING
                             ? v3_dot(normal, v3_sub(v3x4_lane(pack->a, lane), r->origin)) / cosine
                             : (float)((u * a.z + v * b.z + w * c.z) / sum);
        if (!(distance >= 0.0f && distance <= best->distance)) continue;
        if (distance == best->distance && triangle > best->triangle) continue;
        *best =
            (surface_hit){v3_step(r->origin, r->direction, distance), normal, distance, triangle};
    }
}

/* Narrows the stretch of the ray that is inside each box by one pair of its sides. */
ALWAYS_INLINE void clip(const bvh_node *node, const course *c, f32x4 *enter, f32x4 *leave)
{
    const f32x4 *near = (const f32x4 *)((const char *)node + c->enter),
                *far = (const f32x4 *)((const char *)node + c->leave);
    *enter = f4_max(*enter, (*near - c->origin + c->slack) * c->inverse);
    *leave = f4_min(*leave, (*far - c->origin - c->slack) * c->inverse);
}

WIDE_KERNEL static bool cast_ray(const surface *s, vec3 origin, vec3 direction, float reach,
                                 surface_hit *hit)
{
    const ray r = make_ray(s, origin, direction);
    surface_hit best = {.distance = min_f(reach, FLT_MAX), .triangle = UINT32_MAX};
    bvh_queue queue;
    queue.count = 0;
    for (uint32_t child = 0;;) {
        if (child & BVH_PACK) {
            search_pack(s->packs + (child & ~BVH_PACK), &r, &best);
        } else {
            const bvh_node *node = s->nodes + child;
            f32x4 enter = f4_splat(0.0f), leave = f4_splat(best.distance);
            for (int axis = 0; axis < 3; axis++) clip(node, &r.courses[axis], &enter, &leave);
            uint32_t lanes = lane_bits(enter <= leave);
            if (lanes) {
                child = bvh_descend(&queue, node, lanes, enter);
                continue;
            }
        }
        if (!bvh_resume(&queue, best.distance, &child)) break;
    }
    if (best.triangle == UINT32_MAX) return false;
    *hit = best;
    return true;
}

bool surface_ray(const surface *s, vec3 origin, vec3 direction, float reach, surface_hit *hit)
{
    return cast_ray(s, origin, direction, reach, hit);
}
