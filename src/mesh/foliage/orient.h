/* Chooses which way each card of a far level faces. orient.c states the objective. */
#pragma once

#include "mesh/foliage/cards.h"

enum { ORIENT_VIEWS = 12, ORIENT_ROLLS = 8, ORIENT_PITCHES = 5 };
enum { VIEW_GROUPS = ORIENT_VIEWS / 4, ORIENT_CANDIDATES = ORIENT_ROLLS * ORIENT_PITCHES };

/* What all the cards of one crown share. Views are held one to a lane. */
typedef struct orienter {
    vec3 center, inverse_extent; /* of the crown */
    float drape;
    vec3x4 views[VIEW_GROUPS];
    vec3x4 rays[VIEW_GROUPS]; /* the views' directions, where the crown is a unit ball */
    f32x4 weights[VIEW_GROUPS], fullness[VIEW_GROUPS];
    /* A candidate is one of these rolls about the card's axis, and then one of these pitches. */
    float roll_cosines[ORIENT_ROLLS], roll_sines[ORIENT_ROLLS];
    float pitch_cosines[ORIENT_PITCHES], pitch_sines[ORIENT_PITCHES];
    f32x4 owed[VIEW_GROUPS]; /* what the last card failed to show in each view */
} orienter;

/* `crown` holds the cards' centres. `drape` is the recipe's canopy.drape. */
void orient_begin(orienter *o, box3 crown, float drape);

/* A card that replaces a cluster. */
typedef struct bough {
    card *card;
    card_cluster cluster;
    vec3 center;
    float scatter; /* the variance of the members' axes, from 0 to 1 */
} bough;

/* Sets the axis and normal of at most a block of cards. Each comes in pointing as its cluster does.
 */
void orient_boughs(orienter *o, const bough *boughs, uint32_t count, const kit *k);
