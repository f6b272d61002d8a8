#include "package/format.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define MASKS_FILE MAPS_FOLDER "masks_rgba.png"

const char *const profile_names[] = {"both", "mobile", "console", NULL};

// clang-format off
const tile_map_format tile_maps[TILE_MAPS] = {
    {MAPS_FOLDER "height_u16.png", "height, from height_min to height_max", 1, 16},
    {MAPS_FOLDER "normal_yplus.png", "normal, green up the image (OpenGL, Unity)", 3, 8},
    {MAPS_FOLDER "normal_yminus.png", "normal, green down the image (DirectX, Unreal)", 3, 8},
    {MASKS_FILE, "R grass density, G moss, B wetness, A cracks", 4, 8},
    {MAPS_FOLDER "grass_density.png", "grass density", 1, 8},
};

static const parameter_format terrain_parameters[] = {
    {"Midori_MaskTexture", "overlay_mask_texture", "texture2d", MASKS_FILE, MASKS_FILE},
    {"Midori_MossMaskChannel", "moss_mask_channel", "channel", "surface_overlays.moss.channel", "G"},
    {"Midori_WetnessMaskChannel", "wetness_mask_channel", "channel", "surface_overlays.wetness.channel", "B"},
    {"Midori_CrackMaskChannel", "crack_mask_channel", "channel", "surface_overlays.cracks.channel", "A"},
    {0},
};

static const parameter_format groundcover_parameters[] = {
    {"Midori_AlphaCutoff", "alpha_cutoff", "float", "material_slots.groundcover_foliage.alpha_mode", "0.5"},
    {"Midori_WindStrength", "wind_strength", "float", "wind.strength", NULL},
    {"Midori_WindSpeed", "wind_speed", "float", "wind.speed", NULL},
    {"Midori_WindDirectionDegrees", "wind_direction_degrees", "float", "wind.direction_degrees", NULL},
    {"Midori_WindGustScale", "wind_gust_scale", "float", "wind.gust_scale", NULL},
    {"Midori_FadeStartMeters", "fade_start_meters", "float", "profiles.mobile.cull_start", NULL},
    {"Midori_FadeEndMeters", "fade_end_meters", "float", "profiles.mobile.cull_end", NULL},
    {"Midori_ColorVariationScale", "color_variation_scale", "float", "COLOR_0.y", "1.0"},
    {0},
};

const slot_format slot_formats[SLOT_COUNT] = {
    {"terrain_surface", "The ground, blended by the masks", "opaque", false,
     "midori_terrain_static_v1", "materials/terrain_surface.recipe.json",
     WORDS("unity_terrain_material", "unreal_landscape_material"), terrain_parameters},
    {"groundcover_foliage", "Every prototype; each one's own material is in its file", "masked", true,
     "midori_groundcover_foliage_static_v1", "materials/groundcover_foliage.recipe.json",
     WORDS("unity_detail_mesh_material", "unreal_static_mesh_foliage_material"), groundcover_parameters},
};

const overlay_format overlay_formats[OVERLAY_COUNT] = {
    {"moss", "G", "Blend toward the moss maps",
     WORDS("terrain_surface", "rock", "log", "shrub_base", "trunk_base", "roots")},
    {"wetness", "B", "Darken, and lower the roughness", WORDS("terrain_surface", "rock", "log")},
    {"cracks", "A", "Darken; nothing is scattered there",
     WORDS("terrain_surface", "dry_soil", "scatter_exclusion")},
};

const engine_format engine_formats[ENGINE_COUNT] = {
    {"unity", "mobile", "engines/unity_import.recipe.json", TILE_NORMAL_UP,
     WORDS("Unity TerrainData", "GPU-instanced terrain detail mesh prefabs", "Midori scatter ScriptableObject")},
    {"unreal", "console", "engines/unreal_import.recipe.json", TILE_NORMAL_DOWN,
     WORDS("Unreal Landscape", "Static Mesh Foliage", "Midori binary scatter importer")},
};

const profile_setting profile_settings[] = {
    {"density_scale", "density_scale", VALUE_NUMBER},
    {"lod0_max_distance_meters", "lod0_max_distance", VALUE_NUMBER},
    {"lod1_max_distance_meters", "lod1_max_distance", VALUE_NUMBER},
    {"lod2_max_distance_meters", "lod2_max_distance", VALUE_NUMBER},
    {"cull_start_meters", "cull_start", VALUE_NUMBER},
    {"cull_end_meters", "cull_end", VALUE_NUMBER},
    {"shadows", "shadows", VALUE_BOOL},
    {"material_slots", "material_slots", VALUE_INTEGER},
    {"max_instances_per_tile", "max_instances_per_tile", VALUE_INTEGER},
    {"max_instances_per_chunk", "max_instances_per_chunk", VALUE_INTEGER},
    {"grass_collision", "grass_collision", VALUE_BOOL},
    {"moss_collision", "moss_collision", VALUE_BOOL},
    {0},
};

const char *const scatter_field_words[] = {
    "position.xyz", "yaw_radians", "height_multiplier", "width_multiplier", "phase_radians",
    "color_variation", NULL};
const char *const scatter_header_words[] = {
    "magic:u8[4]=MDSI", "version:u32", "record_stride_bytes:u32", "instance_count:u32", NULL};
const char *const scatter_record_words[] = {
    "position.x:f32", "position.y:f32", "position.z:f32", "yaw_radians:f32", "height_multiplier:f32",
    "width_multiplier:f32", "phase_radians:f32", "color_variation:f32", NULL};

const char *const region_header_words[] = {
    "magic:u8[4]=MDSI", "version:u32", "record_stride_bytes:u32", "instance_count:u32",
    "index_stride_bytes:u32", "chunk_count:u32", NULL};
const char *const region_entry_words[] = {
    "layer_index:u32", "chunk_x:u16", "chunk_z:u16", "first_instance:u32", "instance_count:u32",
    "bounds_min:f32[3]", "bounds_max:f32[3]", NULL};
const char *const packed_record_words[] = {
    "position.x:f32", "position.y:f32", "position.z:f32", "yaw_turns:u16/65536", "height_multiplier:f16",
    "width_multiplier:f16", "tilt.x:i16/32767", "tilt.z:i16/32767", "phase_turns:u8/256",
    "color_variation:u8/255", NULL};

const char *const payload_keys[PAYLOAD_MANIFEST] = {
    "encoded_map_bytes", "material_recipe_bytes", "engine_import_recipe_bytes", "preview_mesh_bytes",
    "prototype_mesh_bytes", "scatter_json_bytes", "scatter_binary_bytes", "texture_bytes", "tree_bytes"};

static const char *const *const surface_targets[COVER_KIND_COUNT] = {
    [COVER_MOSS] = WORDS("groundcover_foliage", "moss_tuft"),
    [COVER_SHRUB] = WORDS("groundcover_foliage", "shrub_base"),
    [COVER_ROCK] = WORDS("static_surface", "rock"),
    [COVER_LOG] = WORDS("static_surface", "log"),
};
// clang-format on

const char *const *surface_targets_of(cover_kind kind)
{
    static const char *const foliage[] = {"groundcover_foliage", NULL};
    return surface_targets[kind] ? surface_targets[kind] : foliage;
}

#define YAW_STEPS 65536.0f
#define PHASE_STEPS 256.0f
#define SMALLEST_HALF 0x1p-14f /* of those with a whole mantissa */
#define LARGEST_HALF 65504.0f

/* A half float has 13 bits less of mantissa than a float, and an exponent that is 112 less. */
enum { HALF_SHIFT = 13, HALF_REBIAS = 112 << 10, HALF_INFINITY = 0x7C00, HALF_LEAST = 0x400 };

/* Rounded down, so that an instance stays inside its chunk's bounds. */
static uint16_t scale_to_half(float scale)
{
    uint32_t bits;
    scale = clamp_f(scale, SMALLEST_HALF, LARGEST_HALF);
    memcpy(&bits, &scale, sizeof bits);
    return (uint16_t)((bits >> HALF_SHIFT) - HALF_REBIAS);
}

/* 0 for what scale_to_half never gives. */
static float scale_from_half(uint16_t half)
{
    uint32_t bits = ((uint32_t)half + HALF_REBIAS) << HALF_SHIFT;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return half >= HALF_LEAST && half < HALF_INFINITY ? scale : 0.0f;
}

static packed_record record_pack(const scatter_record *r)
{
    return (packed_record){
        r->position,
        (uint16_t)round_i(r->yaw * (YAW_STEPS / TAU)),
        scale_to_half(r->height),
        scale_to_half(r->width),
        {(int16_t)round_i(r->tilt.x * INT16_MAX), (int16_t)round_i(r->tilt.y * INT16_MAX)},
        (uint8_t)round_i(r->phase * (PHASE_STEPS / TAU)),
        (uint8_t)round_i(r->color_variation * UINT8_MAX)};
}

void records_pack(uint8_t *out, const scatter_record *records, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        packed_record packed = record_pack(&records[i]);
        memcpy(out + i * sizeof packed, &packed, sizeof packed);
    }
}

scatter_record record_unpack(const packed_record *r)
{
    return (scatter_record){r->position,
                            (float)r->yaw * (TAU / YAW_STEPS),
                            scale_from_half(r->height),
                            scale_from_half(r->width),
                            (float)r->phase * (TAU / PHASE_STEPS),
                            (float)r->color_variation / UINT8_MAX,
                            {(float)r->tilt[0] / INT16_MAX, (float)r->tilt[1] / INT16_MAX}};
}
