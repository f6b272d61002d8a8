/* Rows for field tables. Define OWNER as the struct that the rows fill; a row's key is the name
 * of its member. The last argument is one line of help, which other initialisers may follow. */
#pragma once

#include "base/limits.h"
#include "base/vec.h"
#include "fields/field.h"

/* Far beyond any plant, and far short of where products of floats overflow or vanish. */
#define MIN_POSITIVE 1e-6
enum { MAX_METRES = 1000, MAX_DEGREES = 100000, MAX_FACTOR = 100, MAX_STATED_SEGMENTS = 1024 };
enum { MAX_MAP_SIDE = 8192 };

/* ---- Ranges ---- */

#define BETWEEN(least, most) .rule = RULE_BETWEEN, .low = (least), .high = (most)
#define POSITIVE(most) .rule = RULE_POSITIVE, .low = MIN_POSITIVE, .high = (most)
#define NON_NEGATIVE(most) .rule = RULE_NON_NEGATIVE, .high = (most)
#define FINITE(most) .rule = RULE_FINITE, .low = -(double)(most), .high = (most)
#define AT_LEAST(least, most) .rule = RULE_AT_LEAST, .low = (least), .high = (most)

#define SHARE BETWEEN(0, 1)
#define FACTOR POSITIVE(MAX_FACTOR)
#define FACTOR_OR_ZERO NON_NEGATIVE(MAX_FACTOR)
#define LENGTH POSITIVE(MAX_METRES), .unit = "m"
#define LENGTH_OR_ZERO NON_NEGATIVE(MAX_METRES), .unit = "m"
#define ANGLE FINITE(MAX_DEGREES), .unit = "degrees"
#define DEGREES(least, most) BETWEEN(least, most), .unit = "degrees"
#define ANY_COUNT AT_LEAST(0, UINT32_MAX)
#define SEGMENTS AT_LEAST(1, MAX_STATED_SEGMENTS)

/* ---- Rows ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are designators. */
// clang-format off
#define AT(member) .key = #member, .offset = offsetof(OWNER, member)
#define GIVEN(flag) .optional = true, .given_offset = offsetof(OWNER, flag)
#define INITIALS(...) .initials = (const float[]){__VA_ARGS__}
#define COLOR_TYPE .type = FIELD_TUPLE, .item = &color_channel, .item_size = sizeof(float), \
    .most_items = 3, .unit = "sRGB"

#define VECTOR_TYPE .type = FIELD_TUPLE, .item = &vector_part, .item_size = sizeof(float), .most_items = 3
#define POINT_TYPE VECTOR_TYPE, .unit = "m"

#define NUMBER(member, start, range, ...) \
    {AT(member), .type = FIELD_NUMBER, .initial = (start), range, .help = __VA_ARGS__}
#define COUNT(member, start, range, ...) \
    {AT(member), .type = FIELD_COUNT, .initial = (start), range, .help = __VA_ARGS__}
#define BOOL(member, start, ...) \
    {AT(member), .type = FIELD_BOOL, .initial = (start), .help = __VA_ARGS__}
#define TEXT(member, ...) {AT(member), .type = FIELD_TEXT, .help = __VA_ARGS__}
#define WORD(member, start, choices, ...) \
    {AT(member), .type = FIELD_WORD, .initial = (start), .words = (choices), .help = __VA_ARGS__}
#define COLOR(member, r, g, b, ...) {AT(member), COLOR_TYPE, INITIALS(r, g, b), .help = __VA_ARGS__}
#define OPTIONAL_COLOR(member, ...) \
    {.key = #member, .offset = offsetof(OWNER, member.srgb), COLOR_TYPE, GIVEN(member.present), \
     .help = __VA_ARGS__}
#define FREE(name, member, kind, range, ...) \
    {.key = (name), .offset = offsetof(OWNER, member.value), .type = (kind), range, \
     GIVEN(member.present), .help = __VA_ARGS__}
#define LIST(member, count, each, ...) \
    {AT(member), .type = FIELD_LIST, .item = &(each), .item_size = sizeof *((OWNER *)0)->member, \
     .count_offset = offsetof(OWNER, count), .help = __VA_ARGS__}

/* A table with a struct of its own, and one whose rows fill the owner's. */
#define TABLE(name, member, rows, ...) \
    {.key = (name), .offset = offsetof(OWNER, member), .members = (rows), .help = __VA_ARGS__}
#define OPTIONAL_TABLE(name, member, rows, ...) \
    TABLE(name, member, rows, __VA_ARGS__, GIVEN(member.present))
#define GROUP(name, rows, ...) {.key = (name), .members = (rows), .help = __VA_ARGS__}

/* On a reference page, in place of a table's rows. */
#define AS_FOR_A_SPECIES "It has the same keys as in [a species](species-schema.md)."

/* Rows that several kinds of recipe have, so that a file alone says which plant it means. */
#define SEED_ROW {AT(seed), .type = FIELD_SEED, GIVEN(has_seed), .derived = "from the clock", \
    .help = "The seed, unless `--seed` is given."}
#define STATE_ROW TEXT(state, "The state to apply, such as `autumn`, unless `--state` is given.")
#define SKELETON_ROW TEXT(skeleton, "A [saved skeleton](skeleton.md#keeping-a-tree), relative to the " \
    "recipe, that gives the form in place of growth, unless `--from-skeleton` is given.")
#define BUDGETS_ROW(rows) TABLE("budgets", budgets, rows, \
    "Limits for one plant, unless the `--max-*` flags are given. 0 is no limit.")

/* A curve that the user draws. */
#define POINTS_ROW(member, count, ...) \
    {.key = "points", .offset = offsetof(OWNER, member), .type = FIELD_LIST, .item = &point_item, \
     .item_size = sizeof(vec3), .count_offset = offsetof(OWNER, count), \
     .most_items = MAX_DRAWN_POINTS, .help = __VA_ARGS__}
#define DRAWN_TRUNK_ROW(member, count) POINTS_ROW(member, count, \
    "A [curve](directing.md#drawing-a-limb) that the trunk follows from the origin, with all that it carries.")

/* Of every [textures] table. */
#define BARK_IMAGE_ROWS \
    TEXT(bark_scan, "[Folder](images.md#a-scans-folder) of a scan set, relative to the recipe, that " \
         "gives each of the bark's images that no other key does."), \
    TEXT(bark_albedo, "[Image](images.md), relative to the recipe, that replaces the bark's colour " \
         "map. Without `bark_normal`, it gives the relief too."), \
    TEXT(bark_normal, "Normal map, or grey height map, that replaces the bark's relief."), \
    TEXT(bark_height, "Grey height map, which gives the relief too if there is no `bark_normal`."), \
    TEXT(bark_roughness, "Grey image of the bark's roughness."), \
    TEXT(bark_occlusion, "Grey image of the bark's ambient occlusion."), \
    WORD(bark_normal_format, NORMAL_MAP_AUTO, normal_format_words, "What `bark_normal` holds: " \
         "normals with green up (`opengl`) or down (`directx`), or heights. `auto` tells from its pixels.")

#define LEAF_IMAGE_ROWS(color) \
    TEXT(leaf_scan, "Folder of a scan set that gives each of the leaves' images that no other key does."), \
    TEXT(leaf_albedo_alpha, "[Image](images.md#leaves) of a leaf, or a sheet of them, with alpha and " \
         "with the stalks at the bottom."), \
    TEXT(leaf_opacity, "Grey image, white on the leaves, that replaces the leaf image's alpha."), \
    TEXT(leaf_normal, "Normal map, or grey height map, of your leaves."), \
    TEXT(leaf_roughness, "Grey image of your leaves' roughness."), \
    TEXT(leaf_translucency, "Image that is bright where light shines through your leaves."), \
    FREE("leaf_recolor", leaf_recolor, FIELD_NUMBER, SHARE, "How far your leaf image is tinted to " color ".", \
         .derived = "1 if a state or `--set` gives that colour; otherwise 0")

#define IDLE(name) {.key = (name), .type = FIELD_IDLE}
#define END {0}
// clang-format on
/* NOLINTEND(bugprone-macro-parentheses) */

extern const field color_channel, text_item, vector_part;
extern const char *const normal_format_words[];
