#include "mesh/asset.h"

#include "base/rotation.h"
#include "base/simd.h"

enum { MAX_NOTES = 40 };

const char *midori_foliage_name(uint32_t index)
{
    static const char *const names[] = {"auto", "cutout", "opaque", "geo3d"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

void asset_add_note(midori_asset *asset, const char *note)
{
    if (!asset->notes)
        asset->info.notes = asset->notes = ARENA_NEW(&asset->memory, const char *, MAX_NOTES);
    if (asset->notes && note && asset->info.note_count < MAX_NOTES)
        asset->notes[asset->info.note_count++] = note;
}

static box3 add_twig(box3 box, const midori_twig *twig)
{
    const midori_level *mesh = twig->mesh;
    for (uint32_t i = 0; i < twig->instance_count; i++) {
        const midori_twig_instance *one = &twig->instances[i];
        const vec3 foot = v3_load(one->position), scale = v3_load(one->scale);
        /* Most are well inside what is measured already. No twig reaches twice its length. */
        const vec3 reach = v3(2.0f * scale.y, 2.0f * scale.y, 2.0f * scale.y);
        const box3 grown = box3_add(box3_add(box, v3_sub(foot, reach)), v3_add(foot, reach));
        if (v3_distance(box3_size(grown), box3_size(box)) == 0.0f) continue;
        const rigid place = {rotation_load(one->rotation), foot};
        for (size_t v = 0; v < mesh->vertex_count; v++)
            box =
                box3_add(box, rigid_apply(place, v3_mul(v3_load(mesh->positions + 3 * v), scale)));
    }
    return box;
}

/* Four points are three vectors, in which each lane keeps to one axis. */
WIDE_KERNEL static void add_points(box3 *box, const float *positions, size_t count)
{
    f32x4 lows[3], highs[3];
    for (int i = 0; i < 3; i++) {
        lows[i] = f4_splat(3e38f);
        highs[i] = -lows[i];
    }
    for (; count >= 4; count -= 4, positions += 12) {
        for (size_t i = 0; i < 3; i++) {
            lows[i] = f4_min(lows[i], f4_load(positions + 4 * i));
            highs[i] = f4_max(highs[i], f4_load(positions + 4 * i));
        }
    }
    vec3 low[4], high[4];
    memcpy(low, lows, sizeof low);
    memcpy(high, highs, sizeof high);
    for (int i = 0; i < 4; i++) *box = (box3){v3_min(box->min, low[i]), v3_max(box->max, high[i])};
    for (size_t i = 0; i < count; i++) *box = box3_add(*box, v3_load(positions + 3 * i));
}

box3 bounds_of_points(const float *positions, size_t count)
{
    box3 box = BOX3_EMPTY;
    add_points(&box, positions, count);
    return box;
}

void asset_measure(midori_asset *asset, box3 least)
{
    for (uint32_t i = 0; i < asset->info.level_count; i++)
        add_points(&least, asset->levels[i].positions, asset->levels[i].vertex_count);
    asset_set_bounds(asset, least);
}

void asset_set_bounds(midori_asset *asset, box3 box)
{
    for (uint32_t i = 0; asset->info.level_count && i < asset->levels->twig_count; i++)
        box = add_twig(box, &asset->levels->twigs[i]);
    memcpy(asset->info.bounds_min, &box.min, sizeof asset->info.bounds_min);
    memcpy(asset->info.bounds_max, &box.max, sizeof asset->info.bounds_max);
}
