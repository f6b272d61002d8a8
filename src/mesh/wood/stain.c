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
static vec2 patches_at(vec3 at, float phase)
{
    f32x4 waves =
        f4_sin((f32x4){5.1f, -3.3f, 2.2f, 9.7f} * at.x + (f32x4){1.3f, 2.9f, -4.1f, 3.7f} * at.y +
               (f32x4){2.6f, 4.7f, -3.9f, -8.3f} * at.z + phase);
    return (vec2){0.5f * (waves[0] + waves[1]) + 0.3f * waves[3],
                  0.6f * waves[2] + 0.5f * waves[0] * waves[1] - 0.3f * waves[3]};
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
    const vec3 white = {1.0f, 1.0f, 1.0f};
    const vec3 moss_tint = v3_scale(design->moss_tint, t->is_dead ? DEAD_MOSS : 1.0f);
    const float phase = TAU * key_unit(t->wood->plant->stems->key);
    const size_t first = t->mesh->vertex_count - 1 - r->sides;
    for (uint32_t i = 0; i < r->sides; i++) {
        vertex_parts v = mesh_vertex_parts(t->mesh, first + i);
        if (moss + lichen > 0.0f) {
            vec2 patches = patches_at(*v.position, phase);
            float low = saturate(1.0f - v.position->y / DAMP_HEIGHT);
            float damp = max_f(v.normal->y, 0.0f) * (1.0f - TRODDEN * low) +
                         low * (0.45f * low + 0.5f * v3_dot(*v.normal, DAMP_SIDE));
            float mossy =
                min_f(2.5f * moss, 1.0f) *
                smoothstep(0.0f, 0.55f, 0.8f * damp + 0.5f * patches.x + 1.1f * moss - 1.0f);
            vec3 tint = v3_lerp(BARE_TINT, LICHEN_TINT, smoothstep(-0.4f, 0.35f, patches.y));
            *v.color = v3_mul(*v.color, v3_lerp(v3_lerp(white, tint, lichen), moss_tint, mossy));
        }
        if (is_fading) {
            float past = (r->distance - design->upper_from) / max_f(design->upper_span, 1e-3f);
            past = (t->is_upper ? past : -past) * (1.0f + 0.4f * patches_at(*v.position, phase).x);
            *v.color = v3_mul(*v.color, v3_lerp(design->change_tints[t->is_upper], white,
                                                smoothstep(0.0f, 1.0f, past)));
        }
        if (is_charred)
            *v.color = wood_charred(*v.color, design, r->position.y - streak_rise(t, r, i));
    }
    *mesh_vertex_parts(t->mesh, first + r->sides).color = *mesh_vertex_parts(t->mesh, first).color;
}
