/* What a free-standing plant keeps out of: a host, put in its place, and boxes. Questions and
 * answers are in the plant's coordinates. The host is never moved, only the questions, so it costs
 * nothing to put it somewhere else. */
#pragma once

#include "geometry/surface/surface.h"

typedef struct placed_surface {
    const surface *surface;
    vec3 position; /* of its origin */
    vec2 turn;     /* the cosine and sine, from +X toward +Z */
} placed_surface;

static inline vec3 turned_level(vec3 a, vec2 turn)
{
    return v3(a.x * turn.x - a.z * turn.y, a.y, a.x * turn.y + a.z * turn.x);
}

static inline vec3 placed_point(const placed_surface *s, vec3 point)
{
    return v3_add(s->position, turned_level(point, s->turn));
}

typedef struct obstacle {
    placed_surface parts[2]; /* any host, and then the faces of any boxes */
    uint32_t part_count;
    const box3 *boxes;
    uint32_t box_count;
    float margin; /* metres: what comes this near touches it */
    float foot;   /* wood may pass through it up to this distance, since a plant may stand on it */
    vec3 ground;  /* the normal. Roots may pass through it up to that height over the ground */
} obstacle;

/* Each box is given by any two opposite corners. False if memory runs out. */
bool obstacle_add_boxes(obstacle *o, const box3 *boxes, uint32_t count, arena *memory);

/* In both of these, the hit's normal points back toward the asker. */
bool obstacle_nearest(const obstacle *o, vec3 point, float reach, surface_hit *hit);
bool obstacle_ray(const obstacle *o, vec3 origin, vec3 direction, float reach, surface_hit *hit);

/* Whether a surface lies between two points. `hit` may be NULL. */
bool obstacle_parts(const obstacle *o, vec3 from, vec3 to, surface_hit *hit);

/* These keep the margin. They see only the host's faces, and so not what is wholly inside it. */
bool obstacle_touches_box(const obstacle *o, oriented_box box);
bool obstacle_touches_bounds(const obstacle *o, box3 bounds);
bool obstacle_touches_rod(const obstacle *o, vec3 from, vec3 to, float radius);
bool obstacle_touches_triangle(const obstacle *o, const vec3 corners[3]);

/* Whether every way out from the point crosses the faces an odd number of times. */
bool obstacle_encloses(const obstacle *o, vec3 point);
