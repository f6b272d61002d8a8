/* The inside of a stem, sawn across and torn along the grain. Both are painted fresh, and vertex
 * colours grey them on old dead wood. */
#include "texture/deadwood/rows.h"

#define SAPWOOD ((vec3){0.82f, 0.74f, 0.61f})
#define HEARTWOOD ((vec3){0.72f, 0.6f, 0.46f})
#define LATEWOOD ((vec3){0.46f, 0.35f, 0.25f})
#define CHECK ((vec3){0.15f, 0.11f, 0.08f})
#define BAST ((vec3){0.36f, 0.27f, 0.2f})

/* Shares of the face's radius. */
#define BARK_FROM 0.915f
#define HEART_TO 0.68f
#define PITH_OFFSET ((vec2){0.09f, -0.06f})

#define RINGS 26.0f
enum { CHECKS = 17, LONG_CHECK_EVERY = 4 };

/* Drying opens a few long checks from the pith, and many short ones from the rim. */
static float check_at(float turn, float radius, float texel)
{
    float place = fract(turn) * (float)CHECKS;
    uint32_t which = (uint32_t)place;
    rng d = rng_for(which, CHECKS);
    float off = (place - (float)which - rng_between(&d, 0.2f, 0.8f)) * TAU / CHECKS * radius;
    float length = rng_between(&d, 0.25f, 1.0f), width = rng_between(&d, 0.4f, 1.0f);
    float open = which % LONG_CHECK_EVERY
                     ? 0.009f * saturate(1.0f - (BARK_FROM - radius) / (0.45f * length))
                     : 0.017f * saturate(1.0f - radius / length) * saturate(0.4f + 6.0f * radius);
    return line_cover(off, open * width, texel);
}

void paint_sawn_row(texel_row *row)
{
    const uint32_t side = row->side;
    noise_row wobble, ragged, blotches, specks, kerf;
    noise_fill(&wobble, row, (noise){4, 4.0f, 4, 0.42f});
    noise_fill(&ragged, row, (noise){22, 22.0f, 3, 0.6f});
    noise_fill(&blotches, row, (noise){5, 5.0f, 5, 0.65f});
    noise_fill(&specks, row, (noise){110, 130.0f, 2, 0.8f});
    noise_fill(&kerf, row, (noise){1, 34.0f, 3, 0.7f});
    const float texel = 1.0f / (SAWN_RADIUS * (float)side), y = (row->v - 0.5f) / SAWN_RADIUS;
    for (uint32_t i = 0; i < side; i++) {
        float x = (((float)i + 0.5f) / (float)side - 0.5f) / SAWN_RADIUS;
        float out = sqrtf(x * x + y * y), inward = saturate(1.0f - out);
        /* The rings are about the pith, but come to follow the bark. */
        vec2 at = {x - PITH_OFFSET.x * inward, y - PITH_OFFSET.y * inward};
        float radius = sqrtf(at.x * at.x + at.y * at.y);
        radius *= 1.0f + 0.07f * wobble.at[i] * saturate(0.2f + 2.0f * inward);
        float turn = atan2_f(at.y, at.x) / TAU + 1.0f;

        /* Good and bad years come in runs, and an old tree grows more slowly. */
        float years = RINGS * radius * (0.65f + 0.35f * radius) + 0.8f * sin_f(17.0f * radius) +
                      0.3f * sin_f(41.0f * radius) + 0.06f * ragged.at[i] + 2.0f;
        float season = fract(years), strength = 0.45f + 0.55f * key_unit(hash_mix((uint32_t)years));
        float late = smoothstep(0.45f, 0.85f, season) * smoothstep(1.0f, 0.88f, season) * strength;
        late = lerp(0.22f, late, saturate(0.4f / (RINGS * texel) - 0.4f));

        vec3 wood = v3_lerp(HEARTWOOD, SAPWOOD,
                            smoothstep(-0.04f, 0.04f, radius - HEART_TO + 0.03f * blotches.at[i]));
        wood = v3_lerp(wood, LATEWOOD, max_f(0.62f * late, smoothstep(0.035f, 0.012f, radius)));
        wood = v3_scale(wood, 1.0f + 0.085f * blotches.at[i] + 0.055f * specks.at[i] +
                                  0.03f * kerf.at[i]);
        float check = check_at(turn + 0.0012f * ragged.at[i] / max_f(radius, 0.1f), radius, texel);
        wood = v3_lerp(wood, CHECK, check);

        float into_bark = out - BARK_FROM + 0.011f * ragged.at[i] + 0.012f * wobble.at[i];
        vec3 bark =
            v3_lerp(BAST, v3_scale(row->bark_color, 0.75f), smoothstep(0.01f, 0.06f, into_bark));
        bark = v3_scale(bark, 1.0f + 0.14f * specks.at[i] + 0.14f * ragged.at[i]);
        float is_bark = saturate(into_bark / texel), gap = line_cover(into_bark, 0.004f, texel);
        row->colors[i] = v3_lerp(v3_lerp(wood, bark, is_bark), CHECK, 0.7f * gap);
        row->heights[i] = 0.0012f * (late + kerf.at[i]) + 0.0005f * specks.at[i] +
                          0.003f * is_bark * ragged.at[i] - 0.005f * max_f(check, gap);
    }
}

/* The fibres run up the square, out of the shade of the break and into the light. */
void paint_torn_row(texel_row *row)
{
    noise_row fibres, slabs, stains;
    noise_fill(&fibres, row, (noise){48, 2.5f, 3, 0.8f});
    noise_fill(&slabs, row, (noise){14, 1.5f, 2, 0.5f});
    noise_fill(&stains, row, (noise){4, 2.0f, 4, 0.6f});
    for (uint32_t x = 0; x < row->side; x++) {
        float steps = 2.5f * slabs.at[x] + 8.0f, slab = (float)floor_i(steps);
        float gap = smoothstep(0.22f, 0.0f, steps - slab);
        vec3 wood =
            v3_lerp(HEARTWOOD, SAPWOOD, saturate(0.7f + 0.35f * stains.at[x] + 0.3f * slabs.at[x]));
        wood = v3_lerp(wood, LATEWOOD, saturate(0.05f - 0.4f * fibres.at[x]));
        row->colors[x] = v3_lerp(wood, CHECK, 0.5f * gap);
        row->heights[x] = 0.003f * fibres.at[x] + 0.005f * slab;
    }
}
