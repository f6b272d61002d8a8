/* Composites stamps into a cell, a band of rows at a time.
 *
 * A band holds premultiplied linear colours and normals as floats. Each stamp that reaches it is
 * rasterised as two triangles: first its shadow, which darkens what is already there, and then its
 * picture. The band is then encoded as bytes into the canvas's maps. */
#include "texture/atlas/canvas.h"

#include "base/jobs.h"

#define SHADOW_STRENGTH 0.5f
#define COLOR_LANES ((f32x4){1.0f, 1.0f, 1.0f, 0.0f})
#define SHADE_LANE ((f32x4){0.0f, 1.0f, 0.0f, 0.0f})
#define VEIN_OPACITY 1.6f      /* thinness lost where a picture is twice as red as its mean */
#define SCANNED_THINNESS 0.85f /* where an artist's map has its mean */
#define OVERLAP_LOSS 0.3f      /* and where one leaf lies on another */
#define USUAL_THINNESS 220     /* as a byte, around the leaves, where mips mix it into them */
#define SHADE_OCCLUSION 0.3f   /* the colours already show the rest of a shadow */
#define BLADE_GLOSS 0.14f      /* how much smoother than a twig a thin blade is */
#define GLOW_GAIN 1.3f         /* of light that has come through a leaf over its sRGB colour */
#define GRAINY_AREA 0.05f
#define FAINTEST_ALPHA (1.0f / 255.0f)

/* Few enough that a band stays in the cache. Even, for the half-size normals. */
enum { BAND_ROWS = 32 };

enum { CLEARED_PARTS = 8 };

/* Premultiplied rows of one cell. */
typedef struct band {
    pixel_rect rect;
    f32x4 *colors;
    f32x4 *coords; /* thinness, shade from what lies over it, and the normal's x and y */
    f32x4 *orms;   /* of the stamps that have their own; NULL if none has */
} band;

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

typedef struct clear_job {
    const canvas *canvas;
    uint8_t color[4];
} clear_job;

/* Mostly the cost of touching fresh pages, which threads can share. */
static void clear_part(void *user, uint32_t part, uint32_t worker)
{
    (void)worker;
    const clear_job *job = user;
    const canvas *c = job->canvas;
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        uint8_t *pixels = c->maps[map], texel[4];
        if (!pixels) continue;
        memcpy(texel, map == MAP_COLOR ? job->color : map_formats[map].blank, 4);
        if (map == MAP_TRANSLUCENCY) texel[0] = USUAL_THINNESS;
        size_t divisor = map_formats[map].atlas_divisor,
               count = (c->width / divisor) * (c->height / divisor);
        for (size_t i = count * part / CLEARED_PARTS; i < count * (part + 1) / CLEARED_PARTS; i++)
            memcpy(pixels + 4 * i, texel, 4);
    }
}

void canvas_clear(const canvas *c, vec3 color, uint32_t threads)
{
    clear_job job = {
        c, {linear_to_byte(color.x), linear_to_byte(color.y), linear_to_byte(color.z), 0}};
    jobs_run(threads, CLEARED_PARTS, clear_part, &job);
}

void canvas_make_opaque(const canvas *c)
{
    for (size_t i = 0; i < (size_t)c->width * c->height; i++) c->maps[MAP_COLOR][4 * i + 3] = 255;
}

ALWAYS_INLINE vec2 shadow_corner(const stamp *s, int corner)
{
    vec2 own = s->corners[corner], opposite = s->corners[corner ^ 2];
    return (vec2){own.x + 0.5f * s->penumbra * (own.x - opposite.x),
                  own.y + 0.5f * s->penumbra * (own.y - opposite.y) + s->shadow};
}

static float own_thinness(const texture *t, float uv_area, f32x4 at)
{
    f32x4 texel = texture_sample(texture_mip_for(t, uv_area), at[0], at[1]),
          mean = t->mips[t->mip_count - 1].texels[0];
    return saturate(SCANNED_THINNESS * texel[1] * mean[3] / max_f(texel[3] * mean[1], 1e-6f));
}

ALWAYS_INLINE void draw_triangle(const band *b, const stamp *s, int first, bool as_shadow)
{
    const int k[3] = {0, first, first + 1};
    vec2 p[3];
    for (int i = 0; i < 3; i++) p[i] = as_shadow ? shadow_corner(s, k[i]) : s->corners[k[i]];
    raster_triangle triangle;
    if (!raster_begin(&triangle, p, b->rect)) return;
    raster_gradient coords = raster_interpolate(p, s->coords[0], s->coords[k[1]], s->coords[k[2]]);
    raster_gradient tints = raster_interpolate(p, s->tints[0], s->tints[k[1]], s->tints[k[2]]);
    float uv_area = fabsf(coords.per_x[0] * coords.per_y[1] - coords.per_x[1] * coords.per_y[0]);
    if (s->grainy) uv_area *= GRAINY_AREA;
    const texture_mip *mip =
        texture_mip_for(s->picture, as_shadow ? uv_area * square(s->shadow) : uv_area);
    const texture_mip *relief =
        s->relief && b->coords && !as_shadow ? texture_mip_for(s->relief, uv_area) : NULL;
    const f32x4 relief_x = {0.0f, 0.0f, s->relief_x.x, s->relief_x.y},
                relief_y = {0.0f, 0.0f, s->relief_y.x, s->relief_y.y};
    const float fullest = min_f(s->width, 1.0f);
    f32x4 mean = s->picture->mips[s->picture->mip_count - 1].texels[0];
    float per_red = mean[3] / max_f(mean[0], 1e-4f);

    for (raster_span span; raster_next(&triangle, &span);) {
        ptrdiff_t row = (ptrdiff_t)(span.y - b->rect.y0) * (b->rect.x1 - b->rect.x0) - b->rect.x0;
        f32x4 at = raster_value(&coords, span.x0, span.y),
              tint = raster_value(&tints, span.x0, span.y);
        for (int32_t x = span.x0; x < span.x1; x++, at += coords.per_x, tint += tints.per_x) {
            f32x4 *under = &b->colors[row + x];
            if (as_shadow && (*under)[3] == 0.0f) continue;
            f32x4 texel = texture_sample(mip, at[0], at[1]);
            if (texel[3] == 0.0f) continue;
            if (!as_shadow && fullest > 0.0f)
                texel *= clamp_f((0.5f - fabsf(at[0] - 0.5f)) * s->width + 0.5f, 0.0f, fullest);
            float alpha = texel[3];
            if (as_shadow) {
                *under -= *under * COLOR_LANES * (SHADOW_STRENGTH * alpha);
                if (b->coords)
                    b->coords[row + x] += SHADE_LANE * alpha * ((*under)[3] - b->coords[row + x]);
                continue;
            }
            float covered = (*under)[3];
            *under = *under * (1.0f - alpha) + texel * tint;
            if (!b->coords) continue;
            f32x4 lean = at;
            if (relief) {
                f32x4 slope = texture_sample(relief, at[0], at[1]);
                lean += relief_x * slope[0] + relief_y * slope[1];
            }
            float thinness =
                s->thinness * (1.0f - OVERLAP_LOSS * covered) *
                (s->translucency ? own_thinness(s->translucency, uv_area, at)
                                 : saturate(1.0f - VEIN_OPACITY * (texel[0] * per_red - alpha)));
            if (b->orms) {
                b->orms[row + x] *= 1.0f - alpha;
                if (s->orm)
                    b->orms[row + x] +=
                        texture_sample(texture_mip_for(s->orm, uv_area), at[0], at[1]);
            }
            lean = F4_SHUFFLE(((f32x4){thinness}), lean, 0, 1, 6, 7);
            b->coords[row + x] = f4_lerp(b->coords[row + x], lean, alpha);
        }
    }
}

WIDE_KERNEL static void draw_stamps(const band *b, const stamp *stamps, uint32_t count)
{
    for (const stamp *s = stamps; s < stamps + count; s++) {
        const vec2 *p = s->corners;
        float top = min_f(min_f(p[0].y, p[1].y), min_f(p[2].y, p[3].y)),
              bottom = max_f(max_f(p[0].y, p[1].y), max_f(p[2].y, p[3].y));
        float spread = 0.5f * s->penumbra * (bottom - top);
        if (bottom + spread + s->shadow < (float)b->rect.y0 || top - spread > (float)b->rect.y1)
            continue;
        for (int first = 1; first <= 2 && s->shadow > 0.0f; first++)
            draw_triangle(b, s, first, true);
        for (int first = 1; first <= 2 && !s->shadow_only; first++)
            draw_triangle(b, s, first, false);
    }
}

static void store_colors(const canvas *c, const band *b)
{
    const f32x4 *from = b->colors;
    for (int32_t y = b->rect.y0; y < b->rect.y1; y++) {
        uint8_t *to = c->maps[MAP_COLOR] + 4 * ((size_t)y * c->width + (size_t)b->rect.x0);
        for (int32_t x = b->rect.x0; x < b->rect.x1; x++, from++, to += 4) {
            float alpha = (*from)[3];
            if (alpha < FAINTEST_ALPHA) continue;
            f32x4 color = srgb_encode4(*from * (1.0f / alpha));
            color[3] = min_f(alpha, 1.0f);
            u8x4 bytes = __builtin_convertvector(
                __builtin_convertvector(color * 255.0f + 0.5f, i32x4), u8x4);
            memcpy(to, &bytes, 4);
        }
    }
}

ALWAYS_INLINE f32x4 block_mean(const f32x4 *from, ptrdiff_t width)
{
    return ((from[0] + from[1]) + (from[width] + from[width + 1])) * 0.25f;
}

static void store_half_size_maps(const canvas *c, const band *b)
{
    ptrdiff_t width = b->rect.x1 - b->rect.x0;
    for (int32_t y = b->rect.y0; y < b->rect.y1; y += 2) {
        ptrdiff_t from = (y - b->rect.y0) * width;
        size_t to = 4 * ((size_t)(y / 2) * (c->width / 2) + (size_t)(b->rect.x0 / 2));
        for (ptrdiff_t x = 0; x < width; x += 2, to += 4) {
            float alpha = block_mean(b->colors + from + x, width)[3];
            if (alpha < FAINTEST_ALPHA) continue;
            f32x4 mean = block_mean(b->coords + from + x, width);
            float thinness = mean[0] / alpha, shade = mean[1] / alpha;
            map_store_normal(c->maps[MAP_NORMAL] + to, mean[2], mean[3]);
            float roughness = 1.0f - BLADE_GLOSS * thinness;
            if (b->orms) {
                f32x4 own = block_mean(b->orms + from + x, width) * (1.0f / alpha);
                roughness = own[1] + roughness * saturate(1.0f - own[3]);
            }
            if (c->maps[MAP_ORM])
                map_store_orm(c->maps[MAP_ORM] + to, 1.0f - SHADE_OCCLUSION * shade, roughness);
            if (c->maps[MAP_TRANSLUCENCY]) /* its root, as it will multiply sRGB */
                c->maps[MAP_TRANSLUCENCY][to] = unit_to_byte(sqrtf(thinness));
        }
    }
}

/* Light passes through more pigment than reflects it, so its colour is deeper, and has less blue.
 */
WIDE_KERNEL static void tint_row(uint8_t *restrict texels, const uint8_t *colors, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        const uint8_t *own = colors + 8 * x;
        vec3 color = v3(own[0], own[1], 0.85f * (float)own[2]);
        float deepen = 0.3f / max_f(max_f(color.x, color.y), max_f(color.z, 1.0f));
        color = v3_scale(v3_mul(color, v3_step(v3(0.7f, 0.7f, 0.7f), color, deepen)),
                         GLOW_GAIN / (255.0f * 255.0f) * (float)texels[4 * x]);
        texels[4 * x] = unit_to_byte(color.x);
        texels[4 * x + 1] = unit_to_byte(color.y);
        texels[4 * x + 2] = unit_to_byte(color.z);
        texels[4 * x + 3] = 255;
    }
}

void canvas_tint_translucency(const canvas *c)
{
    size_t width = c->width / 2;
    for (size_t y = 0; c->maps[MAP_TRANSLUCENCY] && y < c->height / 2; y++)
        tint_row(c->maps[MAP_TRANSLUCENCY] + 4 * y * width, c->maps[MAP_COLOR] + 8 * y * c->width,
                 width);
}

bool canvas_paint(const canvas *c, pixel_rect cell, const stamp *stamps, uint32_t count,
                  arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    size_t texels = (size_t)(cell.x1 - cell.x0) * BAND_ROWS;
    size_t layers = c->maps[MAP_NORMAL] ? 2 : 1;
    for (uint32_t i = 0; layers == 2 && i < count; i++) layers += stamps[i].orm != NULL;
    band b = {.rect = cell, .colors = ARENA_NEW(scratch, f32x4, layers * texels)};
    if (!b.colors) return false;
    b.coords = layers > 1 ? b.colors + texels : NULL;
    b.orms = layers > 2 ? b.coords + texels : NULL;

    for (; b.rect.y0 < cell.y1; b.rect.y0 = b.rect.y1) {
        b.rect.y1 = min_i(b.rect.y0 + BAND_ROWS, cell.y1);
        memset(b.colors, 0, layers * texels * sizeof *b.colors);
        draw_stamps(&b, stamps, count);
        store_colors(c, &b);
        if (b.coords) store_half_size_maps(c, &b);
    }
    arena_restore(scratch, mark);
    return true;
}
