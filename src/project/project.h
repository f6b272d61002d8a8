/* A project, from its text to its files:
 *
 *     text --entries.c--> entries --sets.c--> sets --tasks.c--> tasks --run.c--> files
 */
#pragma once

#include "base/limits.h"
#include "fields/field.h"

#define PROJECT_MANIFEST "midori_project.json"
#define CONTACT_SHEET "contact_sheet.png"

typedef enum entry_group {
    ANY_ENTRY,
    PLANT_ENTRY,
    FREE_PLANT_ENTRY,
    SPECIES_ENTRY,
    IVY_ENTRY,
    PATCH_ENTRY
} entry_group;

/* The lists of an entry, of which each set takes one item. */
typedef struct entry_choices {
    const char **seasons;
    float *ages;
    uint32_t *conditions, *targets, *formats; /* the formats count from MIDORI_FORMAT_GLB */
    uint32_t season_count, age_count, condition_count, target_count, format_count;
} entry_choices;

/* What the rows of fields.c fill. Most options go straight into the job. */
typedef struct project_entry {
    const char *recipe, *name, *folder, *atlas, *host, *obstacle;
    entry_choices choices;
    midori_job job;
    uint32_t lod_preset, impostor_size;
    float tile[2];
    uint32_t tiles[2];
    bool all_levels, impostor, skeletons, patch_impostors, scene;
    bool has_tiles, has_scene;
} project_entry;

typedef struct project_file {
    const char *name, *output;
    bool contact_sheet;
    project_entry defaults, *assets;
    uint32_t asset_count;
} project_file;

/* One key of an entry's `set`. */
typedef struct entry_override {
    const char *path, *assignment; /* "trunk.height" and "trunk.height=12" */
    value *at;
} entry_override;

/* An entry with its defaults and its recipe's text. */
typedef struct loaded_entry {
    project_entry keys;
    const value *own, *all; /* the table as written; and with the defaults that suit its recipe */
    const char *path;       /* of the recipe; NULL if it is built in */
    const char *kind, *text;
    size_t text_size;
    entry_override *overrides;
    uint32_t override_count, override_room;
    bool is_faulty;
} loaded_entry;

typedef struct project_set {
    midori_project_set info;
    midori_job job;
    loaded_entry *entry;
    const char *folder;  /* from the output folder */
    const char *root;    /* its first part, which tells the target and the format: "unity_fbx" */
    float age;           /* 0 if the entry gives none */
    uint32_t tile_count; /* on the contact sheet */
    char digest[65];
} project_set;

typedef struct project_task {
    midori_project_task info;
    const project_set **sets;
} project_task;

typedef struct owned_recipe {
    struct owned_recipe *older;
    midori_recipe *recipe;
} owned_recipe;

struct midori_project {
    arena memory; /* holds this struct too */
    midori_project_info info;
    project_file file;
    project_set *sets;
    project_task *tasks;
    owned_recipe *recipes;
    uint32_t set_count, set_room;
    uint32_t sets_left; /* of the limit, which the sets of faulty entries count toward too */
};

/* ---- fields.c ---- */

extern const field project_table, entry_table;

/* Which recipes a key of an entry is for. */
entry_group entry_key_group(const char *key);

/* ---- faults.c ---- */

/* Takes problems to the caller, each with its file and line, and each once. Start from zero. */
typedef struct fault_log {
    const midori_project_options *options;
    arena memory;
    struct logged_problem *newest;
    uint32_t fault_count;
    midori_error first_fault;
} fault_log;

void log_problem(fault_log *log, midori_severity severity, const char *file,
                 const midori_error *problem);

/* For a problem of an entry's recipe or job, which is placed by its line or else by its field. */
void log_entry_problem(fault_log *log, midori_severity severity, const loaded_entry *entry,
                       const midori_error *problem);

/* A problem with one of an entry's keys, at `at`, or where that is NULL at the key. A fault marks
 * the entry. */
void log_key_problem(fault_log *log, midori_severity severity, loaded_entry *entry, const char *key,
                     const value *at, const char *format, ...)
    __attribute__((format(printf, 6, 7)));

#define ENTRY_FAULT(log, ...) log_key_problem(log, MIDORI_FAULT, __VA_ARGS__)

/* ---- entries.c, sets.c, tasks.c ----
 * After any of these, check the `failed` of the project's memory. */

/* False if there is no recipe to expand. `defaults` may be NULL. */
bool entry_load(loaded_entry *entry, const value *own, const value *defaults, arena *memory,
                fault_log *log);

/* Warns of each key of the defaults' `set` that no recipe had. */
void entries_check_defaults(const value *defaults, fault_log *log);

/* Adds the entry's sets to the project. False once there are too many. */
bool sets_expand(midori_project *project, loaded_entry *entry, fault_log *log);

/* Checks that no two sets collide, and gathers those of sound entries into tasks. */
void tasks_make(midori_project *project, const loaded_entry *entries, uint32_t count,
                fault_log *log);

/* ---- names.c ---- */

/* Why this cannot be the name of a file or a folder on every system, or NULL if it can. */
const char *name_fault(const char *name, size_t size);

/* The same for names with / between them. */
const char *folder_fault(const char *folder);

/* ---- manifest.c, contact_sheet.c ---- */

bool project_write_manifest(const midori_project *project, midori_buffer *text,
                            midori_error *error);

/* Where a set keeps one of its tiles of the contact sheet. NULL if memory runs out. */
const char *tile_path(const project_set *set, uint32_t index, arena *memory);

bool tile_draw(const midori_job_item *item, midori_buffer *png, midori_error *error);

bool contact_sheet_draw(const midori_project *project, const midori_project_options *options,
                        midori_buffer *png, midori_error *error);
