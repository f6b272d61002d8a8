/* Mesh files into triangles. */
#pragma once

#include "base/arena.h"
#include "midori.h"

/* Indices are in range, but there may be none, and positions may be anything. */
typedef struct raw_mesh {
    const float *positions;
    const uint32_t *indices;
    uint32_t vertex_count, index_count;
} raw_mesh;

/* The default scene of a GLB or glTF file, in world space. */
bool gltf_read(raw_mesh *mesh, arena *memory, const uint8_t *data, size_t size,
               const midori_host_options *options, midori_error *error);

/* Every face of an OBJ file. `text` has no byte order mark, and need not be terminated. */
bool obj_read(raw_mesh *mesh, arena *memory, const char *text, size_t size, midori_error *error);
