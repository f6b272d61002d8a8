/* Fills out a coarse recipe. Many give a trunk, its main limbs and the size of one leaf, and leave
 * the rest to the tool (see leaves.enlarge_sparse).
 *
 * The crown's surface is estimated from the recipe. If the leaves are too small to cover it, each
 * becomes a sprig; and if there are too few tips to carry them, twigs.c is asked for more. Both
 * fade in by degrees. A palm's limbs become fronds instead, and a yucca's forks end in rosettes. */

#include "growers/species/grower.h"
#include "growers/species/tree.h"

/* A full crown, as measured on the presets. */
#define CARD_COVER 3.2f /* the cards' area over the crown's surface */
#define FULL_SPRIGS 1900.0f
#define USUAL_LEAVES 3000.0f /* the leaves.count that stands for so many sprigs */
#define NEEDLED_SPRIG 1.4f   /* its length, over a broad one's */
#define NARROW_SPRIG 2.0f
#define NARROW_SPRIGS 0.66f /* and their number */
#define FINEST_STRAND 0.06f /* a leaf over its card: finer strands fade away with distance */
#define USUAL_LEAF 0.15f    /* metres */

/* Few leaves are meant to be sparse, so filling fades in between these counts. */
#define FEW_LEAVES 300.0f
#define MANY_LEAVES 600.0f

/* By how many times a card may be too short before it is taken for a leaf. */
#define NEARLY_ENOUGH 1.15f
#define FAR_TOO_SHORT 1.7f
/* Many small cards hide one another, so their number counts only to this power. */
#define CROWDING 0.15f

/* Sprigs for each tip of the last level. */
#define EASY_LOAD 20.0f
#define HEAVY_LOAD 50.0f

#define CURTAIN_SAG 0.2f     /* of the limbs' own */
#define BARE_POLE_CROWN 0.3f /* its radius, over the trunk's height */

#define FROND_WIDTH 1.9f /* its square, over its length times a leaflet's */

#define TUFT_REACH 0.265f  /* its square, over a leaf's length times the plant's height */
#define LONGEST_TUFT 0.09f /* of that height */
#define TUFT_BLADES 34.0f
#define TUFT_THATCH 12.0f       /* blades in the length of one */
#define USUAL_TUFT_LEAVES 45.0f /* the share of leaves.count that stands for so many */
#define ARM_UPTURN 14.0f        /* degrees */
#define STOUT_ARM 0.88f         /* of its parent's radius */

#define HOW_TO_REFUSE "; leaves.enlarge_sparse = false gives the recipe to the letter"

/* From `from` at 0 to `to` at 1, by equal factors. */
static float scale_toward(float from, float to, float t)
{
    return from * pow_f(to / from, t);
}

static uint32_t whole(float count)
{
    return (uint32_t)round_i(min_f(count, (float)MAX_ORGANS));
}

static float count_tips(const species *s)
{
    float tips = (float)s->trunk.stems;
    for (uint32_t i = 0; i < species_depth(s); i++)
        tips *= max_f((float)s->branches[i].count, 1.0f);
    return tips;
}

/* The crown's radius (x) and depth (y), near enough to size its sprigs before any seed is known. */
static vec2 crown_size(const species *s)
{
    float bare = min_f(s->crown.offset, 0.9f), depth = s->trunk.height * (1.0f - bare);
    if (!species_depth(s)) return (vec2){BARE_POLE_CROWN * s->trunk.height, depth};
    float limb = crown_radius(s);
    if (s->grower->steers) return (vec2){limb, depth};
    float twigs = 0.0f;
    for (uint32_t i = 1; i < species_depth(s); i++)
        twigs +=
            0.5f * s->branches[i].length * (1.0f - 0.5f * trait_weeping(s->branches[i].gravity));
    float spread = max_f(fabsf(sin_f(radians(s->branches[0].angle))), 0.4f);
    float stool =
        s->trunk.stems > 1 ? s->trunk.height * sin_f(radians(s->trunk.stem_spread)) : 0.0f;
    if (s->grower->forks) return (vec2){limb * spread + twigs, limb + twigs};
    return (vec2){limb * spread + twigs + 0.7f * stool,
                  depth + limb * crown_profile(s->crown.shape, 1.0f) + twigs};
}

/* Roughly that of a spheroid, or a cone. */
static float crown_surface(const species *s)
{
    vec2 size = crown_size(s);
    float girth = s->crown.shape == CROWN_CONICAL ? 0.65f : 1.0f;
    return max_f(girth * PI * size.x * (1.4f * size.y + 1.2f * size.x), square(SMALLEST_LENGTH));
}

static float arms_length(const species *s)
{
    float length = SMALLEST_LENGTH;
    for (uint32_t i = 0; i < species_depth(s); i++) length += s->branches[i].length;
    return length;
}

/* Each last fork of a yucca ends in a rosette, above a thatch of dead leaves that makes even the
 * youngest arm stout. */
static void fill_tufts(species *s)
{
    const species_leaves *leaves = &s->leaves;
    float lushness =
        pow_f((float)max_u(leaves->count, 1) / (count_tips(s) * USUAL_TUFT_LEAVES), 0.3f);
    float height = s->trunk.height + crown_size(s).y;
    /* Living leaves clothe a length of the arm, so a tuft is longer than any one of them. */
    float length = max_f(leaves->size,
                         min_f(sqrtf(TUFT_REACH * leaves->size * height), LONGEST_TUFT * height));

    float stated = arms_length(s);
    for (uint32_t i = species_depth(s); i > 0 && i < MAX_BRANCH_LEVELS; i++) {
        s->branches[i] = s->branches[i - 1];
        s->branches[i].count = 2;
        s->branches[i].count_variance = 0;
        s->branches[i].length *= 0.8f;
        s->branches[i].gravity = 0.5f;
    }
    /* The added forks come out of the arms, so that the plant is no taller. */
    float shrink = stated / arms_length(s);
    s->trunk.taper *= 0.55f;
    for (uint32_t i = 0; i < species_depth(s); i++) {
        species_branches *arms = &s->branches[i];
        arms->length *= shrink;
        arms->radius_model = RADIUS_RATIO;
        arms->radius_ratio = lerp(arms->radius_ratio, STOUT_ARM, 0.75f);
        arms->taper *= i + 1 < MAX_BRANCH_LEVELS ? 0.15f : 1.0f; /* the last hides in its rosette */
        arms->tip_upturn += ARM_UPTURN;
    }
    species_rosette *r = &s->rosette;
    r->present = true;
    r->blades = leaves->count ? max_u(whole(TUFT_BLADES * min_f(lushness, 2.0f)), 1) : 0;
    r->skirt_blades = r->blades;
    r->skirt = 1.0f;
    r->thatch = min_f(TUFT_THATCH / length, 200.0f);
    r->skirt_color = v3(0.6f, 0.54f, 0.43f);
    r->blade_length = length;
    r->blade_length_variance = leaves->size_variance;
    r->blade_width = 0.6f * length;
    r->spread_max = 115.0f - 20.0f * leaves->up_influence;
    r->droop = 0.0f;
    s->canopy.ao_strength *= 0.6f;
}

/* Each limb is painted as one feather, which has room for all of its leaflets. */
static void fill_fronds(species *s)
{
    species_branches *fronds = &s->branches[0];
    species_rosette *r = &s->rosette;
    s->filling.fronds = true;
    fronds->length *= pow_f(s->crown.width_ratio * s->crown.density, 0.75f);
    r->runners = 0;
    r->spike.present = r->color_base.present = r->color_tip.present = false;
    r->blades = 1; /* the limbs give their number */
    r->blade_card = BLADE_PINNATE;
    r->blade_length = fronds->length;
    r->blade_width = sqrtf(FROND_WIDTH * fronds->length * s->leaves.size);
    r->keel = -0.55f;
    r->droop = 0.8f;
    r->skirt_blades = 2;
    r->skirt_color = v3(0.6f, 0.54f, 0.4f);
    r->sheaths = 16;
    s->canopy.normal_blend *= 0.7f;
    s->canopy.clump_weight *= 0.5f;
    s->canopy.up_bias += 0.2f;
}

/* Settings that suit a card of one leaf would lay a whole sprig edge-on, or comb a conifer. */
static void turn_sprigs(species *s, float amount)
{
    species_leaves *leaves = &s->leaves;
    if (s->textures.leaf_shape == LEAF_NEEDLE) {
        leaves->shingle *= lerp(1.0f, 0.2f, amount);
        leaves->spread *= lerp(1.0f, 0.55f, amount);
        return;
    }
    leaves->flatten *= lerp(1.0f, 0.15f, amount);
    leaves->shingle = lerp(leaves->shingle, sqrtf(leaves->shingle), amount);

    /* Leaves hang where their shoots do. */
    float weeping = amount * trait_curtained(s);
    leaves->up_influence =
        lerp(leaves->up_influence, 0.25f * leaves->up_influence - 0.75f, weeping);
    leaves->shingle *= 1.0f - 0.8f * weeping;
    leaves->spread *= 1.0f - 0.4f * weeping;
    /* A cluster that trails is narrower, and more open. */
    if (s->textures.leaf_card == LAYOUT_CLUSTER) leaves->size *= 1.0f + 0.4f * sqrtf(weeping);
}

static bool is_narrow(sprig_layout card)
{
    return card == LAYOUT_HANGING || card == LAYOUT_BOTTLE_BRUSH || card == LAYOUT_FAN ||
           card == LAYOUT_SCALES;
}

/* Lance leaves come on long wands, and a spire's needles on long shoots. */
static sprig_layout sprig_for(const species *s)
{
    const texture_recipe *t = &s->textures;
    if (t->leaf_card != LAYOUT_SINGLE && t->leaf_card != LAYOUT_CLUSTER) return t->leaf_card;
    if (has_leaf_image(t) && t->leaf_image != IMAGE_OF_LEAVES) return LAYOUT_CLUSTER;
    if (t->leaf_shape == LEAF_WILLOW) return LAYOUT_HANGING;
    return t->leaf_shape == LEAF_NEEDLE && s->crown.shape == CROWN_CONICAL ? LAYOUT_BOTTLE_BRUSH
                                                                           : LAYOUT_CLUSTER;
}

/* Each card becomes a sprig of `leaves.size` leaves, `gain` times as long at most. */
static void fill_sprigs(species *s, float gain, float amount)
{
    species_leaves *leaves = &s->leaves;
    texture_recipe *t = &s->textures;
    float count = (float)leaves->count;
    t->leaf_shape = species_leaf_shape(s);
    t->leaf_length = lerp(min_f(USUAL_LEAF, 0.34f * leaves->size), leaves->size, amount);
    leaves->size = scale_toward(leaves->size, gain * leaves->size, amount);
    t->leaf_length = min_f(t->leaf_length, 0.34f * leaves->size);
    bool was_narrow = is_narrow(t->leaf_card);
    t->leaf_card = sprig_for(s);
    s->canopy.clump_level += s->canopy.clump_level < MAX_BRANCH_LEVELS;

    /* To cover as much as the broad cards that they replace, narrow ones are longer at once. */
    bool narrow = is_narrow(t->leaf_card);
    float narrowing = !narrow ? 0.0f : was_narrow ? amount : 1.0f;
    leaves->size *= lerp(1.0f, NARROW_SPRIG, narrowing);
    if (!narrow && t->leaf_shape == LEAF_NEEDLE) leaves->size *= lerp(1.0f, NEEDLED_SPRIG, amount);
    if (t->leaf_card == LAYOUT_HANGING)
        t->leaf_length = max_f(t->leaf_length, amount * FINEST_STRAND * leaves->size);
    /* A cross is two cards, and they cover more when they stand apart. */
    if (leaves->geometry == GEOMETRY_CROSS_BILLBOARD) count *= 2.0f;
    if (leaves->geometry != GEOMETRY_CANOPY_CARD) leaves->geometry = GEOMETRY_BILLBOARD;
    if (leaves->count) {
        float sprigs = FULL_SPRIGS * pow_f((float)leaves->count / USUAL_LEAVES, 0.25f);
        leaves->count =
            whole(scale_toward(count, sprigs, amount) * lerp(1.0f, NARROW_SPRIGS, narrowing));
    }
    turn_sprigs(s, amount);
}

static void fill_crown(species *s)
{
    const species_leaves *leaves = &s->leaves;
    /* Curtains need height to hang from, so the limbs that carry them stay up. */
    if (s->branches[0].gravity < 0.0f)
        s->branches[0].gravity *= lerp(1.0f, CURTAIN_SAG, trait_curtained(s));

    float count = (float)(leaves->count ? leaves->count : leaves->bare_twigs);
    float amount = smoothstep(FEW_LEAVES, MANY_LEAVES, count);
    if (amount == 0.0f) return;
    s->filling.radius = crown_size(s).x;
    s->filling.surface = crown_surface(s);
    float cards = count * (leaves->geometry == GEOMETRY_CROSS_BILLBOARD ? 2.0f : 1.0f);
    float gain = sqrtf(CARD_COVER * s->filling.surface / FULL_SPRIGS) / leaves->size;
    float small = smoothstep(NEARLY_ENOUGH, FAR_TOO_SHORT,
                             gain * min_f(pow_f(FULL_SPRIGS / cards, CROWDING), 1.0f));
    float coarse = smoothstep(EASY_LOAD, HEAVY_LOAD, count / count_tips(s));
    if (!s->grower->simulates)
        s->filling.twigs = amount * max_f(small, coarse) * (1.0f - trait_pinnate(s));
    if (small > 0.0f && !tree_levels_draw_polygons(s)) fill_sprigs(s, gain, amount * small);
}

species filling_apply(const species *written)
{
    species s = *written;
    s.filling.stated_depth = species_depth(written);
    filling_kind kind = filling_kind_of(written);
    if (kind != FILLING_NONE) s.leaves.size = max_f(s.leaves.size, SMALLEST_LENGTH);
    if (kind == FILLING_SPRIGS) fill_crown(&s);
    if (kind == FILLING_TUFTS) fill_tufts(&s);
    if (kind == FILLING_FRONDS && s.leaves.count) fill_fronds(&s);
    return s;
}

const char *filling_note(const species *written, const species *filled, arena *memory)
{
    if (filled->rosette.present && !written->rosette.present) {
        return "the forks are thickened and end in rosettes, in place of leaves.count and "
               "leaves.geometry" HOW_TO_REFUSE;
    }
    if (filled->filling.fronds) {
        return "each limb is drawn as one feathered frond, in place of leaves.count and "
               "leaves.geometry" HOW_TO_REFUSE;
    }
    bool is_changed = filled->leaves.count != written->leaves.count ||
                      filled->leaves.geometry != written->leaves.geometry ||
                      filled->leaves.size > max_f(written->leaves.size, SMALLEST_LENGTH);
    bool twigs = filled->filling.twigs > 0.0f;
    if (!is_changed) return twigs ? "twigs were added to carry the leaves" HOW_TO_REFUSE : NULL;
    bool sprigs = filled->textures.leaf_length > 0.0f;
    return arena_format(
        memory, "the crown was filled out with %s%u %s of %d cm, in place of leaves.count%s%s",
        twigs ? "twigs and " : "",
        filled->leaves.count ? filled->leaves.count : filled->leaves.bare_twigs,
        sprigs ? "sprig cards" : "leaves", ceil_i(100.0f * filled->leaves.size),
        filled->leaves.geometry != written->leaves.geometry ? " and leaves.geometry" : "",
        HOW_TO_REFUSE);
}
