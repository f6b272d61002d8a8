/* Draws pieces into a height field. A piece is a distance from its ragged outline, which its flanks
 * climb in strata; where two overlap, the higher shows. */
#include "texture/bark/pieces.h"

#include <assert.h>

enum { SHEET_REPEATS = 4, ALL_OCTAVES = 7 };
enum { BATCH = 32 }; /* blocks; each has a bit of a word */

#define INHERITED 0.7f /* of the colour under a draped piece */

/* Makes a sheet in rows, as noise_sheets has them. */
static float *make_sheet(const noise_sheets *n, lattice cells, int octaves, float gain,
                         uint32_t seed, arena *memory)
{
    const size_t length = (size_t)n->side + BARK_RUN;
    float *sheet = ARENA_NEW(memory, float, length *(size_t)n->side);
    for (int32_t y = 0; sheet && y < n->side; y++) {
        float *row = sheet + (size_t)y * length;
        field_noise_row(row, n->side, ((float)y + 0.5f) / (float)n->side, cells, octaves, gain,
                        seed);
        memcpy(row + n->side, row, BARK_RUN * sizeof *row);
    }
    return sheet;
}

static float *in_strips(const noise_sheets *n, const float *rows, arena *memory)
{
    float *strips = rows ? ARENA_NEW(memory, float, (size_t)n->stride *(size_t)n->strips) : NULL;
    for (int32_t y = 0; strips && y < n->strips * BLOCK; y++) {
        const float *from = rows + sheet_index(n, 0, y * n->side / (n->strips * BLOCK));
        float *to = strips + strip_index(n->stride, 0, y);
        for (ptrdiff_t x = 0; x < n->stride / BLOCK; x++) to[x * BLOCK] = from[x];
    }
    return strips;
}

bool noise_sheets_make(noise_sheets *out, const bark_pattern *pattern, uint32_t side, uint32_t seed,
                       arena *memory)
{
    out->side = (int32_t)(side + SHEET_REPEATS / 2) / SHEET_REPEATS;
    out->strips = (out->side + BLOCK - 1) / BLOCK;
    out->stride = strip_stride(out->side);
    assert(out->side >= BARK_RUN);
    bool round = pattern->is_ground;
    out->broad_rows = make_sheet(out, (lattice){8, round ? 8 : 5}, 3, 0.42f, seed, memory);
    out->ragged_rows =
        make_sheet(out, (lattice){27, round ? 27 : 21}, ALL_OCTAVES, 0.55f, seed, memory);
    out->grain_rows = make_sheet(out, pattern->grain, ALL_OCTAVES, 0.75f, seed, memory);
    out->broad = in_strips(out, out->broad_rows, memory);
    out->ragged = in_strips(out, out->ragged_rows, memory);
    out->grain = in_strips(out, out->grain_rows, memory);
    return !memory->failed;
}

/* What the inner loop needs of a piece. Lengths are millimetres. */
typedef struct brush {
    float texel, per_texel;
    vec2 along;
    float half_width, half_length, per_length, point, taper, skew;
    float lobes, rag, meander;
    float top, slope_across, slope_along, per_wall, strata, flaking, phase, thickness, roundness;
    float draped, perch, weight;
    float tone, warmth, flank_tone, flank_warmth, mottle, patch, patching, grit, grain_depth,
        grain_tone;
} brush;

static brush brush_of(const bark_piece *p, const bark_pattern *pattern, int32_t side)
{
    const bark_layer *l = p->layer;
    uint32_t hash = scramble(p->seed);
    float strata = max_f(l->strata, 1.0f), texel = TILE_MM / (float)side;
    return (brush){.texel = texel,
                   .per_texel = 1.0f / texel,
                   .along = p->along,
                   .half_width = p->half_width,
                   .half_length = p->half_length,
                   .per_length = 1.0f / p->half_length,
                   .point = l->point,
                   .taper = l->taper,
                   .skew = (hash_share(hash, 0) - 0.5f) *
                           min_f(1.0f, p->half_length / p->half_width) * 0.6f,
                   .lobes = l->lobes * p->scale,
                   .rag = l->rag * p->scale,
                   .meander = l->meander * p->scale,
                   .top = p->top,
                   .slope_across = l->tilt * (2.0f * hash_share(hash, 1) - 1.0f),
                   .slope_along = l->lift + l->tilt * (2.0f * hash_share(hash, 2) - 1.0f) *
                                                min_f(1.0f, 1.5f * p->half_width / p->half_length),
                   .per_wall = 1.0f / max_f(l->wall * p->scale, 0.5f * texel),
                   .strata = strata,
                   .flaking = l->flaking,
                   .phase = 64.0f + 64.0f * hash_share(hash, 3),
                   .thickness = l->drop * (l->draped ? p->scale : 1.0f) / strata,
                   .roundness = l->strata > 0.0f ? l->roundness : 1.0f,
                   .draped = l->draped ? 1.0f : 0.0f,
                   .perch = l->perch > 0.0f ? l->perch : -TILE_MM,
                   .weight = p->weight * min_f(1.0f, 2.0f * p->half_width / texel),
                   .tone = p->tone,
                   .warmth = p->warmth,
                   .flank_tone = l->flank_tone,
                   .flank_warmth = l->flank_warmth,
                   .mottle = l->mottle,
                   .patch = p->patch,
                   .patching = l->draped && p->patch <= 0.0f && l->top.mean > 0.0f ? 0.0f : 1.0f,
                   .grit = l->grit,
                   .grain_depth = l->grit * pattern->grain_depth,
                   .grain_tone = l->grit * pattern->grain_tone};
}

/* A block on its way through the two steps below. Each step is a short loop over many blocks, which
 * the processor can overlap. The first drops those in which the piece cannot show. */
typedef struct texel_lanes {
    float across[LANES], along[LANES], inside[LANES]; /* millimetres */
} texel_lanes;

typedef struct block_batch {
    int32_t at[BATCH], from[BATCH]; /* in the surface, and in the noise sheets */
    vec2 offsets[BATCH];            /* millimetres from the piece's middle */
} block_batch;

static const float LANE_COLUMNS[LANES] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3},
                   LANE_ROWS[LANES] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};

/* How far inside the outline each texel is. The first is at `offset` from the piece's middle.
 * Sets `bit` in the lanes of `shown` that are. */
ALWAYS_INLINE void outline_lanes(texel_lanes *restrict out, uint32_t *restrict shown, uint32_t bit,
                                 const brush *restrict b, vec2 offset, const float *restrict broad,
                                 const float *restrict ragged)
{
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) {
        float right = offset.x + LANE_COLUMNS[i] * b->texel,
              down = offset.y + LANE_ROWS[i] * b->texel;
        float across = right * b->along.y - down * b->along.x + b->meander * broad[i],
              along = right * b->along.x + down * b->along.y, t = along * b->per_length;
        float half_width = b->half_width * (1.0f - b->point * t * t) * (1.0f + b->taper * t);
        float inside =
            min_f(half_width - fabsf(across), b->half_length - fabsf(along + b->skew * across)) +
            b->lobes * broad[i] + b->rag * ragged[i];
        out->across[i] = across, out->along[i] = along, out->inside[i] = inside;
        shown[i] |= -(uint32_t)(inside * b->per_texel > -0.5f) & bit;
    }
}

/* Finds the piece's height and how much of each texel it covers, and blends it in by that much. */
ALWAYS_INLINE void blend_lanes(const texel_lanes *restrict l, const brush *restrict b,
                               const float *restrict broad, const float *restrict ragged,
                               const float *restrict grain, float *restrict heights,
                               float *restrict tones, float *restrict warmths,
                               float *restrict patches, float *restrict grits)
{
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) {
        float foot = 1.0f - saturate(l->inside[i] * b->per_wall);
        float depth =
            b->flaking * (broad[i] + 0.14f * ragged[i]) - b->strata * foot * (0.5f + 0.5f * foot);
        float stack = depth + b->phase, whole = (float)(int32_t)stack, part = stack - whole;
        float ledge = (saturate(5.0f * part) - part) * (1.0f - b->roundness);

        float below = heights[i];
        float height = b->draped * below + b->top + b->slope_across * l->across[i] +
                       b->slope_along * l->along[i] + b->thickness * (depth + ledge) +
                       b->grain_depth * grain[i];
        float cover =
            b->weight * saturate(l->inside[i] * b->per_texel + 0.5f) *
            saturate(2.0f * b->per_texel * (b->draped > 0.0f ? below - b->perch : height - below));

        float chance = whole * whole * 0.618034f,
              pick = b->mottle * (chance - (float)(int32_t)chance - 0.5f);
        float tone = (b->tone + b->flank_tone * foot + 0.4f * pick) *
                     lerp(1.0f, tones[i], INHERITED * b->draped) *
                     (1.0f + b->grain_tone * (grain[i] + 0.5f * ragged[i]));
        float warmth =
            b->warmth + b->flank_warmth * foot + pick + INHERITED * b->draped * warmths[i];
        heights[i] = lerp(below, height, cover);
        tones[i] = lerp(tones[i], tone, cover);
        warmths[i] = lerp(warmths[i], warmth, cover);
        patches[i] = lerp(patches[i], b->patch, cover * b->patching);
        grits[i] = lerp(grits[i], b->grit, cover);
    }
}

WIDEST_KERNEL static void fill_blocks(const bark_surface *surface, const brush *model,
                                      const noise_sheets *sheets, const block_batch *blocks,
                                      int count)
{
    const bark_surface s = *surface;
    const brush b = *model;
    const noise_sheets noise = *sheets;
    _Alignas(64) texel_lanes lanes[BATCH];
    _Alignas(64) uint32_t shown[LANES] = {0};
    /* If this loop counted, gcc would fuse two of its turns, and then fail to vectorise them. */
    for (uint32_t left = (uint32_t)((UINT64_C(1) << count) - 1); left; left &= left - 1) {
        int i = __builtin_ctz(left);
        int32_t from = blocks->from[i];
        outline_lanes(&lanes[i], shown, 1u << i, &b, blocks->offsets[i], noise.broad + from,
                      noise.ragged + from);
    }
    uint32_t inside = 0;
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) inside |= shown[i];
    for (; inside; inside &= inside - 1) {
        int i = __builtin_ctz(inside);
        int32_t at = blocks->at[i], from = blocks->from[i];
        blend_lanes(&lanes[i], &b, noise.broad + from, noise.ragged + from, noise.grain + from,
                    s.height + at, s.tone + at, s.warmth + at, s.patch + at, s.grit + at);
    }
}

/* Two opposite sides of a piece's bounds. In the strip whose middle is `down` from the piece's,
 * they are within `half` of slant * down. */
typedef struct slab {
    float slant, half;
} slab;

ALWAYS_INLINE slab slab_of(vec2 normal, float extent)
{
    const float nearly_level = 1e-3f;
    float per_x = 1.0f / (fabsf(normal.x) < nearly_level ? nearly_level : normal.x),
          slant = -normal.y * per_x;
    return (slab){slant, extent * fabsf(per_x) + 0.5f * (BLOCK - 1) * fabsf(slant)};
}

/* Draws the repeat of a piece whose middle is at `middle`, in texels. */
static void draw_piece(const bark_surface *s, const bark_piece *p, const brush *b, vec2 middle,
                       int32_t shift_x, int32_t shift_y, const noise_sheets *noise)
{
    const vec2 extent = piece_extent(p);
    const slab sides = slab_of((vec2){b->along.y, -b->along.x}, extent.x * b->per_texel + 0.5f),
               ends = slab_of(b->along, extent.y * b->per_texel + 0.5f);
    const float reach = p->reach * b->per_texel + 0.5f;
    int32_t sheet_x =
                2 * s->side - shift_x + (int32_t)(hash_share(p->seed, 0) * (float)noise->side),
            sheet_y =
                2 * s->side - shift_y + (int32_t)(hash_share(p->seed, 1) * (float)noise->side);
    int32_t first = max_i(s->first_row, round_i(middle.y - reach)) / BLOCK * BLOCK,
            end = min_i(s->end_row, round_i(middle.y + reach));
    int32_t sheet_strip = (first + sheet_y) / BLOCK % noise->strips;
    block_batch blocks;
    int count = 0;
    for (int32_t y = first; y < end; y += BLOCK) {
        const float down = (float)y + 0.5f - middle.y, centre = down + 0.5f * (BLOCK - 1);
        const float low = max_f(sides.slant * centre - sides.half, ends.slant * centre - ends.half),
                    high =
                        min_f(sides.slant * centre + sides.half, ends.slant * centre + ends.half);
        const int32_t left = max_i(0, (int32_t)(middle.x + 0.5f + low)),
                      right = min_i(s->side, (int32_t)(middle.x + 0.5f + high));
        int32_t column = (left + sheet_x) % noise->side;
        for (int32_t x = left; x < right; x += BLOCK) {
            blocks.at[count] = (y - s->first_row) / BLOCK * s->stride + x * BLOCK;
            blocks.from[count] = sheet_strip * noise->stride + column * BLOCK;
            blocks.offsets[count] =
                (vec2){((float)x + 0.5f - middle.x) * b->texel, down * b->texel};
            if (++count == BATCH) {
                fill_blocks(s, b, noise, &blocks, count);
                count = 0;
            }
            column = wrap_index(column + BLOCK, noise->side);
        }
        sheet_strip = wrap_index(sheet_strip + 1, noise->strips);
    }
    fill_blocks(s, b, noise, &blocks, count);
}

void pieces_draw(const bark_surface *s, const bark_piece *pieces, uint32_t count,
                 const bark_pattern *pattern, const noise_sheets *noise)
{
    float side = (float)s->side, per_mm = side / TILE_MM;
    float band_middle = 0.5f * (float)(s->first_row + s->end_row),
          half_band = 0.5f * (float)(s->end_row - s->first_row) + 1.0f;
    for (uint32_t i = 0; i < count; i++) {
        const bark_piece *p = &pieces[i];
        float above = band_middle - p->middle.y * per_mm;
        int32_t shift_y = above > 0.5f * side ? s->side : above < -0.5f * side ? -s->side : 0;
        if (fabsf(above - (float)shift_y) > half_band + p->reach * per_mm) continue;
        brush b = brush_of(p, pattern, s->side);
        vec2 extent = piece_extent(p);
        float breadth = (fabsf(p->along.y) * extent.x + fabsf(p->along.x) * extent.y) * per_mm;
        for (int32_t shift_x = -s->side; shift_x <= s->side; shift_x += s->side) {
            vec2 middle = {p->middle.x * per_mm + (float)shift_x,
                           p->middle.y * per_mm + (float)shift_y};
            if (middle.x + breadth > -1.0f && middle.x - breadth < side + 1.0f)
                draw_piece(s, p, &b, middle, shift_x, shift_y, noise);
        }
    }
}
