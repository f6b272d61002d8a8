#define _DEFAULT_SOURCE /* madvise */
#include "base/error.h"
#include "commands.h"
#include "deliver.h"
#include "nature_options.h"
#include "package_folder.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

/* The scene or the picture. */
typedef struct extra_file {
    const char *key, *path;
    file_digest digest;
} extra_file;

typedef struct nature_run {
    nature_flags flags;
    midori_nature_options options;
    source from;
    console *console;
    staging files;
    midori_nature *nature;
    extra_file scene, picture;
    double start_ms;
} nature_run;

static const option patch_options[] = {
    {"patch", 'p', OPTION_TEXT, offsetof(source, name), "FILE|NAME",
     .help = "A patch's TOML, or one of `midori presets` (required)"},
    {0}};

static bool create(nature_run *r, midori_error *error)
{
    writer heightmap = {0};
    if (r->flags.heightmap) {
        if (!source_read(&r->from, r->flags.heightmap, true))
            return FAIL(error, MIDORI_ERROR_IO, "", "cannot read \"%s\": %s", r->flags.heightmap,
                        r->from.reason);
        heightmap = r->from.file;
        r->from.file = (writer){0};
    }
    midori_kit_options files = source_kit_options(&r->from, 1);
    r->options.read_file = files.read_file;
    r->options.user = files.user;
    r->options.heightmap = heightmap.data;
    r->options.heightmap_size = heightmap.size;
    r->nature = midori_nature_create(r->from.recipe, &r->options, error);
    writer_free(&heightmap);
    return r->nature != NULL;
}

static bool stage_extra(nature_run *r, extra_file *extra, midori_error *error)
{
    if (!extra->path) return true;
    if (source_has_read(&r->from, extra->path))
        return FAIL(error, MIDORI_ERROR_IO, "",
                    "--%s \"%s\" would replace a file that the run reads", extra->key, extra->path);
    midori_buffer bytes;
    if (!(extra == &r->scene ? midori_nature_export_scene(r->nature, &bytes, error)
                             : midori_nature_draw(r->nature, 0, &bytes, error)))
        return false;
    extra->digest = digest_of(bytes.data, bytes.size, r->console->json);
    bool ok = staging_write(&r->files, extra->path, bytes.data, bytes.size, error);
    midori_buffer_free(&bytes);
    return ok;
}

/* Makes its folder, and finds where the path really leads. */
static bool check_extra(nature_run *r, const extra_file *extra, const char **real,
                        midori_error *error)
{
    if (!extra->path) return true;
    return staging_check(&r->files, extra->path, error) &&
           ((*real = real_place(extra->path, &r->console->memory)) || fail_out_of_memory(error));
}

static bool stage(nature_run *r, midori_error *error)
{
    package_target target = {
        .folder = r->flags.folder, .from = &r->from, .threads = r->options.threads};
    const char *manifest = path_in(target.folder, MANIFEST_NAME, &r->console->memory),
               **others = target.others;
    if (!manifest) return fail_out_of_memory(error);
    if (!staging_check(&r->files, manifest, error) ||
        !check_extra(r, &r->scene, &others[0], error) ||
        !check_extra(r, &r->picture, &others[1], error))
        return false;
    if (others[0] && others[1] && strcmp(others[0], others[1]) == 0)
        return FAIL(error, MIDORI_ERROR_IO, "", "--scene and --preview name the same file");
    return create(r, error) &&
           package_stage(&r->files, &target, midori_nature_get_info(r->nature), r->console,
                         error) &&
           stage_extra(r, &r->scene, error) && stage_extra(r, &r->picture, error);
}

static uint64_t instance_count(const midori_nature_info *info)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < info->scatter_count; i++) count += info->scatters[i].instances;
    return count;
}

static void json_extra(json *j, const extra_file *extra)
{
    if (!extra->path) return;
    json_begin_object(j, extra->key);
    json_file(j, extra->path, &extra->digest);
    json_end_object(j);
}

static bool report_json(const nature_run *r, const midori_nature_info *info, console *c)
{
    json j = console_begin_result(c);
    json_text(&j, "patch", info->name);
    json_text(&j, "output", r->flags.folder);
    json_uint(&j, "seed", info->seed);
    json_uint(&j, "elapsed_ms", (uint64_t)(now_ms() - r->start_ms));
    json_uint(&j, "instances", instance_count(info));
    json_begin_array(&j, "layers");
    for (const midori_scatter_info *s = info->scatters; s < info->scatters + info->scatter_count;
         s++) {
        json_begin_object(&j, NULL);
        json_text(&j, "name", s->name);
        json_string(&j, "kind", s->kind);
        json_uint(&j, "instances", s->instances);
        json_uint(&j, "wanted", s->wanted);
        json_end_object(&j);
    }
    json_end_array(&j);
    json_begin_array(&j, "outputs");
    for (const midori_file *file = info->files; file < info->files + info->file_count; file++) {
        const char *path = path_in(r->flags.folder, file->path, &c->memory);
        file_digest digest = digest_of(file->data, file->size, true);
        json_begin_object(&j, NULL);
        json_file(&j, path ? path : file->path, &digest);
        json_end_object(&j);
    }
    json_end_array(&j);
    json_extra(&j, &r->scene);
    json_extra(&j, &r->picture);
    return console_end_result(c, &j);
}

static bool report(const nature_run *r, console *c)
{
    const midori_nature_info *info = midori_nature_get_info(r->nature);
    for (uint32_t i = 0; i < info->note_count; i++) console_warn(c, "%s", info->notes[i]);
    if (r->options.wind == MIDORI_WIND_COLOR) console_warn(c, WIND_COLOR_WARNING);
    if (!r->options.scatter_json && !r->options.scatter_binary &&
        (r->scene.path || r->picture.path))
        console_warn(c, "there is no scatter, so the scene and the picture show bare ground");
    if (c->json) return report_json(r, info, c);
    for (const midori_scatter_info *s = info->scatters;
         r->flags.verbose && s < info->scatters + info->scatter_count; s++)
        console_say(c, "  %s (%s): %" PRIu64 " of %" PRIu64 " instances", s->name, s->kind,
                    s->instances, s->wanted);
    if (r->scene.path) console_say(c, "Exported: \"%s\"", r->scene.path);
    if (r->picture.path) console_say(c, "Preview: \"%s\"", r->picture.path);
    console_say(c, "Wrote \"%s\": %" PRIu32 " files, %" PRIu64 " instances, in %.1fms",
                r->flags.folder, info->file_count, instance_count(info), now_ms() - r->start_ms);
    return true;
}

/* A small package takes a few megabytes, and faulting those in page by page would be a fifth of its
 * time. So all threads share one heap, whose next stretch is asked to have large pages. */
static void prefer_large_pages(void)
{
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    enum { LARGE_PAGE = 2 << 20, STRETCH = 12 * LARGE_PAGE };
    mallopt(M_ARENA_MAX, 1);
    void *stretch = aligned_alloc(LARGE_PAGE, STRETCH);
    if (stretch) (void)madvise(stretch, STRETCH, MADV_HUGEPAGE);
    free(stretch);
#endif
}

static bool build(nature_run *r, console *c)
{
    prefer_large_pages();
    console_say(c, "Patch: %s", recipe_name(r->from.recipe));
    midori_error error = {0};
    staging_begin(&r->files);
    if (staging_end(&r->files, stage(r, &error), &error)) return report(r, c);
    return nature_fail(c, &error, &r->flags);
}

static void run(console *c, char **arguments)
{
    nature_run r = {.flags = {.folder = "nature_package"},
                    .from = {.kind = &patch_kind},
                    .console = c,
                    .start_ms = now_ms()};
    const option_group groups[] = {
        {patch_options, &r.from}, {nature_options, &r.flags}, {overlay_options, &r.from}, {0}};
    if (!options_parse(c, &nature_command, arguments, groups, NULL) ||
        !nature_settle(&r.options, &r.flags, c))
        return;
    r.scene = (extra_file){.key = "scene", .path = r.flags.scene};
    r.picture = (extra_file){.key = "preview", .path = r.flags.preview};
    if (source_override(&r.from, "patch.seed", r.flags.seed, c) && source_open(&r.from, c))
        build(&r, c);
    midori_nature_destroy(r.nature);
    source_close(&r.from);
}

const command nature_command = {
    .name = "nature",
    .summary = "Build a patch of ground: maps, ground cover, trees and their scatter",
    .usage = "-p FILE|NAME [OPTIONS]",
    .examples = "  midori nature -p meadow -o meadow --preview meadow.png\n"
                "  midori nature -p arid_scrub -o scrub --profile console --scene scrub.glb\n"
                "  midori nature -p temperate_forest_floor --tile 2,-1 -o world/2_-1\n",
    .run = run};
