/* Groups points into compact clusters of about equal count. */
#pragma once

#include "base/arena.h"
#include "base/simd.h"

/* Each point is x, y, z and its own number. Reorders them so that cluster i is points
 * starts[i] to starts[i + 1], none empty. Needs 1 <= clusters <= count. */
void cluster_points(f32x4 *points, uint32_t count, uint32_t clusters, uint32_t *starts);

enum { MAX_REFINED_CLUSTERS = 128 };

/* Moves each point to the cluster whose mean is nearest, so that fewer clusters straddle a gap.
 * Does nothing to more than MAX_REFINED_CLUSTERS. False if memory runs out. */
bool cluster_refine(f32x4 *points, uint32_t clusters, uint32_t *starts, arena *scratch);
