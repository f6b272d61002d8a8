#include "paint/ground.h"

#include "base/color.h"
#include "paint/bark.h"
#include "paint/canvas.h"
#include "paint/leaf.h"

#define PALE 0.8f         /* sRGB */
#define LITTER_DEPTH 2.2f /* leaves over each point, were they rectangles */
#define LITTER_GREY 0.4f
#define GROWTH_RINGS 7.0f

const char *const ground_cover_names[GROUND_COVERS] = {"soil", "moss", "litter"};

static vec3 soil_color(const patch_soil *soil)
{
    static const struct {
        const char *word;
        vec3 color;
    } soils[] = {{"sand", {0.66f, 0.56f, 0.42f}},
                 {"clay", {0.55f, 0.39f, 0.28f}},
                 {"silt", {0.4f, 0.33f, 0.24f}},
                 {"peat", {0.2f, 0.16f, 0.12f}},
                 {"chalk", {0.7f, 0.67f, 0.58f}}};
    if (soil->has_color) return soil->color.srgb;
    for (size_t i = 0; i < COUNT_OF(soils); i++) {
        if (strstr(soil->profile, soils[i].word)) return soils[i].color;
    }
    return v3(0.33f, 0.26f, 0.19f);
}

vec3 ground_color(const nature_patch *recipe, ground_cover cover)
{
    if (cover == GROUND_SOIL) return soil_color(&recipe->soil);
    const patch_layer *layer =
        first_layer_of(recipe, cover == GROUND_MOSS ? COVER_MOSS : COVER_LITTER);
    if (layer) return v3_lerp(layer->color_base.srgb, layer->color_tip.srgb, 0.3f);
    return cover == GROUND_MOSS ? v3(0.29f, 0.38f, 0.15f) : v3(0.42f, 0.3f, 0.17f);
}

/* Returns the pixels to paint into, which are NULL if memory runs out. */
static canvas begin_maps(surface_maps *maps, uint32_t side, uint32_t normal_side, arena *memory)
{
    canvas c = {arena_push(memory, (size_t)side * side, 4),
                arena_push(memory, (size_t)normal_side * normal_side, 4), side, side};
    maps->albedo = (midori_image){
        .name = "albedo", .width = side, .height = side, .pixels = c.colors, .repeats = true};
    maps->normal = (midori_image){.name = "normal",
                                  .width = normal_side,
                                  .height = normal_side,
                                  .pixels = c.normals,
                                  .is_normal_map = true,
                                  .repeats = true};
    return c;
}

/* One leaf, and its copies across whichever edges it crosses. Returns how many that is. */
static uint32_t add_fallen_leaf(stamp *out, const stamp *model, vec2 size, vec3 color, float side,
                                dice *d)
{
    static const vec2 unit[4] = {{0.0f, 1.0f}, {1.0f, 1.0f}, {1.0f, 0.0f}, {0.0f, 0.0f}};
    vec3 place = roll_cube(d), chance = roll_cube(d), tilt = roll_cube(d);
    vec2 middle = {side * (0.5f + 0.5f * place.x), side * (0.5f + 0.5f * place.y)};
    vec2 along = {sin_f(PI * place.z), cos_f(PI * place.z)};
    float scale = 1.0f + 0.25f * chance.x, warmth = 0.14f * chance.y;
    color = v3_scale(v3_mul(color, v3(1.0f + warmth, 1.0f, 1.0f - warmth)),
                     (1.0f + 0.45f * chance.z) / LITTER_GREY);
    out[0] = *model;
    for (int i = 0; i < 4; i++) {
        float u = unit[i].x - 0.5f, v = 0.5f - unit[i].y, x = u * size.x * scale,
              y = v * size.y * scale;
        out->corners[i] =
            (vec2){middle.x + x * along.y + y * along.x, middle.y + x * along.x - y * along.y};
        out->coords[i] =
            (f32x4){unit[i].x, unit[i].y, 0.4f * tilt.x + u * along.y, 0.4f * tilt.y - u * along.x};
        out->tints[i] = (f32x4){color.x, color.y, color.z, 1.0f};
    }
    float reach = size.y + model->shadow;
    vec2 wrap = {middle.x < reach          ? side
                 : middle.x > side - reach ? -side
                                           : 0.0f,
                 middle.y < reach          ? side
                 : middle.y > side - reach ? -side
                                           : 0.0f};
    uint32_t count = 1;
    for (int copy = 1; copy < 4; copy++) {
        if ((copy & 1 && wrap.x == 0.0f) || (copy & 2 && wrap.y == 0.0f)) continue;
        out[count] = *out;
        for (vec2 *p = out[count].corners; p < out[count].corners + 4; p++)
            *p = (vec2){p->x + (copy & 1 ? wrap.x : 0.0f), p->y + (copy & 2 ? wrap.y : 0.0f)};
        count++;
    }
    return count;
}

/* Leaves over dark humus; the deeper, the darker. */
static bool paint_litter(const canvas *c, const nature_patch *recipe, random_key key,
                         arena *scratch)
{
    const patch_layer *layer = first_layer_of(recipe, COVER_LITTER);
    leaf_shape shape = layer ? layer->leaf_shape : LEAF_SERRATED;
    vec2 own = layer ? layer_size(layer) : (vec2){0.07f, 0.13f};
    float side = (float)c->width,
          length = side * clamp_f(0.8f * own.y, 0.09f, 0.16f) / GROUND_TILE_SIZE;
    vec2 size = {length * clamp_f(own.x / own.y, 0.2f, 1.0f), length};
    uint32_t leaves = (uint32_t)(LITTER_DEPTH * square(side) / (size.x * size.y)), count = 0;
    texture leaf;
    stamp *stamps = ARENA_NEW(scratch, stamp, 4 * (size_t)leaves);
    if (!stamps || !leaf_paint(&leaf, shape, v3(LITTER_GREY, LITTER_GREY, LITTER_GREY),
                               (uint32_t)size.x + 4, (uint32_t)size.y + 4, scratch))
        return false;

    vec3 color = color_for_design(ground_color(recipe, GROUND_LITTER)),
         humus = v3_scale(color, 0.2f);
    dice d = {key};
    for (uint32_t i = 0; i < leaves; i++) {
        float height = (float)i / (float)leaves;
        const stamp model = {.picture = &leaf, .shadow = height > 0.7f ? 0.07f * length : 0.0f};
        count += add_fallen_leaf(stamps + count, &model, size,
                                 v3_scale(color, lerp(0.33f, 1.55f, square(height))), side, &d);
    }
    canvas_clear(c, humus, 1);
    if (!canvas_paint(c, (pixel_rect){0, 0, (int32_t)c->width, (int32_t)c->height}, stamps, count,
                      scratch))
        return false;
    for (size_t i = 0; i < (size_t)c->width * c->height; i++) c->colors[4 * i + 3] = 255;
    return true;
}

bool ground_paint(surface_maps *maps, const nature_patch *recipe, ground_cover cover, uint32_t side,
                  arena *memory)
{
    side &= ~1u;
    random_key key = key_for(recipe->seed, hash_fnv1a(ground_cover_names[cover]));
    canvas c = begin_maps(maps, side, cover == GROUND_LITTER ? side / 2 : side, memory);
    if (memory->failed) return false;
    if (cover != GROUND_LITTER) {
        bark_design design = {.style = cover == GROUND_SOIL ? SURFACE_SOIL : SURFACE_MOSS,
                              .color = ground_color(recipe, cover),
                              .key = key};
        return bark_paint(&design, side, 1, c.colors, c.normals);
    }
    arena scratch = {0};
    bool ok = paint_litter(&c, recipe, key, &scratch);
    arena_free(&scratch);
    return ok;
}

/* Squeezes the bark to the left, in place. Its first column is repeated after its last. */
static void squeeze_bark(uint8_t *pixels, uint32_t side, uint32_t width)
{
    for (uint8_t *row = pixels; row < pixels + 4 * (size_t)side * side; row += 4 * (size_t)side) {
        for (uint32_t x = 0; x < side; x++) {
            u8x4 texel;
            memcpy(&texel, row + 4 * (size_t)(x < width ? x * side / width : 0), sizeof texel);
            memcpy(row + 4 * (size_t)x, &texel, sizeof texel);
        }
    }
}

/* Rings and a few radial checks, in the top right corner. */
static void paint_log_end(const canvas *c, uint32_t left, random_key key)
{
    uint32_t span = c->width - left;
    for (uint32_t y = 0; y < span; y++) {
        for (uint32_t x = 2; x + 2 < span; x++) {
            vec2 at = {2.0f * ((float)x + 0.5f) / (float)span - 1.0f,
                       2.0f * ((float)y + 0.5f) / (float)span - 1.0f};
            float out = sqrtf(square(at.x) + square(at.y)), angle = atan2_f(at.y, at.x);
            float ring = fract(GROWTH_RINGS * out * (1.0f + 0.06f * sin_f(3.0f * angle)));
            float check =
                smoothstep(0.93f, 1.0f, sin_f(5.0f * angle + 2.0f * sin_f(2.0f * angle))) *
                smoothstep(0.8f, 0.2f, out);
            float tone = (0.84f + 0.1f * ring + 0.08f * key_unit(key_for(key, y * span + x))) *
                         (1.0f - 0.4f * check) * lerp(0.8f, 1.0f, smoothstep(0.0f, 0.5f, out)) *
                         lerp(1.0f, 0.5f, smoothstep(0.7f, 0.78f, out));
            size_t texel = 4 * ((size_t)y * c->width + left + x);
            memset(c->colors + texel, unit_to_byte(tone), 3);
            memcpy(c->normals + texel, (uint8_t[]){128, 128, 255}, 3);
        }
    }
}

bool solid_paint(surface_maps *maps, cover_kind kind, uint32_t side, random_key key, arena *memory)
{
    canvas c = begin_maps(maps, side, side, memory);
    bark_design design = {.style = kind == COVER_ROCK ? SURFACE_STONE : BARK_FURROWED,
                          .color = {PALE, PALE, PALE},
                          .key = key};
    if (kind == COVER_LOG)
        design.color = v3_scale(design.color, 0.85f); /* its ridges are far lighter than its mean */
    if (memory->failed || !bark_paint(&design, side, 1, c.colors, c.normals)) return false;
    if (kind == COVER_ROCK) return true;
    uint32_t width = (uint32_t)(LOG_BARK_SHARE * (float)side);
    squeeze_bark(c.colors, side, width);
    squeeze_bark(c.normals, side, width);
    paint_log_end(&c, width, key);
    return true;
}
