/* A bent, tapering trunk with broken ends, and the stubs of two branches. */
#include "mesh/props/solids.h"
#include "texture/ground/ground.h"

#define AXIS_HEIGHT 0.64f /* of the radius */
#define THIN_END 0.8f
#define BRANCH_END 0.5f
#define STOUT 16.0f /* length over radius */
#define SLENDER 28.0f
#define HOLLOW 0.6f         /* how far the heart has rotted back, in jags */
#define END_MAP_RADIUS 0.4f /* of the corner that pictures the end */

enum { MIN_SPLINTERED = 7 }; /* sides */
enum { STUBS = 2, STUB_SIDES = 4, MIN_WITH_STUBS = 36, MIN_WITH_BOTH_STUBS = 80 };

typedef struct tube {
    vec3 from, to;
    float radius, end_radius, bow, jag; /* metres */
    uint32_t sides, rings;
    random_key key;
} tube;

static const vec3 END_GRAIN = {1.0f, 0.0f, 0.0f};

/* The seam lies underneath, but three sides need a ridge on top. */
static float side_angle(const tube *t, uint32_t side)
{
    return TAU * (float)side / (float)t->sides - (t->sides == 3 ? TAU / 3.0f : PI);
}

/* `along` is 0 to 1, and `around` is from the top. */
static vertex tube_at(const tube *t, float along, float around)
{
    vec3 axis = v3_unit(v3_sub(t->to, t->from)), up = v3_across(VEC3_UP, axis),
         side = v3_cross(axis, up);
    vec3 out = v3_turn(up, side, around), center = v3_lerp(t->from, t->to, along);
    float turn = TAU * key_unit(t->key), length = v3_distance(t->from, t->to);
    float knots = 1.0f + 0.07f * sin_f(9.0f * along + 2.0f * around + turn) +
                  0.05f * sin_f(3.0f * around - turn);
    float radius = lerp(t->radius, t->end_radius, along) * knots * ring_inflation(t->sides);
    /* Ends are broken, always inward, so that the log is no longer than it should be. */
    float broken = t->jag * (0.5f + 0.3f * sin_f(around + 3.0f * turn + 4.0f * along) +
                             0.2f * sin_f(4.0f * around + turn));
    if (t->sides >= MIN_SPLINTERED) {
        /* Splinters of one length would make a crown. */
        uint32_t corner = (uint32_t)round_i((around + PI) / TAU * (float)t->sides) % t->sides;
        float chance = key_unit(key_for(t->key, 2 * corner + (along > 0.5f)));
        broken *= corner % 2 ? 0.2f + 1.1f * chance : 0.9f + 0.8f * chance;
    }
    float shift = along == 0.0f ? broken : along == 1.0f ? -broken : 0.0f;
    center =
        v3_step(v3_step(center, side, t->bow * (0.5f - sin_f(PI * along * (1.2f - 0.2f * along)))),
                axis, shift);
    return (vertex){.position = v3_step(center, out, radius),
                    .normal = out,
                    .tangent = v3_cross(axis, out),
                    .handedness = 1.0f,
                    .uv = {LOG_BARK_SHARE * ((around - side_angle(t, 0)) / TAU),
                           -(along * length + shift) / (TAU * t->radius)}};
}

static void add_end(mesh *m, const tube *t, float along)
{
    const float corner = 1.0f - LOG_BARK_SHARE;
    uint32_t first = m->vertex_count;
    vec3 out = v3_scale(v3_unit(v3_sub(t->to, t->from)), 2.0f * along - 1.0f);
    for (uint32_t i = 0; i < t->sides; i++) {
        float around = side_angle(t, i);
        vertex v = tube_at(t, along, around);
        v.normal = v3_unit(v3_step(out, v.normal, 0.25f));
        v.tangent = v3_perpendicular(v.normal);
        v.uv = (vec2){LOG_BARK_SHARE + corner * (0.5f + END_MAP_RADIUS * sin_f(around)),
                      corner * (0.5f + END_MAP_RADIUS * cos_f(around))};
        v.color = END_GRAIN;
        mesh_add_vertex(m, &v);
    }
    bool hollow = t->sides >= MIN_SPLINTERED;
    uint32_t hub = hollow ? m->vertex_count : first;
    if (hollow) {
        vec3 heart =
            v3_lerp(tube_at(t, along, 0.0f).position, tube_at(t, along, PI).position, 0.5f);
        mesh_add_vertex(m, &(vertex){.position = v3_step(heart, out, -HOLLOW * t->jag),
                                     .normal = out,
                                     .tangent = v3_perpendicular(out),
                                     .handedness = 1.0f,
                                     .uv = {LOG_BARK_SHARE + 0.5f * corner, 0.5f * corner},
                                     .color = END_GRAIN});
    }
    for (uint32_t i = !hollow; i + !hollow < t->sides; i++) {
        uint32_t here = first + i, next = first + (i + 1) % t->sides;
        mesh_add_triangle(m, hub, along == 0.0f ? next : here, along == 0.0f ? here : next);
    }
}

static void add_tube(mesh *m, const tube *t)
{
    uint32_t first = m->vertex_count, stride = t->sides + 1;
    for (uint32_t ring = 0; ring < t->rings; ring++) {
        for (uint32_t i = 0; i <= t->sides; i++) {
            vertex v = tube_at(t, (float)ring / (float)(t->rings - 1), side_angle(t, i));
            if (i == t->sides) v.position = mesh_position(m, m->vertex_count - t->sides);
            mesh_add_vertex(m, &v);
            if (!ring || !i) continue;
            uint32_t here = first + ring * stride + i;
            mesh_add_patch(m, (patch){{here - stride - 1, here - stride, here, here - 1}});
        }
    }
}

void log_mesh(mesh *m, float length, float radius, uint32_t triangles, random_key key)
{
    uint32_t stub_sides = triangles >= MIN_WITH_BOTH_STUBS ? STUB_SIDES : 3;
    uint32_t stubs = triangles >= MIN_WITH_BOTH_STUBS ? STUBS : triangles >= MIN_WITH_STUBS;
    uint32_t left = triangles - stubs * (3 * stub_sides - 2);
    /* Two ends, and two triangles for each side between rings. */
    uint32_t rings = clamp_u((uint32_t)sqrtf(0.3f * (float)left), 2, 12),
             sides = (left + 4) / (2 * rings);
    if (sides >= MIN_SPLINTERED) sides = left / (2 * rings);
    rng d = {key};
    /* A branch tapers and bends more than a length of trunk. */
    const float slender = smoothstep(STOUT, SLENDER, length / radius),
                thin_end = lerp(THIN_END, BRANCH_END, slender);
    tube trunk = {.from = {-0.5f * length, AXIS_HEIGHT * radius, 0.0f},
                  .to = {0.5f * length, AXIS_HEIGHT * thin_end * radius, 0.0f},
                  .radius = 0.95f * radius,
                  .end_radius = thin_end * radius,
                  .bow =
                      rings > 2 ? min_f(0.04f * length, lerp(0.6f, 1.6f, slender) * radius) : 0.0f,
                  .jag = min_f(1.3f * radius, 0.08f * length),
                  .sides = min_u(sides, 20),
                  .rings = rings,
                  .key = rng_bits(&d)};
    add_tube(m, &trunk);
    add_end(m, &trunk, 0.0f);
    add_end(m, &trunk, 1.0f);
    for (uint32_t i = 0; i < stubs; i++) {
        vec3 chance = rng_cube(&d),
             foot = v3_lerp(trunk.from, trunk.to, (i ? 0.3f : 0.64f) + 0.06f * chance.x);
        vec3 way = v3_unit(v3(0.7f, 0.65f, (i ? -0.65f : 0.5f) + 0.2f * chance.y));
        tube stub = {.from = foot,
                     .to = v3_step(foot, way, min_f(radius * (i ? 2.0f : 2.7f), 0.3f * length)),
                     .radius = 0.42f * radius,
                     .end_radius = 0.17f * radius,
                     .jag = 0.4f * radius,
                     .sides = stub_sides,
                     .rings = 2,
                     .key = rng_bits(&d)};
        add_tube(m, &stub);
        add_end(m, &stub, 1.0f);
    }
}
