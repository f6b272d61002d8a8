/* The keys of a nature patch. */
#include "base/limits.h"
#include "fields/rows.h"
#include "recipe/patch/patch.h"
#include "recipe/tables.h"

enum { FARTHEST = 10000000, MAX_FREQUENCY = 1000, MAX_CARDS = 256 };
enum { LARGEST_TEXTURE = 2048 };

#define FREQUENCY NON_NEGATIVE(MAX_FREQUENCY), .unit = "per m"
#define ANY_NUMBER FINITE(FARTHEST)
#define DISTANCE POSITIVE(FARTHEST), .unit = "m"
#define SLOPE_HELP "The steepest ground that it stands on. It thins out as it nears that."
#define SOME AT_LEAST(1, UINT32_MAX)
#define ROW_SPACING BETWEEN(0.02, MAX_METRES), .unit = "m"
#define CLUMP_SIZE BETWEEN(0.05, MAX_METRES), .unit = "m"
#define FOREST_AGE BETWEEN(5, MIDORI_MAX_AGE), .unit = "years"
#define TEXTURE_SIDE BETWEEN(32, LARGEST_TEXTURE), .unit = "pixels"

const char *const cover_kind_words[] = {"grass", "moss", "flower", "weed", "litter",
                                        "shrub", "rock", "log",    NULL};
const char *const herb_words[] = {"grass",  "golden_grass", "oat_seeds", "daisy", "buttercup",
                                  "clover", "bellflower",   "lupin",     "fern",  "yarrow",
                                  "poppy",  "pampas",       NULL};
static const char *const top_row_words[] = {"z_min", "z_max", NULL};
#define CHANNEL_WORDS "auto", "brightness", "red", "green", "blue", "alpha"
static const char *const channel_words[] = {CHANNEL_WORDS, NULL};
static const char *const encoding_words[] = {CHANNEL_WORDS, "terrain_rgb", "terrarium", NULL};
static const char *const value_words[] = {"auto", "shares", "metres", "stretched", NULL};
static const field_alias value_aliases[] = {{"meters", VALUES_METRES}, END};
static const char *const raw_words[] = {"auto", "r8", "r16", "r16_big_endian", "r32", NULL};
static const char *const asset_words[] = {"nature_patch", NULL};

static const field number_item = {.type = FIELD_NUMBER, ANY_NUMBER};
static const field factor_item = {.type = FIELD_NUMBER, FACTOR};
static const field share_item = {.type = FIELD_NUMBER, SHARE};
static const field size_item = {.type = FIELD_NUMBER, BETWEEN(0.01, 20)};
static const field slope_item = {.type = FIELD_NUMBER, BETWEEN(0, 90)};
static const field aspect_item = {.type = FIELD_NUMBER, BETWEEN(-360, 360)};
static const field offset_item = {.type = FIELD_NUMBER, FINITE(MAX_METRES)};
static const field herb_item = {.type = FIELD_WORD, .words = herb_words};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are designators. */
// clang-format off
#define NUMBERS(count, each) .type = FIELD_TUPLE, .item = &(each), .item_size = sizeof(float), \
    .most_items = (count)
#define NAMED(name, member, kind, ...) \
    {.key = (name), .offset = offsetof(OWNER, member), .type = (kind), __VA_ARGS__}
#define HEX(member, start, ...) \
    NAMED(#member, member.text, FIELD_TEXT, .initial_text = (start), .help = __VA_ARGS__)
#define DRIFT(member, start, range, ...) \
    NAMED(#member, drifts.member, FIELD_NUMBER, .initial = (start), range, .help = __VA_ARGS__)
#define DRIFT_SHAPE_ROWS \
    DRIFT(patch_scale, 0.15, POSITIVE(MAX_FREQUENCY), "Higher values give smaller, closer drifts.", .unit = "per m"), \
    DRIFT(patch_softness, 0.251, FACTOR_OR_ZERO, "How gradually the plants thin out at the edge of a drift or a stand."), \
    DRIFT(seed_offset, 0, ANY_NUMBER, "Shifts the drifts, so that two of one kind grow in different places.")

/* These are all optional, so that a manifest repeats only those that the patch uses. */
#define HABITAT(member, kind, ...) \
    NAMED(#member, drifts.habitat.member, kind, GIVEN(drifts.habitat.has_##member), __VA_ARGS__)
#define HABITAT_NUMBER(name, member, range, usual, text) \
    {.key = (name), .offset = offsetof(OWNER, drifts.habitat.member.value), .type = FIELD_NUMBER, \
     GIVEN(drifts.habitat.member.present), .derived = (usual), .help = (text), range}
#define RANGE(member, each, units, usual, text) \
    {.key = #member, .offset = offsetof(OWNER, drifts.habitat.member.ends), NUMBERS(2, each), \
     GIVEN(drifts.habitat.member.present), .unit = (units), .derived = (usual), .help = (text)}
#define NAMES(member, text) \
    HABITAT(member, FIELD_LIST, .item = &text_item, .item_size = sizeof(const char *), \
            .count_offset = offsetof(OWNER, drifts.habitat.member##_count), .help = (text))
#define EDGE_HELP(range) "How far beyond `" range "` it thins out."
#define PLACE_ROWS \
    HABITAT(mask, FIELD_TEXT, .help = "[Its own mask](placing.md#masks): a grey image, relative to the patch."), \
    HABITAT(mask_channel, FIELD_WORD, .words = channel_words, .derived = "`auto`", \
            .help = "Which channel of a coloured image is its mask."), \
    RANGE(slope, slope_item, "degrees", "any", "The least and the greatest [slope](placing.md#ranges) that it grows on."), \
    HABITAT_NUMBER("slope_edge", slope.edge, DEGREES(0, 90), "5", EDGE_HELP("slope")), \
    RANGE(altitude, number_item, "m", "any", "The least and the greatest height of ground that it grows on."), \
    HABITAT_NUMBER("altitude_edge", altitude.edge, LENGTH_OR_ZERO, "a tenth of the range, up to 10", EDGE_HELP("altitude")), \
    RANGE(aspect, aspect_item, "degrees", "any", "The range of directions that its slopes may face, from +X toward +Z. It may pass through 0."), \
    HABITAT_NUMBER("aspect_edge", aspect.edge, DEGREES(0, 180), "20", EDGE_HELP("aspect")), \
    RANGE(wetness, share_item, NULL, "any", "The least and the greatest wetness of soil that it grows on."), \
    HABITAT_NUMBER("wetness_edge", wetness.edge, SHARE, "0.2", EDGE_HELP("wetness")), \
    NAMES(within, "Names of [paths and areas](placing.md#paths-and-areas). It grows only in those."), \
    NAMES(avoid, "Names of paths and areas that it keeps out of.")
#define STANDING_ROWS \
    {.key = "size", .offset = offsetof(OWNER, drifts.habitat.size), NUMBERS(2, size_item), \
     GIVEN(drifts.habitat.has_size), .derived = "a little either side of 1", \
     .help = "The least and the greatest [scale](placing.md#size-clumps-and-tilt) of an instance."}, \
    HABITAT_NUMBER("clumping", clumping, SHARE, "0", "The share of it that stands in clumps."), \
    HABITAT_NUMBER("clump_size", clump_size, CLUMP_SIZE, "1.5 for a layer, and 20 for trees", "Width of a clump."), \
    HABITAT_NUMBER("tilt", tilt, SHARE, "0", "0 stands upright, and 1 square to the ground.")
#define PLANTING_ROW OPTIONAL_TABLE("rows", drifts.habitat.rows, planting_rows, \
    "Plants it in [rows](placing.md#rows-and-beds), in place of its `density`.")
#define GROWN_ROWS \
    FREE("age", grown.age, FIELD_NUMBER, POSITIVE(MIDORI_MAX_AGE), "That species' age.", .unit = "years", \
         .derived = "the species' own"), \
    NAMED("condition", grown.condition, FIELD_WORD, .words = condition_words, GIVEN(grown.has_condition), \
          .derived = "the species' own", .help = "How far it has [died or fallen](dead-trees.md)."), \
    NAMED("style", grown.style, FIELD_WORD, .words = style_words, GIVEN(grown.has_style), \
          .derived = "the patch's, or the species' own", .help = "[How it is drawn](styles.md).")
#define SPECIES_ROWS \
    TEXT(name, "Names its files.", .derived = "the species' name"), \
    TEXT(state, "One of the species' states, such as `autumn`.")
/* NOLINTEND(bugprone-macro-parentheses) */

static const field place_item = {NUMBERS(2, number_item)};

#define OWNER patch_planting
static const field planting_rows[] = {
    NUMBER(step, 1, ROW_SPACING, "Distance between plants in a row."),
    FREE("gap", gap, FIELD_NUMBER, ROW_SPACING, "Distance between rows.", .derived = "`step`"),
    NUMBER(direction, 0, ANGLE, "The way that the rows run, from +X toward +Z."),
    {AT(origin), NUMBERS(2, number_item), .unit = "m", .help = "The x and z of any one plant."},
    TEXT(along, "The name of a path that the rows follow instead.", GIVEN(has_along)),
    LIST(offsets, offset_count, offset_item, "How far each of those rows lies to the right of the path, in metres.",
         .most_items = MAX_ROW_OFFSETS, .derived = "one row, on the path"),
    NUMBER(jitter, 0, LENGTH_OR_ZERO, "How far a plant may stray from its place."),
    BOOL(aligned, false, "Turns each plant's +X along its row, as pieces of hedge need."),
    END,
};
#undef OWNER

#define OWNER patch_region
#define REGION_ROWS(text) \
    TEXT(name, "What `within`, `avoid` and `rows.along` call it."), \
    LIST(points, point_count, place_item, text, .required = true, .most_items = MAX_REGION_POINTS), \
    NUMBER(edge, 0.5, LENGTH_OR_ZERO, "Over what distance plants thin out toward its border.")
#define CLEAR_HELP "Keeps out everything that is not planted `within` it."
static const field path_rows[] = {
    REGION_ROWS("Its middle line, each point as x, z in the world."),
    NUMBER(width, 2, LENGTH, "Width of the path."),
    BOOL(keep_clear, true, CLEAR_HELP, GIVEN(has_keep_clear), .derived = "true"),
    END,
};
static const field area_rows[] = {
    REGION_ROWS("Its corners, each as x, z in the world."),
    BOOL(keep_clear, true, CLEAR_HELP, GIVEN(has_keep_clear),
         .derived = "true, unless a `within` or an `avoid` names it"),
    END,
};
static const field path_item = {.members = path_rows}, area_item = {.members = area_rows};
#undef OWNER

#define OWNER patch_cracks
static const field crack_rows[] = {
    BOOL(enabled, false, "Whether the soil is cracked. Nothing is scattered in a crack."),
    NUMBER(amount, 0.75, FACTOR_OR_ZERO, "Strength of the cracks."),
    NUMBER(plate_density, 0.9, FREQUENCY, "Plates along a metre."),
    NUMBER(channel_width, 0.06, FACTOR_OR_ZERO, "Gap between plates, as a share of a plate's width."),
    NUMBER(warp, 0, FINITE(MAX_FACTOR), "How far plates are distorted."),
    NUMBER(depth, 0.7, FACTOR_OR_ZERO, "Depth of the cracks, where 1 is 8 cm."),
    END,
};
#undef OWNER

#define OWNER patch_soil
static const field soil_rows[] = {
    TEXT(profile, "A label. Without `color`, one with sand, clay, silt, peat or chalk in it colours "
         "the soil maps.", .initial_text = "loam"),
    HEX(color, "", "`#rrggbb`. Also turns on `maps/ground_albedo.png`.", GIVEN(has_color)),
    NUMBER(mound_scale, 0.12, FREQUENCY, "Higher values give smaller, closer mounds."),
    NUMBER(mound_height, 0.55, LENGTH_OR_ZERO, "Greatest height of the mounds."),
    NUMBER(mound_coverage, 1, SHARE, "Share of the ground that has mounds."),
    NUMBER(mound_edge, 0.15, FINITE(MAX_FACTOR), "Softness of the mounds' outline."),
    NUMBER(relief_scale, 0.7, FREQUENCY, "Higher values give finer bumps on the mounds."),
    NUMBER(relief_strength, 0.6, FACTOR_OR_ZERO, "Strength of the bumps on the mounds."),
    NUMBER(wetness_coverage, 0, SHARE, "Share of the ground that is wet."),
    NUMBER(wetness_scale, 0.18, FREQUENCY, "Higher values give smaller wet patches."),
    NUMBER(wetness_edge, 0.12, FINITE(MAX_FACTOR), "Softness of the wet patches' outline."),
    COUNT(texture_resolution, 256, TEXTURE_SIDE, "Side of the tiling soil, moss and litter maps."),
    TABLE("cracks", cracks, crack_rows, "Plates of dried mud."),
    END,
};
#undef OWNER

#define OWNER layer_cards
static const field card_rows[] = {
    LIST(species, species_count, herb_item, "Each card shows one; repeat a name to give it weight.",
         .required = true, .most_items = MAX_CARD_SPECIES),
    COUNT(count, 4, BETWEEN(1, MAX_CARDS), "Cards in a clump, as far as the triangles allow."),
    NUMBER(card_width, 0.4, LENGTH, "Width of a card."),
    {AT(height_range), NUMBERS(2, factor_item), INITIALS(0.65f, 1.35f),
     .help = "Least and greatest height of a card, over the layer's."},
    {AT(lean_degrees), NUMBERS(2, number_item), INITIALS(4, 28),
     .help = "Least and greatest lean, either way."},
    NUMBER(loose, 0.1, LENGTH_OR_ZERO, "How far cards stand from the middle; 0 crosses them there."),
    NUMBER(normal_up, 0.75, SHARE, "How far their normals turn upward."),
    END,
};
#undef OWNER

#define OWNER patch_layer
static const field layer_rows[] = {
    WORD(kind, COVER_GRASS, cover_kind_words, "What the layer is. Kinds may repeat.", .required = true),
    TEXT(name, "Names its files.", .derived = "the kind; or `species`"),
    TEXT(species, "Makes a grass, flower, weed or shrub [any plant](nature.md#any-plant-as-cover): a "
         "built-in species or L-system; or the file of one, or a GLB, relative to the patch.", GIVEN(has_species)),
    TEXT(state, "One of that species' states, such as `autumn`.", GIVEN(has_state)),
    GROWN_ROWS,
    DRIFT(density, 0.13, FACTOR_OR_ZERO,
          "At 1, a square metre inside a drift has 25 instances; or 4 shrubs, 3 rocks or 1 log."),
    DRIFT(coverage, 0.62, SHARE, "Share of the ground that its drifts take. The ground that moss raises is less than this under 0.5, and more above it."),
    DRIFT_SHAPE_ROWS,
    DRIFT(max_slope, 0, DEGREES(0, 90), SLOPE_HELP, .derived = "[by its kind](nature.md#the-eight-kinds)"),
    DRIFT(gather, 0, SHARE, "Share of it that moves from its drifts to the feet of trees and of larger rocks and logs."),
    PLACE_ROWS,
    RANGE(light, share_item, NULL, "[by its kind](forests.md#the-floor)",
          "The least and the most light that it grows in, under a forest."),
    HABITAT_NUMBER("light_edge", light.edge, SHARE, "0.3", EDGE_HELP("light")),
    STANDING_ROWS,
    PLANTING_ROW,
    NUMBER(height, 1.5, LENGTH_OR_ZERO, "Height of a plant or a rock, or length of a log or a fallen leaf.",
           .derived = "1.5; with `species`, that plant's own"),
    NUMBER(width, 0.049, LENGTH_OR_ZERO, "[Depends on the kind](nature.md#the-eight-kinds)."),
    NUMBER(curl, 0, FINITE(MAX_FACTOR), "How far blades, leaves and stems bend over.", .unit = "radians"),
    NUMBER(relief_scale, 0.9, FREQUENCY, "Higher values make the first moss layer's bumps finer."),
    NUMBER(relief_strength, 0.7, FACTOR_OR_ZERO, "Strength of the first moss layer's bumps."),
    HEX(color_base, "#33421b", "`#rrggbb` at the root."),
    HEX(color_tip, "#9bc24a", "`#rrggbb` at the tip; a flower's petals."),
    WORD(plant, HERB_GRASS, herb_words, "The form of a grass, flower or weed, in the layer's colours.",
         GIVEN(has_plant)),
    WORD(leaf_shape, LEAF_SERRATED, leaf_shape_words, "Leaves of a flower, weed, shrub or litter.",
         .aliases = leaf_shape_aliases, .derived = "`serrated`; for a weed, `pointed`"),
    OPTIONAL_TABLE("cards", cards, card_rows,
                   "Makes a layer of plants a clump of cards from the shared atlas."),
    END,
};
static const field layer_item = {.members = layer_rows};
#undef OWNER

#define OWNER patch_atlas
static const field atlas_rows[] = {
    COUNT(cell, 256, TEXTURE_SIDE, "Side of each species' cell."),
    HEX(base, "#57702b", "`#rrggbb` of grass at the root."),
    LIST(tips, tip_count, text_item, "Colours of its tips.", .most_items = MAX_TIP_COLORS,
         .derived = "`#a8bd4d`, `#ccc25c`, `#8fae42`"),
    {AT(seed), .type = FIELD_SEED, .derived = "0", .help = "Varies the pictures."},
    END,
};
#undef OWNER

static const field clearing_item = {NUMBERS(3, number_item)};

#define OWNER patch_heightmap
static const field heightmap_rows[] = {
    TEXT(path, "[An image or a mesh](nature.md#your-own-ground), relative to the patch. `--heightmap` takes its place.",
         GIVEN(has_path)),
    {AT(range), NUMBERS(2, number_item), GIVEN(has_range), .derived = "the image's own metres",
     .help = "The heights of that image's black and white, in metres."},
    {AT(extent), NUMBERS(4, number_item), GIVEN(has_extent), .derived = "the patch",
     .help = "Where that image lies in the world: x_min, z_min, x_max, z_max."},
    WORD(encoding, ENCODING_AUTO, encoding_words, "How a pixel gives its height. `auto` takes a grey "
         "image, and asks about a coloured one."),
    WORD(values, VALUES_AUTO, value_words, "Whether its numbers are shares of the height range from black "
         "to white, or metres, or are stretched to fill that range. `auto` tells from the file.",
         .aliases = value_aliases),
    WORD(top_row, TOP_AT_Z_MIN, top_row_words, "Where its top row lies."),
    WORD(raw_format, RAW_AUTO, raw_words, "Samples of a file without a header. `auto` tells from its "
         "name and size."),
    COUNT(raw_width, 0, BETWEEN(0, MAX_IMAGE_SIDE), "Samples in a row of such a file; 0 if it is square."),
    END,
};
#undef OWNER

#define OWNER patch_mask
static const field mask_rows[] = {
    TEXT(path, "A grey [image](images.md), relative to the patch. Nothing grows where it is black or clear.",
         GIVEN(has_path)),
    WORD(channel, ENCODING_AUTO, channel_words, "Which part of a coloured image is the mask.",
         GIVEN(has_channel), .derived = "`auto`"),
    WORD(top_row, TOP_AT_Z_MAX, top_row_words, "Where its top row lies.", GIVEN(has_top_row),
         .derived = "as the heightmap's; without one, `z_max`"),
    {AT(extent), NUMBERS(4, number_item), GIVEN(has_extent),
     .derived = "with `path`, the tile; otherwise everywhere",
     .help = "x_min, z_min, x_max, z_max. Nothing grows outside it."},
    LIST(clearings, clearing_count, clearing_item, "Circles that stay bare, as x, z, radius.",
         .most_items = MAX_CLEARINGS),
    END,
};
#undef OWNER

#define OWNER patch_trees
static const field tree_rows[] = {
    TEXT(species, "A built-in species or L-system; or the file of one, or [a GLB](nature.md#your-own-models), relative to the patch.", .required = true),
    SPECIES_ROWS,
    GROWN_ROWS,
    TEXT(lod_preset, "A [preset](levels-of-detail.md) for its levels.", .derived = "the species' own"),
    COUNT(variants, 3, BETWEEN(1, MAX_TREE_VARIANTS), "Different trees to grow."),
    DRIFT(density, 0.02, FACTOR_OR_ZERO, "Trees on a square metre, as far as `spacing` allows."),
    NUMBER(spacing, 3, NON_NEGATIVE(MAX_FACTOR), "Least distance between its trees. Trees of two entries keep the smaller of their spacings.", .unit = "m"),
    DRIFT(coverage, 1, SHARE, "Share of the ground that its stands take."),
    DRIFT_SHAPE_ROWS,
    DRIFT(max_slope, 40, DEGREES(0, 90), SLOPE_HELP),
    PLACE_ROWS,
    STANDING_ROWS,
    PLANTING_ROW,
    END,
};
static const field tree_item = {.members = tree_rows};
#undef OWNER

#define OWNER forest_species
static const field forest_species_rows[] = {
    TEXT(species, "A built-in species, or the file of one, relative to the patch.", .required = true),
    SPECIES_ROWS,
    NUMBER(share, 1, FACTOR, "Its weight in the mix, where the ground suits it."),
    FREE("age", age, FIELD_NUMBER, FOREST_AGE, "Age of this species' grown trees.", .derived = "the forest's"),
    PLACE_ROWS,
    STANDING_ROWS,
    END,
};
static const field forest_species_item = {.members = forest_species_rows};
#undef OWNER

#define OWNER patch_forest
static const field forest_rows[] = {
    LIST(species, species_count, forest_species_item, "One species of the mix, and where it does well.",
         .required = true, .most_items = MAX_FOREST_SPECIES),
    NUMBER(age, 80, FOREST_AGE, "Age of the trees that make the canopy."),
    FREE("density", density, FIELD_NUMBER, BETWEEN(0.00001, 1), "Trees on a square metre, without the saplings.",
         .derived = "enough to close the canopy"),
    NUMBER(crowding, 0.9, SHARE, "The `site.crowding` of its inner trees: how tall, slim and bare they are."),
    NUMBER(gaps, 0.08, SHARE, "Share of the stand where the canopy has fallen."),
    NUMBER(gap_size, 20, BETWEEN(1, MAX_METRES), "About how wide a gap is.", .unit = "m"),
    NUMBER(saplings, 1, BETWEEN(0, 10), "Multiplies the saplings, which stand where there is light."),
    NUMBER(snags, 0.03, BETWEEN(0, 0.5), "Share of the trees that stand dead."),
    NUMBER(logs, 0.04, BETWEEN(0, 0.5), "Share of the trees that have fallen."),
    FREE("variants", variants, FIELD_COUNT, BETWEEN(1, MAX_FOREST_VARIANTS), "The most different trees to grow, in all.",
         .derived = "10 for each species, up to 64"),
    TEXT(lod_preset, "A [preset](levels-of-detail.md) for their levels.", .derived = "each species' own"),
    DRIFT(coverage, 1, SHARE, "Share of the ground that its stands take."),
    DRIFT(patch_scale, 0.008, POSITIVE(MAX_FREQUENCY), "Higher values give smaller, closer stands.", .unit = "per m"),
    DRIFT(patch_softness, 0.02, FACTOR_OR_ZERO, "How gradually the plants thin out at the edge of a drift or a stand."),
    DRIFT(seed_offset, 0, ANY_NUMBER, "Slides the stands."),
    DRIFT(max_slope, 50, DEGREES(0, 90), SLOPE_HELP),
    PLACE_ROWS,
    END,
};
#undef OWNER

#define OWNER patch_wind
static const field wind_rows[] = {
    NUMBER(direction_degrees, 0, ANY_NUMBER, "Direction that the wind blows toward."),
    NUMBER(strength, 0.5, ANY_NUMBER, "How far plants bend."),
    NUMBER(speed, 1.8, ANY_NUMBER, "Speed of the waves."),
    NUMBER(gust_scale, 0.35, ANY_NUMBER, "Higher values give closer gusts."),
    NUMBER(flutter, 0.6, ANY_NUMBER, "How much the tips tremble."),
    END,
};
#undef OWNER

#define OWNER patch_profile
#define LIMIT(name, member, kind, range, mobile, console, ...) \
    NAMED(name, member, kind, range, INITIALS(mobile, console), .help = __VA_ARGS__)
static const field profile_rows[] = {
    LIMIT("tile_size", tile_size, FIELD_NUMBER, DISTANCE, 16, 32, "A tile's side, as a hint for importers."),
    LIMIT("terrain_resolution", terrain_resolution, FIELD_COUNT, AT_LEAST(2, UINT32_MAX), 64, 128, "The terrain's resolution, as a hint for importers."),
    LIMIT("lod0_max_triangles", max_triangles[0], FIELD_COUNT, SOME, 120, 300, "Triangle limit of each layer's finest level."),
    LIMIT("lod1_max_triangles", max_triangles[1], FIELD_COUNT, SOME, 40, 100, "Triangle limit of its middle level."),
    LIMIT("lod2_max_triangles", max_triangles[2], FIELD_COUNT, SOME, 8, 16, "Triangle limit of its last level."),
    LIMIT("lod0_max_distance", max_distances[0], FIELD_NUMBER, DISTANCE, 6, 12, "How far away the finest level is drawn."),
    LIMIT("lod1_max_distance", max_distances[1], FIELD_NUMBER, DISTANCE, 18, 35, "How far away the middle level is drawn; at least `lod0_max_distance`."),
    LIMIT("lod2_max_distance", max_distances[2], FIELD_NUMBER, DISTANCE, 32, 70, "How far away the last level is drawn; at least `lod1_max_distance`, and at most `cull_end`."),
    LIMIT("material_slots", material_slots, FIELD_COUNT, SOME, 1, 1, "The most materials on a layer's mesh."),
    LIMIT("max_instances_per_tile", max_instances_per_tile, FIELD_COUNT, SOME, 512, 2048, "The most instances in a tile, of all layers together.",
          GIVEN(has_tile_limit), .derived = "enough for the area and the densities"),
    LIMIT("max_instances_per_chunk", max_instances_per_chunk, FIELD_COUNT, SOME, 96, 256, "The most instances of one layer in a chunk.",
          GIVEN(has_chunk_limit), .derived = "enough for the densities"),
    LIMIT("density_scale", density_scale, FIELD_NUMBER, FACTOR_OR_ZERO, 0.65f, 1, "Multiplies the density. Only importers apply it."),
    LIMIT("cull_start", cull_start, FIELD_NUMBER, NON_NEGATIVE(FARTHEST), 18, 35, "Distance at which instances start to fade."),
    LIMIT("cull_end", cull_end, FIELD_NUMBER, NON_NEGATIVE(FARTHEST), 32, 70, "Distance at which instances are gone."),
    BOOL(shadows, false, "Whether ground cover casts shadows."),
    BOOL(grass_collision, false, "Whether grass collides, as a hint for importers."),
    BOOL(moss_collision, false, "Whether moss collides, as a hint for importers."),
    END,
};
#undef OWNER

#define OWNER nature_patch
static const field asset_rows[] = {
    WORD(kind, 0, asset_words, "Says what the file is.", .required = true),
    TEXT(name, "What the patch is called.", .required = true),
    TEXT(units, "A label: lengths are always metres.", .initial_text = "meters"),
    END,
};

static const field tile_rows[] = {
    NUMBER(size, 16, BETWEEN(0.01, LARGEST_PATCH), "Side of the square.", .unit = "m"),
    {AT(seed), .type = FIELD_SEED, .derived = "0", .help = "The seed, unless `--seed` is given."},
    TEXT(biome, "A label."),
    LIST(tags, tag_count, text_item, "Labels."),
    NUMBER(edge_fade, 0.2, SHARE, "Share of the half side over which mounds and plants fade out.",
           .derived = "0.2; 0 with `--tile` or a heightmap"),
    END,
};

static const field groundcover_rows[] = {
    COUNT(texture_resolution, 256, TEXTURE_SIDE, "Side of each prototype's texture.",
          GIVEN(has_texture_resolution), .derived = "256, 512 for rocks and logs, and 1024 for a `species` and for logs of 0.1 m radius or more"),
    LIST(layers, layer_count, layer_item, "One model, and where it is scattered. It grows in *drifts*, with bare ground between them.",
         .most_items = MAX_LAYERS),
    TABLE("card_atlas", card_atlas, atlas_rows, "The pictures that layers with `cards` share."),
    END,
};

#define PROFILE_HELP "Limits that the package meets: both profiles', or those of `--profile`."
static const field profiles_rows[] = {
    TABLE("mobile", mobile, profile_rows, PROFILE_HELP),
    TABLE("console", console, profile_rows, PROFILE_HELP, .variant = 1),
    END,
};

/* In the order of midori_profile. */
static const char *const profile_words[] = {"both", "mobile", "console", NULL};

static const field patch_rows[] = {
    STATE_ROW,
    WORD(profile, MIDORI_PROFILE_BOTH, profile_words,
         "Which of `[profiles]` the package meets, unless `--profile` is given."),
    WORD(style, STYLE_REALISTIC, style_words, "[How its trees and its cover of `species` are drawn](styles.md).",
         GIVEN(has_style), .derived = "each species' own"),
    GROUP("asset", asset_rows, "What the file is.", .required = true),
    GROUP("patch", tile_rows, "The square of ground, centred on the origin.", .required = true),
    TABLE("soil", soil, soil_rows, "The ground's shape and masks."),
    GROUP("groundcover", groundcover_rows, "What lies and grows on it."),
    TABLE("heightmap", heightmap, heightmap_rows, "Your own ground, and how to read its image."),
    OPTIONAL_TABLE("scatter_mask", scatter_mask, mask_rows,
                   "Multiplies the scatter of every layer and tree. Its coordinates are the world's."),
    LIST(trees, tree_count, tree_item, "A species of tree, and where it stands.",
         .most_items = MAX_TREE_ENTRIES),
    OPTIONAL_TABLE("forest", forest, forest_rows, "A [stand of trees](forests.md) that compete for room."),
    LIST(paths, path_count, path_item, "A [line with a width](placing.md#paths-and-areas), to keep clear or to plant.",
         .most_items = MAX_REGIONS),
    LIST(areas, area_count, area_item, "A [polygon](placing.md#paths-and-areas), to keep clear or to plant.", .most_items = MAX_REGIONS),
    TABLE("wind", wind, wind_rows, "Starting values for a shader; they change no vertex."),
    GROUP("profiles", profiles_rows, "Budgets for two kinds of platform."),
    {AT(states), .type = FIELD_STATES, .item = &text_item, .item_size = sizeof(const char *),
     .count_offset = offsetof(OWNER, state_count),
     .help = "Named variations, such as seasons, chosen with `--state NAME`."},
    END,
};

const field patch_table = GROUP("patch", patch_rows,
    "A [nature patch](nature.md), as TOML. Its colours are text, such as `\"#6b5238\"`.");
// clang-format on
