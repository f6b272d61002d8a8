/* PNG (ISO/IEC 15948): the Up filter on every row, one IDAT chunk. */
#include "export/png/png.h"

#include "adapters/checksums.h"
#include "base/error.h"
#include "base/runtime.h"
#include "base/widest.h"
#include "export/png/row_deflate.h"

enum {
    COLOR_TYPE_GREY = 0,
    COLOR_TYPE_RGB = 2,
    COLOR_TYPE_RGBA = 6,
    FILTER_UP = 2,
    SAMPLE_EVERY = 11,   /* rows; a prime, so as not to fall in step with an atlas */
    MAX_PIXELS = 1 << 28 /* keeps the one chunk under its limit of 2 GiB */
};

/* Bytes for each pixel: `stride` in memory, of which the first `size` are written. */
typedef struct png_source {
    const uint8_t *pixels;
    uint32_t width, height, stride, size;
    uint8_t bits, color_type;
} png_source;

WIDEST_KERNEL static void subtract_all(uint8_t *restrict out, const uint8_t *row,
                                       const uint8_t *above, size_t size)
{
    for (size_t i = 0; i < size; i++) out[i] = (uint8_t)(row[i] - above[i]);
}

WIDEST_KERNEL static void subtract_rgb(uint8_t *restrict out, const uint8_t *row,
                                       const uint8_t *above, size_t width)
{
    for (size_t x = 0; x < width; x++) {
        for (size_t c = 0; c < 3; c++) {
            out[3 * x + c] = (uint8_t)(row[4 * x + c] - above[4 * x + c]);
        }
    }
}

static void filter_row(uint8_t *out, const png_source *image, size_t y)
{
    size_t width = image->width, size = image->size, stride = image->stride;
    const uint8_t *row = image->pixels + stride * width * y;
    *out++ = FILTER_UP;
    if (y == 0) {
        for (size_t x = 0; x < width; x++) memcpy(out + size * x, row + stride * x, size);
    } else if (size == stride) {
        subtract_all(out, row, row - stride * width, stride * width);
    } else {
        subtract_rgb(out, row, row - stride * width, width);
    }
}

static void write_number(writer *out, uint32_t value)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        writer_bytes(out, &(uint8_t){(uint8_t)(value >> shift)}, 1);
}

/* A zlib stream (RFC 1950). One row is filtered at a time, so it stays in the cache. */
static void write_pixels(writer *out, const png_source *image, uint8_t *row, size_t row_size)
{
    row_deflate deflate = {.out = out, .pixel_size = image->size == 3 ? 3 : 4};
    for (size_t y = image->height / 2 % SAMPLE_EVERY; y < image->height; y += SAMPLE_EVERY) {
        filter_row(row, image, y);
        row_deflate_sample(&deflate, row, row_size);
    }
    uint32_t adler = ADLER32_START;
    writer_text(out, "\x78\x01");
    row_deflate_begin(&deflate, image->height);
    for (size_t y = 0; y < image->height; y++) {
        filter_row(row, image, y);
        adler = checksum_adler32(adler, row, row_size);
        row_deflate_write(&deflate, row, row_size);
    }
    row_deflate_end(&deflate);
    write_number(out, adler);
}

/* Returns where the chunk's type is. Its length, before that, is filled in at the end. */
static size_t begin_chunk(writer *out, const char *type)
{
    write_number(out, 0);
    size_t start = out->size;
    writer_text(out, type);
    return start;
}

static void end_chunk(writer *out, size_t start)
{
    if (out->failed) return;
    size_t length = out->size - start - 4;
    for (size_t i = 0; i < 4; i++) out->data[start - 1 - i] = (uint8_t)(length >> 8 * i);
    write_number(out, checksum_crc32(out->data + start, out->size - start));
}

static bool encode(const png_source *image, midori_buffer *png, midori_error *error)
{
    *png = (midori_buffer){0};
    uint64_t pixels = (uint64_t)image->width * image->height;
    if (!image->pixels || !pixels || pixels > MAX_PIXELS) {
        return FAIL(error, MIDORI_ERROR_ARGUMENT, "", "a PNG needs 1 to %d pixels", MAX_PIXELS);
    }
    size_t row_size = 1 + (size_t)image->size * image->width;
    uint8_t *row = heap_allocate(row_size);
    if (!row) return fail_out_of_memory(error);

    writer out = {0};
    writer_text(&out, "\x89PNG\r\n\x1A\n");
    size_t chunk = begin_chunk(&out, "IHDR");
    write_number(&out, image->width);
    write_number(&out, image->height);
    const uint8_t format[5] = {image->bits, image->color_type};
    writer_bytes(&out, format, sizeof format);
    end_chunk(&out, chunk);

    chunk = begin_chunk(&out, "IDAT");
    write_pixels(&out, image, row, row_size);
    end_chunk(&out, chunk);
    end_chunk(&out, begin_chunk(&out, "IEND"));
    heap_free(row);
    return writer_finish(&out, png, error);
}

bool png_encode(const midori_image *image, midori_buffer *png, midori_error *error)
{
    return encode(&(png_source){image->pixels, image->width, image->height, 4,
                                image->has_alpha ? 4 : 3, 8,
                                image->has_alpha ? COLOR_TYPE_RGBA : COLOR_TYPE_RGB},
                  png, error);
}

bool png_attach(midori_image *image, midori_buffer *owner, midori_error *error)
{
    if (image->png) return true;
    if (!png_encode(image, owner, error)) return false;
    image->png = owner->data;
    image->png_size = owner->size;
    return true;
}

bool png_encode_repacked(midori_image image, png_packing packing, midori_buffer *png,
                         midori_error *error)
{
    size_t size = 4 * (size_t)image.width * image.height;
    uint8_t *pixels = heap_allocate(size);
    if (!pixels) return fail_out_of_memory(error);
    for (size_t i = 0; i < size; i += 4) {
        const uint8_t *own = image.pixels + i, inverted = (uint8_t)~own[1];
        u8x4 texel = packing == PACK_GREEN_DOWN ? (u8x4){own[0], inverted, own[2], own[3]}
                                                : (u8x4){own[2], own[0], 0, inverted};
        memcpy(pixels + i, &texel, sizeof texel);
    }
    image.pixels = pixels;
    image.has_alpha |= packing == PACK_UNITY_MASK;
    bool ok = png_encode(&image, png, error);
    heap_free(pixels);
    return ok;
}

bool png_encode_grey(const uint8_t *samples, uint32_t side, uint8_t bits, midori_buffer *png)
{
    return encode(&(png_source){samples, side, side, bits / 8u, bits / 8u, bits, COLOR_TYPE_GREY},
                  png, NULL);
}
