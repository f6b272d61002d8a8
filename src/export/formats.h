/* The formats in which a plant can be written: a row and a writer for each. */
#pragma once

#include "export/targets.h"
#include "scene/scene.h"

enum { MAX_FORMAT_FILES = 2 };

/* How to write a scene. */
typedef struct write_options {
    const export_target *target;
    midori_compression compression;
    const char *sidecar_name; /* the second file's name; NULL unless the format has one */
} write_options;

/* What one file holds of a plant. */
typedef enum format_contents {
    HOLDS_WHAT_TARGET_TAKES, /* levels and colliders, as the target's row lays them out */
    HOLDS_LEVEL_GROUPS, /* the format has its own way to group levels, which some engines know */
    HOLDS_ONE_LEVEL     /* and no collider, since all that it holds is drawn */
} format_contents;

typedef struct export_format {
    const char *name, *extension;
    const char *sidecar_extension; /* NULL if it is one file */
    const char *other_extension;   /* that it may have too, or NULL */
    format_contents contents;
    bool is_gltf;       /* it can be compressed, and hold images that no material has */
    bool separate_maps; /* it cannot hold images */
    bool raw_normals;   /* importers do not turn its normal maps to their own convention */
    /* Fills the main file and then the sidecar, or neither. Everything in the scene is to be
     * written: it has no unused material or image, and its colliders are already meshes. */
    bool (*write)(const scene *s, const write_options *options, midori_buffer *files,
                  midori_error *error);

    /* A drawing is made from the recipe and not from a scene, so it has these in place of `write`.
     */
    const char *kind;     /* the only kind of recipe that it takes */
    const char *override; /* KEY=VALUE that it needs in such a recipe */
} export_format;

/* NULL if it is not a midori_format. */
const export_format *format_at(uint32_t format);

/* It ignores case. MIDORI_FORMAT_AUTO if no format has the extension. */
midori_format format_of_extension(const char *extension);

/* Whether each level goes in a file of its own. `level` is the one asked for, or all. */
bool format_splits_levels(const export_format *format, const export_target *target, uint32_t level);

/* Whether the target may not know the format's groups of levels, and so draw all of them or none.
 */
bool format_groups_in_vain(const export_format *format, const export_target *target);

/* Whether a job leaves out the coarser levels, which would otherwise all be drawn at once. */
bool format_prefers_finest(const export_format *format, const export_target *target);

/* Formats other than glTF have no way to write some characters in a path. */
bool format_check_name(const export_format *format, const char *name, const char *field,
                       midori_error *error);

/* Fits the scene to its target, writes it, and frees it. NULL options are the generic target's. */
bool export_scene(scene *s, midori_format format, const write_options *options,
                  midori_buffer *files, midori_error *error);
