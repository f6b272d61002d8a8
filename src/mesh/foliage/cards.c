/* Making cards from organs, and the ways of changing them that do not merge them. */
#include "mesh/foliage/cards.h"

#include "base/color.h"

#define FARTHEST_PULL 7.0f /* of its length: a card farther from wood stays where it is */
#define NEAR_ENOUGH 0.15f  /* and this near, it is moved without being turned */
#define KEPT_FACING 0.6f   /* of the swing out of its own plane, which is not made */
#define MAX_STRETCH 1.12f  /* by which it may lengthen to keep its tip in place */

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

bool cards_from_organs(card_list lists[MAX_PROTOTYPES], const plant *p, const uint32_t *organs,
                       uint32_t count, const kit *k, arena *memory)
{
    uint32_t counts[MAX_PROTOTYPES] = {0};
    for (uint32_t i = 0; i < count; i++) counts[p->organs[organs ? organs[i] : i].prototype]++;
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++)
        lists[i] = (card_list){.cards = ARENA_NEW(memory, card, counts[i]), .plant = p};
    if (memory->failed) return false;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = organs ? organs[i] : i;
        const plant_organ *o = &p->organs[index];
        if (!k->card_sets[o->prototype].level_count) continue;
        card_list *list = &lists[o->prototype];
        uint32_t cell = kit_organ_card(k, o, list->count);
        vec3 color = p->support ? color_on_host(&p->support->organs[index],
                                                &k->design.prototypes[o->prototype])
                                : v3(1.0f, 1.0f, 1.0f);
        list->cards[list->count++] =
            (card){o->position, o->axis,     o->normal, o->size, o->widen > 0.0f ? o->widen : 1.0f,
                   o->arch,     o->distance, color,     o->stem, cell,
                   index};
        list->area += k->cards[cell].sprig.area * square(o->size);
        if (p->support) list->sheltered += is_sheltered(&p->support->organs[index].contact);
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

wood_place card_nearest_wood(const card *c, const wood_level *wood, uint32_t other_stem)
{
    wood_place place = wood_nearest(wood, c->stem, c->root);
    if (other_stem != c->stem && place.gap > NEAR_ENOUGH * c->length) {
        wood_place second = wood_nearest(wood, other_stem, c->root);
        if (second.gap < place.gap) place = second;
    }
    return place;
}

void card_root_at(card *c, wood_place place)
{
    if (place.gap - place.radius > FARTHEST_PULL * c->length) return;
    vec3 tip = v3_step(c->root, c->axis, 0.8f * c->length);
    c->root = v3_lerp(place.position, c->root,
                      min_f(0.7f * place.radius / max_f(place.gap, 1e-12f), 1.0f));
    c->stem = place.stem;
    c->distance = place.distance;
    if (place.gap < NEAR_ENOUGH * c->length) return;

    vec3 to_tip = v3_sub(tip, c->root);
    /* One that swung out of its own plane would be edge-on to whoever it faced. */
    to_tip = v3_step(to_tip, c->normal, -KEPT_FACING * v3_dot(to_tip, c->normal));
    float distance = v3_length(to_tip), reach = distance / (0.8f * c->length);
    if (reach > 0.3f) {
        c->axis = v3_scale(to_tip, 1.0f / distance);
        c->normal = v3_across(c->normal, c->axis);
    }
    float stretch = clamp_f(reach, 1.0f, MAX_STRETCH);
    c->length *= stretch;
    c->widen /= stretch * stretch;
}

bool cards_root(card_list *list, const wood_level *wood, arena *memory)
{
    card *moved = ARENA_NEW(memory, card, list->count);
    if (!moved) return false;
    for (uint32_t i = 0; i < list->count; i++) {
        card c = list->cards[i];
        if (wood_keeps(wood, c.stem)) {
            vec3 was = plant_node_at(wood->plant, c.stem, c.distance).position;
            c.root = v3_add(c.root, v3_sub(wood_at(wood, c.stem, c.distance).position, was));
        } else {
            card_root_at(&c, wood_nearest(wood, c.stem, c.root));
        }
        moved[i] = c;
    }
    list->cards = moved;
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
