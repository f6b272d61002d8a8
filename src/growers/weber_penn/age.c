/* The model at another age. Its lengths are all shares of its scale, but for the leaves', so a
 * smaller tree must have fewer branches and leaves to keep the same density. */
#include "growers/species/age.h"

#include "growers/weber_penn/parts.h"
#include "growers/weber_penn/weber_penn.h"

#define YOUNG_BASE_SIZE 0.15f
#define YOUNG_WANDER 0.4f
#define OLD_WANDER 1.3f
#define YOUNG_FLARE 0.2f
#define FEWEST_LEAVES 14.0f
#define SEEDLING_SPREAD 0.35f /* of a palm's fronds, against the recipe's */
#define LIMB_THINNING 0.7f    /* a power: limbs are thinned less than twigs */

enum { FEWEST_BRANCHES = 3 };

static void age_palm(species *s, const life_stage *stage)
{
    weber_penn_model *m = &s->weber_penn;
    float head = head_size(stage), trunk = trunk_share(stage);
    m->scale *= trunk;
    m->scale_v *= trunk;
    m->ratio *= square(head) / trunk;
    m->level[0].curve *= min_f(trunk, 1.0f);
    m->level[0].curve_back *= min_f(trunk, 1.0f);
    m->level[1].length *= head / trunk;
    m->level[1].length_v *= head / trunk;
    m->level[1].branches = scaled_count(m->level[1].branches, head_leaves(stage));
    m->level[1].down_angle *= lerp(SEEDLING_SPREAD, 1.0f, head_openness(stage));
    m->level[1].down_angle_v *= lerp(SEEDLING_SPREAD, 1.0f, head_openness(stage));
    m->leaf_scale *= head;
    s->ageing.bark_youth = 0.0f;
}

/* A sapling has one leader. */
static void age_habit(weber_penn_model *m, const life_stage *stage)
{
    float adult = 1.0f - smoothstep(0.2f, 0.8f, stage->young);
    float wander = lerp(1.0f, YOUNG_WANDER, stage->young) * lerp(1.0f, OLD_WANDER, stage->old);
    m->base_size = lerp(m->base_size, min_f(m->base_size, YOUNG_BASE_SIZE), stage->young);
    m->flare *= lerp(1.0f, YOUNG_FLARE, stage->young);
    m->level[0].base_splits = (uint32_t)round_i((float)m->level[0].base_splits * adult);
    for (uint32_t i = 0; i < WEBER_PENN_LEVEL_TABLES; i++) {
        m->level[i].seg_splits *= adult;
        if (m->level[i].curve_v > 0.0f) m->level[i].curve_v *= wander;
    }
}

void weber_penn_age(species *s, const life_stage *stage)
{
    weber_penn_model *m = &s->weber_penn;
    if (weber_penn_is_palm(m)) {
        age_palm(s, stage);
        return;
    }
    float leaves = (float)weber_penn_estimate(m).max_leaves;
    float area = stage->area, narrowing = stage->width / stage->height;
    float leaf = leaf_at_stage(stage, m->leaf_scale, s->leaves.shape) / m->leaf_scale;
    m->scale *= stage->height;
    m->scale_v *= stage->height;
    m->ratio *= stage->girth / stage->height;
    m->level[1].length *= narrowing;
    m->level[1].length_v *= narrowing;
    m->prune_width *= narrowing;
    m->leaf_scale *= leaf;
    age_habit(m, stage);

    /* Each level takes an equal part in the thinning, and the leaves make up the rest. */
    float each = pow_f(min_f(area, 1.0f), 1.0f / (float)max_u(m->levels, 2));
    for (uint32_t i = 1; i < WEBER_PENN_LEVEL_TABLES; i++) {
        float factor = i == 1 ? pow_f(each, LIMB_THINNING) : each;
        m->level[i].branches = max_u(scaled_count(m->level[i].branches, factor),
                                     min_u(m->level[i].branches, FEWEST_BRANCHES));
    }
    float now = (float)weber_penn_estimate(m).max_leaves;
    float wanted = leaves * area * cover_at_stage(stage, s->leaves.shape) / square(leaf);
    wanted = clamp_f(wanted, min_f(FEWEST_LEAVES, leaves), leaves);
    if (m->leaves > 0.0f && now > 0.0f) m->leaves *= wanted / now;
    s->leaves.size *= min_f(stage->height, 1.0f);
}
