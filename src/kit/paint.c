/* Paints a kit's maps, or takes them from an artist's files. */
#include "base/color.h"
#include "kit/kit.h"

#define TWIG_SHADE 0.7f /* of the bark's colour, among leaves */
#define BARE_TWIG_SHADE 0.85f

static vec3 image_mean_color(const midori_image *image)
{
    const size_t samples = 1024;
    size_t texels = (size_t)image->width * image->height;
    vec3 sum = {0};
    for (size_t i = 0; i < samples; i++) {
        const uint8_t *p = image->pixels + 4 * (hash_mix(i) % texels);
        sum = v3_add(sum, color_to_linear(v3_scale(v3(p[0], p[1], p[2]), 1.0f / 255.0f)));
    }
    return v3_scale(sum, 1.0f / (float)samples);
}

static bool paint_bark(kit *k, const kit_files *files, uint32_t threads, arena *memory)
{
    midori_image *maps = k->maps[KIT_BARK];
    uint32_t side = k->design.bark_side;
    bool all_given = true;
    for (map_kind map = 0; map < MAP_COUNT; map++)
        all_given &= files->bark[map].pixels || !map_formats[map].on_bark;

    uint8_t *pixels[MAP_COUNT] = {0};
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        if (!map_formats[map].on_bark) continue;
        if (!all_given) pixels[map] = map_begin(&maps[map], map, side, side, memory);
        if (files->bark[map].pixels) maps[map] = files->bark[map];
        maps[map].name = arena_format(memory, "bark_%s", map_formats[map].suffix);
        maps[map].is_normal_map = map_formats[map].is_direction;
        maps[map].repeats = true;
        k->image_count++;
    }
    if (memory->failed || (!all_given && !bark_paint(&k->design.wood.bark, side, threads, pixels)))
        return false;

    k->bark_color = image_mean_color(&maps[MAP_COLOR]);
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++) {
        organ_painter *p = &k->design.prototypes[i].painter;
        float shade = p->layout == LAYOUT_TWIGS ? BARE_TWIG_SHADE : TWIG_SHADE;
        if (p->colors.twigs_follow_bark) p->colors.twig = v3_scale(k->bark_color, shade);
    }
    return true;
}

static bool paint_deadwood(kit *k, uint32_t threads, arena *memory)
{
    const uint32_t side =
        k->design.wood.wounds_are_small ? (k->design.bark_side + 1) / 2 : k->design.bark_side;
    for (deadwood_surface s = 0; s < DEADWOOD_SURFACES; s++) {
        if (!k->design.wood.needs[s]) continue;
        midori_image *maps = k->maps[KIT_DEADWOOD + s];
        if (!deadwood_paint(maps, s, side, k->maps[KIT_BARK], k->bark_color, threads, memory))
            return false;
        for (map_kind map = 0; map < MAP_COUNT; map++) {
            if (!maps[map].pixels) continue;
            maps[map].name =
                arena_format(memory, "%s_%s", deadwood_looks[s].name, map_formats[map].suffix);
            maps[map].repeats = s != DEADWOOD_ENDS;
            k->image_count++;
        }
    }
    return !memory->failed;
}

bool kit_paint(kit *k, const kit_files *files, uint32_t threads, arena *memory)
{
    assert(!k->painted);
    k->painted = (k->design.woodless ||
                  (paint_bark(k, files, threads, memory) && paint_deadwood(k, threads, memory))) &&
                 (!k->card_count || atlas_paint(k, &files->leaf, threads, memory));

    return k->painted;
}
