#include "texture/deadwood/rows.h"

#include <assert.h>

static float lattice_value(random_key row, uint32_t column)
{
    return 2.0f * key_unit(hash_mix(row + column)) - 1.0f;
}

static float ease(float t)
{
    return t * t * (3.0f - 2.0f * t);
}

/* Value noise. Each column is slid down by its own amount, which hides the lattice's rows. */
static void add_octave(noise_row *out, const texel_row *row, uint32_t across, float down,
                       float strength)
{
    assert(across > 0 && across <= MAX_ROW);
    float knots[MAX_ROW + 1] = {0};
    const uint32_t period = row->repeats ? (uint32_t)down : UINT32_MAX;
    const random_key key = key_for(across, (uint32_t)(16.0f * down));
    for (uint32_t i = 0; i < across; i++) {
        random_key column = hash_mix(key + i);
        float y = row->v * down + key_unit(column);
        uint32_t cell = (uint32_t)y;
        knots[i] =
            strength * lerp(lattice_value(column, cell % period),
                            lattice_value(column, (cell + 1) % period), ease(y - (float)cell));
    }
    knots[across] = knots[0];
    const float step = (float)across / (float)row->side, start = key_unit(key);
    for (uint32_t x = 0; x < row->side; x++) {
        float at = (float)x * step + start;
        uint32_t whole = (uint32_t)at, cell = whole < across ? whole : 0;
        out->at[x] += lerp(knots[cell], knots[cell + 1], ease(at - (float)whole));
    }
}

void noise_fill(noise_row *out, const texel_row *row, noise n)
{
    memset(out->at, 0, row->side * sizeof *out->at);
    float strength = 1.0f;
    for (int i = 0; i < n.octaves && n.across <= row->side; i++) {
        add_octave(out, row, n.across, n.down, strength);
        n.across *= 2;
        n.down *= 2.0f;
        strength *= n.gain;
    }
}
