/* The pictures that an atlas's cards are stamped with: of leaves, flowers, twigs and strokes. */
#pragma once

#include "kit/kit.h"

/* One picture of a piece. A texture that is not painted has no mips. */
typedef struct picture {
    texture color;
    texture relief;            /* as leaf_paint_variant makes it */
    texture orm, translucency; /* only an artist's leaf has these */
} picture;

typedef struct picture_set {
    picture of_prototype[MAX_PROTOTYPES][PICTURE_VARIANTS];
    picture marks[PIECE_DOT + 1]; /* by piece_kind */
    const leaf_scan *scan;
    picture scanned[MAX_SCANNED_LEAVES];
} picture_set;

/* Fills a zeroed set with what these cards need, in an atlas of `side` pixels. `scan` has an
 * artist's leaves, if any. */
bool pictures_paint(picture_set *set, const kit *k, const kit_card *cards, uint32_t count,
                    const leaf_scan *scan, uint32_t side, arena *memory);

/* The card's pieces; or, if it shows an artist's leaves, a copy that is fitted to them, in which a
 * piece that has no room has no length. NULL if memory runs out. */
const piece *pieces_to_stamp(const picture_set *set, const kit *k, const kit_card *card,
                             arena *memory);

const picture *picture_of(const picture_set *set, const kit_card *card, const piece *p);
