/* The checksums of PNG and zlib, through libdeflate. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { ADLER32_START = 1 };

uint32_t checksum_adler32(uint32_t so_far, const uint8_t *data, size_t size);
uint32_t checksum_crc32(const uint8_t *data, size_t size);
