// Draws a hemi-octahedral impostor; or one of many, where ATLAS is defined.
render_mode cull_disabled;

#include "../midori_far.gdshaderinc"

uniform sampler2D albedo_map : source_color, filter_linear_mipmap, repeat_disable;
uniform sampler2D normal_depth_map : filter_linear_mipmap, repeat_disable;
uniform float frames = 8.0;
uniform float roughness : hint_range(0.0, 1.0) = 0.85;
uniform float specular : hint_range(0.0, 1.0) = 0.27;
uniform float back_light : hint_range(0.0, 1.0) = 0.5;

#ifdef ATLAS
// A row for each variant, which INSTANCE_CUSTOM.x chooses: sphere, rectangle, and then the
// distances at which it and its shadow begin, its occlusion and its translucency.
uniform sampler2D variants : filter_nearest, repeat_disable;
#else
uniform vec4 sphere = vec4(0.0, 0.0, 0.0, 1.0);
uniform float occlusion = 1.0;
uniform float translucency = 1.0;
// As in motion.gdshaderinc.
uniform vec3 fade = vec3(0.0);
#endif

const float GAMMA = 2.2;
// In radii. A texel's depth is the mean of many leaves, and the nearer half must not be shaded by it.
const float SHADOW_SINK = 4.0 * MIDORI_SHADOW_SINK;
// Light that has come through a leaf has lost more of its blue. This keeps the luminance.
const vec3 GLOW = vec3(1.04, 1.04, 0.5);

// The Compatibility renderer looks shadows up at the vertices, and not at each texel's depth. So there
// the vertices lie on the plane that best fits what is seen of the crown, and the crown's own shadow
// is spread in depth as far as its leaves are from that plane.
const int CROWN_TAPS = 5; // along each side of a view
const float LEAST_DEVIATION = 0.05; // in radii: what so few taps cannot see
// In standard deviations. What is seen is lit more often than not, most of all from behind the viewer.
const float OWN_SHADOW_SINK = 0.35;
const float SINK_FROM_BEHIND = 0.3;
const float OWN_SHADOW_SPREAD = 2.0;

varying vec4 first_ray;
varying vec4 middle_ray;
varying vec4 last_ray;
// The way to the eye, a radius long, and how many of those the vertex has gone from the card.
varying vec4 to_front;
// How far its shadow is sunk, and spread either way, in radii.
varying flat vec2 own_shadow;
varying flat vec4 rectangle;
varying flat vec4 grid_and_shown;
varying flat vec4 x_and_seed;
varying flat vec4 y_and_occlusion;
varying flat vec4 z_and_translucency;

float depth_at(vec2 uv, float mip) {
	return 2.0 * textureLod(normal_depth_map, uv, mip).a - 1.0;
}

// The plane that fits one view's depths, and how far they are from it, all in radii: its depth at the
// card's middle, its slope up the card, and their standard deviation.
vec3 fit_crown(vec4 place, vec2 frame) {
	float mip = log2(float(textureSize(albedo_map, 0).x) * place.z / (frames * float(CROWN_TAPS))) - 0.5;
	vec3 sums = vec3(0.0);
	vec3 products = vec3(0.0);
	for (int i = 0; i < CROWN_TAPS * CROWN_TAPS; i++) {
		vec2 at = (vec2(ivec2(i % CROWN_TAPS, i / CROWN_TAPS)) + 0.5) / float(CROWN_TAPS);
		vec2 uv = place.xy + place.zw * (frame + at) / frames;
		float cover = textureLod(albedo_map, uv, mip).a + 0.0001;
		vec2 point = vec2(1.0 - 2.0 * at.y, depth_at(uv, mip));
		sums += cover * vec3(point, 1.0);
		products += cover * point.xxy * point.xyy;
	}
	vec2 mean = sums.xy / sums.z;
	vec3 spread = products / sums.z - mean.xxy * mean.xyy;
	float slope = spread.y / (spread.x + 0.01);
	return vec3(mean.y - slope * mean.x, slope, sqrt(max(spread.z - slope * spread.y, 0.0)) + LEAST_DEVIATION);
}

void vertex() {
#ifdef ATLAS
	int row = int(INSTANCE_CUSTOM.x);
	vec4 ball = texelFetch(variants, ivec2(0, row), 0);
	rectangle = texelFetch(variants, ivec2(1, row), 0);
	vec4 facts = texelFetch(variants, ivec2(2, row), 0);
#else
	vec4 ball = sphere;
	rectangle = vec4(0.0, 0.0, 1.0, 1.0);
	vec4 facts = vec4(fade.x, fade.x, occlusion, translucency);
#endif
	vec3 middle = (MODEL_MATRIX * vec4(0.0, ball.y, 0.0, 1.0)).xyz;
	float away = distance(MAIN_CAM_INV_VIEW_MATRIX[3].xyz, middle) / length(MODEL_MATRIX[1].xyz);
	vec2 shown = midori_fade(away, IN_SHADOW_PASS ? facts.y : facts.x, 0.0);

	// In the shadow pass the eye is the light, so the card faces that.
	mat3 to_view = mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX);
	mat3 from_view = inverse(to_view);
	bool is_parallel = PROJECTION_MATRIX[3][3] > 0.5;
	vec3 center = (VIEW_MATRIX * (MODEL_MATRIX * vec4(ball.xyz, 1.0))).xyz;
	vec3 eye = from_view * (is_parallel ? vec3(0.0, 0.0, 1.0) : -center / ball.w);
	vec3 on_card = midori_impostor_corner(VERTEX.xy, normalize(eye));
	vec3 ray = (is_parallel ? eye : eye - on_card) / length(eye);

	vec2 grid = midori_impostor_grid(eye, frames);
	first_ray = midori_impostor_ray(on_card, ray, floor(grid), frames);
	middle_ray = midori_impostor_ray(on_card, ray, midori_impostor_middle(grid), frames);
	last_ray = midori_impostor_ray(on_card, ray, floor(grid) + 1.0, frames);
	to_front = vec4(to_view * ray * ball.w, 0.0);
	grid_and_shown = vec4(grid, shown);
	x_and_seed = vec4(normalize(to_view[0]), midori_impostor_seed(MODEL_MATRIX[3].xyz));
	y_and_occlusion = vec4(normalize(to_view[1]), facts.z);
	z_and_translucency = vec4(normalize(to_view[2]), facts.w);
	float up_card = VERTEX.y;
	VERTEX = ball.xyz + on_card * (shown.y > 0.0 ? ball.w : 0.0);
	NORMAL = normalize(eye);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	POSITION = PROJECTION_MATRIX * (MODELVIEW_MATRIX * vec4(VERTEX, 1.0));
	own_shadow = vec2(0.0);
	// Nearer than this it only casts the shadow of a mesh.
	if (midori_passed(away, facts.x) > 0.0) {
		vec3 viewer = inverse(mat3(MODEL_MATRIX)) * (MAIN_CAM_INV_VIEW_MATRIX[3].xyz - middle);
		vec3 crown = fit_crown(rectangle, round(midori_impostor_grid(viewer, frames)));
		if (IN_SHADOW_PASS) {
			float facing = dot(normalize(viewer), NORMAL);
			own_shadow = crown.z * vec2(OWN_SHADOW_SINK + SINK_FROM_BEHIND * facing, OWN_SHADOW_SPREAD);
		} else {
			to_front.w = crown.x + crown.y * up_card;
			VERTEX += ray * ball.w * to_front.w;
		}
	}
#endif
}

vec2 in_atlas(vec4 place, vec4 ray, float depth, vec2 frame) {
	return place.xy + place.zw * midori_impostor_uv(ray, depth, frame, frames);
}

// Adds one view's colour and its normal and depth, weighed by its alpha.
void add_view(vec4 place, vec4 ray, vec2 frame, float weight, float mip, inout vec4 color, inout vec4 shape) {
	float depth = depth_at(in_atlas(place, ray, 0.0, frame), mip);
	// One step falls short on a stem that is seen from its end. A whole second one jumps between twigs.
	depth = 0.5 * (depth + depth_at(in_atlas(place, ray, depth, frame), mip));
	vec2 uv = in_atlas(place, ray, depth, frame);
	vec4 texel = textureLod(albedo_map, uv, mip);
	color += weight * texel.a * vec4(texel.rgb, 1.0);
	shape += weight * texel.a * (2.0 * textureLod(normal_depth_map, uv, mip) - 1.0);
}

void fragment() {
	vec2 grid = grid_and_shown.xy;
	vec3 weights = midori_impostor_weights(grid);
	float frame_size = float(textureSize(albedo_map, 0).x) * rectangle.z / frames;
	float mip = midori_impostor_mip(dFdx(first_ray.xy), dFdy(first_ray.xy), frame_size);
	vec4 color = vec4(0.0);
	vec4 shape = vec4(0.0);
	add_view(rectangle, first_ray, floor(grid), weights.x, mip, color, shape);
	add_view(rectangle, middle_ray, midori_impostor_middle(grid), weights.y, mip, color, shape);
	add_view(rectangle, last_ray, floor(grid) + 1.0, weights.z, mip, color, shape);
	if (color.a < midori_impostor_cutoff(FRAGCOORD.xy, x_and_seed.w, mip) || midori_fade_noise(FRAGCOORD.xy) >= grid_and_shown.w) {
		discard;
	}

	float depth = shape.w / color.a - to_front.w - (IN_SHADOW_PASS ? SHADOW_SINK : 0.0);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth -= own_shadow.x + own_shadow.y * (2.0 * midori_fade_noise(FRAGCOORD.yx) - 1.0);
#endif
	LIGHT_VERTEX = VERTEX + to_front.xyz * depth;
	vec4 clip = PROJECTION_MATRIX * vec4(LIGHT_VERTEX, 1.0);
	DEPTH = (clip.z / clip.w - CLIP_SPACE_FAR) / (1.0 - CLIP_SPACE_FAR);

	// The Compatibility renderer takes its albedo in sRGB.
	ALBEDO = color.rgb / color.a * (OUTPUT_IS_SRGB ? pow(COLOR.rgb, vec3(1.0 / GAMMA)) : COLOR.rgb);
	NORMAL = normalize(shape.x * x_and_seed.xyz + shape.y * y_and_occlusion.xyz + shape.z * z_and_translucency.xyz);
	AO = y_and_occlusion.w;
	BACKLIGHT = GLOW * back_light * z_and_translucency.w;
	ROUGHNESS = roughness;
	SPECULAR = specular;
}
