/* Puts the roots of cards on a level's wood. */
#pragma once

#include "mesh/foliage/cards.h"

/* A level's wood, laid out for many searches. */
typedef struct wood_index {
    const wood_level *wood;
    uint32_t *hosts; /* for each stem: itself if it is kept, or else its first kept ancestor */
    /* For the segment from each ring to the next. */
    float *foot[3], *along[3];
    float *per_length2;
} wood_index;

bool wood_index_build(wood_index *index, const wood_level *wood, arena *memory);

/* The segment of wood that is nearest to a card's root. */
typedef struct card_seat {
    uint32_t stem; /* NO_STEM if there is none, and then the card stays where it is */
    uint32_t ring; /* that it starts at */
    float gap2;    /* square metres */
} card_seat;

/* Finds the card's seat on the host of its stem. */
void card_find_seat(card_seat *seat, const card *c, const wood_index *index);

/* If the card's seat is not near, takes any nearer one on this stem's host. */
void card_try_other_seat(card_seat *seat, const card *c, uint32_t stem, const wood_index *index);

/* Puts each card's root in its seat, and swings it to keep its tip near where it was. */
void cards_seat(card *cards, const card_seat *seats, uint32_t count, const kit *k,
                const wood_level *wood);

/* Makes a new list, with each card moved onto what is left of its stem. */
bool cards_root(card_list *list, const kit *k, const wood_level *wood, arena *memory);
