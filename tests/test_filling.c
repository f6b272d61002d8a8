/* A recipe that gives only a trunk, its limbs and the size of a leaf is filled out to a whole tree.
 */
#include "support/pieces.h"
#include "support/specimen.h"

#include <string.h>

#define LIMBS_ONLY                                                                                 \
    "species.name = 'Lime'\ntrunk = {height = 7, radius = 0.3}\n"                                  \
    "branches.level1 = {count = 5, length = 4, angle = 50}\nleaves = {count = 2600, size = 0.1}\n"
#define SPIRE                                                                                      \
    "species.name = 'Fir'\ntrunk = {height = 12, radius = 0.25, taper = 0.9}\n"                    \
    "branches.level1 = {count = 10, length = 2.5, angle = 80, radius_ratio = 0.3}\n"               \
    "branches.level2 = {count = 4, length = 0.8}\ncrown = {shape = 'conical', offset = 0.2}\n"     \
    "leaves = {count = 4500, size = 0.05, shape = 'needle', geometry = 'polygon'}\n"
#define FRONDS                                                                                     \
    "species.name = 'Date'\ntrunk = {height = 7, radius = 0.3, taper = 0.1}\ncrown.offset = 0.9\n" \
    "branches.level1 = {count = 24, length = 3, radius_ratio = 0.1, curve = 45}\n"                 \
    "leaves = {count = 2000, size = 0.35, shape = 'dagger', distribution = 'along_branch'}\n"
#define TUFTS                                                                                      \
    "species.name = 'Yucca'\ngenerator.family = 'dichotomous'\ntrunk = {height = 3, radius = "     \
    "0.2}\n"                                                                                       \
    "branches.level1 = {count = 3, length = 1.5}\nbranches.level2 = {count = 2, length = 1}\n"     \
    "leaves = {count = 240, size = 0.2, shape = 'dagger', distribution = 'endpoint'}\n"
#define ALL_WOOD "lod.levels=[{index=0, target_triangles=400000}]"

static const char *const recipes[] = {LIMBS_ONLY, SPIRE, FRONDS, TUFTS};

/* The share of the foliage's bounding rectangle, seen from the side, in whose cells a card lies. */
static float spread_of(const specimen *s)
{
    enum { CELLS = 12 };
    const midori_level *level = midori_asset_level(s->asset, 0);
    const midori_submesh *leaves = submesh_of(s->asset, 0, MIDORI_ROLE_LEAVES);
    box3 crown = bounds_of(s->asset, 0, MIDORI_ROLE_LEAVES);
    bool filled[CELLS][CELLS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < leaves->vertex_count; i++) {
        vec3 at = v3_sub(position_at(level, leaves->first_vertex + i), crown.min);
        bool *cell = &filled[(int)(0.999f * CELLS * at.x / box3_size(crown).x)]
                            [(int)(0.999f * CELLS * at.y / box3_size(crown).y)];
        count += !*cell;
        *cell = true;
    }
    return (float)count / (CELLS * CELLS);
}

static void foliage_fills_the_crown(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        specimen full = grow((order){.text = LIMBS_ONLY, .seed = seed});
        specimen bare =
            grow((order){.text = LIMBS_ONLY, .seed = seed, .overrides = OVERRIDES(TO_THE_LETTER)});
        EXPECT(spread_of(&full) > 0.62f && spread_of(&bare) < 0.45f,
               "seed %u: %.2f filled, %.2f not", (unsigned)seed, spread_of(&full),
               spread_of(&bare));
        discard(&full);
        discard(&bare);
    }
}

static void a_conical_crown_is_filled_as_a_cone(void **state)
{
    (void)state;
    specimen s = grow((order){.text = SPIRE});
    const midori_level *level = midori_asset_level(s.asset, 0);
    const midori_submesh *leaves = submesh_of(s.asset, 0, MIDORI_ROLE_LEAVES);
    box3 crown = bounds_of(s.asset, 0, MIDORI_ROLE_LEAVES);
    float widths[4] = {0};
    for (uint32_t i = 0; i < leaves->vertex_count; i++) {
        vec3 at = position_at(level, leaves->first_vertex + i);
        float *width = &widths[(int)(3.999f * (at.y - crown.min.y) / box3_size(crown).y)];
        *width = max_f(*width, sqrtf(square(at.x) + square(at.z)));
    }
    assert_true(widths[0] > widths[2] && widths[1] > widths[2] && widths[2] > widths[3]);
    assert_true(spread_of(&s) > 0.5f);
    discard(&s);
}

static void heights_and_counts_hold_and_a_note_tells_the_rest(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        specimen full = grow((order){.text = recipes[i]});
        specimen letter = grow((order){.text = recipes[i], .overrides = OVERRIDES(TO_THE_LETTER)});
        float height = full.info->bounds_max[1] / letter.info->bounds_max[1];
        EXPECT(height > 0.92f && height < 1.16f, "recipe %zu is %.2f times as tall", i, height);
        assert_int_equal(full.info->stems, letter.info->stems);
        assert_true(full.info->leaves <= midori_recipe_estimate(full.recipe).max_leaves);
        assert_true(has_note(full.asset, "leaves.count"));
        assert_false(has_note(letter.asset, "leaves.enlarge_sparse"));
        assert_int_equal(letter.info->leaves,
                         midori_recipe_get(full.recipe, "leaves.count").integer);
        discard(&full);
        discard(&letter);
    }
}

static void stated_limbs_stay_where_they_were(void **state)
{
    (void)state;
    /* Roots come after the limbs in both, and so would not pair off. */
    specimen full = grow((order){.text = SPIRE, .overrides = OVERRIDES(ALL_WOOD, "trunk.roots=0")});
    specimen letter = grow(
        (order){.text = SPIRE, .overrides = OVERRIDES(ALL_WOOD, "trunk.roots=0", TO_THE_LETTER)});
    arena memory = {0};
    tube_list more = tubes_of(full.asset, 0, &memory), stated = tubes_of(letter.asset, 0, &memory);
    assert_true(more.count > stated.count + 200);
    for (uint32_t i = 0; i < stated.count; i++) {
        assert_true(v3_distance(more.tubes[i].foot->center, stated.tubes[i].foot->center) < 1e-3f);
        assert_true(v3_distance(more.tubes[i].tip->center, stated.tubes[i].tip->center) < 1e-3f);
    }
    arena_free(&memory);
    discard(&full);
    discard(&letter);
}

static void added_twigs_are_not_held_against_the_stem_budget(void **state)
{
    (void)state;
    midori_budgets budgets = midori_default_budgets();
    budgets.max_stems = 6;
    specimen s = grow((order){.text = LIMBS_ONLY, .budgets = &budgets});
    assert_int_equal(s.info->stems, 6);
    discard(&s);
}

/* A sparse plant, cards that clothe the crown already, and an author who knows about cards. */
static void other_recipes_are_left_alone(void **state)
{
    (void)state;
    static const char *const ways[][3] = {
        {"leaves.count=200"},
        {"leaves.size=0.8", "branches.level2={count=40, length=1}"},
        {"textures.leaf_length=0.03"},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_int_equal(
            hash_of((order){.text = LIMBS_ONLY, .overrides = ways[i]}),
            hash_of((order){.text = LIMBS_ONLY,
                            .overrides = OVERRIDES(TO_THE_LETTER, ways[i][0], ways[i][1])}));
    }
}

static void a_palm_stays_a_palm_as_its_crown_is_lowered(void **state)
{
    (void)state;
    static const char *const offsets[] = {"crown.offset=0.9", "crown.offset=0.899",
                                          "crown.offset=0.7"};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        specimen s = grow((order){.text = FRONDS, .overrides = OVERRIDES(offsets[i])});
        assert_true(has_note(s.asset, "frond"));
        assert_in_range(midori_asset_level(s.asset, 0)->cards, 24, 48);
        discard(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY(foliage_fills_the_crown),
        cmocka_unit_test(a_conical_crown_is_filled_as_a_cone),
        SURVEY(heights_and_counts_hold_and_a_note_tells_the_rest),
        cmocka_unit_test(stated_limbs_stay_where_they_were),
        cmocka_unit_test(added_twigs_are_not_held_against_the_stem_budget),
        cmocka_unit_test(other_recipes_are_left_alone),
        cmocka_unit_test(a_palm_stays_a_palm_as_its_crown_is_lowered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
