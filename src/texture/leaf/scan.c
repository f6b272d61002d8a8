/* Finds the leaves on a sheet, as islands of alpha on a coarse grid, and trims each to its stalk.
 */
#include "texture/leaf/scan.h"

#include "geometry/raster.h"

#define SMALLEST_LEAF 0.1f /* of the largest one's area; less is dust, or a label */
/* An outline's length squared over its area, in steps along the grid: 16 for a square, about 100
 * for a maple leaf, and several hundred for a twig with its leaves. */
#define SPRIG_OUTLINE 240.0f
#define FOOT_SHARE 0.02f /* of a leaf's length, whose middle is taken for its stalk's foot */

enum { FINEST_GRID = 384, SOLID_ALPHA = 64, FAINTEST_ALPHA = 8 };

/* Each cell is EMPTY, UNSEEN or the number of its island. */
enum { EMPTY, UNSEEN, FIRST_ISLAND };

typedef struct island {
    uint32_t number, area, outline; /* in cells */
    pixel_rect cells;
} island;

typedef struct sheet {
    const midori_image *maps;
    int32_t step, columns, rows; /* a cell is `step` texels square */
    uint32_t *cells, *stack;
    island largest[MAX_SCANNED_LEAVES]; /* in order */
    uint32_t count;
} sheet;

static uint32_t cell_at(const sheet *s, int32_t x, int32_t y)
{
    return x < 0 || y < 0 || x >= s->columns || y >= s->rows ? EMPTY : s->cells[y * s->columns + x];
}

static uint8_t alpha_at(const sheet *s, int32_t x, int32_t y)
{
    const midori_image *color = &s->maps[MAP_COLOR];
    if (x < 0 || x >= (int32_t)color->width) return 0;
    return color->pixels[4 * ((size_t)y * color->width + (size_t)x) + 3];
}

static island flood(sheet *s, uint32_t first, uint32_t number)
{
    island found = {number, .cells = {s->columns, s->rows, 0, 0}};
    uint32_t waiting = 1;
    s->cells[s->stack[0] = first] = number;
    while (waiting) {
        int32_t cell = (int32_t)s->stack[--waiting], x = cell % s->columns, y = cell / s->columns;
        found.area++;
        found.cells = (pixel_rect){min_i(found.cells.x0, x), min_i(found.cells.y0, y),
                                   max_i(found.cells.x1, x + 1), max_i(found.cells.y1, y + 1)};
        for (int32_t i = 0; i < 9; i++) {
            int32_t column = x + i % 3 - 1, row = y + i / 3 - 1;
            uint32_t other = cell_at(s, column, row);
            found.outline += i % 2 && other == EMPTY;
            if (other != UNSEEN) continue;
            s->stack[waiting] = (uint32_t)(row * s->columns + column);
            s->cells[s->stack[waiting++]] = number;
        }
    }
    return found;
}

static void keep_if_large(sheet *s, island found)
{
    uint32_t at = s->count;
    s->count = min_u(s->count + 1, MAX_SCANNED_LEAVES);
    for (; at && s->largest[at - 1].area < found.area; at--) {
        if (at < MAX_SCANNED_LEAVES) s->largest[at] = s->largest[at - 1];
    }
    if (at < MAX_SCANNED_LEAVES) s->largest[at] = found;
}

static bool find_islands(sheet *s, arena *scratch)
{
    int32_t width = (int32_t)s->maps[MAP_COLOR].width, height = (int32_t)s->maps[MAP_COLOR].height;
    s->step = (max_i(width, height) + FINEST_GRID - 1) / FINEST_GRID;
    s->columns = (width + s->step - 1) / s->step;
    s->rows = (height + s->step - 1) / s->step;
    uint32_t count = (uint32_t)(s->columns * s->rows);
    s->cells = ARENA_ZERO(scratch, uint32_t, count);
    s->stack = ARENA_NEW(scratch, uint32_t, count);
    if (!s->cells || !s->stack) return false;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            if (alpha_at(s, x, y) >= SOLID_ALPHA)
                s->cells[y / s->step * s->columns + x / s->step] = UNSEEN;
        }
    }
    for (uint32_t i = 0, number = FIRST_ISLAND; i < count; i++) {
        if (s->cells[i] == UNSEEN) keep_if_large(s, flood(s, i, number++));
    }
    while (s->count &&
           (float)s->largest[s->count - 1].area < SMALLEST_LEAF * (float)s->largest->area)
        s->count--;
    return true;
}

/* The alpha of a texel of this island, or of its soft edge; 0 for any other. */
static uint8_t alpha_in(const sheet *s, const island *own, int32_t x, int32_t y)
{
    uint8_t alpha = alpha_at(s, x, y);
    if (!own || !alpha) return alpha;
    int32_t column = x / s->step, row = y / s->step;
    if (cell_at(s, column, row) != EMPTY) return cell_at(s, column, row) == own->number ? alpha : 0;
    for (int32_t i = 0; i < 9; i++) {
        if (cell_at(s, column + i % 3 - 1, row + i / 3 - 1) == own->number) return alpha;
    }
    return 0;
}

/* Its texels, and as many more on one side as put the foot in the middle. */
static pixel_rect frame_of(const sheet *s, const island *own)
{
    const pixel_rect *c = &own->cells;
    const int32_t left = c->x0 * s->step, right = c->x1 * s->step,
                  bottom = min_i(c->y1 * s->step, (int32_t)s->maps[MAP_COLOR].height);
    pixel_rect r = {right, bottom, 0, 0};
    for (int32_t y = c->y0 * s->step; y < bottom; y++) {
        for (int32_t x = left; x < right; x++) {
            if (alpha_in(s, own, x, y) >= FAINTEST_ALPHA)
                r = (pixel_rect){min_i(r.x0, x), min_i(r.y0, y), max_i(r.x1, x + 1), y + 1};
        }
    }
    uint64_t sum = 0, weight = 0;
    for (int32_t y = r.y1 - ceil_i(FOOT_SHARE * (float)(r.y1 - r.y0)); y < r.y1; y++) {
        for (int32_t x = r.x0; x < r.x1; x++) {
            sum += (uint64_t)alpha_in(s, own, x, y) * (uint64_t)(2 * x + 1);
            weight += alpha_in(s, own, x, y);
        }
    }
    int32_t twice_foot = weight ? (int32_t)((sum + weight / 2) / weight) : r.x0 + r.x1;
    return (pixel_rect){min_i(r.x0, twice_foot - r.x1), r.y0, max_i(r.x1, twice_foot - r.x0), r.y1};
}

/* `own` is NULL for the whole sheet. */
static bool copy_leaf(scanned_leaf *leaf, const sheet *s, const island *own, pixel_rect r,
                      arena *memory)
{
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        if (!s->maps[map].pixels) continue;
        uint8_t *to = map_begin(&leaf->maps[map], map, (uint32_t)(r.x1 - r.x0),
                                (uint32_t)(r.y1 - r.y0), memory);
        if (!to) return false;
        for (int32_t y = r.y0; y < r.y1; y++) {
            for (int32_t x = r.x0; x < r.x1; x++, to += 4) {
                uint8_t alpha = alpha_in(s, own, x, y);
                memcpy(
                    to,
                    alpha ? texel_like(&s->maps[map], &s->maps[MAP_COLOR], (uint32_t)x, (uint32_t)y)
                          : map_formats[map].blank,
                    3);
                to[3] = alpha;
            }
        }
    }
    return true;
}

static void measure(leaf_scan *scan)
{
    float linear[256];
    for (int i = 0; i < 256; i++) linear[i] = srgb_decode((float)i / 255.0f);
    f32x4 sum = f4_splat(1e-6f);
    for (const scanned_leaf *leaf = scan->leaves; leaf < scan->leaves + scan->count; leaf++) {
        const midori_image *color = &leaf->maps[MAP_COLOR];
        const uint8_t *p = color->pixels;
        for (uint32_t y = 0; y < color->height; y++) {
            f32x4 row = {0};
            for (uint32_t x = 0; x < color->width; x++, p += 4)
                row += (f32x4){linear[p[0]], linear[p[1]], linear[p[2]], 1.0f} * (float)p[3];
            sum += row;
        }
        scan->aspect += scanned_aspect(leaf) / (float)scan->count;
    }
    scan->mean_color = v3_scale(v3(sum[0], sum[1], sum[2]), 1.0f / sum[3]);
}

static bool cut(leaf_scan *scan, sheet *s, scan_cutting how, arena *memory)
{
    const island *first = s->largest;
    scan->is_sprig = how == CUT_UNLESS_SPRIG && s->count &&
                     square((float)first->outline) > SPRIG_OUTLINE * (float)first->area;
    if (!s->count || scan->is_sprig) {
        const midori_image *color = &s->maps[MAP_COLOR];
        scan->count = 1;
        return copy_leaf(scan->leaves, s, NULL,
                         (pixel_rect){0, 0, (int32_t)color->width, (int32_t)color->height}, memory);
    }
    for (const island *own = first; own < first + s->count; own++) {
        if (!copy_leaf(&scan->leaves[scan->count++], s, own, frame_of(s, own), memory))
            return false;
    }
    return true;
}

bool scan_cut(leaf_scan *scan, const midori_image maps[MAP_COUNT], scan_cutting how, arena *memory)
{
    *scan = (leaf_scan){0};
    arena scratch = {0};
    sheet s = {.maps = maps};
    bool ok = (how == KEEP_WHOLE || find_islands(&s, &scratch)) && cut(scan, &s, how, memory);
    arena_free(&scratch);
    if (ok) measure(scan);
    return ok;
}
