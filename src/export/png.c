/* PNG (ISO/IEC 15948): 8 bits a channel, one filter for every row, one IDAT chunk. */
#include "export/png.h"

#include "adapters/deflate.h"
#include "base/error.h"
#include "base/simd.h"

#include <stdlib.h>

enum {
    COLOR_TYPE_RGB = 2,
    COLOR_TYPE_RGBA = 6,
    FILTER_NONE = 0,
    FILTER_UP = 2,
    HEADER_SIZE = 13,
    CHUNK_PREFIX = 8, /* length and type */
    CHUNK_OVERHEAD = CHUNK_PREFIX + 4,
    MAX_PIXELS = 1 << 28 /* keeps the one chunk under its limit of 2 GiB */
};

static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

WIDE_KERNEL static void subtract_rgba(uint8_t *restrict out, const uint8_t *row,
                                      const uint8_t *above, size_t width)
{
    for (size_t i = 0; i < 4 * width; i++) out[i] = (uint8_t)(row[i] - above[i]);
}

WIDE_KERNEL static void subtract_rgb(uint8_t *restrict out, const uint8_t *row,
                                     const uint8_t *above, size_t width)
{
    for (size_t x = 0; x < width; x++) {
        for (size_t c = 0; c < 3; c++)
            out[3 * x + c] = (uint8_t)(row[4 * x + c] - above[4 * x + c]);
    }
}

static void filter_rows(uint8_t *out, const midori_image *image, size_t channels)
{
    size_t width = image->width;
    *out++ = FILTER_NONE;
    for (size_t x = 0; x < width; x++, out += channels)
        memcpy(out, image->pixels + 4 * x, channels);

    for (size_t y = 1; y < image->height; y++, out += channels * width) {
        const uint8_t *row = image->pixels + 4 * width * y;
        *out++ = FILTER_UP;
        if (image->has_alpha) {
            subtract_rgba(out, row, row - 4 * width, width);
        } else {
            subtract_rgb(out, row, row - 4 * width, width);
        }
    }
}

static void put_big_endian(uint8_t *out, uint32_t value)
{
    for (int i = 0; i < 4; i++) out[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Frames the `size` bytes that already lie at chunk + CHUNK_PREFIX. Returns the chunk's end. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size)
{
    put_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_PREFIX + size, deflate_crc32(chunk + 4, 4 + size));
    return chunk + CHUNK_OVERHEAD + size;
}

/* Returns the file's size, or 0 if out of memory. */
static size_t write_file(uint8_t *file, const midori_image *image, const uint8_t *rows, size_t size)
{
    memcpy(file, signature, sizeof signature);
    uint8_t *chunk = file + sizeof signature, *header = chunk + CHUNK_PREFIX;
    memset(header, 0, HEADER_SIZE);
    put_big_endian(header, image->width);
    put_big_endian(header + 4, image->height);
    header[8] = 8;
    header[9] = image->has_alpha ? COLOR_TYPE_RGBA : COLOR_TYPE_RGB;
    chunk = close_chunk(chunk, "IHDR", HEADER_SIZE);

    size_t compressed = deflate_zlib(chunk + CHUNK_PREFIX, rows, size);
    if (!compressed) return 0;
    chunk = close_chunk(chunk, "IDAT", compressed);
    chunk = close_chunk(chunk, "IEND", 0);
    *chunk = 0;
    return (size_t)(chunk - file);
}

bool png_encode(const midori_image *image, midori_buffer *png, midori_error *error)
{
    *png = (midori_buffer){0};
    uint64_t pixels = (uint64_t)image->width * image->height;
    if (!image->pixels || !pixels || pixels > MAX_PIXELS) {
        return FAIL(error, MIDORI_ERROR_ARGUMENT, "", "a PNG needs 1 to %d pixels", MAX_PIXELS);
    }
    size_t channels = image->has_alpha ? 4 : 3;
    size_t rows_size = (1 + channels * image->width) * image->height;
    size_t framing = sizeof signature + HEADER_SIZE + (size_t)3 * CHUNK_OVERHEAD + 1;
    uint8_t *file = malloc(framing + deflate_bound(rows_size));
    uint8_t *rows = malloc(rows_size);

    size_t size = 0;
    if (file && rows) {
        filter_rows(rows, image, channels);
        size = write_file(file, image, rows, rows_size);
    }
    free(rows);
    if (!size) {
        free(file);
        return fail_out_of_memory(error);
    }
    uint8_t *trimmed = realloc(file, size + 1);
    *png = (midori_buffer){trimmed ? trimmed : file, size};
    return true;
}
