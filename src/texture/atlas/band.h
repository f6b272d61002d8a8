/* Draws stamps into a few rows of a cell, as floats. */
#pragma once

#include "texture/atlas/canvas.h"

/* Premultiplied, and in linear light. */
typedef struct band {
    pixel_rect rect;
    f32x4 *colors;
    f32x4 *coords; /* NULL, or thinness, shade from what lies over it, and the normal's x and y */
    f32x4 *orms;   /* of the stamps that have their own; NULL if none has */
} band;

/* The heights, in pixels, between which the stamp or its shadow may show. */
vec2 stamp_reach(const stamp *s);

/* First its shadow, which darkens what is already there, and then its picture. */
void band_draw(const band *b, const stamp *s);
