/* From below, a leaf shows the light that falls on its other side, made warm by passing through. A
 * stock material lets none through, and leaves a crown dark from below. So the normals of a level
 * card lean toward the sky, and the face that looks down, which has its own vertices, is given a
 * warm colour with less shade. */
#include "mesh/foliage/undersides.h"

#define LEAF_GLOW v3(0.94f, 0.97f, 0.69f) /* a leaf lets through no more red than green */
#define PETAL_GLOW v3(1.0f, 0.88f, 0.82f)
#define NEEDLE_THINNESS 0.6f

/* Four vertices of the fronts from `front`, of which `count` exist, and their backs. */
ALWAYS_INLINE void light_corners(const mesh *m, size_t front, size_t back, uint32_t count,
                                 vec3 glow, float thinness)
{
    vec3x4 face = v3x4_minus(v3x4_load(m->positions + 3 * front, 3, count),
                             v3x4_load(m->positions + 3 * back, 3, count));
    f32x4 up = face.y * (1.0f / BACK_GAP);
    i32x4 is_lit = f4_magnitude(up) > UNDERSIDE_UPRIGHT;
    if (!(is_lit[0] | is_lit[1] | is_lit[2] | is_lit[3])) return;
    f32x4 through = thinness * f4_smoothstep(UNDERSIDE_UPRIGHT, UNDERSIDE_LEVEL, f4_magnitude(up));
    vec3x4 was = v3x4_load(m->normals + 3 * front, 3, count),
           normal =
               v3x4_unit_or(v3x4_step(was, v3x4_splat(VEC3_UP), UNDERSIDE_SKYWARD * through), was);
    vec3x4 old = v3x4_load(m->tangents + 4 * front, 4, count),
           across = v3x4_step(old, normal, -v3x4_dot(old, normal));
    i32x4 has_tangent = v3x4_dot(across, across) > 1e-5f * v3x4_dot(old, old);
    /* A normal that passes through the card's plane mirrors its tangent frame. */
    i32x4 crossed = (v3x4_dot(normal, face) < 0.0f) ^ (v3x4_dot(was, face) < 0.0f);
    float normals[4][4], tangents[4][4];
    v3x4_store(*normals, 4, normal, through);
    v3x4_store(*tangents, 4, v3x4_unit_or(across, old),
               f4_select(crossed, f4_splat(-1.0f), f4_splat(1.0f)));

    for (size_t i = 0; i < min_u(count, 4); i++) {
        if (!is_lit[i]) continue;
        vec3 own = ((vec3 *)m->normals)[front + i] = ((vec3 *)m->normals)[back + i] =
            v3_load(normals[i]);
        f32x4 tangent =
            f4_load(tangents[i]) * (f32x4){1.0f, 1.0f, 1.0f, m->tangents[4 * (front + i) + 3]};
        if (!has_tangent[i])
            tangent = F4_SHUFFLE(lanes(v3_perpendicular(own)), tangent, 0, 1, 2, 7);
        f4_store(m->tangents + 4 * (front + i), tangent);
        f4_store(m->tangents + 4 * (back + i), tangent);
        float *color = m->colors + 4 * ((up[i] > 0.0f ? back : front) + i);
        f32x4 shaded = f4_load(color);
        f4_store(color, f4_lerp(shaded, F4_SHUFFLE(lanes(glow), shaded, 0, 1, 2, 7),
                                UNDERSIDE_GLOW * through[i]));
    }
}

underside underside_of(const kit *k, uint32_t prototype)
{
    const organ_prototype *design = &k->design.prototypes[prototype];
    const piece_picture *leaf = &design->painter.piece;
    const vec3 glow = leaf->is_bloom ? PETAL_GLOW : LEAF_GLOW;
    if (!design->is_foliage && leaf->bloom != BLOOM_BLOSSOM) return (underside){glow, 0.0f};
    /* Twigs are opaque, and nobody looks up at ground cover. */
    if (design->painter.layout == LAYOUT_TWIGS || k->design.woodless)
        return (underside){glow, 0.0f};
    const bool is_needle =
        (!leaf->is_bloom && leaf->shape == LEAF_NEEDLE) || design->painter.layout == LAYOUT_SCALES;
    return (underside){glow, is_needle ? NEEDLE_THINNESS : 1.0f};
}

void foliage_light_undersides(mesh *m, uint32_t first_vertex, underside u)
{
    const uint32_t count = u.thinness > 0.0f ? (m->vertex_count - first_vertex) / 2 : 0;
    for (uint32_t i = 0; i < count; i += 4)
        light_corners(m, first_vertex + i, first_vertex + count + i, count - i, u.glow, u.thinness);
}
