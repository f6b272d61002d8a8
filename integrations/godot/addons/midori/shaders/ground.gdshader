// A nature package's ground: moss over soil, litter over both, then wetness and cracks.
shader_type spatial;

uniform sampler2D soil_albedo : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D moss_albedo : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D litter_albedo : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D soil_normal : hint_normal, filter_linear_mipmap, repeat_enable;
uniform sampler2D moss_normal : hint_normal, filter_linear_mipmap, repeat_enable;
uniform sampler2D litter_normal : hint_normal, filter_linear_mipmap, repeat_enable;
uniform sampler2D soil_orm : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D moss_orm : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D litter_orm : hint_default_white, filter_linear_mipmap, repeat_enable;
// All four masks: grass, moss, wetness and cracks.
uniform sampler2D moss_mask : hint_default_transparent, filter_linear, repeat_disable;
uniform sampler2D litter_mask : hint_default_black, filter_linear, repeat_disable;
// Of the textures, across the tile.
uniform float repeats = 1.0;

const float WET_SHADE = 0.62;
const float CRACK_SHADE = 0.2;
const float WET_ROUGHNESS = 0.6;

void fragment() {
	// The masks' first and last samples lie on the tile's edges.
	vec2 side = vec2(textureSize(moss_mask, 0));
	vec2 on_mask = (UV * (side - 1.0) + 0.5) / side;
	vec4 masks = texture(moss_mask, on_mask);
	float litter = texture(litter_mask, on_mask).r;

	vec2 tiled = UV * repeats;
	vec3 albedo = mix(texture(soil_albedo, tiled).rgb, texture(moss_albedo, tiled).rgb, masks.g);
	vec3 bumps = mix(texture(soil_normal, tiled).rgb, texture(moss_normal, tiled).rgb, masks.g);
	float shade = mix(1.0, WET_SHADE, masks.b) * mix(1.0, CRACK_SHADE, masks.a);
	ALBEDO = mix(albedo, texture(litter_albedo, tiled).rgb, litter) * shade;
	NORMAL_MAP = mix(bumps, texture(litter_normal, tiled).rgb, litter);
	vec2 orm = mix(texture(soil_orm, tiled).rg, texture(moss_orm, tiled).rg, masks.g);
	orm = mix(orm, texture(litter_orm, tiled).rg, litter);
	AO = orm.r;
	ROUGHNESS = orm.g * mix(1.0, WET_ROUGHNESS, masks.b);
}
