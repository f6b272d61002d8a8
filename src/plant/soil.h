/* The surface of a root plate. The skeleton holds only its profile, as a stem that is marked as
 * soil. Roots are laid along this surface, and every level's mesh is a sample of it. */
#pragma once

#include "plant/plant.h"

typedef struct soil_plate {
    vec3 center;         /* of its face, which was the ground */
    vec3 deep, up, side; /* into the soil, and across it */
    float radius;
    float face, underside; /* metres over each, from its middle to the rim */
    uint32_t first_node, last_node;
    const plant *plant;
    random_key key;
} soil_plate;

soil_plate soil_plate_of(const plant *p, uint32_t stem);

/* Where a distance along its stem lies: from -1 in the middle of the face, through 0 at the rim, to
 * 1 in the middle of the underside. */
float soil_latitude(const soil_plate *pl, float distance);

typedef struct soil_point {
    vec3 position;
    vec3 outward; /* roughly */
    float lump;   /* from about -1 in a crease to 1 on a clod */
    float reach;  /* how far the rim is torn out here, over its mean */
    float moss;   /* 0 to 1 */
} soil_point;

/* `angle` is from straight up. `gap` is that between samples, over the radius: finer clods fade
 * out, or they would be spikes. */
soil_point soil_at(const soil_plate *pl, float latitude, float angle, float gap);
