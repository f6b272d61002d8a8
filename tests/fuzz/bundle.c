#include "fuzz/bundle.h"

#include "base/path.h"
#include "base/words.h"
#include "fuzz/harness.h"

#include <stdlib.h>

#define FILE_MARK "\n=== "

static midori_buffer copy_of(const uint8_t *data, size_t size)
{
    midori_buffer copy = {malloc(size ? size : 1), size};
    require(copy.data, "out of memory");
    if (size) memcpy(copy.data, data, size);
    return copy;
}

static midori_buffer glb_of(const uint8_t *data, size_t size)
{
    const uint8_t *zero = memchr(data, 0, size);
    const uint32_t json = (uint32_t)(zero ? (size_t)(zero - data) : size),
                   buffer = zero ? (uint32_t)size - json - 1 : 0, json_room = (json + 3) & ~3u,
                   buffer_room = (buffer + 3) & ~3u;
    const uint32_t whole = 20 + json_room + (buffer ? 8 + buffer_room : 0),
                   header[] = {0x46546C67 /* glTF */, 2, whole, json_room, 0x4E4F534A /* JSON */},
                   between[] = {buffer_room, 0x004E4942 /* BIN */};
    uint8_t *glb = calloc(1, whole), *at = glb;
    require(glb, "out of memory");
    memcpy(at, header, sizeof header);
    memset(at += sizeof header, ' ', json_room);
    memcpy(at, data, json);
    if (buffer) {
        memcpy(at += json_room, between, sizeof between);
        memcpy(at + sizeof between, zero + 1, buffer);
    }
    return (midori_buffer){glb, whole};
}

static const uint8_t *next_mark(const uint8_t *at, const uint8_t *end)
{
    for (; at < end && (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        if (bytes_start_with(at, (size_t)(end - at), FILE_MARK)) return at;
    }
    return end;
}

bundle bundle_open(const uint8_t *data, size_t size)
{
    const uint8_t *const end = data + size, *at = next_mark(data, end);
    bundle b = {.text = copy_of(data, (size_t)(at - data))};
    uint8_t listing[MAX_BUNDLED_FILES * MAX_BUNDLED_NAME];
    size_t listed = 0;
    while (at < end && b.file_count < MAX_BUNDLED_FILES) {
        const uint8_t *name = at + strlen(FILE_MARK),
                      *start = memchr(name, '\n', (size_t)(end - name));
        if (!start || ++start - name > MAX_BUNDLED_NAME) break;
        memcpy(listing + listed, name, (size_t)(start - name));
        listed += (size_t)(start - name);
        struct bundled_file *file = &b.files[b.file_count++];
        memcpy(file->name, name, (size_t)(start - name) - 1);
        at = next_mark(start, end);
        bool is_unpacked = at > start && *start == '{' && strstr(file->name, ".glb");
        file->bytes = (is_unpacked ? glb_of : copy_of)(start, (size_t)(at - start));
    }
    b.listing = copy_of(listing, listed);
    return b;
}

void bundle_close(bundle *b)
{
    for (uint32_t i = 0; i < b->file_count; i++) free(b->files[i].bytes.data);
    free(b->text.data);
    free(b->listing.data);
}

bool bundle_read(void *user, const char *path, const uint8_t **data, size_t *size,
                 const char **reason)
{
    const bundle *b = user;
    const char *name = path_name(path);
    const midori_buffer tiny = {(uint8_t *)tiny_species, strlen(tiny_species)};
    const midori_buffer *found = *name ? NULL : &b->listing;
    for (uint32_t i = 0; i < b->file_count; i++) {
        if (strcmp(b->files[i].name, name) == 0) found = &b->files[i].bytes;
    }
    if (strcmp(name, "tiny.toml") == 0) found = &tiny;
    *reason = "no such file";
    if (!found) return false;
    *data = found->data;
    *size = found->size;
    return true;
}
