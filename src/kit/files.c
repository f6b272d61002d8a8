/* Reads an artist's images, and makes them fit the meshes. Geometry never reads pixels, so it is
 * the image that is adapted to the UVs. */
#include "kit/files.h"

#include "adapters/image/image_decode.h"
#include "base/error.h"
#include "fields/problems.h"
#include "kit/scan_folder.h"
#include "texture/bark/relief.h"

#define UNLIKE_WIDTH 1.0f /* doublings, between an artist's leaves and the recipe's */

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

/* The mask's alpha, if it has any, or else its brightness. */
static bool apply_opacity(midori_image *color, const midori_image *mask, arena *memory)
{
    if (!mask->pixels) return true;
    uint8_t *pixels = arena_copy(memory, color->pixels, (size_t)color->width * color->height, 4);
    if (!pixels) return false;
    color->pixels = pixels;
    color->has_alpha = true;
    for (uint32_t y = 0; y < color->height; y++) {
        for (uint32_t x = 0; x < color->width; x++, pixels += 4)
            pixels[3] = texel_like(mask, color, x, y)[mask->has_alpha ? 3 : 1];
    }
    return true;
}

/* Puts each grey image that there is in its channel of `orm`, which may have no pixels yet. */
static bool pack_orm(midori_image *orm, const midori_image *occlusion,
                     const midori_image *roughness, arena *memory)
{
    if (!occlusion->pixels && !roughness->pixels) return true;
    const midori_image packed = *orm,
                       *size = occlusion->width > roughness->width ? occlusion : roughness;
    uint8_t *to = map_begin(orm, MAP_ORM, size->width, size->height, memory);
    for (uint32_t y = 0; to && y < size->height; y++) {
        for (uint32_t x = 0; x < size->width; x++, to += 4) {
            memcpy(to, packed.pixels ? texel_like(&packed, size, x, y) : map_formats[MAP_ORM].blank,
                   4);
            if (occlusion->pixels) to[0] = texel_like(occlusion, size, x, y)[0];
            if (roughness->pixels) to[1] = texel_like(roughness, size, x, y)[0];
        }
    }
    return to != NULL;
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

/* One image to read, and the key that names it. */
typedef struct wanted_image {
    const char *path, *key;
    map_kind map;
    normal_format format; /* of MAP_NORMAL */
    bool is_mask;         /* it is no map, and keeps its numbers */
} wanted_image;

static bool take_relief(file_reader *r, midori_image *image, const wanted_image *w, const bitmap *b)
{
    normal_format format = w->format == NORMAL_MAP_AUTO ? relief_format_of(b, w->path) : w->format;
    if (!relief_from_file(image, b, format, r->memory)) return false;
    if (format == NORMAL_MAP_HEIGHT || relief_is_plausible(image)) return true;
    r->files->notes[r->files->note_count++] = arena_format(
        r->memory, "%s does not look like a tangent-space normal map, which is mostly blue%s",
        w->key,
        image == &r->files->bark_as_read[MAP_NORMAL]
            ? "; for relief from its brightness, set textures.bark_normal_format = \"height\""
            : "");
    return !r->memory->failed;
}

static bool read_image(file_reader *r, midori_image *image, const wanted_image *w,
                       midori_error *error)
{
    const uint8_t *data = NULL;
    size_t size = 0;
    if (!kit_read_file(r->options, w->key, w->path, &data, &size, error)) return false;
    midori_error cause;
    bitmap b;
    if (!bitmap_read(&b, data, size, &cause))
        return FAIL(error, cause.kind, w->key, "\"%s\": %s", w->path, cause.message);
    bool is_color = map_formats[w->map].is_srgb && !w->is_mask;
    bool ok = w->map == MAP_NORMAL ? take_relief(r, image, w, &b)
                                   : image_from_bitmap(&b, is_color, image, r->memory);
    bitmap_free(&b);
    return ok || fail_out_of_memory(error);
}

/* After a failure the other images are still tried, so that one error names them all. */
static void add_failure(file_reader *r, const midori_error *own)
{
    midori_error before = r->error;
    r->error = *own;
    if (before.kind)
        error_set(&r->error, before.kind, before.field, "%s; %s: %s", before.message, own->field,
                  own->message);
}

static bool is_given(const char *path)
{
    return path && *path;
}

/* `given` is what the image's own key has. Without that, it came from the folder. */
static void try_image(file_reader *r, midori_image *image, wanted_image w, const char *given,
                      const char *subject, const char *suffix)
{
    if (!is_given(w.path)) return;
    phrase key = phrase_of("textures.%s_%s", subject, is_given(given) ? suffix : "scan");
    midori_error own;
    w.key = key.text;
    if (!read_image(r, image, &w, &own)) add_failure(r, &own);
}

/* `opacity` is NULL for bark, which has none. */
static void read_set(file_reader *r, const image_set *given, midori_image maps[MAP_COUNT],
                     midori_image *opacity)
{
    const char *subject = opacity ? "leaf" : "bark";
    image_set set = *given;
    midori_error own;
    if (!scan_folder_read(&set, phrase_of("textures.%s_scan", subject).text, r->options, r->memory,
                          &own))
        add_failure(r, &own);
    if (opacity && !is_given(set.maps[MAP_COLOR])) return;
    if (is_given(given->maps[MAP_HEIGHT]) && !is_given(given->maps[MAP_NORMAL]))
        set.maps[MAP_NORMAL] = NULL;

    normal_format format = opacity ? NORMAL_MAP_AUTO : r->design->wood.normal_format;
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        if (opacity ? !map_formats[map].atlas_divisor : !map_formats[map].on_bark) continue;
        try_image(r, &maps[map], (wanted_image){set.maps[map], .map = map, format},
                  given->maps[map], subject,
                  opacity && map == MAP_COLOR ? "albedo_alpha" : map_formats[map].suffix);
    }
    if (!is_given(set.maps[MAP_NORMAL]) && (opacity || maps[MAP_HEIGHT].pixels))
        try_image(r, &maps[MAP_NORMAL],
                  (wanted_image){set.maps[MAP_HEIGHT], .map = MAP_NORMAL, NORMAL_MAP_HEIGHT},
                  given->maps[MAP_HEIGHT], subject, "height");
    midori_image occlusion = {0}, roughness = {0};
    if (!opacity)
        try_image(r, &occlusion, (wanted_image){set.occlusion, .is_mask = true}, given->occlusion,
                  subject, "occlusion");
    try_image(r, &roughness, (wanted_image){set.roughness, .is_mask = true}, given->roughness,
              subject, "roughness");
    if (!pack_orm(&maps[MAP_ORM], &occlusion, &roughness, r->memory)) fail_out_of_memory(&r->error);
    if (opacity)
        try_image(r, opacity, (wanted_image){set.opacity, .is_mask = true}, given->opacity, subject,
                  "opacity");
}

/* What may surprise the artist about their leaves, or NULL. */
static const char *leaf_note(const file_reader *r, const organ_prototype *foliage)
{
    const leaf_scan *scan = &r->files->leaf;
    const char *key =
        is_given(r->design->leaf_files.maps[MAP_COLOR]) ? "leaf_albedo_alpha" : "leaf_scan";
    float opaque = opaque_share(&r->files->leaf_as_read);
    const char *what = NULL;
    if (foliage->geometry.form == FORM_NONE) {
        what = "is not used: this plant has no leaves";
    } else if (opaque == 0.0f) {
        what = "is clear all over, so no leaf will show";
    } else if (opaque == 1.0f) {
        what = "has no clear pixel, so cards will be solid; give it an alpha channel, or a "
               "leaf_opacity";
    } else if (scan->is_sprig) {
        what = "looks like a whole sprig, and is used as one; say so with textures.leaf_image = "
               "\"sprig\", for levels that match better, or else set it to \"leaves\"";
    } else if (foliage->painter.pieces_from_file &&
               fabsf(log2_f(scan->aspect / foliage->painter.piece.aspect)) > UNLIKE_WIDTH) {
        what = arena_format(
            r->memory,
            "has leaves of another width than the sprigs are arranged for; "
            "set textures.leaf_width = %s",
            phrase_of_number((float)round_i(100.0f * min_f(scan->aspect, 4.0f)) / 100.0f).text);
    }
    return what ? arena_format(r->memory, "textures.%s %s", key, what) : NULL;
}

static scan_cutting cutting_for(const plant_design *design, const organ_painter *p)
{
    if (p->pieces_from_file)
        return design->leaf_image == IMAGE_AUTO ? CUT_UNLESS_SPRIG : CUT_LEAVES;
    return p->layout == LAYOUT_SINGLE && design->leaf_image != IMAGE_OF_SPRIG ? CUT_LEAVES
                                                                              : KEEP_WHOLE;
}

static bool prepare_leaves(file_reader *r, midori_image maps[MAP_COUNT],
                           const midori_image *opacity)
{
    kit_files *files = r->files;
    const organ_prototype *foliage = &r->design->prototypes[design_foliage(r->design)];
    if (!maps[MAP_COLOR].pixels) return true;
    if (!apply_opacity(&maps[MAP_COLOR], opacity, r->memory) ||
        !make_opaque(&maps[MAP_COLOR], r->memory) ||
        !scan_cut(&files->leaf, maps, cutting_for(r->design, &foliage->painter), r->memory))
        return false;
    files->leaf_as_read = maps[MAP_COLOR];
    const char *note = leaf_note(r, foliage);
    if (note) files->notes[files->note_count++] = note;
    return !r->memory->failed;
}

static bool prepare_bark(kit_files *files, arena *memory)
{
    midori_image *bark = files->bark_as_read;
    bool needs_relief = bark[MAP_COLOR].pixels && !bark[MAP_NORMAL].pixels;
    bool ok = !needs_relief || relief_from_colors(&bark[MAP_NORMAL], &bark[MAP_COLOR], memory);
    for (map_kind map = 0; ok && map < MAP_COUNT; map++) {
        files->bark[map] = bark[map];
        ok = fit_bark(&files->bark[map], memory);
    }
    return ok;
}

bool kit_files_read(kit_files *files, const plant_design *design, const midori_kit_options *options,
                    arena *memory, midori_error *error)
{
    file_reader r = {files, design, options, memory, {0}};
    midori_image leaf[MAP_COUNT] = {0}, opacity = {0};
    read_set(&r, &design->wood.files, files->bark_as_read, NULL);
    read_set(&r, &design->leaf_files, leaf, &opacity);
    if (r.error.kind && error) *error = r.error;
    return !r.error.kind && ((prepare_bark(files, memory) && prepare_leaves(&r, leaf, &opacity)) ||
                             fail_out_of_memory(error));
}
