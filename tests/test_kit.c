/* Maps: painted or an artist's, on any number of threads, or left out. */
#include "api/kit.h"
#include "support/pieces.h"
#include "support/specimen.h"

#include <stdio.h>
#include <string.h>

#define ARTISTS_BARK "textures.bark_albedo=bark.png", "textures.bark_normal=normal.png"
#define ARTISTS_LEAF "textures.leaf_albedo_alpha=leaf.png"

enum { FILE_WIDTH = 48, FILE_HEIGHT = 40 };

/* Colours that no painter uses: blue bark, magenta leaves. */
static const uint8_t blue[4] = {0, 0, 255, 128}, magenta[4] = {255, 0, 255, 255},
                     tilted[4] = {160, 128, 250, 255};

/* One colour; a leaf is a diamond of it on a clear green ground. */
static midori_buffer png_of(const uint8_t *color, bool is_leaf)
{
    uint8_t pixels[FILE_HEIGHT][FILE_WIDTH][4];
    for (int y = 0; y < FILE_HEIGHT; y++) {
        for (int x = 0; x < FILE_WIDTH; x++) {
            float out = fabsf((float)x / FILE_WIDTH - 0.5f) + fabsf((float)y / FILE_HEIGHT - 0.5f);
            memcpy(pixels[y][x], is_leaf && out > 0.5f ? (const uint8_t[]){0, 255, 0, 0} : color,
                   4);
        }
    }
    midori_image image = {
        .width = FILE_WIDTH, .height = FILE_HEIGHT, .pixels = &pixels[0][0][0], .has_alpha = true};
    midori_buffer png = {0};
    assert_true(midori_export_png(&image, &png, NULL));
    return png;
}

static int make_files(void **state)
{
    static uint8_t text[] = "not an image";
    static named_file files[7];
    files[0] = (named_file){"bark.png", png_of(blue, false)};
    files[1] = (named_file){"normal.png", png_of(tilted, false)};
    files[2] = (named_file){"leaf.png", png_of(magenta, true)};
    files[3] = (named_file){"cut.png", {files[2].bytes.data, files[2].bytes.size / 2}};
    files[4] = (named_file){"text.png", {text, sizeof text}};
    static uint8_t strip[32][8][4];
    memset(strip, 255, sizeof strip);
    files[5].path = "strip.png";
    assert_true(
        midori_export_png(&(midori_image){.width = 8, .height = 32, .pixels = &strip[0][0][0]},
                          &files[5].bytes, NULL));
    *state = files;
    return 0;
}

static int free_files(void **state)
{
    for (int i = 0; i < 3; i++) midori_buffer_free(&((named_file *)*state)[i].bytes);
    midori_buffer_free(&((named_file *)*state)[5].bytes);
    return 0;
}

static void textures_change_no_geometry(void **state)
{
    const order orders[] = {
        {.preset = "oak", .lod_preset = "high_quality"},
        {.preset = "palm"},
        {.preset = "cherry", .wind = MIDORI_WIND_COLOR},
        {.overrides = OVERRIDES("leaves.geometry=polygon")},
        {.overrides = OVERRIDES(ARTISTS_BARK, ARTISTS_LEAF), .files = *state},
        {.overrides = OVERRIDES("lod.levels=[{index=0,target_triangles=90,crown_impostor=true}]")},
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        order o = orders[i];
        specimen plain = grow(o);
        o.textures = true;
        specimen painted = grow(o);
        assert_int_equal(plain.info->image_count, 0);
        assert_true(painted.info->image_count >= 3);
        assert_int_equal(plain.info->material_count, painted.info->material_count);
        assert_int_equal(plain.info->level_count, painted.info->level_count);
        for (uint32_t n = 0; n < plain.info->level_count; n++)
            assert_same_level(midori_asset_level(plain.asset, n),
                              midori_asset_level(painted.asset, n));
        discard(&plain);
        discard(&painted);
    }
}

static void threads_change_no_pixel(void **state)
{
    (void)state;
    const midori_preset *preset;
    for (uint32_t p = 0; (preset = preset_of_kind("species", p)); p++) {
        order o = {.preset = preset->name, .textures = true};
        o.overrides = OVERRIDES(p % 2 ? "textures.resolution=256" : "textures.resolution=203");
        uint64_t alone = hash_of(o);
        o.threads = 2 + p % 6;
        assert_int_equal(hash_of(o), alone);
    }
}

/* Of the texels that show under a submesh, the shares that are magenta and blue. */
static vec2 artists_shares(const midori_asset *asset, const midori_level *l,
                           const midori_submesh *m)
{
    const midori_material *material = midori_asset_material(asset, m->material);
    const midori_image *image = midori_asset_image(asset, material->color_image);
    float shown = 0.0f;
    vec2 found = {0};
    for (uint32_t i = 0; i < m->index_count; i += 3) {
        const uint32_t *corners = l->indices + m->first_index + i;
        vec2 a = uv_at(l, 0, corners[0]), b = uv_at(l, 0, corners[1]), c = uv_at(l, 0, corners[2]);
        for (int n = 0; n < 64; n++) {
            float s = sqrtf(((float)n + 0.5f) / 64.0f), t = fract(0.618f * (float)n);
            size_t x =
                (size_t)(saturate(lerp(a.x, lerp(b.x, c.x, t), s)) * (float)(image->width - 1));
            size_t y =
                (size_t)(saturate(lerp(a.y, lerp(b.y, c.y, t), s)) * (float)(image->height - 1));
            const uint8_t *p = image->pixels + 4 * (y * image->width + x);
            if (p[3] < 200) continue;
            shown++;
            found.x += p[0] > 2 * p[1] && p[2] > 2 * p[1] ? 1.0f : 0.0f;
            found.y += p[2] > 2 * p[0] && p[2] > 2 * p[1] ? 1.0f : 0.0f;
        }
    }
    return (vec2){found.x / shown, found.y / shown};
}

static void an_artists_leaf_reaches_every_card_and_impostor(void **state)
{
    const char *polygons_then_impostor =
        "lod.levels=[{index=0, target_triangles=9000, leaf_geometry='polygon'},"
        "{index=1, target_triangles=900, crown_impostor=true}]";
    const char *const plants[] = {"textures.leaf_card=single", "textures.leaf_card=cluster",
                                  "leaves.geometry=polygon", "generator.family=rosette",
                                  polygons_then_impostor};
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        specimen s = grow((order){.overrides = OVERRIDES(ARTISTS_LEAF, "leaves.count=3000",
                                                         "lod.preset=high_quality",
                                                         "textures.resolution=256", plants[i]),
                                  .files = *state,
                                  .textures = true});
        assert_non_null(submesh_of(s.asset, s.info->level_count - 1, MIDORI_ROLE_IMPOSTOR));
        const midori_level *l;
        for (uint32_t n = 0; (l = midori_asset_level(s.asset, n)); n++) {
            assert_int_equal(l->submesh_count, 2);
            float share = artists_shares(s.asset, l, &l->submeshes[1]).x;
            EXPECT(share > 0.8f, "%s: the leaf is %.2f of LOD%u's foliage", plants[i], share, n);
        }
        discard(&s);
    }
}

static void an_artists_bark_reaches_the_wood_twigs_and_impostor(void **state)
{
    const char *twigs_then_impostor =
        "lod.levels=[{index=0, target_triangles=9000},"
        "{index=1, target_triangles=900, branch_levels=0, crown_impostor=true}]";
    specimen s =
        grow((order){.overrides = OVERRIDES(ARTISTS_BARK, "leaves.count=0", "leaves.bare_twigs=100",
                                            "textures.resolution=256", twigs_then_impostor),
                     .files = *state,
                     .textures = true});
    const midori_material *bark = midori_asset_material(s.asset, 0);
    const midori_image *albedo = midori_asset_image(s.asset, bark->color_image);
    assert_int_equal(albedo->width, FILE_WIDTH);
    assert_int_equal(albedo->height, FILE_HEIGHT);
    assert_true(albedo->repeats && !albedo->has_alpha);
    assert_memory_equal(albedo->pixels, ((const uint8_t[]){0, 0, 255, 255}), 4);
    assert_memory_equal(midori_asset_image(s.asset, bark->normal_image)->pixels, tilted, 4);
    for (uint32_t n = 0; n < 2; n++) {
        const midori_level *l = midori_asset_level(s.asset, n);
        float share = artists_shares(s.asset, l, &l->submeshes[1]).y;
        EXPECT(share > 0.8f, "the bark is %.2f of the twigs of LOD%u", share, n);
    }
    discard(&s);
}

static void a_bad_image_is_named(void **state)
{
    static const char *const keys[] = {"textures.bark_albedo", "textures.bark_normal",
                                       "textures.leaf_albedo_alpha"};
    static const char *const paths[] = {"absent.png", "cut.png", "text.png"};
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        for (size_t p = 0; p < COUNT_OF(paths); p++) {
            char setting[64];
            (void)snprintf(setting, sizeof setting, "%s=%s", keys[k], paths[p]);
            specimen s = try_to_grow(
                (order){.overrides = OVERRIDES(setting), .files = *state, .textures = true});
            assert_null(s.kit);
            assert_int_equal(s.error.kind, p ? MIDORI_ERROR_INVALID : MIDORI_ERROR_IO);
            assert_string_equal(s.error.field, keys[k]);
            assert_non_null(strstr(s.error.message, paths[p]));
            assert_true(p || strstr(s.error.message, "no such file"));
            discard(&s);
        }
    }
    specimen s = try_to_grow((order){.overrides = OVERRIDES(ARTISTS_LEAF), .textures = true});
    assert_null(s.kit);
    assert_int_equal(s.error.kind, MIDORI_ERROR_IO);
    discard(&s);
}

typedef struct album {
    char contents[256];
    uint8_t middle_of_card[4];
} album;

static void take_map(void *user, const midori_image *image)
{
    album *a = user;
    size_t used = strlen(a->contents);
    (void)snprintf(a->contents + used, sizeof a->contents - used, "%s %u, ", image->name,
                   image->width);
    if (strcmp(image->name, "leaf_card") != 0) return;
    size_t middle = (size_t)image->height / 2 * image->width + image->width / 2;
    memcpy(a->middle_of_card, image->pixels + 4 * middle, 4);
}

static album paint_maps(order o)
{
    album a = {0};
    midori_recipe *recipe = expect_recipe(parse_text(SAPLING, o.overrides), "");
    midori_kit_options options = kit_options_for(&o);
    assert_true(midori_recipe_paint_maps(recipe, &options, take_map, &a, NULL));
    midori_recipe_destroy(recipe);
    return a;
}

#define ATLAS_MAPS                                                                                 \
    "leaf_atlas 64, leaf_atlas_normal 32, leaf_atlas_orm 32, leaf_atlas_translucency 32, "

static void maps_come_in_order_with_the_artists_applied(void **state)
{
    album own = paint_maps((order){.overrides = OVERRIDES("textures.leaf_card=single")});
    assert_string_equal(own.contents,
                        "bark_albedo 64, bark_normal 64, bark_orm 64, bark_height 64, "
                        "leaf_card 64, " ATLAS_MAPS);
    assert_int_equal(own.middle_of_card[3], 255);
    assert_true(own.middle_of_card[1] > own.middle_of_card[2]);

    album artists =
        paint_maps((order){.overrides = OVERRIDES(ARTISTS_BARK, ARTISTS_LEAF), .files = *state});
    assert_string_equal(artists.contents,
                        "bark_albedo 48, bark_normal 48, leaf_card 48, " ATLAS_MAPS);
    assert_memory_equal(artists.middle_of_card, magenta, 4);

    album bare =
        paint_maps((order){.overrides = OVERRIDES("leaves.count=0", "textures.resolution=1")});
    assert_string_equal(bare.contents,
                        "bark_albedo 1, bark_normal 1, bark_orm 1, bark_height 1, leaf_card 1, ");
}

static void oblong_images_are_not_stretched(void **state)
{
    specimen s = grow((order){.overrides = OVERRIDES("textures.bark_albedo=strip.png",
                                                     "textures.leaf_albedo_alpha=strip.png",
                                                     "textures.resolution=256"),
                              .files = *state,
                              .textures = true});
    const midori_image *bark = image_named(s.asset, "bark_albedo");
    assert_int_equal(bark->width, 32);
    assert_int_equal(bark->height, 32);

    const midori_image *atlas = image_named(s.asset, "leaf_card");
    uv_rect cell = s.kit->kit.cards[0].cell;
    const uint8_t *row =
        atlas->pixels +
        4 * (size_t)atlas->width * (size_t)((cell.v + 0.5f * cell.height) * (float)atlas->height);
    float solid = 0.0f;
    for (int32_t x = round_i(cell.u * 256); x < round_i((cell.u + cell.width) * 256); x++)
        solid += row[4 * x + 3] > 127 ? 1.0f : 0.0f;
    assert_float_equal((solid / (cell.width * 256)), 0.25f, 0.04f);

    assert_int_equal(s.info->note_count, 1);
    assert_non_null(strstr(s.info->notes[0], "has no clear pixel"));
    discard(&s);
}

static void an_artists_leaflet_keeps_the_width_that_the_model_gives(void **state)
{
    order o = {.text = "species.name = 'Palm'\nweber_penn = {levels = 2, leaves = 200, leaf_scale "
                       "= 0.6, leaf_scale_x = 0.05}",
               .files = *state};
    specimen own = grow(o);
    o.overrides = OVERRIDES(ARTISTS_LEAF);
    specimen artists = grow(o);
    assert_float_equal(artists.kit->kit.cards[0].sprig.aspect, 0.05f, 1e-6f);
    assert_int_equal(midori_asset_level(artists.asset, 0)->cards,
                     midori_asset_level(own.asset, 0)->cards);
    discard(&own);
    discard(&artists);
}

static void every_bad_image_is_in_one_error(void **state)
{
    specimen s = try_to_grow((order){.overrides = OVERRIDES("textures.bark_albedo=gone.png",
                                                            "textures.leaf_albedo_alpha=text.png"),
                                     .files = *state,
                                     .textures = true});
    assert_null(s.asset);
    assert_string_equal(s.error.field, "textures.bark_albedo");
    assert_non_null(strstr(s.error.message, "gone.png"));
    assert_non_null(strstr(s.error.message, "textures.leaf_albedo_alpha: \"text.png\""));
    discard(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_change_no_geometry),
        cmocka_unit_test(threads_change_no_pixel),
        SURVEY(an_artists_leaf_reaches_every_card_and_impostor),
        SURVEY(an_artists_bark_reaches_the_wood_twigs_and_impostor),
        cmocka_unit_test(a_bad_image_is_named),
        cmocka_unit_test(every_bad_image_is_in_one_error),
        cmocka_unit_test(oblong_images_are_not_stretched),
        cmocka_unit_test(an_artists_leaflet_keeps_the_width_that_the_model_gives),
        cmocka_unit_test(maps_come_in_order_with_the_artists_applied),
    };
    return cmocka_run_group_tests(tests, make_files, free_files);
}
