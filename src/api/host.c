#include "api/host.h"

#include "base/error.h"
#include "base/runtime.h"
#include "base/words.h"
#include "geometry/surface/mesh_file.h"
#include "geometry/surface/placement.h"
#include "geometry/surface/shapes.h"
#include "growers/kind.h"

static bool fill_host(midori_host *host, const host_source *from, midori_error *error)
{
    triangle_mesh mesh;
    midori_host_info *info = &host->info;
    if (!place_mesh(&mesh, info->origin, from, &host->memory, error)) return false;
    if (!surface_build(&host->surface, mesh, &host->memory)) return fail_out_of_memory(error);
    host->name = "host";
    info->triangle_count = mesh.triangle_count;
    memcpy(info->bounds_min, &host->surface.bounds.min, sizeof info->bounds_min);
    memcpy(info->bounds_max, &host->surface.bounds.max, sizeof info->bounds_max);
    info->area = host->surface.area;
    return true;
}

static midori_host *make_host(const host_source *from, midori_error *error)
{
    midori_host *host = heap_allocate_zero(1, sizeof *host);
    if (host ? fill_host(host, from, error) : fail_out_of_memory(error)) return host;
    midori_host_destroy(host);
    return NULL;
}

/* Destroys the host and returns NULL if memory ran out while its names were copied. */
static midori_host *unless_out_of_memory(midori_host *host, midori_error *error)
{
    if (!host->memory.failed) return host;
    midori_host_destroy(host);
    return NULL_OUT_OF_MEMORY(error);
}

midori_host *midori_host_from_mesh(const float *positions, uint32_t vertex_count,
                                   const uint32_t *indices, uint32_t index_count,
                                   midori_error *error)
{
    if (!positions && vertex_count)
        return FAIL_NULL(error, MIDORI_ERROR_ARGUMENT, "positions", "must not be NULL");
    return make_host(&(host_source){.floats = positions,
                                    .indices = indices,
                                    .vertex_count = vertex_count,
                                    .corner_count = indices ? index_count : vertex_count,
                                    .metres = 1.0},
                     error);
}

const char *midori_host_builtin_name(uint32_t index)
{
    return shape_name(index);
}

static midori_host *make_builtin(uint32_t index, midori_error *error)
{
    arena scratch = {0};
    triangle_mesh mesh;
    midori_host *host =
        shape_mesh(&mesh, index, &scratch)
            ? midori_host_from_mesh((const float *)mesh.positions, mesh.vertex_count, mesh.corners,
                                    3 * mesh.triangle_count, error)
            : NULL_OUT_OF_MEMORY(error);
    arena_free(&scratch);
    if (!host) return NULL;
    host->name = shape_name(index);
    host->is_builtin = true;
    return host;
}

midori_host *midori_host_builtin(const char *name, midori_error *error)
{
    for (uint32_t i = 0; name && shape_name(i); i++) {
        if (text_same_word(name, shape_name(i))) return make_builtin(i, error);
    }
    return FAIL_NULL(
        error, MIDORI_ERROR_ARGUMENT, "",
        "no built-in host is called '%s'; there are sphere, torus-knot, box and cylinder",
        name ? name : "");
}

midori_host_options midori_default_host_options(void)
{
    return (midori_host_options){0};
}

static void name_after_file(midori_host *host, const char *path)
{
    const char *start = path;
    for (const char *at = path; *at; at++) {
        if (*at == '/' || *at == '\\') start = at + 1;
    }
    const char *dot = strrchr(start, '.');
    size_t size = dot ? (size_t)(dot - start) : strlen(start);
    if (size) host->name = arena_string(&host->memory, start, size);
}

midori_host *midori_host_load(const uint8_t *data, size_t size, const midori_host_options *options,
                              midori_error *error)
{
    const midori_host_options chosen = options ? *options : midori_default_host_options();
    arena scratch = {0};
    raw_mesh mesh;
    bool z_is_up = false;
    midori_host *host = NULL;
    if (mesh_file_read(&mesh, &z_is_up, &scratch, data, data ? size : 0, &chosen, error)) {
        host = make_host(&(host_source){.doubles = mesh.positions,
                                        .indices = mesh.indices,
                                        .vertex_count = mesh.vertex_count,
                                        .corner_count = mesh.index_count,
                                        .metres = 1.0,
                                        .quarter_turn = z_is_up},
                         error);
    }
    if (host) {
        host->axes.up = z_is_up ? UP_Z : UP_Y;
        host->collider_count = mesh.collider_count;
        host->first_collider = arena_format(&host->memory, "%s", mesh.first_collider);
        if (chosen.name) name_after_file(host, chosen.name);
    }
    arena_free(&scratch);
    return host ? unless_out_of_memory(host, error) : NULL;
}

midori_host *midori_host_convert(const midori_host *host, const midori_recipe *recipe,
                                 midori_error *error)
{
    static const double metres[] = {[UNITS_METRES] = 1.0,
                                    [UNITS_CENTIMETRES] = 0.01,
                                    [UNITS_MILLIMETRES] = 0.001,
                                    [UNITS_INCHES] = 0.0254,
                                    [UNITS_FEET] = 0.3048};
    if (!recipe || !recipe_host_axes(recipe) || !host)
        return FAIL_NULL(error, MIDORI_ERROR_ARGUMENT, "", "it needs a host and a plant's recipe");
    const host_axes axes = host_axes_for(host, recipe_host_axes(recipe));
    const triangle_mesh *m = &host->surface.mesh;
    host_source from = {.floats = (const float *)m->positions,
                        .indices = m->corners,
                        .vertex_count = m->vertex_count,
                        .corner_count = 3 * m->triangle_count,
                        .metres = metres[axes.units] / metres[host->axes.units],
                        .quarter_turn = (axes.up == UP_Z) - (host->axes.up == UP_Z)};
    memcpy(from.origin, host->info.origin, sizeof from.origin);
    midori_host *made = make_host(&from, error);
    if (!made) return NULL;
    made->axes = axes;
    made->is_builtin = host->is_builtin;
    made->name = arena_format(&made->memory, "%s", host->name);
    made->collider_count = host->collider_count;
    if (host->collider_count)
        made->first_collider = arena_format(&made->memory, "%s", host->first_collider);
    return unless_out_of_memory(made, error);
}

static midori_host *builtin_obstacle(const char *name, midori_error *error)
{
    midori_host *host = midori_host_builtin(name, error);
    if (!host && error && error->kind == MIDORI_ERROR_ARGUMENT)
        error_set(error, MIDORI_ERROR_ARGUMENT, "obstacle",
                  "\"%s\" is not built in; open it with midori_host_open, and give it as the "
                  "asset's host",
                  name);
    return host;
}

const midori_host *host_for(const midori_recipe *recipe, const midori_host *given,
                            midori_host **made, midori_error *error)
{
    if (!given && recipe->shaping)
        return *made = builtin_obstacle(recipe->shaping->obstacle.file, error);
    if (!given) return *made = midori_host_builtin("sphere", error);
    host_axes wanted = host_axes_for(given, recipe_host_axes(recipe));
    if (wanted.units == given->axes.units && wanted.up == given->axes.up) return given;
    return *made = midori_host_convert(given, recipe, error);
}

const midori_host_info *midori_host_get_info(const midori_host *host)
{
    return &host->info;
}

bool midori_host_mesh(const midori_host *host, void (*take)(void *user, const midori_level *mesh),
                      void *user, midori_error *error)
{
    if (!host || !take) return FAIL(error, MIDORI_ERROR_ARGUMENT, "", "an argument is NULL");
    arena scratch = {0};
    shaded_mesh shaded;
    bool ok = surface_shade(&shaded, &host->surface, &scratch);
    if (ok)
        take(user, &(midori_level){.name = "Host",
                                   .vertex_count = shaded.mesh.vertex_count,
                                   .index_count = 3 * shaded.mesh.triangle_count,
                                   .positions = (const float *)shaded.mesh.positions,
                                   .normals = (const float *)shaded.normals,
                                   .indices = shaded.mesh.corners});
    arena_free(&scratch);
    return ok || fail_out_of_memory(error);
}

static bool is_finite(vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

bool midori_host_raycast(const midori_host *host, const float origin[3], const float direction[3],
                         float position[3], float normal[3])
{
    vec3 from = v3_load(origin);
    /* Dividing by the largest component first keeps the squares from overflowing or vanishing. */
    float largest = max_f(fabsf(direction[0]), max_f(fabsf(direction[1]), fabsf(direction[2])));
    vec3 along = v3(direction[0] / largest, direction[1] / largest, direction[2] / largest);
    surface_hit hit;
    if (!is_finite(from) || !is_finite(along) ||
        !surface_ray(&host->surface, from, v3_unit(along), INFINITY, &hit)) {
        return false;
    }
    if (v3_dot(hit.normal, along) > 0.0f) hit.normal = v3_scale(hit.normal, -1.0f);
    if (position) memcpy(position, &hit.position, sizeof hit.position);
    if (normal) memcpy(normal, &hit.normal, sizeof hit.normal);
    return true;
}

void midori_host_destroy(midori_host *host)
{
    if (!host) return;
    arena_free(&host->memory);
    heap_free(host);
}
