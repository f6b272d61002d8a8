/* Paints bark in two passes, each a band of rows at a time. The first draws a style's pieces into a
 * height field, and the second derives every map from that. */
#include "texture/bark/bark.h"

#include "base/jobs.h"
#include "texture/bark/finish.h"
#include "texture/bark/ribs.h"

enum {
    BAND_ROWS = 32,
    SURFACE_PLANES = 5,
    MIN_SAMPLES = 256 /* along a side: fewer would alias the cracks */,
    MIN_HALVED_SIDE = 512
};

#define YOUNG_GRIT 0.45f
#define LOWEST_HEIGHT (-12.0f) /* millimetres, as a height map's black */
#define HEIGHT_RANGE 40.0f     /* include/midori.h states it */
#define OCCLUSION_SHARE 0.8f   /* the colour's dirt already shows the rest */

enum { NOISE, PLACING, PREPARING_JOBS };

typedef struct bark_painter {
    arena scratch[PREPARING_JOBS];
    bark_tile tile;
    piece_list pieces;
    vec3 gain;
    float *planes; /* a band for each worker */
    uint32_t *maps[MAP_COUNT];
    int32_t step; /* texels along one of the ORM and height maps': 1 or 2 */
} bark_painter;

static size_t plane_size(int32_t side)
{
    return BAND_ROWS / BLOCK * (size_t)strip_stride(side);
}

static bark_surface band_of(const bark_painter *p, uint32_t band, uint32_t worker)
{
    int32_t side = p->tile.side, first = (int32_t)band * BAND_ROWS;
    size_t size = plane_size(side);
    float *at = p->planes + SURFACE_PLANES * size * worker;
    return (bark_surface){
        side,         strip_stride(side), first,         min_i(first + BAND_ROWS, side),
        at,           at + size,          at + 2 * size, at + 3 * size,
        at + 4 * size};
}

/* Moves one block toward a plain skin with the style's grain. At `youth` 0 nothing changes. The
 * shallow cracks close first, and in some places sooner than in others. */
ALWAYS_INLINE void skin_lanes(const bark_pattern *pattern, float youth, const float *restrict zone,
                              const float *restrict grain, float *restrict height,
                              float *restrict tone, float *restrict warmth, float *restrict patch,
                              float *restrict grit)
{
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) {
        float share = saturate(youth * (1.0f + (1.0f - youth) * (0.1f + 1.2f * zone[i])));
        height[i] = lerp(height[i], YOUNG_GRIT * pattern->grain_depth * grain[i], share);
        tone[i] = lerp(tone[i], 1.0f + pattern->grain_tone * grain[i], share);
        warmth[i] *= 1.0f - share;
        patch[i] = share > 0.7f ? 0.0f : patch[i];
        grit[i] = lerp(grit[i], YOUNG_GRIT, share);
    }
}

/* The sheet's grain under `count` columns of the tile from (x, y), as a strip has them. */
ALWAYS_INLINE void read_grain(float *restrict out, const noise_sheets *n, int32_t x, int32_t y,
                              ptrdiff_t count)
{
    const float *rows[BLOCK];
    for (int32_t i = 0; i < BLOCK; i++) rows[i] = n->grain_rows + sheet_index(n, x, y + i);
    for (ptrdiff_t column = 0; column < count; column++) {
        for (ptrdiff_t i = 0; i < BLOCK; i++) out[column * BLOCK + i] = rows[i][column];
    }
}

WIDE_KERNEL static void smooth_young_bark(const bark_surface *s, const bark_tile *t)
{
    for (int32_t y = s->first_row; y < s->end_row; y += BLOCK) {
        drift_row zones = tile_drift(t, DRIFT_LIGHT, y);
        float grain[BARK_RUN * BLOCK];
        for (int32_t x = 0; x < s->side; x += BLOCK) {
            const int32_t at = strip_index(s->stride, x, y - s->first_row);
            if (x % BARK_RUN == 0) read_grain(grain, &t->noise, x, y, BARK_RUN);
            float zone[LANES];
            for (int i = 0; i < LANES; i++) zone[i] = drift_at(zones, x + i / BLOCK);
            skin_lanes(t->pattern, t->design->youth, zone,
                       grain + (ptrdiff_t)(x % BARK_RUN) * BLOCK, s->height + at, s->tone + at,
                       s->warmth + at, s->patch + at, s->grit + at);
        }
    }
}

WIDEST_KERNEL static void lay_floor(const bark_surface *s, const bark_tile *t)
{
    float grit = t->pattern->floor_grit, depth = grit * t->pattern->grain_depth,
          tone = t->pattern->floor_tone, speckle = tone * grit * t->pattern->grain_tone,
          warmth = t->pattern->floor_warmth;
    size_t size = plane_size(s->side);
    for (size_t i = 0; i < size; i++) s->warmth[i] = warmth;
    for (size_t i = 0; i < size; i++) s->grit[i] = grit;
    memset(s->patch, 0, size * sizeof *s->patch);
    const int32_t columns = s->stride / BLOCK;
    for (int32_t y = s->first_row; y < s->end_row; y += BLOCK) {
        for (int32_t x = 0; x < columns; x += t->noise.side) {
            const int32_t at = strip_index(s->stride, x, y - s->first_row),
                          count = min_i(t->noise.side, columns - x);
            float *restrict heights = s->height + at, *restrict tones = s->tone + at;
            read_grain(heights, &t->noise, x, y, count);
            for (int32_t i = 0; i < count * BLOCK; i++) {
                tones[i] = tone + speckle * heights[i];
                heights[i] *= depth;
            }
        }
    }
}

/* Row `row` of a strip. Its texels are floats or packed words. */
ALWAYS_INLINE void read_row(void *restrict to, const void *strip, size_t side, size_t row)
{
    for (size_t x = 0; x < side; x++)
        memcpy((char *)to + 4 * x, (const char *)strip + 4 * (x * BLOCK + row), 4);
}

/* Moves a band from its strips into the tile's rows. */
WIDEST_KERNEL static void keep_band(const bark_surface *s, const bark_tile *t)
{
    const float depth = tile_depth(t), swell = t->pattern->swell;
    const size_t side = (size_t)s->side, margin = (size_t)t->margin;
    for (int32_t y = s->first_row; y < s->end_row; y++) {
        const int32_t strip = (y - s->first_row) / BLOCK * s->stride, row = y % BLOCK;
        float *restrict packed = s->tone + strip;
        const float *warmth = s->warmth + strip, *patch = s->patch + strip, *grit = s->grit + strip;
        for (size_t i = 0; row == 0 && i < side * BLOCK; i++) {
            uint32_t word = surface_pack(packed[i], warmth[i], patch[i], grit[i]);
            memcpy(&packed[i], &word, sizeof word);
        }
        read_row(t->surface + (size_t)y * side, packed, side, (size_t)row);

        float *restrict heights = tile_heights(t, y);
        read_row(heights, s->height + strip, side, (size_t)row);
        drift_row swells = tile_drift(t, DRIFT_SWELL, y);
        for (int32_t x = 0; x < s->side; x++)
            heights[x] = depth * (heights[x] + swell * drift_at(swells, x));
        memcpy(heights - margin, heights + side - margin, margin * sizeof *heights);
        memcpy(heights + side, heights, margin * sizeof *heights);
    }
}

static void draw_band(void *user, uint32_t band, uint32_t worker)
{
    const bark_painter *p = user;
    const bark_tile *t = &p->tile;
    bark_surface s = band_of(p, band, worker);
    uint32_t old = p->pieces.old_count;
    lay_floor(&s, t);
    pieces_draw(&s, p->pieces.items, old, t->pattern, &t->noise);
    if (old && t->design->youth > 0.0f) smooth_young_bark(&s, t);
    pieces_draw(&s, p->pieces.items + old, p->pieces.count - old, t->pattern, &t->noise);
    if (t->design->style == BARK_RIBBED) ribs_draw(&s, t->design);
    keep_band(&s, t);
}

ALWAYS_INLINE float block_mean(const float *upper, const float *lower, int32_t last)
{
    return 0.25f * ((upper[0] + upper[last]) + (lower[0] + lower[last]));
}

/* Row `y` of the ORM and height maps, from `step` finished rows at the start of `s`. */
ALWAYS_INLINE void store_details(const bark_painter *p, const bark_surface *s, int32_t y,
                                 int32_t step)
{
    const bark_tile *t = &p->tile;
    int32_t side = t->side / step, last = step - 1, below = last * s->stride;
    size_t row = (size_t)y * (size_t)side;
    if (p->maps[MAP_ORM]) {
        uint32_t *restrict orm = p->maps[MAP_ORM] + row;
        const float *open = s->height, *rough = s->tone;
        for (int32_t x = 0; x < side; x++) {
            float occlusion = block_mean(open + step * x, open + below + step * x, last),
                  roughness = block_mean(rough + step * x, rough + below + step * x, last);
            orm[x] = texel_pack(coarsen(lerp(1.0f, occlusion, OCCLUSION_SHARE), 8.0f),
                                coarsen(roughness, 8.0f), 0.0f, 1.0f);
        }
    }
    if (p->maps[MAP_HEIGHT]) {
        uint32_t *restrict heights = p->maps[MAP_HEIGHT] + row;
        const float *upper = tile_heights(t, step * y), *lower = tile_heights(t, step * y + last);
        float per_depth = 1.0f / max_f(tile_depth(t), 1e-3f);
        for (int32_t x = 0; x < side; x++) {
            float height = per_depth * block_mean(upper + step * x, lower + step * x, last);
            float grey = (height - LOWEST_HEIGHT) * (1.0f / HEIGHT_RANGE);
            heights[x] = texel_pack(grey, grey, grey, 1.0f);
        }
    }
}

WIDEST_KERNEL static void finish_rows(const bark_painter *p, const bark_surface *s)
{
    for (int32_t y = s->first_row; y < s->end_row; y++) {
        size_t row = (size_t)y * (size_t)s->side;
        int32_t kept = y % p->step * s->stride;
        finish_row(&p->tile, p->gain, y,
                   &(finished_row){p->maps[MAP_COLOR] + row, p->maps[MAP_NORMAL] + row,
                                   s->height + kept, s->tone + kept});
        if (p->step == 1) store_details(p, s, y, 1);
        if (p->step == 2 && y % 2) store_details(p, s, y / 2, 2);
    }
}

static void finish_band(void *user, uint32_t band, uint32_t worker)
{
    bark_surface s = band_of(user, band, worker);
    finish_rows(user, &s);
}

static bool make_drifts(bark_tile *t, uint32_t seed, arena *memory)
{
    /* Stains run down a stem, which also keeps them from showing where the tile repeats. */
    static const lattice on_stems[DRIFT_COUNT] = {{9, 4}, {5, 1}, {7, 1}, {3, 1}},
                         on_ground[DRIFT_COUNT] = {{6, 5}, {5, 4}, {4, 5}, {4, 4}};
    for (drift_kind kind = 0; kind < DRIFT_COUNT; kind++) {
        float *rows = ARENA_ZERO(memory, float, DRIFT_ROWS *(size_t)t->side + BARK_RUN);
        if (!rows) return false;
        lattice cells = (t->pattern->is_ground ? on_ground : on_stems)[kind];
        for (int32_t row = 0; row < DRIFT_ROWS; row++)
            field_noise_row(rows + (size_t)row * (size_t)t->side, t->side, (float)row / DRIFT_ROWS,
                            cells, cells.down > 1 ? 2 : 4, 0.65f, seed);
        t->drifts[kind] = rows;
    }
    return true;
}

/* What the bands draw from. The two jobs take about as long as each other. */
static void prepare_job(void *user, uint32_t job, uint32_t worker)
{
    (void)worker;
    bark_painter *p = user;
    bark_tile *t = &p->tile;
    uint32_t side = (uint32_t)t->side, seed = (uint32_t)key_for(t->design->key, 0);
    arena *memory = &p->scratch[job];
    if (job == PLACING) (void)pieces_place(&p->pieces, t->design, side, memory);
    if (job == NOISE && make_drifts(t, seed, memory))
        (void)noise_sheets_make(&t->noise, t->pattern, side, seed, memory);
}

/* The root mean square of each block of texels, or the direction of each block of normals. */
static void shrink(uint8_t *to, uint32_t side, const uint32_t *from, uint32_t factor, bool normals)
{
    for (size_t texel = 0; texel < (size_t)side * side; texel++) {
        vec3 sum = {0};
        for (size_t i = 0; i < (size_t)factor * factor; i++) {
            size_t x = texel % side * factor + i % factor, y = texel / side * factor + i / factor;
            uint32_t word = from[y * side * factor + x];
            vec3 value = v3(texel_part(word, 0), texel_part(word, 1), texel_part(word, 2));
            sum = v3_add(sum, normals ? v3_sub(value, v3(0.5f, 0.5f, 0.5f)) : v3_mul(value, value));
        }
        vec3 mean =
            normals ? v3_step(v3(0.5f, 0.5f, 0.5f), v3_unit(sum), 0.5f)
                    : v3_scale(v3(sqrtf(sum.x), sqrtf(sum.y), sqrtf(sum.z)), 1.0f / (float)factor);
        uint32_t word = texel_pack(mean.x, mean.y, mean.z, 1.0f);
        memcpy(to + 4 * texel, &word, sizeof word);
    }
}

uint32_t bark_map_side(map_kind map, uint32_t side)
{
    bool is_coarse = map == MAP_ORM || map == MAP_HEIGHT;
    return is_coarse && side >= MIN_HALVED_SIDE && side % 2 == 0 ? side / 2 : side;
}

bool bark_paint(const bark_design *design, uint32_t side, uint32_t threads,
                uint8_t *const maps[MAP_COUNT])
{
    uint32_t factor = (MIN_SAMPLES + side - 1) / side, samples = side * factor;
    uint32_t bands = (samples + BAND_ROWS - 1) / BAND_ROWS, workers = jobs_workers(threads, bands);
    size_t texels = (size_t)samples * samples;
    bark_painter p = {.tile = {.design = design,
                               .pattern = bark_pattern_of(design->style),
                               .side = (int32_t)samples}};
    bark_tile *t = &p.tile;
    finish_begin(t);

    arena *scratch = p.scratch;
    t->heights = ARENA_NEW(scratch, float, ((size_t)samples + 2 * (size_t)t->margin) * samples);
    p.planes = ARENA_NEW(scratch, float, SURFACE_PLANES *plane_size(t->side) * workers);
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        p.maps[map] =
            maps[map] && factor > 1 ? ARENA_NEW(scratch, uint32_t, texels) : (void *)maps[map];
    }
    p.step = (int32_t)(side / bark_map_side(MAP_ORM, side));
    t->surface = p.maps[MAP_COLOR];
    jobs_run(workers, PREPARING_JOBS, prepare_job, &p);
    bool ok = !p.scratch[NOISE].failed && !p.scratch[PLACING].failed;
    if (ok) {
        jobs_run(workers, bands, draw_band, &p);
        p.gain = finish_gain(t);
        jobs_run(workers, bands, finish_band, &p);
    }
    for (map_kind map = 0; ok && factor > 1 && map < MAP_COUNT; map++) {
        if (maps[map]) shrink(maps[map], side, p.maps[map], factor, map == MAP_NORMAL);
    }
    for (int i = 0; i < PREPARING_JOBS; i++) arena_free(&p.scratch[i]);
    return ok;
}
