/* The light that comes through leaves to whoever is below them. */
#pragma once

#include "mesh/foliage/cards.h"

#define UNDERSIDE_GLOW 0.55f   /* of a level face's colour; the rest keeps its shade */
#define UNDERSIDE_SKYWARD 0.7f /* added to its normal */

/* Sines of a face's slope. An upright one is seen from afar, where shade gives a crown its form. */
#define UNDERSIDE_UPRIGHT 0.3f
#define UNDERSIDE_LEVEL 0.8f

typedef struct underside {
    vec3 glow;
    float thinness; /* 0 if no light comes through */
} underside;

underside underside_of(const kit *k, uint32_t prototype);

/* Lets light through the faces that look down. The vertices from `first_vertex` on are fronts, and
 * then as many backs. */
void foliage_light_undersides(mesh *m, uint32_t first_vertex, underside u);
