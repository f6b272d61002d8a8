/* The hierarchy. A chain of levels is a LodGroup, which Unreal and Maya read; Unity goes by the
 * names of its children. Instances are models that share one geometry. */
#include "base/rotation.h"
#include "export/fbx/objects.h"

#include <stdio.h>

#define DEGREES (180.0 / PI)
#define VIEW_HEIGHT 1.1547f /* that a camera of 60 degrees sees, at a distance of 1 */

/* The turns about X, then Y, then Z that make `turn`. The last is found from the first, so that
 * they still add up where Y is a right angle and the other two share an axis. */
static vec3 euler_angles(rotation turn)
{
    vec3 x = rotation_apply(turn, v3(1.0f, 0.0f, 0.0f)), y = rotation_apply(turn, VEC3_UP),
         z = rotation_apply(turn, v3(0.0f, 0.0f, 1.0f));
    float first = atan2_f(y.z, z.z), sine = sin_f(first), cosine = cos_f(first);
    return v3(first, atan2_f(-x.z, sqrtf(square(x.x) + square(x.y))),
              atan2_f(sine * z.x - cosine * y.x, cosine * y.y - sine * z.y));
}

vec3 fbx_euler_angles(rotation turn)
{
    return v3_scale(euler_angles(turn), (float)DEGREES);
}

static void write_vector(fbx_records *r, const char *name, vec3 value, double unit)
{
    fbx_property(r, name, name, "A", "DDD", unit * value.x, unit * value.y, unit * value.z);
}

static void write_transform(fbx_file *f, const fbx_model *model)
{
    fbx_records *r = &f->records;
    const scene_instance *place = model->place;
    const double *origin = model->parent == FBX_ROOT ? f->scene->origin : (double[3]){0};
    vec3 at = place ? place->position : v3(0.0f, 0.0f, 0.0f);
    fbx_property(r, "Lcl Translation", "Lcl Translation", "A", "DDD",
                 FBX_UNITS * (origin[0] + at.x), FBX_UNITS * (origin[1] + at.y),
                 FBX_UNITS * (origin[2] + at.z));
    if (!place) return;
    const vec3 angles = euler_angles(model->turn);
    if (model->is_joint) {
        fbx_property(r, "RotationActive", "bool", "", "I", 1);
        fbx_property(r, "PreRotation", "Vector3D", "", "DDD", DEGREES * angles.x,
                     DEGREES * angles.y, DEGREES * angles.z);
    }
    write_vector(r, "Lcl Rotation", model->is_joint ? v3(0.0f, 0.0f, 0.0f) : angles, DEGREES);
    write_vector(r, "Lcl Scaling", place->scale, 1.0);
}

fbx_id fbx_add_model(fbx_file *f, fbx_model model)
{
    fbx_records *r = &f->records;
    /* Importers keep the properties of models, but not those of the file. */
    const char *extras = f->counts[FBX_MODEL] ? "" : extras_as_text(f->scene, &f->memory);
    fbx_id id = fbx_begin_object(f, FBX_MODEL, model.name, model.subtype);
    fbx_leaf(r, "Version", "I", 232);
    fbx_begin(r, "Properties70", "");
    fbx_property(r, "InheritType", "enum", "", "I", 1);
    fbx_property(r, "DefaultAttributeIndex", "int", "", "I", 0); /* or the SDK finds no mesh */
    write_transform(f, &model);
    if (*extras) fbx_property(r, "extras", "KString", "U", "S", extras);
    fbx_end(r);
    fbx_end(r);
    fbx_link(f, id, model.parent, NULL);
    return id;
}

void fbx_add_joints(fbx_file *f)
{
    const midori_rig *rig = f->scene->rig;
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        const midori_joint *joint = &rig->joints[i];
        const scene_instance place = {.position = v3_load(joint->translation),
                                      .scale = {1.0f, 1.0f, 1.0f}};
        f->joints[i] =
            fbx_add_model(f, (fbx_model){.name = joint->name,
                                         .subtype = "LimbNode",
                                         .parent = i ? f->joints[joint->parent] : FBX_ROOT,
                                         .place = &place,
                                         .turn = rotation_load(joint->rotation),
                                         .is_joint = true});
        fbx_link(f, fbx_begin_object(f, FBX_NODE_ATTRIBUTE, joint->name, "LimbNode"), f->joints[i],
                 NULL);
        fbx_leaf(&f->records, "TypeFlags", "S", "Skeleton");
        fbx_end(&f->records);
    }
}

static fbx_id add_mesh_model(fbx_file *f, uint32_t index, fbx_model model)
{
    const scene_node *node = &f->scene->nodes[index];
    model.subtype = "Mesh";
    fbx_id id = fbx_add_model(f, model);
    fbx_link(f, f->geometries[index], id, NULL);
    for (uint32_t i = 0; i < node->mesh.submesh_count && !is_collider(node); i++)
        fbx_link(f, f->materials[node->submeshes[i].material], id, NULL);
    return id;
}

static fbx_id add_folder(fbx_file *f, const char *name, fbx_id parent)
{
    fbx_id id = fbx_add_model(f, (fbx_model){name, "Null", .parent = parent});
    fbx_link(f, fbx_begin_object(f, FBX_NODE_ATTRIBUTE, name, "Null"), id, NULL);
    fbx_leaf(&f->records, "TypeFlags", "S", "Null");
    fbx_end(&f->records);
    return id;
}

static void add_node(fbx_file *f, uint32_t index, fbx_id parent)
{
    const scene_node *node = &f->scene->nodes[index];
    const char *name = f->names.nodes[index];
    f->geometries[index] = fbx_add_geometry(f, name, &node->mesh);
    if (!node->instance_count) {
        f->models[index] = add_mesh_model(f, index, (fbx_model){name, .parent = parent});
        return;
    }
    const bool is_on_joints = node->twig && f->scene->rig;
    fbx_id folder = is_on_joints ? FBX_ROOT : add_folder(f, name, parent);
    for (uint32_t i = 0; i < node->instance_count; i++) {
        arena_mark mark = arena_save(&f->memory);
        const char *own = arena_format(&f->memory, "%s_%u", name, i);
        if (!own) return;
        scene_instance place = node->instances[i];
        fbx_model model = {own, .parent = folder, .place = &place,
                           .turn = scene_instance_rotation(node, i)};
        if (is_on_joints) {
            const rigid on_joint = scene_twig_place(f->scene, &node->twig->instances[i]);
            place.position = on_joint.shift;
            model.turn = on_joint.turn;
            model.parent = f->joints[*node->twig->instances[i].joints];
        }
        add_mesh_model(f, index, model);
        arena_restore(&f->memory, mark);
    }
}

/* The distances at which each level gives way to the next. */
static void write_thresholds(fbx_records *r, const scene_node *levels, uint32_t count)
{
    const float least_share = 1e-4f;
    float height = box3_size(box_around_mesh(&levels->mesh)).y;
    char name[40];
    fbx_begin(r, "Properties70", "");
    for (uint32_t i = 0; i < count; i++) {
        float metres = height / (VIEW_HEIGHT * max_f(levels[i].lod.screen_height, least_share));
        (void)snprintf(name, sizeof name, "Thresholds|Level%u", i);
        if (i + 1 < count) fbx_property(r, name, "Distance", "", "FS", FBX_UNITS * metres, "cm");
        (void)snprintf(name, sizeof name, "DisplayLevels|Level%u", i);
        fbx_property(r, name, "enum", "", "I", 0);
    }
    fbx_end(r);
}

static fbx_id add_lod_group(fbx_file *f, uint32_t first, uint32_t end)
{
    const char *name = name_of_chain(f->names.nodes[first], &f->memory);
    fbx_id id = fbx_add_model(f, (fbx_model){name, "LodGroup", .parent = FBX_ROOT});
    fbx_link(f, fbx_begin_object(f, FBX_NODE_ATTRIBUTE, name, "LodGroup"), id, NULL);
    write_thresholds(&f->records, &f->scene->nodes[first], end - first);
    fbx_end(&f->records);
    return id;
}

void fbx_add_nodes(fbx_file *f)
{
    for (uint32_t first = 0, end; first < f->scene->node_count; first = end) {
        end = scene_chain_end(f->scene, first);
        fbx_id parent = end > first + 1 ? add_lod_group(f, first, end) : FBX_ROOT;
        f->groups[first] = parent;
        for (uint32_t i = first; i < end; i++) add_node(f, i, parent);
    }
}
