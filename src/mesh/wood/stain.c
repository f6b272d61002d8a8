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

ALWAYS_INLINE patterns patterns_at(const tube *t, vec3x4 at)
{
    static const vec3 ways[4] = {
        {5.1f, 1.3f, 2.6f}, {-3.3f, 2.9f, 4.7f}, {2.2f, -4.1f, -3.9f}, {9.7f, 3.7f, -8.3f}};
    const float phase = TAU * key_unit(t->wood->plant->stems->key);
    f32x4 waves[4];
    for (int i = 0; i < 4; i++) waves[i] = f4_sin(v3x4_dot(v3x4_splat(ways[i]), at) + phase);
    return (patterns){0.5f * (waves[0] + waves[1]) + 0.3f * waves[3],
                      0.6f * waves[2] + 0.5f * waves[0] * waves[1] - 0.3f * waves[3]};
}

ALWAYS_INLINE void tint_corners(const mesh *m, size_t first, uint32_t count, vec3x4 tint)
{
    float tints[4][4];
    v3x4_store(*tints, 4, tint, f4_splat(1.0f));
    for (size_t i = 0; i < min_u(count, 4); i++) {
        float *color = m->colors + 4 * (first + i);
        f4_store(color, f4_load(color) * f4_load(tints[i]));
    }
}

static void grow_moss_and_lichen(const tube *t, size_t first, uint32_t sides, float moss,
                                 float lichen)
{
    const vec3x4 white = v3x4_splat(v3(1.0f, 1.0f, 1.0f)),
                 moss_tint =
                     v3x4_splat(v3_scale(t->design->moss_tint, t->is_dead ? DEAD_MOSS : 1.0f));
    for (uint32_t i = 0; i < sides; i += 4) {
        vec3x4 position = v3x4_load(t->mesh->positions + 3 * (first + i), 3, sides - i),
               normal = v3x4_load(t->mesh->normals + 3 * (first + i), 3, sides - i);
        patterns patches = patterns_at(t, position);
        f32x4 low = f4_saturate(1.0f - position.y / DAMP_HEIGHT);
        f32x4 damp = f4_max(normal.y, f4_splat(0.0f)) * (1.0f - TRODDEN * low) +
                     low * (0.45f * low + 0.5f * v3x4_dot(normal, v3x4_splat(DAMP_SIDE)));
        f32x4 mossy =
            min_f(2.5f * moss, 1.0f) *
            f4_smoothstep(0.0f, 0.55f, 0.8f * damp + 0.5f * patches.moss + 1.1f * moss - 1.0f);
        vec3x4 tint = v3x4_lerp(v3x4_splat(BARE_TINT), v3x4_splat(LICHEN_TINT),
                                f4_smoothstep(-0.4f, 0.35f, patches.lichen));
        tint_corners(t->mesh, first + i, sides - i,
                     v3x4_lerp(v3x4_lerp(white, tint, f4_splat(lichen)), moss_tint, mossy));
    }
}

/* Toward the other bark's colour, near where the two meet. */
static void fade_bark(const tube *t, size_t first, const ring *r)
{
    const wood_design *design = t->design;
    const float past = (r->distance - design->upper_from) / max_f(design->upper_span, 1e-3f);
    for (uint32_t i = 0; i < r->sides; i += 4) {
        patterns patches =
            patterns_at(t, v3x4_load(t->mesh->positions + 3 * (first + i), 3, r->sides - i));
        f32x4 own = (t->is_upper ? past : -past) * (1.0f + 0.4f * patches.moss);
        tint_corners(t->mesh, first + i, r->sides - i,
                     v3x4_lerp(v3x4_splat(design->change_tints[t->is_upper]),
                               v3x4_splat(v3(1.0f, 1.0f, 1.0f)), f4_smoothstep(0.0f, 1.0f, own)));
    }
}

void tube_stain_ring(const tube *t, const ring *r)
{
    const wood_design *design = t->design;
    const bool is_charred =
        !t->is_dead && design->char_height > 0.0f && r->position.y < 2.0f * design->char_height;
    const float age = smoothstep(THINNEST_STAINED, WHOLLY_STAINED, r->radius);
    const float moss = age * design->moss, lichen = age * design->lichen;
    const bool is_fading = !t->is_dead && design->has_upper_bark && !stem_is_ground_root(t->stem) &&
                           r->distance < design->upper_from + 1.5f * design->upper_span;
    if (!is_charred && !is_fading && moss + lichen == 0.0f) return;
    const size_t first = t->mesh->vertex_count - 1 - r->sides;
    if (moss + lichen > 0.0f) grow_moss_and_lichen(t, first, r->sides, moss, lichen);
    if (is_fading) fade_bark(t, first, r);
    for (uint32_t i = 0; is_charred && i < r->sides; i++) {
        vec3 *color = mesh_vertex_parts(t->mesh, first + i).color;
        *color = wood_charred(*color, design, r->position.y - streak_rise(t, r, i));
    }
    *mesh_vertex_parts(t->mesh, first + r->sides).color = *mesh_vertex_parts(t->mesh, first).color;
}
