/* Unlit orthographic pictures of a level, to compare it with the finest one. */
#pragma once

#include "midori.h"

/* Against the asset's first level. */
typedef struct likeness {
    float coverage;     /* covered area, from the sides */
    float top_coverage; /* and from above */
    float outline;      /* overlap on a coarse grid; 1 is the same outline and density */
    float top_outline;  /* the same from above */
    float slivers;      /* share of the covered pixels that only faces seen nearly edge-on cover */
    float color_shift;  /* of the mean colour, relative */
    float far_coverage; /* area left in a small picture drawn from mips, over its own up close */
    float overdraw;     /* fragments for each covered pixel */
} likeness;

/* Fills one entry for each level. */
void measure_likeness(const midori_asset *asset, likeness *levels);

/* Against another asset's first level. It fills in only coverage, outline and color_shift. */
likeness compare_finest_levels(const midori_asset *model, const midori_asset *asset);
