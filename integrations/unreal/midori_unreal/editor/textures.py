"""Imports textures, with the settings that their use calls for."""

from __future__ import annotations

import unreal

from ..plan import Texture, Use
from .assets import Assets, configure

COMPRESSION = {
    Use.COLOR: unreal.TextureCompressionSettings.TC_DEFAULT,
    Use.NORMAL: unreal.TextureCompressionSettings.TC_NORMALMAP,
    Use.ORM: unreal.TextureCompressionSettings.TC_MASKS,
    # Neither of these alters a bit.
    Use.PIVOT_POSITION: unreal.TextureCompressionSettings.TC_HDR,
    Use.X_VECTOR: unreal.TextureCompressionSettings.TC_VECTOR_DISPLACEMENTMAP,
}


def import_texture(assets: Assets, texture: Texture) -> None:
    extension = "exr" if texture.use is Use.PIVOT_POSITION else "png"
    address = unreal.TextureAddress.TA_WRAP if texture.repeats else unreal.TextureAddress.TA_CLAMP
    settings = dict(
        compression_settings=COMPRESSION[texture.use],
        srgb=texture.use is Use.COLOR,
        flip_green_channel=texture.use is Use.NORMAL,
        address_x=address,
        address_y=address,
        do_scale_mips_for_alpha_coverage=texture.cutoff > 0,
        alpha_coverage_thresholds=unreal.Vector4(0.0, 0.0, 0.0, texture.cutoff),
        virtual_texture_streaming=False,  # which would need other samplers
    )
    if texture.use in (Use.PIVOT_POSITION, Use.X_VECTOR):
        settings.update(
            filter=unreal.TextureFilter.TF_NEAREST,
            mip_gen_settings=unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS,
        )
    configure(assets.import_file(texture.path, extension, texture.data), **settings)
