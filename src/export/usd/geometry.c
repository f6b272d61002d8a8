/* Meshes, and the instancers that repeat them. */
#include "base/rotation.h"
#include "export/usd/layer.h"

#define BINDS_MATERIAL "prepend apiSchemas = [\"MaterialBindingAPI\"]"
#define SKINNED "prepend apiSchemas = [\"MaterialBindingAPI\", \"SkelBindingAPI\"]"
#define COLLIDES "prepend apiSchemas = [\"PhysicsCollisionAPI\", \"PhysicsMeshCollisionAPI\"]"

_Static_assert(sizeof(scene_instance) % sizeof(float) == 0, "instances are read as floats");

static void write_extent(usd_text *t, box3 box)
{
    const float corners[] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    usd_tuples(t, "float3[] extent", (usd_array){corners, 2, 3, .places = SIX_PLACES});
}

static void write_shape(usd_text *t, const midori_level *mesh)
{
    usd_line(t, "uniform token subdivisionScheme = \"none\"");
    write_extent(t, box_around_mesh(mesh));
    usd_series(t, "int[] faceVertexCounts", 3, 0, mesh->index_count / 3);
    usd_integers(t, "int[] faceVertexIndices", mesh->indices, mesh->index_count);
    usd_tuples(t, "point3f[] points",
               (usd_array){mesh->positions, mesh->vertex_count, 3, .places = SIX_PLACES});
    usd_tuples(t, "normal3f[] normals",
               (usd_array){mesh->normals, mesh->vertex_count, 3, .places = FOUR_PLACES,
                           .is_per_vertex = true});
}

/* V runs up the image. Sets that hold wind are flipped too, as importers flip them all back. */
static void write_primvars(usd_text *t, const midori_level *mesh, bool colors_are_data)
{
    usd_array array = {.count = mesh->vertex_count, .is_per_vertex = true};
    for (uint32_t set = 0; set < MIDORI_MAX_UV_SETS && mesh->uv[set]; set++) {
        char declaration[32] = "texCoord2f[] primvars:st";
        if (set) declaration[strlen(declaration)] = (char)('0' + set);
        array.values = mesh->uv[set];
        array.width = 2;
        array.places = SIX_PLACES;
        array.flips_v = true;
        usd_tuples(t, declaration, array);
    }
    if (!mesh->colors) return;
    array = (usd_array){mesh->colors, mesh->vertex_count, 3, 4, FOUR_PLACES, .is_per_vertex = true};
    usd_tuples(t, "color3f[] primvars:displayColor", array);
    array.values += 3;
    array.width = 1;
    if (colors_are_data) usd_tuples(t, "float[] primvars:displayOpacity", array);
}

static void write_binding(usd_layer *l, uint32_t material)
{
    usd_line(&l->text, "rel material:binding = </%s/" USD_MATERIALS "/%s>", l->names.root,
             l->names.materials[material]);
}

static void write_subsets(usd_layer *l, const midori_level *mesh)
{
    usd_text *t = &l->text;
    usd_line(t, "uniform token subsetFamily:materialBind:familyType = \"partition\"");
    for (uint32_t i = 0; i < mesh->submesh_count; i++) {
        const midori_submesh *part = &mesh->submeshes[i];
        /* three.js reads a prim's metadata only from lines of its own. */
        usd_line(t, "def GeomSubset \"%s\"", l->names.materials[part->material]);
        usd_open(t, "(");
        usd_line(t, BINDS_MATERIAL);
        usd_close(t, ")");
        usd_open(t, "{");
        usd_line(t, "uniform token elementType = \"face\"");
        usd_line(t, "uniform token familyName = \"materialBind\"");
        usd_series(t, "int[] indices", part->first_index / 3, 1, part->index_count / 3);
        write_binding(l, part->material);
        usd_close(t, "}");
    }
}

static void write_surface(usd_layer *l, const midori_level *mesh)
{
    /* In USD this belongs to a mesh, and not to its materials. */
    bool double_sided = false;
    for (uint32_t i = 0; i < mesh->submesh_count; i++)
        double_sided |= l->scene->materials[mesh->submeshes[i].material].double_sided;
    usd_line(&l->text, "uniform bool doubleSided = %d", double_sided);
    write_primvars(&l->text, mesh, l->scene->colors_are_data);
    if (mesh->submesh_count > 1) {
        write_subsets(l, mesh);
    } else {
        write_binding(l, mesh->submeshes->material);
    }
}

void usd_write_mesh(usd_layer *l, uint32_t index, const char *skeleton)
{
    usd_text *t = &l->text;
    const scene_node *node = &l->scene->nodes[index];
    usd_line(t, "def Mesh \"%s\"", l->names.nodes[index]);
    usd_open(t, "(");
    usd_line(t, "%s", is_collider(node) ? COLLIDES : skeleton ? SKINNED : BINDS_MATERIAL);
    if (strcmp(node->name, l->names.nodes[index]) != 0) usd_string(t, "displayName", node->name);
    usd_close(t, ")");
    usd_open(t, "{");
    write_shape(t, &node->mesh);
    if (skeleton) usd_write_skin(l, &node->mesh, skeleton);
    if (is_collider(node)) {
        usd_line(t, "uniform token purpose = \"guide\"");
        usd_line(t, "uniform token physics:approximation = \"convexHull\"");
    } else {
        write_surface(l, &node->mesh);
    }
    usd_close(t, "}");
}

void usd_write_instances(usd_layer *l, const scene_node *node)
{
    const scene_instance *instances = node->instances;
    const uint32_t count = node->instance_count;
    usd_text *t = &l->text;
    float *turns = ARENA_NEW(&l->memory, float, 4 * (size_t)count);
    if (!turns) return;
    for (size_t i = 0; i < count; i++) {
        rotation turn = scene_instance_rotation(node, (uint32_t)i);
        memcpy(turns + 4 * i, (float[]){turn.w, turn.v.x, turn.v.y, turn.v.z}, 4 * sizeof *turns);
    }
    const uint32_t stride = sizeof *instances / sizeof(float);
    usd_series(t, "int[] protoIndices", 0, 0, count);
    usd_tuples(t, "point3f[] positions",
               (usd_array){&instances->position.x, count, 3, stride, .places = SIX_PLACES});
    usd_tuples(t, "quath[] orientations", (usd_array){turns, count, 4, .places = FOUR_PLACES});
    usd_tuples(t, "float3[] scales",
               (usd_array){&instances->scale.x, count, 3, stride, .places = SIX_PLACES});
    usd_tuples(
        t, "color3f[] primvars:tint",
        (usd_array){&instances->tint.x, count, 3, stride, FOUR_PLACES, .is_per_vertex = true});
}

static void write_instancer(usd_layer *l, uint32_t index, const char *parent)
{
    usd_text *t = &l->text;
    const scene_node *node = &l->scene->nodes[index];
    const char *name = l->names.nodes[index];
    usd_line(t, "def PointInstancer \"%s\"", name);
    usd_open(t, "{");
    usd_line(t, "rel prototypes = [<%s/%s/Prototypes/%s>]", parent, name, name);
    usd_write_instances(l, node);
    usd_line(t, "def Scope \"Prototypes\"");
    usd_open(t, "{");
    usd_write_mesh(l, index, NULL);
    usd_close(t, "}");
    usd_close(t, "}");
}

void usd_write_node(usd_layer *l, uint32_t index, const char *parent)
{
    if (l->scene->nodes[index].instance_count) {
        write_instancer(l, index, parent);
    } else {
        usd_write_mesh(l, index, l->scene->nodes[index].mesh.joints ? l->skeleton : NULL);
    }
}
