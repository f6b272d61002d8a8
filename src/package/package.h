/* A nature package, from the patch to its files. */
#pragma once

#include "base/json.h"
#include "mesh/impostor/octahedral.h"
#include "package/format.h"
#include "package/prototype.h"
#include "scatter/forest.h"
#include "texture/ground/ground.h"

enum { MAX_PACKAGE_NOTES = 256 };

/* One variant of a [[trees]] entry. */
typedef struct tree_prototype {
    uint32_t entry, variant;
    const char *name, *stem, *file; /* `file` is NULL unless it is written */
    midori_asset *asset; /* NULL after package_take_trees, unless the package keeps its trees */

    /* What package_take_trees keeps of the asset. */
    const char *species;
    uint64_t seed;
    footprint footprint;
    const struct tree_level *levels;
    uint32_t level_count;
    midori_impostor impostor; /* without its images; `frames` is 0 if it has none */
} tree_prototype;

typedef struct tree_level {
    uint32_t number, triangles;
    float screen_height;
} tree_level;

/* The trees' impostors, in rows across atlases that are all of one size. */
typedef struct impostor_atlases {
    uint32_t side, columns, rows; /* `side` is an impostor's, and is 0 if there are none */
    uint32_t count;               /* of the impostors so far */
    arena memory;                 /* of the atlas that is being filled */
    midori_image albedo, normal;
    octahedral_target target;
} impostor_atlases;

/* A file as the manifest lists it. */
typedef struct listed_file {
    midori_file file; /* its data is NULL if it has gone to the sink */
    uint32_t crc32;
    payload_kind payload;
    const scatter_chunk *chunk; /* that a classic binary file holds, or NULL */
} listed_file;

/* Takes files as they are made, so that the package need not keep them. */
typedef struct file_sink {
    bool (*write)(void *user, const midori_file *file, midori_error *error); /* or NULL */
    void *user;
} file_sink;

/* The file of a compact scatter that holds a square of chunks. */
typedef struct scatter_region {
    const char *file;
    uint32_t x, z, chunks, instances;
    box3 bounds;
    bool of_trees;
} scatter_region;

/* What the format says of one of the scatter's sets: a layer, or one variant of a tree. */
typedef struct package_set {
    const char *name, *stem, *kind;
    uint32_t index; /* of the layer, or among the trees' prototypes */
    bool is_tree;
    const midori_asset *asset;
    const scatter_set *placed;
} package_set;

/* Files that every package may have, each made by one job. */
typedef enum package_part {
    PART_FIRST_MAP,
    PART_PREVIEW = PART_FIRST_MAP + TILE_MAPS,
    PART_GROUND_ALBEDO,
    PART_LITTER_MASK,
    GROUND_PARTS,
    PART_CARD_ATLAS = GROUND_PARTS,
    PART_FIRST_GROUND_MAP, /* SURFACE_MAPS for each ground_cover */
    PART_FIRST_MATERIAL = PART_FIRST_GROUND_MAP + SURFACE_MAPS * GROUND_COVERS,
    PART_FIRST_ENGINE = PART_FIRST_MATERIAL + SLOT_COUNT,
    PART_MANIFEST = PART_FIRST_ENGINE + ENGINE_COUNT,
    PART_COUNT
} package_part;

typedef struct package {
    arena memory;
    const nature_patch *recipe;
    nature_patch settled; /* the recipe with every limit chosen; `recipe` points here once begun */
    midori_nature_options options; /* with the layout, the chunks and both resolutions chosen */
    file_sink sink;
    bool frees_trees; /* once they are written; it then cannot be drawn */

    /* Compact tiles take their trees and prototypes from one package that has nothing else. */
    const struct package *shared; /* that package, or NULL */
    bool is_shared;               /* this is it */

    terrain terrain;
    tree_prototype *trees;
    uint32_t tree_count;
    impostor_atlases impostors;
    midori_asset *cover_plants[MAX_LAYERS]; /* of the layers that name a species */

    heightfield maps, preview;
    kit card_atlas;
    prototype *prototypes; /* one for each layer */

    ground_image mask;
    pattern pattern;
    forest forest;
    scatter scatter;
    package_set *sets; /* one for each of the scatter's, layers first */

    midori_buffer parts[PART_COUNT];      /* empty where the package has none */
    midori_buffer cover_json, trees_json; /* likewise, but in `memory` */
    writer stored;                        /* listed_file: those that are no part */
    writer shared_maps;                   /* of models, which store.c has written */
    writer regions;                       /* scatter_region */
    listed_file *listed;                  /* every file; the manifest is first */
    midori_file *files;                   /* those of them that it holds */
    const char *notes[MAX_PACKAGE_NOTES];
    uint32_t listed_count, file_count, note_count;
} package;

/* Refuses what is over a limit before any work, and reads the images. Set `memory`, `recipe` and
 * `options` first. Free the package whether or not these succeed. */
bool package_begin(package *p, midori_error *error);

/* After its trees and its cover plants have been grown. */
bool package_make(package *p, midori_error *error);
void package_free(package *p);

static inline void package_add_note(package *p, const char *note)
{
    if (note && p->note_count < MAX_PACKAGE_NOTES) p->notes[p->note_count++] = note;
}

#define PACKAGE_NOTE(p, ...) package_add_note(p, arena_format(&(p)->memory, __VA_ARGS__))

/* Reads through the options' callback. `key` names the patch's field in a message. */
bool package_read_file(const package *p, const char *key, const char *path, const uint8_t **data,
                       size_t *size, midori_error *error);

/* ---- layout.c ---- */

/* For a run of so many tiles. It is AUTO only if `recipe` is NULL. */
midori_layout layout_for(const nature_patch *recipe, const midori_nature_options *options,
                         uint32_t tiles);

/* Checks and settles the options that decide which files there are. Call it before all else. */
bool package_choose_layout(package *p, midori_error *error);

uint32_t patch_variant_count(const nature_patch *recipe);

static inline bool package_is_compact(const package *p)
{
    return p->options.layout == MIDORI_LAYOUT_COMPACT;
}

/* ---- store.c: files that may be too many or too large to keep ---- */

/* Takes over `bytes`, whether or not it succeeds. `path` lasts as long as the package does. */
bool package_store(package *p, const char *path, midori_buffer bytes, payload_kind payload,
                   midori_error *error);

/* The same for an image, which is encoded unless it has been. */
bool package_store_image(package *p, const char *path, midori_image image, midori_error *error);

/* Stores a map for the models in `folder`, unless they have its like already. Returns its path from
 * there, or NULL. */
const char *package_share_map(package *p, const char *folder, const char *stem,
                              const midori_image *map, midori_error *error);

void package_free_stored(package *p);

/* ---- trees.c, impostors.c, cover_files.c, regions.c, placements.c: each stores its files ---- */

/* Writes trees that have just been grown, and notes what the scatter and the manifest need of them.
 * `stem` starts the names of their maps. The trees are taken in the order of the package's. */
bool package_take_trees(package *p, tree_prototype *trees, uint32_t count, const char *stem,
                        midori_error *error);

/* Bakes their impostors, and writes each atlas that they fill. */
bool impostors_add(package *p, tree_prototype *trees, uint32_t count, midori_error *error);

/* Writes the last atlas. */
bool impostors_finish(package *p, midori_error *error);

/* The layers' models and maps, in a compact package. */
bool package_store_cover(package *p, midori_error *error);
bool package_store_regions(package *p, midori_error *error);
bool package_store_placements(package *p, midori_error *error);

/* ---- populate.c ---- */

/* What a tree takes up where its trunk leaves the ground. */
footprint tree_footprint(const midori_asset *tree);

enum { KIND_TREE = COVER_KIND_COUNT };

/* For each cover_kind, and for trees. */
extern const scatter_rules rules_of_kind[KIND_TREE + 1];

/* The stricter limits of the profiles that apply. */
patch_profile package_limits(const package *p);

/* Shades the ground with the forest, if there is one. Its trees must have been grown. */
bool package_shade(package *p, midori_error *error);
bool package_scatter(package *p, midori_error *error);

static inline bool package_has_scatter(const package *p)
{
    return p->options.scatter_json || p->options.scatter_binary;
}

/* Whether instances stand on the preview's triangles as well as on the heightmap. A far coarser
 * preview would bury them. */
static inline bool package_stands_on_preview(const package *p)
{
    return 2 * p->options.preview_resolution + 1 >= p->options.map_resolution;
}

/* ---- maps.c ---- */

/* Makes one of the parts before GROUND_PARTS. The height map's job also rounds the heightfield to
 * the heights that its file can hold. */
bool package_encode_part(package *p, package_part part, arena *scratch);

/* ---- files.c ---- */

/* Lists every file, and writes the recipes and the manifest, which name the others. */
bool package_list_files(package *p, midori_error *error);

/* ---- names.c: each is made in `memory`, and is empty if that runs out ---- */

/* `name` in lower case, numbered if it is among the `count` stems that are `taken`. */
const char *file_stem(const char *name, const char *const *taken, uint32_t count, arena *memory);

const char *prototype_file(const prototype *one, uint32_t level, arena *memory);
const char *chunk_file(const package *p, const package_set *set, uint32_t chunk, arena *memory);
const char *ground_map_file(ground_cover cover, map_kind map, arena *memory);
const char *impostor_atlas_file(uint32_t atlas, map_kind map, arena *memory);

/* The path by which the manifest names a file that tiles share. */
const char *shared_file(const package *p, const char *path, arena *memory);

/* ---- scatter_json.c, recipes.c, manifest.c ---- */

/* For `count` of the scatter's sets. The text is in the package's memory. */
bool scatter_write_json(package *p, const package_set *sets, uint32_t count, midori_buffer *out);

void write_material_recipe(json *j, const package *p, package_slot slot);
void write_engine_recipe(json *j, const package *p, const engine_format *engine, arena *scratch);
void write_parameters(json *j, const package *p, package_slot slot);
void write_manifest(json *j, const package *p, arena *scratch);

/* The shared package's manifest, which only lists its files. */
void write_shared_manifest(json *j, const package *p);

static inline void write_bounds(json *j, box3 bounds)
{
    json_floats(j, "bounds_min", (float[]){bounds.min.x, bounds.min.y, bounds.min.z}, 3);
    json_floats(j, "bounds_max", (float[]){bounds.max.x, bounds.max.y, bounds.max.z}, 3);
}

/* ---- listing.c ---- */

/* As midori_manifest_list. */
bool manifest_list(const char *text, size_t size,
                   void (*take)(void *user, const midori_listed_file *file), void *user,
                   midori_error *error);
