// Made from integrations/shaders/midori_wind.glsl by `make docs`. Edit that instead.
// Midori's wind, for trees, ground cover and ivy. All vectors are in glTF's axes (+Y up, right-
// handed) and in metres: convert to them first, and the result back. See docs/wind.md.
//
// It keeps to what GLSL, HLSL and Godot's language share, with no struct and no global, so that it
// also fits inside a struct in Unreal's Custom node. Every frequency is whole, so the motion loops.

#define MIDORI_TAU 6.28318531
#define MIDORI_UP float3(0.0, 1.0, 0.0)
#define MIDORI_LOOP 12.0

#define MIDORI_TRUNK_LEAN 0.05   // of the height, at the top
#define MIDORI_LIMB_BEND 0.16    // radians, at a tip
#define MIDORI_FLUTTER 0.07      // metres, on a tree of the usual height
#define MIDORI_SHIMMER 0.6       // of a normal
#define MIDORI_USUAL_HEIGHT 12.0
#define MIDORI_ROOTED 0.08       // of the height: motion fades in over this
#define MIDORI_STILL_DEPTH 50.0  // metres: a pivot twice this far down marks a dead plant,
#define MIDORI_DEAD_LEAN 0.05    // which leans by only this share
#define MIDORI_COVER_LEAN 0.45   // of the height
#define MIDORI_COVER_QUIVER 0.12 // of that

// The wind itself. `clock` is wind speed x seconds, and `gust_scale` is in radians a metre.
float4 midori_breeze(float strength, float clock, float gust_scale, float flutter)
{
    return float4(clamp(strength, 0.0, 1.0), MIDORI_TAU * frac(clock / MIDORI_LOOP), gust_scale, flutter);
}

// How one copy meets it: the wind's x and z in the mesh's space, metres downwind, and a phase.
// `origin` and `x_axis` are the mesh's, in the world. `direction` is degrees from +X toward +Z.
float4 midori_copy(float3 origin, float3 x_axis, float direction)
{
    float2 wind = float2(cos(radians(direction)), sin(radians(direction)));
    float2 own = x_axis.xz / max(length(x_axis.xz), 0.000001);
    return float4(dot(wind, own), wind.y * own.x - wind.x * own.y, dot(origin.xz, wind),
                MIDORI_TAU * frac(0.731 * origin.x + 0.389 * origin.z));
}

float3 midori_toward(float4 copy)
{
    return float3(copy.x, 0.0, copy.y);
}

float3 midori_side(float4 copy)
{
    return float3(copy.y, 0.0, -copy.x);
}

float midori_gust(float strength, float angle)
{
    float wave = 0.5 + 0.5 * sin(angle);
    return strength * (0.3 + 0.7 * wave * wave);
}

// Gusts travel downwind, through one crown and on to the next.
float midori_force(float3 at, float4 breeze, float4 copy)
{
    return midori_gust(breeze.x, 2.0 * breeze.y - breeze.z * (copy.z + dot(at.xz, copy.xy)));
}

// What leans also sinks, and so keeps its length.
float3 midori_lean(float3 at, float along, float across, float reach, float4 copy)
{
    float3 lean = (midori_toward(copy) * along + midori_side(copy) * across) * reach;
    return float3(lean.x, -0.6 * dot(lean, lean) / max(at.y, 0.001), lean.z);
}

float midori_size(float height)
{
    return min(sqrt(height / MIDORI_USUAL_HEIGHT), 1.0);
}

// Waves about a card long. They depend on place alone, so a card's root goes where its twig does.
float3 midori_ripple(float3 at, float height, float4 breeze, float4 copy)
{
    float3 p = at / midori_size(height);
    float first = sin(17.0 * breeze.y + dot(p, float3(3.1, 2.3, -1.7)) + copy.w);
    float second = sin(23.0 * breeze.y + dot(p, float3(-1.9, 2.9, 3.7)) + copy.w);
    return float3(0.6 * first, 0.5 * (first + second), 0.6 * second) * (breeze.w * midori_force(at, breeze, copy));
}

// A push across the arm from the pivot, which turns the limb without stretching it.
float3 midori_limb(float3 at, float3 pivot, float angle, float4 breeze, float4 copy)
{
    float nod = sin(5.0 * breeze.y + angle);
    float bob = sin(7.0 * breeze.y + 2.0 * angle);
    float3 push = midori_toward(copy) * (0.6 + 0.4 * nod) + MIDORI_UP * (0.45 * bob) + midori_side(copy) * (0.3 * nod * bob);
    float3 arm = at - pivot;
    float reach = max(length(arm), 0.000001);
    return (push * reach - arm * (dot(push, arm) / reach)) * (MIDORI_LIMB_BEND * midori_force(pivot, breeze, copy));
}

// Where a vertex of a tree or an L-system plant goes.
float3 midori_tree(float3 at, float3 pivot, float phase, float stiffness, float height, float4 breeze, float4 copy)
{
    float rise = max(at.y, 0.0);
    float limp = (1.0 - stiffness) * (1.0 - stiffness) * min(rise / (MIDORI_ROOTED * height), 1.0);
    float reach = MIDORI_TRUNK_LEAN * midori_force(float3(0.0, 0.0, 0.0), breeze, copy) * rise * rise / height;
    reach *= clamp(2.0 + pivot.y / MIDORI_STILL_DEPTH, MIDORI_DEAD_LEAN, 1.0);
    float3 lean = midori_lean(at, 0.65 + 0.35 * sin(3.0 * breeze.y + copy.w), 0.25 * sin(4.0 * breeze.y + 2.0 * copy.w), reach, copy);
    float3 limb = midori_limb(at, pivot, MIDORI_TAU * phase + copy.w, breeze, copy);
    return at + lean + (limb + midori_ripple(at, height, breeze, copy) * (MIDORI_FLUTTER * midori_size(height))) * limp;
}

// And its normal: leaves catch the light as they flutter. `at` is where it rests.
float3 midori_tree_normal(float3 at, float3 normal, float depth, float height, float4 breeze, float4 copy)
{
    return normalize(normal + midori_ripple(at, height, breeze, copy) * (MIDORI_SHIMMER * smoothstep(0.8, 1.0, depth)));
}

// Where a vertex of ground cover goes. Its phase is in radians.
float3 midori_cover(float3 at, float phase, float stiffness, float4 breeze, float4 copy)
{
    float angle = phase + copy.w;
    float quiver = MIDORI_COVER_QUIVER * breeze.w * sin(23.0 * breeze.y + 3.0 * angle);
    float reach = MIDORI_COVER_LEAN * midori_force(at, breeze, copy) * (1.0 - stiffness) * max(at.y, 0.0);
    return at + midori_lean(at, 0.7 + 0.3 * sin(8.0 * breeze.y + angle), 0.2 * sin(5.0 * breeze.y + 2.0 * angle) + quiver, reach, copy);
}

float3 midori_octahedron(float2 e)
{
    float z = 1.0 - abs(e.x) - abs(e.y);
    float fold = max(-z, 0.0);
    return normalize(float3(e.x < 0.0 ? e.x + fold : e.x - fold, e.y < 0.0 ? e.y + fold : e.y - fold, z));
}

// An ivy's leaf twists about its stalk and flaps about its hinge, no farther than the grower left
// room for: do not change these numbers.
float3 midori_hinge(float3 arm, float3 normal, float3 tangent, float angle, float weight, float force, float turns, float4 copy)
{
    float3 across = normalize(tangent - normal * dot(tangent, normal));
    float3 along = cross(normal, across);
    float shake = sin(9.0 * turns + angle) + 0.5 * sin(14.0 * turns + 1.7 * angle);
    float flap = weight * clamp(force * (0.9 * dot(midori_toward(copy), normal) + 0.35 * shake), -0.18, 0.85);
    float twist = weight * 0.3 * force * sin(6.0 * turns + 2.3 * angle);
    float3 p = float3(dot(arm, across), dot(arm, along), dot(arm, normal));
    float lift = p.z * cos(twist) - p.x * sin(twist);
    return across * (p.x * cos(twist) + p.z * sin(twist)) + along * (p.y * cos(flap) - lift * sin(flap)) +
           normal * (p.y * sin(flap) + lift * cos(flap));
}

// Where a vertex of an ivy goes. `growth` is set 4, `rest` is set 5, and `scale` and `grown` are the
// plant's. Its gusts follow its scale, and its flutter is its own.
float3 midori_ivy(float3 at, float3 tangent, float3 pivot, float phase, float stiffness, float2 growth, float2 rest,
                float scale, float grown, float4 breeze, float4 copy)
{
    float turns = breeze.y + copy.w;
    float angle = MIDORI_TAU * phase;
    float wave = 2.0 * turns - 1.6 * dot(pivot.xz, copy.xy) / scale;
    float3 arm = at - pivot;
    if (growth.y > 0.0) {
        arm = midori_hinge(arm, midori_octahedron(rest), tangent, angle, growth.y, midori_gust(breeze.x, wave + 0.2 * angle), turns, copy);
    }
    float swing = sin(3.0 * turns + dot(pivot, float3(0.9, 0.5, 1.1)) / scale);
    float3 sway = (midori_toward(copy) * (0.65 + 0.25 * swing) + midori_side(copy) * (0.4 * swing)) *
                ((1.0 - stiffness) * 0.2 * scale * midori_gust(breeze.x, wave));
    return pivot + sway + arm * smoothstep(0.0, 0.35 * scale, grown - growth.x);
}
