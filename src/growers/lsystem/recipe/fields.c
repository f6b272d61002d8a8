/* The settings of an L-system plant. */
#include "fields/rows.h"
#include "growers/lsystem/recipe/recipe.h"
#include "recipe/tables.h"

enum { MAX_UNITS = 1000000, MAX_TEETH = 60, MAX_AT_TIPS = 16 };

#define UNITS POSITIVE(MAX_UNITS)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are designators. */
// clang-format off
/* lsystem_settle draws these from between their two initials. */
#define VARIED(name, member, kind, from, to, range, ...) \
    {.key = (name), .offset = offsetof(OWNER, member.value), .type = (kind), range, \
     GIVEN(member.present), INITIALS(from, to), .derived = #from " to " #to ", by the seed", \
     .help = __VA_ARGS__}

#define FREE_COLOR(name, member, ...) \
    {.key = (name), .offset = offsetof(OWNER, member.srgb), COLOR_TYPE, GIVEN(member.present), \
     .derived = "by the seed", .help = __VA_ARGS__}

#define OPACITY(name, member, ...) \
    {.key = (name), .offset = offsetof(OWNER, member), .type = FIELD_NUMBER, .initial = 1, SHARE, \
     .help = __VA_ARGS__}

#define BLADE_PAINT_ROWS(blade) \
    VARIED("center_offset", blade.center_offset, FIELD_NUMBER, 0, 0.2, SHARE, \
           "Where the gradient is centred, as a share of the length."), \
    VARIED("tip_offset", blade.tip_offset, FIELD_NUMBER, 0.6, 1, BETWEEN(0.01, 1), \
           "How far from there it reaches `tip_color`, as a share of the length."), \
    FREE_COLOR("center_color", blade.center_color, "Colour at the gradient's centre."), \
    FREE_COLOR("tip_color", blade.tip_color, "Colour at its edge."), \
    OPACITY("center_opacity", blade.center_opacity, "Opacity at the centre, in SVG."), \
    OPACITY("tip_opacity", blade.tip_opacity, "Opacity at the edge, in SVG.")
/* NOLINTEND(bugprone-macro-parentheses) */

#define OWNER lsystem_leaf
static const field leaf_rows[] = {
    VARIED("size", blade.size, FIELD_NUMBER, 6, 8.5, NON_NEGATIVE(MAX_UNITS),
           "A script's leaf is (size + thickness x the turtle's thickness) x length long. In the "
           "standard notation it multiplies `~L`'s parameter, and is 1 unless set."),
    VARIED("thickness", blade.thickness, FIELD_NUMBER, 0.1, 0.4, FINITE(MAX_FACTOR),
           "How much larger a script's leaves are on thick stems."),
    VARIED("length", blade.length, FIELD_NUMBER, 4, 5.5, BETWEEN(0.1, 100),
           "Length of the blade, from its base to its tip."),
    VARIED("width", blade.width, FIELD_NUMBER, 2, 3.2, BETWEEN(0.1, 100),
           "Widens the blade. It is the distance from the base to the control point of each side's curve."),
    VARIED("width_angle", blade.width_angle, FIELD_NUMBER, 35, 62, DEGREES(1, 170),
           "Angle of each side's control point from the midrib. Above 90 gives a heart."),
    BLADE_PAINT_ROWS(blade),
    WORD(shape, LEAF_POINTED, leaf_shape_words, "A built-in leaf outline, which replaces the curves in 3D.",
         .aliases = leaf_shape_aliases, GIVEN(has_shape)),
    COUNT(teeth, 0, BETWEEN(0, MAX_TEETH), "Teeth along each side of the leaf, in 3D."),
    NUMBER(tooth_depth, 0.03, BETWEEN(0, 0.3), "Depth of the teeth, as a share of the length."),
    NUMBER(stalk, 0.15, BETWEEN(0, 0.7), "Share of the length that is stalk, in 3D."),
    NUMBER(droop, 35, DEGREES(0, 180), "How far a leaf curves down from its stalk to its tip."),
    FREE("face_light", face_light, FIELD_NUMBER, SHARE,
         "How far leaves turn from the turtle's frame toward the sky.",
         .derived = "0.85; 0.5 in the standard notation"),
    BOOL(ranked, false,
         "Set this if leaves stand in two flat rows, as a fern's do, so that far levels draw them as fronds."),
    COUNT(at_tips, 0, BETWEEN(0, MAX_AT_TIPS),
          "Leaves added at the end of every twig, for grammars that have none."),
    END,
};
#undef OWNER

#define OWNER lsystem_settings
static const field petal_rows[] = {
    VARIED("count", petal_count, FIELD_COUNT, 5, 8, BETWEEN(1, MAX_PETALS), "Petals in a flower."),
    VARIED("size", petal.size, FIELD_NUMBER, 2.2, 2.8, NON_NEGATIVE(MAX_UNITS),
           "As for a leaf. In the standard notation, `~K`'s parameter is a petal's length."),
    VARIED("thickness", petal.thickness, FIELD_NUMBER, 0, 0.1, FINITE(MAX_FACTOR),
           "As for a leaf."),
    VARIED("length", petal.length, FIELD_NUMBER, 4, 5.5, BETWEEN(0.1, 100), "As for a leaf."),
    VARIED("width", petal.width, FIELD_NUMBER, 3.2, 4.8, BETWEEN(0.1, 100), "As for a leaf."),
    VARIED("width_angle", petal.width_angle, FIELD_NUMBER, 24, 38, DEGREES(1, 170),
           "As for a leaf."),
    BLADE_PAINT_ROWS(petal),
    END,
};

static const field flower_rows[] = {
    VARIED("center_size", center_size, FIELD_NUMBER, 0.25, 0.5, BETWEEN(0, 2),
           "Diameter of the disc, over a petal's length."),
    FREE_COLOR("center_color", center_color, "Colour of the disc."),
    END,
};
#undef OWNER

#define OWNER texture_recipe
static const field map_rows[] = {
    COUNT(resolution, 256, BETWEEN(1, MAX_MAP_SIDE), "Side of the bark maps.", .unit = "pixels"),
    COUNT(leaf_resolution, 512, BETWEEN(64, MAX_MAP_SIDE), "Side of the atlas of leaves and flowers.",
          .unit = "pixels"),
    WORD(bark_style, BARK_SMOOTH, bark_style_words, "Pattern of the bark."),
    BARK_IMAGE_ROWS,
    LEAF_IMAGE_ROWS("the colours of `leaf`"),
    END,
};
#undef OWNER

#define OWNER canopy_recipe
static const field light_rows[] = {
    NUMBER(normal_blend, 0.65, SHARE, "How far normals turn from the leaf's to the canopy's."),
    NUMBER(clump_weight, 0.35, SHARE, "How far normals point out of their limb rather than the plant."),
    NUMBER(up_bias, 0.6, FINITE(MAX_FACTOR), "How far the foliage's normals lean toward the sky."),
    BOOL(single_sided, false, "Write each card once, under a double-sided material."),
    NUMBER(roughness, 0.8, SHARE, "Roughness of the leaf material."),
    NUMBER(tint_variation, 0.12, SHARE, "Difference in brightness between limbs and leaves."),
    NUMBER(hue_variation, 0.1, SHARE, "Difference in hue between limbs and leaves."),
    NUMBER(ao_strength, 0.45, SHARE, "Darkening of the plant's interior."),
    END,
};
#undef OWNER

static const field vector_item = {.type = FIELD_NUMBER, FINITE(MAX_FACTOR)};
static const field palette_item = {COLOR_TYPE};

#define OWNER lsystem_settings
static const field lsystem_rows[] = {
    TEXT(name, "What the plant is called.", .derived = "`Plant`"),
    WORD(dialect, DIALECT_BOOK, dialect_words, "The tool whose symbols the grammar uses.",
         GIVEN(has_dialect), .derived = "told from the text"),
    SKELETON_ROW,
    SEED_ROW,
    STATE_ROW,
    STYLE_ROW,
    VARIED("steps", steps, FIELD_COUNT, 5, 7, BETWEEN(0, MAX_STEPS),
           "Times that the rules are applied. Unless it is set, a fast-growing grammar gets fewer."),
    VARIED("angle", angle, FIELD_NUMBER, 24, 40, DEGREES(-360, 360), "Angle of each turn."),
    VARIED("randomness", randomness, FIELD_NUMBER, 0.1, 0.2, SHARE,
           "Random variation of turns and strides, as a share. In the standard notation the default is 0."),
    VARIED("thickness", thickness, FIELD_NUMBER, 4.5, 7, UNITS,
           "Half-width of the stem at its foot. In the standard notation, unless set, it suits the "
           "plant's size."),
    VARIED("length", length, FIELD_NUMBER, 34, 46, UNITS,
           "The turtle's first stride. In the standard notation the default is 1."),
    NUMBER(length_factor, 1, FACTOR, "Multiplies every stride."),
    FREE("length_scale", length_scale, FIELD_NUMBER, FACTOR,
         "What `\"` and `>` multiply the stride by, and `_` and `<` divide it by.",
         .derived = "0.5; 1.36 in a grammar with `>` or `<`"),
    NUMBER(width_scale, 0.7, FACTOR, "What `!` multiplies the width by, and `#` and `?` divide it by."),
    NUMBER(angle_scale, 0.7, FACTOR, "What Houdini's `;` multiplies the angle by, and `@` divides it by."),
    FREE("scale", scale, FIELD_NUMBER, POSITIVE(MAX_METRES), "Metres in one of the turtle's units.",
         .derived = "0.0025; in the standard notation, a height of 2 m"),
    FREE("height", height, FIELD_NUMBER, BETWEEN(0.01, MAX_METRES),
         "Scales the plant to this height instead.", .unit = "m"),
    BOOL(flat, false, "Keep to the turtle's own plane: no roll, and leaves that face +Z."),
    FREE("roll", roll, FIELD_NUMBER, BETWEEN(-360, 360),
         "Angle about their parent between successive branches. 0 leaves them as written.",
         .unit = "degrees", .derived = "137.5; 0 for a grammar without `[`, or with any of `& ^ \\ / $ .`"),
    {AT(tropism), .type = FIELD_TUPLE, .item = &vector_item, .item_size = sizeof(float),
     .most_items = 3, INITIALS(0, 1, 0), .help = "The direction toward which stems bend."},
    FREE("elasticity", elasticity, FIELD_NUMBER, BETWEEN(-2, 2),
         "How far stems bend toward `tropism` at each stride: radians, times the sine of their angle to it.",
         .derived = "0.07 for a script in 3D, and otherwise 0"),
    FREE_COLOR("trunk_color", trunk_color, "Colour of `T`, or of the first colour index."),
    FREE_COLOR("branch_color", branch_color, "Colour of `t`, or of later colour indices."),
    LIST(colors, color_count, palette_item,
         "The colours that `'` steps through, for stems and polygons. The last one repeats.",
         .in_place = true, .most_items = MAX_PALETTE_COLORS),
    TABLE("leaf", leaf, leaf_rows, "The leaves: `L` in a script, `~L` in the standard notation."),
    GROUP("petal", petal_rows, "The petals of a flower: `F` in a script, `~K` in the standard notation."),
    GROUP("flower", flower_rows, "The heart of a flower."),
    TABLE("textures", textures, map_rows, "The painted maps, and images that replace them."),
    TABLE("canopy", canopy, light_rows, "How foliage is lit and tinted."),
    TABLE("trunk", shaping.trunk, drawn_trunk_rows, "The main stem."),
    SHAPING_ROWS(AS_FOR_A_SPECIES),
    TABLE("lod", lod, lod_rows, "Levels of detail, unless `--lod-preset` is given.", .derived = AS_FOR_A_SPECIES),
    BUDGETS_ROW(grammar_budget_rows),
    {AT(states), .type = FIELD_STATES, .item = &text_item, .item_size = sizeof(const char *),
     .count_offset = offsetof(OWNER, state_count),
     .help = "Named variations, chosen with `--state NAME`: `states.young.steps = 3`."},
    END,
};

const field lsystem_table = GROUP("L-system settings", lsystem_rows,
    "The values that a [grammar](lsystem.md) may set, each on a line of its own as `key = value`. "
    "A table's keys are written in full: `leaf.size = 8`.");
// clang-format on
