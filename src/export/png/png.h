#pragma once

#include "midori.h"

/* RGBA8 if the image has alpha, otherwise RGB8. */
bool png_encode(const midori_image *image, midori_buffer *png, midori_error *error);

/* Gives the image its `png`, unless it has one. `owner` then holds the bytes. */
bool png_attach(midori_image *image, midori_buffer *owner, midori_error *error);

typedef enum png_packing {
    PACK_GREEN_DOWN, /* a normal map with its green inverted, as DirectX has it */
    PACK_UNITY_MASK  /* an ORM map as metal, occlusion, no detail, and smoothness */
} png_packing;

bool png_encode_repacked(midori_image image, png_packing packing, midori_buffer *png,
                         midori_error *error);

/* A square of 8-bit samples, or of 16-bit ones with the high byte first. */
bool png_encode_grey(const uint8_t *samples, uint32_t side, uint8_t bits, midori_buffer *png);
