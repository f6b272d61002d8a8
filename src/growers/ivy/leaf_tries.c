#include "growers/ivy/leaf_tries.h"

#include "base/maths4.h"
#include "growers/ivy/organs_design.h"

#define YOUNGEST 0.45f /* of the full size */
#define OLD_WOOD_GAIN 0.25f
#define LEAF_CELL 0.5f    /* leaf sizes: two blades whose middles share such a cell would cross */
#define TURNED_PATCH 0.7f /* metres, at a scale of 1 */
#define LOWEST_SHADE 0.72f
#define HANGING_SHADE 0.92f

ALWAYS_INLINE f32x4 draw_units(rng d[4])
{
    i32x4 whole;
    for (int i = 0; i < 4; i++) whole[i] = (int32_t)(rng_bits(&d[i]) >> 40);
    return f4_from(whole) * (1.0f / 16777216.0f);
}

ALWAYS_INLINE vec3x4 draw_cubes(rng d[4])
{
    uint64_t bits[4];
    for (int i = 0; i < 4; i++) bits[i] = rng_bits(&d[i]);
    return cubes_of(bits);
}

/* As v3_across. */
ALWAYS_INLINE vec3x4 across(vec3x4 a, vec3x4 unit)
{
    const vec3x4 rest = v3x4_reject(a, unit);
    const i32x4 is_parallel = ~(v3x4_dot(rest, rest) > 1e-5f * v3x4_dot(a, a) + 1e-24f);
    if (!any_lane(is_parallel)) return v3x4_unit(rest);
    vec3x4 any;
    for (uint32_t i = 0; i < 4; i++) v3x4_set_lane(&any, i, v3_perpendicular(v3x4_lane(unit, i)));
    return v3x4_select(is_parallel, any, v3x4_unit(rest));
}

/* The frame in which a leaf is posed: it points down and to its own side of the stem. */
ALWAYS_INLINE void choose_frame(vec3x4 frame[3], const four_leaves *f, float hang, vec3x4 chance)
{
    const vec3x4 up = v3x4_splat(VEC3_UP);
    vec3x4 out = f->out, aside = v3x4_cross(out, f->along);
    if (any_lane(f->hangs)) {
        /* Around a free stem, leaves lean out on every side. */
        vec3x4 way =
            v3x4_step(v3x4_scale(aside, f->side * (1.0f + chance.x)), out, 0.5f + chance.y);
        way = v3x4_direction_or(v3x4_step(v3x4_direction_or(way, up), up, f4_splat(0.25f)), up);
        out = v3x4_select(f->hangs, way, out);
        aside = v3x4_select(f->hangs, v3x4_scale(v3x4_cross(way, f->along), chance.z), aside);
    }
    vec3x4 way = v3x4_step(v3x4_scale(aside, f->side * (1.0f + 0.6f * chance.x)), f->along,
                           0.35f + 0.5f * chance.y);
    way.y -= hang * (2.0f + 1.2f * chance.z);
    frame[2] = out;
    frame[1] = across(way, out);
    frame[0] = v3x4_cross(frame[1], out);
}

WIDE_KERNEL static void add_try(four_leaves *f, const leaf_maker *m)
{
    const ivy_grower *g = m->grower;
    const uint32_t number = f->try_count++;
    leaf_try *t = &f->tries[number];
    if (number % 2) f->tier -= f->tier + 1 < LEAF_TIERS; /* a comparison gives -1 */
    if (number >= TRIES_FOR_ROOM) f->size *= 0.75f;
    const bool hangs_down = m->prototype == IVY_LEAF && number < TRIES_FOR_ROOM;
    choose_frame(t->frame, f, hangs_down ? g->recipe->leaves.hang : 0.0f, draw_cubes(f->rngs));
    f->side = -f->side;
    t->size = f->size;
    const f32x4 height = f4_at_most(f4_from(f->tier) / (float)(LEAF_TIERS - 1), 1.0f);
    t->shade =
        f4_select(f->hangs, f4_splat(HANGING_SHADE), LOWEST_SHADE + (1.0f - LOWEST_SHADE) * height);

    for (int i = 0; i < 4; i++)
        t->poses[i] = &m->poses[f->tier[i]][(uint32_t)(f->rngs[i].state >> 40) % POSES_IN_A_TIER];
    const vec3x4 local = GATHER(t->poses, middle).xyz;
    const vec3x4 offset = v3x4_step(
        v3x4_step(v3x4_scale(t->frame[0], local.x), t->frame[1], local.y), t->frame[2], local.z);
    const vec3x4 middle = v3x4_scale(v3x4_step(f->foot, offset, f->size),
                                     f4_splat(1.0f / (LEAF_CELL * g->lengths.leaf_size)));
    const i32x4 x = grid_indices(middle.x + GRID_SHIFT[0]),
                y = grid_indices(middle.y + GRID_SHIFT[1]),
                z = grid_indices(middle.z + GRID_SHIFT[2]);
    for (int i = 0; i < 4; i++) t->cells[i] = occupancy_hash(x[i], y[i], z[i], 0);
}

ALWAYS_INLINE vec3x4 draw_colors(four_leaves *f, const leaf_maker *m, f32x4 youth)
{
    const ivy_grower *g = m->grower;
    const vec3x4 chance = draw_cubes(f->rngs);
    vec3x4 color =
        v3x4_lerp(v3x4_splat(m->color), v3x4_splat(m->young_color),
                  f4_saturate(youth * youth + 0.3f * chance.x * f4_magnitude(chance.x) + 0.08f));
    const float turned = g->recipe->leaves.turned;
    if (turned > 0.0f) {
        f32x4 lateness;
        for (uint32_t i = 0; i < 4; i++)
            lateness[i] = patchiness(v3x4_lane(f->foot, i), TURNED_PATCH * g->lengths.scale);
        lateness = f4_lerp(lateness, 0.5f + 0.5f * chance.y, 0.4f);
        color = v3x4_lerp(color, v3x4_splat(m->turned_color),
                          f4_smoothstep(0.0f, 0.25f, lerp(0.05f, 1.2f, turned) - lateness));
    }
    return v3x4_scale(color, 0.89f + 0.11f * chance.z);
}

WIDE_KERNEL static void begin(four_leaves *f, const leaf_site sites[4], const leaf_maker *m)
{
    const ivy_grower *g = m->grower;
    const leaf_site *at[4];
    const plant_node *from[4], *to[4];
    const host_contact *held_from[4], *held_to[4];
    for (int i = 0; i < 4; i++) {
        at[i] = &sites[i];
        from[i] = &g->plant->nodes[sites[i].node];
        to[i] = from[i] + 1;
        held_from[i] = &g->support->nodes[sites[i].node];
        held_to[i] = held_from[i] + 1;
        f->hangs[i] = -(int32_t)held_to[i]->hangs;
        f->rngs[i] = sites[i].rng;
    }
    const f32x4 start = GATHER_FLOAT(from, distance), youth = GATHER_FLOAT(at, youth);
    const f32x4 t = (GATHER_FLOAT(at, distance) - start) /
                    f4_at_least(GATHER_FLOAT(to, distance) - start, 1e-20f);
    /* The last lanes are the radius and the flexibility. */
    const vec4x4 a = GATHER(from, position), b = GATHER(to, position),
                 held_a = GATHER(held_from, normal), held_b = GATHER(held_to, normal);
    f->foot = v3x4_lerp(a.xyz, b.xyz, t);
    f->along = v3x4_direction_or(v3x4_minus(b.xyz, a.xyz), v3x4_splat(VEC3_UP));
    f->out = v3x4_direction_or(v3x4_lerp(held_a.xyz, held_b.xyz, t), held_a.xyz);
    f->flexibility = held_a.w + (held_b.w - held_a.w) * t;
    f->sways = f4_min(held_a.w, held_b.w) > 0.0f;
    f->share = t;
    f->side = GATHER_FLOAT(at, side);
    f->size = m->size * (0.72f + (1.18f - 0.72f) * draw_units(f->rngs));
    f->phase = draw_units(f->rngs);
    f->color = v3x4_splat(v3(0.0f, 0.0f, 0.0f));
    f->tier = (i32x4){0} + (POSE_TIERS - 1);
    f->try_count = 0;
    if (m->prototype != IVY_LEAF) return;
    f->size *=
        (1.0f + (YOUNGEST - 1.0f) * youth) * (0.94f + OLD_WOOD_GAIN * a.w / g->lengths.stem_radius);
    f->color = draw_colors(f, m, youth);
    f->tier = f4_truncate(draw_units(f->rngs) * 2.3f * (1.0f - youth));
}

void leaves_begin(four_leaves *four, const leaf_site sites[4], const leaf_maker *m)
{
    begin(four, sites, m);
    add_try(four, m);
}

void leaves_add_try(four_leaves *four, const leaf_maker *m)
{
    add_try(four, m);
}
