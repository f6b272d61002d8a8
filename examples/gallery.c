/* gallery FOLDER: draws the built-in species, some seasons and some levels as gallery.png, and
 * each built-in patch under its own name. */
#include <midori.h>

#include <stdio.h>
#include <string.h>

typedef struct tile {
    const char *preset, *state, *label;
    uint64_t seed;
    uint32_t level;
} tile;

static const tile tiles[] = {
    {"oak", NULL, "oak", 1, 0},
    {"pine", NULL, "pine", 1, 0},
    {"palm", NULL, "palm", 3, 0},
    {"willow", NULL, "willow", 3, 0},
    {"joshua", NULL, "joshua", 8, 0},
    {"birch", NULL, "birch", 1, 0},
    {"maple", NULL, "maple", 1, 0},
    {"spruce", NULL, "spruce", 1, 0},
    {"cypress", NULL, "cypress", 1, 0},
    {"poplar", NULL, "poplar", 1, 0},
    {"cherry", NULL, "cherry", 1, 0},
    {"shrub", NULL, "shrub", 1, 0},
    {"maple", "autumn", "maple, autumn", 1, 0},
    {"birch", "autumn", "birch, autumn", 1, 0},
    {"oak", "winter", "oak, winter", 1, 0},
    {"oak", NULL, "8,000 triangles", 4, 0},
    {"oak", NULL, "2,500 triangles", 4, 1},
    {"oak", NULL, "500 triangles", 4, 2},
};

enum {
    TILE_COUNT = sizeof tiles / sizeof tiles[0],
    COLUMNS = 6,
    TILE_SIZE = 320,
    PATCH_SIZE = 440
};

static bool draw(midori_sheet *sheet, uint32_t index, midori_error *error)
{
    const tile *t = &tiles[index];
    const midori_preset *preset = midori_preset_find(t->preset);
    midori_parse_options parse = midori_default_parse_options();
    parse.state = t->state;
    midori_asset_options grow = midori_default_asset_options();
    grow.seed = t->seed;

    midori_recipe *recipe =
        midori_species_parse(preset->source, preset->source_size, &parse, error);
    midori_kit *kit = recipe ? midori_kit_create(recipe, NULL, error) : NULL;
    midori_asset *asset = kit ? midori_asset_create(kit, &grow, error) : NULL;
    bool ok = asset && midori_sheet_draw(sheet, index, asset, t->level, t->label, error);
    midori_asset_destroy(asset);
    midori_kit_destroy(kit);
    midori_recipe_destroy(recipe);
    return ok;
}

static bool draw_trees(midori_buffer *png, midori_error *error)
{
    midori_sheet_options options = midori_default_sheet_options();
    options.tiles = TILE_COUNT;
    options.columns = COLUMNS;
    options.tile_size = TILE_SIZE;
    options.threads = 0;
    midori_sheet *sheet = midori_sheet_create(&options, error);
    bool ok = sheet;
    for (uint32_t i = 0; ok && i < TILE_COUNT; i++) ok = draw(sheet, i, error);
    ok = ok && midori_export_png(midori_sheet_image(sheet), png, error);
    midori_sheet_destroy(sheet);
    return ok;
}

static bool draw_patch(const midori_preset *preset, midori_buffer *png, midori_error *error)
{
    midori_nature_options options = midori_default_nature_options();
    options.threads = 0;
    midori_recipe *recipe = midori_patch_parse(preset->source, preset->source_size, NULL, error);
    midori_nature *nature = recipe ? midori_nature_create(recipe, &options, error) : NULL;
    bool ok = nature && midori_nature_draw(nature, PATCH_SIZE, png, error);
    midori_nature_destroy(nature);
    midori_recipe_destroy(recipe);
    return ok;
}

/* Of a patch, or of the trees if that is NULL. */
static bool save_picture(const char *folder, const midori_preset *patch)
{
    midori_error error;
    midori_buffer png = {0};
    if (!(patch ? draw_patch(patch, &png, &error) : draw_trees(&png, &error))) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.png", folder, patch ? patch->name : "gallery");
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(png.data, 1, png.size, file) == png.size;
    written = file && fclose(file) == 0 && written;
    if (!written) perror(path);
    midori_buffer_free(&png);
    return written;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: gallery FOLDER\n");
        return 2;
    }
    bool ok = save_picture(argv[1], NULL);
    for (uint32_t i = 0; ok && i < midori_preset_count(); i++) {
        const midori_preset *preset = midori_preset_at(i);
        if (strcmp(preset->kind, "nature") == 0) ok = save_picture(argv[1], preset);
    }
    return !ok;
}
