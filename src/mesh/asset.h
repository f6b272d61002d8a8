/* One plant or prop as the mesher makes it: levels of detail, materials and images. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "texture/maps.h"

/* The foliage maps that an asset has in common with plants of other recipes. */
typedef struct asset_atlas {
    const char *name; /* NULL if it has only its own */
    float height;     /* in metres, by which they all sway, since a material has only one */
    uint32_t images[MAP_COUNT]; /* the asset's indices of those maps, or MIDORI_NO_IMAGE */
    bool is_delivered;          /* with this asset's set */
} asset_atlas;

struct midori_asset {
    arena memory; /* holds this struct too; the kit holds the images that variants share */
    midori_asset_info info;
    midori_level *levels;
    pbr_material *materials;
    midori_image *images;
    uint32_t shared_images; /* the first so many are the same for every variant */
    bool shares_materials;  /* as are all its materials, impostors apart */
    const char **notes;
    const midori_level *host;            /* or NULL */
    const struct plant *plant;           /* its stems, nodes and organs; or NULL */
    const struct plant_history *history; /* of that plant */
    const char **organ_kinds;            /* the name of each prototype of those organs */
    const midori_impostor *impostor;     /* or NULL */
    midori_ivy_info ivy;
    uint32_t max_joints;           /* that its rig may have */
    const struct binding *binding; /* of its plant to that rig; or NULL */
    asset_atlas atlas;
};

static inline uint32_t asset_levels_in_a_cell(const midori_asset *asset)
{
    return asset->info.level_count / max_u(asset->info.cell_count, 1);
}

/* The index of the level at `index`, or of the next if that one's leaves are instances. */
static inline uint32_t asset_whole_level(const midori_asset *asset, uint32_t index)
{
    return index + (asset->levels[index].twig_count > 0);
}

/* Adds a line to the asset's notes. */
void asset_add_note(midori_asset *asset, const char *note);

/* Sets the bounds in its info to hold every level, and `least`. */
void asset_measure(midori_asset *asset, box3 least);

/* The same, if `box` is known to hold every level's own vertices. */
void asset_set_bounds(midori_asset *asset, box3 box);

box3 bounds_of_points(const float *positions, size_t count);
