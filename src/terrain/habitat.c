/* Each rule of a habitat gives a share, and they multiply. The cheap ones come first. */
#include "terrain/habitat.h"

#define SLOPE_REACH 0.5f  /* metres: smaller bumps have no slope or aspect */
#define FULL_ASPECT 0.05f /* rise over run: gentler ground faces no way in particular */
#define HARDEST_EDGE 1e-3f

/* A clump lies anywhere in each cell of a grid. Its radius is in cells. */
#define CLUMP_RADIUS 0.25f
#define CLUMP_UNEVENNESS 0.3f /* of that radius */
#define CLUMP_EDGE 0.3f       /* likewise */
#define CLUMPED_GROUND 0.2f   /* the share of the ground that they then take */

static float image_share(const ground_image *m, double x, double z)
{
    if (x < m->x_min || x > m->x_max || z < m->z_min || z > m->z_max) return 0.0f;
    return m->values ? ground_image_at(m, x, z, 0.0) : 1.0f;
}

bool habitat_is_everywhere(const terrain *t, const ground_image *mask)
{
    return !t->footing.values && t->fade == 0.0f && !mask->values &&
           !t->recipe->scatter_mask.has_extent;
}

float habitat_for_all(const terrain *t, const ground_image *mask, double x, double z)
{
    if (t->footing.values && image_share(&t->footing, x, z) < 0.999f) return 0.0f;
    float share = terrain_fade(t, x - t->center_x) * terrain_fade(t, z - t->center_z);
    return mask->values || t->recipe->scatter_mask.has_extent ? share * image_share(mask, x, z)
                                                              : share;
}

static float share_beyond(const soft_range *range, float distance)
{
    return smoothstep(max_f(range->edge.value, HARDEST_EDGE), 0.0f, distance);
}

static float share_in(const soft_range *range, float number)
{
    return range->present
               ? share_beyond(range, max_f(range->ends[0] - number, number - range->ends[1]))
               : 1.0f;
}

static float degrees_of(float angle)
{
    return angle * (180.0f / PI);
}

/* Level ground gets the share that all directions have on average. */
static float aspect_share(const soft_range *range, vec2 rise, float steepness)
{
    float span = range->ends[1] - range->ends[0];
    if (span >= 360.0f) return 1.0f;
    span = 360.0f * fract(span / 360.0f);
    float past = 360.0f * fract((degrees_of(atan2_f(-rise.y, -rise.x)) - range->ends[0]) / 360.0f);
    return lerp(span / 360.0f, share_beyond(range, min_f(past - span, 360.0f - past)),
                smoothstep(0.0f, FULL_ASPECT, steepness));
}

static float ground_share(const patch_habitat *h, const ground_sample *ground)
{
    float share = share_in(&h->altitude, ground->height) * share_in(&h->wetness, ground->wetness);
    if (!habitat_needs_rise(h)) return share;
    float steepness = v2_distance(ground->rise, (vec2){0});
    share *= share_in(&h->slope, degrees_of(atan2_f(steepness, 1.0f)));
    return h->aspect.present ? share * aspect_share(&h->aspect, ground->rise, steepness) : share;
}

static float place_share(const terrain *t, const patch_habitat *h, double x, double z, float reach)
{
    float share = h->has_mask ? image_share(&t->own_masks[h->mask_index], x, z) : 1.0f;
    if (h->light.present) share *= share_in(&h->light, canopy_light_at(&t->canopy, x, z));
    return share > 0.0f ? share * regions_share(t->recipe, h, x, z, reach) : 0.0f;
}

float habitat_share_on(const terrain *t, const patch_habitat *h, double x, double z,
                       const ground_sample *ground)
{
    return place_share(t, h, x, z, 0.0f) * ground_share(h, ground);
}

float habitat_share(const terrain *t, const patch_habitat *h, double x, double z, float reach)
{
    float share = place_share(t, h, x, z, reach);
    if (share == 0.0f) return 0.0f;
    ground_sample ground = {0};
    if (h->altitude.present) ground.height = terrain_height_at(t, x, z);
    if (h->wetness.present && t->uses[NOISE_WETNESS])
        ground.wetness =
            drift_gate_at(t->gates[NOISE_WETNESS], noise_at(&t->noises[NOISE_WETNESS], x, z));
    if (habitat_needs_rise(h)) {
        float run = max_f(reach, SLOPE_REACH);
        vec2 rise = terrain_rise_at(t, x, z, run);
        ground.rise = (vec2){0.5f * rise.x / run, 0.5f * rise.y / run};
    }
    return share * ground_share(h, &ground);
}

float habitat_clump_gain(const patch_habitat *h)
{
    return 1.0f + h->clumping.value * (1.0f / CLUMPED_GROUND - 1.0f);
}

float habitat_clump_share(const patch_habitat *h, random_key key, double x, double z)
{
    double cell = h->clump_size.value / (2.0f * CLUMP_RADIUS), u = x / cell, v = z / cell;
    int64_t left = floor_wide(u - 0.5), top = floor_wide(v - 0.5);
    float inside = 0.0f;
    for (int i = 0; i < 4; i++) {
        int64_t column = left + i % 2, row = top + i / 2;
        rng random = rng_for(key_for(~key, (uint64_t)row), (uint64_t)column);
        vec3 own = rng_cube(&random);
        float radius = CLUMP_RADIUS * (1.0f + CLUMP_UNEVENNESS * own.y);
        float out = v2_distance((vec2){(float)(u - (double)column), (float)(v - (double)row)},
                                (vec2){0.5f + 0.5f * own.x, 0.5f + 0.5f * own.z});
        inside = max_f(inside, smoothstep(1.0f + CLUMP_EDGE, 1.0f - CLUMP_EDGE, out / radius));
    }
    return lerp(1.0f, inside / CLUMPED_GROUND, h->clumping.value) / habitat_clump_gain(h);
}
