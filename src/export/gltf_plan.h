/* What goes into one glTF file and where, settled before any of it is written. */
#pragma once

#include "base/writer.h"
#include "build/asset.h"

#define GLTF_LEFT_OUT UINT32_MAX

/* One buffer view, and the accessor with the same index. */
typedef struct gltf_array {
    const char *attribute; /* "POSITION"; NULL for indices */
    bool per_instance;
    const void *data;
    uint32_t count, components; /* each component has 4 bytes */
    size_t offset;
} gltf_array;

/* Its arrays are in a row: positions first, indices last. */
typedef struct gltf_primitive {
    uint32_t material; /* in the file */
    uint32_t first_array, array_count;
    uint32_t first_vertex;
    float min[3], max[3];
} gltf_primitive;

/* One mesh, and the node with the same index. */
typedef struct gltf_mesh {
    const midori_level *level;
    const char *name;
    const gltf_primitive *primitives; /* one for each submesh */
    uint32_t first_instance_array, instance_array_count;
} gltf_mesh;

/* One image, and the texture with the same index. Its buffer view follows the arrays'. */
typedef struct gltf_image {
    const midori_image *source;
    midori_buffer encoded; /* only if the source has no PNG */
    const uint8_t *png;
    size_t size, offset;
} gltf_image;

typedef struct gltf_plan {
    arena memory;
    const midori_asset *asset;
    gltf_mesh *meshes;
    gltf_primitive *primitives;
    gltf_array *arrays;
    gltf_image *images;
    uint32_t mesh_count, primitive_count, array_count, image_count;
    uint32_t level_count;                 /* of the meshes: all but the host, which is last */
    uint32_t *material_slot, *image_slot; /* the asset's index to the file's, or GLTF_LEFT_OUT */
    size_t buffer_size;                   /* a multiple of 4 */
} gltf_plan;

/* Free the plan whether or not this succeeds. */
bool gltf_plan_make(gltf_plan *plan, const midori_asset *asset, uint32_t level,
                    midori_error *error);
void gltf_plan_free(gltf_plan *plan);

static inline size_t gltf_array_size(const gltf_array *array)
{
    return (size_t)4 * array->count * array->components;
}

/* The JSON: indented if the buffer has a `uri`, compact for a GLB's (NULL). */
void gltf_write_document(writer *out, const gltf_plan *plan, const char *uri);
