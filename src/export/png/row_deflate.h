/* Deflate (RFC 1951) for the filtered rows of an image: one Huffman block whose only matches are
 * runs of a repeated pixel. Our maps are noise and flat ground, where a general compressor's
 * search for matches takes most of the time and finds little more.
 *
 * Sample some rows, begin, write every row, end. Any row can be written, sampled or not. */
#pragma once

#include "base/writer.h"

enum { DEFLATE_SYMBOLS = 286 }; /* 256 bytes, the block's end, 29 match lengths */

typedef struct huffman_code {
    uint16_t bits; /* as they go into the stream, first bit lowest */
    uint16_t length;
} huffman_code;

/* Set `out` and `pixel_size`, and zero the rest. */
typedef struct row_deflate {
    writer *out;
    uint32_t pixel_size; /* 3 or 4 bytes */
    uint32_t sampled_rows;
    uint32_t counts[DEFLATE_SYMBOLS];
    huffman_code codes[DEFLATE_SYMBOLS];
    uint64_t literals[256]; /* each byte's code in the highest bits, and its length in the lowest */
    uint64_t pending;       /* bits short of a whole byte */
    uint32_t pending_count;
} row_deflate;

void row_deflate_sample(row_deflate *d, const uint8_t *row, size_t size);
/* `rows` is how many will be written, so that room can be made for them at once. */
void row_deflate_begin(row_deflate *d, size_t rows);
void row_deflate_write(row_deflate *d, const uint8_t *row, size_t size);
void row_deflate_end(row_deflate *d);
