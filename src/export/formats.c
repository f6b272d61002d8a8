#include "export/formats.h"

#include "adapters/text/unicode.h"
#include "base/error.h"
#include "base/words.h"
#include "export/fbx/fbx.h"
#include "export/gltf/gltf.h"
#include "export/obj/obj.h"
#include "export/usd/usd.h"

static const export_format formats[] = {
    [MIDORI_FORMAT_AUTO] = {.name = "auto"},
    [MIDORI_FORMAT_GLB] = {"glb", ".glb", .is_gltf = true, .write = gltf_write},
    [MIDORI_FORMAT_GLTF] = {"gltf", ".gltf", ".bin", .is_gltf = true, .write = gltf_write},
    [MIDORI_FORMAT_SVG] = {"svg", ".svg", .kind = "lsystem", .override = "flat=true"},
    [MIDORI_FORMAT_FBX] = {"fbx", ".fbx", .contents = HOLDS_LEVEL_GROUPS, .raw_normals = true,
                           .write = fbx_write},
    [MIDORI_FORMAT_USDA] = {"usda", ".usda", .other_extension = ".usd",
                            .contents = HOLDS_LEVEL_GROUPS, .separate_maps = true,
                            .write = usda_write},
    [MIDORI_FORMAT_USDZ] = {"usdz", ".usdz", .contents = HOLDS_LEVEL_GROUPS, .write = usdz_write},
    [MIDORI_FORMAT_OBJ] = {"obj", ".obj", ".mtl", .contents = HOLDS_ONE_LEVEL,
                           .separate_maps = true, .raw_normals = true, .write = obj_write},
};

const export_format *format_at(uint32_t format)
{
    return format < COUNT_OF(formats) ? &formats[format] : NULL;
}

midori_format format_of_extension(const char *extension)
{
    for (uint32_t i = MIDORI_FORMAT_GLB; i < COUNT_OF(formats); i++) {
        const char *other = formats[i].other_extension;
        if (same_in_any_case(extension, formats[i].extension) ||
            (other && same_in_any_case(extension, other)))
            return (midori_format)i;
    }
    return MIDORI_FORMAT_AUTO;
}

bool format_splits_levels(const export_format *format, const export_target *target, uint32_t level)
{
    if (format->contents == HOLDS_ONE_LEVEL) return level == MIDORI_ALL_LEVELS;
    return format->contents == HOLDS_WHAT_TARGET_TAKES && target->levels == LEVELS_IN_OWN_FILES;
}

bool format_groups_in_vain(const export_format *format, const export_target *target)
{
    return format->contents == HOLDS_LEVEL_GROUPS && !target->reads_level_groups;
}

bool format_prefers_finest(const export_format *format, const export_target *target)
{
    return target->finest_level_only || format->contents == HOLDS_ONE_LEVEL ||
           format_groups_in_vain(format, target);
}

bool format_check_name(const export_format *format, const char *name, const char *field,
                       midori_error *error)
{
    if (format->is_gltf) return true;
    bool is_plain = text_is_utf8(name) && !strchr(name, '\\');
    for (const char *at = name; is_plain && *at;) {
        uint32_t code = 0;
        at += utf8_read(at, &code);
        is_plain = code >= ' ' && !(code >= 0x7F && code <= 0x9F);
    }
    return is_plain || FAIL(error, MIDORI_ERROR_ARGUMENT, field,
                            "needs a name in UTF-8, without \\ or control characters, since the "
                            "%s file names other files after it",
                            format->extension);
}

static void add_colliders(scene *s, const export_format *format, const export_target *target)
{
    if (format->contents == HOLDS_ONE_LEVEL || !target->name_collider) return;
    for (uint32_t i = 0; i < s->collider_count && !s->memory.failed; i++)
        scene_add_collider_mesh(s, target->name_collider(s->stem, s->nodes->name, i, &s->memory),
                                &s->colliders[i]);
}

bool export_scene(scene *s, midori_format format, const write_options *options,
                  midori_buffer *files, midori_error *error)
{
    const write_options generic = {.target = target_at(MIDORI_TARGET_GENERIC)};
    if (!options) options = &generic;
    add_colliders(s, &formats[format], options->target);
    if (!s->memory.failed) scene_drop_unused(s);
    bool ok = s->memory.failed ? fail_out_of_memory(error)
                               : formats[format].write(s, options, files, error);
    scene_free(s);
    return ok;
}
