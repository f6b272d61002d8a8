/* What a tree tears out of the ground when it falls: a lens of soil, and roots that run out from
 * the butt, along its underside and through its rim, to where they snapped. Lengths are shares of
 * the plate's radius. */
#include "plant/shape/death.h"

#define TURF_HEIGHT 0.06f /* at the trunk, over the old ground */
#define THICKNESS 0.44f
#define EARTHY ((vec3){0.19f, 0.15f, 0.11f})
#define CURL 0.3f
#define WANDER 0.36f /* radians a step */

enum { MAIN_ROOTS = 21, SINKER_EVERY = 4, ROOT_NODES = 9, ROOT_ORDERS = 3, FIRST_PLACE = 1000 };

/* The plate's depth (x) and radius (y), from the turf to the middle of its underside. */
static const vec2 profile[] = {{0.0f, 0.02f},   {0.012f, 0.3f}, {0.035f, 0.52f},  {0.06f, 0.72f},
                               {0.085f, 0.87f}, {0.12f, 0.97f}, {0.17f, 1.0f},    {0.22f, 0.96f},
                               {0.265f, 0.86f}, {0.3f, 0.75f},  {0.34f, 0.63f},   {0.37f, 0.5f},
                               {0.4f, 0.37f},   {0.42f, 0.24f}, {THICKNESS, 0.1f}};

typedef struct plate {
    plant *plant;
    float radius;
    vec3 top;
} plate;

/* A root, or the soil, on `parent`. */
static plant_stem root_on(const plant *p, uint32_t parent, float distance, uint32_t number)
{
    const plant_stem *own = &p->stems[parent];
    return (plant_stem){.parent = parent,
                        .attachment = distance,
                        .place = {SERIES_ROOT, FIRST_PLACE + number, 0},
                        .role = MIDORI_STEM_ROOT,
                        .level = (uint8_t)(own->level + 1),
                        .clump = own->clump,
                        .color = EARTHY,
                        .key = key_for(own->key, FIRST_PLACE + number),
                        .has_died = true,
                        .dead_from = distance};
}

static bool add_soil(const plate *pl, float distance)
{
    plant_node nodes[COUNT_OF(profile)];
    for (size_t i = 0; i < COUNT_OF(profile); i++)
        nodes[i] = (plant_node){v3_step(pl->top, VEC3_UP, -profile[i].x * pl->radius),
                                .radius = profile[i].y * pl->radius};
    plant_stem soil = root_on(pl->plant, 0, distance, MAIN_ROOTS);
    soil.is_soil = true;
    soil.level = 0;
    return plant_add_stem(pl->plant, soil, nodes, COUNT_OF(nodes)) != NO_STEM;
}

/* How deep the underside is, this far from the middle. */
static float underside_at(float out)
{
    return lerp(THICKNESS + 0.02f, 0.2f, min_f(out * sqrtf(out), 1.3f));
}

/* `hug` is how firmly it keeps to the underside, at `sunk` under that. */
typedef struct root {
    vec3 direction;
    float length, radius, hug, sunk;
} root;

static bool add_root(const plate *pl, plant_stem stem, root r)
{
    plant *p = pl->plant;
    rng d = rng_for(stem.key, DEATH_ROOTS);
    plant_node nodes[ROOT_NODES];
    vec3 at = plant_node_at(p, stem.parent, stem.attachment).position;
    const vec3 curl = v3_scale(rng_cube(&d), r.hug > 0.0f ? 0.5f * CURL : CURL);
    float tip = r.radius > 0.02f * pl->radius ? rng_between(&d, 0.22f, 0.5f) : 0.25f;
    for (int i = 0; i < ROOT_NODES; i++) {
        nodes[i] = (plant_node){
            at, .radius = r.radius * lerp(tip, 1.0f, square(1.0f - (float)i / ROOT_NODES))};
        r.direction = v3_unit(v3_add(v3_step(r.direction, rng_cube(&d), WANDER), curl));
        at = v3_step(at, r.direction, r.length * pl->radius / (ROOT_NODES - 1));
        float out = sqrtf(square(at.x - pl->top.x) + square(at.z - pl->top.z)) / pl->radius;
        at.y = lerp(at.y, pl->top.y - (underside_at(out) + r.sunk) * pl->radius, r.hug);
        if (r.hug > 0.0f)
            r.direction = v3_unit(v3(r.direction.x, 0.5f * r.direction.y, r.direction.z));
    }
    if (r.radius > 0.02f * pl->radius) stem.end = END_BROKEN;
    return plant_add_stem(p, stem, nodes, ROOT_NODES) != NO_STEM;
}

static bool add_side_roots(const plate *pl, uint32_t parent, uint32_t count)
{
    const plant *p = pl->plant;
    for (uint32_t i = 0; i < count; i++) {
        rng d = rng_for(p->stems[parent].key, FIRST_PLACE + i);
        float share = lerp(0.3f, 0.9f, ((float)i + rng_unit(&d)) / (float)count);
        float distance = plant_foot(p, parent)->distance + share * plant_stem_length(p, parent);
        stem_point at = plant_point_at(p, parent, distance);
        vec3 aside = v3_across(v3_step(rng_cube(&d), VEC3_UP, -0.45f), at.direction);
        root r = {.direction = v3_turn(at.direction, aside, rng_between(&d, 0.5f, 1.1f))};
        r.length = plant_stem_length(p, parent) / pl->radius * rng_between(&d, 0.22f, 0.55f);
        r.radius = at.radius * rng_between(&d, 0.45f, 0.8f);
        if (!add_root(pl, root_on(p, parent, distance, i), r)) return false;
    }
    return true;
}

bool add_root_plate(const dying *tree, float radius)
{
    plant *p = tree->plant;
    const float foot = plant_foot(p, 0)->distance;
    const float turf = min_f(foot - plant_foot(p, 0)->position.y + TURF_HEIGHT * radius,
                             plant_tip(p, 0)->distance);
    const plate pl = {p, radius, plant_node_at(p, 0, turf).position};
    if (!add_soil(&pl, max_f(turf, foot))) return false;

    uint32_t first = p->stem_count;
    for (uint32_t i = 0; i < MAIN_ROOTS; i++) {
        rng d = rng_for(key_for(tree->key, DEATH_ROOTS), i);
        root r = {.direction = compass(360.0f * ((float)i + rng_signed(&d, 0.45f)) / MAIN_ROOTS)};
        r.length = rng_between(&d, 1.0f, 1.5f);
        r.radius = max_f(tree->trunk_radius, 0.2f * radius) * rng_between(&d, 0.18f, 0.46f);
        r.sunk = rng_between(&d, -0.04f, 0.04f);
        r.hug = 0.7f;
        if (i % SINKER_EVERY == 0) {
            r.direction = v3_unit(v3_step(r.direction, VEC3_UP, -rng_between(&d, 0.8f, 2.0f)));
            r.length *= 0.65f;
            r.hug = 0.0f;
        }
        if (!add_root(&pl, root_on(p, 0, max_f(foot, turf - 0.25f * radius), i), r)) return false;
    }
    for (uint32_t order = 1; order < ROOT_ORDERS; order++) {
        for (const uint32_t end = p->stem_count; first < end; first++) {
            if (!add_side_roots(&pl, first, order == 1 ? 3 : 1)) return false;
        }
    }
    return true;
}
