#include "batch/report.h"

#include "base/maths.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

/* Each distinct note is listed once. They are ordered by variant and then by place within the
 * variant, so that the order does not depend on the threads. */
struct batch_note {
    batch_note *next;
    const char *text;
    uint64_t rank;
};

static bool add_note(batch_report *report, const char *text, uint64_t rank)
{
    batch_note **link = &report->notes;
    while (*link && strcmp((*link)->text, text) != 0) link = &(*link)->next;
    batch_note *note = *link;
    if (note && note->rank < rank) return true;
    if (note) {
        *link = note->next;
    } else {
        note = ARENA_NEW(&report->memory, batch_note, 1);
        if (!note) return false;
        note->text = arena_string(&report->memory, text, strlen(text));
        if (!note->text) return false;
    }
    note->rank = rank;
    for (link = &report->notes; *link && (*link)->rank < rank;) link = &(*link)->next;
    note->next = *link;
    *link = note;
    return true;
}

static bool summarise_levels(variant_summary *summary, const midori_asset *asset, uint32_t wanted,
                             arena *memory)
{
    uint32_t count = midori_asset_get_info(asset)->level_count;
    level_summary *levels = ARENA_NEW(memory, level_summary, count);
    if (!levels) return false;
    summary->levels = levels;
    for (uint32_t i = 0; i < count; i++) {
        const midori_level *level = midori_asset_level(asset, i);
        if (!level->submesh_count) continue;
        if (wanted != MIDORI_ALL_LEVELS && wanted != level->level) continue;
        levels[summary->level_count++] =
            (level_summary){.name = arena_string(memory, level->name, strlen(level->name)),
                            .cell = level->cell,
                            .level = level->level,
                            .vertices = level->vertex_count,
                            .triangles = level->index_count / 3,
                            .cards = level->cards,
                            .screen_coverage = level->screen_height};
    }
    return !memory->failed;
}

static saved_file copy_of(saved_file file, arena *memory)
{
    file.path = arena_string(memory, file.path, strlen(file.path));
    return file;
}

static bool add_asset(batch_report *report, const midori_job_item *item)
{
    const midori_asset_info *info = midori_asset_get_info(item->asset);
    report->wind_in_colors = info->wind == MIDORI_WIND_COLOR;
    for (uint32_t i = 0; i < info->note_count; i++) {
        if (!add_note(report, info->notes[i], (uint64_t)item->index << 32 | i)) return false;
    }
    if (!report->variants) return true;
    variant_summary *summary = &report->variants[item->index];
    summary->age = info->age;
    summary->stems = info->stems;
    summary->leaves = info->leaves;
    if (info->ivy) {
        summary->cells = info->cell_count;
        summary->scale = info->ivy->motion.scale;
        summary->coverage = info->ivy->coverage;
    }
    return summarise_levels(summary, item->asset, item->level, &report->memory);
}

bool batch_report_add(batch_report *report, const batch_settings *settings,
                      const midori_job_item *item, const saved_file *files)
{
    arena *memory = &report->memory;
    if (item->manifest) report->manifest = copy_of(files[item->manifest - item->files], memory);
    if (item->preview) report->preview = copy_of(files[item->preview - item->files], memory);
    if (item->index == MIDORI_WHOLE_JOB) return !memory->failed;

    report->written++;
    if (report->variants) {
        variant_summary *summary = &report->variants[item->index];
        summary->end_ms = now_ms();
        summary->file_count = item->file_count;
        summary->files = ARENA_NEW(memory, saved_file, item->file_count);
        for (uint32_t i = 0; summary->files && i < item->file_count; i++)
            summary->files[i] = copy_of(files[i], memory);
    }
    return !memory->failed &&
           (settings->plan.format == MIDORI_FORMAT_SVG || add_asset(report, item));
}

static uint32_t preview_tiles(const batch_settings *settings)
{
    return min_u(settings->job.count, MIDORI_MAX_PREVIEW_TILES);
}

static void write_file(json *j, const char *key, const saved_file *file)
{
    json_begin_file(j, key, file);
    json_end_object(j);
}

static void write_variant(json *j, const batch_settings *settings, uint32_t index,
                          const variant_summary *variant)
{
    json_begin_file(j, NULL, variant->files);
    uint32_t named = 1, end = variant->file_count;
    if (settings->plan.format == MIDORI_FORMAT_GLTF) write_file(j, "bin", &variant->files[named++]);
    if (settings->job.skeleton) write_file(j, "skeleton", &variant->files[--end]);
    if (named < end) {
        json_begin_array(j, "files");
        for (uint32_t i = named; i < end; i++) write_file(j, NULL, &variant->files[i]);
        json_end_array(j);
    }
    json_uint(j, "seed", settings->plan.asset.seed + index);
    if (settings->plan.format == MIDORI_FORMAT_SVG) {
        json_end_object(j);
        return;
    }
    if (variant->age > 0.0f) json_float(j, "age", variant->age);
    json_uint(j, "stems", variant->stems);
    json_uint(j, "leaves", variant->leaves);
    if (variant->cells) {
        json_uint(j, "cells", variant->cells);
        json_float(j, "scale", variant->scale);
        if (variant->coverage > 0.0f) json_float(j, "coverage", variant->coverage);
    }
    json_begin_array(j, "lods");
    for (uint32_t i = 0; i < variant->level_count; i++) {
        const level_summary *level = &variant->levels[i];
        json_begin_object(j, NULL);
        json_text(j, "name", level->name);
        if (variant->cells) json_uint(j, "cell", level->cell);
        json_uint(j, "level", level->level);
        json_uint(j, "vertices", level->vertices);
        json_uint(j, "triangles", level->triangles);
        json_uint(j, "cards", level->cards);
        json_float(j, "screen_coverage", level->screen_coverage);
        json_end_object(j);
    }
    json_end_array(j);
    json_end_object(j);
}

static bool print_json(const batch_report *report, const batch_settings *settings,
                       const midori_recipe *recipe, console *c)
{
    json j = console_begin_result(c);
    json_text(&j, "species", recipe_name(recipe));
    json_uint(&j, "count", settings->job.count);
    if (settings->part.resume) json_uint(&j, "skipped", report->skipped);
    if (report->removed) json_uint(&j, "removed", report->removed);
    json_uint(&j, "elapsed_ms", (uint64_t)report->elapsed_ms);
    json_estimate(&j, recipe);
    json_begin_array(&j, "outputs");
    for (uint32_t i = 0; i < settings->job.count; i++) {
        if (!report->variants[i].file_count) continue;
        write_variant(&j, settings, i, &report->variants[i]);
        console_flush_result(c);
    }
    json_end_array(&j);
    if (settings->job.preview) {
        json_begin_file(&j, "preview", &report->preview);
        json_uint(&j, "tiles", preview_tiles(settings));
        json_end_object(&j);
    }
    if (report->manifest.path) write_file(&j, "manifest", &report->manifest);
    json_output(&j, "saved", &settings->recipe_file);
    json_begin_array(&j, "notes");
    for (const batch_note *n = report->notes; n; n = n->next) json_text(&j, NULL, n->text);
    json_end_array(&j);
    return console_end_result(c, &j);
}

static void say_details(const console *c, uint64_t seed, const variant_summary *variant)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < variant->file_count; i++) bytes += variant->files[i].bytes;
    console_say(
        c, "  Seed %" PRIu64 ": %" PRIu32 " stems, %" PRIu32 " leaves, %" PRIu64 " bytes, %.1fms",
        seed, variant->stems, variant->leaves, bytes, variant->end_ms - variant->start_ms);
    for (uint32_t i = 0; i < variant->level_count; i++) {
        const level_summary *level = &variant->levels[i];
        if (variant->cells > 1 && (!i || level[-1].cell != level->cell))
            console_say(c, "  Cell %" PRIu32 ":", level->cell);
        console_say(c,
                    "  LOD%" PRIu32 " %s: %" PRIu32 " vertices, %" PRIu32 " triangles, %" PRIu32
                    " cards",
                    level->level, level->name, level->vertices, level->triangles, level->cards);
    }
}

static void say_variant(const batch_report *report, const batch_settings *s, uint32_t index,
                        const console *c)
{
    const variant_summary *variant = report->variants ? &report->variants[index] : NULL;
    if (variant && !variant->file_count) return;
    /* A plain run keeps nothing of its variants, so the name is spelt out again. */
    if (variant && s->job.last_age > 0.0) {
        console_say(c, "Exported: \"%s\", at %g years", variant->files->path, variant->age);
    } else if (variant || s->device) {
        console_say(c, "Exported: \"%s\"", variant ? variant->files->path : s->device);
    } else if (s->job.count > 1) {
        console_say(c, "Exported: \"%s_%" PRIu32 "%s\"", s->stem, index, s->plan.extension);
    } else {
        console_say(c, "Exported: \"%s%s\"", s->stem, s->plan.extension);
    }
    if (variant && s->job.skeleton)
        console_say(c, "Skeleton: \"%s\"", variant->files[variant->file_count - 1].path);
    if (variant && s->verbose && s->plan.format != MIDORI_FORMAT_SVG)
        say_details(c, s->plan.asset.seed + index, variant);
}

static void print_text(const batch_report *report, const batch_settings *settings,
                       const char *plant, const console *c)
{
    for (const batch_note *n = report->notes; n; n = n->next)
        print_line(stderr, "Note: %s", n->text);
    if (c->quiet) return;

    if (settings->verbose) console_say(c, "Prepared cards and maps in %.1fms", report->kit_ms);
    for (uint32_t i = 0; i < settings->job.count; i++) say_variant(report, settings, i, c);
    if (report->manifest.path) console_say(c, "Manifest: \"%s\"", report->manifest.path);
    if (!report->manifest.path && settings->plan.has_manifest)
        console_say(c, "The manifest is left to %s",
                    settings->part.resume ? "the last shard to finish" : "shard 0");
    if (settings->job.preview) console_say(c, "Preview: \"%s\"", settings->job.preview);
    if (settings->recipe_file.path) console_say(c, "Saved: \"%s\"", settings->recipe_file.path);
    if (report->removed)
        console_say(c, "Removed %" PRIu32 " file(s) of the earlier set", report->removed);
    if (report->skipped)
        console_say(c, "Skipped %" PRIu32 " up to date", (uint32_t)report->skipped);
    console_say(c, "Generated %" PRIu32 " %s(s) in %.1fms", report->written, plant,
                report->elapsed_ms);
}

bool batch_report_print(const batch_report *report, const batch_settings *settings,
                        const source *from, console *c)
{
    if (report->wind_in_colors) {
        console_warn(c, WIND_COLOR_WARNING);
    }
    if (settings->job.preview && preview_tiles(settings) < settings->job.count) {
        console_warn(c, "the preview shows the first %" PRIu32 " of %" PRIu32 " variants",
                     preview_tiles(settings), settings->job.count);
    }
    if (c->json) return print_json(report, settings, from->recipe, c);
    print_text(report, settings, from->kind->plant, c);
    return true;
}
