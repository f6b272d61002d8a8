/* A batch's report, and the few numbers that it keeps of each variant for that. */
#pragma once

#include "batch/flags.h"
#include "support/source.h"

#include <stdatomic.h>

typedef struct level_summary {
    const char *name;
    uint32_t cell, level, vertices, triangles, cards;
    float screen_coverage;
} level_summary;

typedef struct variant_summary {
    uint32_t stems, leaves, level_count;
    float age;      /* 0 if it has none */
    uint32_t cells; /* these three only for an ivy */
    float scale, coverage;
    const level_summary *levels; /* those exported */
    saved_file *files;           /* its model is first, then any .bin, and any skeleton last */
    uint32_t file_count;
    double start_ms, end_ms;
} variant_summary;

typedef struct batch_note batch_note;

typedef struct batch_report {
    arena memory;
    variant_summary *variants; /* NULL unless needed; one that was not written has no files */
    uint32_t written, removed;
    atomic_uint_least32_t skipped;
    batch_note *notes;
    bool wind_in_colors;
    saved_file manifest, preview;
    double kit_ms, elapsed_ms;
} batch_report;

/* Adds an item whose files have been saved, in any order but one at a time. False if out of memory.
 */
bool batch_report_add(batch_report *report, const batch_settings *settings,
                      const midori_job_item *item, const saved_file *files);

bool batch_report_print(const batch_report *report, const batch_settings *settings,
                        const source *from, console *c);
