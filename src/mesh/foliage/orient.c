/* A far card is flat, and replaces foliage that is not, so from some directions it shows too
 * little. It takes the orientation that loses the least where the loss would be seen:
 *
 *     minimise the sum over views of  weight * exposure * max(wanted - shown, 0)^2
 *
 * shown     The share of the card's area that faces the view: |normal . view|.
 * wanted    The same share, measured over the cards that it replaces. It is raised the more
 *           their directions differ, because a tangle looks full from every side.
 * weight    How much plants are seen from that direction.
 * exposure  How near the card is to the crown's outline in that view. An edge-on card is a sliver
 *           against the sky there, while in the middle the foliage behind it fills the gap.
 *
 * Cards come in the order of a k-d tree, so each is near the last. It is asked for a share of what
 * that one failed to show, so that neighbours are not edge-on together.
 *
 * Showing too much costs nothing, since cover.c then scales the whole level. The minimum is found
 * by trying a fixed set of rolls about the card's axis, and pitches away from it.
 *
 * The constants were chosen on the built-in species, by eye and by the likeness that
 * tests/test_levels.c measures. */
#include "mesh/foliage/orient.h"

#include "base/block.h"

#define PASSED_ON 0.3f
#define MAX_PITCH 0.9f        /* radians; more would hide which way the foliage grows */
#define MIDDLE_EXPOSURE 0.3f  /* in the middle of the crown; the outline adds 1 */
#define TANGLE_FULLNESS 0.85f /* how far wholly scattered members raise `wanted` */
/* The least scatter of wholly draped cards, so that they close the roof. */
#define DRAPED_SCATTER 0.5f
#define HEM_SLOPE 0.15f /* keeps the lowest draped cards leaning out a little */

/* A card looks the same from opposite directions, so level views need only go half way round.
 * A tangle is less full from above, where the sky shows between a crown's masses. */
static const struct {
    uint32_t count;
    float elevation, arc, weight, fullness;
} view_circles[] = {
    {6, 0.0f, PI, 1.0f, 1.0f}, {5, 0.6f, TAU, 0.7f, 1.0f}, {1, 0.5f * PI, 0.0f, 9.0f, 0.74f}};

void orient_begin(orienter *o, box3 crown, float drape)
{
    vec3 size = v3_max(box3_size(crown), v3(1e-4f, 1e-4f, 1e-4f));
    *o = (orienter){.center = box3_center(crown),
                    .inverse_extent = {2.0f / size.x, 2.0f / size.y, 2.0f / size.z},
                    .drape = drape};
    for (uint32_t circle = 0, n = 0; circle < COUNT_OF(view_circles); circle++) {
        for (uint32_t i = 0; i < view_circles[circle].count; i++, n++) {
            assert(n < ORIENT_VIEWS);
            float azimuth = view_circles[circle].arc * (float)i / (float)view_circles[circle].count;
            vec3 view = v3_turn(v3(cos_f(azimuth), 0.0f, sin_f(azimuth)), VEC3_UP,
                                view_circles[circle].elevation);
            v3x4_set_lane(&o->views[n / 4], n % 4, view);
            v3x4_set_lane(&o->rays[n / 4], n % 4, v3_unit(v3_mul(view, o->inverse_extent)));
            o->weights[n / 4][n % 4] = view_circles[circle].weight;
            o->fullness[n / 4][n % 4] = view_circles[circle].fullness;
        }
    }
    /* Pitches go outward from none in opposite pairs, so that a tie leaves the card as it was. */
    static const float pitches[ORIENT_PITCHES] = {0.0f, 0.5f, -0.5f, 1.0f, -1.0f};
    for (int i = 0; i < ORIENT_PITCHES; i++) {
        o->pitch_cosines[i] = cos_f(MAX_PITCH * (1.0f - drape) * pitches[i]);
        o->pitch_sines[i] = sin_f(MAX_PITCH * (1.0f - drape) * pitches[i]);
    }
    for (int i = 0; i < ORIENT_ROLLS; i++) {
        o->roll_cosines[i] = cos_f(PI * (float)i / ORIENT_ROLLS);
        o->roll_sines[i] = sin_f(PI * (float)i / ORIENT_ROLLS);
    }
}

/* Points the card down the crown's slope. `place` is 1 long on the crown's surface. */
static void drape_card(card *c, vec3 place, float drape)
{
    vec3 outward = v3_unit(v3(place.x, max_f(place.y, 0.0f) + HEM_SLOPE, place.z));
    vec3 downhill = v3_across(v3(0.0f, -1.0f, 0.0f), outward);
    c->axis = v3_unit_or(v3_lerp(c->axis, downhill, drape), downhill);
    c->normal = v3_across(c->normal, c->axis);
}

/* How one card stands to each view. All are multiplied by `scale`, the square root of the view's
 * weight and exposure, so that the losses need no more weighing. */
typedef struct aspects {
    f32x4 scale[VIEW_GROUPS], wanted[VIEW_GROUPS];
    f32x4 normal[VIEW_GROUPS], side[VIEW_GROUPS], axis[VIEW_GROUPS]; /* cosines with the view */
} aspects;

ALWAYS_INLINE void measure_wanted(aspects *a, const orienter *o, card_cluster cluster,
                                  float scatter, const kit *k)
{
    f32x4 shown[VIEW_GROUPS] = {0};
    float total = 1e-30f;
    for (uint32_t i = 0; i < cluster.count; i++) {
        const card *member = cluster_member(cluster, i);
        const float area = card_area(member, k);
        total += area;
        for (int g = 0; g < VIEW_GROUPS; g++)
            shown[g] += f4_magnitude(v3x4_dot(o->views[g], v3x4_splat(member->normal))) * area;
    }
    for (int g = 0; g < VIEW_GROUPS; g++)
        a->wanted[g] =
            f4_lerp(shown[g] * (1.0f / total), o->fullness[g], TANGLE_FULLNESS * scatter);
}

ALWAYS_INLINE void measure_aspects(aspects *a, const orienter *o, const bough *b, const kit *k)
{
    card *c = b->card;
    const vec3 place = v3_mul(v3_sub(b->center, o->center), o->inverse_extent);
    const float drape = o->drape * (1.0f - 1.0f / (float)b->cluster.count);
    if (drape > 0.0f) drape_card(c, place, drape);
    measure_wanted(a, o, b->cluster, max_f(b->scatter, DRAPED_SCATTER * drape), k);
    const vec3 side = v3_cross(c->axis, c->normal);
    for (size_t g = 0; g < VIEW_GROUPS; g++) {
        const f32x4 depth = v3x4_dot(o->rays[g], v3x4_splat(place));
        const f32x4 off_center2 = v3_dot(place, place) - depth * depth;
        const f32x4 scale = a->scale[g] =
            f4_sqrt(o->weights[g] * (MIDDLE_EXPOSURE + off_center2 * off_center2));
        a->wanted[g] *= scale;
        a->normal[g] = scale * v3x4_dot(o->views[g], v3x4_splat(c->normal));
        a->side[g] = scale * v3x4_dot(o->views[g], v3x4_splat(side));
        a->axis[g] = scale * v3x4_dot(o->views[g], v3x4_splat(c->axis));
    }
}

ALWAYS_INLINE float loss_of(float wanted, float shown)
{
    return square(max_f(wanted - fabsf(shown), unit_limits[0]));
}

ALWAYS_INLINE int best_candidate(const orienter *o, const aspects *a)
{
    const float *wanted = (const float *)a->wanted, *normal = (const float *)a->normal,
                *side = (const float *)a->side, *axis = (const float *)a->axis;
    /* Floats that are not negative order as their bits do, so the index can ride in the lowest. */
    const int32_t index_mask = 63;
    static_assert(ORIENT_CANDIDATES <= 64, "an index fits its mask");
    float losses[ORIENT_PITCHES][ORIENT_ROLLS] = {0};
#pragma GCC unroll 1
    for (int view = 0; view < ORIENT_VIEWS; view++) {
#pragma GCC unroll 1
        for (int roll = 0; roll < ORIENT_ROLLS; roll++) {
            const float rolled =
                o->roll_cosines[roll] * normal[view] + o->roll_sines[roll] * side[view];
            losses[0][roll] += loss_of(wanted[view], rolled);
            for (int i = 1; i < ORIENT_PITCHES; i += 2) {
                const float kept = rolled * o->pitch_cosines[i],
                            gained = o->pitch_sines[i] * axis[view];
                losses[i][roll] += loss_of(wanted[view], kept + gained);
                losses[i + 1][roll] += loss_of(wanted[view], kept - gained);
            }
        }
    }
    int32_t least = INT32_MAX, bits[ORIENT_CANDIDATES];
    memcpy(bits, losses, sizeof bits);
    for (int i = 0; i < ORIENT_CANDIDATES; i++) least = min_i(least, (bits[i] & ~index_mask) | i);
    return least & index_mask;
}

/* Only the choice waits on the card before, so the rest has loops of its own. */
WIDE_KERNEL static void choose(int *choices, orienter *restrict o, const bough *boughs,
                               uint32_t count, const kit *k)
{
    aspects all[BLOCK_ITEMS];
    for (uint32_t i = 0; i < count; i++) measure_aspects(&all[i], o, &boughs[i], k);
    for (uint32_t i = 0; i < count; i++) {
        aspects *a = &all[i];
        for (int g = 0; g < VIEW_GROUPS; g++) a->wanted[g] += PASSED_ON * a->scale[g] * o->owed[g];
        const unsigned best = (unsigned)(choices[i] = best_candidate(o, a));
        const unsigned roll = best % ORIENT_ROLLS, pitch = best / ORIENT_ROLLS;
        for (int g = 0; g < VIEW_GROUPS; g++) {
            const f32x4 rolled =
                a->normal[g] * o->roll_cosines[roll] + a->side[g] * o->roll_sines[roll];
            const f32x4 shown =
                rolled * o->pitch_cosines[pitch] + a->axis[g] * o->pitch_sines[pitch];
            o->owed[g] = (a->wanted[g] - f4_magnitude(shown)) * (1.0f / a->scale[g]);
        }
    }
}

void orient_boughs(orienter *o, const bough *boughs, uint32_t count, const kit *k)
{
    assert(count <= BLOCK_ITEMS);
    int choices[BLOCK_ITEMS];
    choose(choices, o, boughs, count, k);
    for (uint32_t i = 0; i < count; i++) {
        card *c = boughs[i].card;
        const int roll = choices[i] % ORIENT_ROLLS, pitch = choices[i] / ORIENT_ROLLS;
        const vec3 rolled = v3_step(v3_scale(c->normal, o->roll_cosines[roll]),
                                    v3_cross(c->axis, c->normal), o->roll_sines[roll]);
        c->normal =
            v3_step(v3_scale(rolled, o->pitch_cosines[pitch]), c->axis, o->pitch_sines[pitch]);
        c->axis =
            v3_step(v3_scale(c->axis, o->pitch_cosines[pitch]), rolled, -o->pitch_sines[pitch]);
        /* A large card that kept its members' twist would face away from what was chosen. */
        c->arch /= (float)boughs[i].cluster.count;
    }
}
