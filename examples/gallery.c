/* gallery FOLDER [NAME]: draws the built-in species, some seasons and some levels as gallery.png,
 * the scenes in examples/recipes as directed.png, and each built-in patch under its own name. With
 * a NAME, it draws only that picture. Run it from the top of the repository. */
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

/* One of examples/recipes, or else a preset. */
typedef struct directed_tree {
    const char *file, *preset, *label;
    double age;
    bool has_obstacle;
} directed_tree;

enum { MAX_TREES = 5 };

/* Trees side by side, at one scale. */
typedef struct scene {
    struct {
        uint32_t left, top, tile_size; /* in pixels */
        double span;                   /* in metres; 0 fills the tile */
    } frame;
    directed_tree trees[MAX_TREES];
} scene;

enum { SMALL = 300, LARGE = 500, WIDTH = 5 * SMALL, HEIGHT = 2 * SMALL + LARGE };

static const scene scenes[] = {
    {{0, 0, SMALL, 0.0}, {{"oak-ages.toml", .label = "oak, 5 years (close)", .age = 5}}},
    {{SMALL, 0, SMALL, 0.0}, {{"oak-ages.toml", .label = "20 years (close)", .age = 20}}},
    {{2 * SMALL, 0, SMALL, 18.5},
     {{"oak-ages.toml", .label = "60 years", .age = 60},
      {"oak-ages.toml", .label = "150 years", .age = 150},
      {"oak-ages.toml", .label = "500 years", .age = 500}}},
    {{0, SMALL, LARGE, 0.0},
     {{"cliff-pine.toml", .label = "pine on a cliff", .has_obstacle = true}}},
    {{LARGE, SMALL, LARGE, 0.0},
     {{"abbey-oak.toml", .label = "oak by a ruin", .has_obstacle = true}}},
    {{2 * LARGE, SMALL, LARGE, 0.0}, {{"pollard-willow.toml", .label = "pollard willow"}}},
    {{0, SMALL + LARGE, SMALL, 22.0},
     {{"forest-spruce.toml", .label = "spruce, in a forest"},
      {.preset = "spruce", .label = "in the open"}}},
    {{2 * SMALL, SMALL + LARGE, SMALL, 13.5},
     {{"snag.toml", .label = "snag"},
      {"stump.toml", .label = "stump"},
      {"fallen-trunk.toml", .label = "fallen trunk"}}},
};

/* The bytes last until the next call. */
static bool read_example(void *user, const char *name, const uint8_t **data, size_t *size,
                         const char **reason)
{
    (void)user;
    static uint8_t bytes[1 << 20];
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "examples/recipes/%s", name);
    FILE *file = fopen(path, "rb");
    *data = bytes;
    *size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    *reason = "it cannot be read from examples/recipes";
    bool is_whole = file && feof(file);
    return file && fclose(file) == 0 && is_whole;
}

static midori_recipe *parse_directed(const directed_tree *tree, midori_error *error)
{
    if (tree->preset) {
        const midori_preset *preset = midori_preset_find(tree->preset);
        return midori_species_parse(preset->source, preset->source_size, NULL, error);
    }
    const uint8_t *text;
    size_t size;
    const char *reason;
    if (read_example(NULL, tree->file, &text, &size, &reason))
        return midori_species_parse((const char *)text, size, NULL, error);
    snprintf(error->message, sizeof error->message, "%s: %s", tree->file, reason);
    return NULL;
}

static bool draw_directed(midori_sheet *sheet, uint32_t index, const directed_tree *tree,
                          midori_error *error)
{
    midori_recipe *recipe = parse_directed(tree, error);
    if (!recipe) return false;
    midori_host_options files = midori_default_host_options();
    files.read_file = read_example;
    midori_host *obstacle = tree->has_obstacle ? midori_host_open(recipe, &files, error) : NULL;
    midori_asset_options grow = midori_recipe_asset_options(recipe);
    grow.age = tree->age;
    grow.host = obstacle;
    grow.with_host = tree->has_obstacle;

    midori_kit *kit =
        obstacle || !tree->has_obstacle ? midori_kit_create(recipe, NULL, error) : NULL;
    midori_asset *asset = kit ? midori_asset_create(kit, &grow, error) : NULL;
    bool ok = asset && midori_sheet_draw(sheet, index, asset, 0, tree->label, error);
    midori_asset_destroy(asset);
    midori_kit_destroy(kit);
    midori_host_destroy(obstacle);
    midori_recipe_destroy(recipe);
    return ok;
}

static bool draw_scene(const scene *s, uint8_t (*picture)[WIDTH][4], midori_error *error)
{
    midori_sheet_options options = midori_default_sheet_options();
    while (options.tiles < MAX_TREES && s->trees[options.tiles].label) options.tiles++;
    options.columns = options.tiles;
    options.tile_size = s->frame.tile_size;
    options.span = s->frame.span;
    options.threads = 0;
    midori_sheet *sheet = midori_sheet_create(&options, error);
    bool ok = sheet;
    for (uint32_t i = 0; ok && i < options.tiles; i++)
        ok = draw_directed(sheet, i, &s->trees[i], error);
    const midori_image *image = midori_sheet_image(sheet);
    for (size_t y = 0; ok && y < image->height; y++) {
        size_t row_size = 4 * (size_t)image->width;
        memcpy(picture[s->frame.top + y] + s->frame.left, image->pixels + y * row_size, row_size);
    }
    midori_sheet_destroy(sheet);
    return ok;
}

static bool draw_scenes(midori_buffer *png, midori_error *error)
{
    static uint8_t picture[HEIGHT][WIDTH][4];
    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++) {
        if (!draw_scene(&scenes[i], picture, error)) return false;
    }
    midori_image image = {.width = WIDTH, .height = HEIGHT, .pixels = (const uint8_t *)picture};
    return midori_export_png(&image, png, error);
}

static bool draw_picture(const char *name, midori_buffer *png, midori_error *error)
{
    if (strcmp(name, "gallery") == 0) return draw_trees(png, error);
    if (strcmp(name, "directed") == 0) return draw_scenes(png, error);
    const midori_preset *preset = midori_preset_find(name);
    if (preset) return draw_patch(preset, png, error);
    snprintf(error->message, sizeof error->message, "no picture is named %s", name);
    return false;
}

static bool save_picture(const char *folder, const char *name)
{
    midori_error error;
    midori_buffer png = {0};
    if (!draw_picture(name, &png, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(png.data, 1, png.size, file) == png.size;
    written = file && fclose(file) == 0 && written;
    if (!written) perror(path);
    midori_buffer_free(&png);
    return written;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fprintf(stderr, "usage: gallery FOLDER [NAME]\n");
        return 2;
    }
    if (argc == 3) return !save_picture(argv[1], argv[2]);
    bool ok = save_picture(argv[1], "gallery") && save_picture(argv[1], "directed");
    for (uint32_t i = 0; ok && i < midori_preset_count(); i++) {
        const midori_preset *preset = midori_preset_at(i);
        if (strcmp(preset->kind, "nature") == 0) ok = save_picture(argv[1], preset->name);
    }
    return !ok;
}
