/* Colours a style's surface and turns its heights into normals, a band of rows at a time. Colours
 * are mixed in sRGB, as a painter would, which also spares encoding each texel. */
#include "texture/bark/bark.h"

#include "base/arena.h"
#include "base/color.h"
#include "base/jobs.h"
#include "texture/bark/styles.h"

enum {
    BAND_ROWS = 64,
    MIN_SAMPLES = 256, /* along a side: fewer would alias the cracks */
    PROBE_ROWS = 61
};

#define NORMAL_STRENGTH 0.8f

typedef struct color_run {
    texel_run red, green, blue;
} color_run;

typedef struct bark_painter {
    const bark_design *design;
    uint32_t side;
    vec3 gain;      /* brings the mean to the design's colour */
    float *heights; /* three rows for each worker */
    uint8_t *albedo, *normal;
} bark_painter;

ALWAYS_INLINE void blend_texel(color_run *run, int i, vec3 color, float share)
{
    run->red.at[i] = lerp(run->red.at[i], color.x, share);
    run->green.at[i] = lerp(run->green.at[i], color.y, share);
    run->blue.at[i] = lerp(run->blue.at[i], color.z, share);
}

WIDE_KERNEL static void color_surface(color_run *restrict out, const bark_design *design, vec3 gain,
                                      const bark_surface *s, const bark_place *place)
{
    vec3 base = design->color;
    float level = luminance(base);
    vec3 weathered = v3_lerp(base, v3_scale(v3(1.04f, 1.02f, 0.97f), level), 0.75f);
    vec3 fresh = v3_mul(base, v3(1.08f, 0.96f, 0.82f));
    vec3 lichen = v3_scale(v3(0.95f, 1.04f, 0.86f), lerp(level, 0.75f, 0.3f));

    for (int i = 0; i < BARK_RUN; i++) {
        float warmth = s->warmth.at[i];
        vec3 color = v3_lerp(v3_lerp(base, weathered, saturate(-warmth)), fresh, saturate(warmth));
        out->red.at[i] = color.x * gain.x;
        out->green.at[i] = color.y * gain.y;
        out->blue.at[i] = color.z * gain.z;
    }
    uint32_t patches = min_u(design->patch_color_count, MAX_PATCH_COLORS);
    for (uint32_t patch = 0; patch < patches; patch++) {
        vec3 color = design->patch_colors[patch];
        for (int i = 0; i < BARK_RUN; i++) {
            int32_t picked = (int32_t)(s->pick.at[i] * 0.999f * (float)patches);
            float share = s->patch.at[i];
            blend_texel(out, i, color, picked == (int32_t)patch ? share : 0.0f);
        }
    }
    texel_run damp = field_noise(place, (lattice){6, 3}, 1, 0.0f);
    for (int i = 0; i < BARK_RUN; i++) {
        blend_texel(out, i, lichen,
                    0.6f * saturate(s->lichen.at[i] * (0.9f * damp.at[i] + 0.6f) - 0.4f));
        float tone = s->tone.at[i] * (1.0f + 0.04f * damp.at[i]);
        out->red.at[i] *= tone, out->green.at[i] *= tone, out->blue.at[i] *= tone;
    }
}

/* A run of texels from column `x` of an image of `side`. */
ALWAYS_INLINE void place_run(bark_place *place, const bark_design *design, uint32_t side,
                             uint32_t x, float v)
{
    place->row = v;
    place->seed = (uint32_t)key_for(design->key, 0);
    place->finest = (int32_t)(side * 3 / 5);
    float step = 1.0f / (float)side;
    for (int i = 0; i < BARK_RUN; i++) {
        place->u.at[i] = min_f(((float)((int32_t)x + i) + 0.5f) * step, 1.0f);
        place->v.at[i] = v;
    }
}

/* Young bark has not yet cracked. Styles that never crack keep their pattern. */
static void surface_at(bark_surface *out, const bark_design *design, const bark_place *place)
{
    bark_style style = design->style;
    bark_surface_at(out, style, place);
    bool cracks = style == BARK_FURROWED || style == BARK_PLATED || style == BARK_STRINGY ||
                  style == BARK_TESSELLATED || style == BARK_SCALY || style == BARK_PATCHY;
    if (design->youth <= 0.0f || !cracks) return;
    bark_surface young;
    bark_surface_at(&young, BARK_SMOOTH, place);
    for (int i = 0; i < BARK_RUN; i++) {
        out->height.at[i] = lerp(out->height.at[i], young.height.at[i], design->youth);
        out->tone.at[i] = lerp(out->tone.at[i], young.tone.at[i], design->youth);
        out->warmth.at[i] = lerp(out->warmth.at[i], young.warmth.at[i], design->youth);
        out->lichen.at[i] *= 1.0f - design->youth;
    }
}

/* Measures the mean, in linear light and without patch colours, on a lattice of samples. */
static vec3 find_gain(const bark_design *design)
{
    bark_design plain = *design;
    plain.patch_color_count = 0;
    vec3 sum = {0};
    for (int row = 0; row < PROBE_ROWS; row++) {
        bark_place place;
        place_run(&place, design, 2 * MIN_SAMPLES, 0, ((float)row + 0.5f) / PROBE_ROWS);
        for (int i = 0; i < BARK_RUN; i++)
            place.u.at[i] = ((float)i + fract((float)row * 0.618034f)) / BARK_RUN;
        bark_surface surface;
        color_run colors;
        surface_at(&surface, design, &place);
        color_surface(&colors, &plain, v3(1.0f, 1.0f, 1.0f), &surface, &place);
        for (int i = 0; i < BARK_RUN; i++) {
            vec3 color = v3(colors.red.at[i], colors.green.at[i], colors.blue.at[i]);
            sum = v3_add(sum, v3_mul(color, color)); /* squares are near enough to linear light */
        }
    }
    sum = v3_max(v3_scale(sum, 1.0f / (PROBE_ROWS * BARK_RUN)), v3(1e-6f, 1e-6f, 1e-6f));
    return v3_mul(design->color, v3(1.0f / sqrtf(sum.x), 1.0f / sqrtf(sum.y), 1.0f / sqrtf(sum.z)));
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "texels are packed red first");

/* As one word, which vectorises far better than four bytes. */
ALWAYS_INLINE void store_texel(uint8_t *texel, float red, float green, float blue)
{
    uint32_t word = 0xFF000000u | (uint32_t)(int32_t)(saturate(red) * 255.0f + 0.5f) |
                    (uint32_t)(int32_t)(saturate(green) * 255.0f + 0.5f) << 8 |
                    (uint32_t)(int32_t)(saturate(blue) * 255.0f + 0.5f) << 16;
    memcpy(texel, &word, sizeof word);
}

/* Fills `heights`, with one texel more at either end, and `albedo` unless it is NULL. */
WIDE_KERNEL static void paint_row(const bark_painter *p, int32_t y, float *heights, uint8_t *albedo)
{
    uint32_t side = p->side, row = (uint32_t)wrap_index(y, (int32_t)side);
    for (uint32_t x = 0; x < side; x += BARK_RUN) {
        bark_place place;
        place_run(&place, p->design, side, x, ((float)row + 0.5f) / (float)side);
        size_t count = min_u(BARK_RUN, side - x);
        bark_surface surface;
        surface_at(&surface, p->design, &place);
        memcpy(heights + 1 + x, surface.height.at, count * sizeof *heights);
        if (!albedo) continue;

        color_run colors;
        uint8_t texels[BARK_RUN][4];
        color_surface(&colors, p->design, p->gain, &surface, &place);
        for (int i = 0; i < BARK_RUN; i++)
            store_texel(texels[i], colors.red.at[i], colors.green.at[i], colors.blue.at[i]);
        memcpy(albedo + 4 * (size_t)x, texels, 4 * count);
    }
    heights[0] = heights[side];
    heights[side + 1] = heights[1];
}

WIDE_KERNEL static void normal_row(uint8_t *restrict normal, const float *above, const float *here,
                                   const float *below, size_t side)
{
    float slope = NORMAL_STRENGTH * (float)side / 2000.0f; /* two texels, in millimetres */
    for (size_t x = 0; x < side; x++) {
        float right = (here[x] - here[x + 2]) * slope, up = (below[x + 1] - above[x + 1]) * slope;
        float half = 0.5f / sqrtf(right * right + up * up + 1.0f);
        store_texel(normal + 4 * x, 0.5f + right * half, 0.5f + up * half, 0.5f + half);
    }
}

static void paint_band(void *user, uint32_t band, uint32_t worker)
{
    const bark_painter *p = user;
    size_t stride = p->side + 2, row_bytes = 4 * (size_t)p->side;
    float *above = p->heights + 3 * stride * worker, *here = above + stride, *below = here + stride;
    int32_t first = (int32_t)band * BAND_ROWS, end = min_i(first + BAND_ROWS, (int32_t)p->side);

    paint_row(p, first - 1, above, NULL);
    paint_row(p, first, here, p->albedo + row_bytes * (size_t)first);
    for (int32_t y = first; y < end; y++) {
        paint_row(p, y + 1, below, y + 1 < end ? p->albedo + row_bytes * (size_t)(y + 1) : NULL);
        normal_row(p->normal + row_bytes * (size_t)y, above, here, below, p->side);
        float *spare = above;
        above = here, here = below, below = spare;
    }
}

/* The root mean square of each block of colours, or the direction of each block of normals. */
static void shrink(uint8_t *to, uint32_t side, const uint8_t *from, uint32_t factor, bool normals)
{
    for (size_t texel = 0; texel < (size_t)side * side; texel++) {
        vec3 sum = {0};
        for (size_t i = 0; i < (size_t)factor * factor; i++) {
            size_t x = texel % side * factor + i % factor, y = texel / side * factor + i / factor;
            const uint8_t *p = from + 4 * (y * side * factor + x);
            vec3 value = v3_scale(v3(p[0], p[1], p[2]), 1.0f / 255);
            sum = v3_add(sum, normals ? v3_sub(value, v3(0.5f, 0.5f, 0.5f)) : v3_mul(value, value));
        }
        vec3 mean =
            normals ? v3_step(v3(0.5f, 0.5f, 0.5f), v3_unit(sum), 0.5f)
                    : v3_scale(v3(sqrtf(sum.x), sqrtf(sum.y), sqrtf(sum.z)), 1.0f / (float)factor);
        store_texel(to + 4 * texel, mean.x, mean.y, mean.z);
    }
}

bool bark_paint(const bark_design *design, uint32_t side, uint32_t threads,
                uint8_t *const maps[MAP_COUNT])
{
    uint8_t *albedo = maps[MAP_COLOR], *normal = maps[MAP_NORMAL];
    uint32_t factor = (MIN_SAMPLES + side - 1) / side;
    bark_painter p = {.design = design, .side = side * factor, .gain = find_gain(design)};
    uint32_t bands = (p.side + BAND_ROWS - 1) / BAND_ROWS, workers = jobs_workers(threads, bands);

    arena scratch = {0};
    p.heights = ARENA_NEW(&scratch, float, 3 * ((size_t)p.side + 2) * workers);
    p.albedo = factor > 1 ? arena_push(&scratch, (size_t)p.side * p.side, 4) : albedo;
    p.normal = factor > 1 ? arena_push(&scratch, (size_t)p.side * p.side, 4) : normal;
    bool ok = !scratch.failed;
    if (ok) jobs_run(workers, bands, paint_band, &p);
    if (ok && factor > 1) {
        shrink(albedo, side, p.albedo, factor, false);
        shrink(normal, side, p.normal, factor, true);
    }
    arena_free(&scratch);
    return ok;
}
