/* The flags of every command that grows plants, and what they come to. */
#pragma once

#include "deliver.h"
#include "options.h"

/* As typed. Start from batch_default_flags(). */
typedef struct batch_flags {
    const char *output, *format, *preview, *seed, *lod, *lod_preset, *wind, *foliage;
    uint64_t count, threads;
    midori_budgets budgets;
    bool textures, verbose;
    const char *default_output; /* these two are the command's */
    bool may_draw_svg;
} batch_flags;

typedef enum output_format { FORMAT_GLB, FORMAT_GLTF /* with a .bin */, FORMAT_SVG } output_format;

typedef struct batch_settings {
    uint32_t count, threads;
    bool textures, verbose;
    bool seed_from_clock;
    midori_asset_options asset; /* with the first variant's seed */
    midori_export_options export;
    output_format format;
    const char *stem, *extension; /* "forest/pine" and ".glb" */
    bool to_null_device;          /* then every file has the same name */
    const char *preview;          /* or NULL */
    text_file recipe_file;        /* saved with the rest */
} batch_settings;

extern const option batch_options[];

batch_flags batch_default_flags(const char *default_output);

/* False after a usage error. */
bool batch_settle(batch_settings *settings, const batch_flags *flags, console *c);

enum { MAX_PATH_SIZE = 4096 };

typedef struct variant_paths {
    char model[MAX_PATH_SIZE], bin[MAX_PATH_SIZE]; /* `bin` only for a glTF pair */
} variant_paths;

void batch_paths(variant_paths *paths, const batch_settings *settings, uint32_t variant);
