/* An asset's material slots: bark, leaves, an impostor's for each level that has one, and then
 * any others. */
#pragma once

#include "mesh/asset.h"
#include "mesh/foliage/foliage.h"

enum { MATERIAL_BARK, MATERIAL_LEAVES, FIRST_IMPOSTOR_MATERIAL };

typedef struct material_slots {
    /* For each prototype's cards: `leaves`, unless polygons have made that one opaque, or the
     * recipe asks for a material of its own. */
    uint32_t of_prototype[MAX_PROTOTYPES];
    uint32_t upper_bark;
    uint32_t of_deadwood[DEADWOOD_SURFACES];
} material_slots;

/* Makes every material, with room for the impostors, and lists the kit's images. */
bool materials_begin(midori_asset *asset, material_slots *slots, const kit *k, const plant *p,
                     bool polygons, uint32_t impostors);

/* Fills in an impostor's slot. Without textures, no map has pixels. */
void materials_set_impostor(midori_asset *asset, uint32_t slot, uint32_t level, const kit *k,
                            midori_image maps[MAP_COUNT], float cutoff);

/* Returns its slot, which is the last. */
uint32_t materials_add_host(midori_asset *asset);
