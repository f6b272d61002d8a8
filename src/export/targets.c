#include "export/targets.h"

#include "base/error.h"
#include "base/maths.h"

static const char *name_for_unreal(const char *stem, const char *first_node, uint32_t index,
                                   arena *memory)
{
    (void)stem;
    return arena_format(memory, "UCX_%s_%02u", first_node, index);
}

static const char *name_for_godot(const char *stem, const char *first_node, uint32_t index,
                                  arena *memory)
{
    (void)first_node;
    return arena_format(memory, "%s_Trunk%u-convcolonly", stem, index);
}

static const export_target targets[] = {
    [MIDORI_TARGET_GENERIC] = {"generic", LEVELS_CHAINED, .default_wind = MIDORI_WIND_AUTO},
    [MIDORI_TARGET_UNITY] = {"unity", LEVELS_SIDE_BY_SIDE, .separate_maps = true, .mask_maps = true,
                             .twigs_as_nodes = true, .has_manifest = true,
                             .reads_level_groups = true, .in_package = MIDORI_TARGET_UNITY,
                             .default_wind = MIDORI_WIND_UV},
    [MIDORI_TARGET_UNREAL] = {"unreal", LEVELS_IN_OWN_FILES, name_for_unreal, .separate_maps = true,
                              .green_down = true, .dynamic_wind = true, .twigs_as_nodes = true,
                              .has_manifest = true, .reads_level_groups = true,
                              .default_wind = MIDORI_WIND_PIVOT_PAINTER},
    [MIDORI_TARGET_GODOT] = {"godot", LEVELS_SIDE_BY_SIDE, name_for_godot, .separate_maps = true,
                             .twigs_as_nodes = true, .has_manifest = true,
                             .in_package = MIDORI_TARGET_GODOT, .default_wind = MIDORI_WIND_UV},
    [MIDORI_TARGET_BLENDER] = {"blender", LEVELS_SIDE_BY_SIDE, .has_manifest = true,
                               .srgb_fbx_colors = true, .default_wind = MIDORI_WIND_UV,
                               .finest_level_only = true},
    [MIDORI_TARGET_WEB] = {"web", LEVELS_SIDE_BY_SIDE, .has_manifest = true,
                           .reads_compression = true, .in_package = MIDORI_TARGET_WEB,
                           .default_wind = MIDORI_WIND_UV},
};

const export_target *target_at(uint32_t target)
{
    return target < COUNT_OF(targets) ? &targets[target] : NULL;
}

bool target_check(midori_target target, midori_error *error)
{
    return target_at(target) ||
           FAIL(error, MIDORI_ERROR_ARGUMENT, "target", "is not a midori_target");
}
