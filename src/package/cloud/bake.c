/* Paints a cloud's planes, and then tints their soft pictures and cuts them, so that in a few
 * views the cloud has the plant's colour and covers as much. */
#include "package/cloud/cloud.h"
#include "texture/atlas/cutout.h"
#include "texture/atlas/mips.h"

#define VIEW_ELEVATION 0.35f /* radians: ground cover is seen from a little above */
#define VIEW_MARGIN 1.15f
#define MAX_TINT 1.5f

enum { SAMPLES = 2 }; /* along a texel */
enum { VIEWS = 5, VIEW_SIDE = 160, MIN_KEPT_MIP = 32 };
enum { LOWEST_THRESHOLD = 16, HIGHEST_THRESHOLD = 200 };

typedef struct sample {
    f32x4 color; /* of the nearest thing; its alpha is 0 if there is none */
    float depth;
    float peak; /* the highest alpha of anything there */
} sample;

/* An orthographic picture. */
typedef struct film {
    vec3 corner, right, down; /* the last two are in samples for each metre */
    int32_t width, height;
    sample *samples;
} film;

static bool film_begin(film *f, const cloud_plane *frame, int32_t width, int32_t height,
                       arena *memory)
{
    *f = (film){frame->corner,
                v3_scale(frame->right, (float)width / v3_dot(frame->right, frame->right)),
                v3_scale(frame->down, (float)height / v3_dot(frame->down, frame->down)),
                width,
                height,
                ARENA_ZERO(memory, sample, (size_t)width * (size_t)height)};
    return f->samples;
}

/* Bark repeats, and an atlas never leaves the unit square. */
static f32x4 texel_at(const texture_mip *mip, f32x4 at)
{
    return mip ? texture_sample(mip, fract(at[0]), fract(at[1])) : f4_splat(1.0f);
}

static void film_draw(const film *f, const facet *t)
{
    vec3 toward = v3_unit(v3_cross(v3_unit(f->down), v3_unit(f->right)));
    vec2 p[3];
    f32x4 at[3];
    for (int i = 0; i < 3; i++) {
        vec3 offset = v3_sub(t->corners[i], f->corner);
        p[i] = (vec2){v3_dot(offset, f->right), v3_dot(offset, f->down)};
        at[i] = (f32x4){t->uvs[i].x, t->uvs[i].y, v3_dot(offset, toward)};
    }
    raster_triangle triangle;
    if (!raster_begin(&triangle, p, (pixel_rect){0, 0, f->width, f->height})) return;
    raster_gradient places = raster_interpolate(p, at[0], at[1], at[2]);
    raster_gradient colors = raster_interpolate(p, t->colors[0], t->colors[1], t->colors[2]);
    const texture *picture = &t->look->picture;
    const texture_mip *mip =
        picture->mip_count ? texture_mip_for(picture, fabsf(raster_area(t->uvs) / raster_area(p)))
                           : NULL;
    for (raster_span span; raster_next(&triangle, &span);) {
        for (int32_t x = span.x0; x < span.x1; x++) {
            sample *s = &f->samples[(ptrdiff_t)span.y * f->width + x];
            f32x4 place = raster_value(&places, x, span.y), texel = texel_at(mip, place);
            s->peak = max_f(s->peak, texel[3]);
            if (texel[3] <= t->look->cutoff || (s->color[3] > 0.0f && place[2] <= s->depth))
                continue;
            s->color = texel * (1.0f / texel[3]) * raster_value(&colors, x, span.y);
            s->color[3] = 1.0f;
            s->depth = place[2];
        }
    }
}

static void develop(const film *f, const canvas *c, int32_t left, int32_t top)
{
    for (int32_t y = 0; y < f->height / SAMPLES; y++) {
        for (int32_t x = 0; x < f->width / SAMPLES; x++) {
            const sample *first = f->samples + SAMPLES * ((ptrdiff_t)y * f->width + x);
            f32x4 sum = {0};
            for (int i = 0; i < SAMPLES * SAMPLES; i++)
                sum += first[i / SAMPLES * f->width + i % SAMPLES].color;
            if (sum[3] == 0.0f) continue;
            uint8_t *texel =
                c->maps[MAP_COLOR] + 4 * ((size_t)(top + y) * c->width + (size_t)(left + x));
            for (int i = 0; i < 3; i++) texel[i] = linear_to_byte(sum[i] / sum[3]);
            texel[3] = unit_to_byte(sum[3] / (SAMPLES * SAMPLES));
        }
    }
}

static bool paint_plane(const cloud *c, const cloud_plane *p, const canvas *to, arena *scratch)
{
    float side = (float)to->width;
    int32_t left = round_i(side * p->cell.u), top = round_i(side * p->cell.v);
    int32_t right = round_i(side * (p->cell.u + p->cell.width)),
            bottom = round_i(side * (p->cell.v + p->cell.height));
    if (right <= left || bottom <= top) return true;
    arena_mark mark = arena_save(scratch);
    film f;
    if (!film_begin(&f, p, SAMPLES * (right - left), SAMPLES * (bottom - top), scratch))
        return false;
    for (uint32_t i = 0; i < p->member_count; i++) film_draw(&f, &c->source->facets[p->members[i]]);
    develop(&f, to, left, top);
    arena_restore(scratch, mark);
    return true;
}

static cloud_plane view_of(box3 bounds, int index)
{
    float azimuth = PI * ((float)index + 0.5f) / VIEWS;
    float size = VIEW_MARGIN * v3_length(box3_size(bounds));
    vec3 right = v3(cos_f(azimuth), 0.0f, -sin_f(azimuth));
    vec3 down = v3_turn(v3(0.0f, -1.0f, 0.0f), v3_cross(right, VEC3_UP), VIEW_ELEVATION);
    return (cloud_plane){v3_step(box3_center(bounds), v3_add(right, down), -0.5f * size),
                         .right = v3_scale(right, size), .down = v3_scale(down, size)};
}

static void draw_planes(const film *f, const cloud *c, const facet_look *look)
{
    const f32x4 white = f4_splat(1.0f);
    for (const cloud_plane *p = c->planes; p < c->planes + c->plane_count; p++) {
        vec3 corners[4];
        vec2 uvs[4];
        plane_corners(p, corners, uvs);
        for (int i = 1; i <= 2; i++)
            film_draw(f, &(facet){{corners[0], corners[i], corners[i + 1]},
                                  {uvs[0], uvs[i], uvs[i + 1]},
                                  {white, white, white},
                                  .look = look});
    }
}

/* The plant and its cloud, summed over the views. */
typedef struct comparison {
    f32x4 plant, planes; /* colours; the last lane counts the covered samples */
    alpha_counts alphas; /* of the planes */
} comparison;

static bool compare(comparison *sums, const cloud *c, const canvas *painted, arena *scratch)
{
    facet_look look = {.cutoff = CUTOUT_EDGE};
    if (!texture_from_pixels(&look.picture, painted->maps[MAP_COLOR], painted->width,
                             painted->height, true, painted->width, scratch))
        return false;
    look.picture.mip_count = 1; /* the cut is made at full size */
    for (int view = 0; view < VIEWS; view++) {
        const cloud_plane frame = view_of(c->source->bounds, view);
        arena_mark mark = arena_save(scratch);
        film whole, flat;
        if (!film_begin(&whole, &frame, VIEW_SIDE, VIEW_SIDE, scratch) ||
            !film_begin(&flat, &frame, VIEW_SIDE, VIEW_SIDE, scratch))
            return false;
        for (uint32_t i = 0; i < c->source->count; i++) film_draw(&whole, &c->source->facets[i]);
        draw_planes(&flat, c, &look);
        for (int i = 0; i < VIEW_SIDE * VIEW_SIDE; i++) {
            sums->plant += whole.samples[i].color;
            sums->planes += flat.samples[i].color;
            sums->alphas.of[unit_to_byte(flat.samples[i].peak)]++;
        }
        arena_restore(scratch, mark);
    }
    return true;
}

static vec3 tint_to_match(const comparison *sums)
{
    const f32x4 little = f4_splat(1e-3f), plant = sums->plant + little,
                planes = sums->planes + little;
    f32x4 tint = plant * planes[3] / (planes * plant[3]);
    tint = f4_min(f4_max(tint, f4_splat(1.0f / MAX_TINT)), f4_splat(MAX_TINT));
    return v3(tint[0], tint[1], tint[2]);
}

bool cloud_bake(const cloud *c, uint32_t side, midori_image *image, float *cutoff, arena *memory,
                arena *scratch)
{
    const vec3 leaf_green = {0.06f, 0.16f, 0.025f};
    const canvas to = {{[MAP_COLOR] = map_begin(image, MAP_COLOR, side, side, memory)}, side, side};
    if (!image->pixels) return false;
    image->has_alpha = true;
    canvas_clear(&to, leaf_green);
    for (uint32_t i = 0; i < c->plane_count; i++) {
        if (!paint_plane(c, &c->planes[i], &to, scratch)) return false;
    }
    comparison sums = {0};
    if (!compare(&sums, c, &to, scratch)) return false;
    uint32_t threshold =
        clamp_u(alpha_reached_by(&sums.alphas, sums.plant[3]), LOWEST_THRESHOLD, HIGHEST_THRESHOLD);
    const pixel_rect whole = {0, 0, (int32_t)side, (int32_t)side};
    cutout_tint(&to, whole, tint_to_match(&sums));
    cutout_sharpen(&to, whole, threshold, 1.0f);
    return cutout_bleed(&to, whole, scratch) &&
           mips_keep_area(&to, &whole, 1, min_u(MIN_KEPT_MIP, side / 2), false, cutoff, scratch);
}
