/* A stamp is two triangles. Their spans are a few pixels long, and a loop over each would spend its
 * time on mispredicted branches. So a triangle's pixels are first listed, and each later step
 * (sampling a picture, blending a layer) is one loop over that list, with no branch in it. */
#include "texture/atlas/band.h"

#include "base/widest.h"

#define SHADOW_STRENGTH 0.5f
#define COLOR_LANES ((f32x4){1.0f, 1.0f, 1.0f, 0.0f})
#define SHADE_LANE ((f32x4){0.0f, 1.0f, 0.0f, 0.0f})
#define VEIN_OPACITY 1.6f      /* thinness lost where a picture is twice as red as its mean */
#define SCANNED_THINNESS 0.85f /* where an artist's map has its mean */
#define OVERLAP_LOSS 0.3f      /* and where one leaf lies on another */
#define GRAINY_AREA 0.05f

enum {
    GROUP = 8,   /* pixels that are worked out at once */
    STRIDE = 16, /* that are listed at once; most spans are shorter */
    BATCH = 256,
    ROOM = BATCH + 2 * STRIDE
};

/* Some pixels of one triangle. The arrays are filled up to a whole group. */
typedef struct pixel_list {
    int32_t count;
    int32_t places[ROOM];   /* indices into the band */
    float x[ROOM], y[ROOM]; /* from the triangle's first corner */
    float u[ROOM], v[ROOM];
} pixel_list;

/* What is the same all over a triangle. */
typedef struct face {
    const stamp *stamp;
    raster_gradient coords, tints;
    float uv_area; /* of one pixel */
} face;

ALWAYS_INLINE vec2 shadow_corner(const stamp *s, int corner)
{
    vec2 own = s->corners[corner], opposite = s->corners[corner ^ 2];
    return (vec2){own.x + 0.5f * s->penumbra * (own.x - opposite.x),
                  own.y + 0.5f * s->penumbra * (own.y - opposite.y) + s->shadow};
}

vec2 stamp_reach(const stamp *s)
{
    const vec2 *p = s->corners;
    float top = min_f(min_f(p[0].y, p[1].y), min_f(p[2].y, p[3].y)),
          bottom = max_f(max_f(p[0].y, p[1].y), max_f(p[2].y, p[3].y));
    float spread = 0.5f * s->penumbra * (bottom - top);
    return (vec2){top - spread, bottom + spread + s->shadow};
}

/* ---- Listing pixels ---- */

/* Lists a batch, starting with what is left of `span`. False if the triangle has no more. */
ALWAYS_INLINE bool list_pixels(pixel_list *restrict list, raster_triangle *t, raster_span *span)
{
    int32_t count = 0, width = t->clip.x1 - t->clip.x0;
    while (count < BATCH && (span->x0 < span->x1 || raster_next(t, span))) {
        int32_t first = (span->y - t->clip.y0) * width + span->x0 - t->clip.x0;
        for (int32_t i = 0; i < STRIDE; i += 4) {
            i32x4 places = (i32x4){0, 1, 2, 3} + i + first;
            memcpy(list->places + count + i, &places, sizeof places);
        }
        count += min_i(span->x1 - span->x0, STRIDE);
        span->x0 += STRIDE;
    }
    list->count = count;
    return count > 0;
}

/* A shadow falls only on what is already painted. */
ALWAYS_INLINE void keep_painted(pixel_list *restrict list, const band *b)
{
    int32_t kept = 0;
    for (int32_t first = 0; first < list->count; first += 64) {
        const int32_t *places = list->places + first;
        uint64_t painted = 0;
        for (int32_t i = min_i(list->count - first, 64); i-- > 0;)
            painted = 2 * painted + (((i32x4)b->colors[places[i]])[3] != 0);
        for (; painted; painted &= painted - 1)
            list->places[kept++] = places[__builtin_ctzll(painted)];
    }
    list->count = kept;
}

ALWAYS_INLINE void locate_pixels(pixel_list *restrict list, pixel_rect rect,
                                 const raster_gradient *coords)
{
    const float width = (float)(rect.x1 - rect.x0), per_width = 1.0f / width;
    const vec2 origin = {(float)rect.x0 + 0.5f - coords->corner.x,
                         (float)rect.y0 + 0.5f - coords->corner.y};
    const f32x4 at = coords->at_corner, per_x = coords->per_x, per_y = coords->per_y;
    memset(list->places + list->count, 0, GROUP * sizeof *list->places);
    for (ptrdiff_t group = 0; group < list->count; group += GROUP) {
#pragma GCC unroll 1
        for (ptrdiff_t i = group; i < group + GROUP; i++) {
            float place = (float)list->places[i],
                  row = (float)(int32_t)((place + 0.5f) * per_width);
            float x = list->x[i] = origin.x + (place - row * width),
                  y = list->y[i] = origin.y + row;
            list->u[i] = at[0] + per_x[0] * x + per_y[0] * y;
            list->v[i] = at[1] + per_x[1] * x + per_y[1] * y;
        }
    }
}

ALWAYS_INLINE f32x4 value_at(const raster_gradient *g, const pixel_list *list, ptrdiff_t i)
{
    return g->at_corner + g->per_x * list->x[i] + g->per_y * list->y[i];
}

/* As texture_sample does, for every pixel. `soft_width` is a stamp's `width`, or 0. */
ALWAYS_INLINE void sample(f32x4 *restrict out, const pixel_list *restrict list, const texture *t,
                          float uv_area, float soft_width)
{
    const texture_mip mip = *texture_mip_for(t, uv_area);
    const ptrdiff_t right = mip.width > 1, below = mip.height > 1 ? mip.width : 0;
    const int32_t last_column = max_i(mip.width - 2, 0), last_row = max_i(mip.height - 2, 0);
    const float width = (float)mip.width, height = (float)mip.height;
    const float at_edge = soft_width > 0.0f ? 0.5f : 1.0f,
                fullest = soft_width > 0.0f ? min_f(soft_width, 1.0f) : 1.0f, zero = unit_limits[0];
    int32_t firsts[ROOM];
    float weights[4][ROOM];
    for (ptrdiff_t group = 0; group < list->count; group += GROUP) {
#pragma GCC unroll 1
        for (ptrdiff_t i = group; i < group + GROUP; i++) {
            float x = clamp_f(list->u[i] * width - 0.5f, zero, width - 1.0f),
                  y = clamp_f(list->v[i] * height - 0.5f, zero, height - 1.0f);
            int32_t column = min_i((int32_t)x, last_column), row = min_i((int32_t)y, last_row);
            float fade =
                clamp_f((0.5f - fabsf(list->u[i] - 0.5f)) * soft_width + at_edge, zero, fullest);
            float across = x - (float)column, lower = fade * (y - (float)row), upper = fade - lower;
            firsts[i] = row * mip.width + column;
            weights[0][i] = upper - upper * across, weights[1][i] = upper * across;
            weights[2][i] = lower - lower * across, weights[3][i] = lower * across;
        }
    }
    for (int32_t i = 0; i < list->count; i++) {
        const f32x4 *p = mip.texels + firsts[i];
        out[i] = (p[0] * weights[0][i] + p[right] * weights[1][i]) +
                 (p[below] * weights[2][i] + p[below + right] * weights[3][i]);
    }
}

/* ---- Blending ---- */

ALWAYS_INLINE void blend_shadow(const band *b, const pixel_list *list, const face *f)
{
    f32x4 texels[ROOM], *colors = b->colors, *coords = b->coords;
    sample(texels, list, f->stamp->picture, f->uv_area * square(f->stamp->shadow), 0.0f);
    for (ptrdiff_t i = 0, count = list->count; i < count; i++) {
        int32_t at = list->places[i];
        f32x4 under = colors[at], alpha = f4_splat(texels[i][3]);
        colors[at] = under - under * (alpha * (COLOR_LANES * SHADOW_STRENGTH));
        if (coords) coords[at] += SHADE_LANE * alpha * (under[3] - coords[at]);
    }
}

ALWAYS_INLINE f32x4 mean_texel(const texture *t)
{
    return t->mips[t->mip_count - 1].texels[0];
}

/* How thin the picture is at each pixel, as a share of the stamp's thinness. */
ALWAYS_INLINE void find_thinness(float *restrict out, const pixel_list *list, const face *f,
                                 const f32x4 *texels)
{
    const stamp *s = f->stamp;
    if (s->translucency) {
        f32x4 own[ROOM], mean = mean_texel(s->translucency);
        sample(own, list, s->translucency, f->uv_area, 0.0f);
        for (int32_t i = 0; i < list->count; i++)
            out[i] = saturate(SCANNED_THINNESS * own[i][1] * mean[3] /
                              max_f(own[i][3] * mean[1], 1e-6f));
        return;
    }
    f32x4 mean = mean_texel(s->picture);
    float per_red = mean[3] / max_f(mean[0], 1e-4f);
    for (ptrdiff_t group = 0; group < list->count; group += GROUP) {
        const float *lanes = (const float *)(texels + group);
#pragma GCC unroll 1
        for (ptrdiff_t i = 0; i < GROUP; i++)
            out[group + i] =
                saturate(1.0f - VEIN_OPACITY * (lanes[4 * i] * per_red - lanes[4 * i + 3]));
    }
}

/* Comes before the colours, whose alpha says what was there already. */
ALWAYS_INLINE void blend_coords(const band *b, const pixel_list *list, const face *f,
                                const f32x4 *texels, bool has_relief)
{
    const stamp *s = f->stamp;
    const f32x4 relief_x = {0.0f, 0.0f, s->relief_x.x, s->relief_x.y},
                relief_y = {0.0f, 0.0f, s->relief_y.x, s->relief_y.y};
    const raster_gradient leans = f->coords;
    const float thinnest = s->thinness;
    float shares[ROOM];
    f32x4 slopes[ROOM], *coords = b->coords, *colors = b->colors;
    find_thinness(shares, list, f, texels);
    if (has_relief) sample(slopes, list, s->relief, f->uv_area, 0.0f);
    for (ptrdiff_t i = 0, count = list->count; i < count; i++) {
        int32_t at = list->places[i];
        f32x4 lean = value_at(&leans, list, i);
        if (has_relief) lean += relief_x * slopes[i][0] + relief_y * slopes[i][1];
        float thinness = thinnest * (1.0f - OVERLAP_LOSS * colors[at][3]) * shares[i];
        coords[at] =
            f4_lerp(coords[at], F4_SHUFFLE(((f32x4){thinness}), lean, 0, 1, 6, 7), texels[i][3]);
    }
}

ALWAYS_INLINE void blend_orms(const band *b, const pixel_list *list, const face *f,
                              const f32x4 *texels)
{
    for (int32_t i = 0; i < list->count; i++) b->orms[list->places[i]] *= 1.0f - texels[i][3];
    if (!f->stamp->orm) return;
    f32x4 own[ROOM];
    sample(own, list, f->stamp->orm, f->uv_area, 0.0f);
    for (int32_t i = 0; i < list->count; i++) {
        if (texels[i][3] > 0.0f) b->orms[list->places[i]] += own[i];
    }
}

ALWAYS_INLINE void blend_picture(const band *b, const pixel_list *list, const face *f)
{
    const stamp *s = f->stamp;
    const raster_gradient tints = f->tints;
    f32x4 texels[ROOM], *colors = b->colors;
    sample(texels, list, s->picture, f->uv_area, s->width);
    for (int32_t i = 0; i < GROUP; i++) texels[list->count + i] = f4_splat(0.0f);
    if (b->coords && s->relief) blend_coords(b, list, f, texels, true);
    if (b->coords && !s->relief) blend_coords(b, list, f, texels, false);
    if (b->orms) blend_orms(b, list, f, texels);
    for (ptrdiff_t i = 0, count = list->count; i < count; i++) {
        f32x4 *under = &colors[list->places[i]];
        *under = *under * (1.0f - f4_splat(texels[i][3])) + texels[i] * value_at(&tints, list, i);
    }
}

/* The triangle of corners 0, `second` and the next. */
WIDEST_KERNEL static void draw_triangle(const band *b, const stamp *s, int second, bool as_shadow)
{
    const int k[3] = {0, second, second + 1};
    vec2 p[3];
    for (int i = 0; i < 3; i++) p[i] = as_shadow ? shadow_corner(s, k[i]) : s->corners[k[i]];
    raster_triangle triangle;
    if (!raster_begin(&triangle, p, b->rect)) return;
    face f = {s, raster_interpolate(p, s->coords[0], s->coords[k[1]], s->coords[k[2]]),
              raster_interpolate(p, s->tints[0], s->tints[k[1]], s->tints[k[2]]), 0.0f};
    f.uv_area =
        fabsf(f.coords.per_x[0] * f.coords.per_y[1] - f.coords.per_x[1] * f.coords.per_y[0]);
    if (s->grainy) f.uv_area *= GRAINY_AREA;

    pixel_list list;
    for (raster_span span = {0}; list_pixels(&list, &triangle, &span);) {
        if (as_shadow) keep_painted(&list, b);
        locate_pixels(&list, b->rect, &f.coords);
        if (as_shadow)
            blend_shadow(b, &list, &f);
        else
            blend_picture(b, &list, &f);
    }
}

void band_draw(const band *b, const stamp *s)
{
    for (int second = 1; second <= 2 && s->shadow > 0.0f; second++)
        draw_triangle(b, s, second, true);
    for (int second = 1; second <= 2 && !s->shadow_only; second++)
        draw_triangle(b, s, second, false);
}
