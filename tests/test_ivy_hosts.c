/* Ivy on hosts as people bring them: any size, with their ground, far away, and in other units. */
#include "base/maths.h"
#include "base/writer.h"
#include "support/pieces.h"
#include "support/scenery.h"
#include "support/specimen.h"

#include <stdio.h>

static midori_host *block(float width, float height, float depth)
{
    static scenery s;
    s.count = 0;
    scenery_add_box(&s, v3(0.0f, 0.0f, 0.0f), v3(width, height, depth));
    return scenery_host(&s);
}

static float longest_leaf(const specimen *s)
{
    const midori_level *level = midori_asset_level(s->asset, 0);
    float longest = 0.0f;
    for (uint32_t v = 0; v < level->vertex_count; v++)
        longest = max_f(longest, v3_distance(position_at(level, v), pivot_at(level, v)));
    return longest;
}

static void it_is_life_size_on_a_post_and_on_a_castle(void **state)
{
    (void)state;
    midori_host *hosts[] = {block(0.12f, 1.8f, 0.12f), block(60.0f, 25.0f, 40.0f)};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        specimen s = grow(
            (order){.ivy = "", .host = hosts[i], .budgets = &(midori_budgets){.max_leaves = 5000}});
        assert_true(longest_leaf(&s) > 0.14f && longest_leaf(&s) < 0.25f); /* with its stalk */
        assert_true(s.info->bounds_min[1] < 0.1f && s.info->bounds_max[1] > 1.0f);
        assert_int_equal(has_note(s.asset, "budget"), i);
        discard(&s);
        midori_host_destroy(hosts[i]);
    }
}

static void each_budget_covers_less_of_a_large_host_and_says_so(void **state)
{
    (void)state;
    static const char *const names[] = {"max_stems", "max_leaves", "max_vertices", "max_triangles"};
    static const uint64_t limits[] = {600, 5000, 100000, 50000};
    midori_host *host = block(30.0f, 10.0f, 2.0f);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t most[4] = {2000, 0, 0, 0};
        most[i] = limits[i];
        specimen s =
            grow((order){.ivy = "",
                         .host = host,
                         .budgets = &(midori_budgets){most[0], most[1], most[2], most[3], 0}});
        uint64_t used[4] = {s.info->stems, s.info->leaves, 0, 0};
        for (uint32_t n = 0; n < s.info->level_count; n++) {
            used[2] += midori_asset_level(s.asset, n)->vertex_count;
            used[3] += midori_asset_level(s.asset, n)->index_count / 3;
        }
        assert_in_range(used[i], limits[i] / 2, limits[i]);
        assert_true(has_note(s.asset, names[i]) && s.info->ivy->coverage < 0.2f);
        assert_int_equal(s.error.kind, MIDORI_ERROR_NONE);
        discard(&s);
    }
    specimen s = try_to_grow(
        (order){.ivy = "", .host = host, .budgets = &(midori_budgets){.max_leaves = 1}});
    assert_string_equal(s.error.field, "max_leaves");
    discard(&s);
    midori_host_destroy(host);
}

static float hill(float x, float z)
{
    return 0.15f * x + 0.4f * sin_f(0.3f * x) * sin_f(0.2f * z);
}

static void add_hill(scenery *s)
{
    for (int i = 0; i < 400; i++) {
        int row = i / 20;
        float x = 2.0f * (float)(i % 20) - 20.0f, z = 2.0f * (float)row - 20.0f;
        scenery_add_quad(s, v3(x, hill(x, z), z), v3(x + 2, hill(x + 2, z), z),
                         v3(x + 2, hill(x + 2, z + 2), z + 2), v3(x, hill(x, z + 2), z + 2));
    }
}

static void it_climbs_the_wall_and_leaves_the_ground(void **state)
{
    (void)state;
    static scenery s;
    for (int kind = 0; kind < 6; kind++) {
        s.count = 0;
        if (kind == 0)
            scenery_add_quad(&s, v3(-25, 0, -25), v3(25, 0, -25), v3(25, 0, 25), v3(-25, 0, 25));
        if (kind == 1) scenery_add_box(&s, v3(-50, -1, -50), v3(50, 0, 50));
        if (kind == 2) add_hill(&s);
        if (kind == 4) scenery_add_box(&s, v3(-20, -9, -20), v3(20, 0, 20));
        if (kind == 5) {
            scenery_add_quad(&s, v3(-20, 0, -20), v3(20, 0, -20), v3(20, 0, 4), v3(-20, 0, 4));
            scenery_add_quad(&s, v3(-20, -1.5f, 4), v3(20, -1.5f, 4), v3(20, -1.5f, 20),
                             v3(-20, -1.5f, 20));
        }
        for (int tile = 0; kind == 3 && tile < 36; tile++) {
            int row = tile / 6;
            vec3 corner = v3(4.0f * (float)(tile % 6) - 12, -0.2f, 4.0f * (float)row - 12);
            scenery_add_box(&s, corner, v3_add(corner, v3(3.98f, 0.2f, 3.98f)));
        }
        scenery_add_box(&s, v3(-2, kind == 2 ? -3.0f : 0.0f, -0.2f), v3(2, 3, 0.2f));
        midori_host *host = scenery_host(&s);
        specimen ivy = grow(
            (order){.ivy = kind == 4 ? "ground = 0" : "", .host = host, .seed = (uint64_t)kind});
        const float *low = ivy.info->bounds_min, *high = ivy.info->bounds_max;
        EXPECT(low[0] > -3.2f && high[0] < 3.2f && low[2] > -1.4f && high[2] < 1.4f,
               "ground %d is overgrown", kind);
        EXPECT(low[1] > -0.6f && low[1] < 0.1f && high[1] > 2.5f && ivy.info->leaves > 2000 &&
                   !ivy.info->note_count,
               "ground %d: %u leaves, from %g to %g m", kind, ivy.info->leaves, low[1], high[1]);
        discard(&ivy);
        midori_host_destroy(host);
    }
}

static void a_flat_roof_or_a_bare_plane_is_no_ground(void **state)
{
    (void)state;
    static scenery house, plane;
    scenery_add_box(&house, v3(0, 0, 0), v3(5, 2.5f, 5));
    scenery_add_box(&house, v3(2, 2.5f, 2), v3(3, 6, 3));
    scenery_add_quad(&plane, v3(0, 0, 0), v3(5, 0, 0), v3(5, 0, 5), v3(0, 0, 5));
    for (int i = 0; i < 2; i++) {
        midori_host *host = scenery_host(i ? &plane : &house);
        specimen s = grow((order){.ivy = "coverage = 0.3", .host = host});
        assert_true(s.info->ivy->coverage >= 0.3f && s.info->bounds_min[1] < 0.1f);
        assert_true(s.info->bounds_max[0] - s.info->bounds_min[0] > 4.0f);
        discard(&s);
        midori_host_destroy(host);
    }
}

/* A wall of 4 x 3 x 0.5 m as OBJ, in `units` to the metre, with its foot's middle at `at` metres.
 */
static midori_host *wall_file(double units, bool z_up, dvec3 at)
{
    writer text = {0};
    for (int i = 0; i < 8; i++) {
        double x = units * (at.x + (i & 4 ? 2 : -2)), y = units * (at.y + (i & 2 ? 3 : 0)),
               z = units * (at.z + (i & 1 ? 0.25 : -0.25));
        writer_format(&text, "v %.6f %.6f %.6f\n", x, z_up ? -z : y, z_up ? y : z);
    }
    writer_text(&text, "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n");
    midori_host *host = midori_host_load(text.data, text.size, NULL, NULL);
    assert_non_null(host);
    writer_free(&text);
    return host;
}

static specimen painted(const char *keys, const midori_host *host, dvec3 at)
{
    char text[1024];
    (void)snprintf(
        text, sizeof text,
        "%s\nground = %.3f\nstrokes = [{points = [[%.3f, %.3f, %.3f], [%.3f, %.3f, %.3f]]}]\n"
        "keep_out = [{min = [%.3f, %.3f, %.3f], max = [%.3f, %.3f, %.3f]}]",
        keys, at.y + 0.125, at.x - 1.125, at.y + 0.25, at.z + 0.25, at.x + 0.875, at.y + 2.5,
        at.z + 0.25, at.x + 0.125, at.y + 1.25, at.z + 0.625, at.x - 0.375, at.y, at.z - 0.125);
    return grow((order){.ivy = text, .host = host, .with_host = true});
}

static void far_away_or_in_other_units_it_is_the_same_ivy(void **state)
{
    (void)state;
    static const dvec3 home = {0, 0, 0}, map = {500000, 120, -5400000};
    static const struct {
        const char *keys;
        double units;
        bool z_up;
        const dvec3 *at;
    } cases[] = {{"", 1, false, &map},
                 {"host_units = 'cm'", 100, false, &home},
                 {"host_up = 'Z'", 1, true, &home},
                 {"host_units = 'millimeters'\nhost_up = 'z'", 1000, true, &map}};
    midori_host *plain = wall_file(1, false, home);
    specimen expected = painted("", plain, home);
    uint64_t climbing = hash_of((order){.ivy = "", .host = plain});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        midori_host *host = wall_file(cases[i].units, cases[i].z_up, *cases[i].at);
        specimen s = painted(cases[i].keys, host, *cases[i].at);
        assert_int_equal(midori_asset_hash(s.asset), midori_asset_hash(expected.asset));
        assert_memory_equal(s.info->ivy->origin, cases[i].at, sizeof(dvec3));
        assert_int_equal(s.info->note_count, expected.info->note_count);

        midori_host *converted = midori_host_convert(host, s.recipe, NULL);
        assert_int_equal(hash_of((order){.ivy = cases[i].keys, .host = converted}), climbing);
        assert_true(midori_host_get_info(converted)->bounds_max[1] == 3.0f);
        midori_host_destroy(converted);
        discard(&s);
        midori_host_destroy(host);
    }
    discard(&expected);
    midori_host_destroy(plain);
}

static void a_far_stroke_keeps_its_digits(void **state)
{
    (void)state;
    static const char text[] = "strokes = [{points = [[500000.01, 0.3, -5400000.123], [0, 0, 0]]}]";
    midori_recipe *r = midori_ivy_parse(text, sizeof text - 1, NULL, NULL);
    midori_buffer json;
    assert_true(midori_recipe_json(r, &json, NULL));
    assert_non_null(strstr((const char *)json.data, "[500000.01,0.3,-5400000.123]"));
    midori_buffer_free(&json);
    midori_recipe_destroy(r);
}

static void a_host_that_looks_misread_gets_a_note_with_the_keys(void **state)
{
    (void)state;
    midori_host *hosts[] = {wall_file(100, false, (dvec3){0}), wall_file(1, true, (dvec3){0}),
                            wall_file(1, true, (dvec3){500000, 120, -5400000})};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        order o = {.ivy = "", .host = hosts[i], .budgets = &(midori_budgets){.max_leaves = 500}};
        specimen s = grow(o);
        assert_true(has_note(s.asset, "--host-units") && has_note(s.asset, "--host-up"));
        discard(&s);
        o.ivy = "host_units = 'm'\nhost_up = 'y'";
        s = grow(o);
        assert_false(has_note(s.asset, "--host-units"));
        discard(&s);
        midori_host_destroy(hosts[i]);
    }
    specimen s = try_to_grow((order){.ivy = "host_up = '-z'"});
    assert_string_equal(s.error.field, "host_up");
    discard(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_life_size_on_a_post_and_on_a_castle),
        cmocka_unit_test(each_budget_covers_less_of_a_large_host_and_says_so),
        SURVEY(it_climbs_the_wall_and_leaves_the_ground),
        cmocka_unit_test(a_flat_roof_or_a_bare_plane_is_no_ground),
        cmocka_unit_test(far_away_or_in_other_units_it_is_the_same_ivy),
        cmocka_unit_test(a_far_stroke_keeps_its_digits),
        cmocka_unit_test(a_host_that_looks_misread_gets_a_note_with_the_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
