/* zlib streams and CRC-32, through libdeflate. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Room that deflate_zlib needs for any `size` bytes. */
size_t deflate_bound(size_t size);

/* Compresses for speed into `out`, which has deflate_bound(size) bytes. Returns how many it
 * used, or 0 if out of memory. */
size_t deflate_zlib(uint8_t *out, const uint8_t *data, size_t size);

uint32_t deflate_crc32(const uint8_t *data, size_t size);
