/* The terrain sampled on a square grid, whose first and last rows and columns lie on the tile's
 * edges. Row 0 is at the least z. */
#pragma once

#include "terrain/terrain.h"

/* A square of the tile. */
typedef struct tile_window {
    vec2 center;
    float size;
} tile_window;

typedef struct heightfield {
    uint32_t side;
    float size;
    double origin_x, origin_z; /* its centre in the world, in sizes: a whole tile's numbers */
    float *heights;
    vec2 range;     /* of the heights: least (x) and greatest (y) */
    uint8_t *masks; /* grass, moss, wetness, cracks */
    uint8_t *litter;
    /* At most one of these: unit normals, or as a map's RGBA with green toward -z. */
    vec3 *normals;
    uint8_t *normal_map;
} heightfield;

typedef enum heightfield_use { SAMPLE_FOR_MAPS, SAMPLE_FOR_MESH, SAMPLE_FOR_MASKS } heightfield_use;

/* Samples a window, or the whole tile if `window` is NULL. False if memory runs out. */
bool heightfield_make(heightfield *s, const terrain *t, const tile_window *window, uint32_t side,
                      heightfield_use use, uint32_t threads, arena *memory);

/* Worked out from the tile's number, so that both tiles at an edge get the same bits. */
static inline double heightfield_world(const heightfield *s, double origin, uint32_t index)
{
    return (origin + ((double)index / (s->side - 1) - 0.5)) * s->size;
}

/* Each column's x in the world. NULL if memory runs out. */
static inline double *heightfield_columns(const heightfield *s, arena *memory)
{
    double *xs = ARENA_NEW(memory, double, s->side);
    for (uint32_t i = 0; xs && i < s->side; i++) xs[i] = heightfield_world(s, s->origin_x, i);
    return xs;
}

/* ---- lookup.c: these read the heightfield of a whole tile, at points within it ---- */

#define NO_GROUND 3e38f /* higher than any */

/* Measured from the tile's centre. */
typedef struct tile_points {
    uint32_t count;
    float x[BATCH_POINTS], z[BATCH_POINTS];
} tile_points;

/* The lower of the two ways that its cell could be cut into triangles. */
float heightfield_height(const heightfield *s, vec2 at);

/* A height that no part of each disc is under, however the cells are cut, and exact on a plane.
 * Without `radii` they are points. */
void heightfield_lowest(float *lowest, const heightfield *s, const tile_points *centers,
                        const float *radii);

/* Rise over run, in the cell that holds each point. */
void heightfield_slopes(float *slopes, const heightfield *s, const tile_points *at);

/* Rise over run along X and along Z, between points `reach` > 0 either side, within the tile. */
vec2 heightfield_rise(const heightfield *s, vec2 at, float reach);

/* ---- mesh.c ---- */

/* A grid of `side` vertices over a window of the heightfield. Its UVs span the window, with V along
 * +Z. A heightfield made SAMPLE_FOR_MESH must be that very grid, and then its masks go in uv[1] and
 * the colours. False if memory runs out. */
bool heightfield_mesh(midori_level *level, const heightfield *s, tile_window window, uint32_t side,
                      arena *memory);
