#pragma once

#include "api/recipe.h"
#include "paint/kit.h"

struct midori_kit {
    arena memory; /* holds this struct too */
    const midori_recipe *recipe;
    kit kit;
    midori_buffer pngs[KIT_IMAGE_COUNT];
};
