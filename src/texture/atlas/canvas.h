/* Lays pictures over one another, into one cell of an RGBA8 image. */
#pragma once

#include "geometry/texture.h"
#include "texture/atlas/pack.h"
#include "texture/maps.h"

/* A picture on a quadrilateral. Repeat the last corner for a triangle. */
typedef struct stamp {
    vec2 corners[4]; /* pixels */
    f32x4 coords[4]; /* u, v, and the normal's x and y */
    f32x4 tints[4];  /* linear, with alpha 1 */
    const texture *picture;
    bool grainy;    /* it samples a finer mip, so that tiny leaves show as grain */
    float shadow;   /* pixels by which it shades what lies under it; 0 for none */
    float penumbra; /* the share of its size by which that shadow spreads */
    bool shadow_only;
    /* Pixels from u = 0 to u = 1. If it is not 0, those two edges are anti-aliased, for which the
     * corners must lie half a pixel beyond them. */
    float width;
    /* NULL, or a picture whose first two lanes lean the normal: by relief_x and relief_y each. */
    const texture *relief;
    vec2 relief_x, relief_y;
    /* 0..1: how much light it lets through. What is paler than its mean, as veins are, lets less.
     */
    float thinness;
    /* An artist's maps, or NULL. The second says only where it is thinner than its mean. */
    const texture *orm, *translucency;
} stamp;

/* The pixels of each map, or NULL. Each is smaller than the canvas by its atlas_divisor. */
typedef struct canvas {
    uint8_t *maps[MAP_COUNT];
    uint32_t width, height;
} canvas;

/* The pixels of a packed rectangle with its margin. No two overlap, and edges are even. */
pixel_rect canvas_cell(const canvas *c, uv_rect rect);

/* Fills the colours with a transparent one (linear), and other maps with their blank texel. */
void canvas_clear(const canvas *c, vec3 color);

void canvas_make_opaque(const canvas *c);

/* Ends the translucency map, which until then holds only how thin each texel is, with the finished
 * colours. */
void canvas_tint_translucency(const canvas *c);

/* Paints the stamps in order. Leaves alone the texels that none touches. */
bool canvas_paint(const canvas *c, pixel_rect cell, const stamp *stamps, uint32_t count,
                  arena *scratch);
