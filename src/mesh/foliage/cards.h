/* Cards: the pieces of foliage that a level draws. One may be an organ, or stand for many. */
#pragma once

#include "mesh/wood/wood.h"

/* Its vectors each start a row of four floats, which SIMD code loads whole. */
typedef struct card {
    vec3 root;
    float length;
    vec3 axis;
    float widen; /* over its picture's own proportions */
    vec3 normal;
    float arch;
    vec3 color;
    float distance;
    uint32_t stem;
    uint32_t cell; /* in the kit */
    uint32_t
        organ; /* in the plant: the first of those that it stands for, or NO_SOURCE for a sheet */
} card;

/* The cards of one prototype. */
typedef struct card_list {
    card *cards;
    uint32_t count;
    float area; /* opaque, of the organs that they began as */
    const plant *plant;
    uint32_t sheltered; /* on a host: how many of those organs are */
} card_list;

/* Some cards of a list, as cluster_points leaves them: each point's last lane is a card's index. */
typedef struct card_cluster {
    const card *cards;
    const f32x4 *points;
    uint32_t count;
} card_cluster;

static inline const card *cluster_member(card_cluster cluster, uint32_t i)
{
    return &cluster.cards[(int32_t)cluster.points[i][3]];
}

/* One card for each of `count` organs: those listed, or the plant's first if `organs` is NULL. */
bool cards_from_organs(card_list lists[MAX_PROTOTYPES], const plant *p, const uint32_t *organs,
                       uint32_t count, const kit *k, arena *memory);

/* The rest make a new list and leave the old one alone. */

/* Keeps `count` >= 1 cards, picked evenly, and scales their length and their width. */
bool cards_thin(card_list *list, uint32_t count, float lengthen, float widen, arena *memory);

/* Keeps the first `count` >= 1, which the grower has made the ones that matter, and widens them.
 */
bool cards_keep_first(card_list *list, uint32_t count, const kit *k, arena *memory);

/* Gathers the cards into `count` >= 1 larger ones that cover as much. With `wood`, each is rooted
 * on it. */
bool cards_merge(card_list *list, uint32_t count, const kit *k, const wood_level *wood,
                 arena *memory);

/* The same for leaves in two ranks: runs of them along a stem become at most `count` lengths of
 * frond. Leaves the list as it is if it has more stems than that. */
bool cards_merge_ranks(card_list *list, uint32_t count, const kit *k, arena *memory);

/* The same for leaves on a host: they become `count` sheets, which lie on it without touching it.
 */
bool cards_merge_on_host(card_list *list, uint32_t count, const kit *k, arena *memory);

/* Scales each card about its middle. */
bool cards_scale(card_list *list, float scale, const kit *k, arena *memory);

/* Adds a second card at right angles to each. */
bool cards_cross(card_list *list, arena *memory);

static inline vec3 card_center(const card *c, const kit *k)
{
    return v3_step(c->root, c->axis, c->length * k->cards[c->cell].sprig.center);
}

/* The same in three lanes. The last is finite, and means nothing. */
ALWAYS_INLINE f32x4 card_center_lanes(const card *c, const kit *k)
{
    return f4_load(&c->root.x) + f4_load(&c->axis.x) * (c->length * k->cards[c->cell].sprig.center);
}

/* Opaque square metres. */
static inline float card_area(const card *c, const kit *k)
{
    return k->cards[c->cell].sprig.area * square(c->length) * c->widen;
}

/* Of a traced organ. */
static inline const plant_outline *card_outline(const card_list *list, const card *c)
{
    return &list->plant->outlines[list->plant->organs[c->organ].variant];
}

/* The part that its vertices will be, if they are the next that the mesh is given. */
static inline mesh_part card_part(const card *c, const mesh *m)
{
    return (mesh_part){PART_FOLIAGE,   c->stem,     c->organ,
                       c->root,        c->axis,     c->normal,
                       c->length,      c->distance, .first_vertex = m->vertex_count,
                       .cell = c->cell};
}
