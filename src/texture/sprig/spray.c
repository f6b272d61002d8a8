/* Fills a card with a conifer's spray: a needled shoot with pairs of side shoots, each of which
 * repeats the whole. A fir's lies flat in a herringbone; a spruce's has needles all round. */
#include "texture/sprig/arranger.h"

#define NEEDLE_ANGLE 1.0f /* radians */
#define NEEDLE_STRAY 0.4f
#define PAIRS 10.0f       /* of side shoots, at most */
#define TWIG 0.009f       /* thickness over length */
#define PALING 1.3f       /* toward a shoot's tip */
#define YOUNG_LIGHT 0.55f /* this year's needles are paler still */
#define SHOOT_TILT 0.45f

/* Of a needle that points at the viewer. */
#define FACING_TURN 0.5f
#define FACING_SHORTENING 0.3f
#define FACING_DEPTH 0.35f
#define FACING_LIGHT 0.25f

/* Shoots are spaced for needles between these shares of the card, so that it is always filled, and
 * by no more pieces than it can hold. */
#define FINEST_SPACING 0.009f
#define COARSEST_SPACING 0.075f

/* In needles. */
#define TAPERED 3.5f
#define YOUNG 4.0f
#define NEEDLED 22.0f /* older wood than this is bare */

enum { TIP_NEEDLES = 3, DEEPEST_SHOOT = 2 };

typedef struct spray {
    float angle, stray;  /* of side shoots, in radians; the share by which it varies */
    float side_share;    /* their length, of what is left of their parent */
    float gap, side_gap; /* in needles: between their pairs, on the main shoot and on the rest */
    float shortest;      /* likewise */
    float tip_fullness;  /* the share of their angle that needles keep at a tip */
    float roundness;     /* 0..1: needles stand all round the shoot, not in two ranks */
} spray;

static const spray herringbone = {0.95f, 0.14f, 0.52f, 3.2f, 3.2f, 1.6f, 0.3f, 0.0f};
static const spray bottle_brushes = {0.7f, 0.3f, 0.66f, 2.85f, 3.9f, 2.1f, 0.42f, 1.0f};

static void add_needles(arranger *a, const spray *form, shoot_2d s, leaf_shading shared)
{
    float needle = a->piece_length, depth = shared.depth, hand = 1.0f;
    vec2 way = heading(s.angle);
    for (float back = 0.0f; back < min_f(s.length, NEEDLED * needle); hand = -hand) {
        /* Needles lie closer near the tip. From afar, a blunt shoot would look like a broad leaf.
         */
        float full = lerp(form->tip_fullness, 1.0f, min_f(back / (TAPERED * needle), 1.0f));
        float angle = s.angle + full * (hand * NEEDLE_ANGLE + rng_signed(&a->rng, NEEDLE_STRAY));
        float length = needle * rng_between(&a->rng, 0.75f, 1.1f);
        shared.depth = depth + PALING * (0.45f - min_f(back / s.length, 0.8f));
        shared.shade = YOUNG_LIGHT * (min_f(back / (YOUNG * needle), 1.0f) - 0.8f);
        leaf_shading own = shared;
        if (form->roundness > 0.0f) {
            /* One that points at the viewer is short and lit, and one behind is in shade. */
            float toward = form->roundness * sin_f(TAU * rng_unit(&a->rng));
            angle = lerp(angle, s.angle, FACING_TURN * square(square(toward)));
            length *= 1.0f - FACING_SHORTENING * square(toward);
            own.depth += FACING_DEPTH * toward;
            own.shade -= FACING_LIGHT * toward;
            own.tilt = step_from(own.tilt, (vec2){way.y, -way.x}, hand * (1.0f - fabsf(toward)));
        }
        arranger_add_leaf(a, step_from(s.foot, way, s.length - back), angle, length, own, false);
        back += a->habit.leaf_gap * needle;
    }
    shared.depth = depth + 0.45f * PALING;
    for (int i = 0; i < TIP_NEEDLES; i++) {
        float fan = (2.0f * (float)i + 1.0f) / TIP_NEEDLES - 1.0f;
        arranger_add_leaf(a, step_from(s.foot, way, s.length),
                          s.angle + fan * form->tip_fullness * NEEDLE_ANGLE, 0.9f * needle, shared,
                          true);
    }
}

static leaf_shading vary(arranger *a, leaf_shading from, float amount)
{
    vec3 chance = rng_cube(&a->rng);
    float depth = rng_unit(&a->rng);
    return (leaf_shading){
        lerp(from.warmth, chance.z, amount), lerp(from.depth, depth, amount),
        v2_lerp(from.tilt, (vec2){SHOOT_TILT * chance.x, SHOOT_TILT * chance.y}, amount), 0.0f};
}

/* Cuts a shoot short where it would leave the card. */
static float length_on_card(const arranger *a, shoot_2d s)
{
    vec2 way = heading(s.angle);
    float edge = 0.5f * a->sprig->aspect - a->piece_length;
    float aside = (edge - (way.x < 0.0f ? -s.foot.x : s.foot.x)) / max_f(fabsf(way.x), 1e-3f);
    float ahead = (way.y < 0.0f ? s.foot.y : 1.0f - s.foot.y) - a->piece_length;
    return min_f(s.length, min_f(aside, ahead / max_f(fabsf(way.y), 1e-3f)));
}

/* Recursion is at most DEEPEST_SHOOT deep. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void add_shoot(arranger *a, const spray *form, shoot_2d s, leaf_shading shared)
{
    float needle = clamp_f(a->piece_length, FINEST_SPACING, COARSEST_SPACING);
    float gap = max_f((s.depth ? form->side_gap : form->gap) * needle, s.length / PAIRS);
    arranger_add_twig(a, s.foot, s.angle, s.length / TWIG_OVERLAP, TWIG * s.length, 0.6f, 1);
    add_needles(a, form, s, shared);
    if (s.depth == DEEPEST_SHOOT) return;

    for (float at = (s.depth ? 0.9f : 0.45f) * gap; at < s.length - 0.6f * gap;) {
        for (int hand = -1; hand <= 1; hand += 2) {
            vec3 chance = rng_cube(&a->rng);
            shoot_2d side = {
                .foot = step_from(s.foot, heading(s.angle), at + 0.15f * gap * chance.x),
                .angle = s.angle + (float)hand * form->angle * (s.depth ? 0.85f : 1.0f) *
                                       (1.0f + form->stray * chance.y),
                .length = form->side_share * (s.length - at),
                .depth = s.depth + 1};
            /* Side shoots near the foot grow in shade, so they are shorter. */
            side.length *= lerp(0.55f, 1.0f, saturate(4.0f * at / s.length));
            side.length += 0.27f * gap;
            side.length = length_on_card(a, side) * (0.8f + 0.2f * chance.z);
            if (side.length >= form->shortest * needle)
                add_shoot(a, form, side, vary(a, shared, s.depth ? 0.35f : 1.0f));
        }
        at += gap * rng_between(&a->rng, 0.8f, 1.1f);
    }
}

void arrange_spray(arranger *a)
{
    const spray *form = a->painter->layout == LAYOUT_FAN ? &herringbone : &bottle_brushes;
    add_shoot(a, form, (shoot_2d){.length = max_f(0.98f - a->piece_length, 0.3f)},
              (leaf_shading){0.0f, 0.6f, {0.0f, 0.0f}, 0.0f});
}
