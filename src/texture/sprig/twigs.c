/* Fills a card with bare twigs.
 *
 * An alpha test cannot show a haze: from afar, whatever is finer than a texel either vanishes or
 * clots into specks. So the picture is a fan of a few long branchlets, which stay lines in every
 * mip and carry on the wood that the card stands on. The fine twigs are spread thinly and evenly
 * between them, so that they fade all together, while the branchlets thicken in their place. */
#include "texture/sprig/arranger.h"

/* Of the card. */
#define STEM_WIDTH 0.016f
#define THINNEST 0.0024f /* at a scale of 1 */
#define NODE_GAP 0.115f
#define BUD_LENGTH 0.014f

#define ASPECT 0.9f
#define OPACITY 0.052f
/* The power of its scale by which a bough is fuller. It is seen through the deepest mips, where it
 * is all kept or all lost. */
#define BOUGH_FILLING 0.78f
#define SIDE_ANGLE 0.72f /* radians */
#define ZIGZAG 0.11f
#define UPTURN 0.12f /* of its angle, at each node */
#define TRAILING_UPTURN 0.26f
#define SIDE_LENGTH 0.95f /* of what is left of its parent */
#define ROOM 0.04f        /* of the card: a twig stops this short of another */

typedef struct twig_fan {
    arranger *arranger;
    float thinnest, upturn;
} twig_fan;

static float width_of(const twig_fan *f, float length_left)
{
    return lerp(f->thinnest, max_f(STEM_WIDTH, 3.5f * f->thinnest),
                length_left * sqrtf(max_f(length_left, 0.0f)));
}

static bool is_on_card(const arranger *a, vec2 at)
{
    return at.y > 0.0f &&
           square(at.x / (0.47f * a->sprig->aspect)) + square(square((at.y - 0.5f) / 0.47f)) < 1.0f;
}

static void grow_twig(const twig_fan *f, shoot_2d s)
{
    arranger *a = f->arranger;
    float hand = rng_unit(&a->rng) < 0.5f ? -1.0f : 1.0f, left = s.length;
    for (uint32_t node = 0; left > 0.0f; node++, hand = -hand) {
        vec3 chance = rng_cube(&a->rng);
        float step = min_f(NODE_GAP * (s.depth > 1 ? 0.55f : 1.0f) * (1.0f + 0.35f * chance.x),
                           left + 0.3f * NODE_GAP);
        float angle = s.angle - hand * ZIGZAG * (0.6f + chance.y), width = width_of(f, left);
        vec2 next = step_from(s.foot, heading(angle), step);
        bool is_fine = s.depth > 1 && (node || left < 2.0f * NODE_GAP);
        if (s.depth && (!is_on_card(a, next) ||
                        (is_fine && arranger_is_covered(a, step_from(next, heading(angle), ROOM)))))
            break;
        left -= step;
        arranger_add_twig(a, s.foot, angle, step, width, 1.0f - width_of(f, left) / width, 1);
        s.foot = next;
        s.angle = s.angle * (1.0f - f->upturn) + 0.08f * chance.z;
        if (a->shoot_count == MAX_SHOOTS || left <= 0.0f) continue;
        float length = SIDE_LENGTH * left * rng_between(&a->rng, 0.6f, 1.1f) + 0.5f * NODE_GAP;
        a->shoots[a->shoot_count++] =
            (shoot_2d){next, s.angle + hand * SIDE_ANGLE * rng_between(&a->rng, 0.75f, 1.25f),
                       s.depth ? 0.66f * length : length, s.depth + 1};
    }
    if (left < s.length)
        arranger_add_twig(a, s.foot, s.angle, BUD_LENGTH, 1.7f * f->thinnest, 0.6f, 1);
}

/* Breadth first, so that the long branchlets have their room before the twigs. */
void arrange_twigs(arranger *a, float scale)
{
    if (a->sprig->aspect == 0.0f) a->sprig->aspect = ASPECT;
    bool is_narrow = a->sprig->aspect < 0.5f;
    twig_fan f = {a, THINNEST * scale,
                  lerp(UPTURN, TRAILING_UPTURN, is_narrow ? 1.0f : a->painter->trailing)};
    uint32_t wanted = (uint32_t)(OPACITY * pow_f(scale, BOUGH_FILLING) * GRID * GRID);
    a->shoots[a->shoot_count++] = (shoot_2d){.length = 0.93f};
    for (uint32_t i = 0; i < a->shoot_count && a->covered_count < wanted; i++)
        grow_twig(&f, a->shoots[i]);
}
