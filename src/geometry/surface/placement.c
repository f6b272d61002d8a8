/* Converts a host's vertices to floats, in metres and with +Y up. Map coordinates are too large for
 * floats, so a distant host is converted a second time, from an origin under its middle. */
#include "geometry/surface/placement.h"

#include "base/error.h"
#include "base/limits.h"
#include "geometry/surface/triangle.h"

#include <float.h>

/* Metres. Beyond this, a float's steps are wider than the tenth of a millimetre that parts layers
 * of leaves and moss. */
#define FAR 1000.0

/* Square metres. The squared edges of anything smaller would vanish in a float. */
#define MIN_AREA 1e-30

_Static_assert((int)MAX_HOST_TRIANGLES <= (int)SURFACE_MAX_TRIANGLES, "a host must fit a surface");

static bool check_counts(uint32_t vertex_count, uint32_t corner_count, midori_error *error)
{
    if (corner_count == 0) {
        return FAIL(error, MIDORI_ERROR_INVALID, "", "the host has no triangles");
    }
    if (corner_count % 3) {
        return FAIL(error, MIDORI_ERROR_INVALID, "",
                    "the host has %u corners, which is not three for each triangle", corner_count);
    }
    if (corner_count / 3 > MAX_HOST_TRIANGLES || vertex_count > MAX_HOST_VERTICES) {
        return FAIL(error, MIDORI_ERROR_INVALID, "",
                    "the host has more than %d triangles or %d vertices; use a simpler mesh",
                    MAX_HOST_TRIANGLES, MAX_HOST_VERTICES);
    }
    return true;
}

static inline dvec3 position_of(const host_source *from, uint32_t vertex)
{
    double p[3];
    for (size_t axis = 0, at = 3 * (size_t)vertex; axis < 3; axis++, at++) {
        p[axis] = from->metres *
                  (from->origin[axis] + (from->floats ? from->floats[at] : from->doubles[at]));
    }
    if (!from->quarter_turn) return (dvec3){p[0], p[1], p[2]};
    return from->quarter_turn > 0 ? (dvec3){p[0], p[2], 0.0 - p[1]}
                                  : (dvec3){p[0], 0.0 - p[2], p[1]};
}

/* Returns the vertex that is farthest along any axis, and how far. */
static uint32_t copy_positions(vec3 *positions, double *reach, const host_source *from,
                               const double origin[3])
{
    uint32_t farthest = 0;
    *reach = 0.0;
    for (uint32_t i = 0; i < from->vertex_count; i++) {
        dvec3 p = position_of(from, i);
        const double parts[3] = {p.x - origin[0], p.y - origin[1], p.z - origin[2]};
        for (int axis = 0; axis < 3; axis++) {
            if (fabs(parts[axis]) <= *reach) continue;
            farthest = i;
            *reach = fabs(parts[axis]) <= FLT_MAX ? fabs(parts[axis]) : INFINITY;
            if (isinf(*reach)) return i;
        }
        positions[i] = v3_from(p, origin);
    }
    return farthest;
}

static bool copy_corners(uint32_t *corners, const host_source *from, midori_error *error)
{
    for (uint32_t i = 0; i < from->corner_count; i++) {
        corners[i] = from->indices ? from->indices[i] : i;
        if (corners[i] < from->vertex_count) continue;
        return FAIL(error, MIDORI_ERROR_INVALID, "",
                    "index %u of triangle %u is out of range: there are %u vertices", corners[i],
                    i / 3, from->vertex_count);
    }
    return true;
}

/* Under the middle of a host that is wholly far away. It is in whole metres, which an engine's
 * floats hold exactly anywhere on a map. False if the host is near. */
static bool choose_origin(double origin[3], const host_source *from, const uint32_t *corners)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < from->corner_count; i++) {
        dvec3 p = position_of(from, corners[i]);
        const double parts[3] = {p.x, p.y, p.z};
        for (int axis = 0; axis < 3; axis++) {
            if (parts[axis] < low[axis]) low[axis] = parts[axis];
            if (parts[axis] > high[axis]) high[axis] = parts[axis];
        }
    }
    bool is_far = false;
    for (int axis = 0; axis < 3; axis++) is_far |= low[axis] > FAR || high[axis] < -FAR;
    for (int axis = 0; is_far && axis < 3; axis++)
        origin[axis] = floor((axis == 1 ? low[axis] : 0.5 * (low[axis] + high[axis])) + 0.5);
    return is_far;
}

/* Returns how many are left. */
static uint32_t drop_empty_triangles(uint32_t *corners, uint32_t corner_count,
                                     const vec3 *positions)
{
    uint32_t kept = 0;
    for (const uint32_t *c = corners; c < corners + corner_count; c += 3) {
        if (triangle_measure(positions[c[0]], positions[c[1]], positions[c[2]], NULL) > MIN_AREA)
            memmove(corners + 3 * (size_t)kept++, c, 3 * sizeof *c);
    }
    return kept;
}

bool place_mesh(triangle_mesh *mesh, double origin[3], const host_source *from, arena *memory,
                midori_error *error)
{
    if (!check_counts(from->vertex_count, from->corner_count, error)) return false;
    vec3 *positions = ARENA_NEW(memory, vec3, from->vertex_count);
    uint32_t *corners = ARENA_NEW(memory, uint32_t, from->corner_count);
    if (!positions || !corners) return fail_out_of_memory(error);
    if (!copy_corners(corners, from, error)) return false;
    origin[0] = origin[1] = origin[2] = 0.0;
    double reach = 0.0;
    uint32_t farthest = copy_positions(positions, &reach, from, origin);
    if (reach > FAR && reach <= MAX_HOST_ORIGIN && choose_origin(origin, from, corners))
        farthest = copy_positions(positions, &reach, from, origin);
    if (reach > MAX_HOST_COORDINATE) {
        return FAIL(error, MIDORI_ERROR_INVALID, "", "the position of vertex %u is %s", farthest,
                    isinf(reach) ? "not finite" : "more than a million kilometres from the origin");
    }
    *mesh = (triangle_mesh){positions, corners, from->vertex_count,
                            drop_empty_triangles(corners, from->corner_count, positions)};
    return mesh->triangle_count ||
           FAIL(error, MIDORI_ERROR_INVALID, "", "the host has no triangles with any area");
}
