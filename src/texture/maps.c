#include "texture/maps.h"

#include <stddef.h>

const map_format map_formats[MAP_COUNT] = {
    [MAP_COLOR] = {"color", "albedo", .in_models = true, .is_srgb = true, .in_impostors = true,
                   .on_bark = true, .atlas_divisor = 1, .blank = {255, 255, 255, 255}},
    [MAP_NORMAL] = {"normal", "normal", .in_models = true, .is_direction = true, .on_bark = true,
                    .atlas_divisor = 2, .blank = {128, 128, 255, 255}},
    [MAP_ORM] = {"orm", "orm", .in_models = true, .in_impostors = true, .on_bark = true,
                 .atlas_divisor = 2, .blank = {255, 240, 0, 255}},
    [MAP_TRANSLUCENCY] = {"translucency", "translucency", .in_models = true, .is_srgb = true,
                          .in_impostors = true, .atlas_divisor = 2, .blank = {0, 0, 0, 255}},
    [MAP_HEIGHT] = {"height", "height", .on_bark = true, .blank = {128, 128, 128, 255}},
};

uint8_t *map_begin(midori_image *image, map_kind map, uint32_t width, uint32_t height,
                   arena *memory)
{
    uint8_t *pixels = arena_push(memory, (size_t)width * height, 4);
    *image = (midori_image){.name = map_formats[map].suffix,
                            .width = width,
                            .height = height,
                            .pixels = pixels,
                            .is_normal_map = map_formats[map].is_direction,
                            .is_linear = !map_formats[map].is_srgb};
    return pixels;
}

const char *map_name(const char *stem, map_kind map, arena *memory)
{
    return !stem || map == MAP_COLOR ? stem
                                     : arena_format(memory, "%s_%s", stem, map_formats[map].suffix);
}

_Static_assert(offsetof(pbr_material, maps[MAP_COLOR]) == offsetof(midori_material, color_image) &&
                   offsetof(pbr_material, maps[MAP_HEIGHT]) ==
                       offsetof(midori_material, height_image),
               "both views of a material have one layout");

pbr_material material_plain(const char *name, midori_material_role role, vec3 color,
                            float roughness, float specular)
{
    pbr_material m = {.name = name,
                      .role = role,
                      .color = {color.x, color.y, color.z},
                      .roughness = saturate(roughness),
                      .specular = specular};
    for (int map = 0; map < MAP_COUNT; map++) m.maps[map] = MIDORI_NO_IMAGE;
    return m;
}
