/* The steps that make a plant's chain of levels. mesher.c takes them one after another, and
 * overlap.c on several threads. Those that return false have run out of memory. */
#pragma once

#include "mesh/level.h"
#include "mesh/request.h"

typedef struct chain_mesher {
    planner planner;
    const mesh_request *request;
    mesh_size total; /* of the levels that have been planned */
    material_slots slots;
    uint32_t impostor_count, next_impostor_slot;
    impostor_source source;
    impostor impostor;
    mesh meshes[MAX_LOD_LEVELS]; /* of one cell */
    box3 mesh_bounds[MAX_LOD_LEVELS];
    box3 bounds; /* of all that has been published */
} chain_mesher;

/* Plans a level, after all that come before it, and adds its size to the total. */
bool chain_plan(chain_mesher *b, uint32_t cell, uint32_t level);

/* Once all are planned, makes the asset's materials and describes its levels. */
bool chain_describe(chain_mesher *b);

/* Impostors picture the finest level, unless it is a recipe's own, which may be anything. Then
 * this makes them a model, in the planner's scratch memory. */
bool chain_mesh_model(chain_mesher *b);

/* Makes a level's wood and cards. `bark` is as for level_mesh. */
bool chain_mesh(chain_mesher *b, uint32_t cell, uint32_t level, const early_bark *bark,
                workspace w);

/* After chain_describe, gives it its materials, and its modelled leaves or its impostor. Impostors
 * take the asset's own memory, and must come in order and after what they picture. */
bool chain_finish(chain_mesher *b, uint32_t cell, uint32_t level, workspace w);

/* Adds wind data to some of the cell's meshes. */
bool chain_add_wind(chain_mesher *b, uint32_t first_level, uint32_t count, workspace w);

void chain_publish(chain_mesher *b, uint32_t cell);

/* Whether overlap_levels would gain by these threads. */
bool overlap_suits(const mesh_request *request);

/* Takes all the steps for a plant that stands free. Over its budgets, it only plans. */
bool overlap_levels(chain_mesher *b);
