/* What the package format fixes, for its writer and its validator. docs/nature-package.md
 * describes it. Lists of strings end with NULL. */
#pragma once

#include "base/limits.h"
#include "recipe/patch/patch.h"
#include "scatter/record.h"

enum { CLASSIC_SCHEMA_VERSION = 3, COMPACT_SCHEMA_VERSION = 4 };
enum { DECODED_BYTES_IN_A_PIXEL = 13, UNITY_BATCH = 1023 };

#define MANIFEST_FILE "midori_nature.json"
#define PREVIEW_FILE "preview_tile.glb"
#define SCATTER_JSON_FILE "instances/scatter.json"
#define TREES_JSON_FILE "instances/trees.json"
#define CARD_ATLAS_FILE "textures/groundcover_cards.png"
#define GROUND_ALBEDO_FILE "maps/ground_albedo.png"
#define LITTER_MASK_FILE "textures/litter_mask.png"
#define MAPS_FOLDER "maps/"

/* What the compact tiles of a range have in common lies beside them. */
#define SHARED_FOLDER "shared"
#define SHARED_FROM_TILE "../" SHARED_FOLDER "/"
#define SHARED_MANIFEST_FILE "midori_shared.json"

enum { MAX_ATLAS_SIDE = 4096 };

#define SHADER_POLICY "preview_only"
#define TEXTURE_PIPELINE "parked"
#define RUNTIME_POLICY "engine_native_static"
#define OVERLAY_POLICY "baked_static"
#define SCATTER_JSON_FORMAT "json.chunked_instances.v1"
#define CLASSIC_SCATTER_FORMAT "midori.scatter.bin.v1"
#define COMPACT_SCATTER_FORMAT "midori.scatter.bin.v2"
#define MATERIAL_RECIPE_SCHEMA "midori.material_recipe.v1"
#define ENGINE_RECIPE_SCHEMA "midori.engine_import_recipe.v1"
#define TREE_KIND_WORD "tree"

/* For each midori_profile, and then NULL. A manifest never says "both". */
extern const char *const profile_names[];

/* ---- Maps ---- */

typedef enum tile_map {
    TILE_HEIGHT,
    TILE_NORMAL_UP,
    TILE_NORMAL_DOWN,
    TILE_MASKS,
    TILE_GRASS,
    TILE_MAPS
} tile_map;

typedef struct tile_map_format {
    const char *file, *channels;
    uint8_t channel_count, bits;
} tile_map_format;

extern const tile_map_format tile_maps[TILE_MAPS];

/* ---- Materials and engines ---- */

typedef enum package_slot { SLOT_TERRAIN, SLOT_GROUNDCOVER, SLOT_COUNT } package_slot;

typedef struct parameter_format {
    const char *name, *semantic, *value_type, *source;
    const char *default_value; /* NULL if it is the patch's, at the path `source` */
} parameter_format;

typedef struct slot_format {
    const char *name, *purpose, *alpha_mode;
    bool double_sided;
    const char *parameter_set, *recipe_file;
    const char *const *engine_targets;
    const parameter_format *parameters; /* ends with an empty one */
} slot_format;

extern const slot_format slot_formats[SLOT_COUNT];

enum { OVERLAY_COUNT = 3, ENGINE_COUNT = 2 };

typedef struct overlay_format {
    const char *name, *channel, *application;
    const char *const *targets;
} overlay_format;

extern const overlay_format overlay_formats[OVERLAY_COUNT];

typedef struct engine_format {
    const char *name, *profile, *recipe_file;
    tile_map normal_map;
    const char *const *systems; /* for the terrain, the prototypes and the scatter */
} engine_format;

extern const engine_format engine_formats[ENGINE_COUNT];

/* A member of an engine recipe's profile_settings, which repeats a key of the patch's profile. */
typedef struct profile_setting {
    const char *key, *profile_key;
    value_type type;
} profile_setting;

extern const profile_setting profile_settings[]; /* ends with an empty one */

const char *const *surface_targets_of(cover_kind kind);

/* ---- Scatter: little-endian, as these structs are ---- */

typedef struct scatter_header {
    char magic[4];
    uint32_t version, stride, count;
} scatter_header;

/* A classic record is the start of a scatter_record: all but the tilt. */
enum { CLASSIC_RECORD_BYTES = offsetof(scatter_record, tilt) };

_Static_assert(sizeof(scatter_header) == 16 && CLASSIC_RECORD_BYTES == 32, "the format's sizes");

extern const char *const scatter_field_words[], *const scatter_header_words[],
                                                    *const scatter_record_words[];

static inline scatter_header scatter_header_for(uint32_t count)
{
    return (scatter_header){{'M', 'D', 'S', 'I'}, 1, CLASSIC_RECORD_BYTES, count};
}

static inline size_t scatter_file_size(uint32_t count)
{
    return sizeof(scatter_header) + (size_t)count * CLASSIC_RECORD_BYTES;
}

/* A compact scatter has a file for each region of chunks: a header, an index, and the records. */
enum { REGION_CHUNKS = 8 }; /* along a side */

typedef struct region_header {
    scatter_header start; /* as a classic file's, so that a reader can tell them apart */
    uint32_t entry_stride, entry_count;
} region_header;

/* One chunk of one layer. The index is in order of x, z and layer, as the records are. */
typedef struct region_entry {
    uint32_t layer;
    uint16_t x, z;
    uint32_t first, count; /* among the file's records */
    box3 bounds;
} region_entry;

typedef struct packed_record {
    vec3 position;
    uint16_t yaw;           /* in 65536ths of a turn */
    uint16_t height, width; /* half floats */
    int16_t tilt[2];        /* over 32767 */
    uint8_t phase;          /* in 256ths of a turn */
    uint8_t color_variation;
} packed_record;

_Static_assert(sizeof(region_header) == 24 && sizeof(region_entry) == 40 &&
                   sizeof(packed_record) == 24,
               "the format's sizes");

extern const char *const region_header_words[], *const region_entry_words[],
                                                    *const packed_record_words[];

static inline region_header region_header_for(uint32_t entries, uint32_t records)
{
    return (region_header){
        {{'M', 'D', 'S', 'I'}, 2, sizeof(packed_record), records}, sizeof(region_entry), entries};
}

/* Where a record starts in a file with so many entries. */
static inline uint64_t region_offset(uint32_t entries, uint32_t record)
{
    return sizeof(region_header) + (uint64_t)entries * sizeof(region_entry) +
           (uint64_t)record * sizeof(packed_record);
}

/* Writes a packed_record for each. */
void records_pack(uint8_t *out, const scatter_record *records, size_t count);
scatter_record record_unpack(const packed_record *r);

/* ---- memory_footprint ---- */

/* What a file counts toward. Those before PAYLOAD_KINDS make up the total. */
typedef enum payload_kind {
    PAYLOAD_MAP,
    PAYLOAD_MATERIAL_RECIPE,
    PAYLOAD_ENGINE_RECIPE,
    PAYLOAD_PREVIEW,
    PAYLOAD_PROTOTYPE,
    PAYLOAD_SCATTER_JSON,
    PAYLOAD_SCATTER_BINARY,
    PAYLOAD_KINDS,
    PAYLOAD_TEXTURE = PAYLOAD_KINDS,
    PAYLOAD_TREE,
    PAYLOAD_MANIFEST,
    PAYLOAD_PLACEMENTS, /* for other tools: no importer reads them */
    PAYLOAD_COUNT
} payload_kind;

extern const char *const payload_keys[PAYLOAD_MANIFEST];
