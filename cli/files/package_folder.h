/* Saving a nature package over an earlier one, in a folder that may hold a user's files too. */
#pragma once

#include "files/output.h"
#include "files/paths.h"

#define MANIFEST_NAME "midori_nature.json"
#define SHARED_MANIFEST_NAME "midori_shared.json" /* of what compact tiles have in common */

enum { MAX_OTHER_OUTPUTS = 2 };

/* Set the first four members, which serve every package of a run, and zero the rest. */
typedef struct package_folder {
    output *out;
    console *console;
    const char
        *others[MAX_OTHER_OUTPUTS]; /* the real places of what else the run writes, or NULL */
    uint32_t threads;

    /* Of the package in hand. */
    arena memory;
    const char *path, *real_folder; /* each ends in a slash; NULL until it is opened */
    const char *last_checked;       /* a file on whose way there is no link */
    writer earlier;                 /* the files of the earlier package, by path */
    bool is_damaged;                /* there is a manifest, but it does not say what it covers */
    midori_error error;
} package_folder;

/* Stages one file of a package that is not yet finished. */
bool package_stage_file(package_folder *f, const midori_job_item *item, const midori_file *file,
                        midori_error *error);

/* Stages the rest, and the removal of those that only the earlier package had. The earlier
 * manifest is the record of what was written. */
bool package_stage(package_folder *f, const midori_job_item *item, midori_error *error);

/* Forgets the package in hand, if there is one. */
void package_folder_close(package_folder *f);
