#pragma once

#include "base/arena.h"
#include "recipe/species.h"

struct midori_recipe {
    arena memory; /* holds this struct too */
    species species;
};
