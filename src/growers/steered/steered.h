/* The targets that a steered skeleton grows toward, and the steering itself. */
#pragma once

#include "growers/species/grower.h"

/* A mass of foliage, or one twig's tip within a mass. */
typedef struct target {
    vec3 position;
    float radius;
    float tallness; /* a mass's height over its width */
    float order;    /* scratch, for sorting */
    uint32_t number;
} target;

/* Like crown_profile, but closed at the top, and at the plant's age. */
float crown_envelope(const species *s, float c);

/* A mass's radius, before chance varies it. */
float crown_mass_radius(const species *s);

/* Spreads masses over the crown's shape, for a tree of this height. */
void crown_spread_masses(const grower *g, float height, target *masses, uint32_t count);

/* Spreads twig tips through one mass. */
void crown_spread_tips(const grower *g, const target *mass, target *tips, uint32_t count);

/* By rising `order`. Those that hardly differ may stay as they are. */
void sort_targets(target *targets, uint32_t count);

/* ---- steered.c: steering single boughs from wood that has grown already ---- */

typedef struct steering steering;

/* For a tree of this height, with room for so many tips. NULL if memory runs out. */
steering *steering_create(grower *g, float height, uint32_t tips);

/* Grows a bough and its twigs from `joint` on a stem to one mass, by levels 2 and deeper. */
bool steer_bough(steering *st, uint32_t parent, float joint, float radius, target *mass,
                 random_key key);
