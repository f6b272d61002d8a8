/* A card that is seen edge-on is a streak, and a stock material cannot fade it. So each card that a
 * player on the ground can come near is turned about its root, away from being edge-on to four
 * places outside the crown and four beneath it. It takes a few steps down the slope of
 *
 *     the sum over those places of  weight * max(least - |normal . way to the place|, 0)^2
 *
 * and so settles near where it began. Cards that all looked one way would thin the outline. */
#include "mesh/foliage/card_block.h"
#include "mesh/foliage/foliage.h"

/* Cosines. The place that sees a card on the crown's outline asks less, and least of low cards
 * that do not hang, which are more often seen from close by. */
#define LEAST_FACING 0.85f
#define LOW_OUTLINE_FACING 0.3f
#define HIGH_OUTLINE_FACING 0.6f

/* The share of a pitch that a card resists, since rolling keeps the way that it grows: if it hangs
 * straight down, and if it is narrow and high, where its lie is what shows a conifer's tiers. */
#define HANGING 0.75f
#define NARROW 0.75f

/* The weights of the places under the crown, and of those outside for a card in its heart. */
#define BENEATH 0.35f
#define HIDDEN 0.2f

#define BESIDE_TRUNK 2.0f /* metres */
#define KEPT_TWIST 0.3f
#define STEP 3.5f

/* Metres above the eye, over which the turn fades. Streaks are too fine to see from farther. */
#define NEAR 6.0f
#define FAR 14.0f

enum { STEPS = 3 };

/* The places outside the crown come first, and the last of those is the one at the side. */
enum { OUTSIDE_PLACES = 4, PLACES = 8, OUTLINE_PLACE = OUTSIDE_PLACES - 1 };

typedef struct turns {
    block_floats ways[PLACES * 3]; /* from the card to each place */
    block_floats weights[PLACES];  /* how much each counts */
    block_floats outline_facing, unpitched;
    block_floats step; /* 0 if no player comes near it */
} turns;

/* `offset` is metres from the card: out of the crown, aside, and down. Returns its weight. */
ALWAYS_INLINE float add_place(turns *t, size_t place, size_t i, vec3 outward, vec3 offset,
                              float weight)
{
    const float out = offset.x, aside = offset.y, down = offset.z;
    const vec3 way =
        v3(out * outward.x - aside * outward.z, -down, out * outward.z + aside * outward.x);
    const float nearness = 1.0f / sqrtf(v3_dot(way, way) + 1e-6f);
    block_set(t->ways + 3 * place, i, v3_scale(way, nearness));
    return t->weights[place][i] = weight * min_f(nearness, unit_limits[1]);
}

ALWAYS_INLINE void begin_turn(turns *t, card_block *b, size_t i, float stiffness, const light *l)
{
    const vec3 center = card_block_center(b, i);
    vec3 out = v3_sub(center, l->center);
    const vec3 place = v3_mul(out, l->inverse_extent);
    const float height = center.y - EYE_HEIGHT, radius = sqrtf(square(out.x) + square(out.z));
    /* The roof of a crown is hidden from the ground, and closes the crown from above. */
    const float roof = smoothstep(-0.2f, 0.4f, place.y);
    const float share =
        select_f(radius > 0.0f, smoothstep(FAR, NEAR, height) * (1.0f - roof), 0.0f);
    out = v3_scale(out, 1.0f / max_f(radius, 1e-18f));

    /* Level with it or above, close below, farther out, and at the side, where it is on the
     * outline. */
    const float exposed = min_f(HIDDEN + square(place.x) + square(place.z), unit_limits[1]);
    float total = add_place(t, 0, i, out, v3(2.0f, 0.0f, min_f(height, unit_limits[0])), exposed);
    total += add_place(t, 1, i, out, v3(0.7f, 0.0f, height), exposed);
    total += add_place(t, 2, i, out, v3(2.0f, 0.0f, height), exposed);
    total += add_place(t, OUTLINE_PLACE, i, out, v3(0.0f, 1.5f, 0.0f), exposed);
    /* On each side of the trunk. */
    total += add_place(t, 4, i, out, v3(BESIDE_TRUNK - radius, 0.0f, height), BENEATH);
    total += add_place(t, 5, i, out, v3(-BESIDE_TRUNK - radius, 0.0f, height), BENEATH);
    total += add_place(t, 6, i, out, v3(-radius, BESIDE_TRUNK, height), BENEATH);
    total += add_place(t, 7, i, out, v3(-radius, -BESIDE_TRUNK, height), BENEATH);

    const float hanging = square(min_f(b->axis[1][i], unit_limits[0]));
    t->outline_facing[i] =
        lerp(LOW_OUTLINE_FACING, HIGH_OUTLINE_FACING, max_f(saturate(height / NEAR), hanging));
    t->step[i] = STEP * share / total;
    t->unpitched[i] = max_f(stiffness * smoothstep(0.25f * NEAR, NEAR, height), HANGING * hanging);
    b->arch[i] *= lerp(1.0f, KEPT_TWIST, share);
}

ALWAYS_INLINE vec3 take_step(const turns *t, size_t i, vec3 axis, vec3 normal)
{
    vec3 pull = {0};
#pragma GCC unroll 8
    for (size_t place = 0; place < PLACES; place++) {
        const vec3 way = block_get(t->ways + 3 * place, i);
        const float facing = v3_dot(way, normal);
        const float least = place == OUTLINE_PLACE ? t->outline_facing[i] : LEAST_FACING;
        const float lack = max_f(least - fabsf(facing), unit_limits[0]) * t->weights[place][i];
        pull = v3_step(pull, way, select_f(facing < 0.0f, -lack, lack));
    }
    pull = v3_step(pull, axis, -t->unpitched[i] * v3_dot(pull, axis));
    normal = v3_step(normal, pull, t->step[i]);
    return v3_scale(normal, 1.0f / sqrtf(max_f(v3_dot(normal, normal), 1e-24f)));
}

WIDE_KERNEL static void turn_cards(card_block *restrict b, float stiffness, const light *restrict l)
{
    const size_t lanes = block_lanes(b->count);
    turns t;
    block_floats normals[3];
    memcpy(normals, b->normal, sizeof normals);
    for (size_t i = 0; i < lanes; i++) begin_turn(&t, b, i, stiffness, l);
    int32_t any = 0;
    for (size_t i = 0; i < lanes; i++) any |= t.step[i] > 0.0f;
    if (!any) return;
    for (int step = 0; step < STEPS; step++) {
        for (size_t i = 0; i < lanes; i++)
            block_set(normals, i, take_step(&t, i, block_get(b->axis, i), block_get(normals, i)));
    }
    for (size_t i = 0; i < lanes; i++) {
        const vec3 normal = block_get(normals, i);
        block_set(b->axis, i, v3_across_or(block_get(b->axis, i), normal, block_get(b->normal, i)));
        block_set(b->normal, i, normal);
    }
}

void foliage_face_player(foliage *f, const kit *k, const light *l)
{
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        const foliage_batch *b = &f->batches[prototype];
        const organ_prototype *d = &k->design.prototypes[prototype];
        /* Single leaves, and crossed cards, show enough from every side. Wands must stand. */
        if (d->geometry.form != FORM_CARD || d->painter.layout == LAYOUT_SINGLE ||
            d->painter.layout == LAYOUT_TWIGS || d->painter.layout == LAYOUT_WANDS)
            continue;
        if (!b->list.count) continue;
        float aspect = k->cards[k->card_sets[prototype].levels->first_card].sprig.aspect;
        float stiffness = NARROW * smoothstep(1.0f, 0.6f, aspect);
        const uint32_t count = b->list.count - b->replaced;
        for (uint32_t first = 0; first < count; first += BLOCK_ITEMS) {
            card_block block;
            card_block_load(&block, b->list.cards + first, count - first, k);
            turn_cards(&block, stiffness, l);
            card_block_store(b->list.cards + first, &block);
        }
    }
}
