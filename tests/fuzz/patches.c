/* The readers of patches, of their packages, and of projects. */
#include "base/maths.h"
#include "fuzz/bundle.h"
#include "fuzz/harness.h"
#include "fuzz/readers.h"
#include "growers/kind.h"
#include "mesh/props/model.h"
#include "package/package.h"
#include "support/package.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Larger patches are only parsed: they are slow by right. */
enum { LARGEST_BUILT = 6, MAX_BUILT_LAYERS = 4, MAX_BUILT_VARIANTS = 10, MAP_SIDE = 8 };

static const char *const tiny_maps[] = {"soil.texture_resolution=32",
                                        "groundcover.texture_resolution=32"};
static const midori_parse_options with_tiny_maps = {.overrides = tiny_maps, .override_count = 2};

static midori_nature_options small_options(bundle *files)
{
    midori_nature_options options = midori_default_nature_options();
    options.map_resolution = options.preview_resolution = MAP_SIDE;
    options.impostor_size = MIDORI_NO_IMPOSTORS;
    options.read_file = bundle_read;
    options.user = files;
    return options;
}

static midori_value item_of(const midori_recipe *patch, const char *list, uint64_t index,
                            const char *key)
{
    char path[64];
    (void)snprintf(path, sizeof path, "%s[%" PRIu64 "].%s", list, index, key);
    return midori_recipe_get(patch, path);
}

static bool is_small(const midori_recipe *patch)
{
    static const char *const lists[] = {"groundcover.layers", "trees", "forest.species"};
    uint64_t variants = midori_recipe_get(patch, "forest.variants").integer;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        const uint64_t count = midori_recipe_get(patch, lists[list]).integer;
        if (count > MAX_BUILT_LAYERS) return false;
        for (uint64_t i = 0; i < count; i++) {
            const char *species = item_of(patch, lists[list], i, "species").text;
            if (species && midori_preset_find(species)) return false;
            variants += item_of(patch, lists[list], i, "variants").integer;
        }
    }
    return variants <= MAX_BUILT_VARIANTS &&
           midori_recipe_get(patch, "patch.size").number <= LARGEST_BUILT;
}

static void require_valid(const midori_nature *nature)
{
    midori_error error = {0};
    midori_validation *validation = validate_package(midori_nature_get_info(nature), NULL, &error);
    require(validation, error.message);
    const midori_validation_info *info = midori_validation_get_info(validation);
    if (info->fault_count) unsound(info->faults->message);
    midori_validation_destroy(validation);
}

bool accepts_patch(const uint8_t *data, size_t size)
{
    bundle b = bundle_open(data, size);
    midori_recipe *patch = parse(midori_patch_parse, b.text.data, b.text.size, &with_tiny_maps);
    bool ok = patch && is_small(patch);
    midori_error error = {0};
    const midori_nature_options options = small_options(&b);
    const midori_runtime *before = midori_use_runtime(&small_heap);
    midori_nature *nature = ok ? midori_nature_create(patch, &options, &error) : NULL;
    midori_use_runtime(before);
    ok = ok && explained(nature, &error);
    if (ok) require_valid(nature);
    midori_nature_destroy(nature);
    midori_recipe_destroy(patch);
    bundle_close(&b);
    return ok;
}

/* A package takes far longer than its files take to read, so only some inputs are built into one.
 */
static void build_sometimes(const uint8_t *data, size_t size)
{
    enum { ONE_IN = 32 };
    if (midori_crc32(data, size) % ONE_IN == 0) (void)accepts_patch(data, size);
}

static bool lays_ground(const midori_recipe *patch, bundle *files)
{
    midori_error error = {0};
    package p = {.recipe = patch->own, .options = small_options(files)};
    const midori_runtime *before = midori_use_runtime(&small_heap);
    bool ok = explained(package_choose_layout(&p, &error) && package_begin(&p, &error), &error);
    midori_use_runtime(before);
    if (ok && heightfield_make(&p.maps, &p.terrain, NULL, MAP_SIDE, SAMPLE_FOR_MAPS, 1, &p.memory))
        require(isfinite(p.maps.range.x) && isfinite(p.maps.range.y), "a height is no number");
    package_free(&p);
    return ok;
}

bool accepts_ground(const uint8_t *data, size_t size)
{
    bundle b = bundle_open(data, size);
    midori_recipe *patch = parse(midori_patch_parse, b.text.data, b.text.size, NULL);
    bool ok = patch && is_small(patch) && lays_ground(patch, &b);
    midori_recipe_destroy(patch);
    bundle_close(&b);
    if (ok) build_sometimes(data, size);
    return ok;
}

bool accepts_model(const uint8_t *data, size_t size)
{
    bundle b = bundle_open(data, size);
    midori_error error = {0};
    const midori_runtime *before = midori_use_runtime(&small_heap);
    const midori_buffer glb = b.files->bytes;
    midori_asset *model = glb.data ? model_load(b.files->name, glb.data, glb.size, &error) : NULL;
    midori_use_runtime(before);
    bool ok = glb.data && explained(model, &error);
    const midori_level *mesh = ok ? midori_asset_level(model, 0) : NULL;
    for (size_t i = 0; mesh && i < mesh->vertex_count; i++) {
        float sum = mesh->uv[0][2 * i] * 0.5f + mesh->uv[0][2 * i + 1] * 0.5f;
        for (size_t c = 0; c < 3; c++)
            sum += mesh->normals[3 * i + c] + mesh->tangents[4 * i + c] + mesh->colors[4 * i + c];
        require(isfinite(sum), "a vertex of a model has what is no number");
    }
    midori_asset_destroy(model);
    bundle_close(&b);
    if (ok) build_sometimes(data, size);
    return ok;
}

const midori_nature_info *sample_package(midori_layout layout)
{
    static const char text[] = "asset = {kind = 'nature_patch', name = 'Sample'}\n"
                               "patch.size = 2\n"
                               "groundcover.layers = [{kind = 'grass'}, {kind = 'rock'}]\n"
                               "[[trees]]\n"
                               "species = 'tiny.toml'\n"
                               "variants = 1\n"
                               "density = 1\n"
                               "spacing = 0.5\n";
    static midori_nature *samples[MIDORI_LAYOUT_COMPACT + 1];
    if (samples[layout]) return midori_nature_get_info(samples[layout]);
    midori_error error = {0};
    static bundle no_files;
    midori_nature_options options = small_options(&no_files);
    options.layout = layout;
    if (layout == MIDORI_LAYOUT_COMPACT) options.impostor_size = MIDORI_MIN_IMPOSTOR_SIZE;
    samples[layout] = midori_nature_create(
        midori_patch_parse(text, strlen(text), &with_tiny_maps, NULL), &options, &error);
    require(samples[layout], error.message);
    require_valid(samples[layout]);
    return midori_nature_get_info(samples[layout]);
}

static void check_listed(void *user, const midori_listed_file *file)
{
    (void)user;
    require(*file->path != '/' && strncmp(file->path, "../", 3) != 0 && !strstr(file->path, "/../"),
            "a listed path leaves the package");
}

static bool accepts_package(midori_layout layout, const uint8_t *data, size_t size)
{
    char path[128] = "";
    const uint8_t *end = memchr(data, '\n', size < sizeof path ? size : sizeof path);
    if (!end) return false;
    memcpy(path, data, (size_t)(end - data));
    midori_file file = {path, end + 1, size - (size_t)(end + 1 - data)};
    (void)midori_manifest_list((const char *)file.data, file.size, check_listed, NULL, NULL);

    midori_error error = {0};
    midori_validation *validation = validate_package(sample_package(layout), &file, &error);
    bool ok = explained(validation, &error) && !midori_validation_get_info(validation)->fault_count;
    midori_validation_destroy(validation);
    return ok;
}

bool accepts_classic_package(const uint8_t *data, size_t size)
{
    return accepts_package(MIDORI_LAYOUT_CLASSIC, data, size);
}

bool accepts_compact_package(const uint8_t *data, size_t size)
{
    return accepts_package(MIDORI_LAYOUT_COMPACT, data, size);
}

/* It is only expanded into jobs, whose recipes have readers of their own. */
bool accepts_project(const uint8_t *data, size_t size)
{
    midori_error error = {0};
    bundle b = bundle_open(data, size);
    const midori_project_options options = {.read_file = bundle_read, .user = &b};
    midori_project *project =
        midori_project_parse((const char *)b.text.data, b.text.size, &options, &error);
    for (uint32_t i = 0; project && midori_project_task_at(project, i); i++) {
        const char *folder = midori_project_task_at(project, i)->folder;
        require(*folder && *folder != '/' && !strpbrk(folder, ".:\\"),
                "a task's folder may lie outside the output");
    }
    midori_project_destroy(project);
    bundle_close(&b);
    return explained(project != NULL, &error);
}
