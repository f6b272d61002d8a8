/* The maps of rocks and logs: stone or bark, with moss over it. A log's bark is then squeezed aside
 * to make room for its end. The numbers were set by eye. */
#include "base/color.h"
#include "base/jobs.h"
#include "texture/bark/finish.h"
#include "texture/ground/ground.h"

#include <assert.h>

#define PALE 0.8f  /* sRGB */
#define DULL 0.95f /* the roughness of moss and rotten wood */
#define GROWTH_RINGS 7.0f
#define MOSSY_ENOUGH 0.5f /* of a texel, for it to be dull */

/* This comes out olive once a solid's grey or brown vertex colours multiply it. */
#define MOSS_GREEN v3(0.7f, 0.77f, 0.53f)
#define FLAT_NORMAL v3(0.5f, 0.5f, 1.0f)

enum {
    BAND_ROWS = 32, /* even, for an ORM map of half the side */
    PATCH_ROWS = 64,
    SHOOT_REPEATS = 3,
    END_MARGIN = 2 /* texels either side of a log's end that keep the bark's */
};

typedef struct solid_painter {
    uint32_t *maps[SURFACE_MAPS];
    int32_t side, orm_step; /* texels along one of the ORM map's */
    bool is_rock;
    uint32_t seed;
    /* The moss's noises, or NULL. Its patches change slowly, so a few rows of them are enough. Its
     * shoots are too fine for a repeat to show, so a few rows of those are too. */
    float *patches, *shoots;
    int32_t shoot_rows;
    /* For each column of a log's map, the one that is squeezed into it: at full and ORM size. */
    int32_t *columns, *orm_columns;
} solid_painter;

ALWAYS_INLINE uint32_t *row_of(const solid_painter *p, map_kind map, int32_t y)
{
    int32_t step = map == MAP_ORM ? p->orm_step : 1;
    return p->maps[map] + (size_t)(y / step) * (size_t)(p->side / step);
}

ALWAYS_INLINE vec3 texel_color(uint32_t texel)
{
    return v3(texel_part(texel, 0), texel_part(texel, 1), texel_part(texel, 2));
}

ALWAYS_INLINE uint32_t color_texel(vec3 color)
{
    return texel_pack(color.x, color.y, color.z, 1.0f);
}

/* ---- Moss ---- */

static float *make_noise(const solid_painter *p, int32_t rows, lattice cells, float gain,
                         arena *scratch)
{
    float *values = ARENA_ZERO(scratch, float, (size_t)rows *(size_t)p->side + BARK_RUN);
    for (int32_t row = 0; values && row < rows; row++)
        field_noise_row(values + (size_t)row * (size_t)p->side, p->side, (float)row / (float)rows,
                        cells, 3, gain, p->seed);
    return values;
}

/* An ORM texel with the roughness of `dull`, if it has this much moss. */
ALWAYS_INLINE uint32_t dulled(uint32_t orm, uint32_t dull, float moss)
{
    uint32_t roughness = -(uint32_t)(moss > MOSSY_ENOUGH) & 0xFF00u;
    return (orm & ~roughness) | (dull & roughness);
}

/* Moss grows in ragged patches on the top, which is the middle of a rock's map and of each row of a
 * log's. It favours the dark furrows. */
ALWAYS_INLINE void grow_moss(const solid_painter *p, int32_t x, int32_t y, int32_t count)
{
    const size_t side = (size_t)p->side;
    const float step = 1.0f / (float)side, v = ((float)y + 0.5f) * step,
                down = p->is_rock ? square(v - 0.5f) : 0.0f;
    const size_t row = (size_t)(v * PATCH_ROWS);
    const drift_row patches = {p->patches + row * side + x,
                               p->patches + (row + 1) % PATCH_ROWS * side + x,
                               fract(v * PATCH_ROWS)};
    const float *shoots = p->shoots + (size_t)(y % p->shoot_rows) * side + x;
    uint32_t *restrict colors = row_of(p, MAP_COLOR, y) + x, *restrict normals =
                                                                 row_of(p, MAP_NORMAL, y) + x;
    float shares[BARK_RUN];
    for (int32_t i = 0; i < count; i++) {
        vec3 color = texel_color(colors[i]);
        float patch = drift_at(patches, i), across = ((float)(x + i) + 0.5f) * step - 0.5f;
        float damp =
            patch + 0.45f * shoots[i] - 7.0f * (square(across) + down) + 0.5f - 0.4f * color.x;
        float t = ramp(0.0f, 0.16f, damp), share = shares[i] = t * t * (3.0f - 2.0f * t);
        float tone = saturate(0.68f + 0.36f * shoots[i] + 0.22f * share - 0.12f * patch);
        colors[i] = color_texel(v3_lerp(color, v3_scale(MOSS_GREEN, tone), share));
        normals[i] = color_texel(v3_lerp(texel_color(normals[i]), FLAT_NORMAL, 0.6f * share));
    }
    const uint32_t dull = (uint32_t)unit_to_byte(DULL) << 8;
    uint32_t *restrict orms = row_of(p, MAP_ORM, y) + x / p->orm_step;
    if (p->orm_step == 1) {
        for (int32_t i = 0; i < count; i++) orms[i] = dulled(orms[i], dull, shares[i]);
    } else {
        for (ptrdiff_t i = 0; i < count / 2; i++)
            orms[i] = dulled(orms[i], dull, max_f(shares[2 * i], shares[2 * i + 1]));
    }
}

/* ---- Logs ---- */

static int32_t bark_width(int32_t side)
{
    return (int32_t)(LOG_BARK_SHARE * (float)side);
}

/* The bark goes to the left, and its first column is repeated after its last. */
static int32_t *squeezed_columns(int32_t side, arena *scratch)
{
    int32_t *columns = ARENA_ZERO(scratch, int32_t, (size_t)side);
    for (int32_t x = 0; columns && x < bark_width(side); x++)
        columns[x] = x * side / bark_width(side);
    return columns;
}

/* In place, since no column moves right but the first, which stays too. */
static void squeeze_row(uint32_t *row, const int32_t *columns, int32_t side)
{
    for (int32_t x = 0; x < side; x++) row[x] = row[columns[x]];
}

/* Near enough to the sine, and it vectorises. */
ALWAYS_INLINE float wave(float angle)
{
    float t = 2.0f * fract(angle * (1.0f / TAU)) - 1.0f;
    return 4.0f * t * (fabsf(t) - 1.0f);
}

/* Rings, checks and a rotten heart, in the top right corner. `x` is from that square's left. */
ALWAYS_INLINE void paint_log_end(const solid_painter *p, int32_t x, int32_t y, int32_t count)
{
    const int32_t left = bark_width(p->side), first = left + x;
    const float step = 2.0f / (float)(p->side - left);
    const uint32_t seed = p->seed;
    uint32_t colors[BARK_RUN], orms[BARK_RUN];
    for (int32_t i = 0; i < BARK_RUN; i++) {
        vec2 at = {((float)(x + i) + 0.5f) * step - 1.0f, ((float)y + 0.5f) * step - 1.0f};
        float out = sqrtf(square(at.x) + square(at.y)), angle = atan2_f(at.y, at.x);
        float ring = fract(GROWTH_RINGS * out * (1.0f + 0.06f * wave(3.0f * angle)));
        float splinter = wave(11.0f * angle + 3.0f * wave(2.0f * angle) + 2.0f * out);
        float rot = smoothstep(0.5f, 0.25f, out + 0.07f * splinter + 0.1f * at.x);
        float grain = hash_share(scramble(lattice_hash(x + i, y, seed)), 2);
        float tone = (0.74f + 0.1f * ring + 0.22f * grain) *
                     (1.0f - 0.35f * smoothstep(0.3f, 1.0f, splinter)) * (1.0f - 0.68f * rot) *
                     lerp(1.0f, 0.5f, smoothstep(0.7f, 0.78f, out));
        colors[i] = texel_pack(tone, tone, tone, 1.0f);
        orms[i] = texel_pack(1.0f - 0.5f * rot, DULL, 0.0f, 1.0f);
    }
    uint32_t *normals = row_of(p, MAP_NORMAL, y), *orm_row = row_of(p, MAP_ORM, y);
    memcpy(row_of(p, MAP_COLOR, y) + first, colors, (size_t)count * sizeof *colors);
    for (int32_t i = 0; i < count; i++) normals[first + i] = color_texel(FLAT_NORMAL);
    for (int32_t i = 0; i < count; i++)
        orm_row[p->orm_step == 1 ? first + i : (first + i) / 2] = orms[i];
}

/* ---- Painting ---- */

WIDEST_KERNEL static void dress_rows(const solid_painter *p, int32_t first, int32_t end)
{
    const int32_t side = p->side, span = side - bark_width(side);
    for (int32_t y = first; p->patches && y < end; y++) {
        for (int32_t x = 0; x < side; x += BARK_RUN) grow_moss(p, x, y, min_i(BARK_RUN, side - x));
    }
    for (int32_t y = first; !p->is_rock && y < end; y++) {
        squeeze_row(row_of(p, MAP_COLOR, y), p->columns, side);
        squeeze_row(row_of(p, MAP_NORMAL, y), p->columns, side);
        if (y % p->orm_step == 0)
            squeeze_row(row_of(p, MAP_ORM, y), p->orm_columns, side / p->orm_step);
        for (int32_t x = END_MARGIN; y < span && x < span - END_MARGIN; x += BARK_RUN)
            paint_log_end(p, x, y, min_i(BARK_RUN, span - END_MARGIN - x));
    }
}

static void dress_band(void *user, uint32_t band, uint32_t worker)
{
    (void)worker;
    const solid_painter *p = user;
    int32_t first = (int32_t)band * BAND_ROWS;
    dress_rows(p, first, min_i(first + BAND_ROWS, p->side));
}

bool solid_paint(midori_image maps[MAP_COUNT], cover_kind kind, bool mossy, uint32_t side,
                 random_key key, uint32_t threads, arena *memory)
{
    canvas c = surface_maps_begin(maps, side, false, memory);
    bark_design design = {.style = kind == COVER_ROCK ? SURFACE_STONE : BARK_FURROWED,
                          .color = {PALE, PALE, PALE},
                          .key = key,
                          .algae = {true, 0.0f}};
    if (kind == COVER_LOG)
        design.color = v3_scale(design.color, 0.85f); /* its ridges are far lighter than its mean */
    if (memory->failed || !bark_paint(&design, side, threads, c.maps)) return false;

    arena scratch = {0};
    solid_painter p = {.side = (int32_t)side,
                       .orm_step = (int32_t)(side / maps[MAP_ORM].width),
                       .is_rock = kind == COVER_ROCK,
                       .seed = (uint32_t)key,
                       .shoot_rows = ((int32_t)side + SHOOT_REPEATS - 1) / SHOOT_REPEATS};
    for (map_kind map = 0; map < SURFACE_MAPS; map++) p.maps[map] = (void *)c.maps[map];
    if (mossy) {
        p.patches = make_noise(&p, PATCH_ROWS, (lattice){5, 3}, 0.7f, &scratch);
        p.shoots = make_noise(&p, p.shoot_rows, (lattice){71, 79 / SHOOT_REPEATS}, 1.0f, &scratch);
    }
    p.columns = squeezed_columns(p.side, &scratch);
    p.orm_columns = squeezed_columns(p.side / p.orm_step, &scratch);
    bool ok = !scratch.failed;
    if (ok) jobs_run(threads, (side + BAND_ROWS - 1) / BAND_ROWS, dress_band, &p);
    arena_free(&scratch);
    return ok;
}

/* ---- Halving ---- */

WIDEST_KERNEL static void halve_row(uint32_t *restrict out, const uint32_t *upper,
                                    const uint32_t *lower, size_t count, bool normals)
{
    /* The steps that the painter rounds to. */
    const float step = normals ? 2.0f : 4.0f, is_unit = normals ? 1.0f : 0.0f;
    for (size_t x = 0; x < count; x++) {
        vec3 sum = v3_add(v3_add(texel_color(upper[2 * x]), texel_color(upper[2 * x + 1])),
                          v3_add(texel_color(lower[2 * x]), texel_color(lower[2 * x + 1])));
        vec3 offset = v3_sub(sum, v3(2.0f, 2.0f, 2.0f));
        float scale = lerp(0.25f, 0.5f / max_f(v3_length(offset), 1e-3f), is_unit);
        vec3 mean = v3_step(v3(0.5f, 0.5f, 0.5f), offset, scale);
        out[x] =
            texel_pack(coarsen(mean.x, step), coarsen(mean.y, step), coarsen(mean.z, step), 1.0f);
    }
}

bool solid_halve(midori_image maps[MAP_COUNT], const midori_image whole[MAP_COUNT], arena *memory)
{
    canvas c = surface_maps_begin(maps, whole->width / 2, false, memory);
    for (map_kind map = 0; !memory->failed && map < SURFACE_MAPS; map++) {
        const size_t side = maps[map].width;
        assert(whole[map].width == 2 * side);
        const uint32_t *from = (const void *)whole[map].pixels;
        uint32_t *to = (void *)c.maps[map];
        for (size_t y = 0; y < side; y++)
            halve_row(to + y * side, from + 4 * y * side, from + (4 * y + 2) * side, side,
                      map == MAP_NORMAL);
    }
    return !memory->failed;
}
