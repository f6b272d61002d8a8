/* Files that are written as they are made, if the package has a sink, and are otherwise kept. */
#include "adapters/checksums.h"
#include "base/error.h"
#include "export/png/png.h"
#include "package/package.h"

/* Maps are told apart by their bytes, since two entries may grow one species. */
typedef struct map_digest {
    uint32_t width, height, crc32, adler32;
} map_digest;

typedef struct shared_map {
    map_digest digest;
    const char *folder, *name, *path; /* `path` is from the folder */
} shared_map;

bool package_store(package *p, const char *path, midori_buffer bytes, payload_kind payload,
                   midori_error *error)
{
    listed_file entry = {.file = {path, bytes.data, bytes.size},
                         .crc32 = checksum_crc32(bytes.data, bytes.size),
                         .payload = payload};
    bool ok = !p->memory.failed || fail_out_of_memory(error);
    if (p->sink.write) {
        ok = ok && p->sink.write(p->sink.user, &entry.file, error);
        midori_buffer_free(&bytes);
        entry.file.data = NULL;
    }
    if (ok) writer_bytes(&p->stored, &entry, sizeof entry);
    if (ok && !p->stored.failed) return true;
    midori_buffer_free(&bytes);
    return ok && fail_out_of_memory(error);
}

bool package_store_image(package *p, const char *path, midori_image image, midori_error *error)
{
    midori_buffer png;
    writer copy = {0};
    if (image.png) writer_bytes(&copy, image.png, image.png_size);
    return (image.png ? writer_finish(&copy, &png, error) : png_encode(&image, &png, error)) &&
           package_store(p, path, png, PAYLOAD_TEXTURE, error);
}

static map_digest digest_of(const midori_image *map)
{
    const uint8_t *bytes = map->png ? map->png : map->pixels;
    size_t size = map->png ? map->png_size : 4 * (size_t)map->width * map->height;
    return (map_digest){map->width, map->height, checksum_crc32(bytes, size),
                        checksum_adler32(ADLER32_START, bytes, size)};
}

const char *package_share_map(package *p, const char *folder, const char *stem,
                              const midori_image *map, midori_error *error)
{
    shared_map own = {digest_of(map), .folder = folder};
    const shared_map *all = (const shared_map *)p->shared_maps.data;
    uint32_t count = (uint32_t)(p->shared_maps.size / sizeof own), namesakes = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(all[i].folder, folder) == 0 &&
            memcmp(&all[i].digest, &own.digest, sizeof own.digest) == 0)
            return all[i].path;
    }
    own.name = arena_format(&p->memory, "%s_%s", stem, map->name);
    if (!own.name) return NULL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < count; i++) namesakes += strcmp(all[i].name, own.name) == 0;
    own.path = namesakes ? arena_format(&p->memory, "textures/%s_%u.png", own.name, namesakes + 1)
                         : arena_format(&p->memory, "textures/%s.png", own.name);
    writer_bytes(&p->shared_maps, &own, sizeof own);
    if (!own.path || p->shared_maps.failed) return NULL_OUT_OF_MEMORY(error);
    const char *path = arena_format(&p->memory, "%s/%s", folder, own.path);
    return package_store_image(p, path, *map, error) ? own.path : NULL;
}

void package_free_stored(package *p)
{
    const listed_file *all = (const listed_file *)p->stored.data;
    for (size_t i = 0; i < p->stored.size / sizeof *all; i++)
        midori_buffer_free(&(midori_buffer){(uint8_t *)all[i].file.data, all[i].file.size});
    writer_free(&p->stored);
    writer_free(&p->shared_maps);
}
