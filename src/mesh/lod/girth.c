/* Simplifying wood only ever takes area away: bends become chords, limbs become spikes, and twigs
 * go. Leaves hide that, but a bare tree would fade as it recedes. So each length of the finest
 * level hands its area to the far level's two nearest rings, or to those that carried it if its
 * stem is gone, and they are widened to show it. A ring may grow only so much, and what it cannot
 * take is shared among the thinnest wood, where it is least noticed. */
#include "mesh/lod/girth.h"

#define MAX_GAIN 0.007f /* of the height: a pixel or two of width on a last level */
#define MAX_FACTOR 3.0f
#define STOUT_FACTOR 1.28f  /* any ring may grow by this */
#define STOUT_RADIUS 0.016f /* of the height: thicker wood has an outline to keep */
#define DROPPED_SHARE 0.35f /* of a dropped stem's area, that its bearer takes */
#define SHARE_WITH_CARDS 0.42f

enum { SEARCH_STEPS = 12 };

/* One for each ring of the far level. Its area, seen from the side, is its radius times `span`. */
typedef struct ring_share {
    float span;   /* metres to the rings on both sides */
    float wanted; /* square metres */
    float most;   /* radius */
} ring_share;

static float area_after(const ring *r)
{
    return (r->radius + r[1].radius) * v3_distance(r->position, r[1].position);
}

/* Knots and roots lie mostly inside something else, and a root plate is no tube. */
static bool is_in_view(const plant_stem *stem)
{
    return !stem->is_knot && !stem_is_ground_root(stem) && !stem_is_in_plate(stem);
}

static void measure_stem(ring_share *shares, const wood_level *far, uint32_t stem, float height)
{
    for (uint32_t i = far->first_rings[stem]; i + 1 < far->first_rings[stem + 1]; i++) {
        const ring *r = &far->rings[i];
        float length = v3_distance(r->position, r[1].position);
        shares[i].span += length;
        shares[i + 1].span += length;
        float slender = 1.0f - smoothstep(0.5f, 2.0f, r->radius / (STOUT_RADIUS * height));
        shares[i].most = clamp_f(r->radius + MAX_GAIN * height * slender, STOUT_FACTOR * r->radius,
                                 MAX_FACTOR * r->radius);
    }
}

/* Shares an area between the two rings of a kept stem that lie around this distance. */
static void hand_over(ring_share *shares, const wood_level *far, uint32_t stem, float distance,
                      float area)
{
    uint32_t i = far->first_rings[stem];
    while (far->rings[i + 1].sides && far->rings[i + 1].distance < distance) i++;
    const ring *r = &far->rings[i];
    float t = saturate((distance - r->distance) / max_f(r[1].distance - r->distance, 1e-12f));
    /* The thicker end makes more of a band's area, and a tip makes none. */
    float second = t * r[1].radius / max_f(lerp(r->radius, r[1].radius, t), 1e-12f);
    shares[i].wanted += area * (1.0f - second);
    shares[i + 1].wanted += area * second;
}

/* Returns the area that the far level should show in all. */
static float gather_areas(ring_share *shares, const wood_level *far, const wood_level *finest,
                          bool has_cards)
{
    const plant *p = far->plant;
    float total = 0.0f;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if (!wood_keeps(finest, i) || !is_in_view(&p->stems[i])) continue;
        uint32_t bearer = i;
        float attachment = 0.0f;
        for (; bearer != NO_STEM && !wood_keeps(far, bearer); bearer = p->stems[bearer].parent)
            attachment = p->stems[bearer].attachment;
        float share = bearer != i && has_cards ? SHARE_WITH_CARDS : 1.0f;
        for (const ring *r = finest->rings + finest->first_rings[i]; r->sides; r++) {
            float area = share * area_after(r);
            total += area;
            if (bearer == i) {
                hand_over(shares, far, i, 0.5f * (r->distance + r[1].distance), area);
            } else if (bearer != NO_STEM) {
                hand_over(shares, far, bearer, attachment, DROPPED_SHARE * area);
            }
        }
    }
    return total;
}

/* `coat` is a radius that is added in quadrature, and so shows only on wood about as thin. */
static float radius_with(const ring *r, const ring_share *share, float coat)
{
    if (!r->sides || share->span == 0.0f) return r->radius;
    float own = max_f(share->wanted / share->span, r->radius);
    return min_f(sqrtf(square(own) + square(coat)), share->most);
}

static float area_with(const wood_level *far, const ring_share *shares, float coat)
{
    float area = 0.0f;
    for (uint32_t i = 0; i < wood_ring_count(far); i++)
        area += shares[i].span * radius_with(&far->rings[i], &shares[i], coat);
    return area;
}

bool girth_match(wood_level *far, const wood_level *finest, float height, bool has_cards,
                 arena *scratch)
{
    const uint32_t count = wood_ring_count(far);
    arena_mark mark = arena_save(scratch);
    ring_share *shares = ARENA_ZERO(scratch, ring_share, count);
    if (scratch->failed) return false;
    for (uint32_t i = 0; i < far->plant->stem_count; i++) {
        if (is_in_view(&far->plant->stems[i])) measure_stem(shares, far, i, height);
    }
    float wanted = gather_areas(shares, far, finest, has_cards);

    float low = 0.0f, high = STOUT_RADIUS * height;
    for (int step = 0; step < SEARCH_STEPS; step++) {
        float middle = 0.5f * (low + high);
        if (area_with(far, shares, middle) > wanted) {
            high = middle;
        } else {
            low = middle;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        ring *r = &far->rings[i];
        r->swelling = radius_with(r, &shares[i], low) - r->radius;
        r->radius += r->swelling;
    }
    arena_restore(scratch, mark);
    return true;
}
