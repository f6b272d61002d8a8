/* The public skeleton and its ids. The invariant checker, which `grow` runs, sees to it that ids
 * are unique, that parents come first, and that each stem starts on its parent's axis. */
#include "support/specimen.h"
#include "support/stems.h"

#include <string.h>

#define WEBER_PENN                                                                                 \
    "species.name = 'Model'\n"                                                                     \
    "[weber_penn]\nlevels = 3\nleaves = 4\n"                                                       \
    "level0 = {curve_res = 4, seg_splits = 0.5, split_angle = 30}\n"                               \
    "level1 = {branches = 9}\nlevel2 = {branches = 4}\n"
#define COARSE                                                                                     \
    "species.name = 'Coarse'\n"                                                                    \
    "trunk = {height = 8, radius = 0.3, suckers = 3}\n"                                            \
    "branches.level1 = {count = 5, length = 3, angle = 55}\n"                                      \
    "leaves = {count = 3000, size = 0.1}\n"
#define ROSETTE                                                                                    \
    "species.name = 'Yucca'\ngenerator.family = 'rosette'\n"                                       \
    "trunk = {height = 3, radius = 0.2}\nrosette = {crowns = 3, runners = 2}\n"
#define STROKE "[[strokes]]\npoints = [[0, 0.3, 0.7], [0, 1, 1], [0, 1.7, 0.7]]\n"
#define OTHER_STROKE "[[strokes]]\npoints = [[0, 0.3, -0.7], [0, 1, -1], [0, 1.7, -0.7]]\n"

static midori_buffer json_of(order o)
{
    specimen s = grow(o);
    midori_buffer json;
    assert_true(midori_export_skeleton(s.asset, &json, NULL));
    discard(&s);
    return json;
}

/* Every stem of `fewer` down to this level is in `more`, with the same id and the same nodes. */
static void assert_kept(order fewer, order more, uint32_t deepest)
{
    specimen a = grow(fewer), b = grow(more);
    assert_true(midori_asset_stem_count(a.asset) < midori_asset_stem_count(b.asset));
    midori_stem stem;
    for (uint32_t i = 0; midori_asset_stem(a.asset, i, &stem); i++) {
        if (stem.level > deepest) continue;
        if (!stems_match(a.asset, i, b.asset, stem_named(b.asset, stem.id)))
            fail_msg("%s is gone or changed", stem.id);
    }
    discard(&a);
    discard(&b);
}

static void levels_wind_and_colours_change_nothing(void **state)
{
    (void)state;
    const char *const species = "textures.leaf_color=[0.9, 0.1, 0.1]";
    const struct {
        order order;
        const char *color;
    } plants[] = {{{.preset = "oak"}, species},
                  {{.preset = "joshua"}, species},
                  {{.text = COARSE}, species},
                  {{.text = WEBER_PENN}, species},
                  {{.text = ROSETTE}, species},
                  {{.preset = "bush"}, "leaf.tip_color=[0.9, 0.1, 0.1]"},
                  {{.ivy = STROKE}, "leaves.color=[0.9, 0.1, 0.1]"}};
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        order usual = plants[i].order, hero = usual, small = usual;
        hero.lod_preset = "ultra";
        hero.wind = MIDORI_WIND_PIVOT_PAINTER;
        small.lod_preset = "mobile";
        small.wind = MIDORI_WIND_COLOR;
        small.overrides = OVERRIDES(plants[i].color);
        midori_buffer texts[] = {json_of(usual), json_of(hero), json_of(small)};
        for (size_t k = 1; k < COUNT_OF(texts); k++) {
            assert_int_equal(texts[k].size, texts[0].size);
            assert_memory_equal(texts[k].data, texts[0].data, texts[0].size);
            midori_buffer_free(&texts[k]);
        }
        midori_buffer_free(&texts[0]);
    }
}

static void more_stems_elsewhere_shift_no_id(void **state)
{
    (void)state;
    assert_kept((order){.overrides = OVERRIDES(TO_THE_LETTER)},
                (order){.overrides =
                            OVERRIDES(TO_THE_LETTER, "trunk.suckers=3", "branches.level3.count=2")},
                2);
    assert_kept((order){.text = COARSE, .overrides = OVERRIDES("trunk.suckers=0")},
                (order){.text = COARSE}, 4);
    assert_kept((order){.preset = "oak"},
                (order){.preset = "oak",
                        .overrides = OVERRIDES("branches.level4.count=2", "trunk.suckers=2")},
                3);
    assert_kept((order){.text = WEBER_PENN},
                (order){.text = WEBER_PENN, .overrides = OVERRIDES("weber_penn.level2.branches=9")},
                1);
    assert_kept((order){.text = ROSETTE},
                (order){.text = ROSETTE, .overrides = OVERRIDES("rosette.runners=4")}, 1);
    assert_kept((order){.ivy = STROKE}, (order){.ivy = STROKE OTHER_STROKE}, 3);
}

static void assert_has(order o, const char *const *ids)
{
    specimen s = grow(o);
    for (; *ids; ids++) {
        if (stem_named(s.asset, *ids) == MIDORI_NO_STEM) fail_msg("there is no %s", *ids);
    }
    discard(&s);
}

static void an_id_is_the_path_to_its_stem(void **state)
{
    (void)state;
    assert_has((order){.overrides = OVERRIDES(TO_THE_LETTER)}, OVERRIDES("0", "0/5", "0/5/3"));
    assert_has((order){.text = ROSETTE}, OVERRIDES("0/2", "0/s1"));
    assert_has((order){.text = WEBER_PENN}, OVERRIDES("0/f0"));
    /* Twigs on the first branch do not renumber the second. */
    assert_has((order){.grammar = "axiom: F[+FF]F[-F[+F]FF]FFFF\n"},
               OVERRIDES("0/0", "0/1", "0/1/0"));
    assert_has((order){.grammar = "axiom: F[+F[+F]F[-F]FF]F[-F[+F]FF]FFFFFFFF\n"},
               OVERRIDES("0/0/1", "0/1", "0/1/0"));
}

static void a_long_path_is_shortened_by_a_hash(void **state)
{
    (void)state;
    specimen s =
        grow((order){.grammar = "axiom: A\nA -> F[|A]\n", .overrides = OVERRIDES("steps=25")});
    midori_stem stem;
    assert_true(midori_asset_stem(s.asset, 9, &stem));
    assert_string_equal(stem.id, "0/0/0/0/0/0/0/0/0/0");
    assert_true(midori_asset_stem(s.asset, 21, &stem));
    assert_int_equal(stem.id[0], '#');
    assert_string_equal(stem.id + 17, "/0/0");
    discard(&s);
}

static void stems_state_their_roles_and_hold_no_collar(void **state)
{
    (void)state;
    specimen s = grow((order){.preset = "pine"});
    midori_stem stem;
    uint32_t roles[MIDORI_STEM_DEAD + 1] = {0};
    for (uint32_t i = 0; midori_asset_stem(s.asset, i, &stem); i++) {
        roles[stem.role]++;
        /* As many nodes as the preset's segments ask for. */
        if (stem.level == 1 && stem.role != MIDORI_STEM_ROOT)
            assert_int_equal(stem.node_count, 8 + 1);
    }
    assert_true(roles[MIDORI_STEM_TRUNK] == 1 && roles[MIDORI_STEM_DEAD] &&
                roles[MIDORI_STEM_BRANCH]);
    discard(&s);
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    specimen s = grow((order){0});
    midori_stem stem;
    midori_node node;
    midori_organ organ;
    assert_true(midori_asset_stem(s.asset, 0, &stem));
    assert_false(midori_asset_node(s.asset, 0, stem.node_count, &node));
    assert_false(midori_asset_node(s.asset, MIDORI_NO_STEM, 0, &node));
    assert_false(midori_asset_stem(s.asset, midori_asset_stem_count(s.asset), &stem));
    assert_false(midori_asset_organ(s.asset, midori_asset_organ_count(s.asset), &organ));
    assert_false(midori_asset_stem(NULL, 0, &stem) || midori_asset_stem(s.asset, 0, NULL));
    midori_buffer json;
    midori_error error;
    assert_false(midori_export_skeleton(NULL, &json, &error));
    assert_true(error.kind == MIDORI_ERROR_ARGUMENT && !json.data);
    assert_false(midori_export_skeleton(s.asset, NULL, NULL));
    discard(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_wind_and_colours_change_nothing),
        cmocka_unit_test(more_stems_elsewhere_shift_no_id),
        cmocka_unit_test(an_id_is_the_path_to_its_stem),
        cmocka_unit_test(a_long_path_is_shortened_by_a_hash),
        cmocka_unit_test(stems_state_their_roles_and_hold_no_collar),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
