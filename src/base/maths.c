#include "base/maths.h"

const float unit_limits[2] = {0.0f, 1.0f};
