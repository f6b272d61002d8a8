/* What the mesher is asked for. */
#pragma once

#include "base/error.h"
#include "kit/kit.h"
#include "mesh/wind/wind.h"
#include "recipe/lod.h"

typedef struct mesh_request {
    const plant *plant; /* if it has a support, no triangle of any level touches the host */
    const kit *kit;
    const lod_chain *chain;
    wind_layout wind;
    mesh_size *needed; /* if not NULL, receives the size of all levels, even over the budgets */
    uint32_t workers;  /* the threads that it may use; 0 is one */
} mesh_request;

/* Whether levels of this size in all are within the plant's budgets. */
static inline bool mesh_fits_budgets(const mesh_request *r, mesh_size total, midori_error *error)
{
    if (r->needed) *r->needed = total;
    return within_budget(total.vertices, r->plant->budgets.max_vertices, "vertices", error) &&
           within_budget(total.triangles, r->plant->budgets.max_triangles, "triangles", error);
}
