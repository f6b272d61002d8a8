/* A species with [weber_penn]: its defaults, its checks and its growth. */
#include "growers/species/grower.h"
#include "fields/idle.h"
#include "growers/weber_penn/weber_penn.h"

static leaf_shape leaf_shape_for(const weber_penn_model *model)
{
    const float very_narrow = 0.12f, narrow = 0.3f, round = 0.8f; /* width over length */
    const float longest_needle = 0.3f;                            /* metres */
    if (model->leaf_scale_x <= very_narrow) {
        return model->leaf_scale > longest_needle ? LEAF_DAGGER : LEAF_NEEDLE;
    }
    if (model->leaf_scale_x <= narrow) return LEAF_WILLOW;
    return model->leaf_scale_x < round ? LEAF_POINTED : LEAF_OVAL;
}

/* The model places single leaves, so that is what cards show unless the recipe says otherwise. */
static void default_to_single_leaves(species *s, const value *source)
{
    if (!value_at(source, "leaves.geometry")) s->leaves.geometry = GEOMETRY_BILLBOARD;
    if (!value_at(source, "textures.leaf_card")) s->textures.leaf_card = LAYOUT_SINGLE;
    if (!value_at(source, "leaves.shape") && !value_at(source, "textures.leaf_shape"))
        s->leaves.shape = s->textures.leaf_shape = leaf_shape_for(&s->weber_penn);
}

/* The model says nothing of colour. A plant as thin as straw is a herb, with no bark to speak of.
 */
static void default_colors(species *s, const value *source)
{
    const float thickest_straw = 0.004f; /* metres of radius */
    const vec3 leaf = {0.38f, 0.49f, 0.24f}, bark = {0.47f, 0.42f, 0.36f},
               straw = {0.4f, 0.5f, 0.26f};
    const weber_penn_model *model = &s->weber_penn;
    bool herb = model->scale * model->level[0].length * model->ratio <= thickest_straw;
    if (herb && !value_at(source, "textures.bark_style")) s->textures.bark_style = BARK_SMOOTH;
    if (!value_at(source, "textures.bark_color")) s->textures.bark_color = herb ? straw : bark;
    if (!value_at(source, "textures.leaf_color")) s->textures.leaf_color = leaf;
}

static void check_model(const weber_penn_model *model, const value *source, problems *p)
{
    const value *trunk = value_member(source, "level0");
    if (!model->level[0].branches) {
        FAULT(p, value_member(trunk, "branches"), "weber_penn.level0.branches",
              "must be at least 1");
    }
    if (model->level[0].length == 0.0f) {
        FAULT(p, value_member(trunk, "length"), "weber_penn.level0.length",
              "must be positive and finite");
    }
    for (uint32_t i = 0; i < min_u(model->levels, WEBER_PENN_LEVEL_TABLES); i++) {
        if (model->level[i].seg_splits == 0.0f || model->level[i].split_angle > 0.0f) continue;
        phrase key = {0};
        phrase_add(&key, "level%u", i);
        const value *level = value_member(source, key.text);
        if (was_rejected(level, "split_angle")) continue;
        FAULT(p, value_member(level, "seg_splits"),
              path_to_member(path_to_member("weber_penn", key.text).text, "seg_splits").text,
              "forks need a split angle above 0");
    }
    if (model->levels == 1 && model->leaves != 0.0f) {
        WARN(p, value_member(source, "leaves"), "weber_penn.leaves",
             "has no effect with one level: trunks bear no leaves");
    }
}

static void finish(species *s, const value *source, problems *p)
{
    const idle_rule rules[] = {
        {"generator.family", s->family != FAMILY_WEBER_PENN, "[weber_penn] replaces it"}};
    WARN_OF_IDLE(source, "", rules, p);
    s->family = FAMILY_WEBER_PENN;
    s->rosette.present = false;
    default_to_single_leaves(s, source);
    default_colors(s, source);
    check_model(&s->weber_penn, value_member(source, "weber_penn"), p);
}

static bool claims(const species *s)
{
    return s->weber_penn.present;
}

static stem_bounds bound(const species *s)
{
    midori_estimate most = weber_penn_estimate(&s->weber_penn);
    return (stem_bounds){.stems = most.max_stems, .leaves = most.max_leaves};
}

/* The whole Weber-Penn model places its own leaves, but flowers and twigs need spans. */
static bool grow_whole_model(grower *g)
{
    const species *s = g->species;
    bool leafy = s->leaves.geometry != GEOMETRY_NONE && s->leaves.count;
    if (!weber_penn_grow(g->plant, &s->weber_penn, leafy, g->seed)) return false;

    uint8_t deepest = 0;
    for (uint32_t i = 0; i < g->plant->stem_count; i++) {
        deepest = (uint8_t)max_u(deepest, g->plant->stems[i].level);
    }
    for (uint32_t i = 0; i < g->plant->stem_count; i++) {
        uint8_t level = g->plant->stems[i].level;
        stem_span whole = {
            i,     plant_foot(g->plant, i)->distance, plant_tip(g->plant, i)->distance, 1.0f,
            level, .is_tip = level == deepest};
        if (!grower_add_span(g, whole)) return false;
    }
    return true;
}

const tree_grower weber_penn_grower = {
    claims, finish, bound, grow_whole_model, .is_whole_model = true, .age = weber_penn_age};
