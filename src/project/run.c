/* A task's jobs, and what follows the last task. */
#include "base/error.h"
#include "base/path.h"
#include "growers/kind.h"
#include "job/packages.h"
#include "job/variants.h"
#include "project/atlas.h"
#include "project/project.h"

#include <pthread.h>
#include <stdio.h>

/* The `user` of the jobs' callbacks. */
typedef struct task_run {
    const midori_project_options *options;
    shared_atlas *atlas;
    const project_set *set;
    uint32_t set_index;
    arena memory; /* for the calling thread */

    pthread_mutex_t lock; /* guards the rest */
    fault_log log;
    bool was_refused; /* by the caller, who knows why */
} task_run;

/* ---- Reading ---- */

static bool read_beside_recipe(void *user, const char *name, const uint8_t **data, size_t *size,
                               const char **reason)
{
    task_run *run = user;
    const char *path = path_beside(run->set->entry->path, name, &run->memory);
    *reason = path ? "there is no way to read files" : "out of memory";
    return path && run->options->read_file &&
           run->options->read_file(run->options->user, path, data, size, reason);
}

/* A host that the entry names is beside the project file. */
static bool open_host(task_run *run, midori_job *job, midori_host **host, midori_error *error)
{
    if (!recipe_takes_host(job->recipe)) return true;
    const midori_host_options options = {.name = job->host_name,
                                         .read_file = job->host_name ? run->options->read_file
                                                                     : read_beside_recipe,
                                         .user = job->host_name ? run->options->user : run};
    job->host = *host = midori_host_open(job->recipe, &options, error);
    if (!*host && !*error->field)
        (void)snprintf(error->field, sizeof error->field, "%s",
                       job->recipe->shaping ? "obstacle" : "host");
    return *host != NULL;
}

/* ---- Handing over ---- */

static bool hand_over(const midori_project_options *options, const midori_file *file,
                      midori_error *error)
{
    midori_error cause = {.kind = MIDORI_ERROR_CANCELLED, .message = "cancelled"};
    if (!options->take_file || options->take_file(options->user, file, &cause)) return true;
    if (error) *error = cause;
    return false;
}

static bool take_file(void *user, const midori_job_item *item, const midori_file *file,
                      midori_error *error)
{
    (void)item;
    task_run *run = user;
    if (hand_over(run->options, file, error)) return true;
    pthread_mutex_lock(&run->lock);
    run->was_refused = true;
    pthread_mutex_unlock(&run->lock);
    return false;
}

static bool take_tile(task_run *run, const midori_job_item *item, midori_error *error)
{
    arena memory = {0};
    midori_buffer png = {0};
    const char *path = tile_path(run->set, item->index, &memory);
    bool ok = (path || fail_out_of_memory(error)) && tile_draw(item, &png, error) &&
              take_file(run, item, &(midori_file){path, png.data, png.size}, error);
    midori_buffer_free(&png);
    arena_free(&memory);
    return ok;
}

static void log_notes(task_run *run, const char *const *notes, uint32_t count)
{
    pthread_mutex_lock(&run->lock);
    for (uint32_t i = 0; i < count; i++) {
        midori_error note;
        error_set(&note, MIDORI_ERROR_NONE, "", "%s: %s", run->set->info.name, notes[i]);
        log_entry_problem(&run->log, MIDORI_WARNING, run->set->entry, &note);
    }
    pthread_mutex_unlock(&run->lock);
}

static bool take(void *user, const midori_job_item *item, midori_error *error)
{
    task_run *run = user;
    const midori_asset_info *asset = midori_asset_get_info(item->asset);
    const midori_nature_info *nature = midori_nature_get_info(item->nature);
    if (asset) log_notes(run, asset->notes, asset->note_count);
    if (nature) log_notes(run, nature->notes, nature->note_count);
    for (uint32_t i = 0; i < item->file_count; i++) {
        if (!take_file(run, item, &item->files[i], error)) return false;
    }
    return item->index >= run->set->tile_count || take_tile(run, item, error);
}

/* ---- Running ---- */

/* It stops the job, which has then shown all that the atlas needs. */
static bool add_to_atlas(void *user, midori_asset *asset, uint32_t index, midori_error *error)
{
    (void)index;
    return atlas_add(((task_run *)user)->atlas, asset, error) &&
           FAIL(error, MIDORI_ERROR_CANCELLED, "", "cancelled");
}

static bool use_atlas(void *user, midori_asset *asset, uint32_t index, midori_error *error)
{
    (void)index;
    const task_run *run = user;
    return atlas_apply(run->atlas, run->set_index, asset, error);
}

static bool run_job(task_run *run, midori_job job, const asset_hook *hook, midori_error *error)
{
    job.threads = run->options->threads;
    job.user = run;
    job.read_file = read_beside_recipe;
    job.take = take;
    /* A package whose trees are freed as they are written cannot be drawn. */
    if (!run->set->tile_count) job.take_file = take_file;
    midori_job_plan plan;
    midori_host *host = NULL;
    bool ok = open_host(run, &job, &host, error) && midori_job_check(&job, &plan, error) &&
              (recipe_is(job.recipe, PATCH_KIND) ? packages_run(&job, &plan, error)
                                                 : variants_run(&job, &plan, hook, error));
    midori_host_destroy(host);
    return ok;
}

/* Returns false. A line in the error is one of the file that its message names. */
static bool log_fault(task_run *run, midori_error *error)
{
    if (run->was_refused) return false;
    midori_error fault = *error;
    if (error->line)
        error_set(&fault, error->kind, error->field, "%s (its line %u)", error->message,
                  error->line);
    fault.line = fault.column = 0;
    log_entry_problem(&run->log, MIDORI_FAULT, run->set->entry, &fault);
    *error = run->log.first_fault;
    return false;
}

/* Grows the first variant of each set, to have its leaves painted. It goes on past a fault. */
static bool make_atlas(task_run *run, const project_task *task, midori_error *error)
{
    bool ok = true;
    for (uint32_t i = 0; i < task->info.set_count; i++) {
        run->set = task->sets[i];
        midori_job job = run->set->job;
        job.count = 1;
        job.impostor_size = 0;
        (void)run_job(run, job, &(asset_hook){add_to_atlas, run}, error);
        if (error->kind != MIDORI_ERROR_CANCELLED) ok = log_fault(run, error);
    }
    if (!ok) *error = run->log.first_fault;
    return ok && (atlas_compose(run->atlas, run->options->threads, error) || log_fault(run, error));
}

bool midori_project_run(const midori_project *project, uint32_t index,
                        const midori_project_options *options, midori_error *error)
{
    if (!midori_project_task_at(project, index))
        return FAIL(error, MIDORI_ERROR_ARGUMENT, "task", "is not one of the project's");
    const midori_project_options chosen = options ? *options : (midori_project_options){0};
    const project_task *task = &project->tasks[index];
    shared_atlas atlas = {.name = task->info.atlas};
    task_run run = {.options = &chosen,
                    .atlas = &atlas,
                    .set = task->sets[0],
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .log = {.options = &chosen}};
    const asset_hook hook = {use_atlas, &run};
    midori_error cause = {0};
    bool ok = !atlas.name || make_atlas(&run, task, &cause);
    for (run.set_index = 0; ok && run.set_index < task->info.set_count; run.set_index++) {
        run.set = task->sets[run.set_index];
        ok = run_job(&run, run.set->job, atlas.name ? &hook : NULL, &cause) ||
             log_fault(&run, &cause);
    }
    if (!ok && error) *error = cause;
    if (!ok && run.memory.failed) fail_out_of_memory(error);
    atlas_free(&atlas);
    arena_free(&run.memory);
    arena_free(&run.log.memory);
    pthread_mutex_destroy(&run.lock);
    return ok;
}

bool midori_project_finish(const midori_project *project, const midori_project_options *options,
                           midori_error *error)
{
    if (!project || project->info.fault_count)
        return FAIL(error, MIDORI_ERROR_ARGUMENT, "project", "must be one without a fault");
    const midori_project_options chosen = options ? *options : (midori_project_options){0};
    const midori_project_info *info = &project->info;
    midori_buffer manifest = {0}, png = {0};
    bool ok =
        project_write_manifest(project, &manifest, error) &&
        hand_over(&chosen, &(midori_file){info->manifest, manifest.data, manifest.size}, error) &&
        (!info->contact_sheet ||
         (contact_sheet_draw(project, &chosen, &png, error) &&
          hand_over(&chosen, &(midori_file){info->contact_sheet, png.data, png.size}, error)));
    midori_buffer_free(&manifest);
    midori_buffer_free(&png);
    return ok;
}
