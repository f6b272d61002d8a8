/* Paints each square in bands of rows, and takes its normals from the heights. */
#include "base/jobs.h"
#include "texture/deadwood/rows.h"

enum { BAND_ROWS = 64, MAX_SQUARES_ACROSS = 2, OCCLUSION_REACHES = 170 /* across a square */ };

#define WOOD_ROUGHNESS 0.88f

/* Each name holds "bark", by which tools tell a tree's solid parts from its foliage. */
const deadwood_look deadwood_looks[DEADWOOD_SURFACES] = {
    [DEADWOOD_WEATHERED] = {"bark_dead", {0.23f, 0.215f, 0.195f}, 1, STRIP_TILES},
    [DEADWOOD_ENDS] = {"bark_ends", {0.47f, 0.31f, 0.15f}, 2, 1},
    [DEADWOOD_SOIL] = {"bark_soil", {0.11f, 0.085f, 0.065f}, 1, 1},
};

static void (*const row_painters[DEADWOOD_SURFACES][MAX_SQUARES_ACROSS])(texel_row *) = {
    [DEADWOOD_WEATHERED] = {paint_weathered_row},
    [DEADWOOD_ENDS] = {paint_sawn_row, paint_torn_row},
    [DEADWOOD_SOIL] = {paint_soil_row},
};

typedef struct painter {
    deadwood_surface surface;
    uint32_t side;
    const midori_image *bark;
    vec3 bark_color;
    uint8_t *colors, *normals, *orm;
    texel_row *rows; /* two for each worker */
} painter;

static void paint_row(const painter *p, texel_row *row, uint32_t square, uint32_t y)
{
    row->side = p->side;
    row->y = y;
    row->v = ((float)y + 0.5f) / (float)p->side;
    row->repeats = p->surface == DEADWOOD_SOIL;
    row->bark = p->bark;
    row->bark_color = p->bark_color;
    memset(row->barked, 0, sizeof row->barked);
    row_painters[p->surface][square](row);
}

static void store_row(const painter *p, const texel_row *row, const texel_row *below, size_t first)
{
    const float side = (float)p->side;
    for (uint32_t x = 0; x < p->side; x++) {
        uint8_t *color = p->colors + 4 * (first + x);
        color[0] = unit_to_byte(row->colors[x].x);
        color[1] = unit_to_byte(row->colors[x].y);
        color[2] = unit_to_byte(row->colors[x].z);
        color[3] = 255;
        vec2 lean = {(row->heights[x] - row->heights[x + 1 < p->side ? x + 1 : 0]) * side,
                     (below->heights[x] - row->heights[x]) * side};
        if (row->barked[x] > 0.0f) {
            vec3 own = bark_texel(&p->bark[MAP_NORMAL], p->side, x, row->y);
            float scale = row->barked[x] / max_f(own.z - 0.5f, 0.05f);
            lean = (vec2){lean.x + (own.x - 0.5f) * scale, lean.y + (own.y - 0.5f) * scale};
        }
        map_store_normal(p->normals + 4 * (first + x), lean.x, lean.y);
    }
}

/* One texel for each two of the row. What lies below its neighbours is occluded. */
static void store_orm_row(const painter *p, const texel_row *row, size_t first)
{
    const uint32_t side = p->side, reach = side / OCCLUSION_REACHES + 1;
    for (uint32_t x = 0; x < side; x += 2) {
        float around =
            0.5f * (row->heights[(x + reach) % side] + row->heights[(x + side - reach) % side]);
        float slope = max_f(around - row->heights[x], 0.0f) * (float)side / (float)reach;
        vec3 orm = v3(1.0f / (1.0f + slope), WOOD_ROUGHNESS, 0.0f);
        if (row->barked[x] > 0.0f && p->bark[MAP_ORM].pixels)
            orm = v3_lerp(orm, bark_texel(&p->bark[MAP_ORM], side, x, row->y), row->barked[x]);
        map_store_orm(p->orm + 4 * (first + x / 2), orm.x, orm.y);
    }
}

static void paint_band(void *user, uint32_t job, uint32_t worker)
{
    const painter *p = user;
    const deadwood_look *look = &deadwood_looks[p->surface];
    uint32_t square = job % look->across, first = job / look->across * BAND_ROWS;
    uint32_t end = min_u(first + BAND_ROWS, look->down * p->side);
    texel_row *rows = p->rows + 2 * (size_t)worker;
    paint_row(p, &rows[first % 2], square, first);
    for (uint32_t y = first; y < end; y++) {
        paint_row(p, &rows[(y + 1) % 2], square, y + 1);
        store_row(p, &rows[y % 2], &rows[(y + 1) % 2],
                  ((size_t)y * look->across + square) * p->side);
        if (y % 2 == 0)
            store_orm_row(p, &rows[0],
                          ((size_t)(y / 2) * look->across + square) * ((p->side + 1) / 2));
    }
}

bool deadwood_paint(midori_image maps[MAP_COUNT], deadwood_surface surface, uint32_t side,
                    const midori_image bark[MAP_COUNT], vec3 bark_color, uint32_t threads,
                    arena *memory)
{
    const deadwood_look *look = &deadwood_looks[surface];
    painter p = {surface, min_u(side, MAX_ROW), bark,
                 .bark_color = v3(srgb_encode(bark_color.x), srgb_encode(bark_color.y),
                                  srgb_encode(bark_color.z))};
    uint32_t width = look->across * p.side, height = look->down * p.side;
    p.colors = map_begin(&maps[MAP_COLOR], MAP_COLOR, width, height, memory);
    p.normals = map_begin(&maps[MAP_NORMAL], MAP_NORMAL, width, height, memory);
    p.orm = map_begin(&maps[MAP_ORM], MAP_ORM, look->across * ((p.side + 1) / 2), (height + 1) / 2,
                      memory);
    uint32_t jobs = look->across * ((height + BAND_ROWS - 1) / BAND_ROWS);
    uint32_t workers = jobs_workers(threads, jobs);
    arena scratch = {0};
    p.rows = ARENA_NEW(&scratch, texel_row, 2 * (size_t)workers);
    bool ok = p.rows && p.colors && p.normals && p.orm;
    if (ok) jobs_run(workers, jobs, paint_band, &p);
    arena_free(&scratch);
    return ok;
}
