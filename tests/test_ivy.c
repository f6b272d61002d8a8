/* What an ivy's settings mean, and its cells and levels. */
#include "fields/field.h"
#include "growers/ivy/recipe.h"
#include "support/picture.h"
#include "support/pieces.h"
#include "support/scenery.h"
#include "support/specimen.h"

#define STROKE                                                                                     \
    "scale = 1\novergrow = 0\nbushiness = 0\nstrokes = [{points = [[0, 0.5, 0], [0, 5.5, 0]]}]\n"

static midori_host *wall(float width, float height)
{
    static scenery s;
    s.count = 0;
    scenery_add_box(&s, v3(-0.5f * width, 0.0f, -0.05f * width), v3(0.5f * width, height, 0.0f));
    return scenery_host(&s);
}

static int make_wall(void **state)
{
    *state = wall(8.0f, 6.0f);
    return 0;
}

static int remove_wall(void **state)
{
    midori_host_destroy(*state);
    return 0;
}

static void densities_are_as_asked(void **state)
{
    float leaves = 0.0f, branches = 0.0f;
    enum { SEEDS = 10 };
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        specimen s = grow((order){
            .ivy = STROKE "branch_density = 0\nleaf_density = 14", .host = *state, .seed = seed});
        leaves += (float)s.info->leaves;
        discard(&s);
        /* The first branches are those of depth 0.25 that start on the stroke. */
        s = grow((order){.ivy = STROKE "branch_density = 9\nleaf_density = 0\ncell = 0",
                         .host = *state,
                         .seed = seed});
        const midori_level *level = midori_asset_level(s.asset, 0);
        arena memory = {0};
        piece_list stems = pieces_of(level, level->submeshes, &memory);
        for (uint32_t i = 0; i < stems.count; i++)
            branches += uv_at(level, 1, stems.pieces[i].first_vertex).x == 0.25f;
        arena_free(&memory);
        discard(&s);
    }
    assert_float_equal(leaves / (SEEDS * 5.0f * 14.0f), 1.0f, 0.04f);
    assert_float_equal(branches / (SEEDS * 5.0f * 9.0f), 1.0f, 0.05f);
}

static void a_branch_is_never_thicker_than_where_it_leaves(void **state)
{
    specimen s = grow((order){.ivy = STROKE "leaf_density = 0\ncell = 0",
                              .overrides = OVERRIDES(IVY_IN_FULL),
                              .host = *state});
    const midori_level *level = midori_asset_level(s.asset, 0);
    arena memory = {0};
    piece_list stems = pieces_of(level, level->submeshes, &memory);
    assert_true(stems.count > 20);
    for (uint32_t i = 1; i < stems.count; i++) {
        uint32_t foot = stems.pieces[i].first_vertex, joint = 0;
        while (v3_distance(pivot_at(level, joint), pivot_at(level, foot)) > 0.0f) joint++;
        assert_true(joint < foot);
        float parent = v3_distance(position_at(level, joint), pivot_at(level, joint));
        assert_true(parent == 0.0f ||
                    v3_distance(position_at(level, foot), pivot_at(level, foot)) <= parent + 1e-6f);
    }
    arena_free(&memory);
    discard(&s);
}

/* How many of the first's vertices of this role are also the second's, from the start. */
static uint32_t common_start(order a, order b, midori_material_role role)
{
    specimen one = grow(a), other = grow(b);
    const midori_level *x = midori_asset_level(one.asset, 0),
                       *y = midori_asset_level(other.asset, 0);
    const midori_submesh *m = submesh_of(one.asset, 0, role), *n = submesh_of(other.asset, 0, role);
    uint32_t same = 0;
    while (same < min_u(m->vertex_count, n->vertex_count) &&
           v3_distance(position_at(x, m->first_vertex + same),
                       position_at(y, n->first_vertex + same)) == 0.0f)
        same++;
    same = same == m->vertex_count ? UINT32_MAX : same;
    discard(&one);
    discard(&other);
    return same;
}

static void one_edit_leaves_the_rest_alone(void **state)
{
    order plain = {.ivy = STROKE "cell = 0\nbranch_density = 3",
                   .overrides = OVERRIDES(IVY_IN_FULL),
                   .host = *state},
          edited = plain;
    order bare = plain;
    bare.overrides = OVERRIDES(IVY_IN_FULL, "branch_density=0");
    assert_int_equal(common_start(bare, plain, MIDORI_ROLE_LEAVES), UINT32_MAX);
    edited.overrides = OVERRIDES(IVY_IN_FULL, "leaf_density=9", "leaf_size=0.2",
                                 "flowers.density=2", "moss.amount=1");
    assert_int_equal(common_start(plain, edited, MIDORI_ROLE_BARK), UINT32_MAX);
    edited.overrides = OVERRIDES(IVY_IN_FULL, "strokes[1].points=[[-2, 3, 0], [2, 3, 0]]");
    assert_int_equal(common_start(plain, edited, MIDORI_ROLE_BARK), UINT32_MAX);
    assert_int_equal(common_start(plain, edited, MIDORI_ROLE_LEAVES), UINT32_MAX);
}

static void lengths_follow_the_scale_unless_they_are_given(void **state)
{
    (void)state;
    midori_host *small = wall(0.02f, 0.02f), *large = wall(2.0f, 2.0f);
    specimen a = grow((order){.ivy = "scale = 0.004", .host = small}),
             b = grow((order){.ivy = "scale = 0.4", .host = large});
    assert_float_equal(b.info->ivy->motion.scale / a.info->ivy->motion.scale, 100.0f, 0.1f);
    assert_float_equal((float)a.info->leaves / (float)b.info->leaves, 1.0f, 0.25f);
    discard(&a);
    discard(&b);

    /* A leaf's size takes in its stalk, and varies. */
    a = grow((order){.ivy = "leaf_size = 0.3", .host = large});
    const midori_level *level = midori_asset_level(a.asset, 0);
    float longest = 0.0f;
    for (uint32_t v = 0; v < level->vertex_count; v++)
        longest = max_f(longest, v3_distance(position_at(level, v), pivot_at(level, v)));
    assert_true(longest > 0.4f && longest < 0.7f);
    discard(&a);
    midori_host_destroy(small);
    midori_host_destroy(large);
}

/* The share of the wall's two faces that has a leaf's hinge near it. */
static float measure_coverage(const specimen *s, float *mean_height)
{
    enum { COLUMNS = 20, ROWS = 15 };
    static bool covered[2][ROWS][COLUMNS];
    memset(covered, 0, sizeof covered);
    const midori_level *level = midori_asset_level(s->asset, 0);
    for (uint32_t v = level->submeshes[1].first_vertex; v < level->vertex_count; v++) {
        vec3 p = pivot_at(level, v);
        int column = floor_i((p.x + 2.0f) * 5.0f), row = floor_i(p.y * 5.0f);
        if (column < 0 || column >= COLUMNS || row >= ROWS) continue;
        float dx = fract((p.x + 2.0f) * 5.0f) - 0.5f, dy = fract(p.y * 5.0f) - 0.5f;
        if (square(dx) + square(dy) < 0.2f) covered[p.z < -0.1f][row][column] = true;
    }
    float count = 0.0f, heights = 0.0f;
    for (int i = 0; i < 2 * ROWS * COLUMNS; i++) {
        int row = i / COLUMNS % ROWS, side = i / (ROWS * COLUMNS);
        if (!covered[side][row][i % COLUMNS]) continue;
        count += 1.0f;
        heights += (float)row / ROWS;
    }
    *mean_height = heights / count;
    return count / (2.0f * ROWS * COLUMNS);
}

static void it_climbs_from_the_foot_to_its_coverage(void **state)
{
    (void)state;
    midori_host *host = wall(4.0f, 3.0f);
    static const struct {
        const char *setting;
        float share;
    } cases[] = {{"coverage=0.2", 0.2f}, {"coverage=0.55", 0.55f}, {"coverage=1", 1.0f}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        specimen s = grow((order){.ivy = "scale = 1\nbushiness = 0",
                                  .overrides = OVERRIDES(cases[i].setting),
                                  .host = host,
                                  .lod_preset = "ultra"});
        float height = 0.0f, share = measure_coverage(&s, &height);
        EXPECT(fabsf(share - cases[i].share) < 0.12f, "%s covers %g", cases[i].setting, share);
        EXPECT(fabsf(s.info->ivy->coverage - cases[i].share) < 0.06f, "%s reports %g",
               cases[i].setting, s.info->ivy->coverage);
        EXPECT(i || height < 0.45f, "%s is not at the foot: %g", cases[i].setting, height);
        assert_true(s.info->bounds_min[1] < 0.05f);
        discard(&s);
    }
    midori_host_destroy(host);
}

static void every_part_of_a_scattered_host_gets_a_root(void **state)
{
    (void)state;
    static scenery stones;
    for (int i = 0; i < 81; i++) {
        int row = i / 9;
        vec3 corner = v3((float)(i % 9), 0.0f, (float)row);
        scenery_add_box(&stones, corner, v3_add(corner, v3(0.4f, 0.6f, 0.1f)));
    }
    midori_host *host = scenery_host(&stones);
    specimen s = grow((order){.ivy = "coverage = 0.8\nlod.count = 1", .host = host});
    assert_true(s.info->ivy->coverage >= 0.8f);
    discard(&s);
    midori_host_destroy(host);
}

static void default_cells_shrink_rather_than_lose_their_stalks(void **state)
{
    (void)state;
    specimen left = grow((order){.ivy = "coverage = 1\nscale = 0.7"}),
             set = grow((order){.ivy = "coverage = 1\nscale = 0.7\ncell = 4"});
    assert_true(left.info->cell_count > 1 && !has_note(left.asset, "a smaller cell"));
    assert_true(set.info->cell_count == 1 && has_note(set.asset, "a smaller cell"));
    discard(&left);
    discard(&set);
}

static void each_cell_has_its_own_chain(void **state)
{
    specimen s = grow((order){.ivy = "scale = 1\ncoverage = 0.7\ncell = 4", .host = *state});
    assert_int_equal(s.info->cell_count, 4);
    assert_int_equal(s.info->level_count, 16);
    uint32_t cards = 0, triangles = 0;
    const midori_level *level;
    for (uint32_t i = 0; (level = midori_asset_level(s.asset, i)); i++) {
        static const uint32_t limits[] = {30000, 12000, 4000, 500};
        assert_int_equal(level->cell, i / 4);
        assert_int_equal(level->triangle_limit, limits[i % 4]);
        box3 box = BOX3_EMPTY;
        for (uint32_t v = 0; v < level->vertex_count; v++) box = box3_add(box, pivot_at(level, v));
        assert_true(box3_size(box).x < 4.8f && box3_size(box).y < 4.8f);
        if (i % 4) assert_true(level->index_count < level[-1].index_count);
        cards += i % 4 ? 0 : level->cards;
        triangles += i % 4 ? 0 : level->index_count / 3;
    }
    assert_true(triangles > 30000);
    assert_true(cards == s.info->leaves || has_note(s.asset, "a smaller cell"));
    discard(&s);

    s = try_to_grow((order){.ivy = "cell = 0.01", .host = *state});
    assert_string_equal(s.error.field, "cell");
    discard(&s);
}

static void far_levels_lie_on_the_host_and_cover_as_much(void **state)
{
    (void)state;
    midori_host *host = wall(3.0f, 3.0f);
    specimen s = grow((order){.preset = "english_ivy", .host = host, .textures = true});
    likeness levels[4];
    measure_likeness(s.asset, levels);
    for (int i = 1; i < 4; i++) {
        EXPECT(fabsf(levels[i].coverage - 1.0f) < 0.15f && levels[i].color_shift < 0.12f,
               "LOD%d: coverage %g, colour shift %g", i, levels[i].coverage, levels[i].color_shift);
    }
    const midori_level *last = midori_asset_level(s.asset, 3);
    float facing = 0.0f, area = 0.0f;
    for (uint32_t i = 0; i < last->index_count; i += 3) {
        facing += fabsf(face_of(last, last->indices + i).z);
        area += v3_length(face_of(last, last->indices + i));
    }
    assert_true(facing > 0.8f * area);
    discard(&s);
    midori_host_destroy(host);
}

static vec3 mean_leaf_color(const char *preset, const char *season)
{
    specimen s = grow((order){.preset = preset, .state = season});
    const midori_level *level = midori_asset_level(s.asset, 0);
    const midori_submesh *m = submesh_of(s.asset, 0, MIDORI_ROLE_LEAVES);
    vec3 sum = {0};
    for (uint32_t v = 0; m && v < m->vertex_count; v++)
        sum = v3_step(sum, vec3_at(level->colors + 4 * (m->first_vertex + v)),
                      1.0f / (float)m->vertex_count);
    sum = v3_mul(sum, vec3_at(midori_asset_material(s.asset, 1)->color));
    discard(&s);
    return sum;
}

static void the_creeper_is_red_in_autumn_and_the_ivy_stays_green(void **state)
{
    (void)state;
    vec3 summer = mean_leaf_color("virginia_creeper", NULL),
         autumn = mean_leaf_color("virginia_creeper", "autumn");
    vec3 evergreen = mean_leaf_color("english_ivy", "autumn");
    assert_true(summer.y > 1.5f * summer.x && evergreen.y > 1.5f * evergreen.x);
    assert_true(autumn.x > 4.0f * autumn.y);
}

static void presets_grow_on_every_built_in_host_at_every_limit(void **state)
{
    (void)state;
    static const char *const seasons[] = {NULL, "spring", "autumn", "winter"};
    const midori_preset *preset;
    for (uint32_t p = 0; (preset = preset_of_kind("ivy", p)); p++) {
        for (uint32_t i = 0; i < 4 * 7; i++) {
            midori_host *host = midori_host_builtin(midori_host_builtin_name(i % 4), NULL);
            const char *season = seasons[i / 7];
            midori_recipe_destroy(expect_recipe(
                parse_kind("ivy", preset->source, preset->source_size, season, NULL), ""));
            hash_of((order){.preset = preset->name,
                            .state = season,
                            .host = host,
                            .seed = i,
                            .lod_preset = midori_lod_preset_name(i % 7)});
            midori_host_destroy(host);
        }
    }
}

static void low_quality_is_flat_opaque_and_untextured(void **state)
{
    specimen s =
        grow((order){.ivy = STROKE "quality = 'low'\ncell = 0", .host = *state, .textures = true});
    const midori_level *level = midori_asset_level(s.asset, 0);
    const midori_submesh *leaves = &level->submeshes[1];
    assert_int_equal(leaves->index_count, 12 * s.info->leaves);
    assert_int_equal(midori_asset_material(s.asset, leaves->material)->color_image,
                     MIDORI_NO_IMAGE);
    for (const uint32_t *c = level->indices + leaves->first_index;
         c < level->indices + level->index_count; c += 3)
        assert_true(v3_dot(v3_unit(face_of(level, c)), normal_at(level, c[0])) > 0.999f);
    discard(&s);
}

static uint64_t hash_with(const char *setting)
{
    return hash_of(
        (order){.ivy = "scale = 0.7\ncoverage = 0.15\nflowers.density = 1\nberries.density = "
                       "1\nmoss.amount = 0.6\nleaves.turned = 0.5\n"
                       "textures = {resolution = 16, leaf_resolution = 128}",
                .overrides = OVERRIDES(setting),
                .textures = true,
                .seed = 2});
}

static void try_each_setting(const field *table, const char *path, uint64_t usual)
{
    for (const field *f = table->members; f->key; f++) {
        phrase key = path_to_member(path, f->key), setting = key;
        /* These go to the file's extras, or have tests of their own. */
        if (strstr("wind growth_speed lod overgrow budgets host_units host_up", f->key)) continue;
        if (!strcmp(f->key, "bark_normal_format") || !strcmp(f->key, "leaf_recolor"))
            continue; /* they need an image */
        if (f->members) try_each_setting(f, key.text, usual);
        switch (f->type) {
        case FIELD_NUMBER:
            phrase_add(&setting, "=%s", strstr(f->key, "radius") ? "0.02" : "0.93");
            break;
        case FIELD_COUNT: phrase_add(&setting, "=96"); break;
        case FIELD_WORD: phrase_add(&setting, "=%s", f->words[1]); break;
        case FIELD_TUPLE: phrase_add(&setting, "=[0.9, 0.1, 0.4]"); break;
        default: continue;
        }
        EXPECT(hash_with(setting.text) != usual, "%s changes nothing", setting.text);
    }
}

static void every_setting_changes_the_plant(void **state)
{
    try_each_setting(&ivy_table, "", hash_with("name=Ivy"));
    specimen s = grow((order){.ivy = STROKE "branch_density = 0\nleaf_density = 0\nwildness = 0",
                              .overrides = OVERRIDES("overgrow=0.4"),
                              .host = *state});
    assert_float_equal(s.info->bounds_max[1], 5.9f, 0.1f);
    discard(&s);
}

static void faults_name_their_cause(void **state)
{
    static const struct {
        const char *recipe, *field, *cause;
    } cases[] = {
        {"[[strokes]]\npoints = [[0, 1, 9], [0, 2, 9]]", "strokes[0]", "misses the host"},
        {"overgrow = 0\n[[strokes]]\npoints = [[0, 1, 0]]", "strokes[0]", "no room"},
        {"strokes_only = true", "strokes_only", "no strokes"},
        {"[[strokes]]\npoints = [[0, 1], [0, 2]]", "strokes[0].points[0]", "3 numbers"},
        {"[[strokes]]\npoints = [[0, 1, 0], [0, 2, 0]]\nnormals = [[0, 0, 1]]",
         "strokes[0].normals", "for 2 points"},
        {"[[keep_out]]\nmin = [-9, -9, -9]\nmax = [9, 9, 9]", "", "no stem has room"},
        {"[[keep_out]]\nmin = [0, 0, 0]", "keep_out[0].max", "required"},
        {STROKE "leaf_density = 90000", "max_leaves", "budget"},
        {"scale = 0.0001\n[[strokes]]\npoints = [[0, 0.5, 0], [0, 5.5, 0]]", "max_stems", "budget"},
        {SAPLING, "", "a tree's species file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        specimen s = try_to_grow((order){.ivy = cases[i].recipe, .host = *state});
        EXPECT(!s.asset && !strcmp(s.error.field, cases[i].field) &&
                   strstr(s.error.message, cases[i].cause),
               "%s\ngave %s: %s", cases[i].recipe, s.error.field, s.error.message);
        discard(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(densities_are_as_asked),
        cmocka_unit_test(a_branch_is_never_thicker_than_where_it_leaves),
        cmocka_unit_test(one_edit_leaves_the_rest_alone),
        cmocka_unit_test(lengths_follow_the_scale_unless_they_are_given),
        SURVEY(it_climbs_from_the_foot_to_its_coverage),
        cmocka_unit_test(every_part_of_a_scattered_host_gets_a_root),
        cmocka_unit_test(default_cells_shrink_rather_than_lose_their_stalks),
        cmocka_unit_test(each_cell_has_its_own_chain),
        SURVEY(far_levels_lie_on_the_host_and_cover_as_much),
        cmocka_unit_test(the_creeper_is_red_in_autumn_and_the_ivy_stays_green),
        cmocka_unit_test(presets_grow_on_every_built_in_host_at_every_limit),
        cmocka_unit_test(low_quality_is_flat_opaque_and_untextured),
        SURVEY(every_setting_changes_the_plant),
        SURVEY(faults_name_their_cause),
    };
    return cmocka_run_group_tests(tests, make_wall, remove_wall);
}
