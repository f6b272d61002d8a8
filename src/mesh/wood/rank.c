/* Gives each ring and stem its gain. Rings are ranked as by Douglas and Peucker (1973): between two
 * kept rings, the one that lies farthest from the straight tube comes next, and its gain is the
 * area of the sliver that leaving it out would cut off. A stem's gain is its area, seen from the
 * side. */
#include "base/jobs.h"
#include "base/maths4.h"
#include "mesh/wood/wood.h"

#define ALWAYS 3e38f
#define NEVER (-1.0f)
#define TIP_LENGTH 0.55f /* radii */
/* Turns a ring's error times its span into a gain: half that area, over its triangles. */
#define RING_WORTH 0.2f
#define GIRTH 1.25f         /* scales the sides of every ring */
#define THICK_RADIUS 0.004f /* of the height: a bend in thinner wood shows less */
#define HEAVY_WORTH 3.0f    /* and one in a heavy limb, up to this much more */
#define RELIEF_WORTH                                                                               \
    0.16f /* the error that gnarled wood has between two rings, for their distance */
#define RELIEF_LENGTH 3.0f /* radii, beyond which that error grows no more */
#define RELIEF_GIRTH 2.5f  /* more sides for that error, on stout wood */
#define STOUT_RADIUS 0.03f /* of the height */
#define ROOT_GIRTH 1.3f    /* its keel takes two of its sides */
#define KNOT_GIRTH 1.7f
#define KNOT_WORTH 0.6f
#define FLUTED_GIRTH 4.0f /* more sides, for each radius of depth in the flutes */
#define END_FORK 2.0f     /* radii from its parent's tip, within which a child forks at the end */
#define EYE_LEVEL 0.22f   /* of the height: people stand near wood lower than this */
#define NEAR_WORTH 2.5f   /* more, at the ground */
#define LEAFY_TWIG_WORTH 0.35f /* of its gain, because foliage hides it */

/* Bare and from afar, a missing limb shows more than one that is too straight or too flat. */
#define DISTANT_BEND_WORTH 0.35f
#define DISTANT_ROOT_WORTH 0.4f /* most of one is under the ground */
#define DISTANT_PROP_WORTH 2.0f /* it is straight, and cheap; a stilt needs its arch */
#define DISTANT_GIRTH 0.8f
#define FOOT_RADII 1.5f
#define FOOT_WORTH 0.8f /* of the trunk's gain */

#define ANTLER_WORTH 2.5f    /* a dead branch stands out from a living crown */
#define AERIAL_WORTH 5.0f    /* so does a root that hangs or arches, and that at eye height */
#define PEDICEL_WORTH 40.0f  /* a flower shows at once if it has no stalk */
#define DEAD_BEND_WORTH 8.0f /* and no leaves hide that a thin one has been made straight */
#define TORN_GIRTH 1.4f      /* a break's teeth are its ring's corners */
/* The lumps of a root plate are not in its nodes. */
#define SOIL_GIRTH 2.5f
#define SOIL_WORTH 0.002f
#define STOUT_TORN_ROOT 0.2f   /* of the butt's radius; it lies against the soil, */
#define HALF_BURIED_WORTH 0.3f /* and adds little to the outline */
#define TORN_ROOT_GIRTH 1.4f
#define TORN_ROOT_WORTH 3.0f /* a fine one is at eye height, and against the sky */

enum { RANGES_AT_ONCE = 64 };

enum { MAX_SHARES = 4 }; /* of the rings, one for each thread */

typedef struct ring_range {
    uint32_t from, to;
    float gain; /* of the ring that split it off; no ring inside it may gain more */
} ring_range;

typedef struct ranker {
    wood_ranking *ranking;
    /* The ranking's nodes again, as an array for each member, with room to read four at the last.
     */
    float *x, *y, *z, *radii, *distances;
    float *shows; /* how much an error at each one shows */
    /* Those of all stems wait in one queue, so that no step waits on the one before it. */
    ring_range *queue, *queue_end;
} ranker;

ALWAYS_INLINE f32x4 nearness_at(const wood_ranking *r, f32x4 y)
{
    if (r->is_distant) return f4_splat(1.0f);
    return 1.0f + NEAR_WORTH * f4_saturate(1.0f - y * (r->per_height * (1.0f / EYE_LEVEL)));
}

static float nearness(const wood_ranking *r, const plant_node *node)
{
    return nearness_at(r, f4_splat(node->position.y))[0];
}

/* A range with no ring inside it is overwritten by the next. */
ALWAYS_INLINE ring_range *add_range(ring_range *end, uint32_t from, uint32_t to, float gain)
{
    *end = (ring_range){from, to, gain};
    return end + (to > from + 1);
}

/* Of a wounded stem, the ring where it died and that of its end; otherwise its foot and its tip. */
ALWAYS_INLINE ring_range wounds_of(const plant *p, uint32_t stem)
{
    const plant_stem *own = &p->stems[stem];
    const uint32_t first = wood_first_node(p, stem);
    return (ring_range){first + (own->has_died ? wood_death_node(p, stem) : 0),
                        first + own->node_count - (own->end != END_TIP), ALWAYS};
}

/* Copies a stem's nodes, closes its tip, and queues the ranges between the rings that it must keep.
 * The point after a cut or a break stands for its splinters, which are bought as sides are. */
static void lay_out_stem(ranker *k, uint32_t stem)
{
    wood_ranking *r = k->ranking;
    const plant *p = r->plant;
    const plant_stem *own = &p->stems[stem];
    const plant_node *from = plant_foot(p, stem), *tip = plant_tip(p, stem);
    const uint32_t first = wood_first_node(p, stem), apex = first + own->node_count;
    plant_node *to = r->nodes + first;
    float area = 0.0f;
    for (const plant_node *n = from; n < tip; n++) {
        *to++ = *n;
        area += (n[1].radius + n->radius) * (n[1].distance - n->distance);
    }
    const float length = own->end == END_TIP ? TIP_LENGTH * tip->radius : 0.0f;
    const vec3 heading = v3_unit(v3_sub(tip->position, tip[-1].position));
    to[0] = *tip;
    to[1] = (plant_node){v3_step(tip->position, heading, own->is_knot ? -length : length), 0.0f,
                         tip->distance + length};
    r->area += area;

    /* At its cheapest a stem is a spike of three triangles. */
    ranked_stem *ranked = &r->stems[stem];
    ranked->gain = area / 3.0f;
    ranked->reach = tip->distance;
    ranked->parent = own->parent;
    ranked->level = own->level;
    if (own->parent != NO_STEM) {
        const plant_node *end = plant_tip(p, own->parent);
        ranked->forks_at_end = end->distance - own->attachment < END_FORK * end->radius;
    }

    const ring_range kept = wounds_of(p, stem);
    r->ring_gains[first] = r->ring_gains[apex] = ALWAYS;
    r->ring_gains[kept.from] = r->ring_gains[kept.to] = ALWAYS;
    if (own->is_knot) return;
    k->queue_end = add_range(k->queue_end, first, kept.from, ALWAYS);
    k->queue_end = add_range(k->queue_end, kept.from, kept.to, ALWAYS);
}

/* Works out what depends on a node alone. */
WIDE_KERNEL static void measure_nodes(const ranker *shared)
{
    const ranker k = *shared;
    const wood_ranking r = *k.ranking;
    const float girth =
        GIRTH * pow_f(r.height, 1.0f / 6.0f) * (r.is_distant ? DISTANT_GIRTH : 1.0f);
    for (uint32_t i = 0; i < r.node_count + 3; i += 4) {
        const plant_node *four[4];
        for (uint32_t n = 0; n < 4; n++) four[n] = &r.nodes[min_u(i + n, r.node_count - 1)];
        const vec4x4 at = GATHER(four, position);
        f4_store(k.x + i, at.xyz.x);
        f4_store(k.y + i, at.xyz.y);
        f4_store(k.z + i, at.xyz.z);
        f4_store(k.radii + i, at.w);
        f4_store(k.distances + i, GATHER_FLOAT(four, distance));

        const f32x4 near = nearness_at(&r, at.xyz.y), stoutness = at.w * r.per_height;
        const f32x4 shows =
            f4_at_most(0.15f + stoutness * (1.0f / THICK_RADIUS), HEAVY_WORTH) * (near * near);
        f4_store(k.shows + i, r.is_distant ? f4_splat(DISTANT_BEND_WORTH) : shows);
        f4_store(r.girths + i, girth * f4_sqrt(at.w * near) *
                                   (1.0f + RELIEF_GIRTH * r.relief *
                                               f4_smoothstep(0.0f, STOUT_RADIUS, stoutness)));
    }
}

/* How far the four rings from `i` are from the straight tube over a range of this length. */
ALWAYS_INLINE f32x4 errors_at(const ranker *k, ring_range s, uint32_t i, float length, float relief)
{
    const vec3x4 a = v3x4_splat(v3(k->x[s.from], k->y[s.from], k->z[s.from])),
                 b = v3x4_splat(v3(k->x[s.to], k->y[s.to], k->z[s.to])),
                 own = {f4_load(k->x + i), f4_load(k->y + i), f4_load(k->z + i)};
    const f32x4 t = (f4_load(k->distances + i) - k->distances[s.from]) / length;
    const f32x4 radius = f4_load(k->radii + i),
                straight = k->radii[s.from] + (k->radii[s.to] - k->radii[s.from]) * t;
    const f32x4 error = v3x4_length(v3x4_minus(own, v3x4_lerp(a, b, t))) +
                        2.0f * f4_magnitude(radius - straight) +
                        relief * t * (1.0f - t) * f4_at_most(RELIEF_LENGTH * radius, length);
    return f4_where((int32_t)i + LANE_NUMBERS < (int32_t)s.to, f4_at_least(error, 0.0f));
}

/* The ring of a range that is farthest from the straight tube. */
typedef struct worst_ring {
    uint32_t at;
    float sliver; /* that error, times the range's length */
} worst_ring;

ALWAYS_INLINE worst_ring find_worst(const ranker *k, ring_range s, float relief)
{
    const float length = max_f(k->distances[s.to] - k->distances[s.from], 1e-12f);
    f32x4 worst = errors_at(k, s, s.from + 1, length, relief);
    i32x4 places = (int32_t)s.from + 1 + LANE_NUMBERS;
    for (uint32_t i = s.from + 5; i < s.to; i += 4) {
        const f32x4 error = errors_at(k, s, i, length, relief);
        const i32x4 is_worse = error > worst;
        places = (is_worse & ((int32_t)i + LANE_NUMBERS)) | (~is_worse & places);
        worst = f4_max(error, worst);
    }
    const uint32_t lane = f4_largest_lane(worst);
    return (worst_ring){(uint32_t)places[lane], worst[lane] * length};
}

/* A few dozen ranges are measured before any is split, so that their measuring overlaps. */
WIDE_KERNEL static void rank_rings(const ranker *shared)
{
    const ranker k = *shared;
    const wood_ranking r = *k.ranking;
    const obstacle *in_the_way = r.plant->obstacle;
    for (ring_range *next = k.queue, *end = k.queue_end; next < end;) {
        worst_ring worst[RANGES_AT_ONCE];
        const uint32_t count = min_u((uint32_t)(end - next), RANGES_AT_ONCE);
        for (uint32_t i = 0; i < count; i++) worst[i] = find_worst(&k, next[i], r.relief);
        for (uint32_t i = 0; i < count; i++) {
            const ring_range s = *next++;
            const uint32_t at = worst[i].at;
            float gain = min_f(RING_WORTH * worst[i].sliver * k.shows[at], s.gain);
            if (in_the_way && wood_is_blocked(in_the_way, r.nodes[s.from], r.nodes[s.to]))
                gain = s.gain;
            r.ring_gains[at] = gain;
            end = add_range(add_range(end, s.from, at, gain), at, s.to, gain);
        }
    }
}

static void rank_share(void *shares, uint32_t index, uint32_t worker)
{
    (void)worker;
    rank_rings((const ranker *)shares + index);
}

/* Each thread gets a run of stems with about as many nodes, and their part of the queue. */
static void rank_all_rings(const ranker *whole, uint32_t threads)
{
    const wood_ranking *r = whole->ranking;
    const uint32_t count = clamp_u(threads, 1, MAX_SHARES);
    ranker shares[MAX_SHARES];
    for (uint32_t i = 0, stem = 0; i < count; i++) {
        const uint64_t end = (uint64_t)r->node_count * (i + 1) / count;
        shares[i] = *whole;
        if (stem < r->plant->stem_count) shares[i].queue += wood_first_node(r->plant, stem);
        shares[i].queue_end = shares[i].queue;
        for (; stem < r->plant->stem_count && wood_first_node(r->plant, stem) < end; stem++)
            lay_out_stem(&shares[i], stem);
    }
    if (r->node_count) measure_nodes(whole);
    jobs_run(count, count, rank_share, shares);
}

static void weigh_wounded(wood_ranking *r, uint32_t stem)
{
    const plant_stem *own = &r->plant->stems[stem];
    const uint32_t first = wood_first_node(r->plant, stem), apex = first + own->node_count;
    const ring_range kept = wounds_of(r->plant, stem);
    const uint32_t death = kept.from, last = kept.to;
    const plant_node *nodes = r->nodes;
    if (own->end == END_BROKEN) {
        /* The tear needs a clear length of tube to reach back along. */
        float clear = nodes[last].distance - WOOD_TEAR_DEPTH * nodes[last].radius;
        for (uint32_t n = last - 1; n > death && nodes[n].distance > clear; n--)
            r->ring_gains[n] = NEVER;
        r->girths[last] *= TORN_GIRTH;
    }
    for (uint32_t n = first + 1; own->is_soil && n < apex; n++) {
        if (r->is_distant) r->ring_gains[n] /= DISTANT_BEND_WORTH; /* its bends are its outline */
        r->ring_gains[n] = max_f(r->ring_gains[n], SOIL_WORTH * square(nodes[n].radius));
        r->girths[n] *= SOIL_GIRTH / (r->is_distant ? DISTANT_GIRTH : 1.0f);
    }
    for (uint32_t n = first + 1; stem_is_in_plate(own) && !own->is_soil && n < apex; n++) {
        if (n < last && !r->is_distant) r->ring_gains[n] *= TORN_ROOT_WORTH;
        r->girths[n] *= TORN_ROOT_GIRTH;
    }
    if (own->end != END_TIP) r->girths[apex] = r->girths[last];
    r->has_wounds = true;
}

/* Some stems, and some of their rings, are worth more or less than their areas. */
static void weigh_stem(wood_ranking *r, uint32_t stem)
{
    const plant *p = r->plant;
    uint32_t first = wood_first_node(p, stem), count = p->stems[stem].node_count;
    const plant_stem *own = &p->stems[stem];
    const plant_node *from = plant_foot(p, stem), *tip = plant_tip(p, stem);
    float *gain = &r->stems[stem].gain;
    const bool has_load = r->stems[stem].load > 0.0f;
    for (uint32_t i = 0; stem_is_ground_root(own) && i < count; i++)
        r->girths[first + i] *= ROOT_GIRTH;
    for (uint32_t i = 0; own->flute_length > 0.0f && i < count; i++)
        r->girths[first + i] *= 1.0f + FLUTED_GIRTH * wood_flute_depth(own, from[i].distance);
    if (own->has_died || own->end != END_TIP) weigh_wounded(r, stem);

    /* A pad without its widest ring would be a thorn. */
    uint32_t widest = 0;
    for (uint32_t i = 1; own->section == SECTION_FLAT && i < count; i++)
        widest = from[i].radius > from[widest].radius ? i : widest;
    if (widest && r->ring_gains[first + widest] != NEVER) r->ring_gains[first + widest] = ALWAYS;

    /* A dead stub would then look like a thorn, so it keeps its blunt end or is dropped whole. */
    if (own->role == MIDORI_STEM_DEAD && !own->has_died) r->ring_gains[first + count - 1] = ALWAYS;
    *gain *= has_load && from->radius < THICK_RADIUS * r->height ? LEAFY_TWIG_WORTH : 1.0f;
    if (own->has_died && p->organ_count) {
        *gain *= ANTLER_WORTH * nearness(r, from);
        const float bends = from->radius < THICK_RADIUS * r->height ? DEAD_BEND_WORTH : 1.0f;
        for (uint32_t i = first + 1; i < first + count; i++)
            r->ring_gains[i] = min_f(r->ring_gains[i], ALWAYS / bends) * bends;
    }
    if (stem_is_in_plate(own) && !own->is_soil) {
        float stout = smoothstep(0.0f, STOUT_TORN_ROOT, from->radius / p->nodes->radius);
        *gain *= lerp(TORN_ROOT_WORTH, HALF_BURIED_WORTH, r->is_distant ? 1.0f : stout);
    }
    if (own->role == MIDORI_STEM_ROOT && !stem_is_ground_root(own) && !stem_is_in_plate(own))
        *gain *= !r->is_distant                     ? AERIAL_WORTH
                 : own->place.series == SERIES_ROOT ? DISTANT_PROP_WORTH
                                                    : 1.0f;
    if (own->place.series == SERIES_PEDICEL && has_load) *gain *= PEDICEL_WORTH;
    if (r->is_distant && stem_is_ground_root(own)) *gain *= DISTANT_ROOT_WORTH;
    if (own->is_knot) { /* it is all or nothing */
        *gain = KNOT_WORTH * nearness(r, from) * from->radius *
                (tip->distance - from[1].distance + from->radius);
        for (uint32_t i = first; i < first + count; i++) {
            r->ring_gains[i] = ALWAYS;
            r->girths[i] = i == first ? 0.0f : KNOT_GIRTH * r->girths[i];
        }
    }
}

/* A trunk is dark at the ground. Without a ring above that, the dark would run up all of it. */
static void keep_foot(wood_ranking *r, uint32_t stem, const wood_design *design)
{
    const plant *p = r->plant;
    const plant_node *foot = plant_foot(p, stem);
    float top = max_f(design->char_height, FOOT_RADII * foot->radius);
    uint32_t n = 1;
    while (n + 1 < p->stems[stem].node_count && foot[n].distance < top) n++;
    float *gain = &r->ring_gains[wood_first_node(p, stem) + n];
    if (*gain != NEVER) *gain = max_f(*gain, FOOT_WORTH * r->stems[stem].gain);
}

bool wood_rank(wood_ranking *r, const plant *p, const kit *k, float height, bool is_distant,
               uint32_t threads, arena *memory)
{
    const uint32_t count = p->node_count + p->stem_count, padded = count + 8;
    *r = (wood_ranking){.plant = p,
                        .height = height,
                        .per_height = 1.0f / height,
                        .relief = is_distant ? 0.0f : RELIEF_WORTH * k->design.wood.gnarl,
                        .node_count = count,
                        .is_distant = is_distant};
    r->nodes = ARENA_NEW(memory, plant_node, count);
    r->ring_gains = ARENA_NEW(memory, float, padded);
    r->girths = ARENA_NEW(memory, float, padded);
    r->stems = ARENA_ZERO(memory, ranked_stem, p->stem_count);
    const arena_mark mark = arena_save(memory);
    ranker work = {.ranking = r, .queue = ARENA_NEW(memory, ring_range, count + 1)};
    float **arrays[] = {&work.x, &work.y, &work.z, &work.radii, &work.distances, &work.shows};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) *arrays[i] = ARENA_NEW(memory, float, padded);
    if (memory->failed) return false;

    rank_all_rings(&work, threads);
    arena_restore(memory, mark);

    for (const plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        r->stems[o->stem].load +=
            square(o->size) * k->cards[k->card_sets[o->prototype].levels[0].first_card].sprig.area;
    }
    for (uint32_t i = 0; i < p->stem_count; i++) {
        weigh_stem(r, i);
        if (p->stems[i].parent == NO_STEM) keep_foot(r, i, &k->design.wood);
    }
    for (uint32_t i = p->stem_count; i-- > 0;) {
        ranked_stem *own = &r->stems[i];
        if (own->parent != NO_STEM) {
            ranked_stem *parent = &r->stems[own->parent];
            parent->load += own->load;
            parent->reach = max_f(parent->reach, own->reach);
        }
        own->load = sqrtf(own->load);
        own->reach -= plant_foot(p, i)->distance;
    }
    return true;
}
