/* What the painters of dead wood share. Each fills one row of colours and heights at a time, from
 * rows of noise. */
#pragma once

#include "texture/deadwood/deadwood.h"

enum { MAX_ROW = 1024 };

/* One row of one square. */
typedef struct texel_row {
    uint32_t side, y;
    float v;      /* in squares, down the image */
    bool repeats; /* down the square too, so noise must have a whole number of cells that way */
    const midori_image *bark;
    vec3 bark_color; /* sRGB */

    vec3 colors[MAX_ROW];   /* sRGB */
    float heights[MAX_ROW]; /* in sides of the square */
    float barked[MAX_ROW];  /* how much of the bark's own normal map shows; it starts as 0 */
} texel_row;

typedef struct noise_row {
    float at[MAX_ROW];
} noise_row;

/* Smooth noise of about -1..1, with so many cells across and down a square, that repeats across
 * it. Each octave is twice as fine as the last and `gain` times as
 * strong. */
typedef struct noise {
    uint32_t across;
    float down;
    int octaves;
    float gain;
} noise;

void noise_fill(noise_row *out, const texel_row *row, noise n);

/* The value `shift` squares to the right of texel `x`. */
static inline float noise_beside(const noise_row *n, uint32_t side, uint32_t x, float shift)
{
    float at = fract(((float)x / (float)side) + shift) * (float)side;
    uint32_t left = min_u((uint32_t)at, side - 1);
    return lerp(n->at[left], n->at[left + 1 < side ? left + 1 : 0], at - (float)left);
}

/* 1 in the middle of a line of this half-width, and 0 outside it. A line that is finer than a
 * texel is fainter instead. */
static inline float line_cover(float off, float half_width, float texel)
{
    return saturate((half_width - fabsf(off)) / texel + 0.5f) * saturate(2.0f * half_width / texel);
}

/* The texel of one of the bark's maps that lies here, each channel as 0..1. */
static inline vec3 bark_texel(const midori_image *map, uint32_t side, uint32_t x, uint32_t y)
{
    const uint8_t *p = map->pixels + 4 * ((size_t)(y % side * map->height / side) * map->width +
                                          x * map->width / side);
    return v3_scale(v3(p[0], p[1], p[2]), 1.0f / 255.0f);
}

void paint_weathered_row(texel_row *row);
void paint_sawn_row(texel_row *row);
void paint_torn_row(texel_row *row);
void paint_soil_row(texel_row *row);
