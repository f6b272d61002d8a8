/* Hosts from GLB, glTF, OBJ, STL and PLY. JSON is written here with ' for ". */
#include "base/writer.h"
#include "geometry/surface/host.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

/* A unit square in z = 0, and what the accessors below make of it. */
static const struct {
    float interleaved[4][4];
    uint16_t indices[6], sparse_place[2];
    float moves[2][3];
    int16_t quantized[3][4];
    uint8_t joints[4][4], weights[4][4];
    float stretch[4][3], inverse_binds[2][16];
} buffer = {{{0, 0, 0, NAN}, {1, 0, 0, NAN}, {0, 1, 0, NAN}, {1, 1, 0, NAN}},
            {0, 1, 2, 2, 1, 3},
            {3, 0},
            {{1, 4, 0}, {10, 0, 0}},
            {{0, 0, 0, 0}, {INT16_MAX, 0, 0, 0}, {0, INT16_MIN, 0, 0}},
            {{0}, {0}, {1}, {0, 1}},
            {{255}, {255}, {250}, {64, 64}}, /* the last two do not sum to 1 */
            {{0}, {0}, {0, 1, 0}, {0, 1, 0}},
            {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
             {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}}};

static const char square_gltf[] =
    "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
    "'images':[{'uri':'missing.png'}],'buffers':[{'uri':'a%20b+c.bin','byteLength':336}],"
    "'bufferViews':[{'buffer':0,'byteLength':64,'byteStride':16},"
    "{'buffer':0,'byteOffset':64,'byteLength':40},"
    "{'buffer':0,'byteOffset':104,'byteLength':24,'byteStride':8},"
    "{'buffer':0,'byteOffset':128,'byteLength':208}],'accessors':["
    "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
    "{'bufferView':1,'componentType':5123,'count':6,'type':'SCALAR'},"
    "{'bufferView':1,'byteOffset':16,'componentType':5126,'count':2,'type':'VEC3'},"
    "{'bufferView':2,'componentType':5122,'normalized':true,'count':3,'type':'VEC3'},"
    "{'componentType':5126,'count':2000000000,'type':'VEC3'},"
    "{'bufferView':3,'componentType':5121,'count':4,'type':'VEC4'},"
    "{'bufferView':3,'byteOffset':16,'componentType':5121,'normalized':true,'count':4,'type':'VEC4'"
    "},"
    "{'bufferView':3,'byteOffset':32,'componentType':5126,'count':4,'type':'VEC3'},"
    "{'bufferView':3,'byteOffset':80,'componentType':5126,'count':2,'type':'MAT4'}]}";

/* A tetrahedron with three edges of length 2 along the axes. */
static const char draco_gltf[] =
    "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_draco_mesh_compression'],"
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,"
    "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}}]}],"
    "'accessors':[{'componentType':5126,'count':4,'type':'VEC3'},"
    "{'componentType':5123,'count':12,'type':'SCALAR'}],"
    "'bufferViews':[{'byteLength':76,'buffer':0}],'buffers':[{'byteLength':76,'uri':"
    "'data:application/octet-stream;base64,RFJBQ08CAgEBAAAABAQAAwAAAS8BARAB/wAAAQAJAwAAAgEBAQADAwEQ"
    "ATADAFCCJJEEAAAAAP8AAAAAAAAAAAAAAAAAAAAAAABACA=='}]}";

#define NODE "{'mesh':0}"
#define PRIMITIVE "{'POSITION':0},'indices':1"
#define INSTANCES(accessor)                                                                        \
    "{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"                           \
    "{'attributes':{'TRANSLATION':" #accessor "}}}}"
#define TRIANGLE "v 0 0 0\nv 2 0 0\nv 0 1.5 0\n"

typedef struct loaded {
    midori_host *host;
    midori_error error;
} loaded;

static bool read_buffer(void *user, const char *path, const uint8_t **data, size_t *size,
                        const char **reason)
{
    (void)user;
    *data = (const uint8_t *)&buffer;
    *size = sizeof buffer;
    *reason = "no such file";
    return strcmp(path, "a b+c.bin") == 0;
}

static loaded load_named(const char *name, const void *data, size_t size)
{
    midori_host_options options = midori_default_host_options();
    options.name = name;
    options.read_file = read_buffer;
    loaded result = {0};
    result.host = midori_host_load(data, size, &options, &result.error);
    return result;
}

static loaded load_text(const char *text)
{
    return load_named(NULL, text, strlen(text));
}

/* The JSON, with the first `old` replaced. */
static writer edit(const char *json, const char *old, const char *replacement)
{
    const char *at = strstr(json, old);
    assert_non_null(at);
    writer w = {0};
    writer_format(&w, "%.*s%s%s", (int)(at - json), json, replacement, at + strlen(old));
    for (size_t i = 0; i < w.size; i++) w.data[i] = w.data[i] == '\'' ? '"' : w.data[i];
    return w;
}

static loaded load_edited(const char *json, const char *old, const char *replacement)
{
    writer w = edit(json, old, replacement);
    loaded result = load_named(NULL, w.data, w.size);
    writer_free(&w);
    return result;
}

static loaded square_with(const char *old, const char *replacement)
{
    return load_edited(square_gltf, old, replacement);
}

static void expect_mesh(loaded result, uint32_t triangles, float area, vec3 max)
{
    assert_string_equal(result.error.message, "");
    assert_int_equal(result.host->info.triangle_count, triangles);
    assert_float_equal(result.host->info.area, area, 1e-4f);
    assert_float_equal(v3_distance(result.host->surface.bounds.max, max), 0.0f, 1e-5f);
    midori_host_destroy(result.host);
}

static void expect_fault(loaded result, midori_error_kind kind, const char *words)
{
    if (!strstr(result.error.message, words))
        fail_msg("'%s' lacks '%s'", result.error.message, words);
    assert_null(result.host);
    assert_int_equal(result.error.kind, kind);
}

static void expect_invalid(loaded result, const char *words)
{
    expect_fault(result, MIDORI_ERROR_INVALID, words);
}

static void expect_facing_z(loaded result)
{
    surface_hit hit;
    for (int i = 0; i < 2; i++) {
        vec3 corner = i ? result.host->surface.bounds.min : result.host->surface.bounds.max;
        assert_true(surface_nearest(&result.host->surface, corner, 9.0f, &hit));
        assert_true(hit.normal.z == 1.0f);
    }
    midori_host_destroy(result.host);
}

static void every_kind_of_primitive_and_accessor_is_read(void **state)
{
    (void)state;
    expect_mesh(square_with("", ""), 2, 1, v3(1, 1, 0));
    expect_mesh(square_with("", "\xEF\xBB\xBF\r\n"), 2, 1, v3(1, 1, 0));
    expect_mesh(square_with("'indices':1", "'indices':1.0"), 2, 1, v3(1, 1, 0));
    expect_mesh(square_with("'indices':1", "'mode':4"), 1, 0.5f, v3(1, 1, 0));
    expect_mesh(square_with("'indices':1", "'mode':5"), 2, 1, v3(1, 1, 0));
    expect_facing_z(square_with("'indices':1", "'mode':5"));
    expect_mesh(square_with("'indices':1", "'mode':6"), 2, 1, v3(1, 1, 0));
    expect_mesh(square_with(PRIMITIVE, "{'POSITION':3}"), 1, 0.5f, v3(1, 0, 0));
    expect_mesh(square_with("'count':4", "'count':4,'sparse':{'count':1,'indices':{'bufferView':1,"
                                         "'byteOffset':12,'componentType':5123},"
                                         "'values':{'bufferView':1,'byteOffset':16}}"),
                2, 2.5f, v3(1, 4, 0));
    expect_mesh(load_edited(draco_gltf, "", ""), 4, 9.4641f, v3(2, 2, 2));
}

static void the_default_scene_is_placed_in_the_world(void **state)
{
    (void)state;
    expect_mesh(square_with(NODE, "{'children':[1],'rotation':[0,0,0.7071,0.7071]},"
                                  "{'mesh':0,'translation':[5,0,0],'scale':[2,3,1]}"),
                2, 6, v3(0, 7, 0));
    expect_mesh(square_with(NODE, "{'mesh':0,'matrix':[2,0,0,0,0,1,0,0,0,0,1,0,1,2,3,1]}"), 2, 2,
                v3(3, 3, 3));
    expect_facing_z(square_with(NODE, "{'mesh':0,'scale':[-1,1,1]}"));
    expect_mesh(square_with(NODE, INSTANCES(2)), 4, 8, v3(22, 10, 0));
    expect_mesh(square_with("0,'scenes':[{'nodes':[0]}],'nodes':[",
                            "1,'scenes':[{'nodes':[0]},{'nodes':[1]}],"
                            "'nodes':[{'mesh':0,'scale':[9,9,9]},"),
                2, 1, v3(1, 1, 0));
    expect_mesh(square_with(NODE, "{'children':[1,2]},{'mesh':0,'extensions':{'MSFT_lod':"
                                  "{'ids':[2,3]}}}," NODE "," NODE),
                2, 1, v3(1, 1, 0));
}

/* The square's nodes and mesh, replaced. `extra` goes into the mesh after its primitives. */
static loaded scene_of(const char *nodes, const char *primitive, const char *extra)
{
    writer scene = {0};
    writer_format(&scene, "%s,'meshes':[{'primitives':[{'indices':1,'attributes':%s}]%s}]%c", nodes,
                  primitive, extra, 0);
    loaded result = square_with("'scene':0,'scenes':[{'nodes':[0]}],'nodes':[" NODE "],"
                                "'meshes':[{'primitives':[{'attributes':" PRIMITIVE "}]}]",
                                (const char *)scene.data);
    writer_free(&scene);
    return result;
}

#define MORPHED "{'POSITION':0},'targets':[{'NORMAL':7},{'POSITION':7},{'POSITION':7}]"

static void default_morph_weights_are_applied(void **state)
{
    (void)state;
    expect_mesh(scene_of("'nodes':[" NODE "]", MORPHED, ""), 2, 1, v3(1, 1, 0));
    expect_mesh(scene_of("'nodes':[" NODE "]", MORPHED, ",'weights':[1,2,-0.5]"), 2, 2.5f,
                v3(1, 2.5f, 0));
    expect_mesh(
        scene_of("'nodes':[" NODE ",{'mesh':0,'weights':[0,4,0]}]", MORPHED, ",'weights':[0,1,0]"),
        4, 2 + 5, v3(1, 5, 0));
    expect_invalid(scene_of("'nodes':[" NODE "]", "{'POSITION':0},'targets':[{'POSITION':2}]",
                            ",'weights':[1]"),
                   "a morph target or its skin has 2");
}

/* The square's foot follows the first joint, a top corner the second, and the other both. */
#define SKINNED "{'POSITION':0,'JOINTS_0':5,'WEIGHTS_0':6}"
#define SKELETON(skin)                                                                             \
    "'skins':[" skin "],'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'skin':0,'scale':[9,9,9]},"    \
    "{'scale':[2,2,2],'children':[2]},{'translation':[0,3,0]}]"
#define BOUND "{'joints':[1,2],'inverseBindMatrices':8}"

static void a_skin_is_posed_by_its_joints(void **state)
{
    (void)state;
    expect_mesh(scene_of(SKELETON(BOUND), SKINNED, ""), 2, 10, v3(2, 6, 0));
    expect_mesh(scene_of(SKELETON("{'joints':[1,2]}"), SKINNED, ""), 2, 13, v3(2, 8, 0));
    expect_mesh(scene_of(SKELETON(BOUND), SKINNED ",'targets':[{'POSITION':7}]", ",'weights':[1]"),
                2, 14, v3(2, 8, 0));
    expect_mesh(scene_of(SKELETON(BOUND),
                         "{'POSITION':0,'JOINTS_0':5,'WEIGHTS_0':6,'JOINTS_1':5,'WEIGHTS_1':6}",
                         ""),
                2, 10, v3(2, 6, 0));
    expect_mesh(scene_of(SKELETON(BOUND), "{'POSITION':0}", ""), 2, 81, v3(9, 9, 0));
    expect_invalid(scene_of(SKELETON("{'joints':[1]}"), SKINNED, ""), "its skin has 1");
    expect_invalid(scene_of(SKELETON("{'joints':[1,7]}"), SKINNED, ""), "node 7 is out of range");
}

/* A unit square and one three times as wide, as glTF nodes and as OBJ objects and groups. */
static void expect_pair(const char *small, const char *large, bool keeps_small, bool keeps_large)
{
    uint32_t count = keeps_small + keeps_large;
    float area = (keeps_small ? 1.0f : 0.0f) + (keeps_large ? 9.0f : 0.0f);
    vec3 max = keeps_large ? v3(3, 3, 0) : v3(1, 1, 0);
    char text[512];
    (void)snprintf(text, sizeof text,
                   "'nodes':[{'name':'%s','mesh':0},{'name':'%s','mesh':0,'scale':[3,3,3]}]", small,
                   large);
    loaded result = scene_of(text, "{'POSITION':0}", "");
    if (result.host->info.area != area) fail_msg("%s and %s", small, large);
    expect_mesh(result, 2 * count, area, max);
    for (const char *keyword = "og"; *keyword; keyword++) {
        (void)snprintf(text, sizeof text,
                       "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\n"
                       "%c %s\nf 1 2 3 4\n%c %s\n%sf 1 5 6 7\n",
                       *keyword, small, *keyword, large, *keyword == 'o' ? "g stone\n" : "");
        expect_mesh(load_text(text), 2 * count, area, max);
    }
}

static void colliders_and_coarser_levels_are_no_surface(void **state)
{
    (void)state;
    static const char *const hidden[] = {"UCX_Wall_00",
                                         "UBX_Wall",
                                         "UCP_Wall",
                                         "usp_wall",
                                         "castle:UCX_Wall",
                                         "Wall-colonly",
                                         "Wall_convcolonly.001",
                                         "Wall-colonly_Cube.002",
                                         "Wall$occonly",
                                         "Wall-navmesh",
                                         "Wall-noimp",
                                         "WallCollider",
                                         "Wall_Collision2",
                                         "Wall_phys",
                                         "$physics_proxy",
                                         "Wall_LOD1",
                                         "wall.lod2.001",
                                         "WallLOD_3"};
    static const char *const drawn[] = {"Wall-col", "Wall-convcol",     "Column",
                                        "Cusp_1",   "Wall_NoCollision", "Physics_Hall",
                                        "Lodge2",   "Tower_LOD1",       "Wall_LOD0"};
    for (size_t i = 0; i < COUNT_OF(hidden); i++) expect_pair("Wall", hidden[i], true, false);
    for (size_t i = 0; i < COUNT_OF(drawn); i++) expect_pair("Wall", drawn[i], true, true);
    expect_pair("Wall_LOD10", "Wall_LOD2", false, true);
    expect_pair("UCX_A", "UCX_B", true, true);

    expect_mesh(scene_of("'nodes':[" NODE ",{'name':'Colliders','children':[2]}," NODE "]",
                         "{'POSITION':0}", ""),
                2, 1, v3(1, 1, 0));
    expect_mesh(
        scene_of("'nodes':[{'name':'A_LOD0','mesh':0,'children':[1]},{'name':'A_LOD1','mesh':0}]",
                 "{'POSITION':0}", ""),
        2, 1, v3(1, 1, 0));
    /* Another copy, which has only a coarse level, is no sibling. */
    expect_mesh(
        scene_of("'nodes':[{'name':'A_LOD0','mesh':0},{'children':[2]},{'name':'A_LOD1','mesh':0}]",
                 "{'POSITION':0}", ""),
        4, 2, v3(1, 1, 0));
    expect_mesh(scene_of("'nodes':[" NODE
                         ",{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}]",
                         "{'POSITION':0}", ""),
                2, 1, v3(1, 1, 0));
}

static void a_far_node_keeps_its_shape(void **state)
{
    (void)state;
    loaded far = square_with(
        NODE, "{'mesh':0,'scale':[0.3,0.1,1],'translation':[500000.05,120,-5400000.125]}");
    const double *origin = far.host->info.origin;
    assert_true(origin[0] == 500000 && origin[1] == 120 && origin[2] == -5400000);
    expect_mesh(far, 2, 0.03f, v3(0.35f, 0.1f, -0.125f));
    expect_mesh(square_with(NODE, "{'mesh':0,'translation':[900,0,0]}"), 2, 1, v3(901, 1, 0));
}

static void a_glb_loads_and_is_truncated_at_any_shorter_length(void **state)
{
    (void)state;
    writer json = edit(square_gltf, "'uri':'a%20b+c.bin',", ""), glb = {0};
    while (json.size % 4) writer_text(&json, " ");
    const uint32_t json_size = (uint32_t)json.size, bin_size = sizeof buffer;
    writer_text(&glb, "glTF");
    writer_bytes(&glb, (uint32_t[]){2, 28 + json_size + bin_size, json_size}, 12);
    writer_text(&glb, "JSON");
    writer_bytes(&glb, json.data, json.size);
    writer_bytes(&glb, &bin_size, 4);
    writer_bytes(&glb, "BIN", 4);
    writer_bytes(&glb, &buffer, bin_size);

    loaded whole = load_named("models/old.wall.obj", glb.data, glb.size);
    assert_string_equal(whole.host->name, "old.wall");
    expect_mesh(whole, 2, 1, v3(1, 1, 0));
    for (size_t size = 4; size < glb.size; size++) {
        expect_fault(load_named(NULL, glb.data, size), MIDORI_ERROR_SYNTAX, "truncated");
    }
    for (size_t size = 1; size + 4 < json.size; size++) {
        expect_fault(load_named(NULL, json.data, size), MIDORI_ERROR_SYNTAX, "truncated");
    }
    writer_free(&json);
    writer_free(&glb);
}

static void faults_in_gltf_are_named(void **state)
{
    (void)state;
    expect_invalid(square_with("'count':4", "'count':3"), "index 3 in mesh 0 is out of range");
    expect_invalid(square_with("'count':4", "'count':5"), "accessor 0 runs past the end");
    expect_invalid(square_with("'count':4", "'count':4,'byteOffset':4"), "not finite");
    expect_invalid(square_with("'count':4", "'count':-4"), "'count' must be a whole number");
    expect_invalid(square_with("'byteLength':64", "'byteLength':640"), "buffer view 0 runs past");
    expect_invalid(square_with("'byteLength':336", "'byteLength':340"), "truncated");
    expect_invalid(square_with("'POSITION':0", "'POSITION':9"), "accessor 9 is out of range");
    expect_invalid(square_with("'indices':1", "'mode':1"), "no triangles");
    expect_invalid(square_with(NODE, "{'children':[1]},{'children':[0]}"), "cycle");
    expect_invalid(square_with(NODE, "{'mesh':0,'scale':[1,2]}"), "'scale' must be 3");
    expect_invalid(square_with(NODE, "{'mesh':0,'scale':[1e300,1,1]}"), "not finite");
    expect_invalid(square_with(NODE, INSTANCES(4)), "counting every instance");
    expect_invalid(square_with("'POSITION':0", "'POSITION':4"), "use a simpler mesh");
    expect_invalid(square_with("2.0", "1.0"), "glTF version 1.0");
    expect_invalid(square_with("{", "{'extensionsRequired':['EXT_meshopt_compression'],"),
                   "gltfpack");
    expect_invalid(square_with("{", "{'extensionsRequired':['EXT_shapes'],"), "'EXT_shapes'");
    expect_fault(square_with("a%20b+c", "d"), MIDORI_ERROR_IO, "'d.bin': no such file");
    expect_fault(square_with("'scene':0", "'scene':,"), MIDORI_ERROR_SYNTAX, "not valid JSON");
    expect_invalid(load_edited(draco_gltf, "76,'buffer'", "40,'buffer'"), "Draco data");
    expect_invalid(load_edited(draco_gltf, "0}}}}", "7}}}}"), "lacks positions");
    expect_invalid(load_edited(draco_gltf, "BAAAABAQAAwAAAS8", ""), "data URI");

    static char deep[100000] = "{\"extras\":";
    memset(deep + strlen(deep), '[', sizeof deep - strlen(deep) - 1);
    expect_fault(load_text(deep), MIDORI_ERROR_SYNTAX, "nested");
}

static void obj_is_read_however_it_was_saved(void **state)
{
    (void)state;
    const char *const texts[] = {
        TRIANGLE "f 1 2 3",
        TRIANGLE "vt 0 0\nvn 0 0 1\nf -3/1/1 -2//1 -1/1 # a remark\nv 9 9 9\n",
        "\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv 0 1.5 0\r\nf 1 2 3\r\n",
        "mtllib C:\\\rv\t0 0 0 1 1 1\r  v +2. -.0 0\rv 0 15E-1 0\rf 1 \\\r2 3\r",
        ("f 1 2 3\n" TRIANGLE),
        "v 0 0 0 nan nan nan\nv 2 0 0 -nan(ind) inf NaN\nv 0 1.5 0\nvn nan nan nan\nf 1 2 3",
        "# \x8D\xF7\no Caf\xE9\n" TRIANGLE "usemtl \xFF\nf 1 2 3",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        expect_mesh(load_text(texts[i]), 1, 1.5f, v3(2, 1.5f, 0));
    }
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t wide[128] = {big_endian ? 0xFE : 0xFF, big_endian ? 0xFF : 0xFE};
        size_t size = 2;
        for (const char *c = texts[0]; *c; c++, size += 2) wide[size + big_endian] = (uint8_t)*c;
        expect_mesh(load_named(NULL, wide, size), 1, 1.5f, v3(2, 1.5f, 0));
        expect_fault(load_named(NULL, wide + 2, size - 2), MIDORI_ERROR_SYNTAX, "save it as UTF-8");
    }
}

static void concave_faces_keep_their_shape(void **state)
{
    (void)state;
    expect_mesh(load_text("v -1 0 0\nv 0 9 0\nv 1 0 0\nv 0 10 0\nf 1 2 3 4"), 2, 1, v3(1, 10, 0));
    /* A wall with a doorway, in both windings. */
    const char *wall = "v 0 0 0\nv 0 0 1\nv 0 2 1\nv 0 2 2\nv 0 0 2\nv 0 0 3\nv 0 3 3\nv 0 3 0\nF";
    expect_mesh(load_edited(wall, "F", "f 1 2 3 4 5 6 7 8"), 6, 7, v3(0, 3, 3));
    expect_mesh(load_edited(wall, "F", "f 4 3 2 1 8 7 6 5"), 6, 7, v3(0, 3, 3));
}

static void faults_in_obj_are_named_with_their_line(void **state)
{
    (void)state;
    const struct {
        const char *line, *words;
        midori_error_kind kind;
    } faults[] = {
        {"f 1 2 4", "index 4 is out of range", MIDORI_ERROR_INVALID},
        {"f 0 1 2", "index 0 is out of range", MIDORI_ERROR_INVALID},
        {"f -4 1 2", "index -4 is out of range", MIDORI_ERROR_INVALID},
        {"f 1 2 4294967299", "out of range", MIDORI_ERROR_INVALID},
        {"v 1e99 0 0", "not finite", MIDORI_ERROR_INVALID},
        {"v nan 0 0", "not finite: it has 'nan'", MIDORI_ERROR_INVALID},
        {"v 1,5 0 0", "'1,5' has a comma", MIDORI_ERROR_SYNTAX},
        {"v 1 0 0 v 2 0 0", "'v' is not", MIDORI_ERROR_SYNTAX},
        {"v 1 2", "truncated", MIDORI_ERROR_SYNTAX},
        {"f 1 2", "truncated", MIDORI_ERROR_SYNTAX},
        {"f 1 2 x", "not a vertex index", MIDORI_ERROR_SYNTAX},
        {"V 1 2 3", "not an OBJ statement", MIDORI_ERROR_SYNTAX},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        loaded result = load_edited(TRIANGLE "F", "F", faults[i].line);
        expect_fault(result, faults[i].kind, faults[i].words);
        assert_int_equal(result.error.line, 4);
    }
    expect_invalid(load_text(TRIANGLE "l 1 2 3"), "no triangles");
}

/* Upright where +Z is up, 2 m wide and 1.5 m high. */
static const float upright[3][3] = {{0, 0, 0}, {2, 0, 0}, {0, 0, 1.5f}};

static void write_number(writer *w, const void *number, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        writer_bytes(w, (const char *)number + (big_endian ? size - 1 - i : i), 1);
}

#define FACET                                                                                      \
    "facet normal nan nan nan\nouter loop\nvertex 0 0 0\nvertex 2e0 0 0\nvertex 0 0 "              \
    "1.5\nendloop\nendfacet\n"

static void stl_is_read_however_it_was_saved(void **state)
{
    (void)state;
    const char *const texts[] = {"solid Caf\xE9\n" FACET "endsolid Caf\xE9",
                                 "solid wall\n" FACET "endsolid\nsolid UCX_wall\n" FACET "endsolid",
                                 ("\r\n SOLID\r\nFACET NORMAL 0 1 0 OUTER LOOP VERTEX 0 0 0 VERTEX "
                                  "2 0 0 VERTEX 0 0 1.5 ENDLOOP ENDFACET\r\n")};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect_mesh(load_text(texts[i]), 1, 1.5f, v3(2, 1.5f, 0));
    expect_fault(load_text("solid\n" FACET "facet\nouter loop\nvertex 0 0 0\n"),
                 MIDORI_ERROR_SYNTAX, "truncated");
    expect_fault(load_text("solid\nvertex 0,5 0 0\n"), MIDORI_ERROR_SYNTAX, "comma");

    for (int big_endian = 0; big_endian < 2; big_endian++) {
        writer w = {0};
        writer_format(&w, "%-80s", "solid, as some binary files also start");
        write_number(&w, &(uint32_t){1}, 4, big_endian);
        writer_bytes(&w, upright[0], sizeof upright[0]);
        for (int i = 0; i < 9; i++) write_number(&w, &upright[i / 3][i % 3], 4, big_endian);
        writer_bytes(&w, "\0\0\n", 3);
        expect_mesh(load_named(NULL, w.data, w.size - 1), 1, 1.5f, v3(2, 1.5f, 0));
        if (!big_endian) expect_mesh(load_named(NULL, w.data, w.size), 1, 1.5f, v3(2, 1.5f, 0));
        expect_fault(load_named(NULL, w.data, w.size - 9), MIDORI_ERROR_SYNTAX, "truncated");
        writer_free(&w);
    }
}

#define PLY_VERTICES                                                                               \
    "ply\r\nformat ascii 1.0\r\ncomment Caf\xE9\nelement vertex 5\nproperty float x\n"             \
    "property float32 y\nproperty double z\nproperty float nx\n"
#define PLY_VALUES "end_header\n0 0 0 nan\n2 0 0 0\n0 0 1.5 0\n2 0 1.5 0\n4 0 0 0\n"
#define PLY_FACES                                                                                  \
    "element face 2\nproperty list uchar int vertex_index\nproperty list uchar float texcoord\n"

static void ply_is_read_however_it_was_saved(void **state)
{
    (void)state;
    expect_mesh(load_text(PLY_VERTICES PLY_FACES PLY_VALUES "4 0 1 3 2 0\n3 1 4 3 2 0.5 0.5"), 3,
                4.5f, v3(4, 1.5f, 0));
    expect_mesh(load_text(PLY_VERTICES
                          "element tristrips 1\nproperty list int int vertex_indices\n" PLY_VALUES
                          "8 0 1 2 3 -1 1 4 3"),
                3, 4.5f, v3(4, 1.5f, 0));
    expect_invalid(load_text(PLY_VERTICES PLY_FACES PLY_VALUES "3 0 1 5 0\n"),
                   "there are 5 vertices");
    expect_fault(load_text(PLY_VERTICES "proper float ny\n"), MIDORI_ERROR_SYNTAX,
                 "'proper' is not");
    expect_invalid(load_text(PLY_VERTICES PLY_VALUES), "cloud of points");
    expect_invalid(load_text("ply\nelement vertex 900000000\n"), "simpler mesh");

    for (int big_endian = 0; big_endian < 2; big_endian++) {
        writer w = {0};
        writer_format(&w,
                      "ply\nformat binary_%s_endian 1.0\nelement face 1\nproperty list uint8 "
                      "ushort vertex_indices\n"
                      "element vertex 3\nproperty uchar red\nproperty double z\nproperty short "
                      "x\nproperty float y\n"
                      "end_header\n\3",
                      big_endian ? "big" : "little");
        for (uint16_t i = 0; i < 3; i++) write_number(&w, &i, 2, big_endian);
        for (int i = 0; i < 3; i++) {
            writer_text(&w, "\n");
            write_number(&w, &(double){upright[i][2]}, 8, big_endian);
            write_number(&w, &(int16_t){(int16_t)upright[i][0]}, 2, big_endian);
            write_number(&w, &upright[i][1], 4, big_endian);
        }
        expect_mesh(load_named(NULL, w.data, w.size), 1, 1.5f, v3(2, 1.5f, 0));
        for (size_t size = 3; size < w.size; size++) {
            loaded cut = load_named(NULL, w.data, size);
            assert_true(!cut.host && cut.error.kind == MIDORI_ERROR_SYNTAX);
        }
        writer_free(&w);
    }
}

static void other_formats_are_named_with_a_way_to_convert_them(void **state)
{
    (void)state;
    expect_invalid(load_text("Kaydara FBX Binary  "), "an FBX file, which cannot be read; convert");
    expect_invalid(load_text("; FBX 7.4.0 project file"), "an FBX file");
    expect_invalid(load_text("BLENDER-v300"), "a Blender file");
    expect_invalid(load_text("#usda 1.0"), "a USD file");
    expect_invalid(load_named("wall.DAE", "<?xml", 5), "a COLLADA file");
    expect_fault(load_named(NULL, "\x89PNG\0", 5), MIDORI_ERROR_SYNTAX, "not a GLB, glTF, OBJ");
    expect_fault(load_named(NULL, NULL, 0), MIDORI_ERROR_SYNTAX, "empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_primitive_and_accessor_is_read),
        cmocka_unit_test(the_default_scene_is_placed_in_the_world),
        cmocka_unit_test(default_morph_weights_are_applied),
        cmocka_unit_test(a_skin_is_posed_by_its_joints),
        cmocka_unit_test(colliders_and_coarser_levels_are_no_surface),
        cmocka_unit_test(a_far_node_keeps_its_shape),
        cmocka_unit_test(a_glb_loads_and_is_truncated_at_any_shorter_length),
        cmocka_unit_test(faults_in_gltf_are_named),
        cmocka_unit_test(obj_is_read_however_it_was_saved),
        cmocka_unit_test(concave_faces_keep_their_shape),
        cmocka_unit_test(faults_in_obj_are_named_with_their_line),
        cmocka_unit_test(stl_is_read_however_it_was_saved),
        cmocka_unit_test(ply_is_read_however_it_was_saved),
        cmocka_unit_test(other_formats_are_named_with_a_way_to_convert_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
