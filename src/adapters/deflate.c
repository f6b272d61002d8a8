#include "adapters/deflate.h"

#include <libdeflate.h>

enum { FASTEST_LEVEL = 1 };

size_t deflate_bound(size_t size)
{
    return libdeflate_zlib_compress_bound(NULL, size);
}

size_t deflate_zlib(uint8_t *out, const uint8_t *data, size_t size)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST_LEVEL);
    if (!compressor) return 0;
    size_t used = libdeflate_zlib_compress(compressor, data, size, out, deflate_bound(size));
    libdeflate_free_compressor(compressor);
    return used;
}

uint32_t deflate_crc32(const uint8_t *data, size_t size)
{
    return libdeflate_crc32(0, data, size);
}
