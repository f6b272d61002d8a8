"""Plans the ground as a static mesh, since Python cannot make a Landscape."""

from __future__ import annotations

import math
from array import array
from itertools import chain
from typing import Any

from .gltf import Primitive
from .images import decode_map, png_chunks
from .plan import Level, Master, Material, Mesh, Plan, Shader, Use, Value
from .source import Folder, blaming, number, positive, require

LARGEST_SIDE = 1025  # two million triangles, with no levels of detail
COVERS = ("soil", "moss", "litter")
MAPS = {"albedo_file": Use.COLOR, "normal_file": Use.NORMAL, "orm_file": Use.ORM}


def ground_material(plan: Plan, folder: Folder, home: str, covers: dict[str, Any]) -> Material:
    values: dict[str, Value] = {}
    for name in COVERS:
        values[f"{name.title()}OrmMap"] = plan.blank_orm()  # an earlier package has none
        for key, use in MAPS.items():
            if use is Use.ORM and key not in covers[name]:
                continue
            file = covers[name][key]
            data = folder.read(file)
            with blaming(file):
                png_chunks(data)
            texture = plan.texture(home, f"Ground_{name}_{use.value}", data, use, repeats=True)
            values[f"{name.title()}{use.value.title()}Map"] = texture
    return plan.material(home, "Ground", Master(Shader.GROUND), values)


def plan_ground(
    plan: Plan, folder: Folder, home: str, manifest: Any, centre: tuple[float, float]
) -> Mesh:
    """A vertex for each sample. The masks ride in UV sets 1 and 2, where nothing alters them."""
    side, size = manifest["map_resolution"], positive(manifest["tile_size"])
    require(
        2 <= side <= LARGEST_SIDE, f"the importer needs a --map-resolution of 2 to {LARGEST_SIDE}"
    )

    def read_map(file: str, channels: int) -> list[list[float]]:
        with blaming(file):
            return decode_map(folder.read(file), side, channels)

    terrain = manifest["terrain"]
    covers = {cover["name"]: cover for cover in manifest["ground_textures"]}
    low, high = number(terrain["height_min"]), number(terrain["height_max"])
    [heights] = read_map(terrain["heightmap_file"], 1)
    _, moss, wetness, cracks = read_map(terrain["masks_file"], 4)
    [litter] = read_map(covers["litter"]["mask_file"], 1)
    # Unlike normals taken from the heights, these agree with the next tile's.
    reds, greens, blues = read_map(manifest["normal_conventions"]["unity_yplus_file"], 3)
    repeat = positive(covers["soil"]["size_meters"])

    positions, normals, tangents, uvs = (array("f") for _ in range(4))
    indices = array("I")
    for i, height in enumerate(heights):
        row, column = divmod(i, side)
        x, z = (size * (step / (side - 1) - 0.5) for step in (column, row))
        positions.extend((x, low + (high - low) * height, z))
        uvs.extend(((x + centre[0] % repeat) / repeat, (z + centre[1] % repeat) / repeat))
        nx, ny, nz = reds[i] - 0.5, blues[i] - 0.5, 0.5 - greens[i]
        length, flat = math.hypot(nx, ny, nz), math.hypot(nx, ny)
        normals.extend((nx / length, ny / length, nz / length))
        tangents.extend((ny / flat, -nx / flat, 0.0, 1.0))
        if row + 1 < side and column + 1 < side:
            indices.extend((i, i + side, i + 1, i + 1, i + side, i + side + 1))

    attributes = {
        "POSITION": positions,
        "NORMAL": normals,
        "TANGENT": tangents,
        "TEXCOORD_0": uvs,
        "TEXCOORD_1": array("f", chain.from_iterable(zip(moss, litter))),
        "TEXCOORD_2": array("f", chain.from_iterable(zip(wetness, cracks))),
    }
    material = ground_material(plan, folder, home, covers)
    level = Level([Primitive(attributes, indices, "ground")], [material])
    return Mesh(plan.claim(f"{home}/Meshes/SM_Ground"), [level], solid=True)
