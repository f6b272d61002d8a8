/* Copies the finished shoots into the plant. A node's final radius follows its load, the length of
 * stem beyond it. A node that hangs may sway, as far as the room around it allows. */
#include "base/error.h"
#include "base/maths4.h"
#include "growers/ivy/grower.h"

#define TIP_RADIUS 0.14f /* of the main stem's */
#define FULL_LOAD 14.0f  /* metres of stem, at a scale of 1, that a main stem's radius carries */
#define LOAD_POWER 0.36f
#define TIP_LENGTH 4.0f  /* steps over which a stroke's stem narrows to its tip */
#define LIMP_LENGTH 1.1f /* metres at a scale of 1, from where a stem hangs to wholly limp */
#define LEAF_SWEEP 2.1f  /* leaf sizes: the farthest that any organ reaches from its stem */
#define LOOK_AHEAD 3.0f  /* steps by which a search for the host reaches farther than it must */

enum { MIN_NODES = 3, DEEPEST_LEVEL = 3 };

/* The length of stem beyond each node. Whatever grows from a node comes after it. */
static float *measure_loads(const ivy_grower *g)
{
    float *loads =
        ARENA_ZERO(g->plant->memory, float, g->node_count + 3); /* to fill a SIMD vector */
    for (uint32_t i = g->node_count; loads && i-- > 0;) {
        const ivy_node *n = &g->nodes[i];
        uint32_t below = node_below(g, n);
        if (below != NO_NODE) loads[below] += loads[i] + n->distance - g->nodes[below].distance;
    }
    return loads;
}

/* Turns each load into the radius that it calls for. */
WIDE_KERNEL static void find_radii(float *restrict loads, size_t count, const ivy_lengths *l,
                                   bool spreads)
{
    const float full_load = FULL_LOAD * l->scale, tip_length = TIP_LENGTH * l->step,
                radius = l->stem_radius;
    for (size_t i = 0; i < count; i += 4) {
        const f32x4 load = f4_load(loads + i);
        const f32x4 share = spreads
                                ? f4_pow(f4_at_least(load / full_load, 1e-9f), f4_splat(LOAD_POWER))
                                : load / tip_length + TIP_RADIUS;
        f4_store(loads + i, f4_at_least(radius * f4_at_least(share, TIP_RADIUS), THINNEST_RADIUS));
    }
}

/* A thinner stem is lowered by as much, so it stays inside the one that was found to be clear. */
static void thin_node(ivy_node *n, float radius)
{
    radius = min_f(radius, n->radius);
    n->position = v3_step(n->position, n->normal, (radius - n->radius) * (float)!n->hangs);
    n->radius = radius;
}

/* What the last search of the host found, which spares most of those from the next nodes. */
typedef struct host_gap {
    vec3 from, nearest;
    float distance; /* at least */
    bool has_nearest;
} host_gap;

/* Metres to the host, or `most`. Anything up to `least` may come out as that. */
static float distance_to_host(const ivy_grower *g, host_gap *last, vec3 position, float least,
                              float most)
{
    if (most <= least || last->distance - v3_distance(position, last->from) >= most) return most;
    float reach = most + LOOK_AHEAD * g->lengths.step;
    if (last->has_nearest && v3_distance(position, last->nearest) <= least) return least;
    surface_hit hit = {.distance = reach};
    const bool found = surface_nearest(g->support->host, position, reach, &hit);
    *last = (host_gap){position, hit.position, hit.distance, found};
    return min_f(hit.distance, most);
}

/* How far a hanging node may sway. It is limited so that the stem and its leaves touch nothing. */
static float flexibility_of(const ivy_grower *g, host_gap *gap, vec3 position, float before,
                            float length, float free_length)
{
    const ivy_lengths *l = &g->lengths;
    const ivy_blooms *flowers = &g->recipe->flowers, *berries = &g->recipe->berries;
    float bloom = l->scale * max_f(flowers->density > 0.0f ? flowers->size : 0.0f,
                                   berries->density > 0.0f ? berries->size : 0.0f);
    float margin = LEAF_SWEEP * max_f(l->leaf_size, bloom) + l->step, reach = SWAY_REACH * l->scale;
    if (free_length <= margin) return 0.0f; /* it cannot be clear yet */
    const float wanted = min_f(before + length / (LIMP_LENGTH * l->scale), 1.0f);
    float room = min_f(margin + wanted * reach, position.y - g->support->ground);
    room = support_keep_out_distance(g->support, position, room);
    return saturate((distance_to_host(g, gap, position, margin, room) - margin) / reach);
}

typedef struct stem_copier {
    host_contact *contacts;
    uint32_t *stem_of;  /* for each shoot */
    uint32_t *place_of; /* for each node, its index in the plant */
    plant_node *row;
} stem_copier;

static bool copy_shoot(const ivy_grower *g, const stem_copier *h, uint32_t index)
{
    plant *p = g->plant;
    const ivy_shoot *s = &g->shoots[index];
    uint32_t first = p->node_count, joint = s->parent_node;
    uint32_t parent = joint == NO_NODE ? NO_STEM : h->stem_of[g->nodes[joint].shoot];
    h->stem_of[index] = NO_STEM;
    bool is_stub = s->node_count < MIN_NODES && !(s->node_count > 1 && s->branch_count);
    if (is_stub || (joint != NO_NODE && parent == NO_STEM)) return true;

    uint32_t n = s->last_node, foot = n;
    for (uint32_t i = s->node_count; i-- > 0; foot = n, n = g->nodes[n].previous) {
        h->row[i] = (plant_node){g->nodes[n].position, g->nodes[n].radius, 0.0f};
        h->contacts[first + i] = (host_contact){.normal = g->nodes[n].normal,
                                                .hangs = g->nodes[n].hangs,
                                                .is_buried = g->nodes[n].is_buried,
                                                .shelter = g->nodes[n].is_in_crack};
        h->place_of[n] = first + i;
        g->node_triangles[first + i] = g->nodes[n].triangle;
    }
    float distance = g->nodes[foot].distance;
    if (joint != NO_NODE) {
        const plant_node *on = &p->nodes[h->place_of[joint]];
        h->row[0] = (plant_node){on->position, min_f(h->row[0].radius, on->radius), 0.0f};
        h->contacts[first].flexibility = h->contacts[h->place_of[joint]].flexibility;
        h->contacts[h->place_of[joint]].forks = true;
        distance = on->distance;
    }
    float free_length = h->contacts[first].hangs ? 3e38f : 0.0f;
    host_gap gap = {0};
    for (uint32_t i = 1; i < s->node_count; i++) {
        plant_node *at = &h->row[i];
        at->radius = min_f(at->radius, at[-1].radius);
        host_contact *own = &h->contacts[first + i];
        if (!own->hangs) {
            free_length = 0.0f;
            continue;
        }
        float length = v3_distance(at->position, at[-1].position);
        own->flexibility = flexibility_of(g, &gap, at->position, own[-1].flexibility, length,
                                          free_length += length);
    }
    plant_stem stem = {.parent = parent,
                       .attachment = distance,
                       .place = s->place,
                       .role = s->level ? MIDORI_STEM_BRANCH : MIDORI_STEM_TRUNK,
                       .level = (uint8_t)min_u(s->level, DEEPEST_LEVEL),
                       .key = s->key};
    h->stem_of[index] = plant_add_stem(p, stem, h->row, s->node_count);
    return h->stem_of[index] != NO_STEM;
}

bool add_stems_to_plant(ivy_grower *g)
{
    plant *p = g->plant;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < g->shoot_count; i++) longest = max_u(longest, g->shoots[i].node_count);
    stem_copier h = {ARENA_NEW(p->memory, host_contact, g->node_count),
                     ARENA_NEW(p->memory, uint32_t, g->shoot_count),
                     ARENA_NEW(p->memory, uint32_t, g->node_count),
                     ARENA_NEW(p->memory, plant_node, longest)};
    g->node_triangles = ARENA_NEW(p->memory, uint32_t, g->node_count);
    float *loads = measure_loads(g);
    if (p->memory->failed) return fail_out_of_memory(p->error);
    if (!plant_reserve(p, g->shoot_count, g->node_count, 0)) return false;
    g->support->nodes = g->node_contacts = h.contacts;

    find_cracks(g);
    find_radii(loads, g->node_count, &g->lengths, g->spreads);
    for (uint32_t i = 0; i < g->node_count; i++) thin_node(&g->nodes[i], loads[i]);
    for (uint32_t i = 0; i < g->shoot_count; i++) {
        if (!copy_shoot(g, &h, i)) return false;
    }
    if (!p->stem_count && g->outcome.budget) {
        return FAIL(p->error, MIDORI_ERROR_BUDGET, g->outcome.budget,
                    "generation budget exceeded: it is too low for one stem");
    }
    return p->stem_count ||
           FAIL(p->error, MIDORI_ERROR_INVALID, "",
                "no stem has room to grow on this host; check the ground, the keep-out boxes and "
                "stem_radius, or on a model of something larger, lower the scale");
}
