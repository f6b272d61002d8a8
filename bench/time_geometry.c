/* time_geometry [-jTHREADS] PRESET COUNT [KEY=VALUE...]: prints the milliseconds that each of COUNT
 * untextured trees takes, in memory. It leaves malloc's settings alone, as a plugin must.
 * With obstacle=wall, the trees grow around a wall of 10,000 triangles; the time that it takes to
 * make that a host is printed first. */
#include "clock.h"

#include <midori.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 100, ROWS = 50, WALL_VERTICES = (COLUMNS + 1) * (ROWS + 1) };

/* Rough, 20 m long, 10 m high and 1 m thick: one sheet, folded over the top. */
static midori_host *make_wall(midori_error *error)
{
    static float positions[WALL_VERTICES][3];
    static uint32_t indices[COLUMNS * ROWS][6];
    for (uint32_t i = 0, cell = 0; i < WALL_VERTICES; i++) {
        uint32_t column = i % (COLUMNS + 1), row = i / (COLUMNS + 1), above = i + COLUMNS + 1;
        float across = 2.0f * (float)row / ROWS - 1.0f,
              bump = (float)(i * 2654435761u >> 24) / 2560.0f;
        positions[i][0] = 20.0f * (float)column / COLUMNS - 10.0f;
        positions[i][1] = 10.0f * (1.0f - (across < 0.0f ? -across : across));
        positions[i][2] = (across < 0.0f ? -0.5f : 0.5f) + bump;
        if (column < COLUMNS && row < ROWS)
            memcpy(indices[cell++], (uint32_t[]){i, i + 1, above, i + 1, above + 1, above},
                   sizeof *indices);
    }
    double start = now_ms();
    midori_host *wall =
        midori_host_from_mesh(*positions, WALL_VERTICES, *indices, 6 * COLUMNS * ROWS, error);
    printf("%.4f\n", now_ms() - start);
    return wall;
}

static bool time_trees(const midori_kit *kit, const midori_host *wall, uint64_t count,
                       uint32_t threads, midori_error *error)
{
    midori_asset_options options = midori_default_asset_options();
    options.host = wall;
    options.threads = threads;
    for (options.seed = 1; options.seed <= count; options.seed++) {
        double start = now_ms();
        midori_asset *asset = midori_asset_create(kit, &options, error);
        if (!asset) return false;
        midori_asset_destroy(asset);
        printf("%.4f\n", now_ms() - start);
    }
    return true;
}

int main(int argc, char **argv)
{
    uint32_t threads = 1;
    if (argc > 1 && strncmp(argv[1], "-j", 2) == 0) {
        threads = (uint32_t)strtoul(*++argv + 2, NULL, 10);
        argc--;
    }
    const midori_preset *preset = argc >= 3 ? midori_preset_find(argv[1]) : NULL;
    if (!preset) {
        fprintf(stderr, "usage: time_geometry [-jTHREADS] PRESET COUNT [KEY=VALUE...]\n");
        return 2;
    }
    midori_kit_options options = midori_default_kit_options();
    options.textures = false;
    midori_parse_options parsing = midori_default_parse_options();
    parsing.overrides = (const char *const *)argv + 3;
    parsing.override_count = (uint32_t)argc - 3;
    midori_error error;
    midori_recipe *recipe =
        midori_species_parse(preset->source, preset->source_size, &parsing, &error);
    midori_kit *kit = recipe ? midori_kit_create(recipe, &options, &error) : NULL;
    bool has_wall = kit && strcmp(midori_recipe_get(recipe, "obstacle").text, "wall") == 0;
    midori_host *wall = has_wall ? make_wall(&error) : NULL;
    bool ok = kit && (wall || !has_wall) &&
              time_trees(kit, wall, strtoull(argv[2], NULL, 10), threads, &error);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    midori_host_destroy(wall);
    midori_kit_destroy(kit);
    midori_recipe_destroy(recipe);
    return !ok;
}
