#include "picture.h"

#include "geometry/texture.h"

#include <stdlib.h>

#define EDGE_ON 0.35f /* the cosine between a normal and the view */

enum { NEAR_SIDE = 320, FAR_SIDE = 96, CELLS = 16, VIEWS = 6, MAX_IMAGES = 24 };

typedef struct studio {
    const midori_asset *asset;
    texture textures[MAX_IMAGES];
    vec3 center;
    float span;
    f32x4 *pixels; /* colour, and nearness above 0 where covered */
    bool *faced;   /* for each pixel: something that is not nearly edge-on covers it */
} studio;

typedef struct shot {
    int32_t side;
    bool mips;
    vec3 right, down, toward;
    float cells[CELLS * CELLS];
    float covered, slivers, fragments;
    vec3 color;
} shot;

static f32x4 nearest_texel(const texture_mip *mip, float u, float v)
{
    if (!mip->texels) abort();
    int32_t x = min_i((int32_t)(fract(u) * (float)mip->width), mip->width - 1);
    int32_t y = min_i((int32_t)(fract(v) * (float)mip->height), mip->height - 1);
    return mip->texels[y * mip->width + x];
}

static void draw_triangle(const studio *s, shot *view, const midori_level *level,
                          const midori_material *material, const uint32_t *corners)
{
    vec2 p[3];
    vec3 points[3];
    f32x4 places[3], colors[3];
    for (int i = 0; i < 3; i++) {
        size_t n = corners[i];
        const float *xyz = level->positions + 3 * n;
        vec3 at = points[i] =
            v3_scale(v3_sub(v3(xyz[0], xyz[1], xyz[2]), s->center), 1.0f / s->span);
        p[i] = (vec2){(0.5f + v3_dot(at, view->right)) * (float)view->side,
                      (0.5f + v3_dot(at, view->down)) * (float)view->side};
        places[i] =
            (f32x4){level->uv[0][2 * n], level->uv[0][2 * n + 1], 9.0f + v3_dot(at, view->toward)};
        colors[i] = f4_load(level->colors + 4 * n) *
                    (f32x4){material->color[0], material->color[1], material->color[2], 1.0f};
    }
    raster_triangle triangle;
    if ((raster_area(p) > 0.0f && !material->double_sided) ||
        !raster_begin(&triangle, p, (pixel_rect){0, 0, view->side, view->side}))
        return;
    raster_gradient place = raster_interpolate(p, places[0], places[1], places[2]);
    raster_gradient color = raster_interpolate(p, colors[0], colors[1], colors[2]);
    float uv_area = fabsf(place.per_x[0] * place.per_y[1] - place.per_x[1] * place.per_y[0]);
    const texture_mip *mip = material->color_image == MIDORI_NO_IMAGE
                                 ? NULL
                                 : texture_mip_for(&s->textures[material->color_image],
                                                   view->mips ? 1.25f * uv_area : 0.0f);

    vec3 normal = v3_unit(v3_cross(v3_sub(points[1], points[0]), v3_sub(points[2], points[0])));
    bool faces = fabsf(v3_dot(normal, view->toward)) > EDGE_ON;
    for (raster_span span; raster_next(&triangle, &span);) {
        for (int32_t x = span.x0; x < span.x1; x++) {
            view->fragments++;
            f32x4 at = raster_value(&place, x, span.y),
                  *pixel = &s->pixels[span.y * view->side + x];
            bool *faced = &s->faced[span.y * view->side + x];
            if (at[2] <= (*pixel)[3] && *faced) continue;
            f32x4 texel = mip ? nearest_texel(mip, at[0], at[1]) : f4_splat(1.0f);
            if (texel[3] < material->alpha_cutoff) continue;
            *faced |= faces;
            if (at[2] <= (*pixel)[3]) continue;
            *pixel = texel / max_f(texel[3], 1e-3f) * raster_value(&color, x, span.y);
            (*pixel)[3] = at[2];
        }
    }
}

static shot shoot(const studio *s, const midori_level *level, float azimuth, float elevation,
                  bool far)
{
    shot view = {.side = far ? FAR_SIDE : NEAR_SIDE,
                 .mips = far,
                 .right = {cos_f(azimuth), 0.0f, -sin_f(azimuth)}};
    view.toward = v3_turn(v3_cross(view.right, VEC3_UP), VEC3_UP, elevation);
    view.down = v3_cross(view.right, view.toward);
    memset(s->pixels, 0, sizeof *s->pixels * (size_t)(view.side * view.side));
    memset(s->faced, 0, sizeof *s->faced * (size_t)(view.side * view.side));
    for (const midori_submesh *m = level->submeshes; m < level->submeshes + level->submesh_count;
         m++) {
        for (uint32_t i = 0; i < m->index_count; i += 3) {
            draw_triangle(s, &view, level, midori_asset_material(s->asset, m->material),
                          level->indices + m->first_index + i);
        }
    }
    for (int32_t i = 0; i < view.side * view.side; i++) {
        if (s->pixels[i][3] == 0.0f) continue;
        view.covered++;
        view.slivers += s->faced[i] ? 0.0f : 1.0f;
        view.cells[i / view.side * CELLS / view.side * CELLS + i % view.side * CELLS / view.side]++;
        view.color = v3_add(view.color, v3(s->pixels[i][0], s->pixels[i][1], s->pixels[i][2]));
    }
    return view;
}

static void set_up(studio *s, arena *memory)
{
    const midori_image *image;
    for (uint32_t i = 0; (image = midori_asset_image(s->asset, i)); i++) {
        if (!image->is_normal_map &&
            !texture_from_pixels(&s->textures[i], image->pixels, image->width, image->height, true,
                                 4096, memory))
            abort();
    }
    const midori_level *finest = midori_asset_level(s->asset, 0);
    box3 box = BOX3_EMPTY;
    for (const float *p = finest->positions;
         p < finest->positions + 3 * (size_t)finest->vertex_count; p += 3)
        box = box3_add(box, v3(p[0], p[1], p[2]));
    vec3 size = box3_size(box);
    s->center = box3_center(box);
    s->span = 1.2f * max_f(size.y, max_f(size.x, size.z));
    s->pixels = ARENA_NEW(memory, f32x4, (size_t)NEAR_SIDE * NEAR_SIDE);
    s->faced = ARENA_NEW(memory, bool, (size_t)NEAR_SIDE *NEAR_SIDE);
    if (!s->pixels || !s->faced) abort();
}

/* Adds to the area that both pictures cover (x), and that either does (y). */
static void add_overlap(vec2 *overlap, const shot *a, const shot *b)
{
    for (int c = 0; c < CELLS * CELLS; c++) {
        overlap->x += min_f(a->cells[c], b->cells[c]);
        overlap->y += max_f(a->cells[c], b->cells[c]);
    }
}

void measure_likeness(const midori_asset *asset, likeness *levels)
{
    arena memory = {0};
    studio s = {.asset = asset};
    set_up(&s, &memory);
    shot finest[VIEWS], finest_top = {0};
    float finest_covered = 0.0f;
    vec3 finest_color = {0};

    const midori_level *level;
    for (uint32_t n = 0; (level = midori_asset_level(asset, n)); n++) {
        float covered = 0.0f, far = 0.0f, fragments = 0.0f, slivers = 0.0f;
        vec2 overlap = {0}, top_overlap = {0};
        vec3 color = {0};
        for (int i = 0; i < VIEWS; i++) {
            float azimuth = PI * ((float)i + 0.1f) / VIEWS, elevation = i % 2 ? 0.3f : 0.0f;
            shot view = shoot(&s, level, azimuth, elevation, false);
            if (n == 0) finest[i] = view;
            covered += view.covered;
            fragments += view.fragments;
            color = v3_add(color, view.color);
            far += shoot(&s, level, azimuth, elevation, true).covered *
                   square((float)NEAR_SIDE / FAR_SIDE);
            slivers += view.slivers;
            add_overlap(&overlap, &view, &finest[i]);
        }
        shot top = shoot(&s, level, 1.0f, 1.45f, false);
        color = v3_scale(color, 1.0f / covered);
        if (n == 0) {
            finest_covered = covered;
            finest_top = top;
            finest_color = color;
        }
        add_overlap(&top_overlap, &top, &finest_top);
        levels[n] = (likeness){covered / finest_covered,
                               top.covered / finest_top.covered,
                               overlap.x / overlap.y,
                               top_overlap.x / top_overlap.y,
                               (slivers + top.slivers) / (covered + top.covered),
                               v3_distance(color, finest_color) / v3_length(finest_color),
                               far / covered,
                               fragments / covered};
    }
    arena_free(&memory);
}

likeness compare_finest_levels(const midori_asset *model, const midori_asset *asset)
{
    arena memory = {0};
    studio studios[] = {{.asset = model}, {.asset = asset}};
    for (int i = 0; i < 2; i++) set_up(&studios[i], &memory);
    studios[1].center = studios[0].center;
    studios[1].span = studios[0].span;
    float covered[2] = {0};
    vec3 colors[2] = {{0}};
    vec2 overlap = {0};
    for (int view = 0; view < VIEWS; view++) {
        shot shots[2];
        for (int i = 0; i < 2; i++) {
            shots[i] = shoot(&studios[i], midori_asset_level(studios[i].asset, 0),
                             TAU * ((float)view + 0.1f) / VIEWS, view % 2 ? 0.3f : 0.0f, false);
            covered[i] += shots[i].covered;
            colors[i] = v3_add(colors[i], shots[i].color);
        }
        add_overlap(&overlap, &shots[0], &shots[1]);
    }
    arena_free(&memory);
    for (int i = 0; i < 2; i++) colors[i] = v3_scale(colors[i], 1.0f / covered[i]);
    return (likeness){.coverage = covered[1] / covered[0],
                      .outline = overlap.x / overlap.y,
                      .color_shift = v3_distance(colors[0], colors[1]) / v3_length(colors[0])};
}
