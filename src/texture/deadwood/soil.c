/* The underside of a root plate: crumbs and clods of earth, with stones, in a mat of the roots that
 * are too fine to be modelled. */
#include "texture/deadwood/rows.h"

#define HUMUS ((vec3){0.31f, 0.275f, 0.24f})
#define SUBSOIL ((vec3){0.5f, 0.44f, 0.365f})
#define STONE ((vec3){0.53f, 0.5f, 0.45f})
#define ROOTLET ((vec3){0.55f, 0.47f, 0.37f})

/* Rootlets lie where a noise crosses zero, and go in and out of the earth with another. */
typedef struct mat {
    noise lines, showing;
    float width;  /* in the noise's own values */
    float height; /* in sides of the square */
} mat;

static const mat mats[] = {{{19, 9.0f, 2, 0.3f}, {13, 10.0f, 1, 0.0f}, 0.075f, 0.0015f},
                           {{8, 13.0f, 3, 0.3f}, {9, 11.0f, 1, 0.0f}, 0.065f, 0.0025f},
                           {{7, 4.0f, 3, 0.28f}, {6, 5.0f, 1, 0.0f}, 0.06f, 0.005f}};

static void lay_mat(texel_row *row, const mat *m)
{
    noise_row lines, showing;
    noise_fill(&lines, row, m->lines);
    noise_fill(&showing, row, m->showing);
    for (uint32_t x = 0; x < row->side; x++) {
        float shows = smoothstep(0.0f, 0.35f, showing.at[x]);
        float off = fabsf(lines.at[x]) / (m->width * (0.5f + 0.5f * shows));
        float root = smoothstep(1.0f, 0.6f, off) * shows,
              shadow = smoothstep(2.2f, 1.0f, off) * shows;
        row->colors[x] = v3_lerp(v3_scale(row->colors[x], 1.0f - 0.25f * shadow),
                                 v3_scale(ROOTLET, 0.8f + 0.25f * showing.at[x]), root);
        row->heights[x] += m->height * shows * saturate(1.0f - square(off));
    }
}

void paint_soil_row(texel_row *row)
{
    noise_row layers, clods, crumbs, stones;
    noise_fill(&layers, row, (noise){3, 3.0f, 4, 0.6f});
    noise_fill(&clods, row, (noise){11, 11.0f, 3, 0.55f});
    noise_fill(&crumbs, row, (noise){53, 53.0f, 3, 0.7f});
    noise_fill(&stones, row, (noise){19, 17.0f, 3, 0.35f});
    for (uint32_t x = 0; x < row->side; x++) {
        float clod = sqrtf(fabsf(clods.at[x]) + 0.02f);
        float stone = smoothstep(0.78f, 0.88f, stones.at[x] + 0.06f * crumbs.at[x]);
        vec3 earth = v3_lerp(HUMUS, SUBSOIL, saturate(0.5f + 0.35f * layers.at[x]));
        earth = v3_scale(earth, 0.76f + 0.36f * clod + 0.13f * crumbs.at[x]);
        vec3 grit = v3_scale(STONE, 0.9f + 0.2f * clods.at[x] + 0.1f * crumbs.at[x]);
        row->colors[x] = v3_lerp(earth, grit, stone);
        row->heights[x] = 0.018f * clod + 0.0035f * crumbs.at[x] * (1.0f - 0.7f * stone) +
                          0.02f * sqrtf(max_f(stones.at[x] - 0.8f, 0.0f));
    }
    for (size_t i = 0; i < COUNT_OF(mats); i++) lay_mat(row, &mats[i]);
}
