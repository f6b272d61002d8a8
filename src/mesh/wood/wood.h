/* Wood within a triangle budget.
 *
 * junction.c and smooth.c first refine the plant's stems. rank.c then gives every ring and stem a
 * gain: the area that it adds to the picture, for each triangle that it costs. For each level,
 * simplify.c finds the lowest gain, called the price, at which all that gains more fits the budget.
 * mesh.c turns the rings that are left into tubes. dead.c, ends.c and soil.c then make what has
 * another material than bark. */
#pragma once

#include "geometry/obstacle.h"
#include "mesh/light.h"
#include "mesh/lod/cells.h"
#include "mesh/mesh.h"
#include "plant/support.h"
#include "recipe/lod.h"

#define WOOD_SHADE 0.6f /* how much of the crown's occlusion falls on wood */

#define WOOD_TEAR_DEPTH 1.8f /* radii: the farthest that a break reaches back down its stem */

enum { MAX_SIDES = 256, RIBBON_SIDES = 1, SPLINTER_FACES = 3 };

/* What every level asks of every stem, kept close together. */
typedef struct ranked_stem {
    float gain;  /* from its own visible area */
    float reach; /* metres of wood from its foot to its farthest tip */
    float load;  /* the square root of the area of foliage that it carries */
    uint32_t parent;
    uint8_t level;
    bool forks_at_end; /* of its parent */
} ranked_stem;

/* Each stem's nodes, and after them a point that closes its tip. */
typedef struct wood_ranking {
    const plant *plant;
    float height, per_height;
    float relief; /* how much more a ring shows for being out of round */
    float area;   /* of all the wood, seen from one side */
    uint32_t node_count;
    bool is_distant; /* for the far levels of a bare plant, where only the outline counts */
    bool has_wounds; /* some stem has died, or has a cut or broken end */
    plant_node *nodes;
    float *ring_gains; /* square metres for each triangle */
    float *girths;     /* how many sides each ring gets; a level scales this by its price */
    ranked_stem *stems;
} wood_ranking;

bool wood_rank(wood_ranking *r, const plant *p, const kit *k, float height, bool is_distant,
               uint32_t threads, arena *memory);

static inline uint32_t wood_first_node(const plant *p, uint32_t stem)
{
    return p->stems[stem].first_node + stem;
}

/* The node of a stem that has died, counted from its foot, where the dead wood's map starts. */
static inline uint32_t wood_death_node(const plant *p, uint32_t stem)
{
    const plant_stem *own = &p->stems[stem];
    const plant_node *nodes = plant_foot(p, stem);
    if (own->parent != NO_STEM && own->dead_from <= own->attachment) return 0;
    uint32_t node = 0;
    while (node + 2 < own->node_count && nodes[node + 1].distance <= own->dead_from) node++;
    return nodes[node].distance > 0.0f ? node : 0;
}

/* The height of the buttresses at this distance, as a share of the radius. */
static inline float wood_flute_depth(const plant_stem *stem, float distance)
{
    if (stem->flute_length <= 0.0f) return 0.0f;
    /* Ribs run far up the trunk, and spread into roots only near the ground. */
    float rib = square(saturate(1.0f - max_f(distance, 0.0f) / stem->flute_length));
    return stem->flute_depth * 0.5f * (rib + square(square(rib)));
}

/* A ring has a corner on each crest and in each groove, or else it is round. */
static inline bool wood_shows_ribs(const plant_stem *stem, uint32_t sides)
{
    return stem->section == SECTION_RIBBED && stem->lobes && sides >= 2u * stem->lobes;
}

typedef struct wood_request {
    uint32_t triangles;
    float card_length;       /* cards can stand in for twigs about this long; 0 if none is rooted */
    const lod_level *custom; /* its stem levels and ring sides are obeyed; may be NULL */
} wood_request;

typedef struct ring {
    vec3 position;
    float radius, distance;
    uint32_t sides; /* 0 for the tip */
    float swelling; /* of its radius: what a far level has added, which does not age its bark */

    /* Set as it is meshed, on a plant that stands free. */
    uint32_t first_vertex;
    vec3 heading, side;
    float v;
    bool is_written, is_dead, is_upper;
} ring;

/* The last ring of a tube, as it was written. */
typedef struct wood_rim {
    vec3 heading, side;
    uint32_t first_vertex;
    float wraps, u;
    float strip; /* where it lies on the dead wood's map; 0 on living wood */
} wood_rim;

typedef struct stem_wounds {
    const ring *first_dead; /* the living part ends on it too; NULL if all of it lives */
    stem_end end;           /* a tip, if the level has room for no more than a spike */
    uint32_t splinters;     /* in its break, or in the hinge of its cut */
    bool has_heart;         /* its sawn face has an inner ring of vertices */
    wood_rim rim;           /* filled in as the level is meshed */
} stem_wounds;

typedef struct wood_level {
    const plant *plant;
    ring *rings;
    uint32_t *first_rings; /* for each stem, and one past the last; a dropped stem has none */
    mesh_size size;
    stem_wounds *wounds;     /* for each stem; NULL if the plant has none */
    uint64_t wound_vertices; /* of that size: those that are not in the bark's material */

    /* On a host there is one tube for each of a cell's runs, in place of each stem. */
    const plant_cell *cell;
    uint32_t *nodes; /* each ring's */
} wood_level;

static inline uint32_t wood_tube_count(const wood_level *w)
{
    return w->cell ? w->cell->run_count : w->plant->stem_count;
}

static inline uint32_t wood_ring_count(const wood_level *w)
{
    return w->first_rings[wood_tube_count(w)];
}

/* A faceted ring has two vertices for each side, which have that side's own normal. */
static inline uint32_t wood_ring_vertices(const plant *p, uint32_t sides)
{
    return p->support && p->support->faceted && sides > RIBBON_SIDES ? 2 * sides : sides + 1;
}

/* A tube that starts on a host is closed there. Any other foot is hidden inside its parent. */
static inline bool wood_has_lid(const plant *p, const stem_run *r, uint64_t sides)
{
    const plant_stem *stem = &p->stems[r->stem];
    return sides > RIBBON_SIDES && stem->parent == NO_STEM && r->first_node == stem->first_node;
}

/* What the plain stems of a recipe's own level cost as it is written. The whole costs no less. */
uint64_t wood_least_as_written(const plant *p, const lod_level *custom);

/* Chooses one level's rings, and moves each child's foot onto its simplified parent. */
bool wood_simplify(wood_level *w, const wood_ranking *r, wood_request request, arena *memory);

static inline bool wood_keeps(const wood_level *w, uint32_t stem)
{
    return w->first_rings[stem + 1] > w->first_rings[stem];
}

/* One past the last ring of a kept stem's tube. A cut or a break takes the place of the tip. */
static inline const ring *wood_tube_end(const wood_level *w, uint32_t stem)
{
    return w->rings + w->first_rings[stem + 1] - (w->wounds[stem].end != END_TIP);
}

/* Likewise for its living part. */
static inline const ring *wood_living_end(const wood_level *w, uint32_t stem)
{
    if (!w->wounds) return w->rings + w->first_rings[stem + 1];
    return w->wounds[stem].first_dead ? w->wounds[stem].first_dead + 1 : wood_tube_end(w, stem);
}

/* The ring of a kept stem's living part from which it has the upper bark, or NULL. */
const ring *wood_bark_change(const wood_level *w, uint32_t stem, const wood_design *design);

/* Counts the rings where the bark changes twice, as they are written. */
void wood_count_bark_changes(wood_level *w, const wood_design *design);

/* The axis of a kept stem at this distance. */
ring wood_at(const wood_level *w, uint32_t stem, float distance);

typedef struct wood_place {
    vec3 position; /* on the axis */
    float radius, distance, gap;
    uint32_t stem; /* NO_STEM if nothing is kept */
} wood_place;

/* The nearest place on `stem`, or on its first kept ancestor. */
wood_place wood_nearest(const wood_level *w, uint32_t stem, vec3 point);

/* One for each material, in the order in which they must be called. */
void wood_mesh(mesh *m, const wood_level *w, const wood_design *design, const light *l, bool upper);
void wood_mesh_dead(mesh *m, const wood_level *w, const wood_design *design, const light *l);
void wood_mesh_ends(mesh *m, const wood_level *w, const light *l);
void wood_mesh_soil(mesh *m, const wood_level *w, const wood_design *design, const light *l);

static inline float wood_shade_at(const light *l, vec3 position)
{
    return lerp(1.0f, light_shade_at(l, position), WOOD_SHADE);
}

/* Keeps a mesh that has only its wood so far out of any obstacle. False if memory runs out. */
bool wood_press(mesh *m, const wood_level *w, arena *scratch);

/* Whether an obstacle stands in the way of a straight tube between two places on a stem. */
static inline bool wood_is_blocked(const obstacle *o, plant_node from, plant_node to)
{
    const float core = 0.15f; /* of the radius; wood_press makes room for the rest */
    if (!o || to.distance <= o->foot) return false;
    if (from.distance < o->foot)
        from = plant_node_between(&from, &to,
                                  (o->foot - from.distance) / (to.distance - from.distance));
    return obstacle_touches_rod(o, from.position, to.position, core * to.radius);
}

/* The vertex colour of wood of this radius, here. */
vec3 wood_color(const plant *p, const wood_design *design, const light *l, vec3 position,
                float radius);
