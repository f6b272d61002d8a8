"""Imports each file given after `--`, and writes what Blender has of it to FILE.json.

See support.mjs for the parts.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Matrix

TO_GLTF = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))


def rows(items: Any, key: str, width: int, kind: type = numpy.float32) -> Any:
    values = numpy.empty(len(items) * width, kind)
    items.foreach_get(key, values)
    return values.reshape(-1, width)


def corners_of(mesh: Any) -> dict[str, Any]:
    vertices = rows(mesh.loops, "vertex_index", 1, numpy.int32).ravel()
    found = {
        "POSITION": rows(mesh.vertices, "co", 3)[vertices],
        "NORMAL": rows(mesh.corner_normals, "vector", 3),
    }
    for number, layer in enumerate(mesh.uv_layers):
        found[f"TEXCOORD_{number}"] = rows(layer.uv, "vector", 2) * (1, -1) + (0, 1)
    for layer in mesh.color_attributes:
        colors = rows(layer.data, "color", 4)
        found["COLOR_0"] = colors[vertices] if layer.domain == "POINT" else colors
    return found


def parts_of(mesh: Any) -> list[dict[str, Any]]:
    users = [one for one in bpy.data.objects if one.data == mesh]
    copies = [[x for column in (TO_GLTF @ one.matrix_world).col for x in column] for one in users]
    corners = corners_of(mesh)
    slots = rows(mesh.polygons, "material_index", 1, numpy.int32).ravel().repeat(3)
    return [
        {
            "name": users[0].name,
            "material": mesh.materials[slot].name if mesh.materials else None,
            "indices": list(range(int((slots == slot).sum()))),
            "attributes": {key: a[slots == slot].ravel().tolist() for key, a in corners.items()},
            "copies": copies,
        }
        for slot in numpy.unique(slots).tolist()
    ]


def width_behind(socket: Any) -> int:
    if not socket.links:
        return 0
    node = socket.links[0].from_node
    return (
        int(node.image.size[0]) if node.type == "TEX_IMAGE" else width_behind(node.inputs["Color"])
    )


def map_widths(material: Any) -> list[int]:
    surface = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    return [width_behind(surface.inputs[name]) for name in ("Base Color", "Normal")]


for path in sys.argv[sys.argv.index("--") + 1 :]:
    bpy.data.batch_remove(
        [*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.images]
    )
    if path.endswith(".obj"):
        bpy.ops.wm.obj_import(filepath=path)
    elif "fbx_import" in dir(bpy.ops.wm) and "old" not in Path(path).parts:
        bpy.ops.wm.fbx_import(filepath=path)
    else:
        bpy.ops.import_scene.fbx(filepath=path)
    bpy.context.view_layer.update()
    report = {
        "parts": [part for mesh in bpy.data.meshes for part in parts_of(mesh)],
        "maps": {material.name: map_widths(material) for material in bpy.data.materials},
    }
    Path(f"{path}.json").write_text(json.dumps(report))
