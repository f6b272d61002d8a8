/* Grows a built-in species and reads it from memory, as an engine plugin would.
 *
 *     cc examples/read_tree.c -Iinclude -Lbuild -lmidori -Wl,-rpath,build -o read_tree
 *     ./read_tree oak 42
 */
#include <midori.h>

#include <stdio.h>
#include <stdlib.h>

/* Indices count from the level's first vertex, so all its submeshes share one vertex buffer. */
static float highest_point(const midori_level *level, const midori_submesh *submesh)
{
    const uint32_t *indices = level->indices + submesh->first_index;
    float top = level->positions[3 * indices[0] + 1];
    for (uint32_t i = 1; i < submesh->index_count; i++) {
        float y = level->positions[3 * indices[i] + 1];
        if (y > top) top = y;
    }
    return top;
}

static void print_level(const midori_asset *asset, const midori_level *level)
{
    printf("LOD%u: %u vertices, %u triangles, from %.2f of the screen's height\n", level->level,
           level->vertex_count, level->index_count / 3, level->screen_height);
    for (uint32_t i = 0; i < level->submesh_count; i++) {
        const midori_submesh *submesh = &level->submeshes[i];
        printf("  %s: %u triangles, up to %.2f m\n",
               midori_asset_material(asset, submesh->material)->name, submesh->index_count / 3,
               highest_point(level, submesh));
    }
}

static void print_image(const midori_image *image)
{
    size_t count = (size_t)image->width * image->height, solid = 0;
    for (size_t i = 0; i < count; i++) solid += image->pixels[4 * i + 3] >= 128;
    printf("%s: %ux%u, %zu solid pixels\n", image->name, image->width, image->height, solid);
}

static void print_asset(const midori_asset *asset)
{
    const midori_asset_info *info = midori_asset_get_info(asset);
    printf("%s: %u stems, %u leaves\n", info->name, info->stems, info->leaves);
    for (uint32_t i = 0; i < info->level_count; i++)
        print_level(asset, midori_asset_level(asset, i));
    for (uint32_t i = 0; i < info->image_count; i++) print_image(midori_asset_image(asset, i));
}

int main(int argc, char **argv)
{
    const midori_preset *preset = midori_preset_find(argc > 1 ? argv[1] : "oak");
    if (!preset) {
        fprintf(stderr, "usage: read_tree [PRESET [SEED]]\n");
        return 2;
    }
    midori_kit_options kit_options = midori_default_kit_options();
    kit_options.encode_png = false; /* we take the pixels as they are */
    midori_asset_options asset_options = midori_default_asset_options();
    asset_options.seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;

    /* Make the kit once, and then as many assets from it as you need. */
    midori_error error;
    midori_recipe *recipe = midori_species_parse(preset->source, preset->source_size, NULL, &error);
    midori_kit *kit = recipe ? midori_kit_create(recipe, &kit_options, &error) : NULL;
    midori_asset *asset = kit ? midori_asset_create(kit, &asset_options, &error) : NULL;
    int status = asset ? 0 : 1;
    if (asset) {
        print_asset(asset);
    } else {
        fprintf(stderr, "%s %s\n", error.field, error.message);
    }

    midori_asset_destroy(asset);
    midori_kit_destroy(kit);
    midori_recipe_destroy(recipe);
    return status;
}
