/* A heightfield as a grid of triangles. */
#include "terrain/heightfield.h"

#include "base/simd.h"

static vec3 normal_near(const heightfield *s, vec2 at, float step)
{
    float half = 0.5f * s->size;
    vec2 low = {max_f(at.x - step, -half), max_f(at.y - step, -half)},
         high = {min_f(at.x + step, half), min_f(at.y + step, half)};
    float per_x =
        (heightfield_height(s, (vec2){high.x, at.y}) - heightfield_height(s, (vec2){low.x, at.y})) /
        (high.x - low.x);
    float per_z =
        (heightfield_height(s, (vec2){at.x, high.y}) - heightfield_height(s, (vec2){at.x, low.y})) /
        (high.y - low.y);
    return v3_unit(v3(-per_x, 1.0f, -per_z));
}

static bool add_masks(midori_level *level, const heightfield *s, arena *memory)
{
    float *covers = ARENA_NEW(memory, float, 2 * (size_t)level->vertex_count),
          *masks = ARENA_NEW(memory, float, 4 * (size_t)level->vertex_count);
    if (!covers || !masks) return false;
    for (size_t i = 0; i < 4 * (size_t)level->vertex_count; i++) {
        masks[i] = (float)s->masks[i] / 255.0f;
        if (i % 4 < 2) covers[i / 4 * 2 + i % 4] = masks[i];
    }
    level->uv[1] = covers;
    level->colors = masks;
    return true;
}

bool heightfield_mesh(midori_level *level, const heightfield *s, tile_window window, uint32_t side,
                      arena *memory)
{
    float size = window.size;
    size_t count = (size_t)side * side;
    vec3 *positions = ARENA_NEW(memory, vec3, count + 1), *normals = ARENA_NEW(memory, vec3, count);
    f32x4 *tangents = ARENA_NEW(memory, f32x4, count);
    vec2 *uvs = ARENA_NEW(memory, vec2, count);
    uint32_t *indices = ARENA_NEW(memory, uint32_t, 6 * count), *next = indices;
    midori_submesh *submesh = ARENA_NEW(memory, midori_submesh, 1);
    if (memory->failed) return false;

    const heightfield grid = {.side = side, .size = size};
    bool is_own_grid = side == s->side && size == s->size;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % side, row = i / side;
        vec2 own = {(float)heightfield_world(&grid, 0.0, column),
                    (float)heightfield_world(&grid, 0.0, row)};
        vec2 at = {window.center.x + own.x, window.center.y + own.y};
        positions[i] = v3(at.x, is_own_grid ? s->heights[i] : heightfield_height(s, at), at.y);
        normals[i] = s->normals ? s->normals[i] : normal_near(s, at, size / (float)(side - 1));
        vec3 tangent = v3_across(v3(1.0f, 0.0f, 0.0f), normals[i]);
        tangents[i] = (f32x4){tangent.x, tangent.y, tangent.z, 1.0f};
        uvs[i] = (vec2){own.x / size + 0.5f, own.y / size + 0.5f};
        if (column + 1 == side || row + 1 == side) continue;
        const uint32_t cell[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
        memcpy(next, cell, sizeof cell);
        next += COUNT_OF(cell);
    }
    *submesh = (midori_submesh){.index_count = (uint32_t)(next - indices),
                                .vertex_count = (uint32_t)count};
    *level = (midori_level){.name = "Ground",
                            .vertex_count = submesh->vertex_count,
                            .index_count = submesh->index_count,
                            .submesh_count = 1,
                            .positions = (const float *)positions,
                            .normals = (const float *)normals,
                            .tangents = (const float *)tangents,
                            .uv = {(const float *)uvs},
                            .indices = indices,
                            .submeshes = submesh};
    return !s->normals || add_masks(level, s, memory);
}
