/* Skyline packing. Rectangles are sorted by height, and each drops into the lowest place that is
 * wide enough. A binary search finds the largest scale at which all of them fit. */
#include "texture/atlas/pack.h"

#include "geometry/raster.h"

#include <assert.h>
#include <stdbool.h>

enum { GRID = 256, MARGINS = 2, MIN_SIDE = 2, SEARCH_STEPS = 10 };

static int32_t steps(float size, float scale)
{
    return max_i((int32_t)min_f(size * scale, 2.0f * GRID), MIN_SIDE) + MARGINS;
}

/* `box` is in steps of the grid, and includes the margins. */
static uv_rect rect_in(pixel_rect box)
{
    return (uv_rect){(float)(box.x0 + 1) / GRID, (float)(box.y0 + 1) / GRID,
                     (float)(box.x1 - box.x0 - MARGINS) / GRID,
                     (float)(box.y1 - box.y0 - MARGINS) / GRID};
}

/* The lowest place for a box of this size, which is past the grid's end if there is none. */
static pixel_rect lowest_place(const int32_t skyline[GRID], int32_t width, int32_t height)
{
    pixel_rect best = {0, GRID, width, GRID + height};
    for (int32_t x = 0; x + width <= GRID; x++) {
        if (x && skyline[x] == skyline[x - 1]) continue;
        int32_t y = 0;
        for (int32_t i = x; i < x + width && y < best.y0; i++) y = max_i(y, skyline[i]);
        if (y < best.y0) best = (pixel_rect){x, y, x + width, y + height};
    }
    return best;
}

/* Whether all fit at this scale. Writes to `placed` if it is given. */
static bool drop_in(const uv_rect *rects, const uint8_t *order, uint32_t count, float scale,
                    uv_rect *placed)
{
    int32_t skyline[GRID] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uv_rect *own = &rects[order[i]];
        pixel_rect box = lowest_place(skyline, steps(own->width, scale), steps(own->height, scale));
        if (box.y1 > GRID) return false;
        for (int32_t x = box.x0; x < box.x1; x++) skyline[x] = box.y1;
        if (placed) placed[order[i]] = rect_in(box);
    }
    return true;
}

void pack_rects(uv_rect *rects, uint32_t count)
{
    assert(count <= MAX_PACKED);
    uint8_t order[MAX_PACKED];
    float area = 1e-30f;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t j = i;
        for (; j && rects[order[j - 1]].height < rects[i].height; j--) order[j] = order[j - 1];
        order[j] = (uint8_t)i;
        area += rects[i].width * rects[i].height;
    }
    float fits = 0.0f, too_large = GRID / sqrtf(area);
    for (int i = 0; i < SEARCH_STEPS; i++) {
        float scale = 0.5f * (fits + too_large);
        *(drop_in(rects, order, count, scale, NULL) ? &fits : &too_large) = scale;
    }
    drop_in(rects, order, count, fits, rects);
}

static bool is_free(const pixel_rect *boxes, uint32_t count, uint32_t own, pixel_rect box)
{
    if (box.x0 < 0 || box.y0 < 0 || box.x1 > GRID || box.y1 > GRID) return false;
    for (uint32_t i = 0; i < count; i++) {
        const pixel_rect *other = &boxes[i];
        if (i != own && box.x0 < other->x1 && other->x0 < box.x1 && box.y0 < other->y1 &&
            other->y0 < box.y1)
            return false;
    }
    return true;
}

void pack_spread(uv_rect *rects, uint32_t count, float most)
{
    static const pixel_rect ways[] = {{0, 0, 1, 0}, {0, 0, 0, 1}, {-1, 0, 0, 0}, {0, -1, 0, 0}};
    assert(count <= MAX_PACKED);
    pixel_rect boxes[MAX_PACKED];
    for (uint32_t i = 0; i < count; i++) {
        uv_rect r = rects[i];
        boxes[i] =
            (pixel_rect){round_i(r.u * GRID) - 1, round_i(r.v * GRID) - 1,
                         round_i((r.u + r.width) * GRID) + 1, round_i((r.v + r.height) * GRID) + 1};
    }
    for (uint32_t i = 0; i < count; i++) {
        uv_rect grown = rects[i];
        for (const pixel_rect *way = ways; way < ways + sizeof ways / sizeof *ways; way++) {
            for (;;) {
                pixel_rect next = {boxes[i].x0 + way->x0, boxes[i].y0 + way->y0,
                                   boxes[i].x1 + way->x1, boxes[i].y1 + way->y1};
                uv_rect r = rect_in(next);
                if (r.width > most * rects[i].width || r.height > most * rects[i].height ||
                    !is_free(boxes, count, i, next))
                    break;
                boxes[i] = next;
                grown = r;
            }
        }
        rects[i] = grown;
    }
}
