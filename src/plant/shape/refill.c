/* Makes up the foliage that an obstacle took, with new side boughs on the limbs that have light.
 * Each reaches less far than the limb that bears it, so the crown keeps its kind's outline. */
#include "base/error.h"
#include "plant/shape/obstacle.h"

/* In sizes of the plant. */
#define SHORTEST_BEARER 0.1f
#define LONGEST_BOUGH 0.26f

#define BOUGH_REACH 0.8f /* of what its bearer reaches beyond it */
#define BOUGH_ANGLE 0.8f /* radians from its bearer */
#define LEVELNESS 0.5f   /* boughs spread to the side more than up or down */
#define LEAST_LOSS 1.02f /* less is not worth a bough */

/* How a place is judged. */
#define SHADE_COST 2.0f
#define EDGE_WORTH 1.0f /* for a bough that leaves the shade */

enum { PLACES_TRIED = 5, MAX_BOUGHS = 96 };

typedef struct refill {
    const plant *plant;
    sky *sky;
    float size;
    const stem_load *loads;
    uint32_t *bearers, bearer_count;
} refill;

/* Returns what it is worth, which is below -SHADE_COST if it has no room. */
static float propose(const refill *r, rng *d, graft *g)
{
    const plant *p = r->plant;
    g->parent = r->bearers[rng_bits(d) % r->bearer_count];
    float along = rng_between(d, 0.15f, 0.8f) * plant_stem_length(p, g->parent);
    g->distance = plant_foot(p, g->parent)->distance + along;
    g->reach = min_f(BOUGH_REACH * (r->loads[g->parent].reach - along), LONGEST_BOUGH * r->size);

    stem_point at = plant_point_at(p, g->parent, g->distance);
    sky_view here = sky_from(r->sky, at.position);
    vec3 side = v3_step(v3_mul(rng_cube(d), v3(1.0f, LEVELNESS, 1.0f)), here.away, 0.5f);
    g->direction = v3_turn(at.direction, v3_across(side, at.direction), BOUGH_ANGLE);
    vec3 end = v3_step(at.position, g->direction, g->reach);
    if (end.y < 0.5f * at.position.y || obstacle_parts(p->obstacle, at.position, end, NULL))
        return -2.0f * SHADE_COST;
    float shade = sky_from(r->sky, end).shade;
    return EDGE_WORTH * max_f(here.shade - shade, 0.0f) - SHADE_COST * shade;
}

static bool choose(const refill *r, rng *d, graft *best)
{
    float most = -SHADE_COST;
    for (int i = 0; i < PLACES_TRIED; i++) {
        graft g = {0};
        float worth = propose(r, d, &g);
        if (worth <= most) continue;
        most = worth;
        *best = g;
    }
    return most > -SHADE_COST;
}

bool refill_crown(shaping *s, sky *k, float size, uint32_t wanted, uint32_t most_leaves)
{
    plant *p = s->plant;
    if ((float)wanted <= LEAST_LOSS * (float)p->organ_count) return true;
    refill r = {p, k, size, .loads = plant_loads(p)};
    r.bearers = ARENA_NEW(p->memory, uint32_t, p->stem_count);
    uint32_t *grafted = ARENA_ZERO(p->memory, uint32_t, p->stem_count);
    if (p->memory->failed) return fail_out_of_memory(p->error);
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const stem_load *load = &r.loads[i];
        if (!load->is_axis && load->organs && !p->stems[i].has_died &&
            load->reach > SHORTEST_BEARER * size)
            r.bearers[r.bearer_count++] = i;
    }

    /* A bough's leaves are known only once it is there, and one too many is taken off again. */
    const midori_budgets budgets = p->budgets;
    p->budgets.max_leaves = 0;
    p->adding = true;
    rng d = rng_for(s->key, SHAPE_OBSTACLE);
    bool ok = true;
    for (uint32_t i = 0; ok && r.bearer_count && i < MAX_BOUGHS && p->organ_count < wanted; i++) {
        graft g;
        if (!choose(&r, &d, &g)) continue;
        g.place = (stem_place){SERIES_GRAFT, grafted[g.parent]++, 0};
        g.key = key_for(p->stems[g.parent].key, key_for(SERIES_GRAFT, g.place.number));
        uint32_t bough = p->stem_count;
        ok = graft_bough(s, &g);
        if (!ok || p->leaf_count <= most_leaves) continue;
        p->stems[bough].removed = true;
        break;
    }
    p->adding = false;
    p->budgets = budgets;
    return ok;
}
