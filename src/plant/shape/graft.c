/* Grows new wood and leaves by copying the plant's own, since a tree's boughs are much like one
 * another. The copies come from the stock: the plant as it was before anything was cut off. */
#include "base/error.h"
#include "base/rotation.h"
#include "plant/shape/shape.h"

#define SLOPE_WORTH 1.2f    /* of a bough's slope, against a doubling of its reach */
#define CHANCE_WORTH 0.7f   /* so that neighbours are not copies of one bough */
#define THICKEST_GRAFT 0.7f /* of its parent's radius */
#define LEAF_SPREAD 0.85f   /* radians from their stem */
#define LEAF_SPACING 0.45f  /* of a leaf's length, along a shoot */
#define BARE_SPACING 2.2f   /* and of a card of bare twigs, of which a young shoot has few */
#define HANGING_SLOPE (-0.7f)
#define FOOT_SLACK 5e-5f /* of a bough's reach */

enum { MAX_BOUGHS_TRIED = 256, MAX_SHOOT_LEAVES = 256, LEAVES_TRIED = 16 };

typedef struct stock {
    plant plant;
    const stem_load *loads;
    uint32_t *boughs; /* the living branches that bear organs */
    uint32_t bough_count;
    uint32_t *first_child, *next_sibling; /* for each stem; NO_STEM ends a list */
    uint32_t *first_organ, *next_organ;
    uint32_t *queue, *copies; /* scratch for one graft */
    plant_node *nodes;
    uint16_t foliage; /* the prototype with most area */
} stock;

static void link_stock(stock *st)
{
    const plant *p = &st->plant;
    float areas[MAX_PROTOTYPES] = {0};
    for (uint32_t i = 0; i < p->stem_count; i++) st->first_child[i] = st->first_organ[i] = NO_STEM;
    for (uint32_t i = p->stem_count; i-- > 0;) {
        uint32_t parent = p->stems[i].parent;
        if (parent == NO_STEM) continue;
        st->next_sibling[i] = st->first_child[parent];
        st->first_child[parent] = i;
        if (st->loads[i].organs && !st->loads[i].is_axis) st->boughs[st->bough_count++] = i;
    }
    for (uint32_t i = p->organ_count; i-- > 0;) {
        const plant_organ *o = &p->organs[i];
        st->next_organ[i] = st->first_organ[o->stem];
        st->first_organ[o->stem] = i;
        areas[o->prototype] += square(o->size);
        if (areas[o->prototype] > areas[st->foliage]) st->foliage = o->prototype;
    }
}

bool stock_take(shaping *s)
{
    if (s->stock) return true;
    const plant *p = s->plant;
    arena *memory = p->memory;
    stock *st = ARENA_ZERO(memory, stock, 1);
    if (!st) return fail_out_of_memory(p->error);
    st->plant = *p;
    st->plant.stems = arena_copy(memory, p->stems, p->stem_count, sizeof *p->stems);
    st->plant.nodes = arena_copy(memory, p->nodes, p->node_count, sizeof *p->nodes);
    st->plant.organs = arena_copy(memory, p->organs, p->organ_count, sizeof *p->organs);
    st->loads = plant_loads(p);
    uint32_t **per_stem[] = {&st->boughs,      &st->first_child, &st->next_sibling,
                             &st->first_organ, &st->queue,       &st->copies};
    for (size_t i = 0; i < COUNT_OF(per_stem); i++)
        *per_stem[i] = ARENA_NEW(memory, uint32_t, p->stem_count);
    st->next_organ = ARENA_NEW(memory, uint32_t, p->organ_count);
    st->nodes = ARENA_NEW(memory, plant_node, p->node_count);
    if (memory->failed) return fail_out_of_memory(p->error);
    link_stock(st);
    s->stock = st;
    return true;
}

bool stock_has_boughs(const stock *st)
{
    return st->bough_count > 0;
}

static vec3 heading_of(const stock *st, uint32_t bough)
{
    return v3_unit(v3_sub(st->loads[bough].center, plant_foot(&st->plant, bough)->position));
}

static uint32_t choose_bough(const stock *st, const graft *g)
{
    uint32_t best = NO_STEM, step = st->bough_count / MAX_BOUGHS_TRIED + 1;
    float least = 3e38f;
    for (uint32_t i = (uint32_t)(g->key % step); i < st->bough_count; i += step) {
        uint32_t bough = st->boughs[i];
        float miss = fabsf(log2_f(max_f(st->loads[bough].reach, 1e-6f) / g->reach));
        if (miss >= least) continue;
        miss += SLOPE_WORTH * fabsf(heading_of(st, bough).y - g->direction.y) +
                CHANCE_WORTH * key_unit(key_for(g->key, bough));
        if (miss >= least) continue;
        least = miss;
        best = bough;
    }
    return best;
}

/* How a bough of the stock is laid onto the plant. */
typedef struct placing {
    vec3 from, to;
    rotation turn, yaw; /* what hangs takes only the latter */
    float scale, girth;
    float from_distance, to_distance;
} placing;

static vec3 place_point(const placing *at, vec3 point)
{
    return v3_step(at->to, rotation_apply(at->turn, v3_sub(point, at->from)), at->scale);
}

static float place_distance(const placing *at, float distance)
{
    return at->to_distance + (distance - at->from_distance) * at->scale;
}

/* It is turned about the upright first, so that its upper side stays up. */
static placing place_bough(const stock *st, uint32_t bough, const graft *g, const plant *p)
{
    const plant_node *foot = plant_foot(&st->plant, bough);
    plant_node joint = plant_node_at(p, g->parent, g->distance);
    vec3 own = heading_of(st, bough);
    rotation yaw =
        rotation_about(VEC3_UP, atan2_f(own.z, own.x) - atan2_f(g->direction.z, g->direction.x));
    float scale = g->reach / max_f(st->loads[bough].reach, 1e-6f);
    return (placing){foot->position,
                     joint.position,
                     rotation_then(yaw, rotation_between(rotation_apply(yaw, own), g->direction)),
                     yaw,
                     scale,
                     min_f(scale, THICKEST_GRAFT * joint.radius / foot->radius),
                     foot->distance,
                     joint.distance};
}

/* Organs keep their size, so a bough that is made smaller bears fewer. */
static bool copy_organs(plant *p, const stock *st, uint32_t from, uint32_t to, const placing *at)
{
    for (uint32_t i = st->first_organ[from]; i != NO_STEM; i = st->next_organ[i]) {
        plant_organ o = st->plant.organs[i];
        if (key_unit(key_for(p->stems[to].key, i)) > at->scale) continue;
        vec3 axis = plant_node_at(&st->plant, from, o.distance).position;
        rotation turn = o.axis.y < HANGING_SLOPE ? at->yaw : at->turn;
        o.position = v3_add(place_point(at, axis), rotation_apply(turn, v3_sub(o.position, axis)));
        o.axis = rotation_apply(turn, o.axis);
        o.normal = rotation_apply(turn, o.normal);
        o.distance = clamp_f(place_distance(at, o.distance), plant_foot(p, to)->distance,
                             plant_tip(p, to)->distance);
        o.stem = to;
        if (!plant_add_organ(p, &o)) return false;
    }
    return true;
}

/* Enlarging a tiny bough enlarges its rounding errors too, which can part a twig from its parent.
 */
static void seat_foot(const plant *p, plant_stem *stem, plant_node *foot, float reach)
{
    plant_node joint = plant_node_at(p, stem->parent, stem->attachment);
    float miss =
        v3_distance(joint.position, foot->position) + fabsf(joint.distance - stem->attachment);
    if (miss <= FOOT_SLACK * reach) return;
    foot->position = joint.position;
    stem->attachment = joint.distance;
}

bool graft_bough(shaping *s, const graft *g)
{
    const stock *st = s->stock;
    plant *p = s->plant;
    uint32_t bough = choose_bough(st, g), queued = 1, clump = p->clump_count;
    if (bough == NO_STEM) return true;
    placing at = place_bough(st, bough, g, p);
    st->queue[0] = bough;
    for (uint32_t done = 0; done < queued; done++) {
        uint32_t from = st->queue[done];
        plant_stem stem = st->plant.stems[from];
        for (uint32_t i = 0; i < stem.node_count; i++) {
            const plant_node *n = plant_foot(&st->plant, from) + i;
            st->nodes[i] = (plant_node){place_point(&at, n->position), at.girth * n->radius, 0.0f};
        }
        stem.parent = done ? st->copies[stem.parent] : g->parent;
        stem.attachment = place_distance(&at, stem.attachment);
        seat_foot(p, &stem, st->nodes, g->reach);
        stem.dead_from = place_distance(&at, stem.dead_from);
        if (!done) stem.place = g->place, stem.continues = false;
        stem.level = (uint8_t)max_u(stem.level, min_u(p->stems[g->parent].level + 1u, UINT8_MAX));
        stem.clump = clump;
        stem.key = key_for(g->key, stem.key);
        stem.child_count = 0;
        st->copies[from] = plant_add_stem(p, stem, st->nodes, stem.node_count);
        if (st->copies[from] == NO_STEM || !copy_organs(p, st, from, st->copies[from], &at))
            return false;
        for (uint32_t i = st->first_child[from]; i != NO_STEM; i = st->next_sibling[i])
            st->queue[queued++] = i;
    }
    return true;
}

bool graft_head(shaping *s, uint32_t stem)
{
    const stock *st = s->stock;
    uint32_t head = 0;
    for (uint32_t i = 1; i < st->plant.stem_count; i++) {
        if (st->first_organ[head] == NO_STEM) head = i;
    }
    const plant_node *was = plant_tip(&st->plant, head), *now = plant_tip(s->plant, stem);
    placing at = {was->position, now->position, NO_ROTATION,   NO_ROTATION,
                  1.0f,          1.0f,          was->distance, now->distance};
    return copy_organs(s->plant, st, head, stem, &at);
}

static const plant_organ *pick_leaf(const stock *st, rng *d)
{
    const plant_organ *o = NULL;
    for (int i = 0; i < LEAVES_TRIED && (!o || o->prototype != st->foliage); i++)
        o = &st->plant.organs[rng_bits(d) % st->plant.organ_count];
    return o;
}

bool graft_leaves(shaping *s, uint32_t stem, float from, float to, float density, random_key key)
{
    plant *p = s->plant;
    rng d = {key};
    float turn = TAU * rng_unit(&d), distance = to;
    for (int i = 0; s->stock->plant.organ_count && i < MAX_SHOOT_LEAVES && distance >= from; i++) {
        plant_organ leaf = *pick_leaf(s->stock, &d);
        stem_point at = plant_point_at(p, stem, distance);
        vec3 zero = v3_perpendicular(at.direction), chance = rng_cube(&d);
        vec3 aside = v3_turn(zero, v3_cross(at.direction, zero), turn += GOLDEN_ANGLE);
        /* The first carries the shoot on. */
        leaf.axis =
            v3_turn(at.direction, aside, (i ? LEAF_SPREAD : 0.1f) * (0.75f + 0.3f * chance.x));
        leaf.normal = v3_across(v3_step(chance, aside, 0.6f), leaf.axis);
        leaf.position = v3_step(at.position, aside, 0.7f * at.radius);
        leaf.distance = distance;
        leaf.stem = stem;
        if (!plant_add_organ(p, &leaf)) return false;
        distance -= (leaf.uncounted ? BARE_SPACING : LEAF_SPACING) * leaf.size / density;
    }
    return true;
}
