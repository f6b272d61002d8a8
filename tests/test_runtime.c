/* An engine's allocator and task system do all the work, and change no result. */
#include "support/specimen.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct engine {
    size_t live, calls, tasks;
} engine;

/* Not the start of malloc's block, so that a block which goes to the wrong allocator crashes. */
enum { OFFSET = 64 };

static void *allocate(void *user, size_t size)
{
    engine *e = user;
    e->live += size;
    e->calls++;
    char *block = malloc(OFFSET + size);
    return block ? block + OFFSET : NULL;
}

static void release(void *user, void *memory, size_t size)
{
    ((engine *)user)->live -= size;
    free((char *)memory - OFFSET);
}

/* Backwards, and as if on a thread that has not heard of the runtime. */
static void run_tasks(void *user, uint32_t count, void (*task)(void *, uint32_t), void *context)
{
    ((engine *)user)->tasks += count;
    const midori_runtime *before = midori_use_runtime(NULL);
    while (count) task(context, --count);
    midori_use_runtime(before);
}

static uint32_t package_checksum(void)
{
    const midori_preset *preset = midori_preset_find("woodland");
    midori_parse_options small = {.overrides = OVERRIDES("patch.size=12"), .override_count = 1};
    midori_recipe *patch = midori_patch_parse(preset->source, preset->source_size, &small, NULL);
    midori_nature_options options = midori_default_nature_options();
    options.threads = 0;
    midori_nature *nature = midori_nature_create(patch, &options, NULL);
    assert_non_null(nature);
    const midori_nature_info *info = midori_nature_get_info(nature);
    uint32_t sum = 0;
    for (uint32_t i = 0; i < info->file_count; i++)
        sum += midori_crc32(info->files[i].data, info->files[i].size);
    midori_nature_destroy(nature);
    midori_recipe_destroy(patch);
    return sum;
}

static void an_engine_runs_the_tasks_and_gets_its_memory_back(void **state)
{
    (void)state;
    engine e = {0};
    const midori_runtime runtime = {allocate, release, run_tasks, 3, .user = &e};
    uint32_t usual = package_checksum();
    assert_null(midori_use_runtime(&runtime));
    assert_int_equal(midori_core_count(), 3);
    uint32_t through_engine = package_checksum();
    assert_ptr_equal(midori_use_runtime(NULL), &runtime);
    assert_int_equal(through_engine, usual);
    assert_true(e.calls > 100 && e.tasks >= 3);
    assert_int_equal(e.live, 0);
}

static void memory_goes_back_to_where_it_came_from(void **state)
{
    (void)state;
    engine e = {0};
    const midori_runtime runtime = {allocate, release, .user = &e};
    specimen ours = grow((order){.preset = "fern"});
    midori_use_runtime(&runtime);
    midori_buffer glb;
    assert_true(midori_export_glb(ours.asset, NULL, &glb, NULL));
    discard(&ours);
    midori_use_runtime(NULL);
    assert_true(e.live > glb.size);
    midori_buffer_free(&glb);
    assert_int_equal(e.live, 0);
}

/* Callers hold these by value, so a field may only take the place of `reserved`. */
static void released_structs_keep_their_size(void **state)
{
    (void)state;
    if (sizeof(void *) != 8) skip();
    const size_t sizes[][2] = {
        {sizeof(midori_error), 652},
        {sizeof(midori_buffer), 16},
        {sizeof(midori_parse_options), 104},
        {sizeof(midori_value), 32},
        {sizeof(midori_budgets), 40},
        {sizeof(midori_estimate), 16},
        {sizeof(midori_host_options), 88},
        {sizeof(midori_image), 48},
        {sizeof(midori_kit_options), 88},
        {sizeof(midori_asset_options), 144},
        {sizeof(midori_collider), 28},
        {sizeof(midori_submesh), 20},
        {sizeof(midori_breeze), 40},
        {sizeof(midori_ivy_motion), 20},
        {sizeof(midori_export_options), 80},
        {sizeof(midori_file), 24},
        {sizeof(midori_delivery_options), 176},
        {sizeof(midori_sheet_options), 80},
        {sizeof(midori_nature_options), 168},
        {sizeof(midori_scatter_info), 32},
        {sizeof(midori_validate_options), 88},
        {sizeof(midori_fault), 24},
        {sizeof(midori_chunk_report), 48},
        {sizeof(midori_scatter_report), 48},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) assert_int_equal(sizes[i][0], sizes[i][1]);
}

enum { NEST_THREADS = 4, NEST_JOBS = 6, NEST_DEPTH = 3 };

typedef struct nest_tally {
    atomic_uint leaves, at_once, faults;
} nest_tally;

typedef struct nested_loop {
    nest_tally *tally;
    uint32_t depth;
    atomic_uint runs[NEST_JOBS], busy[NEST_THREADS];
} nested_loop;

static void run_nested(nest_tally *tally, uint32_t depth);

static void nested_job(void *user, uint32_t index, uint32_t worker)
{
    nested_loop *loop = user;
    nest_tally *tally = loop->tally;
    loop->runs[index]++;
    tally->faults += worker >= NEST_THREADS || loop->busy[worker]++;
    if (loop->depth > 1) {
        run_nested(tally, loop->depth - 1);
    } else {
        tally->faults += ++tally->at_once > NEST_THREADS;
        tally->leaves++;
        tally->at_once--;
    }
    loop->busy[worker % NEST_THREADS]--;
}

static void run_nested(nest_tally *tally, uint32_t depth)
{
    nested_loop loop = {.tally = tally, .depth = depth};
    midori_run_jobs(NEST_THREADS, NEST_JOBS, nested_job, &loop);
    for (int i = 0; i < NEST_JOBS; i++) tally->faults += loop.runs[i] != 1;
}

static void loops_within_loops_share_their_threads(void **state)
{
    (void)state;
    for (int round = 0; round < 100; round++) {
        nest_tally tally = {0};
        run_nested(&tally, NEST_DEPTH);
        assert_int_equal(tally.leaves, NEST_JOBS * NEST_JOBS * NEST_JOBS);
        assert_int_equal(tally.faults, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_engine_runs_the_tasks_and_gets_its_memory_back),
        cmocka_unit_test(memory_goes_back_to_where_it_came_from),
        cmocka_unit_test(loops_within_loops_share_their_threads),
        cmocka_unit_test(released_structs_keep_their_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
