/* Soil, moss and stone, made as the bark styles are. Their numbers were set by eye. */
#include "texture/bark/styles.h"

// clang-format off
#define ANY_WAY .turn = {0, 180}

/* Clods and crumbs, with a few pebbles and bits of straw. */
static const bark_pattern soil = {
    .floor_tone = 0.92f, .floor_grit = 1.3f, .swell = 7, .is_ground = true,
    .grain = {40, 40}, .grain_depth = 0.7f, .grain_tone = 0.12f, .stain = 0.35f, .roughness = 0.82f,
    .layers = {
        {.cells = {24, 24}, .gaps = 0.3f, .gather = 0.4f, ANY_WAY, .width = 30, .length = 38, .variety = 0.8f, .point = 0.6f, .lobes = 8, .rag = 5,
         .top = {3.5f, 1.5f}, .tilt = 0.12f, .wall = 13, .drop = 4, .tone = {1.02f, 0.08f}, .flank_tone = -0.08f, .warmth = {0, 0.2f}, .grit = 1.2f},
        {.cells = {70, 70}, .gaps = 0.4f, .gather = 0.3f, ANY_WAY, .width = 7, .length = 9, .variety = 0.8f, .point = 0.6f, .rag = 2,
         .draped = true, .top = {1.8f, 0.4f}, .wall = 3.5f, .drop = 1.8f, .tone = {1.03f, 0.16f}, .warmth = {0, 0.35f}, .grit = 1},
        {.cells = {20, 20}, .gaps = 0.6f, .gather = -0.4f, ANY_WAY, .width = 11, .length = 15, .variety = 1, .point = 0.6f, .lobes = 3, .rag = 0.8f,
         .draped = true, .top = {3.5f, 0.5f}, .tilt = 0.2f, .wall = 4, .drop = 3, .tone = {1.2f, 0.3f}, .warmth = {-0.6f, 0.4f}, .grit = 0.4f},
        {.cells = {14, 14}, .gaps = 0.5f, ANY_WAY, .width = 2.2f, .length = 34, .variety = 0.7f, .point = 0.4f, .meander = 3,
         .draped = true, .top = {1.4f, 0.2f}, .wall = 1, .drop = 0.8f, .tone = {1.1f, 0.45f}, .warmth = {0.6f, 0.4f}, .grit = 0.5f}}};

/* Cushions that press against one another, of tiny shoots. */
static const bark_pattern moss = {
    .floor_tone = 0.7f, .floor_warmth = 0.6f, .floor_grit = 1.2f, .swell = 8, .is_ground = true,
    .grain = {44, 44}, .grain_depth = 0.9f, .grain_tone = 0.18f, .stain = 0.6f, .roughness = 0.9f,
    .layers = {
        {.cells = {18, 18}, ANY_WAY, .width = 78, .length = 88, .variety = 0.6f, .point = 0.6f, .lobes = 12, .rag = 7,
         .top = {9, 3}, .wall = 32, .drop = 9, .tone = {1.05f, 0.12f}, .flank_tone = -0.2f, .warmth = {0.25f, 0.45f}, .grit = 1.2f},
        {.cells = {100, 100}, .gaps = 0.2f, .gather = 0.2f, ANY_WAY, .width = 3.2f, .length = 10, .variety = 0.5f, .point = 0.8f, .rag = 1,
         .draped = true, .top = {1.4f, 0.6f}, .lift = 0.15f, .wall = 1.5f, .drop = 1, .tone = {1.12f, 0.3f}, .warmth = {0.3f, 0.5f}, .grit = 0.6f}}};

/* Chipped faces, a few cracks, crystals, and patches of lichen. */
static const bark_pattern stone = {
    .floor_tone = 0.96f, .floor_grit = 1.1f, .swell = 9, .is_ground = true,
    .grain = {38, 38}, .grain_depth = 0.35f, .grain_tone = 0.09f, .stain = 0.45f, .roughness = 0.62f, .lichen = 0.3f,
    .layers = {
        {.cells = {5, 7}, .turn = {75, 45}, .width = 240, .length = 360, .variety = 0.6f, .point = 0.25f, .lobes = 7, .rag = 2,
         .top = {10, 3}, .tilt = 0.11f, .wall = 22, .drop = 5, .strata = 4, .flaking = 0.7f, .roundness = 0.5f,
         .tone = {1, 0.07f}, .warmth = {-0.2f, 0.35f}, .mottle = 0.15f, .grit = 1},
        {.cells = {3, 4}, .gaps = 0.45f, .turn = {70, 70}, .width = 2.6f, .length = 210, .variety = 0.7f, .point = 1, .rag = 1.4f, .meander = 9,
         .draped = true, .top = {-1.5f, 0.4f}, .wall = 1.3f, .drop = -1.2f, .tone = {0.85f, 0.1f}, .flank_tone = 0.15f, .warmth = {0.3f, 0.3f}, .grit = 1},
        {.cells = {26, 26}, .gaps = 0.6f, .gather = 0.5f, ANY_WAY, .width = 8, .length = 12, .variety = 1, .point = 0.6f, .rag = 3,
         .draped = true, .top = {-1.2f, 0.3f}, .wall = 3.5f, .drop = -1.2f, .tone = {0.94f, 0.1f}, .grit = 1.3f},
        {.cells = {90, 90}, .gaps = 0.4f, .gather = -0.2f, ANY_WAY, .width = 2.4f, .length = 3.4f, .variety = 0.7f, .point = 0.4f, .rag = 0.8f,
         .draped = true, .top = {0.15f, 0.15f}, .tone = {0.97f, 0.32f}, .warmth = {-0.3f, 0.6f}, .grit = 0.2f}}};
// clang-format on

const bark_pattern *ground_pattern_of(bark_style style)
{
    return style == SURFACE_SOIL ? &soil : style == SURFACE_MOSS ? &moss : &stone;
}
