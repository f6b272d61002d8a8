/* Keeps a cut-out's area steady through the mips that an engine will make of it.
 *
 * The alpha channel is halved as a box filter would halve it. For each possible cutoff, the cost is
 * the worst change of area in any mip, and the cheapest cutoff wins. Where a cell still loses area
 * in the smallest mips, its clear texels get a faint alpha. That is invisible at full size, but
 * lifts a few averaged texels over the cutoff. */
#include "texture/atlas/mips.h"

#include "texture/atlas/cutout.h"

#define FREE_GAIN 0.06f     /* a gain of area this small costs nothing, unlike a loss */
#define LAST_LOSS_COST 0.4f /* the last mip's loss is mostly restored, so it costs less */

/* Alphas. The trace is too faint to light a sample under 4x alpha-to-coverage. */
enum { LOWEST_CUTOFF = 30, HIGHEST_CUTOFF = 160, MAX_TRACE = 28 };

enum { RESTORED_BEYOND = 2 }; /* mips past the least side */

/* The share of texels at or above each alpha. */
static void share_above(const uint8_t *alphas, size_t count, size_t stride, float *shares)
{
    alpha_counts counts = alphas_count(alphas, count, stride, 1, 0);
    uint32_t above = 0;
    for (int a = 255; a >= 0; a--) {
        above += counts.of[a];
        shares[a] = (float)above / (float)count;
    }
}

ALWAYS_INLINE void halve(const uint8_t *from, size_t width, size_t height, size_t stride,
                         uint8_t *restrict to)
{
    for (size_t y = 0; y < height / 2; y++) {
        const uint8_t *upper = from + 2 * y * width * stride, *lower = upper + width * stride;
        for (size_t x = 0; x < width / 2; x++) {
            size_t left = 2 * x * stride, right = left + stride;
            to[y * (width / 2) + x] =
                (uint8_t)((upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4);
        }
    }
}

/* Raises the mean alpha of a square of texels by `wanted`, if its clear ones can carry that. */
static bool lift_block(const canvas *c, size_t column, size_t row, size_t span, uint32_t wanted)
{
    uint8_t *corner = c->maps[MAP_COLOR] + 4 * span * (row * c->width + column) + 3;
    size_t clear = 0;
    for (size_t y = 0; y < span; y++) {
        for (size_t x = 0; x < span; x++) clear += !corner[4 * (y * c->width + x)];
    }
    size_t trace = clear ? (wanted * span * span + clear - 1) / clear : SIZE_MAX;
    for (size_t y = 0; y < span && trace <= MAX_TRACE; y++) {
        for (size_t x = 0; x < span; x++) {
            uint8_t *alpha = &corner[4 * (y * c->width + x)];
            if (!*alpha) *alpha = (uint8_t)trace;
        }
    }
    return trace <= MAX_TRACE;
}

WIDE_KERNEL static float area_of(const canvas *c, pixel_rect cell, int cutoff)
{
    uint32_t count = 0;
    for (int32_t y = cell.y0; y < cell.y1; y++) {
        const uint8_t *row = c->maps[MAP_COLOR] + 4 * (size_t)y * c->width + 3;
        for (ptrdiff_t x = cell.x0; x < cell.x1; x++) count += row[4 * x] >= cutoff;
    }
    return (float)count;
}

/* Lifts a cell's texels of one mip over the cutoff, nearest first, until it keeps its area or
 * `spare`, the texels that the whole image may still gain, runs out. */
static void restore_area(const canvas *c, uint8_t *mip, int32_t span, pixel_rect cell, float area,
                         int cutoff, float *spare)
{
    const int safe = cutoff + 2; /* each halving rounds up a little */
    int32_t width = (int32_t)c->width / span, height = (int32_t)c->height / span;
    pixel_rect own = {(cell.x0 + span / 2) / span, (cell.y0 + span / 2) / span,
                      min_i((cell.x1 + span / 2) / span, width),
                      min_i((cell.y1 + span / 2) / span, height)};
    float owed = area / square((float)span);
    uint32_t kept = 0;
    for (int32_t y = own.y0; y < own.y1; y++) {
        for (int32_t x = own.x0; x < own.x1; x++) kept += mip[y * width + x] >= safe;
    }
    owed -= (float)kept;
    for (int alpha = safe - 1; alpha > safe - MAX_TRACE && owed > 0.5f; alpha--) {
        for (int32_t y = own.y0; y < own.y1; y++) {
            for (int32_t x = own.x0; x < own.x1 && owed > 0.5f; x++) {
                uint8_t *texel = &mip[y * width + x];
                if (*texel != alpha) continue;
                if (alpha < cutoff && *spare < 1.0f) return;
                if (!lift_block(c, (size_t)x, (size_t)y, (size_t)span, (uint32_t)(safe - alpha)))
                    continue;
                *texel = (uint8_t)safe;
                owed--;
                if (alpha < cutoff) --*spare;
            }
        }
    }
}

bool mips_keep_area(const canvas *c, const pixel_rect *cells, uint32_t cell_count,
                    uint32_t least_side, float *cutoff, arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    size_t width = c->width / 2, height = c->height / 2, span = 2;
    uint8_t *mip = arena_push(scratch, c->width, height);
    if (!mip) return false;

    float full[256], shares[256], costs[256] = {0};
    share_above(c->maps[MAP_COLOR] + 3, (size_t)c->width * c->height, 4, full);
    halve(c->maps[MAP_COLOR] + 3, c->width, c->height, 4, mip);
    for (;; mip += width * height, width /= 2, height /= 2, span *= 2) {
        bool last = height / 2 < least_side;
        share_above(mip, width * height, 1, shares);
        for (int a = 0; a < 256; a++) {
            float gain = shares[a] / max_f(full[a], 1e-9f) - 1.0f;
            costs[a] =
                max_f(costs[a], gain > FREE_GAIN ? gain : -gain * (last ? LAST_LOSS_COST : 1.0f));
        }
        if (last) break;
        halve(mip, width, height, 1, mip + width * height);
    }
    int best = round_i(CUTOUT_EDGE * 255.0f);
    for (int a = LOWEST_CUTOFF; a <= HIGHEST_CUTOFF; a++) {
        if (costs[a] < costs[best]) best = a;
    }
    float areas[MAX_PACKED];
    float spare = ((1.0f + FREE_GAIN) * full[best] - shares[best]) * (float)(width * height);
    for (uint32_t i = 0; i < cell_count; i++) {
        areas[i] = area_of(c, cells[i], best);
        restore_area(c, mip, (int32_t)span, cells[i], areas[i], best, &spare);
    }
    for (int deeper = 0; deeper < RESTORED_BEYOND && min_u64(width, height) > 1; deeper++) {
        halve(mip, width, height, 1, mip + width * height);
        mip += width * height, width /= 2, height /= 2, span *= 2;
        spare = (float)(width * height);
        for (uint32_t i = 0; i < cell_count; i++)
            restore_area(c, mip, (int32_t)span, cells[i], areas[i], best, &spare);
    }
    *cutoff = (float)round_i(((float)best - 0.5f) / 0.255f) / 1000.0f;
    arena_restore(scratch, mark);
    return true;
}
