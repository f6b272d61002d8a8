/* Each allocation of each call fails in turn. The call must report it or give its usual result, and
 * leak nothing. Under ASan every push onto an arena is an allocation, so far more are tried. */
#include "memory/allocator.h"
#include "support/package.h"
#include "support/specimen.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INPUTS "tests/fuzz/inputs/"

typedef midori_recipe *parser(const char *, size_t, const midori_parse_options *, midori_error *);

/* What the earlier steps have made. */
typedef struct bench {
    const char *name;
    parser *parse;
    midori_parse_options options;
    midori_buffer input, skeleton; /* the latter, if the recipe names one */
    midori_recipe *recipe;
    midori_kit *kit;
    midori_asset_options asset_options;
    midori_asset *asset;
    midori_nature *nature;
    midori_layout layout;
    midori_job job;
    midori_project *project;
    midori_error error;
    uint64_t result; /* a checksum */
    bool is_slow; /* then ever more allocations are passed over, unless EVERY_ALLOCATION is set */
} bench;

typedef bool step(bench *b);

static void stop_failing(void)
{
    heap.failing_call = 0;
}

#define FAIL_EACH(b, run) fail_each(b, run, #run)

static void fail_each(bench *b, step *run, const char *name)
{
    b->result = 0;
    if (!run(b)) fail_msg("%s, %s: %s", b->name, name, b->error.message);
    uint64_t usual = b->result, turn = 0;
    do {
        b->result = 0;
        b->error = (midori_error){0};
        turn += b->is_slow && !getenv("EVERY_ALLOCATION") ? 1 + 7 * turn : 1;
        heap = (allocator){.failing_call = turn};
        if (getenv("TRACE")) fprintf(stderr, "%s %s %d\n", b->name, name, (int)turn);
        bool ok = run(b);
        stop_failing();
        EXPECT(ok ? b->result == usual : b->error.kind == MIDORI_ERROR_MEMORY,
               "%s, %s, allocation %" PRIu64 ": %s", b->name, name, turn,
               ok ? "another result" : b->error.message);
        EXPECT(!heap.live, "%s, %s, allocation %" PRIu64 ": a leak", b->name, name, turn);
    } while (heap.calls >= turn);
    assert_true(turn > 1);
    print_message("%s, %s: %" PRIu64 " allocations\n", b->name, name, heap.calls);
}

static bool take(bench *b, bool ok, midori_buffer *bytes)
{
    if (ok) b->result += midori_crc32(bytes->data, bytes->size);
    midori_buffer_free(bytes);
    return ok;
}

static void take_files(bench *b, const midori_file *files, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) b->result += midori_crc32(files[i].data, files[i].size);
}

static midori_recipe *new_recipe(bench *b)
{
    return b->parse((const char *)b->input.data, b->input.size, &b->options, &b->error);
}

static bool parse(bench *b)
{
    midori_recipe *recipe = new_recipe(b);
    midori_buffer json = {0};
    bool ok = recipe && take(b, midori_recipe_json(recipe, &json, &b->error), &json);
    midori_recipe_destroy(recipe);
    return ok;
}

static bool grow_from(bench *b, const midori_kit *kit)
{
    midori_asset *asset = midori_asset_create(kit, &b->asset_options, &b->error);
    if (asset) b->result = midori_asset_hash(asset);
    midori_asset_destroy(asset);
    return asset != NULL;
}

static bool export_skeleton(bench *b)
{
    midori_buffer json = {0};
    return take(b, midori_export_skeleton(b->asset, &json, &b->error), &json);
}

static bool read_skeleton(void *user, const char *path, const uint8_t **data, size_t *size,
                          const char **reason)
{
    (void)path, (void)reason;
    *data = ((bench *)user)->skeleton.data;
    *size = ((bench *)user)->skeleton.size;
    return true;
}

static midori_kit *new_kit(bench *b)
{
    midori_kit_options options = midori_default_kit_options();
    options.read_file = b->skeleton.data ? read_skeleton : NULL;
    options.user = b;
    return midori_kit_create(b->recipe, &options, &b->error);
}

static bool make_kit(bench *b)
{
    midori_kit *kit = new_kit(b);
    uint64_t calls = heap.calls;
    stop_failing();
    bool ok = kit && grow_from(b, kit);
    heap.calls = calls;
    midori_kit_destroy(kit);
    return ok;
}

static bool make_asset(bench *b)
{
    return grow_from(b, b->kit);
}

static void take_map(void *user, const midori_image *image)
{
    ((bench *)user)->result +=
        midori_crc32(image->pixels, (size_t)4 * image->width * image->height);
}

static bool paint_maps(bench *b)
{
    return midori_recipe_paint_maps(b->recipe, NULL, take_map, b, &b->error);
}

static bool deliver(bench *b, midori_delivery_options options)
{
    midori_delivery *delivery = midori_delivery_create(b->asset, &options, &b->error);
    if (!delivery) return false;
    const midori_delivery_info *info = midori_delivery_get_info(delivery);
    take_files(b, info->files, info->file_count);
    midori_buffer json;
    bool ok =
        take(b, midori_plants_manifest("a", options.file.target, &info->entry, 1, &json, &b->error),
             &json);
    midori_delivery_destroy(delivery);
    return ok;
}

static bool export_files(bench *b)
{
    midori_delivery_options unreal = midori_default_delivery_options(), web = unreal;
    unreal.file.target = MIDORI_TARGET_UNREAL;
    unreal.as_gltf = true;
    web.file.target = MIDORI_TARGET_WEB;
    web.file.compression = MIDORI_MESHOPT;
    return deliver(b, unreal) && deliver(b, web);
}

static bool export_other_formats(bench *b)
{
    midori_delivery_options options = midori_default_delivery_options();
    options.file.target = MIDORI_TARGET_UNITY;
    bool ok = true;
    for (options.format = MIDORI_FORMAT_FBX; ok && options.format <= MIDORI_FORMAT_OBJ;
         options.format++)
        ok = deliver(b, options);
    return ok;
}

static bool draw_sheet(bench *b)
{
    midori_sheet_options options = midori_default_sheet_options();
    options.tile_size = 32;
    midori_sheet *sheet = midori_sheet_create(&options, &b->error);
    midori_buffer png;
    bool ok = sheet && midori_sheet_draw(sheet, 0, b->asset, 0, "seed 1", &b->error) &&
              take(b, midori_export_png(midori_sheet_image(sheet), &png, &b->error), &png);
    midori_sheet_destroy(sheet);
    return ok;
}

static bool take_item(void *user, const midori_job_item *item, midori_error *error)
{
    (void)error;
    take_files(user, item->files, item->file_count);
    return true;
}

static bool read_wall(void *user, const char *path, const uint8_t **data, size_t *size,
                      const char **reason)
{
    (void)path, (void)reason;
    *data = ((bench *)user)->input.data;
    *size = ((bench *)user)->input.size;
    return true;
}

static bool run_job(bench *b)
{
    b->job.threads = 1;
    b->job.take = take_item;
    b->job.read_file = read_wall;
    b->job.user = b;
    return midori_job_run(&b->job, &b->error);
}

static bool write_texts(bench *b)
{
    midori_buffer out;
    return take(b, midori_lsystem_expand(b->recipe, 1, NULL, &out, &b->error), &out) &&
           take(b, midori_lsystem_svg(b->recipe, 1, NULL, &out, &b->error), &out) &&
           take(b, midori_lsystem_values(b->recipe, 1, &out, &b->error), &out) &&
           take(b, midori_lsystem_invent(1, &out, &b->error), &out) &&
           take(b, midori_lsystem_schema(MIDORI_SCHEMA_JSON, &out, &b->error), &out) &&
           take(b, midori_lsystem_schema(MIDORI_SCHEMA_MARKDOWN, &out, &b->error), &out);
}

static bench open_bench(const char *path, parser *read, const char *const *overrides)
{
    bench b = {.name = path + strlen(INPUTS),
               .parse = read,
               .input = read_whole(path),
               .options.overrides = overrides,
               .asset_options = midori_default_asset_options()};
    while (overrides && overrides[b.options.override_count]) b.options.override_count++;
    return b;
}

static void close_bench(bench *b)
{
    midori_nature_destroy(b->nature);
    midori_asset_destroy(b->asset);
    midori_kit_destroy(b->kit);
    midori_recipe_destroy(b->recipe);
    midori_buffer_free(&b->input);
    midori_buffer_free(&b->skeleton);
}

/* Leaves the recipe, the kit and the asset on the bench. */
static void try_to_make_asset(bench *b)
{
    FAIL_EACH(b, parse);
    b->recipe = new_recipe(b);
    FAIL_EACH(b, make_kit);
    b->kit = new_kit(b);
    FAIL_EACH(b, make_asset);
    b->asset = midori_asset_create(b->kit, &b->asset_options, NULL);
}

static void try_plant(bench b)
{
    try_to_make_asset(&b);
    FAIL_EACH(&b, export_files);
    if (b.parse == midori_lsystem_parse) FAIL_EACH(&b, export_other_formats);
    FAIL_EACH(&b, export_skeleton);
    FAIL_EACH(&b, draw_sheet);
    if (b.parse == midori_species_parse) FAIL_EACH(&b, paint_maps);
    if (b.parse == midori_lsystem_parse) FAIL_EACH(&b, write_texts);
    close_bench(&b);
}

#define SMALL_MAPS "textures.resolution=32", "textures.leaf_resolution=64"

static void trees(void **state)
{
    (void)state;
    bench sapling =
        open_bench(INPUTS "species/good-sapling.toml", midori_species_parse, OVERRIDES(SMALL_MAPS));
    sapling.asset_options.lod_preset = "mobile";
    sapling.asset_options.wind = MIDORI_WIND_PIVOT_PAINTER;
    try_plant(sapling);
    bench walled =
        open_bench(INPUTS "species/good-sapling.toml", midori_species_parse,
                   OVERRIDES(SMALL_MAPS, "obstacle='cylinder'", "obstacle_position=[1.1,0,0]",
                             "keep_out=[{min=[-9,0,0.3],max=[9,9,1]}]"));
    walled.asset_options.lod_preset = "mobile";
    walled.asset_options.with_host = true;
    try_plant(walled);
    try_plant(
        open_bench(INPUTS "species/good-sapling.toml", midori_species_parse,
                   OVERRIDES(SMALL_MAPS, "crown.growth='simulated'", "simulation.shoot_length=0.1",
                             "keep_out=[{min=[-9,0,0.6],max=[9,9,1]}]")));
    try_plant(open_bench(INPUTS "species/good-sapling.toml", midori_species_parse,
                         OVERRIDES(SMALL_MAPS, "condition='declining'")));
    try_plant(open_bench(INPUTS "species/good-sapling.toml", midori_species_parse,
                         OVERRIDES(SMALL_MAPS, "condition='fallen'")));
    try_plant(open_bench(INPUTS "species/good-rosette.toml", midori_species_parse,
                         OVERRIDES(SMALL_MAPS)));
    try_plant(
        open_bench(INPUTS "arbaro/good-small.xml", midori_species_parse, OVERRIDES(SMALL_MAPS)));
}

static void rigged_assemblies(void **state)
{
    (void)state;
    bench b = open_bench(INPUTS "species/good-sapling.toml", midori_species_parse,
                         OVERRIDES(SMALL_MAPS, "leaves.enlarge_sparse=false", "leaves.count=70"));
    b.asset_options.lod_preset = "nanite";
    b.asset_options.foliage = MIDORI_FOLIAGE_OPAQUE;
    b.asset_options.wind = MIDORI_WIND_BONES;
    b.asset_options.max_joints = 6;
    b.is_slow = true;
    try_to_make_asset(&b);
    assert_true(midori_asset_level(b.asset, 0)->twig_count);
    FAIL_EACH(&b, export_files);
    FAIL_EACH(&b, export_other_formats);
    close_bench(&b);
}

/* Its files and pictures are made as any other tree's are. */
static void try_growing(bench b)
{
    try_to_make_asset(&b);
    FAIL_EACH(&b, export_skeleton);
    close_bench(&b);
}

#define SAPLING_WITH(...)                                                                          \
    open_bench(INPUTS "species/good-sapling.toml", midori_species_parse,                           \
               OVERRIDES(SMALL_MAPS, __VA_ARGS__))
#define DRAWN_LIMB "limbs=[{points=[[0,1,0],[-2,2,0]]}]"

static void directed_trees(void **state)
{
    (void)state;
    const char *edits =
        "edits=[{stem='0/d0', action='bend', toward=[-1,1,1]}, {stem='0/d0/1', action='kill'},"
        " {stem='0/d0/2', action='scale', amount=1.5}, {stem='0/d0/3', action='cut'},"
        " {stem='0/d0/4', action='remove'}, {stem='0', action='foliage', amount=2},"
        " {stem='0/99', action='break'}]";
    try_growing(SAPLING_WITH("site={wind=0.6, side_light=0.5, crowding=0.5, slope=15}",
                             "trunk.points=[[0.2,1,0],[0,3,0.3]]", DRAWN_LIMB,
                             "keep_out=[{min=[1,0,-3],max=[3,9,3]}]", edits));
    try_growing(SAPLING_WITH("site.lean=10", "pruning={mode='pollard', epicormic_count=4}"));
    try_growing(SAPLING_WITH("pruning={mode='crown_lift', lift_height=3}", "condition='snag'"));
}

static void rooted_trees(void **state)
{
    (void)state;
    bench b = SAPLING_WITH("trunk.radius=0.4", "trunk.roots=5", "trunk.aerial_roots=6",
                           "trunk.hollow_height=1", "trunk.gnarl=2", "trunk.moss=0.5",
                           "trunk.lichen=0.5", "textures.upper_bark_style='papery'");
    b.asset_options.lod_preset = "hero_tree";
    try_growing(b);
}

static void saved_trees(void **state)
{
    (void)state;
    bench b = SAPLING_WITH("skeleton='a.json'", DRAWN_LIMB);
    b.skeleton = read_whole(INPUTS "skeleton/good-every-key.json");
    try_growing(b);
}

static void based_trees(void **state)
{
    (void)state;
    bench b = SAPLING_WITH("based_on='oak'", "state='winter'");
    FAIL_EACH(&b, parse);
    close_bench(&b);
}

static void lsystems(void **state)
{
    (void)state;
    try_plant(
        open_bench(INPUTS "script/good-bush.txt", midori_lsystem_parse, OVERRIDES(SMALL_MAPS)));
    try_plant(
        open_bench(INPUTS "book/good-parametric.txt", midori_lsystem_parse, OVERRIDES(SMALL_MAPS)));
}

static void ivies(void **state)
{
    (void)state;
    try_plant(open_bench(INPUTS "ivy/good-stroke.toml", midori_ivy_parse, OVERRIDES(SMALL_MAPS)));
    midori_host *box = midori_host_builtin("box", NULL);
    bench climbing =
        open_bench(INPUTS "ivy/good-climbing.toml", midori_ivy_parse, OVERRIDES(SMALL_MAPS));
    climbing.asset_options.host = box;
    climbing.asset_options.with_host = true;
    try_plant(climbing);
    midori_host_destroy(box);
}

static bool load_host(bench *b)
{
    midori_host *host = midori_host_load(b->input.data, b->input.size, NULL, &b->error);
    if (host) b->result = midori_host_get_info(host)->triangle_count;
    midori_host_destroy(host);
    return host != NULL;
}

static void hosts(void **state)
{
    (void)state;
    static const char *const paths[] = {INPUTS "host/good-wall.obj", INPUTS "host/good-strip.glb",
                                        INPUTS "host/good-strip.gltf", INPUTS "host/good-wall.stl",
                                        INPUTS "host/good-wall.ply"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        bench b = open_bench(paths[i], NULL, NULL);
        FAIL_EACH(&b, load_host);
        close_bench(&b);
    }
}

static midori_nature *new_nature(bench *b)
{
    midori_nature_options options = midori_default_nature_options();
    options.map_resolution = options.preview_resolution = 8;
    options.layout = b->layout;
    options.csv = options.ply = options.pcg = b->layout == MIDORI_LAYOUT_COMPACT;
    if (b->layout == MIDORI_LAYOUT_COMPACT) options.impostor_size = MIDORI_MIN_IMPOSTOR_SIZE;
    return midori_nature_create(b->recipe, &options, &b->error);
}

static bool make_package(bench *b)
{
    midori_nature *nature = new_nature(b);
    if (!nature) return false;
    take_files(b, midori_nature_get_info(nature)->files,
               midori_nature_get_info(nature)->file_count);
    midori_nature_destroy(nature);
    return true;
}

static void count_listed(void *user, const midori_listed_file *file)
{
    ((bench *)user)->result += file->crc32;
}

static bool validate(bench *b)
{
    const midori_nature_info *package = midori_nature_get_info(b->nature);
    midori_validation *found = validate_package(package, NULL, &b->error);
    if (!found) return false;
    b->result = midori_validation_get_info(found)->fault_count;
    midori_validation_destroy(found);
    return midori_manifest_list((const char *)package->files->data, package->files->size,
                                count_listed, b, &b->error);
}

static bool export_scene(bench *b)
{
    midori_buffer glb;
    return take(b, midori_nature_export_scene(b->nature, &glb, &b->error), &glb);
}

static bool deliver_scene(bench *b)
{
    midori_delivery *delivery = midori_nature_deliver_scene(b->nature, "a.usda", &b->error);
    if (!delivery) return false;
    const midori_delivery_info *info = midori_delivery_get_info(delivery);
    take_files(b, info->files, info->file_count);
    midori_delivery_destroy(delivery);
    return true;
}

static bool draw_scene(bench *b)
{
    midori_buffer png;
    return take(b, midori_nature_draw(b->nature, 16, &png, &b->error), &png);
}

static void patches(void **state)
{
    (void)state;
    bench b =
        open_bench(INPUTS "patch/good-small.toml", midori_patch_parse,
                   OVERRIDES("soil.texture_resolution=32", "groundcover.texture_resolution=32"));
    FAIL_EACH(&b, parse);
    b.recipe = new_recipe(&b);
    FAIL_EACH(&b, make_package);
    b.nature = new_nature(&b);
    FAIL_EACH(&b, validate);
    b.is_slow = true;
    FAIL_EACH(&b, export_scene);
    FAIL_EACH(&b, deliver_scene);
    FAIL_EACH(&b, draw_scene);
    close_bench(&b);
}

static void compact_patches(void **state)
{
    (void)state;
    bench b =
        open_bench(INPUTS "patch/good-small.toml", midori_patch_parse,
                   OVERRIDES("soil.texture_resolution=32", "groundcover.texture_resolution=32",
                             "trees=[{species='daisy', variants=2, density=1, spacing=0.5}]"));
    b.layout = MIDORI_LAYOUT_COMPACT;
    b.recipe = new_recipe(&b);
    b.is_slow = true;
    FAIL_EACH(&b, make_package);
    b.nature = new_nature(&b);
    FAIL_EACH(&b, validate);
    close_bench(&b);
}

static void jobs(void **state)
{
    (void)state;
    bench b = open_bench(INPUTS "host/good-wall.obj", NULL, NULL);
    b.job = midori_default_job();
    b.job.text = "host = 'wall.obj'\nhost_up = 'y'\ncoverage = 0.01";
    b.job.text_size = strlen(b.job.text);
    b.job.textures = false;
    b.job.count = 2;
    b.job.target = MIDORI_TARGET_GODOT;
    b.job.skeleton = "stems.json";
    FAIL_EACH(&b, run_job);

    b.job = midori_default_job();
    b.job.preset = "joshua";
    b.job.textures = false;
    b.job.count = 2;
    b.job.age = 3;
    b.job.last_age = 9;
    FAIL_EACH(&b, run_job);

    b.job = midori_default_job();
    b.job.preset = "fern";
    b.job.format = MIDORI_FORMAT_SVG;
    FAIL_EACH(&b, run_job);
    close_bench(&b);
}

static bool take_project_file(void *user, const midori_file *file, midori_error *error)
{
    (void)error;
    take_files(user, file, 1);
    return true;
}

static midori_project *new_project(bench *b)
{
    const char *text = "name = 'a'\ncontact_sheet = false\n"
                       "defaults = {atlas = 'b', set.textures.resolution = 32, set.steps = 6}\n"
                       "[[assets]]\nrecipe = 'fern'\nseasons = ['summer', 'autumn']";
    return midori_project_parse(text, strlen(text), NULL, &b->error);
}

static bool parse_project(bench *b)
{
    const midori_project_options options = {.take_file = take_project_file, .user = b};
    midori_project *project = new_project(b);
    bool ok = project && midori_project_finish(project, &options, &b->error);
    if (ok)
        b->result +=
            midori_crc32((const uint8_t *)midori_project_get_info(project)->fingerprint, 64);
    midori_project_destroy(project);
    return ok;
}

static bool run_project(bench *b)
{
    const midori_project_options options = {
        .take_file = take_project_file, .user = b, .threads = 1};
    return midori_project_run(b->project, 0, &options, &b->error);
}

static void projects(void **state)
{
    (void)state;
    bench b = {.name = "project"};
    FAIL_EACH(&b, parse_project);
    b.project = new_project(&b);
    b.is_slow = true;
    FAIL_EACH(&b, run_project);
    midori_project_destroy(b.project);
}

static bool compute(bench *b)
{
    midori_buffer result, glb;
    bool ok = midori_compute(b->input.data, b->input.size, &result, &glb, &b->error);
    take(b, ok, &result);
    return take(b, ok, &glb);
}

static void requests(void **state)
{
    (void)state;
    bench b = open_bench(INPUTS "compute/good-request.bin", NULL, NULL);
    FAIL_EACH(&b, compute);
    close_bench(&b);
}

int main(int argc, char **argv)
{
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        SURVEY(trees),       SURVEY(directed_trees),   SURVEY(rooted_trees), SURVEY(saved_trees),
        SURVEY(based_trees), SURVEY(lsystems),         SURVEY(ivies),        SURVEY(hosts),
        SURVEY(patches),     SURVEY(compact_patches),  SURVEY(requests),     SURVEY(jobs),
        SURVEY(projects),    SURVEY(rigged_assemblies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
