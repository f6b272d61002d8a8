/* Threads within one plant. One plans the levels in turn, as it must, since each level's budget
 * follows from the one before. The others mesh each level as soon as its plan is ready. */
#include "base/jobs.h"
#include "base/milestone.h"
#include "mesh/chain.h"

#include <stdatomic.h>

/* Fewer triangles than this, in all levels, are made in little more time than a thread starts in.
 */
enum { TRIANGLES_WORTH_A_THREAD = 20000 };

/* The planner's steps. LEVEL_PLANNED is followed by one for each further level. */
enum { WOOD_PLANNED = 1, LEVEL_PLANNED, ALL_DESCRIBED = LEVEL_PLANNED + MAX_LOD_LEVELS };

/* Longest first. Those after the impostors' are the other levels. */
enum { PLANNING_JOB, FINEST_JOB, SECOND_JOB, IMPOSTORS_JOB, MAX_JOBS = MAX_LOD_LEVELS + 2 };

typedef struct overlap {
    chain_mesher *mesher;
    bool wind_is_by_level;
    milestone planning, finest;
    atomic_bool is_stopped; /* by the budgets, or for want of memory */
    atomic_bool is_out_of_memory;
    arena memories[MAX_JOBS], scratches[MAX_JOBS];
} overlap;

static bool fits_budgets(const overlap *o, mesh_size size)
{
    const mesh_request quiet = {.plant = o->mesher->request->plant};
    return mesh_fits_budgets(&quiet, size, NULL);
}

static void announce_wood(void *user)
{
    overlap *o = user;
    if (!fits_budgets(o, o->mesher->planner.cells->levels->wood.size)) o->is_stopped = true;
    milestone_reach(&o->planning, WOOD_PLANNED);
}

/* It goes on past the budgets, so that the error can say how much the plant needs. */
static bool plan_all(overlap *o)
{
    chain_mesher *b = o->mesher;
    for (uint32_t i = 0; i < b->planner.chain->count; i++) {
        if (!chain_plan(b, 0, i)) return false;
        if (!fits_budgets(o, b->total)) o->is_stopped = true;
        milestone_reach(&o->planning, LEVEL_PLANNED + i);
    }
    return o->is_stopped || chain_describe(b);
}

/* False if there is no use in going on. */
static bool await(overlap *o, milestone *m, uint32_t step)
{
    milestone_await(m, step);
    return !o->is_stopped;
}

static const level_plan *plan_of(const overlap *o, uint32_t level)
{
    return &o->mesher->planner.cells->levels[level];
}

/* These four return false only if memory runs out. */
static bool mesh_level(overlap *o, uint32_t level, const early_bark *bark, workspace w)
{
    w.memory->block_size = level_bytes(plan_final_size(&o->mesher->planner, plan_of(o, level)), 1);
    return chain_mesh(o->mesher, 0, level, bark, w);
}

static bool finish_level(overlap *o, uint32_t level, workspace w)
{
    return !await(o, &o->planning, ALL_DESCRIBED) ||
           (chain_finish(o->mesher, 0, level, w) &&
            (!o->wind_is_by_level || chain_add_wind(o->mesher, level, 1, w)));
}

static bool make_level(overlap *o, uint32_t level, workspace w)
{
    const planner *pl = &o->mesher->planner;
    /* Nothing else can be done while the finest level's foliage is planned. */
    early_bark bark;
    const bool starts_early = !level && !pl->chain->custom;
    if (starts_early && await(o, &o->planning, WOOD_PLANNED) &&
        !level_mesh_bark(&bark, pl, &plan_of(o, 0)->wood, w.scratch))
        return false;
    if (!await(o, &o->planning, LEVEL_PLANNED + level) || plan_of(o, level)->impostor_triangles)
        return true;
    if (!mesh_level(o, level, starts_early ? &bark : NULL, w)) return false;
    if (!level) milestone_reach(&o->finest, 1);
    return finish_level(o, level, w);
}

static bool make_impostors(overlap *o, workspace w)
{
    chain_mesher *b = o->mesher;
    if (!await(o, &o->planning, ALL_DESCRIBED) || !b->impostor_count) return true;
    if (!chain_mesh_model(b)) return false;
    for (uint32_t i = 0; i < b->planner.chain->count; i++) {
        if (!plan_of(o, i)->impostor_triangles) continue;
        if (!mesh_level(o, i, NULL, w) || (await(o, &o->finest, 1) && !finish_level(o, i, w)))
            return false;
    }
    return true;
}

static void run_job(void *user, uint32_t job, uint32_t worker)
{
    (void)worker;
    overlap *o = user;
    const workspace w = {&o->memories[job], &o->scratches[job]};
    const uint32_t level = job - FINEST_JOB - (job > IMPOSTORS_JOB);
    const bool ok = job == PLANNING_JOB    ? plan_all(o)
                    : job == IMPOSTORS_JOB ? make_impostors(o, w)
                                           : make_level(o, level, w);
    if (!ok) o->is_stopped = o->is_out_of_memory = true;
    if (job == PLANNING_JOB) milestone_reach(&o->planning, ALL_DESCRIBED);
    if (job == FINEST_JOB) milestone_reach(&o->finest, 1);
}

/* The loops within this job share their threads. A second, empty job starts one of them early. */
static void prepare_and_run(void *user, uint32_t job, uint32_t worker)
{
    if (job) return;
    (void)worker;
    overlap *o = user;
    planner *pl = &o->mesher->planner;
    if (plan_prepare(pl, o->mesher->request->plant, NULL)) {
        jobs_run(pl->threads, pl->chain->count + 2, run_job, o);
    } else {
        o->is_stopped = o->is_out_of_memory = true;
    }
}

bool overlap_suits(const mesh_request *request)
{
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < request->chain->count; i++)
        triangles += request->chain->levels[i].max_triangles;
    return request->workers > 1 && !request->plant->support && request->chain->count > 1 &&
           triangles >= TRIANGLES_WORTH_A_THREAD;
}

bool overlap_levels(chain_mesher *b)
{
    planner *pl = &b->planner;
    const wind_layout asked = b->request->wind;
    overlap o = {.mesher = b,
                 .wind_is_by_level = (asked ? asked : (wind_layout)pl->asset->info.wind) == WIND_UV,
                 .planning = MILESTONE_START,
                 .finest = MILESTONE_START};
    pl->on_first_wood = announce_wood;
    pl->user = &o;
    const uint32_t count = pl->chain->count;
    jobs_run(pl->threads, 2, prepare_and_run, &o);
    pl->on_first_wood = NULL;
    pl->user = NULL;

    bool ok = !o.is_out_of_memory;
    if (!o.is_stopped) {
        ok = o.wind_is_by_level ||
             chain_add_wind(b, 0, count, (workspace){&pl->asset->memory, pl->scratch});
        chain_publish(b, 0);
    }
    for (uint32_t i = 0; i < MAX_JOBS; i++) {
        arena_adopt(&pl->asset->memory, &o.memories[i]);
        arena_free(&o.scratches[i]);
    }
    milestone_free(&o.planning);
    milestone_free(&o.finest);
    return ok;
}
