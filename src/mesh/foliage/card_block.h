/* Where some cards are and how they lie, as a block (base/block.h). */
#pragma once

#include "base/block.h"
#include "mesh/foliage/cards.h"

enum { CARD_POSE_FLOATS = 12 };
static_assert(offsetof(card, color) == CARD_POSE_FLOATS * sizeof(float), "a card's pose is first");

typedef struct card_block {
    union {
        struct {
            block_floats root[3], length, axis[3], widen, normal[3], arch;
        };
        block_floats pose[CARD_POSE_FLOATS];
    };
    block_floats middle; /* how far along its length its area is centred */
    const card *cards;
    size_t count;
} card_block;

/* Takes as many of the `left` >= 1 cards as a block holds. */
void card_block_load(card_block *b, const card *cards, size_t left, const kit *k);

/* Gives the cards their new poses. */
void card_block_store(card *cards, const card_block *b);

/* Fills in the clump that each card belongs to. */
void card_block_clumps(clump_block *clumps, const card_block *b, const plant *p, const light *l);

ALWAYS_INLINE vec3 card_block_center(const card_block *b, size_t i)
{
    return v3_step(block_get(b->root, i), block_get(b->axis, i), b->length[i] * b->middle[i]);
}
