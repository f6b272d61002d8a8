/* A plant's job. The kit is made once. Then each thread takes the next variant, grows it, writes
 * its files, hands them over and frees them, so that memory does not grow with their number.
 *
 * The manifest and the preview describe all variants, and come last. They belong to shard 0, which
 * therefore also grows the other shards' variants that it needs for them, but hands none over. */
#include "job/variants.h"

#include "api/age.h"
#include "api/kit.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "base/path.h"
#include "delivery/delivery.h"
#include "job/item.h"

#include <assert.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* How many variants each thread makes between two checkpoints. */
enum { ROUND_FOR_A_THREAD = 8 };

#define NO_VARIANT UINT32_MAX

typedef struct variant_run {
    const midori_job *job;
    const midori_job_plan *plan;
    const asset_hook *hook;
    const midori_recipe *recipe; /* at the first variant's age */
    const export_format *format;
    const char *folder, *set_name; /* "forest/" and "pine" */
    midori_kit *kit;               /* NULL if nothing needs an asset */
    midori_sheet *sheet;
    uint32_t preview_tiles;
    bool gathers_entries; /* it exports every variant, for the manifest's sake */
    uint32_t total, round_start;

    pthread_mutex_t lock; /* guards the rest */
    arena memory;
    const char **entries; /* of the manifest */
    uint32_t done;
    atomic_uint_least32_t first_failed; /* the lowest, so that threads do not change the error */
    midori_error error;
} variant_run;

/* The first `stem_size` bytes of `path`, the variant's number if there are several, and `ending`.
 */
static const char *numbered(const variant_run *run, job_item *item, const char *path,
                            size_t stem_size, const char *ending)
{
    char number[16] = "";
    if (run->job->count > 1) (void)snprintf(number, sizeof number, "_%" PRIu32, item->info.index);
    return arena_format(&item->memory, "%.*s%s%s", (int)stem_size, path, number, ending);
}

static bool begin_item(job_item *item, const variant_run *run, uint32_t index, midori_error *error)
{
    const midori_job_plan *plan = run->plan;
    *item = (job_item){.info = {.index = index, .seed = plan->asset.seed + index}};
    item->info.path = numbered(run, item, plan->output, plan->stem_size, plan->extension);
    return item->info.path || fail_out_of_memory(error);
}

static bool spreads_ages(const midori_job *job)
{
    return job->count > 1 && job->last_age > 0.0 && job->last_age != job->age;
}

/* Equal ratios, since a year changes a sapling more than a decade does an old tree. Those between
 * the ends have three figures, so that one can be typed to grow that variant again. */
static double age_of_variant(const midori_job *job, uint32_t index)
{
    if (!index || !spreads_ages(job)) return job->age;
    if (index + 1 == job->count) return job->last_age;
    float first = (float)job->age, last = (float)job->last_age;
    float years = first * pow_f(last / first, (float)index / (float)(job->count - 1));
    float tens = 1.0f;
    while (years * tens < 100.0f) tens *= 10.0f;
    return clamp_f((float)round_i(years * tens) / tens, min_f(first, last), max_f(first, last));
}

static uint32_t level_to_export(const variant_run *run, const midori_asset *asset)
{
    const midori_job *job = run->job;
    if (job->has_level) return job->level;
    /* An importer that switches levels would leave an assembly's twigs behind, and OBJ has no
     * instances. */
    if (asset && midori_asset_level(asset, 0)->twig_count &&
        (!run->format->is_gltf || target_at(job->target)->levels == LEVELS_SIDE_BY_SIDE))
        return midori_asset_level(asset, run->format->contents == HOLDS_ONE_LEVEL)->level;
    return asset && format_prefers_finest(run->format, target_at(job->target))
               ? midori_asset_level(asset, 0)->level
               : MIDORI_ALL_LEVELS;
}

static midori_delivery *write_model(const variant_run *run, job_item *item, midori_error *error)
{
    const midori_job *job = run->job;
    midori_delivery_options options = {
        .file = {.level = item->info.level, .target = job->target, .compression = job->compression},
        .name = numbered(run, item, run->set_name, strlen(run->set_name), ""),
        .extension = run->plan->extension,
        .set_name = run->set_name,
        .separate_maps = run->plan->asset.numbered,
        .shared_maps = item->info.index == 0};
    return options.name ? delivery_create(item->info.asset, options, run->plan->format, error)
                        : NULL_OUT_OF_MEMORY(error);
}

static bool add_skeleton(const variant_run *run, job_item *item, midori_error *error)
{
    const char *given = run->job->skeleton;
    if (!given) return true;
    const char *extension = path_extension(given),
               *path = numbered(run, item, given, (size_t)(extension - given), extension);
    midori_buffer json;
    if (!path) return fail_out_of_memory(error);
    if (!midori_export_skeleton(item->info.asset, &json, error)) return false;
    item->info.skeleton = item_add_extra(item, path, json);
    return true;
}

static bool keep_entry(variant_run *run, uint32_t index, const char *entry, midori_error *error)
{
    assert(entry && index < run->job->count);
    pthread_mutex_lock(&run->lock);
    run->entries[index] = arena_string(&run->memory, entry, strlen(entry));
    pthread_mutex_unlock(&run->lock);
    return run->entries[index] || fail_out_of_memory(error);
}

static bool hand_over(const variant_run *run, job_item *item, const midori_file *files,
                      uint32_t count, midori_error *error)
{
    return item_set_files(item, run->folder, files, count, error) &&
           add_skeleton(run, item, error) && job_hand_over(run->job, item, error);
}

static bool export_model(variant_run *run, job_item *item, bool is_wanted, midori_error *error)
{
    midori_delivery *d = write_model(run, item, error);
    if (!d) return false;
    item->info.entry = d->info.entry;
    bool ok = (!run->gathers_entries || keep_entry(run, item->info.index, d->info.entry, error)) &&
              (!is_wanted || hand_over(run, item, d->info.files, d->info.file_count, error));
    midori_delivery_destroy(d);
    return ok;
}

static bool export_drawing(const variant_run *run, job_item *item, midori_error *error)
{
    midori_buffer svg;
    bool ok = midori_lsystem_svg(run->job->recipe, item->info.seed, &run->plan->asset.budgets, &svg,
                                 error) &&
              hand_over(run, item, &(midori_file){path_name(item->info.path), svg.data, svg.size},
                        1, error);
    midori_buffer_free(&svg);
    return ok;
}

/* Draws the finest level that is exported. */
static bool draw_variant(const variant_run *run, uint32_t tile, const midori_asset *asset,
                         midori_error *error)
{
    const midori_asset_info *info = midori_asset_get_info(asset);
    uint32_t wanted = level_to_export(run, asset);
    uint32_t index = info->level_count / info->cell_count - 1;
    while (index && midori_asset_level(asset, index)->level != wanted) index--;

    char label[64];
    int length = snprintf(label, sizeof label, "seed %" PRIu64, info->seed);
    if (spreads_ages(run->job))
        (void)snprintf(label + length, sizeof label - (size_t)length, " age %d",
                       round_i(info->age));
    return midori_sheet_draw(run->sheet, tile, asset, index, run->job->count > 1 ? label : NULL,
                             error);
}

static bool serves_whole_job(const variant_run *run, uint32_t index)
{
    return run->gathers_entries || index < run->preview_tiles;
}

/* Several variants keep the threads busy by themselves. */
static uint32_t threads_for_each(const midori_job *job)
{
    return job->count == 1 ? job->threads : 1;
}

static bool add_impostor(const midori_job *job, midori_asset *asset, midori_error *error)
{
    return !job->impostor_size || midori_asset_bake_impostor(asset, (uint32_t)job->impostor_size,
                                                             threads_for_each(job), error);
}

static bool grow_variant(variant_run *run, job_item *item, midori_error *error)
{
    uint32_t index = item->info.index;
    bool is_wanted = job_owns(run->job, index) && !job_skips(run->job, item);
    if (!is_wanted && !serves_whole_job(run, index)) return true;

    midori_asset_options options = run->plan->asset;
    options.seed = item->info.seed;
    options.number = index;
    options.threads = threads_for_each(run->job);
    options.age = age_of_variant(run->job, index);
    midori_asset *asset = run->kit ? midori_asset_create(run->kit, &options, error) : NULL;
    item->info.asset = asset;
    bool ok = asset || !run->kit;
    item->info.level = level_to_export(run, asset);
    if (ok && (is_wanted || run->gathers_entries)) ok = add_impostor(run->job, asset, error);
    if (ok && asset && run->hook) ok = run->hook->call(run->hook->user, asset, index, error);
    if (ok && (is_wanted || run->gathers_entries))
        ok = run->format->write ? export_model(run, item, is_wanted, error)
                                : export_drawing(run, item, error);
    if (ok && index < run->preview_tiles) ok = draw_variant(run, index, asset, error);
    midori_asset_destroy(asset);
    return ok;
}

static bool has_work_for(const variant_run *run, uint32_t index)
{
    return job_owns(run->job, index) || serves_whole_job(run, index);
}

static void make_variant(void *user, uint32_t index_in_round, uint32_t worker)
{
    (void)worker;
    variant_run *run = user;
    uint32_t index = run->round_start + index_in_round;
    if (index > run->first_failed || !has_work_for(run, index)) return;

    job_item item;
    midori_error error;
    bool ok = begin_item(&item, run, index, &error) && grow_variant(run, &item, &error);
    item_free(&item);

    pthread_mutex_lock(&run->lock);
    if (ok && run->first_failed == NO_VARIANT)
        ok = job_progress(run->job, ++run->done, run->total, &error);
    if (!ok && index < run->first_failed) {
        run->first_failed = index;
        run->error = error;
    }
    pthread_mutex_unlock(&run->lock);
}

static bool make_variants(variant_run *run)
{
    const midori_job *job = run->job;
    for (uint32_t i = 0; i < job->count; i++) run->total += has_work_for(run, i);
    uint64_t round = job->count;
    if (job->checkpoint)
        round = (uint64_t)ROUND_FOR_A_THREAD * jobs_workers(job->threads, job->count) *
                job->shard_count;
    bool ok = job_progress(job, 0, run->total, &run->error);
    for (uint64_t start = 0; ok && start < job->count; start += round) {
        uint64_t left = job->count - start;
        run->round_start = (uint32_t)start;
        jobs_run(job->threads, (uint32_t)(round < left ? round : left), make_variant, run);
        ok = run->first_failed == NO_VARIANT && job_checkpoint(job, &run->error);
    }
    return ok;
}

static bool make_sheet(variant_run *run)
{
    midori_sheet_options options = midori_default_sheet_options();
    options.tiles = run->preview_tiles = min_u(run->job->count, MIDORI_MAX_PREVIEW_TILES);
    options.threads = threads_for_each(run->job);
    run->sheet = midori_sheet_create(&options, &run->error);
    return run->sheet != NULL;
}

static bool make_kit(variant_run *run)
{
    const midori_job *job = run->job;
    bool is_seen = run->format->write || run->sheet;
    if (!is_seen && !job->skeleton) return true;
    midori_kit_options options = midori_default_kit_options();
    options.textures = job->textures && is_seen;
    options.threads = job->threads;
    options.lod_preset = job->lod_preset;
    options.read_file = job->read_file;
    options.user = job->user;
    run->kit = (spreads_ages(job) ? kit_create_unshared : midori_kit_create)(run->recipe, &options,
                                                                             &run->error);
    return run->kit != NULL;
}

static bool prepare(variant_run *run)
{
    const midori_job *job = run->job;
    const midori_job_plan *plan = run->plan;
    const char *stem = arena_string(&run->memory, plan->output, plan->stem_size);
    run->folder = path_beside(stem, "", &run->memory);
    run->gathers_entries = plan->has_manifest && !job->find_entry && job->shard == 0;
    if (plan->has_manifest) run->entries = ARENA_ZERO(&run->memory, const char *, job->count);
    if (run->memory.failed) return fail_out_of_memory(&run->error);
    run->set_name = path_name(stem);
    run->recipe = recipe_at_age(job->recipe, job->age, &run->memory, &run->error);
    return run->recipe &&
           midori_recipe_check_budgets(run->recipe, &plan->asset.budgets, &run->error) &&
           (!job->preview || job->shard || make_sheet(run)) && make_kit(run);
}

/* Asks for the entries of all runs and shards, until one is missing. It follows this run's last
 * checkpoint, so whichever shard finishes last finds them all. */
static bool find_entries(variant_run *run)
{
    const midori_job *job = run->job;
    const char *entry = "";
    bool ok = true;
    for (uint32_t i = 0; ok && entry && i < job->count; i++) {
        job_item item;
        ok = begin_item(&item, run, i, &run->error);
        entry = ok ? job->find_entry(job->user, &item.info) : NULL;
        if (entry) ok = keep_entry(run, i, entry, &run->error);
        item_free(&item);
    }
    return ok;
}

static bool add_manifest(variant_run *run, job_item *item)
{
    const midori_job *job = run->job;
    if (!run->entries) return true;
    if (job->find_entry && !find_entries(run)) return false;
    if (!run->entries[job->count - 1]) return true; /* it is left to another shard */

    const char *path = arena_format(&item->memory, "%s%s.midori.json", run->folder, run->set_name);
    midori_buffer json;
    if (!path) return fail_out_of_memory(&run->error);
    if (!midori_plants_manifest(run->set_name, job->target, run->entries, job->count, &json,
                                &run->error))
        return false;
    item->info.manifest = item_add_extra(item, path, json);
    return true;
}

static bool add_preview(variant_run *run, job_item *item)
{
    midori_buffer png;
    if (!run->sheet) return true;
    if (!midori_export_png(midori_sheet_image(run->sheet), &png, &run->error)) return false;
    item->info.preview = item_add_extra(item, run->job->preview, png);
    return true;
}

static bool finish(variant_run *run)
{
    job_item item = {.info = {.index = MIDORI_WHOLE_JOB, run->plan->output, run->plan->asset.seed}};
    bool ok = item_set_files(&item, "", NULL, 0, &run->error) && add_manifest(run, &item) &&
              add_preview(run, &item) &&
              (!item.info.file_count || job_hand_over(run->job, &item, &run->error));
    item_free(&item);
    return ok;
}

bool variants_run(const midori_job *job, const midori_job_plan *plan, const asset_hook *hook,
                  midori_error *error)
{
    variant_run run = {.job = job,
                       .plan = plan,
                       .hook = hook,
                       .format = format_at(plan->format),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .first_failed = NO_VARIANT};
    bool ok = prepare(&run) && make_variants(&run) && finish(&run);
    if (!ok && error) *error = run.error;
    midori_sheet_destroy(run.sheet);
    midori_kit_destroy(run.kit);
    arena_free(&run.memory);
    pthread_mutex_destroy(&run.lock);
    return ok;
}
