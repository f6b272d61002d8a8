/* The pieces of one tile of bark: layout.c places them, and pieces.c draws them. */
#pragma once

#include "base/arena.h"
#include "texture/bark/bark.h"
#include "texture/bark/styles.h"

#define TILE_MM 1000.0f

/* The value of `patch` on what lies on the bark: gum, or a cactus's spines. */
enum { OVERLAY_PATCH = MAX_PATCH_COLORS + 1 };

/* Texels are drawn a square block at a time, which fits a small piece better than part of a row
 * would. So images are kept in strips of BLOCK rows, column by column, where a block that starts at
 * any column is LANES neighbouring floats. A strip has room for one block past its end. */
enum { BLOCK = 4, LANES = BLOCK * BLOCK };

/* Where a texel is, among strips of `stride` floats. */
ALWAYS_INLINE int32_t strip_index(int32_t stride, int32_t x, int32_t y)
{
    return y / BLOCK * stride + x * BLOCK + y % BLOCK;
}

static inline int32_t strip_stride(int32_t columns)
{
    return columns * BLOCK + LANES;
}

/* In millimetres, from the tile's top left corner. */
typedef struct bark_piece {
    const bark_layer *layer;
    vec2 middle;
    vec2 along; /* a unit vector toward its foot */
    float half_width, half_length;
    float reach;  /* how far up and down the tile it can show */
    float scale;  /* of its layer's lengths */
    float weight; /* 0..1: how strongly it is drawn */
    float top, tone, warmth, patch;
    uint32_t seed;
} bark_piece;

typedef struct piece_list {
    bark_piece *items;
    uint32_t count, room;
    uint32_t old_count; /* the first so many are those that young bark lacks */
} piece_list;

/* Leaves out layers too fine for an image of `side`. False if memory runs out. */
bool pieces_place(piece_list *out, const bark_design *design, uint32_t side, arena *memory);

/* Squares of noise, about -1..1, that repeat four times across the tile. Each piece reads them from
 * a place of its own, so no repeat shows, and a texel costs a load in place of many octaves. */
typedef struct noise_sheets {
    int32_t side;
    float *broad_rows, *ragged_rows, *grain_rows; /* each goes on for BARK_RUN past its end */
    int32_t strips, stride;
    float *broad, *ragged, *grain; /* the same, stretched to whole strips */
} noise_sheets;

/* Where the texel of the tile is in a sheet's rows. */
ALWAYS_INLINE int32_t sheet_index(const noise_sheets *n, int32_t x, int32_t y)
{
    return y % n->side * (n->side + BARK_RUN) + x % n->side;
}

bool noise_sheets_make(noise_sheets *out, const bark_pattern *pattern, uint32_t side, uint32_t seed,
                       arena *memory);

/* Some rows of the tile, in strips. The first starts one. */
typedef struct bark_surface {
    int32_t side, stride, first_row, end_row;
    float *height; /* millimetres */
    float *tone;   /* multiplies the sRGB colour */
    float *warmth; /* -1 is weathered grey, 0 the bark's colour, 1 fresh inner bark */
    float *patch;  /* 0 is the bark's colour, 1 the first patch colour, 2 the second... */
    float *grit;   /* 0 is polished, 1 has the style's grain */
} bark_surface;

void pieces_draw(const bark_surface *s, const bark_piece *pieces, uint32_t count,
                 const bark_pattern *pattern, const noise_sheets *noise);

/* How far a piece can show beyond its plain outline, in millimetres. */
static inline vec2 piece_extent(const bark_piece *p)
{
    const bark_layer *l = p->layer;
    float fringe = p->scale * 0.7f * (l->lobes + l->rag);
    return (vec2){p->half_width * (1.0f + fabsf(l->taper)) + fringe + p->scale * l->meander,
                  p->half_length + fringe + 0.3f * min_f(p->half_width, p->half_length)};
}

ALWAYS_INLINE float ramp(float from, float to, float x)
{
    return saturate((x - from) * (1.0f / (to - from)));
}
