/* PNG, JPEG, TGA and BMP, through stb_image. */
#include "adapters/image/bitmap.h"
#include "base/error.h"
#include "base/file_kind.h"
#include "base/limits.h"
#include "base/runtime.h"
#include "base/words.h"

#include <errno.h>
#include <limits.h>
/* A PNG's stream may inflate to far more than its header says. The largest image that we accept
 * needs 8 bytes a pixel and one a row. */
static void *bounded_realloc(void *memory, size_t size)
{
    const size_t most = (size_t)9 * MAX_IMAGE_SIDE * MAX_IMAGE_SIDE;
    return size > most ? NULL : heap_resize(memory, size);
}

#define STBI_MALLOC heap_allocate
#define STBI_REALLOC bounded_realloc
#define STBI_FREE heap_free
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#ifndef __clang_analyzer__ /* it would report on stb's own code */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC /* an engine may link its own copy */
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

enum { TGA_HEADER = 18, TGA_DESCRIPTOR = 17, TGA_RIGHT_TO_LEFT = 0x10 };

/* A TGA has no signature, so its header must make sense. */
static bool is_tga(const uint8_t *data, size_t size)
{
    if (size < TGA_HEADER) return false;
    int type = data[2] & ~8, bits = data[16]; /* 8 marks run lengths */
    return data[1] <= 1 && type >= 1 && type <= 3 && (data[12] || data[13]) &&
           (data[14] || data[15]) && (bits == 15 || (bits && bits <= 32 && bits % 8 == 0)) &&
           !file_kind(data, size);
}

static const char *format_of(const uint8_t *data, size_t size)
{
    if (bytes_start_with(data, size, "\x89PNG")) return "PNG";
    if (bytes_start_with(data, size, "\xFF\xD8")) return "JPEG";
    if (bytes_start_with(data, size, "BM") && file_kind(data, size)) return "BMP";
    return is_tga(data, size) ? "TGA" : NULL;
}

bool bitmap_suits_stb(const uint8_t *data, size_t size)
{
    return format_of(data, size) != NULL;
}

/* Reading from memory, stb silently fills a truncated TGA or BMP with zeros. Reading through
 * callbacks, it asks for the missing bytes, which shows that the file is cut short. */
typedef struct stream {
    const uint8_t *data;
    size_t left;
    int first_read; /* the size of stb's buffer, which it refills with whatever there is */
    bool is_cut_short;
} stream;

static int stream_read(void *user, char *to, int size)
{
    stream *s = user;
    size_t count = (size_t)size < s->left ? (size_t)size : s->left;
    if (!s->first_read) s->first_read = size;
    s->is_cut_short |= count < (size_t)size && (!count || size != s->first_read);
    memcpy(to, s->data, count);
    s->data += count;
    s->left -= count;
    return (int)count;
}

static void stream_skip(void *user, int size)
{
    stream *s = user;
    size_t count = (size_t)size < s->left ? (size_t)size : s->left;
    s->data += count;
    s->left -= count;
}

static int stream_has_ended(void *user)
{
    return !((const stream *)user)->left;
}

static bool fail_as_stb(const char *format, const char *reason, midori_error *error)
{
    if (errno == ENOMEM) return fail_out_of_memory(error);
    return bitmap_fail(format, reason ? reason : "damaged", error);
}

static bool decode(bitmap *b, const char *format, const uint8_t *data, int size,
                   midori_error *error)
{
    int width = 0, height = 0, channels = 0;
    errno = 0; /* stb gives no reason for some of its failures to allocate */
    if (!stbi_info_from_memory(data, size, &width, &height, &channels))
        return fail_as_stb(format, "damaged, far too large, or of a rare kind", error);
    /* A BMP that starts with its top row has a negative height. */
    if (!bitmap_check_size(width, llabs(height), error)) return false;

    const stbi_io_callbacks calls = {stream_read, stream_skip, stream_has_ended};
    stream from = {.data = data, .left = (size_t)size};
    bool is_deep = stbi_is_16_bit_from_memory(data, size);
    b->samples =
        is_deep ? (void *)stbi_load_16_from_callbacks(&calls, &from, &width, &height, &channels, 0)
                : stbi_load_from_callbacks(&calls, &from, &width, &height, &channels, 0);
    if (!b->samples) return fail_as_stb(format, stbi_failure_reason(), error);
    b->width = (uint32_t)width;
    b->height = (uint32_t)height;
    b->channels = (uint32_t)channels;
    b->type = is_deep ? SAMPLE_16 : SAMPLE_8;
    b->white = is_deep ? UINT16_MAX : UINT8_MAX;
    /* PNG and JPEG mark their own end, so stb notices if they are cut short. */
    bool is_unmarked = strcmp(format, "PNG") != 0 && strcmp(format, "JPEG") != 0;
    return !(is_unmarked && from.is_cut_short) || bitmap_fail(format, "it is cut short", error);
}

/* Many programs write 32 bits a pixel, and leave the unused alpha at 0. */
static void settle_tga(bitmap *b, const uint8_t *header)
{
    if (header[TGA_DESCRIPTOR] & TGA_RIGHT_TO_LEFT) b->orientation = 2;
    if (!bitmap_has_alpha(b)) return;
    uint8_t *samples = b->samples, any = 0;
    size_t count = (size_t)b->width * b->height * b->channels;
    for (size_t i = b->channels - 1; i < count; i += b->channels) any |= samples[i];
    for (size_t i = b->channels - 1; !any && i < count; i += b->channels) samples[i] = UINT8_MAX;
}

/* Each is a number, 16 counts of codes, and a symbol for each code. `end` is the segment's. */
static bool huffman_tables_fit(const uint8_t *data, size_t size, size_t at, size_t end)
{
    enum { HEADER = 17, MAX_CODES = 256 };
    for (size_t codes; at < end; at += HEADER + codes) {
        codes = 0;
        for (size_t i = at + 1; i < at + HEADER && i < size; i++) codes += data[i];
        if (codes > MAX_CODES) return false;
    }
    return true;
}

/* stb would write a table of too many codes past the end of its own. */
static bool jpeg_tables_fit(const uint8_t *data, size_t size)
{
    enum { TABLES = 0xC4, FIRST_RESTART = 0xD0, END = 0xD9 };
    for (size_t at = 2; at + 4 <= size; at++) {
        const uint8_t marker = data[at + 1];
        if (data[at] != 0xFF || marker == 0 || marker == 0xFF) continue;
        if (marker == END) break;
        if (marker >= FIRST_RESTART && marker < END) continue;
        const size_t end = at + 2 + (size_t)(data[at + 2] << 8 | data[at + 3]);
        if (marker == TABLES && !huffman_tables_fit(data, size, at + 4, end)) return false;
        at = end - 1;
    }
    return true;
}

bool bitmap_read_stb(bitmap *b, const uint8_t *data, size_t size, midori_error *error)
{
    const char *format = format_of(data, size);
    if (size > INT_MAX) return bitmap_fail(format, "far too large", error);
    if (strcmp(format, "JPEG") == 0 && !jpeg_tables_fit(data, size))
        return bitmap_fail(format, "damaged", error);
    if (!decode(b, format, data, (int)size, error)) return false;
    b->orientation = exif_orientation(data, size);
    if (strcmp(format, "TGA") == 0) settle_tga(b, data);
    return true;
}

int inflate_into(void *out, int room, const void *packed, int size)
{
    return stbi_zlib_decode_buffer(out, room, packed, size);
}
