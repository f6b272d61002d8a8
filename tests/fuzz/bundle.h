/* A recipe and the files that it names, as one input. Each file follows a line with its name:
 *
 *     textures.bark_albedo = "bark.png"
 *     === bark.png
 *     BYTES
 *
 * A GLB may be given as its JSON, a zero byte and its buffer, so that either can change its length.
 */
#pragma once

#include "midori.h"

enum { MAX_BUNDLED_FILES = 8, MAX_BUNDLED_NAME = 64 };

/* Each part has a block of its own, so that ASan sees any read past its end. */
typedef struct bundle {
    midori_buffer text, listing;
    struct bundled_file {
        char name[MAX_BUNDLED_NAME];
        midori_buffer bytes;
    } files[MAX_BUNDLED_FILES];
    uint32_t file_count;
} bundle;

bundle bundle_open(const uint8_t *data, size_t size);
void bundle_close(bundle *b);

/* A read_file callback. Every folder has all the files. Beside them lies "tiny.toml", a species
 * that grows quickly. */
bool bundle_read(void *user, const char *path, const uint8_t **data, size_t *size,
                 const char **reason);
