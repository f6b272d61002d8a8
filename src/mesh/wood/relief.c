/* Takes a ring out of round. The section is a sum of waves around the
 * stem, whose heights and phases drift along it: the long ones make it oval and lopsided, and the
 * short ones are sinews that twist up it. A wave fades out where a ring has too few sides for it.
 * All depend on the distance and the angle alone, so two tubes that share a ring agree. */
#include "mesh/wood/tube.h"

#define SPIRAL 0.07f     /* radians for each radius along */
#define RIDGE_SHADE 1.6f /* darkening, for each radius of depth */

#define THINNEST_PAD 0.02f /* of its breadth */

#define HOLLOW_DEPTH 0.72f /* of the radius */
#define HOLLOW_LIP 0.09f
#define HOLLOW_SHADE 0.06f

enum { WAVES = 6 };

/* The waves, four to a row. Each has as many crests as the two before it together. */
static const f32x4 wave_crests[] = {{1.0f, 2.0f, 3.0f, 5.0f}, {8.0f, 13.0f}};
/* Of the radius, at gnarl = 1. */
static const f32x4 wave_heights[] = {{0.03f, 0.065f, 0.055f, 0.05f}, {0.036f, 0.022f}};
/* Radians for each radius along. */
static const f32x4 wave_drifts[] = {{1.1f, 0.7f, 1.0f, 0.8f}, {1.1f, 1.7f}};

/* The waves that show at one ring, as complex numbers: their values at the seam. */
typedef struct gnarl {
    f32x4 real[2], imaginary[2];
    uint32_t count;
} gnarl;

/* What is added at four corners, as a share of the radius; and how fast that grows with the angle.
 */
typedef struct relief {
    f32x4 height, slope;
} relief;

ALWAYS_INLINE gnarl gnarl_at(const tube *t, const ring *r)
{
    const plant *p = t->wood->plant;
    const plant_stem *first = t->stem;
    while (first->continues) first = &p->stems[first->parent];
    const float along = r->distance / p->nodes[first->first_node + 1].radius;
    rng d = {first->key};
    const float twist = rng_signed(&d, SPIRAL) * along;
    gnarl g = {.count = 0};
    for (uint32_t row = 0; g.count == 4 * row; row++) {
        const f32x4 resolved =
            f4_smoothstep(2.1f, 3.0f, (float)r->sides / f4_at_least(wave_crests[row], 2.0f));
        vec3x4 phases = v3x4_splat(v3(0.0f, 0.0f, 0.0f));
        for (uint32_t i = 0; i < 4 && g.count < WAVES && resolved[i] > 0.0f; i++, g.count++)
            v3x4_set_lane(&phases, i, v3_scale(rng_cube(&d), PI));
        const f32x4 drift = wave_drifts[row] * along;
        const f32x4 height = t->design->gnarl * resolved * wave_heights[row] *
                             (1.0f + 0.55f * f4_sin(drift + phases.x));
        const f32x4 phase =
            phases.y + wave_crests[row] * twist + 0.9f * f4_sin(0.73f * drift + phases.z);
        g.real[row] = height * f4_cos(phase);
        g.imaginary[row] = height * f4_sin(phase);
    }
    return g;
}

/* A wave turns by a power of the corner's own turn, which is the product of the last two. */
ALWAYS_INLINE relief gnarl_relief(const gnarl *g, const corners *c)
{
    relief sum = {f4_splat(0.0f), f4_splat(0.0f)};
    f32x4 x = c->cosine, y = c->sine, last_x = x, last_y = y;
    for (uint32_t i = 0; i < g->count; i++) {
        const float real = g->real[i / 4][i % 4], imaginary = g->imaginary[i / 4][i % 4];
        sum.height += real * x - imaginary * y;
        sum.slope -= wave_crests[i / 4][i % 4] * (real * y + imaginary * x);
        const f32x4 next_x = x * last_x - y * last_y, next_y = x * last_y + y * last_x;
        last_x = x;
        last_y = y;
        x = next_x;
        y = next_y;
    }
    return sum;
}

/* Ridges of uneven height. */
ALWAYS_INLINE void add_lobes(relief *sum, const tube *t, float depth, f32x4 angle)
{
    float lobes = (float)t->stem->lobes, phase = TAU * key_unit(t->stem->key);
    f32x4 ridge = lobes * angle + phase + 0.7f * f4_sin(angle + 3.0f * phase);
    f32x4 height = depth * (1.0f + 0.5f * f4_sin(2.0f * angle + 5.0f * phase));
    sum->height += height * f4_cos(ridge);
    sum->slope -= height * lobes * f4_sin(ridge);
}

static float lobe_depth(const tube *t, const ring *r)
{
    const plant_stem *stem = t->stem;
    if (!stem->lobes) return 0.0f;
    float resolved = smoothstep(1.2f, 2.6f, (float)r->sides / (float)stem->lobes);
    return min_f(stem->lobe_depth + wood_flute_depth(stem, r->distance), 0.6f) * resolved;
}

/* A cavity in the foot, under a pointed arch that faces +Z, with a lip of callus. The angle is from
 * the seam, which is on the far side. Returns its height (x) and slope (y). */
static vec2 hollow_at(const wood_design *design, float distance, float angle)
{
    float up = saturate(distance / design->hollow_height);
    float half = 0.5f * design->hollow_width * sqrtf(1.0f - square(up)) * (1.0f - 0.3f * up);
    float aside = angle - PI - 0.12f * sin_f(5.0f * up), beyond = fabsf(aside) - half;
    float inside = smoothstep(0.12f, -0.04f, beyond) * smoothstep(1.0f, 0.85f, up),
          lip = smoothstep(0.35f, 0.05f, fabsf(beyond - 0.2f));
    float wall = 4.0f * inside * (1.0f - inside) * (aside < 0.0f ? -1.0f : 1.0f);
    return (vec2){lerp(HOLLOW_LIP * lip, -HOLLOW_DEPTH, inside), 2.5f * wall};
}

/* Crests keep the ring's radius. The bark's normal map lights the ribs, at any number of sides. */
static void add_ribs(const tube *t, ring_draft *d, const ring *r, float radius)
{
    if (!wood_shows_ribs(t->stem, r->sides)) return;
    for (corners *c = d->fours; c < d->end; c++) {
        quad *q = &c->vertices;
        const f32x4 across =
            f4_from(c->number * (int32_t)t->stem->lobes % (int32_t)r->sides) / (float)r->sides;
        const f32x4 groove = 1.0f - f4_magnitude(2.0f * across - 1.0f);
        q->position = v3x4_step(q->position, v3x4_cross(q->tangent, v3x4_splat(t->heading)),
                                -radius * t->stem->lobe_depth * groove);
    }
}

static void flatten(const tube *t, ring_draft *d, const ring *r)
{
    const vec3x4 face = v3x4_splat(v3_cross(t->heading, t->side));
    const float thickness = max_f(1.0f - t->stem->lobe_depth, THINNEST_PAD);
    /* Its narrow foot and tip are nearly round. */
    const float kept = min_f(thickness * sqrtf(t->breadth / r->radius), 1.0f);
    for (corners *c = d->fours; c < d->end; c++) {
        quad *q = &c->vertices;
        const f32x4 out = v3x4_dot(v3x4_minus(q->position, v3x4_splat(r->position)), face);
        q->position = v3x4_step(q->position, face, (kept - 1.0f) * out);
        turn_normals(
            q, v3x4_step(q->normal, face, (1.0f / sqrtf(kept) - 1.0f) * v3x4_dot(q->normal, face)));
    }
}

WIDE_KERNEL static void roughen(const tube *t, ring_draft *d, const ring *r, float radius)
{
    const wood_design *design = t->design;
    const gnarl waves = r->sides > 4 && design->gnarl > 0.0f ? gnarl_at(t, r) : (gnarl){.count = 0};
    const float depth = lobe_depth(t, r);
    const bool is_hollow = design->hollow_height > 0.0f && t->stem == t->wood->plant->stems &&
                           r->distance < design->hollow_height && r->sides >= 8;
    if (!waves.count && depth == 0.0f && !is_hollow) return;

    for (corners *c = d->fours; c < d->end; c++) {
        const f32x4 angle = TAU / (float)r->sides * f4_from(c->number);
        relief sum = gnarl_relief(&waves, c);
        if (depth > 0.0f) add_lobes(&sum, t, depth, angle);
        f32x4 shade = f4_saturate(1.0f + RIDGE_SHADE * sum.height);
        for (int lane = 0; is_hollow && lane < 4; lane++) {
            vec2 hollow = hollow_at(design, r->distance, angle[lane]);
            shade[lane] *= lerp(1.0f, HOLLOW_SHADE, saturate(-2.0f * hollow.x));
            sum.height[lane] += hollow.x;
            sum.slope[lane] += hollow.y;
        }
        const f32x4 height = f4_at_least(sum.height, -0.9f);
        quad *q = &c->vertices;
        q->position =
            v3x4_step(q->position, v3x4_cross(q->tangent, v3x4_splat(t->heading)), radius * height);
        turn_normals(q, v3x4_step(q->normal, q->tangent,
                                  -0.8f * sum.slope / f4_at_least(1.0f + height, 0.5f)));
        q->color = v3x4_scale(q->color, shade);
    }
}

void tube_add_relief(const tube *t, ring_draft *d, const ring *r, float radius)
{
    switch (t->stem->section) {
    case SECTION_ROUND: roughen(t, d, r, radius); break;
    case SECTION_RIBBED: add_ribs(t, d, r, radius); break;
    case SECTION_FLAT: flatten(t, d, r); break;
    }
}
