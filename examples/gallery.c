/* gallery FILE.png: draws the built-in species, some seasons and some levels on one sheet. */
#include <midori.h>

#include <stdio.h>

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

enum { TILE_COUNT = sizeof tiles / sizeof tiles[0], COLUMNS = 6, TILE_SIZE = 320 };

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

static bool save(const midori_buffer *png, const char *path)
{
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(png->data, 1, png->size, file) == png->size;
    if (file && fclose(file) == 0 && written) return true;
    perror(path);
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: gallery FILE.png\n");
        return 2;
    }
    midori_sheet_options options = midori_default_sheet_options();
    options.tiles = TILE_COUNT;
    options.columns = COLUMNS;
    options.tile_size = TILE_SIZE;
    options.threads = 0;

    midori_error error;
    midori_buffer png = {0};
    midori_sheet *sheet = midori_sheet_create(&options, &error);
    bool ok = sheet;
    for (uint32_t i = 0; ok && i < TILE_COUNT; i++) ok = draw(sheet, i, &error);
    ok = ok && midori_export_png(midori_sheet_image(sheet), &png, &error);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    ok = ok && save(&png, argv[1]);
    midori_buffer_free(&png);
    midori_sheet_destroy(sheet);
    return !ok;
}
