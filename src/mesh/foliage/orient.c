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

#define PASSED_ON 0.3f
#define MAX_PITCH 0.9f        /* radians; more would hide which way the foliage grows */
#define MIDDLE_EXPOSURE 0.3f  /* in the middle of the crown; the outline adds 1 */
#define TANGLE_FULLNESS 0.85f /* how far wholly scattered members raise `wanted` */
/* The least scatter of wholly draped cards, so that they close the roof. */
#define DRAPED_SCATTER 0.5f
#define HEM_SLOPE 0.15f /* keeps the lowest draped cards leaning out a little */

/* One lane for each roll. */
typedef float f32x8 __attribute__((vector_size(4 * ORIENT_ROLLS)));
typedef int32_t i32x8 __attribute__((vector_size(4 * ORIENT_ROLLS)));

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
    /* Pitches go outward from none, so that a tie leaves the card as it was. */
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

ALWAYS_INLINE void measure_wanted(f32x4 wanted[VIEW_GROUPS], const orienter *o,
                                  card_cluster cluster, float scatter, const kit *k)
{
    float total = 1e-30f;
    for (uint32_t i = 0; i < cluster.count; i++) {
        const card *member = cluster_member(cluster, i);
        float area = card_area(member, k);
        total += area;
        for (int g = 0; g < VIEW_GROUPS; g++)
            wanted[g] += f4_magnitude(v3x4_dot(o->views[g], v3x4_splat(member->normal))) * area;
    }
    for (int g = 0; g < VIEW_GROUPS; g++)
        wanted[g] = f4_lerp(wanted[g] * (1.0f / total), o->fullness[g], TANGLE_FULLNESS * scatter);
}

WIDE_KERNEL static int best_candidate(const orienter *o, const card *c, vec3 place,
                                      const f32x4 wanted[VIEW_GROUPS])
{
    /* For each view: its weight, and its cosines with the card's normal, side and axis. */
    float weight[ORIENT_VIEWS], normal[ORIENT_VIEWS], side[ORIENT_VIEWS], axis[ORIENT_VIEWS];
    vec3 own_side = v3_cross(c->axis, c->normal);
    for (size_t g = 0; g < VIEW_GROUPS; g++) {
        f32x4 depth = v3x4_dot(o->rays[g], v3x4_splat(place));
        f32x4 off_center2 = v3_dot(place, place) - depth * depth;
        f4_store(weight + 4 * g, o->weights[g] * (MIDDLE_EXPOSURE + off_center2 * off_center2));
        f4_store(normal + 4 * g, v3x4_dot(o->views[g], v3x4_splat(c->normal)));
        f4_store(side + 4 * g, v3x4_dot(o->views[g], v3x4_splat(own_side)));
        f4_store(axis + 4 * g, v3x4_dot(o->views[g], v3x4_splat(c->axis)));
    }
    f32x8 losses[ORIENT_PITCHES] = {0}, cosines, sines;
    memcpy(&cosines, o->roll_cosines, sizeof cosines);
    memcpy(&sines, o->roll_sines, sizeof sines);
    for (int view = 0; view < ORIENT_VIEWS; view++) {
        f32x8 rolled = cosines * normal[view] + sines * side[view];
#pragma GCC unroll 5
        for (int i = 0; i < ORIENT_PITCHES; i++) {
            f32x8 facing = rolled * o->pitch_cosines[i] + o->pitch_sines[i] * axis[view];
            f32x8 lack = wanted[view / 4][view % 4] - (f32x8)((i32x8)facing & INT32_MAX);
            lack = (f32x8)((i32x8)lack & ~((i32x8)lack >> 31)); /* or 0, if that is negative */
            losses[i] += weight[view] * (lack * lack);
        }
    }
    /* Floats that are not negative order as their bits do, so the index can ride in the lowest. */
    int32_t least = INT32_MAX, bits[ORIENT_CANDIDATES];
    const int32_t index_mask = 63;
    static_assert(ORIENT_CANDIDATES <= 64, "an index fits its mask");
    memcpy(bits, losses, sizeof bits);
    for (int i = 0; i < ORIENT_CANDIDATES; i++) least = min_i(least, (bits[i] & ~index_mask) | i);
    return least & index_mask;
}

void orient_card(orienter *o, card *c, vec3 center, card_cluster cluster, float scatter,
                 const kit *k)
{
    vec3 place = v3_mul(v3_sub(center, o->center), o->inverse_extent);
    float drape = o->drape * (1.0f - 1.0f / (float)cluster.count);
    if (drape > 0.0f) drape_card(c, place, drape);
    f32x4 wanted[VIEW_GROUPS] = {0};
    measure_wanted(wanted, o, cluster, max_f(scatter, DRAPED_SCATTER * drape), k);
    for (int g = 0; g < VIEW_GROUPS; g++) wanted[g] += PASSED_ON * o->owed[g];
    int best = best_candidate(o, c, place, wanted);

    int roll = best % ORIENT_ROLLS, pitch = best / ORIENT_ROLLS;
    vec3 rolled = v3_step(v3_scale(c->normal, o->roll_cosines[roll]), v3_cross(c->axis, c->normal),
                          o->roll_sines[roll]);
    c->normal = v3_step(v3_scale(rolled, o->pitch_cosines[pitch]), c->axis, o->pitch_sines[pitch]);
    c->axis = v3_across(c->axis, c->normal);
    for (int g = 0; g < VIEW_GROUPS; g++)
        o->owed[g] = wanted[g] - f4_magnitude(v3x4_dot(o->views[g], v3x4_splat(c->normal)));
    /* A large card that kept its members' twist would face away from what was chosen. */
    c->arch /= (float)cluster.count;
}
