/* A tree that grows bud by bud, after Palubicki and others, "Self-organizing tree models for image
 * synthesis" (2009). In each flush, light.c finds the light at every node, shed.c drops the wood
 * that earns too little of it, and buds.c grows a shoot from each bud that has enough. The recipe's
 * growth curve bounds the crown, since light alone gives no control of size. No flush depends on
 * the age that is asked for, so a tree is one individual all its life. wood.c turns the nodes into
 * stems.
 */
#pragma once

#include "growers/species/age.h"
#include "growers/species/grower.h"
#include "plant/shape/obstacle.h"

#define NO_NODE UINT32_MAX

enum { MAX_INTERNODES = 24000, MAX_TIPS = 9000, MAX_FLUSHES = 160, MAX_BUDS = 10, LEAFY_NODES = 3 };

/* The end of one internode. Its parent comes before it, and the feet of the trunks come first. */
typedef struct node {
    vec3 position, heading;
    vec3 drift; /* the chance in its heading, which lasts for some internodes */
    random_key key;
    uint32_t parent;
    float reach;     /* the share of the crown's outline that its limb may fill */
    float shed;      /* the tips that it has carried and lost, whose wood it keeps */
    uint16_t born;   /* in this flush */
    uint16_t depth;  /* internodes from the foot */
    uint16_t used;   /* a bit for each of its buds that has grown; the first is its terminal bud */
    uint8_t bud;     /* of its parent, from which it grew */
    bool is_passing; /* its limb is below the mature crown, and will be shed */
    uint8_t order;   /* 0 on a trunk, 1 on its limbs, and so on */
} node;

/* What a node carries, itself included, in this flush. */
typedef struct load {
    float light;  /* at the node itself, from 0 to 1 */
    float income; /* the light of all its leaves */
    uint32_t nodes;
    uint32_t length; /* internodes to its farthest tip */
} load;

/* The room that the tree has in one flush. Metres. */
typedef struct flush {
    uint32_t number;
    float year; /* in which it ends */
    float height, radius, crown_base, internode;
    float youth; /* from 1 for a seedling, to 0 at the recipe's own age */
    float grown; /* 1, unless the tree's age ends it early */
} flush;

/* The light that the tree's own leaves let through, in cubic cells. */
typedef struct light_grid {
    float *light;
    vec3 origin;
    float per_cell;
    uint32_t width, depth, height;
} light_grid;

typedef struct life {
    const species *species; /* as its recipe gives it, whatever its age */
    const site_recipe *site;
    vec3 downwind, sunward;
    const obstacle *obstacle; /* or NULL; in metres of the scaled plant, as `sky` is */
    sky *sky;
    arena *memory;
    vec3 phases;   /* of the gaps in its crown */
    float bole;    /* the height at which the mature crown begins */
    float stature; /* this seed's height over the recipe's */

    flush now;
    light_grid grid;
    node *nodes;
    load *loads;
    uint32_t count, trunks;
    uint32_t tips; /* at most; each will end a stem */
} life;

/* ---- room.c ---- */

/* The flush after `l->now`, which ends by the age of `years`. */
flush next_flush(const life *l, float years);

float mature_bole(const life *l);

/* What a gale leaves of a height. It shears a crown to a wedge that rises toward the lee. */
float sheared(const life *l, float height, vec3 place);

/* From 0 to 1: how freely a shoot of this node's limb may grow to this place. */
float room_at(const life *l, const node *n, vec3 place);

/* The share of the light that neighbours and obstacles leave, and the way to more of it. */
typedef struct outlook {
    float light;
    vec3 toward;
} outlook;

outlook outlook_at(const life *l, vec3 place);

/* ---- light.c ---- */

/* Fills in the grid and the loads. The grid is left in the scratch memory. False if that runs out.
 */
bool gather_light(life *l);

/* Toward more light, and longer the more there is to gain. */
vec3 light_gradient(const light_grid *g, vec3 place);

/* ---- shed.c, buds.c, wood.c ---- */

/* False if memory runs out. */
bool shed_shaded_wood(life *l);
void grow_buds(life *l);
bool add_simulated_wood(grower *g, life *l);
