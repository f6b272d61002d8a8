/* Draws a scene by deferred shading. A shadow map is made for the sun and one for the sky. Then, a
 * band of rows at a time, the nearest triangle is found at each sample and shaded once. Each pixel
 * is the mean of a small grid of samples. */
#include "preview/preview.h"

#include "base/color.h"
#include "base/jobs.h"
#include "base/vec4.h"

#include "preview/shadow.h"

enum { BAND_ROWS = 16, SKY_MAP_SIDE = 128 };

/* Linear light. Sun and sky are what a white surface that faces them gives back. */
static const f32x4 SUN = {2.05f, 1.82f, 1.42f};
static const f32x4 SKY_LIGHT = {0.46f, 0.54f, 0.70f};
static const f32x4 GROUND_LIGHT = {0.36f, 0.32f, 0.24f};
static const f32x4 ZENITH = {0.17f, 0.37f, 0.76f};
static const f32x4 HORIZON = {0.68f, 0.80f, 0.92f};
static const f32x4 GROUND = {0.195f, 0.205f, 0.15f};
static const f32x4 THROUGH_LEAF = {0.27f, 0.25f, 0.14f};

/* In units of the model's longest side. */
#define LEAF_SHADOW_FADE 0.012f /* a leaf this far behind another is in full shade */
#define LEAF_GLOW_DEPTH 0.05f   /* light that came through leaves is halved at this depth */

#define COVER_SHADOW_FADE 0.09f /* the same for a patch, in metres */
#define HAZE_START 0.42f        /* the nearness beyond which the ground fades into the sky */

typedef struct preview_job {
    preview_tile tile;
    int32_t grid; /* samples along a pixel's side */
    preview_model model;
    preview_view camera;
    draw_list list;
    shadow_map sun, sky;
    bool standing;
    float exposure, shadow_fade;
    vec3 halfway;    /* between the sun and the camera */
    float *nearness; /* a band for each worker, as is `hits` */
    preview_hit *hits;
    float *sums; /* a row of pixels for each worker */
} preview_job;

typedef struct surface_point {
    vec3 position, smooth_normal, normal;
    f32x4 albedo, translucency;
    float occlusion, roughness;
} surface_point;

ALWAYS_INLINE f32x4 blend_corners(f32x4 a, f32x4 b, f32x4 c, preview_hit hit)
{
    return a + (b - a) * hit.second + (c - a) * hit.third;
}

/* Without the alpha that textures are multiplied by. */
ALWAYS_INLINE f32x4 look_up(const texture_mip *mip, const visible_triangle *seen, float u, float v)
{
    f32x4 texel = model_sample(mip, seen->material->repeats, u, v);
    return texel / max_f(texel[3], 1e-6f);
}

static surface_point surface_at(const preview_model *model, const visible_triangle *seen,
                                preview_hit hit)
{
    const model_material *material = seen->material;
    const model_vertex *a = &model->mesh.vertices[seen->corners[0]];
    const model_vertex *b = &model->mesh.vertices[seen->corners[1]];
    const model_vertex *c = &model->mesh.vertices[seen->corners[2]];
    f32x4 position_u = blend_corners(a->position_u, b->position_u, c->position_u, hit);
    f32x4 normal_v = blend_corners(a->normal_v, b->normal_v, c->normal_v, hit);
    const float *tint = material->source->color;

    f32x4 albedo = blend_corners(a->color, b->color, c->color, hit);
    albedo *= (f32x4){tint[0], tint[1], tint[2], 0.0f};
    f32x4 translucency = albedo;
    if (seen->color) albedo *= look_up(seen->color, seen, position_u[3], normal_v[3]);
    translucency = seen->translucency ? translucency * look_up(seen->translucency, seen,
                                                               position_u[3], normal_v[3])
                                      : albedo;
    f32x4 orm = seen->orm ? look_up(seen->orm, seen, position_u[3], normal_v[3]) : f4_splat(1.0f);

    vec3 smooth = v3_unit(xyz(normal_v)), normal = smooth;
    if (seen->normal) {
        f32x4 bump = look_up(seen->normal, seen, position_u[3], normal_v[3]) * 2.0f - 1.0f;
        vec3 tangent = xyz(blend_corners(a->tangent, b->tangent, c->tangent, hit));
        normal = v3_step(v3_scale(smooth, bump[2]), tangent, bump[0]);
        normal = v3_unit(v3_step(normal, v3_cross(smooth, tangent), bump[1] * a->tangent[3]));
    }
    float side = seen->from_behind ? -1.0f : 1.0f;
    return (surface_point){xyz(position_u),
                           v3_scale(smooth, side),
                           v3_scale(normal, side),
                           albedo,
                           translucency,
                           orm[0],
                           orm[1] * material->source->roughness};
}

/* A dielectric's highlight, by the GGX distribution (Walter et al., 2007). */
static float highlight(const preview_job *job, const pbr_material *material,
                       const surface_point *point)
{
    float alpha2 = square(square(max_f(point->roughness, 0.2f)));
    float spread = square(v3_dot(point->normal, job->halfway)) * (alpha2 - 1.0f) + 1.0f;
    return 0.01f * material->specular * alpha2 / square(spread);
}

static f32x4 shade_surface(const preview_job *job, preview_hit hit)
{
    const visible_triangle *seen = &job->list.triangles[hit.triangle - 1];
    const pbr_material *material = seen->material->source;
    surface_point point = surface_at(&job->model, seen, hit);
    bool solid = role_is_wood(material->role) || material->role == MIDORI_ROLE_HOST;

    /* A solid is lifted clear of its own shadow. Foliage cannot be: its normals are bent. */
    float texel = 1.0f / job->sun.view.zoom;
    vec3 lifted = v3_step(point.position, point.smooth_normal, solid ? 1.5f * texel : 0.0f);
    f32x4 weights, depths = shadow_depths(&job->sun, lifted, &weights) - 1.5f * texel;
    depths = f4_max(depths, f4_splat(0.0f));
    f32x4 clear = 1.0f - depths / (solid ? texel : job->shadow_fade);
    float sunlit = f4_sum(f4_max(clear, f4_splat(0.0f)) * weights);
    float facing = v3_dot(point.normal, job->sun.view.back);
    float direct = max_f(facing, 0.0f) * sunlit;

    f32x4 light = f4_lerp(GROUND_LIGHT, SKY_LIGHT, 0.5f + 0.5f * point.normal.y) * point.occlusion +
                  SUN * direct;
    f32x4 color = point.albedo * light;
    if (!solid) {
        float glow = f4_sum(weights / (1.0f + depths * (1.0f / LEAF_GLOW_DEPTH)));
        color += point.translucency * SUN * THROUGH_LEAF * (glow * (1.0f - direct));
    }
    return color + SUN * (direct * highlight(job, material, &point));
}

/* The ground or the sky, at a position in samples. From inside a scene there is only sky. */
static f32x4 shade_backdrop(const preview_job *job, float x, float y)
{
    const preview_view *camera = &job->camera;
    float nearness = view_ground_nearness(camera, y);
    if (job->standing || nearness < 1e-3f) {
        float rise = max_f(camera->center.y - y, 0.0f) / (float)camera->side;
        return f4_lerp(HORIZON, ZENITH, 1.5f * rise / (rise + 0.7f));
    }
    float distance = 1.0f / nearness;
    vec3 point = v3_step(camera->eye, camera->back, -distance);
    point = v3_step(point, camera->right, (x - camera->center.x) / camera->zoom * distance);
    point.y = 0.0f;

    /* The shadow fades out before the tile's edge can cut it. */
    float inside = smoothstep(0.5f, 0.38f, fabsf(x / (float)camera->side - 0.5f));
    float sunlit = 1.0f - 0.84f * inside * shadow_on_ground(&job->sun, point);
    float open = 1.0f - 0.25f * inside * shadow_on_ground(&job->sky, point);
    f32x4 ground = GROUND * (SKY_LIGHT + SUN * (sunlit * job->sun.view.back.y)) * open;
    float haze = square(square(saturate(1.0f - nearness / HAZE_START)));
    return f4_lerp(ground, HORIZON, haze);
}

/* `hits` starts at the pixel's first sample. */
static f32x4 shade_pixel(const preview_job *job, const preview_hit *hits, int32_t x, int32_t y)
{
    f32x4 sum = {0};
    int32_t grid = job->grid, missed = 0;
    for (ptrdiff_t row = 0; row < grid; row++) {
        for (ptrdiff_t column = 0; column < grid; column++) {
            preview_hit hit = hits[row * job->camera.side + column];
            if (hit.triangle) sum += shade_surface(job, hit) * job->exposure;
            missed += !hit.triangle;
        }
    }
    if (missed) {
        vec2 middle = {((float)x + 0.5f) * (float)grid, ((float)y + 0.5f) * (float)grid};
        sum += shade_backdrop(job, middle.x, middle.y) * (float)missed;
    }
    return sum;
}

/* Tone mapping leaves all but the highlights alone, so that a recipe's colours can be judged. */
WIDE_KERNEL static void encode_row(uint8_t *restrict pixels, const float *sums, size_t count,
                                   float scale, int32_t y)
{
    const float knee = 0.7f;
    /* Rounding each row differently hides the sky's bands, and still compresses well. */
    float dither = (fract((float)y * 0.618034f) - 0.5f) / 255;
    for (size_t i = 0; i < 4 * count; i++) {
        float light = max_f(sums[i] * scale, 0.0f), over = max_f(light - knee, 0.0f);
        light += over * (1.0f - knee) / (over + (1.0f - knee)) - over;
        pixels[i] = unit_to_byte(srgb_encode(saturate(light)) + dither);
    }
    for (size_t i = 0; i < count; i++) pixels[4 * i + 3] = 255;
}

static size_t band_samples(const preview_job *job)
{
    return (size_t)job->camera.side * (size_t)job->grid * BAND_ROWS;
}

static void draw_band(void *user, uint32_t band, uint32_t worker)
{
    const preview_job *job = user;
    int32_t side = (int32_t)job->tile.side, grid = job->grid;
    int32_t top = (int32_t)band * BAND_ROWS, bottom = min_i(top + BAND_ROWS, side);
    preview_hit *hits = job->hits + band_samples(job) * worker;
    float *sums = job->sums + 4 * (size_t)side * worker;
    draw_list_rows(&job->list, top * grid, bottom * grid,
                   job->nearness + band_samples(job) * worker, hits);

    for (int32_t y = top; y < bottom; y++, hits += (ptrdiff_t)grid * job->camera.side) {
        for (int32_t x = 0; x < side; x++) {
            f4_store(sums + 4 * x, shade_pixel(job, hits + (ptrdiff_t)x * grid, x, y));
        }
        encode_row(job->tile.pixels + job->tile.stride * (size_t)y, sums, job->tile.side,
                   1.0f / (float)(grid * grid), y);
    }
}

/* The sun is high, over the viewer's left shoulder. A raking sun is lower and from the side, which
 * shows the relief of open ground. */
static vec3 sun_direction(const preview_view *camera, bool raking)
{
    if (raking) return v3_unit(v3_step(v3_step(VEC3_UP, camera->right, -1.1f), camera->back, 0.1f));
    return v3_unit(v3_step(v3_step(VEC3_UP, camera->right, -0.6f), camera->back, 0.5f));
}

static bool draw_tile(preview_job *job, const scene *s, uint32_t lod_index, const viewpoint *view,
                      uint32_t threads, arena *memory)
{
    const float sun_blur = 0.004f, sky_blur = 0.17f;
    uint32_t samples = job->tile.side * (uint32_t)job->grid;
    if (!model_prepare(&job->model, s, lod_index, job->tile.span, clamp_u(samples, 512, 2048),
                       memory)) {
        return false;
    }

    bool standing = job->standing = view != NULL;
    job->exposure = standing ? view->exposure : 1.0f;
    job->shadow_fade = standing ? COVER_SHADOW_FADE * job->model.scale : LEAF_SHADOW_FADE;
    job->camera = standing ? view_standing(&job->model, view, (int32_t)samples)
                           : view_camera(&job->model, job->tile.span > 0.0f, (int32_t)samples);

    int32_t sun_side = (int32_t)clamp_u(job->tile.side * (standing ? 2 : 1), 384, 2048);
    vec3 to_sun = sun_direction(&job->camera, standing && view->raking_light);
    job->halfway = v3_unit(v3_add(to_sun, job->camera.back));
    if (!shadow_cast(&job->sun, &job->model, to_sun, sun_side, sun_blur, threads, memory) ||
        !shadow_cast(&job->sky, &job->model, VEC3_UP, SKY_MAP_SIDE, sky_blur, 1, memory)) {
        return false;
    }

    uint32_t bands = (job->tile.side + BAND_ROWS - 1) / BAND_ROWS;
    uint32_t workers = jobs_workers(threads, bands);
    job->nearness = ARENA_NEW(memory, float, band_samples(job) * workers);
    job->hits = ARENA_NEW(memory, preview_hit, band_samples(job) * workers);
    job->sums = ARENA_NEW(memory, float, 4 * (size_t)job->tile.side * workers);
    if (!draw_list_make(&job->list, &job->model, &job->camera, memory)) return false;
    jobs_run(workers, bands, draw_band, job);
    return true;
}

bool preview_draw(preview_tile tile, const scene *s, uint32_t lod_index, const viewpoint *from,
                  uint32_t threads)
{
    /* A small tile has more leaves to a pixel. */
    preview_job job = {.tile = tile, .grid = tile.side > 512 ? 2 : 3};
    arena memory = {0};
    bool ok = !s->memory.failed && draw_tile(&job, s, lod_index, from, threads, &memory);
    arena_free(&memory);
    return ok;
}
