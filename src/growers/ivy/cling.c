/* Moves a shoot's tip over the host. A step goes straight ahead, and then drops back to a fixed
 * height over the nearest point of the surface, so the host need not be closed or face any one way.
 * The step is kept only if the box around the new length of stem touches nothing. Otherwise the tip
 * turns onto the wall ahead, or tries half the length. */
#include "growers/ivy/grower.h"

#define OUTER_EDGE 0.75f     /* cosine between two normals, below which the stem rounds an edge */
#define MITRE_REACH 0.7f     /* radii by which a ring at a bend reaches past its node */
#define MIN_MOVE 0.3f        /* heights */
#define LOWEST_SKY (-0.15f)  /* of a direction's y: below it lies the ground */
#define REGRIP_FLOOR (-0.3f) /* the least y of a normal that a hanging stem attaches to again */

enum { STEP_TRIES = 6, SKY_RAYS = 4 };

/* Whether a stem may go from the tip to a point over `triangle`. */
ALWAYS_INLINE bool is_clear(const ivy_grower *g, const shoot_tip *tip, vec3 to, uint32_t triangle,
                            vec3 normal, float radius)
{
    const vec3 from = tip->position;
    float length = v3_distance(from, to), past = MITRE_REACH * radius;
    if (length < MIN_MOVE * cling_height(g, radius) || to.y - HOVER * radius < g->support->ground)
        return false;
    /* A stem doubles back at a keep-out box, and its ring then reaches a whole radius ahead. */
    if (g->support->keep_out_count &&
        support_keep_out_distance(g->support, to, HOVER * radius) < HOVER * radius)
        return false;
    vec3 along = v3_scale(v3_sub(to, from), 1.0f / length), out = v3_across(normal, along);
    oriented_box box = {v3_step(from, along, 0.5f * (length + past)),
                        {along, v3_cross(out, along), out},
                        {0.5f * (length + past), radius, radius}};
    if (g->faces->is_useful && !tip->hangs &&
        (face_holds_box(face_of(g->faces, triangle, normal), &box) ||
         (triangle != tip->triangle &&
          face_holds_box(face_of(g->faces, tip->triangle, normal), &box))))
        return !(g->support->keep_out_count && support_keeps_out(g->support, &box));
    return support_is_clear(g->support, &box);
}

/* Turns the direction as the surface turns under it. */
ALWAYS_INLINE void turn_onto(shoot_tip *tip, vec3 normal)
{
    vec3 half = v3_unit_or(v3_add(tip->normal, normal), tip->direction);
    tip->direction =
        v3_across(v3_step(tip->direction, half, -2.0f * v3_dot(tip->direction, half)), normal);
    tip->normal = normal;
}

ALWAYS_INLINE bool move_to(const ivy_grower *g, shoot_tip *tip, vec3 to, uint32_t triangle,
                           vec3 normal, float radius)
{
    if (!is_clear(g, tip, to, triangle, v3_add(tip->normal, normal), radius)) return false;
    tip->triangle = triangle;
    tip->position = to;
    turn_onto(tip, normal);
    return true;
}

ALWAYS_INLINE bool is_over(const surface *host, uint32_t triangle, vec3 point, float reach,
                           surface_hit *hit)
{
    const uint32_t *corners = host->mesh.corners + 3 * (size_t)triangle;
    vec3 a = host->mesh.positions[corners[0]], to = v3_sub(point, a);
    vec3 u = v3_sub(host->mesh.positions[corners[1]], a),
         v = v3_sub(host->mesh.positions[corners[2]], a);
    vec3 face = v3_cross(u, v);
    float area2 = v3_dot(face, face), out = v3_dot(to, face);
    float second = v3_dot(v3_cross(to, v), face), third = v3_dot(v3_cross(u, to), face);
    if (!(second > 0.0f && third > 0.0f && second + third < area2 &&
          square(out) < square(reach) * area2))
        return false;
    hit->position = v3_step(point, face, -out / area2);
    hit->triangle = triangle;
    return true;
}

/* Saves a search of the host, where the point is still over the same triangle, or over the one
 * that is likely the other half of its quad. */
ALWAYS_INLINE bool is_still_over(const surface *host, uint32_t triangle, vec3 point, float reach,
                                 surface_hit *hit)
{
    return is_over(host, triangle, point, reach, hit) ||
           ((triangle ^ 1) < host->mesh.triangle_count &&
            is_over(host, triangle ^ 1, point, reach, hit));
}

/* Steps ahead, and then back onto the nearest surface. */
ALWAYS_INLINE bool follow_surface(const ivy_grower *g, shoot_tip *tip, float length, float radius,
                                  bool is_first_try)
{
    float height = cling_height(g, radius);
    vec3 ahead = v3_step(tip->position, tip->direction, length);
    surface_hit hit;
    if (!(is_first_try &&
          is_still_over(g->support->host, tip->triangle, ahead, 2.0f * height, &hit)) &&
        !surface_nearest(g->support->host, ahead, 2.0f * height, &hit) &&
        !surface_nearest(g->support->host, ahead, length + 3.0f * height, &hit))
        return false;
    vec3 normal = v3_unit_or(v3_sub(ahead, hit.position), tip->normal);
    float bend = v3_dot(normal, tip->normal);
    if (bend < -0.5f) {
        normal = v3_scale(normal, -1.0f); /* the step went under a rising surface */
    } else if (bend < OUTER_EDGE && v3_dot(normal, tip->direction) > 0.0f) {
        /* Halfway round, and far enough out to clear both faces. */
        normal = v3_unit(v3_add(normal, tip->normal));
        height /= max_f(v3_dot(normal, tip->normal), 0.7f);
    }
    return move_to(g, tip, v3_step(hit.position, normal, height), hit.triangle, normal, radius);
}

/* If a wall is ahead, turns onto it, after moving up to it if there is room to. */
static bool meet_wall(const ivy_grower *g, shoot_tip *tip, float length, float radius, bool *moved)
{
    float height = cling_height(g, radius);
    surface_hit hit;
    if (!surface_ray(g->support->host, tip->position, tip->direction, length + 2.0f * height, &hit))
        return false;
    float facing = v3_dot(hit.normal, tip->direction);
    vec3 wall = v3_scale(hit.normal, facing > 0.0f ? -1.0f : 1.0f);
    float room = hit.distance - height / max_f(fabsf(facing), 0.05f);
    *moved = room > 0.0f && move_to(g, tip, v3_step(tip->position, tip->direction, room),
                                    hit.triangle, wall, radius);
    if (!*moved) turn_onto(tip, wall);
    return true;
}

ALWAYS_INLINE bool fall(const ivy_grower *g, shoot_tip *tip, float length, float radius)
{
    vec3 to = v3_step(tip->position, tip->direction, length);
    if (is_clear(g, tip, to, tip->triangle, tip->normal, 1.5f * radius)) {
        tip->position = to;
        tip->normal = v3_across(tip->normal, tip->direction);
        return true;
    }
    bool moved = false;
    shoot_tip landed = *tip;
    if (!meet_wall(g, &landed, length, radius, &moved) || landed.normal.y < REGRIP_FLOOR || !moved)
        return false;
    *tip = landed;
    tip->hangs = false;
    return true;
}

WIDE_KERNEL static bool take_step(const ivy_grower *g, shoot_tip *tip, float length, float radius)
{
    if (tip->hangs) return fall(g, tip, length, radius) || fall(g, tip, 0.4f * length, radius);
    for (int i = 0; i < STEP_TRIES; i++) {
        if (follow_surface(g, tip, length, radius, i == 0)) return true;
        bool moved = false, turned = i == 0 && meet_wall(g, tip, length, radius, &moved);
        if (moved) return true;
        if (!turned) length *= 0.5f;
    }
    return false;
}

bool cling_step(const ivy_grower *g, shoot_tip *tip, float length, float radius)
{
    return take_step(g, tip, length, radius);
}

uint32_t cling_openness(const ivy_grower *g, vec3 point, vec3 normal, uint32_t enough)
{
    const surface *host = g->support->host;
    float reach = 2.0f * v3_length(box3_size(host->bounds));
    vec3 from = v3_step(point, normal, cling_height(g, 0.0f)), aside = v3_across(VEC3_UP, normal);
    uint32_t open = 0;
    for (int i = 0; i < SKY_RAYS && open < enough && from.y >= g->support->ground; i++) {
        vec3 way = i ? v3_turn(normal, aside, 1.0f) : normal;
        if (i) aside = v3_turn(aside, v3_cross(normal, aside), TAU / (SKY_RAYS - 1));
        surface_hit hit;
        open += way.y > LOWEST_SKY && !surface_ray(host, from, way, reach, &hit);
    }
    return open;
}

bool cling_start(const ivy_grower *g, shoot_tip *tip, vec3 point, vec3 normal, float radius)
{
    float height = cling_height(g, radius), floor = g->support->ground + 1.5f * height;
    vec3 position = v3_step(point, normal, height);
    /* In a corner, each wall pushes in turn. */
    for (int i = 0; i < STEP_TRIES; i++) {
        position.y = max_f(position.y, floor);
        vec3 across = v3_perpendicular(normal);
        oriented_box box = {
            position, {normal, across, v3_cross(normal, across)}, {radius, radius, radius}};
        if (support_is_clear(g->support, &box)) {
            *tip = (shoot_tip){position, normal, v3_across(VEC3_UP, normal), false, 0};
            return true;
        }
        surface_hit hit;
        if (!surface_nearest(g->support->host, position, 2.0f * height, &hit)) break;
        vec3 away = v3_unit_or(v3_sub(position, hit.position), normal);
        position = v3_step(hit.position, away, height * (1.0f + 0.15f * (float)i));
    }
    return false;
}
