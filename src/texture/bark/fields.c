/* Gradient noise. It hashes the points of a lattice whose indices wrap round, so it tiles. */
#include "texture/bark/fields.h"

static uint32_t grid_seed(const bark_place *place, lattice cells)
{
    return scramble(lattice_hash(cells.across, cells.down, place->seed));
}

#define NEXT_COLUMN 0x9E3779B1u

/* The slope that a lattice point gives, times the offset from that point. */
ALWAYS_INLINE float corner_slope(uint32_t column, uint32_t row, float dx, float dy)
{
    uint32_t hash = (column ^ row) * 0x2C1B3C6Du;
    return (float)(int32_t)hash * dx + (float)(int32_t)(hash << 10) * dy;
}

/* Gradient noise (Perlin, 1985). */
ALWAYS_INLINE void add_octave(texel_run *restrict sum, const bark_place *place, lattice cells,
                              float strength)
{
    uint32_t seed = grid_seed(place, cells);
    float shift = 0.99f * hash_share(seed, 0);
    float y = place->row * (float)cells.down + 0.99f * hash_share(seed, 1);
    int32_t row = (int32_t)y;
    y -= (float)row;
    uint32_t top = lattice_hash(0, wrap_index(row, cells.down), seed);
    uint32_t bottom = lattice_hash(0, (row + 1) % cells.down, seed);
    float blend_y = y * y * (3.0f - 2.0f * y), scale = strength * (2.0f / 2147483648.0f);
    float top_share = (1.0f - blend_y) * scale, bottom_share = blend_y * scale;
    uint32_t end = (uint32_t)cells.across * NEXT_COLUMN;
    for (int i = 0; i < BARK_RUN; i++) {
        float x = place->u.at[i] * (float)cells.across + shift;
        uint32_t left = (uint32_t)(int32_t)x * NEXT_COLUMN;
        x -= (float)(int32_t)x;
        left = left == end ? 0 : left;
        uint32_t right = left + NEXT_COLUMN == end ? 0 : left + NEXT_COLUMN;
        left ^= left >> 15, right ^= right >> 15;
        float from_left = corner_slope(left, top, x, y) * top_share +
                          corner_slope(left, bottom, x, y - 1.0f) * bottom_share;
        float from_right = corner_slope(right, top, x - 1.0f, y) * top_share +
                           corner_slope(right, bottom, x - 1.0f, y - 1.0f) * bottom_share;
        sum->at[i] += lerp(from_left, from_right, x * x * (3.0f - 2.0f * x));
    }
}

WIDEST_KERNEL static texel_run noise_kernel(const bark_place *place, lattice cells, int octaves,
                                            float gain)
{
    texel_run sum;
    for (int i = 0; i < BARK_RUN; i++) sum.at[i] = 0.0f;
    float strength = 1.0f;
    for (int octave = 0; octave < octaves; octave++) {
        int32_t most = max_i(cells.across, cells.down);
        if (octave > 0 && most > place->finest) break;
        add_octave(&sum, place, cells, strength);
        cells = (lattice){2 * cells.across + 1, 2 * cells.down + 1};
        strength *= gain;
    }
    return sum;
}

WIDEST_KERNEL static void row_kernel(float *row, int32_t side, bark_place *place, lattice cells,
                                     int octaves, float gain)
{
    float step = 1.0f / (float)side;
    for (int32_t x = 0; x < side; x += BARK_RUN) {
        for (int i = 0; i < BARK_RUN; i++)
            place->u.at[i] = min_f(((float)(x + i) + 0.5f) * step, 1.0f);
        texel_run run = noise_kernel(place, cells, octaves, gain);
        memcpy(row + x, run.at, (size_t)min_i(BARK_RUN, side - x) * sizeof *row);
    }
}

/* Clang 14 cannot link to a WIDE_KERNEL from another file, so it has a plain wrapper. */
void field_noise_row(float *row, int32_t side, float v, lattice cells, int octaves, float gain,
                     uint32_t seed)
{
    bark_place place = {.row = v, .seed = seed, .finest = side * 4 / 5};
    row_kernel(row, side, &place, cells, octaves, gain);
}
