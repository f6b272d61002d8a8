/* A fir's spray: a herringbone of straight, bristling shoots, each of which repeats the whole. */
#include "paint/arranger.h"

#define SHOOT_ANGLE 0.95f /* radians */
#define NEEDLE_ANGLE 0.95f
#define NEEDLE_STRAY 0.4f
#define SIDE_SHARE 0.52f  /* of what is left of its parent */
#define PAIRS 13.0f       /* of side shoots, at most */
#define TWIG 0.009f       /* thickness over length */
#define PALING 1.3f       /* toward a shoot's tip */
#define TIP_FULLNESS 0.3f /* of the needles' angle */
#define SHOOT_TILT 0.45f

/* Shoots are spaced for needles between these shares of the card, so that it is always filled, and
 * by no more pieces than it can hold. */
#define FINEST_SPACING 0.009f
#define COARSEST_SPACING 0.045f

/* In needles. */
#define PAIR_GAP 3.2f
#define SHORTEST_SHOOT 1.6f
#define TAPERED 3.5f
#define NEEDLED 22.0f /* older wood than this is bare */

enum { TIP_NEEDLES = 3, DEEPEST_SHOOT = 2 };

static void add_needles(arranger *a, shoot_2d s, mood shared)
{
    float needle = a->piece_length, depth = shared.depth, hand = 1.0f;
    vec2 way = heading(s.angle);
    for (float back = 0.0f; back < min_f(s.length, NEEDLED * needle); hand = -hand) {
        /* A shoot that ends bluntly is the lobe of a broad leaf, once its needles blur. */
        float full = lerp(TIP_FULLNESS, 1.0f, min_f(back / (TAPERED * needle), 1.0f));
        float angle = s.angle + full * (hand * NEEDLE_ANGLE + roll_signed(&a->dice, NEEDLE_STRAY));
        float length = needle * roll_between(&a->dice, 0.75f, 1.1f);
        shared.depth = depth + PALING * (0.45f - min_f(back / s.length, 0.8f));
        arranger_add_leaf(a, step_from(s.foot, way, s.length - back), angle, length, shared, false);
        back += a->habit.leaf_gap * needle;
    }
    shared.depth = depth + 0.45f * PALING;
    for (int i = 0; i < TIP_NEEDLES; i++) {
        float fan = (2.0f * (float)i + 1.0f) / TIP_NEEDLES - 1.0f;
        arranger_add_leaf(a, step_from(s.foot, way, s.length),
                          s.angle + fan * TIP_FULLNESS * NEEDLE_ANGLE, 0.9f * needle, shared, true);
    }
}

static mood vary(arranger *a, mood from, float amount)
{
    vec3 chance = roll_cube(&a->dice);
    float depth = roll_unit(&a->dice);
    return (mood){lerp(from.warmth, chance.z, amount),
                  lerp(from.depth, depth, amount),
                  {lerp(from.tilt.x, SHOOT_TILT * chance.x, amount),
                   lerp(from.tilt.y, SHOOT_TILT * chance.y, amount)}};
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
static void add_shoot(arranger *a, shoot_2d s, mood shared) /* NOLINT(misc-no-recursion) */
{
    float needle = clamp_f(a->piece_length, FINEST_SPACING, COARSEST_SPACING);
    float gap = max_f(PAIR_GAP * needle, s.length / PAIRS);
    arranger_add_twig(a, s.foot, s.angle, s.length / 1.04f, TWIG * s.length);
    add_needles(a, s, shared);
    if (s.depth == DEEPEST_SHOOT) return;

    for (float at = (s.depth ? 0.9f : 0.45f) * gap; at < s.length - 0.6f * gap;) {
        for (int hand = -1; hand <= 1; hand += 2) {
            vec3 chance = roll_cube(&a->dice);
            shoot_2d side = {
                .foot = step_from(s.foot, heading(s.angle), at + 0.15f * gap * chance.x),
                .angle = s.angle + (float)hand * SHOOT_ANGLE * (s.depth ? 0.85f : 1.0f) *
                                       (1.0f + 0.14f * chance.y),
                .length = SIDE_SHARE * (s.length - at),
                .depth = s.depth + 1};
            /* Those near the foot are shaded, and lag. */
            side.length *= lerp(0.55f, 1.0f, saturate(4.0f * at / s.length));
            side.length += 0.27f * gap;
            side.length = length_on_card(a, side) * (0.8f + 0.2f * chance.z);
            if (side.length >= SHORTEST_SHOOT * needle)
                add_shoot(a, side, vary(a, shared, s.depth ? 0.35f : 1.0f));
        }
        at += gap * roll_between(&a->dice, 0.8f, 1.1f);
    }
}

void arrange_spray(arranger *a)
{
    add_shoot(a, (shoot_2d){.length = max_f(0.98f - a->piece_length, 0.3f)},
              (mood){0.0f, 0.6f, {0.0f, 0.0f}});
}
