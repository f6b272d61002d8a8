/* A stem that has stood dead for years. Its bark has come away in ragged plates, and the wood under
 * it has gone from brown to silver and split along the grain. */
#include "texture/deadwood/rows.h"

#define SILVER ((vec3){0.66f, 0.645f, 0.61f})
#define STAIN ((vec3){0.41f, 0.39f, 0.36f})
#define UNBLEACHED ((vec3){0.57f, 0.47f, 0.36f}) /* where bark lay until lately */
#define INNER_BARK ((vec3){0.33f, 0.235f, 0.165f})
#define CRACK ((vec3){0.13f, 0.115f, 0.1f})

/* In sides of a tile. */
#define BARK_THICKNESS 0.008f
#define CRACK_DEPTH 0.004f
#define GRAIN_DEPTH 0.0011f

#define FURROW_PULL 0.45f /* how far the bark's edge follows its own furrows */
#define BARK_FADING 0.3f  /* toward grey */

/* Bark is left where its noise is over this. It is whole again at the very top, which a sampler
 * wraps round to the foot. */
static float shedding_at(float up)
{
    float level = lerp(-1.5f, -0.1f, sqrtf(saturate(up / STRIP_PATCHY))) +
                  0.95f * smoothstep(1.5f, STRIP_BARE + 0.3f, up);
    return up > 0.5f * (STRIP_END + STRIP_TILES) ? -9.0f
                                                 : level - 2.0f * saturate(1.0f - 25.0f * up);
}

/* Splits run where a noise crosses zero, and open and close with another. */
static float split_at(const noise_row *lines, const noise_row *gape, uint32_t side, uint32_t x,
                      float shift, float widest)
{
    float texel = 1.0f / (float)side, here = noise_beside(lines, side, x, shift);
    float slope = fabsf(noise_beside(lines, side, x, shift + texel) - here) + 1e-4f;
    return line_cover(here / slope * texel, widest * saturate(gape->at[x]), texel);
}

void paint_weathered_row(texel_row *row)
{
    const uint32_t side = row->side;
    noise_row plates, sweep, grain, bands, stains, splits, gape, checks, check_gape, specks;
    noise_fill(&plates, row, (noise){4, 1.9f, 7, 0.58f});
    noise_fill(&sweep, row, (noise){3, 2.2f, 4, 0.4f});
    noise_fill(&grain, row, (noise){70, 3.0f, 3, 0.85f});
    noise_fill(&bands, row, (noise){11, 0.8f, 3, 0.7f});
    noise_fill(&stains, row, (noise){3, 1.3f, 5, 0.65f});
    noise_fill(&splits, row, (noise){13, 0.35f, 1, 0.0f});
    noise_fill(&gape, row, (noise){9, 1.6f, 3, 0.4f});
    noise_fill(&checks, row, (noise){61, 1.1f, 1, 0.0f});
    noise_fill(&check_gape, row, (noise){37, 7.0f, 1, 0.0f});
    noise_fill(&specks, row, (noise){90, 70.0f, 2, 0.6f});
    const float up = (float)STRIP_TILES - row->v, shedding = shedding_at(up);
    const float mean = max_f(luminance(row->bark_color), 0.02f);
    for (uint32_t x = 0; x < side; x++) {
        float shift = 0.022f * sweep.at[x];
        float fibre = noise_beside(&grain, side, x, shift);
        float band = noise_beside(&bands, side, x, shift);
        float crack = max_f(split_at(&splits, &gape, side, x, shift, 0.0045f),
                            0.7f * split_at(&checks, &check_gape, side, x, shift, 0.0014f));
        vec3 bark = bark_texel(&row->bark[MAP_COLOR], side, x, row->y);
        float hold = plates.at[x] - shedding +
                     FURROW_PULL * clamp_f(luminance(bark) / mean - 1.0f, -0.4f, 0.4f);

        vec3 wood = v3_lerp(SILVER, STAIN, saturate(0.36f + 0.3f * band + 0.3f * stains.at[x]));
        wood = v3_lerp(wood, UNBLEACHED,
                       0.7f * smoothstep(-0.75f, 0.1f, hold + 0.3f * band - 0.2f * stains.at[x]));
        wood = v3_scale(wood, 1.0f + 0.085f * fibre + 0.03f * specks.at[x]);
        float worm_hole = smoothstep(1.18f, 1.3f, specks.at[x] + 0.1f * stains.at[x]);
        wood = v3_lerp(wood, CRACK, max_f(crack, worm_hole));
        wood = v3_scale(wood, 1.0f - 0.4f * smoothstep(-0.13f, 0.0f, hold)); /* the bark's shadow */

        float grey = luminance(bark);
        bark = v3_lerp(bark, v3(grey, grey, grey), BARK_FADING * saturate(2.0f * up));
        float inner = smoothstep(-0.015f, 0.015f, hold), outer = smoothstep(0.03f, 0.07f, hold);
        vec3 under = v3_scale(INNER_BARK, 1.0f + 0.2f * fibre);
        row->colors[x] = v3_lerp(wood, v3_lerp(under, bark, outer), inner);
        row->barked[x] = outer;
        float relief = GRAIN_DEPTH * (fibre + 2.5f * band) - CRACK_DEPTH * crack;
        row->heights[x] = lerp(relief, BARK_THICKNESS, 0.5f * (inner + outer));
    }
}
