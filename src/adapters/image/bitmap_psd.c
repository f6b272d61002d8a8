/* The merged picture of a Photoshop document. It follows a header and three sections, with one
 * channel after another. stb_image reads no grey one, and spoils the colours under a plain alpha
 * channel. */
#include "adapters/image/bitmap.h"
#include "base/maths.h"

/* Places in the header, and their values. */
enum { VERSION = 4, CHANNELS = 12, HEIGHT = 14, WIDTH = 18, DEPTH = 22, MODE = 24, HEADER = 26 };
enum { MODE_GREY = 1, MODE_RGB = 3 };

enum { SECTIONS = 3, LONGEST_RUN = 128 };

#define MATTE_SLACK 0.01f /* of white, for rounding */

typedef struct stream {
    const uint8_t *at, *end;
} stream;

static uint32_t big_endian(const uint8_t *at, size_t bytes)
{
    uint32_t number = 0;
    for (size_t i = 0; i < bytes; i++) number = number << 8 | at[i];
    return number;
}

/* NULL if there are not so many left. */
static const uint8_t *take(stream *s, uint64_t bytes)
{
    if (bytes > (uint64_t)(s->end - s->at)) return NULL;
    s->at += bytes;
    return s->at - bytes;
}

static bool skip_sections(stream *s)
{
    for (int i = 0; i < SECTIONS; i++) {
        const uint8_t *length = take(s, 4);
        if (!length || !take(s, big_endian(length, 4))) return false;
    }
    return true;
}

/* Packed, it is runs: a count, and either that many bytes or one to repeat. */
static bool read_channel(stream *s, bitmap *b, size_t channel, bool is_packed)
{
    const size_t bytes = sample_bytes(b->type), size = (size_t)b->width * b->height * bytes;
    uint8_t *first = (uint8_t *)b->samples + channel * bytes;
    for (size_t done = 0, count = size; done < size; done += count) {
        const uint8_t *code = is_packed ? take(s, 1) : NULL;
        if (is_packed && !code) return false;
        const bool repeats = code && *code > LONGEST_RUN;
        if (code) count = repeats ? 257u - *code : *code == LONGEST_RUN ? 0 : *code + 1u;
        const uint8_t *from = take(s, repeats ? 1 : count);
        if (!from || count > size - done) return false;
        /* A deep sample's two bytes change places. */
        for (size_t i = 0, low = bytes - 1; i < count; i++)
            first[((done + i) & ~low) * b->channels + (~(done + i) & low)] = from[repeats ? 0 : i];
    }
    return true;
}

/* Photoshop lays transparent layers over white, but leaves the colours under an alpha channel as
 * they are. Over white, no pixel can be darker than the white that shows through it. */
static bool lies_over_white(const bitmap *b)
{
    for (size_t i = 0; i < (size_t)b->width * b->height; i++) {
        const float alpha = bitmap_sample(b, i, b->channels - 1);
        for (uint32_t c = 0; alpha > 0.0f && c + 1 < b->channels; c++) {
            if (bitmap_sample(b, i, c) + alpha < (1.0f - MATTE_SLACK) * b->white) return false;
        }
    }
    return true;
}

static void remove_white(bitmap *b)
{
    for (size_t i = 0; i < (size_t)b->width * b->height; i++) {
        const float alpha = bitmap_sample(b, i, b->channels - 1);
        for (uint32_t c = 0; alpha > 0.0f && alpha < b->white && c + 1 < b->channels; c++) {
            const float share = saturate((bitmap_sample(b, i, c) + alpha - b->white) / alpha);
            const int32_t sample = round_i(share * b->white);
            if (b->type == SAMPLE_8) ((uint8_t *)b->samples)[i * b->channels + c] = (uint8_t)sample;
            if (b->type == SAMPLE_16)
                ((uint16_t *)b->samples)[i * b->channels + c] = (uint16_t)sample;
        }
    }
}

bool bitmap_read_psd(bitmap *b, const uint8_t *data, size_t size, midori_error *error)
{
    stream s = {data, data + size};
    if (!take(&s, HEADER)) return bitmap_fail("PSD", "it is cut short", error);
    const uint32_t mode = big_endian(data + MODE, 2), depth = big_endian(data + DEPTH, 2),
                   channels = big_endian(data + CHANNELS, 2), colors = mode == MODE_RGB ? 3 : 1;
    if (big_endian(data + VERSION, 2) != 1)
        return bitmap_fail("PSD", "it is a large document, PSB", error);
    if ((mode != MODE_GREY && mode != MODE_RGB) || (depth != 8 && depth != 16) || channels < colors)
        return bitmap_fail("PSD", "only RGB and grey of 8 or 16 bits are read", error);
    *b = (bitmap){.width = big_endian(data + WIDTH, 4),
                  .height = big_endian(data + HEIGHT, 4),
                  .channels = min_u(channels, colors + 1),
                  .type = depth == 16 ? SAMPLE_16 : SAMPLE_8,
                  .white = depth == 16 ? UINT16_MAX : UINT8_MAX};
    const uint8_t *method = skip_sections(&s) ? take(&s, 2) : NULL;
    const uint32_t compression = method ? big_endian(method, 2) : 0;
    if (compression > 1) return bitmap_fail("PSD", "its compression is not RLE or none", error);
    if (!bitmap_allocate(b, error)) return false;

    /* Packed rows come after a list of their sizes, which we can do without. */
    bool ok = method && take(&s, 2 * (uint64_t)compression * channels * b->height);
    for (size_t c = 0; ok && c < b->channels; c++) ok = read_channel(&s, b, c, compression);
    if (ok && bitmap_has_alpha(b) && lies_over_white(b)) remove_white(b);
    return ok || bitmap_fail("PSD", "it is cut short, or damaged", error);
}
