/* The trunk and the [branches] of a tree at another age. A sapling has one leader, with thin,
 * rising limbs down to its foot. An ancient has a fat bole and fewer, more crooked limbs. */
#include "growers/species/age.h"

#include "growers/species/grower.h"

/* A sapling. Angles are in degrees, and are the most that it has. */
#define YOUNG_OFFSET 0.18f /* of a broadleaf's trunk is bare */
#define YOUNG_CONIFER_OFFSET 0.04f
#define YOUNG_LIMB_ANGLE 42.0f
#define YOUNG_WHORL_ANGLE 74.0f
#define YOUNG_LIMB_RADIUS 0.62f /* of the recipe's, on a steered tree */
#define YOUNG_SIDE_RADIUS 0.42f /* over the trunk's, on any other */
#define YOUNG_WANDER 0.45f      /* of the recipe's curves */
#define YOUNG_GNARL 0.3f
#define OLD_GNARL 2.2f
#define YOUNG_BUTTRESS 0.15f
#define YOUNG_WHORL_VARIANCE 0.12f
#define POLE_LIMBS 20.0f /* on one leader, */
#define POLE_HEIGHT 3.0f /* from so many metres up */
#define YOUNG_TWIGS 3.0f /* in a mass */
#define YOUNG_LIFT 0.1f  /* leaves.up_influence */

/* An ancient. */
#define OLD_WANDER 1.1f
#define OLD_SAG 55.0f      /* degrees */
#define OLD_BOLE 0.85f     /* of the recipe's share of the height */
#define OLD_BUTTRESS 0.62f /* of the recipe's, since the bole has caught up with its flare */
#define OLD_CLUMPING 0.5f
#define OLD_BARE_TRUNK 0.66f /* of a flat-topped conifer */
#define OLD_LOST_LIMBS 0.25f /* share */
#define OLD_DEAD_LIMBS 0.22f /* as branches.level1.dieback */
#define OLD_RAGGEDNESS 0.3f  /* as its length_variance */

/* The powers of the crown's size by which its parts follow it. */
#define MASS_POWER 0.8f
#define TWIG_POWER 0.85f
#define LIMB_COUNT_POWER 0.5f
#define TWIG_COUNT_POWER 0.4f
#define STEM_COUNT_POWER 0.6f

void age_trunk(species_trunk *t, const life_stage *stage)
{
    float straighter = lerp(1.0f, YOUNG_WANDER, stage->young), small = min_f(stage->height, 1.0f);
    /* The flare of a fat bole is no taller for it. */
    if (t->buttress_height == 0.0f && stage->girth > 1.0f)
        t->buttress_height = FLARE_HEIGHT * t->radius;
    t->buttress_height *= min_f(stage->girth, sqrtf(sqrtf(stage->girth)));
    t->height *= stage->height;
    t->radius *= stage->girth;
    t->buttress *= lerp(1.0f, YOUNG_BUTTRESS, stage->young) * lerp(1.0f, OLD_BUTTRESS, stage->old);
    t->surface_root_reach *= stage->girth * (1.0f - stage->young);
    t->gnarl *= lerp(1.0f, YOUNG_GNARL, stage->young);
    t->gnarl = lerp(t->gnarl, min_f(OLD_GNARL * t->gnarl, 2.0f), stage->old);
    t->curve *= straighter;
    t->curve_back *= straighter;
    t->curve_variance *= straighter;
    t->stem_offset *= lerp(stage->girth, stage->height, 0.5f);
    t->stems = scaled_count(t->stems, pow_f(small, STEM_COUNT_POWER));
    t->suckers = (uint32_t)round_i((float)t->suckers * small * (1.0f + stage->old));
}

/* A leader bears many small limbs, of which a few will outgrow the rest. Returns the factor for
 * their number. */
static float limbs_on_leader(const species *s, const life_stage *stage)
{
    float stated = (float)max_u(s->branches[0].count, 1) * (float)s->trunk.stems;
    float more =
        lerp(1.0f, max_f(POLE_LIMBS / stated, 1.0f), smoothstep(0.0f, 0.75f, stage->young));
    return more * pow_f(min_f(stage->metres / POLE_HEIGHT, 1.0f), 0.75f * stage->young);
}

/* Levels 1 to 3 are the crown, its masses and their twigs. */
static void age_steered(species *s, const life_stage *stage)
{
    species_branches *limbs = &s->branches[0], *masses = &s->branches[1], *twigs = &s->branches[2];
    float size = sqrtf(stage->area), mass_size = pow_f(size, MASS_POWER);
    float count = limbs_on_leader(s, stage) * (1.0f - OLD_LOST_LIMBS * stage->old);
    float few = min_f(YOUNG_TWIGS / (float)max_u(twigs->count, 1), 1.0f);
    scale_branch_count(limbs, count);
    scale_branch_count(masses, square(size / mass_size) / count);
    scale_branch_count(twigs, size < 1.0f ? lerp(few * size, 1.0f, pow_f(size, 0.7f)) : 1.0f);

    limbs->length *= stage->width;
    masses->length *= mass_size;
    twigs->length *= mass_size;
    s->branches[3].length *= size;
    limbs->angle = lerp(limbs->angle, min_f(limbs->angle, YOUNG_LIMB_ANGLE), sqrtf(stage->young));
    limbs->radius_ratio *= lerp(1.0f, YOUNG_LIMB_RADIUS, stage->young);
    /* The bole has thickened far more than the limbs. Were they as stout, they could not turn in
     * time, and would loop back to their twigs. */
    float stouter = lerp(1.0f, max_f(stage->girth / stage->height, 1.0f), stage->old);
    limbs->radius_ratio /= sqrtf(sqrtf(stouter));
    limbs->taper = lerp(limbs->taper, 1.0f, 1.0f - 1.0f / stouter);
    s->trunk.taper = lerp(s->trunk.taper, 1.0f, 1.0f - 1.0f / stouter);
    /* Wood that sags on its way sweeps up at its end, and so stands like antlers when it dies. */
    limbs->curve += OLD_SAG * stage->old;
    masses->curve += OLD_SAG * stage->old;
    s->crown.offset *= lerp(1.0f, OLD_BOLE, stage->old);
    s->crown.clumping =
        max_f(s->crown.clumping * (1.0f - stage->young), OLD_CLUMPING * s->ageing.flat);
}

/* `deeper` is the factor for the share of the trunk that bears limbs. */
static void age_recursive(species *s, const life_stage *stage, float deeper)
{
    species_branches *limbs = &s->branches[0];
    float whorled = trait_whorled(limbs), young = stage->young, old = whorled * stage->old;
    float tiers = deeper * pow_f(min_f(stage->height, 1.0f), LIMB_COUNT_POWER);
    float many = smoothstep(POLE_LIMBS, 2.0f * POLE_LIMBS, (float)limbs->count);
    float count = lerp(limbs_on_leader(s, stage), tiers, max_f(many, whorled));
    scale_branch_count(limbs, count * (1.0f - OLD_LOST_LIMBS * s->ageing.flat));

    float rising = lerp(YOUNG_LIMB_ANGLE, YOUNG_WHORL_ANGLE, whorled);
    limbs->length *= stage->width;
    limbs->angle = lerp(limbs->angle, min_f(limbs->angle, rising), young);
    limbs->radius_ratio = lerp(limbs->radius_ratio, YOUNG_SIDE_RADIUS, young);
    limbs->dieback = max_f(limbs->dieback * square(1.0f - young), OLD_DEAD_LIMBS * old);
    limbs->length_variance = max_f(
        lerp(limbs->length_variance, YOUNG_WHORL_VARIANCE, young * whorled), OLD_RAGGEDNESS * old);
    limbs->whorl_spacing_variance = max_f(limbs->whorl_spacing_variance, OLD_RAGGEDNESS * old);
    /* Gravity bends a limb by so much for each metre, and one that lifts must stay as upright. */
    if (limbs->gravity > 0.0f) limbs->gravity /= pow_f(stage->width, 0.8f);

    for (uint32_t i = 1; i < species_depth(s); i++) {
        species_branches *level = &s->branches[i];
        level->length *= pow_f(stage->width, TWIG_POWER);
        level->start *= lerp(1.0f, 0.5f, young);
        level->dieback *= 1.0f - young;
        scale_branch_count(level, pow_f(min_f(stage->width, 1.0f), TWIG_COUNT_POWER));
    }
    s->crown.offset =
        lerp(s->crown.offset, max_f(s->crown.offset, OLD_BARE_TRUNK), s->ageing.flat * whorled);
}

/* Shoots weep only once they are long. `stiff` is from 0 to 1. */
static void stiffen(species *s, float stiff)
{
    for (uint32_t i = 1; i < species_depth(s); i++) {
        species_branches *level = &s->branches[i];
        level->curve *= 1.0f - stiff * trait_weeping(level->gravity);
        level->gravity = lerp(level->gravity, max_f(level->gravity, 0.0f), stiff);
    }
    float *up = &s->leaves.up_influence;
    *up = lerp(*up, max_f(*up, YOUNG_LIFT), stiff);
}

void age_branches(species *s, const life_stage *stage)
{
    float young = stage->young;
    bool is_conifer = species_leaf_shape(s) == LEAF_NEEDLE;
    float offset = min_f(s->crown.offset, is_conifer ? YOUNG_CONIFER_OFFSET : YOUNG_OFFSET);
    float clothed = max_f(1.0f - s->crown.offset, 0.4f);
    s->crown.offset = lerp(s->crown.offset, offset, sqrtf(young));
    s->ageing.young_shape = is_conifer          ? CROWN_CONICAL
                            : s->grower->steers ? CROWN_SPHERICAL
                                                : CROWN_FLAME;
    bool is_pointed = s->crown.shape == CROWN_CONICAL || s->crown.shape == CROWN_FLAME;
    s->ageing.young = is_pointed ? 0.0f : smoothstep(0.0f, 0.6f, young);
    s->ageing.flat = s->growth.old_flatness.value * stage->old;

    age_trunk(&s->trunk, stage);
    float wander = lerp(1.0f, YOUNG_WANDER, young) * lerp(1.0f, OLD_WANDER, stage->old);
    for (uint32_t i = 0; i < species_depth(s); i++) s->branches[i].curve_variance *= wander;
    stiffen(s, is_conifer ? smoothstep(0.1f, 0.8f, young) : stage->seedling);
    if (s->grower->steers) {
        age_steered(s, stage);
    } else {
        age_recursive(s, stage, max_f((1.0f - s->crown.offset) / clothed, 1.0f));
    }
    s->filling.radius *= stage->width;
    s->filling.surface *= stage->area;
    age_foliage(s, stage, stage->area);
}
