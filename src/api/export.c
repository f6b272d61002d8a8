#include "base/error.h"
#include "export/gltf.h"
#include "export/png.h"
#include "midori.h"

midori_export_options midori_default_export_options(void)
{
    return (midori_export_options){.level = MIDORI_ALL_LEVELS};
}

static uint32_t level_of(const midori_export_options *options)
{
    return options ? options->level : MIDORI_ALL_LEVELS;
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

bool midori_export_glb(const midori_asset *asset, const midori_export_options *options,
                       midori_buffer *glb, midori_error *error)
{
    return clear_result(glb, "glb", error) && require(asset, "asset", error) &&
           gltf_export_binary(asset, level_of(options), glb, error);
}

bool midori_export_gltf(const midori_asset *asset, const midori_export_options *options,
                        const char *bin_name, midori_buffer *json, midori_buffer *bin,
                        midori_error *error)
{
    if (!clear_result(json, "json", error) || !clear_result(bin, "bin", error)) return false;
    if (!bin_name || !*bin_name) {
        return FAIL(error, MIDORI_ERROR_ARGUMENT, "bin_name", "must not be empty");
    }
    return require(asset, "asset", error) &&
           gltf_export_pair(asset, level_of(options), bin_name, json, bin, error);
}

bool midori_export_png(const midori_image *image, midori_buffer *png, midori_error *error)
{
    return clear_result(png, "png", error) && require(image, "image", error) &&
           png_encode(image, png, error);
}
