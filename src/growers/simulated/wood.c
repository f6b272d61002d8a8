/* Turns a simulated tree's nodes into stems. A stem follows the heaviest child at each node,
 * whether or not that grew from the terminal bud. Wood is as thick as the tips that it has carried,
 * by the pipe model, between a twig's girth and the one that the growth curve gives the trunk. */
#include "growers/simulated/simulated.h"

#include "base/error.h"

#define TIP_RADIUS 0.012f    /* internodes */
#define TWIG_THICKENING 1.2f /* twigs make up for what the recipe's exponent gives the limbs */
#define SHED_MEMORY 0.04f    /* of the wood for shed tips, that is still counted */
#define LEADER_FAVOR 0.0006f /* for each node of the tree */
#define FOREST_GIRTH 0.55f   /* at crowding = 1 */
#define WINDY_GIRTH 0.72f
#define STRAIGHTENING 1.6f /* at a radius of one internode: rings fill in the bends of old wood */
/* The shares of the tree's tips that a limb and a bough carry. */
#define LIMB_SHARE 0.045f
#define BOUGH_SHARE 0.006f

enum { SMOOTHING_ROUNDS = 3 };

typedef struct timber {
    float tips; /* that it carries, or did */
    float radius, distance;
    uint32_t heir;   /* its heaviest child */
    uint32_t length; /* internodes to its farthest tip */
    uint32_t stem;
    uint16_t first_depth; /* that of its stem's foot */
} timber;

static void weigh(const life *l, timber *wood)
{
    for (uint32_t i = 0; i < l->count; i++) wood[i] = (timber){.heir = NO_NODE};
    for (uint32_t i = l->count; i-- > 0;) {
        timber *own = &wood[i];
        own->tips += (own->heir == NO_NODE ? 1.0f : 0.3f) + SHED_MEMORY * l->nodes[i].shed;
        if (i < l->trunks) continue;
        timber *parent = &wood[l->nodes[i].parent];
        parent->tips += own->tips;
        parent->length = max_u(parent->length, own->length + 1);
        if (parent->heir == NO_NODE || own->tips >= wood[parent->heir].tips) parent->heir = i;
    }
}

static void thicken(const life *l, timber *wood, float trunk)
{
    float most = 2.0f;
    for (uint32_t i = 0; i < l->trunks; i++) most = max_f(most, wood[i].tips);
    const float tip = min_f(TIP_RADIUS * l->now.internode, 0.5f * trunk);
    const float even = log2_f(trunk / tip) / log2_f(most);
    const float heavy =
        min_f(1.0f / clamp_f(l->species->branches[0].pipe_exponent, 1.0f, 4.0f), even);
    for (uint32_t i = 0; i < l->count; i++) {
        const float load_bits = log2_f(wood[i].tips);
        wood[i].radius = min_f(trunk * exp2_f(heavy * (load_bits - log2_f(most))),
                               tip * exp2_f(TWIG_THICKENING * even * load_bits));
    }
}

static void straighten(life *l, const timber *wood)
{
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        for (uint32_t i = l->trunks; i < l->count; i++) {
            node *n = &l->nodes[i];
            if (wood[i].heir == NO_NODE || wood[n->parent].heir != i) continue;
            const vec3 middle =
                v3_lerp(l->nodes[n->parent].position, l->nodes[wood[i].heir].position, 0.5f);
            n->position = v3_lerp(n->position, middle,
                                  min_f(STRAIGHTENING * wood[i].radius / l->now.internode, 0.7f));
        }
    }
}

static uint8_t level_of(const plant_stem *parent, float share)
{
    const uint32_t by_size = share > LIMB_SHARE ? 1 : share > BOUGH_SHARE ? 2 : 3;
    return (uint8_t)max_u(by_size, parent->level);
}

/* Adds the stem that has this node as its first after its foot. */
static bool add_stem(grower *g, const life *l, timber *wood, uint32_t first)
{
    plant *p = g->plant;
    const node *n = &l->nodes[first];
    const bool is_trunk = n->parent == NO_NODE;
    plant_node nodes[MAX_FLUSHES + 2 + TRUNK_FOOT_NODES];
    uint32_t count = 0;
    if (!is_trunk)
        nodes[count++] = (plant_node){l->nodes[n->parent].position, wood[first].radius,
                                      wood[n->parent].distance};
    float leafy_from = 3e38f;
    for (uint32_t i = first; i != NO_NODE; i = wood[i].heir, count++) {
        const vec3 position = l->nodes[i].position;
        const float before = count ? nodes[count - 1].distance : 0.0f;
        wood[i].distance = count ? before + v3_distance(position, nodes[count - 1].position) : 0.0f;
        wood[i].stem = p->stem_count;
        wood[i].first_depth = n->depth;
        nodes[count] = (plant_node){position, wood[i].radius, wood[i].distance};
        if (wood[i].length < (is_trunk ? 2u : 1u) * LEAFY_NODES)
            leafy_from = min_f(leafy_from, before);
    }
    if (count < 2)
        nodes[count++] = (plant_node){v3_step(n->position, n->heading, l->now.internode),
                                      0.5f * nodes->radius, l->now.internode};

    uint32_t stem;
    if (is_trunk) {
        const shoot trunk = trunk_shoot(g, first);
        stem = trunk_add(g, &trunk, nodes, count);
    } else {
        const timber *joint = &wood[n->parent];
        const plant_stem side = {
            .parent = joint->stem,
            .attachment = joint->distance,
            .place = {SERIES_BRANCH, (uint32_t)(l->nodes[n->parent].depth - joint->first_depth),
                      n->bud},
            .level = level_of(&p->stems[joint->stem], wood[first].tips / wood->tips),
            .key = n->key};
        stem = plant_add_stem(p, side, nodes, count);
    }
    /* A leader is one shoot among thousands, but is seen against the sky. */
    const float favor =
        is_trunk ? LEADER_FAVOR * l->species->simulation.leader * (float)l->count : 0.0f;
    return stem != NO_STEM &&
           grower_add_span(g, (stem_span){stem, leafy_from, plant_tip(p, stem)->distance, 1.0f,
                                          MAX_BRANCH_LEVELS, .is_tip = true, .favor = favor});
}

bool add_simulated_wood(grower *g, life *l)
{
    timber *wood = ARENA_NEW(l->memory, timber, l->count);
    if (!wood) return fail_out_of_memory(g->plant->error);
    weigh(l, wood);
    thicken(l, wood,
            g->species->trunk.radius * l->stature * lerp(1.0f, FOREST_GIRTH, l->site->crowding) *
                lerp(1.0f, WINDY_GIRTH, l->site->wind));
    straighten(l, wood);
    for (uint32_t i = 0; i < l->count; i++) {
        const bool starts = i < l->trunks || wood[l->nodes[i].parent].heir != i;
        if (starts && !add_stem(g, l, wood, i)) return false;
    }
    return true;
}
