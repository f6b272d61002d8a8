/* Fills the card of a distant broadleaf bough with billows: round clumps of leaves, each about as
 * large as one sprig and shaded as a ball. They are dropped at random, apart from one another, and
 * then joined by twigs. From afar, a crown is such clumps with shade between them. */
#include "texture/sprig/arranger.h"

/* Of the card. */
#define MIDDLE 0.52f
#define BILLOW_RADIUS 0.18f    /* at a scale of 1 */
#define BILLOW_SHRINKING 0.75f /* the power of the scale by which that falls */
#define TWIG 0.006f

#define RAGGED 0.36f     /* of the bough's radius: the depth of its bays */
#define BILLOW_ROOM 2.0f /* radii between two billows, at first */
#define FRAYING 0.3f
#define BILLOW_TILT 0.6f /* of the normal, at a billow's rim */
#define RIM_SHADE 0.45f
#define BILLOW_SHADE 0.3f /* from one to the next */
#define LAYERING 1.9f     /* leaves over each point of a billow */

/* Each billow hangs on the nearest that is closer to the card's foot. */
static void join_billows(arranger *a)
{
    const vec2 foot = {0.0f, 0.0f}, *end = a->tips + a->shoot_count;
    for (const vec2 *own = a->tips; own < end; own++) {
        vec2 from = foot;
        for (const vec2 *other = a->tips; other < end; other++) {
            if (v2_distance(*other, foot) < v2_distance(*own, foot) &&
                v2_distance(*other, *own) < v2_distance(from, *own))
                from = *other;
        }
        arranger_add_twig(a, from, atan2_f(own->x - from.x, own->y - from.y),
                          v2_distance(from, *own), TWIG, 0.0f, 0);
    }
}

/* A ball of leaves, laid from its shaded rim in to its lit heart. */
static void add_billow(arranger *a, vec2 center, float radius)
{
    vec3 own = rng_cube(&a->rng);
    float leaf = a->piece_length;
    float count = LAYERING * PI * square(radius / leaf) / (a->fill * a->piece_aspect);

    for (uint32_t i = 0; (float)i < count; i++) {
        vec3 chance = rng_cube(&a->rng);
        float rim = sqrtf(1.0f - (float)i / count) * (1.0f + FRAYING * chance.x);
        float around = GOLDEN_ANGLE * (float)i + 0.5f * chance.y, turn = around + chance.z;
        vec2 out = step_from((vec2){0.0f, 0.0f}, heading(around), rim);
        float length = leaf * rng_between(&a->rng, 0.72f, 1.1f);
        leaf_shading shared = {.warmth = own.x,
                               .depth = 0.8f + 0.3f * own.y - 0.4f * rim,
                               .tilt = {BILLOW_TILT * out.x, BILLOW_TILT * out.y},
                               .shade = RIM_SHADE * (rim - 0.7f) - BILLOW_SHADE * own.y};
        vec2 foot = step_from(step_from(center, out, radius), heading(turn), -0.5f * length);
        arranger_add_leaf(a, foot, turn, length, shared, rim < 0.5f);
    }
}

/* Billows are added until the card is as opaque as its habit asks. */
void arrange_bough(arranger *a, float scale)
{
    float usual = max_f(BILLOW_RADIUS / pow_f(scale, BILLOW_SHRINKING), 0.7f * a->piece_length);
    uint32_t wanted = (uint32_t)(a->habit.opacity * GRID * GRID);
    a->lobe_shift = rng_signed(&a->rng, PI);

    for (int tries = 0; tries < FILL_TRIES && a->covered_count < wanted; tries++) {
        float radius = usual * rng_between(&a->rng, 0.55f, 1.2f);
        float around = rng_signed(&a->rng, PI), out = sqrtf(rng_unit(&a->rng));
        out *= (0.5f - radius) *
               (1.0f - RAGGED * smoothstep(0.0f, 1.0f, sin_f(5.0f * around + a->lobe_shift)));
        vec2 center = step_from((vec2){0.0f, MIDDLE}, heading(around), out);
        center.x *= a->sprig->aspect;

        float room = BILLOW_ROOM * usual / (1.0f + 0.002f * (float)tries);
        bool crowded = a->shoot_count == MAX_SHOOTS;
        for (uint32_t i = 0; i < a->shoot_count && !crowded; i++)
            crowded = v2_distance(a->tips[i], center) < room;
        if (crowded) continue;
        a->tips[a->shoot_count++] = center;
        add_billow(a, center, radius);
    }
    join_billows(a);
}
