/* The cards of a crown at another age. Leaves keep their size, so a smaller crown gets smaller
 * cards that each show fewer of them, until a sapling can afford a card for every leaf. */
#include "growers/species/age.h"

#include "growers/species/grower.h"

#define SPRIG_POWER 0.35f   /* a card's length goes as the crown's surface to this power */
#define SHORTEST_SPRIG 2.6f /* in leaves */
#define LONGEST_SPRIG 0.3f  /* of a seedling's height */
#define MAX_SINGLE_LEAVES 1300.0f
#define SEEDLING_LEAVES 380.0f /* single ones, at most, over the square of its height */
#define MIN_CARDS 10.0f

/* A seedling's own leaves are smaller than a tree's. Over its height: */
#define LONGEST_LEAF 0.17f
#define LONGEST_NEEDLE 0.025f /* and so many metres more: */
#define SHORTEST_NEEDLE 0.035f

/* The leaves' area for the crown's surface, against the recipe's. */
#define YOUNG_COVER 0.95f
#define SEEDLING_COVER 0.4f
#define YOUNG_CONIFER_COVER 1.5f
#define YOUNG_SHADE 0.6f /* of canopy.ao_strength */
#define LEAF_FLATTEN 0.35f
#define LEAF_SPREAD 65.0f /* degrees */

float sprig_factor(float area)
{
    return pow_f(area, SPRIG_POWER);
}

float leaf_at_stage(const life_stage *stage, float mature, leaf_shape shape)
{
    float longest = shape == LEAF_NEEDLE ? SHORTEST_NEEDLE + LONGEST_NEEDLE * stage->metres
                                         : LONGEST_LEAF * stage->metres;
    return min_f(mature, max_f(longest, mature * stage->height));
}

float cover_at_stage(const life_stage *stage, leaf_shape shape)
{
    if (shape == LEAF_NEEDLE) return lerp(1.0f, YOUNG_CONIFER_COVER, stage->young);
    return lerp(1.0f, YOUNG_COVER, stage->young) * lerp(1.0f, SEEDLING_COVER, stage->seedling);
}

static bool has_broad_leaves(const texture_recipe *t)
{
    return t->leaf_shape != LEAF_NEEDLE &&
           (t->leaf_card == LAYOUT_CLUSTER || t->leaf_card == LAYOUT_DENSE ||
            t->leaf_card == LAYOUT_HANGING);
}

/* They stand along every shoot, and turn to the sky. */
static void use_single_leaves(species *s)
{
    species_leaves *leaves = &s->leaves;
    s->textures.leaf_card = LAYOUT_SINGLE;
    leaves->size = s->textures.leaf_length;
    leaves->distribution = LEAVES_ALONG_BRANCH;
    leaves->min_level = 0;
    leaves->flatten = max_f(leaves->flatten, LEAF_FLATTEN);
    leaves->spread = max_f(leaves->spread, LEAF_SPREAD);
    leaves->shingle *= 0.5f;
    leaves->up_influence = min_f(leaves->up_influence, 0.0f);
    s->canopy.card_scale_by_clump = 0.0f;
}

/* `cover` is the factor for the area of all the cards. */
static void resize_sprigs(species *s, const life_stage *stage, float area, float cover)
{
    species_leaves *leaves = &s->leaves;
    texture_recipe *t = &s->textures;
    float card = leaves->size;
    float leaf = t->leaf_length = leaf_at_stage(stage, sprig_leaf_length(t, card), t->leaf_shape);
    leaves->size = max_f(card * sprig_factor(area), min_f(SHORTEST_SPRIG * leaf, card));
    leaves->size = min_f(leaves->size, max_f(LONGEST_SPRIG * stage->metres, card * stage->height));

    float singles = (float)leaves->count * cover * square(card / leaf);
    if (leaves->count && singles < MAX_SINGLE_LEAVES && s->ageing.is_sapling && has_broad_leaves(t))
        use_single_leaves(s);
}

void age_foliage(species *s, const life_stage *stage, float area)
{
    species_leaves *leaves = &s->leaves;
    leaf_shape shape = species_leaf_shape(s);
    sprig_layout layout = s->textures.leaf_card;
    float card = leaves->size, cover = area * cover_at_stage(stage, shape);
    if (leaves->geometry == GEOMETRY_POLYGON || s->textures.leaf_card == LAYOUT_SINGLE) {
        leaves->size = leaf_at_stage(stage, card, shape);
    } else {
        resize_sprigs(s, stage, area, cover);
    }
    /* Needles live for years, so all of a young conifer's limbs still have them. */
    if (shape == LEAF_NEEDLE && s->ageing.is_sapling)
        leaves->min_level = min_u(leaves->min_level, 1);

    float factor = cover * square(card / leaves->size);
    float fewest = min_f(MIN_CARDS / (float)max_u(leaves->count, 1), 1.0f);
    leaves->count = scaled_count(leaves->count, max_f(factor, fewest));
    if (s->textures.leaf_card != layout) {
        float most = MIN_CARDS + SEEDLING_LEAVES * square(stage->metres);
        leaves->count = (uint32_t)min_f((float)leaves->count, most);
    }
    leaves->bare_twigs = scaled_count(leaves->bare_twigs, factor);
    s->canopy.crown_fill = scaled_count(s->canopy.crown_fill, factor);
    s->canopy.ao_strength *= lerp(1.0f, YOUNG_SHADE, stage->young);
}
