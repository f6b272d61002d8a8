/* Wood must earn its keep. A branch whose leaves get too little light for its size is shed, and so
 * is a limb that the rising crown has left behind. */
#include "growers/simulated/simulated.h"

/* The light that each node costs, at a shade tolerance of 0 and of 1. */
#define DEAREST 0.5f
#define CHEAPEST 0.1f
#define OLD_WOOD 0.42f   /* what has no leaves costs this much less */
#define ECONOMY 0.24f    /* and a large branch less again, by this power of its size */
#define UNEVENNESS 0.25f /* of the cost, so that neighbours do not all die together */
#define LIMB_COST 0.6f   /* a limb is fed by the trunk until it reaches the light */

enum { SHEDDING_AGE = 2 }; /* flushes */

static bool is_shed(const life *l, uint32_t index)
{
    const node *n = &l->nodes[index], *parent = &l->nodes[n->parent];
    const load *own = &l->loads[index];
    const float chance = 2.0f * key_unit(n->key) - 1.0f;
    if (!n->order) return false;
    if (!parent->order && n->is_passing && parent->position.y < l->now.crown_base * 1.1f)
        return true;
    if (l->now.number < n->born + (uint32_t)SHEDDING_AGE) return false;
    const float size = (float)own->nodes / LEAFY_NODES;
    float cost = min_f(size, 1.0f + OLD_WOOD * size) * LEAFY_NODES;
    if (n->order == 1) cost *= LIMB_COST;
    if (size > 1.0f) cost *= pow_f(size, -ECONOMY);
    return own->income < cost * lerp(DEAREST, CHEAPEST, l->species->simulation.shade_tolerance) *
                             (1.0f + UNEVENNESS * chance);
}

bool shed_shaded_wood(life *l)
{
    uint32_t *moved = ARENA_NEW(l->memory, uint32_t, l->count);
    if (!moved) return false;
    for (uint32_t i = 0; i < l->count; i++) {
        const uint32_t parent = l->nodes[i].parent;
        const bool is_orphan = i >= l->trunks && moved[parent] == NO_NODE;
        moved[i] = is_orphan || (i >= l->trunks && is_shed(l, i)) ? NO_NODE : 0;
        if (moved[i] == NO_NODE && !is_orphan)
            l->nodes[parent].shed += (float)l->loads[i].nodes / LEAFY_NODES;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < l->count; i++) {
        if (moved[i] == NO_NODE) continue;
        node n = l->nodes[i];
        if (i >= l->trunks) n.parent = moved[n.parent];
        l->nodes[count] = n;
        l->loads[count] = l->loads[i];
        moved[i] = count++;
    }
    l->count = count;
    return true;
}
