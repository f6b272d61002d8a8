/* What the builder makes and the exporters read. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "midori.h"

struct midori_asset {
    arena memory; /* holds this struct too; the kit holds the images that variants share */
    midori_asset_info info;
    midori_level *levels;
    midori_material *materials;
    midori_image *images;
    const char **notes;
    const midori_level *host; /* or NULL */
    midori_ivy_info ivy;
};

/* Adds a line to the asset's notes. */
void asset_add_note(midori_asset *asset, const char *note);

/* Sets the bounds in its info to hold every level, and `least`. */
void asset_measure(midori_asset *asset, box3 least);
