/* An FBX scene is a flat list of objects, and then the links between them. */
#pragma once

#include "export/common.h"
#include "export/fbx/records.h"
#include "export/formats.h"

#define FBX_UNITS 100.0 /* in a metre */
#define FBX_ROOT 0      /* the id of the scene itself */

typedef int64_t fbx_id;

/* Each has a row in objects.c. */
typedef enum fbx_class {
    FBX_MODEL,
    FBX_NODE_ATTRIBUTE,
    FBX_GEOMETRY,
    FBX_MATERIAL,
    FBX_TEXTURE,
    FBX_VIDEO,
    FBX_DEFORMER, /* the rest are only in a file with a rig */
    FBX_POSE,
    FBX_ANIMATION_STACK,
    FBX_ANIMATION_LAYER,
    FBX_CURVE_NODE,
    FBX_CURVE,
    FBX_CLASSES
} fbx_class;

typedef struct fbx_file {
    const scene *scene;
    const write_options *options;
    arena memory;
    scene_names names;
    fbx_id *materials, *geometries,
        *models; /* with the scene's indices; 0 for an instanced model */

    fbx_id *groups; /* the LodGroup that starts with each node, or 0 */
    fbx_id *joints; /* the models of its rig */

    fbx_records records;
    writer links;
    uint32_t counts[FBX_CLASSES];
    size_t counts_at[FBX_CLASSES]; /* where each goes in the Definitions, which come first */
    fbx_id last_id;
} fbx_file;

/* All objects go between these. The second writes the links too. */
void fbx_begin_objects(fbx_file *f);
void fbx_end_objects(fbx_file *f);

/* Opens its record, which fbx_end closes. */
fbx_id fbx_begin_object(fbx_file *f, fbx_class of, const char *name, const char *subtype);

/* To the parent itself if `property` is NULL, which must otherwise last as long as the file. A
 * parent's children are in the order of their links. */
void fbx_link(fbx_file *f, fbx_id child, fbx_id parent, const char *property);

/* ---- geometry.c ---- */

/* Its polygons' materials are numbered as the mesh's submeshes are. */
fbx_id fbx_add_geometry(fbx_file *f, const char *name, const midori_level *mesh);

/* ---- materials.c ---- */

/* Fills in `materials`. */
bool fbx_add_materials(fbx_file *f, midori_error *error);

/* ---- models.c ---- */

/* A node of the hierarchy. */
typedef struct fbx_model {
    const char *name, *subtype; /* "Mesh", "Null", ... */
    fbx_id parent;
    const scene_instance *place; /* or NULL */
    rotation turn;               /* with that place */
    bool is_joint;               /* its turn is its rest, which its animation's then follows */
} fbx_model;

fbx_id fbx_add_model(fbx_file *f, fbx_model model);

/* Degrees about X, then Y, then Z. */
vec3 fbx_euler_angles(rotation turn);

/* Adds the rig's joints, before the nodes. Fills in `joints`. */
void fbx_add_joints(fbx_file *f);

/* Adds the scene's nodes, after its materials. Fills in `geometries` and `models`. */
void fbx_add_nodes(fbx_file *f);

/* ---- skins.c and sway.c: for a scene with a rig, after its nodes ---- */

void fbx_add_skins(fbx_file *f);
void fbx_add_sway(fbx_file *f);

/* The rows of the file's settings that say how long the sway is. */
void fbx_write_time_span(fbx_records *r, const midori_rig *rig);
