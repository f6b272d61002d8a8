#pragma once

#include "plant/plant.h"

enum { KNOT_NODES = 4, MAX_KNOTS = 128 };

/* Adds knots and the scars of lost limbs to the thick wood of the mesher's own copy of a plant.
 * `gnarl` sets how many. False if memory runs out. */
bool add_knots(plant *p, float gnarl, float height, arena *memory);
