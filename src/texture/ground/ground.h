/* The maps of a patch's ground, rocks and logs: each a colour, a normal and an ORM map. */
#pragma once

#include "base/random.h"
#include "recipe/patch/patch.h"
#include "texture/atlas/canvas.h"

#define GROUND_TILE_SIZE 1.25f /* metres that a tiling map spans */
#define LOG_BARK_SHARE 0.75f   /* of its maps' width; the rest holds the end of the log */

#define SURFACE_MAPS (MAP_ORM + 1) /* they have the first so many kinds */

typedef enum ground_cover { GROUND_SOIL, GROUND_MOSS, GROUND_LITTER, GROUND_COVERS } ground_cover;

extern const char *const ground_cover_names[GROUND_COVERS];

/* The maps are sized for canvas_paint if `stamped`, and otherwise for bark_paint. Returns the
 * pixels to paint into, which are NULL if memory runs out. */
canvas surface_maps_begin(midori_image maps[MAP_COUNT], uint32_t side, bool stamped, arena *memory);

/* The mean colour of that map, in sRGB. */
vec3 ground_color(const nature_patch *recipe, ground_cover cover);

/* These are false if memory runs out. */
bool ground_paint(midori_image maps[MAP_COUNT], const nature_patch *recipe, ground_cover cover,
                  uint32_t side, uint32_t threads, arena *memory);

/* Pale, for vertex colours to tint. */
bool solid_paint(midori_image maps[MAP_COUNT], cover_kind kind, bool mossy, uint32_t side,
                 random_key key, uint32_t threads, arena *memory);

/* The maps of a solid at half the side of `whole`, for much less than painting them takes. */
bool solid_halve(midori_image maps[MAP_COUNT], const midori_image whole[MAP_COUNT], arena *memory);
