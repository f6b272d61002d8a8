/* The arrays of one level, filled a vertex at a time. Vertices are added in parts, which record the
 * stem or organ that they belong to, so that wind data can be encoded afterwards (wind/wind.h). */
#pragma once

#include "base/arena.h"
#include "base/vec4.h"
#include "midori.h"

#include <assert.h>

#define NO_SOURCE UINT32_MAX

/* Metres from a face to its back. On the same points, Godot's automatic levels would delete both
 * and Blender would drop one. */
#define BACK_GAP 1e-4f

typedef struct vertex {
    vec3 position, normal, tangent;
    float handedness;
    vec2 uv;
    vec3 color;
    float distance; /* metres along the plant from its root */
} vertex;

/* Four vertices, one to a lane. */
typedef struct quad {
    vec3x4 position, normal, tangent;
    f32x4 handedness, u, v;
    vec3x4 color;
    f32x4 distance;
} quad;

/* Four vertices of foliage, in order around their edge. A triangle repeats its last. */
typedef struct patch {
    uint32_t corners[4];
} patch;

typedef enum part_kind {
    PART_WOOD,    /* a stem, or one ring of a stem that is held to a host */
    PART_FOLIAGE, /* an organ, or a card that stands for several */
    PART_MODEL,   /* the twigs, or the leaves, of a modelled sprig */
    PART_IMPOSTOR /* one plane of it */
} part_kind;

/* Consecutive vertices that belong to one piece of the plant. */
typedef struct mesh_part {
    part_kind kind;
    uint32_t stem;   /* that it is, or grows on */
    uint32_t source; /* on a host: the ring's node, the organ, or NO_SOURCE for merged organs */
    vec3 root, axis, normal;
    float length, distance; /* the distance is that of its root */
    uint32_t first_vertex, vertex_count;
    uint32_t back_offset; /* from each vertex to its copy on the back face; 0 without one */
    uint32_t cell;        /* of foliage: the kit's card that it shows */
} mesh_part;

typedef struct mesh_size {
    uint64_t vertices, triangles;
} mesh_size;

typedef struct mesh_capacity {
    mesh_size size;
    uint32_t parts, submeshes;
} mesh_capacity;

typedef struct mesh {
    float *positions, *normals, *tangents, *uv[MIDORI_MAX_UV_SETS], *colors;
    uint32_t *indices;
    uint16_t *joints; /* these two are NULL unless it is skinned */
    float *weights;
    midori_twig *twigs;
    uint32_t twig_count;
    midori_submesh *submeshes;
    uint32_t vertex_count, index_count, submesh_count;
    mesh_capacity capacity;

    /* These are in scratch memory, and are not published. */
    float *distances;
    mesh_part *parts;
    patch *patches; /* kept only for the level that impostors are baked from */
    uint32_t part_count, patch_count;
    mesh_part *twig_parts; /* the card that each instance of each twig stands for, in order */
    uint32_t lost_cards;   /* that were planned, but found no room beside an obstacle */
} mesh;

/* Makes only the first UV set. False if memory runs out. */
bool mesh_begin(mesh *m, mesh_capacity capacity, arena *memory, arena *scratch);

/* Gives a back to every face that was added since the mesh had these counts. A back looks the other
 * way but keeps the front's normals, which a double-sided material would flip. */
void mesh_add_backs(mesh *m, uint32_t first_vertex, uint32_t first_index);

/* Counts a back for each vertex from `first_vertex` on, once those have been written. */
void mesh_count_backs(mesh *m, uint32_t first_vertex);

/* Closes a solid whose vertices were the last added: its foot, rings of `sides`, and its tip. */
void mesh_join_rings(mesh *m, uint32_t foot, uint32_t sides);

/* Makes a submesh of what was added since the last one, if anything was. */
void mesh_end_submesh(mesh *m, uint32_t material);

/* Points the level's arrays and counts at the mesh. */
void mesh_publish(const mesh *m, midori_level *level);

/* Makes a part of the vertices from part.first_vertex to the last one added. */
ALWAYS_INLINE void mesh_end_part(mesh *m, mesh_part part)
{
    assert(m->part_count < m->capacity.parts);
    part.vertex_count = m->vertex_count - part.first_vertex;
    m->parts[m->part_count++] = part;
}

ALWAYS_INLINE void mesh_add_vertex(mesh *m, const vertex *v)
{
    assert(m->vertex_count < m->capacity.size.vertices);
    size_t i = m->vertex_count++;
    memcpy(m->positions + 3 * i, &v->position, sizeof(vec3));
    memcpy(m->normals + 3 * i, &v->normal, sizeof(vec3));
    f4_store(m->tangents + 4 * i, (f32x4){v->tangent.x, v->tangent.y, v->tangent.z, v->handedness});
    memcpy(m->uv[0] + 2 * i, &v->uv, sizeof(vec2));
    f4_store(m->colors + 4 * i, (f32x4){v->color.x, v->color.y, v->color.z, 1.0f});
    m->distances[i] = v->distance;
}

/* Where the next vertex goes, for code that holds its vectors in SIMD lanes. It is a copy of the
 * mesh's pointers, which stores cannot alias. */
typedef struct vertex_cursor {
    float *position, *normal, *tangent, *color, *uv, *distance;
} vertex_cursor;

/* Adds `count` vertices, which the cursor must then write. */
ALWAYS_INLINE vertex_cursor mesh_add_vertices(mesh *m, uint32_t count)
{
    assert(m->vertex_count + count <= m->capacity.size.vertices);
    size_t i = m->vertex_count;
    m->vertex_count += count;
    return (vertex_cursor){m->positions + 3 * i, m->normals + 3 * i, m->tangents + 4 * i,
                           m->colors + 4 * i,    m->uv[0] + 2 * i,   m->distances + i};
}

ALWAYS_INLINE f32x4 lanes(vec3 v)
{
    return (f32x4){v.x, v.y, v.z, 0.0f};
}

/* The last lane of each vector is 0. The tangent's handedness and the alpha become 1. */
ALWAYS_INLINE void cursor_write(vertex_cursor *to, f32x4 position, f32x4 normal, f32x4 tangent,
                                vec2 uv, f32x4 color, float distance)
{
    const f32x4 last = {-0.0f, -0.0f, -0.0f, 1.0f}; /* adding -0 changes no bit */
    f4_store(to->position, position);
    f4_store(to->normal, normal);
    f4_store(to->tangent, tangent + last);
    f4_store(to->color, color + last);
    memcpy(to->uv, &uv, sizeof uv);
    *to->distance = distance;
    *to = (vertex_cursor){to->position + 3, to->normal + 3, to->tangent + 4,
                          to->color + 4,    to->uv + 2,     to->distance + 1};
}

/* Returns their indices, which must then be written. */
ALWAYS_INLINE uint32_t *mesh_add_triangles(mesh *m, uint32_t count)
{
    assert(m->index_count / 3 + count <= m->capacity.size.triangles);
    m->index_count += 3 * count;
    return m->indices + m->index_count - 3 * (size_t)count;
}

/* One store for each: a memcpy from a temporary array would stall on store forwarding. */
ALWAYS_INLINE void write_triangle(uint32_t *to, uint32_t a, uint32_t b, uint32_t c)
{
    to[0] = a;
    to[1] = b;
    to[2] = c;
}

ALWAYS_INLINE void mesh_add_triangle(mesh *m, uint32_t a, uint32_t b, uint32_t c)
{
    write_triangle(mesh_add_triangles(m, 1), a, b, c);
}

/* Counter-clockwise. */
ALWAYS_INLINE void mesh_add_patch(mesh *m, patch p)
{
    const uint32_t *c = p.corners;
    mesh_add_triangle(m, c[0], c[1], c[2]);
    if (c[3] != c[2]) mesh_add_triangle(m, c[0], c[2], c[3]);
    if (m->patches) m->patches[m->patch_count++] = p;
}

static inline vec3 mesh_position(const mesh *m, uint32_t index)
{
    assert(index < m->vertex_count);
    return v3_load(m->positions + 3 * (size_t)index);
}

/* A vertex that has been written, for changing it. */
typedef struct vertex_parts {
    vec3 *position, *normal, *tangent, *color;
    vec2 *uv;
} vertex_parts;

static inline vertex_parts mesh_vertex_parts(const mesh *m, size_t index)
{
    assert(index < m->vertex_count);
    return (vertex_parts){(vec3 *)m->positions + index, (vec3 *)m->normals + index,
                          (vec3 *)(m->tangents + 4 * index), (vec3 *)(m->colors + 4 * index),
                          (vec2 *)m->uv[0] + index};
}
