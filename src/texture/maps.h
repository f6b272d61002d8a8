/* The table of maps that a material can have, and the material itself. Whatever handles maps loops
 * over this table, so a new map is one row in maps.c and the code that paints it. */
#pragma once

#include "base/arena.h"
#include "base/color.h"
#include "midori.h"

typedef enum map_kind {
    MAP_COLOR,
    MAP_NORMAL,
    MAP_ORM,          /* occlusion, roughness and metal, as glTF packs them */
    MAP_TRANSLUCENCY, /* the colour of light that comes through */
    MAP_HEIGHT,       /* grey */
    MAP_COUNT
} map_kind;

typedef struct map_format {
    const char *name;   /* in manifests: "color", as in "color_map" */
    const char *suffix; /* of an image's name: "albedo", as in "bark_albedo" */
    bool in_models;     /* model files have a slot for it; otherwise it is only a file of its own */
    bool is_srgb;       /* otherwise its values are linear */
    bool is_direction;  /* it holds unit vectors, whose green some engines flip */
    bool on_bark;       /* bark has it, so bark_paint fills it */
    uint8_t atlas_divisor; /* the atlas's side over this map's: 1 or 2; 0 if foliage has none */
    bool in_impostors;     /* it is baked into them from the atlas's */
    uint8_t blank[4];      /* the texel where nothing is painted */
} map_format;

extern const map_format map_formats[MAP_COUNT];

/* Describes a new image of this map. Returns its pixels, unfilled, or NULL if memory runs out. */
uint8_t *map_begin(midori_image *image, map_kind map, uint32_t width, uint32_t height,
                   arena *memory);

/* `stem` for the colour map, and `stem`_suffix for another. */
const char *map_name(const char *stem, map_kind map, arena *memory);

/* Writes a normal map's texel for a normal that leans by (x, y) for each unit of z. */
static inline void map_store_normal(uint8_t *texel, float x, float y)
{
    vec3 normal = v3_unit(v3(x, y, 1.0f));
    texel[0] = unit_to_byte(0.5f + 0.5f * normal.x);
    texel[1] = unit_to_byte(0.5f + 0.5f * normal.y);
    texel[2] = unit_to_byte(0.5f + 0.5f * normal.z);
    texel[3] = 255;
}

static inline void map_store_orm(uint8_t *texel, float occlusion, float roughness)
{
    texel[0] = unit_to_byte(occlusion);
    texel[1] = unit_to_byte(roughness);
    texel[2] = 0;
    texel[3] = 255;
}

/* A material with an image for every map. The public struct names each of them. */
typedef union pbr_material {
    struct {
        const char *name;
        midori_material_role role;
        float color[3];
        float roughness, specular, alpha_cutoff;
        bool double_sided;
        uint32_t maps[MAP_COUNT]; /* indices of images, or MIDORI_NO_IMAGE */
    };
    midori_material as_public;
} pbr_material;

/* Whether it is a tree's wood, living or dead. */
static inline bool role_is_wood(midori_material_role role)
{
    return role == MIDORI_ROLE_BARK || role == MIDORI_ROLE_DEADWOOD;
}

/* An opaque material with no maps. `color` is linear. */
pbr_material material_plain(const char *name, midori_material_role role, vec3 color,
                            float roughness, float specular);
