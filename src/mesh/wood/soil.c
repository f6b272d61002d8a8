/* The earth that a fallen tree's roots have torn up. Its stem is written as a tube, for the
 * triangles, and every vertex is then moved onto the surface that plant/soil.c gives. */
#include "plant/soil.h"
#include "mesh/wood/tube.h"

#define SOIL_TILE 1.6f /* metres */
/* Corners are this much closer at the top, and farther apart at the bottom, which is buried. */
#define CROWDING 0.5f

#define HOLLOW_SHADE 0.55f
#define DAMP_GROUND 0.2f /* the face is fully mossy if the bark has this much */
#define HUMUS ((vec3){0.72f, 0.68f, 0.64f})
#define MOSS ((vec3){0.5f, 0.72f, 0.36f})

static void place_vertex(const soil_plate *pl, const ring *r, uint32_t corner, float moss,
                         vertex_parts v)
{
    const float sides = (float)max_u(r->sides, 1),
                latitude = r->sides ? soil_latitude(pl, r->distance) : 1.0f;
    const float even = (corner < r->sides ? TAU * (float)corner / sides : 0.0f) - PI;
    const float angle = even - CROWDING * sin_f(even);
    const float gap = TAU * (1.0f - CROWDING) * max_f(r->radius / pl->radius, 0.5f) / sides;
    const soil_point s = soil_at(pl, latitude, angle, gap);
    *v.position = s.position;

    /* The map lies over the underside and folds back at the rim, which is then not smeared. */
    const float spread =
        (1.0f - fabsf(latitude)) * s.reach * 0.5f * (pl->face + pl->underside) / SOIL_TILE;
    *v.uv = (vec2){spread * sin_f(angle), -spread * cos_f(angle)};

    /* The face is old leaf mould and moss, and the soil is paler the deeper it lay. */
    const vec3 earth =
        v3_lerp(HUMUS, v3(1.0f, 1.0f, 1.0f), smoothstep(0.03f, 0.3f, latitude + 0.06f * s.lump));
    *v.color = v3_scale(v3_lerp(earth, MOSS, moss * s.moss),
                        1.0f - HOLLOW_SHADE * saturate(0.25f - 0.9f * s.lump));
}

/* Normals and tangents are sums over the faces. The map's U runs along `side` on either side. */
static void find_normals(const soil_plate *pl, mesh *m, const ring *first, const ring *end,
                         uint32_t first_vertex, uint32_t first_index)
{
    vec3 *normals = (vec3 *)m->normals;
    memset(normals + first_vertex, 0, (m->vertex_count - first_vertex) * sizeof *normals);
    for (const uint32_t *c = m->indices + first_index; c < m->indices + m->index_count; c += 3) {
        vec3 corner = mesh_position(m, c[0]);
        vec3 face = v3_cross(v3_sub(mesh_position(m, c[1]), corner),
                             v3_sub(mesh_position(m, c[2]), corner));
        face = v3_scale(face, 1e4f / square(pl->radius));
        for (int i = 0; i < 3; i++) normals[c[i]] = v3_add(normals[c[i]], face);
    }
    size_t v = first_vertex;
    for (const ring *r = first; r < end; r++) {
        normals[v] = normals[v + r->sides] = v3_add(normals[v], normals[v + r->sides]);
        for (const size_t last = v + r->sides; v <= last; v++) {
            normals[v] = v3_unit_or(normals[v], pl->deep);
            *(vec3 *)(m->tangents + 4 * v) = v3_across(pl->side, normals[v]);
            m->tangents[4 * v + 3] = soil_latitude(pl, r->distance) < 0.0f ? 1.0f : -1.0f;
        }
    }
}

void wood_mesh_soil(mesh *m, const wood_level *w, const wood_design *design, const light *l)
{
    const float moss = saturate(design->moss / DAMP_GROUND);
    for (uint32_t i = 0; w->wounds && i < w->plant->stem_count; i++) {
        if (!wood_keeps(w, i) || !w->plant->stems[i].is_soil) continue;
        const ring *first = w->rings + w->first_rings[i], *end = wood_tube_end(w, i);
        const uint32_t first_vertex = m->vertex_count, first_index = m->index_count;
        const soil_plate pl = soil_plate_of(w->plant, i);
        tube t = tube_begin(m, w, design, i);
        tube_add_rings(&t, first, end, l);
        size_t v = first_vertex;
        for (const ring *r = first; r < end; r++) {
            for (uint32_t corner = 0; corner <= r->sides; corner++)
                place_vertex(&pl, r, corner, moss, mesh_vertex_parts(m, v++));
        }
        find_normals(&pl, m, first, end, first_vertex, first_index);
    }
}
