#include "fuzz/harness.h"

#include "support/invariants.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_BLOCK = 8 << 20 };

const midori_budgets small_budgets = {.max_stems = 400,
                                      .max_leaves = 2000,
                                      .max_vertices = 60000,
                                      .max_triangles = 60000,
                                      .max_symbols = 5000};

const char tiny_species[] = "species.name = 'Tiny'\n"
                            "trunk = {height = 2, radius = 0.1}\n"
                            "branches.level1 = {count = 3, length = 0.8}\n"
                            "leaves = {count = 12, size = 0.4, enlarge_sparse = false}\n"
                            "textures.resolution = 16\n"
                            "lod = {preset = 'minimal', count = 1}\n"
                            "states.winter.leaves.count = 0\n";

void unsound(const char *why)
{
    (void)fprintf(stderr, "Unsound: %s\n", why);
    abort();
}

bool explained(bool ok, const midori_error *error)
{
    require(ok || (error->kind != MIDORI_ERROR_NONE && *error->message), "a refusal is silent");
    if (!ok && getenv("EXPLAIN")) (void)fprintf(stderr, "%s: %s\n", error->field, error->message);
    return ok;
}

static void *allocate_small(void *user, size_t size)
{
    (void)user;
    return size > LARGEST_BLOCK ? NULL : malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    (void)user, (void)size;
    free(memory);
}

const midori_runtime small_heap = {.allocate = allocate_small, .release = release};

midori_recipe *parse(parser *read, const uint8_t *data, size_t size,
                     const midori_parse_options *options)
{
    midori_error error = {0};
    midori_recipe *recipe = read((const char *)data, size, options, &error);
    if (!explained(recipe, &error)) return NULL;
    midori_buffer json;
    require(midori_recipe_json(recipe, &json, &error), error.message);
    midori_buffer_free(&json);
    return recipe;
}

bool grows(const midori_recipe *recipe, const midori_host *host, const midori_kit_options *files)
{
    midori_error error = {0};
    midori_kit_options plain = midori_default_kit_options();
    plain.textures = false;
    midori_asset_options options = midori_default_asset_options();
    options.budgets = small_budgets;
    options.host = host;
    midori_kit *kit = midori_recipe_check_budgets(recipe, &small_budgets, &error)
                          ? midori_kit_create(recipe, files ? files : &plain, &error)
                          : NULL;
    midori_asset *asset = kit ? midori_asset_create(kit, &options, &error) : NULL;
    midori_buffer glb = {0};
    if (asset) {
        verdict found = check_invariants(asset, SLIVERS_ALLOWED);
        require(!*found.fault, found.fault);
    }
    bool ok = explained(asset && midori_export_glb(asset, NULL, &glb, &error), &error);
    midori_buffer_free(&glb);
    midori_asset_destroy(asset);
    midori_kit_destroy(kit);
    return ok;
}
