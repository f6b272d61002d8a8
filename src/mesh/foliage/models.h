/* The sprigs that a player can stand near, drawn as twigs and single leaves in place of cards. */
#pragma once

#include "mesh/foliage/foliage.h"

#define LARGE_FRUIT 0.06f /* metres */

enum { TWIG_SIDES = 3 };

static inline const sprig_model *model_of(const card *c, const kit *k)
{
    return &k->cards[c->cell].model;
}

static inline card_grid fruit_grid(const card *c, const sprig_model *model)
{
    return model->parts->length * c->length > LARGE_FRUIT ? (card_grid){.rows = 3, .columns = 7}
                                                          : (card_grid){.rows = 1, .columns = 4};
}

/* Whether the cards of this prototype may be modelled, on a level that is for close views or not.
 */
bool models_suit(const kit *k, uint32_t prototype, bool is_hero);

/* The triangles that it would take to model every card of the batch. */
uint64_t models_wish(const foliage_batch *b, const kit *k);

/* Models the nearest cards, as far as `spare` more triangles go. A card costs `card_triangles`.
 * Their twigs start inside `wood`. */
bool models_choose(foliage_batch *b, uint64_t spare, uint64_t card_triangles, const kit *k,
                   const wood_level *wood, arena *memory);

/* Their twigs are wood, and belong with the bark. */
void models_mesh_twigs(mesh *m, const foliage_batch *b, const kit *k, const light *l);
void models_mesh_parts(mesh *m, const foliage_batch *b, const kit *k, const light *l);
