/* A dome with faces cut off it, as rings up to a cap. */
#include "mesh/props/solids.h"

#define BURIED_ANGLE 0.22f  /* radians below level at which the lowest ring lies */
#define CUT_SHOULDERS 0.09f /* the width that makes up for them, with only two rings */
#define EDGE_SOFTNESS 0.012f
#define SNAP 0.55f /* over the count of rings: under half a cell, so that none folds over */
#define FLATNESS 0.75f
#define MIN_MAP_REACH 0.32f /* of the texture, for each radian from the top */
#define MAP_SIZE 0.6f       /* metres that it spans on a rock large enough to repeat it */

enum { FACES = 15, MAX_RINGS = 9, MAX_SIDES = 40 };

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
    rng d = {key};
    for (int i = 0; i < FACES; i++) {
        float up = lerp(0.97f, -0.25f, (float)i / (FACES - 1)), around = GOLDEN_ANGLE * (float)i,
              out = sqrtf(1.0f - up * up);
        r.normals[i] =
            v3_unit(v3_step(v3(out * cos_f(around), up, out * sin_f(around)), rng_cube(&d), 0.36f));
        r.distances[i] = rng_between(&d, 0.58f, 0.88f);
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

/* Slides a point of the surface onto the nearest edge of its face, if that is within `reach`, so
 * that triangles end where faces do. */
static vec3 onto_edge(const rock *r, vec3 at, float reach)
{
    int own = 0;
    for (int i = 1; i < FACES; i++) {
        if (r->distances[i] - v3_dot(at, r->normals[i]) <
            r->distances[own] - v3_dot(at, r->normals[own]))
            own = i;
    }
    vec3 best = at;
    for (int i = 0; i < FACES; i++) {
        vec3 way = v3_step(r->normals[i], r->normals[own], -v3_dot(r->normals[i], r->normals[own]));
        float slope = v3_length(way), gap = r->distances[i] - v3_dot(at, r->normals[i]);
        if (i == own || fabsf(gap) >= reach * slope) continue;
        reach = fabsf(gap) / slope;
        best = v3_step(at, way, gap / square(slope));
    }
    return best;
}

static float ring_angle(uint32_t ring, uint32_t rings)
{
    return lerp(-BURIED_ANGLE, 0.5f * PI, (float)ring / ((float)rings - 0.45f));
}

/* Returns the triangles that they make. */
static uint32_t choose_rings(uint32_t widest, uint32_t *sides, uint32_t *rings)
{
    uint32_t triangles = 0;
    *rings = clamp_u((widest + 5) / 4, 2, MAX_RINGS);
    for (uint32_t i = 0; i < *rings; i++) {
        sides[i] =
            max_u((uint32_t)round_i((float)widest * pow_f(cos_f(ring_angle(i, *rings)), 0.8f)), 3);
        if (i) triangles += sides[i - 1] + sides[i];
    }
    return triangles + sides[*rings - 1] - 2;
}

/* A vertex of the rings, before the triangles that meet at it take their faces' normals. */
typedef struct corner {
    vec3 at, normal, tangent;
    vec2 uv;
} corner;

typedef struct rock_mesher {
    mesh *mesh;
    rock rock;
    vec3 radii;
    corner corners[MAX_RINGS * MAX_SIDES];
} rock_mesher;

static void add_facet(rock_mesher *r, uint32_t a, uint32_t b, uint32_t c)
{
    const corner *corners[] = {&r->corners[a], &r->corners[b], &r->corners[c]};
    vec3 flat = v3_unit(
        v3_cross(v3_sub(corners[1]->at, corners[0]->at), v3_sub(corners[2]->at, corners[0]->at)));
    uint32_t first = r->mesh->vertex_count;
    for (int i = 0; i < 3; i++) {
        vec3 normal = v3_unit(v3_lerp(corners[i]->normal, flat, FLATNESS));
        mesh_add_vertex(r->mesh, &(vertex){.position = corners[i]->at,
                                           .normal = normal,
                                           .tangent = v3_across(corners[i]->tangent, normal),
                                           .handedness = 1.0f,
                                           .uv = corners[i]->uv});
    }
    mesh_add_triangle(r->mesh, first, first + 1, first + 2);
}

/* Joins a ring to the next, stepping along whichever is behind. */
static void join_rings(rock_mesher *r, uint32_t low, uint32_t low_sides, uint32_t high_sides)
{
    uint32_t high = low + low_sides;
    for (uint32_t a = 0, b = 0; a < low_sides || b < high_sides;) {
        uint32_t from = low + (a < low_sides ? a : 0), to = high + (b < high_sides ? b : 0);
        bool along_low = b == high_sides ||
                         (a < low_sides && (2 * a + 1) * high_sides <= (2 * b + 1) * low_sides);
        add_facet(r, from, to,
                  along_low ? low + (++a < low_sides ? a : 0) : high + (++b < high_sides ? b : 0));
    }
}

/* `snap` is how far it may slide to an edge. */
static corner corner_at(const rock_mesher *r, float up, float around, vec3 scale, float snap)
{
    vec3 radii = r->radii, out = v3(cos_f(around), 0.0f, sin_f(around));
    rock_point p = rock_at(&r->rock, v3_turn(out, VEC3_UP, up));
    vec3 at = onto_edge(&r->rock, p.position, snap), way = v3_unit(at);
    if (up < 0.0f) at.y = min_f(at.y, p.position.y);
    /* The texture is wrapped down from the top, and +X with it. */
    float level = sqrtf(square(way.x) + square(way.z)), from_top = atan2_f(level, way.y);
    float map_reach = max_f(MIN_MAP_REACH, (radii.x + radii.y + radii.z) / 3.0f / MAP_SIZE) *
                      from_top / max_f(level, 1e-6f);
    return (corner){v3_mul(at, scale),
                    v3_unit(v3(p.normal.x / radii.x, p.normal.y / radii.y, p.normal.z / radii.z)),
                    v3_rotate(v3(1.0f, 0.0f, 0.0f), v3_cross(VEC3_UP, out), from_top),
                    {0.5f + map_reach * way.x, 0.5f + map_reach * way.z}};
}

void rock_mesh(mesh *m, vec3 radii, uint32_t triangles, random_key key)
{
    rock_mesher r = {.mesh = m, .rock = rock_for(key), .radii = radii};
    uint32_t sides[MAX_RINGS], rings, widest = MAX_SIDES, start = 0;
    while (choose_rings(widest, sides, &rings) > triangles) widest--;
    float top = rock_at(&r.rock, VEC3_UP).position.y;
    /* Few rings cut the top off, so they are lifted toward it. */
    float lift = lerp(1.0f / top, 1.0f / (top * sin_f(ring_angle(rings - 1, rings))), 0.7f);
    float snap = rings > 2 ? SNAP / (float)rings : 0.0f;
    for (uint32_t ring = 0; ring < rings; ring++) {
        float wider =
            ring_inflation(sides[ring]) * (1.0f + CUT_SHOULDERS / square((float)(rings - 1)));
        for (uint32_t i = 0; i < sides[ring]; i++)
            r.corners[start + i] =
                corner_at(&r, ring_angle(ring, rings), TAU * (float)i / (float)sides[ring],
                          v3_mul(radii, v3(wider, lift, wider)), snap);
        if (ring) join_rings(&r, start - sides[ring - 1], sides[ring - 1], sides[ring]);
        if (ring + 1 < rings) start += sides[ring];
    }
    for (uint32_t i = 1; i + 1 < sides[rings - 1]; i++)
        add_facet(&r, start, start + i + 1, start + i);
}
