/* Chooses an image's reader by its first bytes, and turns the result upright. */
#include "adapters/image/bitmap.h"

#include "base/error.h"
#include "base/file_kind.h"
#include "base/words.h"

#define FORMATS "PNG, JPEG, TGA, BMP, PSD, TIFF or EXR"
#define BY_MAGICK "with an image editor or `magick IN OUT.png`"

static const char *way_to_convert(const char *kind)
{
    static const char *const ways[][2] = {
        {"KTX2", "with `ktx extract IN.ktx2 OUT.png`"},
        {"KTX", "with PVRTexTool, or use the image that it was made from"},
        {"PVR", "with PVRTexTool, or use the image that it was made from"},
        {"Basis", "with `basisu -unpack IN.basis`"},
        {"ASTC", "with `astcenc -dl IN.astc OUT.png`"},
        {"Krita", "with Krita's File > Export"}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (strstr(kind, ways[i][0])) return ways[i][1];
    }
    return BY_MAGICK;
}

static bool refuse(const uint8_t *data, size_t size, midori_error *error)
{
    const char *stand_in = file_stand_in(data, size), *kind = file_kind(data, size);
    if (stand_in) return FAIL(error, MIDORI_ERROR_INVALID, "", "%s", stand_in);
    if (kind && file_kind_is_image(data, size))
        return FAIL(error, MIDORI_ERROR_INVALID, "",
                    "this is %s, which Midori does not read; convert it to PNG %s", kind,
                    way_to_convert(kind));
    if (kind)
        return FAIL(error, MIDORI_ERROR_INVALID, "", "this is %s, not a " FORMATS " image", kind);
    return FAIL(error, MIDORI_ERROR_INVALID, "", "not a " FORMATS " image%s",
                size ? "; convert it to PNG " BY_MAGICK : ": the file is empty");
}

/* Orientations 2 to 4 mirror the image, and 5 to 8 also swap its rows and columns. */
static bool turn_upright(bitmap *b, midori_error *error)
{
    uint32_t tag = b->orientation;
    if (tag < 2 || tag > 8) return true;
    bool swaps = tag >= 5, from_right = tag == 2 || tag == 3 || tag == 7 || tag == 8,
         from_bottom = tag == 3 || tag == 4 || tag == 6 || tag == 7;
    bitmap upright = *b;
    upright.width = swaps ? b->height : b->width;
    upright.height = swaps ? b->width : b->height;
    upright.orientation = 1;
    if (!bitmap_allocate(&upright, error)) return false;
    size_t bytes = b->channels * sample_bytes(b->type);
    uint8_t *to = upright.samples;
    for (size_t y = 0; y < upright.height; y++) {
        for (size_t x = 0; x < upright.width; x++, to += bytes) {
            size_t column = swaps ? y : x, row = swaps ? x : y;
            if (from_right) column = b->width - 1 - column;
            if (from_bottom) row = b->height - 1 - row;
            memcpy(to, (const uint8_t *)b->samples + (row * b->width + column) * bytes, bytes);
        }
    }
    bitmap_free(b);
    *b = upright;
    return true;
}

bool bitmap_read(bitmap *b, const uint8_t *data, size_t size, midori_error *error)
{
    *b = (bitmap){0};
    const char *kind = file_kind(data, size);
    bool ok = bitmap_suits_stb(data, size)           ? bitmap_read_stb(b, data, size, error)
              : bytes_start_with(data, size, "8BPS") ? bitmap_read_psd(b, data, size, error)
              : kind && strstr(kind, "TIFF")         ? bitmap_read_tiff(b, data, size, error)
              : kind && strstr(kind, "OpenEXR")      ? bitmap_read_exr(b, data, size, error)
                                                     : refuse(data, size, error);
    if (ok && turn_upright(b, error)) return true;
    bitmap_free(b);
    return false;
}
