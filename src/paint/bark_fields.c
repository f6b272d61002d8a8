#include "paint/bark_fields.h"

static uint32_t grid_seed(const bark_place *place, grid cells)
{
    return scramble(lattice_hash(cells.across, cells.down, place->seed));
}

/* The slope that a lattice point's hash gives, times the offset from that point. */
ALWAYS_INLINE float corner_slope(uint32_t point, float dx, float dy)
{
    uint32_t hash = (point ^ (point >> 15)) * 0x2C1B3C6Du;
    return (float)(int32_t)hash * dx + (float)(int32_t)(hash << 10) * dy;
}

/* Gradient noise (Perlin, 1985). */
ALWAYS_INLINE void add_octave(field *restrict sum, const bark_place *place, grid cells,
                              float strength)
{
    uint32_t seed = grid_seed(place, cells);
    float shift_x = 0.99f * hash_share(seed, 0), shift_y = 0.99f * hash_share(seed, 1);
    strength *= 2.0f / 2147483648.0f;
    EACH_TEXEL(i)
    {
        float x = place->u.at[i] * (float)cells.across + shift_x;
        float y = place->v.at[i] * (float)cells.down + shift_y;
        int32_t column = (int32_t)x, row = (int32_t)y;
        x -= (float)column, y -= (float)row;
        column = column == cells.across ? 0 : column, row = row == cells.down ? 0 : row;
        uint32_t left = (uint32_t)column * 0x9E3779B1u, top = (uint32_t)row * 0x85EBCA77u + seed;
        uint32_t right = column + 1 == cells.across ? 0 : left + 0x9E3779B1u;
        uint32_t bottom = row + 1 == cells.down ? seed : top + 0x85EBCA77u;
        float blend_x = x * x * (3.0f - 2.0f * x), blend_y = y * y * (3.0f - 2.0f * y);
        float above =
            lerp(corner_slope(left + top, x, y), corner_slope(right + top, x - 1.0f, y), blend_x);
        float below = lerp(corner_slope(left + bottom, x, y - 1.0f),
                           corner_slope(right + bottom, x - 1.0f, y - 1.0f), blend_x);
        sum->at[i] += lerp(above, below, blend_y) * strength;
    }
}

WIDE_KERNEL field field_noise(const bark_place *place, grid cells, int octaves, float gain)
{
    field sum = {{0}};
    float strength = 1.0f;
    for (int octave = 0; octave < octaves; octave++) {
        if (octave > 0 && max_i(cells.across, cells.down) > place->finest) break;
        add_octave(&sum, place, cells, strength);
        cells = (grid){2 * cells.across + 1, 2 * cells.down + 1};
        strength *= gain;
    }
    return sum;
}

WIDE_KERNEL bark_place place_warp(const bark_place *place, const field *du, float u_scale,
                                  const field *dv, float v_scale)
{
    bark_place moved;
    moved.seed = place->seed, moved.finest = place->finest;
    EACH_TEXEL(i)
    {
        moved.u.at[i] = fract(place->u.at[i] + du->at[i] * u_scale);
        moved.v.at[i] = fract(place->v.at[i] + dv->at[i] * v_scale);
    }
    return moved;
}

enum { NEIGHBOURS = 9 };

/* From each texel to the middles of the pieces around it, in cells. */
typedef struct middles {
    field x[NEIGHBOURS], y[NEIGHBOURS];
} middles;

ALWAYS_INLINE void find_nearest(mosaic *restrict out, middles *restrict around,
                                const bark_place *place, grid cells)
{
    const float jitter = 0.9f;
    uint32_t seed = grid_seed(place, cells);
    field nearest;
    EACH_TEXEL(i) nearest.at[i] = 1e9f;
    for (int n = 0; n < NEIGHBOURS; n++) {
        int32_t step_x = n % 3 - 1, step_y = n / 3 - 1;
        EACH_TEXEL(i)
        {
            float x = place->u.at[i] * (float)cells.across, y = place->v.at[i] * (float)cells.down;
            int32_t column = (int32_t)x + step_x, row = (int32_t)y + step_y;
            uint32_t hash =
                lattice_hash(wrap_index(column, cells.across), wrap_index(row, cells.down), seed);
            x = around->x[n].at[i] = (float)column + 0.05f + jitter * hash_share(hash, 3) - x;
            y = around->y[n].at[i] = (float)row + 0.05f + jitter * hash_share(hash, 2) - y;
            float distance2 = x * x + y * y, pick = hash_share(hash, 1);
            float old_x = out->du.at[i], old_y = out->dv.at[i], old_pick = out->pick.at[i];
            int nearer = distance2 < nearest.at[i];
            out->du.at[i] = nearer ? -x : old_x;
            out->dv.at[i] = nearer ? -y : old_y;
            out->pick.at[i] = nearer ? pick : old_pick;
            nearest.at[i] = min_f(distance2, nearest.at[i]);
        }
    }
}

WIDE_KERNEL mosaic field_mosaic(const bark_place *place, grid cells)
{
    mosaic out = {0};
    middles around;
    find_nearest(&out, &around, place, cells);

    /* The nearest bisector, measured in the tile so that long cells have even borders. */
    EACH_TEXEL(i) out.edge.at[i] = 1.0f;
    for (int n = 0; n < NEIGHBOURS; n++) {
        EACH_TEXEL(i)
        {
            float x = around.x[n].at[i], y = around.y[n].at[i];
            float apart_x = x + out.du.at[i], apart_y = y + out.dv.at[i];
            float lead = (x - out.du.at[i]) * apart_x + (y - out.dv.at[i]) * apart_y;
            float scale2 =
                square(apart_x * (float)cells.across) + square(apart_y * (float)cells.down);
            /* The small terms put a piece far from its bisector with itself. */
            out.edge.at[i] = min_f(out.edge.at[i], (lead * lead + 1e-12f) / (scale2 + 1e-12f));
        }
    }
    EACH_TEXEL(i) out.edge.at[i] = 0.5f * sqrtf(out.edge.at[i]);
    return out;
}

WIDE_KERNEL field field_dashes(const bark_place *place, grid cells, float share, float thickness)
{
    uint32_t seed = grid_seed(place, cells);
    field out;
    EACH_TEXEL(i)
    {
        float y = place->v.at[i] * (float)cells.down;
        int32_t row = wrap_index((int32_t)y, cells.down);
        float x = place->u.at[i] * (float)cells.across + hash_share(lattice_hash(-1, row, seed), 3);
        uint32_t hash = scramble(lattice_hash(wrap_index((int32_t)x, cells.across), row, seed));
        float size = 0.25f + 0.75f * square(hash_share(hash, 0));
        float half_width = 0.45f * size, half_height = 0.45f * thickness * (0.5f + 0.5f * size);
        float dx = fract(x) - 0.5f - (hash_share(hash, 1) - 0.5f) * (0.9f - 2.0f * half_width);
        float dy = fract(y) - 0.5f - (hash_share(hash, 2) - 0.5f) * (0.9f - 2.0f * half_height);
        float inside = 1.0f - square(dx / half_width) - square(dy / half_height);
        out.at[i] = hash_share(hash, 3) < share ? max_f(inside, -1.0f) : -1.0f;
    }
    return out;
}
