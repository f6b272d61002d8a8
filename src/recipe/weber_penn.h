/* [weber_penn]: the whole model of Weber and Penn (SIGGRAPH 1995), as Arbaro files give it. */
#pragma once

#include <stdbool.h>

typedef struct weber_penn_model {
    bool present; /* it then replaces the skeleton and the leaves' count, size and placement */
    float scale;
    float leaf_scale, leaf_scale_x, leaf_quality;
} weber_penn_model;
