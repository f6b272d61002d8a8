"""Makes the wind's collection, the parent materials and their instances."""

from __future__ import annotations

from typing import Any

import unreal

from ..plan import BLANK_ORM, SHARED, Master, Material, Texture
from .assets import Assets, configure, load
from .graphs import Editing, wire

COLLECTION = f"{SHARED}/MPC_MidoriWind"


def ensure_wind(assets: Assets, wind: dict[str, float]) -> Any:
    """The first import sets the wind, and after that it is the user's."""
    collection = assets.ensure(
        COLLECTION, unreal.MaterialParameterCollection, unreal.MaterialParameterCollectionFactoryNew
    )
    if not collection.get_editor_property("scalar_parameters"):
        parameters = [
            configure(unreal.CollectionScalarParameter(), parameter_name=name, default_value=value)
            for name, value in wind.items()
        ]
        configure(collection, scalar_parameters=parameters)
    return collection


def ensure_master(assets: Assets, master: Master, collection: Any) -> Any:
    material = assets.ensure(master.path, unreal.Material, unreal.MaterialFactoryNew)
    if Editing.get_num_material_expressions(material) == 0:
        try:
            wire(material, master, collection, assets.get(BLANK_ORM))
        except Exception:
            # The next import would take half a graph for a whole one.
            unreal.EditorAssetLibrary.delete_loaded_asset(material)
            raise
    return material


def make_material(assets: Assets, material: Material, collection: Any) -> None:
    if isinstance(material.parent, Master):
        parent = ensure_master(assets, material.parent, collection)
    else:
        parent = assets.get(material.parent.path)
    instance = assets.ensure(
        material.path, unreal.MaterialInstanceConstant, unreal.MaterialInstanceConstantFactoryNew
    )
    Editing.set_material_instance_parent(instance, parent)
    for name, value in material.values.items():
        if isinstance(value, bool):
            Editing.set_material_instance_static_switch_parameter_value(instance, name, value)
        elif isinstance(value, float):
            Editing.set_material_instance_scalar_parameter_value(instance, name, value)
        elif isinstance(value, tuple):
            color = unreal.LinearColor(*value, 1.0)
            Editing.set_material_instance_vector_parameter_value(instance, name, color)
        else:
            texture = assets.get(value.path) if isinstance(value, Texture) else load(value)
            Editing.set_material_instance_texture_parameter_value(instance, name, texture)
    Editing.update_material_instance(instance)
