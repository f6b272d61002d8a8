/* What has settled on the bark, as vertex colours: moss, lichen, and the black of a fire. They run
 * along the whole tree, and so also hide that the bark's map repeats. A vertex colour can only
 * darken, so lichen is where the bark around it is darker. */
#include "base/color.h"
#include "mesh/wood/tube.h"

#define DAMP_SIDE ((vec3){-0.6f, 0.0f, -0.8f})
#define DAMP_HEIGHT 2.2f /* metres */
#define TRODDEN 0.6f     /* of the moss on top of a limb, that a root goes without */
#define LICHEN_TINT ((vec3){0.9f, 1.0f, 0.97f})
#define BARE_TINT ((vec3){0.74f, 0.68f, 0.62f}) /* at lichen = 1 */
#define WHOLLY_STAINED 0.08f                    /* metres of radius */
#define DEAD_MOSS 0.55f                         /* bare wood is pale, so its moss must be darker */

#define STREAK_SHARE 0.55f  /* of char_height */
#define LONGEST_STREAK 3.0f /* radii */

vec3 wood_charred(vec3 color, const wood_design *design, float height)
{
    if (design->char_height <= 0.0f) return color;
    return v3_mul(color, v3_lerp(design->char_tint, v3(1.0f, 1.0f, 1.0f),
                                 smoothstep(0.5f, 1.1f, height / design->char_height)));
}

/* Metres by which the charred foot reaches higher at one corner. Long and short streaks alternate,
 * because a level edge looks painted on. */
static float streak_rise(const tube *t, const ring *r, uint32_t corner)
{
    float rise = min_f(STREAK_SHARE * t->design->char_height, LONGEST_STREAK * r->radius) *
                 sqrtf(key_unit(key_for(t->stem->key, corner)));
    return corner % 2 ? -rise : rise;
}

/* Two patterns from about -1 to 1, with patches of about a metre. */
typedef struct patterns {
    f32x4 moss, lichen;
} patterns;

/* Two arcs of a parabola, which look like a sine. */
ALWAYS_INLINE f32x4 wave_at(f32x4 turns)
{
    turns -= f4_nearest(turns);
    return turns * (8.0f - 16.0f * f4_magnitude(turns));
}

ALWAYS_INLINE patterns patterns_at(const tube *t, vec3x4 at)
{
    /* Turns for each metre. */
    static const vec3 ways[4] = {{0.812f, 0.207f, 0.414f},
                                 {-0.525f, 0.462f, 0.748f},
                                 {0.35f, -0.653f, -0.621f},
                                 {1.544f, 0.589f, -1.321f}};
    const float phase = key_unit(t->wood->plant->stems->key);
    f32x4 waves[4];
    for (int i = 0; i < 4; i++) waves[i] = wave_at(v3x4_dot(v3x4_splat(ways[i]), at) + phase);
    return (patterns){0.5f * (waves[0] + waves[1]) + 0.3f * waves[3],
                      0.6f * waves[2] + 0.5f * waves[0] * waves[1] - 0.3f * waves[3]};
}

WIDE_KERNEL static void grow_moss_and_lichen(const tube *t, ring_draft *d, float moss, float lichen)
{
    const vec3x4 white = v3x4_splat(v3(1.0f, 1.0f, 1.0f)),
                 moss_tint =
                     v3x4_splat(v3_scale(t->design->moss_tint, t->is_dead ? DEAD_MOSS : 1.0f));
    for (corners *c = d->fours; c < d->end; c++) {
        quad *q = &c->vertices;
        patterns patches = patterns_at(t, q->position);
        f32x4 low = f4_saturate(1.0f - q->position.y * (1.0f / DAMP_HEIGHT));
        f32x4 damp = f4_at_least(q->normal.y, 0.0f) * (1.0f - TRODDEN * low) +
                     low * (0.45f * low + 0.5f * v3x4_dot(q->normal, v3x4_splat(DAMP_SIDE)));
        f32x4 mossy =
            min_f(2.5f * moss, 1.0f) *
            f4_smoothstep(0.0f, 0.55f, 0.8f * damp + 0.5f * patches.moss + (1.1f * moss - 1.0f));
        vec3x4 tint = v3x4_lerp(v3x4_splat(BARE_TINT), v3x4_splat(LICHEN_TINT),
                                f4_smoothstep(-0.4f, 0.35f, patches.lichen));
        q->color = v3x4_mul(q->color,
                            v3x4_lerp(v3x4_lerp(white, tint, f4_splat(lichen)), moss_tint, mossy));
    }
}

/* Toward the other bark's colour, near where the two meet. */
static void fade_bark(const tube *t, ring_draft *d, const ring *r)
{
    const wood_design *design = t->design;
    const float past = (r->distance - design->upper_from) / max_f(design->upper_span, 1e-3f);
    for (corners *c = d->fours; c < d->end; c++) {
        quad *q = &c->vertices;
        f32x4 own = (t->is_upper ? past : -past) * (1.0f + 0.4f * patterns_at(t, q->position).moss);
        q->color = v3x4_mul(q->color, v3x4_lerp(v3x4_splat(design->change_tints[t->is_upper]),
                                                v3x4_splat(v3(1.0f, 1.0f, 1.0f)),
                                                f4_smoothstep(0.0f, 1.0f, own)));
    }
}

static void char_bark(const tube *t, ring_draft *d, const ring *r)
{
    for (corners *c = d->fours; c < d->end; c++) {
        vec3x4 *color = &c->vertices.color;
        for (uint32_t lane = 0; lane < 4; lane++) {
            float height = r->position.y - streak_rise(t, r, (uint32_t)c->number[lane]);
            v3x4_set_lane(color, lane, wood_charred(v3x4_lane(*color, lane), t->design, height));
        }
    }
}

void tube_stain_ring(const tube *t, ring_draft *d, const ring *r)
{
    const wood_design *design = t->design;
    const float age = smoothstep(THINNEST_STAINED, WHOLLY_STAINED, r->radius);
    const float moss = age * design->moss, lichen = age * design->lichen;
    if (moss + lichen > 0.0f) grow_moss_and_lichen(t, d, moss, lichen);
    if (t->is_dead) return;
    if (design->has_upper_bark && !stem_is_ground_root(t->stem) &&
        r->distance < design->upper_from + 1.5f * design->upper_span)
        fade_bark(t, d, r);
    if (design->char_height > 0.0f && r->position.y < 2.0f * design->char_height)
        char_bark(t, d, r);
}
