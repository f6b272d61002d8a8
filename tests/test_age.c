/* A species at any age: its size against measured trees, its habit, and what must not change. */
#include "support/specimen.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BREAST_HEIGHT 1.3f

#define COARSE                                                                                     \
    "species.name = 'Lime'\ntrunk = {height = 7, radius = 0.3}\n"                                  \
    "branches.level1 = {count = 5, length = 4, angle = 50}\nleaves = {count = 2600, size = 0.1}\n"
#define COARSE_PALM                                                                                \
    "species.name = 'Date'\ntrunk = {height = 7, radius = 0.3, taper = 0.1}\ncrown.offset = 0.9\n" \
    "branches.level1 = {count = 24, length = 3, radius_ratio = 0.1, curve = 45}\n"                 \
    "leaves = {count = 2000, size = 0.35, shape = 'dagger', distribution = 'along_branch'}\n"
#define FORKED                                                                                     \
    "species.name = 'Fork'\ngenerator.family = 'dichotomous'\ntrunk = {height = 3, radius = "      \
    "0.2}\n"                                                                                       \
    "branches.level1 = {count = 3, length = 1.5}\nbranches.level2 = {count = 2, length = 1}\n"     \
    "leaves = {count = 240, size = 0.2}\n"
#define MODEL                                                                                      \
    "species.name = 'Aspen'\n[weber_penn]\nscale = 12\nlevels = 3\nleaves = 12\n"                  \
    "level1 = {branches = 30, length = 0.3}\nlevel2 = {branches = 12, length = 0.5}\n"

static const order subjects[] = {
    {.preset = "oak"},    {.preset = "maple"},  {.preset = "birch"},   {.preset = "cherry"},
    {.preset = "willow"}, {.preset = "poplar"}, {.preset = "shrub"},   {.preset = "pine"},
    {.preset = "spruce"}, {.preset = "palm"},   {.preset = "cypress"}, {.preset = "joshua"},
    {.text = COARSE},     {.text = FORKED},     {.text = COARSE_PALM}, {.text = MODEL},
};

static specimen grow_at(order o, double years)
{
    char age[32];
    (void)snprintf(age, sizeof age, "age=%.9g", years);
    o.overrides = OVERRIDES(age);
    return grow(o);
}

static double growth_key(order o, const char *path)
{
    specimen s = grow(o);
    double number = midori_recipe_get(s.recipe, path).number;
    discard(&s);
    return number;
}

/* From the skeleton, in metres. */
typedef struct build {
    float height, width; /* of the wood */
    float diameter;      /* at breast height */
    float lowest_leaf, leaf_size;
    float top_width; /* of the highest sixth */
    float leaves, flowers;
} build;

static void measure_wood(const midori_asset *asset, build *b)
{
    midori_stem stem;
    midori_node node;
    box3 all = BOX3_EMPTY, top = BOX3_EMPTY;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; midori_asset_stem(asset, i, &stem); i++) {
            for (uint32_t n = 0; midori_asset_node(asset, i, n, &node); n++) {
                vec3 at = {node.position[0], node.position[1], node.position[2]};
                all = box3_add(all, at);
                if (pass && 6.0f * at.y > 5.0f * all.max.y) top = box3_add(top, at);
            }
        }
    }
    b->height = all.max.y;
    b->width = 0.5f * (box3_size(all).x + box3_size(all).z);
    b->top_width = 0.5f * (box3_size(top).x + box3_size(top).z);

    midori_node below;
    assert_true(midori_asset_node(asset, 0, 0, &below));
    for (uint32_t n = 1; midori_asset_node(asset, 0, n, &node); n++, below = node) {
        float from = below.position[1], to = node.position[1];
        if (from < BREAST_HEIGHT && to >= BREAST_HEIGHT)
            b->diameter =
                2.0f * lerp(below.radius, node.radius, (BREAST_HEIGHT - from) / (to - from));
    }
}

static build measure(const specimen *s)
{
    build b = {.lowest_leaf = 1e9f};
    midori_organ organ;
    measure_wood(s->asset, &b);
    for (uint32_t i = 0; midori_asset_organ(s->asset, i, &organ); i++) {
        b.flowers += strcmp(organ.kind, "flower") == 0;
        if (strcmp(organ.kind, "leaf") != 0) continue;
        b.leaves++;
        b.leaf_size += (organ.size - b.leaf_size) / b.leaves;
        b.lowest_leaf = min_f(b.lowest_leaf, organ.position[1]);
    }
    return b;
}

/* The mean of a few seeds. */
static build build_at(order o, double years)
{
    enum { SEEDS = 4 };
    build mean = {0};
    for (o.seed = 1; o.seed <= SEEDS; o.seed++) {
        specimen s = grow_at(o, years);
        build b = measure(&s);
        mean.height += b.height / SEEDS;
        mean.width += b.width / SEEDS;
        mean.diameter += b.diameter / SEEDS;
        mean.lowest_leaf += b.lowest_leaf / SEEDS;
        mean.leaf_size += b.leaf_size / SEEDS;
        mean.top_width += b.top_width / SEEDS;
        mean.leaves += b.leaves / SEEDS;
        mean.flowers += b.flowers / SEEDS;
        discard(&s);
    }
    return mean;
}

static build preset_at(const char *name, double years)
{
    return build_at((order){.preset = name}, years);
}

/* docs/age.md has the sources and the method, and quotes what this prints. */
static void presets_grow_as_street_trees_do(void **state)
{
    (void)state;
    const float nursery = 5.0f, planted[4] = {5, 15, 40, 80}, tolerance = 0.2f;
    static const struct {
        const char *preset;
        float sizes[3][4]; /* height, diameter and width, at each of those years */
    } tables[] = {
        {"oak", {{5.2f, 7.8f, 13.5f, 20.3f}, {7, 17, 39, 76}, {3.2f, 5.5f, 10.8f, 17.7f}}},
        {"maple", {{6.1f, 9.9f, 14.2f, 17.2f}, {9, 22, 48, 78}, {3.7f, 7.7f, 12.3f, 16.7f}}},
        {"spruce", {{4.4f, 8.2f, 13.1f, 21.1f}, {10, 24, 52, 71}, {3.4f, 5.8f, 8.4f, 9.6f}}},
        {"pine", {{4.2f, 8.2f, 13.1f, 16.8f}, {7, 16, 32, 49}, {2.3f, 4.6f, 8.1f, 11.1f}}},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        float ours[3][4];
        for (int t = 0; t < 4; t++) {
            build b = preset_at(tables[i].preset, planted[t] + nursery);
            ours[0][t] = b.height;
            ours[1][t] = 100.0f * b.diameter;
            ours[2][t] = b.width;
        }
        for (int size = 0; size < 3; size++) {
            print_message("%s %c:", tables[i].preset, "HDW"[size]);
            const float *real = tables[i].sizes[size];
            for (int t = 0; t < 3; t++) {
                float share = ours[size][t] / ours[size][3], wanted = real[t] / real[3];
                print_message(" | %.2f (%.2f)", share, wanted);
                EXPECT(fabsf(share - wanted) < tolerance, "%s %c at %g", tables[i].preset,
                       "HDW"[size], planted[t]);
            }
            print_message(" | %.1f (%.1f)\n", ours[size][3], real[3]);
        }
    }
}

static void presets_climb_as_forest_trees_do(void **state)
{
    (void)state;
    static const struct {
        const char *preset;
        float heights[3]; /* at 40, 80 and 120 */
    } tables[] = {{"oak", {14.1f, 23.0f, 26.5f}},
                  {"spruce", {14.4f, 27.7f, 34.3f}},
                  {"pine", {14.5f, 23.5f, 27.2f}}};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        float middle = preset_at(tables[i].preset, 80).height;
        for (int t = 0; t < 3; t += 2) {
            float share = preset_at(tables[i].preset, 40 + 40 * t).height / middle;
            float wanted = tables[i].heights[t] / tables[i].heights[1];
            print_message("%s at %d: %.2f (%.2f)\n", tables[i].preset, 40 + 40 * t, share, wanted);
            EXPECT(fabsf(share - wanted) < 0.1f, "%s at %d", tables[i].preset, 40 + 40 * t);
        }
    }
}

static void at_its_own_age_a_recipe_gives_its_own_tree(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        specimen plain = grow(subjects[i]);
        specimen aged =
            grow_at(subjects[i], midori_recipe_get(plain.recipe, "growth.recipe_age").number);
        build a = measure(&plain), b = measure(&aged);
        EXPECT(plain.info->stems == aged.info->stems && a.leaves == b.leaves &&
                   a.flowers == b.flowers && fabsf(a.height - b.height) < 0.001f * a.height &&
                   fabsf(a.width - b.width) < 0.001f * a.height,
               "%s differs", plain.info->name);
        discard(&plain);
        discard(&aged);
    }
}

/* grow() checks the invariants at each step, the triangle limits among them. */
static void size_follows_age_by_degrees(void **state)
{
    (void)state;
    const double step = 1.12;
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        double own = growth_key(subjects[i], "growth.recipe_age");
        double lifespan = growth_key(subjects[i], "growth.lifespan");
        float before = 0.0f;
        for (int n = 0; pow(step, n) < 1.2 * lifespan; n++) {
            double years = pow(step, n);
            specimen s = grow_at(subjects[i], years);
            float height = s.info->bounds_max[1];
            EXPECT(n || height < 0.75f, "%s is %.2f m at 1", s.info->name, height);
            float least = years < own ? 0.88f : 0.8f;
            EXPECT(!n || (height > least * before && height < 1.35f * before),
                   "%s goes from %.2f to %.2f m at %.1f", s.info->name, before, height, years);
            before = height;
            discard(&s);
        }
    }
}

static void a_young_broadleaf_is_narrow_and_an_old_one_squat(void **state)
{
    (void)state;
    build young = preset_at("oak", 15), mature = preset_at("oak", 120), old = preset_at("oak", 500);
    assert_true(young.width < 0.7f * young.height && mature.width > 1.2f * mature.height);
    assert_true(young.height > 40.0f * young.diameter && old.height < 6.0f * old.diameter);

    /* Its leader is its highest wood, or nearly. */
    specimen s = grow_at((order){.preset = "oak"}, 15);
    midori_stem trunk;
    midori_node tip;
    assert_true(midori_asset_stem(s.asset, 0, &trunk));
    assert_true(midori_asset_node(s.asset, 0, trunk.node_count - 1, &tip));
    assert_true(tip.position[1] > 0.8f * measure(&s).height);
    discard(&s);
}

static void only_an_ancient_is_stag_headed(void **state)
{
    (void)state;
    specimen mature = grow_at((order){.preset = "oak"}, 150);
    specimen old = grow_at((order){.preset = "oak"}, 500);
    assert_null(submesh_of(mature.asset, 0, MIDORI_ROLE_DEADWOOD));
    assert_non_null(submesh_of(old.asset, 0, MIDORI_ROLE_DEADWOOD));
    assert_true(bounds_of(old.asset, 0, MIDORI_ROLE_DEADWOOD).max.y >
                bounds_of(old.asset, 0, MIDORI_ROLE_LEAVES).max.y);
    discard(&mature);
    discard(&old);
}

static void no_antler_towers_over_its_tree(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        specimen s = grow_at((order){.preset = "oak", .seed = seed}, 500);
        float antlers = bounds_of(s.asset, 0, MIDORI_ROLE_DEADWOOD).max.y,
              leaves = bounds_of(s.asset, 0, MIDORI_ROLE_LEAVES).max.y;
        EXPECT(antlers < 1.7f * leaves, "seed %u: %g m over a crown of %g", (unsigned)seed,
               (double)antlers, (double)leaves);
        discard(&s);
    }
}

static void a_pine_goes_from_a_cone_to_a_flat_top(void **state)
{
    (void)state;
    build young = preset_at("pine", 12), old = preset_at("pine", 350);
    assert_true(young.lowest_leaf < 0.15f * young.height && old.lowest_leaf > 0.5f * old.height);
    assert_true(young.top_width < 0.35f * young.width && old.top_width > 0.7f * old.width);
}

static void a_palm_has_its_head_before_its_trunk(void **state)
{
    (void)state;
    build seedling = preset_at("palm", 2), young = preset_at("palm", 12),
          old = preset_at("palm", 90);
    assert_true(seedling.height < 0.1f && seedling.leaves >= 4);
    assert_true(old.height > 3.0f * young.height);
    assert_float_equal(young.leaf_size, old.leaf_size, 0.05f * old.leaf_size);
    assert_float_equal(young.diameter, old.diameter, 0.2f * old.diameter);
}

static void a_saplings_leaves_are_life_size(void **state)
{
    (void)state;
    float leaf = (float)growth_key((order){.preset = "oak"}, "textures.leaf_length");
    assert_float_equal(preset_at("oak", 6).leaf_size, leaf, 0.05f * leaf);
    assert_true(preset_at("oak", 2).leaves < 40);
    order model = {.text = MODEL};
    assert_float_equal(build_at(model, 10).leaf_size, build_at(model, 100).leaf_size, 1e-4f);
}

static void flowers_wait_for_maturity(void **state)
{
    (void)state;
    assert_true(preset_at("spruce", 20).flowers == 0 && preset_at("spruce", 60).flowers > 0);
    build seedling = preset_at("cherry", 2), grown = preset_at("cherry", 12);
    assert_true(seedling.flowers == 0 && seedling.leaves > 0);
    assert_true(grown.flowers > 0 && grown.leaves == 0);
}

static void scale_multiplies_every_length(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        order doubled = subjects[i];
        doubled.overrides = OVERRIDES("scale=2");
        specimen small = grow(subjects[i]), large = grow(doubled);
        build a = measure(&small), b = measure(&large);
        EXPECT(b.height == 2.0f * a.height && b.width == 2.0f * a.width && a.leaves == b.leaves &&
                   b.leaf_size == 2.0f * a.leaf_size,
               "%s", small.info->name);
        EXPECT(fabsf(large.info->bounds_max[1] / small.info->bounds_max[1] - 2.0f) < 0.05f,
               "%s's mesh", small.info->name);
        discard(&small);
        discard(&large);
    }
}

static uint32_t crc_of(const midori_asset *asset)
{
    midori_buffer glb;
    assert_true(midori_export_glb(asset, NULL, &glb, NULL));
    uint32_t crc = midori_crc32(glb.data, glb.size);
    midori_buffer_free(&glb);
    return crc;
}

static void an_assets_age_is_as_good_as_its_recipes(void **state)
{
    (void)state;
    specimen plain = grow((order){.textures = true}), aged = grow_at((order){.textures = true}, 6);
    midori_asset_options options = midori_default_asset_options();
    options.age = 6;
    midori_asset *asset = midori_asset_create(plain.kit, &options, NULL);
    assert_true(plain.info->age == 0.0f && midori_asset_get_info(asset)->age == 6.0f);
    assert_int_equal(crc_of(asset), crc_of(aged.asset));
    midori_asset_destroy(asset);

    specimen fern = grow((order){.preset = "fern"});
    midori_error error;
    assert_null(midori_asset_create(fern.kit, &options, &error));
    assert_string_equal(error.message, "is only for a species");
    const double wrong[] = {-1.0, NAN, MIDORI_MAX_AGE + 1};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        options.age = wrong[i];
        assert_null(midori_asset_create(plain.kit, &options, &error));
        assert_string_equal(error.field, "age");
    }
    discard(&fern);
    discard(&plain);
    discard(&aged);
}

static void a_lifespan_must_outlast_the_recipes_age(void **state)
{
    (void)state;
    midori_recipe *recipe =
        expect_recipe(parse_text(SAPLING "[growth]\nrecipe_age = 50\nlifespan = 40", NULL),
                      "9 growth.lifespan: is not above growth.recipe_age, so it is ignored\n");
    assert_true(midori_recipe_get(recipe, "growth.lifespan").number > 50.0);
    midori_recipe_destroy(recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY(presets_grow_as_street_trees_do),
        SURVEY(presets_climb_as_forest_trees_do),
        SURVEY(at_its_own_age_a_recipe_gives_its_own_tree),
        SURVEY(size_follows_age_by_degrees),
        cmocka_unit_test(a_young_broadleaf_is_narrow_and_an_old_one_squat),
        cmocka_unit_test(only_an_ancient_is_stag_headed),
        SURVEY(no_antler_towers_over_its_tree),
        cmocka_unit_test(a_pine_goes_from_a_cone_to_a_flat_top),
        cmocka_unit_test(a_palm_has_its_head_before_its_trunk),
        cmocka_unit_test(a_saplings_leaves_are_life_size),
        cmocka_unit_test(flowers_wait_for_maturity),
        SURVEY(scale_multiplies_every_length),
        cmocka_unit_test(an_assets_age_is_as_good_as_its_recipes),
        cmocka_unit_test(a_lifespan_must_outlast_the_recipes_age),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
