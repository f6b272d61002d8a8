#include "batch.h"

#include "base/error.h"
#include "batch_report.h"
#include "staging.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PREVIEW_TILES = 64, PROGRESS_AFTER_MS = 300, PROGRESS_EVERY_MS = 100 };

#define NO_VARIANT UINT32_MAX

typedef struct batch {
    const batch_settings *settings;
    const source *from;
    bool hash, show_progress;
    double start_ms;
    midori_kit *kit;
    midori_sheet *sheet;
    staging files;

    pthread_mutex_t lock; /* guards the rest */
    batch_report report;
    uint32_t done;
    double progress_due_ms;
    bool progress_shown;
    atomic_uint_least32_t first_failed; /* the lowest, so that threads do not change the error */
    midori_error error;
} batch;

/* Takes the bytes. */
static bool save(batch *b, const char *path, midori_buffer *bytes, file_digest *digest,
                 midori_error *error)
{
    *digest = digest_of(bytes->data, bytes->size, b->hash);
    bool ok = source_has_read(b->from, path)
                  ? FAIL(error, MIDORI_ERROR_IO, "", "cannot write \"%s\": the %s is read from it",
                         path, b->settings->asset.host ? "recipe or the host" : b->from->kind->noun)
                  : staging_write(&b->files, path, bytes->data, bytes->size, error);
    midori_buffer_free(bytes);
    return ok;
}

static bool export_variant(batch *b, uint32_t variant, const midori_asset *asset,
                           variant_summary *summary, midori_error *error)
{
    const midori_export_options *options = &b->settings->export;
    variant_paths paths;
    batch_paths(&paths, b->settings, variant);
    midori_buffer model = {0}, bin = {0};
    if (b->settings->format == FORMAT_SVG) {
        const midori_asset_options *first = &b->settings->asset;
        return midori_lsystem_svg(b->from->recipe, first->seed + variant, &first->budgets, &model,
                                  error) &&
               save(b, paths.model, &model, &summary->model, error);
    }
    if (b->settings->format == FORMAT_GLB) {
        return midori_export_glb(asset, options, &model, error) &&
               save(b, paths.model, &model, &summary->model, error);
    }
    const char *slash = strrchr(paths.bin, '/');
    bool ok =
        midori_export_gltf(asset, options, slash ? slash + 1 : paths.bin, &model, &bin, error) &&
        save(b, paths.model, &model, &summary->model, error) &&
        save(b, paths.bin, &bin, &summary->bin, error);
    midori_buffer_free(&bin);
    return ok;
}

/* Draws the finest level exported. */
static bool draw_variant(batch *b, uint32_t variant, const midori_asset *asset, midori_error *error)
{
    if (variant >= b->report.preview_tiles) return true;
    const midori_asset_info *info = midori_asset_get_info(asset);
    uint32_t index = info->level_count / info->cell_count - 1;
    while (index && midori_asset_level(asset, index)->level != b->settings->export.level) index--;

    char label[32];
    (void)snprintf(label, sizeof label, "seed %" PRIu64, info->seed);
    return midori_sheet_draw(b->sheet, variant, asset, index, b->settings->count > 1 ? label : NULL,
                             error);
}

static void show_progress(batch *b)
{
    double elapsed = now_ms() - b->start_ms;
    uint32_t left = b->settings->count - ++b->done;
    if (!b->show_progress || !left || elapsed < b->progress_due_ms) return;
    double each = (elapsed - b->report.kit_ms) / b->done;
    (void)fprintf(stderr, "\r%" PRIu32 "/%" PRIu32 ", %.0fs left\x1b[K", b->done,
                  b->settings->count, each * left / 1e3);
    b->progress_due_ms = elapsed + PROGRESS_EVERY_MS;
    b->progress_shown = true;
}

static void make_variant(void *user, uint32_t variant, uint32_t worker)
{
    (void)worker;
    batch *b = user;
    if (variant > b->first_failed) return;

    double start = now_ms();
    midori_asset_options options = b->settings->asset;
    options.seed += variant;
    midori_error error;
    variant_summary summary = {0};
    midori_asset *asset = b->kit ? midori_asset_create(b->kit, &options, &error) : NULL;
    bool ok = (asset || !b->kit) && export_variant(b, variant, asset, &summary, &error);
    summary.elapsed_ms = now_ms() - start;
    ok = ok && draw_variant(b, variant, asset, &error);

    pthread_mutex_lock(&b->lock);
    ok = ok && (batch_report_add(&b->report, b->settings, variant, asset, summary) ||
                fail_out_of_memory(&error));
    if (!ok && variant < b->first_failed) {
        b->first_failed = variant;
        b->error = error;
    }
    show_progress(b);
    pthread_mutex_unlock(&b->lock);
    midori_asset_destroy(asset);
}

static bool make_sheet(batch *b)
{
    uint32_t count = b->settings->count;
    midori_sheet_options options = midori_default_sheet_options();
    options.tiles = count < MAX_PREVIEW_TILES ? count : MAX_PREVIEW_TILES;
    options.threads = count == 1 ? b->settings->threads : 1;
    b->report.preview_tiles = options.tiles;
    b->sheet = midori_sheet_create(&options, &b->error);
    return b->sheet != NULL;
}

static bool prepare(batch *b, source *from, bool wants_summaries)
{
    const batch_settings *settings = b->settings;
    if (!midori_recipe_check_budgets(from->recipe, &settings->asset.budgets, &b->error))
        return false;
    if (wants_summaries) {
        b->report.variants = ARENA_NEW(&b->report.memory, variant_summary, settings->count);
        if (!b->report.variants) return fail_out_of_memory(&b->error);
    }
    if (settings->preview) {
        if (!staging_check(&b->files, settings->preview, &b->error) || !make_sheet(b)) return false;
    }
    const text_file *recipe = &settings->recipe_file;
    if (recipe->path &&
        !staging_write(&b->files, recipe->path, recipe->text, strlen(recipe->text), &b->error))
        return false;
    if (settings->format == FORMAT_SVG && !settings->preview) return true; /* it needs no mesh */
    midori_kit_options options = source_kit_options(from, settings->threads);
    options.textures = settings->textures;
    b->kit = midori_kit_create(from->recipe, &options, &b->error);
    b->report.kit_ms = now_ms() - b->start_ms;
    return b->kit != NULL;
}

static bool make_variants(batch *b)
{
    midori_run_jobs(b->settings->threads, b->settings->count, make_variant, b);
    if (b->progress_shown) (void)fputs("\r\x1b[K", stderr);
    if (b->first_failed != NO_VARIANT) return false;
    if (!b->sheet) return true;
    midori_buffer png;
    return midori_export_png(midori_sheet_image(b->sheet), &png, &b->error) &&
           save(b, b->settings->preview, &png, &b->report.preview, &b->error);
}

bool batch_fail(const midori_error *error, console *c)
{
    /* A budget without a field is the library's own ceiling, which no flag lifts. */
    if (error->kind != MIDORI_ERROR_BUDGET || !*error->field) return console_fail(c, error, NULL);
    const char *noun = error->field + strlen("max_");
    return console_fail(
        c, error, arena_format(&c->memory, "raise --max-%s, or set it to 0 for no limit", noun));
}

bool batch_run(const batch_settings *settings, source *from, console *c)
{
    batch b = {.settings = settings,
               .from = from,
               .hash = c->json,
               .show_progress = !c->quiet && !c->json && isatty(STDERR_FILENO),
               .start_ms = now_ms(),
               .progress_due_ms = PROGRESS_AFTER_MS,
               .first_failed = NO_VARIANT};
    console_say(c, "%s: %s", from->kind->title, recipe_title(from->recipe, c));
    if (settings->seed_from_clock) console_say(c, "Seed: %" PRIu64, settings->asset.seed);

    pthread_mutex_init(&b.lock, NULL);
    staging_begin(&b.files);
    bool ok = prepare(&b, from, c->json || settings->verbose) && make_variants(&b);
    ok = staging_end(&b.files, ok, &b.error);
    b.report.elapsed_ms = now_ms() - b.start_ms;
    ok = ok ? batch_report_print(&b.report, settings, from, c) : batch_fail(&b.error, c);

    arena_free(&b.report.memory);
    midori_sheet_destroy(b.sheet);
    midori_kit_destroy(b.kit);
    pthread_mutex_destroy(&b.lock);
    return ok;
}
