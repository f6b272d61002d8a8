/* Packs rectangles into the unit square, as large as they will go. */
#pragma once

#include "base/vec.h"

enum { MAX_PACKED = 192 };

typedef struct uv_rect {
    float u, v, width, height;
} uv_rect;

/* Each rectangle comes in with its width and height in any one unit, and leaves placed. Their
 * edges lie on a grid of 1/256, and each has a margin of one step to itself. */
void pack_rects(uv_rect *rects, uint32_t count);

/* Grows packed rectangles into the room that is left, each side by a factor of `most` at most. The
 * first have first pick. They do not keep their proportions. */
void pack_spread(uv_rect *rects, uint32_t count, float most);

#define PACK_MARGIN (1.0f / 256.0f)
