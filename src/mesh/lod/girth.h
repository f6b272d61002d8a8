/* Keeps a leafless plant as full on its far levels as on its finest. */
#pragma once

#include "mesh/wood/wood.h"

/* Thickens the rings of `far` until it shows as much wood as `finest`. With `has_cards`, those
 * stand in for most of the stems that it has dropped. False if memory runs out. */
bool girth_match(wood_level *far, const wood_level *finest, float height, bool has_cards,
                 arena *scratch);
