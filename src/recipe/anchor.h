#pragma once

#include "base/vec.h"

/* Where a stem lies in its plant, by which it is found again when the plant changes. */
typedef struct stem_anchor {
    vec3 position;  /* of its middle, over the plant's height */
    vec3 direction; /* from its foot to its tip */
    uint32_t level;
} stem_anchor;
