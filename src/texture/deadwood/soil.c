/* The underside of a root plate: crumbs and clods of earth, with stones and torn rootlets. */
#include "texture/deadwood/rows.h"

#define HUMUS ((vec3){0.29f, 0.26f, 0.235f})
#define SUBSOIL ((vec3){0.47f, 0.415f, 0.35f})
#define STONE ((vec3){0.56f, 0.54f, 0.51f})
#define ROOTLET ((vec3){0.54f, 0.47f, 0.38f})

void paint_soil_row(texel_row *row)
{
    noise_row layers, clods, crumbs, stones, rootlets;
    noise_fill(&layers, row, (noise){3, 3.0f, 4, 0.6f});
    noise_fill(&clods, row, (noise){11, 11.0f, 3, 0.55f});
    noise_fill(&crumbs, row, (noise){53, 53.0f, 3, 0.7f});
    noise_fill(&stones, row, (noise){23, 21.0f, 2, 0.3f});
    noise_fill(&rootlets, row, (noise){7, 6.0f, 3, 0.35f});
    for (uint32_t x = 0; x < row->side; x++) {
        float clod = sqrtf(fabsf(clods.at[x]) + 0.02f);
        float stone = smoothstep(0.8f, 0.86f, stones.at[x]);
        float rootlet =
            smoothstep(0.03f, 0.012f, fabsf(rootlets.at[x])) * saturate(3.0f * layers.at[x]);
        vec3 earth = v3_lerp(HUMUS, SUBSOIL, saturate(0.5f + 0.35f * layers.at[x]));
        earth = v3_scale(earth, 0.76f + 0.36f * clod + 0.13f * crumbs.at[x]);
        vec3 grit = v3_scale(STONE, 0.9f + 0.2f * clods.at[x] + 0.06f * crumbs.at[x]);
        row->colors[x] = v3_lerp(v3_lerp(earth, grit, stone), ROOTLET, 0.8f * rootlet);
        row->heights[x] = 0.018f * clod + 0.0035f * crumbs.at[x] * (1.0f - stone) +
                          0.025f * sqrtf(max_f(stones.at[x] - 0.8f, 0.0f)) + 0.002f * rootlet;
    }
}
