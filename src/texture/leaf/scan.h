/* An artist's leaf images, made ready to stamp: cut into their leaves, with every map of each. */
#pragma once

#include "texture/maps.h"

enum { MAX_SCANNED_LEAVES = 16 };

/* As a painted leaf's picture, it has its stalk's foot at the bottom middle. */
typedef struct scanned_leaf {
    midori_image maps[MAP_COUNT]; /* of one size, and with one alpha; pixels are NULL if absent */
} scanned_leaf;

typedef struct leaf_scan {
    scanned_leaf leaves[MAX_SCANNED_LEAVES];
    uint32_t count;  /* 0 if there is no image */
    vec3 mean_color; /* linear */
    float aspect;    /* the mean of their widths over their lengths */
    bool is_sprig;   /* it is whole, since its outline is far too long for leaves */
} leaf_scan;

typedef enum scan_cutting {
    KEEP_WHOLE,
    CUT_LEAVES, /* each island of alpha is trimmed to be one leaf */
    CUT_UNLESS_SPRIG
} scan_cutting;

/* `maps` may differ in size. That of colours has the alpha. False if memory runs out. */
bool scan_cut(leaf_scan *scan, const midori_image maps[MAP_COUNT], scan_cutting how, arena *memory);

/* The texel of `image` that lies where (x, y) does in an image of another size. */
static inline const uint8_t *texel_like(const midori_image *image, const midori_image *other,
                                        uint32_t x, uint32_t y)
{
    size_t column = (size_t)((2 * (uint64_t)x + 1) * image->width / (2 * (uint64_t)other->width)),
           row = (size_t)((2 * (uint64_t)y + 1) * image->height / (2 * (uint64_t)other->height));
    return image->pixels + 4 * (row * image->width + column);
}

static inline float scanned_aspect(const scanned_leaf *leaf)
{
    return (float)leaf->maps[MAP_COLOR].width / (float)leaf->maps[MAP_COLOR].height;
}
