/* What is true of every asset, whatever its recipe. */
#pragma once

#include "midori.h"

/* A part far smaller than its distance from the origin, such as a micron of leaf on a kilometre
 * of trunk, has no area in floats. Only recipes of such sizes are allowed slivers. */
typedef enum sliver_rule { SLIVERS_REFUSED, SLIVERS_ALLOWED } sliver_rule;

typedef struct verdict {
    char fault[256]; /* the first that was found, or empty */
} verdict;

verdict check_invariants(const midori_asset *asset, sliver_rule slivers);
