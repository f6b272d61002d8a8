/* An image's samples as its file holds them, and the reader of each format. */
#pragma once

#include "midori.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sample_type { SAMPLE_8, SAMPLE_16, SAMPLE_FLOAT } sample_type;

typedef struct bitmap {
    uint32_t width, height;
    uint32_t channels; /* grey; grey and alpha; RGB; or RGBA */
    sample_type type;
    float white;          /* the sample that is white, or opaque */
    uint32_t orientation; /* as EXIF and TIFF number them; 0 and 1 are upright */
    bool is_linear;       /* its colours are, and not sRGB */
    bool is_premultiplied;
    bool is_georeferenced;
    void *samples; /* from malloc; top row first, with a pixel's together */
} bitmap;

/* Reads any format that we know, and turns it upright as a viewer would. Fails with
 * MIDORI_ERROR_INVALID and a message that says what the file is. Free it only on success. */
bool bitmap_read(bitmap *b, const uint8_t *data, size_t size, midori_error *error);
void bitmap_free(bitmap *b);

static inline size_t sample_bytes(sample_type type)
{
    return (size_t)1 << type;
}

static inline float bitmap_sample(const bitmap *b, size_t pixel, uint32_t channel)
{
    size_t i = pixel * b->channels + channel;
    return b->type == SAMPLE_8    ? (float)((const uint8_t *)b->samples)[i]
           : b->type == SAMPLE_16 ? (float)((const uint16_t *)b->samples)[i]
                                  : ((const float *)b->samples)[i];
}

static inline bool bitmap_has_alpha(const bitmap *b)
{
    return b->channels % 2 == 0;
}

/* ---- For the readers ---- */

bool bitmap_check_size(int64_t width, int64_t height, midori_error *error);

/* Gives zeroed samples to a bitmap that has its size, channels and type. */
bool bitmap_allocate(bitmap *b, midori_error *error);

/* `format` is such as "TIFF". Returns false. */
bool bitmap_fail(const char *format, const char *reason, midori_error *error);

/* Each fills a zeroed bitmap, whose samples the caller frees whether or not it succeeds. */
bool bitmap_read_stb(bitmap *b, const uint8_t *data, size_t size, midori_error *error);
bool bitmap_read_psd(bitmap *b, const uint8_t *data, size_t size, midori_error *error);
bool bitmap_read_exr(bitmap *b, const uint8_t *data, size_t size, midori_error *error);
bool bitmap_read_tiff(bitmap *b, const uint8_t *data, size_t size, midori_error *error);

/* Whether it is PNG, JPEG, BMP or TGA. */
bool bitmap_suits_stb(const uint8_t *data, size_t size);

/* The tag of a JPEG or a PNG, or 0. */
uint32_t exif_orientation(const uint8_t *data, size_t size);

/* Inflates a zlib stream, and returns its size; or -1 if it is damaged or has no room. */
int inflate_into(void *out, int room, const void *packed, int size);

#ifdef __cplusplus
}
#endif
