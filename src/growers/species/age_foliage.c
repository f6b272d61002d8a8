/* The cards of a crown at another age. Leaves keep their size, so a smaller crown gets smaller
 * cards that each show fewer of them, until a sapling can afford a card for every leaf. */
#include "growers/species/age.h"

#include "growers/species/grower.h"

#define CARD_SHRINK 0.7f    /* a card's length goes as the crown's to this power */
#define SHORTEST_SPRIG 2.4f /* leaves */
#define MOST_SINGLE_LEAVES 1400.0f
#define YOUNG_COVER 0.8f /* a sapling's crown is more open */
#define FEWEST_CARDS 9.0f

/* As organs_design.c has it, for a recipe that leaves textures.leaf_length out. */
#define USUAL_LEAF 0.15f
#define LARGEST_LEAF 0.34f

static bool shows_one_leaf(const species *s)
{
    return s->leaves.geometry == GEOMETRY_POLYGON || s->textures.leaf_card == LAYOUT_SINGLE;
}

static bool has_broad_leaves(const species *s)
{
    const texture_recipe *t = &s->textures;
    return t->leaf_shape != LEAF_NEEDLE &&
           (t->leaf_card == LAYOUT_CLUSTER || t->leaf_card == LAYOUT_DENSE ||
            t->leaf_card == LAYOUT_HANGING);
}

void age_foliage(species *s, const life_stage *stage, float area)
{
    species_leaves *leaves = &s->leaves;
    texture_recipe *t = &s->textures;
    float card = max_f(leaves->size, SMALLEST_LENGTH), size = card;
    float cover = area * lerp(1.0f, YOUNG_COVER, stage->young);
    if (shows_one_leaf(s)) {
        size = longest_leaf(stage, card);
    } else {
        float leaf =
            t->leaf_length > 0.0f ? t->leaf_length : min_f(USUAL_LEAF, LARGEST_LEAF * card);
        t->leaf_length = leaf = longest_leaf(stage, leaf);
        size = max_f(card * pow_f(area, 0.5f * CARD_SHRINK), min_f(SHORTEST_SPRIG * leaf, card));
        size = min_f(size, max_f(0.4f * stage->metres, card * stage->height));
        float singles = (float)leaves->count * cover * square(card / leaf);
        if (leaves->count && singles < MOST_SINGLE_LEAVES && stage->young > 0.5f &&
            has_broad_leaves(s)) {
            t->leaf_card = LAYOUT_SINGLE;
            size = leaf;
        }
    }
    float factor = cover * square(card / size);
    float fewest = min_f(FEWEST_CARDS / (float)max_u(leaves->count, 1), 1.0f);
    leaves->size = size;
    leaves->count = scaled_count(leaves->count, max_f(factor, fewest));
    leaves->bare_twigs = scaled_count(leaves->bare_twigs, factor);
    s->canopy.crown_fill = scaled_count(s->canopy.crown_fill, factor);
    s->canopy.ao_strength *= lerp(1.0f, 0.6f, stage->young);
}
