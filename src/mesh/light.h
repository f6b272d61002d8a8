/* How a crown is lit as a whole: occlusion, a tint for each clump, and normals that lean out. */
#pragma once

#include "base/block.h"
#include "kit/kit.h"

#define SKY_THROUGH_LEAVES 0.75f

enum { LIGHT_CELLS = 14 };

typedef struct clump {
    vec3 center;
    float radius;
    vec3 tint;
} clump;

/* A clump for each item of a block: its centre and then its radius. */
typedef struct clump_block {
    block_floats sphere[4];
} clump_block;

ALWAYS_INLINE clump clump_block_get(const clump_block *clumps, size_t i)
{
    return (clump){.center = block_get(clumps->sphere, i), .radius = clumps->sphere[3][i]};
}

typedef struct light {
    const canopy_recipe *canopy;
    clump *clumps;
    vec3 center, inverse_extent; /* of the crown */
    vec3 grid_origin, cells_per_metre;
    float shade[LIGHT_CELLS * LIGHT_CELLS * LIGHT_CELLS];
} light;

/* `bounds` holds every organ. */
bool light_plant(light *l, const plant *p, const kit *k, box3 bounds, arena *memory);

/* A slight change of value and hue, for a clump or a leaf. */
vec3 light_tint(const canopy_recipe *canopy, random_key key);

/* 1 in the open, and darker, but never black, inside and under the crown. */
float light_shade_at(const light *l, vec3 position);

/* The same for a block of places, and darker toward the heart and underside of each one's clump,
 * which the grid is too coarse to see. */
void light_shade_block(block_floats shades, const light *l, const block_floats *positions,
                       const clump_block *clumps, size_t count);

/* That shade as a colour. What light reaches it has come through other leaves, and is warm. */
static inline vec3 light_through_leaves(float shade)
{
    float lost = 1.0f - shade;
    return v3_scale(v3(1.0f, 1.0f - 0.08f * lost, 1.0f - 0.18f * lost), 1.0f - 0.68f * lost);
}

/* A normal that varies linearly over one card: at `center`, plus `slope` for each metre from it.
 * Not of unit length. */
typedef struct normal_field {
    vec3 center, normal, slope;
} normal_field;

/* `c` may be NULL, to lean out of the crown alone. */
ALWAYS_INLINE normal_field light_normals_near(const light *l, const clump *c, vec3 center)
{
    float of_clump = c ? saturate(l->canopy->clump_weight) : 0.0f;
    /* The crown as an ellipsoid. Deep inside it, only the upward bias is left. */
    vec3 in_crown = v3_mul(v3_sub(center, l->center), l->inverse_extent);
    float weight = (1.0f - of_clump) / max_f(v3_length(in_crown), 0.6f);
    normal_field f = {center, v3_scale(in_crown, weight), v3_scale(l->inverse_extent, weight)};
    if (c) {
        vec3 in_clump = v3_sub(center, c->center);
        weight = of_clump / max_f(v3_length(in_clump), c->radius);
        f.normal = v3_step(f.normal, in_clump, weight);
        f.slope = v3_add(f.slope, v3(weight, weight, weight));
    }
    f.normal.y += l->canopy->up_bias;
    /* Leaves let the sky's light through, so those under a crown are not lit as its ground is. */
    f.normal.y -= SKY_THROUGH_LEAVES * min_f(f.normal.y - 0.2f, 0.0f);
    return f;
}

static inline vec3 normal_field_at(const normal_field *f, vec3 position)
{
    return v3_add(f->normal, v3_mul(f->slope, v3_sub(position, f->center)));
}
