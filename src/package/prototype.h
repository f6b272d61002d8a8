/* What a layer scatters: an asset whose every level is one mesh with one material, in the
 * package's vertex layout. */
#pragma once

#include "kit/kit.h"
#include "mesh/asset.h"
#include "scatter/scatter.h"
#include "scene/scene.h"

enum { MAX_PROTOTYPE_IMAGES = 2 * MAP_COUNT }; /* its own maps, and its impostor's */

typedef struct prototype {
    const patch_layer *layer;
    const char *stem; /* of its files' names */
    random_key key;
    const midori_asset *plant; /* of a layer that names a species */

    midori_asset asset; /* a level whose limit is too low is missing */
    box3 bounds[COVER_LEVELS];
    footprint footprint;
    midori_buffer glbs[COVER_LEVELS], pngs[MAX_PROTOTYPE_IMAGES];
    uint32_t png_count;
} prototype;

typedef struct prototype_request {
    uint32_t limits[COVER_LEVELS];                 /* triangles */
    uint32_t texture_side, solid_side, trunk_side; /* for herbs; rocks; thick logs, and species */
    const kit *card_atlas;                         /* planned and painted, if any layer has cards */
    bool mossy;                                    /* whether moss grows on rocks and logs */
    bool wind_in_color, wants_files;
    uint32_t threads;
} prototype_request;

/* The fewest triangles that a level of this layer can have. */
uint32_t prototype_least_triangles(const patch_layer *layer);

/* Set the first four members and zero the rest. The first limit must be enough for a level. False
 * if memory runs out. Free it whether or not this succeeds. A rock or a log gets only its meshes,
 * which are all that the scatter waits for. */
bool prototype_make(prototype *p, const prototype_request *request);

/* Paints and writes those of the prototypes that are of `kind`, a rock or a log. */
bool prototypes_finish_solids(prototype *all, uint32_t count, cover_kind kind,
                              const prototype_request *request);
void prototype_free(prototype *p);

/* One level as its file holds it. The scene borrows from `scratch`. */
scene prototype_arrange(const prototype *p, uint32_t index, bool wind_in_color, arena *scratch);
