/* The ground as a mesh, and as one picture of its covers blended by the masks. */
#pragma once

#include "nature/package.h"

/* A grid of `side` vertices over a window of the survey, which its UVs span with V along +Z. A
 * survey that has normals must be that very grid, and its masks go in uv[1] and the colours. */
bool ground_mesh(midori_level *level, const survey *s, tile_window window, uint32_t side,
                 arena *memory);

/* RGBA8 for each of the survey's samples, from the maps of each ground_cover. Without `maps` and
 * `normals`, the covers' mean colours are blended instead. */
bool ground_bake(const package *p, const survey *s, const surface_maps *maps, uint8_t *albedo,
                 uint8_t *normals, uint32_t threads);

/* Darkens a baked albedo about the foot of everything that stands on it. */
bool ground_shade(const package *p, tile_window window, uint8_t *albedo, uint32_t side,
                  arena *scratch);
