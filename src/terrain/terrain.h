/* The ground of one tile, as fields over the world's x and z: its height, and the
 * masks of what covers it. docs/nature-package.md has the formulas. */
#pragma once

#include "terrain/canopy.h"
#include "terrain/drifts.h"
#include "terrain/ground_image.h"

typedef enum terrain_noise {
    NOISE_MOUND,
    NOISE_RELIEF,
    NOISE_MOSS,
    NOISE_CUSHION,
    NOISE_WARP_X,
    NOISE_WARP_Z,
    HEIGHT_NOISES, /* those before it shape the ground */
    NOISE_GRASS = HEIGHT_NOISES,
    NOISE_WETNESS,
    NOISE_LITTER,
    TERRAIN_NOISES
} terrain_noise;

typedef struct terrain {
    const nature_patch *recipe;
    bool tiled;
    double tile_x, tile_z;
    ground_image heightmap;
    height_span span;     /* the heights that the heightmap's values span */
    ground_image footing; /* black where a mesh of the ground has a hole; or without values */
    const ground_image *own_masks; /* for each of the recipe's */
    canopy canopy;                 /* empty without a forest */

    /* Set by terrain_begin. */
    double center_x, center_z;
    float half, fade;                         /* metres */
    const patch_layer *grass, *moss, *litter; /* the first of each, or NULL */
    noise noises[TERRAIN_NOISES];
    drift_gate gates[TERRAIN_NOISES]; /* of the mounds, the wetness and the three layers */
    bool uses[TERRAIN_NOISES];
} terrain;

/* Set `recipe` and the tile, read any heightmap, and then call this. */
void terrain_begin(terrain *t);

bool terrain_read_heightmap(terrain *t, const midori_nature_options *o, arena *memory,
                            midori_error *error);

/* The ground may be a mesh instead, which brings its own place and heights. */
bool ground_file_is_mesh(ground_file file);
bool terrain_read_mesh(terrain *t, ground_file file, arena *memory, midori_error *error);

/* An image without values, laid over `extent` of the world, or over the tile if that is NULL. */
ground_image terrain_place_image(const terrain *t, const float *extent, top_row top);

/* The noise of some drifts. `kind` seeds it, and for a layer is its cover_kind. */
noise drift_noise(const nature_patch *recipe, const patch_drifts *drifts, uint32_t kind);

/* Fits a gate to a coverage. A lone patch gets exactly that coverage. Tiles share one gate so that
 * they meet, and get it on average. */
drift_gate terrain_fit_gate(const terrain *t, const noise *n, float coverage, float softness);

/* The fade toward the tile's edges, along one axis, at a distance from its centre. */
float terrain_fade(const terrain *t, double from_center);

/* The coarse and the fine pattern of cracks. Each caches the last cell that was asked for. */
typedef struct crack_cells {
    worley coarse, fine;
} crack_cells;

crack_cells terrain_crack_cells(const terrain *t);

/* `warp` is the two warp noises there. Not clamped. */
float terrain_crack_with(const terrain *t, crack_cells *cells, double x, double z, vec2 warp);
void terrain_crack_at_each(float *cracks, const terrain *t, const world_points *at);

/* What a height is made from. */
typedef struct height_parts {
    float mound, relief, moss, cushion; /* noises */
    float fade, crack;
} height_parts;

#define GROOVE_DEPTH 0.08f /* of a crack, at a depth of 1 */

static inline float roughened(float strength, float n)
{
    return 1.0f - 0.4f * strength * (1.0f - n);
}

/* The moss's gate for heights. The package format fixes this formula, so unlike the other gates it
 * is not fitted to give exactly its `coverage`. */
static inline float cushion_gate(const patch_drifts *moss, float n)
{
    float edge = max_f(moss->patch_softness, 0.001f),
          middle = lerp(1.0f + edge, -edge, moss->coverage);
    return smoothstep(middle - edge, middle + edge, n);
}

/* `moss` has a height of 0 if the patch has none. */
static inline float height_from(const patch_soil *soil, drift_gate mounds, const patch_layer *moss,
                                height_parts p)
{
    float mound = soil->mound_height * p.mound * p.fade * drift_gate_at(mounds, p.mound) *
                  roughened(soil->relief_strength, p.relief);
    float cushion = moss->height * (p.fade * cushion_gate(&moss->drifts, p.moss)) * p.fade *
                    roughened(moss->relief_strength, p.cushion);
    return mound + cushion - GROOVE_DEPTH * soil->cracks.depth * p.crack;
}

float terrain_height_at(const terrain *t, double x, double z);
void terrain_height_at_each(float *heights, const terrain *t, const world_points *at);

/* How far the ground rises along X and along Z, between points `reach` away on either side. */
vec2 terrain_rise_at(const terrain *t, double x, double z, float reach);
void terrain_rise_at_each(vec2 *rises, const terrain *t, const world_points *at, float reach);

/* `degrees` as rise over run. */
static inline float slope_of(float degrees)
{
    return sin_f(radians(degrees)) / max_f(cos_f(radians(degrees)), 1e-6f);
}

/* What is left of a density on a slope: all of it up to 0.7 of the `steepest`, and none at that. */
static inline float slope_share(float slope, float steepest)
{
    const float least = 1e-3f; /* so that level ground suits everything */
    return smoothstep(steepest + 2.0f * least, 0.7f * steepest + least, slope);
}

/* The heights that any tile of this world can reach: least (x) and greatest (y). */
vec2 terrain_height_range(const terrain *t);
