#pragma once

#include "midori.h"

/* RGBA8 if the image has alpha, otherwise RGB8. */
bool png_encode(const midori_image *image, midori_buffer *png, midori_error *error);
