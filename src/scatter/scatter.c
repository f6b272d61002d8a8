/* Scatters in three steps. Obstacles are placed over the whole tile and a margin. Each chunk then
 * finds its sites, and stands a record on the ground at each. Those are thinned to the limits. */
#include "scatter/scatter.h"

#include "base/error.h"
#include "base/jobs.h"
#include "terrain/habitat.h"

#include <assert.h>

/* Metres that are searched beyond a chunk, since rounding to floats may move a site into it. */
#define EDGE_SLACK 0.002

enum { WORKER_BLOCK = 1 << 18 };

typedef struct scatter_job {
    scatter *scatter;
    arena *scratches; /* one for each worker, as is `found` */
    writer *found;
} scatter_job;

double scatter_rate(const scatter_rules *rules, const patch_drifts *drifts)
{
    const double least = 1e-9;
    const patch_habitat *h = &drifts->habitat;
    double rate = h->rows.present
                      ? rows_rate(&h->rows)
                      : (double)drifts->density * rules->sites_per_density * habitat_clump_gain(h);

    return rate > least && drifts->coverage > 0.0f ? rate : 0.0;
}

uint32_t scatter_chunks_across(float size, float chunk_size)
{
    double across = (double)size / chunk_size;
    return across > UINT16_MAX ? UINT16_MAX : (uint32_t)-floor_wide(-across);
}

static bool is_in_column(const scatter *s, float position, uint32_t column)
{
    const float half = s->terrain->half;
    const double chunks = ((double)position + half) / s->chunk_size;
    return (position < half) & (chunks >= column) & (chunks < column + 1.0);
}

static box3 bounds_of(const scatter_chunk *chunk, const scatter_group *group)
{
    const box3 own = group->footprint.bounds;
    const float reach =
        sqrtf(square(max_f(-own.min.x, own.max.x)) + square(max_f(-own.min.z, own.max.z)));
    const float foot = min_f(own.min.y, 0.0f), head = max_f(own.max.y, 0.0f);
    box3 bounds = BOX3_EMPTY;
    for (const scatter_record *r = chunk->records; r < chunk->records + chunk->count; r++) {
        float lean = v2_distance(r->tilt, (vec2){0}), dip = lean * reach * r->width;
        float low = foot * r->height, high = head * r->height;
        float out = reach * r->width + lean * max_f(high, -low);
        bounds.min = v3_min(bounds.min, v3_add(r->position, v3(-out, low - dip, -out)));
        bounds.max = v3_max(bounds.max, v3_add(r->position, v3(out, high + dip, out)));
    }
    return bounds;
}

/* Adds the records of those that stand. The chunk has room for them all. */
static void add_records(scatter_chunk *chunk, const scatter *s, const scatter_group *group,
                        const site *sites, uint32_t count)
{
    record_batch b;
    bool stands[BATCH_POINTS];
    records_of_sites(&b, s, group, sites, count);
    records_stand(&b, stands, s, group);
    uint32_t kept = chunk->count;
    for (uint32_t i = 0; i < count; i++) {
        chunk->records[kept] = (scatter_record){
            {b.at.x[i], b.y[i], b.at.z[i]}, b.yaw[i], b.height[i], b.width[i], b.phase[i],
            b.color_variation[i],           b.tilt[i]};
        chunk->ranks[kept] = sites[i].rank;
        kept += stands[i];
    }
    chunk->count = kept;
}

static void find_chunk(void *user, uint32_t index, uint32_t worker)
{
    const scatter_job *job = user;
    const scatter *s = job->scatter;
    const scatter_set *set = &s->sets[index / scatter_chunk_count(s)];
    uint32_t number = index % scatter_chunk_count(s), x = number / s->chunks_across,
             z = number % s->chunks_across;
    double half = s->terrain->half, left = (double)x * s->chunk_size - half,
           top = (double)z * s->chunk_size - half;
    double right = left + s->chunk_size < half ? left + s->chunk_size : half,
           bottom = top + s->chunk_size < half ? top + s->chunk_size : half;
    world_rect within = {left - EDGE_SLACK, top - EDGE_SLACK, right + EDGE_SLACK,
                         bottom + EDGE_SLACK};

    writer *found = &job->found[worker];
    scatter_chunk *chunk = &set->chunks[number];
    found->size = 0;
    if (set->group->rules.is_obstacle) {
        obstacles_find(found, s, set->group, within);
    } else {
        chunk->steep = sites_find(found, s, set->group, within);
    }
    site *sites = (site *)found->data;
    const uint32_t variants = set->group->variants;
    uint32_t count = 0;
    for (size_t i = 0; i < found->size / sizeof *sites; i++) {
        if (is_in_column(s, sites[i].at.x, x) && is_in_column(s, sites[i].at.y, z) &&
            (variants == 1 || sites[i].seed % variants == set->variant))
            sites[count++] = sites[i];
    }
    if (!set->group->rules.is_obstacle) count = obstacles_clear(s, set->group, sites, count);
    if (!count) return;
    chunk->records = ARENA_NEW(&s->memories[worker], scatter_record, count);
    chunk->ranks = ARENA_NEW(&job->scratches[worker], uint32_t, count);
    if (!chunk->records || !chunk->ranks) return;
    for (uint32_t i = 0; i < count; i += BATCH_POINTS)
        add_records(chunk, s, set->group, sites + i, min_u(count - i, BATCH_POINTS));
    chunk->steep += count - chunk->count;
    chunk->bounds = bounds_of(chunk, set->group);
}

static void thin_chunk(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    const scatter *s = ((const scatter_job *)user)->scatter;
    const scatter_set *set = &s->sets[index / scatter_chunk_count(s)];
    scatter_chunk *chunk = &set->chunks[index % scatter_chunk_count(s)];
    if (set->rank_limit == EVERY_RANK) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < chunk->count; i++) {
        if (chunk->ranks[i] < set->rank_limit) chunk->records[kept++] = chunk->records[i];
    }
    chunk->count = kept;
    if (kept) chunk->bounds = bounds_of(chunk, set->group);
}

/* A group's key counts only those of its kind before it, so adding a layer moves no other kind. */
static void begin_groups(scatter *s)
{
    const nature_patch *recipe = s->terrain->recipe;

    for (scatter_group *group = s->groups; group < s->groups + s->group_count; group++) {
        group->room = 1.0f;
        if (group->role.present) continue;
        uint32_t earlier = 0;
        for (const scatter_group *other = s->groups; other < group; other++)
            earlier += other->kind == group->kind;
        group->key = key_for(key_for(recipe->seed, group->kind), earlier);
        group->noise = drift_noise(recipe, group->drifts, group->kind);
        group->gate = terrain_fit_gate(s->terrain, &group->noise, group->drifts->coverage,
                                       group->drifts->patch_softness);
        group->rate = scatter_rate(&group->rules, group->drifts);
        group->steepest = slope_of(group->drifts->max_slope);
        /* An obstacle that would be buried must not claim a place first. */
        const footprint *foot = &group->footprint;
        float depth = group->rules.deepest_sinking * foot->bounds.max.y + foot->root;
        float upright = max_f(1.0f - group->drifts->habitat.tilt.value, 1e-3f);
        if (group->rules.is_obstacle)
            group->steepest =
                min_f(group->steepest, LARGEST_WIDTH * depth / foot->radius / upright);
    }
}

bool scatter_run(scatter *s, uint32_t threads, arena *memory, midori_error *error)
{
    assert(s->group_count <= MAX_GROUPS && s->thinned_sets <= MAX_LAYERS);
    s->chunks_across = scatter_chunks_across(s->terrain->recipe->size, s->chunk_size);
    uint32_t chunks = scatter_chunk_count(s), jobs = chunks * s->set_count,
             workers = jobs_workers(threads, jobs);
    for (uint32_t i = 0; i < s->set_count; i++)
        s->sets[i].chunks = ARENA_ZERO(memory, scatter_chunk, chunks);
    s->memories = ARENA_ZERO(memory, arena, workers);
    scatter_job job = {s, ARENA_ZERO(memory, arena, workers), ARENA_ZERO(memory, writer, workers)};
    if (memory->failed) return fail_out_of_memory(error);
    s->worker_count = workers;
    for (uint32_t i = 0; i < workers; i++)
        s->memories[i].block_size = job.scratches[i].block_size = WORKER_BLOCK;

    arena scratch = {0};
    begin_groups(s);
    bool placed = obstacles_place(s, &scratch, error), enough_memory = true;
    if (placed) {
        jobs_run(workers, jobs, find_chunk, &job);
        scatter_thin(s);
        jobs_run(workers, jobs, thin_chunk, &job);
    }
    for (uint32_t i = 0; i < workers; i++) {
        enough_memory &= !job.scratches[i].failed && !job.found[i].failed && !s->memories[i].failed;
        arena_free(&job.scratches[i]);
        writer_free(&job.found[i]);
    }
    arena_free(&scratch);
    for (scatter_set *set = s->sets; set < s->sets + s->set_count; set++) {
        scatter_group *group = &s->groups[set->group - s->groups];
        group->suited += set->wanted;
        for (uint32_t i = 0; i < chunks; i++) {
            set->count += set->chunks[i].count;
            group->steep += set->chunks[i].steep;
        }
        s->instance_count += set->count;
    }
    return placed && (enough_memory || fail_out_of_memory(error));
}

void scatter_free(scatter *s)
{
    for (uint32_t i = 0; i < s->worker_count; i++) arena_free(&s->memories[i]);
}
