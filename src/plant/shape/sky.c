/* The sky that an obstacle hides, by a few rays. Neighbouring twigs see much the same, so the first
 * to ask in each cell of a grid answers for the rest. */
#include "plant/shape/obstacle.h"

/* In sizes of the plant. Shade fades with distance, so that a far obstacle changes nothing. */
#define CELL 0.13f
#define FULL_SHADE_WITHIN 0.3f
#define NO_SHADE_BEYOND 0.8f

#define AWAY_AT_A_WALL 0.22f

enum { WAYS = 13, SLOTS = 2048 };

typedef struct sky_slot {
    random_key cell;
    sky_view view;
} sky_slot;

struct sky {
    const obstacle *obstacle;
    float size;
    vec3 ways[WAYS];
    sky_slot slots[SLOTS];
};

sky *sky_make(const obstacle *o, float size, arena *memory)
{
    sky *k = ARENA_ZERO(memory, sky, 1);
    if (!k) return NULL;
    k->obstacle = o;
    k->size = size;
    /* A spiral over a disc, lifted onto the dome: each way then brings as much light. */
    for (int i = 0; i < WAYS; i++) {
        float level = ((float)i + 0.5f) / WAYS, angle = GOLDEN_ANGLE * (float)i;
        k->ways[i] =
            v3(sqrtf(level) * cos_f(angle), sqrtf(1.0f - level), sqrtf(level) * sin_f(angle));
    }
    return k;
}

static sky_view look_around(const sky *k, vec3 point)
{
    const float near = FULL_SHADE_WITHIN * k->size, far = NO_SHADE_BEYOND * k->size;
    sky_view view = {0};
    for (const vec3 *way = k->ways; way < k->ways + WAYS; way++) {
        surface_hit hit;
        if (!obstacle_ray(k->obstacle, point, *way, far, &hit)) continue;
        float lost = (1.0f - smoothstep(near, far, hit.distance)) / WAYS;
        view.shade += lost;
        view.away = v3_step(view.away, v3(way->x, 0.0f, way->z), -lost / AWAY_AT_A_WALL);
    }
    return view;
}

sky_view sky_from(sky *k, vec3 point)
{
    vec3 at = v3_scale(point, 1.0f / (CELL * k->size));
    random_key cell = 1 | key_for((uint64_t)(uint32_t)floor_i(at.x) << 32 | (uint32_t)floor_i(at.z),
                                  (uint32_t)floor_i(at.y));
    sky_slot *slot = &k->slots[(cell >> 1) % SLOTS];
    if (slot->cell != cell) *slot = (sky_slot){cell, look_around(k, point)};
    return slot->view;
}
