/* The files under presets/, built into the library. */
#include "base/maths.h"
#include "midori.h"

static const midori_preset presets[] = {
#include "presets.inc"
    {0},
};

uint32_t midori_preset_count(void)
{
    return COUNT_OF(presets) - 1;
}

const midori_preset *midori_preset_at(uint32_t index)
{
    return index < midori_preset_count() ? &presets[index] : NULL;
}

const midori_preset *midori_preset_find(const char *name)
{
    for (const midori_preset *preset = presets; name && preset->name; preset++) {
        if (strcmp(preset->name, name) == 0) return preset;
    }
    return NULL;
}
