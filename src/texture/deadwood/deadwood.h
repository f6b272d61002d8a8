/* The maps of dead wood, of cut and broken ends, and of the soil on torn-up roots. */
#pragma once

#include "base/random.h"
#include "texture/maps.h"

/* The weathered surface is a strip, one tile of bark wide, that wraps around a stem. Up the strip
 * the bark comes away. These places on it are in tiles from its foot, where the bark is whole. */
enum { STRIP_TILES = 4 };
#define STRIP_PATCHY 0.75f /* half of the bark is left */
#define STRIP_BARE 2.7f    /* only scraps */
#define STRIP_END 3.9f

/* The ends' maps are two squares. The left holds a sawn face, and the right torn fibres. */
#define SAWN_RADIUS 0.47f /* of the square's side, to the outside of the bark */

typedef enum deadwood_surface {
    DEADWOOD_WEATHERED,
    DEADWOOD_ENDS,
    DEADWOOD_SOIL,
    DEADWOOD_SURFACES
} deadwood_surface;

typedef struct deadwood_look {
    const char *name;      /* of its material */
    vec3 color;            /* about the mean of its map; linear */
    uint32_t across, down; /* squares in its maps */
} deadwood_look;

extern const deadwood_look deadwood_looks[DEADWOOD_SURFACES];

/* Paints one surface in squares of this side. `bark_color` is the linear mean of the bark's colour
 * map. False if memory runs out. */
bool deadwood_paint(midori_image maps[MAP_COUNT], deadwood_surface surface, uint32_t side,
                    const midori_image bark[MAP_COUNT], vec3 bark_color, uint32_t threads,
                    arena *memory);
