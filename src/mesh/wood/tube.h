/* One stem's tube as it is being written. mesh.c writes its rings; dead.c, ends.c and soil.c use
 * that for the wood that is not in the bark's material. */
#pragma once

#include "base/maths4.h"
#include "mesh/wood/wood.h"

#define THINNEST_STAINED                                                                           \
    0.025f /* metres of radius: nothing has had time to settle on younger wood */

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
    float breadth; /* a pad's largest radius */
    tube_start start;
    bool is_dead, is_upper; /* its material */
    const ring *change;     /* where the upper bark takes over, if that is past its foot */
    bool is_seated;         /* its last ring was near its parent's bark */
} tube;

/* Four neighbouring corners of a ring, one to a lane. */
typedef struct corners {
    quad vertices;
    i32x4 number; /* from the seam. The vertex that closes the ring is 0 again, so that the seam
                     cannot open */
    f32x4 cosine, sine; /* of their angles from the seam */
} corners;

/* A ring's vertices before they are written. The last four may repeat some of those before. */
typedef struct ring_draft {
    corners *end;
    corners fours[MAX_SIDES / 4 + 1];
} ring_draft;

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

/* Moves a knot out or in, to where its parent's bark has been drawn. */
void tube_lift_knot(const tube *t, ring *foot);

/* ---- These work on a ring's draft ---- */

/* Drafts a ring of a root that lies on the ground. `slope` is the radius gained in a metre. */
void tube_draft_mound(tube *t, ring_draft *d, const ring *r, float slope, vec3 color);

/* `radius` is that of its polygon. */
void tube_add_relief(const tube *t, ring_draft *d, const ring *r, float radius);

/* Returns false if the ring is clear of the stem's parent. */
bool tube_seat_ring(const tube *t, ring_draft *d, const ring *r, const ring *first);

/* Makes the edge between two barks ragged. */
void tube_fray_ring(const tube *t, ring_draft *d, const ring *r);

void tube_stain_ring(const tube *t, ring_draft *d, const ring *r);
vec3 wood_charred(vec3 color, const wood_design *design, float height);

/* The places of these corners among the ring's vertices, from 0 to `sides`. */
ALWAYS_INLINE i32x4 corner_places(const ring_draft *d, const corners *c, uint32_t sides)
{
    return (int32_t)min_u(4 * (uint32_t)(c - d->fours), sides - 3) + LANE_NUMBERS;
}

/* Gives the vertices another normal, and keeps their tangents at right angles to it. */
ALWAYS_INLINE void turn_normals(quad *q, vec3x4 toward)
{
    q->normal = v3x4_unit(toward);
    q->tangent = v3x4_unit(v3x4_reject(q->tangent, q->normal));
}
