/* Clipping, the topiary family, and hedges that join. */
#include "base/limits.h"
#include "base/random.h"
#include "support/picture.h"
#include "support/pieces.h"
#include "support/specimen.h"

#include <string.h>

#define HEDGE(...)                                                                                 \
    (order)                                                                                        \
    {                                                                                              \
        .preset = "box_hedge", .overrides = OVERRIDES("textures.leaf_resolution=256", __VA_ARGS__) \
    }
#define CORNER "topiary.points=[[0,0,0],[4,0,0],[4,1,-4]]"

/* Two cubes that overlap, the upper one inside out. */
#define CUBE(low, high, half)                                                                      \
    "v -" half " " low " -" half "\nv " half " " low " -" half "\nv " half " " low " " half "\n"   \
    "v -" half " " low " " half "\nv -" half " " high " -" half "\nv " half " " high " -" half     \
    "\nv " half " " high " " half "\nv -" half " " high " " half "\n"
#define WALLS "f 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nf 5 8 7 6\n"
static const char tower[] = CUBE("0", "1", "0.8") CUBE("0.5", "2", "0.3") WALLS
    "f 1 2 3 4\nf 9 10 14 13\nf 10 11 15 14\nf 11 12 16 15\nf 12 9 13 16\nf 13 14 15 16\nf 9 12 11 "
    "10\n";
static const char open_box[] = CUBE("0", "1", "0.8") WALLS;
static const named_file meshes[] = {{"tower.obj", {(uint8_t *)tower, sizeof tower - 1}},
                                    {"open.obj", {(uint8_t *)open_box, sizeof open_box - 1}},
                                    {0}};

static bool is_opaque_at(const midori_asset *asset, const midori_material *m, vec2 uv)
{
    const midori_image *image = midori_asset_image(asset, m->color_image);
    if (!image) return true;
    size_t x = (size_t)(uv.x * (float)(image->width - 1)),
           y = (size_t)(uv.y * (float)(image->height - 1));
    return (float)image->pixels[4 * (y * image->width + x) + 3] >= 255.0f * m->alpha_cutoff;
}

typedef struct sighting {
    float distance; /* 1e9 if nothing is seen */
    float brightness;
} sighting;

/* The first leaf that a ray meets from the front. */
static sighting look(const midori_asset *asset, uint32_t level, vec3 from, vec3 way)
{
    const midori_level *l = midori_asset_level(asset, level);
    const midori_submesh *m = submesh_of(asset, level, MIDORI_ROLE_LEAVES);
    sighting first = {1e9f, 0.0f};
    for (const uint32_t *t = l->indices + m->first_index;
         t < l->indices + m->first_index + m->index_count; t += 3) {
        vec3 a = position_at(l, t[0]), ab = v3_sub(position_at(l, t[1]), a),
             ac = v3_sub(position_at(l, t[2]), a);
        vec3 p = v3_cross(way, ac), offset = v3_sub(from, a), q = v3_cross(offset, ab);
        float scale = v3_dot(ab, p), u = v3_dot(offset, p) / scale, v = v3_dot(way, q) / scale;
        float distance = v3_dot(ac, q) / scale;
        if (!(scale > 0.0f && u >= 0.0f && v >= 0.0f && u + v <= 1.0f && distance > 0.0f &&
              distance < first.distance))
            continue;
        vec2 uv =
            v2_lerp(uv_at(l, 0, t[0]),
                    v2_lerp(uv_at(l, 0, t[1]), uv_at(l, 0, t[2]), v / max_f(u + v, 1e-9f)), u + v);
        if (is_opaque_at(asset, midori_asset_material(asset, m->material), uv))
            first = (sighting){distance, l->colors[4 * (size_t)t[0] + 1]};
    }
    return first;
}

static specimen painted(order o)
{
    o.textures = true;
    o.files = o.files ? o.files : meshes;
    return grow(o);
}

/* Fails unless every level's surface is met within `slack` of this point, from a metre outside. */
static void expect_surface(const specimen *s, vec3 at, vec3 out, float slack)
{
    for (uint32_t level = 0; level < s->info->level_count; level++) {
        float off = look(s->asset, level, v3_add(at, out), v3_scale(out, -1.0f)).distance - 1.0f;
        EXPECT(fabsf(off) < slack, "%s LOD%u: the surface at %g, %g, %g is %g m in", s->info->name,
               level, at.x, at.y, at.z, off);
    }
}

static void three_metres_are_dense_within_3000_triangles(void **state)
{
    (void)state;
    specimen s = painted((order){.preset = "box_hedge"});
    assert_true(midori_asset_level(s.asset, 0)->index_count <= 3 * 3000);
    const midori_collider *wall = s.info->colliders;
    assert_true(wall->radius == 0.35f && wall->to[0] - wall->from[0] > 2.2f);
    rng d = {1};
    for (int i = 0; i < 300; i++) {
        vec3 at = v3_mul(rng_cube(&d), v3(1.35f, 0.38f, 0.22f));
        float side = i % 2 ? 1.0f : -1.0f;
        expect_surface(&s, v3(at.x, 0.5f + at.y, 0.35f * side), v3(0.0f, 0.0f, side), 0.07f);
        expect_surface(&s, v3(at.x, 1.0f, at.z), VEC3_UP, 0.07f);
        expect_surface(&s, v3(1.5f * side, 0.5f + at.y, at.z), v3(side, 0.0f, 0.0f), 0.07f);
    }
    discard(&s);
}

static void any_plant_takes_each_shape_and_keeps_it_at_every_level(void **state)
{
    (void)state;
    static const struct {
        const char *shape;
        float low, high; /* how far it reaches along X, at 0.7 m and at 1.5 m */
    } shapes[] = {{"clip.shape=box", 0.8f, 0.8f},
                  {"clip.shape=cylinder", 0.8f, 0.8f},
                  {"clip.shape=ball", 0.76f, 0.69f},
                  {"clip.shape=cone", 0.53f, 0.23f},
                  {"clip.mesh=tower.obj", 0.8f, 0.3f}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        const bool is_grammar = i % 2;
        specimen s = painted((order){
            .preset = is_grammar ? NULL : "shrub",
            .grammar = is_grammar ? midori_preset_find("bush")->source : NULL,
            .overrides = OVERRIDES(shapes[i / 2].shape, "clip.height=2", "clip.width=1.6",
                                   "clip.length=1.6", "clip.skirt_clearance=0",
                                   "textures.resolution=256", is_grammar ? "height=2.4" : NULL)});
        for (int side = -1; side <= 1; side += 2) {
            const vec3 out = {(float)side, 0.0f, 0.0f};
            expect_surface(&s, v3(out.x * shapes[i / 2].low, 0.7f, 0.01f), out, 0.13f);
            expect_surface(&s, v3(out.x * shapes[i / 2].high, 1.5f, 0.01f), out, 0.13f);
        }
        const box3 wood = bounds_of(s.asset, 0, MIDORI_ROLE_BARK);
        EXPECT(wood.max.y < 2.0f && wood.max.x < 0.8f && wood.min.x > -0.8f, "%s: wood sticks out",
               shapes[i / 2].shape);
        likeness levels[MAX_LOD_LEVELS];
        measure_likeness(s.asset, levels);
        for (const likeness *l = levels; l < levels + s.info->level_count; l++)
            EXPECT(fabsf(l->coverage - 1.0f) < 0.1f && l->outline > 0.85f && l->color_shift < 0.08f,
                   "%s %s LOD%d: coverage %.2f, outline %.2f, colour shift %.2f", s.info->name,
                   shapes[i / 2].shape, (int)(l - levels), l->coverage, l->outline, l->color_shift);
        discard(&s);
    }
}

static void a_lowpoly_hedge_is_one_closed_mass(void **state)
{
    (void)state;
    specimen s = try_to_grow(HEDGE("style=lowpoly"));
    assert_non_null(s.asset);
    assert_true(midori_asset_level(s.asset, 0)->index_count <= 3 * 600);
    for (int i = -12; i <= 12; i++)
        expect_surface(&s, v3(0.1f * (float)i, 0.5f, 0.35f), v3(0.0f, 0.0f, 1.0f), 0.07f);
    discard(&s);
}

static void a_tree_keeps_its_trunk_and_a_small_plant_gets_a_small_shape(void **state)
{
    (void)state;
    specimen s = grow((order){.overrides = OVERRIDES("clip.height=5", "clip.width=2")});
    box3 leaves = bounds_of(s.asset, 0, MIDORI_ROLE_LEAVES);
    assert_true(fabsf(leaves.min.y - 3.0f) < 0.15f && fabsf(leaves.max.y - 5.0f) < 0.15f);
    assert_true(bounds_of(s.asset, 0, MIDORI_ROLE_BARK).max.y > 4.0f);
    discard(&s);
    s = grow((order){.overrides = OVERRIDES("clip.height=50", "clip.shape=cone")});
    assert_true(has_note(s.asset, "clip was made smaller") && s.info->bounds_max[1] < 9.0f);
    discard(&s);
}

static void a_path_turns_and_climbs_in_pieces_that_meet(void **state)
{
    (void)state;
    specimen pieces[3];
    for (uint64_t i = 0; i < COUNT_OF(pieces); i++) {
        order o = HEDGE(CORNER, "topiary.pieces=3");
        o.seed = 7 + i;
        pieces[i] = painted(o);
        assert_true(box3_size(bounds_of(pieces[i].asset, 0, MIDORI_ROLE_LEAVES)).x < 3.2f);
    }
    for (uint32_t i = 0; i < 3 * 360; i++) {
        const uint32_t step = i / 3;
        const float along = 0.2f + 0.021f * (float)step, climbed = max_f(along - 4.0f, 0.0f);
        if (fabsf(along - 4.0f) < 0.15f) continue; /* the corner is cut */
        const vec3 above = {along - climbed, 2.0f + 0.25f * climbed, -climbed};
        float nearest = 1e9f;
        for (size_t n = 0; n < COUNT_OF(pieces); n++)
            nearest =
                min_f(nearest, look(pieces[n].asset, i % 3, above, v3(0.0f, -1.0f, 0.0f)).distance);
        EXPECT(fabsf(nearest - 1.0f) < 0.12f, "LOD%u: %g m along, its top is %g m down", i % 3,
               along, nearest - 1.0f);
    }
    for (size_t i = 0; i < COUNT_OF(pieces); i++) discard(&pieces[i]);
}

/* The means over a strip of the side of a row of 3 m pieces, from x = `from` to 20 cm on. */
static sighting strip_of(const specimen *s, uint32_t level, float from)
{
    enum { RAYS = 300 };
    sighting mean = {0};
    rng d = {2};
    for (int i = 0; i < RAYS; i++) {
        const vec3 chance = rng_cube(&d), way = {0.0f, 0.0f, -1.0f};
        const vec3 eye = {from + 0.1f + 0.1f * chance.x, 0.5f + 0.35f * chance.y, 1.35f};
        sighting own = look(s->asset, level, eye, way),
                 next = look(s->asset, level, v3(eye.x - 3.0f, eye.y, eye.z), way);
        if (next.distance < own.distance) own = next;
        mean.distance += own.distance / RAYS;
        mean.brightness += own.brightness / RAYS;
    }
    return mean;
}

static void open_ends_tile_with_no_gap_bulge_or_seam(void **state)
{
    (void)state;
    specimen s = painted(HEDGE("topiary.open_ends=both"));
    for (uint32_t level = 0; level < s.info->level_count; level++) {
        const sighting middle = strip_of(&s, level, 0.0f), joint = strip_of(&s, level, 1.4f);
        EXPECT(fabsf(joint.distance - middle.distance) < 0.015f &&
                   fabsf(joint.brightness / middle.brightness - 1.0f) < 0.1f,
               "LOD%u: the joint is %g m in, and %g as bright", level,
               joint.distance - middle.distance, joint.brightness / middle.brightness);
    }
    discard(&s);
}

static void a_hedge_grows_to_its_size_and_stays_as_long(void **state)
{
    (void)state;
    static const char *const ages[] = {"age=3", "age=12", "age=140"};
    vec3 sizes[COUNT_OF(ages)];
    for (size_t i = 0; i < COUNT_OF(ages); i++) {
        specimen s = grow(HEDGE(ages[i]));
        sizes[i] = box3_size(bounds_of(s.asset, 0, MIDORI_ROLE_LEAVES));
        assert_true(fabsf(sizes[i].x - 3.1f) < 0.15f);
        discard(&s);
    }
    assert_true(sizes[0].y < 0.6f * sizes[1].y && fabsf(sizes[2].y - sizes[1].y) < 0.05f);
    assert_true(sizes[0].z < sizes[1].z && sizes[1].z < sizes[2].z);
}

static void a_saved_plant_is_not_clipped_twice(void **state)
{
    (void)state;
    static const char *const texts[] = {"based_on = 'shrub'\nclip.shape = 'box'",
                                        "based_on = 'cherry'\nstate = 'spring'\n[clip]",
                                        "based_on = 'shrub'\nstate = 'winter'\n[clip]",
                                        "based_on = 'box_hedge'\ntopiary.pieces = 2"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        specimen first = grow((order){.text = texts[i], .seed = 1});
        named_file files[2] = {{.path = "a.json"}};
        assert_true(midori_export_skeleton(first.asset, &files->bytes, NULL));
        specimen second = grow((order){.text = texts[i],
                                       .seed = 2,
                                       .files = files,
                                       .overrides = OVERRIDES("skeleton=a.json")});
        for (uint32_t level = 0; level < first.info->level_count; level++)
            assert_same_level(midori_asset_level(first.asset, level),
                              midori_asset_level(second.asset, level));
        if (!i) {
            /* Another season's organs are laid on the same shape. */
            specimen bare = grow((order){.text = texts[i],
                                         .state = "winter",
                                         .files = files,
                                         .overrides = OVERRIDES("skeleton=a.json")});
            assert_int_equal(bare.info->stems, first.info->stems);
            assert_true(fabsf(bounds_of(bare.asset, 0, MIDORI_ROLE_LEAVES).max.x -
                              bounds_of(first.asset, 0, MIDORI_ROLE_LEAVES).max.x) < 0.15f);
            discard(&bare);
        }
        midori_buffer_free(&files->bytes);
        discard(&first);
        discard(&second);
    }
}

static void a_skin_keeps_out_of_an_obstacle(void **state)
{
    (void)state;
    specimen s = painted(HEDGE("keep_out=[{min=[-9,0,0.2],max=[9,3,2]}]"));
    for (uint32_t level = 0; level < s.info->level_count; level++)
        assert_true(bounds_of(s.asset, level, MIDORI_ROLE_LEAVES).max.z < 0.2f);
    expect_surface(&s, v3(0.4f, 0.6f, 0.2f), v3(0.0f, 0.0f, 1.0f), 0.1f);
    discard(&s);
}

static void every_key_changes_the_plant(void **state)
{
    (void)state;
    static const char *const of_hedge[] = {
        "topiary.shape=cylinder",   "topiary.length=2",
        "topiary.width=1",          "topiary.height=2",
        "topiary.bevel=0.3",        "topiary.bend_angle=-40",
        "topiary.trim_tightness=0", "topiary.skirt_clearance=0.5",
        "topiary.pieces=2",         "topiary.open_ends=end",
        "trunk.segments=2"};
    const uint64_t plain = hash_of(HEDGE("topiary.shape=bent_box"));
    for (size_t i = 0; i < COUNT_OF(of_hedge); i++)
        EXPECT(hash_of(HEDGE("topiary.shape=bent_box", of_hedge[i])) != plain, "%s changes nothing",
               of_hedge[i]);
    assert_int_not_equal(hash_of(HEDGE(CORNER)),
                         hash_of(HEDGE(CORNER, "topiary.corner_radius=1.5")));

    static const char *const of_clip[] = {"clip.height=4",          "clip.width=1",
                                          "clip.length=1",          "clip.bevel=0",
                                          "clip.skirt_clearance=0", "clip.trim_tightness=0"};
    const uint64_t box = hash_of((order){.overrides = OVERRIDES("clip.shape=box")});
    for (size_t i = 0; i < COUNT_OF(of_clip); i++)
        EXPECT(hash_of((order){.overrides = OVERRIDES("clip.shape=box", of_clip[i])}) != box,
               "%s changes nothing", of_clip[i]);
}

static void bad_input_is_refused_by_name(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"shrub", "clip.mesh=gone.obj", "clip.mesh", "no such file"},
        {"shrub", "clip.mesh=open.obj", "clip.mesh", "encloses no space"},
        {"shrub", "clip.shape=mesh", "clip.mesh", "file is needed"},
        {"shrub", "clip={height=1,skirt_clearance=2}", "clip.skirt_clearance", "under the height"},
        {"shrub", "clip={width=0.05,skirt_clearance=3.1}", "clip", "none of the plant's wood"},
        {"box_hedge", "topiary.skirt_clearance=1", "topiary.skirt_clearance", "under the height"},
        {"box_hedge", "topiary.pieces=1000", "topiary.pieces", "under 5 cm"},
        {"box_hedge", "topiary.points=[[0,0,0]]", "topiary.points", "two points or more"},
        {"box_hedge", "topiary.points=[[0,0,0],[0,3,0]]", "topiary.points[1]", "y is up"},
        {"box_hedge", "topiary.points=[[0,0,0],[3,0,0],[1,0,0]]", "topiary.points[2]",
         "turns back"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        specimen s = try_to_grow(
            (order){.preset = cases[i][0], .overrides = OVERRIDES(cases[i][1]), .files = meshes});
        EXPECT(!s.asset && !strcmp(s.error.field, cases[i][2]) &&
                   strstr(s.error.message, cases[i][3]),
               "%s gives \"%s: %s\"", cases[i][1], s.error.field, s.error.message);
        discard(&s);
    }
    midori_recipe_destroy(
        expect_recipe(parse_text("based_on = 'yew_cone'\ntopiary.pieces = 2", NULL),
                      "2 topiary.pieces: has no effect: a round shape has no ends\n"));
}

static void leaf_keys_of_own_levels_warn(void **state)
{
    (void)state;
#define LEVEL "[[lod.levels]]\nindex = 0\ntarget_triangles = 900\n"
#define LEAF_KEYS "leaf_geometry = 'polygon'\nleaf_reduction = 0.5\ncrown_impostor = true\n"
#define WHY ": has no effect: a clipped plant keeps its surface of leaves at every level\n"
#define BOX "based_on = 'box_hedge'\n\n" LEVEL
#define BALL "based_on = 'shrub'\nclip.shape = 'ball'\n" LEVEL
    static const char *const texts[] = {BOX LEAF_KEYS, BALL LEAF_KEYS};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        midori_recipe_destroy(expect_recipe(parse_text(texts[i], NULL),
                                            "6 lod.levels[0].leaf_geometry" WHY
                                            "7 lod.levels[0].leaf_reduction" WHY
                                            "8 lod.levels[0].crown_impostor" WHY));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaf_keys_of_own_levels_warn),
        SURVEY(three_metres_are_dense_within_3000_triangles),
        SURVEY(any_plant_takes_each_shape_and_keeps_it_at_every_level),
        SURVEY(a_lowpoly_hedge_is_one_closed_mass),
        cmocka_unit_test(a_tree_keeps_its_trunk_and_a_small_plant_gets_a_small_shape),
        SURVEY(a_path_turns_and_climbs_in_pieces_that_meet),
        SURVEY(open_ends_tile_with_no_gap_bulge_or_seam),
        cmocka_unit_test(a_hedge_grows_to_its_size_and_stays_as_long),
        cmocka_unit_test(a_saved_plant_is_not_clipped_twice),
        SURVEY(a_skin_keeps_out_of_an_obstacle),
        SURVEY(every_key_changes_the_plant),
        SURVEY(bad_input_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
