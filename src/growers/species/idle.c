/* When a species' keys change nothing. The wider rules come first, since a key gets only one
 * warning. */

#include "fields/idle.h"
#include "growers/registry.h"
#include "growers/species/organs_design.h"
#include "growers/species/traits.h"
#include "growers/species/tree.h"

enum { STEERED_LEVELS = 3 };

/* The facts about a species that the rules test. */
typedef struct idle_context {
    const species *species, *filled;
    const value *source;
    problems *problems;
    uint32_t depth;
    bool is_model, is_rosette, is_forked, is_steered, has_rosettes;
    bool has_leaves, has_cards; /* the latter may be of bare twigs */
    bool has_blades;            /* of a rosette, a tuft or a frond */
    bool has_fronds, has_tufts; /* which filling gave it */
    bool has_flowers, has_spines;
} idle_context;

#define FILLED_OUT                                                                                 \
    "the limbs are filled out as a palm's or a yucca's, unless leaves.enlarge_sparse is false"
#define APPLY(path, rules) WARN_OF_IDLE(t->source, path, rules, t->problems)

/* Whether the recipe is coarse enough to be filled out, were leaves.enlarge_sparse true. */
static bool needs_filling(species s)
{
    s.leaves.enlarge_sparse = true;
    species filled = filling_apply(&s);
    return filled.filling.twigs > 0.0f || filled.filling.fronds ||
           filled.rosette.present != s.rosette.present || filled.leaves.count != s.leaves.count ||
           filled.leaves.size != s.leaves.size ||
           filled.branches[0].gravity != s.branches[0].gravity;
}

/* The keys of [trunk] that act on any wood, however it was grown. */
#define BUT_ANY_WOODS                                                                              \
    "!trunk.char_* !trunk.points !trunk.gnarl !trunk.moss !trunk.lichen !trunk.hollow_* "

/* A coarse recipe's sprigs and blades are sized to the crown that it describes. */
static void warn_of_saved_form(const idle_context *t)
{
    const species *s = t->species;
    const char *why = "the skeleton gives the form";
    bool is_coarse = value_at(t->source, "leaves.size") && needs_filling(*s);
    const idle_rule rules[] = {
        {BUT_ANY_WOODS
         "!trunk.height !trunk.stems !trunk.stem_spread trunk "
         "!weber_penn.leaf* !weber_penn.leaves !weber_penn.attraction_up weber_penn "
         "rosette.crowns rosette.fork_* rosette.crown_boss rosette.runner* canopy.clump_level",
         true, why},
        {BUT_ANY_WOODS "trunk branches crown", !is_coarse, why},
    };
    APPLY("", rules);
}

static void warn_of_simulation(const idle_context *t)
{
    const bool simulates = t->species->grower->simulates && t->depth;
    const idle_rule rules[] = {
        {"simulation", !simulates, "it needs crown.growth = \"simulated\", and [branches.level1]"},
        {"!branches.level1.length* !branches.level1.angle* !branches.level1.rotation "
         "!branches.level1.curve_variance "
         "!branches.level1.gravity !branches.level1.pipe_exponent !branches.level2.angle* "
         "!branches.level2.rotation "
         "!branches.level2.curve_variance !branches.level2.gravity !branches.level3.gravity "
         "branches "
         "trunk.taper* trunk.curve trunk.curve_back trunk.segments leaves.min_level "
         "inflorescence.min_level "
         "secondary_inflorescence.min_level canopy.card_scale_by_clump  ",
         simulates, "a simulated tree finds its own"},
    };
    APPLY("", rules);
}

static void warn_of_families(const idle_context *t)
{
    const species *s = t->species;
    for (const family_row *f = own_families; f->word; f++) {
        phrase why = {0};
        phrase_add(&why, "it needs generator.family = \"%s\"", f->word);
        const idle_rule rules[] = {{f->table, f->grower != s->grower, why.text}};
        APPLY("", rules);
    }
    if (!species_has_own_form(s)) return;
    const idle_rule rules[] = {{"weber_penn rosette leaves.enlarge_sparse "
                                "canopy.card_scale_by_clump inflorescence.min_level "
                                "secondary_inflorescence.min_level growth.young_width "
                                "growth.old_width growth.old_flatness",
                                true, "its family has a form of its own"}};
    APPLY("", rules);
    if (s->grower->warn_of_idle) s->grower->warn_of_idle(s, t->source, t->problems);
}

static void warn_of_other_growers(const idle_context *t)
{
    const species *s = t->species;
    bool has_even_masses = t->depth < STEERED_LEVELS || s->branches[1].length_variance == 0.0f;
    bool has_one_clump_size =
        t->is_forked || (!t->depth && !t->is_model) || (t->is_steered && has_even_masses);
    const idle_rule rules[] = {
        {BUT_ANY_WOODS
         "!trunk.aerial_roots !trunk.stilt_* trunk branches crown rosette leaves.min_level "
         "leaves.distribution "
         "leaves.size_variance leaves.spread leaves.flatten leaves.shingle leaves.up_influence "
         "leaves.size leaves.enlarge_sparse canopy.shell canopy.crown_fill canopy.card_*",
         t->is_model && (s->leaves.count || !s->leaves.bare_twigs), "[weber_penn] replaces it"},
        {BUT_ANY_WOODS "!trunk.aerial_roots !trunk.stilt_* trunk branches crown rosette",
         t->is_model, "[weber_penn] replaces it"},
        {"leaves.count", t->is_model && s->leaves.count, "[weber_penn] replaces it"},
        {"rosette", !t->has_rosettes, "only the rosette and dichotomous families bear rosettes"},
        {"leaves textures.leaf_shape textures.leaf_card textures.leaf_length textures.leaf_width "
         "canopy.clump_level canopy.shell canopy.crown_fill canopy.card_*",
         t->has_rosettes, "[rosette] gives the foliage"},
        {"trunk.suckers", t->has_rosettes, "a rosette spreads by rosette.runners"},
        {"branches crown", t->is_rosette, "a rosette plant forks by rosette.crowns"},
        {"rosette.crowns rosette.fork_* rosette.crown_boss", t->is_forked,
         "[branches] gives the stems"},
        {"crown leaves.min_level canopy.clump_level",
         !t->depth && !t->is_model && !needs_filling(*s), "there is no [branches.level1]"},
        {"!crown.offset !crown.shape crown", !t->depth, "there is no [branches.level1]"},
        {"crown.growth crown.offset", t->is_forked, "the dichotomous family forks at its tips"},
        {"crown.rise", !t->is_steered || s->grower->simulates,
         "it needs crown.growth = \"steered\""},
        {"crown.clumping", !t->is_steered, "it needs crown.growth = \"steered\""},
        {"canopy.card_scale_by_clump", has_one_clump_size && !(t->filled->filling.twigs > 0.0f),
         "all its clumps are alike"},
    };
    APPLY("", rules);
}

/* A file's [growth] is there for an age that may be asked for later, so only an override warns. */
static void warn_of_growth(const idle_context *t)
{
    const species *s = t->species;
    const value *table = value_at(t->source, "growth");
    bool is_overridden = false;
    for (const value *v = table ? table->first : NULL; v; v = v->next)
        is_overridden |= v->overridden;
    const idle_rule rules[] = {
        {"growth.old_flatness", s->grower->simulates, "a simulated tree finds its own"},
        {"growth.flowering_age growth.old_dieback", is_overridden && !s->age.present,
         "no age is given"},
        {"age growth", !s->grower->age, "its skeleton has only one age"},
        {"growth", is_overridden && !s->age.present && !s->grower->simulates, "no age is given"},
    };
    APPLY("", rules);
}

static void warn_of_trunk(const idle_context *t)
{
    const species_trunk *trunk = &t->species->trunk;
    /* Steering takes a trunk over from where its crown begins. */
    float own_segments = (float)trunk->segments * t->species->crown.offset;

    const idle_rule rules[] = {

        {"curve_back taper_profile", t->is_steered && t->depth && own_segments <= 1.0f,
         "too little of the trunk is below crown.offset"},
        {"stem_*", trunk->stems == 1, "trunk.stems is 1"},
        {"hollow_width", trunk->hollow_height == 0.0f, "trunk.hollow_height is 0"},
        {"roots", trunk->buttress == 0.0f && trunk->surface_root_reach == 0.0f,
         "trunk.buttress is 0"},
        {"stilt_height", !trunk->stilt_roots, "trunk.stilt_roots is 0"},
        {"char_strength", trunk->char_height == 0.0f, "trunk.char_height is 0"},
        {"taper_profile", trunk->taper == 0.0f, "trunk.taper is 0"},
        {"buttress_height", trunk->buttress == 0.0f && trunk->surface_root_reach == 0.0f,
         "trunk.buttress is 0"},
    };
    APPLY("trunk", rules);
}

static void warn_of_level(const idle_context *t, uint32_t level)
{
    const species_branches *b = &t->species->branches[level - 1];
    if (t->species->grower->simulates && level <= t->depth) return;
    bool is_steered = t->is_steered && level <= STEERED_LEVELS;
    phrase path = {0}, missing = {0};
    phrase_add(&path, "branches.level%u", level);
    phrase_add(&missing, "there is no level%u", t->depth + 1);
    const idle_rule whole[] = {{path.text, level > t->depth, missing.text}};
    const idle_rule rules[] = {
        {"start dieback whorl_spacing_variance", t->is_forked,
         "the dichotomous family forks at its tips"},
        {"start", level == 1, "set crown.offset instead"},
        {"taper_profile start dieback whorl_spacing_variance", is_steered,
         "steered growth shapes this level"},
        {"rotation", is_steered && level == 2, "steered growth shapes this level"},
        {"whorl_spacing_variance", trait_whorled(b) == 0.0f, "its rotation gives no whorls"},
        {"whorl_spacing_variance", (uint64_t)b->count + b->count_variance <= trait_spokes(b),
         "its count gives one whorl"},
        {"radius_model pipe_exponent", t->has_tufts, FILLED_OUT},
        {"taper taper_profile", t->has_fronds, FILLED_OUT},
        {"pipe_exponent", b->radius_model != RADIUS_PIPE && !is_steered,
         "radius_model is not \"pipe\""},
        {"taper_profile", b->taper == 0.0f, "taper is 0"},
    };
    APPLY("", whole);
    APPLY(path.text, rules);
}

static void warn_of_rosette(const idle_context *t)
{
    const species_rosette *r = &t->species->rosette;
    const idle_rule rules[] = {
        {"fork_*", r->crowns == 1, "rosette.crowns is 1"},
        {"runner_length", !r->runners, "rosette.runners is 0"},
        {"thatch", !t->is_forked && r->crowns == 1, "the plant has no limbs"},
        {"skirt thatch", !r->skirt_blades, "rosette.skirt_blades is 0"},
        {"skirt_color", !r->skirt_blades && !r->sheaths, "rosette.skirt_blades is 0"},
        {"blade_shape", r->blade_card != BLADE_SINGLE, "rosette.blade_card is not \"single\""},
        {"stiffness", r->droop == 0.0f, "rosette.droop is 0"},
        {"spike.flowers spike.flower_length", r->spike.style != SPIKE_RACEME,
         "only a raceme has flowers"},
        {"spike.scape_*", r->spike.style == SPIKE_CONE, "a cone has no stalk"},
    };
    APPLY("rosette", rules);
}

/* Of a palm or a yucca that is filled out from its limbs. */
static void warn_of_filling(const idle_context *t)
{
    const species *s = t->species;
    bool is_palm = t->has_fronds && trait_palm_head(s) > 0.5f;
    const idle_rule rules[] = {
        {"leaves.min_level leaves.spread leaves.shingle leaves.flatten leaves.bare_twigs "
         "textures.leaf_card textures.leaf_width trunk.suckers canopy.clump_level canopy.shell "
         "canopy.crown_fill canopy.card_*",
         t->has_fronds || t->has_tufts, FILLED_OUT},
        {"leaves.size_variance leaves.up_influence", t->has_fronds, FILLED_OUT},
        {"leaves.shape textures.leaf_shape", is_palm, FILLED_OUT},
        {"crown.shape",
         t->has_fronds && trait_pinnate(s) == 1.0f && trait_whorled(s->branches) == 0.0f,
         FILLED_OUT},
        {"leaves.enlarge_sparse", s->textures.leaf_length > 0.0f,
         "textures.leaf_length gives the recipe to the letter"},
        {"leaves.enlarge_sparse", !needs_filling(*s), "the crown needs no filling out"},
    };
    APPLY("", rules);
}

static void warn_of_leaves(const idle_context *t)
{
    const species *s = t->species;
    species unmeasured = *s;
    unmeasured.textures.leaf_length = 0.0f;
    leaf_geometry geometry = t->filled->leaves.geometry;
    bool is_polygon = geometry == GEOMETRY_POLYGON, faces_out = geometry == GEOMETRY_CANOPY_CARD;
    bool is_single = is_polygon || t->filled->textures.leaf_card == LAYOUT_SINGLE;
    const value *outlined = value_at(t->source, "leaves.shape");
    const value *painted = value_at(t->source, "textures.leaf_shape");
    bool has_both = outlined && painted && !is_given_later(outlined, painted) &&
                    !is_given_later(painted, outlined);
    has_both = has_both && s->leaves.shape != s->textures.leaf_shape;
    bool is_outlined = s->leaves.geometry == GEOMETRY_POLYGON || tree_levels_draw_polygons(s) ||
                       (s->textures.leaf_shape == LEAF_POINTED &&
                        filling_kind_of(s) != FILLING_NONE && needs_filling(*s));
    const organ_painter painter = has_leaf_image(&s->textures)
                                      ? design_for_species(t->filled).prototypes[TREE_LEAF].painter
                                      : (organ_painter){0};
    bool is_whole_image = painter.from_file;
    const char *bare = "the plant has no leaves";
    const idle_rule rules[] = {
        {"!leaves.count !leaves.geometry !leaves.bare_twigs leaves canopy.shell canopy.card_*",
         !t->has_cards, bare},
        {"leaves.geometry", !s->leaves.count && !s->leaves.bare_twigs, "leaves.count is 0"},
        {"leaves.count leaves.bare_twigs",
         s->leaves.geometry == GEOMETRY_NONE && (s->leaves.count || s->leaves.bare_twigs),
         "leaves.geometry is \"none\""},
        {"leaves.shape canopy.crown_fill", !t->has_leaves, bare},
        {"!textures.leaf_resolution !textures.leaf_prompt !textures.leaf_card textures.leaf_*",
         !t->has_leaves && !t->has_blades, bare},
        {"textures.leaf_card", !t->has_cards, bare},
        {"textures.leaf_resolution",
         !t->has_cards && !t->has_flowers && !t->has_rosettes && !t->has_spines, bare},
        {"leaves.bare_twigs", s->leaves.count > 0, "it is drawn only when leaves.count is 0"},
        {"leaves.shape", has_both && !is_outlined, "textures.leaf_shape gives the painted leaf"},
        {"textures.leaf_shape", has_both && is_polygon, "leaves.shape gives a polygon's outline"},
        {"textures.leaf_shape",
         is_whole_image && !is_outlined &&
             (s->textures.leaf_length > 0.0f || !s->leaves.enlarge_sparse) && !t->is_model,
         "the image replaces the painted leaves"},
        {"textures.leaf_underside_color textures.leaf_new_growth_* textures.leaf_dead_*",
         is_whole_image, "the image is the whole card"},
        {"textures.leaf_length",
         is_whole_image && !needs_filling(unmeasured) &&
             (s->textures.leaf_length > 0.0f || s->textures.leaf_image == IMAGE_OF_SPRIG),
         "the image is the whole card"},
        {"textures.leaf_image", t->has_blades, "the image is one blade"},
        {"textures.leaf_card", is_polygon && t->has_leaves, "a polygon is one leaf"},
        {"textures.leaf_length",
         is_single && !has_leaf_image(&s->textures) && !needs_filling(unmeasured),
         "each card is one leaf"},
        {"leaves.spread leaves.shingle leaves.flatten", faces_out,
         "a canopy card faces out of the crown"},
        {"canopy.card_tilt canopy.card_max_angle canopy.card_roll canopy.card_offset", !faces_out,
         "leaves.geometry is not \"canopy_card\""},
    };
    APPLY("", rules);
}

static void warn_of_colors(const idle_context *t)
{
    const texture_recipe *maps = &t->species->textures;
    const species_rosette *r = &t->species->rosette;
    const idle_rule rules[] = {
        {"leaf_color", t->has_rosettes && r->color_base.present && r->color_tip.present,
         "rosette.color_base and color_tip replace it"},
        {"leaf_underside_color leaf_new_growth_* leaf_dead_*",
         t->has_rosettes && r->blade_card == BLADE_SINGLE, "every blade has the same picture"},
        {"leaf_new_growth_color", maps->leaf_new_growth_fraction == 0.0f,
         "leaf_new_growth_fraction is 0"},
        {"bark_transition_*", !has_upper_bark(maps),
         "there is no upper_bark_style or upper_bark_color"},
        {"leaf_dead_color", maps->leaf_dead_fraction == 0.0f, "leaf_dead_fraction is 0"},
    };
    APPLY("textures", rules);
}

static void warn_of_canopy(const idle_context *t)
{
    const species *s = t->species;
    bool thins[2] = {false, false}; /* other cards, and canopy cards */
    for (uint32_t i = 0; i < s->lod.level_count; i++) {
        const lod_level *l = &s->lod.levels[i];
        bool is_bare =
            l->crown_impostor || (l->has_leaf_geometry && l->leaf_geometry == GEOMETRY_NONE);
        if (l->leaf_reduction < 1.0f && !is_bare && !s->shaping.clip.present)
            thins[l->has_leaf_geometry && l->leaf_geometry == GEOMETRY_CANOPY_CARD] = true;
    }
    bool has_foliage = t->has_cards || t->has_blades || t->has_rosettes || t->has_spines;
    bool is_geometric = s->canopy.normals == NORMALS_GEOMETRIC;
    const idle_rule rules[] = {
        {"normal_blend clump_* up_bias ao_strength", !has_foliage && !t->has_flowers,
         "the plant has no foliage"},
        {"tint_variation hue_variation", !has_foliage, "the plant has no leaves"},
        {"normal_blend single_sided", is_geometric, "canopy.normals is \"geometric\""},
        {"single_sided", t->has_blades, "blades keep both faces"},
        {"drape", !t->has_cards || t->has_blades, "the plant has no cards of leaves"},
        {"drape", s->lod.level_count > 0, "[[lod.levels]] thins cards instead of merging them"},
        {"lod_scale_compensation", !thins[true], "no level of [[lod.levels]] thins canopy cards"},
        {"billboard_lod_compensation", !thins[false], "no level of [[lod.levels]] thins its cards"},
    };
    APPLY("canopy", rules);
}

/* Whether every stem but those of the last level has children. */
static bool has_even_tips(const idle_context *t)
{
    const species *s = t->species;
    bool is_even = !t->is_model && !t->is_rosette && !s->trunk.suckers && !s->rosette.runners &&
                   !(t->filled->filling.twigs > 0.0f);
    for (uint32_t i = 0; i < t->depth; i++) {
        const species_branches *b = &s->branches[i];
        is_even = is_even && b->count > b->count_variance && (!i || b->dieback == 0.0f);
    }
    return is_even;
}

static void warn_of_flowers(const idle_context *t, uint32_t index)
{
    const species_inflorescence *both = t->species->inflorescence, *f = &both[index];
    const species_rosette *r = &t->species->rosette;
    bool has_two = both[1].present;
    bool has_one_tip =
        t->is_rosette && r->crowns == 1 && !r->runners && t->species->trunk.stems == 1;
    const idle_rule rules[] = {
        {"!count *", !f->count, "count is 0"},
        {"single", f->kind != BLOOM_BLOSSOM && f->kind != BLOOM_BERRY,
         "only a cluster and berries come in bunches"},
        {"flower_size", flower_is_single(f), "length gives the size of a single one"},
        {"width", flower_is_single(f) && f->kind == BLOOM_BLOSSOM, "a single flower is round"},
        {"petals", f->kind != BLOOM_BLOSSOM, "only a cluster has petals"},
        {"flower_size", f->kind == BLOOM_SPIKE || f->kind == BLOOM_NUT,
         "length and width give its size"},
        {"aged_color", f->aged_fraction == 0.0f, "aged_fraction is 0"},
        {"color color_tip", f->aged_fraction == 1.0f, "all have aged"},
        {"separate_material", has_two, "two sorts always have materials of their own"},
        {"roughness", !f->separate_material && !has_two, "separate_material is false"},
        {"min_level", has_one_tip || (!t->depth && !t->is_model && !t->is_rosette),
         "the plant has no branches"},
        {"min_level", f->placement == PLACE_ENDPOINT && has_even_tips(t),
         "every tip is on the last level"},
        {"start", has_one_tip, "the plant has one crown"},
    };
    APPLY(index ? "secondary_inflorescence" : "inflorescence", rules);
}

static void warn_of_model_level(const idle_context *t, uint32_t n)
{
    const weber_penn_model *m = &t->species->weber_penn;
    const weber_penn_level *l = &m->level[n];
    bool places_leaves = m->leaves != 0.0f && n == m->levels;
    phrase path = {0};
    phrase_add(&path, "weber_penn.level%u", n);
    const idle_rule rules[] = {
        {"!down_angle* !rotate* *", n >= m->levels, "there are not so many levels"},
        {"*", n >= m->levels && !places_leaves, "there are not so many levels"},
        {"split_angle*", l->seg_splits == 0.0f && !l->base_splits, "seg_splits is 0"},
    };
    APPLY(path.text, rules);
}

static void warn_of_model(const idle_context *t)
{
    const weber_penn_model *m = &t->species->weber_penn;
    bool has_envelope =
        m->prune_ratio > 0.0f || m->shape == SHAPE_ENVELOPE || m->leaf_distrib == SHAPE_ENVELOPE;
    const idle_rule rules[] = {
        {"lobe_depth", !m->lobes, "lobes is 0"},
        {"prune_width* prune_power*", !has_envelope, "prune_ratio is 0"},
        {"leaf_*", m->leaves == 0.0f, "leaves is 0"},

        {"attraction_up", m->levels <= 2 && m->attraction_up >= 0.0f, "it acts from level 2"},
    };
    APPLY("weber_penn", rules);
    /* Not a rule, or the workbench would hide each of the two until the other was set. */
    const value *lobes = value_at(t->source, "weber_penn.lobes");
    if (m->lobes && m->lobe_depth == 0.0f && (lobes->overridden || !t->problems->lists_every_key))
        WARN(t->problems, lobes, "weber_penn.lobes", "needs a lobe_depth above 0");
    for (uint32_t n = 0; n < WEBER_PENN_LEVEL_TABLES; n++) warn_of_model_level(t, n);
}

void tree_warn_of_idle(const species *s, const value *source, problems *p)
{
    species filled = filling_apply(s);
    idle_context t = {s, &filled, source, p, .depth = species_depth(s)};
    t.is_model = s->grower->is_whole_model;
    t.is_rosette = s->grower->crowns_trunk;
    t.is_forked = s->grower->forks;
    t.is_steered = s->grower->steers;
    t.has_rosettes = tree_has_rosettes(s);
    bool is_drawn = !t.has_rosettes && s->leaves.geometry != GEOMETRY_NONE;
    t.has_leaves = is_drawn && s->leaves.count && (!t.is_model || s->weber_penn.leaves != 0.0f);
    t.has_cards = t.has_leaves || (is_drawn && !s->leaves.count && s->leaves.bare_twigs);
    t.has_fronds = filled.filling.fronds;
    t.has_tufts = filled.rosette.present && !s->rosette.present;
    t.has_blades = (filled.filling.fronds || tree_has_rosettes(&filled)) && filled.rosette.blades;
    t.has_blades |= s->grower->has_blades;
    t.has_spines =
        species_has_own_form(s) && design_for_species(&filled).prototypes[TREE_SPINE].name;
    for (size_t i = 0; i < COUNT_OF(s->inflorescence); i++)
        t.has_flowers |= s->inflorescence[i].present && s->inflorescence[i].count;

    if (*s->skeleton) warn_of_saved_form(&t);

    /* When an override chooses another grower, warn of the text's keys that this one ignores. */
    struct rereading *others = p->rereading;
    const value *family = value_at(source, "generator.family");
    const value *way = value_at(source, "crown.growth");
    if ((family && family->overridden) || (way && way->overridden)) p->rereading = NULL;
    warn_of_simulation(&t);
    warn_of_families(&t);
    if (!species_has_own_form(s)) warn_of_other_growers(&t);
    for (uint32_t level = 1; !species_has_own_form(s) && level <= MAX_BRANCH_LEVELS; level++)
        warn_of_level(&t, level);
    p->rereading = others;
    warn_of_growth(&t);
    warn_of_trunk(&t);
    warn_of_rosette(&t);
    warn_of_filling(&t);
    warn_of_leaves(&t);
    textures_warn_of_idle(&s->textures, source, p);
    warn_of_colors(&t);
    warn_of_canopy(&t);
    for (uint32_t i = 0; i < COUNT_OF(s->inflorescence); i++) warn_of_flowers(&t, i);
    if (t.is_model) warn_of_model(&t);
}
