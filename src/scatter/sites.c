/* Which points of the pattern a group uses, and how what stands there is turned and sized. The
 * masks multiply into a share from 0 to 1, and a point stays if its rank is under that share.
 * The cheapest masks come first, and each is worked out only for the points that are left. */
#include "base/widest.h"
#include "scatter/scatter.h"
#include "terrain/habitat.h"

#define DEEPEST_CRACK 0.08f   /* nothing stands where the crack mask is higher */
#define MIN_SLOPE_REACH 0.25f /* metres: smaller bumps do not count as slope */
#define RECORD_STEPS 1000.0f  /* values are whole steps, which are short in JSON */

typedef struct site_finder {
    const scatter *scatter;
    const scatter_group *group;
    writer *sites;
    const patch_clearing *clearings[MAX_CLEARINGS]; /* those that reach the rectangle */
    uint32_t clearing_count, steep;
    float reach; /* how far an obstacle extends, since all of it must stay out of a clearing */
} site_finder;

static bool is_cleared(const site_finder *f, double x, double z)
{
    for (uint32_t i = 0; i < f->clearing_count; i++) {
        const patch_clearing *c = f->clearings[i];
        if (square((float)(x - c->x)) + square((float)(z - c->z)) <= square(c->radius + f->reach))
            return true;
    }
    return false;
}

static vec2 place_in_tile(const terrain *t, const world_points *at, size_t i)
{
    return (vec2){(float)(at->x[i] - t->center_x), (float)(at->z[i] - t->center_z)};
}

/* Keeps the points that rank under their shares. */
static void keep_ranked(sample_batch *b, float *shares)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < b->at.count; i++) {
        const bool stays = b->rank[i] < shares[i];
        sample_move(b, kept, b, i);
        shares[kept] = shares[i];
        kept += stays;
    }
    b->at.count = kept;
}

static void keep_to_mask(const site_finder *f, sample_batch *b, float *shares)
{
    const scatter *s = f->scatter;
    const patch_habitat *habitat = &f->group->drifts->habitat;
    if (habitat_is_everywhere(s->terrain, s->mask) && !(habitat->clumping.value > 0.0f)) return;
    for (uint32_t i = 0; i < b->at.count; i++) {
        shares[i] = habitat_for_all(s->terrain, s->mask, b->at.x[i], b->at.z[i]);
        if (habitat->clumping.value > 0.0f)
            shares[i] *= habitat_clump_share(habitat, f->group->key, b->at.x[i], b->at.z[i]);
    }
    keep_ranked(b, shares);
}

static void keep_to_drifts(const site_finder *f, sample_batch *b, float *shares)
{
    const patch_drifts *drifts = f->group->drifts;
    const drift_gate gate = f->group->gate;
    const float gather = drifts->gather;
    if (drifts->coverage >= 1.0f && !(gather > 0.0f)) return;
    float gates[BATCH_POINTS];
    for (uint32_t i = 0; i < BATCH_POINTS; i++) gates[i] = 1.0f;
    if (drifts->coverage < 1.0f) {
        noise_at_each(gates, &f->group->noise, &b->at);
        for (uint32_t i = 0; i < b->at.count; i++) gates[i] = drift_gate_at(gate, gates[i]);
    }
    for (uint32_t i = 0; gather > 0.0f && i < b->at.count; i++) {
        /* It need not look for shelter if even the best would not keep it. */
        const bool may_stay = b->rank[i] < shares[i] * lerp(gates[i], 1.0f, gather);
        const vec2 at = place_in_tile(f->scatter->terrain, &b->at, i);
        gates[i] = lerp(gates[i], may_stay ? obstacles_shelter(f->scatter, at) : 0.0f, gather);
    }
    for (uint32_t i = 0; i < b->at.count; i++) shares[i] *= gates[i];
    keep_ranked(b, shares);
}

static void keep_to_habitat(const site_finder *f, sample_batch *b, float *shares)
{
    const patch_habitat *habitat = &f->group->drifts->habitat;
    if (!habitat->is_limited && !f->clearing_count) return;
    for (uint32_t i = 0; i < b->at.count; i++) {
        const double x = b->at.x[i], z = b->at.z[i];
        if (habitat->is_limited)
            shares[i] *= habitat_share(f->scatter->terrain, habitat, x, z, f->reach);
        if (is_cleared(f, x, z)) shares[i] = 0.0f;
    }
    keep_ranked(b, shares);
}

static void keep_off_cracks(const terrain *t, sample_batch *b, float *shares)
{
    if (!t->recipe->soil.cracks.enabled) return;
    float cracks[BATCH_POINTS];
    terrain_crack_at_each(cracks, t, &b->at);
    for (uint32_t i = 0; i < b->at.count; i++)
        shares[i] = cracks[i] > DEEPEST_CRACK ? 0.0f : shares[i];
    keep_ranked(b, shares);
}

/* An obstacle's slope is taken from the terrain itself, so that every tile gets the same. Others
 * read the heightfield, which is faster than the noises. */
static void find_slopes(float *slopes, const site_finder *f, const world_points *in_world,
                        const tile_points *in_tile)
{
    const terrain *t = f->scatter->terrain;
    if (!t->heightmap.values && !f->group->rules.is_obstacle) {
        heightfield_slopes(slopes, f->scatter->grounds[0], in_tile);
        return;
    }
    const float reach = max_f(f->group->footprint.radius, MIN_SLOPE_REACH);
    vec2 rises[BATCH_POINTS];
    terrain_rise_at_each(rises, t, in_world, reach);
    for (uint32_t i = 0; i < in_world->count; i++)
        slopes[i] = v2_distance(rises[i], (vec2){0}) / (2.0f * reach);
}

/* Adds those that the slope allows. */
WIDE_KERNEL static void add_sites(site_finder *f, const sample_batch *b, float *restrict shares)
{
    const terrain *t = f->scatter->terrain;
    const size_t count = b->at.count;
    const float steepest = f->group->steepest;
    tile_points at;
    at.count = b->at.count;
    for (size_t i = 0; i < count; i++) {
        const vec2 place = place_in_tile(t, &b->at, i);
        at.x[i] = place.x, at.z[i] = place.y;
    }
    float slopes[BATCH_POINTS];
    find_slopes(slopes, f, &b->at, &at);
    for (size_t i = 0; i < count; i++) shares[i] *= slope_share(slopes[i], steepest);

    site found[BATCH_POINTS], *next = found;
    for (size_t i = 0; i < count; i++) {
        if (b->rank[i] >= shares[i]) {
            /* The pattern's last rank may round up to 1, which no slope would allow. */
            f->steep += b->rank[i] < 1.0f && max_f(fabsf(at.x[i]), fabsf(at.z[i])) < t->half;
            continue;
        }
        *next++ = (site){.at = {at.x[i], at.z[i]},
                         .rank = (uint32_t)((double)b->rank[i] / shares[i] * UINT32_MAX),
                         .seed = (uint32_t)b->key[i],
                         .yaw = b->heading[i]};
    }
    writer_bytes(f->sites, found, (size_t)(next - found) * sizeof *found);
}

static void try_points(void *user, sample_batch *b)
{
    site_finder *f = user;
    float shares[BATCH_POINTS];
    for (uint32_t i = 0; i < BATCH_POINTS; i++) shares[i] = 1.0f;
    keep_to_mask(f, b, shares);
    keep_to_drifts(f, b, shares);
    keep_to_habitat(f, b, shares);
    keep_off_cracks(f->scatter->terrain, b, shares);
    add_sites(f, b, shares);
}

uint32_t sites_find(writer *sites, const scatter *s, const scatter_group *group, world_rect within)
{
    const terrain *t = s->terrain;
    if (!(group->rate > 0.0)) return 0;
    world_rect world = {within.left + t->center_x, within.top + t->center_z,
                        within.right + t->center_x, within.bottom + t->center_z};
    site_finder f; /* not cleared: it is large */
    f.scatter = s, f.group = group, f.sites = sites, f.clearing_count = f.steep = 0;
    f.reach =
        group->rules.is_obstacle
            ? group_largest_width(group) * (group->footprint.radius + group->footprint.half_length)
            : 0.0f;
    const patch_mask *mask = &t->recipe->scatter_mask;
    for (const patch_clearing *c = mask->clearings; c < mask->clearings + mask->clearing_count;
         c++) {
        double x = c->x, z = c->z, out = c->radius + f.reach;
        if (x + out >= world.left && x - out <= world.right && z + out >= world.top &&
            z - out <= world.bottom)
            f.clearings[f.clearing_count++] = c;
    }
    if (group->drifts->habitat.rows.present) {
        rows_visit(&group->drifts->habitat.rows, group->key, world, try_points, &f);
    } else {
        pattern_visit(s->pattern, group->key, group->rate, world, try_points, &f);
    }
    return f.steep;
}

ALWAYS_INLINE float whole_steps(float x)
{
    return (float)(int32_t)(x * RECORD_STEPS) / RECORD_STEPS;
}

/* Where the ground would bury one end of a level log, it is turned along the contour. */
static float contour_yaw(const terrain *t, const scatter_group *group, vec2 at, float yaw)
{
    vec2 rise =
        terrain_rise_at(t, t->center_x + at.x, t->center_z + at.y, group->footprint.half_length);
    float allowed = 0.5f * group->footprint.radius, steepest = v2_distance(rise, (vec2){0});
    if (steepest <= allowed) return yaw;
    /* Yaw turns +X toward -Z. */
    float contour = atan2_f(rise.x, rise.y) + (yaw > PI ? PI : 0.0f);
    return TAU * fract(contour / TAU + sin_f(2.0f * yaw) * allowed / steepest / TAU + 1.0f);
}

WIDEST_KERNEL static void draw_records(record_batch *restrict out, const scatter *s,
                                       const scatter_group *group, const site *sites, size_t count)
{
    const patch_habitat *habitat = &group->drifts->habitat;
    uint32_t seeds[BATCH_POINTS];
    float sizes[BATCH_POINTS];
    for (size_t i = 0; i < count; i++)
        out->at.x[i] = sites[i].at.x, out->at.z[i] = sites[i].at.y, seeds[i] = sites[i].seed;
    for (size_t i = 0; i < count; i++) {
        rng random = {seeds[i]};
        out->yaw[i] = TAU * rng_unit(&random);
        out->height[i] = rng_between(&random, 0.8f, 1.25f);
        out->width[i] = rng_between(&random, 0.75f, LARGEST_WIDTH);
        out->phase[i] = whole_steps(TAU * rng_unit(&random));
        out->color_variation[i] = whole_steps(rng_unit(&random));
        sizes[i] = rng_unit(&random);
    }
    const bool is_turned = group->role.present || habitat->rows.aligned,
               follows_contour = group->rules.follows_contour && habitat->tilt.value < 1.0f;
    for (size_t i = 0; (is_turned || follows_contour) && i < count; i++)
        out->yaw[i] =
            is_turned ? sites[i].yaw : contour_yaw(s->terrain, group, sites[i].at, out->yaw[i]);
    const bool is_uniform = group->role.present || habitat->has_size || group->rules.keeps_shape;
    for (size_t i = 0; is_uniform && i < count; i++)
        out->height[i] = out->width[i] = group->role.present ? sites[i].scale
                                         : habitat->has_size
                                             ? lerp(habitat->size[0], habitat->size[1], sizes[i])
                                             : lerp(1.0f, out->height[i], 0.6f);
    for (size_t i = 0; i < count; i++) {
        out->yaw[i] = whole_steps(out->yaw[i]);
        out->height[i] = whole_steps(out->height[i]);
        out->width[i] = whole_steps(out->width[i]);
    }
}

void records_of_sites(record_batch *out, const scatter *s, const scatter_group *group,
                      const site *sites, uint32_t count)
{
    out->at.count = count;
    draw_records(out, s, group, sites, count);
}
