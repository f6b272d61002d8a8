/* Draws pieces into a height field. A piece is a distance from its ragged outline, which its flanks
 * climb in strata; where two overlap, the higher shows. */
#include "texture/bark/pieces.h"

enum { SHEET_REPEATS = 4, ALL_OCTAVES = 7 };
enum { BATCH = 64 }; /* runs; each has a bit of a word */

#define INHERITED 0.7f /* of the colour under a draped piece */

static float *make_sheet(const noise_sheets *n, lattice cells, int octaves, float gain,
                         uint32_t seed, arena *memory)
{
    float *sheet = ARENA_NEW(memory, float, (size_t)n->stride *(size_t)n->side);
    for (int32_t y = 0; sheet && y < n->side; y++) {
        float *row = sheet + (size_t)y * (size_t)n->stride;
        field_noise_row(row, n->side, ((float)y + 0.5f) / (float)n->side, cells, octaves, gain,
                        seed);
        memcpy(row + n->side, row, LANES * sizeof *row);
    }
    return sheet;
}

bool noise_sheets_make(noise_sheets *out, const bark_pattern *pattern, uint32_t side, uint32_t seed,
                       arena *memory)
{
    out->side = (int32_t)(side + SHEET_REPEATS / 2) / SHEET_REPEATS;
    out->stride = out->side + LANES;
    bool round = pattern->is_ground;
    out->broad = make_sheet(out, (lattice){8, round ? 8 : 5}, 3, 0.42f, seed, memory);
    out->ragged = make_sheet(out, (lattice){27, round ? 27 : 21}, ALL_OCTAVES, 0.55f, seed, memory);
    out->grain = make_sheet(out, pattern->grain, ALL_OCTAVES, 0.75f, seed, memory);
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

/* LANES texels of a row, on their way through the three steps below. Each step is a short loop over
 * many runs, which the processor can overlap, and drops those in which the piece cannot show. */
typedef struct texel_lanes {
    float across[LANES], along[LANES], inside[LANES]; /* millimetres */
    float foot[LANES], pick[LANES], height[LANES], cover[LANES];
} texel_lanes;

typedef struct run_batch {
    int32_t at[BATCH], from[BATCH]; /* in the surface, and in the noise sheets */
    vec2 offsets[BATCH];            /* millimetres from the piece's middle */
} run_batch;

/* How far inside the outline each texel is. The first is (x, y) from the piece's middle. Returns
 * whether any is. */
ALWAYS_INLINE bool outline_lanes(texel_lanes *restrict out, const brush *restrict b, float x,
                                 float y, const float *restrict broad, const float *restrict ragged)
{
    int32_t shows = 0;
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) {
        float right = x + (float)i * b->texel;
        float across = right * b->along.y - y * b->along.x + b->meander * broad[i],
              along = right * b->along.x + y * b->along.y, t = along * b->per_length;
        float half_width = b->half_width * (1.0f - b->point * t * t) * (1.0f + b->taper * t);
        float inside =
            min_f(half_width - fabsf(across), b->half_length - fabsf(along + b->skew * across)) +
            b->lobes * broad[i] + b->rag * ragged[i];
        out->across[i] = across, out->along[i] = along, out->inside[i] = inside;
        shows |= -(inside * b->per_texel > -0.5f);
    }
    return shows;
}

/* The piece's height, and how much of each texel it covers. Returns whether it covers any. */
ALWAYS_INLINE bool raise_lanes(texel_lanes *restrict l, const brush *restrict b,
                               const float *restrict broad, const float *restrict ragged,
                               const float *restrict grain, const float *restrict heights)
{
    int32_t shows = 0;
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) {
        float foot = l->foot[i] = 1.0f - saturate(l->inside[i] * b->per_wall);
        float depth =
            b->flaking * (broad[i] + 0.14f * ragged[i]) - b->strata * foot * (0.5f + 0.5f * foot);
        float stack = depth + b->phase, whole = (float)(int32_t)stack, part = stack - whole;
        float ledge = (saturate(5.0f * part) - part) * (1.0f - b->roundness);
        l->pick[i] = whole * whole * 0.618034f;

        float below = heights[i];
        float height = l->height[i] = b->draped * below + b->top + b->slope_across * l->across[i] +
                                      b->slope_along * l->along[i] +
                                      b->thickness * (depth + ledge) + b->grain_depth * grain[i];
        float cover = l->cover[i] =
            b->weight * saturate(l->inside[i] * b->per_texel + 0.5f) *
            saturate(2.0f * b->per_texel * (b->draped > 0.0f ? below - b->perch : height - below));
        shows |= -(cover > 0.0f);
    }
    return shows;
}

ALWAYS_INLINE void blend_lanes(const texel_lanes *restrict l, const brush *restrict b,
                               const float *restrict ragged, const float *restrict grain,
                               float *restrict heights, float *restrict tones,
                               float *restrict warmths, float *restrict patches,
                               float *restrict grits)
{
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) {
        float pick = b->mottle * (l->pick[i] - (float)(int32_t)l->pick[i] - 0.5f);
        float foot = l->foot[i], cover = l->cover[i];
        float tone = (b->tone + b->flank_tone * foot + 0.4f * pick) *
                     lerp(1.0f, tones[i], INHERITED * b->draped) *
                     (1.0f + b->grain_tone * (grain[i] + 0.5f * ragged[i]));
        float warmth =
            b->warmth + b->flank_warmth * foot + pick + INHERITED * b->draped * warmths[i];
        heights[i] = lerp(heights[i], l->height[i], cover);
        tones[i] = lerp(tones[i], tone, cover);
        warmths[i] = lerp(warmths[i], warmth, cover);
        patches[i] = lerp(patches[i], b->patch, cover * b->patching);
        grits[i] = lerp(grits[i], b->grit, cover);
    }
}

/* Takes runs through the steps. Each leaves a bit for those that go on. */
WIDE_KERNEL static void fill_runs(const bark_surface *surface, const brush *model,
                                  const noise_sheets *sheets, const run_batch *runs, int count)
{
    const bark_surface s = *surface;
    const brush b = *model;
    const noise_sheets noise = *sheets;
    _Alignas(32) texel_lanes lanes[BATCH];
    uint64_t inside = 0, showing = 0;
    for (int i = 0; i < count; i++) {
        int32_t from = runs->from[i];
        inside |= (uint64_t)outline_lanes(&lanes[i], &b, runs->offsets[i].x, runs->offsets[i].y,
                                          noise.broad + from, noise.ragged + from)
                  << i;
    }
    for (; inside; inside &= inside - 1) {
        int i = __builtin_ctzll(inside);
        int32_t from = runs->from[i];
        showing |= (uint64_t)raise_lanes(&lanes[i], &b, noise.broad + from, noise.ragged + from,
                                         noise.grain + from, s.height + runs->at[i])
                   << i;
    }
    for (; showing; showing &= showing - 1) {
        int i = __builtin_ctzll(showing);
        int32_t at = runs->at[i], from = runs->from[i];
        blend_lanes(&lanes[i], &b, noise.ragged + from, noise.grain + from, s.height + at,
                    s.tone + at, s.warmth + at, s.patch + at, s.grit + at);
    }
}

/* Draws the repeat of a piece whose middle is at `middle`, in texels. */
WIDE_KERNEL static void draw_piece(const bark_surface *s, const bark_piece *p, const brush *model,
                                   vec2 middle, int32_t shift_x, int32_t shift_y,
                                   const noise_sheets *noise)
{
    const brush b = *model;
    vec2 extent = piece_extent(p);
    extent = (vec2){extent.x * b.per_texel + 0.5f, extent.y * b.per_texel + 0.5f};
    float reach = p->reach * b.per_texel + 0.5f;
    float breadth = fabsf(b.along.y) * extent.x + fabsf(b.along.x) * extent.y;
    /* A slanting piece crosses each row in a short span. */
    bool upright = fabsf(b.along.y) > 0.2f;
    float slant = upright ? b.along.x / b.along.y : 0.0f,
          half_span = upright ? extent.x / fabsf(b.along.y) : breadth;
    int32_t sheet_x =
                2 * s->side - shift_x + (int32_t)(hash_share(p->seed, 0) * (float)noise->side),
            sheet_y =
                2 * s->side - shift_y + (int32_t)(hash_share(p->seed, 1) * (float)noise->side);
    int32_t first = max_i(s->first_row, round_i(middle.y - reach)),
            end = min_i(s->end_row, round_i(middle.y + reach));
    int32_t leftmost = max_i(0, (int32_t)(middle.x + 0.5f - breadth)),
            first_column = (leftmost + sheet_x) % noise->side;
    int32_t sheet_row = (first + sheet_y) % noise->side;
    run_batch runs;
    int count = 0;
    for (int32_t y = first; y < end; y++) {
        float down = (float)y + 0.5f - middle.y, axis = slant * down;
        int32_t left = max_i(0, (int32_t)(middle.x + 0.5f + max_f(axis - half_span, -breadth))),
                right =
                    min_i(s->side, (int32_t)(middle.x + 0.5f + min_f(axis + half_span, breadth)));
        int32_t column = first_column + left - leftmost;
        while (column >= noise->side) column -= noise->side;
        for (int32_t x = left; x < right; x += LANES) {
            runs.at[count] = (y - s->first_row) * s->stride + x;
            runs.from[count] = sheet_row * noise->stride + column;
            runs.offsets[count] = (vec2){((float)x + 0.5f - middle.x) * b.texel, down * b.texel};
            if (++count == BATCH) {
                fill_runs(s, model, noise, &runs, count);
                count = 0;
            }
            column = wrap_index(column + LANES, noise->side);
        }
        sheet_row = wrap_index(sheet_row + 1, noise->side);
    }
    fill_runs(s, model, noise, &runs, count);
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
