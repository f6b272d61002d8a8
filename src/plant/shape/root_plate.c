/* What a tree tears out of the ground when it falls: a thick plate of soil that stands on edge.
 * Buttresses run from the trunk across its face, which was the ground. Underneath, laterals spread
 * from the butt to where they snapped beyond the rim, sinkers stand straight out, and the fine
 * roots on both hang down. Lengths are shares of the plate's radius. */
#include "plant/shape/death.h"
#include "plant/soil.h"

#define THICKNESS 0.46f
#define RIM_DEPTH 0.13f
#define RISE 0.05f /* of its middle over the trunk: more tears out on the side that is lifted */
#define EARTHY ((vec3){0.165f, 0.13f, 0.095f})

/* Roots spread this many radians to either side of straight up. The rest are in the ground. */
#define SPREAD 2.0f
#define WANDER 0.5f /* radians a step */
#define DROOP 0.55f /* likewise, of a fine root */
#define SNAKING 0.06f
#define HEART 0.16f /* laterals come out of the soil this far from its middle */
#define LEAVING 0.88f
#define CLOD_GAP 0.1f /* roots ride over clods of this size, and pass through finer ones */
#define FINE_RADIUS 0.011f
#define BUTTRESS_RADIUS 0.4f /* of the trunk's */

enum { BUTTRESSES = 7, LATERALS = 14, SINKERS = 7, FORKS = 2, FINE_ROOTS = 3 };
enum { SOIL = LATERALS, TAPROOT, FIRST_BUTTRESS }; /* their numbers on the trunk */
enum { FLARE_NODES = 4, FACE_NODES = 6, RUN_NODES = 9, FREE_NODES = 6 };

/* The plate's depth (x) and radius (y), from the turf to the middle of its underside. */
static const vec2 profile[] = {
    {0.0f, 0.02f},   {0.004f, 0.2f},  {0.01f, 0.36f},  {0.016f, 0.52f},   {0.022f, 0.67f},
    {0.03f, 0.81f},  {0.045f, 0.92f}, {0.08f, 0.985f}, {RIM_DEPTH, 1.0f}, {0.19f, 0.965f},
    {0.24f, 0.9f},   {0.28f, 0.82f},  {0.315f, 0.73f}, {0.345f, 0.64f},   {0.372f, 0.55f},
    {0.396f, 0.46f}, {0.418f, 0.37f}, {0.436f, 0.28f}, {0.45f, 0.19f},    {THICKNESS, 0.1f}};

typedef struct plate {
    plant *plant;
    soil_plate soil;
    float girth; /* metres: the trunk's radius over its flare */
    float vigor; /* of its buttresses; about 1 */
    float turf;  /* the distance along the trunk at which it came out of the ground */
} plate;

static vec3 outward_at(const plate *pl, float angle)
{
    return v3_step(v3_scale(pl->soil.side, sin_f(angle)), pl->soil.up, cos_f(angle));
}

/* A root, or the soil, on `parent`. */
static plant_stem root_on(const plant *p, uint32_t parent, float distance, uint32_t number)
{
    const plant_stem *own = &p->stems[parent];
    return (plant_stem){.parent = parent,
                        .attachment = distance,
                        .place = {SERIES_ROOT, FIRST_PLATE_ROOT + number, 0},
                        .role = MIDORI_STEM_ROOT,
                        .level = (uint8_t)(own->level + 1),
                        .clump = own->clump,
                        .color = EARTHY,
                        .key = key_for(own->key, FIRST_PLATE_ROOT + number),
                        .end = END_BROKEN,
                        .has_died = true,
                        .dead_from = distance};
}

static bool add_soil(plate *pl, float radius, vec3 deep, uint32_t number)
{
    const vec3 center = plant_node_at(pl->plant, 0, pl->turf).position,
               up = v3_across(VEC3_UP, deep);
    plant_node nodes[COUNT_OF(profile)];
    for (size_t i = 0; i < COUNT_OF(profile); i++) {
        float rise = i && i + 1 < COUNT_OF(profile) ? RISE * square(profile[i].y) : 0.0f;
        nodes[i] =
            (plant_node){v3_step(center, v3_step(v3_scale(up, rise), deep, profile[i].x), radius),
                         .radius = profile[i].y * radius};
    }
    plant_stem soil = root_on(pl->plant, 0, pl->turf, number);
    soil.is_soil = true;
    soil.end = END_TIP;
    soil.level = 0;
    const uint32_t stem = plant_add_stem(pl->plant, soil, nodes, COUNT_OF(nodes));
    if (stem != NO_STEM) pl->soil = soil_plate_of(pl->plant, stem);
    return stem != NO_STEM;
}

/* A root that keeps to one side of the plate. */
typedef struct run {
    float angle, from, to;     /* the last two are shares of the way from the middle to the rim */
    float radius, last_radius; /* metres */
    float sunk, last_sunk;     /* of its radius, by which its axis is in the soil */
    bool is_under;
} run;

/* It snakes about its angle. A little short of the rim it leaves the soil, and goes on outward. */
static void lay_run(const plate *pl, run r, plant_node *nodes, uint32_t count, rng *d)
{
    float aside = 0.0f, drift = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        const float t = (float)i / (float)(count - 1), out = lerp(r.from, r.to, t);
        const float radius = lerp(r.last_radius, r.radius, (1.0f - t) * (1.0f - 0.5f * t));
        const float angle = r.angle + aside / out, inside = 1.0f - min_f(out, LEAVING);
        const soil_point s = soil_at(&pl->soil, r.is_under ? inside : -inside, angle, CLOD_GAP);
        const float sunk = (lerp(r.sunk, r.last_sunk, t) + rng_signed(d, 0.25f)) * radius;
        const float beyond = max_f(out - LEAVING, 0.0f) * pl->soil.radius;
        nodes[i] = (plant_node){
            v3_step(v3_step(s.position, s.outward, -sunk), outward_at(pl, angle), beyond),
            .radius = radius};
        drift = 0.4f * drift - 0.4f * aside + rng_signed(d, SNAKING);
        aside += drift;
    }
}

/* One of `count` angles that share the spread. */
static float angle_of(uint32_t index, uint32_t count, rng *d)
{
    return SPREAD * (2.0f * ((float)index + rng_between(d, 0.25f, 0.75f)) / (float)count - 1.0f);
}

/* It comes out of the trunk, turns onto the face and sinks into that. It has kept its bark. */
static bool add_buttress(const plate *pl, uint32_t index, uint32_t number)
{
    /* Its height over the buttress's; how far its axis is outside the bark, and its radius, over
     * its greatest radius. */
    static const vec3 flare[FLARE_NODES] = {
        {1.0f, 0.0f, 0.6f}, {0.66f, -0.8f, 0.9f}, {0.32f, -0.25f, 1.0f}, {0.1f, 0.5f, 0.95f}};
    plant *p = pl->plant;
    rng d = rng_for(root_on(p, 0, 0.0f, number).key, DEATH_ROOTS);
    const float angle = angle_of(index, BUTTRESSES, &d),
                size = pl->vigor * rng_between(&d, 0.7f, 1.2f);
    const float radius = BUTTRESS_RADIUS * size * pl->girth;
    const float height = min_f(2.6f * size * pl->girth, plant_tip(p, 0)->distance - pl->turf);
    const vec3 out = outward_at(pl, angle);
    plant_node nodes[FLARE_NODES + FACE_NODES];
    float reach = 0.0f;
    for (uint32_t i = 0; i < FLARE_NODES; i++) {
        plant_node axis = plant_node_at(p, 0, pl->turf + flare[i].x * height);
        reach = i ? axis.radius + flare[i].y * radius : 0.0f;
        nodes[i] = (plant_node){v3_step(axis.position, out, reach), .radius = flare[i].z * radius};
    }
    run r = {angle,
             (reach + 1.2f * radius) / pl->soil.radius,
             .radius = 0.85f * radius,
             .last_radius = 0.25f * radius,
             .sunk = 0.05f,
             .last_sunk = 0.6f};
    r.to = max_f(rng_between(&d, 0.75f, LEAVING), r.from + 0.1f);
    lay_run(pl, r, nodes + FLARE_NODES, FACE_NODES, &d);
    plant_node *last = nodes + FLARE_NODES + FACE_NODES - 1;
    last->position = v3_step(last->position, pl->soil.deep, 1.5f * last->radius);
    plant_stem stem = root_on(p, 0, pl->turf + height, number);
    stem.color = v3(0.0f, 0.0f, 0.0f);
    stem.end = END_TIP;
    return plant_add_stem(p, stem, nodes, COUNT_OF(nodes)) != NO_STEM;
}

/* A slim trunk has heavier roots for its size than a squat one. */
static float root_girth(const plate *pl)
{
    return clamp_f(pl->girth, 0.16f * pl->soil.radius, 0.23f * pl->soil.radius);
}

static bool add_lateral(const plate *pl, uint32_t index, uint32_t number)
{
    plant_stem stem = root_on(pl->plant, 0, pl->turf, number);
    rng d = rng_for(stem.key, DEATH_ROOTS);
    run r = {angle_of(index, LATERALS, &d), HEART, .sunk = 0.45f, .last_sunk = -0.5f,
             .is_under = true};
    r.radius =
        root_girth(pl) *
        lerp(0.15f, 0.46f, square(fract(GOLDEN_ANGLE / TAU * (float)index + 0.3f * rng_unit(&d))));
    r.last_radius = r.radius * rng_between(&d, 0.22f, 0.4f);
    r.to = rng_between(&d, 1.02f, 1.3f);
    plant_node nodes[1 + RUN_NODES] = {{pl->soil.center, .radius = r.radius}};
    lay_run(pl, r, nodes + 1, RUN_NODES, &d);
    return plant_add_stem(pl->plant, stem, nodes, COUNT_OF(nodes)) != NO_STEM;
}

/* A root that stands clear of the soil. A fine one hangs, and any other has snapped. */
static bool add_free_root(const plate *pl, plant_stem stem, vec3 way, float length, float radius)
{
    rng d = rng_for(stem.key, DEATH_BREAKS);
    const bool is_fine = radius < FINE_RADIUS * pl->soil.radius;
    const float limp = smoothstep(1.4f * FINE_RADIUS, 0.3f * FINE_RADIUS, radius / pl->soil.radius);
    plant_node nodes[FREE_NODES];
    vec3 at = plant_node_at(pl->plant, stem.parent, stem.attachment).position;
    for (int i = 0; i < FREE_NODES; i++) {
        nodes[i] =
            (plant_node){at, .radius = radius * lerp(1.0f, 0.34f, (float)i / (FREE_NODES - 1))};
        at = v3_step(at, way, length * pl->soil.radius / (FREE_NODES - 1));
        way = v3_unit(v3_step(v3_step(way, rng_cube(&d), WANDER), VEC3_UP, -DROOP * limp));
    }
    if (is_fine) stem.end = END_TIP;
    return plant_add_stem(pl->plant, stem, nodes, FREE_NODES) != NO_STEM;
}

/* A side root that starts between two shares of its parent's length. */
static plant_stem side_root(const plant *p, uint32_t parent, uint32_t number, float from, float to)
{
    float share = lerp(from, to, key_unit(key_for(~p->stems[parent].key, number)));
    return root_on(p, parent,
                   plant_foot(p, parent)->distance + share * plant_stem_length(p, parent), number);
}

/* It went straight down from near the butt. */
static bool add_sinker(const plate *pl, uint32_t lateral)
{
    plant_stem stem = side_root(pl->plant, lateral, FORKS + FINE_ROOTS, 0.3f, 0.55f);
    stem_point at = plant_point_at(pl->plant, lateral, stem.attachment);
    rng d = rng_for(stem.key, DEATH_ROOTS);
    vec3 way = v3_unit(v3_step(v3_step(pl->soil.deep, at.direction, 0.55f), rng_cube(&d), 0.35f));
    float length = rng_between(&d, 0.22f, 0.45f);
    return add_free_root(pl, stem, way, length, at.radius * rng_between(&d, 0.45f, 0.7f));
}

/* The stump of the taproot hides where the laterals meet. */
static bool add_taproot(const plate *pl, uint32_t number)
{
    const plant_stem stem = root_on(pl->plant, 0, pl->turf, number);
    rng d = rng_for(stem.key, DEATH_ROOTS);
    const float girth = root_girth(pl);
    const vec3 heart = soil_at(&pl->soil, 1.0f, 0.0f, CLOD_GAP).position;
    const vec3 way = v3_unit(v3_step(pl->soil.deep, rng_cube(&d), 0.6f));
    const plant_node nodes[] = {
        {pl->soil.center, .radius = 0.7f * girth},
        {v3_step(heart, pl->soil.deep, -0.4f * girth), .radius = 0.75f * girth},
        {v3_step(heart, way, 0.2f * girth), .radius = 0.45f * girth},
        {v3_step(heart, way, 0.7f * girth), .radius = 0.3f * girth},
        {v3_step(heart, v3_step(way, VEC3_UP, -0.2f), 1.5f * girth), .radius = 0.24f * girth}};
    return plant_add_stem(pl->plant, stem, nodes, COUNT_OF(nodes)) != NO_STEM;
}

/* Forks go to either side, and lift a little out of the soil. */
static bool add_fork(const plate *pl, uint32_t lateral, uint32_t number)
{
    const float from = lerp(0.55f, 0.95f, (float)number / FORKS);
    plant_stem stem = side_root(pl->plant, lateral, number, from, from + 0.3f / FORKS);
    stem_point at = plant_point_at(pl->plant, lateral, stem.attachment);
    rng d = rng_for(stem.key, DEATH_ROOTS);
    float turn = rng_between(&d, 0.45f, 0.9f) * ((number + lateral) % 2 ? 1.0f : -1.0f);
    vec3 way = v3_unit(v3_step(v3_rotate(at.direction, pl->soil.deep, turn), pl->soil.deep, 0.2f));
    float length = rng_between(&d, 0.22f, 0.48f);
    return add_free_root(pl, stem, way, length, at.radius * rng_between(&d, 0.5f, 0.8f));
}

static bool add_fine_root(const plate *pl, uint32_t parent, uint32_t number)
{
    plant_stem stem = side_root(pl->plant, parent, number, 0.45f, 0.97f);
    stem_point at = plant_point_at(pl->plant, parent, stem.attachment);
    rng d = rng_for(stem.key, DEATH_ROOTS);
    vec3 way = v3_unit(v3_step(v3_step(rng_cube(&d), at.direction, 0.6f), pl->soil.deep, 0.9f));
    float length = rng_between(&d, 0.12f, 0.3f);
    float radius = FINE_RADIUS * pl->soil.radius * rng_between(&d, 0.3f, 0.8f);
    return add_free_root(pl, stem, way, length,
                         max_f(min_f(radius, 0.7f * at.radius), THINNEST_RADIUS));
}

static bool add_torn_roots(const plate *pl)
{
    const plant *p = pl->plant;
    const uint32_t first = p->stem_count;
    for (uint32_t i = 0; i < LATERALS; i++) {
        if (!add_lateral(pl, i, i)) return false;
    }
    for (uint32_t i = 0; i < LATERALS * FORKS; i++) {
        if (!add_fork(pl, first + i / FORKS, i % FORKS)) return false;
    }
    for (uint32_t i = 0; i < SINKERS; i++) {
        if (!add_sinker(pl, first + (2 * i + 1) * LATERALS / (2 * SINKERS))) return false;
    }
    if (!add_taproot(pl, TAPROOT)) return false;
    const uint32_t bearers = p->stem_count - first;
    for (uint32_t i = 0; i < bearers * FINE_ROOTS; i++) {
        if (!add_fine_root(pl, first + i / FINE_ROOTS, FORKS + i % FINE_ROOTS)) return false;
    }
    return true;
}

bool add_root_plate(const dying *tree, float radius, float turf, vec3 deep)
{
    plant *p = tree->plant;
    plate pl = {p, .girth = tree->trunk_radius, .vigor = lerp(0.8f, 1.1f, saturate(tree->buttress)),
                .turf = plant_node_at(p, 0, turf).distance};
    if (!add_soil(&pl, radius, deep, SOIL)) return false;
    for (uint32_t i = 0; tree->buttress > 0.0f && i < BUTTRESSES; i++) {
        if (!add_buttress(&pl, i, FIRST_BUTTRESS + i)) return false;
    }
    return add_torn_roots(&pl);
}
