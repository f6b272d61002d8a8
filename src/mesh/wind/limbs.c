/* The two layouts that store each limb's sway in its vertices: in UV sets, or in colours. */
#include "mesh/wind/encoders.h"
#include "mesh/wind/sway.h"

static void write_uv_wind(const mesh *m, const mesh_part *part, sway s)
{
    vec2 *depths = (vec2 *)m->uv[1], *pivots = (vec2 *)m->uv[2], *stiffnesses = (vec2 *)m->uv[3];
    const float *distances = m->distances, *heights = m->positions + 1;
    bool is_wood = part->kind == PART_WOOD;
    size_t i = part->first_vertex, end = i + part->vertex_count, back = part->back_offset;
    /* Most vertices are the corners of cards, which are written four at a time. */
    for (; !is_wood && i + 4 <= end; i += 4) {
        f32x4 stiffness = 1.0f - (f4_load(distances + i) - s.pivot_distance) * s.flexibility;
        stiffness = f4_min(f4_max(stiffness, f4_splat(0.0f)), f4_splat(1.0f));
        for (size_t face = 0, at = i; face < 2; face++, at += back) {
            f4_store_pairs(&depths[at].x, f4_splat(s.depth), f4_splat(s.phase));
            f4_store_pairs(&pivots[at].x, f4_splat(s.pivot.x), f4_splat(s.pivot.y));
            f4_store_pairs(&stiffnesses[at].x, f4_splat(s.pivot.z), stiffness);
        }
    }
    for (; i < end; i++) {
        float distance = is_wood ? min_f(distances[i], s.limp_until) : distances[i];
        float stiffness = saturate(1.0f - (distance - s.pivot_distance) * s.flexibility);
        if (is_wood && heights[3 * i] <= 0.0f) stiffness = 1.0f; /* it is under the ground */
        for (size_t face = 0, at = i; face < 2; face++, at += back) {
            depths[at] = (vec2){s.depth, s.phase};
            pivots[at] = (vec2){s.pivot.x, s.pivot.y};
            stiffnesses[at] = (vec2){s.pivot.z, stiffness};
        }
    }
}

bool encode_uv_wind(const wind_pass *pass)
{
    const sway *stems = sway_of_stems(pass->plant, false, pass->scratch);
    if (!stems) return false;
    for (const mesh *m = pass->levels; m < pass->levels + pass->level_count; m++) {
        for (const mesh_part *part = m->parts; part < m->parts + m->part_count; part++)
            write_uv_wind(m, part, sway_of_part(part, stems, false));
    }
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
