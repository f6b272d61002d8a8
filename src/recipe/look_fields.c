/* The rows for how a plant is painted and lit: [textures] and [canopy]. */
#include "fields/rows.h"
#include "recipe/tables.h"

const char *const bark_style_words[] = {
    "furrowed",     "plated", "smooth",   "stringy", "tessellated", "patchy", "papery",
    "palm_diamond", "birch",  "ringed",   "banded",  "scaly",       "shaggy", "interlaced",
    "fissured",     "flaky",  "speckled", "ribbon",  "diamond",     "ribbed", NULL};
const char *const normal_format_words[] = {"auto", "opengl", "directx", "height", NULL};
static const char *const leaf_image_words[] = {"auto", "leaves", "sprig", NULL};
const char *const leaf_shape_words[] = {
    "pointed",      "oval",           "needle",  "oak_lobed",  "maple",   "serrated",
    "willow",       "heart",          "palmate", "ginkgo",     "ivy",     "paddle",
    "sickle",       "birch",          "deltoid", "dagger",     "creeper", "banksia",
    "bull_banksia", "broad_eucalypt", "round",   "obovate",    "beech",   "plane",
    "hawthorn",     "banana",         "sword",   "trifoliate", "rose",    "pinnate",
    "bipinnate",    "fern",           "star",    "fan",        "tuft",    "branchlet",
    "paperbark",    "spines",         NULL};
const char *const leaf_card_words[] = {"cluster",       "single", "dense",   "frond",
                                       "scale_cypress", "brush",  "hanging", "bottle_brush",
                                       "puff",          "buxus",  "floral",  NULL};
const char *const leaf_geometry_words[] = {"cross_billboard", "polygon", "billboard", "none",
                                           "canopy_card",     NULL};

_Static_assert(COUNT_OF(bark_style_words) == BARK_STYLE_COUNT + 1, "a word for each style");
_Static_assert(COUNT_OF(leaf_shape_words) == LEAF_SHAPE_COUNT + 1, "a word for each shape");
_Static_assert(COUNT_OF(leaf_card_words) == LEAF_CARD_COUNT + 1, "a word for each card");

const field_alias leaf_shape_aliases[] = {{"lobed", LEAF_OAK_LOBED}, END};

static const field color_item = {COLOR_TYPE};

// clang-format off
#define OWNER texture_recipe
const field texture_rows[] = {
    {AT(resolution), .type = FIELD_COUNT, BETWEEN(1, MAX_MAP_SIDE), GIVEN(has_resolution), .unit = "pixels",
     .derived = "512, 1024 or 2048, by the LOD preset", .help = "Side of each painted map."},
    COUNT(leaf_resolution, 0, BETWEEN(0, MAX_MAP_SIDE),
          "Side of the leaf maps; 0 follows `resolution`.", .unit = "pixels"),
    {AT(seed), .type = FIELD_SEED, GIVEN(has_seed), .derived = "from the name",
     .help = "Seed of the maps. It is separate from the plant's seed, so that variants share maps."},
    WORD(bark_style, BARK_FURROWED, bark_style_words, "Pattern of the bark."),
    COLOR(bark_color, 0.36f, 0.28f, 0.20f, "Mean colour of the bark."),
    LIST(bark_patch_colors, bark_patch_color_count, color_item, "Colours of shed patches of bark.",
         .in_place = true, .most_items = MAX_PATCH_COLORS, .too_high = "at most 4 colours"),
    OPTIONAL_COLOR(bark_inner_color, "Colour of furrows and fresh flakes, where it is not a warmer `bark_color`."),
    FREE("bark_depth", bark_depth, FIELD_NUMBER, BETWEEN(0, 4), "Multiplies the depth of the bark's relief.", .derived = "1"),
    FREE("bark_algae", bark_algae, FIELD_NUMBER, SHARE, "How much green film streaks the bark.", .derived = "the style's own"),
    FREE("bark_lichen", bark_lichen, FIELD_NUMBER, SHARE, "How much pale lichen spots the bark.", .derived = "the style's own"),
    FREE("bark_knots", bark_knots, FIELD_COUNT, BETWEEN(0, MAX_BARK_KNOTS), "Knots in one tile of bark.", .derived = "the style's own"),
    NUMBER(bark_kino, 0, SHARE, "Streaks of dark red gum, as on a bloodwood."),
    NUMBER(bark_scale, 1, LENGTH, "Length of trunk that one tile of bark spans."),
    WORD(upper_bark_style, BARK_SMOOTH, bark_style_words, "Pattern of a second bark, on the upper tree.",
         GIVEN(has_upper_bark_style), .derived = "`bark_style`"),
    OPTIONAL_COLOR(upper_bark_color, "Mean colour of the upper bark."),
    LIST(upper_bark_patch_colors, upper_bark_patch_color_count, color_item, "Colours of the upper bark's shed patches.",
         .in_place = true, .most_items = MAX_PATCH_COLORS, .too_high = "at most 4 colours"),
    NUMBER(bark_transition_height, 2.5, LENGTH_OR_ZERO, "Where the upper bark starts, along the wood from the ground."),
    NUMBER(bark_transition_span, 0.8, LENGTH_OR_ZERO, "The length over which one bark turns into the other."),
    OPTIONAL_COLOR(twig_color, "Colour of the twigs on cards, where it is not the bark's."),
    WORD(leaf_shape, LEAF_POINTED, leaf_shape_words, "Outline of a painted leaf.",
         .aliases = leaf_shape_aliases),
    WORD(leaf_card, LAYOUT_CLUSTER, leaf_card_words, "How leaves are arranged on one card. `floral` brings flowers too, unless `[inflorescence]` gives them."),
    COLOR(leaf_color, 0.27f, 0.44f, 0.17f, "Mean colour of the leaves. From a state or `--set`, it moves a rosette's own colours too."),
    NUMBER(leaf_length, 0, LENGTH_OR_ZERO,
           "Length of one leaf on a sprig card; 0 is chosen from `leaves.size`."),
    NUMBER(leaf_width, 0, BETWEEN(0, 4), "A leaf's width over its length; 0 is the shape's own."),
    OPTIONAL_COLOR(leaf_underside_color, "Colour of leaves that show their underside."),
    OPTIONAL_COLOR(leaf_new_growth_color, "Colour of young leaves."),
    NUMBER(leaf_new_growth_fraction, 0, BETWEEN(0, 0.5), "Share of the leaves that are young."),
    OPTIONAL_COLOR(leaf_dead_color, "Colour of dead leaves."),
    NUMBER(leaf_dead_fraction, 0, BETWEEN(0, 0.35), "Share of the leaves that are dead."),
    BARK_IMAGE_ROWS,
    LEAF_IMAGE_ROWS("`leaf_color`"),
    WORD(leaf_image, IMAGE_AUTO, leaf_image_words, "Whether your leaf image shows `leaves`, for Midori to arrange on twigs, or one whole `sprig`."),
    TEXT(bark_prompt, "A note for artists about the bark."),
    TEXT(leaf_prompt, "A note for artists about the leaves."),
    END,
};
#undef OWNER

static const char *const normals_words[] = {"canopy", "geometric", NULL};
static const char *const vertex_color_words[] = {"tint_ao", "pivot_painter", NULL};
static const char *const card_roll_words[] = {"random", "radial", NULL};

#define OWNER canopy_recipe
const field canopy_rows[] = {
    WORD(normals, NORMALS_CANOPY, normals_words,
         "Light foliage as soft masses, or each card by its own face."),
    NUMBER(normal_blend, 0.85, SHARE, "How far normals turn from the card's to the canopy's."),
    NUMBER(clump_weight, 0.6, SHARE, "How far normals point out of their clump rather than the crown."),
    NUMBER(up_bias, 0.35, FINITE(MAX_FACTOR), "How far the foliage's normals lean toward the sky."),
    COUNT(clump_level, 1, ANY_COUNT, "A clump is the foliage under one stem of this level."),
    NUMBER(shell, 0, SHARE, "How far leaves move out to their clump's surface."),
    COUNT(crown_fill, 0, ANY_COUNT, "Extra cards that cover the crown."),
    BOOL(single_sided, false, "Write each card once, under a double-sided material: twice the cards, but stock shaders "
         "darken their backs. Blades keep both faces."),
    NUMBER(roughness, 0.85, SHARE, "Roughness of the leaf material."),
    WORD(vertex_color, VERTEX_COLOR_TINT_AO, vertex_color_words,
         "What vertex colours hold: tint and shade, or wind data as with `--wind color`."),
    NUMBER(tint_variation, 0.18, SHARE, "Difference in brightness between clumps."),
    NUMBER(hue_variation, 0.12, SHARE, "Difference in hue between clumps."),
    NUMBER(ao_strength, 0.5, SHARE, "Darkening of the crown's interior."),
    NUMBER(card_tilt, 25, ANGLE, "Random tilt of a `canopy_card`."),
    NUMBER(card_max_angle, 90, DEGREES(0, 180), "Furthest that a `canopy_card` faces from up."),
    WORD(card_roll, ROLL_RANDOM, card_roll_words,
         "`radial` points a `canopy_card`'s top away from the trunk."),
    NUMBER(card_offset, 0, FINITE(MAX_FACTOR),
           "Shift of a `canopy_card` along itself, in half sizes."),
    NUMBER(card_scale_by_clump, 0, FACTOR_OR_ZERO, "How far a card's size follows its clump's."),
    FREE("drape", drape, FIELD_NUMBER, SHARE,
         "How far the cards of distant levels hang down the crown's slope, as a willow's strands do.",
         .derived = "0.8 for hanging foliage, otherwise 0"),
    BOOL(lod_scale_compensation, true, "Enlarges the canopy cards that `leaf_reduction` leaves, to keep the crown full."),
    BOOL(billboard_lod_compensation, false, "Enlarges the billboards that `leaf_reduction` leaves, to keep the crown full."),
    END,
};
// clang-format on
