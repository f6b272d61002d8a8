// A glTF scene, flattened into triangles in world space.
#include "adapters/gltf_model.h"

#include <array>
#include <numeric>

namespace mesh_reader
{
namespace
{

using tinygltf::Model;
using tinygltf::Node;

// Three axes, then the origin.
using transform = std::array<std::array<double, 3>, 4>;
constexpr transform IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

// `w` is 1 for a point and 0 for a direction.
std::array<double, 3> carry(const transform &t, const std::array<double, 3> &p, double w)
{
    std::array<double, 3> out{};
    for (int i = 0; i < 3; i++)
        out[i] = t[0][i] * p[0] + t[1][i] * p[1] + t[2][i] * p[2] + t[3][i] * w;
    return out;
}

transform combine(const transform &parent, const transform &child)
{
    return {carry(parent, child[0], 0), carry(parent, child[1], 0), carry(parent, child[2], 0),
            carry(parent, child[3], 1)};
}

bool mirrors(const transform &t)
{
    return t[0][0] * (t[1][1] * t[2][2] - t[1][2] * t[2][1]) +
               t[0][1] * (t[1][2] * t[2][0] - t[1][0] * t[2][2]) +
               t[0][2] * (t[1][0] * t[2][1] - t[1][1] * t[2][0]) <
           0;
}

// From entry `i` of each list that is not empty.
template <typename T>
transform compose(const std::vector<T> &translations, const std::vector<T> &rotations,
                  const std::vector<T> &scales, size_t i)
{
    transform t = IDENTITY;
    if (!rotations.empty()) {
        const T *q = &rotations[4 * i];
        const double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
        const double s = norm == 0 ? 0 : 2 / norm;
        t[0] = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
        t[1] = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
        t[2] = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (!translations.empty()) t[3][axis] = translations[3 * i + axis];
        if (scales.empty()) continue;
        for (double &part : t[axis]) part *= scales[3 * i + axis];
    }
    return t;
}

transform local_transform(const Node &node)
{
    const std::vector<double> &m = node.matrix;
    if (m.empty()) return compose(node.translation, node.rotation, node.scale, 0);
    return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}}};
}

const tinygltf::Value &extension_field(const Node &node, const char *extension, const char *key)
{
    static const tinygltf::Value none;
    const auto found = node.extensions.find(extension);
    return found == node.extensions.end() ? none : field(found->second, key);
}

std::vector<bool> coarser_levels(const Model &model)
{
    std::vector<bool> is_coarser(model.nodes.size());
    for (const Node &node : model.nodes) {
        const tinygltf::Value &ids = extension_field(node, LOD, "ids");
        for (int i = 0; i < static_cast<int>(ids.ArrayLen()); i++) {
            const int id = ids.Get(i).GetNumberAsInt();
            if (&item(model.nodes, id, "node") != &node) is_coarser[id] = true;
        }
    }
    return is_coarser;
}

// A file without scenes is taken whole.
std::vector<int> roots_of(const Model &model)
{
    if (!model.scenes.empty()) {
        return item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
    }
    std::vector<bool> is_child(model.nodes.size());
    for (const Node &node : model.nodes) {
        for (const int child : node.children) {
            item(model.nodes, child, "node");
            is_child[child] = true;
        }
    }
    std::vector<int> roots;
    for (size_t i = 0; i < is_child.size(); i++) {
        if (!is_child[i]) roots.push_back(static_cast<int>(i));
    }
    return roots;
}

struct placed_node {
    int index;
    transform world;
};

// Parents first.
std::vector<placed_node> scene_nodes(const Model &model)
{
    const std::vector<bool> is_coarser = coarser_levels(model);
    std::vector<bool> seen(model.nodes.size());
    std::vector<placed_node> placed;
    auto place = [&](int index, const transform &parent) {
        const Node &node = item(model.nodes, index, "node");
        if (seen[index]) {
            refuse(MIDORI_ERROR_INVALID,
                   "node %d is reached twice: the nodes form a cycle, or it has two parents",
                   index);
        }
        seen[index] = true;
        if (!is_coarser[index]) placed.push_back({index, combine(parent, local_transform(node))});
    };
    for (const int root : roots_of(model)) place(root, IDENTITY);
    for (size_t next = 0; next < placed.size();) {
        const placed_node parent = placed[next++];
        for (const int child : model.nodes[parent.index].children) place(child, parent.world);
    }
    return placed;
}

std::vector<uint32_t> as_triangles(std::vector<uint32_t> corners, int mode)
{
    if (mode == TINYGLTF_MODE_TRIANGLES) {
        corners.resize(corners.size() / 3 * 3);
        return corners;
    }
    std::vector<uint32_t> list;
    for (size_t i = 0; i + 2 < corners.size(); i++) {
        const bool is_fan = mode == TINYGLTF_MODE_TRIANGLE_FAN;
        const size_t odd = is_fan ? 0 : i % 2;
        list.insert(list.end(),
                    {corners[is_fan ? 0 : i], corners[i + 1 + odd], corners[i + 2 - odd]});
    }
    return list;
}

struct mesh_builder {
    const Model &model;
    int index;
    triangles mesh;
    std::map<int, size_t> first_vertices; // by accessor, which primitives often share

    size_t add_positions(const std::vector<float> &positions)
    {
        if (!std::all_of(positions.begin(), positions.end(),
                         [](float x) { return std::isfinite(x); })) {
            refuse(MIDORI_ERROR_INVALID, "mesh %d has a position that is not finite", index);
        }
        const size_t first = mesh.vertex_count();
        check_size(first + positions.size() / 3, 0);
        mesh.positions.insert(mesh.positions.end(), positions.begin(), positions.end());
        return first;
    }

    void add_triangles(const std::vector<uint32_t> &corners, size_t first_vertex, size_t count)
    {
        check_size(0, (mesh.indices.size() + corners.size()) / 3);
        for (const uint32_t corner : corners) {
            if (corner >= count) {
                refuse(MIDORI_ERROR_INVALID,
                       "index %u in mesh %d is out of range: there are %zu vertices", corner, index,
                       count);
            }
            mesh.indices.push_back(static_cast<uint32_t>(first_vertex + corner));
        }
    }

    void add(const tinygltf::Primitive &primitive)
    {
        if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
            refuse(MIDORI_ERROR_INVALID, "mesh %d has the unknown mode %d", index, primitive.mode);
        }
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.count("POSITION")) {
            return;
        }
        if (primitive.extensions.count(DRACO)) {
            const triangles part = decode_draco(model, primitive);
            add_triangles(part.indices, add_positions(part.positions), part.vertex_count());
            return;
        }
        const int accessor = primitive.attributes.at("POSITION");
        if (!first_vertices.count(accessor)) {
            first_vertices[accessor] =
                add_positions(read_floats(model, accessor, TINYGLTF_TYPE_VEC3));
        }
        const size_t count = model.accessors[accessor].count;
        std::vector<uint32_t> corners;
        if (primitive.indices >= 0) {
            corners = read_indices(model, primitive.indices);
        } else {
            corners.resize(count);
            std::iota(corners.begin(), corners.end(), 0);
        }
        add_triangles(as_triangles(std::move(corners), primitive.mode), first_vertices[accessor],
                      count);
    }
};

triangles read_mesh(const Model &model, int index)
{
    mesh_builder builder{model, index, {}, {}};
    for (const auto &primitive : item(model.meshes, index, "mesh").primitives)
        builder.add(primitive);
    return std::move(builder.mesh);
}

int instance_accessor(const Node &node, const char *attribute)
{
    return reference(extension_field(node, INSTANCING, "attributes"), attribute);
}

uint64_t instance_count(const Model &model, const Node &node)
{
    uint64_t count = 0;
    for (const char *attribute : {"TRANSLATION", "ROTATION", "SCALE"}) {
        const int accessor = instance_accessor(node, attribute);
        if (accessor < 0) continue;
        const uint64_t own = item(model.accessors, accessor, "accessor").count;
        if (own == 0 || (count && own != count)) {
            refuse(MIDORI_ERROR_INVALID, "accessor %d has the wrong number of instances", accessor);
        }
        count = own;
    }
    return count ? count : 1;
}

void add_instance(triangles &scene, const triangles &mesh, const transform &world)
{
    const auto first = static_cast<uint32_t>(scene.vertex_count());
    for (size_t i = 0; i < mesh.positions.size(); i += 3) {
        const float *p = &mesh.positions[i];
        for (const double part : carry(world, {p[0], p[1], p[2]}, 1)) {
            scene.positions.push_back(static_cast<float>(part));
        }
    }
    const size_t flip = mirrors(world);
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        for (const size_t corner : {i, i + 1 + flip, i + 2 - flip}) {
            scene.indices.push_back(first + mesh.indices[corner]);
        }
    }
}

void add_node(triangles &scene, const Model &model, const placed_node &placed,
              const triangles &mesh)
{
    const Node &node = model.nodes[placed.index];
    auto read = [&](const char *attribute, int type) {
        const int accessor = instance_accessor(node, attribute);
        return accessor < 0 ? std::vector<float>() : read_floats(model, accessor, type);
    };
    const std::vector<float> translations = read("TRANSLATION", TINYGLTF_TYPE_VEC3);
    const std::vector<float> rotations = read("ROTATION", TINYGLTF_TYPE_VEC4);
    const std::vector<float> scales = read("SCALE", TINYGLTF_TYPE_VEC3);
    // By the specification, a skinned mesh ignores its node's transform.
    const transform &world = node.skin < 0 ? placed.world : IDENTITY;
    for (uint64_t i = 0, count = instance_count(model, node); i < count; i++) {
        add_instance(scene, mesh, combine(world, compose(translations, rotations, scales, i)));
    }
}

triangles flatten(const Model &model)
{
    // Everything is counted first, so that a small file of many instances costs little to refuse.
    std::map<int, triangles> meshes;
    std::vector<placed_node> drawn;
    uint64_t vertex_count = 0, index_count = 0;
    for (const placed_node &placed : scene_nodes(model)) {
        const Node &node = model.nodes[placed.index];
        if (node.mesh < 0) continue;
        if (!meshes.count(node.mesh)) meshes[node.mesh] = read_mesh(model, node.mesh);
        const triangles &mesh = meshes[node.mesh];
        vertex_count += instance_count(model, node) * mesh.vertex_count();
        index_count += instance_count(model, node) * mesh.indices.size();
        check_size(vertex_count, index_count / 3);
        if (!mesh.indices.empty()) drawn.push_back(placed);
    }
    triangles scene;
    scene.positions.reserve(3 * vertex_count);
    scene.indices.reserve(index_count);
    for (const placed_node &placed : drawn) {
        add_node(scene, model, placed, meshes[model.nodes[placed.index].mesh]);
    }
    return scene;
}

} // namespace
} // namespace mesh_reader

bool gltf_read(raw_mesh *mesh, arena *memory, const uint8_t *data, size_t size,
               const midori_host_options *options, midori_error *error)
{
    using namespace mesh_reader;
    return deliver(mesh, memory, error, [&] {
        return flatten(open_model({reinterpret_cast<const char *>(data), size}, *options));
    });
}
