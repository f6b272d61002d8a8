/* A large plant is cut into cubes, each with its own chain of levels, so that an engine can switch
 * and cull them one by one. */
#pragma once

#include "plant/plant.h"

/* A part of a stem that is in one cell, and either hangs or clings. Neighbouring runs share a node.
 */
typedef struct stem_run {
    uint32_t stem, first_node, node_count;
    bool hangs;
} stem_run;

typedef struct plant_cell {
    stem_run *runs;
    uint32_t *organs; /* indices in the plant */
    uint32_t run_count, segment_count, organ_count;
    float thickest; /* the radius of the whole plant's thickest stem */
} plant_cell;

/* Lays a grid of cubes of this side over `bounds`, or one cube if the side is 0, and returns the
 * cells that hold something. What lies outside goes to the nearest. NULL on failure. */
plant_cell *cut_into_cells(uint32_t *count, const plant *p, box3 bounds, float side, arena *memory,
                           midori_error *error);

/* The part of a plant's host that has stems on it. */
box3 bounds_on_host(const plant *p);
