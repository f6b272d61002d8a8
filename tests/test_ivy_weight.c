/* Ivy spends few triangles on what cannot be seen, and loses nothing that can. */
#include "support/picture.h"
#include "support/pieces.h"
#include "support/scenery.h"
#include "support/specimen.h"

#define THICKNESS 1.2f
#define JOINT 0.05f

/* Its faces are at z = 0 and -THICKNESS. */
static midori_host *wall_of(int columns, int rows, float width, float height)
{
    static scenery s;
    s.count = 0;
    for (int i = 0; i < columns * rows; i++) {
        int row = i / columns;
        vec3 corner = v3(width * ((float)(i % columns) + 0.5f * (float)(row % 2)),
                         height * (float)row, -THICKNESS);
        scenery_add_box(&s, corner, v3_add(corner, v3(width - JOINT, height - JOINT, THICKNESS)));
    }
    return scenery_host(&s);
}

static void a_large_wall_takes_about_three_triangles_for_a_leaf(void **state)
{
    (void)state;
    midori_host *smooth = wall_of(1, 1, 12.0f, 6.0f), *stones = wall_of(11, 12, 1.1f, 0.5f);
    /* With every ring and stalk, each takes over twice as many. */
    const struct {
        const char *preset;
        const midori_host *host;
        float most;
    } cases[] = {{"english_ivy", smooth, 2.75f},
                 {"english_ivy", stones, 3.4f},
                 {"virginia_creeper", smooth, 3.6f},
                 {"virginia_creeper", stones, 4.5f}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        specimen s = grow((order){.preset = cases[i].preset,
                                  .overrides = OVERRIDES("lod.count=1", "moss.amount=0"),
                                  .host = cases[i].host,
                                  .seed = i});
        uint32_t triangles = 0, cards = 0;
        const midori_level *level;
        for (uint32_t n = 0; (level = midori_asset_level(s.asset, n)); n++) {
            triangles += level->index_count / 3;
            cards += level->cards;
        }
        float each = (float)triangles / (float)s.info->leaves;
        EXPECT(each < cases[i].most, "case %zu has %g triangles for a leaf", i, each);
        assert_int_equal(cards, s.info->leaves);
        discard(&s);
    }
    midori_host_destroy(smooth);
    midori_host_destroy(stones);
}

static void it_looks_as_it_does_in_full(void **state)
{
    (void)state;
    static const struct {
        const char *preset, *season;
        float most_lost;
    } cases[] = {{"english_ivy", NULL, 0.04f},
                 {"virginia_creeper", "autumn", 0.04f},
                 /* No host is drawn, which would hide the ribbons that face away. */
                 {"virginia_creeper", "winter", 0.22f}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        order o = {.preset = cases[i].preset, .state = cases[i].season, .textures = true};
        o.overrides = OVERRIDES("textures.resolution=16", "textures.leaf_resolution=256");
        specimen usual = grow(o);
        o.overrides =
            OVERRIDES("textures.resolution=16", "textures.leaf_resolution=256", IVY_IN_FULL);
        specimen full = grow(o);
        uint32_t few = midori_asset_level(usual.asset, 0)->index_count,
                 many = midori_asset_level(full.asset, 0)->index_count;
        likeness like = compare_finest_levels(full.asset, usual.asset);
        float lost =
            max_f(max_f(fabsf(like.coverage - 1.0f), 1.0f - like.outline), like.color_shift);
        EXPECT(2 * few < many && lost < cases[i].most_lost,
               "case %zu: %u of %u triangles, coverage %g, outline %g, colour shift %g", i, few / 3,
               many / 3, like.coverage, like.outline, like.color_shift);
        discard(&usual);
        discard(&full);
    }
}

static void leaves_in_the_open_keep_their_stalks(void **state)
{
    (void)state;
    midori_host *host = wall_of(1, 1, 30.0f, 10.0f);
    specimen s = grow((order){.ivy = "leaf_density = 2\nlod.count = 1", .host = host});
    uint32_t stalks = 0;
    const midori_level *level;
    for (uint32_t n = 0; (level = midori_asset_level(s.asset, n)); n++) {
        const midori_submesh *m = submesh_of(s.asset, n, MIDORI_ROLE_LEAVES);
        for (uint32_t v = 0; m && v < m->vertex_count; v++)
            stalks += v3_distance(position_at(level, m->first_vertex + v),
                                  pivot_at(level, m->first_vertex + v)) == 0.0f;
    }
    assert_true(stalks > s.info->leaves * 6 / 10);
    discard(&s);
    midori_host_destroy(host);
}

static bool has_ring_at(const midori_level *level, vec3 point)
{
    for (uint32_t v = 0; v < level->vertex_count; v++) {
        if (v3_distance(pivot_at(level, v), point) == 0.0f) return true;
    }
    return false;
}

static void only_stems_deep_in_a_joint_are_left_out(void **state)
{
    (void)state;
    midori_host *host = wall_of(2, 3, 1.1f, 0.5f);
    specimen s = grow((order){.ivy = "leaf_density = 0\ncell = 0\ncoverage = 0.8",
                              .overrides = OVERRIDES(IVY_IN_FULL),
                              .host = host});
    uint32_t left_out = 0;
    midori_node node;
    for (uint32_t stem = 0; stem < midori_asset_stem_count(s.asset); stem++) {
        for (uint32_t i = 0; midori_asset_node(s.asset, stem, i, &node); i++) {
            vec3 p = vec3_at(node.position);
            if (has_ring_at(midori_asset_level(s.asset, 0), p)) continue;
            left_out++;
            EXPECT(p.x > 0.55f && p.x < 2.15f && p.y < 1.45f && p.z < -JOINT &&
                       p.z > JOINT - THICKNESS,
                   "no ring at %g, %g, %g", p.x, p.y, p.z);
        }
    }
    assert_true(left_out > 20);
    discard(&s);
    midori_host_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY(a_large_wall_takes_about_three_triangles_for_a_leaf),
        SURVEY(it_looks_as_it_does_in_full),
        cmocka_unit_test(leaves_in_the_open_keep_their_stalks),
        SURVEY(only_stems_deep_in_a_joint_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
