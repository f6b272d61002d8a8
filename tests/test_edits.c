/* Edits to single stems, drawn limbs and a drawn trunk. */
#include "fields/problems.h"
#include "support/specimen.h"
#include "support/stems.h"

#define LIMB "0/2"
#define EDIT(rest) "edits=[{stem='" LIMB "', " rest "}]"
#define MODEL                                                                                      \
    "species.name = 'Model'\n[weber_penn]\nlevels = 3\nleaves = 6\n"                               \
    "level1 = {branches = 9}\nlevel2 = {branches = 5}\n"

static specimen oak_with(const char *override)
{
    return grow((order){.preset = "oak", .seed = 3, .overrides = OVERRIDES(override)});
}

static float length_of(const specimen *s, const char *id)
{
    return node_of(s->asset, stem_named(s->asset, id), -1).distance;
}

static void assert_rest_is_kept(const specimen *plain, const specimen *edited, const char *limb)
{
    midori_stem stem;
    for (uint32_t i = 0; midori_asset_stem(plain->asset, i, &stem); i++) {
        if (id_is_within(stem.id, limb)) continue;
        assert_true(
            stems_match(plain->asset, i, edited->asset, stem_named(edited->asset, stem.id)));
    }
    midori_organ a, b;
    uint32_t next = 0;
    for (uint32_t i = 0; midori_asset_organ(plain->asset, i, &a); i++) {
        if (midori_asset_stem(plain->asset, a.stem, &stem) && id_is_within(stem.id, limb)) continue;
        do assert_true(midori_asset_organ(edited->asset, next++, &b));
        while (midori_asset_stem(edited->asset, b.stem, &stem) && id_is_within(stem.id, limb));
        assert_memory_equal(a.position, b.position, sizeof a.position);
        assert_memory_equal(a.axis, b.axis, sizeof a.axis);
    }
}

static void an_edit_leaves_the_rest_of_any_plant_as_it_was(void **state)
{
    (void)state;
    static const char *const actions[] = {"'remove'",
                                          "'cut'",
                                          "'break', at=0.5",
                                          "'kill'",
                                          "'bend', at=0.2, toward=[0, 1, 1]",
                                          "'scale', amount=1.4",
                                          "'foliage', amount=2"};
    const order plants[] = {
        {.preset = "oak"}, {.preset = "spruce"}, {.text = MODEL}, {.preset = "sapling"}};
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        order o = plants[i];
        specimen plain = grow(o);
        midori_stem limb;
        for (uint32_t n = 1; midori_asset_stem(plain.asset, n, &limb); n++) {
            if (foliage_on(plain.asset, limb.id).count > 4) break;
        }
        for (size_t a = 0; a < COUNT_OF(actions); a++) {
            phrase edit = phrase_of("edits=[{stem='%s', action=%s}]", limb.id, actions[a]);
            o.overrides = OVERRIDES(edit.text);
            specimen edited = grow(o);
            assert_int_not_equal(midori_asset_hash(edited.asset), midori_asset_hash(plain.asset));
            assert_rest_is_kept(&plain, &edited, limb.id);
            discard(&edited);
        }
        discard(&plain);
    }
}

static void each_action_does_what_it_says(void **state)
{
    (void)state;
    specimen plain = oak_with(NULL), s = oak_with(EDIT("action='remove'"));
    float length = length_of(&plain, LIMB);
    foliage_survey leaves = foliage_on(plain.asset, LIMB);
    assert_int_equal(stem_named(s.asset, LIMB), MIDORI_NO_STEM);
    assert_int_equal(s.info->leaves, plain.info->leaves - leaves.count);
    discard(&s);

    s = oak_with(EDIT("action='cut', at=0.4"));
    assert_float_equal(length_of(&s, LIMB), (0.4f * length), 0.01f);
    discard(&s);

    s = oak_with(EDIT("action='kill'"));
    midori_stem stem;
    assert_true(midori_asset_stem(s.asset, stem_named(s.asset, LIMB), &stem));
    assert_int_equal(stem.role, MIDORI_STEM_DEAD);
    assert_int_equal(foliage_on(s.asset, LIMB).count, 0);
    discard(&s);

    s = oak_with(EDIT("action='bend', toward=[-3, 0, 4]"));
    uint32_t bent = stem_named(s.asset, LIMB);
    vec3 chord = v3_unit(v3_sub(place_of(s.asset, bent, -1), place_of(s.asset, bent, 0)));
    assert_true(v3_distance(chord, v3(-0.6f, 0.0f, 0.8f)) < 0.02f);
    assert_float_equal(length_of(&s, LIMB), length, 0.01f);
    discard(&s);

    s = oak_with(EDIT("action='scale', amount=0.5"));
    assert_float_equal(length_of(&s, LIMB), (0.5f * length), 0.01f);
    assert_float_equal(foliage_on(s.asset, LIMB).mean_size, leaves.mean_size, 0.05f);
    discard(&s);

    s = oak_with(EDIT("action='foliage', amount=2"));
    assert_int_equal(foliage_on(s.asset, LIMB).count, 2 * leaves.count);
    discard(&s);
    s = oak_with(EDIT("action='foliage', amount=0.25"));
    assert_in_range(foliage_on(s.asset, LIMB).count, leaves.count / 6, leaves.count / 3);
    discard(&s);
    discard(&plain);
}

/* The edit that strips this stem, with the anchor that the skeleton's JSON gives it. */
static phrase anchored_edit(const specimen *s, const char *id)
{
    midori_buffer json;
    assert_true(midori_export_skeleton(s->asset, &json, NULL));
    const char *at =
        strstr(strstr((char *)json.data, phrase_of("\"id\":\"%s\"", id).text), "\"anchor\"");
    phrase edit = phrase_of("edits=[{stem='%s', action='foliage', amount=0, %.*s}]", id,
                            (int)strcspn(at, "}") + 1, at);
    for (char *c = edit.text; *c; c++) *c = (char)(*c == ':' ? '=' : *c);
    midori_buffer_free(&json);
    return edit;
}

/* The level direction of the foliage that one plant has and the other lacks. */
static vec3 way_of_loss(const specimen *whole, const specimen *edited)
{
    foliage_survey a = foliage_on(whole->asset, NULL), b = foliage_on(edited->asset, NULL);
    assert_true(b.count < a.count);
    vec3 lost = v3_sub(v3_scale(a.center, (float)a.count), v3_scale(b.center, (float)b.count));
    return v3_unit(v3(lost.x, 0.0f, lost.z));
}

static void an_anchored_edit_stays_on_its_side_of_a_tree_that_changes(void **state)
{
    (void)state;
    static const char *const changes[] = {"trunk.height=11.6", "trunk.height=15", "state=winter",
                                          "lod.preset=mobile", "age=40",          "age=250"};
    uint32_t tried = 0, near = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        specimen plain = grow((order){.preset = "oak", .seed = seed});
        phrase edit = anchored_edit(&plain, "0/1");
        vec3 way = foliage_on(plain.asset, "0/1").center;
        for (size_t i = 0; i < COUNT_OF(changes); i++, tried++) {
            specimen whole =
                grow((order){.preset = "oak", .seed = seed, .overrides = OVERRIDES(changes[i])});
            specimen edited = grow((order){
                .preset = "oak", .seed = seed, .overrides = OVERRIDES(changes[i], edit.text)});
            float cosine = v3_dot(way_of_loss(&whole, &edited), v3_unit(v3(way.x, 0.0f, way.z)));
            near += cosine > cos_f(radians(45.0f));
            EXPECT(cosine > 0.0f, "seed %u, %s: the edit changed sides", (unsigned)seed,
                   changes[i]);
            discard(&whole);
            discard(&edited);
        }
        discard(&plain);
    }
    assert_true(10 * near >= 8 * tried);
}

static void an_edit_that_finds_no_stem_says_so_and_is_kept(void **state)
{
    (void)state;
    specimen s = grow((order){.text = SAPLING "[[edits]]\nstem = '0/77'\naction = 'remove'\n"
                                              "[[edits]]\nstem = '0/1'\naction = 'remove'\n"
                                              "[[edits]]\nstem = '0'\naction = 'remove'\n"});
    assert_true(
        has_note(s.asset, "edits[0] (line 7) does nothing to this plant: it has no stem \"0/77\""));
    assert_true(has_note(s.asset, "edits[2]: the first trunk cannot be removed"));
    assert_int_equal(stem_named(s.asset, "0/1"), MIDORI_NO_STEM);
    expect_words(s.recipe, "edits[0].stem", "0/77");
    discard(&s);
}

static void bad_edits_and_points_get_their_field_and_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[[edits]]\nstem = 'left limb'\naction = 'cut'",
         "8 edits[0].stem: must be a stem's id, such as \"0/3\"; --skeleton lists them\n"},
        {"[[edits]]\nstem = '0/1'", "7 edits[0].action: this key is required\n"},
        {"[[edits]]\nstem = '0/1'\naction = 'cut'\nat = 2", "10 edits[0].at: must be in 0..=1\n"},
        {"[[edits]]\nstem = '0/1'\naction = 'scale'",
         "7 edits[0].amount: scale needs a factor, such as 1.5\n"},
        {"[[edits]]\nstem = '0/1'\naction = 'bend'\ntoward = [0, 0, 0]",
         "10 edits[0].toward: bend needs a direction, such as [1, 0.2, 0]\n"},
        {"[[limbs]]\npoints = [[0, 1, 0]]",
         "8 limbs[0].points: needs two points or more: where the limb starts, and where it ends\n"},
        {"[[limbs]]\npoints = [[0, 1, 0], [0, 1, 0]]",
         "8 limbs[0].points: the points are all in one place\n"},
        {"[[limbs]]\npoints = [[0, 1, 0],\n[2, 1]]",
         "9 limbs[0].points[1]: must be a list of 3 numbers, not 2\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_faults(parse_text(phrase_of("%s%s", SAPLING, cases[i][0]).text, NULL), cases[i][1]);
}

static float gap_to_stem(const midori_asset *asset, uint32_t stem, vec3 point)
{
    float least = 3e38f;
    midori_node node;
    for (uint32_t i = 0; midori_asset_node(asset, stem, i, &node); i++)
        least = min_f(least, v3_distance(v3_load(node.position), point));
    return least;
}

static void a_drawn_limb_passes_through_its_points_and_bears_leaves(void **state)
{
    (void)state;
    const char *limb = "limbs=[{points=[[0, 1.5, 0], [2, 2, 1], [4, 1.8, 1], [5, 3, 2]]}]";
    const order plants[] = {
        {.preset = "oak"}, {.preset = "pine"}, {.preset = "palm"}, {.text = MODEL}};
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        order o = plants[i];
        specimen plain = grow(o);
        o.overrides = OVERRIDES(limb);
        specimen s = grow(o);
        uint32_t drawn = stem_named(s.asset, "0/d0");
        assert_true(gap_to_stem(s.asset, drawn, v3(2.0f, 2.0f, 1.0f)) < 1e-4f);
        assert_true(gap_to_stem(s.asset, drawn, v3(4.0f, 1.8f, 1.0f)) < 1e-4f);
        assert_true(v3_distance(place_of(s.asset, drawn, -1), v3(5.0f, 3.0f, 2.0f)) < 1e-4f);
        foliage_survey leaves = foliage_on(s.asset, "0/d0");
        assert_true(leaves.count >= 20 && leaves.center.x > 2.5f);
        assert_rest_is_kept(&plain, &s, "0/d0");
        discard(&s);
        discard(&plain);
    }
}

static void a_drawn_limb_joins_the_wood_that_edits_leave(void **state)
{
    (void)state;
    specimen plain = oak_with("age=60");
    vec3 start = place_of(plain.asset, stem_named(plain.asset, LIMB), -1);
    phrase limb =
        phrase_of("limbs=[{points=[[%g, %g, %g], [20, 3, 0]]}]", start.x, start.y, start.z);
    const char *const edits[] = {EDIT("action='remove'"), EDIT("action='bend', toward=[0, 1, 0]")};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        specimen s = grow((order){
            .preset = "oak", .seed = 3, .overrides = OVERRIDES("age=60", limb.text, edits[i])});
        uint32_t ends = 0;
        for (uint32_t n = 0; n < s.info->stems; n++)
            ends += v3_distance(place_of(s.asset, n, -1), v3(20.0f, 3.0f, 0.0f)) < 1e-3f;
        assert_int_equal(ends, 1);
        discard(&s);
    }
    discard(&plain);
}

static void a_trunk_follows_its_curve_with_its_crown(void **state)
{
    (void)state;
    specimen s =
        grow((order){.preset = "pine",
                     .overrides = OVERRIDES("trunk.points=[[2, 2, 0], [3, 5, 2], [6, 8, 2]]")});
    assert_true(gap_to_stem(s.asset, 0, v3(2.0f, 2.0f, 0.0f)) < 0.05f);
    assert_true(gap_to_stem(s.asset, 0, v3(3.0f, 5.0f, 2.0f)) < 0.05f);
    assert_true(gap_to_stem(s.asset, 0, v3(6.0f, 8.0f, 2.0f)) < 0.05f);
    assert_true(place_of(s.asset, 0, -1).y > 9.0f && foliage_on(s.asset, NULL).center.x > 3.5f);
    discard(&s);
}

static void a_grammar_may_still_have_constants_with_these_names(void **state)
{
    (void)state;
    midori_recipe *recipe = expect_recipe(
        parse_grammar("limbs = 3\ntrunk = 2\naxiom: F(trunk)[+F(limbs)]F\nsite.lean = 20", NULL),
        "");
    expect_number(recipe, "site.lean", 20.0f);
    midori_recipe_destroy(recipe);
    recipe = expect_recipe(parse_grammar("axiom: FA\nA -> F[+A][-A]\nedits = [\n"
                                         "  {stem = \"0/1\", action = \"cut\"},\n]\n",
                                         NULL),
                           "");
    expect_words(recipe, "edits[0].action", "cut");
    midori_recipe_destroy(recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_leaves_the_rest_of_any_plant_as_it_was),
        cmocka_unit_test(each_action_does_what_it_says),
        SURVEY(an_anchored_edit_stays_on_its_side_of_a_tree_that_changes),
        cmocka_unit_test(an_edit_that_finds_no_stem_says_so_and_is_kept),
        cmocka_unit_test(bad_edits_and_points_get_their_field_and_line),
        cmocka_unit_test(a_drawn_limb_passes_through_its_points_and_bears_leaves),
        cmocka_unit_test(a_drawn_limb_joins_the_wood_that_edits_leave),
        cmocka_unit_test(a_trunk_follows_its_curve_with_its_crown),
        cmocka_unit_test(a_grammar_may_still_have_constants_with_these_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
