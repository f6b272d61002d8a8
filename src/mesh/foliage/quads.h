/* Writes pieces of foliage that have four corners, which most do: flat cards and modelled leaves.
 * Their fronts, their backs and the light on their undersides are all made in one pass. */
#pragma once

#include "base/block.h"
#include "mesh/foliage/undersides.h"

/* What a quad shows at each of its corners. */
typedef struct quad_picture {
    vec2 front[4], back[4];
    f32x4 shades[4]; /* multiply its colour */
} quad_picture;

/* Corners go counter-clockwise. */
typedef struct quad_block {
    block_floats positions[4 * 3];
    block_floats normals[4 * 3]; /* of any length */
    block_floats distances[4];
    block_floats side[3], face[3]; /* unit: along its picture's rows, and out of its front */
    f32x4 colors[BLOCK_ITEMS];     /* with an alpha of 1 */
    const quad_picture *pictures[BLOCK_ITEMS];
    size_t count;
} quad_block;

typedef struct quad_writer {
    mesh *mesh;
    uint32_t first_vertex;
    uint32_t back_offset; /* 0 if they have no backs */
    underside underside;
} quad_writer;

/* At most `count` quads are to be the next things that the mesh is given. */
quad_writer quads_begin(mesh *m, uint32_t count, bool two_faced, underside u);

/* Until quads_end, the mesh counts only their fronts' vertices. This spoils the block. */
void quads_add(const quad_writer *w, quad_block *q);

void quads_end(const quad_writer *w);

static inline f32x4 quad_color(vec3 color)
{
    return (f32x4){color.x, color.y, color.z, 1.0f};
}

static inline f32x4 quad_shade(float shade)
{
    return quad_color(v3(shade, shade, shade));
}
