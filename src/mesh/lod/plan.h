/* Decides what each level of detail will draw, within its limit, before any mesh is made. */
#pragma once

#include "mesh/asset.h"
#include "mesh/foliage/cover.h"
#include "mesh/modelled/modelled.h"
#include "mesh/style/crown.h"
#include "mesh/wood/on_host.h"

typedef struct level_plan {
    wood_level wood;
    foliage foliage;
    skin skin;                   /* of a clipped plant */
    uint32_t impostor_triangles; /* 0 without one */
    modelled_level modelled;     /* what then takes the place of its cards */
} level_plan;

typedef struct cell_plan {
    const plant_cell *cell; /* NULL if the plant is not cut */
    card_list organs[MAX_PROTOTYPES];
    level_plan *levels; /* one for each of the chain's */

    /* On a host. */
    straight_runs runs;
    uint32_t allowance;                /* the triangles that its finest level aims for */
    uint64_t bare_wood, whole_foliage; /* the fewest triangles that draw all of each */
} cell_plan;

typedef struct planner {
    midori_asset *asset; /* for its notes */
    const kit *kit;
    const lod_chain *chain;
    arena *scratch;
    uint32_t threads;                  /* at least 1 */
    void (*on_first_wood)(void *user); /* may hear when the finest level's wood is settled */
    void *user;

    plant plant;      /* the grower's, with junctions and smoothing if it stands free */
    bool is_modelled; /* its foliage has no alpha mask */
    bool is_hero, crossed_impostors;
    bool is_bare; /* it shows only wood, and pictures of twigs */
    box3 bounds;
    float height, foliage_share;
    wood_ranking ranking;
    wood_ranking distant_ranking; /* if it is bare */
    light light;
    mass_set clumps; /* of a painterly plant */
    cover cover;     /* of the finest level */
    cell_plan *cells;
    uint32_t cell_count;
} planner;

/* Works out what all levels share: the members of `pl` from `plant` on. */
bool plan_prepare(planner *pl, const plant *p, midori_error *error);

/* Plans a cell's levels, finest first. It changes none that it has planned, so other threads may
 * mesh those meanwhile. False if memory runs out. */
bool plan_next_level(planner *pl, cell_plan *c, uint32_t index);

/* The whole plant in fair detail, whatever a recipe's own levels say: what impostors picture. False
 * if memory runs out. */
bool plan_model(const planner *pl, level_plan *plan);

/* With cards; and as it will be stored, which differs if they are modelled. */
mesh_size plan_size(const planner *pl, const level_plan *plan);
mesh_size plan_final_size(const planner *pl, const level_plan *plan);
