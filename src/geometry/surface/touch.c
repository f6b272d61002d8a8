/* Boxes and triangles against triangles, by the separating axes of Akenine-Möller, "Fast 3D
 * Triangle-Box Overlap Testing" (2001). The way that the surface faces is tried before them: it
 * alone clears most boxes that hover. */
#include "geometry/surface/bvh.h"

#define ROUNDING 1e-6f /* of a height, over the coordinates that it comes from */

/* A box, and the height of its lowest point along `up`. */
typedef struct hovering {
    const oriented_box *box;
    vec3x4 up;
    f32x4 lowest;
} hovering;

typedef struct probe {
    vec3x4 center, axes[3], half;
} probe;

ALWAYS_INLINE vec3x4 in_box_frame(const probe *p, vec3x4 a)
{
    return (vec3x4){v3x4_dot(a, p->axes[0]), v3x4_dot(a, p->axes[1]), v3x4_dot(a, p->axes[2])};
}

ALWAYS_INLINE vec3x4 magnitudes(vec3x4 a)
{
    return (vec3x4){f4_magnitude(a.x), f4_magnitude(a.y), f4_magnitude(a.z)};
}

/* Whether the span of a and b meets the span of `radius` about zero. */
ALWAYS_INLINE i32x4 spans_meet(f32x4 a, f32x4 b, f32x4 radius)
{
    return (f4_min(a, b) <= radius) & (f4_max(a, b) >= -radius);
}

ALWAYS_INLINE i32x4 meets_on_box_axis(f32x4 a, f32x4 b, f32x4 c, f32x4 half)
{
    return (f4_min(a, f4_min(b, c)) <= half) & (f4_max(a, f4_max(b, c)) >= -half);
}

/* On the three axes at right angles to both the edge and an axis of the box. */
ALWAYS_INLINE i32x4 meets_across_edge(vec3x4 from, vec3x4 to, vec3x4 opposite, vec3x4 half)
{
    vec3x4 edge = v3x4_minus(to, from), size = magnitudes(edge);
    vec3x4 near = v3x4_cross(edge, from), far = v3x4_cross(edge, opposite);
    return spans_meet(near.x, far.x, half.y * size.z + half.z * size.y) &
           spans_meet(near.y, far.y, half.z * size.x + half.x * size.z) &
           spans_meet(near.z, far.z, half.x * size.y + half.y * size.x);
}

WIDE_KERNEL static bool pack_touches_box(const bvh_pack *pack, const oriented_box *box)
{
    const probe *p =
        &(probe){v3x4_splat(box->center),
                 {v3x4_splat(box->axes[0]), v3x4_splat(box->axes[1]), v3x4_splat(box->axes[2])},
                 v3x4_splat(v3_load(box->half_sizes))};
    vec3x4 a = v3x4_minus(pack->a, p->center), b = v3x4_minus(pack->b, p->center);
    vec3x4 c = v3x4_minus(pack->c, p->center);
    i32x4 meets = meets_on_box_axis(v3x4_dot(a, p->axes[2]), v3x4_dot(b, p->axes[2]),
                                    v3x4_dot(c, p->axes[2]), p->half.z);
    if (!lane_bits(meets)) return false;

    f32x4 radius = v3x4_dot(magnitudes(in_box_frame(p, pack->normal)), p->half);
    meets &= f4_magnitude(v3x4_dot(a, pack->normal)) <= radius;
    if (!lane_bits(meets)) return false;

    a = in_box_frame(p, a);
    b = in_box_frame(p, b);
    c = in_box_frame(p, c);
    meets &=
        meets_on_box_axis(a.x, b.x, c.x, p->half.x) & meets_on_box_axis(a.y, b.y, c.y, p->half.y);
    if (!lane_bits(meets)) return false;

    return lane_bits(meets & meets_across_edge(a, b, c, p->half) &
                     meets_across_edge(b, c, a, p->half) & meets_across_edge(c, a, b, p->half));
}

ALWAYS_INLINE bool pack_touches(const bvh_pack *pack, const void *shape)
{
    const hovering *h = shape;
    const f32x4 highest = f4_max(v3x4_dot(pack->a, h->up),
                                 f4_max(v3x4_dot(pack->b, h->up), v3x4_dot(pack->c, h->up)));
    return lane_bits(highest >= h->lowest) && pack_touches_box(pack, h->box);
}

/* Whether `touches` holds for any pack that reaches into the box from `min` to `max`. */
ALWAYS_INLINE bool any_pack(const surface *s, vec3x4 min, vec3x4 max,
                            bool (*touches)(const bvh_pack *, const void *), const void *shape)
{
    uint32_t stack[BVH_STACK_SIZE];
    size_t count = 0;
    for (const bvh_node *node = s->nodes;; node = s->nodes + stack[--count]) {
        uint32_t lanes = bvh_lanes_in(node, min, max);
        while (lanes) {
            const uint32_t child = node->children[take_lowest(&lanes)];
            if (!(child & BVH_PACK)) {
                stack[count++] = child;
            } else if (touches(s->packs + (child & ~BVH_PACK), shape)) {
                return true;
            }
        }
        if (!count) return false;
    }
}

WIDE_KERNEL static bool touches_box(const surface *s, const oriented_box *box, const vec3 *away)
{
    /* The last lanes are the box's height along `away`, and half of its depth. */
    const vec3 up = *away, c = box->center;
    const f32x4 middle = {c.x, c.y, c.z, v3_dot(c, up)};
    f32x4 half = {0};
    for (uint32_t i = 0; i < 3; i++) {
        const vec3 axis = box->axes[i];
        half +=
            f4_magnitude((f32x4){axis.x, axis.y, axis.z, v3_dot(axis, up)}) * box->half_sizes[i];
    }
    const f32x4 low = middle - half, high = middle + half;
    const float slack = ROUNDING * f4_sum(f4_magnitude(middle) + half);
    const hovering h = {box, v3x4_splat(up), f4_splat(low[3] - slack)};
    return any_pack(s, v3x4_splat(v3(low[0], low[1], low[2])),
                    v3x4_splat(v3(high[0], high[1], high[2])), pack_touches, &h);
}

bool surface_touches_box(const surface *s, const oriented_box *box)
{
    return touches_box(s, box, &box->axes[2]);
}

bool surface_touches_box_over(const surface *s, const oriented_box *box, const vec3 *away)
{
    return touches_box(s, box, away);
}

/* Its first corner is the origin of the rest. */
typedef struct triangle_probe {
    vec3x4 origin, b, c, normal;
    float margin;
} triangle_probe;

/* The lanes in which no gap wider than the margin shows along an axis, of any length. */
ALWAYS_INLINE i32x4 meets_on(vec3x4 axis, const triangle_probe *p, const vec3x4 other[3])
{
    f32x4 b = v3x4_dot(axis, p->b), c = v3x4_dot(axis, p->c), zero = f4_splat(0.0f);
    f32x4 u = v3x4_dot(axis, other[0]), v = v3x4_dot(axis, other[1]), w = v3x4_dot(axis, other[2]);
    f32x4 gap = f4_max(f4_min(u, f4_min(v, w)) - f4_max(zero, f4_max(b, c)),
                       f4_min(zero, f4_min(b, c)) - f4_max(u, f4_max(v, w)));
    return gap <= f4_sqrt(v3x4_dot(axis, axis)) * p->margin + 1e-15f;
}

static bool pack_touches_triangle(const bvh_pack *pack, const void *shape)
{
    const triangle_probe *p = shape;
    const vec3x4 other[3] = {v3x4_minus(pack->a, p->origin), v3x4_minus(pack->b, p->origin),
                             v3x4_minus(pack->c, p->origin)};
    i32x4 meets = meets_on(pack->normal, p, other) & meets_on(p->normal, p, other);
    const vec3x4 own_edges[3] = {p->b, p->c, v3x4_minus(p->c, p->b)};
    for (int i = 0; i < 3 && lane_bits(meets); i++) {
        vec3x4 edge = v3x4_minus(other[(i + 1) % 3], other[i]);
        meets &= meets_on(v3x4_cross(edge, pack->normal), p, other) &
                 meets_on(v3x4_cross(own_edges[i], p->normal), p, other);
        for (int j = 0; j < 3; j++) meets &= meets_on(v3x4_cross(edge, own_edges[j]), p, other);
    }
    return lane_bits(meets);
}

bool surface_touches_triangle(const surface *s, const vec3 corners[3], float margin)
{
    vec3 b = v3_sub(corners[1], corners[0]), c = v3_sub(corners[2], corners[0]);
    const triangle_probe p = {v3x4_splat(corners[0]), v3x4_splat(b), v3x4_splat(c),
                              v3x4_splat(v3_unit(v3_cross(b, c))), margin};
    vec3 slack = v3(margin, margin, margin);
    vec3 min = v3_sub(v3_min(corners[0], v3_min(corners[1], corners[2])), slack);
    vec3 max = v3_add(v3_max(corners[0], v3_max(corners[1], corners[2])), slack);
    return any_pack(s, v3x4_splat(min), v3x4_splat(max), pack_touches_triangle, &p);
}
