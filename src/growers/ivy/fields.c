/* The keys of an ivy's recipe. */
#include "base/limits.h"
#include "fields/rows.h"
#include "growers/ivy/recipe.h"
#include "recipe/shaping.h"
#include "recipe/tables.h"

enum { MAX_DENSITY = 100000 };

#define PER_METRE NON_NEGATIVE(MAX_DENSITY), .unit = "per m"

static const char *const quality_words[] = {"high", "low", NULL};

// clang-format off
#define COORDINATE FINITE(MAX_HOST_COORDINATE)
#define PLACE_TYPE .type = FIELD_TUPLE, .item = &coordinate_item, .item_size = sizeof(double), \
    .most_items = 3

static const field coordinate_item = {.type = FIELD_NUMBER, COORDINATE, .wide = true};
static const field place_item = {PLACE_TYPE};
static const field normal_part = {.type = FIELD_NUMBER, COORDINATE};
static const field normal_item = {.type = FIELD_TUPLE, .item = &normal_part, .item_size = sizeof(float),
    .most_items = 3};

#define OWNER ivy_stroke
static const field stroke_rows[] = {
    LIST(points, point_count, place_item, "Points on or near the host. The stem starts at the first.",
         .required = true),
    LIST(normals, normal_count, normal_item,
         "A direction for each point, facing out of the side to grow on. The default is the more open side."),
    END,
};
static const field stroke_item = {.members = stroke_rows};
#undef OWNER

#define OWNER ivy_box
static const field box_rows[] = {
    {AT(min), PLACE_TYPE, .required = true, .help = "One corner, in the host's coordinates."},
    {AT(max), PLACE_TYPE, .required = true, .help = "The opposite corner."},
    END,
};
static const field box_item = {.members = box_rows};
#undef OWNER

#define OWNER ivy_leaves
static const field leaf_rows[] = {
    WORD(shape, LEAF_IVY, leaf_shape_words, "Outline of a leaf.", .aliases = leaf_shape_aliases),
    NUMBER(size, 1, BETWEEN(0.1, 10), "Size of a leaf, where 1 is an English ivy's, unless `leaf_size` is set."),
    COLOR(color, 0.22f, 0.37f, 0.17f, "Colour of a grown leaf."),
    COLOR(young_color, 0.38f, 0.52f, 0.22f, "Colour of the small leaves at the tips."),
    COLOR(turned_color, 0.5f, 0.47f, 0.2f, "Colour of leaves that have changed, as in autumn."),
    NUMBER(turned, 0.02, SHARE, "Share of the leaves that have changed colour, which they do in patches."),
    NUMBER(hang, 0.75, SHARE, "How far leaves point down, rather than away from their stem."),
    END,
};
#undef OWNER

#define OWNER ivy_blooms
static const field bloom_rows[] = {
    NUMBER(density, 0, NON_NEGATIVE(MAX_FACTOR), "Heads on a metre of grown stem, at a `scale` of 1."),
    NUMBER(size, 0.11, BETWEEN(0.01, 1), "Width of a head, at a `scale` of 1.", .unit = "m"),
    COLOR(color, 0.62f, 0.68f, 0.36f, "Their colour.", .derived = "pale green; berries blue-black"),
    END,
};
#undef OWNER

#define OWNER ivy_moss
static const field moss_rows[] = {
    NUMBER(amount, 0, SHARE, "How much of it lies on the host, among and beside the stems."),
    COLOR(color, 0.3f, 0.36f, 0.16f, "Its colour."),
    END,
};
#undef OWNER

#define OWNER ivy_wind
static const field wind_rows[] = {
    NUMBER(strength, 0.35, SHARE, "0 is still air."),
    NUMBER(speed, 1, FACTOR, "Speed of the gusts and the flutter."),
    NUMBER(direction, 40, ANGLE, "Direction that the wind blows toward, from +X to +Z."),
    END,
};
#undef OWNER

#define OWNER texture_recipe
static const field map_rows[] = {
    COUNT(resolution, 256, BETWEEN(1, MAX_MAP_SIDE), "Side of the bark maps.", .unit = "pixels"),
    COUNT(leaf_resolution, 1024, BETWEEN(64, MAX_MAP_SIDE), "Side of the atlas.", .unit = "pixels"),
    WORD(bark_style, BARK_STRINGY, bark_style_words, "Pattern of the bark."),
    COLOR(bark_color, 0.4f, 0.35f, 0.26f, "Mean colour of the bark."),
    BARK_IMAGE_ROWS,
    LEAF_IMAGE_ROWS("the colours of `[leaves]`"),
    END,
};
#undef OWNER

#define OWNER ivy
static const field ivy_rows[] = {
    TEXT(name, "What the plant is called.", .derived = "`Ivy`"),
    TEXT(scientific, "Its Latin name."),
    TEXT(host, "A built-in host, or a file relative to the recipe, unless `--host` is given."),
    {.key = "host_units", .offset = offsetof(OWNER, axes.units), .type = FIELD_WORD, .words = host_unit_words,
     .aliases = host_unit_aliases, GIVEN(axes.has_units), .derived = "`m`",
     .help = "The units of the host's file. It is turned into metres."},
    {.key = "host_up", .offset = offsetof(OWNER, axes.up), .type = FIELD_WORD, .words = host_up_words,
     .aliases = host_up_aliases, GIVEN(axes.has_up), .derived = "`y`; `z` for STL and PLY",
     .help = "The axis that points up in the host's file. It is turned to +Y."},
    SEED_ROW,
    STATE_ROW,
    STYLE_ROW,
    BOOL(strokes_only, false, "Grows ivy only along strokes, so that the host stays bare if there are none."),
    WORD(quality, QUALITY_HIGH, quality_words,
         "`low` has opaque, untextured leaves of four flat triangles, and flat-shaded stems."),
    FREE("scale", scale, FIELD_NUMBER, BETWEEN(0.0001, 10000),
         "Size of the plant: 1 is life size. The lengths that are not set follow it.",
         .derived = "1"),
    FREE("stem_radius", stem_radius, FIELD_NUMBER, LENGTH, "Radius of a main stem at its foot.",
         .derived = "0.011 x scale"),
    FREE("branch_density", branch_density, FIELD_NUMBER, PER_METRE, "Branches along a stem.",
         .derived = "6 / scale"),
    FREE("branch_length", branch_length, FIELD_NUMBER, LENGTH, "Usual length of a branch.",
         .derived = "0.55 x scale"),
    FREE("overgrow", overgrow, FIELD_NUMBER, LENGTH_OR_ZERO,
         "How far a main stem creeps on past the end of its stroke.", .derived = "0.9 x scale"),
    FREE("leaf_density", leaf_density, FIELD_NUMBER, PER_METRE, "Leaves along a stem.",
         .derived = "2.2 / leaf_size"),
    FREE("leaf_size", leaf_size, FIELD_NUMBER, LENGTH, "Length of a grown leaf's blade.",
         .derived = "0.11 x scale x leaves.size"),
    NUMBER(wildness, 0.5, SHARE, "How far stems wander."),
    NUMBER(climb, 0.5, BETWEEN(-1, 1), "How strongly stems turn upward; below 0, downward."),
    NUMBER(droop, 0.6, SHARE, "How readily stems let go of an overhang, and how far they then hang."),
    NUMBER(bushiness, 0.4, SHARE, "How many branches arch out from the host, in mounds."),
    NUMBER(coverage, 0.5, BETWEEN(0.001, 1),
           "Without strokes: the share of the host's exposed tops and sides that is overgrown."),
    FREE("ground", ground, FIELD_NUMBER, COORDINATE, "The height below which nothing grows.",
         .unit = "m", .derived = "the host's lowest point"),
    FREE("cell", cell, FIELD_NUMBER, LENGTH_OR_ZERO,
           "Side of the cells that each have their own levels of detail; 0 is one cell.",
         .derived = "4, [adjusted](ivy.md#cells-and-levels)"),
    FREE("growth_speed", growth_speed, FIELD_NUMBER, POSITIVE(MAX_METRES),
         "How fast stems lengthen. Like `[wind]`, it is passed on to shaders.", .unit = "m/s", .derived = "0.8 x scale"),
    TABLE("leaves", leaves, leaf_rows, "How the leaves look."),
    TABLE("flowers", flowers, bloom_rows, "Round heads of flowers or berries, which stand clear of the leaves."),
    TABLE("berries", berries, bloom_rows, "Round heads of flowers or berries, which stand clear of the leaves."),
    TABLE("moss", moss, moss_rows, "Patches of moss."),
    TABLE("wind", wind, wind_rows, "Starting values for a shader; they change no vertex."),
    LIST(strokes, stroke_count, stroke_item,
         "Painted paths, each with a main stem. With none, the ivy climbs from the host's foot."),
    LIST(keep_out, keep_out_count, box_item, "Boxes that stay clear, such as doors and windows.",
         .most_items = MAX_KEEP_OUTS),
    TABLE("textures", textures, map_rows, "The painted maps, and images that replace them."),
    TABLE("lod", lod, lod_rows,
          "Levels of detail of each cell. Here the default preset is `high_quality`, and of your "
          "own levels only the names, triangles and screen heights count.", .derived = AS_FOR_A_SPECIES),
    BUDGETS_ROW(budget_rows),
    {AT(states), .type = FIELD_STATES, .item = &text_item, .item_size = sizeof(const char *),
     .count_offset = offsetof(OWNER, state_count),
     .help = "Named variations, such as seasons, chosen with `--state NAME`."},
    END,
};

const field ivy_table = GROUP("ivy", ivy_rows,
    "A [climbing plant](ivy.md), as TOML. Lengths that you give are metres, and places are in "
    "the host's coordinates, once those are metres with +Y up.");
// clang-format on
