/* One stem's tube as it is being written. mesh.c writes its rings; dead.c, ends.c and soil.c use
 * that for the wood that is not in the bark's material. */
#pragma once

#include "mesh/wood/wood.h"

typedef enum tube_start {
    START_FREE,
    START_WELDED, /* its first ring lies on the last ring of its parent */
    START_TWIN    /* it lies inside a parent that is hardly thicker, and parallel to it */
} tube_start;

typedef struct tube {
    mesh *mesh;
    const wood_level *wood;
    const wood_design *design;
    const plant_stem *stem;
    const stem_run *run;         /* on a host; otherwise NULL */
    const host_contact *contact; /* likewise, of the ring that is being written */
    float wraps;                 /* of the bark, around it */
    vec3 heading, side;          /* the frame: along it, and toward its seam */
    float v;
    tube_start start;
    bool is_dead;
} tube;

/* A stem's tube before its first ring. */
tube tube_begin(mesh *m, const wood_level *w, const wood_design *design, uint32_t index);

/* Writes the rings from `first` to before `end`, and the triangles between them. */
void tube_add_rings(tube *t, const ring *first, const ring *end, const light *l);

/* Makes the tube start on a copy of this ring. */
void tube_weld(tube *t, const wood_rim *rim);

/* Records the ring that was just written, for whatever is built on it. */
wood_rim tube_rim(const tube *t, const ring *last);

/* Draws the last ring of a broken stem out into teeth. */
void tube_tear(const tube *t, const ring *last);
