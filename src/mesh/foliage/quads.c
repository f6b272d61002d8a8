#include "mesh/foliage/quads.h"

/* What is worked out from a quad's corners. */
typedef struct quad_frames {
    block_floats backs[4 * 3], tangents[4 * 4];
    block_floats front_glow, back_glow; /* the share of each face's colour that has come through */
} quad_frames;

quad_writer quads_begin(mesh *m, uint32_t count, bool two_faced, underside u)
{
    assert(m->vertex_count + (two_faced ? 8ull : 4ull) * count <= m->capacity.size.vertices);
    if (!two_faced) u.thinness = 0.0f;
    return (quad_writer){m, m->vertex_count, two_faced ? 4 * count : 0, u};
}

/* Also leans the normals to the sky, and gives them unit length. */
WIDE_KERNEL static void find_frames(quad_frames *restrict f, quad_block *restrict q, float thinness)
{
    const size_t lanes = block_lanes(q->count);
    block_floats through;
    for (size_t i = 0; i < lanes; i++) {
        vec3 corners[4];
        for (size_t n = 0; n < 4; n++) corners[n] = block_get(q->positions + 3 * n, i);
        /* A back moves as a whole, since a folded quad would widen along its corners' normals. */
        vec3 front = v3_cross(v3_sub(corners[2], corners[0]), v3_sub(corners[3], corners[1]));
        front = v3_scale(front, 1.0f / max_f(v3_length(front), 1e-18f));
        for (size_t n = 0; n < 4; n++)
            block_set(f->backs + 3 * n, i, v3_step(corners[n], front, -BACK_GAP));
        through[i] = thinness * smoothstep(UNDERSIDE_UPRIGHT, UNDERSIDE_LEVEL, fabsf(front.y));
        f->front_glow[i] = select_f(front.y > 0.0f, 0.0f, UNDERSIDE_GLOW * through[i]);
        f->back_glow[i] = UNDERSIDE_GLOW * through[i] - f->front_glow[i];
    }
    for (size_t n = 0; n < 4; n++) {
        for (size_t i = 0; i < lanes; i++) {
            vec3 normal = block_get(q->normals + 3 * n, i);
            normal.y += UNDERSIDE_SKYWARD * through[i] * v3_length(normal);
            normal = v3_select(v3_dot(normal, normal) > 1e-8f, normal, block_get(q->face, i));
            block_set(q->normals + 3 * n, i, v3_scale(normal, 1.0f / v3_length(normal)));
        }
    }
    for (size_t n = 0; n < 4; n++) {
        for (size_t i = 0; i < lanes; i++) {
            const vec3 normal = block_get(q->normals + 3 * n, i), face = block_get(q->face, i);
            block_set(f->tangents + 4 * n, i, v3_across_or(block_get(q->side, i), normal, face));
            /* A normal that passes through the quad's plane mirrors its tangent frame. */
            f->tangents[4 * n + 3][i] = select_f(v3_dot(normal, face) < 0.0f, -1.0f, 1.0f);
        }
    }
}

/* For one face of each quad, whose first vertex is `first`. */
ALWAYS_INLINE void write_face(const quad_writer *w, size_t first, bool is_back, const quad_block *q,
                              const quad_frames *f)
{
    const mesh *m = w->mesh;
    const f32x4 glow = quad_color(w->underside.glow);
    float *uv = m->uv[0] + 2 * first, *colors = m->colors + 4 * first;
    for (size_t i = 0, count = q->count; i < count; i++, uv += 4 * 2, colors += 4 * 4) {
        const quad_picture *picture = q->pictures[i];
        memcpy(uv, is_back ? picture->back : picture->front, sizeof picture->front);
        const float share = is_back ? f->back_glow[i] : f->front_glow[i];
        const f32x4 color = q->colors[i];
        for (size_t n = 0; n < 4; n++)
            f4_store(colors + 4 * n, f4_lerp(color * picture->shades[n], glow, share));
    }
    block_store(m->positions + 3 * first, 4 * 3, is_back ? f->backs : q->positions, 4 * 3,
                q->count);
}

/* Copies `count` vertices of an attribute. */
static void copy(float *values, size_t width, size_t to, size_t from, size_t count)
{
    memmove(values + width * to, values + width * from, width * count * sizeof *values);
}

WIDE_KERNEL static void write_vertices(const quad_writer *w, const quad_block *q,
                                       const quad_frames *f)
{
    const mesh *m = w->mesh;
    const size_t first = m->vertex_count, back = first + w->back_offset, count = q->count;
    assert(back + 4 * count <= m->capacity.size.vertices);
    write_face(w, first, false, q, f);
    block_store(m->normals + 3 * first, 4 * 3, q->normals, 4 * 3, count);
    block_store(m->tangents + 4 * first, 4 * 4, f->tangents, 4 * 4, count);
    block_store(m->distances + first, 4, q->distances, 4, count);
    if (!w->back_offset) return;
    write_face(w, back, true, q, f);
    copy(m->normals, 3, back, first, 4 * count);
    copy(m->tangents, 4, back, first, 4 * count);
    copy(m->distances, 1, back, first, 4 * count);
}

void quads_add(const quad_writer *w, quad_block *q)
{
    quad_frames f;
    find_frames(&f, q, w->underside.thinness);
    write_vertices(w, q, &f);
    w->mesh->vertex_count += 4 * (uint32_t)q->count;
}

/* Two triangles for each four vertices. `second` and `last` are 1 and 2, or for backs 2 and 1. */
ALWAYS_INLINE void add_triangles(mesh *m, uint32_t first, uint32_t vertices, uint32_t second,
                                 uint32_t last)
{
    uint32_t *to = mesh_add_triangles(m, vertices / 2);
    for (uint32_t v = first; v < first + vertices; v += 4, to += 6) {
        write_triangle(to, v, v + second, v + last);
        write_triangle(to + 3, v, v + second + 1, v + last + 1);
    }
}

void quads_end(const quad_writer *w)
{
    mesh *m = w->mesh;
    const uint32_t first = w->first_vertex, back = m->vertex_count, count = back - first;
    add_triangles(m, first, count, 1, 2);
    for (uint32_t v = first; m->patches && v < back; v += 4)
        m->patches[m->patch_count++] = (patch){{v, v + 1, v + 2, v + 3}};
    if (!w->back_offset) return;

    if (count < w->back_offset) {
        /* Fewer came than were expected, so the backs move up behind the fronts. */
        const size_t from = (size_t)first + w->back_offset;
        copy(m->positions, 3, back, from, count);
        copy(m->normals, 3, back, from, count);
        copy(m->tangents, 4, back, from, count);
        copy(m->colors, 4, back, from, count);
        copy(m->uv[0], 2, back, from, count);
        copy(m->distances, 1, back, from, count);
    }
    add_triangles(m, back, count, 2, 1);
    mesh_count_backs(m, first);
}
