#include "support/pieces.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

vec3 face_of(const midori_level *level, const uint32_t *corners)
{
    vec3 first = position_at(level, corners[0]);
    return v3_cross(v3_sub(position_at(level, corners[1]), first),
                    v3_sub(position_at(level, corners[2]), first));
}

float uv_area_of(const midori_level *level, const uint32_t *corners)
{
    vec2 a = uv_at(level, 0, corners[0]), b = uv_at(level, 0, corners[1]),
         c = uv_at(level, 0, corners[2]);
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

static uint32_t root_of(uint32_t *parents, uint32_t i)
{
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
}

static bool is_back_of(const midori_level *level, const mesh_piece *back, const mesh_piece *front)
{
    uint32_t shift = back->first_vertex - front->first_vertex;
    const uint32_t *b = back->triangle, *f = front->triangle;
    return b[0] == f[0] + shift && b[1] == f[2] + shift && b[2] == f[1] + shift &&
           v3_distance(normal_at(level, b[0]), normal_at(level, f[0])) == 0.0f;
}

/* A back has its front's normals, so a hash of one finds it. */
static void set_backs_aside(piece_list *list, const midori_level *level, arena *memory)
{
    uint32_t room = 2 * list->count + 1, fronts = 0;
    mesh_piece **table = ARENA_ZERO(memory, mesh_piece *, room);
    if (!table) abort();
    for (uint32_t i = 0; i < list->count; i++) {
        mesh_piece piece = list->pieces[i];
        uint64_t bits;
        memcpy(&bits, level->normals + 3 * (size_t)piece.first_vertex, sizeof bits);
        size_t slot = hash_mix(bits) % room;
        while (table[slot] && (table[slot]->back || !is_back_of(level, &piece, table[slot])))
            slot = (slot + 1) % room;
        if (table[slot]) {
            table[slot]->back = piece.first_vertex;
        } else {
            list->pieces[fronts] = piece;
            table[slot] = &list->pieces[fronts++];
        }
    }
    list->count = fronts;
}

static piece_list islands_of(const midori_level *level, const midori_submesh *submesh,
                             arena *memory)
{
    if (!submesh) return (piece_list){0};
    uint32_t first = submesh->first_vertex, count = submesh->vertex_count;
    uint32_t *parents = ARENA_ZERO(memory, uint32_t, count);
    uint32_t *numbers = ARENA_ZERO(memory, uint32_t, count);
    piece_list list = {ARENA_NEW(memory, mesh_piece, count), 0};
    if (!parents || !numbers || !list.pieces) abort();

    for (uint32_t i = 0; i < count; i++) parents[i] = i;
    const uint32_t *indices = level->indices + submesh->first_index;
    for (uint32_t i = 0; i < submesh->index_count; i++) {
        uint32_t a = root_of(parents, indices[i] - first);
        uint32_t b = root_of(parents, indices[i - i % 3] - first);
        parents[max_u(a, b)] = min_u(a, b);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = root_of(parents, i);
        if (root == i) {
            numbers[i] = list.count++;
            list.pieces[numbers[i]] = (mesh_piece){.first_vertex = first + i};
        }
        list.pieces[numbers[root]].last_vertex = first + i;
    }
    for (uint32_t i = submesh->index_count; i > 0; i -= 3)
        list.pieces[numbers[root_of(parents, indices[i - 3] - first)]].triangle = indices + i - 3;
    return list;
}

piece_list pieces_of(const midori_level *level, const midori_submesh *submesh, arena *memory)
{
    piece_list list = islands_of(level, submesh, memory);
    set_backs_aside(&list, level, memory);
    return list;
}

/* A ring that is seated on its parent, or frayed, has an uneven V, but its U still rises from 0. */
static bool is_in_hoop(const midori_level *level, uint32_t first, uint32_t vertex)
{
    vec2 start = uv_at(level, 0, first), own = uv_at(level, 0, vertex);
    return own.y == start.y || (start.x == 0.0f && own.x > uv_at(level, 0, vertex - 1).x);
}

static hoop hoop_from(const midori_level *level, uint32_t first, uint32_t last)
{
    hoop h = {.first_vertex = first, .vertex_count = 1};
    while (first + h.vertex_count <= last && is_in_hoop(level, first, first + h.vertex_count))
        h.vertex_count++;
    uint32_t sides = max_u(h.vertex_count - 1, 1); /* the seam is there twice */
    for (uint32_t i = 0; i < sides; i++)
        h.center = v3_step(h.center, position_at(level, first + i), 1.0f / (float)sides);
    for (uint32_t i = 0; i < sides; i++)
        h.radius += v3_distance(h.center, position_at(level, first + i)) / (float)sides;
    return h;
}

/* Returns the end of those that it wrote. */
static hoop *read_hoops(hoop *next, const midori_level *level, uint32_t first, uint32_t last)
{
    for (uint32_t v = first; v <= last; v += next++->vertex_count)
        *next = hoop_from(level, v, last);
    return next;
}

/* Its tip turns straight back into it, and not far, as that of a hooked twig may. */
static bool is_knot(tube t)
{
    return t.tip - t.foot >= 3 && t.tip->vertex_count == 1 &&
           t.tip[-1].radius > 0.3f * t.foot->radius &&
           v3_distance(t.tip->center, t.tip[-1].center) < 3.0f * t.foot->radius &&
           v3_distance(t.tip->center, t.foot->center) < 8.0f * t.foot->radius &&
           v3_dot(v3_unit(v3_sub(t.tip->center, t.tip[-1].center)),
                  v3_unit(v3_sub(t.tip[-1].center, t.foot->center))) < -0.9f;
}

/* The island of upper bark that starts on this hoop, which is then struck off the list. */
static mesh_piece take_sequel(piece_list *upper, const midori_level *level, const hoop *last)
{
    for (mesh_piece *p = upper->pieces; p < upper->pieces + upper->count; p++) {
        if (!p->triangle || v3_distance(position_at(level, p->first_vertex),
                                        position_at(level, last->first_vertex)) > 1e-5f)
            continue;
        mesh_piece found = *p;
        p->triangle = NULL;
        return found;
    }
    return (mesh_piece){0};
}

tube_list tubes_of(const midori_asset *asset, uint32_t level, arena *memory)
{
    const midori_level *l = midori_asset_level(asset, level);
    piece_list barks[2] = {0};
    for (uint32_t i = 0; i < min_u(l->submesh_count, 2); i++) {
        if (midori_asset_material(asset, l->submeshes[i].material)->role != MIDORI_ROLE_BARK) break;
        barks[i] = islands_of(l, l->submeshes + i, memory);
    }
    const uint32_t islands = barks[0].count + barks[1].count;
    if (!islands) return (tube_list){0};
    tube_list list = {ARENA_NEW(memory, tube, islands), .knots = ARENA_NEW(memory, tube, islands)};
    hoop *next = ARENA_NEW(memory, hoop, l->vertex_count);
    if (memory->failed) abort();
    for (piece_list *bark = barks; bark < barks + 2; bark++) {
        for (const mesh_piece *p = bark->pieces; p < bark->pieces + bark->count; p++) {
            if (!p->triangle) continue;
            tube t = {.foot = next};
            next = read_hoops(next, l, p->first_vertex, p->last_vertex);
            mesh_piece sequel = bark == barks && next[-1].vertex_count > 1
                                    ? take_sequel(barks + 1, l, next - 1)
                                    : (mesh_piece){0};
            if (sequel.triangle)
                next = read_hoops(next - 1, l, sequel.first_vertex, sequel.last_vertex);
            t.tip = next - 1;
            *(is_knot(t) ? &list.knots[list.knot_count++] : &list.tubes[list.count++]) = t;
        }
    }
    return list;
}

wood_spot nearest_wood(tube_list wood, vec3 point)
{
    wood_spot best = {.distance = 3e38f};
    for (uint32_t i = 0; i < wood.count; i++) {
        for (const hoop *h = wood.tubes[i].foot; h < wood.tubes[i].tip; h++) {
            vec3 step = v3_sub(h[1].center, h->center), to = v3_sub(point, h->center);
            float t = saturate(v3_dot(to, step) / max_f(v3_dot(step, step), 1e-24f));
            float distance = v3_length(v3_step(to, step, -t));
            if (distance < best.distance)
                best = (wood_spot){h, t, distance, lerp(h->radius, h[1].radius, t)};
        }
    }
    return best;
}
