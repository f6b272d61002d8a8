/* Chooses the rings of one level. A price is the least gain at which a ring is kept, and also sets
 * how many sides rings get. The triangles rise as the price falls, so the price is halved until it
 * is too low for the budget, and a binary search then finds the lowest that fits. A stem's rings
 * are looked at only once the price has fallen to the stem's own gain, which for most it never
 * does. */
#include "base/block.h"
#include "base/maths4.h"
#include "mesh/wood/wood.h"

#define NEVER (-1.0f)
#define ALWAYS_KEPT 3e38f
#define SUPPORT_WORTH 0.03f /* of the area that foliage would move without its twig */
#define CARD_REACH 0.45f    /* of a card's length: how much twig it can stand in for */
#define ROOT_WORTH 8.0f     /* a trunk gains this many times its area */
#define ROOT_RANKING 0.02f  /* so that equal trunks are not all kept or dropped together */
#define PRESET_MAX_SIDES 44.0f
#define ROOT_SIDES 14.0f
#define CLOSE_UP_SIDES 48.0f /* for a stump, which has triangles to spare */
#define SOIL_SIDES 160.0f

/* A break has splinters for each of its sides: one for each so many metres of radius. */
#define SPLINTER_RADIUS 0.055f
enum { MAX_SPLINTERS_A_SIDE = 6, TRIANGLES_FOR_A_SPLINTER = 400 };

/* As powers of two, times the square of the plant's height. The lowest allows an error of about
 * 0.1 mm in a metre. */
enum { LOWEST_PRICE = -23, HIGHEST_PRICE = 8 };

/* Stems are sorted by the highest of those powers that they gain. Octave 0 is the highest, and the
 * last is for those that gain less than the lowest. */
enum { OCTAVES = HIGHEST_PRICE - LOWEST_PRICE + 2 };

enum { SEARCH_STEPS = 8, MAX_RANKED_ROOT = 24 };

typedef struct price {
    float gain, sides;
} price;

/* What a stem is worth to this level. */
typedef struct stem_offer {
    float gain;
    float for_forks;    /* the best of the children at its very end */
    uint32_t next;      /* in its octave, or NO_STEM; until they are linked, that octave */
    uint32_t first_row; /* in the table */
} stem_offer;

/* What each ring would gain and cost, for the stems that have been listed. */
typedef struct ring_table {
    float *gains, *girths, *most_sides;
    int32_t *uses; /* bands of triangles that touch it */
    uint32_t count;
    const wood_ranking *ranking;
    wood_request request;
    price unit; /* at a power of 0 */
    stem_offer *offers;
    uint32_t octaves[OCTAVES]; /* the first stem of each */
} ring_table;

ALWAYS_INLINE int32_t sides_at(const ring_table *o, size_t i, price p)
{
    return (int32_t)clamp_f(o->girths[i] * p.sides + 0.5f, 3.0f, o->most_sides[i]);
}

WIDE_KERNEL static uint64_t triangles_at(const ring_table *o, price p)
{
    uint64_t total = 0;
    const uint32_t chunk = 1 << 20; /* so that 32 bits hold its sum */
    for (uint32_t first = 0; first < o->count; first += chunk) {
        int32_t sum = 0;
        for (size_t i = first, end = min_u(first + chunk, o->count); i < end; i++) {
            int32_t cost = sides_at(o, i, p) * o->uses[i];
            sum += o->gains[i] >= p.gain ? cost : 0;
        }
        total += (uint32_t)sum;
    }
    return total;
}

static float custom_sides(const lod_level *custom, const plant *p, uint32_t stem)
{
    uint32_t sides = custom->ring_resolution[min_u(p->stems[stem].level, 3)];
    float radius = 0.5f * (plant_foot(p, stem)->radius + plant_tip(p, stem)->radius);
    sides = radius < 0.02f ? sides / 2 : radius < 0.05f ? sides * 2 / 3 : sides;
    return (float)clamp_u(sides, 3, MAX_SIDES);
}

/* What an end has beyond its plain fan, for each of its sides. */
typedef struct end_detail {
    uint32_t splinters;
    bool has_heart;
} end_detail;

/* Small stubs have none, and nor has a far level. */
static end_detail detail_of(const plant *p, uint32_t stem, wood_request request)
{
    const plant_stem *own = &p->stems[stem];
    float wanted = min_f(plant_tip(p, stem)->radius / SPLINTER_RADIUS, MAX_SPLINTERS_A_SIDE);
    uint32_t count = min_u((uint32_t)wanted, request.triangles / TRIANGLES_FOR_A_SPLINTER);
    if (own->end == END_BROKEN) return (end_detail){count, false};
    bool is_large_cut = own->end == END_CUT && count >= 2;
    return (end_detail){is_large_cut && own->has_died && own->parent == NO_STEM, is_large_cut};
}

static uint32_t triangles_a_side(end_detail detail)
{
    return SPLINTER_FACES * detail.splinters + 2 * detail.has_heart;
}

/* Floats of one sign are in the order of their bits, and an octave is 2^23 of those. */
static uint32_t octave_of(float gain, float highest)
{
    const int32_t below = max_i(bits_of(highest) - max_i(bits_of(gain), 0), 0);
    return min_u(((uint32_t)below + (1u << 23) - 1) >> 23, OCTAVES - 1);
}

/* One more side gains 1 / sides^3, so sides go as the cube root of the price. */
static price price_at(const ring_table *o, float exponent)
{
    return (price){o->unit.gain * exp2_f(exponent),
                   o->unit.sides * exp2_f(exponent * (-1.0f / 3.0f))};
}

/* A stem is worth at least its best child. One that forks at its very end also keeps its last
 * ring for that child, or it would pinch to a point under it. */
static void make_offers(ring_table *o)
{
    const wood_ranking *r = o->ranking;
    const wood_request request = o->request;
    const float highest = price_at(o, HIGHEST_PRICE).gain;
    const float worth = request.card_length > 0.0f ? SUPPORT_WORTH : 0.0f;
    for (uint32_t i = 0; i < OCTAVES; i++) o->octaves[i] = NO_STEM;
    const uint32_t count = r->plant->stem_count;
    for (uint32_t i = count; i-- > 0;) {
        const ranked_stem *stem = &r->stems[i];
        const float overhang =
            max_f(stem->reach - CARD_REACH * request.card_length, unit_limits[0]);
        float gain = max_f(stem->gain + worth * stem->load * overhang, o->offers[i].gain);
        if (request.custom && stem->level > request.custom->branch_levels) gain = NEVER;
        if (stem->parent == NO_STEM) {
            gain *= ROOT_WORTH / (1.0f + ROOT_RANKING * (float)min_u(i, MAX_RANKED_ROOT));
        } else {
            stem_offer *parent = &o->offers[stem->parent];
            parent->gain = max_f(parent->gain, gain);
            parent->for_forks = max_f(parent->for_forks, gain * (float)stem->forks_at_end);
        }
        o->offers[i].gain = gain;
    }
    /* The first trunk comes first, since it is always kept. */
    for (uint32_t i = 0; i < count; i++)
        o->offers[i].next = i ? octave_of(o->offers[i].gain, highest) : 0;
    for (uint32_t i = count; i-- > 0;) {
        uint32_t *first = &o->octaves[o->offers[i].next];
        o->offers[i].next = *first;
        *first = i;
    }
}

static float most_sides_of(const plant *p, uint32_t index, const lod_level *custom)
{
    const plant_stem *stem = &p->stems[index];
    float sides = custom ? custom_sides(custom, p, index) : PRESET_MAX_SIDES;
    if (stem_is_ground_root(stem)) sides = min_f(sides, ROOT_SIDES);
    if (custom) return sides;
    if (stem->section == SECTION_RIBBED)
        return clamp_f(2.0f * (float)stem->lobes, PRESET_MAX_SIDES, MAX_SIDES);
    if (stem->is_soil) return SOIL_SIDES;
    return stem->end == END_CUT && stem->has_died && stem->lobes ? CLOSE_UP_SIDES : sides;
}

uint64_t wood_least_as_written(const plant *p, const lod_level *custom)
{
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        if (stem->level > custom->branch_levels || stem->section || stem->end != END_TIP) continue;
        triangles += (uint64_t)most_sides_of(p, i, custom) * (2 * stem->node_count - 1);
    }
    return triangles;
}

/* Adds the rings of one octave's stems to the table. */
static void list_octave(ring_table *o, uint32_t octave)
{
    const wood_ranking *r = o->ranking;
    const plant *p = r->plant;
    for (uint32_t i = o->octaves[octave]; i != NO_STEM; i = o->offers[i].next) {
        const plant_stem *stem = &p->stems[i];
        stem_offer *offer = &o->offers[i];
        const uint32_t node = wood_first_node(p, i), first = o->count,
                       apex = first + stem->node_count;
        const float sides = most_sides_of(p, i, o->request.custom);
        /* The next stem's rows replace any that are written past the apex. */
        for (uint32_t n = 0; n <= stem->node_count; n += 4) {
            const i32x4 twice = {2, 2, 2, 2};
            f4_store(o->gains + first + n,
                     f4_at_most(f4_load(r->ring_gains + node + n), offer->gain));
            f4_store(o->girths + first + n, f4_load(r->girths + node + n));
            f4_store(o->most_sides + first + n, f4_splat(sides));
            memcpy(o->uses + first + n, &twice, sizeof twice);
        }
        o->gains[apex - 1] = max_f(o->gains[apex - 1], min_f(offer->for_forks, offer->gain));
        /* The first trunk is kept at any price, so that no level is empty. */
        if (i == 0 && o->request.triangles >= 3)
            offer->gain = o->gains[first] = o->gains[apex] = ALWAYS_KEPT;
        o->uses[first] = 1;
        o->uses[apex] =
            stem->end == END_TIP ? 0 : (int32_t)triangles_a_side(detail_of(p, i, o->request));
        offer->first_row = first;
        o->count = apex + 1;
    }
}

static bool fits(const ring_table *o, price p)
{
    return o->request.triangles == UINT32_MAX || triangles_at(o, p) <= o->request.triangles;
}

/* Every stem that gains the price is in the table afterwards. */
static price find_price(ring_table *o)
{
    price found = {ALWAYS_KEPT, 0.0f};
    for (uint32_t octave = 0; octave + 1 < OCTAVES; octave++) {
        list_octave(o, octave);
        float low = HIGHEST_PRICE - (float)octave, step = 1.0f;
        price tried = price_at(o, low);
        if (fits(o, tried)) {
            found = tried;
            continue;
        }
        for (int i = 0; octave && i < SEARCH_STEPS; i++) {
            step *= 0.5f;
            tried = price_at(o, low + step);
            if (fits(o, tried)) {
                found = tried;
            } else {
                low += step;
            }
        }
        return found;
    }
    if (!o->request.custom) return found;
    const price as_written = {0.0f, 1e9f};
    list_octave(o, OCTAVES - 1);
    return fits(o, as_written) ? as_written : found;
}

/* Finds where a kept stem's other materials start, and counts their vertices. */
static void keep_wounds(wood_level *w, uint32_t stem, ring *foot, ring *apex, end_detail detail,
                        uint32_t paid_sides)
{
    const plant *p = w->plant;
    const plant_stem *own = &p->stems[stem];
    const stem_end ending = apex > foot + 1 && !own->is_soil ? own->end : END_TIP;
    if (ending == END_TIP) detail = (end_detail){0};
    uint32_t as_bark = 0, living = 0, others = 0;
    const ring *end = ending == END_TIP ? apex + 1 : apex, *first_dead = NULL;
    if (own->has_died) {
        float from = plant_foot(p, stem)[wood_death_node(p, stem)].distance;
        for (first_dead = foot; first_dead + 2 < end && first_dead[1].distance <= from;)
            first_dead++;
    }
    for (const ring *r = foot; r <= apex; r++) {
        as_bark += r->sides + 1;
        if (r < end && (!first_dead || (first_dead > foot && r <= first_dead)))
            living += r->sides + 1;
        if (r < end && first_dead && r >= first_dead) others += r->sides + 1;
    }
    const uint32_t sides = apex[-1].sides, splinters = detail.splinters * paid_sides;
    const bool has_heart = detail.has_heart && sides <= paid_sides;
    if (ending == END_CUT) others += (1 + has_heart) * sides + 1;
    if (ending == END_BROKEN) others += 3 * sides;
    others += 3 * SPLINTER_FACES * splinters;
    w->wounds[stem] = (stem_wounds){first_dead, ending, splinters, .has_heart = has_heart};
    w->size.vertices = w->size.vertices - as_bark + living + others;
    w->size.triangles += (uint64_t)SPLINTER_FACES * splinters + (has_heart ? 2 * sides : 0);
    w->wound_vertices += others;
}

/* The first row from `n` on that gains the price. There must be one. */
ALWAYS_INLINE uint32_t next_kept(const ring_table *o, uint32_t n, price p)
{
    for (;; n += 4) {
        const uint32_t kept = lane_bits(f4_load(o->gains + n) >= p.gain);
        if (kept) return n + (uint32_t)__builtin_ctz(kept);
    }
}

static ring *keep_stem(wood_level *w, const ring_table *o, price p, uint32_t stem, ring *out)
{
    const wood_ranking *r = o->ranking;
    const plant_stem *own = &r->plant->stems[stem];
    const plant_node *nodes = r->nodes + wood_first_node(r->plant, stem);
    const uint32_t first = o->offers[stem].first_row, apex = first + own->node_count;
    ring *foot = out;
    for (uint32_t n = first; n < apex; n = next_kept(o, n + 1, p)) {
        const plant_node *node = &nodes[n - first];
        /* Two rings in one place would make triangles without area. */
        if (n > first && node->distance - out[-1].distance < 1e-6f * r->height) continue;
        uint32_t sides = (uint32_t)sides_at(o, n, p);
        if (wood_shows_ribs(own, sides)) sides -= sides % max_u(2u * own->lobes, 1);
        if (own->section == SECTION_FLAT && sides > 3)
            sides -= sides % 2; /* one corner for each edge */
        *out++ = (ring){node->position, node->radius, node->distance, .sides = sides};
        w->size.vertices += sides + 1;
        w->size.triangles += (uint64_t)sides * (uint32_t)o->uses[n];
    }
    const plant_node *tip = &nodes[own->node_count];
    *out++ = (ring){tip->position, tip->radius, tip->distance, .sides = 0};
    w->size.vertices++;
    uint32_t parent = r->plant->stems[stem].parent;
    if (parent != NO_STEM) {
        ring joint = wood_at(w, parent, foot->distance);
        if (!wood_is_blocked(r->plant->obstacle, (plant_node){joint.position, 0.0f, foot->distance},
                             (plant_node){foot[1].position, foot[1].radius, foot[1].distance}))
            foot->position = joint.position;
        foot->radius = clamp_f(joint.radius, 0.6f * foot->radius, foot->radius);
    }
    if (w->wounds)
        keep_wounds(w, stem, foot, out - 1, detail_of(r->plant, stem, o->request),
                    (uint32_t)sides_at(o, apex, p));
    return out;
}

bool wood_simplify(wood_level *w, const wood_ranking *r, wood_request request, arena *memory)
{
    const plant *p = r->plant;
    *w = (wood_level){.plant = p};
    /* Every stem of three triangles has two rings, and every further ring costs six. */
    w->rings = ARENA_NEW(memory, ring, min_u(r->node_count, request.triangles));
    w->first_rings = ARENA_NEW(memory, uint32_t, p->stem_count + 1);
    if (r->has_wounds) w->wounds = ARENA_ZERO(memory, stem_wounds, p->stem_count);
    arena_mark mark = arena_save(memory);
    ring_table o = {.ranking = r,
                    .request = request,
                    .unit = {square(r->height), pow_f(r->height, -2.0f / 3.0f)}};
    const size_t rows = (size_t)r->node_count + 3;
    o.offers = ARENA_ZERO(memory, stem_offer, p->stem_count);
    o.gains = ARENA_NEW(memory, float, rows);
    o.girths = ARENA_NEW(memory, float, rows);
    o.most_sides = ARENA_NEW(memory, float, rows);
    o.uses = ARENA_NEW(memory, int32_t, rows);
    if (memory->failed) return false;

    make_offers(&o);
    const price paid = find_price(&o);
    ring *next = w->rings;
    w->first_rings[0] = 0;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if (o.offers[i].gain >= paid.gain) next = keep_stem(w, &o, paid, i, next);
        w->first_rings[i + 1] = (uint32_t)(next - w->rings);
    }
    arena_restore(memory, mark);
    return true;
}

ring wood_at(const wood_level *w, uint32_t stem, float distance)
{
    const ring *from = w->rings + w->first_rings[stem],
               *last = w->rings + w->first_rings[stem + 1] - 2;
    while (from < last && from[1].distance < distance) from++;
    float t =
        saturate((distance - from->distance) / max_f(from[1].distance - from->distance, 1e-12f));
    return (ring){v3_lerp(from->position, from[1].position, t),
                  lerp(from->radius, from[1].radius, t), distance, .sides = from->sides};
}

wood_place wood_nearest(const wood_level *w, uint32_t stem, vec3 point)
{
    while (stem != NO_STEM && !wood_keeps(w, stem)) stem = w->plant->stems[stem].parent;
    if (stem == NO_STEM) return (wood_place){.gap = 3e38f, .stem = stem};

    /* Four segments at a time. Lanes past the last one repeat it. */
    const ring *foot = w->rings + w->first_rings[stem];
    const uint32_t last = w->first_rings[stem + 1] - w->first_rings[stem] - 2;
    f32x4 leasts = f4_splat(3e38f), shares = {0};
    i32x4 nearest = {0};
    for (uint32_t i = 0; i <= last; i += 4) {
        const ring *a = foot + i, *b = foot + min_u(i + 1, last), *c = foot + min_u(i + 2, last),
                   *d = foot + min_u(i + 3, last);
        vec3x4 from = v3x4_gather(&a->position, &b->position, &c->position, &d->position);
        vec3x4 along = v3x4_minus(
            v3x4_gather(&a[1].position, &b[1].position, &c[1].position, &d[1].position), from);
        vec3x4 to = v3x4_minus(v3x4_splat(point), from);
        f32x4 length2 = f4_max(v3x4_dot(along, along), f4_splat(1e-24f));
        f32x4 t = f4_min(f4_max(v3x4_dot(to, along), f4_splat(0.0f)), length2) / length2;
        vec3x4 gap = v3x4_step(to, along, -t);
        i32x4 is_nearer = v3x4_dot(gap, gap) < leasts;
        nearest = (is_nearer & (int32_t)i) | (~is_nearer & nearest);
        shares = f4_select(is_nearer, t, shares);
        leasts = f4_min(v3x4_dot(gap, gap), leasts);
    }
    /* Of equals, the first. A square's bits are in the same order as its value. */
    uint64_t first = UINT64_MAX;
    for (int lane = 0; lane < 4; lane++)
        first = min_u64(first,
                        (uint64_t)((i32x4)leasts)[lane] << 32 | (uint32_t)(nearest[lane] + lane));
    const ring *best = foot + (uint32_t)first;
    const float best_t = shares[first % 4], least = leasts[first % 4];
    return (wood_place){v3_lerp(best->position, best[1].position, best_t),
                        lerp(best->radius, best[1].radius, best_t),
                        lerp(best->distance, best[1].distance, best_t), sqrtf(least), stem};
}
