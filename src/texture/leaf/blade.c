/* Colours a leaf. The blade puffs up between its veins, which gives its normals, and a little
 * painted light for where only the sky lights it. Over that go blotches of hue, a fine grain, a
 * yellower rim and, on a worn leaf, spots and bites. It is then scaled to the mean that was asked
 * for. Distances are in hundredths of the leaf's length. */
#include "texture/leaf/blade.h"

#include "base/color.h"

#define PUFF 1.3f          /* how far a vein lies below the blade */
#define PAINTED_LIGHT 0.5f /* for each unit of lean */
#define GROOVE_SHADE 0.2f
#define GRAIN 0.09f
#define GRAIN_SIZE 1.6f
#define RIM_TINT ((f32x4){1.4f, 1.2f, 0.95f, 1.0f})
#define HALO_TINT ((f32x4){1.7f, 1.2f, 0.7f, 1.0f})
#define HALO 2.8f /* of a spot's radius */
#define UNDERSIDE_VEINS 1.5f

enum { MOTTLE_SIDE = 12, GRAIN_SIDE = 32, SPOTS = 7, BITES = 2 };

typedef struct blemish {
    vec2 center; /* from the picture's top left */
    float radius;
} blemish;

typedef struct blade_brush {
    f32x4 mottle[MOTTLE_SIDE * MOTTLE_SIDE], grain[GRAIN_SIDE * GRAIN_SIDE];
    blemish blemishes[SPOTS + BITES];
    f32x4 blade, vein, stalk, spot;
} blade_brush;

/* Multipliers for the blade: blotches of value and hue, yellower toward the tip and margins. */
static void make_mottle(f32x4 *texels, rng *d)
{
    for (int y = 0; y < MOTTLE_SIDE; y++) {
        for (int x = 0; x < MOTTLE_SIDE; x++) {
            vec3 roll = rng_cube(d);
            float out = fabsf((float)x / (MOTTLE_SIDE - 1) - 0.5f) * 2.0f;
            float up = 1.0f - (float)y / (MOTTLE_SIDE - 1);
            float value = 0.85f + 0.09f * roll.x + 0.12f * up + 0.1f * out;
            float yellow = 0.08f * roll.y + 0.12f * up * up + 0.06f * out;
            texels[y * MOTTLE_SIDE + x] = (f32x4){1.0f + yellow, 1.0f, 1.0f - yellow, 0.0f} * value;
        }
    }
}

static void make_brush(blade_brush *brush, const blade *b)
{
    rng d = {b->key};
    make_mottle(brush->mottle, &d);
    for (int i = 0; i < GRAIN_SIDE * GRAIN_SIDE; i++)
        brush->grain[i] = f4_splat(rng_signed(&d, 1.0f));

    float width = b->pixel.x * (float)b->drawn.width;
    for (int i = 0; i < SPOTS + BITES; i++) {
        vec3 roll = rng_cube(&d);
        /* Bites are taken from the sides, and spare the midrib. */
        float aside = i < SPOTS ? 0.36f * roll.x : (i % 2 ? 1.0f : -1.0f) * (0.33f + 0.1f * roll.x);
        float radius = i < SPOTS ? 1.2f + 0.8f * roll.z : 4.5f + 2.0f * roll.z;
        brush->blemishes[i] = (blemish){{width * (0.5f + aside), 42.0f + 30.0f * roll.y},
                                        min_f(radius, 0.12f * width)};
    }
    float brightest = max_f(b->color.x, max_f(b->color.y, b->color.z));
    brush->blade = (f32x4){b->color.x, b->color.y, b->color.z, 0.0f};
    brush->vein = brush->blade * 0.9f + (f32x4){0.95f, 0.9f, 0.35f, 0.0f} * brightest;
    brush->stalk = brush->blade * 0.6f + (f32x4){0.95f, 0.55f, 0.2f, 0.0f} * brightest;
    brush->spot = (f32x4){0.75f, 0.38f, 0.18f, 0.0f} * brightest;
}

static float height_at(const texture_mip *drawn, int32_t x, int32_t y)
{
    x = min_i(max_i(x, 0), drawn->width - 1);
    y = min_i(max_i(y, 0), drawn->height - 1);
    return -PUFF * square(drawn->texels[(ptrdiff_t)y * drawn->width + x][LANE_GROOVE]);
}

static void shape_blade(f32x4 *leans, const blade *b)
{
    const texture_mip *m = &b->drawn;
    float half = b->variant == VARIANT_BEHIND ? -0.5f : 0.5f; /* there the veins stand out */
    for (int32_t y = 0; y < m->height; y++) {
        for (int32_t x = 0; x < m->width; x++) {
            ptrdiff_t i = (ptrdiff_t)y * m->width + x;
            leans[i] =
                (f32x4){(height_at(m, x - 1, y) - height_at(m, x + 1, y)) * half / b->pixel.x,
                        (height_at(m, x, y + 1) - height_at(m, x, y - 1)) * half / b->pixel.y,
                        m->texels[i][LANE_VEIN], 1.0f};
        }
    }
}

/* Browns the colour at spots and around bites. Returns the share of the texel that is left. */
static float wear(f32x4 *color, const blade_brush *brush, vec2 at, float grain, float pixel)
{
    float left = 1.0f;
    for (int i = 0; i < SPOTS + BITES; i++) {
        const blemish *own = &brush->blemishes[i];
        float away = v2_distance(at, own->center) * (1.0f + 0.25f * grain) - own->radius;
        float halo = (HALO - 1.0f) * min_f(own->radius, 2.5f);
        if (away > halo + pixel) continue;
        *color = f4_lerp(*color, *color * HALO_TINT, saturate(1.0f - away / halo));
        *color = f4_lerp(*color, brush->spot, saturate(0.5f - (away - (i >= SPOTS)) / pixel));
        if (i >= SPOTS) left *= saturate(0.5f + away / pixel);
    }
    return left;
}

/* The premultiplied colour of a texel that is wholly on the leaf. */
static f32x4 color_at(const blade *b, blade_brush *brush, vec2 unit, f32x4 lanes, f32x4 lean)
{
    const texture_mip mottle = {MOTTLE_SIDE, MOTTLE_SIDE, brush->mottle},
                      grains = {GRAIN_SIDE, GRAIN_SIDE, brush->grain};
    const float tile = 1.0f / (GRAIN_SIZE * GRAIN_SIDE);
    vec2 at = {unit.x * b->pixel.x * (float)b->drawn.width, 100.0f * unit.y};
    /* The grain is mirrored as it repeats, and left out where texels are too coarse for it. */
    float grain = texture_sample(&grains, fabsf(2.0f * fract(0.5f * tile * at.x) - 1.0f),
                                 fabsf(2.0f * fract(0.5f * tile * at.y) - 1.0f))[0] *
                  saturate(2.0f - b->pixel.y / GRAIN_SIZE);
    float light = 1.0f + PAINTED_LIGHT * (0.8f * lean[1] - 0.6f * lean[0]) + GRAIN * grain -
                  GROOVE_SHADE * square(lanes[LANE_GROOVE]);
    f32x4 color = brush->blade * texture_sample(&mottle, unit.x, unit.y) * max_f(light, 0.3f);
    color = f4_lerp(color, color * RIM_TINT, square(lanes[LANE_RIM]));

    float contrast = b->form->vein_contrast * (b->variant == VARIANT_BEHIND ? UNDERSIDE_VEINS : 1);
    color = f4_lerp(color, brush->vein, lanes[LANE_VEIN] * min_f(0.65f * contrast, 1.3f));
    float below_blade = saturate((b->form->knots[0].y - 100.0f + at.y) / 6.0f);
    color = f4_lerp(color, brush->stalk, lanes[LANE_VEIN] * below_blade);
    float left = b->variant == VARIANT_WORN ? wear(&color, brush, at, grain, b->pixel.y) : 1.0f;
    color[3] = 1.0f;
    return f4_max(color, f4_splat(0.0f)) * left;
}

/* Turns the lanes into premultiplied colour, and returns the sum of all texels. */
static f32x4 color_blade(const blade *b, blade_brush *brush, const f32x4 *leans)
{
    const texture_mip *m = &b->drawn;
    f32x4 total = {0};
    for (int32_t y = 0; y < m->height; y++) {
        f32x4 *row = m->texels + (ptrdiff_t)y * m->width, sum = {0};
        float coverage = 0.0f;
        for (int32_t x = 0; x < m->width; x++) {
            f32x4 lanes = row[x];
            coverage += lanes[LANE_COVERAGE];
            row[x] = f4_splat(0.0f);
            if (coverage < 1e-3f) continue;
            vec2 unit = {((float)x + 0.5f) / (float)m->width, ((float)y + 0.5f) / (float)m->height};
            row[x] = color_at(b, brush, unit, lanes, leans[(ptrdiff_t)y * m->width + x]) *
                     (coverage > 0.999f ? 1.0f : coverage);
            sum += row[x];
        }
        total += sum;
    }
    return total;
}

bool blade_finish(texture *out, texture *relief, const blade *b, arena *memory)
{
    size_t count = (size_t)b->drawn.width * (size_t)b->drawn.height;
    f32x4 *leans = ARENA_NEW(memory, f32x4, count);
    blade_brush *brush = ARENA_NEW(memory, blade_brush, 1);
    if (!leans || !brush) return false;
    make_brush(brush, b);
    shape_blade(leans, b);
    f32x4 total = color_blade(b, brush, leans);

    f32x4 gain = opaque_texel(b->color) * total[3] / f4_max(total, f4_splat(1e-12f));
    for (size_t i = 0; i < count; i++) {
        f32x4 texel = b->drawn.texels[i] * gain;
        b->drawn.texels[i] = f4_min(texel, f4_splat(texel[3]));
    }
    out->mips[0] = b->drawn;
    if (relief) relief->mips[0] = (texture_mip){b->drawn.width, b->drawn.height, leans};
    return texture_make_mips(out, memory) && (!relief || texture_make_mips(relief, memory));
}
