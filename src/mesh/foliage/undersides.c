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

void foliage_light_undersides(mesh *m, uint32_t first_vertex, const organ_prototype *design)
{
    if (!design->is_foliage && design->painter.piece.bloom != BLOOM_BLOSSOM) return;
    if (design->painter.layout == LAYOUT_TWIGS) return;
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
        size_t back = (size_t)front + count, under = up > 0.0f ? back : front;
        vec3 *normal = (vec3 *)m->normals + front,
             *tangent = (vec3 *)(m->tangents + 4 * (size_t)front),
             *color = (vec3 *)(m->colors + 4 * under);
        *normal = normal[count] = v3_unit_or(v3_step(*normal, VEC3_UP, SKYWARD * through), *normal);
        *tangent = *(vec3 *)(m->tangents + 4 * back) = v3_across(*tangent, *normal);
        *color = v3_lerp(*color, glow, GLOW_SHARE * through);
    }
}
