/* Paints a drawing. A leaf is painted by leaf.c, then tinted by its gradient. A flower is one such
 * petal, repeated round a heart of florets. */
#include "texture/leaf/drawing.h"

#include "base/color.h"
#include "texture/leaf/leaf.h"

#define PETAL_OVERLAP_SHADE 0.16f
#define LOWER_PETAL_SHADE 0.26f
#define GREY 0.3f /* petals are painted in this, and coloured afterward */

enum { FLORETS = 90, LARGEST_PETAL = 256 };

/* `x` and `y` are in the form's lengths, from its foot. */
static vec3 gradient_at(const drawing *d, float x, float y)
{
    float away = sqrtf(square(x) + square(y - d->gradient_center));
    return v3_lerp(d->center_color, d->tip_color, saturate(away / d->gradient_reach));
}

vec3 drawing_color(const drawing *d)
{
    return gradient_at(d, 0.25f * d->aspect, 0.55f);
}

float drawing_fill(const drawing *d)
{
    leaf_margin margin;
    leaf_margin_trace(&margin, &d->form);
    float area = 0.0f; /* in square lengths */
    for (const vec2 *p = margin.points + 1; p < margin.points + margin.count; p++)
        area += (p->x + p[-1].x) * (p->y - p[-1].y) * 1e-4f;
    if (d->kind != DRAWING_FLOWER) return clamp_f(area / d->aspect, 0.05f, 1.0f);
    /* Petals hide one another more as they come to fill their circle. */
    float petals = (float)d->petals * area / PI,
          covered = petals / pow_f(1.0f + pow_f(petals, 3), 1.0f / 3);
    return clamp_f(0.25f * PI * max_f(covered, square(d->heart_radius)), 0.05f, 1.0f);
}

static bool paint_leaf(texture *out, const drawing *d, uint32_t width, uint32_t height,
                       arena *memory)
{
    vec3 mean = drawing_color(d);
    if (!leaf_paint(out, &d->form, LEAF_POINTED, mean, width, height, memory)) return false;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            f32x4 *texel = &out->mips[0].texels[(size_t)y * width + x];
            f32x4 wanted =
                opaque_texel(gradient_at(d, (((float)x + 0.5f) / (float)width - 0.5f) * d->aspect,
                                         1.0f - ((float)y + 0.5f) / (float)height));
            *texel = d->kind == DRAWING_OUTLINE
                         ? wanted * (*texel)[3]
                         : f4_min(*texel * wanted / opaque_texel(mean), f4_splat((*texel)[3]));
        }
    }
    return true;
}

/* A dome of florets, darker between them and toward its rim. */
static f32x4 heart_texel(const drawing *d, vec2 at, float pixel)
{
    float radius = sqrtf(square(at.x) + square(at.y)), nearest = 1.0f;
    float alpha = saturate((d->heart_radius - radius) / pixel + 0.5f);
    if (alpha == 0.0f || d->heart_radius == 0.0f) return f4_splat(0.0f);
    for (int i = 0; i < FLORETS; i++) {
        float out = d->heart_radius * sqrtf(((float)i + 0.5f) / FLORETS);
        if (fabsf(out - radius) > 0.15f * d->heart_radius) continue;
        float angle = GOLDEN_ANGLE * (float)i;
        nearest =
            min_f(nearest, square(at.x - out * cos_f(angle)) + square(at.y - out * sin_f(angle)));
    }
    float gap = saturate(nearest * FLORETS / square(d->heart_radius));
    float shade = (1.1f - 0.4f * gap) * (1.0f - 0.3f * square(square(radius / d->heart_radius)));
    return f4_min(opaque_texel(v3_scale(d->heart_color, shade)), f4_splat(1.0f)) * alpha;
}

static f32x4 petal_texel(const drawing *d, const texture *petal, vec2 at, vec2 way)
{
    float along = at.x * way.x + at.y * way.y, across = at.x * way.y - at.y * way.x;
    float u = 0.5f + across / d->aspect;
    if (along < 0.0f || along > 1.0f || u < 0.0f || u > 1.0f) return f4_splat(0.0f);
    f32x4 painted = texture_sample(&petal->mips[0], u, 1.0f - along);
    if (painted[3] < 1e-3f) return f4_splat(0.0f);
    float shade = lerp(1.0f, painted[1] / (GREY * painted[3]), 0.45f) *
                  (1.0f - PETAL_OVERLAP_SHADE * smoothstep(0.3f, 1.0f, u));
    return f4_min(opaque_texel(v3_scale(gradient_at(d, across, along), shade)), f4_splat(1.0f)) *
           painted[3];
}

static bool paint_flower(texture *out, const drawing *d, uint32_t width, uint32_t height,
                         arena *memory)
{
    uint32_t length = clamp_u(height / 2, 4, LARGEST_PETAL);
    texture petal;
    f32x4 *texels = ARENA_ZERO(memory, f32x4, (size_t)width * height);
    if (!texels || !leaf_paint(&petal, &d->form, LEAF_OVAL, v3(GREY, GREY, GREY),
                               max_u((uint32_t)(d->aspect * (float)length), 4), length, memory))
        return false;
    vec2 ways[MAX_PETALS];
    for (uint32_t i = 0; i < d->petals; i++) {
        float angle = TAU * (float)i / (float)d->petals;
        ways[i] = (vec2){sin_f(angle), cos_f(angle)};
    }
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            vec2 at = {(2.0f * (float)x + 1.0f) / (float)width - 1.0f,
                       1.0f - (2.0f * (float)y + 1.0f) / (float)height};
            f32x4 sum = heart_texel(d, at, 2.0f / (float)width);
            /* Alternate petals lie in two layers, and the lower is in the upper's shade. */
            for (uint32_t layer = 0; layer < 2; layer++) {
                float shade = 1.0f - LOWER_PETAL_SHADE * (float)layer *
                                         saturate(1.2f - square(at.x) - square(at.y));
                for (uint32_t i = layer; i < d->petals && sum[3] < 1.0f; i += 2)
                    sum += petal_texel(d, &petal, at, ways[i]) *
                           (f32x4){shade, shade, shade, 1.0f} * (1.0f - sum[3]);
            }
            texels[(size_t)y * width + x] = sum;
        }
    }
    out->mips[0] = (texture_mip){(int32_t)width, (int32_t)height, texels};
    return true;
}

bool drawing_paint(texture *out, const drawing *d, uint32_t width, uint32_t height, arena *memory)
{
    return (d->kind == DRAWING_FLOWER ? paint_flower(out, d, width, height, memory)
                                      : paint_leaf(out, d, width, height, memory)) &&
           texture_make_mips(out, memory);
}
