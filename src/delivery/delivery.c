#include "delivery/delivery.h"

#include "base/error.h"
#include "export/dynamic_wind.h"
#include "export/exr/exr.h"
#include "export/png/png.h"

#include <assert.h>

/* Where the next file's bytes go. */
static midori_buffer *next_buffer(const midori_delivery *d)
{
    assert(d->info.file_count < d->buffer_count);
    return &d->buffers[d->info.file_count];
}

static bool add_file(midori_delivery *d, const char *path)
{
    const midori_buffer *bytes = next_buffer(d);
    d->files[d->info.file_count++] = (midori_file){path, bytes->data, bytes->size};
    return true;
}

bool deliver_model(const midori_asset *asset, const arrangement *part, midori_format format,
                   const write_options *options, midori_buffer *files, midori_error *error)
{
    scene s = arrange_plant(asset, part);
    if (s.memory.failed || (s.node_count && s.nodes->lod.is_level))
        return export_scene(&s, format, options, files, error);
    scene_free(&s);
    return part->level == MIDORI_ALL_LEVELS
               ? FAIL(error, MIDORI_ERROR_INVALID, "lod", "no level has a triangle to export")
               : FAIL(error, MIDORI_ERROR_ARGUMENT, "", "LOD level %u not available", part->level);
}

/* `suffix` ends its name. Returns its path, or NULL. */
static const char *add_model(midori_delivery *d, const arrangement *part, const char *suffix,
                             midori_error *error)
{
    const midori_delivery_options *o = &d->options;
    const char *path = arena_format(&d->memory, "%s%s%s", o->name, suffix, o->extension),
               *sidecar = format_at(d->format)->sidecar_extension;
    if (sidecar) sidecar = arena_format(&d->memory, "%s%s%s", o->name, suffix, sidecar);
    const write_options options = {d->target, o->file.compression, sidecar};
    bool ok = (!d->memory.failed || fail_out_of_memory(error)) &&
              deliver_model(d->asset, part, d->format, &options, next_buffer(d), error) &&
              add_file(d, path) && (!sidecar || add_file(d, sidecar));
    return ok ? path : NULL;
}

/* Where the target would not flip a normal map's green itself, a model names the flipped copy. */
static const char *const *paths_for_models(midori_delivery *d)
{
    const midori_asset *asset = d->asset;
    if (!d->part.image_paths || !format_at(d->format)->raw_normals) return d->part.image_paths;
    const char **paths = ARENA_NEW(&d->memory, const char *, asset->info.image_count);
    for (uint32_t i = 0; paths && i < asset->info.image_count; i++) {
        bool is_flipped = asset->images[i].is_normal_map && d->repacked_paths[i];
        paths[i] = is_flipped ? d->repacked_paths[i] : d->part.image_paths[i];
    }
    return paths;
}

static bool add_models(midori_delivery *d, midori_error *error)
{
    const scene *s = &d->levels;
    arrangement part = d->part;
    part.only_levels = false;
    part.image_paths = paths_for_models(d);
    if (!format_splits_levels(format_at(d->format), d->target, part.level) || !s->node_count) {
        const char *path = add_model(d, &part, "", error);
        for (uint32_t i = 0; i < s->node_count; i++) d->level_paths[i] = path;
        return path;
    }
    /* Each file is named as its node is. The first also has the host and the colliders. */
    for (uint32_t i = 0; i < s->node_count && !s->nodes[i].twig; i++, part.only_levels = true) {
        part.level = s->nodes[i].lod.number;
        part.cell = s->nodes[i].lod.chain;
        d->level_paths[i] = add_model(d, &part, s->nodes[i].name + strlen(s->stem), error);
        if (!d->level_paths[i]) return false;
    }
    return true;
}

static bool draws_image(const midori_delivery *d, uint32_t image)
{
    for (uint32_t i = 0; i < d->asset->info.material_count; i++) {
        for (int map = 0; map < MAP_COUNT; map++) {
            if (d->asset->materials[i].maps[map] == image && scene_draws_material(&d->levels, i))
                return true;
        }
    }
    return false;
}

static bool is_orm_map(const midori_asset *asset, uint32_t image)
{
    for (uint32_t i = 0; i < asset->info.material_count; i++) {
        if (asset->materials[i].maps[MAP_ORM] == image) return true;
    }
    return false;
}

static const char *map_path(midori_delivery *d, bool shared, const char *map, const char *ending)
{
    return arena_format(&d->memory, "%s_textures/%s_%s%s", d->options.set_name,
                        shared ? d->options.set_name : d->options.name, map, ending);
}

static bool is_in_atlas(const midori_asset *asset, uint32_t image)
{
    for (int map = 0; asset->atlas.name && map < MAP_COUNT; map++) {
        if (asset->atlas.images[map] == image) return true;
    }
    return false;
}

static const char *image_path(midori_delivery *d, uint32_t image, const char *ending)
{
    const midori_asset *asset = d->asset;
    const char *map = asset->images[image].name;
    return is_in_atlas(asset, image) ? arena_format(&d->memory, ATLAS_FOLDER "/%s%s", map, ending)
                                     : map_path(d, image < asset->shared_images, map, ending);
}

static void name_maps(midori_delivery *d)
{
    const midori_asset *asset = d->asset;
    if (asset->info.pivots) {
        d->part.pivot_paths[PIVOT_POSITIONS] = map_path(d, false, "pivot_position", ".exr");
        d->part.pivot_paths[PIVOT_X_VECTORS] = map_path(d, false, "x_vector", ".png");
    }
    if (asset->info.rig && d->target->dynamic_wind)
        d->wind_path = map_path(d, false, "dynamic_wind", ".json");
    const export_format *format = format_at(d->format);
    bool separate = d->options.separate_maps || d->target->separate_maps || format->separate_maps ||
                    asset->atlas.name;
    d->part.impostor_by_path = !format->is_gltf;
    if (asset->impostor && (separate || d->part.impostor_by_path)) {
        const char **far = d->part.impostor_paths;
        far[IMPOSTOR_ALBEDO] = map_path(d, false, asset->impostor->albedo->name, ".png");
        far[IMPOSTOR_NORMAL] = map_path(d, false, asset->impostor->normal->name, ".png");
    }
    if (!separate) return;
    const char **paths = ARENA_ZERO(&d->memory, const char *, asset->info.image_count);
    d->part.image_paths = paths;
    d->repacked_paths = ARENA_ZERO(&d->memory, const char *, asset->info.image_count);
    for (uint32_t i = 0; i < asset->info.image_count && !d->memory.failed; i++) {
        const midori_image *image = &asset->images[i];
        paths[i] = image_path(d, i, ".png");
        if (image->is_normal_map && d->target->green_down)
            d->repacked_paths[i] = image_path(d, i, "_yminus.png");
        if (d->target->mask_maps && is_orm_map(asset, i))
            d->repacked_paths[i] = image_path(d, i, "_mask.png");
    }
}

bool delivery_add_png(midori_delivery *d, const char *path, midori_image image, midori_error *error)
{
    if (!png_attach(&image, next_buffer(d), error)) return false;
    d->files[d->info.file_count++] = (midori_file){path, image.png, image.png_size};
    return true;
}

static bool add_pivots(midori_delivery *d, const midori_pivots *p, midori_error *error)
{
    const midori_image x_vectors = {NULL, p->width, p->height, p->x_vectors, .has_alpha = true};
    return exr_encode(p->positions, p->width, p->height, next_buffer(d), error) &&
           add_file(d, d->part.pivot_paths[PIVOT_POSITIONS]) &&
           delivery_add_png(d, d->part.pivot_paths[PIVOT_X_VECTORS], x_vectors, error);
}

static bool add_impostor(midori_delivery *d, midori_error *error)
{
    const char *const *paths = d->part.impostor_paths;
    return !paths[IMPOSTOR_ALBEDO] ||
           (delivery_add_png(d, paths[IMPOSTOR_ALBEDO], *d->asset->impostor->albedo, error) &&
            delivery_add_png(d, paths[IMPOSTOR_NORMAL], *d->asset->impostor->normal, error));
}

static bool add_maps(midori_delivery *d, midori_error *error)
{
    const midori_asset *asset = d->asset;
    for (uint32_t i = 0; d->part.image_paths && i < asset->info.image_count; i++) {
        /* Another variant may draw a shared map that this one does not. */
        if (i < asset->shared_images ? !d->options.shared_maps : !draws_image(d, i)) continue;
        if (is_in_atlas(asset, i) && !asset->atlas.is_delivered) continue;
        if (!delivery_add_png(d, d->part.image_paths[i], asset->images[i], error)) return false;
        if (!d->repacked_paths[i]) continue;
        png_packing packing = asset->images[i].is_normal_map ? PACK_GREEN_DOWN : PACK_UNITY_MASK;
        if (!png_encode_repacked(asset->images[i], packing, next_buffer(d), error)) return false;
        add_file(d, d->repacked_paths[i]);
    }
    if (d->wind_path)
        return dynamic_wind_write(asset->info.rig, next_buffer(d), error) &&
               add_file(d, d->wind_path);
    return !asset->info.pivots || add_pivots(d, asset->info.pivots, error);
}

bool delivery_make_room(midori_delivery *d, uint32_t files)
{
    d->info.files = d->files = ARENA_NEW(&d->memory, midori_file, files);
    d->buffers = ARENA_ZERO(&d->memory, midori_buffer, files);
    d->buffer_count = d->buffers ? files : 0;
    return !d->memory.failed;
}

static bool check_names(const midori_delivery *d, midori_error *error)
{
    const arrangement *part = &d->part;
    const export_format *format = format_at(d->format);
    bool names_files = part->image_paths || *part->pivot_paths || *part->impostor_paths;
    return !names_files || (format_check_name(format, d->options.name, "name", error) &&
                            format_check_name(format, d->options.set_name, "set_name", error));
}

static bool make_files(midori_delivery *d, midori_error *error)
{
    const midori_asset_info *info = &d->asset->info;
    d->target = target_at(d->options.file.target);
    if (!d->options.extension) d->options.extension = format_at(d->format)->extension;
    d->part = (arrangement){d->options.file.level, ALL_CELLS, .only_levels = true};
    uint32_t room = MAX_FORMAT_FILES * (info->level_count + info->image_count + 1) + PIVOT_FILES +
                    IMPOSTOR_FILES + 1;
    if (!delivery_make_room(d, room)) return fail_out_of_memory(error);
    name_maps(d);
    d->levels = arrange_plant(d->asset, &d->part);
    /* An assembly's twigs are nodes too. */
    d->level_paths = ARENA_ZERO(&d->memory, const char *, d->levels.node_count);
    if (d->memory.failed || d->levels.memory.failed) return fail_out_of_memory(error);
    if (!check_names(d, error) || !add_models(d, error) || !add_maps(d, error) ||
        !add_impostor(d, error))
        return false;
    if (!d->target->has_manifest) return true;
    if (!delivery_write_entry(d, next_buffer(d), error)) return false;
    d->info.entry = (const char *)next_buffer(d)->data;
    return true;
}

midori_delivery *delivery_new(midori_format format, midori_error *error)
{
    arena memory = {0};
    midori_delivery *d = ARENA_NEW(&memory, midori_delivery, 1);
    if (!d) return NULL_OUT_OF_MEMORY(error);
    *d = (midori_delivery){.memory = memory, .format = format};
    return d;
}

midori_delivery *delivery_create(const midori_asset *asset, midori_delivery_options options,
                                 midori_format format, midori_error *error)
{
    if (!options.set_name) options.set_name = options.name;
    midori_delivery *d = delivery_new(format, error);
    if (!d) return NULL;
    d->asset = asset;
    d->options = options;
    if (make_files(d, error)) return d;
    midori_delivery_destroy(d);
    return NULL;
}

void midori_delivery_destroy(midori_delivery *delivery)
{
    if (!delivery) return;
    for (uint32_t i = 0; i < delivery->buffer_count; i++) midori_buffer_free(&delivery->buffers[i]);
    scene_free(&delivery->levels);
    arena memory = delivery->memory;
    arena_free(&memory);
}
