/* A dome with faces cut off it, as rings up to a cap. */
#include "build/solids.h"

#define BURIED_ANGLE 0.22f  /* radians below level at which the lowest ring lies */
#define CUT_SHOULDERS 0.09f /* the width that makes up for them, with only two rings */
#define EDGE_SOFTNESS 0.03f
#define LEAST_MAP_REACH 0.27f /* of the texture, for each radian from the top */
#define MAP_SIZE 0.7f         /* metres that it spans on a rock large enough to repeat it */

enum { FACES = 13, MOST_RINGS = 9 };

/* In a unit dome. */
typedef struct rock {
    vec3 normals[FACES];
    float distances[FACES];
} rock;

typedef struct rock_point {
    vec3 position, normal;
} rock_point;

static rock rock_for(random_key key)
{
    rock r;
    dice d = {key};
    for (int i = 0; i < FACES; i++) {
        float up = lerp(0.97f, -0.25f, (float)i / (FACES - 1)), around = GOLDEN_ANGLE * (float)i,
              out = sqrtf(1.0f - up * up);
        r.normals[i] = v3_unit(
            v3_step(v3(out * cos_f(around), up, out * sin_f(around)), roll_cube(&d), 0.36f));
        r.distances[i] = roll_between(&d, 0.62f, 0.92f);
    }
    return r;
}

/* The nearest face along a unit direction, blended with any that are almost as near. */
static rock_point rock_at(const rock *r, vec3 way)
{
    float reaches[FACES], nearest = 1.1f, total = 1e-3f, sum = 1e-3f * nearest;
    for (int i = 0; i < FACES; i++) {
        reaches[i] = r->distances[i] / max_f(v3_dot(way, r->normals[i]), 1e-3f);
        nearest = min_f(nearest, reaches[i]);
    }
    vec3 normal = v3_scale(way, 0.15f);
    for (int i = 0; i < FACES; i++) {
        float weight = square(saturate(1.0f - (reaches[i] - nearest) / (2.0f * EDGE_SOFTNESS)));
        normal = v3_step(normal, r->normals[i], weight);
        sum += weight * min_f(reaches[i], 1.1f);
        total += weight;
    }
    return (rock_point){v3_scale(way, sum / total), v3_unit(normal)};
}

static float ring_angle(uint32_t ring, uint32_t rings)
{
    return lerp(-BURIED_ANGLE, 0.5f * PI, (float)ring / ((float)rings - 0.45f));
}

/* Returns the triangles that they make. */
static uint32_t choose_rings(uint32_t widest, uint32_t *sides, uint32_t *rings)
{
    uint32_t triangles = 0;
    *rings = clamp_u((widest + 5) / 4, 2, MOST_RINGS);
    for (uint32_t i = 0; i < *rings; i++) {
        sides[i] =
            max_u((uint32_t)round_i((float)widest * pow_f(cos_f(ring_angle(i, *rings)), 0.8f)), 3);
        if (i) triangles += sides[i - 1] + sides[i];
    }
    return triangles + sides[*rings - 1] - 2;
}

/* Joins two rings of vertices, stepping along whichever is behind. */
static void stitch(mesh *m, uint32_t low, uint32_t low_sides, uint32_t high, uint32_t high_sides)
{
    uint32_t from = low, to = high;
    for (uint32_t a = 0, b = 0; a < low_sides || b < high_sides;) {
        bool along_low = b == high_sides ||
                         (a < low_sides && (2 * a + 1) * high_sides <= (2 * b + 1) * low_sides);
        uint32_t next =
            along_low ? low + (++a < low_sides ? a : 0) : high + (++b < high_sides ? b : 0);
        mesh_add_triangle(m, from, to, next);
        *(along_low ? &from : &to) = next;
    }
}

void rock_mesh(mesh *m, vec3 radii, uint32_t triangles, random_key key)
{
    const rock r = rock_for(key);
    uint32_t sides[MOST_RINGS], rings, widest = 40, first = m->vertex_count, ring_start = first;
    while (choose_rings(widest, sides, &rings) > triangles) widest--;
    float top = rock_at(&r, VEC3_UP).position.y;
    float map_reach = max_f(LEAST_MAP_REACH, (radii.x + radii.y + radii.z) / 3.0f / MAP_SIZE);
    /* Few rings cut the top off, so they are lifted toward it. */
    float lift = lerp(1.0f / top, 1.0f / (top * sin_f(ring_angle(rings - 1, rings))), 0.7f);
    for (uint32_t ring = 0; ring < rings; ring++) {
        float up = ring_angle(ring, rings), from_top = 0.5f * PI - up,
              wider =
                  ring_inflation(sides[ring]) * (1.0f + CUT_SHOULDERS / square((float)(rings - 1)));
        vec3 scale = v3_mul(radii, v3(wider, lift, wider));
        for (uint32_t i = 0; i < sides[ring]; i++) {
            float around = TAU * (float)i / (float)sides[ring];
            vec3 out = v3(cos_f(around), 0.0f, sin_f(around)), way = v3_turn(out, VEC3_UP, up);
            rock_point p = rock_at(&r, way);
            vec3 normal =
                v3_unit(v3(p.normal.x / radii.x, p.normal.y / radii.y, p.normal.z / radii.z));
            /* The texture is wrapped down from the top, and +X with it. */
            vec3 tangent = v3_rotate(v3(1.0f, 0.0f, 0.0f), v3_cross(VEC3_UP, out), from_top);
            vertex v = {
                .position = v3_mul(p.position, scale),
                .normal = normal,
                .tangent = v3_across(tangent, normal),
                .handedness = 1.0f,
                .uv = {0.5f + map_reach * from_top * out.x, 0.5f + map_reach * from_top * out.z}};
            mesh_add_vertex(m, &v, &(sway){0});
        }
        if (ring) stitch(m, ring_start - sides[ring - 1], sides[ring - 1], ring_start, sides[ring]);
        if (ring + 1 < rings) ring_start += sides[ring];
    }
    for (uint32_t i = 1; i + 1 < sides[rings - 1]; i++)
        mesh_add_triangle(m, ring_start, ring_start + i + 1, ring_start + i);
}
