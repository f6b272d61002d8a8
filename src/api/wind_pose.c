/* Trees and ground cover in the wind, a vertex at a time. integrations/shaders/midori_wind.glsl is
 * the same, and says what each part is for. */
#include "base/vec.h"
#include "midori.h"

/* Cycles in one loop. */
enum { GUST = 2, SWAY = 3, ROCK = 4, NOD = 5, BOB = 7, BLADE = 8, QUIVER = 17, SHIVER = 23 };

#define STILL_DEPTH 50.0f  /* metres: a pivot twice this far down marks a dead plant, */
#define DEAD_LEAN 0.05f    /* which leans by only this share */
#define TRUNK_LEAN 0.05f   /* of the height, at the top */
#define LIMB_BEND 0.16f    /* radians, at a tip */
#define FLUTTER 0.07f      /* metres, on a tree of USUAL_HEIGHT */
#define SHIMMER 0.6f       /* of a normal */
#define COVER_LEAN 0.45f   /* of the height */
#define COVER_QUIVER 0.12f /* of that */
#define USUAL_HEIGHT 12.0f
#define ROOTED 0.08f /* of the height: motion fades in over this */

/* The wind in the frame of one instance of a plant. */
typedef struct local_wind {
    vec3 toward, side;
    float strength, turns, gust_scale, flutter, downwind, phase, height;
} local_wind;

static local_wind local_wind_of(const midori_breeze *b)
{
    float direction = radians(b->direction), own = direction + b->yaw;
    vec3 toward = v3(cos_f(own), 0.0f, sin_f(own));
    return (local_wind){.toward = toward,
                        .side = v3_cross(VEC3_UP, toward),
                        .strength = saturate(b->strength),
                        .turns = TAU * fract(clamp_f(b->clock / MIDORI_WIND_LOOP, -1e9f, 1e9f)),
                        .gust_scale = b->gust_scale,
                        .flutter = b->flutter,
                        .downwind =
                            b->origin[0] * cos_f(direction) + b->origin[2] * sin_f(direction),
                        .phase = TAU * fract(0.731f * b->origin[0] + 0.389f * b->origin[2]),
                        .height = b->height};
}

static float force_at(const local_wind *a, vec3 at)
{
    float wave = sin_f(GUST * a->turns - a->gust_scale * (a->downwind + v3_dot(at, a->toward)));
    return a->strength * (0.3f + 0.7f * square(0.5f + 0.5f * wave));
}

static vec3 leaning(const local_wind *a, vec3 at, float along, float across, float reach)
{
    vec3 lean = v3_scale(v3_step(v3_scale(a->toward, along), a->side, across), reach);
    lean.y = -0.6f * v3_dot(lean, lean) / max_f(at.y, 1e-3f);
    return lean;
}

static float size_of(const local_wind *a)
{
    return min_f(sqrtf(a->height / USUAL_HEIGHT), 1.0f);
}

static vec3 ripple(const local_wind *a, vec3 at)
{
    vec3 p = v3_scale(at, 1.0f / size_of(a));
    float first = sin_f(QUIVER * a->turns + v3_dot(p, v3(3.1f, 2.3f, -1.7f)) + a->phase),
          second = sin_f(SHIVER * a->turns + v3_dot(p, v3(-1.9f, 2.9f, 3.7f)) + a->phase);
    return v3_scale(v3(0.6f * first, 0.5f * (first + second), 0.6f * second),
                    a->flutter * force_at(a, at));
}

static vec3 limb_bend(const local_wind *a, vec3 at, vec3 pivot, float phase)
{
    float nod = sin_f(NOD * a->turns + phase), bob = sin_f(BOB * a->turns + 2.0f * phase);
    vec3 push = v3_step(v3_step(v3_scale(a->toward, 0.6f + 0.4f * nod), VEC3_UP, 0.45f * bob),
                        a->side, 0.3f * nod * bob);
    vec3 arm = v3_sub(at, pivot);
    float length = max_f(v3_length(arm), 1e-6f);
    return v3_scale(v3_step(v3_scale(push, length), arm, -v3_dot(push, arm) / length),
                    LIMB_BEND * force_at(a, pivot));
}

static vec3 tree_position(const local_wind *a, vec3 at, vec3 pivot, float phase, float stiffness)
{
    float up = max_f(at.y, 0.0f),
          flexibility = square(1.0f - stiffness) * saturate(up / (ROOTED * a->height));
    float alive = clamp_f(2.0f + pivot.y / STILL_DEPTH, DEAD_LEAN, 1.0f);
    vec3 lean =
        leaning(a, at, 0.65f + 0.35f * sin_f(SWAY * a->turns + a->phase),
                0.25f * sin_f(ROCK * a->turns + 2.0f * a->phase),
                TRUNK_LEAN * force_at(a, v3(0.0f, 0.0f, 0.0f)) * square(up) / a->height * alive);
    vec3 loose = v3_step(limb_bend(a, at, pivot, TAU * phase + a->phase), ripple(a, at),
                         FLUTTER * size_of(a));
    return v3_step(v3_add(at, lean), loose, flexibility);
}

static bool can_pose(const midori_level *level, const midori_breeze *breeze, const float *positions)
{
    return level && level->uv[1] && breeze && positions;
}

bool midori_tree_pose(const midori_level *level, const midori_breeze *breeze, float *positions,
                      float *normals)
{
    if (!can_pose(level, breeze, positions) || !level->uv[3] || level->uv[4] ||
        !(breeze->height > 0.0f))
        return false;
    local_wind a = local_wind_of(breeze);
    const float *const *uv = level->uv;
    for (size_t i = 0; i < level->vertex_count; i++) {
        vec3 at = v3_load(level->positions + 3 * i),
             pivot = v3(uv[2][2 * i], uv[2][2 * i + 1], uv[3][2 * i]);
        vec3 posed = tree_position(&a, at, pivot, uv[1][2 * i + 1], uv[3][2 * i + 1]);
        memcpy(positions + 3 * i, &posed, sizeof posed);
        if (!normals) continue;
        vec3 normal = v3_unit(v3_step(v3_load(level->normals + 3 * i), ripple(&a, at),
                                      SHIMMER * smoothstep(0.8f, 1.0f, uv[1][2 * i])));
        memcpy(normals + 3 * i, &normal, sizeof normal);
    }
    return true;
}

bool midori_cover_pose(const midori_level *level, const midori_breeze *breeze, float *positions)
{
    if (!can_pose(level, breeze, positions) || level->uv[2]) return false;
    local_wind a = local_wind_of(breeze);
    for (size_t i = 0; i < level->vertex_count; i++) {
        vec3 at = v3_load(level->positions + 3 * i);
        float phase = level->uv[1][2 * i] + a.phase, stiffness = level->uv[1][2 * i + 1];
        float quiver = COVER_QUIVER * a.flutter * sin_f(SHIVER * a.turns + 3.0f * phase);
        vec3 posed = v3_add(
            at, leaning(&a, at, 0.7f + 0.3f * sin_f(BLADE * a.turns + phase),
                        0.2f * sin_f(NOD * a.turns + 2.0f * phase) + quiver,
                        COVER_LEAN * force_at(&a, at) * (1.0f - stiffness) * max_f(at.y, 0.0f)));
        memcpy(positions + 3 * i, &posed, sizeof posed);
    }
    return true;
}
