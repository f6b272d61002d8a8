/* What the files of the obstacle's passes share. */
#pragma once

#include "geometry/obstacle.h"
#include "plant/shape/shape.h"

/* Gives the plant its recipe's obstacle, with the margins for one of this size. */
bool place_obstacle(shaping *s, float size, float trunk_radius);

/* ---- sky.c ---- */

/* What the obstacle hides of the sky from one place. All zero is the open sky. */
typedef struct sky_view {
    float shade; /* the share of the light that is lost */
    vec3 away; /* level, toward the light that is left. It is about 1 long at the foot of a wall */
} sky_view;

typedef struct sky sky;

/* For a plant of this size. NULL if memory runs out. */
sky *sky_make(const obstacle *o, float size, arena *memory);

sky_view sky_from(sky *k, vec3 point);

/* ---- clip.c ---- */

/* Ends each stem from `first` on that would touch the obstacle in a leafy point, about `room` short
 * of it, and turns leaves away. It only marks what goes. Returns for each stem whether it was cut
 * short, or NULL after an error. */
const bool *clip_plant(plant *p, uint32_t first, float room);

/* ---- refill.c ---- */

/* Grafts boughs onto a swept plant where there is light, until it has about `wanted` organs. It
 * never has more than `most_leaves`. */
bool refill_crown(shaping *s, sky *k, float size, uint32_t wanted, uint32_t most_leaves);
