/* The simulated grower's row, and the loop over its flushes. */
#include "growers/simulated/simulated.h"

#include "base/error.h"

#define YOUNG_AREA 2.2f /* a sapling is wider than its outline, and has leaves to suit */

static bool meet_obstacle(life *l, const grower *g)
{
    const species *s = l->species;
    shaping passes = {g->plant, g->life->shaping, .host = g->life->host};
    const float size = s->trunk.height * s->scale;
    if (!passes.host && !passes.recipe->keep_out_count) return true;
    if (!place_obstacle(&passes, size, s->trunk.radius * s->scale)) return false;
    l->obstacle = g->plant->obstacle;
    l->sky = sky_make(l->obstacle, size, l->memory);
    return l->sky || fail_out_of_memory(g->plant->error);
}

static void sow(life *l, const grower *g)
{
    grower unaged = *g;
    unaged.species = l->species;
    rng d = rng_for(g->seed, FOR_CROWN);
    l->phases = v3_scale(rng_cube(&d), PI);
    l->stature = trunk_shoot(&unaged, 0).length / l->species->trunk.height;
    for (l->trunks = 0; l->trunks < g->species->trunk.stems; l->trunks++) {
        const shoot trunk = trunk_shoot(&unaged, l->trunks);
        l->nodes[l->count++] =
            (node){trunk.start, trunk.direction, .key = trunk.key, .parent = NO_NODE,
                   .reach = min_f(trunk.length / (l->stature * l->species->trunk.height), 1.0f)};
    }
}

static bool grow_simulated(grower *g)
{
    if (!g->species->branches[0].present) return grow_recursive(g); /* a bare pole */
    const site_recipe *site = &g->life->shaping->site;
    life l = {g->life->unaged, site, compass(site->wind_direction), compass(site->light_direction),
              .memory = g->plant->memory};
    l.nodes = ARENA_NEW(l.memory, node, MAX_INTERNODES);
    l.loads = ARENA_NEW(l.memory, load, MAX_INTERNODES);
    if (l.memory->failed) return fail_out_of_memory(g->plant->error);
    if (!meet_obstacle(&l, g)) return false;
    sow(&l, g);
    l.bole = mature_bole(&l);

    const float years = g->life->years > 0.0f ? g->life->years : l.species->growth.recipe_age.value;
    while (l.now.year < years && l.now.number < MAX_FLUSHES) {
        l.now = next_flush(&l, years);
        const arena_mark mark = arena_save(l.memory);
        if (!gather_light(&l) || !shed_shaded_wood(&l)) return fail_out_of_memory(g->plant->error);
        grow_buds(&l);
        arena_restore(l.memory, mark);
    }
    return add_simulated_wood(g, &l);
}

static stem_bounds bound(const species *s)
{
    const uint64_t most = s->branches[0].present ? (MAX_TIPS - 1) / s->trunk.stems + 1 : 1;
    return (stem_bounds){.stems = most, .tips = most};
}

/* The wood finds its own way to any age, so this is for the foot and the foliage. */
static void age(species *s, const life_stage *stage)
{
    age_trunk(&s->trunk, stage);
    age_foliage(s, stage,
                stage->area * stage->tallest / stage->height *
                    lerp(1.0f, YOUNG_AREA, stage->young));
}

static bool claims(const species *s)
{
    return s->crown.growth == GROWTH_SIMULATED;
}

const tree_grower simulated_grower = {claims,         .bound = bound,    .grow = grow_simulated,
                                      .steers = true, .simulates = true, .age = age};
