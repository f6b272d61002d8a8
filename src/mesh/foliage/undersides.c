/* From below, a leaf shows the light that falls on its other side, made warm by passing through. A
 * stock material lets none through, and leaves a crown dark from below. So the normals of a level
 * card lean toward the sky, and the face that looks down, which has its own vertices, is given a
 * warm colour with less shade. */
#include "mesh/foliage/foliage.h"

#define LEAF_GLOW v3(1.0f, 0.95f, 0.71f)
#define PETAL_GLOW v3(1.0f, 0.88f, 0.82f)
#define GLOW_SHARE 0.55f /* of a level face's colour; the rest keeps its shade */
#define SKYWARD 0.85f    /* added to its normal */
#define NEEDLE_THINNESS 0.6f

/* Sines of a face's slope. An upright one is seen from afar, where shade gives a crown its form. */
#define UPRIGHT 0.3f
#define LEVEL 0.8f

static void lean_to_sky(mesh *m, size_t front, size_t back, float lean)
{
    vec3 *normals = (vec3 *)m->normals, *positions = (vec3 *)m->positions;
    vec3 face = v3_sub(positions[front], positions[back]), was = normals[front];
    vec3 normal = normals[front] = normals[back] = v3_unit_or(v3_step(was, VEC3_UP, lean), was);
    /* A normal that passes through the card's plane mirrors its tangent frame. */
    bool crossed = (v3_dot(normal, face) < 0.0f) != (v3_dot(was, face) < 0.0f);
    f32x4 old = f4_load(m->tangents + 4 * front);
    vec3 along = v3_across(v3(old[0], old[1], old[2]), normal);
    f32x4 tangent = {along.x, along.y, along.z, crossed ? -old[3] : old[3]};
    f4_store(m->tangents + 4 * front, tangent);
    f4_store(m->tangents + 4 * back, tangent);
}

void foliage_light_undersides(mesh *m, uint32_t first_vertex, const kit *k, uint32_t prototype)
{
    const organ_prototype *design = &k->design.prototypes[prototype];
    if (!design->is_foliage && design->painter.piece.bloom != BLOOM_BLOSSOM) return;
    /* Twigs are opaque, and nobody looks up at ground cover. */
    if (design->painter.layout == LAYOUT_TWIGS || k->design.woodless) return;
    const vec3 glow = design->painter.piece.is_bloom ? PETAL_GLOW : LEAF_GLOW;
    const piece_picture *leaf = &design->painter.piece;
    const float thinness =
        (!leaf->is_bloom && leaf->shape == LEAF_NEEDLE) || design->painter.layout == LAYOUT_SCALES
            ? NEEDLE_THINNESS
            : 1.0f;
    const vec3 *positions = (const vec3 *)m->positions;
    const uint32_t count = (m->vertex_count - first_vertex) / 2;
    for (uint32_t front = first_vertex; front < first_vertex + count; front++) {
        float up = (positions[front].y - positions[front + count].y) * (1.0f / BACK_GAP);
        if (fabsf(up) <= UPRIGHT) continue;
        float through = thinness * smoothstep(UPRIGHT, LEVEL, fabsf(up));
        lean_to_sky(m, front, front + count, SKYWARD * through);
        vec3 *color = (vec3 *)(m->colors + 4 * (size_t)(up > 0.0f ? front + count : front));
        *color = v3_lerp(*color, glow, GLOW_SHARE * through);
    }
}
