#include "mesh/mesh.h"

bool mesh_begin(mesh *m, mesh_capacity capacity, arena *memory, arena *scratch)
{
    *m = (mesh){.capacity = capacity};
    mesh_size size = capacity.size;
    if (size.vertices > UINT32_MAX || size.triangles > UINT32_MAX / 3) return false;
    /* Points are stored four floats at a time, so the last needs one to spare. */
    m->positions = ARENA_NEW(memory, float, 3 * size.vertices + 1);
    m->normals = ARENA_NEW(memory, float, 3 * size.vertices + 1);
    m->tangents = ARENA_NEW(memory, float, 4 * size.vertices);
    m->colors = ARENA_NEW(memory, float, 4 * size.vertices);
    m->uv[0] = ARENA_NEW(memory, float, 2 * size.vertices);
    m->indices = ARENA_NEW(memory, uint32_t, 3 * size.triangles);
    m->submeshes = ARENA_NEW(memory, midori_submesh, capacity.submeshes);
    m->distances = ARENA_NEW(scratch, float, size.vertices);
    m->parts = ARENA_NEW(scratch, mesh_part, capacity.parts);
    return !memory->failed && !scratch->failed;
}

/* Copies `count` vertices of an attribute to just after themselves. */
static void repeat(float *values, size_t width, size_t first, size_t count)
{
    memcpy(values + width * (first + count), values + width * first, width * count * sizeof(float));
}

void mesh_count_backs(mesh *m, uint32_t first_vertex)
{
    const uint32_t count = m->vertex_count - first_vertex;
    for (uint32_t i = m->part_count; i-- > 0 && m->parts[i].first_vertex >= first_vertex;)
        m->parts[i].back_offset = count;
    m->vertex_count += count;
}

void mesh_add_backs(mesh *m, uint32_t first_vertex, uint32_t first_index)
{
    uint32_t count = m->vertex_count - first_vertex, end_index = m->index_count;
    assert(m->vertex_count + count <= m->capacity.size.vertices);
    repeat(m->normals, 3, first_vertex, count);
    repeat(m->tangents, 4, first_vertex, count);
    repeat(m->colors, 4, first_vertex, count);
    repeat(m->uv[0], 2, first_vertex, count);
    repeat(m->distances, 1, first_vertex, count);

    /* The backs' positions first gather the way that the faces around each vertex look. */
    vec3 *fronts = (vec3 *)m->positions, *backs = fronts + count;
    memset(backs + first_vertex, 0, count * sizeof *backs);
    const uint32_t *end = m->indices + end_index;
    uint32_t *to = mesh_add_triangles(m, (end_index - first_index) / 3);
    for (const uint32_t *t = m->indices + first_index; t < end; t += 3, to += 3) {
        vec3 face =
            v3_cross(v3_sub(fronts[t[1]], fronts[t[0]]), v3_sub(fronts[t[2]], fronts[t[0]]));
        for (int i = 0; i < 3; i++) backs[t[i]] = v3_add(backs[t[i]], face);
        write_triangle(to, t[0] + count, t[2] + count, t[1] + count);
    }
    for (uint32_t i = first_vertex; i < m->vertex_count; i++)
        backs[i] = v3_step(fronts[i], backs[i], -BACK_GAP / max_f(v3_length(backs[i]), 1e-18f));
    mesh_count_backs(m, first_vertex);
}

void mesh_join_rings(mesh *m, uint32_t foot, uint32_t sides)
{
    uint32_t tip = m->vertex_count - 1, top = tip - sides;
    for (uint32_t i = 0; i < sides; i++) {
        uint32_t next = (i + 1) % sides;
        mesh_add_patch(m, (patch){{foot, foot + 1 + next, foot + 1 + i, foot + 1 + i}});
        for (uint32_t low = foot + 1; low < top; low += sides) {
            mesh_add_patch(m, (patch){{low + i, low + next, low + sides + next, low + sides + i}});
        }
        mesh_add_patch(m, (patch){{top + i, top + next, tip, tip}});
    }
}

void mesh_end_submesh(mesh *m, uint32_t material)
{
    midori_submesh next = {.material = material};
    if (m->submesh_count) {
        const midori_submesh *last = &m->submeshes[m->submesh_count - 1];
        next.first_index = last->first_index + last->index_count;
        next.first_vertex = last->first_vertex + last->vertex_count;
    }
    next.index_count = m->index_count - next.first_index;
    next.vertex_count = m->vertex_count - next.first_vertex;
    if (!next.index_count) return;
    assert(m->submesh_count < m->capacity.submeshes);
    m->submeshes[m->submesh_count++] = next;
}

void mesh_publish(const mesh *m, midori_level *level)
{
    level->vertex_count = m->vertex_count;
    level->index_count = m->index_count;
    level->submesh_count = m->submesh_count;
    level->positions = m->positions;
    level->normals = m->normals;
    level->tangents = m->tangents;
    for (int set = 0; set < MIDORI_MAX_UV_SETS; set++) level->uv[set] = m->uv[set];
    level->colors = m->colors;
    level->indices = m->indices;
    level->submeshes = m->submeshes;
    level->joints = m->joints;
    level->weights = m->weights;
    level->twigs = m->twigs;
    level->twig_count = m->twig_count;
}
