/* How cards are lit: the crown's occlusion and a tint in their colours, and their normals' bend. */
#include "base/color.h"
#include "mesh/foliage/card_block.h"
#include "mesh/foliage/foliage.h"

#define ROOT_SHADE 0.72f
#define POLYGON_BLEND 0.55f /* of the usual bend, since a back face flips it */

/* Light that has passed through petals is warm, which offsets the blue of the sky. */
#define PETAL_SHADE v3(0.98f, 0.68f, 0.62f)
#define PETAL_BLUSH 0.55f /* of the way from a petal's tip colour to its base's, at most */

float foliage_normal_blend(const foliage_batch *b, const kit *k)
{
    const canopy_recipe *canopy = &k->design.canopy;
    if (canopy->normals == NORMALS_GEOMETRIC || b->form == FORM_SOLID) return 0.0f;
    return saturate(canopy->normal_blend) * (form_is_opaque(b->form) ? POLYGON_BLEND : 1.0f);
}

float foliage_root_shade(const organ_prototype *design)
{
    return design->material.evenly_lit ? 1.0f : ROOT_SHADE;
}

/* The flowers of one twig open together, and pale as they age. */
static vec3 blush_of(const organ_prototype *d, random_key twig)
{
    vec3 deeper = color_over(d->painter.colors.base, d->painter.colors.tip);
    return v3_lerp(v3(1.0f, 1.0f, 1.0f), deeper, PETAL_BLUSH * square(key_unit(twig)));
}

static vec3 color_of(const card_list *list, uint32_t index, float shade, const plant *p,
                     const organ_prototype *d, const light *l)
{
    const card *c = &list->cards[index];
    const plant_stem *stem = &p->stems[c->stem];
    if (d->geometry.form == FORM_TRACED)
        return v3_scale(color_over(card_outline(list, c)->color, d->painter.colors.base), shade);
    /* A hue meant for leaves would dirty a flower, and pale petals pass on more light. */
    vec3 color = d->painter.piece.is_bloom
                     ? v3_lerp(v3(1.0f, 1.0f, 1.0f), PETAL_SHADE, 1.0f - shade)
                     : v3_mul(l->clumps[stem->clump].tint, light_through_leaves(shade));
    if (d->painter.piece.is_bloom && d->painter.piece.bloom == BLOOM_BLOSSOM)
        color = v3_mul(color, blush_of(d, stem->key));
    if (d->geometry.supple) color = v3_mul(color, light_tint(l->canopy, key_for(stem->key, index)));
    return color;
}

void foliage_shade(foliage *f, const plant *p, const kit *k, const light *l)
{
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        const card_list *list = &f->batches[prototype].list;
        const organ_prototype *d = &k->design.prototypes[prototype];
        for (uint32_t first = 0; first < list->count; first += BLOCK_ITEMS) {
            card_block b;
            clump_block clumps;
            block_floats centers[3], shades;
            card_block_load(&b, list->cards + first, list->count - first, k);
            card_block_clumps(&clumps, &b, p, l);
            for (size_t i = 0; i < block_lanes(b.count); i++)
                block_set(centers, i, card_block_center(&b, i));
            light_shade_block(shades, l, centers, &clumps, b.count);
            for (uint32_t i = 0; i < b.count; i++)
                list->cards[first + i].color = color_of(list, first + i, shades[i], p, d, l);
        }
    }
}
