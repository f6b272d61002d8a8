/* The sampled ground as files: its maps and the preview tile. */

#include "export/formats.h"
#include "export/png/png.h"
#include "package/ground/ground.h"

#define MIN_HEIGHT_SPAN 0.0001f

static bool encode_heights(heightfield *s, midori_buffer *png, arena *scratch)
{
    size_t count = (size_t)s->side * s->side;
    uint8_t *bytes = arena_push(scratch, count, 2);
    if (!bytes) return false;
    double low = s->range.x, span = (double)s->range.y - low;
    double per_metre = UINT16_MAX / (span > MIN_HEIGHT_SPAN ? span : MIN_HEIGHT_SPAN);
    for (size_t i = 0; i < count; i++) {
        int32_t level =
            min_i(max_i((int32_t)((s->heights[i] - low) * per_metre + 0.5), 0), UINT16_MAX);
        bytes[2 * i] = (uint8_t)(level >> 8);
        bytes[2 * i + 1] = (uint8_t)level;
        s->heights[i] = (float)(low + level * (span / UINT16_MAX));
    }
    return png_encode_grey(bytes, s->side, 16, png);
}

static bool encode_preview(const package *p, midori_buffer *glb, arena *scratch)
{
    midori_level level;
    if (!heightfield_mesh(&level, &p->preview, (tile_window){.size = p->preview.size},
                          p->preview.side, scratch))
        return false;
    pbr_material material = material_plain(slot_formats[SLOT_TERRAIN].name, MIDORI_ROLE_HOST,
                                           v3(1.0f, 1.0f, 1.0f), 1.0f, 1.0f);
    scene tile = {.name = p->recipe->name};
    scene_add_material(&tile, material, NULL, NULL);
    scene_add_node(&tile, (scene_node){.name = level.name}, &level, 0);
    return export_scene(&tile, MIDORI_FORMAT_GLB, NULL, glb, NULL);
}

bool package_encode_part(package *p, package_part part, arena *scratch)
{
    midori_buffer *file = &p->parts[part];
    const heightfield *s = &p->maps;
    size_t count = (size_t)s->side * s->side;
    midori_image image = {.width = s->side, .height = s->side, .pixels = s->normal_map};
    uint8_t *pixels = NULL;
    switch ((int)part) {
    case PART_FIRST_MAP + TILE_HEIGHT: return encode_heights(&p->maps, file, scratch);
    case PART_FIRST_MAP + TILE_NORMAL_UP: return png_encode(&image, file, NULL);
    case PART_FIRST_MAP + TILE_NORMAL_DOWN:
        return png_encode_repacked(image, PACK_GREEN_DOWN, file, NULL);
    case PART_FIRST_MAP + TILE_MASKS:
        image.pixels = s->masks;
        image.has_alpha = true;
        return png_encode(&image, file, NULL);
    case PART_FIRST_MAP + TILE_GRASS:
        if (!(pixels = arena_push(scratch, count, 1))) return false;
        for (size_t i = 0; i < count; i++) pixels[i] = s->masks[4 * i];
        return png_encode_grey(pixels, s->side, 8, file);
    case PART_LITTER_MASK: return png_encode_grey(s->litter, s->side, 8, file);
    case PART_PREVIEW: return !p->options.preview_tile || encode_preview(p, file, scratch);
    default: /* PART_GROUND_ALBEDO */
        if (!p->recipe->soil.has_color) return true;
        image.pixels = pixels = arena_push(scratch, count, 4);
        return pixels && ground_bake(p, s, NULL, pixels, NULL, 1) && png_encode(&image, file, NULL);
    }
}
