/* The maps of rocks and logs. Their numbers were set by eye. */
#include "base/color.h"
#include "texture/bark/bark.h"
#include "texture/bark/fields.h"
#include "texture/ground/ground.h"

#define PALE 0.8f  /* sRGB */
#define DULL 0.95f /* the roughness of moss and rotten wood */
#define GROWTH_RINGS 7.0f

/* This comes out olive once a solid's grey or brown vertex colours multiply it. */
static const f32x4 MOSS_GREEN = {0.7f, 0.77f, 0.53f};

static uint8_t *orm_texel(const canvas *c, uint32_t x, uint32_t y)
{
    size_t side = bark_map_side(MAP_ORM, c->width), step = c->width / side;
    return c->maps[MAP_ORM] + 4 * (y / step * side + x / step);
}

static uint32_t bark_width(uint32_t side)
{
    return (uint32_t)(LOG_BARK_SHARE * (float)side);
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

/* Rings, checks and a rotten heart, in the top right corner. */
static void paint_log_end(const canvas *c, uint32_t left, random_key key)
{
    uint32_t span = c->width - left;
    for (uint32_t y = 0; y < span; y++) {
        for (uint32_t x = 2; x + 2 < span; x++) {
            vec2 at = {2.0f * ((float)x + 0.5f) / (float)span - 1.0f,
                       2.0f * ((float)y + 0.5f) / (float)span - 1.0f};
            float out = sqrtf(square(at.x) + square(at.y)), angle = atan2_f(at.y, at.x);
            float ring = fract(GROWTH_RINGS * out * (1.0f + 0.06f * sin_f(3.0f * angle)));
            float splinter = sin_f(11.0f * angle + 3.0f * sin_f(2.0f * angle) + 2.0f * out);
            float rot = smoothstep(0.5f, 0.25f, out + 0.07f * splinter + 0.1f * at.x);
            float tone = (0.74f + 0.1f * ring + 0.22f * key_unit(key_for(key, y * span + x))) *
                         (1.0f - 0.35f * smoothstep(0.3f, 1.0f, splinter)) * (1.0f - 0.68f * rot) *
                         lerp(1.0f, 0.5f, smoothstep(0.7f, 0.78f, out));
            size_t texel = 4 * ((size_t)y * c->width + left + x);
            memset(c->maps[MAP_COLOR] + texel, unit_to_byte(tone), 3);
            memcpy(c->maps[MAP_NORMAL] + texel, (uint8_t[]){128, 128, 255}, 3);
            map_store_orm(orm_texel(c, left + x, y), 1.0f - 0.5f * rot, DULL);
        }
    }
}

ALWAYS_INLINE void blend_toward(uint8_t *texel, f32x4 other, float share)
{
    f32x4 mixed = f4_lerp((f32x4){texel[0], texel[1], texel[2], texel[3]}, other * 255.0f, share);
    u8x4 bytes = __builtin_convertvector(__builtin_convertvector(mixed + 0.5f, i32x4), u8x4);
    memcpy(texel, &bytes, sizeof bytes);
}

/* Paints one row of moss. It grows in ragged patches on the top, which is the middle of a rock's
 * map and of each row of a log's. It favours the dark furrows. */
WIDE_KERNEL static void grow_moss(const canvas *c, uint32_t y, bool on_rock, random_key key)
{
    float step = 1.0f / (float)c->width, v = ((float)y + 0.5f) * step;
    bark_place place = {.row = v, .seed = (uint32_t)key, .finest = (int32_t)c->width / 2};
    for (uint32_t x = 0; x < c->width; x += BARK_RUN) {
        for (int i = 0; i < BARK_RUN; i++)
            place.u.at[i] = min_f(((float)((int32_t)x + i) + 0.5f) * step, 1.0f);
        texel_run patches = field_noise(&place, (lattice){5, 3}, 3, 0.7f),
                  shoots = field_noise(&place, (lattice){71, 79}, 3, 1.0f);
        size_t first = 4 * ((size_t)y * c->width + x);
        for (uint32_t i = 0; i < min_u(BARK_RUN, c->width - x); i++) {
            uint8_t *color = c->maps[MAP_COLOR] + first + 4 * (size_t)i;
            float from_top2 = square(place.u.at[i] - 0.5f) + (on_rock ? square(v - 0.5f) : 0.0f);
            float damp = patches.at[i] + 0.45f * shoots.at[i] - 7.0f * from_top2 + 0.5f -
                         0.4f / 255.0f * (float)*color;
            if (damp <= 0.0f) continue;
            float share = smoothstep(0.0f, 0.16f, damp),
                  tone = 0.68f + 0.36f * shoots.at[i] + 0.22f * share - 0.12f * patches.at[i];
            f32x4 moss = MOSS_GREEN * saturate(tone);
            moss[3] = 1.0f;
            blend_toward(color, moss, share);
            blend_toward(c->maps[MAP_NORMAL] + first + 4 * (size_t)i,
                         (f32x4){0.5f, 0.5f, 1.0f, 1.0f}, 0.6f * share);
            if (share > 0.5f) orm_texel(c, x + i, y)[1] = unit_to_byte(DULL);
        }
    }
}

bool solid_paint(midori_image maps[MAP_COUNT], cover_kind kind, bool mossy, uint32_t side,
                 random_key key, arena *memory)
{
    canvas c = surface_maps_begin(maps, side, false, memory);
    bark_design design = {.style = kind == COVER_ROCK ? SURFACE_STONE : BARK_FURROWED,
                          .color = {PALE, PALE, PALE},
                          .key = key,
                          .algae = {true, 0.0f}};
    if (kind == COVER_LOG)
        design.color = v3_scale(design.color, 0.85f); /* its ridges are far lighter than its mean */
    if (memory->failed || !bark_paint(&design, side, 1, c.maps)) return false;
    for (uint32_t y = 0; mossy && y < side; y++) grow_moss(&c, y, kind == COVER_ROCK, key);
    if (kind == COVER_ROCK) return true;
    for (map_kind map = 0; map < SURFACE_MAPS; map++)
        squeeze_bark(c.maps[map], maps[map].width, bark_width(maps[map].width));
    paint_log_end(&c, bark_width(side), key);
    return true;
}
