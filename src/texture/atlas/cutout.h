/* Readies a painted image for an alpha test. */
#pragma once

#include "texture/atlas/canvas.h"

/* The alpha that cutout_sharpen gives the outline. */
#define CUTOUT_EDGE 0.42f

/* How many texels have each alpha. */
typedef struct alpha_counts {
    uint32_t of[256];
} alpha_counts;

/* Counts the alphas of `rows` rows of `width` each. The strides are in bytes. */
alpha_counts alphas_count(const uint8_t *alphas, size_t width, size_t stride, size_t rows,
                          size_t row_stride);

/* The alpha that `wanted` texels reach or pass. */
uint32_t alpha_reached_by(const alpha_counts *counts, float wanted);

/* The alpha at which a cut keeps the area that the soft picture covers. */
uint32_t cutout_fair_threshold(const canvas *c, pixel_rect cell);

/* Steepens alpha about `threshold`, which becomes the outline, up to `opaque` at the most. */
void cutout_sharpen(const canvas *c, pixel_rect cell, uint32_t threshold, float opaque);

/* The mean linear colour, weighted by alpha. */
vec3 cutout_mean_color(const canvas *c, pixel_rect cell);

/* Multiplies the linear colour. It may pass over clear texels, which cutout_bleed recolours. */
void cutout_tint(const canvas *c, pixel_rect cell, vec3 tint);

/* Spreads colour through the transparent texels, so that filtering brings in no fringe. */
bool cutout_bleed(const canvas *c, pixel_rect cell, arena *scratch);
