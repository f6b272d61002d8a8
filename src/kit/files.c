/* Reads an artist's images, and makes them fit the meshes. Geometry never reads pixels, so it is
 * the image that is adapted to the UVs. */
#include "kit/files.h"

#include "adapters/image/image_decode.h"
#include "base/error.h"
#include "texture/bark/relief.h"

typedef struct file_reader {
    kit_files *files;
    const plant_design *design;
    const midori_kit_options *options;
    arena *memory;
    midori_error error; /* names every image that is wrong */
} file_reader;

/* Drops alpha, and repeats an oblong tile into a square, so that its texels stay square. */
static bool fit_bark(midori_image *image, arena *memory)
{
    if (!image->pixels) return true;
    size_t width = image->width, height = image->height;
    size_t across = max_u((uint32_t)((height + width / 2) / width), 1),
           down = max_u((uint32_t)((width + height / 2) / height), 1);
    if (!image->has_alpha && across == 1 && down == 1) return true;

    uint8_t *pixels = arena_push(memory, width * across * height * down, 4), *to = pixels;
    if (!pixels) return false;
    for (size_t y = 0; y < height * down; y++) {
        for (size_t x = 0; x < width * across; x++, to += 4) {
            memcpy(to, image->pixels + 4 * (y % height * width + x % width), 3);
            to[3] = 255;
        }
    }
    *image = (midori_image){
        .width = (uint32_t)(width * across), .height = (uint32_t)(height * down), .pixels = pixels};
    return true;
}

/* Pads an oblong image into a square, with its foot still at the bottom middle. */
static bool fit_leaf(midori_image *image, arena *memory)
{
    if (image->width == image->height) return true;
    size_t width = image->width, height = image->height, side = max_u(image->width, image->height);
    uint8_t *pixels = arena_push_zero(memory, side * side, 4);
    if (!pixels) return false;
    for (size_t y = 0; y < height; y++) {
        memcpy(pixels + 4 * ((side - height + y) * side + (side - width) / 2),
               image->pixels + 4 * y * width, 4 * width);
    }
    *image = (midori_image){
        .width = (uint32_t)side, .height = (uint32_t)side, .pixels = pixels, .has_alpha = true};
    return true;
}

/* The alpha that a tenth of the leaf reaches. Texels under an eighth of the greatest alpha are
 * background.
 */
static uint32_t body_alpha(const midori_image *image)
{
    size_t counts[256] = {0}, body = 0, above = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        counts[image->pixels[4 * i + 3]]++;
    uint32_t alpha = 255;
    while (alpha && !counts[alpha]) alpha--;
    for (uint32_t a = alpha / 8 + 1; a <= alpha; a++) body += counts[a];
    while (alpha && 10 * (above += counts[alpha]) < body) alpha--;
    return alpha;
}

/* Makes a leaf that was saved see-through opaque, since cards are cut out, never blended. */
static bool make_opaque(midori_image *image, arena *memory)
{
    uint32_t full = image->has_alpha ? body_alpha(image) : 255;
    if (full == 0 || full == 255) return true;
    size_t size = (size_t)4 * image->width * image->height;
    uint8_t *pixels = arena_copy(memory, image->pixels, size, 1);
    if (!pixels) return false;
    for (size_t i = 3; i < size; i += 4) pixels[i] = (uint8_t)min_u(pixels[i] * 255u / full, 255);
    image->pixels = pixels;
    return true;
}

/* The share of texels that are at least half opaque. */
static float opaque_share(const midori_image *image)
{
    size_t count = (size_t)image->width * image->height, opaque = 0;
    for (size_t i = 0; i < count; i++) opaque += image->pixels[4 * i + 3] >= 128;
    return (float)((double)opaque / (double)count);
}

static bool take_relief(file_reader *r, midori_image *image, const char *path, const bitmap *b)
{
    normal_format format = r->design->wood.normal_format;
    if (format == NORMAL_MAP_AUTO) format = relief_format_of(b, path);
    if (!relief_from_file(image, b, format, r->memory)) return false;
    if (!relief_is_plausible(image))
        r->files->notes[r->files->note_count++] =
            "textures.bark_normal does not look like a tangent-space normal map, which is "
            "mostly blue; for relief from its brightness, set textures.bark_normal_format "
            "= \"height\"";
    return true;
}

bool kit_read_file(const midori_kit_options *o, const char *key, const char *path,
                   const uint8_t **data, size_t *size, midori_error *error)
{
    const char *reason = o->read_file ? "it cannot be read" : "no read_file callback was given";
    return (o->read_file && o->read_file(o->user, path, data, size, &reason)) ||
           FAIL(error, MIDORI_ERROR_IO, key, "\"%s\": %s", path, reason);
}

static bool read_image(file_reader *r, midori_image *image, map_kind map, const char *path,
                       const char *key, midori_error *error)
{
    const uint8_t *data = NULL;
    size_t size = 0;
    if (!kit_read_file(r->options, key, path, &data, &size, error)) return false;
    midori_error cause;
    bitmap b;
    if (!bitmap_read(&b, data, size, &cause))
        return FAIL(error, cause.kind, key, "\"%s\": %s", path, cause.message);
    bool ok = map == MAP_NORMAL ? take_relief(r, image, path, &b)
                                : image_from_bitmap(&b, map_formats[map].is_srgb, image, r->memory);
    bitmap_free(&b);
    return ok || fail_out_of_memory(error);
}

/* A failure is added to the reader's error, and the other images are still tried. */
static void try_image(file_reader *r, midori_image *image, map_kind map, const char *path,
                      const char *key)
{
    midori_error own, before = r->error;
    if (!path || !*path || read_image(r, image, map, path, key, &own)) return;
    r->error = own;
    if (before.kind)
        error_set(&r->error, before.kind, before.field, "%s; %s: %s", before.message, own.field,
                  own.message);
}

/* What may surprise the artist about this leaf image, or NULL. */
static const char *leaf_note(const midori_image *image, const organ_prototype *foliage)
{
    if (!image->pixels) return NULL;
    if (foliage->geometry.form == FORM_NONE)
        return "textures.leaf_albedo_alpha is not used: this plant has no leaves";
    float opaque = opaque_share(image);
    if (opaque == 0.0f) return "textures.leaf_albedo_alpha is clear all over, so no leaf will show";
    if (opaque < 1.0f) return NULL;
    return "textures.leaf_albedo_alpha has no clear pixel, so cards will be solid; give it an "
           "alpha channel";
}

bool kit_files_read(kit_files *files, const plant_design *design, const midori_kit_options *options,
                    arena *memory, midori_error *error)
{
    file_reader r = {files, design, options, memory, {0}};
    midori_image *bark = files->bark_as_read, *leaf = &files->leaf_as_read;
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        const char *key = arena_format(memory, "textures.bark_%s", map_formats[map].suffix);
        if (!key) return fail_out_of_memory(error);
        try_image(&r, &bark[map], map, design->wood.files[map], key);
    }
    try_image(&r, leaf, MAP_COLOR, design->leaf_file, "textures.leaf_albedo_alpha");
    if (r.error.kind && error) *error = r.error;
    if (r.error.kind) return false;

    bool needs_relief = bark[MAP_COLOR].pixels && !bark[MAP_NORMAL].pixels;
    bool ok = (!needs_relief || relief_from_colors(&bark[MAP_NORMAL], &bark[MAP_COLOR], memory)) &&
              make_opaque(leaf, memory);
    for (map_kind map = 0; ok && map < MAP_COUNT; map++) {
        files->bark[map] = bark[map];
        ok = fit_bark(&files->bark[map], memory);
    }
    const organ_prototype *foliage = &design->prototypes[design_foliage(design)];
    const char *note = leaf_note(leaf, foliage);
    if (note) files->notes[files->note_count++] = note;
    files->leaf = *leaf;
    return (ok && (foliage->painter.fills_card || fit_leaf(&files->leaf, memory))) ||
           fail_out_of_memory(error);
}
