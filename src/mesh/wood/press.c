/* Keeps meshed wood out of an obstacle. The axis of each tube is clear already, so bark that
 * reaches into the obstacle is pressed back toward it: first flat against the surface, and then by
 * steps for as long as a triangle still touches. The rare triangle that no pressing frees is taken
 * out. */
#include "mesh/wood/wood.h"

#define PRESS_STEP 0.75f
#define LEAST_LEFT 0.05f /* of a vertex's distance from the axis, when it is laid flat */
#define STEEP 0.5f       /* the height of a wall's normal is less, and that of the ground's more */
#define GRAZING 0.25f

enum { MAX_ROUNDS = 10 };

typedef struct press {
    mesh *mesh;
    const wood_level *wood;
    const obstacle *obstacle;
    const mesh_part **owners; /* for each vertex of the mesh; NULL if its part is clear */
    uint8_t *rounds;          /* and the round before which it was last moved */
} press;

static vec3 axis_at(const press *p, const mesh_part *part, uint32_t v)
{
    return wood_at(p->wood, part->stem, p->mesh->distances[v]).position;
}

/* In metres. A fallen tree's foot and roots may stand high, so the height counts too. */
static float past_foot(const press *p, uint32_t v)
{
    bool is_root = p->wood->plant->stems[p->owners[v]->stem].role == MIDORI_STEM_ROOT;
    float height = v3_dot(mesh_position(p->mesh, v), p->obstacle->ground);
    return (is_root ? height : max_f(height, p->mesh->distances[v])) - p->obstacle->foot;
}

static void lay_flat(const press *p, const mesh_part *part, uint32_t v)
{
    const obstacle *o = p->obstacle;
    vec3 *position = (vec3 *)p->mesh->positions + v, axis = axis_at(p, part, v);
    vec3 out = v3_unit(v3_sub(*position, axis));
    float radius = v3_distance(*position, axis), gap = 2.0f * o->margin;
    surface_hit hit;
    if (!obstacle_ray(o, axis, out, radius + gap / GRAZING, &hit) ||
        (past_foot(p, v) < 0.0f && fabsf(hit.normal.y) > STEEP))
        return;
    float room = hit.distance - gap / max_f(-v3_dot(hit.normal, out), GRAZING);
    if (room < radius) *position = v3_step(axis, out, max_f(room, LEAST_LEFT * radius));
}

static bool find_near_parts(const press *p)
{
    const mesh *m = p->mesh;
    bool any = false;
    for (const mesh_part *part = m->parts; part < m->parts + m->part_count; part++) {
        uint32_t end = part->first_vertex + part->vertex_count;
        box3 bounds = BOX3_EMPTY;
        for (uint32_t v = part->first_vertex; v < end; v++)
            bounds = box3_add(bounds, mesh_position(m, v));
        if (!obstacle_touches_bounds(p->obstacle, bounds)) continue;
        for (uint32_t v = part->first_vertex; v < end; v++) {
            p->owners[v] = part;
            lay_flat(p, part, v);
        }
        any = true;
    }
    return any;
}

/* Only what is past the plant's foot counts. */
static bool touches(const press *p, const uint32_t *triangle)
{
    vec3 corners[3], kept[4];
    float past[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = mesh_position(p->mesh, triangle[i]);
        past[i] = past_foot(p, triangle[i]);
    }
    int count = 0;
    for (int a = 0, b = 1; a < 3; a++, b = (b + 1) % 3) {
        if (past[a] > 0.0f) kept[count++] = corners[a];
        if ((past[a] > 0.0f) != (past[b] > 0.0f))
            kept[count++] = v3_lerp(corners[a], corners[b], past[a] / (past[a] - past[b]));
    }
    return (count >= 3 && obstacle_touches_triangle(p->obstacle, kept)) ||
           (count == 4 &&
            obstacle_touches_triangle(p->obstacle, (vec3[]){kept[0], kept[2], kept[3]}));
}

/* Its twins go with it: across the seam, and where the stem changes its material. */
static void press_vertex(const press *p, uint32_t v, uint8_t round)
{
    const mesh *m = p->mesh;
    const mesh_part *own = p->owners[v];
    if (p->rounds[v] == round) return;
    vec3 *positions = (vec3 *)m->positions, was = positions[v];
    vec3 now = v3_lerp(axis_at(p, own, v), was, PRESS_STEP);
    for (const mesh_part *part = m->parts; part < m->parts + m->part_count; part++) {
        uint32_t count = part->stem == own->stem ? part->vertex_count : 0;
        for (uint32_t i = part->first_vertex; i < part->first_vertex + count; i++) {
            if (v3_distance(positions[i], was) > 0.0f) continue;
            positions[i] = now;
            p->rounds[i] = round;
        }
    }
}

static bool is_stale(const press *p, const uint32_t *t, uint8_t round)
{
    return p->owners[t[0]] && p->owners[t[1]] && p->owners[t[2]] &&
           (p->rounds[t[0]] >= round || p->rounds[t[1]] >= round || p->rounds[t[2]] >= round);
}

static bool press_round(const press *p, uint8_t round)
{
    const mesh *m = p->mesh;
    bool moved = false;
    for (const uint32_t *t = m->indices; t < m->indices + m->index_count; t += 3) {
        if (!is_stale(p, t, round) || !touches(p, t)) continue;
        for (int i = 0; i < 3; i++) press_vertex(p, t[i], (uint8_t)(round + 1));
        moved = true;
    }
    return moved;
}

static void move_vertex(mesh *m, size_t to, size_t from)
{
    float *const arrays[] = {m->positions, m->normals, m->tangents,
                             m->colors,    m->uv[0],   m->distances};
    static const size_t widths[] = {3, 3, 4, 4, 2, 1};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        memmove(arrays[i] + widths[i] * to, arrays[i] + widths[i] * from,
                widths[i] * sizeof(float));
}

/* Closes up the vertices that are not `used`. That array then gives each one's new index. */
static void drop_unused(mesh *m, uint32_t *used)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v <= m->vertex_count; v++) {
        bool is_used = used[v];
        used[v] = count;
        if (is_used) move_vertex(m, count++, v);
    }
    m->vertex_count = count;
    const mesh_part *end = m->parts + m->part_count;
    m->part_count = 0;
    for (mesh_part *part = m->parts; part < end; part++) {
        part->vertex_count =
            used[part->first_vertex + part->vertex_count] - used[part->first_vertex];
        part->first_vertex = used[part->first_vertex];
        if (part->vertex_count) m->parts[m->part_count++] = *part;
    }
}

/* Takes out the triangles that still touch. `used` is all zero, and one longer than the vertices.
 */
static void drop_the_rest(const press *p, uint32_t *used)
{
    mesh *m = p->mesh;
    uint32_t *kept = m->indices;
    const midori_submesh *end = m->submeshes + m->submesh_count;
    for (midori_submesh *sub = m->submeshes; sub < end; sub++) {
        const uint32_t *t = m->indices + sub->first_index, *last = t + sub->index_count;
        sub->first_index = (uint32_t)(kept - m->indices);
        for (; t < last; t += 3) {
            if (is_stale(p, t, MAX_ROUNDS) && touches(p, t)) continue;
            for (int i = 0; i < 3; i++) used[ *kept++ = t[i]] = 1;
        }
        sub->index_count = (uint32_t)(kept - m->indices) - sub->first_index;
    }
    m->index_count = (uint32_t)(kept - m->indices);
    drop_unused(m, used);
    for (uint32_t *i = m->indices; i < kept; i++) *i = used[*i];
    m->submesh_count = 0;
    for (midori_submesh *sub = m->submeshes; sub < end; sub++) {
        sub->vertex_count = used[sub->first_vertex + sub->vertex_count] - used[sub->first_vertex];
        sub->first_vertex = used[sub->first_vertex];
        if (sub->index_count) m->submeshes[m->submesh_count++] = *sub;
    }
}

bool wood_press(mesh *m, const wood_level *w, arena *scratch)
{
    if (!w->plant->obstacle) return true;
    const arena_mark mark = arena_save(scratch);
    press p = {m, w, w->plant->obstacle,
               .owners = ARENA_ZERO(scratch, const mesh_part *, m->vertex_count)};
    p.rounds = ARENA_ZERO(scratch, uint8_t, m->vertex_count);
    uint32_t *used = ARENA_ZERO(scratch, uint32_t, m->vertex_count + 1);
    if (scratch->failed) return false;

    bool may_touch = find_near_parts(&p);
    for (int round = 0; may_touch && round < MAX_ROUNDS; round++)
        may_touch = press_round(&p, (uint8_t)round);
    if (may_touch) drop_the_rest(&p, used);
    arena_restore(scratch, mark);
    return true;
}
