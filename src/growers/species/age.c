/* Rescales a filled recipe to another age, before it grows.
 *
 * growth_curve.c gives the plant's size. A small tree is no miniature of a large one: its leaves
 * are as long, so it has fewer of everything, and its habit differs. A sapling has one leader and
 * thin, rising limbs down to its foot; an ancient has a short, fat bole and a few crooked limbs.
 * Every change fades to nothing at the recipe's own age. */
#include "growers/species/age.h"

#include "growers/species/grower.h"
#include "growers/species/tree.h"

#define SMOOTH_BARK_RADIUS 0.04f /* metres: bark is smooth on a thinner trunk */
#define ROUGH_BARK_RADIUS 0.24f  /* and has its full relief on one this thick */
#define FULL_FLOWERING 2.0f      /* times growth.flowering_age */
#define LONGEST_LEAF 0.2f        /* of a seedling's height */

/* A sapling. */
#define YOUNG_OFFSET 0.2f /* of a broadleaf's trunk is bare */
#define YOUNG_CONIFER_OFFSET 0.07f
#define YOUNG_LIMB_ANGLE 44.0f /* degrees, at most */
#define YOUNG_WHORL_ANGLE 68.0f
#define YOUNG_LIMB_RADIUS 0.62f /* over the trunk's, as the pipe model shares it */
#define YOUNG_SIDE_RADIUS 0.42f /* and as a plain ratio */
#define YOUNG_WANDER 0.45f      /* of the recipe's */
#define POLE_LIMBS 18.0f        /* on one leader */
#define TWIGS_IN_YOUNG_MASS 3.0f

/* An ancient. */
#define OLD_WANDER 1.3f
#define OLD_BUTTRESS 0.35f
#define OLD_CLUMPING 0.5f
#define OLD_BARE_TRUNK 0.58f /* of a flat-topped conifer */
#define OLD_LOST_LIMBS 0.3f  /* share */

/* A palm or a yucca, by its share of the recipe's height. */
#define FULL_HEAD 0.3f
#define FIRST_TRUNK 0.07f
#define SHORTEST_FORK 0.3f /* of its full length */

uint32_t scaled_count(uint32_t count, float factor)
{
    if (!count || factor == 1.0f) return count;
    return (uint32_t)round_i(clamp_f((float)count * factor, 1.0f, (float)MAX_ORGANS + 1.0f));
}

float longest_leaf(const life_stage *stage, float mature)
{
    return min_f(mature, max_f(LONGEST_LEAF * stage->metres, mature * stage->height));
}

static void scale_count(species_branches *level, float factor)
{
    uint32_t count = scaled_count(level->count, factor);
    float variance = (float)level->count_variance * min_f(factor, 1.0f);
    level->count_variance = (uint32_t)min_f(variance + 0.5f, (float)MAX_STEMS);
    if (count < level->count) level->count_variance = min_u(level->count_variance, count / 3);
    level->count = count;
}

/* Gravity bends a shoot by so much for each metre, so a shorter one needs more for its shape. */
static void scale_length(species_branches *level, float factor)
{
    level->length *= factor;
}

static void age_trunk(species_trunk *t, const life_stage *stage)
{
    t->height *= stage->height;
    t->radius *= stage->girth;
    t->buttress *= lerp(1.0f, 0.15f, stage->young) * (1.0f + OLD_BUTTRESS * stage->old);
    t->buttress = min_f(t->buttress, 3.0f);
    t->buttress_height *= stage->girth;
    t->surface_root_reach *= stage->girth * (1.0f - stage->young);
    t->curve *= lerp(1.0f, 0.5f, stage->young);
    t->curve_back *= lerp(1.0f, 0.5f, stage->young);
    t->stem_offset *= lerp(stage->girth, stage->height, 0.5f);
    t->stems = scaled_count(t->stems, min_f(pow_f(stage->height, 0.7f), 1.0f));
    t->suckers =
        (uint32_t)round_i((float)t->suckers * min_f(stage->height, 1.0f) * (1.0f + stage->old));
}

/* Levels 1 to 3 are the crown, its masses and their twigs. */
static void age_steered(species *s, const life_stage *stage, float area)
{
    species_branches *limbs = &s->branches[0], *masses = &s->branches[1], *twigs = &s->branches[2];
    float size = sqrtf(area), young = stage->young;
    float mass_size = pow_f(size, 0.8f), stated = (float)max_u(limbs->count, 1);

    /* The leader sheds many small limbs, of which a few will outgrow the rest. */
    float on_leader = max_f(POLE_LIMBS / (float)s->trunk.stems, stated);
    float count = lerp(stated, on_leader, smoothstep(0.0f, 0.75f, young));
    count *= min_f(pow_f(stage->metres / 3.0f, 0.75f * young), 1.0f);
    count *= 1.0f - OLD_LOST_LIMBS * stage->old;
    scale_count(limbs, count / stated);
    scale_count(masses, area / square(mass_size) * stated / count);
    float few = min_f(TWIGS_IN_YOUNG_MASS / (float)max_u(twigs->count, 1), 1.0f);
    scale_count(twigs, min_f(lerp(few * size, 1.0f, pow_f(size, 0.7f)), 1.0f));

    limbs->length *= stage->width;
    masses->length *= mass_size;
    twigs->length *= mass_size;
    s->branches[3].length *= size;
    limbs->angle = lerp(limbs->angle, min_f(limbs->angle, YOUNG_LIMB_ANGLE), sqrtf(young));
    limbs->radius_ratio *= lerp(1.0f, YOUNG_LIMB_RADIUS, young);
    s->crown.clumping =
        lerp(s->crown.clumping * (1.0f - young),
             max_f(s->crown.clumping, OLD_CLUMPING * s->growth.old_flatness.value), stage->old);
}

static void age_recursive(species *s, const life_stage *stage)
{
    species_branches *limbs = &s->branches[0];
    float whorled = trait_whorled(limbs), young = stage->young, flat = s->ageing.flat;
    float count = pow_f(min_f(stage->height, 1.0f), 0.55f) * (1.0f - OLD_LOST_LIMBS * flat);
    /* A tree of a few great limbs had many more as a pole. */
    count *= lerp(1.0f, max_f(POLE_LIMBS / (float)max_u(limbs->count, 1), 1.0f), young);
    scale_count(limbs, count);
    limbs->length *= stage->width;
    float rising = lerp(YOUNG_LIMB_ANGLE, YOUNG_WHORL_ANGLE, whorled);
    limbs->angle = lerp(limbs->angle, min_f(limbs->angle, rising), young);
    limbs->radius_ratio = lerp(limbs->radius_ratio, YOUNG_SIDE_RADIUS, young);
    limbs->dieback *= square(1.0f - young);
    limbs->length_variance = lerp(limbs->length_variance, 0.12f, young * whorled);

    /* Limbs that lift are bent by so much for each metre, and must stay as upright. */
    if (limbs->gravity > 0.0f) limbs->gravity /= stage->width;
    for (uint32_t i = 1; i < species_depth(s); i++) {
        species_branches *level = &s->branches[i];
        level->length *= pow_f(stage->width, 0.85f);
        level->start *= lerp(1.0f, 0.5f, young);
        level->dieback *= 1.0f - young;
        scale_count(level, pow_f(min_f(stage->width, 1.0f), 0.4f));
    }
    s->crown.offset = lerp(s->crown.offset, max_f(s->crown.offset, OLD_BARE_TRUNK), flat * whorled);
}

float head_size(const life_stage *stage)
{
    return pow_f(min_f(stage->height / FULL_HEAD, 1.0f), 0.8f);
}

float trunk_share(const life_stage *stage)
{
    float past = stage->height - FIRST_TRUNK;
    /* The bud is never quite on the ground. */
    float bud = 0.05f * stage->height;
    return stage->height < 1.0f ? max_f(past / (1.0f - FIRST_TRUNK), bud) : stage->height;
}

/* A palm's trunk never thickens: its bud swells to full size first, and then climbs. */
static void age_head(species *s, const life_stage *stage)
{
    species_rosette *r = &s->rosette;
    species_trunk *t = &s->trunk;
    float head = head_size(stage), risen = smoothstep(FIRST_TRUNK, FULL_HEAD, stage->height);
    float share = trunk_share(stage);
    t->height *= share;
    t->radius *= head * lerp(0.35f, 1.0f, risen);
    t->buttress *= risen;
    t->buttress_height *= min_f(share / FULL_HEAD, 1.0f);
    t->surface_root_reach *= risen;
    t->curve *= min_f(share, 1.0f);
    t->curve_back *= min_f(share, 1.0f);
    t->stems = scaled_count(t->stems, head);

    r->blade_length *= head;
    r->blade_width *= head;
    r->blades = scaled_count(r->blades, lerp(0.2f, 1.0f, square(head)));
    r->spread_max = lerp(min_f(r->spread_max, max_f(r->spread_min, 50.0f)), r->spread_max, risen);
    r->droop *= lerp(0.6f, 1.0f, risen);
    r->skirt_blades = (uint32_t)round_i((float)min_u(r->skirt_blades, MAX_ORGANS) * square(risen));
    r->sheaths = (uint32_t)round_i((float)r->sheaths * risen);
    r->runners = (uint32_t)round_i((float)min_u(r->runners, MAX_STEMS) * risen);
    s->ageing.bark_youth = 0.0f; /* it has leaf scars from the start */
}

void age_rosette_plant(species *s, const life_stage *stage)
{
    species_rosette *r = &s->rosette;
    age_head(s, stage);
    /* The fork stays at the height where it formed. */
    r->fork_height /= trunk_share(stage);
    if (r->fork_height >= 1.0f) r->crowns = 1;
}

/* Each level of forks grows out in turn, and keeps its length from then on. */
void age_forks(species *s, const life_stage *stage)
{
    uint32_t depth = species_depth(s);
    float total = s->trunk.height, tips = 1.0f, stated_tips = 1.0f, trunk = s->trunk.height;
    for (uint32_t i = 0; i < depth; i++) total += s->branches[i].length;
    const species_branches *last = depth ? &s->branches[depth - 1] : NULL;
    float end_taper = last ? last->taper : s->trunk.taper;

    bool has_heads = tree_has_rosettes(s);
    float stretch = max_f(stage->height, 1.0f);
    float left = total * (has_heads ? trunk_share(stage) : stage->height);
    if (has_heads) {
        float length = s->rosette.blade_length, width = s->rosette.blade_width;
        uint32_t blades = s->rosette.blades;
        age_head(s, stage);
        /* A yucca's leaves are short, so even a seedling has them nearly full size. */
        float head = sqrtf(head_size(stage));
        s->rosette.blade_length = length * head;
        s->rosette.blade_width = width * head;
        s->rosette.blades = scaled_count(blades, head);
        s->trunk.radius *= sqrtf(stage->girth);
    } else {
        age_trunk(&s->trunk, stage);
    }
    s->trunk.height = min_f(trunk * stretch, left);
    left -= trunk * stretch;

    float *taper = &s->trunk.taper;
    for (uint32_t i = 0; i < depth; i++) {
        species_branches *level = &s->branches[i];
        float full = level->length * stretch, arms = (float)max_u(level->count, 1);
        stated_tips *= arms;
        level->present = left > SHORTEST_FORK * full;
        level->length = min_f(full, left);
        left -= full;
        if (!level->present) continue;
        tips *= arms;
        taper = &level->taper;
    }
    *taper = end_taper;
    if (!has_heads) age_foliage(s, stage, tips / stated_tips * min_f(stage->height, 1.0f));
}

/* A coarse palm's fronds are its limbs. */
static void age_fronds(species *s, const life_stage *stage)
{
    species_branches *fronds = &s->branches[0];
    float head = head_size(stage);
    age_head(s, stage);
    scale_length(fronds, head);
    scale_count(fronds, lerp(0.3f, 1.0f, square(head)));
    fronds->angle *= lerp(0.45f, 1.0f, smoothstep(FIRST_TRUNK, FULL_HEAD, stage->height));
}

void age_branches(species *s, const life_stage *stage)
{
    if (s->filling.fronds) {
        age_fronds(s, stage);
        return;
    }
    float young = stage->young, area = stage->width * lerp(stage->height, stage->width, 0.4f);
    bool is_conifer = species_leaf_shape(s) == LEAF_NEEDLE;
    float offset = min_f(s->crown.offset, is_conifer ? YOUNG_CONIFER_OFFSET : YOUNG_OFFSET);
    s->crown.offset = lerp(s->crown.offset, offset, sqrtf(young));
    s->ageing.young_shape = is_conifer ? CROWN_CONICAL : CROWN_FLAME;
    s->ageing.young = s->crown.shape == CROWN_CONICAL ? 0.0f : smoothstep(0.0f, 0.7f, young);
    s->ageing.flat = s->growth.old_flatness.value * stage->old;

    age_trunk(&s->trunk, stage);
    float wander = lerp(1.0f, YOUNG_WANDER, young) * lerp(1.0f, OLD_WANDER, stage->old);
    for (uint32_t i = 0; i < species_depth(s); i++) s->branches[i].curve_variance *= wander;
    if (s->grower->steers) {
        age_steered(s, stage, area);
    } else {
        age_recursive(s, stage);
    }
    s->filling.radius *= stage->width;
    s->filling.surface *= area;
    age_foliage(s, stage, area);
}

/* Flowers begin at growth.flowering_age, and are then as dense on the crown as in the recipe. */
static void age_flowers(species *s, const life_stage *stage, float years)
{
    float first = s->growth.flowering_age.value, own = s->growth.recipe_age.value;
    float full = min_f(FULL_FLOWERING * first, own);
    float ripe = years >= full ? 1.0f : years > first ? smoothstep(first, full, years) : 0.0f;
    float area = s->grower->crowns_trunk ? 1.0f : stage->width * stage->height;
    for (size_t i = 0; i < COUNT_OF(s->inflorescence); i++) {
        uint32_t *count = &s->inflorescence[i].count;
        *count = ripe > 0.0f ? scaled_count(*count, ripe * area) : 0;
    }
    s->rosette.spike.chance *= ripe;
}

species age_apply(const species *filled, float years)
{
    species s = *filled;
    if (years == 0.0f || !s.grower->age) return s;
    life_stage stage = life_stage_at(filled, years);
    float own = filled->trunk.radius;
    float rough = min_f(ROUGH_BARK_RADIUS / own, 1.0f);
    float smooth = min_f(SMOOTH_BARK_RADIUS / own, 0.3f);
    s.ageing.bark_youth = smoothstep(rough, smooth, stage.girth);
    s.trunk.char_height *= min_f(stage.girth, stage.height);
    s.shaping.dieback = s.growth.old_dieback.value * smoothstep(0.35f, 1.0f, stage.old);
    age_flowers(&s, &stage, years);
    s.grower->age(&s, &stage);
    return s;
}
