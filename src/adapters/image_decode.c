#include "adapters/image_decode.h"

#include "base/error.h"
#include "base/words.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A PNG's stream may inflate to far more than its header says. The largest image that we accept
 * needs 8 bytes a pixel and one a row. */
static void *bounded_realloc(void *memory, size_t size)
{
    const size_t most = (size_t)9 * MAX_IMAGE_SIDE * MAX_IMAGE_SIDE;
    return size > most ? NULL : realloc(memory, size);
}

#define STBI_MALLOC malloc
#define STBI_REALLOC bounded_realloc
#define STBI_FREE free
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#ifndef __clang_analyzer__ /* it would report on stb's own code */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC /* an engine may link its own copy */
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

static bool any_transparent(const uint8_t *pixels, size_t count)
{
    uint8_t all = 255;
    for (size_t i = 0; i < count; i++) all &= pixels[4 * i + 3];
    return all != 255;
}

static bool check_header(const uint8_t *data, size_t size, midori_error *error)
{
    if (!bytes_start_with(data, size, "\x89PNG") && !bytes_start_with(data, size, "\xFF\xD8")) {
        return FAIL(error, MIDORI_ERROR_INVALID, "", "not a PNG or JPEG image");
    }
    int width = 0, height = 0, channels = 0;
    if (size > INT_MAX || !stbi_info_from_memory(data, (int)size, &width, &height, &channels)) {
        return FAIL(error, MIDORI_ERROR_INVALID, "", "the image is damaged or far too large");
    }
    if (width < 1 || height < 1 || width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE) {
        return FAIL(error, MIDORI_ERROR_INVALID, "", "the image is %dx%d; a side must be in 1..=%d",
                    width, height, MAX_IMAGE_SIDE);
    }
    return true;
}

/* Moves what stb decoded, which may be NULL, into the arena. */
static void *keep(void *decoded, size_t size, arena *memory, midori_error *error)
{
    const char *reason = decoded ? NULL : stbi_failure_reason();
    void *kept = decoded ? arena_push(memory, size, 1) : NULL;
    if (kept) {
        memcpy(kept, decoded, size);
    } else if (decoded || (reason && !strcmp(reason, "Out of memory"))) {
        fail_out_of_memory(error);
    } else {
        error_set(error, MIDORI_ERROR_INVALID, "", "the image cannot be decoded (%s)",
                  reason ? reason : "damaged");
    }
    stbi_image_free(decoded);
    return kept;
}

bool image_decode(const uint8_t *data, size_t size, midori_image *image, arena *memory,
                  midori_error *error)
{
    if (!check_header(data, size, error)) return false;
    int width = 0, height = 0, channels = 0;
    uint8_t *decoded = stbi_load_from_memory(data, (int)size, &width, &height, &channels, 4);
    size_t count = (size_t)width * (size_t)height;
    const uint8_t *pixels = keep(decoded, 4 * count, memory, error);
    if (!pixels) return false;
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    image->pixels = pixels;
    image->has_alpha = any_transparent(pixels, count);
    return true;
}

bool image_decode_grey(const uint8_t *data, size_t size, grey_image *image, arena *memory,
                       midori_error *error)
{
    if (!check_header(data, size, error)) return false;
    int width = 0, height = 0, channels = 0;
    uint16_t *decoded = stbi_load_16_from_memory(data, (int)size, &width, &height, &channels, 1);
    *image = (grey_image){
        (uint32_t)width, (uint32_t)height,
        keep(decoded, sizeof *decoded * (size_t)width * (size_t)height, memory, error)};
    return image->values != NULL;
}
