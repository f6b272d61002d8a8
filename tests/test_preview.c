/* The preview, drawn from a mesh small enough to reason about: a card that faces the viewer. */
#include "mesh/asset.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SIDE = 96, PICTURE_BYTES = SIDE * SIDE * 4, RED = 0, GREEN = 1, BLUE = 2 };

typedef struct fixture {
    float positions[12], normals[12], tangents[16], uv[8], colors[16];
    uint32_t indices[6];
    midori_submesh submesh;
    midori_level level;
    pbr_material material;
    midori_image image;
    midori_asset asset;
} fixture;

typedef struct picture {
    uint8_t at[SIDE][SIDE][4];
} picture;

/* A red card, half as wide as it is tall, standing on the ground. */
static void make_card(fixture *f, float height)
{
    float x = height / 4;
    *f = (fixture){
        .positions = {-x, 0, 0, x, 0, 0, x, height, 0, -x, height, 0},
        .normals = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1},
        .tangents = {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1},
        .uv = {0, 1, 1, 1, 1, 0, 0, 0},
        .indices = {0, 1, 2, 0, 2, 3},
        .submesh = {.index_count = 6, .vertex_count = 4},
        .level = {.vertex_count = 4,
                  .index_count = 6,
                  .submesh_count = 1,
                  .positions = f->positions,
                  .normals = f->normals,
                  .tangents = f->tangents,
                  .uv = {f->uv},
                  .colors = f->colors,
                  .indices = f->indices,
                  .submeshes = &f->submesh},
        .material = material_plain(NULL, MIDORI_ROLE_LEAVES, v3(0.4f, 0.0f, 0.0f), 1.0f, 0.0f),
        .asset = {.info = {.level_count = 1, .material_count = 1, .image_count = 1},
                  .levels = &f->level,
                  .materials = &f->material,
                  .images = &f->image},
    };
    f->asset.info.wind = MIDORI_WIND_UV;
    for (int i = 0; i < 16; i++) f->colors[i] = 1.0f;
}

static picture draw_on(const fixture *f, const char *label, uint32_t threads)
{
    midori_sheet_options options = midori_default_sheet_options();
    options.tile_size = SIDE;
    options.threads = threads;
    midori_sheet *sheet = midori_sheet_create(&options, NULL);
    assert_true(midori_sheet_draw(sheet, 0, &f->asset, 0, label, NULL));
    picture result;
    memcpy(&result, midori_sheet_image(sheet)->pixels, PICTURE_BYTES);
    midori_sheet_destroy(sheet);
    return result;
}

static picture draw(const fixture *f)
{
    return draw_on(f, NULL, 1);
}

static int count_card(const picture *p, int top, int bottom)
{
    int count = 0;
    for (int y = top; y < bottom; y++) {
        for (int x = 0; x < SIDE; x++) count += p->at[y][x][RED] > 2 * p->at[y][x][GREEN];
    }
    return count;
}

/* Ground that is clearly darker than at the left edge, toward the sun. */
static int count_shadow(const picture *p)
{
    int count = 0;
    for (int y = SIDE / 2; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const uint8_t *pixel = p->at[y][x];
            count += pixel[RED] < pixel[GREEN] + 5 && pixel[GREEN] + 25 < p->at[y][0][GREEN];
        }
    }
    return count;
}

static void shows_plant_sky_and_shadow_at_any_size(void **state)
{
    (void)state;
    const float heights[] = {0.02f, 1.0f, 100.0f};
    for (int i = 0; i < 3; i++) {
        fixture f;
        make_card(&f, heights[i]);
        picture p = draw(&f);
        assert_in_range(count_card(&p, 0, SIDE), SIDE * SIDE * 3 / 10, SIDE * SIDE / 2);
        assert_int_equal(count_card(&p, 0, 1) + count_card(&p, SIDE - 1, SIDE), 0);
        assert_true(count_card(&p, 0, SIDE / 10) > 0);
        assert_true(p.at[0][0][BLUE] > p.at[0][0][RED] + 20);
        assert_true(count_shadow(&p) > 30);
    }
}

static void an_empty_plant_leaves_sky_and_ground(void **state)
{
    (void)state;
    fixture f;
    make_card(&f, 1.0f);
    f.level = (midori_level){0};
    picture p = draw(&f);
    assert_int_equal(count_card(&p, 0, SIDE) + count_shadow(&p), 0);
    assert_true(p.at[0][0][BLUE] > p.at[0][0][RED]);
    assert_true(p.at[SIDE - 1][0][BLUE] < p.at[SIDE - 1][0][RED]);
}

static void back_faces_show_only_when_double_sided(void **state)
{
    (void)state;
    static const uint32_t REVERSED[] = {0, 2, 1, 0, 3, 2};
    fixture f;
    make_card(&f, 1.0f);
    f.level.indices = REVERSED;
    picture p = draw(&f);
    assert_int_equal(count_card(&p, 0, SIDE), 0);
    f.material.double_sided = true;
    p = draw(&f);
    assert_true(count_card(&p, 0, SIDE) > SIDE * SIDE / 4);
}

static void alpha_cuts_the_plant_and_its_shadow(void **state)
{
    (void)state;
    static const uint8_t SOLID_ABOVE[] = {255, 255, 255, 255, 255, 255, 255, 0};
    fixture f;
    make_card(&f, 1.0f);
    picture whole = draw(&f);
    f.image = (midori_image){.width = 1, .height = 2, .pixels = SOLID_ABOVE, .has_alpha = true};
    f.material.maps[MAP_COLOR] = 0;
    f.material.alpha_cutoff = 0.5f;
    picture cut = draw(&f);
    assert_int_equal(count_card(&cut, 0, SIDE / 3), count_card(&whole, 0, SIDE / 3));
    assert_int_equal(count_card(&cut, SIDE * 3 / 5, SIDE), 0);
    f.image = (midori_image){.width = 1, .height = 1, .pixels = SOLID_ABOVE + 4, .has_alpha = true};
    cut = draw(&f);
    assert_int_equal(count_shadow(&cut), 0);
}

static int middle_red(const fixture *f)
{
    picture p = draw(f);
    return p.at[SIDE / 2][SIDE / 2][RED];
}

static void vertex_colours_tint_unless_they_hold_wind(void **state)
{
    (void)state;
    fixture f;
    make_card(&f, 1.0f);
    int plain = middle_red(&f);
    for (int i = 0; i < 16; i++) f.colors[i] = 0.25f;
    assert_true(middle_red(&f) < plain - 40);
    f.asset.info.wind = MIDORI_WIND_COLOR;
    assert_int_equal(middle_red(&f), plain);
}

static void an_opaque_material_ignores_alpha(void **state)
{
    (void)state;
    static const uint8_t CLEAR_WHITE[] = {255, 255, 255, 0};
    fixture f;
    make_card(&f, 1.0f);
    int plain = middle_red(&f);
    f.image = (midori_image){.width = 1, .height = 1, .pixels = CLEAR_WHITE, .has_alpha = true};
    f.material.maps[MAP_COLOR] = 0;
    assert_in_range(middle_red(&f), plain - 1, plain + 1);
}

static void green_in_a_normal_map_turns_toward_the_sky(void **state)
{
    (void)state;
    uint8_t texel[] = {128, 218, 218, 255};
    fixture f;
    make_card(&f, 1.0f);
    int flat = middle_red(&f);
    f.image = (midori_image){.width = 1, .height = 1, .pixels = texel, .is_normal_map = true};
    f.material.maps[MAP_NORMAL] = 0;
    assert_true(middle_red(&f) > flat + 10);
    texel[GREEN] = 37;
    assert_true(middle_red(&f) < flat - 10);
}

static void labels_show_every_printable_character(void **state)
{
    (void)state;
    fixture f;
    make_card(&f, 1.0f);
    f.level = (midori_level){0};
    picture bare = draw(&f), unknown = draw_on(&f, "?", 1);
    for (int c = '!'; c <= '~'; c++) {
        char text[] = {(char)c, 0};
        picture p = draw_on(&f, text, 1);
        assert_memory_not_equal(&p, &bare, PICTURE_BYTES);
        assert_memory_equal(&p, &bare, PICTURE_BYTES * 3 / 4);
        if (c != '?') assert_memory_not_equal(&p, &unknown, PICTURE_BYTES);
    }
    picture accented = draw_on(&f, "\xC3\xA9", 1), combined = draw_on(&f, "e\xCC\x81", 1);
    picture plain = draw_on(&f, "e", 1), kanji = draw_on(&f, "\xE6\xA1\x9C", 1);
    picture control = draw_on(&f, "\n", 1);
    assert_memory_equal(&accented, &combined, PICTURE_BYTES);
    assert_memory_not_equal(&accented, &plain, PICTURE_BYTES);
    assert_memory_not_equal(&accented, &unknown, PICTURE_BYTES);
    assert_memory_equal(&kanji, &unknown, PICTURE_BYTES);
    assert_memory_equal(&control, &unknown, PICTURE_BYTES);
}

static void threads_change_nothing(void **state)
{
    (void)state;
    fixture f;
    make_card(&f, 1.0f);
    picture one = draw_on(&f, "seed 1", 1), three = draw_on(&f, "seed 1", 3);
    assert_memory_equal(&one, &three, PICTURE_BYTES);
}

static void a_tile_and_its_long_label_stay_in_their_square(void **state)
{
    (void)state;
    fixture f;
    make_card(&f, 1.0f);
    midori_sheet_options options = midori_default_sheet_options();
    options.tiles = 5;
    options.tile_size = 17;
    midori_sheet *sheet = midori_sheet_create(&options, NULL);
    assert_true(midori_sheet_draw(sheet, 4, &f.asset, 0, "a label far wider than its tile", NULL));
    const midori_image *image = midori_sheet_image(sheet);
    assert_int_equal(image->width, 3 * 17);
    assert_int_equal(image->height, 2 * 17);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        bool inside = i % image->width / 17 == 1 && i / image->width / 17 == 1;
        assert_int_equal(memcmp(image->pixels + 4 * i, image->pixels, 4) != 0, inside);
    }
    midori_sheet_destroy(sheet);
}

static void a_span_draws_plants_at_one_scale_on_one_ground(void **state)
{
    (void)state;
    midori_sheet_options options = {.tiles = 1, .tile_size = SIDE, .threads = 1, .span = 8.0};
    midori_sheet *sheet = midori_sheet_create(&options, NULL);
    const float heights[] = {3.0f, 6.0f, 40.0f};
    int rows[3] = {0}, foot[3] = {0};
    for (int i = 0; i < 3; i++) {
        fixture f;
        make_card(&f, heights[i]);
        assert_true(midori_sheet_draw(sheet, 0, &f.asset, 0, NULL, NULL));
        const picture *p = (const picture *)midori_sheet_image(sheet)->pixels;
        for (int y = 0; y < SIDE; y++) {
            if (!count_card(p, y, y + 1)) continue;
            rows[i]++;
            foot[i] = y;
        }
    }
    assert_in_range(rows[1], 2 * rows[0] - 3, 2 * rows[0] + 3);
    assert_in_range(foot[1], foot[0] - 1, foot[0] + 1);
    assert_in_range(rows[2], rows[1] + 1, SIDE - 2);
    midori_sheet_destroy(sheet);
}

static void a_cliff_shows_under_the_plant_that_stands_on_it(void **state)
{
    (void)state;
    fixture f, cliff;
    make_card(&f, 1.0f);
    make_card(&cliff, 1.0f);
    memcpy(cliff.positions, (float[]){-1, -2, 1, 1, -2, 1, 1, 0, -1, -1, 0, -1},
           12 * sizeof(float));
    f.asset.host = &cliff.level;
    picture under = draw(&f);
    assert_true(count_card(&under, SIDE / 2, SIDE) > SIDE * SIDE / 8);

    /* Beside the plant it is a wall's footing, which stays buried. */
    for (size_t i = 0; i < 4; i++) cliff.positions[3 * i] += 1.5f;
    picture beside = draw(&f);
    assert_true(count_card(&beside, SIDE / 2, SIDE) < SIDE * SIDE / 16);
}

static void assert_refused(midori_sheet_options options, const char *field)
{
    midori_error error = {0};
    assert_null(midori_sheet_create(&options, &error));
    assert_int_equal(error.kind, MIDORI_ERROR_ARGUMENT);
    assert_string_equal(error.field, field);
}

static void wrong_arguments_are_named(void **state)
{
    (void)state;
    assert_refused((midori_sheet_options){.tiles = 0}, "tiles");
    assert_refused((midori_sheet_options){.tiles = UINT32_MAX}, "tiles");
    assert_refused((midori_sheet_options){.tiles = 1, .columns = UINT32_MAX}, "tiles");
    assert_refused((midori_sheet_options){.tiles = 1, .tile_size = 100000}, "tile_size");
    assert_refused((midori_sheet_options){.tiles = 1, .span = -1.0}, "span");

    fixture f;
    make_card(&f, 1.0f);
    midori_error error = {0};
    midori_sheet *sheet = midori_sheet_create(NULL, NULL);
    assert_int_equal(midori_sheet_image(sheet)->width, 1024);
    assert_false(midori_sheet_draw(sheet, 1, &f.asset, 0, NULL, &error));
    assert_string_equal(error.field, "tile");
    assert_false(midori_sheet_draw(sheet, 0, &f.asset, 1, NULL, &error));
    assert_string_equal(error.field, "level_index");
    midori_sheet_destroy(sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shows_plant_sky_and_shadow_at_any_size),
        cmocka_unit_test(an_empty_plant_leaves_sky_and_ground),
        cmocka_unit_test(back_faces_show_only_when_double_sided),
        cmocka_unit_test(alpha_cuts_the_plant_and_its_shadow),
        cmocka_unit_test(vertex_colours_tint_unless_they_hold_wind),
        cmocka_unit_test(an_opaque_material_ignores_alpha),
        cmocka_unit_test(green_in_a_normal_map_turns_toward_the_sky),
        cmocka_unit_test(labels_show_every_printable_character),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_tile_and_its_long_label_stay_in_their_square),
        cmocka_unit_test(a_span_draws_plants_at_one_scale_on_one_ground),
        cmocka_unit_test(a_cliff_shows_under_the_plant_that_stands_on_it),
        cmocka_unit_test(wrong_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
