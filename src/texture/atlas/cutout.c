/* Readies a painted image for an alpha test. Its soft alpha is steepened about the threshold that
 * keeps its area, and its colours are spread into the clear texels, so that no fringe shows when it
 * is filtered. */
#include "texture/atlas/cutout.h"

#include "base/color.h"
#include "base/vec4.h"

enum {
    RAMP = 60, /* alpha steps on each side of the threshold that stay soft */
    BLOCK = 4, /* texels that share a bled colour; flat blocks compress well */
    CLEAR_RUN = 8,
    MAX_LEVELS = 14
};

static uint8_t *cell_row(const canvas *c, pixel_rect cell, int32_t y)
{
    return c->maps[MAP_COLOR] + 4 * ((size_t)y * c->width + (size_t)cell.x0);
}

alpha_counts alphas_count(const uint8_t *alphas, size_t width, size_t stride, size_t rows,
                          size_t row_stride)
{
    /* Most are 0 or 255, so neighbours go to different tables, to avoid stalls on one counter. */
    alpha_counts tables[4] = {0};
    for (size_t y = 0; y < rows; y++) {
        const uint8_t *row = alphas + y * row_stride;
        size_t x = 0;
        for (; x + 4 <= width; x += 4) {
            const uint8_t own[4] = {row[x * stride], row[(x + 1) * stride], row[(x + 2) * stride],
                                    row[(x + 3) * stride]};
            for (int i = 0; i < 4; i++) tables[i].of[own[i]]++;
        }
        for (; x < width; x++) tables[0].of[row[x * stride]]++;
    }
    for (int a = 0; a < 256; a++)
        tables[0].of[a] += tables[1].of[a] + tables[2].of[a] + tables[3].of[a];
    return tables[0];
}

/* Most of a cell is clear, and is passed over this many texels at a time. */
ALWAYS_INLINE bool is_clear_run(const uint8_t *texels)
{
    uint64_t pairs[CLEAR_RUN / 2], any = 0;
    memcpy(pairs, texels, sizeof pairs);
    for (int i = 0; i < CLEAR_RUN / 2; i++) any |= pairs[i];
    return !(any & 0xFF000000FF000000u);
}

uint32_t alpha_reached_by(const alpha_counts *counts, float wanted)
{
    uint32_t alpha = 255;
    for (uint64_t reached = counts->of[255]; alpha > 1 && (float)reached < wanted;)
        reached += counts->of[--alpha];
    return alpha;
}

uint32_t cutout_fair_threshold(const canvas *c, pixel_rect cell)
{
    alpha_counts counts = alphas_count(cell_row(c, cell, cell.y0) + 3, (size_t)(cell.x1 - cell.x0),
                                       4, (size_t)(cell.y1 - cell.y0), 4 * (size_t)c->width);
    uint64_t sum = 0;
    for (uint64_t alpha = 1; alpha < 256; alpha++) sum += alpha * counts.of[alpha];
    return alpha_reached_by(&counts, (float)sum / 255.0f);
}

ALWAYS_INLINE void map_alphas(uint8_t *restrict texels, int32_t count, const uint8_t *table)
{
    for (int32_t i = 0; i < count; i++) texels[4 * i + 3] = table[texels[4 * i + 3]];
}

void cutout_sharpen(const canvas *c, pixel_rect cell, uint32_t threshold, float opaque)
{
    float edge = (float)clamp_u(threshold, 1, 254) - 0.5f;
    float below = min_f(edge, RAMP), above = min_f(255.0f - edge, RAMP);
    uint8_t steep[256];
    for (int i = 0; i < 256; i++) {
        float past = (float)i - edge;
        float alpha =
            CUTOUT_EDGE + past * (past < 0.0f ? CUTOUT_EDGE / below : (1.0f - CUTOUT_EDGE) / above);
        steep[i] = (uint8_t)round_i(255.0f * clamp_f(alpha, 0.0f, opaque));
    }
    for (int32_t y = cell.y0; y < cell.y1; y++) {
        uint8_t *p = cell_row(c, cell, y);
        for (int32_t left = cell.x1 - cell.x0; left > 0; left -= CLEAR_RUN, p += 4 * CLEAR_RUN) {
            if (left < CLEAR_RUN)
                map_alphas(p, left, steep);
            else if (!is_clear_run(p))
                map_alphas(p, CLEAR_RUN, steep);
        }
    }
}

vec3 cutout_mean_color(const canvas *c, pixel_rect cell)
{
    const int32_t stride = 3; /* a sample is enough */
    float linear[256];
    for (int i = 0; i < 256; i++) linear[i] = srgb_decode((float)i / 255.0f);
    f32x4 sum = f4_splat(1e-6f);
    for (int32_t y = cell.y0; y < cell.y1; y += stride) {
        const uint8_t *p = cell_row(c, cell, y);
        f32x4 row = {0};
        for (int32_t x = cell.x0; x < cell.x1; x += stride, p += 4 * (ptrdiff_t)stride) {
            row += (f32x4){linear[p[0]], linear[p[1]], linear[p[2]], 1.0f} * (float)p[3];
        }
        sum += row;
    }
    return v3_scale(v3(sum[0], sum[1], sum[2]), 1.0f / sum[3]);
}

ALWAYS_INLINE void map_colors(uint8_t *restrict texels, int32_t count, uint8_t tables[3][256])
{
    for (int32_t i = 0; i < count; i++) {
        for (int c = 0; c < 3; c++) texels[4 * i + c] = tables[c][texels[4 * i + c]];
    }
}

void cutout_tint(const canvas *c, pixel_rect cell, vec3 tint)
{
    uint8_t tables[3][256];
    for (int i = 0; i < 256; i++) {
        float linear = srgb_decode((float)i / 255.0f);
        tables[0][i] = linear_to_byte(linear * tint.x);
        tables[1][i] = linear_to_byte(linear * tint.y);
        tables[2][i] = linear_to_byte(linear * tint.z);
    }
    for (int32_t y = cell.y0; y < cell.y1; y++) {
        uint8_t *p = cell_row(c, cell, y);
        for (int32_t left = cell.x1 - cell.x0; left > 0; left -= CLEAR_RUN, p += 4 * CLEAR_RUN) {
            if (left < CLEAR_RUN)
                map_colors(p, left, tables);
            else if (!is_clear_run(p))
                map_colors(p, CLEAR_RUN, tables);
        }
    }
}

/* Sums of colour times alpha, with the sum of alpha in the last lane. */
typedef struct color_sums {
    int32_t width, height;
    f32x4 *sums;
} color_sums;

/* A block's row, as whole texels. Beyond the cell's edge they are clear. */
ALWAYS_INLINE i32x4 load_texels(const uint8_t *p, int32_t columns)
{
    i32x4 texels = {0};
    if (columns == BLOCK)
        memcpy(&texels, p, sizeof texels);
    else
        memcpy(&texels, p, 4 * (size_t)columns);
    return texels;
}

ALWAYS_INLINE f32x4 channel_of(i32x4 texels, int channel)
{
    return __builtin_convertvector(texels >> 8 * channel & 255, f32x4);
}

static void sum_blocks(const canvas *c, pixel_rect cell, const color_sums *blocks)
{
    const ptrdiff_t pitch = 4 * (ptrdiff_t)c->width;
    for (int32_t by = 0; by < blocks->height; by++) {
        const uint8_t *p = cell_row(c, cell, cell.y0 + by * BLOCK);
        int32_t rows = min_i(BLOCK, cell.y1 - cell.y0 - by * BLOCK);
        for (int32_t bx = 0; bx < blocks->width; bx++, p += 4 * BLOCK) {
            int32_t columns = min_i(BLOCK, cell.x1 - cell.x0 - bx * BLOCK);
            f32x4 red = {0}, green = {0}, blue = {0}, alphas = {0};
            for (int32_t y = 0; y < rows; y++) {
                i32x4 texels = load_texels(p + y * pitch, columns);
                f32x4 alpha = channel_of(texels, 3);
                red += channel_of(texels, 0) * alpha;
                green += channel_of(texels, 1) * alpha;
                blue += channel_of(texels, 2) * alpha;
                alphas += alpha;
            }
            blocks->sums[by * blocks->width + bx] =
                (f32x4){f4_sum(red), f4_sum(green), f4_sum(blue), f4_sum(alphas)};
        }
    }
}

static void fill_from_blocks(const canvas *c, pixel_rect cell, const color_sums *blocks)
{
    const ptrdiff_t pitch = 4 * (ptrdiff_t)c->width;
    for (int32_t by = 0; by < blocks->height; by++) {
        uint8_t *p = cell_row(c, cell, cell.y0 + by * BLOCK);
        int32_t rows = min_i(BLOCK, cell.y1 - cell.y0 - by * BLOCK);
        for (int32_t bx = 0; bx < blocks->width; bx++, p += 4 * BLOCK) {
            int32_t columns = min_i(BLOCK, cell.x1 - cell.x0 - bx * BLOCK);
            f32x4 sum = blocks->sums[by * blocks->width + bx];
            i32x4 mean = __builtin_convertvector(sum / sum[3], i32x4);
            int32_t color = mean[0] | mean[1] << 8 | mean[2] << 16;
            for (int32_t y = 0; y < rows; y++) {
                i32x4 texels = load_texels(p + y * pitch, columns), clear = texels >> 24 == 0;
                texels = (clear & color) | (~clear & texels);
                if (columns == BLOCK)
                    memcpy(p + y * pitch, &texels, sizeof texels);
                else
                    memcpy(p + y * pitch, &texels, 4 * (size_t)columns);
            }
        }
    }
}

/* Pull-push (Gortler and others, 1996): sum up a pyramid, then hand colour down to empty blocks. */
bool cutout_bleed(const canvas *c, pixel_rect cell, arena *scratch)
{
    if (cell.x1 <= cell.x0 || cell.y1 <= cell.y0) return true;
    arena_mark mark = arena_save(scratch);
    color_sums levels[MAX_LEVELS];
    int top = -1;
    for (int32_t span = BLOCK; top < 0 || levels[top].width * levels[top].height > 1; span *= 2) {
        color_sums *level = &levels[++top];
        *level = (color_sums){(cell.x1 - cell.x0 + span - 1) / span,
                              (cell.y1 - cell.y0 + span - 1) / span, NULL};
        level->sums = ARENA_ZERO(scratch, f32x4, (size_t)level->width * (size_t)level->height);
        if (!level->sums) return false;
    }

    sum_blocks(c, cell, &levels[0]);
    for (const color_sums *fine = levels; fine < levels + top; fine++) {
        for (int32_t y = 0; y < fine->height; y++) {
            for (int32_t x = 0; x < fine->width; x++)
                fine[1].sums[y / 2 * fine[1].width + x / 2] += fine->sums[y * fine->width + x];
        }
    }
    for (int i = top - 1; i >= 0; i--) {
        for (int32_t y = 0; y < levels[i].height; y++) {
            for (int32_t x = 0; x < levels[i].width; x++) {
                f32x4 *sum = &levels[i].sums[y * levels[i].width + x];
                if ((*sum)[3] == 0.0f)
                    *sum = levels[i + 1].sums[y / 2 * levels[i + 1].width + x / 2];
            }
        }
    }
    if (levels[top].sums[0][3] > 0.0f) fill_from_blocks(c, cell, &levels[0]);
    arena_restore(scratch, mark);
    return true;
}
