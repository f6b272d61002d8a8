#pragma once

#include "api/recipe.h"
#include "paint/kit.h"

struct midori_kit {
    arena memory; /* holds this struct too */
    const midori_recipe *recipe;
    kit kit;
    const char *note; /* for every asset; may be NULL */
    midori_buffer pngs[KIT_IMAGE_COUNT];
};
