/* The earth that a fallen tree's roots have torn up. Its stem is a tube like any other, which is
 * then made lumpy, and mapped flat from the end. */
#include "mesh/wood/tube.h"

#define SOIL_TILE 1.6f /* metres */
/* Shares of its greatest radius. */
#define RAGGED_EDGE 0.15f
#define LUMPS 0.075f
#define HOLLOW_SHADE 0.3f

enum { WAVES = 14 };

/* About -1..1. It depends on the place alone, so that every level has the same lumps. */
static float lump_at(vec3 place, random_key key)
{
    rng d = {key};
    float sum = 0.0f;
    for (int i = 0; i < WAVES; i++) {
        float frequency = 3.0f + 1.9f * (float)i;
        vec3 way = v3_unit(rng_cube(&d));
        sum += sin_f(frequency * v3_dot(place, way) + TAU * rng_unit(&d)) * 1.2f / sqrtf(frequency);
    }
    return sum * 0.7f;
}

/* From the faces, as the lumps have left the tube's own far out. */
static void find_normals(const tube *t, const ring *first, const ring *end, uint32_t first_vertex,
                         uint32_t first_index)
{
    const mesh *m = t->mesh;
    vec3 *normals = (vec3 *)m->normals;
    memset(normals + first_vertex, 0, (m->vertex_count - first_vertex) * sizeof *normals);
    for (const uint32_t *c = m->indices + first_index; c < m->indices + m->index_count; c += 3) {
        vec3 corner = mesh_position(m, c[0]);
        vec3 face = v3_cross(v3_sub(mesh_position(m, c[1]), corner),
                             v3_sub(mesh_position(m, c[2]), corner));
        for (int i = 0; i < 3; i++) normals[c[i]] = v3_add(normals[c[i]], face);
    }
    vec3 *seam = normals + first_vertex;
    for (const ring *r = first; r < end; seam += r->sides + 1, r++)
        seam[0] = seam[r->sides] = v3_add(seam[0], seam[r->sides]);
    for (size_t v = first_vertex; v < m->vertex_count; v++) {
        normals[v] = v3_unit(normals[v]);
        *(vec3 *)(m->tangents + 4 * v) = v3_across(t->side, normals[v]);
        m->tangents[4 * v + 3] = v3_dot(normals[v], t->heading) < 0.0f ? -1.0f : 1.0f;
    }
}

static void add_plate(tube *t, const ring *first, const ring *end, const light *l)
{
    mesh *m = t->mesh;
    const plant *p = t->wood->plant;
    const uint32_t first_vertex = m->vertex_count, first_index = m->index_count;
    const plant_node *nodes = p->nodes + t->stem->first_node;
    float size = 0.0f;
    for (uint32_t i = 0; i < t->stem->node_count; i++) size = max_f(size, nodes[i].radius);
    tube_add_rings(t, first, end, l);
    const vec3 up = v3_cross(t->heading, t->side);
    for (size_t v = first_vertex; v < m->vertex_count; v++) {
        vec3 *position = (vec3 *)m->positions + v, from = v3_sub(*position, nodes->position);
        float deep = v3_dot(from, t->heading);
        vec3 out = v3_step(from, t->heading, -deep), place = v3_scale(from, 1.0f / size);
        float edge = lump_at(v3_scale(out, 0.8f / size), t->stem->key),
              lump = lump_at(place, ~t->stem->key);
        out = v3_scale(out, 1.0f + RAGGED_EDGE * edge * v3_length(out) / size);
        *position = v3_step(v3_add(nodes->position, out), t->heading, deep + LUMPS * size * lump);
        /* Depth slides the map too, or the rim would be smeared. */
        vec3 flat = v3_step(out, v3_unit_or(out, up),
                            0.7f * (0.3f * size - deep) * saturate(3.0f * v3_length(out) / size));
        ((vec2 *)m->uv[0])[v] =
            (vec2){v3_dot(flat, t->side) / SOIL_TILE, -v3_dot(flat, up) / SOIL_TILE};
        float shade = 1.0f - HOLLOW_SHADE * saturate(0.5f - 0.6f * lump);
        *(vec3 *)(m->colors + 4 * v) = v3(shade, shade, shade);
    }
    find_normals(t, first, end, first_vertex, first_index);
}

void wood_mesh_soil(mesh *m, const wood_level *w, const wood_design *design, const light *l)
{
    for (uint32_t i = 0; w->wounds && i < w->plant->stem_count; i++) {
        if (!wood_keeps(w, i) || !w->plant->stems[i].is_soil) continue;
        tube t = tube_begin(m, w, design, i);
        add_plate(&t, w->rings + w->first_rings[i], wood_tube_end(w, i), l);
    }
}
