/* What a clinging plant grows on, and how each of its parts is held there. */
#pragma once

#include "base/simd.h"
#include "geometry/surface/surface.h"

/* How far a leaf turns about its stalk's foot, in radians. A positive flap lifts it off the host.
 */
#define MIN_FLAP (-0.18f)
#define MAX_FLAP 0.85f
#define MAX_TWIST 0.3f

/* Metres, at a scale of 1. */
#define SWAY_REACH 0.2f     /* the farthest that a wholly limp stem swings */
#define UNFOLDING 0.35f     /* of growth, from when a part appears until it is of full size */
#define UNFOLDING_LAG 0.05f /* of a leaf, behind its stem */

/* A hinged organ's shape, in its own sizes. */
#define HINGED_HALF_WIDTH 0.53f
#define HINGED_STALK 0.14f /* the share of its picture that shows only stalk */

typedef struct host_contact {
    vec3 normal;       /* away from the host; for what hangs, the way that it faces */
    float flexibility; /* 0 where it is attached, up to 1: its share of SWAY_REACH */
    bool hangs;
    bool forks;
    bool is_buried; /* so deep in a crack of the host that it need not be drawn */
    float shelter;  /* 0 where it is in plain sight, up to 1 where leaves or a crack hide it */
} host_contact;

/* Whether a leaf has so many others around it that its stalk would not be missed. */
static inline bool is_sheltered(const host_contact *contact)
{
    return contact->shelter > 0.0f;
}

typedef struct organ_contact {
    host_contact contact;
    float flutter; /* its share of a leaf's full turn: less, where the host is in the way */
    float phase;   /* of that motion, from 0 to 1 */
    float shade;   /* by the leaves that lie over it */
    vec3 color;    /* linear */
} organ_contact;

typedef struct support {
    const surface *host;
    float ground, scale, cell;
    bool cell_is_free; /* the mesher may make it smaller */
    const box3 *keep_out;
    uint32_t keep_out_count;
    bool faceted; /* it is to be drawn with flat faces, and opaque leaves */
    const host_contact *nodes;
    const organ_contact *organs;
} support;

/* Whether the box's bounds reach into a keep-out box. */
bool support_keeps_out(const support *s, const oriented_box *box);

/* Whether the box is clear of the host, the ground and every keep-out box. It is quickest if the
 * host faces along `away`. */
ALWAYS_INLINE bool support_is_clear_over(const support *s, const oriented_box *box,
                                         const vec3 *away)
{
    float drop = 0.0f;
    for (int i = 0; i < 3; i++) drop += fabsf(box->axes[i].y) * box->half_sizes[i];
    return !(box->center.y - drop < s->ground) &&
           !(s->keep_out_count && support_keeps_out(s, box)) &&
           !surface_touches_box_over(s->host, box, away);
}

ALWAYS_INLINE bool support_is_clear(const support *s, const oriented_box *box)
{
    return support_is_clear_over(s, box, &box->axes[2]);
}

/* Metres to the nearest keep-out box, or `most`. */
float support_keep_out_distance(const support *s, vec3 point, float most);

/* A point of the blade of an organ whose stalk rises by `arch` and whose tip is on its axis: `x`
 * across, and `t` from its base (0) to its tip (1). In the organ's frame: across, along, out. */
static inline vec3 hinged_point(float arch, float x, float t)
{
    const float stalk_reach = 0.2f, cup = 0.2f, bow = 0.26f;
    float along = sqrtf(square(1.0f - HINGED_STALK) - square(arch));
    return v3(x, stalk_reach + t * along,
              arch * (1.0f - t) + cup * fabsf(x) + bow * t * (1.0f - t));
}

/* In the same frame: a twist about the axis, and then a flap about the hinge. Each turn is its
 * cosine and sine. */
static inline vec3 hinged_turn(vec3 p, vec2 flap, vec2 twist)
{
    float out = p.z * twist.x - p.x * twist.y;
    return v3(p.x * twist.x + p.z * twist.y, p.y * flap.x - out * flap.y,
              p.y * flap.y + out * flap.x);
}
