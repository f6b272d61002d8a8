/* A plant's rig, within a budget of joints.
 *
 * chains.c joins stems end to end into chains, and gives most joints to those that reach farthest
 * and carry most. joints.c lays the joints along them, and animate.c sways them. A vertex's weights
 * (weights.c) follow from its place on the wood alone, and each chain starts with the weights that
 * its parent has there. So a branch moves with the bark that it leaves, and a leaf with its twig.
 *
 * Bark runs straight from ring to ring, and would leave its leaves behind if it were bent between
 * two. So joints are put only on the rings of the finest level.
 *
 * A clipped plant's surface belongs to no stem. It leans on a grid of upright bones instead. */
#pragma once

#include "mesh/mesh.h"
#include "mesh/rig/joint.h"
#include "plant/plant.h"
#include "texture/maps.h"

#define NO_CHAIN UINT32_MAX

enum { MAX_CHAIN_JOINTS = 24 };

/* The joints that move a point, heaviest first. Their weights add up to 1. */
typedef struct influence {
    uint16_t joints[MIDORI_INFLUENCES];
    float weights[MIDORI_INFLUENCES];
} influence;

#define ON_ROOT ((influence){.weights = {1.0f}})

#define STILL_SHARE 0.3f /* of a chain: the most that its parent or its roots keep from bending */

/* A ring of the finest level's bark. */
typedef struct bark_ring {
    uint32_t chain, stem, first_vertex;
    float distance;
    vec3 center;
} bark_ring;

/* Where a joint is on its chain, and how far to either side its weight fades. */
typedef struct knuckle {
    float distance, blend;
} knuckle;

/* Stems that carry one another on, or one large leaf. Distances are from the plant's foot. */
typedef struct chain {
    uint32_t stem;           /* its first, or the one that bears its leaf */
    const plant_organ *leaf; /* or NULL; only while the rig is made */
    uint32_t parent;         /* an earlier chain, or NO_CHAIN */
    float attachment;        /* where it leaves that */
    float from, to;          /* the part of it that bends */
    float worth;             /* of its first joint; 0 if it is rigid */
    float bend;              /* radians that its tip turns, at most */
    uint32_t order;          /* how many chains with joints are under it */
    bool is_prop;            /* a root: it has no joints, and is still where it ends */
    bool is_handed_over;     /* to its first joint's parent, before `from` */
    const bark_ring *rings;  /* where a joint may be, or NULL for anywhere */
    uint32_t ring_count;     /* those two are only for making the rig */
    uint32_t first_joint, joint_count;
    const knuckle *knuckles; /* one for each joint */
    influence foot;          /* what moves it, up to `from` */
} chain;

/* The upright bones of a clipped plant, which follow the root joint row by row. */
typedef struct bone_grid {
    uint32_t columns, rows; /* along x and z; 0 if there is none */
    box3 bounds;
} bone_grid;

/* What gives each vertex its weights. */
typedef struct binding {
    chain *chains;
    uint32_t chain_count;
    uint32_t *of_stem;  /* each stem's chain */
    uint32_t *of_organ; /* each organ's own, or NO_CHAIN */
    uint32_t *next;     /* the stem that carries each on in its chain, or NO_STEM */
    uint32_t trunk;     /* the chain that an impostor leans with */
    bone_grid grid;
    float height;
    bool is_on_host;
} binding;

/* How one joint moves. */
typedef struct joint_motion {
    float bend;  /* radians, at most */
    float phase; /* 0 to 1 */
} joint_motion;

typedef struct rig_request {
    const plant *plant;
    const mesh *finest; /* not read on a host, where nearly every node has a ring */
    box3 bounds;        /* likewise */
    const pbr_material *materials;
    uint32_t max_joints;
    arena *memory, *scratch;
} rig_request;

/* Both are in the request's `memory`. False if that runs out. */
bool rig_make(const midori_rig **rig, const binding **bound, const rig_request *request);

/* Fills in the binding's chains, and gives them at most so many joints in all. */
bool chains_find(binding *b, const rig_request *request, uint32_t joints);

/* Gives each chain of stems its rings. One that has none cannot bend. */
bool chains_find_rings(binding *b, const rig_request *request);

/* Sets the sway of a rig whose joints are in place. */
bool rig_animate(midori_rig *rig, const joint_motion *motions, arena *memory);

influence influence_on_chain(const chain *c, float distance);
influence influence_on_grid(const bone_grid *grid, vec3 position);

/* `b` has this share. The lightest joints are dropped without a jump. */
influence influence_between(const influence *a, const influence *b, float share);
