/* Composites stamps into a cell, a band of rows at a time. band.c draws the stamps that reach a
 * band, which is then encoded as bytes into the canvas's maps. */
#include "texture/atlas/canvas.h"

#include "texture/atlas/band.h"

#include "base/widest.h"

#define USUAL_THINNESS 220   /* as a byte, around the leaves, where mips mix it into them */
#define SHADE_OCCLUSION 0.3f /* the colours already show the rest of a shadow */
#define BLADE_GLOSS 0.14f    /* how much smoother than a twig a thin blade is */
#define GLOW_GAIN 1.3f       /* of light that has come through a leaf over its sRGB colour */
#define FAINTEST_ALPHA (1.0f / 255.0f)
#define OPAQUE 0xFF000000u

/* A band is small enough to stay in the cache. Its rows are even, for the half-size normals. */
enum { BAND_TEXELS = 12 * 1024, MIN_BAND_ROWS = 16 };

enum { RUN = 8 }; /* texels that are encoded at once */

static int32_t even_pixel(uint32_t side, float uv)
{
    return min_i(2 * round_i(0.5f * uv * (float)side), (int32_t)(side & ~1u));
}

pixel_rect canvas_cell(const canvas *c, uv_rect r)
{
    return (pixel_rect){even_pixel(c->width, r.u - PACK_MARGIN),
                        even_pixel(c->height, r.v - PACK_MARGIN),
                        even_pixel(c->width, r.u + r.width + PACK_MARGIN),
                        even_pixel(c->height, r.v + r.height + PACK_MARGIN)};
}

void canvas_clear(const canvas *c, vec3 color)
{
    const uint8_t clear[4] = {linear_to_byte(color.x), linear_to_byte(color.y),
                              linear_to_byte(color.z), 0};
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        uint8_t *pixels = c->maps[map], texel[4];
        if (!pixels) continue;
        memcpy(texel, map == MAP_COLOR ? clear : map_formats[map].blank, 4);
        if (map == MAP_TRANSLUCENCY) texel[0] = USUAL_THINNESS;
        size_t divisor = map_formats[map].atlas_divisor,
               count = (c->width / divisor) * (c->height / divisor);
        for (size_t i = 0; i < count; i++) memcpy(pixels + 4 * i, texel, 4);
    }
}

void canvas_make_opaque(const canvas *c)
{
    for (size_t i = 0; i < (size_t)c->width * c->height; i++) c->maps[MAP_COLOR][4 * i + 3] = 255;
}

/* One value of 0..1 as a byte of a texel. Whole texels vectorise far better than bytes. */
ALWAYS_INLINE uint32_t channel(int byte, float value)
{
    return (uint32_t)(int32_t)(saturate(value) * 255.0f + 0.5f) << 8 * byte;
}

/* Whether any of a run of texels is painted. Most of a cell is not. */
ALWAYS_INLINE bool is_painted(const f32x4 *colors, ptrdiff_t count)
{
    f32x4 most = {0};
    for (ptrdiff_t i = 0; i < count; i++) most = f4_max(most, colors[i]);
    return most[3] >= FAINTEST_ALPHA;
}

/* Stores those of a run's first `count` texels that are painted. */
ALWAYS_INLINE void store_painted(uint32_t *restrict to, const uint32_t *texels, const float *alphas,
                                 ptrdiff_t count)
{
    if (count < RUN) {
        for (ptrdiff_t i = 0; i < count; i++)
            to[i] = alphas[i] < FAINTEST_ALPHA ? to[i] : texels[i];
        return;
    }
#pragma GCC unroll 1
    for (ptrdiff_t i = 0; i < RUN; i++) {
        uint32_t kept = -(uint32_t)(alphas[i] < FAINTEST_ALPHA);
        to[i] = (to[i] & kept) | (texels[i] & ~kept);
    }
}

ALWAYS_INLINE uint32_t *texel_at(const canvas *c, map_kind map, int32_t x, int32_t y)
{
    size_t divisor = map == MAP_COLOR ? 1 : 2;
    return (uint32_t *)c->maps[map] + (size_t)y / divisor * (c->width / divisor) +
           (size_t)x / divisor;
}

WIDEST_KERNEL static void store_colors(const canvas *c, const band *b)
{
    const ptrdiff_t width = b->rect.x1 - b->rect.x0;
    for (int32_t y = b->rect.y0; y < b->rect.y1; y++) {
        const f32x4 *from = b->colors + (y - b->rect.y0) * width;
        uint32_t *to = texel_at(c, MAP_COLOR, b->rect.x0, y);
        for (ptrdiff_t x = 0; x < width; x += RUN) {
            if (!is_painted(from + x, RUN)) continue;
            uint32_t texels[RUN];
            float alphas[RUN];
#pragma GCC unroll 1
            for (ptrdiff_t i = 0; i < RUN; i++) {
                const float *own = (const float *)(from + x) + 4 * i;
                float per_alpha = 1.0f / max_f(alphas[i] = own[3], FAINTEST_ALPHA);
                texels[i] = channel(0, srgb_encode(saturate(own[0] * per_alpha))) |
                            channel(1, srgb_encode(saturate(own[1] * per_alpha))) |
                            channel(2, srgb_encode(saturate(own[2] * per_alpha))) |
                            channel(3, own[3]);
            }
            store_painted(to + x, texels, alphas, width - x);
        }
    }
}

ALWAYS_INLINE f32x4 block_mean(const f32x4 *from, ptrdiff_t width)
{
    return ((from[0] + from[1]) + (from[width] + from[width + 1])) * 0.25f;
}

/* A run of the half-size maps, from two rows of the band that start at (x, y). */
ALWAYS_INLINE void store_half_size_run(const canvas *c, const band *b, int32_t x, int32_t y)
{
    const ptrdiff_t width = b->rect.x1 - b->rect.x0, count = (b->rect.x1 - x + 1) / 2,
                    from = (y - b->rect.y0) * width + x - b->rect.x0;
    if (!is_painted(b->colors + from, 2 * RUN) && !is_painted(b->colors + from + width, 2 * RUN))
        return;
    float alphas[RUN], means[RUN][4], own_roughness[RUN] = {0}, own_share[RUN] = {0};
    for (ptrdiff_t i = 0; i < RUN; i++) {
        alphas[i] = block_mean(b->colors + from + 2 * i, width)[3];
        f4_store(means[i], block_mean(b->coords + from + 2 * i, width));
    }
    for (ptrdiff_t i = 0; b->orms && i < RUN; i++) {
        f32x4 own = block_mean(b->orms + from + 2 * i, width) / max_f(alphas[i], FAINTEST_ALPHA);
        own_roughness[i] = own[1], own_share[i] = own[3];
    }
    uint32_t normals[RUN], orms[RUN], thinnesses[RUN];
#pragma GCC unroll 1
    for (ptrdiff_t i = 0; i < RUN; i++) {
        float alpha = max_f(alphas[i], FAINTEST_ALPHA), thinness = means[i][0] / alpha,
              shade = means[i][1] / alpha;
        float half = 0.5f / sqrtf(square(means[i][2]) + square(means[i][3]) + 1.0f);
        float roughness =
            own_roughness[i] + (1.0f - BLADE_GLOSS * thinness) * saturate(1.0f - own_share[i]);
        normals[i] = channel(0, 0.5f + half * means[i][2]) | channel(1, 0.5f + half * means[i][3]) |
                     channel(2, 0.5f + half) | OPAQUE;
        orms[i] = channel(0, 1.0f - SHADE_OCCLUSION * shade) | channel(1, roughness) | OPAQUE;
        /* Its root, as it will multiply sRGB. */
        thinnesses[i] = channel(0, sqrtf(thinness)) | OPAQUE;
    }
    store_painted(texel_at(c, MAP_NORMAL, x, y), normals, alphas, count);
    if (c->maps[MAP_ORM]) store_painted(texel_at(c, MAP_ORM, x, y), orms, alphas, count);
    if (c->maps[MAP_TRANSLUCENCY])
        store_painted(texel_at(c, MAP_TRANSLUCENCY, x, y), thinnesses, alphas, count);
}

WIDEST_KERNEL static void store_half_size_maps(const canvas *c, const band *b)
{
    for (int32_t y = b->rect.y0; y < b->rect.y1; y += 2) {
        for (int32_t x = b->rect.x0; x < b->rect.x1; x += 2 * RUN) store_half_size_run(c, b, x, y);
    }
}

/* Light passes through more pigment than reflects it, so its colour is deeper, and has less blue.
 */
WIDEST_KERNEL static void tint_row(uint32_t *restrict texels, const uint32_t *colors, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        int32_t own = (int32_t)(colors[2 * x] & ~OPAQUE);
        vec3 color = v3((float)(own & 255), (float)(own >> 8 & 255), 0.85f * (float)(own >> 16));
        float deepen = 0.3f / max_f(max_f(color.x, color.y), max_f(color.z, 1.0f));
        color = v3_scale(v3_mul(color, v3_step(v3(0.7f, 0.7f, 0.7f), color, deepen)),
                         GLOW_GAIN / (255.0f * 255.0f) * (float)(int32_t)(texels[x] & 255));
        texels[x] = channel(0, color.x) | channel(1, color.y) | channel(2, color.z) | OPAQUE;
    }
}

void canvas_tint_translucency(const canvas *c)
{
    for (int32_t y = 0; c->maps[MAP_TRANSLUCENCY] && y + 1 < (int32_t)c->height; y += 2)
        tint_row(texel_at(c, MAP_TRANSLUCENCY, 0, y), texel_at(c, MAP_COLOR, 0, y), c->width / 2);
}

bool canvas_paint(const canvas *c, pixel_rect cell, const stamp *stamps, uint32_t count,
                  arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    const int32_t width = max_i(cell.x1 - cell.x0, 1),
                  rows =
                      min_i(max_i(BAND_TEXELS / width & ~1, MIN_BAND_ROWS), cell.y1 - cell.y0 + 1) &
                      ~1;
    /* A row's last run reads on past its end. */
    size_t texels = (size_t)width * (size_t)rows + 2 * (size_t)RUN;
    size_t layers = c->maps[MAP_NORMAL] ? 2 : 1;
    for (uint32_t i = 0; layers == 2 && i < count; i++) layers += stamps[i].orm != NULL;
    band b = {.rect = cell, .colors = ARENA_NEW(scratch, f32x4, layers * texels)};
    vec2 *reaches = ARENA_NEW(scratch, vec2, count);
    if (!b.colors || !reaches) return false;
    for (uint32_t i = 0; i < count; i++) reaches[i] = stamp_reach(&stamps[i]);
    b.coords = layers > 1 ? b.colors + texels : NULL;
    b.orms = layers > 2 ? b.coords + texels : NULL;

    for (; b.rect.y0 < cell.y1; b.rect.y0 = b.rect.y1) {
        b.rect.y1 = min_i(b.rect.y0 + rows, cell.y1);
        memset(b.colors, 0, layers * texels * sizeof *b.colors);
        for (uint32_t i = 0; i < count; i++) {
            if (min_f(reaches[i].y, (float)b.rect.y1) >= max_f(reaches[i].x, (float)b.rect.y0))
                band_draw(&b, &stamps[i]);
        }
        store_colors(c, &b);
        if (b.coords) store_half_size_maps(c, &b);
    }
    arena_restore(scratch, mark);
    return true;
}
