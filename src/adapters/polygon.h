// Faces of any number of corners into triangles.
#pragma once

#include "adapters/mesh_reader.h"

namespace mesh_reader
{

// Adds triangles that cover the face, which may be concave, and keep its winding. False if that
// would take more steps than are left of `effort`.
bool add_polygon(triangles &mesh, const uint32_t *corners, size_t count, int64_t &effort);

} // namespace mesh_reader
