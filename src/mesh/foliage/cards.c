/* Making cards from organs, and the ways of changing them that do not merge them. */
#include "mesh/foliage/cards.h"

#include "base/color.h"

/* A clump's cards hide one another, so those that are kept need not make up all the area. */
#define HERB_OVERLAP 0.55f
#define WIDEST_HERB 1.5f

/* On a host, the grower has worked out each organ's colour and shade. */
static vec3 color_on_host(const organ_contact *contact, const organ_prototype *prototype)
{
    bool is_tinted = prototype->is_foliage &&
                     (!prototype->painter.from_file || prototype->painter.recolor > 0.0f);
    return v3_scale(is_tinted ? color_over(contact->color, prototype->painter.colors.base)
                              : v3(1.0f, 1.0f, 1.0f),
                    contact->shade);
}

/* Adds a card for each of the organs that has this prototype. */
static void fill_list(card_list *list, uint32_t prototype, const uint32_t *organs, uint32_t count,
                      const kit *k)
{
    const plant *p = list->plant;
    card *cards = list->cards;
    uint32_t made = 0;
    float area = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = organs ? organs[i] : i;
        const plant_organ *o = &p->organs[index];
        if (o->prototype != prototype) continue;
        const uint32_t cell = kit_organ_card(k, o, made);
        card *c = &cards[made++];
        c->root = o->position, c->axis = o->axis, c->normal = o->normal;
        c->length = o->size, c->widen = o->widen > 0.0f ? o->widen : 1.0f;
        c->arch = o->arch, c->distance = o->distance;
        c->stem = o->stem, c->cell = cell, c->organ = index;
        c->color = v3(1.0f, 1.0f, 1.0f);
        if (p->support) {
            c->color = color_on_host(&p->support->organs[index], &k->design.prototypes[prototype]);
            list->sheltered += is_sheltered(&p->support->organs[index].contact);
        }
        area += k->cards[cell].sprig.area * square(o->size);
    }
    list->count = made;
    list->area = area;
}

bool cards_from_organs(card_list lists[MAX_PROTOTYPES], const plant *p, const uint32_t *organs,
                       uint32_t count, const kit *k, arena *memory)
{
    uint32_t counts[MAX_PROTOTYPES] = {0};
    for (uint32_t i = 0; i < count; i++) counts[p->organs[organs ? organs[i] : i].prototype]++;
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++)
        lists[i] = (card_list){.cards = ARENA_NEW(memory, card, counts[i]), .plant = p};
    if (memory->failed) return false;

    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        if (counts[prototype] && k->card_sets[prototype].level_count)
            fill_list(&lists[prototype], prototype, organs, count, k);
    }
    return true;
}

bool cards_thin(card_list *list, uint32_t count, float lengthen, float widen, arena *memory)
{
    card *kept = ARENA_NEW(memory, card, count);
    if (!kept) return false;
    for (uint32_t i = 0; i < count; i++) {
        /* A fixed stride would fall in step with a spiral or with two ranks, and strip one side. */
        uint64_t from = (uint64_t)i * list->count / count,
                 to = (uint64_t)(i + 1) * list->count / count;
        kept[i] = list->cards[from + hash_mix(i) % (to - from)];
        kept[i].length *= lengthen;
        kept[i].widen *= widen;
    }
    list->cards = kept;
    list->count = count;
    return true;
}

bool cards_keep_first(card_list *list, uint32_t count, const kit *k, arena *memory)
{
    card *kept = ARENA_NEW(memory, card, count);
    if (!kept) return false;
    float all = 1e-20f, left = 1e-20f;
    for (uint32_t i = 0; i < list->count; i++) {
        const card *c = &list->cards[i];
        all += card_area(c, k);
        if (i < count) left = all;
    }
    for (uint32_t i = 0; i < count; i++) {
        kept[i] = list->cards[i];
        kept[i].widen *= min_f(pow_f(all / left, HERB_OVERLAP), WIDEST_HERB);
    }
    list->cards = kept;
    list->count = count;
    return true;
}

bool cards_scale(card_list *list, float scale, const kit *k, arena *memory)
{
    card *scaled = ARENA_NEW(memory, card, list->count);
    if (!scaled) return false;
    for (uint32_t i = 0; i < list->count; i++) {
        scaled[i] = list->cards[i];
        scaled[i].root = v3_lerp(card_center(&scaled[i], k), scaled[i].root, scale);
        scaled[i].length *= scale;
    }
    list->cards = scaled;
    return true;
}

bool cards_cross(card_list *list, arena *memory)
{
    card *pairs = ARENA_NEW(memory, card, 2 * (size_t)list->count);
    if (!pairs) return false;
    for (size_t i = 0; i < list->count; i++) {
        card c = list->cards[i];
        c.arch = 0.0f;
        pairs[2 * i] = c;
        c.normal = v3_cross(c.axis, c.normal);
        pairs[2 * i + 1] = c;
    }
    list->cards = pairs;
    list->count *= 2;
    return true;
}
