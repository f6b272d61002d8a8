/* The wind pass. The mesher records the stem or organ that each vertex belongs to, and its distance
 * from the root. An encoder turns that into the UV sets, colours or textures that a shader reads
 * (docs/wind.md). To add a layout, write its encoder and give it a row in wind.c. */
#pragma once

#include "mesh/asset.h"
#include "mesh/mesh.h"
#include "plant/plant.h"

typedef enum wind_layout {
    WIND_AS_ASKED = MIDORI_WIND_AUTO, /* the asset's info.wind, or hinges for a plant on a host */
    WIND_UV = MIDORI_WIND_UV,
    WIND_COLOR = MIDORI_WIND_COLOR,
    WIND_PIVOT_PAINTER = MIDORI_WIND_PIVOT_PAINTER,
    WIND_BONES = MIDORI_WIND_BONES,
    WIND_HINGES,       /* each ring and leaf moves within the room that its host leaves it */
    WIND_GROUND_COVER, /* a phase for each card, and stiffness that falls with height */
    WIND_GROUND_RIGID  /* the same layout, for what does not move */
} wind_layout;

typedef struct wind_pass {
    midori_asset *asset;
    const plant *plant; /* NULL if the meshes have no parts */
    box3 bounds;        /* of the plant */
    mesh *levels;       /* finest first */
    uint32_t level_count;
    arena *scratch;
} wind_pass;

/* Adds the layout's data to each level. False if memory runs out. */
bool wind_encode(const wind_pass *pass, wind_layout layout);

/* The same, with the UV sets in `memory`. WIND_UV changes nothing else, so threads may each encode
 * their own levels. */
bool wind_encode_into(const wind_pass *pass, wind_layout layout, arena *memory);

/* Replaces the colours of a finished level of ground cover by its wind data, for shaders that read
 * it there, and sets `mean` to the mean of the colours that it displaces. */
bool wind_into_ground_colors(midori_level *level, float height, float mean[3], arena *memory);
