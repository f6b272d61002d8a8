/* The last pass of painting a leaf: its drawn veins become colour and relief. */
#pragma once

#include "base/random.h"
#include "geometry/texture.h"
#include "texture/leaf/shapes.h"
#include "texture/leaf/variant.h"

/* What a drawn texel's lanes hold. The first three are 1 on a vein, at the bottom of its groove and
 * on the margin. The last is the change of coverage from the texel to the left. */
enum { LANE_VEIN, LANE_GROOVE, LANE_RIM, LANE_COVERAGE };

typedef struct blade {
    texture_mip drawn;
    vec2 pixel; /* its size, in hundredths of the leaf's length */
    const leaf_form *form;
    picture_variant variant;
    random_key key;
    vec3 color; /* linear: the mean that it will have */
} blade;

/* Colours the drawn texels in place, as `out`. `relief` may be NULL. */
bool blade_finish(texture *out, texture *relief, const blade *b, arena *memory);
