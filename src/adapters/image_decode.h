/* PNG and JPEG in, through stb_image. */
#pragma once

#include "base/arena.h"
#include "midori.h"

enum { MAX_IMAGE_SIDE = 8192 };

/* Sets the size, RGBA8 pixels and has_alpha of `image`. Checks the size before it allocates.
 * Fails with MIDORI_ERROR_INVALID and a cause such as "not a PNG or JPEG image". */
bool image_decode(const uint8_t *data, size_t size, midori_image *image, arena *memory,
                  midori_error *error);
