/* glTF 2.0. `level` is one midori_level.level, or MIDORI_ALL_LEVELS. */
#pragma once

#include "build/asset.h"

bool gltf_export_binary(const midori_asset *asset, uint32_t level, midori_buffer *glb,
                        midori_error *error);

bool gltf_export_pair(const midori_asset *asset, uint32_t level, const char *bin_name,
                      midori_buffer *text, midori_buffer *bin, midori_error *error);
