/* The two layouts that store each limb's sway in its vertices: in UV sets, or in colours. */
#include "base/maths4.h"
#include "mesh/wind/encoders.h"
#include "mesh/wind/sway.h"

/* A copy of a mesh's pointers, which stores cannot alias. */
typedef struct uv_wind {
    float *depths, *pivots, *stiffnesses;
    const float *distances, *positions;
} uv_wind;

ALWAYS_INLINE f32x4 stiffness_at(const sway *s, bool is_wood, f32x4 distance, f32x4 height)
{
    if (is_wood) distance = f4_at_most(distance, s->limp_until);
    const f32x4 stiffness = f4_saturate(1.0f - (distance - s->pivot_distance) * s->flexibility);
    /* Wood under the ground stands still. */
    return is_wood ? f4_select(height <= 0.0f, f4_splat(1.0f), stiffness) : stiffness;
}

ALWAYS_INLINE void write_four(const uv_wind *to, size_t i, const sway *s, f32x4 stiffness)
{
    f4_store_pairs(to->depths + 2 * i, f4_splat(s->depth), f4_splat(s->phase));
    f4_store_pairs(to->pivots + 2 * i, f4_splat(s->pivot.x), f4_splat(s->pivot.y));
    f4_store_pairs(to->stiffnesses + 2 * i, f4_splat(s->pivot.z), stiffness);
}

ALWAYS_INLINE void write_part(const uv_wind *to, const mesh_part *part, sway s, bool is_wood)
{
    const size_t first = part->first_vertex, count = part->vertex_count, back = part->back_offset;
    /* The last four may overlap those before them. */
    for (size_t n = 0; count >= 4 && n < count; n += 4) {
        const size_t i = first + (n + 4 <= count ? n : count - 4);
        const float *y = to->positions + 3 * i + 1;
        const f32x4 stiffness =
            stiffness_at(&s, is_wood, f4_load(to->distances + i), (f32x4){y[0], y[3], y[6], y[9]});
        write_four(to, i, &s, stiffness);
        if (back) write_four(to, i + back, &s, stiffness);
    }
    for (size_t i = first; count < 4 && i < first + count; i++) {
        const f32x4 stiffness = stiffness_at(&s, is_wood, f4_splat(to->distances[i]),
                                             f4_splat(to->positions[3 * i + 1]));
        for (size_t face = 0, at = i; face < 2; face++, at += back) {
            ((vec2 *)to->depths)[at] = (vec2){s.depth, s.phase};
            ((vec2 *)to->pivots)[at] = (vec2){s.pivot.x, s.pivot.y};
            ((vec2 *)to->stiffnesses)[at] = (vec2){s.pivot.z, stiffness[0]};
        }
    }
}

WIDE_KERNEL static void write_uv_wind(const mesh *m, const sway *stems)
{
    const uv_wind to = {m->uv[1], m->uv[2], m->uv[3], m->distances, m->positions};
    for (const mesh_part *part = m->parts, *end = part + m->part_count; part < end; part++) {
        if (part->kind == PART_WOOD) {
            write_part(&to, part, stems[part->stem], true);
        } else {
            write_part(&to, part, sway_of_part(part, stems, false), false);
        }
    }
}

bool encode_uv_wind(const wind_pass *pass)
{
    const sway *stems = sway_of_stems(pass->plant, false, pass->scratch);
    if (!stems) return false;
    for (uint32_t i = 0; i < pass->level_count; i++) write_uv_wind(&pass->levels[i], stems);
    return true;
}

bool encode_color_wind(const wind_pass *pass)
{
    const sway *stems = sway_of_stems(pass->plant, true, pass->scratch);
    if (!stems) return false;
    vec3 size = box3_size(pass->bounds), scale = v3(1.0f / size.x, 1.0f / size.y, 1.0f / size.z);
    for (const mesh *m = pass->levels; m < pass->levels + pass->level_count; m++) {
        for (const mesh_part *part = m->parts; part < m->parts + m->part_count; part++) {
            sway s = sway_of_part(part, stems, true);
            vec3 pivot = v3_mul(v3_sub(s.pivot, pass->bounds.min), scale);
            f32x4 color = {saturate(pivot.x), saturate(pivot.y), saturate(pivot.z), 1.0f - s.depth};
            fill_part(m->uv[1], part, (vec2){s.depth, s.phase});
            for (size_t i = part->first_vertex; i < part->first_vertex + part->vertex_count; i++) {
                f4_store(m->colors + 4 * i, color);
                f4_store(m->colors + 4 * (i + part->back_offset), color);
            }
        }
    }
    return true;
}
