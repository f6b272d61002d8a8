"""An add-on that mends Midori's files while Blender's own glTF importer reads them.

Enable it, then use File > Import > glTF 2.0. Other files are left alone. See docs/blender.md.
"""

from typing import Any

import bpy
import numpy
from io_scene_gltf2.blender.imp.image import BlenderImage
from io_scene_gltf2.io.imp.gltf2_io_binary import BinaryData
from mathutils import Quaternion

bl_info = {
    "name": "Midori",
    "description": "Mends Midori's leaves, levels and instances on glTF import",
    "blender": (4, 2, 0),
    "category": "Import-Export",
}

INSTANCING = "EXT_mesh_gpu_instancing"
TRANSMISSION = "KHR_materials_diffuse_transmission"
OPAQUE_FOLIAGE = ("leaves", "organ", "secondary_organ")
BACK_LIGHT = 0.7  # of a leaf's translucency
CLEAR_LAYERS = 256  # Cycles ends a ray in black after this many clear texels; its default is 8
TINT = "midori_tint"


def add_node(tree: Any, kind: str, inputs: dict[Any, Any], **settings: Any) -> Any:
    """Adds a node, given sockets to link or values to set, and returns its outputs."""
    node = tree.nodes.new(kind)
    for name, value in settings.items():
        setattr(node, name, value)
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[name])
        else:
            node.inputs[name].default_value = value
    return node.outputs


def calculate(tree: Any, operation: str, *operands: Any) -> Any:
    return add_node(tree, "ShaderNodeMath", dict(enumerate(operands)), operation=operation)[0]


def scaled(tree: Any, vector: Any, factor: Any) -> Any:
    inputs = {0: vector, "Scale": factor}
    return add_node(tree, "ShaderNodeVectorMath", inputs, operation="SCALE")[0]


def source(socket: Any) -> Any:
    """What feeds an input: another node's output, or else its own value."""
    return socket.links[0].from_socket if socket.is_linked else socket.default_value


def surface_of(material: Any) -> Any:
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def cull_backs(material: Any) -> None:
    """Cycles draws both sides of a face, so a card's own back would shade it."""
    tree, alpha = material.node_tree, surface_of(material).inputs["Alpha"]
    behind = add_node(tree, "ShaderNodeNewGeometry", {})["Backfacing"]
    facing = calculate(tree, "SUBTRACT", 1, behind)
    tree.links.new(calculate(tree, "MULTIPLY", source(alpha), facing), alpha)


def translucency_of(record: Any, gltf: Any) -> Any:
    """Its image, which Blender's importer does not read; or None."""
    through = (record.extensions or {}).get(TRANSMISSION)
    if not through:
        return None
    index = gltf.data.textures[through["diffuseTransmissionColorTexture"]["index"]].source
    BlenderImage.create(gltf, index)
    return bpy.data.images.get(gltf.data.images[index].blender_image_name or "")


def glow_color(material: Any, translucency: Any) -> Any:
    """The base colour, with the translucency map in place of the colour map."""
    tree, base = material.node_tree, surface_of(material).inputs["Base Color"]
    if not base.is_linked:
        return base.default_value[:3]
    if translucency is None:
        return source(base)
    texel = add_node(tree, "ShaderNodeTexImage", {}, image=translucency, extension="EXTEND")[0]
    for node in tree.nodes:
        if node.type == "VERTEX_COLOR":
            inputs = {0: texel, 1: node.outputs["Color"]}
            return add_node(tree, "ShaderNodeVectorMath", inputs, operation="MULTIPLY")[0]
    return texel


def let_light_through(material: Any, translucency: Any) -> None:
    """Without this, Cycles draws a card black wherever its normal points behind it."""
    tree, surface = material.node_tree, surface_of(material)
    output = surface.outputs[0].links[0].to_socket
    share = calculate(tree, "MULTIPLY", source(surface.inputs["Alpha"]), BACK_LIGHT)
    color = scaled(tree, glow_color(material, translucency), share)
    # The crown's normals would send that light back to the side that it came from.
    normal = add_node(tree, "ShaderNodeNewGeometry", {})["True Normal"]
    glow = add_node(tree, "ShaderNodeBsdfTranslucent", {"Color": color, "Normal": normal})[0]
    both = add_node(tree, "ShaderNodeAddShader", {0: surface.outputs[0], 1: glow})[0]
    tree.links.new(both, output)


def tint_by_instance(material: Any) -> None:
    tree, color = material.node_tree, surface_of(material).inputs["Base Color"]
    tint = add_node(
        tree, "ShaderNodeAttribute", {}, attribute_type="INSTANCER", attribute_name=TINT
    )
    # Its alpha is 0 on an object that is no instance, which then keeps its colour.
    inputs = {0: tint["Alpha"], 1: source(color), 2: tint["Color"]}
    tree.links.new(add_node(tree, "ShaderNodeMixRGB", inputs, blend_type="MULTIPLY")[0], color)


def instancer(prototype: Any) -> Any:
    """Geometry nodes that put `prototype` on each point, by its `rotation` and `scale`."""
    tree = bpy.data.node_groups.new(prototype.name, "GeometryNodeTree")
    tree.interface.new_socket("Points", in_out="INPUT", socket_type="NodeSocketGeometry")
    tree.interface.new_socket("Instances", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    inputs = {
        "Points": add_node(tree, "NodeGroupInput", {})[0],
        "Instance": add_node(tree, "GeometryNodeObjectInfo", {"Object": prototype})["Geometry"],
    }
    for name in ("Rotation", "Scale"):
        inputs[name] = add_node(
            tree,
            "GeometryNodeInputNamedAttribute",
            {"Name": name.lower()},
            data_type="FLOAT_VECTOR",
        )[0]
    instances = add_node(tree, "GeometryNodeInstanceOnPoints", inputs)[0]
    add_node(tree, "NodeGroupOutput", {0: instances})
    return tree


def scatter(obj: Any, copies: dict[str, Any]) -> None:
    """Turns the one copy that Blender made into all of them. `copies` is in glTF's axes."""
    prototype = bpy.data.objects.new(f"{obj.name}_prototype", obj.data)
    points = bpy.data.meshes.new(f"{obj.name}_points")
    points.from_pydata([(x, -z, y) for x, y, z in copies["TRANSLATION"]], [], [])
    for name, values in {
        "rotation": [Quaternion((w, x, -z, y)).to_euler() for x, y, z, w in copies["ROTATION"]],
        "scale": [(x, z, y) for x, y, z in copies["SCALE"]],
        TINT: copies["_COLOR_0"],
    }.items():
        attribute = points.attributes.new(name, "FLOAT_VECTOR", "POINT")
        attribute.data.foreach_set("vector", numpy.ravel(values))
    obj.data = points
    obj.modifiers.new("Scatter", "NODES").node_group = instancer(prototype)


def is_ours(gltf: Any) -> bool:
    return bool(gltf.data.asset.generator == "midori")


class glTF2ImportUserExtension:
    """The importer looks for this name in each enabled add-on, and calls these hooks."""

    def gather_import_gltf_before_hook(self, gltf: Any) -> None:
        if not is_ours(gltf):
            return
        cycles = bpy.context.scene.cycles
        cycles.transparent_max_bounces = max(cycles.transparent_max_bounces, CLEAR_LAYERS)
        # The importer would make an object of each instance, which is slow, and lose its tint.
        self.instances = {
            node: node.extensions.pop(INSTANCING)["attributes"]
            for node in gltf.data.nodes
            if INSTANCING in (node.extensions or {})
        }

    def gather_import_material_after_hook(
        self, record: Any, _vertex_color: Any, material: Any, gltf: Any
    ) -> None:
        if not is_ours(gltf):
            return
        if self.instances:
            tint_by_instance(material)
        if record.alpha_mode == "MASK" or record.name in OPAQUE_FOLIAGE:
            if not record.double_sided:
                cull_backs(material)
            let_light_through(material, translucency_of(record, gltf))

    def gather_import_node_after_hook(self, _vnode: Any, node: Any, obj: Any, gltf: Any) -> None:
        if not is_ours(gltf) or node is None:
            return
        if node in self.instances:
            accessors = self.instances[node]
            scatter(obj, {key: BinaryData.decode_accessor(gltf, i) for key, i in accessors.items()})
        # Sibling levels would all be drawn at once.
        levels = {n: n.extras["level"] for n in gltf.data.nodes if "level" in (n.extras or {})}
        if node in levels and levels[node] > min(levels.values()):
            obj.hide_render = True
            obj.hide_set(True)


def register() -> None:
    """Blender requires this of an add-on; the hooks need no registering."""


def unregister() -> None:
    """Likewise."""
