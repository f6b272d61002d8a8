/* The readers of plants, and of the meshes and images that they name. */
#include "adapters/image/image_decode.h"
#include "fuzz/bundle.h"
#include "fuzz/harness.h"
#include "fuzz/readers.h"

#include <string.h>

/* Any file that is asked for is the input over again. */
static bool read_itself(void *user, const char *path, const uint8_t **data, size_t *size,
                        const char **reason)
{
    (void)path;
    (void)reason;
    const midori_file *input = user;
    *data = input->data;
    *size = input->size;
    return true;
}

static bool accepts_plant(parser *read, const uint8_t *data, size_t size)
{
    midori_recipe *recipe = parse(read, data, size, NULL);
    bool ok = recipe && grows(recipe, NULL, NULL);
    midori_parse_options in_state = {.state = midori_recipe_get(recipe, "states[0]").text};
    if (in_state.state) midori_recipe_destroy(parse(read, data, size, &in_state));
    midori_recipe_destroy(recipe);
    return ok;
}

bool accepts_species(const uint8_t *data, size_t size)
{
    return accepts_plant(midori_species_parse, data, size);
}

bool accepts_ivy(const uint8_t *data, size_t size)
{
    return accepts_plant(midori_ivy_parse, data, size);
}

bool accepts_grammar(const uint8_t *data, size_t size)
{
    midori_error error = {0};
    midori_buffer word = {0}, svg = {0};
    midori_recipe *recipe = parse(midori_lsystem_parse, data, size, NULL);
    bool ok = recipe && explained(midori_lsystem_expand(recipe, 0, &small_budgets, &word, &error) &&
                                      midori_lsystem_svg(recipe, 0, &small_budgets, &svg, &error),
                                  &error);
    ok = ok && grows(recipe, NULL, NULL);
    midori_buffer_free(&word);
    midori_buffer_free(&svg);
    midori_recipe_destroy(recipe);
    return ok;
}

/* As it is; then with other organs and an edit; and last under a grammar. */
bool accepts_skeleton(const uint8_t *data, size_t size)
{
    static const char *const texts[] = {
        "skeleton = 'a'\nspecies.name = 'A'\nleaves.count = 50",
        ("skeleton = 'a'\nspecies.name = 'A'\nleaves = {count = 0, bare_twigs = 30}\n"
         "inflorescence.count = 9\nedits = [{stem = '0/0', action = 'cut'}]"),
        "skeleton = 'a'\naxiom: F~L{.f.+f.}"};
    const midori_kit_options files = {
        .threads = 1, .read_file = read_itself, .user = &(midori_file){"", data, size}};
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof texts / sizeof *texts; i++) {
        midori_recipe *recipe = midori_recipe_parse(NULL, texts[i], strlen(texts[i]), NULL, NULL);
        require(recipe, texts[i]);
        ok = grows(recipe, NULL, &files);
        midori_recipe_destroy(recipe);
    }
    return ok;
}

bool accepts_host(const uint8_t *data, size_t size)
{
    midori_error error = {0};
    midori_host_options options = {.read_file = read_itself,
                                   .user = &(midori_file){"", data, size}};
    midori_host *host = midori_host_load(data, size, &options, &error);
    if (!explained(host, &error)) return false;
    const midori_host_info *info = midori_host_get_info(host);
    require(info->triangle_count && info->area > 0.0f, "a host is empty");
    (void)midori_host_raycast(host, info->bounds_max, (const float[]){-1, -1, -1}, NULL, NULL);

    static const char sparse[] = "coverage = 0.02";
    midori_recipe *ivy = parse(midori_ivy_parse, (const uint8_t *)sparse, strlen(sparse), NULL);
    (void)grows(ivy, host, NULL);
    midori_recipe_destroy(ivy);
    midori_host_destroy(host);
    return true;
}

bool accepts_request(const uint8_t *data, size_t size)
{
    midori_error error = {0};
    midori_buffer result, glb;
    bool ok = explained(midori_compute(data, size, &result, &glb, &error), &error);
    midori_buffer_free(&result);
    midori_buffer_free(&glb);
    return ok;
}

bool accepts_image(const uint8_t *data, size_t size)
{
    const midori_runtime *before = midori_use_runtime(&small_heap);
    midori_error error = {0};
    midori_image image = {0};
    arena memory = {0};
    bool ok = explained(image_decode(data, size, &image, &memory, &error), &error);
    require(!ok || (image.width && image.height), "an image is empty");
    arena_free(&memory);
    midori_use_runtime(before);
    return ok;
}

static bool accepts_bundle(const uint8_t *data, size_t size, bool textures)
{
    static const char *const tiny_maps[] = {"textures.resolution=32",
                                            "textures.leaf_resolution=32"};
    const midori_parse_options options = {.overrides = tiny_maps, .override_count = 2};
    bundle b = bundle_open(data, size);
    const midori_runtime *before = midori_use_runtime(&small_heap);
    midori_error error = {0};
    midori_recipe *recipe = parse(midori_species_parse, b.text.data, b.text.size, &options);
    bool has_obstacle = recipe && *midori_recipe_get(recipe, "obstacle").text;
    const midori_host_options how = {.read_file = bundle_read, .user = &b};
    midori_host *obstacle = has_obstacle ? midori_host_open(recipe, &how, &error) : NULL;
    const midori_kit_options files = {
        .textures = textures, .threads = 1, .read_file = bundle_read, .user = &b};
    bool ok =
        recipe && explained(obstacle || !has_obstacle, &error) && grows(recipe, obstacle, &files);
    midori_host_destroy(obstacle);
    midori_recipe_destroy(recipe);
    midori_use_runtime(before);
    bundle_close(&b);
    return ok;
}

bool accepts_plant_with_files(const uint8_t *data, size_t size)
{
    return accepts_bundle(data, size, false);
}

bool accepts_plant_with_images(const uint8_t *data, size_t size)
{
    return accepts_bundle(data, size, true);
}
