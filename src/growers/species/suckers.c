/* Suckers: young shoots from the foot of the trunks, which give a shrub leaves near the ground. */
#include "growers/species/grower.h"

/* The first are tall and upright, and the last short and splayed. */
#define TALLEST 0.66f /* of the trunk's height */
#define SHORTEST 0.38f
#define WIDEST 2.0f     /* crown radii: under a narrower tree they are shorter */
#define MIN_SPLAY 46.0f /* degrees from upright, as they leave the stool */
#define MAX_SPLAY 76.0f
#define RISE 38.0f         /* degrees by which they then turn up */
#define NOD 44.0f          /* and their tips down again */
#define SLENDERNESS 0.006f /* radius over length */
#define BARE_FOOT 0.52f    /* of its length has no leaves */

enum { SUCKER_SEGMENTS = 6, LEAFY_STRETCHES = 3 };

static shoot sucker_shoot(const grower *g, uint32_t index, stem_point from)
{
    const species_trunk *t = &g->species->trunk;
    random_key key = key_for(key_for(g->seed, FOR_RUNNERS), index);
    rng d = rng_for(key, FOR_LENGTH);
    vec3 chance = rng_cube(&d);
    float rank = ((float)index + 0.5f) / (float)t->suckers;
    float azimuth = TAU * key_unit(g->seed) + GOLDEN_ANGLE * (float)index + 0.3f * chance.x;
    float splay = lerp(MIN_SPLAY, MAX_SPLAY, rank) + 6.0f * chance.y;
    float tree = min_f(t->height, WIDEST * crown_radius(g->species));
    float length = tree * lerp(TALLEST, SHORTEST, sqrtf(rank)) * (1.0f + 0.25f * chance.z);
    length = max_f(length, SMALLEST_LENGTH);
    return (shoot){
        .start = from.position,
        .direction = v3_turn(VEC3_UP, v3(cos_f(azimuth), 0.0f, sin_f(azimuth)), radians(splay)),
        .length = length,
        .radius = min_f(SLENDERNESS * length, 0.5f * from.radius),
        .taper = 0.7f,
        .curve = -RISE,
        .curve_variance = 8.0f,
        .tip_upturn = -NOD,
        .segments = SUCKER_SEGMENTS,
        .key = key,
    };
}

/* The trunk that stands farthest out this way, so that the sucker need not cross the rest. */
static uint32_t trunk_toward(const plant *p, uint32_t stems, vec3 way)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < stems; i++) {
        if (p->stems[i].parent != NO_STEM) continue;
        vec3 beyond = v3_sub(plant_foot(p, i)->position, plant_foot(p, best)->position);
        if (beyond.x * way.x + beyond.z * way.z > 0.0f) best = i;
    }
    return best;
}

bool grow_suckers(grower *g)
{
    uint32_t stems = g->plant->stem_count;
    uint8_t level = (uint8_t)species_depth(g->species);
    for (uint32_t i = 0; i < g->species->trunk.suckers; i++) {
        shoot path = sucker_shoot(g, i, plant_point_at(g->plant, 0, 0.0f));
        uint32_t trunk = trunk_toward(g->plant, stems, path.direction);
        path.start = plant_node_at(g->plant, trunk, 0.0f).position;

        plant_node nodes[SUCKER_SEGMENTS + 1];
        plant_stem stem = {
            .parent = trunk, .place = {SERIES_SUCKER, i, 0}, .level = 1, .key = path.key};
        uint32_t index = plant_add_stem(g->plant, stem, nodes, shoot_lay(&path, nodes));
        if (index == NO_STEM) return false;
        /* Each span is as leafy as a twig, and stands in for the side shoots there. */
        float length = plant_tip(g->plant, index)->distance;
        float step = (1.0f - BARE_FOOT) * length / LEAFY_STRETCHES;
        for (int n = 0; n < LEAFY_STRETCHES; n++) {
            float to = length - step * (float)n;
            if (!grower_add_span(g, (stem_span){index, to - step, to, 1.0f, level, .is_tip = true}))
                return false;
        }
    }
    return true;
}
