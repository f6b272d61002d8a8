/* A PNG carries no mips, and an engine's box filter thins a cut-out crown with distance. */
#pragma once

#include "texture/atlas/canvas.h"

/* Chooses the cutoff under which mips down to `least_side` best keep the image's
 * area. Where one of the `cells` would still lose some, there or in the next two mips, a few of its
 * clear texels get a trace of alpha, far below the cutoff. If it `is_seen_far`, where a card is a
 * pixel or two, the cutoff is low enough for the smallest mips too, and some texels are dimmed. */
bool mips_keep_area(const canvas *c, const pixel_rect *cells, uint32_t cell_count,
                    uint32_t least_side, bool is_seen_far, float *cutoff, arena *scratch);
