/* Fits the pieces of a card to an artist's leaves. The card was measured before any pixel was read,
 * so it is the pieces that yield. */
#pragma once

#include "kit/kit.h"

/* Gives a piece its leaf's own proportions, within the card's outline. False if it has no room. */
bool scanned_fit(piece *p, const scanned_leaf *leaf, const kit_card *card, const organ_painter *d);

/* `k`, unless its cards were arranged for leaves and the image shows a whole sprig: then a copy in
 * `scratch`, whose cards are arranged for that. NULL if memory runs out. */
const kit *scanned_arrangement(const kit *k, const leaf_scan *scan, arena *scratch);
