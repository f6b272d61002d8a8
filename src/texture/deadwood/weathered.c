/* A stem that has stood dead for years. Its bark has come away in ragged plates, and the wood under
 * it has gone from brown to silver and split along the grain. */
#include "texture/deadwood/rows.h"

#define SILVER ((vec3){0.64f, 0.625f, 0.6f})
#define STAIN ((vec3){0.38f, 0.365f, 0.345f})
#define UNBLEACHED ((vec3){0.56f, 0.49f, 0.41f}) /* where bark lay until lately */
#define INNER_BARK ((vec3){0.27f, 0.215f, 0.175f})
#define CRACK ((vec3){0.14f, 0.13f, 0.12f})
#define LICHEN ((vec3){0.66f, 0.675f, 0.62f})

/* In sides of a tile. */
#define BARK_THICKNESS 0.008f
#define CRACK_DEPTH 0.004f
#define GRAIN_DEPTH 0.0011f

#define EVENING 0.8f
#define BARK_DARKENING 0.14f
#define FURROW_PULL 0.1f /* how far the bark's edge follows its own furrows */
#define BARK_FADING 0.3f /* toward grey */

/* Bark is left where its noise is over this. It is whole again at the very top, which a sampler
 * wraps round to the foot. */
static float shedding_at(float up)
{
    float level = lerp(-1.1f, -0.12f, sqrtf(saturate(up / STRIP_PATCHY))) +
                  0.95f * smoothstep(STRIP_PATCHY + 0.4f, STRIP_BARE + 0.6f, up);
    return up > 0.5f * (STRIP_END + STRIP_TILES) ? -9.0f
                                                 : level - 2.0f * saturate(1.0f - 25.0f * up);
}

/* Splits run where a noise crosses zero, and open and close with another. */
static float split_at(const noise_row *lines, float gape, uint32_t side, uint32_t x, float shift)
{
    if (gape <= 0.0f) return 0.0f;
    float texel = 1.0f / (float)side, here = noise_beside(lines, side, x, shift);
    float slope = fabsf(noise_beside(lines, side, x, shift + texel) - here) + 1e-4f;
    return line_cover(here / slope * texel, gape, texel);
}

void paint_weathered_row(texel_row *row)
{
    const uint32_t side = row->side;
    noise_row plates, sweep, grain, bands, stains, splits, gape, checks, check_gape, specks;
    noise_fill(&plates, row, (noise){4, 2.1f, 7, 0.52f});
    noise_fill(&sweep, row, (noise){4, 3.0f, 5, 0.42f});
    noise_fill(&grain, row, (noise){64, 7.0f, 3, 1.0f});
    noise_fill(&bands, row, (noise){12, 1.3f, 3, 0.7f});
    noise_fill(&stains, row, (noise){4, 2.5f, 6, 0.72f});
    noise_fill(&splits, row, (noise){23, 0.3f, 1, 0.0f});
    noise_fill(&gape, row, (noise){14, 2.1f, 3, 0.45f});
    noise_fill(&checks, row, (noise){97, 1.1f, 1, 0.0f});
    noise_fill(&check_gape, row, (noise){53, 11.0f, 1, 0.0f});
    noise_fill(&specks, row, (noise){100, 80.0f, 2, 0.6f});
    /* So few plates would leave it to chance how much bark each height has. */
    const float up = (float)STRIP_TILES - row->v;
    float shedding = shedding_at(up);
    for (uint32_t x = 0; x < side; x++) shedding += EVENING * plates.at[x] / (float)side;
    const float mean = max_f(luminance(row->bark_color), 0.02f), fading = saturate(2.0f * up);
    for (uint32_t x = 0; x < side; x++) {
        vec3 bark = bark_texel(&row->bark[MAP_COLOR], side, x, row->y);
        float grey = luminance(bark), stain = stains.at[x], speck = specks.at[x];
        float hold =
            plates.at[x] - shedding + FURROW_PULL * clamp_f(grey / mean - 1.0f, -0.4f, 0.4f);
        float inner = smoothstep(-0.01f, 0.01f, hold), outer = smoothstep(0.02f, 0.045f, hold);
        bark = v3_scale(v3_lerp(bark, v3(grey, grey, grey), BARK_FADING * fading),
                        1.0f - BARK_DARKENING * fading);
        row->barked[x] = outer;
        row->colors[x] = v3_lerp(INNER_BARK, bark, outer);
        row->heights[x] = BARK_THICKNESS * 0.5f * (inner + outer);
        if (inner == 1.0f) continue;

        float shift = 0.02f * sweep.at[x];
        float fibre = noise_beside(&grain, side, x, shift),
              band = noise_beside(&bands, side, x, shift);
        float crack = max_f(split_at(&splits, 0.0042f * (gape.at[x] + 0.1f), side, x, shift),
                            0.65f * split_at(&checks, 0.0016f * check_gape.at[x], side, x, shift));
        vec3 wood = v3_lerp(SILVER, STAIN, saturate(0.4f + 0.2f * band + 0.24f * stain));
        wood = v3_lerp(wood, UNBLEACHED,
                       0.5f * smoothstep(-0.5f, 0.1f, hold + 0.2f * band - 0.2f * stain));
        wood = v3_scale(wood, 1.0f + 0.075f * fibre + 0.05f * speck);
        wood = v3_lerp(wood, LICHEN, 0.5f * smoothstep(1.1f, 1.2f, 0.55f * speck - stain));
        float worm_hole = smoothstep(1.25f, 1.38f, speck + 0.1f * stain);
        wood = v3_lerp(wood, CRACK, max_f(crack, worm_hole));
        wood = v3_scale(wood, 1.0f - 0.45f * square(smoothstep(-0.12f, 0.0f, hold))); /* shadow */
        row->colors[x] = v3_lerp(wood, row->colors[x], inner);
        row->heights[x] +=
            (1.0f - inner) * (GRAIN_DEPTH * (fibre + 3.0f * band) - CRACK_DEPTH * crack);
    }
}
