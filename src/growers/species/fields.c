/* The field table of a species file. Words are in the order of their enums in species.h. */
#include "fields/rows.h"
#include "growers/species/species.h"
#include "recipe/tables.h"

#define STEM_LEVEL BETWEEN(0, MAX_BRANCH_LEVELS), .too_high = "out of supported range"

// clang-format off

/* ---- Descriptions ---- */

#define FAMILY_WORD(word, table, help) #word,
static const char *const family_words[] = {
    "weber_penn", "dichotomous", "rosette", "custom", FAMILIES(FAMILY_WORD) NULL};
static const char *const platform_words[] = {
    "modern_pc", "mobile", "switch", "quest", "web", "universal", NULL};

#define OWNER species
static const field name_rows[] = {
    TEXT(name, "Names the scene, its nodes and the maps.", .required = true),
    TEXT(scientific, "Scientific name."),
    TEXT(latin, "Shown instead of `scientific` when set."),
    TEXT(biome, "Where it grows; a label."),
    LIST(tags, tag_count, text_item, "Labels for catalogues."),
    END,
};

static const field generator_rows[] = {
    WORD(family, FAMILY_WEBER_PENN, family_words,
         "Branches along stems, forks at their tips, or blades atop a trunk. `custom` warns and grows "
         "as `weber_penn`. The rest have [a form and a table of their own](families.md)."),
    TEXT(notes, "Free text."),
    END,
};

static const field platform_rows[] = {
    WORD(target, 0, platform_words, "A label; `[lod]` sets the budgets."),
    END,
};
#undef OWNER

#define OWNER species_materials
static const field material_rows[] = {
    TEXT(bark, "Label for the bark."),
    TEXT(foliage, "Label for the foliage."),
    TEXT(notes, "Free text."),
    END,
};
#undef OWNER

#define OWNER species_control
#define SLIDER FINITE(1e30)
static const field control_rows[] = {
    TEXT(key, "Identifies the slider."),
    TEXT(label, "Shown beside it."),
    TEXT(parameter, "Path of the key that it sets."),
    NUMBER(min, 0, SLIDER, "Its lowest value.", GIVEN(has_min)),
    NUMBER(max, 0, SLIDER, "Its highest value.", GIVEN(has_max)),
    NUMBER(step, 0, SLIDER, "Its step.", GIVEN(has_step)),
    END,
};
static const field control_item = {.members = control_rows};
#undef OWNER

#define OWNER species_control_group
static const field control_group_rows[] = {
    TEXT(key, "Identifies the group."),
    TEXT(label, "Its heading."),
    LIST(controls, control_count, control_item, "The sliders of a group."),
    END,
};
static const field control_group_item = {.members = control_group_rows};
#undef OWNER

/* ---- Age ---- */

#define YEARS POSITIVE(MIDORI_MAX_AGE), .unit = "years"
#define OWNER species_growth
static const field growth_rows[] = {
    FREE("recipe_age", recipe_age, FIELD_NUMBER, YEARS, "The age of the plant that the rest of the recipe describes.",
         .derived = "by the trunk's size"),
    FREE("lifespan", lifespan, FIELD_NUMBER, YEARS, "The age at which it is fully ancient.",
         .derived = "3.5 times `recipe_age`"),
    FREE("rate", rate, FIELD_NUMBER, POSITIVE(MAX_GROWTH_RATE), "Higher values reach full height sooner. Height follows (1 - e^(-rate × age))^shape.", .derived = "2.4 over `recipe_age`"),
    NUMBER(shape, 1.25, BETWEEN(0.5, 4), "Above 1, a seedling starts slowly."),
    FREE("flowering_age", flowering_age, FIELD_NUMBER, NON_NEGATIVE(MIDORI_MAX_AGE),
         "Flowers, fruit and cones begin at this age, and are full at twice it or at `recipe_age`.",
         .unit = "years", .derived = "0.3 times `recipe_age`"),
    FREE("young_width", young_width, FIELD_NUMBER, BETWEEN(0.1, 4),
         "How wide a seedling is for its height, compared with the mature tree.", .derived = "by the crown's width"),
    NUMBER(old_width, 1, BETWEEN(0.25, 4), "Multiplies the width of an ancient's crown."),
    FREE("old_flatness", old_flatness, FIELD_NUMBER, SHARE, "How flat an ancient's top is, and how open its crown.",
         .derived = "0.5; 0.15 for a cone"),
    FREE("old_dieback", old_dieback, FIELD_NUMBER, SHARE, "How far an ancient's crown has died from the top; 1 takes 60% of its foliage.",
         .derived = "0.5; 0.2 for a cone, and 0 for a palm"),
    END,
};
#undef OWNER

/* ---- Skeleton ---- */

static const char *const taper_words[] = {"linear", "smooth", "exponential", "compound", NULL};
static const char *const radius_model_words[] = {"ratio", "pipe", NULL};
static const char *const crown_shape_words[] = {
    "spherical", "conical", "hemispherical", "flame", "columnar", NULL};
static const char *const growth_words[] = {"recursive", "steered", "simulated", NULL};

#define OWNER species_trunk
static const field trunk_rows[] = {
    NUMBER(height, 8, LENGTH, "Length of the trunk."),
    NUMBER(height_variance, 0, SHARE, "Share by which the height varies either way."),
    NUMBER(radius, 0.45, LENGTH, "Radius at the ground."),
    NUMBER(taper, 0.75, FACTOR_OR_ZERO, "Share of the radius that is lost by the tip. Over 1 counts as 1."),
    WORD(taper_profile, TAPER_LINEAR, taper_words, "How the radius falls along the trunk."),
    NUMBER(curve, 0, ANGLE, "Total bend."),
    NUMBER(curve_variance, 0, ANGLE, "Random bend."),
    NUMBER(curve_back, 0, ANGLE, "Reverse bend of the upper half."),
    COUNT(segments, 8, SEGMENTS, "Number of straight pieces. More give smoother bends."),
    NUMBER(buttress, 1, BETWEEN(0, 3), "Flare and buttress roots at the foot; 0 is a plain column."),
    NUMBER(buttress_height, 0, LENGTH_OR_ZERO, "How high the flare reaches; 0 is automatic."),
    NUMBER(surface_root_reach, 0, LENGTH_OR_ZERO, "How far the roots spread; 0 is automatic."),
    FREE("roots", roots, FIELD_COUNT, BETWEEN(0, 16), "Roots that run out from each trunk's foot. With 0 the foot only has grooves.",
         .derived = "7; 0 on a palm or a yucca"),
    COUNT(aerial_roots, 0, BETWEEN(0, 400), "Roots that hang from the limbs. Some reach the ground, and prop them."),
    COUNT(stilt_roots, 0, BETWEEN(0, 100), "Roots that arch from the trunk into the ground, as a mangrove's do."),
    NUMBER(stilt_height, 1.5, LENGTH, "Height of the highest stilt root."),
    NUMBER(hollow_height, 0, LENGTH_OR_ZERO, "Height of a cavity in the foot, which faces +Z."),
    NUMBER(hollow_width, 1.15, BETWEEN(0.2, 2.4), "Width of the hollow, as an angle around the trunk.", .unit = "radians"),
    NUMBER(gnarl, 0.5, BETWEEN(0, 2), "How uneven and knotty the wood is; 0 is round and clean."),
    NUMBER(moss, 0, SHARE, "Moss on top of the limbs, and low on the trunk's shaded side."),
    NUMBER(lichen, 0, SHARE, "Pale drifts of lichen along the trunk and limbs."),
    NUMBER(char_height, 0, LENGTH_OR_ZERO, "Height to which fire has blackened the bark."),
    NUMBER(char_strength, 0.85, SHARE, "How black the burnt bark is."),
    COUNT(stems, 1, BETWEEN(1, MAX_TRUNKS), "Number of trunks."),
    NUMBER(stem_spread, 20, DEGREES(0, 75), "Outward lean of several trunks."),
    NUMBER(stem_offset, 0.16, LENGTH_OR_ZERO, "Distance of several trunks' feet from the centre."),
    NUMBER(stem_height_variation, 0.25, BETWEEN(0, 0.7), "Share by which some of several trunks are shorter."),
    COUNT(suckers, 0, BETWEEN(0, 200), "Leafy young rods from the foot, as on a shrub."),
    DRAWN_TRUNK_ROW(drawn.points, drawn.point_count),
    END,
};
#undef OWNER

#define OWNER species_branches
static const field branch_rows[] = {
    COUNT(count, 5, ANY_COUNT, "Branches on each parent."),
    COUNT(count_variance, 0, ANY_COUNT, "Number by which the count varies either way."),
    NUMBER(length, 3, LENGTH, "Length, before the crown's shape scales it."),
    NUMBER(length_variance, 0, SHARE, "Share by which the length varies either way."),
    NUMBER(start, 0.18, SHARE, "Share of the parent, from its foot, that has no branches. Level 1 uses `crown.offset` instead."),
    NUMBER(radius_ratio, 0.5, FACTOR, "Radius at the joint, as a share of the parent's."),
    WORD(radius_model, RADIUS_RATIO, radius_model_words,
         "With `pipe`, branches are also thinner where more of them share a parent."),
    NUMBER(pipe_exponent, 2, FACTOR, "Higher values give thicker branches in the `pipe` model. It is kept within 1 to 4."),
    NUMBER(taper, 0.7, FACTOR_OR_ZERO, "Share of the radius that is lost by the tip. Over 1 counts as 1."),
    WORD(taper_profile, TAPER_COMPOUND, taper_words, "How the radius falls along the branch."),
    NUMBER(angle, 45, ANGLE, "Tilt away from the parent."),
    NUMBER(angle_variance, 0, ANGLE, "Random tilt, either way."),
    NUMBER(rotation, 137.5, ANGLE,
           "Turn around the parent from one branch to the next. A third to a tenth of 360 gives whorls, which are rings of branches."),
    NUMBER(dieback, 0, SHARE,
           "Share of side branches that have died back to bare stubs, mostly the lowest."),
    NUMBER(gravity, 0, BETWEEN(-1, 1), "Negative droops and positive lifts; it begins to weep at -0.4, and does fully at -0.6."),
    NUMBER(curve, 0, ANGLE, "Total bend; positive arches outward and down."),
    NUMBER(curve_variance, 0, ANGLE, "Random bend."),
    COUNT(segments, 4, SEGMENTS, "Number of straight pieces. More give smoother bends."),
    NUMBER(tip_upturn, 0, ANGLE, "Upward bend of the outer half."),
    NUMBER(whorl_spacing_variance, 0, SHARE, "Unevenness of the gaps between whorls."),
    END,
};
#undef OWNER

#define OWNER species
#define BRANCH_LEVEL(name, index) OPTIONAL_TABLE(name, branches[index], branch_rows, \
    "One level of branches; level 1 grows on the trunk.")
static const field branch_level_rows[] = {
    BRANCH_LEVEL("level1", 0),
    BRANCH_LEVEL("level2", 1),
    BRANCH_LEVEL("level3", 2),
    BRANCH_LEVEL("level4", 3),
    END,
};
#undef OWNER

#define OWNER species_crown
static const field crown_rows[] = {
    WORD(shape, CROWN_SPHERICAL, crown_shape_words, "Outline that the limbs fill."),
    WORD(growth, GROWTH_RECURSIVE, growth_words,
         "`steered`: limbs fork toward masses of foliage spread over the crown's shape. On levels "
         "1 to 3, lengths and counts then describe crown, masses and twigs, and `taper_profile`, "
         "`start`, `dieback`, `whorl_spacing_variance` and level 2's `rotation` are unused. "
         "`simulated`: [buds compete for light](simulation.md), year by year."),
    NUMBER(offset, 0.35, SHARE, "Share of the trunk that is bare below the crown."),
    NUMBER(rise, 0, BETWEEN(0, 0.9), "With steered growth, how far down the bare trunk the limbs start to fan out, as under an umbrella."),
    NUMBER(density, 1, FACTOR, "Multiplies the length of the limbs."),
    NUMBER(width_ratio, 1, FACTOR, "Multiplies the length of the limbs, and so the crown's width."),
    NUMBER(clumping, 0, BETWEEN(0, 0.8),
           "With steered or simulated growth, how far each limb's masses draw together, leaving sky between."),
    END,
};
#undef OWNER

#define OWNER species_simulation
static const field simulation_rows[] = {
    NUMBER(leader, 0.2, SHARE, "With 0 the trunk divides where the crown begins, and with 1 it runs to the top."),
    NUMBER(shade_tolerance, 0.5, SHARE, "How little light a branch can live on. Low gives an open crown on long, bare limbs."),
    NUMBER(sprouting, 0.5, SHARE, "The chance that a side bud grows."),
    NUMBER(light_seeking, 0.3, SHARE, "How far shoots turn toward the light."),
    NUMBER(shoot_length, 0.034, BETWEEN(0.02, 0.15), "Length of a shoot, as a share of `trunk.height`. Shorter ones give finer branching, and take longer."),
    END,
};
#undef OWNER

/* ---- Leaves, flowers and fruit ---- */

static const char *const distribution_words[] = {"both", "endpoint", "along_branch", "whorl", NULL};

#define OWNER species_leaves
static const field leaf_rows[] = {
    COUNT(count, 2000, ANY_COUNT, "Leaves or sprigs on the whole plant; 0 is bare."),
    COUNT(min_level, 2, STEM_LEVEL, "Stems of this level and deeper bear leaves; 0 is the trunk."),
    NUMBER(size, 0.12, LENGTH, "Length of a leaf or card."),
    NUMBER(size_variance, 0, SHARE, "Share by which the size varies either way."),
    WORD(distribution, LEAVES_BOTH, distribution_words,
         "At the tips, along the stems, both, or in a collar behind each tip."),
    WORD(geometry, GEOMETRY_CROSS_BILLBOARD, leaf_geometry_words,
         "What the finest level draws. `polygon` is opaque and needs no alpha test."),
    WORD(shape, LEAF_POINTED, leaf_shape_words, "Outline of a `polygon` leaf, and of a painted one unless the file also has `textures.leaf_shape`.", .derived = "`textures.leaf_shape`",
         .aliases = leaf_shape_aliases),
    NUMBER(up_influence, 0, BETWEEN(-1, 1), "How far leaves point up, or down if negative."),
    NUMBER(spread, 50, DEGREES(0, 180), "Angle between a leaf and its stem."),
    NUMBER(shingle, 0.5, SHARE,
           "How far leaves lie flat against the crown's sides, like roof tiles, so that fewer are seen edge-on."),
    NUMBER(flatten, 0.3, SHARE, "How far leaves turn flat to the sky."),
    BOOL(enlarge_sparse, true, "Fills out a crown that would be sparse, by adding twigs and taking a small `size` as one leaf's length. This may override `count` and `geometry`. Setting `textures.leaf_length` turns it off."),
    COUNT(bare_twigs, 0, ANY_COUNT, "Cards of fine twigs, drawn when `count` is 0."),
    END,
};
#undef OWNER

static const char *const organ_words[] = {"spike", "nut", "cluster", "berries", "wands", NULL};
static const char *const placement_words[] = {"endpoint", "along_branch", NULL};
static const char *const orientation_words[] = {"up", "branch", "hang", NULL};

#define OWNER species_inflorescence
static const field inflorescence_rows[] = {
    WORD(kind, BLOOM_SPIKE, organ_words, "A cone or catkin, a nut, blossom, berries, or thin stalks with flowering tips."),
    COUNT(count, 40, ANY_COUNT, "Number on the whole plant."),
    COUNT(min_level, 2, STEM_LEVEL, "Stems of this level and deeper bear them."),
    NUMBER(start, 0, BETWEEN(0, 0.95), "Share of the plant's height below which none grow."),
    WORD(placement, PLACE_ENDPOINT, placement_words, "At the tips, or along the stems."),
    WORD(orientation, ORIENT_UP, orientation_words, "Upright, along the branch, or hanging."),
    NUMBER(length, 0.2, LENGTH, "Length of one."),
    NUMBER(width, 0.08, LENGTH, "Width of one."),
    NUMBER(size_variance, 0, SHARE, "Share by which length and width vary either way."),
    BOOL(single, false, "Each is one large flower or fruit, such as a rose or an apple, and not a `cluster` or bunch of `berries`."),
    FREE("flower_size", flower_size, FIELD_NUMBER, LENGTH, "Size of each flower or fruit of a `cluster` or of `berries`, or of each head of `wands`.",
         .derived = "by `length` and `width`"),
    COUNT(petals, BLOSSOM_PETALS, BETWEEN(BLOSSOM_PETALS, MAX_BLOSSOM_PETALS), "Petals in each flower of a `cluster`. Many make it double, as a rose is."),
    NUMBER(offset, 0, FINITE(MAX_METRES), "Shift along its own axis.", .unit = "m"),
    COLOR(color, 0.86f, 0.72f, 0.2f, "Colour when fresh."),
    OPTIONAL_COLOR(color_tip, "Colour at the tip, where that differs."),
    NUMBER(aged_fraction, 0, SHARE, "Share that have aged."),
    COLOR(aged_color, 0.36f, 0.31f, 0.27f, "Colour when aged."),
    BOOL(separate_material, false, "Draw them with the `organ` material, not the leaves'."),
    NUMBER(roughness, 0.7, SHARE, "Roughness of the `organ` material."),
    END,
};
#undef OWNER

/* ---- Rosettes ---- */

static const char *const spike_words[] = {"cylinder", "cone", "raceme", NULL};
static const char *const blade_words[] = {"tuft", "single", "pinnate", NULL};

#define OWNER species_spike
static const field spike_rows[] = {
    COUNT(count, 1, BETWEEN(1, 64), "Spikes that each crown may bear."),
    NUMBER(chance, 1, SHARE, "Chance that each one grows."),
    WORD(style, SPIKE_CYLINDER, spike_words,
         "A head on a stalk, a stalkless cone, or a one-sided fan of flowers."),
    COUNT(flowers, 0, ANY_COUNT, "Flowers in a `raceme`."),
    NUMBER(flower_length, 0.08, LENGTH, "Length of each flower in a `raceme`."),
    NUMBER(scape_length, 0.9, LENGTH_OR_ZERO, "Length of the stalk."),
    NUMBER(scape_radius, 0.012, LENGTH, "Radius of the stalk."),
    NUMBER(length, 1.2, LENGTH, "Length of the head."),
    NUMBER(radius, 0.025, LENGTH, "Radius of the head."),
    NUMBER(lean, 8, ANGLE, "Lean from upright."),
    COLOR(color, 0.36f, 0.26f, 0.15f, "Colour of the head."),
    COLOR(tip_color, 0.9f, 0.86f, 0.68f, "Colour of the head's tip."),
    COLOR(scape_color, 0.4f, 0.32f, 0.18f, "Colour of the stalk."),
    END,
};
#undef OWNER

#define OWNER species_rosette
static const field rosette_rows[] = {
    COUNT(crowns, 1, BETWEEN(1, 12), "Heads that the trunk forks into."),
    NUMBER(fork_height, 0.55, SHARE, "Share of the trunk below the fork."),
    NUMBER(fork_angle, 32, ANGLE, "Lean of the arms, before they turn upward."),
    COUNT(blades, 240, ANY_COUNT, "Living blades or fronds in each crown."),
    NUMBER(spread_min, 5, DEGREES(0, 180), "Angle of the youngest blade from the stem."),
    NUMBER(spread_max, 120, DEGREES(0, 180), "Angle of the oldest blade from the stem; at least `spread_min`."),
    NUMBER(blade_length, 1, LENGTH, "Length of a grown blade."),
    NUMBER(blade_length_variance, 0.15, SHARE, "Share by which a blade's length varies either way."),
    NUMBER(blade_width, 0.03, LENGTH, "Width of a blade."),
    NUMBER(droop, 0.35, FACTOR_OR_ZERO, "How far blades arch down."),
    NUMBER(stiffness, 0.7, SHARE, "How much blades resist drooping."),
    NUMBER(keel, 0.2, BETWEEN(-1, 1), "Depth of the fold along a blade; negative hangs its sides."),
    WORD(blade_card, BLADE_TUFT, blade_words, "Needles, one leaf, or a feathered frond."),
    WORD(blade_shape, LEAF_DAGGER, leaf_shape_words, "Outline of a `single` blade, such as `sword`, `banana`, `fern` or `fan`.", .aliases = leaf_shape_aliases),
    OPTIONAL_COLOR(color_base, "Colour at a blade's base."),
    OPTIONAL_COLOR(color_tip, "Colour at a blade's tip."),
    COUNT(skirt_blades, 0, ANY_COUNT, "Dead blades that hang below each crown."),
    COLOR(skirt_color, 0.4f, 0.31f, 0.2f, "Colour of the dead blades."),
    NUMBER(skirt, 0, SHARE, "Share of the stem, from the top, that dead blades cover."),
    NUMBER(thatch, 0, BETWEEN(0, 200), "More dead blades, which lie down the limbs below the skirts.", .unit = "per m"),
    COUNT(sheaths, 0, BETWEEN(0, 200), "Bases of old fronds that clasp the stem under the crown, in `skirt_color`."),
    NUMBER(crown_boss, 0, BETWEEN(0, 1.5), "Swelling of the stem below the crown."),
    COUNT(runners, 0, ANY_COUNT, "Shoots along the ground, each with a small tuft."),
    NUMBER(runner_length, 1.2, LENGTH, "Length of the runners."),
    OPTIONAL_TABLE("spike", spike, spike_rows, "Flower spikes that rise from each crown."),
    END,
};
#undef OWNER

/* ---- The file ---- */

#define OWNER species
#define FAMILY_ROWS(word, table, help) extern const field table##_rows[];
#define FAMILY_TABLE(word, table, help) TABLE(#table, table, table##_rows, help),
#define FAMILY_KEY(word, table, help) #table,
FAMILIES(FAMILY_ROWS)
#define ORGANS "Flowers, fruit or cones."
static const field species_rows[] = {
    TEXT(based_on, "A built-in species, such as `oak`, that gives every key and state that the recipe "
         "does not.", GIVEN(has_base)),
    SKELETON_ROW,
    SEED_ROW,
    STATE_ROW,
    FREE("age", age, FIELD_NUMBER, YEARS, "Its [age](age.md), unless `--age` is given.",
         .derived = "`growth.recipe_age`"),
    NUMBER(scale, 1, BETWEEN(0.01, 100), "Multiplies every size: wood, leaves, flowers and bark."),
    STYLE_ROW,
    GROUP("species", name_rows, "What the plant is called.", .required = true),
    GROUP("generator", generator_rows, "How it grows."),
    TABLE("growth", growth, growth_rows, "How it [changes with age](age.md#the-growth-table)."),
    TABLE("trunk", trunk, trunk_rows, "The main stem.", .required = true,
          .unless = (const char *const[]){"weber_penn", "skeleton", FAMILIES(FAMILY_KEY) NULL}),
    GROUP("branches", branch_level_rows, "Growth stops at the first level that is absent."),
    TABLE("crown", crown, crown_rows, "The outline of the branches."),
    TABLE("simulation", simulation, simulation_rows, "How [a simulated crown](simulation.md) grows."),
    TABLE("leaves", leaves, leaf_rows, "The foliage."),
    TABLE("textures", textures, texture_rows, "The painted maps, and images that replace them."),
    TABLE("canopy", canopy, canopy_rows, "How foliage is lit and tinted."),
    OPTIONAL_TABLE("inflorescence", inflorescence[0], inflorescence_rows, ORGANS),
    OPTIONAL_TABLE("secondary_inflorescence", inflorescence[1], inflorescence_rows, ORGANS),
    OPTIONAL_TABLE("rosette", rosette, rosette_rows,
                   "Blades atop the trunk for the `rosette` family, or on every tip for "
                   "`dichotomous`."),
    OPTIONAL_TABLE("weber_penn", weber_penn, weber_penn_rows,
                   "The whole model of Weber and Penn. It replaces the skeleton, and the number, "
                   "size and placement of the leaves."),
    FAMILIES(FAMILY_TABLE)
    SHAPING_ROWS(NULL),
    TABLE("lod", lod, lod_rows, "Levels of detail, unless `--lod-preset` is given."),
    BUDGETS_ROW(budget_rows),
    {AT(states), .type = FIELD_STATES, .item = &text_item, .item_size = sizeof(const char *),
     .count_offset = offsetof(species, state_count),
     .help = "Named variations, such as seasons, chosen with `--state NAME`. A state may set any "
             "key: tables merge key by key, and other values are replaced."},
    TABLE("materials", materials, material_rows, "Labels; exported materials keep their names."),
    GROUP("platform", platform_rows, "What the plant is meant for."),
    LIST(control_groups, control_group_count, control_group_item, "Groups of sliders for editors."),
    END,
};

const field species_table = GROUP("species", species_rows,
    "One plant, as TOML, in metres and degrees, with +Y up and its base at the origin.");
// clang-format on
