/* Dead, broken, sawn and fallen trees, and the materials that draw them. */
#include "support/pieces.h"
#include "support/specimen.h"

#include <stdio.h>
#include <string.h>

static const char *const conditions[] = {"declining", "dead", "snag", "stump", "fallen"};
static const char *const species[] = {"birch", "cherry", "cypress", "joshua", "maple",  "oak",
                                      "palm",  "pine",   "poplar",  "shrub",  "spruce", "willow"};

/* `more` is another override, or NULL. */
static specimen grow_in(order o, const char *condition, const char *more)
{
    char text[64];
    (void)snprintf(text, sizeof text, "condition=%s", condition);
    o.overrides = (const char *[]){text, more, NULL};
    return grow(o);
}

static const midori_submesh *submesh_named(const specimen *s, uint32_t level, const char *name)
{
    const midori_level *l = midori_asset_level(s->asset, level);
    for (const midori_submesh *m = l->submeshes; m < l->submeshes + l->submesh_count; m++) {
        if (strcmp(midori_asset_material(s->asset, m->material)->name, name) == 0) return m;
    }
    return NULL;
}

static box3 bounds_named(const specimen *s, const char *name)
{
    const midori_submesh *m = submesh_named(s, 0, name);
    assert_non_null(m);
    box3 box = BOX3_EMPTY;
    for (uint32_t i = 0; i < m->vertex_count; i++)
        box = box3_add(box, position_at(midori_asset_level(s->asset, 0), m->first_vertex + i));
    return box;
}

static void every_tree_takes_every_condition_at_every_preset(void **state)
{
    (void)state;
    static const char *const presets[] = {"ultra", "high_quality", "balanced", "mobile", "minimal"};
    static const char *const grammars[] = {"bush", "sapling", "fern", "daisy", "bamboo"};
    for (size_t i = 0; i < COUNT_OF(species) + COUNT_OF(grammars); i++) {
        for (size_t c = 0; c < COUNT_OF(conditions); c++) {
            order o = {.seed = i + c, .lod_preset = presets[(i + c) % COUNT_OF(presets)]};
            bool is_species = i < COUNT_OF(species);
            o.preset = is_species ? species[i] : grammars[i - COUNT_OF(species)];
            specimen s = grow_in(o, conditions[c], NULL);
            EXPECT((s.info->leaves > 0) == (c == 0), "%s, %s, has %u leaves", o.preset,
                   conditions[c], s.info->leaves);
            EXPECT(!c || (submesh_named(&s, 0, "bark_dead") && !submesh_named(&s, 0, "bark")),
                   "%s, %s, is not all dead wood", o.preset, conditions[c]);
            discard(&s);
        }
    }
}

static void only_a_recipe_with_wounds_has_their_maps(void **state)
{
    (void)state;
    specimen healthy = grow((order){.textures = true});
    for (uint32_t i = 0; i < healthy.info->material_count; i++)
        assert_int_not_equal(midori_asset_material(healthy.asset, i)->role, MIDORI_ROLE_DEADWOOD);
    assert_null(image_named(healthy.asset, "bark_dead_albedo"));
    discard(&healthy);

    specimen lopped = grow_in((order){.textures = true}, "healthy", "pruning.mode=lopped");
    assert_non_null(image_named(lopped.asset, "bark_ends_albedo"));
    assert_null(image_named(lopped.asset, "bark_dead_albedo"));
    discard(&lopped);

    specimen fallen = grow_in((order){.textures = true}, "fallen", NULL);
    assert_non_null(image_named(fallen.asset, "bark_soil_normal"));
    discard(&fallen);
}

static void a_declining_tree_is_dead_above_its_thinner_crown(void **state)
{
    (void)state;
    specimen healthy = grow((order){.preset = "spruce"});
    specimen s = grow_in((order){.preset = "spruce"}, "declining", NULL);
    assert_in_range(s.info->leaves, healthy.info->leaves / 4, healthy.info->leaves * 3 / 5);
    assert_true(bounds_named(&s, "bark_dead").max.y > bounds_named(&s, "leaves").max.y + 1.5f);
    discard(&healthy);
    discard(&s);
}

static void a_snag_ends_in_splinters_that_far_levels_leave_out(void **state)
{
    (void)state;
    specimen dead = grow_in((order){.preset = "pine"}, "dead", NULL);
    specimen s = grow_in((order){.preset = "pine"}, "snag", NULL);
    float share = s.info->bounds_max[1] / dead.info->bounds_max[1];
    assert_true(share > 0.35f && share < 0.75f);
    uint32_t near = submesh_named(&s, 0, "bark_ends")->index_count;
    assert_true(submesh_named(&s, s.info->level_count - 1, "bark_ends")->index_count < near / 4);
    assert_int_equal(s.info->collider_count, 1);
    discard(&dead);
    discard(&s);
}

static void a_stump_is_sawn_at_the_knee_under_a_low_collider(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(species); i++) {
        specimen s = grow_in((order){.preset = species[i]}, "stump", NULL);
        float face = bounds_named(&s, "bark_ends").max.y;
        EXPECT(face > 0.2f && face < 1.2f, "%s is sawn at %g m", species[i], (double)face);
        assert_int_equal(s.info->collider_count, 1);
        const midori_collider *c = s.info->colliders;
        EXPECT(fabsf(c->to[1] + c->radius - face) < 0.35f, "%s's collider misses its face",
               species[i]);
        discard(&s);
    }
}

static bool is_in_a_collider(const specimen *s, vec3 point)
{
    for (const midori_collider *c = s->info->colliders;
         c < s->info->colliders + s->info->collider_count; c++) {
        vec3 from = vec3_at(c->from), along = v3_sub(vec3_at(c->to), from);
        float t = saturate(v3_dot(v3_sub(point, from), along) / v3_dot(along, along));
        if (v3_distance(point, v3_step(from, along, t)) <= c->radius) return true;
    }
    return false;
}

static void a_fallen_tree_lies_downwind_on_the_slope(void **state)
{
    (void)state;
    const vec3 ground = {sin_f(radians(20.0f)), cos_f(radians(20.0f)), 0.0f};
    for (size_t i = 0; i < COUNT_OF(species); i++) {
        specimen s = grow_in((order){.preset = species[i], .seed = 9}, "fallen",
                             "site={slope=20, wind=0.01, wind_direction=90}");
        float deepest = 3e38f;
        uint32_t roots = 0;
        midori_stem stem;
        midori_node node;
        for (uint32_t k = 0; midori_asset_stem(s.asset, k, &stem); k++) {
            roots += stem.role == MIDORI_STEM_ROOT;
            for (uint32_t n = 0;
                 stem.role != MIDORI_STEM_ROOT && midori_asset_node(s.asset, k, n, &node); n++) {
                float height = v3_dot(vec3_at(node.position), ground);
                if (node.position[2] > 0.2f * s.info->bounds_max[2])
                    deepest = min_f(deepest, height - node.radius);
                EXPECT(height > -0.15f, "%s is %g m under the ground", species[i], (double)-height);
            }
        }
        EXPECT(deepest <= 0.0f, "%s floats %g m over the ground", species[i], (double)deepest);
        EXPECT(roots > 20 && submesh_named(&s, 0, "bark_soil"), "%s has no root plate", species[i]);
        EXPECT(s.info->bounds_max[2] > -1.5f * s.info->bounds_min[2], "%s is not downwind",
               species[i]);
        assert_true(midori_asset_stem(s.asset, 0, &stem));
        assert_true(midori_asset_node(s.asset, 0, stem.node_count / 2, &node));
        EXPECT(node.radius < 0.05f || is_in_a_collider(&s, vec3_at(node.position)),
               "%s's trunk has no collider", species[i]);
        discard(&s);
    }
}

/* It falls toward +Z, so the plate stands across X. */
static void a_root_plate_stands_high_over_a_trunk_that_lies_low(void **state)
{
    (void)state;
    static const char *const trees[] = {"birch", "maple", "oak", "pine", "spruce"};
    for (size_t i = 0; i < COUNT_OF(trees); i++) {
        specimen s = grow_in((order){.preset = trees[i], .seed = 4 + i}, "fallen",
                             "site={wind=0.01, wind_direction=90}");
        const box3 soil = bounds_named(&s, "bark_soil");
        float girth = 0.0f, gap = 3e38f;
        midori_node node;
        for (uint32_t n = 0; midori_asset_node(s.asset, 0, n, &node); n++) {
            if (girth == 0.0f && node.distance > 4.0f * node.radius) girth = 2.0f * node.radius;
            gap = min_f(gap, node.position[1] - node.radius);
        }
        const float across = (soil.max.x - soil.min.x) / girth;
        EXPECT(across > 4.5f && across < 9.0f, "%s's plate is %g trunks wide", trees[i],
               (double)across);
        EXPECT(soil.max.y > 2.5f * girth && soil.min.y < 0.0f && soil.min.y > -0.25f * soil.max.y,
               "%s's plate is from %g to %g m", trees[i], (double)soil.min.y, (double)soil.max.y);
        EXPECT(gap < 0.5f * girth, "%s's trunk is %g m off the ground", trees[i], (double)gap);
        discard(&s);
    }
}

/* The farthest that a gale moves any vertex of this material. */
static float greatest_motion(const specimen *s, const char *material)
{
    const midori_level *l = midori_asset_level(s->asset, 0);
    const midori_submesh *m = submesh_named(s, 0, material);
    midori_breeze gale = {
        .strength = 1.0f, .clock = 0.7f, .flutter = 1.0f, .height = s->info->bounds_max[1]};
    arena memory = {0};
    vec3 *moved = ARENA_NEW(&memory, vec3, l->vertex_count);
    assert_true(m && moved && midori_tree_pose(l, &gale, &moved->x, NULL));
    float most = 0.0f;
    for (uint32_t i = m->first_vertex; i < m->first_vertex + m->vertex_count; i++)
        most = max_f(most, v3_distance(moved[i], position_at(l, i)));
    arena_free(&memory);
    return most;
}

static void dead_wood_does_not_flutter(void **state)
{
    (void)state;
    specimen healthy = grow((order){.preset = "oak"});
    for (size_t c = 1; c < COUNT_OF(conditions); c++) {
        specimen s = grow_in((order){.preset = "oak"}, conditions[c], NULL);
        assert_true(greatest_motion(&s, "bark_dead") < 0.06f * greatest_motion(&healthy, "bark"));
        discard(&s);
    }
    discard(&healthy);

    /* A dead limb on a living trunk is rigid, and a dead tree is so in the colour layout too. */
    specimen s = grow_in((order){0}, "healthy", "edits=[{stem='0/2', action='kill', at=0}]");
    const midori_submesh *m = submesh_named(&s, 0, "bark_dead");
    for (size_t i = m->first_vertex; i < m->first_vertex + m->vertex_count; i++)
        assert_true(midori_asset_level(s.asset, 0)->uv[3][2 * i + 1] == 1.0f);
    discard(&s);
    s = grow_in((order){.wind = MIDORI_WIND_COLOR}, "dead", NULL);
    const midori_level *l = midori_asset_level(s.asset, 0);
    for (size_t i = 0; i < l->vertex_count; i++) assert_true(l->colors[4 * i + 3] == 1.0f);
    discard(&s);
    s = grow_in((order){.wind = MIDORI_WIND_PIVOT_PAINTER}, "dead", NULL);
    assert_int_equal(s.info->pivots->count, 1);
    discard(&s);
}

static void dead_wood_starts_on_the_last_ring_of_living_bark(void **state)
{
    (void)state;
    specimen s = grow_in((order){.preset = "oak", .seed = 2}, "healthy",
                         "edits=[{stem='0', action='kill', at=0.15}]");
    const midori_level *l = midori_asset_level(s.asset, 0);
    const midori_submesh *living = submesh_named(&s, 0, "bark"),
                         *dead = submesh_named(&s, 0, "bark_dead");
    for (uint32_t corner = 0; corner < 4; corner++) {
        float gap = 3e38f;
        for (uint32_t i = 0; i < living->vertex_count; i++)
            gap = min_f(
                gap, v3_distance(position_at(l, i), position_at(l, dead->first_vertex + corner)));
        assert_true(gap < 1e-5f);
    }
    discard(&s);
}

static void the_smallest_limits_hold(void **state)
{
    (void)state;
    for (uint32_t limit = 20; limit < 900; limit += limit / 2) {
        char levels[128];
        (void)snprintf(levels, sizeof levels,
                       "lod.levels=[{index=0, target_triangles=%u, max_triangles=%u}]", limit,
                       limit);
        for (size_t c = 0; c < COUNT_OF(conditions); c++) {
            specimen s = grow_in((order){.seed = limit}, conditions[c], levels);
            assert_in_range(midori_asset_level(s.asset, 0)->index_count / 3, 3, limit);
            discard(&s);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY(every_tree_takes_every_condition_at_every_preset),
        cmocka_unit_test(only_a_recipe_with_wounds_has_their_maps),
        cmocka_unit_test(a_declining_tree_is_dead_above_its_thinner_crown),
        cmocka_unit_test(a_snag_ends_in_splinters_that_far_levels_leave_out),
        SURVEY(a_stump_is_sawn_at_the_knee_under_a_low_collider),
        SURVEY(a_fallen_tree_lies_downwind_on_the_slope),
        SURVEY(a_root_plate_stands_high_over_a_trunk_that_lies_low),
        cmocka_unit_test(dead_wood_does_not_flutter),
        cmocka_unit_test(dead_wood_starts_on_the_last_ring_of_living_bark),
        cmocka_unit_test(the_smallest_limits_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
