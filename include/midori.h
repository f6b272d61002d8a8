/* Midori: procedural vegetation for real-time engines.
 *
 *     recipe --midori_kit_create--> kit --midori_asset_create(seed)--> asset --> meshes, files
 *
 * A recipe is a user's text, checked. A kit holds what all its variants share: cards and maps.
 * An asset is one plant with its levels of detail. Each borrows from the one before, so destroy
 * them in reverse order. None changes once made, and threads may share them.
 *
 * Metres, +Y up, right-handed, counter-clockwise front faces, V = 0 at the top of an image.
 * Text is UTF-8. The library never prints, exits or opens a file. Every `options` and `error`
 * argument may be NULL, and every destroy function accepts NULL. Start options from their
 * midori_default_*() function.
 *
 * Later releases add fields without moving any: options give up some of their `reserved` room, and
 * a struct that is returned singly by pointer grows at its end. Other structs are fixed.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef MIDORI_H
#define MIDORI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define MIDORI_API __attribute__((visibility("default")))
#else
#define MIDORI_API
#endif

#define MIDORI_VERSION "0.2.0"

/* The version of the library that is linked. */
MIDORI_API const char *midori_version(void);

/* ---- Errors and buffers ---- */

typedef enum midori_error_kind {
    MIDORI_ERROR_NONE,
    MIDORI_ERROR_SYNTAX,   /* the text is not TOML, XML or a grammar */
    MIDORI_ERROR_INVALID,  /* it is, but a value is wrong; or an image cannot be decoded */
    MIDORI_ERROR_BUDGET,   /* `field` is the member of midori_budgets, if one can lift it */
    MIDORI_ERROR_IO,       /* the read callback failed */
    MIDORI_ERROR_ARGUMENT, /* a wrong argument, such as a level that the asset lacks */
    MIDORI_ERROR_MEMORY,
    MIDORI_ERROR_CANCELLED /* a job's callback asked it to stop */
} midori_error_kind;

/* Owned by the caller; nothing to free. */
typedef struct midori_error {
    midori_error_kind kind;
    uint32_t line, column; /* from 1; 0 where there is none */
    char field[128];       /* "trunk.height", or empty */
    char message[512];     /* "must be positive and finite" */
} midori_error;

/* Bytes that the caller owns. A zero byte follows them, so text can be used as a C string. */
typedef struct midori_buffer {
    uint8_t *data;
    size_t size;
} midori_buffer;

/* Frees the bytes and empties the struct. */
MIDORI_API void midori_buffer_free(midori_buffer *buffer);

/* ---- An engine's own memory and threads ---- */

/* Start from zero. What is left NULL stays Midori's own: malloc, and threads that it starts. */
typedef struct midori_runtime {
    /* Aligned as malloc's, or NULL if there is no room. Any thread may call these two. */
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    /* Calls task(context, index) for each index below `count`, on any threads and in any order, and
     * returns when all are done. No task waits for another, but one may call this again. */
    void (*run_tasks)(void *user, uint32_t count, void (*task)(void *context, uint32_t index),
                      void *context);
    uint32_t thread_count; /* what `threads = 0` means; 0 is one for each core */
    void *user;
    uint64_t reserved[8];
} midori_runtime;

/* Later calls on this thread use it, as does all the work that they spread. NULL goes back to
 * Midori's own. Returns the one before. It must outlive all that was allocated through it. */
MIDORI_API const midori_runtime *midori_use_runtime(const midori_runtime *runtime);

/* ---- Recipes ---- */

typedef struct midori_recipe midori_recipe;

typedef enum midori_severity { MIDORI_WARNING, MIDORI_FAULT } midori_severity;

typedef struct midori_parse_options {
    const char *state;            /* under [states]; "" is none, NULL the recipe's own `state` */
    const char *const *overrides; /* "trunk.height=12", applied in order after the state */
    uint32_t override_count;
    /* Hears every warning and every fault. `problem` lasts for the call. */
    void (*report)(void *user, midori_severity severity, const midori_error *problem);
    void *user;
    uint64_t reserved[8]; /* zero: room for later options */
} midori_parse_options;

MIDORI_API midori_parse_options midori_default_parse_options(void);

/* A recipe's bytes as UTF-8, for an editor. They may be UTF-8, UTF-16 that starts with its byte
 * order mark, or XML in the encoding that it declares. The mark is dropped, and line ends are kept.
 * Each function that parses does this itself. */
MIDORI_API bool midori_text_decode(const char *bytes, size_t size, midori_buffer *text,
                                   midori_error *error);

/* "species", "lsystem", "ivy", "nature"; NULL past the end. */
MIDORI_API const char *midori_recipe_kind_name(uint32_t index);

/* The kind that a text most likely is, even if it has mistakes. NULL if it is not text. */
MIDORI_API const char *midori_recipe_kind_of(const char *text, size_t size);

/* Reads a recipe of the kind that is named, or with NULL, of the kind that it seems to be. On
 * failure returns NULL, with the first fault in `error`. */
MIDORI_API midori_recipe *midori_recipe_parse(const char *kind, const char *text, size_t size,
                                              const midori_parse_options *options,
                                              midori_error *error);
MIDORI_API const char *midori_recipe_kind(const midori_recipe *recipe);

/* Reads species TOML or Arbaro XML. */
MIDORI_API midori_recipe *midori_species_parse(const char *text, size_t size,
                                               const midori_parse_options *options,
                                               midori_error *error);

/* Reads an L-system: a plant script, or rules in the standard notation. */
MIDORI_API midori_recipe *midori_lsystem_parse(const char *text, size_t size,
                                               const midori_parse_options *options,
                                               midori_error *error);

/* Reads an ivy's TOML. Empty text is an ivy with every default. */
MIDORI_API midori_recipe *midori_ivy_parse(const char *text, size_t size,
                                           const midori_parse_options *options,
                                           midori_error *error);

/* Reads a nature patch's TOML. It makes a midori_nature, not a kit. */
MIDORI_API midori_recipe *midori_patch_parse(const char *text, size_t size,
                                             const midori_parse_options *options,
                                             midori_error *error);
MIDORI_API void midori_recipe_destroy(midori_recipe *recipe);

typedef enum midori_value_type {
    MIDORI_VALUE_NONE, /* no such field, or an optional one that is absent */
    MIDORI_VALUE_TABLE,
    MIDORI_VALUE_BOOL,
    MIDORI_VALUE_INTEGER,
    MIDORI_VALUE_NUMBER,
    MIDORI_VALUE_TEXT, /* also an enum's word */
    MIDORI_VALUE_LIST  /* `integer` items, read as "species.tags[0]"; also a colour */
} midori_value_type;

typedef struct midori_value {
    midori_value_type type;
    uint64_t integer; /* INTEGER, BOOL, LIST */
    double number;    /* NUMBER, INTEGER */
    const char *text; /* TEXT, borrowed from the recipe */
} midori_value;

/* One field by its path, with defaults filled in. "states" lists the names of the states. */
MIDORI_API midori_value midori_recipe_get(const midori_recipe *recipe, const char *path);

/* Every field as one JSON object, with defaults filled in. */
MIDORI_API bool midori_recipe_json(const midori_recipe *recipe, midori_buffer *json,
                                   midori_error *error);

typedef enum midori_schema_format {
    MIDORI_SCHEMA_JSON,
    MIDORI_SCHEMA_MARKDOWN
} midori_schema_format;

/* Each kind of recipe, as a JSON Schema or as a reference page. */
MIDORI_API bool midori_recipe_schema(const char *kind, midori_schema_format format,
                                     midori_buffer *text, midori_error *error);
MIDORI_API bool midori_species_schema(midori_schema_format format, midori_buffer *text,
                                      midori_error *error);
MIDORI_API bool midori_lsystem_schema(midori_schema_format format, midori_buffer *text,
                                      midori_error *error);
MIDORI_API bool midori_ivy_schema(midori_schema_format format, midori_buffer *text,
                                  midori_error *error);
MIDORI_API bool midori_patch_schema(midori_schema_format format, midori_buffer *text,
                                    midori_error *error);

/* A built-in recipe. All of it is static. */
typedef struct midori_preset {
    const char *name; /* "oak" */
    const char *kind; /* "species", "lsystem", "ivy" or "nature" */
    const char *source;
    size_t source_size;
    /* Its source's labels, to list it without parsing it. Each is empty if the source has none. */
    const char *common_name;     /* "Oak" */
    const char *scientific_name; /* "Quercus robur" */
    const char *biome;           /* "temperate" */
    const char *const *tags;     /* "broadleaf", "deciduous", NULL */
} midori_preset;

MIDORI_API uint32_t midori_preset_count(void);
MIDORI_API const midori_preset *midori_preset_at(uint32_t index);     /* NULL past the end */
MIDORI_API const midori_preset *midori_preset_find(const char *name); /* NULL if unknown */

/* ---- Budgets ---- */

/* For one plant; vertices and triangles are summed over its levels. 0 is unbounded. */
typedef struct midori_budgets {
    uint64_t max_stems, max_leaves, max_vertices, max_triangles;
    uint64_t max_symbols; /* of an L-system's string */
} midori_budgets;

typedef struct midori_estimate {
    uint64_t max_stems, max_leaves;
} midori_estimate;

MIDORI_API midori_budgets midori_default_budgets(void);

/* What the recipe may grow, worked out without growing it. Zero for an L-system or an ivy,
 * which are held to their budgets as they grow. So is what shaping adds, such as a drawn limb. */
MIDORI_API midori_estimate midori_recipe_estimate(const midori_recipe *recipe);

/* Refuses a recipe whose estimate is over budget. midori_asset_create does so too; call this
 * to find out before paying for a kit. */
MIDORI_API bool midori_recipe_check_budgets(const midori_recipe *recipe,
                                            const midori_budgets *budgets, midori_error *error);

/* ---- L-systems ----
 * They become assets as any recipe does. NULL `budgets` are the recipe's. */

/* The string after the last step, as UTF-8. */
MIDORI_API bool midori_lsystem_expand(const midori_recipe *recipe, uint64_t seed,
                                      const midori_budgets *budgets, midori_buffer *text,
                                      midori_error *error);

/* A drawing of the plant in the turtle's own plane. */
MIDORI_API bool midori_lsystem_svg(const midori_recipe *recipe, uint64_t seed,
                                   const midori_budgets *budgets, midori_buffer *svg,
                                   midori_error *error);

/* As midori_recipe_json, with the values that the recipe leaves to the seed filled in. */
MIDORI_API bool midori_lsystem_values(const midori_recipe *recipe, uint64_t seed,
                                      midori_buffer *json, midori_error *error);

/* Makes up a plant script. */
MIDORI_API bool midori_lsystem_invent(uint64_t seed, midori_buffer *text, midori_error *error);

/* ---- Hosts ----
 * A host is a mesh for ivy to cling to, or for a tree to grow around as its `obstacle`. It keeps
 * its own scale and coordinates, and may be open, thin or inside out. It borrows nothing. Each
 * function that makes one returns NULL on failure.
 *
 * A recipe's `obstacle_position` and `obstacle_turn` change no host, so one serves wherever they
 * put it. Its bounds, its rays and midori_host_mesh stay in its own coordinates.
 *
 * Floats are too coarse for a host that lies over a kilometre away. Such a host has an `origin`,
 * and its bounds, its rays and its ivy's vertices are measured from there. */

typedef struct midori_host midori_host;

/* "sphere", "torus-knot", "box", "cylinder"; NULL past the end. */
MIDORI_API const char *midori_host_builtin_name(uint32_t index);

/* About 2 m across, standing on y = 0 and centred on the Y axis. */
MIDORI_API midori_host *midori_host_builtin(const char *name, midori_error *error);

/* `positions` are xyz. With NULL `indices`, each three vertices are a triangle and `index_count`
 * is ignored. Triangles without area are dropped. */
MIDORI_API midori_host *midori_host_from_mesh(const float *positions, uint32_t vertex_count,
                                              const uint32_t *indices, uint32_t index_count,
                                              midori_error *error);

typedef struct midori_host_options {
    const char *name; /* the file's, as a hint to its format and for messages; may be NULL */
    /* Gives the bytes of a buffer that a glTF file names; `path` is relative to that file, with
     * its %-escapes decoded. Otherwise as in midori_kit_options. Images are never asked for. */
    bool (*read_file)(void *user, const char *path, const uint8_t **data, size_t *size,
                      const char **reason);
    void *user;
    uint64_t reserved[8];
} midori_host_options;

MIDORI_API midori_host_options midori_default_host_options(void);

/* Reads GLB, glTF, OBJ, STL or PLY, told apart by their content. The last two have +Z up, and are
 * turned to +Y. Colliders and coarser levels are left out. */
MIDORI_API midori_host *midori_host_load(const uint8_t *data, size_t size,
                                         const midori_host_options *options, midori_error *error);

/* A copy in metres with +Y up, by the recipe's `host_units` and `host_up`, or `obstacle_units` and
 * `obstacle_up`. midori_asset_create does this where it is needed; do it first to cast rays, or to
 * save doing it for each variant. */
MIDORI_API midori_host *midori_host_convert(const midori_host *host, const midori_recipe *recipe,
                                            midori_error *error);

/* The host that an ivy is to grow on, converted for it: the one that `options->name` names, or else
 * the recipe's `host`, or else the sphere. A name is a file's if `read_file` gives one, and its
 * buffers are asked for beside it. Otherwise it must be built in, or the error's field is "host".
 * For a species or an L-system, the key and that field are "obstacle", and there is no default. */
MIDORI_API midori_host *midori_host_open(const midori_recipe *recipe,
                                         const midori_host_options *options, midori_error *error);
MIDORI_API void midori_host_destroy(midori_host *host);

typedef struct midori_host_info {
    uint32_t triangle_count;
    float bounds_min[3], bounds_max[3];
    float area;       /* square metres, of one side */
    double origin[3]; /* whole metres; 0 unless it is far away */
} midori_host_info;

/* Borrowed from the host. */
MIDORI_API const midori_host_info *midori_host_get_info(const midori_host *host);

/* Where a ray first meets the host, for painting strokes; false if it misses. `direction` may have
 * any length. The normal is the triangle's, turned to face the ray. Either result may be NULL. */
MIDORI_API bool midori_host_raycast(const midori_host *host, const float origin[3],
                                    const float direction[3], float position[3], float normal[3]);

/* As midori_recipe_json, with the values that an ivy leaves to its host filled in. */
MIDORI_API bool midori_ivy_values(const midori_recipe *recipe, const midori_host *host,
                                  midori_buffer *json, midori_error *error);

/* ---- Kits and images ---- */

typedef struct midori_kit midori_kit;

typedef struct midori_image {
    const char *name; /* "bark_albedo" */
    uint32_t width, height;
    const uint8_t *pixels; /* RGBA8, top row first, alpha not premultiplied */
    bool has_alpha;        /* otherwise every alpha is 255 */
    bool is_normal_map;    /* +Y up the image */
    bool repeats;          /* otherwise clamp to the edge */
    bool is_linear;        /* as normal, ORM and height maps are; otherwise sRGB colour */
    const uint8_t *png;    /* the same picture, encoded; NULL if it has not been */
    size_t png_size;

} midori_image;

typedef struct midori_kit_options {
    bool textures;    /* true. Without them the geometry is the same, with plain materials */
    bool encode_png;  /* true: encode the maps once, here, instead of in every export */
    uint32_t threads; /* 1; 0 is one for each core */
    /* Gives the bytes of an image or a skeleton that the recipe names. They must stay valid until
     * the next call, or until midori_kit_create returns. On failure, return false and point
     * `reason` at the cause. Called on the calling thread. With NULL, a recipe that names a file
     * fails. A path that ends in '/' is a `bark_scan` or a `leaf_scan`: give the names in that
     * folder, in any order, with a line feed after each. */
    bool (*read_file)(void *user, const char *path, const uint8_t **data, size_t *size,
                      const char **reason);
    void *user;
    /* As in midori_asset_options. A species' maps are sized for it, unless the recipe gives their
     * resolution. The kit still serves assets of any preset. */
    const char *lod_preset;
    uint64_t reserved[7];
} midori_kit_options;

MIDORI_API midori_kit_options midori_default_kit_options(void);

/* If an L-system leaves its colours or shapes to the seed, each asset paints its own maps. */
MIDORI_API midori_kit *midori_kit_create(const midori_recipe *recipe,
                                         const midori_kit_options *options, midori_error *error);
MIDORI_API void midori_kit_destroy(midori_kit *kit);

/* Paints the maps that an artist may replace, one at a time, with the recipe's own files
 * applied: bark_albedo, bark_normal and leaf_card (one card, its stalk at the bottom). Then
 * those made from them: leaf_atlas, and its _normal, _orm and _translucency. Painted bark also has
 * bark_orm and bark_height. `take` hears each; its image lasts for the call. */
MIDORI_API bool midori_recipe_paint_maps(const midori_recipe *recipe,
                                         const midori_kit_options *options,
                                         void (*take)(void *user, const midori_image *image),
                                         void *user, midori_error *error);

/* ---- Assets ---- */

typedef struct midori_asset midori_asset;

typedef enum midori_wind {
    MIDORI_WIND_AUTO,  /* UV, unless the recipe sets canopy.vertex_color = "pivot_painter" */
    MIDORI_WIND_UV,    /* uv[1] depth, phase; uv[2] pivot x, y; uv[3] pivot z, stiffness */
    MIDORI_WIND_COLOR, /* uv[1] depth, phase; colours hold pivot (in pivot bounds), stiffness */
    MIDORI_WIND_PIVOT_PAINTER, /* uv[1] is a texel of the asset's midori_pivots */
    MIDORI_WIND_BONES          /* the levels are skinned to the asset's midori_rig */
} midori_wind;

/* "auto", "uv", "color", "pivot-painter", "bones"; NULL past the end. */
MIDORI_API const char *midori_wind_name(uint32_t index);

#define MIDORI_DEFAULT_JOINTS 128
#define MIDORI_MAX_JOINTS 4096

/* How leaves are drawn. docs/modelled-leaves.md compares them. */
typedef enum midori_foliage {
    MIDORI_FOLIAGE_AUTO,   /* CUTOUT; but GEO3D under the LOD preset "nanite" */
    MIDORI_FOLIAGE_CUTOUT, /* cards with an alpha mask */
    MIDORI_FOLIAGE_OPAQUE, /* plain shapes with no mask, each of which may show several leaves */
    MIDORI_FOLIAGE_GEO3D   /* single leaves in their own outlines, as far as a level can afford */
} midori_foliage;

/* "auto", "cutout", "opaque", "geo3d"; NULL past the end. */
MIDORI_API const char *midori_foliage_name(uint32_t index);

#define MIDORI_MAX_AGE 10000 /* years */

typedef struct midori_asset_options {
    uint64_t seed;
    const char *lod_preset; /* NULL or "species": the recipe's own [lod] */
    midori_wind wind;
    midori_budgets budgets;
    /* That an ivy grows on; NULL is the built-in sphere. A species or an L-system grows around it
     * if its recipe names an `obstacle`, by any name; NULL is the built-in host of that name. */
    const midori_host *host;
    bool with_host; /* the asset, its files and its previews include it */
    bool numbered;  /* its node_name ends in _<number>, to tell it from other variants */
    uint32_t number;
    /* In years, for a species; 0 is the recipe's. At any other age the asset paints its own maps,
     * so for many plants of one age, set the recipe's `age` instead. */
    double age;
    uint32_t max_joints;    /* under WIND_BONES; 0 is MIDORI_DEFAULT_JOINTS */
    midori_foliage foliage; /* with a NULL lod_preset, GEO3D turns "balanced" into "dense" */
    uint32_t threads;       /* 1; 0 is one for each core. A small plant uses only one. */
    uint64_t reserved[5];
} midori_asset_options;

/* "ultra", "high_quality", ...; NULL past the end. */
MIDORI_API const char *midori_lod_preset_name(uint32_t index);

MIDORI_API midori_asset_options midori_default_asset_options(void);

/* The same, with the budgets that suit the recipe's kind, and its own `seed` and [budgets]. NULL
 * options stand for these. */
MIDORI_API midori_asset_options midori_recipe_asset_options(const midori_recipe *recipe);

/* Grows one plant and builds its levels. Within a release, a recipe and the same options give the
 * same vertices, indices and pixels on every platform, and with any number of threads. */
MIDORI_API midori_asset *midori_asset_create(const midori_kit *kit,
                                             const midori_asset_options *options,
                                             midori_error *error);
MIDORI_API void midori_asset_destroy(midori_asset *asset);

/* A capsule: the points within `radius` of a line. */
typedef struct midori_collider {
    float from[3], to[3], radius;
} midori_collider;

/* Unreal's Pivot Painter 2.0: a texel for each trunk, bough, twig and card, top row first. They are
 * in Unreal's axes and centimetres; docs/output.md has the encoding. */
typedef struct midori_pivots {
    uint32_t width, height, count;
    const uint16_t *positions; /* RGBA, as the bits of half floats */
    const uint8_t *x_vectors;  /* RGBA */
} midori_pivots;

#define MIDORI_NO_JOINT UINT32_MAX

/* A joint at rest. Its own +X runs along its bone. Rotations are quaternions: xyzw. */
typedef struct midori_joint {
    const char *name; /* "root", "trunk1_0", "branch7_2": no two are alike */
    uint32_t parent;  /* an earlier joint; MIDORI_NO_JOINT for the first, which never moves */
    uint32_t order;   /* of branching; 0 is a trunk */
    float length;
    float position[3], orientation[4]; /* in the plant */
    float translation[3], rotation[4]; /* in its parent */
} midori_joint;

/* The joints that a plant is skinned to, and a sway that loops. docs/bones.md describes both. */
typedef struct midori_rig {
    const midori_joint *joints;
    uint32_t joint_count;
    uint32_t frame_count; /* at even steps from 0 to `seconds`; the last is the first again */
    float seconds;
    const float *sway; /* for each joint, and then each frame, what replaces its `rotation` */
} midori_rig;

typedef struct midori_asset_info {
    const char *name;            /* "Joshua Tree" */
    const char *node_name;       /* "Joshua_Tree": letters and digits of any script, and _ */
    const char *scientific_name; /* may be empty */
    uint64_t seed;
    uint32_t stems, leaves; /* of the plant, whatever its levels draw */
    uint32_t level_count, material_count, image_count;
    float bounds_min[3], bounds_max[3]; /* around every level */
    midori_wind wind;                   /* never AUTO */
    float pivot_min[3], pivot_max[3];   /* what colours of 0 and 1 mean under WIND_COLOR */
    const char *const *notes;           /* where the result departs from the recipe, and why */
    uint32_t note_count;
    uint32_t cell_count;               /* 1, unless it is an ivy */
    const struct midori_ivy_info *ivy; /* NULL for any other plant */
    const midori_pivots *pivots;       /* NULL except under WIND_PIVOT_PAINTER */
    const midori_collider *colliders;  /* around the lower part of each trunk */
    uint32_t collider_count;
    float age;              /* years; 0 if none was given */
    const midori_rig *rig;  /* NULL except under WIND_BONES */
    midori_foliage foliage; /* never AUTO for a plant */
} midori_asset_info;

#define MIDORI_NO_IMAGE UINT32_MAX

typedef enum midori_material_role {
    MIDORI_ROLE_BARK,
    MIDORI_ROLE_LEAVES,
    MIDORI_ROLE_IMPOSTOR,
    MIDORI_ROLE_ORGAN,
    MIDORI_ROLE_HOST,
    MIDORI_ROLE_DEADWOOD /* weathered wood, cut and broken ends, and a root plate's soil */
} midori_material_role;

/* Never metallic. Base colour is color x the colour image x the vertex colour. */
typedef struct midori_material {
    const char *name;
    midori_material_role role;
    float color[3]; /* linear; white where there is a colour image */
    float roughness;
    float specular;     /* 1 is a dielectric's usual strength */
    float alpha_cutoff; /* 0 is opaque */
    bool double_sided;
    uint32_t color_image, normal_image; /* for midori_asset_image, or MIDORI_NO_IMAGE */
    uint32_t orm_image;          /* red is occlusion; green multiplies `roughness`; blue is 0 */
    uint32_t translucency_image; /* the colour of light that comes through a leaf */
    uint32_t height_image;       /* bark's; black to white is 4% of a tile's side, x bark_depth */
} midori_material;

/* A run of triangles with one material, on a run of vertices that no other submesh uses. */
typedef struct midori_submesh {
    uint32_t material;
    uint32_t first_index, index_count;
    uint32_t first_vertex, vertex_count;
} midori_submesh;

#define MIDORI_MAX_UV_SETS 8

#define MIDORI_INFLUENCES 4 /* the joints that move one vertex */

/* One copy of a twig: scaled, rotated, and then moved. */
typedef struct midori_twig_instance {
    float position[3], rotation[4], scale[3];
    float color[3];                     /* linear; multiplies the twig's own */
    uint16_t joints[MIDORI_INFLUENCES]; /* under WIND_BONES, those of the wood at its foot */
    float weights[MIDORI_INFLUENCES];
} midori_twig_instance;

/* A leafy twig, 1 m long up +Y from the origin, and where a level has copies of it. */
typedef struct midori_twig {
    const struct midori_level *mesh;
    const midori_twig_instance *instances;
    uint32_t instance_count;
} midori_twig;

typedef struct midori_level {
    const char *name;    /* "High" */
    uint32_t level;      /* the n of <node_name>_LODn */
    float screen_height; /* use the first level whose value <= the plant's share of the screen */
    uint32_t triangle_limit;
    uint32_t cards; /* separate pieces of foliage drawn; 0 in the lowpoly style */
    uint32_t vertex_count, index_count, submesh_count;
    const float *positions;              /* xyz */
    const float *normals;                /* xyz */
    const float *tangents;               /* xyzw, as in glTF */
    const float *uv[MIDORI_MAX_UV_SETS]; /* uv; NULL after the last set */
    const float *colors;                 /* linear rgba */
    const uint32_t *indices;             /* counted from the level's first vertex */
    const midori_submesh *submeshes;     /* bark first; none is empty */
    uint32_t cell;
    /* NULL except under WIND_BONES: MIDORI_INFLUENCES for each vertex, the heaviest first. */
    const uint16_t *joints;
    const float *weights;
    const midori_twig *twigs; /* drawn with it; only the first level of "nanite" has any */
    uint32_t twig_count;
} midori_level;

/* All borrowed from the asset. An index past the end gives NULL. Levels go from finest, one cell
 * after another; each cell has the same number of them. */
MIDORI_API const midori_asset_info *midori_asset_get_info(const midori_asset *asset);
MIDORI_API const midori_level *midori_asset_level(const midori_asset *asset, uint32_t index);
MIDORI_API const midori_material *midori_asset_material(const midori_asset *asset, uint32_t index);
MIDORI_API const midori_image *midori_asset_image(const midori_asset *asset, uint32_t index);

/* Positions, normals and indices alone. NULL without `with_host`. An obstacle is in its place. */
MIDORI_API const midori_level *midori_asset_host(const midori_asset *asset);

/* The same mesh without growing a plant, for an editor to show. It lasts for the call to `take`. */
MIDORI_API bool midori_host_mesh(const midori_host *host,
                                 void (*take)(void *user, const midori_level *mesh), void *user,
                                 midori_error *error);

/* Hash of every vertex, index, material and pixel, for caches and regression tests. */
MIDORI_API uint64_t midori_asset_hash(const midori_asset *asset);

/* ---- Impostors ----
 * A far plant as one card, which shows it from any direction above the horizon. Only our shaders
 * can draw it, so it is no level. docs/impostors.md describes the maps. */

#define MIDORI_IMPOSTOR_SIZE 1024 /* the usual side of its maps */
#define MIDORI_MIN_IMPOSTOR_SIZE 128
#define MIDORI_MAX_IMPOSTOR_SIZE 4096

typedef struct midori_impostor {
    uint32_t frames;         /* views along each side of the maps */
    float center[3], radius; /* of the sphere that each view shows */
    float screen_height;     /* use it once the plant's share of the screen is below this */
    float occlusion;         /* the mean of what is seen */
    float translucency;      /* likewise: light that comes through, over light that is reflected */
    const midori_image *albedo; /* unlit; alpha is the share of a texel that is covered */
    const midori_image *normal; /* in the plant's space; alpha is depth */
} midori_impostor;

/* Bakes one from the finest level, which the asset's files then carry. `size` is a power of two,
 * and `threads` may be 0 for one on each core. No other thread may use the asset meanwhile. An ivy
 * cannot have one. */
MIDORI_API bool midori_asset_bake_impostor(midori_asset *asset, uint32_t size, uint32_t threads,
                                           midori_error *error);

/* Borrowed from the asset; NULL until one is baked. */
MIDORI_API const midori_impostor *midori_asset_impostor(const midori_asset *asset);

/* ---- Skeletons ----
 * The plant that an asset was meshed from. It is the same whatever the levels and the wind layout.
 * docs/skeleton.md describes it. */

#define MIDORI_NO_STEM UINT32_MAX
#define MIDORI_STEM_ID_SIZE 256

typedef enum midori_stem_role {
    MIDORI_STEM_BRANCH,
    MIDORI_STEM_TRUNK,
    MIDORI_STEM_ROOT,
    MIDORI_STEM_DEAD
} midori_stem_role;

typedef enum midori_stem_end { MIDORI_END_TIP, MIDORI_END_CUT, MIDORI_END_BROKEN } midori_stem_end;

typedef struct midori_stem {
    char id[MIDORI_STEM_ID_SIZE]; /* "0/3/1": it depends only on the stem's place in the plant */
    uint32_t parent;              /* the index of an earlier stem, or MIDORI_NO_STEM */
    float attachment;             /* metres along the parent, where the first node lies */
    midori_stem_role role;
    uint32_t level;      /* of branching; 0 is a trunk */
    uint32_t node_count; /* 2 or more */
    midori_stem_end end;
    bool is_soil;    /* it is no wood, but the earth on a fallen tree's root plate */
    bool has_died;   /* its wood is dead, */
    float dead_from; /* from so many metres along it to its end */
    /* With `level`, the anchor by which an edit finds it again: its middle, over the plant's
     * height, and the way from its foot to its tip. Zero for an ivy. */
    float anchor_position[3], anchor_direction[3];
    uint64_t reserved[4];
} midori_stem;

/* A point on a stem's axis. */
typedef struct midori_node {
    float position[3], radius;
    float distance; /* metres along the stem */
    uint64_t reserved[4];
} midori_node;

/* A leaf, a whole sprig, a frond, a flower or a fruit. */
typedef struct midori_organ {
    const char *kind;         /* "leaf", "flower", ...; borrowed from the asset */
    uint32_t stem;            /* the index of the one that bears it */
    float attachment;         /* metres along that stem */
    float position[3];        /* of its foot */
    float axis[3], normal[3]; /* unit: toward its tip, and out of its upper face */
    float size;               /* its length */
    uint64_t reserved[8];
} midori_organ;

/* These include the twigs that Midori adds to a coarse recipe, as midori_asset_info does not. */
MIDORI_API uint32_t midori_asset_stem_count(const midori_asset *asset);
MIDORI_API uint32_t midori_asset_organ_count(const midori_asset *asset);

/* Each fills in the caller's struct, or returns false for an index past the end. */
MIDORI_API bool midori_asset_stem(const midori_asset *asset, uint32_t index, midori_stem *stem);
MIDORI_API bool midori_asset_node(const midori_asset *asset, uint32_t stem, uint32_t index,
                                  midori_node *node);
MIDORI_API bool midori_asset_organ(const midori_asset *asset, uint32_t index, midori_organ *organ);

/* All of them as JSON, in the format midori.skeleton.v1. */
MIDORI_API bool midori_export_skeleton(const midori_asset *asset, midori_buffer *json,
                                       midori_error *error);

/* ---- Wind ----
 * The reference for the shaders in integrations/. docs/wind.md describes the motion. */

/* All motion repeats when its clock has advanced by this. */
#define MIDORI_WIND_LOOP 12.0f

typedef struct midori_breeze {
    float strength;   /* 0 to 1 */
    float direction;  /* degrees from the world's +X toward +Z */
    float clock;      /* add wind speed x seconds each frame, so a change of speed makes no jump */
    float gust_scale; /* radians of a gust in a metre */
    float flutter;    /* 0 to 1 */
    float origin[3];  /* of this copy in the world, which gives it its phase */
    float yaw;        /* and its turn about +Y, in radians */
    float height;     /* of a tree, in its mesh's metres */
} midori_breeze;

/* These write xyz for each vertex, in the mesh's own space, from the level's arrays alone. They are
 * false if it has another layout. The first is for MIDORI_WIND_UV, and `normals` may be NULL. */
MIDORI_API bool midori_tree_pose(const midori_level *level, const midori_breeze *breeze,
                                 float *positions, float *normals);

/* For a nature package's prototype, whose uv[1] is phase and stiffness. */
MIDORI_API bool midori_cover_pose(const midori_level *level, const midori_breeze *breeze,
                                  float *positions);

/* For MIDORI_WIND_BONES, at a time in the rig's sway. False if the level has no joints, or memory
 * runs out. */
MIDORI_API bool midori_bones_pose(const midori_level *level, const midori_rig *rig, float seconds,
                                  float *positions);

/* The rig as the JSON that Unreal's Dynamic Wind imports. A delivery for Unreal has it too. */
MIDORI_API bool midori_export_dynamic_wind(const midori_asset *asset, midori_buffer *json,
                                           midori_error *error);

/* ---- Ivy in motion ----
 * Every vertex of an ivy has MIDORI_WIND_UV's sets, with its own hinge as the pivot, and two more:
 * uv[4] is birth and flutter weight, and uv[5] its rest normal, on an octahedron. */

typedef struct midori_ivy_motion {
    float scale;     /* the asset's */
    float strength;  /* of the wind, 0 to 1 */
    float direction; /* degrees from +X toward +Z */
    float clock;     /* add wind speed x seconds each frame, so a change of speed makes no jump */
    float grown;     /* metres: add growth speed x seconds each frame */
} midori_ivy_motion;

#define MIDORI_IVY_LOOP MIDORI_WIND_LOOP

typedef struct midori_ivy_info {
    midori_ivy_motion motion; /* the recipe's wind, on the fully grown plant */
    float wind_speed, growth_speed;
    float ground;   /* its height */
    float coverage; /* of the host, where the ivy climbed without strokes; otherwise 0 */
    double
        origin[3]; /* the host's: where to put the meshes, and in files their nodes' translation */
} midori_ivy_info;

/* The reference for shaders: writes xyz for each vertex, from the level's own arrays alone. False
 * if the level is not an ivy's. */
MIDORI_API bool midori_ivy_pose(const midori_level *level, const midori_ivy_motion *motion,
                                float *positions);

/* ---- Export ---- */

#define MIDORI_ALL_LEVELS UINT32_MAX

/* Where a file is going, which decides how its levels and colliders are written. */
typedef enum midori_target {
    MIDORI_TARGET_GENERIC,
    MIDORI_TARGET_UNITY,
    MIDORI_TARGET_UNREAL,
    MIDORI_TARGET_GODOT,
    MIDORI_TARGET_BLENDER,
    MIDORI_TARGET_WEB
} midori_target;

/* "generic", "unity", ...; NULL past the end. */
MIDORI_API const char *midori_target_name(uint32_t index);

/* docs/formats.md says what each holds. */
typedef enum midori_format {
    MIDORI_FORMAT_AUTO, /* by the output's extension, or else GLB */
    MIDORI_FORMAT_GLB,
    MIDORI_FORMAT_GLTF, /* JSON, with a .bin beside it */
    MIDORI_FORMAT_SVG,  /* a drawing of an L-system, which only a job makes */
    MIDORI_FORMAT_FBX,  /* binary */
    MIDORI_FORMAT_USDA, /* text, with its maps beside it */
    MIDORI_FORMAT_USDZ, /* the same in one file */
    MIDORI_FORMAT_OBJ   /* one level to a file, with a .mtl and its maps beside it */
} midori_format;

/* "auto", "glb", ...; NULL past the end. */
MIDORI_API const char *midori_format_name(uint32_t index);

/* Only for glTF. A reader must support each extension that these name. */
typedef enum midori_compression {
    MIDORI_UNCOMPRESSED,
    MIDORI_QUANTIZED, /* KHR_mesh_quantization */
    MIDORI_MESHOPT    /* and EXT_meshopt_compression */
} midori_compression;

typedef struct midori_export_options {
    /* One midori_level.level, or MIDORI_ALL_LEVELS (the default). For an FBX or a USD that is the
     * finest alone, unless the target is Unity or Unreal. */
    uint32_t level;
    midori_target target;
    midori_compression compression;
    uint64_t reserved[8];
} midori_export_options;

MIDORI_API midori_export_options midori_default_export_options(void);

/* One binary glTF file, images included. */
MIDORI_API bool midori_export_glb(const midori_asset *asset, const midori_export_options *options,
                                  midori_buffer *glb, midori_error *error);

/* A glTF file and its buffer, which must be saved beside it under the name `bin_name`. */
MIDORI_API bool midori_export_gltf(const midori_asset *asset, const midori_export_options *options,
                                   const char *bin_name, midori_buffer *json, midori_buffer *bin,
                                   midori_error *error);

MIDORI_API bool midori_export_png(const midori_image *image, midori_buffer *png,
                                  midori_error *error);

typedef struct midori_file {
    const char *path; /* in its package or delivery, with / between folders */
    const uint8_t *data;
    size_t size;
} midori_file;

/* Every file that a target needs of one variant: its models, maps and Pivot Painter textures. */
typedef struct midori_delivery midori_delivery;

typedef struct midori_delivery_options {
    midori_export_options file;
    const char *name;      /* "plant": its files' names start with this */
    const char *extension; /* NULL: the format's, such as ".glb" */
    const char *set_name;  /* NULL: `name`. Maps go in the folder <set_name>_textures */
    bool as_gltf;          /* JSON, with a .bin beside it */
    bool separate_maps;    /* as they always are for Unity, Unreal and Godot */
    bool shared_maps;      /* true: also deliver those that are the same for every variant */
    midori_format format;  /* AUTO: GLB, or glTF under `as_gltf` */
    uint64_t reserved[8];
} midori_delivery_options;

MIDORI_API midori_delivery_options midori_default_delivery_options(void);

/* It borrows the asset. */
MIDORI_API midori_delivery *midori_delivery_create(const midori_asset *asset,
                                                   const midori_delivery_options *options,
                                                   midori_error *error);
MIDORI_API void midori_delivery_destroy(midori_delivery *delivery);

typedef struct midori_delivery_info {
    const midori_file *files; /* the finest level's model is first, and then its .bin or .mtl */
    uint32_t file_count;
    const char *entry; /* for midori_plants_manifest; NULL for the generic target */
} midori_delivery_info;

/* Borrowed from the delivery. */
MIDORI_API const midori_delivery_info *midori_delivery_get_info(const midori_delivery *delivery);

/* What the importers read: save it beside the deliveries, as <set_name>.midori.json. */
MIDORI_API bool midori_plants_manifest(const char *set_name, midori_target target,
                                       const char *const *entries, uint32_t count,
                                       midori_buffer *json, midori_error *error);

/* A picture of one or more plants: lit, shadowed and anti-aliased, each in its own tile. */
typedef struct midori_sheet midori_sheet;

typedef struct midori_sheet_options {
    uint32_t tiles;     /* 1 */
    uint32_t columns;   /* 0: as square as can be */
    uint32_t tile_size; /* pixels; 0: chosen by the number of tiles */
    uint32_t threads;   /* for each draw: 1; 0 is one for each core */
    /* The metres that a tile has room for, to compare plants at one scale. Larger plants are still
     * shrunk to fit. 0: each fills its tile. */
    double span;
    uint64_t reserved[7];
} midori_sheet_options;

MIDORI_API midori_sheet_options midori_default_sheet_options(void);
MIDORI_API midori_sheet *midori_sheet_create(const midori_sheet_options *options,
                                             midori_error *error);
/* Draws the level at `level_index`, in every cell. `label` may be NULL. Threads may draw different
 * tiles. */
MIDORI_API bool midori_sheet_draw(midori_sheet *sheet, uint32_t tile, const midori_asset *asset,
                                  uint32_t level_index, const char *label, midori_error *error);
MIDORI_API const midori_image *midori_sheet_image(const midori_sheet *sheet);
MIDORI_API void midori_sheet_destroy(midori_sheet *sheet);

/* ---- Nature packages ----
 * A patch becomes a set of files: maps of the ground, prototypes, and where each is scattered.
 * docs/nature-package.md describes them. */

typedef struct midori_nature midori_nature;

#define MIDORI_MAX_MAP_RESOLUTION 8193
#define MIDORI_MAX_MESH_RESOLUTION 2049 /* of the preview tile, and of the maps of a scene */
#define MIDORI_MAX_TILE 1000000         /* either way */

/* Whose limits a package must meet. */
typedef enum midori_profile {
    MIDORI_PROFILE_BOTH,
    MIDORI_PROFILE_MOBILE,
    MIDORI_PROFILE_CONSOLE
} midori_profile;

/* How a package's files are laid out. */
typedef enum midori_layout {
    MIDORI_LAYOUT_AUTO, /* compact if it is large or anything in it tilts, and otherwise classic */
    MIDORI_LAYOUT_CLASSIC, /* manifest 3: a file for each chunk, and maps inside each model */
    MIDORI_LAYOUT_COMPACT  /* manifest 4: few files, shared maps, tilt and impostors */
} midori_layout;

#define MIDORI_NO_IMPOSTORS UINT32_MAX

typedef struct midori_nature_options {
    /* 0: as fine as the heightmap; without one 64, or one a metre in a large compact package. */
    uint32_t map_resolution;
    /* Of preview_tile.glb. 0: the maps' with a heightmap, and otherwise about half of theirs. */
    uint32_t preview_resolution;
    float chunk_size; /* in metres; 0: 8, or more in a large compact package */
    bool preview_tile, prototypes, scatter_json, scatter_binary; /* which to write: all */
    midori_profile profile;
    midori_wind wind;     /* COLOR packs wind data into the prototypes' colours */
    midori_target target; /* for its trees' files */

    bool tiled; /* one tile of a world, whose centre is at its number times the patch's size */
    int32_t tile_x, tile_z;

    /* The user's own ground: an image file, read as the patch's [heightmap] says. */
    const uint8_t *heightmap;
    size_t heightmap_size;
    float height_range[2];     /* of black and of white; NAN takes the metres that it holds */
    float heightmap_extent[4]; /* x_min, z_min, x_max, z_max in the world; all 0 is this tile */

    uint32_t threads; /* 1; 0 is one for each core */
    /* As in midori_kit_options, for the mask, the trees' species and their images. Paths are
     * relative to the patch. */
    bool (*read_file)(void *user, const char *path, const uint8_t **data, size_t *size,
                      const char **reason);
    void *user;
    const char *heightmap_name; /* its file's, which tells R16 from R32; may be NULL */

    midori_layout layout; /* a compact package has no JSON scatter */
    /* The side of each tree's impostor in a compact package, or MIDORI_NO_IMPOSTORS. 0: 1024, or
     * 512 for more than 16 variants. */
    uint32_t impostor_size;
    bool csv, ply, pcg; /* also write placements/ in these forms, which other tools read */
    uint64_t reserved[5];
} midori_nature_options;

MIDORI_API midori_nature_options midori_default_nature_options(void);

/* Makes every file of the package, in memory. It borrows the recipe. NULL options are the defaults,
 * with the recipe's own `profile`. */
MIDORI_API midori_nature *midori_nature_create(const midori_recipe *patch,
                                               const midori_nature_options *options,
                                               midori_error *error);
MIDORI_API void midori_nature_destroy(midori_nature *nature);

/* A layer, or one variant of a tree. */
typedef struct midori_scatter_info {
    const char *name, *kind;    /* "grass", ..., "tree" */
    uint64_t instances, wanted; /* after and before thinning */
} midori_scatter_info;

typedef struct midori_nature_info {
    const char *name;
    uint64_t seed;
    uint32_t map_resolution;
    float height_min, height_max;
    const midori_file *files; /* the manifest is first */
    const midori_scatter_info *scatters;
    const char *const *notes; /* where the result departs from the patch, and why */
    uint32_t file_count, scatter_count, note_count;
} midori_nature_info;

/* Borrowed from the nature. */
MIDORI_API const midori_nature_info *midori_nature_get_info(const midori_nature *nature);

/* The whole patch, textured and assembled, with EXT_mesh_gpu_instancing. */
MIDORI_API bool midori_nature_export_scene(const midori_nature *nature, midori_buffer *glb,
                                           midori_error *error);

/* The same in the format that the extension of `name` says, or else as a GLB. `name` is the
 * model's, without a folder; any other files, such as the maps of a .usda, are named after it.
 * It borrows the nature. */
MIDORI_API midori_delivery *midori_nature_deliver_scene(const midori_nature *nature,
                                                        const char *name, midori_error *error);

/* A square picture of it from standing height. `side` is in pixels; 0 is 1024. */
MIDORI_API bool midori_nature_draw(const midori_nature *nature, uint32_t side, midori_buffer *png,
                                   midori_error *error);

/* For replacing a package. `take` hears each file that its manifest says Midori wrote; paths stay
 * inside the package. False if the text is no such manifest. */
typedef struct midori_listed_file {
    const char *path;
    bool has_digest; /* other programs' manifests give none */
    uint64_t size;
    uint32_t crc32;
} midori_listed_file;

MIDORI_API bool midori_manifest_list(const char *text, size_t size,
                                     void (*take)(void *user, const midori_listed_file *file),
                                     void *user, midori_error *error);

/* ---- Jobs ----
 * A job does in one call what the command line does: it grows the variants of a plant, or builds
 * the tiles of a patch, on all threads, and hands over their files. docs/jobs.md is the guide. */

#define MIDORI_RECIPE_BUDGET UINT64_MAX /* what the recipe sets, or else its kind's default */
#define MIDORI_WHOLE_JOB UINT32_MAX
#define MIDORI_MAX_PREVIEW_TILES 64

/* One variant, or one package. It lasts for the call that it is given to. */
typedef struct midori_job_item {
    uint32_t index;   /* MIDORI_WHOLE_JOB for what all share: a manifest, or tiles' models */
    const char *path; /* "forest/pine_3.glb", or a package's folder */
    uint64_t seed;
    int32_t tile_x, tile_z;

    /* Only `take` is given the rest. Each is NULL where it does not apply. */
    const midori_file *files; /* with whole paths; the model, or the package's manifest, is first */
    uint32_t file_count;
    const midori_file *skeleton, *scene, *manifest, *preview; /* these are the last of `files` */
    const midori_asset *asset;
    uint32_t level;    /* that was exported, or MIDORI_ALL_LEVELS */
    const char *entry; /* in the manifest */
    const midori_nature *nature;
    uint32_t scene_file_count; /* `scene`, and after it the files that it names */
} midori_job_item;

typedef struct midori_job {
    /* The recipe: give one of these three. */
    const midori_recipe *recipe;
    const char *preset; /* "oak" */
    const char *text;
    size_t text_size;
    const char *kind;           /* of the text, as in midori_preset; NULL tells it from the text */
    midori_parse_options parse; /* the state and overrides of a preset or a text */

    /* For an ivy, or a recipe with an obstacle. NULL is what midori_host_open makes of the name. */
    const midori_host *host;
    const char *host_name;
    bool with_host;

    /* The items. Variant i grows from the seed + i. */
    uint32_t count; /* 1 */
    bool has_seed;  /* otherwise the seed is the recipe's own, or 0 */
    uint64_t seed;
    uint32_t shard, shard_count; /* 0 and 1: it makes those whose index % shard_count is `shard` */

    /* The paths of the files. With several variants, each name gets _0, _1, ... */
    const char *output;   /* NULL: "plant.glb", or for a patch the folder "nature_package" */
    const char *preview;  /* a PNG, or NULL */
    const char *skeleton; /* a plant's stems as JSON, or NULL */
    const char *scene;    /* a whole patch, in the format that its extension says; or NULL */

    midori_target target;
    midori_wind wind; /* AUTO is the target's choice */

    /* For plants. */
    midori_format format;
    midori_compression compression; /* only for MIDORI_TARGET_WEB */
    bool has_level;                 /* otherwise the target chooses */
    uint32_t level;                 /* as in midori_export_options */
    const char *lod_preset;         /* as in midori_asset_options */
    bool textures;                  /* true */
    midori_budgets budgets;         /* each MIDORI_RECIPE_BUDGET */

    /* For a patch. The job's target, wind, threads and read_file take the place of those here, and
     * MIDORI_PROFILE_BOTH gives way to the patch's `profile`. */
    midori_nature_options nature;
    uint32_t tile_columns; /* above 0: `count` tiles, in rows from nature's, in the folders X_Z */

    uint32_t threads; /* 0: one for each core */

    /* The callbacks, each of which may be NULL. One that returns false ends the job, with the error
     * that it has set, or else with MIDORI_ERROR_CANCELLED. Items in hand are finished first. */
    void *user;
    /* As in midori_kit_options, for images, skeletons, hosts and a patch's species. */
    bool (*read_file)(void *user, const char *path, const uint8_t **data, size_t *size,
                      const char **reason);
    /* Hears each item as it is finished. Several threads may call it at once, in any order. */
    bool (*take)(void *user, const midori_job_item *item, midori_error *error);
    /* Called with 0 before the first item, and then after each, by one thread at a time. */
    bool (*progress)(void *user, uint32_t done, uint32_t total);

    /* For resuming. `skip` is asked before each of the shard's items, by the thread that would make
     * it, and is true to leave it out. */
    bool (*skip)(void *user, const midori_job_item *item);
    /* Called on the calling thread after every few variants, and the last, with none in hand. */
    bool (*checkpoint)(void *user, midori_error *error);
    /* Gives the `entry` that `take` heard for a variant, in any run or shard, valid until the next
     * call; or NULL, and then no manifest is made. Without this callback, shard 0 makes the
     * manifest, and grows every variant to do so. */
    const char *(*find_entry)(void *user, const midori_job_item *item);

    /* For a species, in years; 0 is the recipe's. With `last_age`, the variants' ages run from the
     * one to the other in equal ratios, and each variant has its own maps. */
    double age, last_age;

    /* For a species or an L-system: the side of each variant's impostor maps; 0 bakes none. */
    uint64_t impostor_size;

    /* Hears a package's large files, such as its trees, one at a time as they are made, before
     * `take` hears the rest. They are then freed, and so are the trees unless the job has a scene
     * or a preview: `take` cannot draw such a package. */
    bool (*take_file)(void *user, const midori_job_item *item, const midori_file *file,
                      midori_error *error);

    /* For plants, as in midori_asset_options. */
    uint32_t max_joints;
    midori_foliage foliage;

    uint64_t reserved[27];
} midori_job;

MIDORI_API midori_job midori_default_job(void);

/* Returns when the job is done. It holds one variant for each thread, or one package, at a time. */
MIDORI_API bool midori_job_run(const midori_job *job, midori_error *error);

/* What a job comes to, once its recipe and its target have made the choices that it leaves open. */
typedef struct midori_job_plan {
    midori_asset_options asset; /* of the first variant */
    midori_format format;       /* never AUTO */
    const char *output;
    size_t stem_size;      /* how much of `output` starts each model's path */
    const char *extension; /* ends it: the rest of `output`, unless that would mislead */
    bool has_manifest;
    midori_layout layout; /* of a patch's packages */
    bool has_side_files;  /* a plant's model names other files: a .bin, a .mtl or maps */
    uint64_t reserved[8];
} midori_job_plan;

/* Checks a job's options without running it; an error's field is the member at fault. It reads no
 * text, so the recipe has a say only if it is given as `recipe`. The plan borrows from the job. */
MIDORI_API bool midori_job_check(const midori_job *job, midori_job_plan *plan, midori_error *error);

/* ---- Projects ----
 * A project file lists all the plants and patches of a level. It expands into sets, which are a job
 * each, and those into tasks, which fill a folder each. docs/projects.md is the guide. */

typedef struct midori_project midori_project;

/* Start from zero. Each callback may be NULL. */
typedef struct midori_project_options {
    /* As in midori_kit_options. Paths are from the project file's folder, except in
     * midori_project_finish, where they are from the output folder. */
    bool (*read_file)(void *user, const char *path, const uint8_t **data, size_t *size,
                      const char **reason);
    /* Hears every fault and warning, from one thread at a time. `file` is a recipe's path, or NULL
     * for the project file. A note on what was made is a warning of the kind MIDORI_ERROR_NONE. */
    void (*report)(void *user, midori_severity severity, const char *file,
                   const midori_error *problem);
    /* Hears each file that is made, with its path from the output folder. Several threads may call
     * it at once. False ends the task, as in a job. */
    bool (*take_file)(void *user, const midori_file *file, midori_error *error);
    void *user;
    uint32_t threads; /* 0: one for each core */
    bool keep_going;  /* a fault in an entry leaves that entry out, and does not fail the parse */
    uint64_t reserved[8];
} midori_project_options;

typedef struct midori_project_info {
    const char *name;
    const char *output;                   /* the folder, from the project file's */
    const char *manifest, *contact_sheet; /* from that folder; the second may be NULL */
    uint32_t task_count;
    uint32_t fault_count; /* above 0 only with `keep_going` */
    char fingerprint[65]; /* of all its tasks, and of what else the manifest says */
} midori_project_info;

/* The work that fills one folder. No two tasks write the same file, or read one another's. */
typedef struct midori_project_task {
    const char *folder; /* from the output folder: "godot/trees/oak_autumn" */
    const char *atlas;  /* the name of the one that its sets share, or NULL */
    uint32_t set_count; /* 1, unless it has an atlas */
    uint32_t asset_count;
    uint64_t cost; /* a guess at its work, in plain variants */
    /* Of the version, the built-in recipes, and its own recipes and options. The same fingerprint
     * gives the same files, if `read_file` gives the same bytes. */
    char fingerprint[65];
} midori_project_task;

/* One recipe, in one season, age and condition, for one target and format. */
typedef struct midori_project_set {
    const char *name;               /* "oak_autumn" */
    const char *recipe;             /* as the entry gives it */
    const char *season, *condition; /* NULL if the entry gives none */
    uint32_t line;                  /* of its entry */
    /* Without callbacks, host, heightmap or atlas, which midori_project_run adds. */
    const midori_job *job;
} midori_project_set;

/* Reads a project's TOML and every recipe that it names, and reports all their faults. On failure
 * returns NULL, with the first in `error`. */
MIDORI_API midori_project *midori_project_parse(const char *text, size_t size,
                                                const midori_project_options *options,
                                                midori_error *error);
MIDORI_API void midori_project_destroy(midori_project *project);

/* Borrowed from the project. An index past the end gives NULL. */
MIDORI_API const midori_project_info *midori_project_get_info(const midori_project *project);
MIDORI_API const midori_project_task *midori_project_task_at(const midori_project *project,
                                                             uint32_t task);
MIDORI_API const midori_project_set *midori_project_set_at(const midori_project *project,
                                                           uint32_t task, uint32_t index);

/* Makes a task's files, with its tiles of the contact sheet in a hidden folder. Threads may run
 * different tasks. */
MIDORI_API bool midori_project_run(const midori_project *project, uint32_t task,
                                   const midori_project_options *options, midori_error *error);

/* Once every task has run: makes the manifest, and the contact sheet from those tiles. */
MIDORI_API bool midori_project_finish(const midori_project *project,
                                      const midori_project_options *options, midori_error *error);

MIDORI_API bool midori_project_schema(midori_schema_format format, midori_buffer *text,
                                      midori_error *error);

/* ---- Validating a nature package ---- */

typedef struct midori_validation midori_validation;

typedef struct midori_validate_options {
    /* Sets `file_size`, and copies the `size` bytes at `offset`; files are read in pieces, since
     * some are huge. `size` is 0 when only the file's size is wanted. On failure, return false
     * and point `reason` at the cause. `path` is relative to the package and has no "..", colon or
     * backslash; refusing links is up to the callback. Required. */
    bool (*read_file)(void *user, const char *path, uint64_t offset, void *bytes, size_t size,
                      uint64_t *file_size, const char **reason);
    void *user;
    midori_profile profile; /* BOTH gives way to the manifest's target_profile */
    float tolerance;        /* 0.001: for bounds, and for numbers that two files both give */
    /* Whether `path` may also start with "../shared/", where compact tiles keep their models. */
    bool reads_shared;
    uint64_t reserved[7];
} midori_validate_options;

MIDORI_API midori_validate_options midori_default_validate_options(void);

/* Makes every check, whatever faults it finds. NULL only if the manifest cannot be opened
 * (MIDORI_ERROR_IO), an option is wrong, or memory runs out. */
MIDORI_API midori_validation *midori_nature_validate(const midori_validate_options *options,
                                                     midori_error *error);
MIDORI_API void midori_validation_destroy(midori_validation *validation);

typedef enum midori_check {
    MIDORI_CHECK_MANIFEST,
    MIDORI_CHECK_PATHS,
    MIDORI_CHECK_MAPS, /* and textures */
    MIDORI_CHECK_RECIPES,
    MIDORI_CHECK_MESHES,
    MIDORI_CHECK_RECORDS,
    MIDORI_CHECK_PAIRING,
    MIDORI_CHECK_BUDGETS,
    MIDORI_CHECK_FOOTPRINT,
    MIDORI_CHECK_COUNT
} midori_check;

/* "manifest", "paths", ...; NULL past the end. */
MIDORI_API const char *midori_check_name(midori_check check);

typedef struct midori_fault {
    midori_check check;
    const char *file; /* in the package */
    const char *message;
} midori_fault;

/* A binary chunk whose header and length are right. Checksums are 64-bit FNV-1a. */
typedef struct midori_chunk_report {
    const char *file, *kind;
    uint32_t layer_index, instances;
    int32_t chunk_x, chunk_z;
    uint64_t file_checksum, record_checksum; /* of all its bytes; of those after the header */
} midori_chunk_report;

typedef struct midori_scatter_report {
    uint64_t json_instances, binary_instances;
    uint64_t file_checksum_xor, record_checksum_xor;
    const midori_chunk_report *binary_chunks; /* in the manifest's order */
    uint32_t json_chunk_count, binary_chunk_count;
} midori_scatter_report;

typedef struct midori_validation_info {
    const char *name;       /* the package's, or empty */
    midori_profile profile; /* whose budgets were checked */
    bool profile_from_manifest;
    const midori_fault *faults; /* by check; none if the package is valid */
    uint32_t fault_count;
    uint32_t file_count; /* named by the manifest and found; and the manifest itself */
    uint64_t file_bytes;
    uint32_t image_count, mesh_count; /* PNG and GLB files that opened */
    uint32_t prototype_count, tree_prototype_count;
    midori_scatter_report layers, trees;
} midori_validation_info;

/* Borrowed from the validation. */
MIDORI_API const midori_validation_info *
midori_validation_get_info(const midori_validation *validation);

/* ---- For pipelines ---- */

#define MIDORI_COMPUTE_SCHEMA                                                                      \
    "Midori.Tree.V1:b5fddc6191b5b10c5e22dd21f60e628d65c8864ee6f77a60fb598e2e58f59235"
#define MIDORI_MAX_COMPUTE_MESSAGE (1 << 20)

/* Verifies a TreeComputeRequest of schemas/tree_compute.fbs, and answers with a TreeComputeResult
 * and the GLB that it describes. It reads no file. */
MIDORI_API bool midori_compute(const uint8_t *request, size_t size, midori_buffer *result,
                               midori_buffer *glb, midori_error *error);

/* Lower-case hex, with a terminator. */
MIDORI_API void midori_sha256(const uint8_t *data, size_t size, char hex[65]);

/* As in PNG and zip. */
MIDORI_API uint32_t midori_crc32(const uint8_t *data, size_t size);

MIDORI_API uint32_t midori_core_count(void);

/* Calls job(user, index, worker) for each index below `count`, started in order, on up to
 * `threads` threads (0 is one for each core), and returns when all are done. `worker` is below
 * the number of threads, and no two running jobs share one. */
MIDORI_API void midori_run_jobs(uint32_t threads, uint32_t count,
                                void (*job)(void *user, uint32_t index, uint32_t worker),
                                void *user);

#ifdef __cplusplus
}
#endif

#endif
