/* An entry into its sets: a *look* for each season, age and condition, and a set for each look,
 * target and format. */
#include "base/json.h"
#include "base/words.h"
#include "export/formats.h"
#include "growers/kind.h"
#include "job/packages.h"
#include "project/project.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_LOOK_OVERRIDES = 4 }; /* age, condition, a patch's seed, and a format's own */

typedef struct expansion {
    midori_project *project;
    loaded_entry *entry;
    fault_log *log;
    const midori_recipe *plain; /* with no season, age or condition; NULL if it has a fault */
    bool is_patch;
    uint32_t unsuited_formats; /* to the look in hand */
} expansion;

/* Each text is NULL where the entry makes no choice. */
typedef struct look {
    const char *season, *state, *condition;
    float age;
    uint32_t number; /* of a patch's variant */
    const char *name;
} look;

/* ---- Recipes ---- */

static void hear_problem(void *user, midori_severity severity, const midori_error *problem)
{
    expansion *x = user;
    x->entry->is_faulty |= severity == MIDORI_FAULT;
    log_entry_problem(x->log, severity, x->entry, problem);
}

static const char *seed_override(const expansion *x, const look *l, arena *memory)
{
    const midori_job *job = &x->entry->keys.job;
    if (!x->is_patch || (!job->has_seed && !l->number)) return NULL;
    uint64_t first = job->has_seed ? job->seed : midori_recipe_get(x->plain, "patch.seed").integer;
    return arena_format(memory, "patch.seed=\"%" PRIu64 "\"", first + l->number);
}

static midori_parse_options parse_options_for(const expansion *x, const look *l, const char *last)
{
    arena *memory = &x->project->memory;
    const loaded_entry *entry = x->entry;
    const char **overrides =
        ARENA_NEW(memory, const char *, entry->override_count + MAX_LOOK_OVERRIDES);
    const char *const own[MAX_LOOK_OVERRIDES] = {
        l->age > 0.0f ? arena_format(memory, "age=%s", phrase_of_number(l->age).text) : NULL,
        l->condition ? arena_format(memory, "condition=%s", l->condition) : NULL,
        seed_override(x, l, memory), last};
    midori_parse_options options = {.state = l->state, .overrides = overrides};
    for (uint32_t i = 0; overrides && i < entry->override_count; i++)
        overrides[options.override_count++] = entry->overrides[i].assignment;
    for (uint32_t i = 0; overrides && i < MAX_LOOK_OVERRIDES; i++) {
        if (own[i]) overrides[options.override_count++] = own[i];
    }
    return options;
}

/* The project owns it. NULL after a fault. */
static const midori_recipe *parse(expansion *x, midori_parse_options options, bool is_heard)
{
    midori_project *p = x->project;
    options.report = is_heard ? hear_problem : NULL;
    options.user = x;
    owned_recipe *owned = ARENA_NEW(&p->memory, owned_recipe, 1);
    if (p->memory.failed) return NULL;
    midori_error error = {0};
    const loaded_entry *entry = x->entry;
    *owned = (owned_recipe){p->recipes, midori_recipe_parse(entry->kind, entry->text,
                                                            entry->text_size, &options, &error)};
    p->recipes = owned;
    p->memory.failed |= error.kind == MIDORI_ERROR_MEMORY;
    return owned->recipe;
}

static bool has_state(const midori_recipe *recipe, const char *name)
{
    for (uint32_t i = 0; i < midori_recipe_get(recipe, "states").integer; i++) {
        if (strcmp(midori_recipe_get(recipe, path_to_item("states", i).text).text, name) == 0)
            return true;
    }
    return false;
}

/* ---- Jobs ---- */

static void check_patch_keys(expansion *x)
{
    loaded_entry *entry = x->entry;
    const project_entry *k = &entry->keys;
    if (k->tile[0] != floorf(k->tile[0]) || k->tile[1] != floorf(k->tile[1]))
        ENTRY_FAULT(x->log, entry, "tile", NULL, "must be whole numbers");
    if ((uint64_t)k->tiles[0] * k->tiles[1] > MAX_TILES)
        ENTRY_FAULT(x->log, entry, "tiles", NULL, "must come to at most %d tiles", MAX_TILES);
}

static void fill_patch_job(project_set *set, arena *memory)
{
    const project_entry *k = &set->entry->keys;
    midori_job *job = &set->job;
    midori_nature_options *o = &job->nature;
    job->has_seed = false;
    job->wind = o->wind;
    job->output = set->folder;
    job->count = k->has_tiles ? k->tiles[0] * k->tiles[1] : 1;
    job->tile_columns = k->has_tiles ? k->tiles[0] : 0;
    o->tile_x = (int32_t)k->tile[0];
    o->tile_z = (int32_t)k->tile[1];
    if (!k->patch_impostors) o->impostor_size = MIDORI_NO_IMPOSTORS;
    bool is_usual = job->target == MIDORI_TARGET_BLENDER && !k->has_tiles;
    if (job->format != MIDORI_FORMAT_GLB || (k->has_scene ? k->scene : is_usual))
        job->scene = arena_format(memory, "%s/%s_scene%s", set->folder, set->info.name,
                                  format_at(job->format)->extension);
}

static bool is_any_compressible(const entry_choices *c)
{
    bool has_target = false, has_format = !c->format_count;
    for (uint32_t i = 0; i < c->target_count; i++)
        has_target |= target_at(c->targets[i])->reads_compression;
    for (uint32_t i = 0; i < c->format_count; i++)
        has_format |= format_at(MIDORI_FORMAT_GLB + c->formats[i])->is_gltf;
    return has_target && has_format;
}

static void fill_plant_job(project_set *set, arena *memory)
{
    const project_entry *k = &set->entry->keys;
    midori_job *job = &set->job;
    const char *name = set->info.name, *host = *k->host ? k->host : k->obstacle;
    job->output =
        arena_format(memory, "%s/%s%s", set->folder, name, format_at(job->format)->extension);
    if (k->skeletons)
        job->skeleton = arena_format(memory, "%s/%s_skeletons/%s.json", set->folder, name, name);
    if (*host) job->host_name = host;
    if (k->lod_preset) job->lod_preset = midori_lod_preset_name(k->lod_preset - 1);
    if (k->impostor || (value_member(set->entry->own, "impostor_size") &&
                        !value_member(set->entry->own, "impostor")))
        job->impostor_size = k->impostor_size;
    if (k->all_levels) {
        job->has_level = true;
        job->level = MIDORI_ALL_LEVELS;
    }
    if (job->wind != MIDORI_WIND_BONES && !value_member(set->entry->own, "max_joints"))
        job->max_joints = 0;
    /* An entry that asks for it in vain is left for the job to refuse. */
    bool is_compressible =
        target_at(job->target)->reads_compression && format_at(job->format)->is_gltf;
    if (!is_compressible &&
        (is_any_compressible(&k->choices) || !value_member(set->entry->own, "compress")))
        job->compression = MIDORI_UNCOMPRESSED;
}

static void check_job(expansion *x, const project_set *set)
{
    midori_job_plan plan;
    midori_error error;
    const midori_job *job = &set->job;
    if (!midori_job_check(job, &plan, &error) ||
        (!x->is_patch && !midori_recipe_check_budgets(job->recipe, &plan.asset.budgets, &error)))
        hear_problem(x, MIDORI_FAULT, &error);
    bool has_maps =
        job->textures && job->recipe->style != STYLE_LOWPOLY && format_at(job->format)->write;
    if (*x->entry->keys.atlas && !has_maps)
        ENTRY_FAULT(x->log, x->entry, "atlas", NULL, "is for plants that have textures");
}

/* Of all that decides its files, but for the files that its job reads. The entry's lists are left
 * out, so that one more season changes no other. */
static void take_digest(project_set *set, const midori_parse_options *parsed_with, arena *memory)
{
    project_entry keys = set->entry->keys;
    keys.choices = (entry_choices){0};
    keys.job.compression = set->job.compression;
    keys.job.count = set->job.count;
    writer all = {0};
    json j = {.out = &all};
    field_write_json(&j, NULL, &entry_table, &keys);
    writer_format(&all, "\n%s\n%s\n%" PRIu32 " %" PRIu64 "\n%s\n", set->folder, set->info.name,
                  set->tile_count, set->job.impostor_size,
                  parsed_with->state ? parsed_with->state : "");
    for (uint32_t i = 0; i < parsed_with->override_count; i++)
        writer_format(&all, "%s\n", parsed_with->overrides[i]);
    writer_bytes(&all, set->entry->text, set->entry->text_size);
    if (!all.failed) midori_sha256(all.data, all.size, set->digest);
    memory->failed |= all.failed;
    writer_free(&all);
}

/* "godot/trees/oak_autumn". Sets that share an atlas have its name in place of their own. */
static void choose_folder(project_set *set, arena *memory)
{
    const project_entry *k = &set->entry->keys;
    const char *target = target_at(set->job.target)->name;
    set->root = set->job.format == MIDORI_FORMAT_GLB
                    ? target
                    : arena_format(memory, "%s_%s", target, format_at(set->job.format)->name);
    if (!set->root) return;
    const char *slash = *k->folder && k->folder[strlen(k->folder) - 1] != '/' ? "/" : "";
    set->folder = arena_format(memory, "%s/%s%s%s", set->root, k->folder, slash,
                               *k->atlas ? k->atlas : set->info.name);
}

/* `has_tiles` is for the first of a look's sets that could be drawn, and is then cleared. */
static void add_set(expansion *x, const look *l, midori_job job, bool *has_tiles)
{
    midori_project *p = x->project;
    loaded_entry *entry = x->entry;
    project_set set = {.info = {.name = l->name,
                                .recipe = entry->keys.recipe,
                                .season = l->season,
                                .condition = l->condition,
                                .line = entry->own->line},
                       .job = job,
                       .entry = entry,
                       .age = l->age};
    choose_folder(&set, &p->memory);
    if (p->memory.failed) return;
    (x->is_patch ? fill_patch_job : fill_plant_job)(&set, &p->memory);
    if (p->memory.failed) return;
    if (*has_tiles && format_at(job.format)->write) {
        set.tile_count = x->is_patch ? 1 : min_u(job.count, MAX_TILES_OF_A_SET);
        *has_tiles = false;
    }
    check_job(x, &set);
    take_digest(&set, &job.parse, &p->memory);
    p->sets = arena_grow(&p->memory, p->sets, sizeof set, &p->set_room, p->set_count + 1);
    if (p->sets) p->sets[p->set_count++] = set;
}

/* ---- Looks ---- */

static const char *name_look(expansion *x, const look *l)
{
    const project_entry *k = &x->entry->keys;
    phrase name = phrase_of("%s", k->name), years = phrase_of_number(l->age);
    char *point = strchr(years.text, '.');
    if (point) *point = 'p';
    if (l->season) phrase_add(&name, "_%s", l->season);
    if (l->age > 0.0f) phrase_add(&name, "_%sy", years.text);
    if (l->condition) phrase_add(&name, "_%s", l->condition);
    if (x->is_patch && k->job.count > 1) phrase_add(&name, "_%" PRIu32, l->number);
    const char *fault = name_fault(name.text, strlen(name.text));
    if (fault && !name_fault(k->name, strlen(k->name)))
        ENTRY_FAULT(x->log, x->entry, "name", NULL, "\"%s\" %s", name.text, fault);
    return arena_string(&x->project->memory, name.text, strlen(name.text));
}

/* The defaults' formats are passed over where they do not suit, unless that leaves none. */
static bool can_write(expansion *x, midori_format index)
{
    const export_format *format = format_at(index);
    const project_entry *k = &x->entry->keys;
    bool is_other_kind = format->kind && strcmp(format->kind, x->entry->kind) != 0;
    if (!is_other_kind && (!k->has_tiles || index == MIDORI_FORMAT_GLB)) return true;
    if (value_member(x->entry->own, "formats") || ++x->unsuited_formats == k->choices.format_count)
        ENTRY_FAULT(x->log, x->entry, "formats", NULL, "%s is not for %s", format->name,
                    is_other_kind ? "this kind of recipe" : "a patch of several tiles");
    return false;
}

static void add_look(expansion *x, look l)
{
    const entry_choices *c = &x->entry->keys.choices;
    const midori_parse_options options = parse_options_for(x, &l, NULL);
    const midori_recipe *recipe = parse(x, options, true);
    if (!recipe || !(l.name = name_look(x, &l))) return;
    x->unsuited_formats = 0;
    bool has_tiles = x->project->file.contact_sheet;
    for (uint32_t f = 0; f < max_u(c->format_count, 1); f++) {
        midori_job job = x->entry->keys.job;
        job.format = MIDORI_FORMAT_GLB + (c->format_count ? c->formats[f] : 0);
        const export_format *format = format_at(job.format);
        if (!can_write(x, job.format)) continue;
        bool is_reread = format->override != NULL;
        job.parse = is_reread ? parse_options_for(x, &l, format->override) : options;
        job.recipe = is_reread ? parse(x, job.parse, true) : recipe;
        /* A drawing is for no engine. */
        uint32_t targets = format->write ? c->target_count : 0;
        for (uint32_t t = 0; job.recipe && t < max_u(targets, 1); t++) {
            job.target = targets ? (midori_target)c->targets[t] : MIDORI_TARGET_GENERIC;
            add_set(x, &l, job, &has_tiles);
        }
    }
}

static void add_season(expansion *x, look l)
{
    const project_entry *k = &x->entry->keys;
    const entry_choices *c = &k->choices;
    for (uint32_t a = 0; a < max_u(c->age_count, 1); a++) {
        for (uint32_t i = 0; i < max_u(c->condition_count, 1); i++) {
            l.age = c->age_count ? c->ages[a] : 0.0f;
            l.condition = c->condition_count ? condition_words[c->conditions[i]] : NULL;
            for (l.number = 0; l.number < (x->is_patch ? k->job.count : 1); l.number++)
                add_look(x, l);
        }
    }
}

static uint64_t most_sets(const expansion *x)
{
    const project_entry *k = &x->entry->keys;
    const entry_choices *c = &k->choices;
    return (uint64_t)max_u(c->season_count, 1) * max_u(c->age_count, 1) *
           max_u(c->condition_count, 1) * max_u(c->target_count, 1) * max_u(c->format_count, 1) *
           (x->is_patch ? k->job.count : 1);
}

bool sets_expand(midori_project *project, loaded_entry *entry, fault_log *log)
{
    expansion x = {project, entry, log, .is_patch = strcmp(entry->kind, PATCH_KIND) == 0};
    if (most_sets(&x) > project->sets_left) {
        ENTRY_FAULT(log, entry, "assets", entry->own, "a project may have at most %d sets",
                    MAX_PROJECT_SETS);
        return false;
    }
    project->sets_left -= (uint32_t)most_sets(&x);
    const project_entry *k = &entry->keys;
    if (x.is_patch) check_patch_keys(&x);
    if (k->choices.season_count || (x.is_patch && k->job.count > 1))
        x.plain = parse(&x, parse_options_for(&x, &(look){.state = "none"}, NULL), false);

    bool are_own = value_member(entry->own, "seasons") != NULL, has_any = false;
    for (uint32_t i = 0; i < k->choices.season_count; i++) {
        const char *season = k->choices.seasons[i];
        bool is_known = x.plain && has_state(x.plain, season);
        bool is_plain = !is_known && strcmp(season, "summer") == 0;
        if (!*season || (!is_known && !is_plain && !are_own)) continue;
        add_season(&x, (look){.season = season, .state = is_plain ? "none" : season});
        has_any = true;
    }
    if (!has_any) add_season(&x, (look){0});
    return true;
}
