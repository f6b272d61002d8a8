/* The keys of a project. An option of a job becomes a key with one JOB row. */
#include "fields/rows.h"
#include "project/project.h"
#include "recipe/shaping.h"

static const char *format_word(uint32_t index)
{
    return midori_format_name(MIDORI_FORMAT_GLB + index);
}

static const char *lod_preset_word(uint32_t index)
{
    return index ? midori_lod_preset_name(index - 1) : "species";
}

static const char *const patch_wind_words[] = {"auto", "uv", "color", NULL},
                         *const compression_words[] = {"none", "quantize", "meshopt", NULL},
                         *const layout_words[] = {"auto", "classic", "compact", NULL};

// clang-format off
static const field age_item = {.type = FIELD_NUMBER, POSITIVE(MIDORI_MAX_AGE), .unit = "years"},
    season_item = {.type = FIELD_TEXT, .required = true},
    condition_item = {.type = FIELD_WORD, .words = condition_words},
    target_item = {.type = FIELD_WORD, .word_at = midori_target_name},
    format_item = {.type = FIELD_WORD, .word_at = format_word},
    tile_item = {.type = FIELD_NUMBER, FINITE(MIDORI_MAX_TILE)},
    tile_count_item = {.type = FIELD_COUNT, BETWEEN(1, MAX_TILES)};

#define OWNER project_entry
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are designators. */
#define KEY(name, member, kind, ...) \
    {.key = (name), .offset = offsetof(OWNER, member), .type = (kind), __VA_ARGS__}
#define JOB(name, member, kind, ...) KEY(name, job.member, kind, __VA_ARGS__)
#define CHOICES(member, count, each, ...) \
    KEY(#member, choices.member, FIELD_LIST, .item = &(each), .item_size = sizeof *((OWNER *)0)->choices.member, \
        .count_offset = offsetof(OWNER, choices.count), .most_items = MAX_ENTRY_CHOICES, .help = __VA_ARGS__)
#define NUMBERS(each, count) .item = &(each), .item_size = sizeof(float), .most_items = (count)
/* NOLINTEND(bugprone-macro-parentheses) */
#define IMPOSTOR_SIDES BETWEEN(MIDORI_MIN_IMPOSTOR_SIZE, MIDORI_MAX_IMPOSTOR_SIZE), .unit = "pixels"

static const field patch_rows[] = {
    KEY("tile", tile, FIELD_TUPLE, NUMBERS(tile_item, 2), GIVEN(job.nature.tiled),
        .help = "The x and z of one tile of a [world](nature.md#worlds); or with `tiles`, of the first."),
    KEY("tiles", tiles, FIELD_TUPLE, NUMBERS(tile_count_item, 2), GIVEN(has_tiles),
        .help = "How many tiles to build along x and along z, each in the folder `X_Z`."),
    KEY("scene", scene, FIELD_BOOL, GIVEN(has_scene), .derived = "true for `blender`",
        .help = "Also writes the whole patch as one GLB. Not with `tiles`."),
    JOB("map_resolution", nature.map_resolution, FIELD_COUNT, BETWEEN(2, MIDORI_MAX_MAP_RESOLUTION),
        .derived = "64, or more for a heightmap or a large patch", .help = "Samples along a side of the maps."),
    JOB("preview_resolution", nature.preview_resolution, FIELD_COUNT, BETWEEN(2, MIDORI_MAX_MESH_RESOLUTION),
        .derived = "32, or more for a heightmap or a large patch", .help = "Samples along a side of `preview_tile.glb`."),
    JOB("chunk_size", nature.chunk_size, FIELD_NUMBER, POSITIVE(LARGEST_PATCH), .unit = "m",
        .derived = "8, or more in a large patch", .help = "Side of a chunk of the scatter."),
    JOB("layout", nature.layout, FIELD_WORD, .words = layout_words,
        .help = "[Which layout](nature-package.md#two-layouts) the package has."),
    JOB("wind", nature.wind, FIELD_WORD, .words = patch_wind_words, .help = "Where the wind data goes."),
    KEY("impostors", patch_impostors, FIELD_BOOL, .initial = true, .help = "Whether a compact package's trees have impostors."),
    JOB("impostor_size", nature.impostor_size, FIELD_COUNT, IMPOSTOR_SIDES,
        .derived = "1024, or 512 for over 16 variants", .help = "Side of each tree's impostor."),
    JOB("preview_tile", nature.preview_tile, FIELD_BOOL, .initial = true, .help = "Writes `preview_tile.glb`."),
    JOB("prototypes", nature.prototypes, FIELD_BOOL, .initial = true, .help = "Writes the meshes of layers and trees."),
    JOB("scatter_binary", nature.scatter_binary, FIELD_BOOL, .initial = true, .help = "Writes the instances as binary chunks."),
    JOB("scatter_json", nature.scatter_json, FIELD_BOOL, .initial = true, .help = "Writes them as JSON too, in a classic package."),
    JOB("csv", nature.csv, FIELD_BOOL, .help = "Also lists the [placements](placements.md) as tables."),
    JOB("ply", nature.ply, FIELD_BOOL, .help = "Also lists the placements as point clouds."),
    JOB("pcg", nature.pcg, FIELD_BOOL, .help = "Also lists the placements as data tables for Unreal's PCG."),
    END};

enum { ROWS_WITHOUT_DEFAULTS = 2 };

static const field entry_rows[] = {
    TEXT(recipe, "A species, L-system, ivy or patch: a file, relative to the project file, or else a built-in's name.",
         .required = true),
    TEXT(name, "Starts the names of its folders and files. It may have letters, digits, `_` and `-`.",
         .derived = "the recipe's file name"),
    TEXT(folder, "Where it goes within its target's folder, such as `trees/coast`."),
    JOB("variants", count, FIELD_COUNT, .initial = 1, BETWEEN(1, MAX_VARIANT_COUNT),
        .help = "Number of variants in each set. A patch ignores this in `[defaults]`."),
    JOB("seed", seed, FIELD_SEED, GIVEN(job.has_seed), .derived = "the recipe's, or 0",
        .help = "Variant i grows from this + i."),
    CHOICES(seasons, season_count, season_item,
            "Names of the recipe's `[states]`. `summer` is the recipe with no state, unless it has one of that name."),
    CHOICES(ages, age_count, age_item, "[Ages](age.md) of a species."),
    CHOICES(conditions, condition_count, condition_item, "[Conditions](dead-trees.md) of a species or an L-system."),
    CHOICES(targets, target_count, target_item, "The [engines](engines.md#targets) to write for. With none, it is `generic`."),
    CHOICES(formats, format_count, format_item, "The formats of its models. The default is `glb`. Any other adds a scene to a patch's package."),
    TEXT(atlas, "Entries that give the same name here [share their leaves' maps and material](projects.md#sharing-an-atlas)."),
    KEY("set", job.parse, FIELD_OVERRIDES, .help = "Changes to the recipe, as `--set` makes them: `set.trunk.height = 12`."),
    TEXT(host, "An ivy's [host](hosts.md), relative to the project file, or a built-in one.", .derived = "the recipe's"),
    JOB("with_host", with_host, FIELD_BOOL, .help = "Includes the host in the files."),
    TEXT(obstacle, "A mesh to [grow around](obstacles.md), found in the same way.", .derived = "the recipe's"),
    JOB("with_obstacle", with_host, FIELD_BOOL, .help = "Includes the obstacle in the files."),
    KEY("lod_preset", lod_preset, FIELD_WORD, .word_at = lod_preset_word,
        .help = "The [levels of detail](levels-of-detail.md). `species` is the recipe's own."),
    JOB("lod", level, FIELD_COUNT, BETWEEN(0, MAX_LOD_LEVELS), GIVEN(job.has_level),
        .derived = "all; for `blender`, and for [some formats](formats.md#into-an-engine), the finest", .help = "Exports only this level."),
    BOOL(all_levels, false, "Exports every level, whatever the target and `lod`."),
    JOB("textures", textures, FIELD_BOOL, .initial = true, .help = "Whether models have maps. Without them, the materials are plain."),
    JOB("wind", wind, FIELD_WORD, .word_at = midori_wind_name,
        .help = "The layout of the [wind data](output.md#wind-data). `auto` is the target's choice."),
    JOB("max_joints", max_joints, FIELD_COUNT, BETWEEN(1, MIDORI_MAX_JOINTS), .derived = "128",
        .help = "The most joints that a plant may have with `wind = \"bones\"`."),
    JOB("foliage", foliage, FIELD_WORD, .word_at = midori_foliage_name,
        .help = "Whether leaves are cut out of cards, or modelled."),
    JOB("compress", compression, FIELD_WORD, .words = compression_words, .help = "Compresses glTF for the target `web`. Other sets ignore it."),
    BOOL(impostor, false, "Also bakes an [impostor](impostors.md) of each variant."),
    COUNT(impostor_size, MIDORI_IMPOSTOR_SIZE, IMPOSTOR_SIDES, "Side of the impostor's maps: a power of two."),
    BOOL(skeletons, false, "Also writes each variant's [stems and nodes](skeleton.md)."),
    GROUP("patch", patch_rows, "The options that only a patch has."),
    END};
#undef OWNER

const field entry_table = {.members = entry_rows};

#define OWNER project_file
static const field project_rows[] = {
    TEXT(name, "The project's name, which marks the output folder as its own.", .required = true),
    TEXT(output, "The folder to fill, relative to the project file, unless `--output` is given.", .initial_text = "build"),
    BOOL(contact_sheet, true, "Draws `" CONTACT_SHEET "`."),
    LIST(assets, asset_count, entry_table,
         "An entry makes a set for each of its seasons, ages, conditions, targets and formats, in every combination.",
         .required = true, .most_items = MAX_PROJECT_ENTRIES),
    TABLE("defaults", defaults, entry_rows + ROWS_WITHOUT_DEFAULTS,
          "What every entry has unless it says otherwise. An entry ignores a default that does not suit its recipe.",
          .derived = "It takes every key of `[[assets]]` but `recipe` and `name`."),
    END};
#undef OWNER

const field project_table = {
    .key = "project", .members = project_rows,
    .help = "A [project](projects.md) lists all the plants and patches of a level, for `midori build`.",
    .derived = "\nA key that is left out takes its default. An unknown key is a fault, since a build removes "
               "the files that its project no longer asks for.\n"};
// clang-format on

entry_group entry_key_group(const char *key)
{
    static const struct {
        const char *key;
        entry_group group;
    } groups[] = {{"recipe", ANY_ENTRY},
                  {"name", ANY_ENTRY},
                  {"folder", ANY_ENTRY},
                  {"seed", ANY_ENTRY},
                  {"seasons", ANY_ENTRY},
                  {"targets", ANY_ENTRY},
                  {"formats", ANY_ENTRY},
                  {"set", ANY_ENTRY},
                  {"ages", SPECIES_ENTRY},
                  {"conditions", FREE_PLANT_ENTRY},
                  {"atlas", FREE_PLANT_ENTRY},
                  {"obstacle", FREE_PLANT_ENTRY},
                  {"with_obstacle", FREE_PLANT_ENTRY},
                  {"impostor", FREE_PLANT_ENTRY},
                  {"impostor_size", FREE_PLANT_ENTRY},
                  {"host", IVY_ENTRY},
                  {"with_host", IVY_ENTRY},
                  {"patch", PATCH_ENTRY}};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (strcmp(groups[i].key, key) == 0) return groups[i].group;
    }
    return PLANT_ENTRY;
}
