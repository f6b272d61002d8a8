/* Threads within one plant change no byte, no note and no error. */
#include "support/specimen.h"

#include <stdlib.h>

static uint32_t file_checksum(const midori_asset *asset)
{
    midori_buffer glb;
    assert_true(midori_export_glb(asset, NULL, &glb, NULL));
    const uint32_t sum = midori_crc32(glb.data, glb.size);
    midori_buffer_free(&glb);
    return sum;
}

static void assert_same_with_threads(order o)
{
    o.seed = 11;
    specimen alone = grow(o);
    for (o.threads = 2; o.threads < 9; o.threads *= 4) {
        specimen shared = try_to_grow(o);
        assert_non_null(shared.asset);
        assert_int_equal(file_checksum(shared.asset), file_checksum(alone.asset));
        assert_int_equal(shared.info->note_count, alone.info->note_count);
        for (uint32_t i = 0; i < alone.info->level_count; i++) {
            assert_int_equal(midori_asset_level(shared.asset, i)->cards,
                             midori_asset_level(alone.asset, i)->cards);
        }
        discard(&shared);
    }
    discard(&alone);
}

#define OWN_LEVELS                                                                                 \
    "lod.levels[0].index=0", "lod.levels[0].target_triangles=30000", "lod.levels[1].index=1",      \
        "lod.levels[1].target_triangles=900", "lod.levels[1].crown_impostor=true"

static void every_kind_of_level_is_the_same(void **state)
{
    (void)state;
    const order orders[] = {
        {.preset = "oak", .lod_preset = "ultra"},
        {.preset = "pine", .lod_preset = "high_quality", .wind = MIDORI_WIND_PIVOT_PAINTER},
        {.preset = "cherry", .state = "spring", .lod_preset = "hero_tree"},
        {.preset = "birch", .state = "winter", .lod_preset = "ultra", .wind = MIDORI_WIND_BONES},
        {.preset = "ash", .overrides = OVERRIDES("condition=fallen"), .lod_preset = "ultra"},
        {.preset = "box_hedge", .lod_preset = "ultra"},
        {.preset = "lime", .overrides = OVERRIDES("style=painterly"), .lod_preset = "ultra"},
        {.preset = "beech",
         .overrides = OVERRIDES("obstacle=box", "obstacle_position=[2,3,0]"),
         .lod_preset = "ultra"},
        {.preset = "fern", .lod_preset = "ultra"},
        {.lod_preset = "nanite"},
        {.textures = true, .lod_preset = "ultra", .wind = MIDORI_WIND_COLOR},
        {.textures = true, .overrides = OVERRIDES(OWN_LEVELS)},
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) assert_same_with_threads(orders[i]);
}

static void a_budget_refuses_in_the_same_words(void **state)
{
    (void)state;
    /* Passed by the finest level's wood, by that level, and only by the later ones. */
    const uint64_t limits[] = {1000, 40000, 60000};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        midori_budgets budgets = midori_default_budgets();
        budgets.max_triangles = limits[i];
        order o = {.preset = "oak", .lod_preset = "ultra", .budgets = &budgets};
        specimen alone = try_to_grow(o);
        o.threads = 3;
        specimen shared = try_to_grow(o);
        assert_null(shared.asset);
        assert_int_equal(shared.error.kind, MIDORI_ERROR_BUDGET);
        assert_string_equal(shared.error.message, alone.error.message);
        discard(&alone);
        discard(&shared);
    }
}

typedef struct failing_heap {
    _Atomic size_t calls, live;
    size_t failing_call;
} failing_heap;

static void *allocate(void *user, size_t size)
{
    failing_heap *heap = user;
    if (++heap->calls == heap->failing_call) return NULL;
    heap->live += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    ((failing_heap *)user)->live -= size;
    free(memory);
}

static void any_thread_may_run_out_of_memory(void **state)
{
    (void)state;
    specimen usual = grow((order){.lod_preset = "ultra"});
    midori_asset_options options = midori_default_asset_options();
    options.lod_preset = "ultra";
    options.threads = 3;
    size_t turn = 1;
    for (bool has_failed = true; has_failed; turn++) {
        failing_heap heap = {.failing_call = turn};
        const midori_runtime runtime = {allocate, release, .user = &heap};
        midori_error error = {0};
        midori_use_runtime(&runtime);
        midori_asset *asset = midori_asset_create(usual.kit, &options, &error);
        midori_use_runtime(NULL);
        has_failed = heap.calls >= turn;
        assert_true(asset ? midori_asset_hash(asset) == midori_asset_hash(usual.asset)
                          : error.kind == MIDORI_ERROR_MEMORY);
        midori_asset_destroy(asset);
        assert_int_equal(heap.live, 0);
    }
    assert_true(turn > 10); /* one thread would need only a few blocks */
    discard(&usual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_level_is_the_same),
        cmocka_unit_test(a_budget_refuses_in_the_same_words),
        cmocka_unit_test(any_thread_may_run_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
