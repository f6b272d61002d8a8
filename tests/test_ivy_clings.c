/* Ivy against its host, judged on the triangles that it exports: at rest, in wind and as it grows.
 */
#include "support/pieces.h"
#include "support/scenery.h"
#include "support/specimen.h"

#include <stdlib.h>

#define EVERYTHING "flowers.density = 1\nberries.density = 1\nmoss.amount = 0.4\ndroop = 1\n"

enum {
    CRATE,
    CRATE_INSIDE_OUT,
    SHEET,
    YARD,
    GATE,
    BOULDER,
    PICKETS,
    WEDGE,
    THIMBLE,
    FAR_AWAY,
    SCENERY_COUNT
};

static const scenery *scenery_for(int which)
{
    static scenery s;
    s.count = 0;
    switch (which) {
    case CRATE:
    case CRATE_INSIDE_OUT: scenery_add_box(&s, v3(-1, 0, -1), v3(1, 2, 1)); break;
    case SHEET:
        scenery_add_quad(&s, v3(-2, 1, 0), v3(2, 1, 0), v3(2, 3, 0.3f), v3(-2, 3, 0.3f));
        break;
    case YARD: /* inner corners, a thin fin, and a ledge */
        scenery_add_box(&s, v3(-1.5f, 0, -0.1f), v3(1.5f, 2, 0.1f));
        scenery_add_box(&s, v3(-1.5f, 0, 0), v3(-1.3f, 1.6f, 2));
        scenery_add_quad(&s, v3(0.4f, 0, 0), v3(0.4f, 0, 0.5f), v3(0.4f, 2, 0.5f), v3(0.4f, 2, 0));
        scenery_add_box(&s, v3(-1.5f, 1, 0), v3(1.5f, 1.03f, 0.25f));
        break;
    case GATE:
        scenery_add_box(&s, v3(-1.6f, 0, -0.25f), v3(-1.1f, 2.6f, 0.25f));
        scenery_add_box(&s, v3(1.1f, 0, -0.25f), v3(1.6f, 2.6f, 0.25f));
        scenery_add_box(&s, v3(-1.8f, 2.6f, -0.35f), v3(1.8f, 3, 0.35f));
        break;
    case BOULDER: scenery_add_ball(&s, v3(0, 0, 0), 1.0f, 0.22f); break;
    case PICKETS:
        for (int i = 0; i < 9; i++)
            scenery_add_box(&s, v3(0.2f * (float)i, 0, 0),
                            v3(0.2f * (float)i + 0.02f, 1.5f, 0.02f));
        scenery_add_box(&s, v3(0, 1, 0.02f), v3(1.62f, 1.04f, 0.04f));
        break;
    case WEDGE:
        scenery_add_quad(&s, v3(0, 0, 0), v3(2, 0, 0.3f), v3(2, 2, 0.3f), v3(0, 2, 0));
        scenery_add_quad(&s, v3(0, 0, 0), v3(2, 0, -0.3f), v3(2, 2, -0.3f), v3(0, 2, 0));
        break;
    case THIMBLE: scenery_add_box(&s, v3(0, 0, 0), v3(0.03f, 0.03f, 0.03f)); break;
    default: scenery_add_box(&s, v3(500, -40, 900), v3(503, -37, 901)); break;
    }
    if (which == CRATE_INSIDE_OUT) scenery_turn_inside_out(&s);
    return &s;
}

static float *posed(const midori_level *level, midori_ivy_motion motion)
{
    float *positions = malloc(3 * sizeof(float) * level->vertex_count);
    assert_true(midori_ivy_pose(level, &motion, positions));
    return positions;
}

static midori_ivy_motion gale(const specimen *s, int moment)
{
    midori_ivy_motion motion = s->info->ivy->motion;
    motion.strength = 1.0f;
    motion.direction = 77.0f * (float)moment;
    motion.clock = 1.37f * (float)moment;
    return motion;
}

static void expect_clear(const scenery *host, int which, const specimen *s,
                         const midori_level *level, const float *positions, const char *when)
{
    uint32_t crossings = scenery_crossings(host, level, positions), buried = 0;
    for (uint32_t i = 0; i < level->vertex_count; i++)
        buried += positions[3 * i + 1] < s->info->ivy->ground;
    EXPECT(!crossings && !buried,
           "scenery %d, seed %u, LOD%u %s: %u triangles cross it, %u vertices are buried", which,
           (unsigned)s->info->seed, level->level, when, crossings, buried);
}

static void nothing_passes_through_the_host_or_the_ground(void **state)
{
    (void)state;
    static const char *const recipes[] = {EVERYTHING "coverage = 0.9",
                                          EVERYTHING "quality = 'low'\nwildness = 1",
                                          "scale = 1\nstem_radius = 0.03\nleaf_size = 0.25"};
    for (int which = 0; which < SCENERY_COUNT; which++) {
        const scenery *shape = scenery_for(which);
        midori_host *host = scenery_host(shape);
        for (uint64_t seed = 0; seed < COUNT_OF(recipes) - (which == THIMBLE); seed++) {
            specimen s =
                grow((order){.ivy = recipes[seed],
                             .overrides = which == THIMBLE ? OVERRIDES("scale=0.012") : NULL,
                             .host = host,
                             .seed = seed,
                             .lod_preset = seed == 1 ? NULL : "ultra"});
            EXPECT(s.info->leaves > (seed == 2 ? 20u : 400u), "scenery %d has %u leaves", which,
                   s.info->leaves);
            const midori_level *level;
            for (uint32_t i = 0; (level = midori_asset_level(s.asset, i)); i++) {
                expect_clear(shape, which, &s, level, level->positions, "at rest");
                for (int moment = 0; moment < (level->level ? 1 : 6); moment++) {
                    float *positions = posed(level, gale(&s, moment));
                    expect_clear(shape, which, &s, level, positions, "in wind");
                    free(positions);
                }
            }
            discard(&s);
        }
        midori_host_destroy(host);
    }
}

static void nor_do_modelled_leaves(void **state)
{
    (void)state;
    for (int which = 0; which < 4; which++) {
        const scenery *shape = scenery_for(which);
        midori_host *host = scenery_host(shape);
        specimen s = grow((order){.ivy = EVERYTHING "coverage = 0.9",
                                  .host = host,
                                  .lod_preset = "ultra",
                                  .foliage = MIDORI_FOLIAGE_GEO3D});
        const midori_level *level;
        for (uint32_t i = 0; (level = midori_asset_level(s.asset, i)); i++) {
            float *positions = posed(level, gale(&s, 0));
            expect_clear(shape, which, &s, level, positions, "in wind");
            free(positions);
        }
        discard(&s);
        midori_host_destroy(host);
    }
}

static void ivy_keeps_to_the_outside_whatever_the_winding(void **state)
{
    (void)state;
    for (int which = CRATE; which <= CRATE_INSIDE_OUT; which++) {
        midori_host *host = scenery_host(scenery_for(which));
        const char *recipes[] = {"coverage = 1",
                                 "[[strokes]]\npoints = [[0, 0.2, 0.97], [0, 1.5, 0.97]]"};
        for (size_t i = 0; i < COUNT_OF(recipes); i++) {
            specimen s = grow((order){.ivy = recipes[i], .host = host});
            const midori_level *level = midori_asset_level(s.asset, 0);
            for (uint32_t v = 0; v < level->vertex_count; v++) {
                vec3 p = position_at(level, v);
                assert_true(fabsf(p.x) > 1.0f || fabsf(p.z) > 1.0f || p.y > 2.0f);
            }
            discard(&s);
        }
        midori_host_destroy(host);
    }
}

static void stems_lie_on_the_host_whatever_their_radius(void **state)
{
    (void)state;
    const scenery *shape = scenery_for(CRATE);
    midori_host *host = scenery_host(shape);
    specimen s = grow(
        (order){.ivy = "scale = 1\nstem_radius = 0.03\ndroop = 0\nbushiness = 0\nleaf_density = 0",
                .host = host});
    const midori_level *level = midori_asset_level(s.asset, 0);
    uint32_t close = 0;
    for (uint32_t v = 0; v < level->vertex_count; v++) {
        float radius = v3_distance(position_at(level, v), pivot_at(level, v));
        float gap = scenery_distance(shape, pivot_at(level, v)) - radius;
        assert_true(gap > 0.0f && gap < 0.05f);
        close += gap < 0.012f;
        assert_true(uv_at(level, 3, v).y == 1.0f);
    }
    assert_true(close > level->vertex_count * 8 / 10);
    discard(&s);
    midori_host_destroy(host);
}

/* The stems' axes, from the pivots of their triangles' corners, when they are at `pivots`. */
static float distance_to_stems(const midori_level *level, const float *pivots, vec3 point)
{
    float nearest = 3e38f;
    for (const uint32_t *c = level->indices; c < level->indices + level->submeshes->index_count;
         c += 3)
        nearest = min_f(nearest, distance_to_segment(point, vec3_at(pivots + 3 * c[0]),
                                                     vec3_at(pivots + 3 * c[2])));
    return nearest;
}

static void leaves_stay_on_their_stems_and_keep_their_shape(void **state)
{
    (void)state;
    midori_host *host = scenery_host(scenery_for(GATE));
    specimen s = grow((order){.ivy = "scale = 1\ndroop = 1\nleaf_density = 6\n[[strokes]]\npoints "
                                     "= [[-1.7, 2.65, 0.35], [1.7, 2.65, 0.35]]",
                              .overrides = OVERRIDES(IVY_IN_FULL),
                              .host = host});
    const midori_level *level = midori_asset_level(s.asset, 0);
    const midori_submesh *leaves = submesh_of(s.asset, 0, MIDORI_ROLE_LEAVES);
    arena memory = {0};
    piece_list pieces = pieces_of(level, leaves, &memory);
    assert_int_equal(pieces.count, s.info->leaves);
    float farthest_swing = 0.0f, farthest_flutter = 0.0f;
    for (int moment = 0; moment < 5; moment++) {
        midori_ivy_motion motion = gale(&s, moment), unborn = motion;
        unborn.grown = -1.0f;
        float *at = posed(level, motion), *pivots = posed(level, unborn);
        for (const mesh_piece *leaf = pieces.pieces; leaf < pieces.pieces + pieces.count; leaf++) {
            /* The stalk's foot is the pivot, and the bottom of its picture. */
            uint32_t foot = leaf->last_vertex;
            assert_true(v3_distance(position_at(level, foot), pivot_at(level, foot)) < 1e-6f);
            assert_true(distance_to_stems(level, pivots, vec3_at(at + 3 * foot)) < 0.0015f);
            vec3 swing = v3_sub(vec3_at(at + 3 * foot), position_at(level, foot));
            if (uv_at(level, 3, foot).y == 1.0f) assert_true(v3_length(swing) < 1e-6f);
            farthest_swing = max_f(farthest_swing, v3_length(swing));
            for (uint32_t v = leaf->first_vertex; v < foot; v++) {
                assert_true(uv_at(level, 0, v).y < uv_at(level, 0, foot).y);
                assert_float_equal(v3_distance(vec3_at(at + 3 * v), vec3_at(at + 3 * (v + 1))),
                                   v3_distance(position_at(level, v), position_at(level, v + 1)),
                                   1e-5f);
                farthest_flutter =
                    max_f(farthest_flutter,
                          v3_distance(vec3_at(at + 3 * v), v3_add(position_at(level, v), swing)));
            }
        }
        free(at);
        free(pivots);
    }
    assert_true(farthest_swing > 0.04f && farthest_flutter > 0.04f);
    arena_free(&memory);
    discard(&s);
    midori_host_destroy(host);
}

static void the_wind_loops_and_is_still_at_no_strength(void **state)
{
    (void)state;
    specimen s = grow((order){.ivy = "coverage = 0.1"});
    const midori_level *level = midori_asset_level(s.asset, 0);
    midori_ivy_motion now = gale(&s, 1), later = now, still = now, soon = now;
    later.clock += 5.0f * MIDORI_IVY_LOOP;
    soon.clock += 0.001f;
    still.strength = 0.0f;
    float *a = posed(level, now), *b = posed(level, later), *c = posed(level, still),
          *d = posed(level, soon);
    for (uint32_t i = 0; i < 3 * level->vertex_count; i++) {
        assert_float_equal(a[i], b[i], 1e-4f);
        assert_float_equal(a[i], d[i], 1e-3f);
        assert_float_equal(c[i], level->positions[i], 1e-6f);
    }
    free(a), free(b), free(c), free(d);
    discard(&s);
    s = grow((order){0});
    assert_false(midori_ivy_pose(midori_asset_level(s.asset, 0), &now, (float[3]){0}));
    discard(&s);
}

static void growth_runs_from_the_root_and_each_leaf_unfolds_whole(void **state)
{
    (void)state;
    midori_host *host = scenery_host(scenery_for(CRATE));
    specimen s = grow((order){.ivy = "scale = 1\n[[strokes]]\npoints = [[0, 0.1, 1], [0, 1.9, 1]]",
                              .host = host});
    const midori_level *level = midori_asset_level(s.asset, 0);
    midori_ivy_motion half = s.info->ivy->motion;
    half.strength = 0.0f;
    half.grown = 1.0f;
    float *at = posed(level, half);
    arena memory = {0};
    piece_list pieces = pieces_of(level, submesh_of(s.asset, 0, MIDORI_ROLE_LEAVES), &memory);
    uint32_t counts[3] = {0};
    for (const mesh_piece *leaf = pieces.pieces; leaf < pieces.pieces + pieces.count; leaf++) {
        vec3 pivot = pivot_at(level, leaf->first_vertex);
        float size = v3_distance(vec3_at(at + 3 * leaf->first_vertex), pivot) /
                     v3_distance(position_at(level, leaf->first_vertex), pivot);
        counts[(size > 0.001f) + (size > 0.999f)]++;
        assert_true(uv_at(level, 4, leaf->first_vertex).x >=
                    v3_distance(pivot, v3(0, 0.1f, 1)) - 0.02f);
        for (uint32_t v = leaf->first_vertex; v <= leaf->last_vertex; v++)
            assert_true(v3_distance(vec3_at(at + 3 * v),
                                    v3_lerp(pivot, position_at(level, v), size)) < 1e-5f);
    }
    assert_true(counts[0] > 10 && counts[1] > 3 && counts[2] > 10);
    free(at);
    arena_free(&memory);
    discard(&s);
    midori_host_destroy(host);
}

#define BARE_STEM                                                                                  \
    "scale = 1\nbranch_density = 0\nleaf_density = 0\novergrow = 0\n[[strokes]]\npoints = "

static uint32_t stems_along(int which, const char *recipe, const vec3 *places, size_t count)
{
    const scenery *shape = scenery_for(which);
    midori_host *host = scenery_host(shape);
    specimen s = grow((order){.ivy = recipe, .host = host});
    const midori_level *level = midori_asset_level(s.asset, 0);
    for (size_t i = 0; i < count; i++)
        assert_true(distance_to_stems(level, level->positions, places[i]) < 0.1f);
    for (uint32_t v = 0; v < level->vertex_count; v++)
        assert_true(scenery_distance(shape, position_at(level, v)) < 0.04f);
    assert_int_equal(scenery_crossings(shape, level, level->positions), 0);
    uint32_t stems = s.info->stems;
    assert_int_equal(has_note(s.asset, "in parts"), stems > 1);
    discard(&s);
    midori_host_destroy(host);
    return stems;
}

static void a_stem_follows_its_stroke_round_edges_and_corners(void **state)
{
    (void)state;
    const vec3 over[] = {{0, 0.5f, 1}, {0, 2, 1}, {0, 2, 0}, {0, 2, -1}, {0, 1, -1}};
    assert_int_equal(stems_along(CRATE,
                                 BARE_STEM
                                 "[[0, 0.5, 1], [0, 1.6, 1], [0, 2, 0], [0, 1.6, -1], [0, 1, -1]]",
                                 over, 5),
                     1);
    const vec3 corner[] = {{0, 0.5f, 0.1f}, {-1.3f, 0.5f, 0.1f}, {-1.3f, 0.5f, 1.5f}};
    assert_int_equal(
        stems_along(YARD,
                    BARE_STEM "[[0, 0.5, 0.1], [-1, 0.5, 0.1], [-1.3, 0.5, 0.4], [-1.3, 0.5, 1.5]]",
                    corner, 3),
        1);
    /* Through its points on a curve, not a corner. */
    const vec3 curve[] = {{-0.8f, 0.4f, 1}, {0, 1.4f, 1}, {0.8f, 0.4f, 1}, {-0.4f, 1.03f, 1}};
    assert_int_equal(
        stems_along(CRATE, BARE_STEM "[[-0.8, 0.4, 1], [0, 1.4, 1], [0.8, 0.4, 1]]", curve, 4), 1);
}

static void a_stroke_may_run_along_the_foot_or_cross_a_thin_wall(void **state)
{
    (void)state;
    const vec3 foot[] = {{-0.8f, 0, 1}, {0.8f, 0, 1}};
    assert_int_equal(stems_along(CRATE, BARE_STEM "[[-0.8, 0, 1], [0.8, 0, 1]]", foot, 2), 1);

    static scenery board;
    scenery_add_box(&board, v3(-2, 0, -0.005f), v3(2, 3, 0.005f));
    midori_host *host = scenery_host(&board);
    specimen s =
        grow((order){.ivy = BARE_STEM
                     "[[0, 0.1, 0.005], [0, 2.99, 0.005], [0.3, 2.9, -0.005], [0.3, 0.5, -0.005]]",
                     .host = host});
    const midori_level *level = midori_asset_level(s.asset, 0);
    assert_int_equal(s.info->stems, 1);
    assert_true(position_at(level, 0).z > 0.005f);
    vec3 tip = position_at(level, level->vertex_count - 1);
    assert_true(tip.z < -0.005f && tip.y < 0.6f);
    discard(&s);
    midori_host_destroy(host);
}

static void hanging_stems_do_not_swing_into_a_keep_out_box(void **state)
{
    (void)state;
    static scenery opening;
    scenery_add_box(&opening, v3(-0.5f, 0, -1), v3(0.5f, 2.2f, 1));
    midori_host *host = scenery_host(scenery_for(GATE));
    specimen s = grow((order){
        .ivy = "droop = 1\ncoverage = 1\nkeep_out = [{min = [-0.5, 0, -1], max = [0.5, 2.2, 1]}]",
        .host = host});
    const midori_level *level;
    for (uint32_t i = 0; (level = midori_asset_level(s.asset, i)); i++) {
        float *positions = posed(level, gale(&s, (int)i % 3));
        assert_int_equal(scenery_crossings(&opening, level, positions), 0);
        free(positions);
        /* Or a shader's hinge would be a NaN. */
        for (uint32_t v = 0; v < level->vertex_count; v++) {
            vec2 folded = uv_at(level, 5, v);
            vec3 rest = v3(folded.x, folded.y, 1.0f - fabsf(folded.x) - fabsf(folded.y));
            assert_true(rest.z < 0.0f ||
                        fabsf(v3_dot(v3_unit(rest), vec3_at(level->tangents + 4 * v))) < 0.9f);
        }
    }
    discard(&s);
    midori_host_destroy(host);
}

static void a_stroke_across_a_gap_is_not_bridged(void **state)
{
    (void)state;
    const vec3 posts[] = {{-1.4f, 0.8f, 0.25f}, {1.4f, 0.8f, 0.25f}};
    assert_int_equal(
        stems_along(GATE,
                    BARE_STEM
                    "[[-1.55, 0.8, 0.25], [-1.2, 0.8, 0.25], [1.2, 0.8, 0.25], [1.55, 0.8, 0.25]]",
                    posts, 2),
        2);
    assert_int_equal(stems_along(GATE,
                                 BARE_STEM "[[-1.55, 0.8, 0.25], [-1.2, 0.8, 0.25], [0, 0.8, "
                                           "0.25], [1.2, 0.8, 0.25], [1.55, 0.8, 0.25]]",
                                 posts, 2),
                     2);
}

static void keep_out_boxes_stay_clear_at_every_level(void **state)
{
    (void)state;
    midori_host *host = scenery_host(scenery_for(CRATE));
    specimen s = grow((order){
        .ivy = EVERYTHING "coverage = 1\n[[keep_out]]\nmin = [0.4, 1.4, 1.5]\nmax = [-0.4, 0, 0.5]",
        .host = host});
    static scenery door;
    door.count = 0;
    scenery_add_box(&door, v3(-0.4f, 0, 0.5f), v3(0.4f, 1.4f, 1.5f));
    float nearest = 3e38f;
    const midori_level *level;
    for (uint32_t i = 0; (level = midori_asset_level(s.asset, i)); i++) {
        assert_int_equal(scenery_crossings(&door, level, level->positions), 0);
        for (uint32_t v = 0; v < level->vertex_count; v++) {
            vec3 p = position_at(level, v);
            assert_false(fabsf(p.x) < 0.4f && p.y < 1.4f && p.z > 0.5f);
            nearest = min_f(nearest, scenery_distance(&door, p));
        }
    }
    assert_true(nearest < 0.1f);
    discard(&s);
    midori_host_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY(nothing_passes_through_the_host_or_the_ground),
        SURVEY(nor_do_modelled_leaves),
        cmocka_unit_test(ivy_keeps_to_the_outside_whatever_the_winding),
        cmocka_unit_test(stems_lie_on_the_host_whatever_their_radius),
        cmocka_unit_test(leaves_stay_on_their_stems_and_keep_their_shape),
        cmocka_unit_test(the_wind_loops_and_is_still_at_no_strength),
        cmocka_unit_test(growth_runs_from_the_root_and_each_leaf_unfolds_whole),
        cmocka_unit_test(a_stem_follows_its_stroke_round_edges_and_corners),
        cmocka_unit_test(a_stroke_may_run_along_the_foot_or_cross_a_thin_wall),
        cmocka_unit_test(hanging_stems_do_not_swing_into_a_keep_out_box),
        cmocka_unit_test(a_stroke_across_a_gap_is_not_bridged),
        cmocka_unit_test(keep_out_boxes_stay_clear_at_every_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
