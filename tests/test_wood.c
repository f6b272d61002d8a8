/* Roots, knots, stains, the hollow and the second bark. */
#include "fields/problems.h"
#include "support/pieces.h"
#include "support/specimen.h"
#include "support/stems.h"

#include <string.h>

#define POLE                                                                                       \
    "species.name = 'Pole'\nleaves.count = 0\nlod.preset = 'hero_tree'\n"                          \
    "trunk = {height = 10, radius = 0.4, taper = 0.3}\n"                                           \
    "branches.level1 = {count = 4, length = 5, angle = 80, radius_ratio = 0.4}\n"

#define POLE_WITH(...) grow((order){.text = POLE, .seed = 4, .overrides = OVERRIDES(__VA_ARGS__)})

static uint32_t next_root(const specimen *s, uint32_t from)
{
    midori_stem stem;
    for (; midori_asset_stem(s->asset, from, &stem); from++) {
        if (stem.role == MIDORI_STEM_ROOT) return from;
    }
    return 0;
}

static void roots_run_out_and_sink_into_any_slope(void **state)
{
    (void)state;
    for (int slope = 0; slope <= 30; slope += 15) {
        phrase site = phrase_of("site.slope=%d", slope);
        specimen s = POLE_WITH("trunk.roots=6", "trunk.surface_root_reach=2", site.text);
        float fall = sin_f(radians((float)slope)) / cos_f(radians((float)slope)), reach = 0.0f;
        uint32_t count = 0;
        for (uint32_t i = next_root(&s, 0); i; i = next_root(&s, i + 1), count++) {
            vec3 tip = place_of(s.asset, i, -1);
            float height = tip.y + fall * tip.x;
            EXPECT(height < 0.0f && height > -0.3f, "slope %d: a root ends at %g", slope, height);
            reach = max_f(reach, sqrtf(square(tip.x) + square(tip.z)));
        }
        assert_in_range(count, 7, 12); /* the greatest fork */
        assert_true(reach > 1.6f && reach < 3.5f);
        discard(&s);
    }
    specimen plain = POLE_WITH("trunk.buttress=0");
    assert_int_equal(next_root(&plain, 0), 0);
    discard(&plain);
}

static void aerial_roots_hang_and_some_reach_the_ground(void **state)
{
    (void)state;
    specimen s = POLE_WITH("trunk.roots=0", "trunk.aerial_roots=30");
    uint32_t count = 0, props = 0;
    for (uint32_t i = next_root(&s, 0); i; i = next_root(&s, i + 1), count++) {
        vec3 drop = v3_sub(place_of(s.asset, i, -1), place_of(s.asset, i, 0));
        assert_true(v3_unit(drop).y < -0.95f);
        props += place_of(s.asset, i, -1).y < 0.0f;
    }
    assert_int_equal(count, 30);
    assert_in_range(props, 5, 20);
    discard(&s);
}

static void an_edit_removes_one_root(void **state)
{
    (void)state;
    specimen all = POLE_WITH("trunk.roots=5"),
             edited = POLE_WITH("trunk.roots=5", "edits=[{stem='0/o2', action='remove'}]");
    midori_stem stem;
    for (uint32_t i = 0; midori_asset_stem(edited.asset, i, &stem); i++) {
        assert_false(id_is_within(stem.id, "0/o2"));
        assert_true(stems_match(edited.asset, i, all.asset, stem_named(all.asset, stem.id)));
    }
    assert_true(stem_named(all.asset, "0/o2") && stem_named(edited.asset, "0/o3"));
    discard(&all);
    discard(&edited);
}

static void a_saved_trees_roots_stay_in_the_ground_when_it_leans(void **state)
{
    (void)state;
    specimen approved = POLE_WITH("trunk.roots=5");
    midori_buffer json;
    assert_true(midori_export_skeleton(approved.asset, &json, NULL));
    specimen s = grow((order){.text = POLE,
                              .files = (const named_file[]){{"a.json", json}, {0}},
                              .overrides = OVERRIDES("skeleton=a.json", "site={lean=30, wind=1}")});
    midori_recipe_destroy(expect_recipe(
        parse_text("based_on = 'oak'\nskeleton = 'a.json'\ntrunk = {moss = 1, gnarl = 2}", NULL),
        ""));
    uint32_t count = 0;
    for (uint32_t i = next_root(&s, 0); i; i = next_root(&s, i + 1), count++)
        assert_true(place_of(s.asset, i, -1).y < 0.0f);
    assert_true(count >= 5);
    discard(&s);
    midori_buffer_free(&json);
    discard(&approved);
}

static void a_removed_root_stays_away_when_a_saved_trees_roots_grow_again(void **state)
{
    (void)state;
    const char *edit = "edits=[{stem='0/o2', action='remove'}]";
    specimen approved = POLE_WITH(edit);
    midori_buffer json;
    assert_true(midori_export_skeleton(approved.asset, &json, NULL));
    specimen s = grow((order){.text = POLE,
                              .files = (const named_file[]){{"a.json", json}, {0}},
                              .overrides = OVERRIDES("skeleton=a.json", "site.wind=0.3", edit)});
    midori_stem stem;
    for (uint32_t i = 0; midori_asset_stem(s.asset, i, &stem); i++)
        assert_false(id_is_within(stem.id, "0/o2"));
    assert_true(stem_named(s.asset, "0/o3"));
    discard(&s);
    midori_buffer_free(&json);
    discard(&approved);
}

/* The least and the greatest radius of the trunk between two heights, over the mean. */
static vec2 unevenness(const specimen *s, tube trunk, float from, float to)
{
    const midori_level *level = midori_asset_level(s->asset, 0);
    vec2 range = {1.0f, 1.0f};
    for (const hoop *h = trunk.foot; h < trunk.tip; h++) {
        for (uint32_t i = 0; h->center.y > from && h->center.y < to && i < h->vertex_count; i++) {
            float own = v3_distance(position_at(level, h->first_vertex + i), h->center) / h->radius;
            range = (vec2){min_f(range.x, own), max_f(range.y, own)};
        }
    }
    return range;
}

static void gnarl_gives_knots_and_an_uneven_section(void **state)
{
    (void)state;
    arena memory = {0};
    specimen clean = POLE_WITH("trunk.gnarl=0", "trunk.buttress=0"),
             rough = POLE_WITH("trunk.gnarl=1.5", "trunk.buttress=0");
    tube_list a = tubes_of(clean.asset, 0, &memory), b = tubes_of(rough.asset, 0, &memory);
    assert_int_equal(a.knot_count, 0);
    assert_true(b.knot_count >= 5);
    assert_true(unevenness(&clean, a.tubes[0], 0.5f, 5.0f).y < 1.01f);
    assert_true(unevenness(&rough, b.tubes[0], 0.5f, 5.0f).y > 1.12f);
    uint32_t proud = 0; /* one beside a limb may be inside that */
    for (const tube *knot = b.knots; knot < b.knots + b.knot_count; knot++) {
        wood_spot bearer = nearest_wood(b, knot->tip[-1].center);
        proud += bearer.distance > 0.85f * bearer.radius && bearer.distance < 1.8f * bearer.radius;
    }
    assert_true(10 * proud >= 8 * b.knot_count);
    arena_free(&memory);
    discard(&clean);
    discard(&rough);
}

static void a_hollow_opens_toward_z(void **state)
{
    (void)state;
    specimen s = POLE_WITH("trunk.hollow_height=1.5", "trunk.gnarl=0", "trunk.buttress=0");
    const midori_level *level = midori_asset_level(s.asset, 0);
    uint32_t sunk = 0;
    for (uint32_t v = 0; v < level->vertex_count; v++) {
        vec3 at = position_at(level, v);
        if (at.y < 0.0f || at.y > 3.0f || square(at.x) + square(at.z) > square(0.2f)) continue;
        assert_true(at.z > 0.0f && at.y < 1.5f);
        sunk++;
    }
    assert_true(sunk >= 6);
    discard(&s);
}

static void moss_lies_on_top_of_limbs(void **state)
{
    (void)state;
    specimen s = POLE_WITH("trunk.moss=0.6", "trunk.gnarl=0"); /* knots are no limbs */
    const midori_level *level = midori_asset_level(s.asset, 0);
    float green[2] = {0}, count[2] = {0};
    for (uint32_t v = 0; v < level->vertex_count; v++) {
        float up = normal_at(level, v).y;
        if (fabsf(up) < 0.7f || position_at(level, v).y < 2.0f) continue;
        green[up > 0.0f] += level->colors[4 * v + 1] / level->colors[4 * v + 2];
        count[up > 0.0f] += 1.0f;
    }
    assert_true(green[1] / count[1] > 1.15f * green[0] / count[0]);
    discard(&s);
}

static void the_upper_bark_takes_over_without_a_gap(void **state)
{
    (void)state;
    specimen s = POLE_WITH("textures={upper_bark_style='smooth', bark_transition_height=3}");
    const midori_level *level = midori_asset_level(s.asset, 0);
    const midori_submesh *upper = level->submeshes + 1;
    assert_string_equal(midori_asset_material(s.asset, upper->material)->name, "bark_upper");
    float lowest = 1e9f;
    for (uint32_t i = 0; i < upper->vertex_count; i++)
        lowest = min_f(lowest, position_at(level, upper->first_vertex + i).y);
    assert_true(lowest > 2.0f && lowest < 3.6f);
    arena memory = {0};
    assert_true(tubes_of(s.asset, 0, &memory).tubes->tip->center.y > 9.0f);
    arena_free(&memory);
    discard(&s);
}

static void another_bark_on_a_preset_is_for_the_whole_tree(void **state)
{
    (void)state;
    specimen two = grow((order){.preset = "pine"}),
             one = grow(
                 (order){.preset = "pine", .overrides = OVERRIDES("textures.bark_style=scaly")});
    assert_int_equal(midori_asset_level(one.asset, 0)->submesh_count + 1,
                     midori_asset_level(two.asset, 0)->submesh_count);
    discard(&two);
    discard(&one);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY(roots_run_out_and_sink_into_any_slope),
        cmocka_unit_test(aerial_roots_hang_and_some_reach_the_ground),
        cmocka_unit_test(an_edit_removes_one_root),
        cmocka_unit_test(a_removed_root_stays_away_when_a_saved_trees_roots_grow_again),
        cmocka_unit_test(a_saved_trees_roots_stay_in_the_ground_when_it_leans),
        cmocka_unit_test(gnarl_gives_knots_and_an_uneven_section),
        cmocka_unit_test(a_hollow_opens_toward_z),
        cmocka_unit_test(moss_lies_on_top_of_limbs),
        cmocka_unit_test(the_upper_bark_takes_over_without_a_gap),
        cmocka_unit_test(another_bark_on_a_preset_is_for_the_whole_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
