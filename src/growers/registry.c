#include "growers/registry.h"

extern const recipe_kind kind_species, kind_lsystem, kind_ivy;
const recipe_kind *const plant_kinds[] = {&kind_species, &kind_lsystem, &kind_ivy, NULL};

extern const struct tree_grower weber_penn_grower, rosette_grower, dichotomous_grower,
    steered_grower, simulated_grower, recursive_grower;
const struct tree_grower *const tree_growers[] = {&weber_penn_grower,
                                                  &rosette_grower,
                                                  &dichotomous_grower,
                                                  &steered_grower,
                                                  &simulated_grower,
                                                  &recursive_grower,
                                                  NULL};
