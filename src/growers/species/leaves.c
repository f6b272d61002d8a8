/* Sets leaves, sprigs or bare twigs on a tree.
 *
 * The recipe's count is shared among the lengths of stem that may bear leaves, by a weight for
 * each. On a stem, leaves follow a golden-angle spiral, along it or crowded at its tip. Each is
 * then turned toward the outside of the crown and the sky, four at a time in vector lanes. */
#include "base/error.h"
#include "base/maths4.h"
#include "growers/species/organs_design.h"
#include "growers/species/share.h"

#include <assert.h>

#define TIP_SHARE 0.6f /* of a tip's leaves crowd at its end under distribution "both" */

#define ROSETTE_TIPPING 0.25f
#define PULL_VARIANCE 0.3f
#define SKYWARD_SHINGLE 0.3f
#define TWIG_SHINGLE 0.35f /* of that of leaves */
#define TWIG_SPREAD 0.7f
#define FILL_SIZE 1.25f
#define SPRIG_ARCH 0.55f /* radians */
#define LEADER_SPREAD 0.3f
#define HANGING_SLOPE (-0.6f) /* a sine */
#define STRAND_GAP 0.42f      /* of a sprig, at most */
/* In sprig lengths. A shorter weeping twig is weighted as if it were this long, so none is bare. */
#define SHORTEST_WEEPING 0.35f
#define TOP_CROWDING 1.6f
#define YOUNG_LIFT 0.68f
#define YOUNG_FLATTENING 1.5f
#define YOUNG_SIZE 0.85f
#define STRADDLE 0.3f      /* of a sprig */
#define LEAFLET_ANGLE 1.0f /* radians from a palm frond's midrib */

enum { MOST_WAITING = 64 }; /* a multiple of four */

/* Leaves that have their place on a stem, and are yet to be turned. */
typedef struct waiting_leaves {
    float distances[MOST_WAITING], sizes[MOST_WAITING];
    float spreads[MOST_WAITING], turns[MOST_WAITING]; /* the angles from the stem, and around it */
    uint64_t chances[MOST_WAITING];                   /* random bits */
    const plant_node *segments[MOST_WAITING];
    uint32_t stems[MOST_WAITING];
} waiting_leaves;

/* Four of them as they are turned, one to a lane. */
typedef struct leaf_lanes {
    vec3x4 position, direction, above, outward, chance, axis, normal;
} leaf_lanes;

typedef struct leaf_placer {
    waiting_leaves waiting;
    grower *grower;
    const species_leaves *leaves;
    const canopy_recipe *canopy;
    uint16_t prototype;
    uint32_t purpose, min_level;
    float size, shell;
    float pinnate, weeping, twigs_weeping; /* traits */
    bool rosettes, has_leaders;
    vec3 center, inverse_extent; /* of the crown */
} leaf_placer;

static void measure_crown(leaf_placer *f)
{
    const grower *g = f->grower;
    box3 bounds = BOX3_EMPTY;
    for (uint32_t i = 0; i < g->span_count; i++) {
        if (g->spans[i].level < f->min_level) continue;
        bounds = box3_add(bounds, plant_tip(g->plant, g->spans[i].stem)->position);
    }
    vec3 extent = v3_step(v3(f->size, f->size, f->size), box3_size(bounds), 0.5f);
    f->center = box3_center(bounds);
    f->inverse_extent = v3(1.0f / extent.x, 1.0f / extent.y, 1.0f / extent.z);
}

/* 1 on the top of the crown's dome, falling to 0 inside it and down its sides. */
static float summit(const leaf_placer *f, vec3 position)
{
    vec3 at = v3_mul(v3_sub(position, f->center), f->inverse_extent);
    /* Where the twigs weep too, the crown is one shell, and all of its upper side is a top. */
    float lowest = lerp(0.1f, -0.3f, f->twigs_weeping);
    return smoothstep(0.4f, 0.7f, v3_length(at)) * smoothstep(lowest, lowest + 0.5f, at.y);
}

static stem_point middle_of(const leaf_placer *f, const stem_span *b)
{
    return plant_point_at(f->grower->plant, b->stem, 0.5f * (b->from + b->to));
}

static float weight_of(const leaf_placer *f, const stem_span *b)
{
    if (b->level < f->min_level) return 0.0f;
    float along = max_f(b->to - b->from, lerp(0.1f, SHORTEST_WEEPING * f->size, f->weeping)),
          weight = (float)b->is_tip;
    if (f->leaves->distribution == LEAVES_ALONG_BRANCH) weight = along;
    if (f->leaves->distribution == LEAVES_BOTH) weight = weight * b->vigor + 0.3f * along;
    if (f->weeping > 0.0f && f->leaves->distribution != LEAVES_ENDPOINT) {
        /* Strands hang away from the wood on top of the crown, and would leave it bare. */
        stem_point at = middle_of(f, b);
        weight *= 1.0f + f->weeping * TOP_CROWDING * summit(f, at.position) *
                             (1.0f - saturate(-at.direction.y));
    }
    weight *= 1.0f + b->favor;
    if (f->shell > 0.0f) {
        vec3 at = v3_sub(plant_point_at(f->grower->plant, b->stem, b->to).position, f->center);
        float out = min_f(v3_length(v3_mul(at, f->inverse_extent)), 1.0f);
        weight *= lerp(1.0f, 0.01f + square(square(out)), f->shell);
    }
    return f->grower->plant->stems[b->stem].added ? weight : weight * f->grower->stated_weight;
}

/* One flat card that looks out of the crown, whichever way its twig runs. */
static void face_out(const leaf_placer *f, plant_organ *leaf, vec3 outward, vec3 chance)
{
    const canopy_recipe *c = f->canopy;
    vec3 normal = v3_unit(v3_step(outward, chance, min_f(radians(c->card_tilt), 2.0f)));
    float steepest = radians(clamp_f(c->card_max_angle, 0.0f, 180.0f));
    if (normal.y < cos_f(steepest)) normal = v3_turn(VEC3_UP, v3_across(normal, VEC3_UP), steepest);
    vec3 radial = v3(leaf->position.x, -0.1f, leaf->position.z);
    leaf->normal = normal;
    leaf->axis =
        v3_across(c->card_roll == ROLL_RADIAL ? radial : v3(chance.y, chance.z, chance.x), normal);
    leaf->position =
        v3_step(leaf->position, leaf->axis, 0.5f * leaf->size * (c->card_offset - 1.0f));
}

/* Strands that all hung from the top of a dome would leave its wood standing out above them, so
 * some there are young shoots, which are short and do not hang yet. */
static void arch_over(const leaf_placer *f, plant_organ *leaf, vec3 outward, vec3 chance,
                      float stem_slope)
{
    float young = summit(f, leaf->position) * saturate(0.65f + chance.z) *
                  smoothstep(-1.0f, HANGING_SLOPE, stem_slope);
    /* It either hangs or lies flat: one in between would cross the strands around it. */
    young = f->weeping * smoothstep(0.3f, 0.55f, young);
    vec3 level = v3(outward.x + chance.x, 0.0f, outward.z + chance.y);
    leaf->axis = v3_unit_or(v3_lerp(leaf->axis, v3_unit_or(level, leaf->axis), YOUNG_LIFT * young),
                            leaf->axis);
    /* It lies on the dome, and closes it from above. */
    vec3 upper = v3_scale(leaf->normal, leaf->normal.y < 0.0f ? -1.0f : 1.0f);
    leaf->normal = v3_across(v3_step(upper, VEC3_UP, YOUNG_FLATTENING * young), leaf->axis);
    leaf->size *= lerp(1.0f, YOUNG_SIZE, young);
    /* Where the twigs weep too, their wood is the top of the crown: lie across it, to hide it. */
    leaf->position =
        v3_step(leaf->position, leaf->axis, -STRADDLE * f->twigs_weeping * young * leaf->size);
}

ALWAYS_INLINE vec3x4 leaf_axes(const leaf_placer *f, vec3x4 axis, vec3x4 outward, f32x4 chance)
{
    /* A rosette is tipped toward the sky as a whole, and stays open. */
    float up = f->leaves->up_influence * (f->rosettes ? ROSETTE_TIPPING : 1.0f);
    float shingle = f->rosettes ? 0.0f : f->leaves->shingle * (1.0f - f->pinnate);
    /* Shingling is weaker on top of the crown, where level cards would be seen edge-on from below.
     */
    vec3x4 wall = outward;
    wall.y *= SKYWARD_SHINGLE;
    vec3x4 along = v3x4_unit_or(v3x4_step(axis, wall, -shingle * v3x4_dot(axis, wall)), axis);
    vec3x4 own = v3x4_step(along, outward, f4_splat(f->shell * (1.0f - shingle)));
    own.y -= 0.6f * f->leaves->flatten * axis.y;
    /* The pull varies from leaf to leaf, so that a weeping crown is not all parallel. */
    f32x4 pull = fabsf(up) * (1.0f + (1.0f - fabsf(up)) * PULL_VARIANCE * chance);
    own = v3x4_scale(own, 1.0f - pull);
    own.y += up < 0.0f ? -pull : pull;
    return v3x4_unit_or(own, axis);
}

/* Sets four leaves on their stems, and points them away from those. */
ALWAYS_INLINE void set_on_stems(leaf_lanes *l, const leaf_placer *f, uint32_t first)
{
    const waiting_leaves *w = &f->waiting;
    const plant_node *const *segments = w->segments + first, *ends[4];
    for (int i = 0; i < 4; i++) ends[i] = segments[i] + 1;
    const vec4x4 from = GATHER(segments, position), to = GATHER(ends, position);
    const f32x4 start = GATHER_FLOAT(segments, distance);
    const f32x4 t = f4_saturate((f4_load(w->distances + first) - start) /
                                f4_at_least(GATHER_FLOAT(ends, distance) - start, 1e-12f));
    const vec3x4 up = v3x4_splat(VEC3_UP), on_axis = v3x4_lerp(from.xyz, to.xyz, t);
    l->direction = v3x4_direction_or(v3x4_minus(to.xyz, from.xyz), up);
    const vec3x4 level = v3x4_unit_or((vec3x4){l->direction.z, f4_splat(0.0f), -l->direction.x},
                                      v3x4_splat(v3(1.0f, 0.0f, 0.0f)));
    l->above = v3x4_cross(l->direction, level);
    const vec3x4 aside = v3x4_turn(level, l->above, f4_load(w->turns + first));
    l->position = v3x4_step(on_axis, aside, 0.7f * (from.w + (to.w - from.w) * t));
    l->axis = v3x4_turn(l->direction, aside, f4_load(w->spreads + first));

    const vec3 stretch =
        v3_scale(v3_mul(f->inverse_extent, f->inverse_extent), 1.0f / f->inverse_extent.y);
    l->outward =
        v3x4_unit_or(v3x4_mul(v3x4_minus(on_axis, v3x4_splat(f->center)), v3x4_splat(stretch)), up);
    l->chance = cubes_of(w->chances + first);
}

ALWAYS_INLINE void face_the_light(leaf_lanes *l, const leaf_placer *f)
{
    vec3x4 facing =
        v3x4_step(l->chance, l->outward, f4_splat(OUTWARD_FACING * (1.0f + f->leaves->shingle)));
    facing.y *= SKYWARD_FACING;
    facing = v3x4_scale(facing, f4_splat(1.0f - f->leaves->flatten));
    facing.y += f->leaves->flatten;
    if (f->pinnate > 0.0f) {
        facing = v3x4_step(v3x4_scale(facing, f4_splat(1.0f - f->pinnate)),
                           v3x4_step(l->above, l->chance, f4_splat(0.5f)), f4_splat(f->pinnate));
    }
    l->normal = v3x4_unit_or(v3x4_cross(v3x4_cross(l->axis, facing), l->axis),
                             v3x4_splat(v3(0.0f, 0.0f, 0.0f)));
}

/* What few leaves need. */
static void adjust_leaf(const leaf_placer *f, plant_organ *leaf, const leaf_lanes *l, uint32_t i)
{
    if (v3_dot(leaf->normal, leaf->normal) == 0.0f) leaf->normal = v3_perpendicular(leaf->axis);
    if (f->leaves->geometry == GEOMETRY_CANOPY_CARD)
        face_out(f, leaf, v3x4_lane(l->outward, i), v3x4_lane(l->chance, i));
    if (f->weeping > 0.0f)
        arch_over(f, leaf, v3x4_lane(l->outward, i), v3x4_lane(l->chance, i), l->direction.y[i]);
    /* Nothing hangs into the ground. */
    if (leaf->position.y + leaf->size * leaf->axis.y < 0.0f && leaf->position.y > 0.0f)
        leaf->size = max_f(leaf->position.y / -leaf->axis.y, 0.3f * leaf->size);
}

static_assert(offsetof(plant_organ, size) == 3 * sizeof(vec3), "it follows the three vectors");

/* Writes `count` of the four. */
ALWAYS_INLINE void write_leaves(plant_organ *to, uint32_t count, const leaf_placer *f,
                                const leaf_lanes *l, uint32_t first)
{
    const waiting_leaves *w = &f->waiting;
    const f32x4 size = f4_load(w->sizes + first), arch = SPRIG_ARCH * (1.0f + 0.6f * l->chance.x);
    plant_organ *four[4], spare;
    for (uint32_t i = 0; i < 4; i++) {
        four[i] = i < count ? to + i : &spare;
        *four[i] = (plant_organ){.arch = arch[i],
                                 .distance = w->distances[first + i],
                                 .stem = w->stems[first + i],
                                 .prototype = f->prototype,
                                 .uncounted = f->prototype == TREE_TWIG};
    }
    /* Each vector is written with the float that follows it. */
    SCATTER(four, position, l->position, l->axis.x);
    SCATTER(four, axis, l->axis, l->normal.x);
    SCATTER(four, normal, l->normal, size);
    const bool needs_adjusting = f->leaves->geometry == GEOMETRY_CANOPY_CARD || f->weeping > 0.0f ||
                                 any_lane((v3x4_dot(l->normal, l->normal) == 0.0f) |
                                          (l->position.y + size * l->axis.y < 0.0f));
    for (uint32_t i = 0; needs_adjusting && i < count; i++) adjust_leaf(f, to + i, l, i);
}

/* Each step is taken for all of them before the next, which keeps the processor busy. */
WIDE_KERNEL static void turn_leaves(plant_organ *restrict to, const leaf_placer *restrict f,
                                    uint32_t count)
{
    const uint32_t fours = (count + 3) / 4;
    leaf_lanes all[MOST_WAITING / 4];
    for (uint32_t i = 0; i < fours; i++) set_on_stems(&all[i], f, 4 * i);
    for (leaf_lanes *l = all; l < all + fours; l++)
        l->axis = leaf_axes(f, l->axis, l->outward, l->chance.y);
    for (leaf_lanes *l = all; l < all + fours; l++) face_the_light(l, f);
    for (uint32_t i = 0; i < count; i += 4)
        write_leaves(to + i, min_u(count - i, 4), f, &all[i / 4], i);
}

/* Turns the waiting leaves, and adds them to the plant. */
static bool flush_leaves(leaf_placer *f, uint32_t count)
{
    waiting_leaves *w = &f->waiting;
    plant *p = f->grower->plant;
    plant_organ *added = plant_add_organs(p, count, f->prototype == TREE_TWIG ? 0 : count);
    if (!added) return false;
    for (uint32_t i = 0; i < count; i++)
        w->segments[i] = plant_segment_at(p, w->stems[i], w->distances[i]);
    for (uint32_t i = count; i % 4; i++) w->segments[i] = p->nodes;
    turn_leaves(added, f, count);
    return true;
}

/* `next` counts those that wait. */
ALWAYS_INLINE bool add_leaf(leaf_placer *f, uint32_t *next, const stem_span *b, float distance,
                            float spread, float turn, rng *d)
{
    waiting_leaves *w = &f->waiting;
    const uint32_t i = (*next)++;
    w->stems[i] = b->stem;
    w->distances[i] = distance;
    w->spreads[i] = spread;
    w->turns[i] = turn;
    w->chances[i] = rng_bits(d);
    float size = f->size * (1.0f + rng_signed(d, f->leaves->size_variance));
    if (f->canopy->card_scale_by_clump > 0.0f)
        size *= pow_f(b->vigor, min_f(f->canopy->card_scale_by_clump, 2.0f));
    w->sizes[i] = max_f(size, SMALLEST_LENGTH);
    if (*next < MOST_WAITING) return true;
    *next = 0;
    return flush_leaves(f, MOST_WAITING);
}

ALWAYS_INLINE bool add_leaves_along(leaf_placer *f, uint32_t *waiting, const stem_span *b,
                                    uint32_t count, uint32_t number)
{
    rng d = rng_for(key_for(f->grower->plant->stems[b->stem].key, f->purpose), number);
    leaf_distribution distribution = f->leaves->distribution;
    uint32_t at_tip = distribution == LEAVES_ALONG_BRANCH ? 0 : count;
    if (distribution == LEAVES_BOTH)
        at_tip = b->is_tip * (uint32_t)(TIP_SHARE * (float)count + 0.5f);
    float spread = radians(f->leaves->spread), turn = TAU * rng_unit(&d);
    float tip_length = min_f(max_f(0.1f, 0.35f * f->size), b->to - b->from);
    /* The top of a trunk that bears as a twig does: its sprigs lie close, and make a spire. */
    bool leader = f->has_leaders && b->level && !f->grower->plant->stems[b->stem].level;
    if (leader) spread *= LEADER_SPREAD;
    /* One sprig caps the end that would stand out bare: the tip, or a weeping twig's highest. */
    bool weeps = f->weeping > 0.0f &&
                 key_unit(key_for(f->grower->plant->stems[b->stem].key, FOR_TIERS)) < f->weeping;
    bool capped = (b->is_tip || weeps) && !at_tip;
    bool hangs = weeps && middle_of(f, b).direction.y < HANGING_SLOPE;
    /* A hanging shoot is too thin to see, so each strand starts within the one above it. */
    float last = b->to - (at_tip ? tip_length : 0.0f);
    if (hangs) last = min_f(last, b->from + STRAND_GAP * f->size * (float)count);

    const float tip_spread = spread * (f->rosettes ? 2.4f : 1.5f);
    for (uint32_t i = 0; i < at_tip; i++, turn += GOLDEN_ANGLE) {
        float distance = b->to - tip_length, angle = spread * 1.4f, around = turn;
        if (distribution == LEAVES_WHORL) {
            around = TAU * (float)i / (float)count;
        } else {
            float t = ((float)i + 0.2f * rng_unit(&d)) / (float)at_tip;
            distance = b->to - t * tip_length;
            angle = tip_spread * sqrtf(t);
        }
        if (!add_leaf(f, waiting, b, distance, angle, around, &d)) return false;
    }
    for (uint32_t i = at_tip; i < count; i++, turn += GOLDEN_ANGLE) {
        float t = ((float)(i - at_tip) + rng_unit(&d)) / (float)(count - at_tip);
        if (capped && i == (hangs ? count - 1 : 0)) t = hangs ? 1.0f : 0.0f;
        float angle = spread * rng_between(&d, 0.7f, 1.25f), around = turn;
        if (f->pinnate > 0.0f) {
            angle *= lerp(1.0f, LEAFLET_ANGLE + 0.4f * t, f->pinnate);
            around = lerp(TAU * fract(turn / TAU), i % 2 ? PI + 0.35f : -0.35f, f->pinnate);
        }
        if (!add_leaf(f, waiting, b, lerp(last, b->from, t), angle, around, &d)) return false;
    }
    return true;
}

static bool spread_foliage(leaf_placer *f, uint32_t count)
{
    const grower *g = f->grower;
    apportionment shares = {.count = count};
    if (!count) return true;
    if (!plant_reserve(g->plant, 0, 0,
                       (uint32_t)min_u(count, MAX_ORGANS + 1) + g->plant->organ_count))
        return false;
    float *weights = ARENA_NEW(g->plant->memory, float, g->span_count);
    uint32_t *dues = ARENA_NEW(g->plant->memory, uint32_t, g->span_count);
    if (!weights || !dues) return fail_out_of_memory(g->plant->error);
    for (uint32_t i = 0; i < g->span_count; i++) {
        weights[i] = weight_of(f, &g->spans[i]);
        shares.total += weights[i];
    }
    for (uint32_t i = 0; i < g->span_count; i++) dues[i] = apportion_next(&shares, weights[i]);

    uint32_t waiting = 0;
    for (uint32_t i = 0, number = 0, stem = NO_STEM; i < g->span_count; i++) {
        const stem_span *b = &g->spans[i];
        number = (number + 1) * (b->stem == stem);
        stem = b->stem;
        if (dues[i] && !add_leaves_along(f, &waiting, b, dues[i], number)) return false;
    }
    return flush_leaves(f, waiting);
}

bool grow_leaves(grower *g)
{
    const species *s = g->species;
    bool bare = !s->leaves.count;
    if (s->leaves.geometry == GEOMETRY_NONE || (s->grower->is_whole_model && !bare)) return true;

    leaf_placer f = {
        .grower = g,
        .leaves = &s->leaves,
        .canopy = &s->canopy,
        .prototype = bare ? TREE_TWIG : TREE_LEAF,
        .purpose = FOR_LEAVES,
        .min_level = span_level(g, s->leaves.min_level),
        .size = max_f(s->leaves.size, SMALLEST_LENGTH),
        .shell = saturate(s->canopy.shell),
        .rosettes = s->grower->forks && s->leaves.distribution == LEAVES_ENDPOINT,
        .has_leaders = !s->grower->steers,
        .weeping = trait_weeping(s->leaves.up_influence),
        .twigs_weeping = trait_weeping(s->branches[2].gravity),
        .pinnate = trait_pinnate(s),
    };
    measure_crown(&f);
    if (bare) {
        /* Twigs carry on the way that their wood was going. */
        species_leaves twigs = s->leaves;
        twigs.shingle *= TWIG_SHINGLE;
        twigs.spread *= TWIG_SPREAD;
        f.leaves = &twigs;
        f.size *= BARE_TWIG_SIZE;
        return spread_foliage(&f, s->leaves.bare_twigs);
    }
    if (!spread_foliage(&f, s->leaves.count)) return false;

    f.purpose = FOR_FILL;
    f.shell = 1.0f;
    f.size *= FILL_SIZE;
    return spread_foliage(&f, s->canopy.crown_fill);
}
