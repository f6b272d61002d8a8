/* Capsules about the lower trunks, for whatever walks into a plant. */
#pragma once

#include "mesh/asset.h"
#include "plant/plant.h"

/* `gnarl` is the wood design's. False if memory runs out. */
bool colliders_fit(midori_asset *asset, const plant *p, float gnarl);
