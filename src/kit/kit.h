/* What all the variants of a recipe share: cards, and maps when they are asked for. */
#pragma once

#include "kit/files.h"
#include "texture/atlas/pack.h"
#include "texture/sprig/model.h"

#include <assert.h>

enum { MAX_CARD_LEVELS = 5, MAX_KIT_CARDS = MAX_PROTOTYPES * (2 * MAX_CARD_LEVELS + 2) };

/* One cell of the atlas. Lengths are shares of the card's own, as in sprig.h. */
typedef struct kit_card {
    uint32_t prototype;
    sprig sprig;
    float scale; /* its length over one organ's */
    uv_rect cell;
    /* The outline: an upright trapezium that holds every piece. */
    float foot_left, foot_right, tip_left, tip_right, top;
    sprig_model model; /* of a card that shows one organ */
    bool is_part;      /* it pictures one part of such a model, inside `kite` */
    part_kite kite;
} kit_card;

/* The cards that show a prototype at one scale. */
typedef struct card_level {
    float min_area; /* opaque square metres, from which it suits better than the level before */
    uint8_t first_card, card_count;
} card_level;

/* All the cards of one prototype. */
typedef struct card_set {
    card_level levels[MAX_CARD_LEVELS]; /* [0] is one organ; boughs follow, ever larger */
    uint32_t level_count;
    uint8_t polygon_card; /* one leaf, filling its cell */
    uint8_t part_cards;   /* the first of the pictures of its models' parts; 0 if it has no model */
    uint8_t mat_card;     /* of a skin; 0 if it has none */
} card_set;

/* What a kit has maps for. */
enum {
    KIT_BARK,
    KIT_UPPER_BARK,
    KIT_DEADWOOD,
    KIT_ATLAS = KIT_DEADWOOD + DEADWOOD_SURFACES,
    KIT_SURFACES
};

typedef struct kit {
    plant_design design;
    kit_card cards[MAX_KIT_CARDS];
    uint32_t card_count;
    card_set card_sets[MAX_PROTOTYPES];

    /* The rest is for painted kits. Geometry never reads it. */
    bool painted;
    midori_image maps[KIT_SURFACES][MAP_COUNT]; /* pixels are NULL where there is no such map */
    uint32_t image_count;                       /* of those that there are */
    float alpha_cutoff;
    vec3 bark_color; /* the mean of the twigs' bark, linear */
} kit;

/* Arranges, measures and packs the cards of k->design. */
bool kit_plan(kit *k, arena *memory);

/* How to turn a kit's maps into files. */
typedef struct kit_encoder {
    bool (*encode)(const midori_image *image, midori_buffer *png, midori_error *error);
    midori_buffer *pngs; /* one for each of the kit's `maps`, to own the bytes */
} kit_encoder;

/* As kit_plan, and paints the maps. The files' pixels must last as long as the kit. Unless
 * `encoder` is NULL, the maps that models hold get their `png` too. */
bool kit_plan_and_paint(kit *k, const kit_files *files, const kit_encoder *encoder,
                        uint32_t threads, arena *memory);

/* Sets the kit's maps of the atlas, and its cutoff. `scan` has an artist's leaves, if any. */
bool atlas_paint(kit *k, const leaf_scan *scan, uint32_t threads, arena *memory);
/* Paints the first card alone, in a square image: what an artist's leaf image replaces. */
bool atlas_paint_one_card(const kit *k, uint32_t side, midori_image *image, arena *memory);

static inline const organ_painter *kit_painter_of(const kit *k, const kit_card *card)
{
    return &k->design.prototypes[card->prototype].painter;
}

/* One of the level's cards; successive values of `variety` take turns. */
static inline uint32_t card_level_pick(const card_level *level, uint32_t variety)
{
    return level->first_card + (level->card_count > 1 ? variety % level->card_count : 0);
}

/* The card that shows this one organ. */
static inline uint32_t kit_organ_card(const kit *k, const plant_organ *o, uint32_t variety)
{
    assert(o->prototype < MAX_PROTOTYPES && k->card_sets[o->prototype].level_count);
    const card_level *own = k->card_sets[o->prototype].levels;
    return k->design.prototypes[o->prototype].painter.layout == LAYOUT_SKETCH
               ? own->first_card + o->variant
               : card_level_pick(own, variety);
}

/* Pixels across and along, for each of the card's lengths, in an atlas of this side. */
static inline vec2 kit_card_pixels(const kit_card *card, uint32_t side)
{
    return (vec2){card->cell.width * (float)side / card->sprig.aspect,
                  card->cell.height * (float)side};
}

/* Where a point of the card is in the atlas. */
static inline vec2 kit_card_uv(const kit_card *card, float x, float y)
{
    return (vec2){card->cell.u + card->cell.width * (0.5f + x / card->sprig.aspect),
                  card->cell.v + card->cell.height * (1.0f - y)};
}
