/* Light, weather and colour, from the height field. Hollows are occluded and hold dirt, edges are
 * worn pale, algae keep to the damp side, and lichen to what stands out. Colours are mixed in sRGB,
 * as a painter would, which also spares encoding each texel. */
#include "texture/bark/finish.h"

#include "base/color.h"

enum { PROBE_ROWS = 37, FINE_SIDE = 512 };

#define NORMAL_STRENGTH 0.9f
#define COLOR_STEP 4.0f
#define STEEPEST 2.2f        /* slope that a normal shows */
#define STEEPEST_HIDING 1.6f /* and beyond which it hides no more sky */
#define WIDE_SPAN 3.4f       /* millimetres either way */
#define WIDE_SHARE 0.6f
#define DIRT 0.66f         /* of the occlusion that also darkens the colour */
#define WEAR 0.26f         /* how much paler an edge is */
#define FARTHEST_TAP 12.0f /* millimetres */

#define SPINE_COLOR v3(0.8f, 0.76f, 0.66f)
#define KINO_COLOR v3(0.33f, 0.09f, 0.06f)

void finish_begin(bark_tile *t)
{
    /* In millimetres, nearest first. More look up than down, as the sky is there. */
    static const vec2 places[BARK_TAPS] = {{-1.6f, -1.0f}, {1.6f, -1.0f},        {0.6f, -3.2f},
                                           {-3.6f, 1.2f},  {4.2f, 1.0f},         {-2.5f, -6.5f},
                                           {-9.5f, -1.0f}, {FARTHEST_TAP, -3.0f}};
    float per_mm = (float)t->side / TILE_MM;
    for (int i = 0; i < BARK_TAPS; i++) {
        int32_t right = round_i(places[i].x * per_mm), down = round_i(places[i].y * per_mm);
        if (!right && !down) right = i & 1 ? 1 : -1;
        t->taps[i] = (bark_tap){right, down, per_mm / sqrtf((float)(right * right + down * down))};
    }
    t->margin = ceil_i(FARTHEST_TAP * per_mm) + BARK_RUN;
}

/* Clamps to either side of 0, in the way that saturate does. */
ALWAYS_INLINE float within(float x, float most)
{
    return clamp_f(x, -most * unit_limits[1], most * unit_limits[1]);
}

typedef struct relief_run {
    texel_run open; /* 0..1: the share of the sky that reaches it */
    texel_run edge; /* -1..1: from a crease to a sharp edge */
} relief_run;

ALWAYS_INLINE void measure_relief(relief_run *restrict out, const bark_tile *t, int32_t x,
                                  int32_t y)
{
    const float *here = tile_heights(t, y) + x, *there[BARK_TAPS];
    float per_distance[BARK_TAPS];
    for (int tap = 0; tap < BARK_TAPS; tap++) {
        there[tap] = tile_heights(t, y + t->taps[tap].down) + x + t->taps[tap].right;
        per_distance[tap] = t->taps[tap].per_distance;
    }
    for (int i = 0; i < BARK_RUN; i++) {
        float hidden = 0.0f, bulge = 0.0f;
#pragma GCC unroll 8
        for (int tap = 0; tap < BARK_TAPS; tap++) {
            float slope = (there[tap][i] - here[i]) * per_distance[tap];
            hidden += clamp_f(slope, unit_limits[0], STEEPEST_HIDING * unit_limits[1]);
            if (tap < 3) bulge -= slope;
        }
        float shut = hidden * (2.0f / BARK_TAPS);
        out->open.at[i] = 1.0f / (1.0f + shut * (0.6f + 1.1f * shut));
        out->edge.at[i] = within(0.45f * bulge, 1.0f);
    }
}

typedef struct color_run {
    texel_run red, green, blue, roughness;
} color_run;

ALWAYS_INLINE vec3 color_at(const color_run *run, int i)
{
    return v3(run->red.at[i], run->green.at[i], run->blue.at[i]);
}

ALWAYS_INLINE void set_color(color_run *run, int i, vec3 color)
{
    run->red.at[i] = color.x, run->green.at[i] = color.y, run->blue.at[i] = color.z;
}

/* `plain` bark has no more than its style's own, so that what an artist adds keeps its colour. */
static float growth_of(free_number given, float own, bool plain)
{
    return !given.present || (plain && given.value > own) ? own : given.value;
}

/* The colour of the bark itself, before its tone. */
ALWAYS_INLINE void mix_colors(color_run *restrict out, const bark_tile *t, const uint32_t *surface,
                              vec3 gain, bool plain, int32_t x, int32_t y)
{
    const bark_design *design = t->design;
    const uint32_t patches = plain ? 0 : min_u(design->patch_color_count, MAX_PATCH_COLORS);
    vec3 base = design->color;
    vec3 weathered = v3_lerp(base, v3_scale(v3(1.04f, 1.03f, 1.0f), luminance(base)), 0.6f);
    vec3 inner = design->inner_color.present ? design->inner_color.srgb
                                             : v3_mul(base, v3(1.1f, 0.97f, 0.82f));
    drift_row hue = tile_drift(t, DRIFT_HUE, y);
    float stain = t->pattern->stain;
    for (int i = 0; i < BARK_RUN; i++) {
        float warmth = 2.0f * texel_part(surface[i], 1) - 1.0f + stain * drift_at(hue, x + i);
        vec3 color = v3_lerp(v3_lerp(base, weathered, saturate(-warmth)), inner, saturate(warmth));
        set_color(out, i, v3_mul(color, gain));
    }
    for (uint32_t patch = 0; patch < patches; patch++) {
        vec3 color = design->patch_colors[patch];
        for (int i = 0; i < BARK_RUN; i++) {
            float share = saturate(5.0f * texel_part(surface[i], 2) - (float)patch);
            set_color(out, i, v3_lerp(color_at(out, i), color, share));
        }
    }
    const bool has_spines = design->style == BARK_RIBBED;
    const vec3 overlay = !has_spines                   ? KINO_COLOR
                         : design->spine_color.present ? design->spine_color.srgb
                                                       : SPINE_COLOR;
    for (int i = 0; (has_spines || (design->kino > 0.0f && !plain)) && i < BARK_RUN; i++) {
        float share = saturate(OVERLAY_PATCH * texel_part(surface[i], 2) - MAX_PATCH_COLORS);
        set_color(out, i,
                  v3_lerp(color_at(out, i), has_spines ? v3_mul(overlay, gain) : overlay, share));
    }
}

WIDEST_KERNEL static void shade_run(color_run *restrict out, relief_run *restrict relief,
                                    const bark_tile *t, vec3 gain, bool plain, int32_t x, int32_t y)
{
    uint32_t surface[BARK_RUN] = {0};
    memcpy(surface, t->surface + (size_t)y * (size_t)t->side + x,
           (size_t)min_i(BARK_RUN, t->side - x) * sizeof *surface);
    measure_relief(relief, t, x, y);
    mix_colors(out, t, surface, gain, plain, x, y);

    const bark_pattern *pattern = t->pattern;
    float grown = 1.0f - 0.8f * t->design->youth, level = luminance(t->design->color);
    float algae = grown * growth_of(t->design->algae, pattern->algae, plain),
          lichen = grown * growth_of(t->design->lichen, pattern->lichen, plain);
    float algae_gain = min_f(0.9f, 1.7f * algae),
          lichen_gain = min_f(0.35f + lichen, min_f(0.85f, 8.0f * lichen));
    float stain = pattern->stain, smoothest = pattern->roughness;
    vec3 green = v3_scale(v3(0.95f, 1.02f, 0.52f), 0.9f * level * luminance(gain));
    vec3 crust = v3_scale(v3(1.0f, 1.03f, 0.91f), lerp(level * luminance(gain), 0.85f, 0.42f));
    const int32_t from = sheet_index(&t->noise, x, y);
    const float *broad = t->noise.broad_rows + from, *ragged = t->noise.ragged_rows + from;
    drift_row lights = tile_drift(t, DRIFT_LIGHT, y), damps = tile_drift(t, DRIFT_DAMP, y),
              swells = tile_drift(t, DRIFT_SWELL, y);
    for (int i = 0; i < BARK_RUN; i++) {
        float open = relief->open.at[i], light = drift_at(lights, x + i),
              damp = drift_at(damps, x + i), own = 2.0f * texel_part(surface[i], 0),
              grit = 2.0f * texel_part(surface[i], 3);
        float film =
            algae_gain *
            saturate(0.9f * damp + 0.3f * ragged[i] + 0.3f * broad[i] + 1.1f * algae - 0.3f) *
            (0.4f + 0.6f * open);
        float spots = 0.35f * broad[i] + 0.42f * ragged[i] + 0.5f * drift_at(swells, x + i) -
                      0.25f * damp + 0.3f * own + open;
        float growth = lichen_gain * ramp(0.0f, 0.14f, spots + 0.8f * lichen - 1.84f);
        float tone = lerp(own, 0.5f + 0.5f * own, growth) * (1.0f + 0.2f * stain * light) *
                     (1.0f - DIRT + DIRT * open) * (1.0f + WEAR * relief->edge.at[i]);
        vec3 color = v3_lerp(v3_lerp(color_at(out, i), green, film), crust, growth);
        set_color(out, i, v3_scale(color, tone));
        out->roughness.at[i] =
            lerp(smoothest, 0.97f, saturate(0.6f * grit + 1.0f - open + growth + 0.5f * film));
    }
}

vec3 finish_gain(const bark_tile *t)
{
    vec3 sum = {0};
    for (int32_t row = 0; row < PROBE_ROWS; row++) {
        for (int32_t x = 0; x < t->side; x += BARK_RUN) {
            color_run colors;
            relief_run relief;
            shade_run(&colors, &relief, t, v3(1.0f, 1.0f, 1.0f), true, x,
                      (2 * row + 1) * t->side / (2 * PROBE_ROWS));
            /* Squares are near enough to linear light. */
            for (int i = 0; i < min_i(BARK_RUN, t->side - x); i++)
                sum = v3_add(sum, v3_mul(color_at(&colors, i), color_at(&colors, i)));
        }
    }
    sum = v3_max(v3_scale(sum, 1.0f / (float)(PROBE_ROWS * t->side)), v3(1e-6f, 1e-6f, 1e-6f));
    return v3_mul(t->design->color,
                  v3(1.0f / sqrtf(sum.x), 1.0f / sqrtf(sum.y), 1.0f / sqrtf(sum.z)));
}

WIDEST_KERNEL static void finish_run(const bark_tile *t, vec3 gain, int32_t x, int32_t y,
                                     const finished_row *out)
{
    color_run colors;
    relief_run relief;
    shade_run(&colors, &relief, t, gain, false, x, y);
    const float *above = tile_heights(t, y - 1) + x, *here = tile_heights(t, y) + x,
                *below = tile_heights(t, y + 1) + x;
    /* A cliff is one texel wide at any size, so a normal also takes the slope over a fixed span. */
    int32_t wide = max_i(round_i(WIDE_SPAN * (float)t->side / TILE_MM), 1);
    const float *far_above = tile_heights(t, y - wide) + x,
                *far_below = tile_heights(t, y + wide) + x;
    float per_span = NORMAL_STRENGTH * (float)t->side / (2.0f * TILE_MM),
          per_near = (1.0f - WIDE_SHARE) * per_span, per_wide = WIDE_SHARE * per_span / (float)wide;
    /* A large map has texels enough to hide a coarser step. */
    float normal_step = t->side > FINE_SIDE ? 8.0f : 2.0f;
    uint32_t color[BARK_RUN], normal[BARK_RUN];
    for (int i = 0; i < BARK_RUN; i++) {
        float right = (here[i - 1] - here[i + 1]) * per_near +
                      (here[i - wide] - here[i + wide]) * per_wide,
              up = (below[i] - above[i]) * per_near + (far_below[i] - far_above[i]) * per_wide;
        right = within(right, STEEPEST), up = within(up, STEEPEST);
        float half = 0.5f / sqrtf(right * right + up * up + 1.0f);
        normal[i] = texel_pack(coarsen(0.5f + right * half, normal_step),
                               coarsen(0.5f + up * half, normal_step),
                               coarsen(0.5f + half, normal_step), 1.0f);
        color[i] = texel_pack(coarsen(colors.red.at[i], COLOR_STEP),
                              coarsen(colors.green.at[i], COLOR_STEP),
                              coarsen(colors.blue.at[i], COLOR_STEP), 1.0f);
    }
    size_t count = (size_t)min_i(BARK_RUN, t->side - x);
    memcpy(out->color + x, color, count * sizeof *color);
    memcpy(out->normal + x, normal, count * sizeof *normal);
    memcpy(out->occlusion + x, relief.open.at, count * sizeof(float));
    memcpy(out->roughness + x, colors.roughness.at, count * sizeof(float));
}

void finish_row(const bark_tile *t, vec3 gain, int32_t y, const finished_row *out)
{
    for (int32_t x = 0; x < t->side; x += BARK_RUN) finish_run(t, gain, x, y, out);
}
