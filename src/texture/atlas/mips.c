/* Keeps a cut-out's area steady through the mips that an engine will make of it.
 *
 * The alpha channel is halved as a box filter would halve it. For each possible cutoff, the cost is
 * the worst change of area in any mip, and the cheapest cutoff wins. Where a cell still loses area
 * in the smallest mips, its clear texels get a faint alpha. That is invisible at full size, but
 * lifts a few averaged texels over the cutoff.
 *
 * In the very smallest mips every texel nears the image's mean alpha, so a cutoff above that leaves
 * a far crown bald. An image that is seen from so far takes a cutoff near its mean instead. Its
 * larger mips would then gain area, so their faintest texels are dimmed to just under the cutoff.
 */
#include "texture/atlas/mips.h"

#include "texture/atlas/cutout.h"

#define FREE_GAIN 0.06f     /* a gain of area this small costs nothing, unlike a loss */
#define LAST_LOSS_COST 0.4f /* the last mip's loss is mostly restored, so it costs less */

/* Alphas. The trace is too faint to light a sample under 4x alpha-to-coverage. */
enum { LOWEST_CUTOFF = 30, HIGHEST_CUTOFF = 160, MAX_TRACE = 28 };

#define CUTOFF_OF_MEAN 0.9f /* dimming lowers the mean by about this */
#define MOST_LOWERING 0.59f /* of the cutoff; dimming could not make up for more */
#define TRIMMED_GAIN 0.04f  /* that a mip keeps, since dimming a smaller one takes a little more */
#define GAIN_BEYOND 0.45f   /* in the mip past the least side, where filtering takes much of it */
enum { DIMMEST = 24 };      /* over the cutoff, so that no leaf is lost at full size */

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

static pixel_rect cell_in_mip(const canvas *c, pixel_rect cell, int32_t span)
{
    return (pixel_rect){(cell.x0 + span / 2) / span, (cell.y0 + span / 2) / span,
                        min_i((cell.x1 + span / 2) / span, (int32_t)c->width / span),
                        min_i((cell.y1 + span / 2) / span, (int32_t)c->height / span)};
}

/* Lowers the mean alpha of a square of texels by `wanted`, if that leaves none under `least` that
 * was over it. */
static bool dim_block(const canvas *c, size_t column, size_t row, size_t span, uint32_t wanted,
                      int least)
{
    uint8_t *corner = c->maps[MAP_COLOR] + 4 * span * (row * c->width + column) + 3;
    uint64_t room = 0;
    for (size_t y = 0; y < span; y++) {
        for (size_t x = 0; x < span; x++)
            room += (uint64_t)max_i(corner[4 * (y * c->width + x)] - least, 0);
    }
    const uint64_t taken = (uint64_t)wanted * span * span;
    if (room <= taken) return false;
    const int32_t kept = (int32_t)(256 * (room - taken) / room); /* in 256ths */
    for (size_t y = 0; y < span; y++) {
        for (size_t x = 0; x < span; x++) {
            uint8_t *alpha = &corner[4 * (y * c->width + x)];
            if (*alpha > least) *alpha = (uint8_t)(least + (*alpha - least) * kept / 256);
        }
    }
    return true;
}

/* Dims a cell's texels of one mip under the cutoff, the faintest of them, until it has no more than
 * its area. */
static void trim_area(const canvas *c, uint8_t *mip, int32_t span, pixel_rect cell, float area,
                      int cutoff)
{
    const int safe = cutoff - 2;
    const pixel_rect own = cell_in_mip(c, cell, span);
    const size_t width = c->width / (size_t)span;
    if (own.x1 <= own.x0 || own.y1 <= own.y0) return;
    const alpha_counts counts =
        alphas_count(mip + (size_t)own.y0 * width + (size_t)own.x0, (size_t)(own.x1 - own.x0), 1,
                     (size_t)(own.y1 - own.y0), width);
    const float wanted = floorf(area / square((float)span));
    const int faintest_kept = (int)alpha_reached_by(&counts, wanted);
    for (size_t y = (size_t)own.y0; y < (size_t)own.y1 && faintest_kept > cutoff; y++) {
        for (size_t x = (size_t)own.x0; x < (size_t)own.x1; x++) {
            uint8_t *texel = &mip[y * width + x];
            if (*texel > safe && *texel < faintest_kept &&
                dim_block(c, x, y, (size_t)span, (uint32_t)(*texel - safe), cutoff + DIMMEST))
                *texel = (uint8_t)safe;
        }
    }
}

/* Lifts a cell's texels of one mip over the cutoff, nearest first, until it keeps its area or
 * `spare`, the texels that the whole image may still gain, runs out. */
static void restore_area(const canvas *c, uint8_t *mip, int32_t span, pixel_rect cell, float area,
                         int cutoff, float *spare)
{
    const int safe = cutoff + 2; /* each halving rounds up a little */
    const int32_t width = (int32_t)c->width / span;
    const pixel_rect own = cell_in_mip(c, cell, span);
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

/* `mip` has the first mip, and room after it for the others. `full` is share_above's of the image.
 */
static int steadiest_cutoff(uint8_t *mip, size_t width, size_t height, uint32_t least_side,
                            const float *full)
{
    float shares[256], costs[256] = {0};
    for (;; mip += width * height, width /= 2, height /= 2) {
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
    return best;
}

static int cutoff_near_mean(int steadiest, const float *full)
{
    float mean = 0.0f;
    for (int a = 1; a < 256; a++) mean += full[a];
    const int lowest = max_i(round_i(MOST_LOWERING * (float)steadiest), LOWEST_CUTOFF);
    return min_i(max_i(round_i(CUTOFF_OF_MEAN * mean), lowest), steadiest);
}

/* Gives the image the same outline at `lower` that it has at `cutoff`. */
WIDE_KERNEL static void keep_outline(uint8_t *restrict texels, size_t count, uint8_t cutoff,
                                     uint8_t lower)
{
    for (uint8_t *alpha = texels + 3; alpha < texels + 4 * count; alpha += 4)
        *alpha = *alpha >= lower && *alpha < cutoff ? (uint8_t)(lower - 1) : *alpha;
}

/* The image's cells, with the area of each, and room for its mips, one after another. */
typedef struct mip_chain {
    const canvas *canvas;
    const pixel_rect *cells;
    float areas[MAX_PACKED];
    uint32_t cell_count;
    uint8_t *mip;
    size_t width, height;
    int32_t span;
} mip_chain;

static void next_mip(mip_chain *m)
{
    halve(m->mip, m->width, m->height, 1, m->mip + m->width * m->height);
    m->mip += m->width * m->height;
    m->width /= 2;
    m->height /= 2;
    m->span *= 2;
}

static void trim_cells(const mip_chain *m, float gain, int cutoff)
{
    for (uint32_t i = 0; i < m->cell_count; i++)
        trim_area(m->canvas, m->mip, m->span, m->cells[i], (1.0f + gain) * m->areas[i], cutoff);
}

static void restore_cells(const mip_chain *m, float spare, int cutoff)
{
    for (uint32_t i = 0; i < m->cell_count; i++)
        restore_area(m->canvas, m->mip, m->span, m->cells[i], m->areas[i], cutoff, &spare);
}

bool mips_keep_area(const canvas *c, const pixel_rect *cells, uint32_t cell_count,
                    uint32_t least_side, bool is_seen_far, float *cutoff, arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    mip_chain m = {
        c,        cells, .cell_count = cell_count, .width = c->width / 2, .height = c->height / 2,
        .span = 2};
    m.mip = arena_push(scratch, c->width, m.height);
    if (!m.mip) return false;

    const size_t texels = (size_t)c->width * c->height;
    float full[256], shares[256];
    share_above(c->maps[MAP_COLOR] + 3, texels, 4, full);
    halve(c->maps[MAP_COLOR] + 3, c->width, c->height, 4, m.mip);
    const int steadiest = steadiest_cutoff(m.mip, m.width, m.height, least_side, full),
              best = is_seen_far ? cutoff_near_mean(steadiest, full) : steadiest;
    const bool is_lowered = best < steadiest;
    if (is_lowered) {
        keep_outline(c->maps[MAP_COLOR], texels, (uint8_t)steadiest, (uint8_t)best);
        halve(c->maps[MAP_COLOR] + 3, c->width, c->height, 4, m.mip);
    }
    for (uint32_t i = 0; i < cell_count; i++) m.areas[i] = area_of(c, cells[i], best);
    for (;; next_mip(&m)) {
        if (is_lowered) trim_cells(&m, TRIMMED_GAIN, best);
        if (m.height / 2 < least_side) break;
    }
    share_above(m.mip, m.width * m.height, 1, shares);
    const float spare_share = (1.0f + FREE_GAIN) * full[steadiest] - shares[best];
    restore_cells(&m, spare_share * (float)(m.width * m.height), best);

    /* Beyond that, a lowered cutoff gains area where another loses it. */
    const int beyond = is_lowered ? 1 : RESTORED_BEYOND;
    for (int deeper = 0; deeper < beyond && min_u64(m.width, m.height) > 1; deeper++) {
        next_mip(&m);
        if (is_lowered) {
            trim_cells(&m, GAIN_BEYOND, best);
        } else {
            restore_cells(&m, (float)(m.width * m.height), best);
        }
    }
    *cutoff = (float)round_i(((float)best - 0.5f) / 0.255f) / 1000.0f;
    arena_restore(scratch, mark);
    return true;
}
