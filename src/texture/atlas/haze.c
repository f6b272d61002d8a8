/* No one cutoff serves lines that are finer than a texel: they clot in one mip and vanish in the
 * next. But alpha is free on both sides of the cutoff, and that is enough to steer every mip.
 *
 * In each mip of each cell, the fullest texels that make up the cell's area are chosen to be drawn.
 * Each chosen texel is then pushed over the cutoff, and each other under it, by moving the blocks
 * of the image beneath it; the mips are visited in turn until they agree. A block is raised by a
 * trace of alpha between its lines, and lowered by dimming them. */
#include "texture/atlas/haze.h"

#include "texture/atlas/cutout.h"

#include <assert.h>

/* Alphas. */
#define CUTOFF 40.5f
/* A chosen texel clears the cutoff by this, so that filtering keeps it there. Deeper mips have less
 * room, and it halves with each. */
#define MARGIN 8.0f
#define LEAST_MARGIN 0.75f
enum { MAX_TRACE = 28 }; /* too faint to light a sample under 4x alpha-to-coverage */
enum { DIMMEST = 132 };  /* a line still shows in a material that cuts at a half */

#define SMALLEST_CARD 3.3f /* texels: mips in which the shortest card is smaller are left alone */

enum { MAX_BLOCKS = 256, MAX_MIPS = 7, ROUNDS = 6 }; /* blocks along a side */

/* Mean alphas. */
typedef struct block {
    float was, now, lowest, highest;
} block;

typedef struct haze {
    const canvas *canvas;
    int32_t span, side; /* texels along a block, and blocks along the image */
    block *blocks;
    uint8_t *steered, *chosen; /* for each block, a bit for each mip */
} haze;

static uint8_t *alpha_at(const haze *h, int32_t x, int32_t y)
{
    return h->canvas->maps[MAP_COLOR] + 4 * ((size_t)y * h->canvas->width + (size_t)x) + 3;
}

static void measure_blocks(const haze *h)
{
    const float per_texel = 1.0f / (float)(h->span * h->span);
    for (int32_t i = 0; i < h->side * h->side; i++) {
        int32_t sum = 0, lowest = 0, highest = 0;
        for (int32_t y = 0; y < h->span; y++) {
            const uint8_t *a = alpha_at(h, i % h->side * h->span, i / h->side * h->span + y);
            for (int32_t x = 0; x < h->span; x++, a += 4) {
                sum += *a;
                lowest += min_i(*a, DIMMEST);
                highest += max_i(*a, MAX_TRACE);
            }
        }
        float mean = (float)sum * per_texel;
        h->blocks[i] = (block){mean, mean, (float)lowest * per_texel, (float)highest * per_texel};
    }
}

/* The first of the blocks under a texel of a mip. */
static ptrdiff_t block_of(const haze *h, int mip, int32_t x, int32_t y)
{
    return ((ptrdiff_t)y * h->side + x) << mip;
}

static block mean_of(const haze *h, int mip, int32_t x, int32_t y)
{
    const int32_t count = 1 << mip;
    f32x4 sum = {0};
    const block *row = h->blocks + block_of(h, mip, x, y);
    for (int32_t j = 0; j < count; j++, row += h->side) {
        for (const block *b = row; b < row + count; b++)
            sum += (f32x4){b->was, b->now, b->lowest, b->highest};
    }
    sum /= (float)(count * count);
    return (block){sum[0], sum[1], sum[2], sum[3]};
}

/* Marks the texels of one mip that are to show a cell's `area`, which is in full-size texels. */
static void choose_texels(const haze *h, int mip, pixel_rect cell, float area)
{
    const int32_t span = h->span << mip, side = h->side >> mip;
    const pixel_rect own = {(cell.x0 + span / 2) / span, (cell.y0 + span / 2) / span,
                            min_i((cell.x1 + span / 2) / span, side),
                            min_i((cell.y1 + span / 2) / span, side)};
    alpha_counts counts = {0};
    for (int32_t y = own.y0; y < own.y1; y++) {
        for (int32_t x = own.x0; x < own.x1; x++) counts.of[round_i(mean_of(h, mip, x, y).was)]++;
    }
    int32_t wanted = round_i(area / square((float)span));
    const int32_t least = (int32_t)alpha_reached_by(&counts, (float)wanted);
    for (int32_t alpha = least + 1; alpha < 256; alpha++) wanted -= (int32_t)counts.of[alpha];
    for (int32_t y = own.y0; y < own.y1; y++) {
        for (int32_t x = own.x0; x < own.x1; x++) {
            int32_t alpha = round_i(mean_of(h, mip, x, y).was);
            h->steered[block_of(h, mip, x, y)] |= (uint8_t)(1 << mip);
            if (alpha > least || (alpha == least && wanted-- > 0))
                h->chosen[block_of(h, mip, x, y)] |= (uint8_t)(1 << mip);
        }
    }
}

/* Each block goes the same share of the way to its limit. */
static void steer_texel(const haze *h, int mip, int32_t x, int32_t y)
{
    if (!(h->steered[block_of(h, mip, x, y)] >> mip & 1)) return;
    const block mean = mean_of(h, mip, x, y);
    const bool is_chosen = h->chosen[block_of(h, mip, x, y)] >> mip & 1;
    const float margin = max_f(MARGIN / (float)(1 << mip), LEAST_MARGIN);
    const float lack = is_chosen ? CUTOFF + margin - mean.now : mean.now - (CUTOFF - LEAST_MARGIN);
    const float room = is_chosen ? mean.highest - mean.now : mean.now - mean.lowest;
    if (lack <= 0.0f || room <= 0.0f) return;
    const float share = min_f(lack / room, 1.0f);
    block *row = h->blocks + block_of(h, mip, x, y);
    for (int32_t j = 0; j < 1 << mip; j++, row += h->side) {
        for (block *b = row; b < row + (1 << mip); b++)
            b->now = lerp(b->now, is_chosen ? b->highest : b->lowest, share);
    }
}

static void write_blocks(const haze *h)
{
    for (int32_t i = 0; i < h->side * h->side; i++) {
        const block *b = &h->blocks[i];
        const bool is_raised = b->now > b->was;
        const float room = (is_raised ? b->highest : b->lowest) - b->was;
        if (b->now == b->was || room == 0.0f) continue;
        const float share = saturate((b->now - b->was) / room);
        for (int32_t y = 0; y < h->span; y++) {
            uint8_t *a = alpha_at(h, i % h->side * h->span, i / h->side * h->span + y);
            for (int32_t x = 0; x < h->span; x++, a += 4) {
                int32_t limit = is_raised ? max_i(*a, MAX_TRACE) : min_i(*a, DIMMEST);
                *a = (uint8_t)round_i(lerp((float)*a, (float)limit, share));
            }
        }
    }
}

static float area_of(const haze *h, pixel_rect cell)
{
    uint32_t count = 0;
    for (int32_t y = cell.y0; y < cell.y1; y++) {
        for (int32_t x = cell.x0; x < cell.x1; x++) count += (float)*alpha_at(h, x, y) > CUTOFF;
    }
    return (float)count;
}

bool haze_keep_area(const canvas *c, const pixel_rect *cells, const float *scales,
                    uint32_t cell_count, float *cutoff, arena *scratch)
{
    assert(c->width == c->height);
    arena_mark mark = arena_save(scratch);
    haze h = {c, .span = 2};
    while ((int32_t)c->width / h.span > MAX_BLOCKS) h.span *= 2;
    h.side = (int32_t)c->width / h.span;
    h.blocks = ARENA_NEW(scratch, block, (size_t)h.side * (size_t)h.side);
    h.chosen = ARENA_ZERO(scratch, uint8_t, (size_t)h.side * (size_t)h.side);
    h.steered = ARENA_ZERO(scratch, uint8_t, (size_t)h.side * (size_t)h.side);
    if (scratch->failed) return false;

    measure_blocks(&h);
    for (uint32_t i = 0; i < cell_count; i++) {
        float area = area_of(&h, cells[i]);
        float length =
            sqrtf((float)(cells[i].x1 - cells[i].x0) * (float)(cells[i].y1 - cells[i].y0));
        float widest = length / (SMALLEST_CARD * scales[i]);
        for (int mip = 0; mip < MAX_MIPS && (float)(h.span << mip) <= widest; mip++)
            choose_texels(&h, mip, cells[i], area);
    }
    for (int visit = 0; visit < ROUNDS * MAX_MIPS; visit++) {
        int mip = visit % MAX_MIPS;
        for (int32_t y = 0; y < h.side >> mip; y++) {
            for (int32_t x = 0; x < h.side >> mip; x++) steer_texel(&h, mip, x, y);
        }
    }
    write_blocks(&h);
    *cutoff = (float)round_i(CUTOFF / 0.255f) / 1000.0f;
    arena_restore(scratch, mark);
    return true;
}
