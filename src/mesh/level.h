/* Makes one planned level into a mesh: its wood, and then its foliage. It needs neither the other
 * levels' plans nor the asset's materials, so it may run while those are being made. */
#pragma once

#include "mesh/impostor/impostor.h"
#include "mesh/lod/plan.h"
#include "mesh/materials.h"

/* Where a level's arrays go, and what it needs only until the plant is done. */
typedef struct workspace {
    arena *memory, *scratch;
} workspace;

/* The living bark, with which every level starts. It can be made before the foliage is planned. */
typedef struct early_bark {
    mesh mesh;
    wood_level wood; /* a copy, since meshing moves rings that the planner has yet to read */
} early_bark;

bool level_mesh_bark(early_bark *bark, const planner *pl, const wood_level *w, arena *scratch);

/* `bark` is that, or NULL. Unless `source` is NULL, it receives what an impostor needs to picture
 * this level. False if memory runs out. */
bool level_mesh(mesh *m, const planner *pl, const level_plan *plan, const early_bark *bark,
                impostor_source *source, workspace w);

/* Until this, the submeshes name no materials. */
void level_set_materials(mesh *m, const material_slots *slots);

/* The most that the arrays of so many levels of this size in all will take. */
size_t level_bytes(mesh_size size, uint32_t level_count);
