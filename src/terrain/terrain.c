/* The height at a point is mounds, plus cushions of moss, less the grooves of cracks. Mounds and
 * cushions are noise through a gate, and cracks are the borders of Worley cells. A user's heightmap
 * replaces all three. */
#include "terrain/terrain.h"

#define FINE_PLATES 2.7
#define FINE_CHANNEL 1.6f
#define FINE_SHIFT_X 13.0
#define FINE_SHIFT_Z (-4.0)

enum { COARSE_KEY = 0x47, FINE_KEY = 0x53 };

noise drift_noise(const nature_patch *recipe, const patch_drifts *drifts, uint32_t kind)
{
    return (noise){recipe->seed ^ (uint64_t)0x100 * (kind + 1), drifts->patch_scale,
                   drifts->seed_offset, -drifts->seed_offset};
}

static void use_noise(terrain *t, terrain_noise which, bool used, noise n)
{
    t->uses[which] = used;
    t->noises[which] = n;
}

drift_gate terrain_fit_gate(const terrain *t, const noise *n, float coverage, float softness)
{
    return drift_gate_fit(n, coverage, softness, t->tiled ? 0.0 : t->recipe->size);
}

static void fit_gate(terrain *t, terrain_noise which, float coverage, float softness)
{
    t->gates[which] =
        t->uses[which] ? terrain_fit_gate(t, &t->noises[which], coverage, softness) : CLOSED_GATE;
}

static void use_drifts(terrain *t, terrain_noise which, const patch_layer *layer)
{
    const patch_drifts *drifts = layer ? &layer->drifts : &(patch_drifts){0};
    if (layer) use_noise(t, which, true, drift_noise(t->recipe, drifts, layer->kind));
    fit_gate(t, which, drifts->coverage, drifts->patch_softness);
}

void terrain_begin(terrain *t)
{
    const nature_patch *r = t->recipe;
    const patch_soil *soil = &r->soil;
    bool own_ground = !t->heightmap.values;
    t->center_x = t->tile_x * r->size;
    t->center_z = t->tile_z * r->size;
    t->half = 0.5f * r->size;
    t->fade = r->has_edge_fade || (own_ground && !t->tiled) ? r->edge_fade * t->half : 0.0f;
    t->grass = first_layer_of(r, COVER_GRASS);
    t->moss = first_layer_of(r, COVER_MOSS);
    t->litter = first_layer_of(r, COVER_LITTER);

    uint64_t s = r->seed;
    bool warps = soil->cracks.enabled && soil->cracks.warp != 0.0f;
    double warp_scale = 0.5 * soil->cracks.plate_density;
    use_noise(t, NOISE_MOUND, own_ground, (noise){s ^ 0x11, soil->mound_scale, 0.0, 0.0});
    use_noise(t, NOISE_RELIEF, own_ground, (noise){s ^ 0x23, soil->relief_scale, 17.0, -31.0});
    use_noise(t, NOISE_WARP_X, warps, (noise){s ^ 0x41, warp_scale, 3.1, 7.7});
    use_noise(t, NOISE_WARP_Z, warps, (noise){s ^ 0x43, warp_scale, -5.3, 9.9});
    use_noise(t, NOISE_WETNESS, soil->wetness_coverage > 0.0f,
              (noise){s ^ 0x31, soil->wetness_scale, 29.0, -11.0});
    if (t->moss)
        use_noise(t, NOISE_CUSHION, own_ground,
                  (noise){s ^ 0x61, t->moss->relief_scale, 31.7, -18.0});
    fit_gate(t, NOISE_MOUND, soil->mound_coverage, soil->mound_edge);
    fit_gate(t, NOISE_WETNESS, soil->wetness_coverage, soil->wetness_edge);
    use_drifts(t, NOISE_MOSS, t->moss);
    use_drifts(t, NOISE_GRASS, t->grass);
    use_drifts(t, NOISE_LITTER, t->litter);
}

float terrain_fade(const terrain *t, double from_center)
{
    if (t->fade == 0.0f) return 1.0f;
    /* In a world every tile fades, so past an edge lies the next one's. */
    if (t->tiled)
        from_center -= t->recipe->size * (double)floor_wide(from_center / t->recipe->size + 0.5);
    return smoothstep(0.0f, t->fade,
                      (float)(t->half - (from_center < 0.0 ? -from_center : from_center)));
}

crack_cells terrain_crack_cells(const terrain *t)
{
    return (crack_cells){{.key = t->recipe->seed ^ COARSE_KEY},
                         {.key = t->recipe->seed ^ FINE_KEY}};
}

/* One coordinate of a point among the coarse plates. */
static double among_plates(const patch_cracks *c, double position, float warp)
{
    return position * c->plate_density + c->warp * (warp - 0.5f);
}

static float crack_from(const patch_cracks *c, float coarse_gap, float fine_gap)
{
    float width = max_f(c->channel_width, 0.001f);
    return c->amount * max_f(1.0f - smoothstep(0.0f, width, coarse_gap),
                             0.5f * (1.0f - smoothstep(0.0f, FINE_CHANNEL * width, fine_gap)));
}

float terrain_crack_with(const terrain *t, crack_cells *cells, double x, double z, vec2 warp)
{
    const patch_cracks *c = &t->recipe->soil.cracks;
    x = among_plates(c, x, warp.x), z = among_plates(c, z, warp.y);
    return crack_from(
        c, worley_gap(&cells->coarse, x, z),
        worley_gap(&cells->fine, FINE_PLATES * x + FINE_SHIFT_X, FINE_PLATES * z + FINE_SHIFT_Z));
}

static void used_noise_at_each(float *values, const terrain *t, terrain_noise which,
                               const world_points *at)
{
    if (t->uses[which]) {
        noise_at_each(values, &t->noises[which], at);
    } else {
        memset(values, 0, at->count * sizeof *values);
    }
}

void terrain_crack_at_each(float *cracks, const terrain *t, const world_points *at)
{
    const patch_cracks *c = &t->recipe->soil.cracks;
    memset(cracks, 0, at->count * sizeof *cracks);
    if (!c->enabled) return;
    float warp_x[BATCH_POINTS], warp_z[BATCH_POINTS], coarse[BATCH_POINTS], fine[BATCH_POINTS];
    used_noise_at_each(warp_x, t, NOISE_WARP_X, at);
    used_noise_at_each(warp_z, t, NOISE_WARP_Z, at);
    world_points plates;
    plates.count = at->count;
    for (uint32_t i = 0; i < at->count; i++) {
        plates.x[i] = among_plates(c, at->x[i], warp_x[i]);
        plates.z[i] = among_plates(c, at->z[i], warp_z[i]);
    }
    worley_gap_at_each(coarse, t->recipe->seed ^ COARSE_KEY, &plates);
    for (uint32_t i = 0; i < at->count; i++) {
        plates.x[i] = FINE_PLATES * plates.x[i] + FINE_SHIFT_X;
        plates.z[i] = FINE_PLATES * plates.z[i] + FINE_SHIFT_Z;
    }
    worley_gap_at_each(fine, t->recipe->seed ^ FINE_KEY, &plates);
    for (uint32_t i = 0; i < at->count; i++) cracks[i] = crack_from(c, coarse[i], fine[i]);
}

static float heightmap_at(const terrain *t, double x, double z)
{
    /* Far enough for the normals on its last edges, which look ahead by a 512th of the tile. Past a
     * mesh, the ground is level. */
    const double overrun = t->footing.values ? 1.0 : MAX_IMAGE_SIDE / 512.0;
    return lerp(t->span.black, t->span.white, ground_image_at(&t->heightmap, x, z, overrun));
}

void terrain_height_at_each(float *heights, const terrain *t, const world_points *at)
{
    if (t->heightmap.values) {
        for (uint32_t i = 0; i < at->count; i++) heights[i] = heightmap_at(t, at->x[i], at->z[i]);
        return;
    }
    float noises[NOISE_CUSHION + 1][BATCH_POINTS], cracks[BATCH_POINTS];
    for (terrain_noise which = 0; which <= NOISE_CUSHION; which++)
        used_noise_at_each(noises[which], t, which, at);
    terrain_crack_at_each(cracks, t, at);
    static const patch_layer no_moss;
    for (uint32_t i = 0; i < at->count; i++) {
        float fade =
            terrain_fade(t, at->x[i] - t->center_x) * terrain_fade(t, at->z[i] - t->center_z);
        heights[i] = height_from(
            &t->recipe->soil, t->gates[NOISE_MOUND], t->moss ? t->moss : &no_moss,
            (height_parts){noises[NOISE_MOUND][i], noises[NOISE_RELIEF][i], noises[NOISE_MOSS][i],
                           noises[NOISE_CUSHION][i], fade, cracks[i]});
    }
}

float terrain_height_at(const terrain *t, double x, double z)
{
    if (t->heightmap.values) return heightmap_at(t, x, z);
    world_points at; /* not cleared: it is large */
    at.count = 1, at.x[0] = x, at.z[0] = z;
    float height = 0.0f;
    terrain_height_at_each(&height, t, &at);
    return height;
}

void terrain_rise_at_each(vec2 *rises, const terrain *t, const world_points *at, float reach)
{
    static const vec2 ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    enum { WAYS = COUNT_OF(ways), AT_ONCE = BATCH_POINTS / WAYS };
    for (uint32_t first = 0; first < at->count; first += AT_ONCE) {
        world_points around;
        around.count = WAYS * min_u(at->count - first, AT_ONCE);
        for (uint32_t i = 0; i < around.count; i++) {
            around.x[i] = at->x[first + i / WAYS] + ways[i % WAYS].x * reach;
            around.z[i] = at->z[first + i / WAYS] + ways[i % WAYS].y * reach;
        }
        float heights[BATCH_POINTS] = {0};
        terrain_height_at_each(heights, t, &around);
        for (uint32_t i = 0; i < around.count; i += WAYS)
            rises[first + i / WAYS] =
                (vec2){heights[i] - heights[i + 1], heights[i + 2] - heights[i + 3]};
    }
}

vec2 terrain_rise_at(const terrain *t, double x, double z, float reach)
{
    world_points at;
    at.count = 1, at.x[0] = x, at.z[0] = z;
    vec2 rise = {0};
    terrain_rise_at_each(&rise, t, &at, reach);
    return rise;
}

vec2 terrain_height_range(const terrain *t)
{
    if (t->heightmap.values) return (vec2){t->span.black, t->span.white};
    const patch_soil *soil = &t->recipe->soil;
    /* Strong relief turns mounds into pits. */
    vec2 range = {soil->mound_height * min_f(roughened(soil->relief_strength, 0.0f), 0.0f),
                  soil->mound_height};
    if (t->moss) {
        range.x += t->moss->height * min_f(roughened(t->moss->relief_strength, 0.0f), 0.0f);
        range.y += t->moss->height;
    }
    if (soil->cracks.enabled) range.x -= GROOVE_DEPTH * soil->cracks.depth * soil->cracks.amount;
    return range;
}
