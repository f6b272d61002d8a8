/* A host's triangles, and questions about them. No answer depends on their winding, or on whether
 * they close. Every query is safe from any thread, and gives the same bits on every platform. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

#include <stdbool.h>

/* In the host's own coordinates. All are finite, and every triangle has area. */
typedef struct triangle_mesh {
    const vec3 *positions;
    const uint32_t *corners; /* three for each triangle */
    uint32_t vertex_count, triangle_count;
} triangle_mesh;

typedef struct surface {
    triangle_mesh mesh;
    box3 bounds;
    float area;
    const struct bvh_node *nodes; /* the root is first */
    const struct bvh_pack *packs;
} surface;

enum { SURFACE_MAX_TRIANGLES = 1 << 24 }; /* the builder numbers them in floats */

/* Borrows the mesh, which has at least one triangle. False if memory runs out. */
bool surface_build(surface *s, triangle_mesh mesh, arena *memory);

typedef struct surface_hit {
    vec3 position;
    vec3 normal; /* the triangle's own, of unit length, by its winding */
    float distance;
    uint32_t triangle; /* of the mesh */
} surface_hit;

/* The nearest point, if there is one within `reach`. */
bool surface_nearest(const surface *s, vec3 point, float reach, surface_hit *hit);

/* The first triangle met, from either side, within `reach` along a unit direction. No ray slips
 * between two triangles that share an edge. */
bool surface_ray(const surface *s, vec3 origin, vec3 direction, float reach, surface_hit *hit);

/* `axes` are of unit length and at right angles. A half size may be 0. A query is
 * quickest if the last axis is the one that points away from the surface. */
typedef struct oriented_box {
    vec3 center, axes[3];
    float half_sizes[3];
} oriented_box;

/* Whether any triangle touches the solid box. */
bool surface_touches_box(const surface *s, const oriented_box *box);

/* The same, but quickest if the box hovers over a surface that faces along `away`. */
bool surface_touches_box_over(const surface *s, const oriented_box *box, const vec3 *away);

/* Whether any triangle comes within `margin` of this one. It may say so of one a little farther. */
bool surface_touches_triangle(const surface *s, const vec3 corners[3], float margin);

/* The mesh as it is drawn: smooth, but split along creases. */
typedef struct shaded_mesh {
    triangle_mesh mesh;
    const vec3 *normals;
} shaded_mesh;

/* The result lies in `scratch`, among larger working arrays, so copy what is to be kept. */
bool surface_shade(shaded_mesh *out, const surface *s, arena *scratch);
