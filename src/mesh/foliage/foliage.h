/* The foliage of one level: how each prototype is drawn, within a budget. */
#pragma once

#include "mesh/foliage/cards.h"

#define EYE_HEIGHT 1.7f  /* metres: a player's */
#define SHEET_SHARE 0.4f /* the most sheets that are made for each leaf on a host */

enum { LEAF_FACETS = 4 };

/* How finely one card is divided. */
typedef struct card_grid {
    uint32_t rows, columns; /* for a solid or a cup, its rings and sides */
    uint32_t points;        /* how many of a blade's ends, foot first, are one vertex */
    bool stalk;             /* on a host: it reaches back to its stem */
    bool only_in_open;      /* and then only if it is not sheltered */
    bool faceted;           /* on a host: it is LEAF_FACETS opaque triangles instead */
} card_grid;

/* The cards of one prototype. */
typedef struct foliage_batch {
    card_list list;
    organ_form form;
    bool may_dome;  /* spare triangles may curve its flat cards */
    bool two_faced; /* each face is written twice, back to back */
    bool is_rooted; /* on the level's wood */
    card_grid grid;
    uint32_t leaf_triangles; /* of a polygon */
    bool lost_polygons;      /* not all would fit */

    /* The last `replaced` cards are drawn as `model_count` modelled sprigs: one for each card, or
     * for each crossed pair. */
    bool may_model;
    uint32_t replaced, model_count, model_parts;
    mesh_size model_size;
} foliage_batch;

typedef struct foliage {
    foliage_batch batches[MAX_PROTOTYPES];
} foliage;

static inline bool form_is_opaque(organ_form form)
{
    return form == FORM_POLYGON || form == FORM_TRACED;
}

/* Whether cards are drawn once under a double-sided material, rather than back to back. */
static inline bool cards_are_double_sided(const kit *k)
{
    /* Fronds are few, and seen from beneath, so they keep their backs. */
    bool fronds = k->design.prototypes[design_foliage(&k->design)].geometry.form == FORM_BLADE;
    return (k->design.canopy.single_sided && !fronds) ||
           k->design.canopy.normals == NORMALS_GEOMETRIC;
}

/* Every organ, as the kit's designs would draw it, at the least detail. */
foliage foliage_of_organs(const card_list organs[MAX_PROTOTYPES], const kit *k, bool may_dome);

/* Raises the least detail of foliage on a host, so that each organ in the open has its stalk. */
void foliage_add_stalks(foliage *f, const kit *k);

/* The same for a recipe's own level, with its leaf geometry and its share of the leaves. */
bool foliage_as_written(foliage *f, const card_list organs[MAX_PROTOTYPES], const kit *k,
                        const lod_level *level, bool is_first, arena *memory);

/* What a coarser level starts from: these cards, at the least detail. */
foliage foliage_coarsened(const foliage *finer, const kit *k);

/* Adds detail, or thins or merges cards, to spend at most `triangles`. With `wood`, cards are
 * rooted on it. */
bool foliage_fit(foliage *f, uint32_t triangles, const kit *k, const wood_level *wood,
                 arena *memory);

/* What the foliage would spend at its finest, up to `most`. */
uint32_t foliage_wish(const foliage *f, const kit *k, uint32_t most);

/* About how long a card will be at this budget. */
float foliage_card_length(const foliage *f, uint32_t triangles);

/* Turns outer cards that a player on the ground would see edge-on. They must be the level's own. */
void foliage_face_player(foliage *f, const kit *k, const light *l);

/* Gives each card its occlusion and its clump's tint. */
void foliage_shade(foliage *f, const plant *p, const kit *k, const light *l);

mesh_size foliage_batch_size(const foliage_batch *b, const kit *k);
mesh_size foliage_size(const foliage *f, const kit *k);

uint32_t foliage_card_count(const foliage *f);

void foliage_mesh(mesh *m, const foliage_batch *b, const kit *k, const light *l);

/* How far the normals of a batch's cards are bent out of the crown: 0..1. */
float foliage_normal_blend(const foliage_batch *b, const kit *k);

/* A card darkens toward the wood, to this share of its colour. */
float foliage_root_shade(const organ_prototype *design);

typedef enum card_verdict { CARD_CLEAR, CARD_MOVED, CARD_LOST } card_verdict;

/* Judges a card by the vertices and triangles that it has just added to the mesh, and moves it if
 * they are in the plant's obstacle. It has been moved `tries` times before. */
card_verdict card_give_way(card *c, const foliage_batch *b, const mesh *m, uint32_t first_vertex,
                           uint32_t first_index, uint32_t tries);

/* What foliage_mesh does for cards that are one flat quad each. */
void foliage_mesh_flat(mesh *m, const foliage_batch *b, const kit *k, const light *l);

/* What foliage_mesh does for a batch on a host. */
void foliage_mesh_hinged(mesh *m, const foliage_batch *b, const kit *k);
