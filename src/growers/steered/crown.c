/* Where a steered tree's foliage goes. Masses are spread evenly over the surface of the crown's
 * shape, in a spiral from the bottom up, and then pushed in or out at random. Within each mass,
 * twig tips are spread over a dome in the same way. */
#include "base/block.h"
#include "growers/steered/steered.h"

#include <stdlib.h>

#define MASS_FLATNESS 0.62f
#define PLUME_STRETCH 2.0f /* twigs that lift make their mass an upright plume */
#define WEEPING_TIP_RISE 0.1f
#define SPIRE_GIRTH 0.65f  /* of the crown's radius */
#define RIM_DROOP 0.5f     /* metres for each metre out, at gravity = -1 */
#define INNER_SHARE 0.2f   /* of the masses lie well inside the crown */
#define SKY_WORTH 0.9f     /* more masses where the surface faces the sky */
#define LOPSIDEDNESS 0.9f  /* of level1.length_variance goes to whole sides of the crown */
#define LOWEST_MASS 0.035f /* of the crown's height */
#define MAX_RIM_DROOP 0.5f /* likewise */
/* Of the tree's height. */
#define TALLEST_MASS 0.25f
#define HIGHEST_MASS 1.06f

enum { PROFILE_STEPS = 24 };
enum { FEW_TARGETS = 128 }; /* a power of two */

static float shape_envelope(crown_shape shape, float c)
{
    switch (shape) {
    case CROWN_SPHERICAL:
        return sqrtf(max_f(0.0f, 1.0f - square((c - 0.4f) / (c > 0.4f ? 0.6f : 0.48f))));
    case CROWN_CONICAL: return pow_f(1.0f - c, 0.85f);
    case CROWN_HEMISPHERICAL:
        return sqrtf(saturate(1.0f - pow_f(fabsf(c - 0.2f) / 0.8f, 2.3f))) * min_f(0.85f + c, 1.0f);
    case CROWN_FLAME:
        return c < 0.3f ? 1.0f - 0.5f * square(1.0f - c / 0.3f)
                        : 1.0f - pow_f((c - 0.3f) / 0.7f, 1.9f);
    case CROWN_COLUMNAR: break;
    }
    return sqrtf(
        max_f(0.0f, 1.0f - square(square(c > 0.4f ? (c - 0.4f) / 0.6f : (c - 0.4f) / 0.46f))));
}

float crown_envelope(const species *s, float c)
{
    const species_ageing *age = &s->ageing;
    float width = shape_envelope(s->crown.shape, c);
    if (age->young > 0.0f) width = lerp(width, shape_envelope(age->young_shape, c), age->young);
    return age->flat != 0.0f ? lerp(width, shape_envelope(CROWN_COLUMNAR, c), age->flat) : width;
}

/* Steps crowd toward the top, where the outline turns fastest. */
static float step_height(float step)
{
    return lerp(1.0f, LOWEST_MASS, square(1.0f - step / PROFILE_STEPS));
}

/* The crown's surface area below each step, weighted by its light. */
static void measure_surface(const species *s, float radius, float height, float *below)
{
    below[0] = 0.0f;
    float c1 = step_height(0.0f), r1 = radius * crown_envelope(s, c1);
    for (int i = 1; i <= PROFILE_STEPS; i++) {
        const float c0 = c1, r0 = r1;
        c1 = step_height((float)i);
        r1 = radius * crown_envelope(s, c1);
        float slant = sqrtf(square(r1 - r0) + square(height * (c1 - c0)));
        /* A narrow top has little surface, but needs enough masses to leave no gaps. */
        float least = SPIRE_GIRTH * radius * height * (c1 - c0);
        float sky = SKY_WORTH * max_f(square(r0) - square(r1), 0.0f);
        below[i] = below[i - 1] + max_f(max_f((r0 + r1) * slant + sky, least), 1e-12f);
    }
}

/* A mass's height over its width. */
static float mass_tallness(const species *s)
{
    return MASS_FLATNESS + PLUME_STRETCH * max_f(s->branches[2].gravity, 0.0f);
}

float crown_mass_radius(const species *s)
{
    float radius = s->branches[1].present ? s->branches[1].length : 0.25f * s->branches[0].length;
    return soft_limit(radius, TALLEST_MASS * s->trunk.height / max_f(mass_tallness(s), 1.0f));
}

void crown_spread_masses(const grower *g, float height, target *masses, uint32_t count)
{
    const species *s = g->species;
    const species_branches *limbs = &s->branches[0];
    rng d = rng_for(g->seed, FOR_CROWN);
    float radius = crown_radius(s) * (1.0f + rng_signed(&d, 0.5f * limbs->length_variance));
    float mass = crown_mass_radius(s);
    float foot = height * min_f(s->crown.offset, 0.9f);
    float depth = max_f(height - foot - MASS_FLATNESS * mass, 0.1f * height);
    float ceiling = HIGHEST_MASS * height - mass_tallness(s) * mass;
    float first_azimuth = TAU * rng_unit(&d);
    vec3 waves = v3_scale(rng_cube(&d), PI);
    vec3 lean = v3_mul(rng_cube(&d), v3(0.6f * radius, 0.0f, 0.6f * radius));

    float below[PROFILE_STEPS + 1];
    measure_surface(s, radius, depth, below);

    for (uint32_t i = 0, step = 0; i < count; i++) {
        rng own = rng_for(key_for(g->seed, FOR_CROWN), i);
        float area = below[PROFILE_STEPS] * ((float)i + 0.9f) / (float)count;
        while (step + 1 < PROFILE_STEPS && below[step + 1] < area) step++;
        float c = step_height((float)step + saturate((area - below[step]) /
                                                     max_f(below[step + 1] - below[step], 1e-12f)));
        float azimuth =
            first_azimuth + radians(limbs->rotation) * (float)i + rng_signed(&own, 0.25f);

        float sides = 0.6f * sin_f(2.0f * azimuth + waves.x + 3.0f * c) +
                      0.4f * sin_f(3.0f * azimuth + waves.y - 5.0f * c);
        float reach =
            1.0f + limbs->length_variance * (LOPSIDEDNESS * sides + rng_signed(&own, 0.6f));
        if (fract(0.7548777f * (float)i + waves.z) < INNER_SHARE && i + 1 < count)
            reach *= rng_between(&own, 0.5f, 0.72f);

        /* `reach` scales from the crown's middle, so it roughens the top as well as the sides. */
        const float heart = 0.35f;
        float out = radius * crown_envelope(s, c) * reach;
        float up =
            foot +
            depth * max_f(lerp(c, heart, (1.0f - reach) * min_f(radius / depth, 0.7f)), 0.0f);
        up += soft_limit(RIM_DROOP * limbs->gravity * out, MAX_RIM_DROOP * depth);
        up = min_f(max_f(up, 0.3f * foot), ceiling);
        float variance = s->branches[1].present ? s->branches[1].length_variance : 0.0f;
        masses[i] = (target){
            .position = v3_step(v3(out * cos_f(azimuth), up, out * sin_f(azimuth)), lean,
                                c * limbs->length_variance),
            .radius = mass * (1.0f + rng_signed(&own, variance)),
            .tallness = mass_tallness(s),
            .number = i,
        };
    }
}

void crown_spread_tips(const grower *g, const target *mass, target *tips, uint32_t count)
{
    const species_branches *twigs = &g->species->branches[2];
    rng d = rng_for(key_for(g->seed, FOR_PLACE), mass->number);
    float first_azimuth = TAU * rng_unit(&d);
    /* Twigs reach for the light: the mass is a dome, tipped away from the trunk. */
    vec3 out = v3_unit_or(v3(mass->position.x, 0.0f, mass->position.z), v3(1.0f, 0.0f, 0.0f));
    vec3 top = v3_unit(v3_step(VEC3_UP, out,
                               0.45f * min_f(mass->tallness / MASS_FLATNESS, 1.0f) *
                                   (1.0f - 0.8f * max_f(twigs->gravity, 0.0f))));
    /* Weeping twigs cannot rise out of their mass. */
    float highest = lerp(1.0f, WEEPING_TIP_RISE, trait_weeping(twigs->gravity));
    vec3 front = v3_across(out, top), side = v3_cross(top, front);

    const vec2 step = turn_of(radians(twigs->rotation));
    vec2 turn = turn_of(first_azimuth);
    for (uint32_t i = 0; i < count; i++) {
        float rise = lerp(highest, -0.55f, ((float)i + 0.5f) / (float)count);
        vec3 around = v3_step(v3_scale(front, turn.x), side, turn.y);
        turn = (vec2){turn.x * step.x - turn.y * step.y, turn.x * step.y + turn.y * step.x};
        vec3 offset =
            v3_step(v3_scale(around, sqrtf(1.0f - rise * rise)), top, rise * mass->tallness);
        vec3 stray =
            v3_mul(rng_cube(&d), v3(1.0f, min_f(mass->tallness / MASS_FLATNESS, 1.0f), 1.0f));
        offset = v3_step(offset, stray, 0.1f + 0.6f * twigs->length_variance);
        vec3 position = v3_step(mass->position, offset, mass->radius);
        position.y = max_f(position.y, 0.25f * mass->position.y);
        tips[i] = (target){.position = position, .number = i};
    }
}

static int by_order(const void *left, const void *right)
{
    const target *a = left, *b = right;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

/* Each goes after as many as have a lower key. That takes more comparisons than a sort, but no
 * branch depends on them. */
WIDE_KERNEL static void sort_few(target *targets, uint32_t count)
{
    target before[FEW_TARGETS];
    int32_t keys[FEW_TARGETS], places[FEW_TARGETS];
    for (uint32_t i = 0; i < count; i++) {
        before[i] = targets[i];
        const int32_t bits = bits_of(targets[i].order);
        /* A negative float's bits run backward. The index in the last few makes every key differ.
         */
        keys[i] = ((bits < 0 ? bits ^ INT32_MAX : bits) & -FEW_TARGETS) | (int32_t)i;
    }
    for (uint32_t i = 0; i < count; i += 4) {
        const i32x4 own = {keys[i], keys[min_u(i + 1, count - 1)], keys[min_u(i + 2, count - 1)],
                           keys[min_u(i + 3, count - 1)]};
        i32x4 lower = {0, 0, 0, 0};
        for (uint32_t j = 0; j < count; j++) lower -= keys[j] < own;
        memcpy(places + i, &lower, sizeof lower);
    }
    for (uint32_t i = 0; i < count; i++) targets[places[i]] = before[i];
}

void sort_targets(target *targets, uint32_t count)
{
    if (count > FEW_TARGETS) {
        qsort(targets, count, sizeof *targets, by_order);
    } else {
        sort_few(targets, count);
    }
}
