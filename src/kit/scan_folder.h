#pragma once

#include "kit/design.h"

/* Fills in the images that `set` lacks from its folder, if it has one. `key` is the folder's. */
bool scan_folder_read(image_set *set, const char *key, const midori_kit_options *options,
                      arena *memory, midori_error *error);
