#pragma once

#include "kit/pictures.h"
#include "texture/atlas/canvas.h"

/* The stamps that paint a card into an atlas of `side` pixels, back to front. NULL if memory runs
 * out. */
stamp *stamps_of_card(uint32_t *count, const picture_set *set, const kit *k, const kit_card *card,
                      uint32_t side, arena *memory);
