#include "mesh/wind/encoders.h"

static const struct {
    int uv_sets; /* with the first, which holds the texture's coordinates */
    bool (*encode)(const wind_pass *pass);
} encoders[] = {
    [WIND_UV] = {4, encode_uv_wind},
    [WIND_COLOR] = {2, encode_color_wind},
    [WIND_PIVOT_PAINTER] = {2, encode_pivot_painter},
    [WIND_BONES] = {1, encode_bones},
    [WIND_HINGES] = {6, encode_hinges},
    [WIND_GROUND_COVER] = {2, encode_ground_cover},
    [WIND_GROUND_RIGID] = {2, encode_rigid_ground},
};

const char *midori_wind_name(uint32_t index)
{
    static const char *const names[] = {"auto", "uv", "color", "pivot-painter", "bones"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

bool wind_encode_into(const wind_pass *pass, wind_layout layout, arena *memory)
{
    if (layout == WIND_AS_ASKED) {
        layout = (wind_layout)pass->asset->info.wind;
        if (pass->plant->support && layout != WIND_BONES) layout = WIND_HINGES;
    }
    assert(layout < COUNT_OF(encoders) && encoders[layout].encode);
    for (mesh *m = pass->levels; m < pass->levels + pass->level_count; m++) {
        for (int set = 1; set < encoders[layout].uv_sets; set++)
            m->uv[set] = ARENA_NEW(memory, float, 2 * ((size_t)m->vertex_count + 1));
    }
    return !memory->failed && encoders[layout].encode(pass);
}

bool wind_encode(const wind_pass *pass, wind_layout layout)
{
    return wind_encode_into(pass, layout, &pass->asset->memory);
}
