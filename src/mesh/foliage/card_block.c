#include "mesh/foliage/card_block.h"

void card_block_load(card_block *b, const card *cards, size_t left, const kit *k)
{
    const size_t count = b->count = min_u64(left, BLOCK_ITEMS);
    b->cards = cards;
    block_load(b->pose, CARD_POSE_FLOATS, cards, sizeof *cards, count);
    for (size_t i = 0; i < count; i++) b->middle[i] = k->cards[cards[i].cell].sprig.center;
    block_pad(&b->middle, 1, count);
}

void card_block_store(card *cards, const card_block *b)
{
    block_store((float *)cards, sizeof *cards / sizeof(float), b->pose, CARD_POSE_FLOATS, b->count);
}

void card_block_clumps(clump_block *clumps, const card_block *b, const plant *p, const light *l)
{
    const void *items[BLOCK_ITEMS];
    for (size_t i = 0; i < b->count; i++) items[i] = &l->clumps[p->stems[b->cards[i].stem].clump];
    block_gather(clumps->sphere, 4, items, b->count);
}
