/* What the parts of the ivy grower share. Shoots creep over the host a step at a time, along
 * strokes (strokes.c) or up from its foot (climb.c). When they have all stopped, they become the
 * plant's stems (stems.c), which then get leaves and moss. Nothing is added unless it is clear of
 * the host. */
#pragma once

#include "geometry/surface/host_terrain.h"
#include "growers/ivy/faces.h"
#include "growers/ivy/occupancy.h"
#include "growers/ivy/recipe.h"
#include "plant/support.h"

#define NO_NODE UINT32_MAX
/* Metres, at a scale of 1: the side of a grid cell that one stem's leaves fill. */
#define PATCH 0.125f
#define HOVER 1.2f        /* radii from the host to a stem's axis */
#define HOVER_GAP 0.0028f /* metres more, at a scale of 1, for the host's small bumps */

/* The end of a stem, as it grows. */
typedef struct shoot_tip {
    vec3 position, normal, direction;
    bool hangs;
    uint32_t triangle; /* of the host: the last that it was over, where it will likely be next */
} shoot_tip;

typedef struct ivy_node {
    vec3 position, normal;
    float radius, distance;
    uint32_t previous; /* on its own shoot, or NO_NODE */
    uint32_t shoot, triangle;
    bool hangs;
    bool is_in_crack, is_buried;
    uint8_t looks_left; /* for a crack, at the nodes that follow it */
} ivy_node;

typedef struct ivy_shoot {
    shoot_tip tip;
    uint32_t parent_node; /* or NO_NODE */
    uint32_t last_node, node_count, level, branch_count, regrowth_count;
    stem_place place;
    random_key key;
    rng rng;
    float base_radius, length, planned_length;
    float next_branch, side; /* the length at which it next branches, and to which side: 1 or -1 */
    float vigor, credit;     /* steps in each round, up to 1; and the fraction carried over */
    float curl;              /* its recent random turns, which make it curve rather than jitter */
    float stiffness;         /* 0 to 1, against its weight, while it is free */
    uint32_t cell;           /* the patch that its tip is in */
    uint32_t crowded;        /* patches in a row that already held a stem */
    uint32_t blocked_steps;  /* steps in a row that failed */
    uint32_t strayed;        /* steps over the ground */
    bool leads, bears_branches, alive;
} ivy_shoot;

/* The recipe's lengths, with the defaults filled in. */
typedef struct ivy_lengths {
    float scale, step, stem_radius, branch_gap, branch_length, overgrow, leaf_gap, leaf_size;
    float patches_in_a_metre;
} ivy_lengths;

/* Where the plant departs from its recipe. */
typedef struct ivy_outcome {
    float coverage;          /* reached, where it climbed without strokes */
    float area;              /* that is so covered */
    float length;            /* of all its stems */
    const char *budget;      /* the one that stopped it there, or NULL */
    uint32_t missed_points;  /* of strokes, too far from the host */
    uint32_t broken_strokes; /* that the host does not join up */
    uint32_t barren_strokes; /* that gave no stem */
    uint32_t first_barren_stroke;
} ivy_outcome;

typedef struct ivy_grower {
    const ivy *recipe;    /* with its defaults filled in */
    const double *origin; /* of the host's coordinates, in the recipe's */
    ivy_lengths lengths;
    support *support;
    plant *plant; /* for its memory, budgets and error, until the shoots are copied into it */
    ivy_outcome outcome;
    random_key key;
    bool spreads; /* it fills the host, rather than following strokes */
    /* If it spreads: the host's ground or NULL, and the metres of stem that a budget allows. */
    const host_terrain *terrain;
    float most_length;
    const char *length_budget;
    ivy_node *nodes;
    ivy_shoot *shoots;
    uint32_t *growing; /* the shoots that are alive */
    uint32_t node_count, node_room, shoot_count, shoot_room, growing_count, growing_room;
    face_cache *faces;
    host_contact *node_contacts;
    uint32_t *node_triangles; /* for each of the plant's nodes: the host's, that it lies over */
    organ_contact *contacts;
    uint32_t contact_room;
    occupancy stems; /* that pass through each patch of the host */
    bool failed;     /* the plant's error says why */
} ivy_grower;

/* Noise from 0 to 1, with features about `size` across. */
static inline float patchiness(vec3 p, float size)
{
    float sum = 0.0f;
    static const vec3 waves[] = {
        {0.61f, 0.33f, 0.17f}, {-0.23f, 0.71f, 0.47f}, {0.37f, -0.29f, 0.83f}};
    for (size_t i = 0; i < COUNT_OF(waves); i++)
        sum += fabsf(2.0f * fract(clamp_f(0.6f / size * v3_dot(p, waves[i]), -1e9f, 1e9f)) - 1.0f);
    return saturate(0.5f + 0.6f * (sum - 1.5f));
}

/* The node that this one grew from, on its own shoot or its parent; or NO_NODE. */
static inline uint32_t node_below(const ivy_grower *g, const ivy_node *n)
{
    return n->previous != NO_NODE ? n->previous : g->shoots[n->shoot].parent_node;
}

/* 0 or 1. It tells apart the two sides of a thin wall, which lie in the same cells of a grid. */
static inline uint32_t wall_side(vec3 normal)
{
    float x = fabsf(normal.x), y = fabsf(normal.y), z = fabsf(normal.z);
    bool by_x = (x > y) & (x > z), by_y = !by_x & (y > z), by_z = !by_x & !by_y;
    return (by_x & (normal.x > 0.0f)) | (by_y & (normal.y > 0.0f)) | (by_z & (normal.z > 0.0f));
}

static inline bool is_on_ground(const ivy_grower *g, vec3 point, vec3 normal)
{
    return g->terrain && is_terrain(g->terrain, point, normal, g->lengths.scale);
}

/* ---- cling.c: moving over the host. Every move leaves a stem of `radius` clear of it. ---- */

/* How far a stem's axis is from the host. */
static inline float cling_height(const ivy_grower *g, float radius)
{
    return HOVER * radius + HOVER_GAP * g->lengths.scale;
}

/* Creeps about `length`, round edges and corners; or falls, if it hangs. False if it is blocked. */
bool cling_step(const ivy_grower *g, shoot_tip *tip, float length, float radius);

/* How many of a few rays from this side of the surface reach the open air. */
uint32_t cling_openness(const ivy_grower *g, vec3 point, vec3 normal, uint32_t enough);

/* Places a tip on this side of a point of the host. False if there is no room. */
bool cling_start(const ivy_grower *g, shoot_tip *tip, vec3 point, vec3 normal, float radius);

/* ---- shoots.c ---- */

/* These return NULL after a failure, or where it is too crowded. The pointer is valid until the
 * next shoot is added. */
ivy_shoot *shoot_root(ivy_grower *g, shoot_tip at, float distance, float planned_length,
                      stem_place place, random_key key);
ivy_shoot *shoot_branch(ivy_grower *g, uint32_t node, vec3 direction, stem_place place,
                        random_key key);

float shoot_radius(const ivy_grower *g, const ivy_shoot *s);

/* Adds a node where the shoot's tip now is. */
bool shoot_extend(ivy_grower *g, uint32_t index);

/* Starts the branches that are due by this node of the shoot. */
void shoot_bud(ivy_grower *g, uint32_t index, uint32_t node);

/* Lets each living shoot grow. With `only_hanging`, the others stop. */
void shoots_advance(ivy_grower *g, bool only_hanging);

/* The patch of the host under a point that is `height` above it. */
ALWAYS_INLINE uint32_t patch_under(const ivy_grower *g, vec3 position, vec3 normal, float height)
{
    return occupancy_cell(
        v3_scale(v3_step(position, normal, -height), g->lengths.patches_in_a_metre),
        wall_side(normal));
}

/* How many stems have been in the next patch in this direction. */
ALWAYS_INLINE uint32_t stems_toward(const ivy_grower *g, const ivy_node *from, vec3 direction)
{
    vec3 there = v3_step(from->position, direction, PATCH * g->lengths.scale);
    return occupancy_count(&g->stems,
                           patch_under(g, there, from->normal, cling_height(g, from->radius)));
}

/* ---- cracks.c ---- */

void find_cracks(ivy_grower *g);

/* ---- The stages, in order ---- */

bool grow_along_strokes(ivy_grower *g);
bool grow_from_the_foot(ivy_grower *g);
bool add_stems_to_plant(ivy_grower *g);
bool add_leaves_and_blooms(ivy_grower *g);
bool find_shelter(ivy_grower *g);
bool add_moss(ivy_grower *g);

bool ivy_add_organ(ivy_grower *g, const plant_organ *organ, const organ_contact *contact);

/* ---- notes.c ---- */

/* Says what was left out of the host, and whether its units or its up axis look wrong. */
void add_host_notes(growth *g, const midori_host *host, const ivy *v);
/* Says where the plant departs from its recipe. */
void add_outcome_notes(growth *g, const ivy *v, const ivy_outcome *outcome);
