#include "base/error.h"
#include "delivery/delivery.h"
#include "export/dynamic_wind.h"
#include "export/png/png.h"
#include "midori.h"

midori_export_options midori_default_export_options(void)
{
    return (midori_export_options){.level = MIDORI_ALL_LEVELS};
}

const char *midori_target_name(uint32_t index)
{
    return target_at(index) ? target_at(index)->name : NULL;
}

const char *midori_format_name(uint32_t index)
{
    return format_at(index) ? format_at(index)->name : NULL;
}

static bool check_options(const midori_export_options *options, midori_error *error)
{
    return target_check(options->target, error) &&
           ((unsigned)options->compression <= MIDORI_MESHOPT ||
            FAIL(error, MIDORI_ERROR_ARGUMENT, "compression", "is not a midori_compression"));
}

static bool require(const void *argument, const char *name, midori_error *error)
{
    return argument || FAIL(error, MIDORI_ERROR_ARGUMENT, name, "must not be NULL");
}

/* Emptied first, so that the caller may free it whatever happens. */
static bool clear_result(midori_buffer *result, const char *name, midori_error *error)
{
    if (result) *result = (midori_buffer){0};
    return require(result, name, error);
}

static bool export_model(const midori_asset *asset, const midori_export_options *options,
                         midori_format format, const char *sidecar_name, midori_buffer *files,
                         midori_error *error)
{
    midori_export_options o = options ? *options : midori_default_export_options();
    return require(asset, "asset", error) && check_options(&o, error) &&
           deliver_model(asset, &(arrangement){.level = o.level, .cell = ALL_CELLS}, format,
                         &(write_options){target_at(o.target), o.compression, sidecar_name}, files,
                         error);
}

bool midori_export_glb(const midori_asset *asset, const midori_export_options *options,
                       midori_buffer *glb, midori_error *error)
{
    return clear_result(glb, "glb", error) &&
           export_model(asset, options, MIDORI_FORMAT_GLB, NULL, glb, error);
}

bool midori_export_gltf(const midori_asset *asset, const midori_export_options *options,
                        const char *bin_name, midori_buffer *json, midori_buffer *bin,
                        midori_error *error)
{
    if (!clear_result(json, "json", error) || !clear_result(bin, "bin", error)) return false;
    if (!bin_name || !*bin_name) {
        return FAIL(error, MIDORI_ERROR_ARGUMENT, "bin_name", "must not be empty");
    }
    midori_buffer files[MAX_FORMAT_FILES];
    if (!export_model(asset, options, MIDORI_FORMAT_GLTF, bin_name, files, error)) return false;
    *json = files[0];
    *bin = files[1];
    return true;
}

bool midori_export_dynamic_wind(const midori_asset *asset, midori_buffer *json, midori_error *error)
{
    if (!clear_result(json, "json", error) || !require(asset, "asset", error)) return false;
    return asset->info.rig ? dynamic_wind_write(asset->info.rig, json, error)
                           : FAIL(error, MIDORI_ERROR_ARGUMENT, "asset",
                                  "has no rig, since its wind is not MIDORI_WIND_BONES");
}

bool midori_export_png(const midori_image *image, midori_buffer *png, midori_error *error)
{
    return clear_result(png, "png", error) && require(image, "image", error) &&
           png_encode(image, png, error);
}

midori_delivery_options midori_default_delivery_options(void)
{
    return (midori_delivery_options){
        .file = midori_default_export_options(), .name = "plant", .shared_maps = true};
}

midori_delivery *midori_delivery_create(const midori_asset *asset,
                                        const midori_delivery_options *options, midori_error *error)
{
    midori_delivery_options o = options ? *options : midori_default_delivery_options();
    if (!require(asset, "asset", error) || !require(o.name, "name", error) ||
        !check_options(&o.file, error))
        return NULL;
    if (!o.format) o.format = o.as_gltf ? MIDORI_FORMAT_GLTF : MIDORI_FORMAT_GLB;
    const export_format *format = format_at(o.format);
    if (!format || !format->write)
        return FAIL_NULL(error, MIDORI_ERROR_ARGUMENT, "format", "is not a format for models");
    if (o.file.compression && !format->is_gltf)
        return FAIL_NULL(error, MIDORI_ERROR_ARGUMENT, "compression", "is only for glTF");
    if (o.file.level == MIDORI_ALL_LEVELS &&
        format_groups_in_vain(format, target_at(o.file.target)))
        o.file.level = asset->levels->level;
    return delivery_create(asset, o, o.format, error);
}

const midori_delivery_info *midori_delivery_get_info(const midori_delivery *delivery)
{
    return delivery ? &delivery->info : NULL;
}

bool midori_plants_manifest(const char *set_name, midori_target target, const char *const *entries,
                            uint32_t count, midori_buffer *json, midori_error *error)
{
    bool ok = clear_result(json, "json", error) && require(set_name, "set_name", error) &&
              require(entries, "entries", error) && target_check(target, error);
    for (uint32_t i = 0; ok && i < count; i++) ok = require(entries[i], "entries", error);
    return ok && delivery_write_manifest(set_name, target, entries, count, json, error);
}
