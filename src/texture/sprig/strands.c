/* Fills a card with weeping shoots. A lock is a few strands that part at the top, and fall side by
 * side to uneven ends. Locks are spread over the card until it is opaque enough. */
#include "texture/sprig/arranger.h"

#define SHORTEST_STRAND 0.62f /* of its lock */
#define LOWEST_LOCK 0.3f      /* of the card: where one may start */
#define SHORTEST_LOCK 0.3f    /* of the card, however small its leaves */
#define THINNING 0.45f        /* of a leaf's length and angle, at a strand's end */
#define LOCK_TILT 0.4f
#define LOCK_SHADE 0.9f /* from the hindmost to the foremost */

/* In leaves. */
#define STRAND_GAP 1.2f
#define PARTING 2.2f /* how far a strand falls while it parts from the rest */
#define LONGEST_LOCK 17.0f
#define SWAY 0.28f
#define SWAY_LENGTH 1.9f
#define TWIG_LENGTH 1.0f

enum { STRANDS_IN_A_LOCK = 4, MAX_LOCKS = 80 };

typedef struct strand {
    vec2 foot;
    float aside, length, phase;
} strand;

static vec2 strand_at(const strand *s, float fall, float leaf)
{
    float parted = 1.0f - square(1.0f - min_f(fall / (PARTING * leaf), 1.0f));
    float sway = SWAY * leaf * sin_f(s->phase + fall / (SWAY_LENGTH * leaf));
    return (vec2){s->foot.x + parted * (s->aside + sway), s->foot.y + fall};
}

static void add_strand(arranger *a, const strand *s, leaf_shading shared)
{
    const habit *h = &a->habit;
    float leaf = a->piece_length, hand = 1.0f, depth = shared.depth;
    uint32_t twigs = (uint32_t)ceil_i(s->length / (TWIG_LENGTH * leaf));
    float step = s->length / (float)max_u(twigs, 1), next = 0.3f;
    for (uint32_t i = 0; i < twigs; i++) {
        vec2 from = strand_at(s, step * (float)i, leaf),
             to = strand_at(s, step * (float)(i + 1), leaf);
        vec2 along = {to.x - from.x, to.y - from.y};
        float angle = atan2_f(along.x, along.y), t = (float)(i + 1) / (float)twigs;
        arranger_add_twig(a, from, angle, sqrtf(square(along.x) + square(along.y)), 0.0f, 0.0f, 1);
        float full = 1.0f - THINNING * square(square(t));
        shared.depth = depth + h->paling * (t - 0.5f);
        for (; next < 1.0f; hand = -hand) {
            float spread = hand * h->leaf_angle + rng_signed(&a->rng, h->leaf_stray);
            float length = leaf * full * rng_between(&a->rng, 0.75f, 1.15f);
            arranger_add_leaf(a, step_from(from, along, next), 0.5f * angle + full * spread, length,
                              shared, i + 1 == twigs);
            next += h->leaf_gap * leaf / step * rng_between(&a->rng, 0.6f, 1.4f);
        }
        next -= 1.0f;
    }
}

static float lock_length(const arranger *a)
{
    return max_f(LONGEST_LOCK * a->piece_length, SHORTEST_LOCK);
}

static void add_lock(arranger *a, vec2 foot, float half_width)
{
    float leaf = a->piece_length;
    float longest = min_f(1.0f - 0.6f * leaf - foot.y, lock_length(a));
    vec3 chance = rng_cube(&a->rng);
    leaf_shading shared = {
        chance.z, rng_unit(&a->rng), {LOCK_TILT * chance.x, LOCK_TILT * chance.y}, 0.0f};
    shared.shade = LOCK_SHADE * (0.5f - shared.depth);
    uint32_t leader = rng_unit(&a->rng) < 0.5f ? 1 : 2;
    for (uint32_t i = 0; i < STRANDS_IN_A_LOCK; i++) {
        chance = rng_cube(&a->rng);
        float across = (2.0f * (float)i + 0.3f * chance.x) / (STRANDS_IN_A_LOCK - 1) - 1.0f;
        float share = i == leader ? 1.0f : lerp(SHORTEST_STRAND, 0.95f, 0.5f + 0.5f * chance.y);
        strand s = {foot, across * half_width, share * longest, PI * chance.z};
        leaf_shading own = shared;
        own.depth = lerp(shared.depth, rng_unit(&a->rng), 0.3f);
        add_strand(a, &s, own);
    }
}

/* Locks are added until the card is as opaque as its habit asks. */
void arrange_strands(arranger *a)
{
    float room = max_f(0.5f * a->sprig->aspect - 0.5f * a->piece_length, 0.0f);
    float half = min_f(0.5f * (STRANDS_IN_A_LOCK - 1) * STRAND_GAP * a->piece_length, room);
    float lowest = max_f(1.0f - lock_length(a), LOWEST_LOCK);
    uint32_t wanted = (uint32_t)(a->habit.opacity * GRID * GRID);
    float shift = rng_unit(&a->rng);
    add_lock(a, (vec2){0.0f, 0.0f}, half);
    for (uint32_t i = 1; i < MAX_LOCKS && a->covered_count < wanted; i++) {
        /* Spread evenly, and lower toward the sides, so that the card has round shoulders. */
        float across = 2.0f * fract(shift + 0.5698403f * (float)i) - 1.0f;
        float down = lerp(0.35f * square(across), 1.0f, fract(0.7548777f * (float)i));
        add_lock(a, (vec2){across * (room - half), down * lowest}, half);
    }
}
