/* Light and colour. Each pixel is the mean of a grid of samples, found a band of rows at a time. */
#include "export/preview.h"

#include "base/color.h"
#include "base/jobs.h"
#include "build/asset.h"
#include "export/preview_shadow.h"

enum { BAND_ROWS = 16, SKY_MAP_SIDE = 128 };

/* Linear light. Sun and sky are what a white surface that faces them gives back. */
static const f32x4 SUN = {1.72f, 1.58f, 1.34f};
static const f32x4 SKY_LIGHT = {0.62f, 0.70f, 0.84f};
static const f32x4 GROUND_LIGHT = {0.42f, 0.39f, 0.31f};
static const f32x4 ZENITH = {0.27f, 0.47f, 0.80f};
static const f32x4 HORIZON = {0.80f, 0.85f, 0.88f};
static const f32x4 GROUND = {0.205f, 0.195f, 0.135f};
static const f32x4 THROUGH_LEAF = {0.34f, 0.34f, 0.17f};

/* In units of the plant's longest side. */
#define LEAF_SHADOW_FADE 0.012f /* a leaf this far behind another is in full shade */
#define LEAF_GLOW_DEPTH 0.12f   /* light that came through leaves is halved at this depth */

typedef struct preview_job {
    preview_tile tile;
    int32_t grid; /* samples along a pixel's side */
    preview_scene scene;
    preview_view camera;
    draw_list list;
    shadow_map sun, sky;
    float *nearness; /* a band for each worker, as is `hits` */
    preview_hit *hits;
} preview_job;

typedef struct surface_point {
    vec3 position, smooth_normal, normal;
    f32x4 albedo;
} surface_point;

ALWAYS_INLINE f32x4 blend_corners(f32x4 a, f32x4 b, f32x4 c, preview_hit hit)
{
    return a + (b - a) * hit.second + (c - a) * hit.third;
}

ALWAYS_INLINE float sum_lanes(f32x4 v)
{
    return (v[0] + v[1]) + (v[2] + v[3]);
}

/* Without the alpha that textures are multiplied by. */
ALWAYS_INLINE f32x4 look_up(const texture *map, const seen_triangle *seen, float u, float v)
{
    f32x4 texel = scene_sample(texture_mip_for(map, seen->uv_area), seen->material->repeats, u, v);
    return texel / max_f(texel[3], 1e-6f);
}

static surface_point surface_at(const preview_scene *scene, const seen_triangle *seen,
                                preview_hit hit)
{
    const scene_material *material = seen->material;
    const scene_vertex *a = &scene->vertices[seen->corners[0]];
    const scene_vertex *b = &scene->vertices[seen->corners[1]];
    const scene_vertex *c = &scene->vertices[seen->corners[2]];
    f32x4 position_u = blend_corners(a->position_u, b->position_u, c->position_u, hit);
    f32x4 normal_v = blend_corners(a->normal_v, b->normal_v, c->normal_v, hit);
    const float *tint = material->source->color;

    f32x4 albedo = blend_corners(a->color, b->color, c->color, hit);
    albedo *= (f32x4){tint[0], tint[1], tint[2], 0.0f};
    if (material->color) albedo *= look_up(material->color, seen, position_u[3], normal_v[3]);

    vec3 smooth = v3_unit(xyz(normal_v)), normal = smooth;
    if (material->normal) {
        f32x4 bump = look_up(material->normal, seen, position_u[3], normal_v[3]) * 2.0f - 1.0f;
        vec3 tangent = xyz(blend_corners(a->tangent, b->tangent, c->tangent, hit));
        normal = v3_step(v3_scale(smooth, bump[2]), tangent, bump[0]);
        normal = v3_unit(v3_step(normal, v3_cross(smooth, tangent), bump[1] * a->tangent[3]));
    }
    float side = seen->from_behind ? -1.0f : 1.0f;
    return (surface_point){xyz(position_u), v3_scale(smooth, side), v3_scale(normal, side), albedo};
}

/* A dielectric's highlight, by the GGX distribution (Walter et al., 2007). */
static float highlight(const preview_job *job, const midori_material *material, vec3 normal)
{
    vec3 halfway = v3_unit(v3_add(job->sun.view.back, job->camera.back));
    float alpha2 = square(square(max_f(material->roughness, 0.2f)));
    float spread = square(v3_dot(normal, halfway)) * (alpha2 - 1.0f) + 1.0f;
    return 0.01f * material->specular * alpha2 / square(spread);
}

static f32x4 shade_plant(const preview_job *job, preview_hit hit)
{
    const seen_triangle *seen = &job->list.triangles[hit.triangle - 1];
    const midori_material *material = seen->material->source;
    surface_point point = surface_at(&job->scene, seen, hit);
    bool solid = material->role == MIDORI_ROLE_BARK;

    /* A solid is lifted clear of its own shadow. Foliage cannot be: its normals are bent. */
    float texel = 1.0f / job->sun.view.zoom;
    vec3 lifted = v3_step(point.position, point.smooth_normal, solid ? 1.5f * texel : 0.0f);
    f32x4 weights, depths = shadow_depths(&job->sun, lifted, &weights) - 1.5f * texel;
    depths = f4_max(depths, f4_splat(0.0f));
    f32x4 clear = 1.0f - depths / (solid ? texel : LEAF_SHADOW_FADE);
    float sunlit = sum_lanes(f4_max(clear, f4_splat(0.0f)) * weights);
    float facing = v3_dot(point.normal, job->sun.view.back);
    float direct = max_f(facing, 0.0f) * sunlit;

    f32x4 light = f4_lerp(GROUND_LIGHT, SKY_LIGHT, 0.5f + 0.5f * point.normal.y) + SUN * direct;
    if (!solid) {
        float glow = sum_lanes(weights / (1.0f + depths * (1.0f / LEAF_GLOW_DEPTH)));
        light += SUN * THROUGH_LEAF * (glow * (1.0f - direct));
    }
    return point.albedo * light + SUN * (direct * highlight(job, material, point.normal));
}

/* The ground or the sky, at a position in samples. */
static f32x4 shade_backdrop(const preview_job *job, float x, float y)
{
    const preview_view *camera = &job->camera;
    float nearness = view_ground_nearness(camera, y);
    if (nearness < 1e-3f) {
        float rise = max_f(camera->center.y - y, 0.0f) / (float)camera->side;
        return f4_lerp(HORIZON, ZENITH, rise / (rise + 0.45f) * 1.25f);
    }
    float distance = 1.0f / nearness;
    vec3 point = v3_step(camera->eye, camera->back, -distance);
    point = v3_step(point, camera->right, (x - camera->center.x) / camera->zoom * distance);
    point.y = 0.0f;

    float sunlit = 1.0f - 0.9f * shadow_on_ground(&job->sun, point);
    float open = 1.0f - 0.5f * shadow_on_ground(&job->sky, point);
    f32x4 ground = GROUND * (SKY_LIGHT * open + SUN * (sunlit * job->sun.view.back.y));
    return f4_lerp(ground, HORIZON, square(smoothstep(0.42f, 0.0f, nearness)));
}

/* Leaves all but the highlights as they are, so that a recipe's colours can be judged. */
ALWAYS_INLINE f32x4 tone_map(f32x4 color)
{
    const float knee = 0.7f;
    f32x4 over = f4_max(color - knee, f4_splat(0.0f));
    return color - over + over * (1.0f - knee) / (over + (1.0f - knee));
}

/* `hits` starts at the pixel's first sample. */
static f32x4 shade_pixel(const preview_job *job, const preview_hit *hits, int32_t x, int32_t y)
{
    f32x4 sum = {0};
    int32_t grid = job->grid, missed = 0;
    for (ptrdiff_t row = 0; row < grid; row++) {
        for (ptrdiff_t column = 0; column < grid; column++) {
            preview_hit hit = hits[row * job->camera.side + column];
            if (hit.triangle) sum += tone_map(shade_plant(job, hit));
            missed += !hit.triangle;
        }
    }
    if (missed) {
        vec2 middle = {((float)x + 0.5f) * (float)grid, ((float)y + 0.5f) * (float)grid};
        sum += tone_map(shade_backdrop(job, middle.x, middle.y)) * (float)missed;
    }
    return sum / (float)(grid * grid);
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
    draw_list_rows(&job->list, top * grid, bottom * grid,
                   job->nearness + band_samples(job) * worker, hits);

    for (int32_t y = top; y < bottom; y++, hits += (ptrdiff_t)grid * job->camera.side) {
        uint8_t *pixel = job->tile.pixels + job->tile.stride * (size_t)y;
        for (int32_t x = 0; x < side; x++, pixel += 4) {
            f32x4 color = shade_pixel(job, hits + (ptrdiff_t)x * grid, x, y);
            for (int i = 0; i < 4; i++) pixel[i] = linear_to_byte(color[i]);
            pixel[3] = 255;
        }
    }
}

/* High, and over the viewer's left shoulder. */
static vec3 sun_direction(const preview_view *camera)
{
    return v3_unit(v3_step(v3_step(VEC3_UP, camera->right, -0.68f), camera->back, 0.6f));
}

static bool draw_tile(preview_job *job, const midori_asset *asset, uint32_t level_index,
                      uint32_t threads, arena *memory)
{
    const float sun_blur = 0.004f, sky_blur = 0.17f;
    uint32_t samples = job->tile.side * (uint32_t)job->grid;
    if (!scene_prepare(&job->scene, asset, level_index, clamp_u(samples, 512, 2048), memory)) {
        return false;
    }
    job->camera = view_camera(&job->scene, &asset->levels[0], (int32_t)samples);

    int32_t sun_side = (int32_t)clamp_u(job->tile.side, 384, 2048);
    vec3 to_sun = sun_direction(&job->camera);
    if (!shadow_cast(&job->sun, &job->scene, to_sun, sun_side, sun_blur, threads, memory) ||
        !shadow_cast(&job->sky, &job->scene, VEC3_UP, SKY_MAP_SIDE, sky_blur, 1, memory)) {
        return false;
    }

    uint32_t bands = (job->tile.side + BAND_ROWS - 1) / BAND_ROWS;
    uint32_t workers = jobs_workers(threads, bands);
    job->nearness = ARENA_NEW(memory, float, band_samples(job) * workers);
    job->hits = ARENA_NEW(memory, preview_hit, band_samples(job) * workers);
    if (!draw_list_make(&job->list, &job->scene, &job->camera, memory)) return false;
    jobs_run(workers, bands, draw_band, job);
    return true;
}

bool preview_draw(preview_tile tile, const midori_asset *asset, uint32_t level_index,
                  uint32_t threads)
{
    /* A small tile has more leaves to a pixel. */
    preview_job job = {.tile = tile, .grid = tile.side > 512 ? 2 : 3};
    arena memory = {0};
    bool ok = draw_tile(&job, asset, level_index, threads, &memory);
    arena_free(&memory);
    return ok;
}
