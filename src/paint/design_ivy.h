#pragma once

#include "paint/design.h"
#include "recipe/ivy.h"

/* The same for every host and scale. */
plant_design design_for_ivy(const ivy *v);
