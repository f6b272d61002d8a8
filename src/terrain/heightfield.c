/* Samples the terrain a row at a time, in bands that run side by side. Normals come from two more
 * rows, taken a small step along X and along Z, so they do not depend on the grid's resolution. */
#include "terrain/heightfield.h"

#include "base/color.h"
#include "base/jobs.h"
#include "terrain/habitat.h"

#include <stdatomic.h>

#define LITTER_GAIN 4.0f /* the litter's mask is full at a density of 1 over this */

enum { MIN_BAND_ROWS = 16, MAX_BANDS = 32 };

/* The buffers for sampling one row of the terrain after another. */
typedef struct height_rows {
    const terrain *terrain;
    uint32_t count;
    double *xs;
    float *fades_x, *fades, *moss, *cracks, *heights;
    noise_rows noises[TERRAIN_NOISES];
    int noise_count;
    crack_cells cells;
} height_rows;

typedef struct grid_sampler {
    heightfield *grid;
    const terrain *terrain;
    uint32_t band_rows;
    vec2 ranges[MAX_BANDS];
    atomic_bool failed;
} grid_sampler;

static void begin_rows(height_rows *h, const grid_sampler *job, double shift, int noise_count,
                       arena *memory)
{
    const terrain *t = job->terrain;
    uint32_t count = job->grid->side;
    *h = (height_rows){.terrain = t,
                       .count = count,
                       .xs = ARENA_NEW(memory, double, count),
                       .noise_count = noise_count,
                       .cells = terrain_crack_cells(t)};
    float **rows[] = {&h->fades_x, &h->fades, &h->moss, &h->cracks, &h->heights};
    for (size_t i = 0; i < COUNT_OF(rows); i++) *rows[i] = ARENA_ZERO(memory, float, count);
    for (uint32_t i = 0; i < count && !memory->failed; i++) {
        h->xs[i] = heightfield_world(job->grid, job->grid->origin_x, i) + shift;
        h->fades_x[i] = terrain_fade(t, h->xs[i] - t->center_x);
    }
    for (int i = 0; i < noise_count; i++)
        h->noises[i] = noise_rows_begin(t->uses[i] ? &t->noises[i] : NULL, h->xs, count, memory);
}

WIDE_KERNEL static void gate_drifts(float *restrict out, const float *noises, const float *fades,
                                    size_t count, drift_gate gate)
{
    for (size_t i = 0; i < count; i++) out[i] = fades[i] * drift_gate_at(gate, noises[i]);
}

WIDE_KERNEL static void sum_heights(float *restrict out, const height_rows *h, patch_soil soil,
                                    patch_layer moss)
{
    const float *mound = h->noises[NOISE_MOUND].values, *relief = h->noises[NOISE_RELIEF].values;
    const float *cushion = h->noises[NOISE_CUSHION].values, *mossy = h->noises[NOISE_MOSS].values,
                *fades = h->fades, *cracks = h->cracks;
    const drift_gate mounds = h->terrain->gates[NOISE_MOUND];
    for (size_t i = 0, count = h->count; i < count; i++)
        out[i] = height_from(
            &soil, mounds, &moss,
            (height_parts){mound[i], relief[i], mossy[i], cushion[i], fades[i], cracks[i]});
}

static void next_row(height_rows *h, double z)
{
    const terrain *t = h->terrain;
    bool has_masks = h->noise_count > HEIGHT_NOISES, own_ground = !t->heightmap.values;
    if (has_masks || own_ground) {
        for (int i = 0; i < h->noise_count; i++) {
            if (t->uses[i]) noise_rows_next(&h->noises[i], z);
        }
        float fade = terrain_fade(t, z - t->center_z);
        for (uint32_t i = 0; i < h->count; i++) h->fades[i] = h->fades_x[i] * fade;
        if (t->moss && has_masks)
            gate_drifts(h->moss, h->noises[NOISE_MOSS].values, h->fades, h->count,
                        t->gates[NOISE_MOSS]);
        for (uint32_t i = 0; t->recipe->soil.cracks.enabled && i < h->count; i++) {
            vec2 warp = {h->noises[NOISE_WARP_X].values[i], h->noises[NOISE_WARP_Z].values[i]};
            h->cracks[i] = terrain_crack_with(t, &h->cells, h->xs[i], z, warp);
        }
    }
    if (own_ground)
        sum_heights(h->heights, h, t->recipe->soil, t->moss ? *t->moss : (patch_layer){0});
    for (uint32_t i = 0; !own_ground && i < h->count; i++)
        h->heights[i] = terrain_height_at(t, h->xs[i], z);
}

WIDE_KERNEL static void store_masks(uint8_t *restrict masks, uint8_t *restrict litter,
                                    const height_rows *h)
{
    const terrain *t = h->terrain;
    const drift_gate grass = t->gates[NOISE_GRASS], leaves = t->gates[NOISE_LITTER],
                     wetness = t->gates[NOISE_WETNESS];
    float grass_gain = t->grass ? t->grass->drifts.density : 0.0f,
          litter_gain = t->litter ? min_f(LITTER_GAIN * t->litter->drifts.density, 1.0f) : 0.0f;
    const float *grassy = h->noises[NOISE_GRASS].values, *wet = h->noises[NOISE_WETNESS].values;
    const float *leafy = h->noises[NOISE_LITTER].values, *fades = h->fades, *moss = h->moss,
                *cracks = h->cracks;
    for (size_t i = 0, count = h->count; i < count; i++) {
        masks[4 * i] = unit_to_byte(grass_gain * (fades[i] * drift_gate_at(grass, grassy[i])));
        masks[4 * i + 1] = unit_to_byte(moss[i]);
        masks[4 * i + 2] = unit_to_byte(drift_gate_at(wetness, wet[i]));
        masks[4 * i + 3] = unit_to_byte(cracks[i]);
        litter[i] = unit_to_byte(litter_gain * fades[i] * drift_gate_at(leaves, leafy[i]));
    }
}

static float steepest_for(const patch_layer *layer)
{
    return layer ? slope_of(layer->drifts.max_slope) : 0.0f;
}

/* Clears each layer's mask on ground that is too steep for its instances. Only a user's heightmap
 * has such cliffs. */
WIDE_KERNEL static void bare_steep_ground(uint8_t *restrict masks, uint8_t *restrict litter,
                                          const height_rows *h, const float *along_x,
                                          const float *along_z, float step)
{
    const terrain *t = h->terrain;
    const float *here = h->heights, grass = steepest_for(t->grass), moss = steepest_for(t->moss),
                leaves = steepest_for(t->litter);
    for (size_t i = 0, count = h->count; i < count; i++) {
        float slope = sqrtf(square(along_x[i] - here[i]) + square(along_z[i] - here[i])) / step;
        masks[4 * i] = (uint8_t)((float)masks[4 * i] * slope_share(slope, grass));
        masks[4 * i + 1] = (uint8_t)((float)masks[4 * i + 1] * slope_share(slope, moss));
        litter[i] = (uint8_t)((float)litter[i] * slope_share(slope, leaves));
    }
}

static bool is_limited(const patch_layer *layer)
{
    return layer && layer->drifts.habitat.is_limited;
}

static bool needs_rise(const patch_layer *layer)
{
    return layer && habitat_needs_rise(&layer->drifts.habitat);
}

/* Clears each layer's mask outside its habitat, so that a path is bare and a wood has litter. */
static void keep_to_habitats(uint8_t *masks, uint8_t *litter, const height_rows *h, double z,
                             const float *along_x, const float *along_z, float step)
{
    const terrain *t = h->terrain;
    const patch_layer *layers[] = {t->grass, t->moss, t->litter};
    for (size_t n = 0; n < COUNT_OF(layers); n++) {
        for (size_t i = 0; is_limited(layers[n]) && i < h->count; i++) {
            uint8_t *mask = layers[n] == t->litter ? &litter[i] : &masks[4 * i + n];
            if (!*mask) continue;
            float here = h->heights[i];
            ground_sample ground = {here,
                                    {(along_x[i] - here) / step, (along_z[i] - here) / step},
                                    (float)masks[4 * i + 2] / 255.0f};
            *mask = (uint8_t)((float)*mask * habitat_share_on(t, &layers[n]->drifts.habitat,
                                                              h->xs[i], z, &ground));
        }
    }
}

ALWAYS_INLINE vec3 normal_from(float here, float along_x, float along_z, float step)
{
    vec3 normal = v3(here - along_x, step, here - along_z);
    return v3_scale(normal, 1.0f / v3_length(normal));
}

WIDE_KERNEL static void store_normal_map(uint8_t *restrict out, const float *here,
                                         const float *along_x, const float *along_z, size_t count,
                                         float step)
{
    for (size_t i = 0; i < count; i++) {
        vec3 normal = normal_from(here[i], along_x[i], along_z[i], step);
        out[4 * i] = unit_to_byte(0.5f + 0.5f * normal.x);
        out[4 * i + 1] = unit_to_byte(0.5f - 0.5f * normal.z);
        out[4 * i + 2] = unit_to_byte(0.5f + 0.5f * normal.y);
        out[4 * i + 3] = 255;
    }
}

static void sample_band(void *user, uint32_t band, uint32_t worker)
{
    (void)worker;
    grid_sampler *job = user;
    heightfield *s = job->grid;
    const terrain *t = job->terrain;
    float step = max_f(job->terrain->recipe->size / 512.0f, 0.01f);
    arena scratch = {0};
    height_rows here, along_x, along_z;
    begin_rows(&here, job, 0.0, TERRAIN_NOISES, &scratch);
    begin_rows(&along_x, job, step, HEIGHT_NOISES, &scratch);
    begin_rows(&along_z, job, 0.0, HEIGHT_NOISES, &scratch);
    if (scratch.failed) atomic_store(&job->failed, true);

    vec2 range = {3e38f, -3e38f};
    uint32_t end = scratch.failed ? 0 : min_u((band + 1) * job->band_rows, s->side);
    for (uint32_t row = band * job->band_rows; row < end; row++) {
        double z = heightfield_world(s, s->origin_z, row);
        size_t first = (size_t)row * s->side;
        next_row(&here, z);
        if (s->normals || s->normal_map || t->heightmap.values || needs_rise(t->grass) ||
            needs_rise(t->moss) || needs_rise(t->litter)) {
            next_row(&along_x, z);
            next_row(&along_z, z + step);
        }
        store_masks(s->masks + 4 * first, s->litter + first, &here);
        if (job->terrain->heightmap.values)
            bare_steep_ground(s->masks + 4 * first, s->litter + first, &here, along_x.heights,
                              along_z.heights, step);
        keep_to_habitats(s->masks + 4 * first, s->litter + first, &here, z, along_x.heights,
                         along_z.heights, step);
        if (s->normal_map)
            store_normal_map(s->normal_map + 4 * first, here.heights, along_x.heights,
                             along_z.heights, s->side, step);
        for (uint32_t i = 0; i < s->side; i++) {
            float height = s->heights[first + i] = here.heights[i] + 0.0f; /* never -0 */
            range = (vec2){min_f(range.x, height), max_f(range.y, height)};
            if (s->normals)
                s->normals[first + i] =
                    normal_from(height, along_x.heights[i], along_z.heights[i], step);
        }
    }
    job->ranges[band] = range;
    arena_free(&scratch);
}

bool heightfield_make(heightfield *s, const terrain *t, const tile_window *window, uint32_t side,
                      heightfield_use use, uint32_t threads, arena *memory)
{
    size_t count = (size_t)side * side;
    *s = (heightfield){
        .side = side,
        .size = window ? window->size : t->recipe->size,
        .origin_x = window ? (t->center_x + window->center.x) / window->size : t->tile_x,
        .origin_z = window ? (t->center_z + window->center.y) / window->size : t->tile_z,
        .heights = ARENA_NEW(memory, float, count),
        .masks = arena_push(memory, count, 4),
        .litter = arena_push(memory, count, 1),
        .normals = use == SAMPLE_FOR_MESH ? ARENA_NEW(memory, vec3, count) : NULL,
        .normal_map = use == SAMPLE_FOR_MAPS ? arena_push(memory, count, 4) : NULL};
    if (memory->failed) return false;
    grid_sampler job = {.grid = s,
                        .terrain = t,
                        .band_rows = max_u((side + MAX_BANDS - 1) / MAX_BANDS, MIN_BAND_ROWS)};
    uint32_t bands = (side + job.band_rows - 1) / job.band_rows;
    jobs_run(threads, bands, sample_band, &job);
    s->range = job.ranges[0];
    for (uint32_t i = 1; i < bands; i++)
        s->range = (vec2){min_f(s->range.x, job.ranges[i].x), max_f(s->range.y, job.ranges[i].y)};
    return !atomic_load(&job.failed);
}
