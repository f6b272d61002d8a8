/* Keeps an atlas of fine lines, such as bare twigs, as full in every mip as it is up close. */
#pragma once

#include "texture/atlas/canvas.h"

/* `scales` are the cells' lengths in the world, against the least: a long card is still many pixels
 * when a short one is a few. Sets `cutoff`, and moves no texel across it. False if memory runs
 * out. */
bool haze_keep_area(const canvas *c, const pixel_rect *cells, const float *scales,
                    uint32_t cell_count, float *cutoff, arena *scratch);
