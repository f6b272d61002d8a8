/* Chooses the cards to model.
 *
 * A player walks round a crown, so cards are ranked by their distance from a ring at eye height,
 * outside it. Part of the nearest card's distance in each direction is taken off, so that every
 * side of the crown gets some. */
#include "mesh/foliage/models.h"

#define RING 1.6f /* of the crown's radius */
#define HEIGHT_WEIGHT 1.5f
#define HEAD_HIGH_DEPTH 0.1f /* the share of its depth in the crown that counts there */
#define OVERHEAD 2.5f        /* metres above the eye */
#define EVENNESS 0.88f       /* the share of its direction's least distance that a card is spared */
#define MODEL_REACH 1.4f     /* of its card's length, from its root, at most */
#define FARTHEST_WOOD 0.5f   /* likewise */

enum { DIRECTIONS = 16 };

static mesh_size size_of(const card *c, const foliage_batch *b, const kit *k)
{
    const sprig_model *model = model_of(c, k);
    mesh_size part = b->two_faced ? (mesh_size){8, 4} : (mesh_size){4, 2};
    if (model->form == PART_FRUIT) {
        card_grid g = fruit_grid(c, model);
        part = (mesh_size){(uint64_t)g.rows * g.columns + 2, 2ull * g.rows * g.columns};
    }
    return (mesh_size){part.vertices * model->part_count + (TWIG_SIDES + 2ull) * model->twig_count,
                       part.triangles * model->part_count +
                           (uint64_t)TWIG_SIDES * model->twig_count};
}

bool models_suit(const kit *k, uint32_t prototype, bool is_hero)
{
    const card_set *set = &k->card_sets[prototype];
    const organ_geometry *g = &k->design.prototypes[prototype].geometry;
    /* A picture of fruit is plainly flat, even from afar. */
    return set->part_cards && g->form != FORM_POLYGON && !k->design.woodless &&
           (is_hero || k->cards[set->levels->first_card].model.form == PART_FRUIT);
}

uint64_t models_wish(const foliage_batch *b, const kit *k)
{
    uint64_t total = 0;
    for (uint32_t i = 0; b->may_model && i < b->list.count; i++) {
        if (model_of(&b->list.cards[i], k)->part_count)
            total += size_of(&b->list.cards[i], b, k).triangles;
    }
    return total;
}

/* Which of the equal sectors round the trunk it is in. */
static uint32_t direction_of(vec3 at)
{
    static_assert(DIRECTIONS == 16, "each eighth of a turn is halved");
    const float half_eighth = SQRT2 - 1.0f; /* its tangent */
    const float x = fabsf(at.x), z = fabsf(at.z);
    return 8u * (at.x < 0.0f) + 4u * (at.z < 0.0f) + 2u * (x < z) +
           (min_f(x, z) < half_eighth * max_f(x, z));
}

/* Restores a binary heap, least first, in which only the rank at `at` may be too large. */
static void sink(uint64_t *heap, size_t count, size_t at)
{
    const uint64_t own = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += heap[min_u64(child + 1, count - 1)] < heap[child];
        if (own < heap[child]) break;
        heap[at] = heap[child];
    }
    heap[at] = own;
}

/* Each rank is a distance above a card's index. Floats that are not negative order as their bits.
 * Few cards are modelled, so the ranks are left as a heap and not sorted. */
static void rank_cards(uint64_t *ranks, float *distances, const card_list *list, const kit *k)
{
    float radius = 0.0f, nearest[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++) nearest[i] = 3e38f;
    for (uint32_t i = 0; i < list->count; i++) {
        vec3 at = card_center(&list->cards[i], k);
        distances[i] = sqrtf(square(at.x) + square(at.z));
        radius = max_f(radius, distances[i]);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        vec3 at = card_center(&list->cards[i], k);
        /* What hangs down to a player's head is as near as the outside, wherever it is. */
        float inside = distances[i] - radius, above = at.y - EYE_HEIGHT;
        inside *= lerp(HEAD_HIGH_DEPTH, 1.0f, smoothstep(0.0f, OVERHEAD, above));
        distances[i] =
            sqrtf(square((RING - 1.0f) * radius - inside) + square(HEIGHT_WEIGHT * above));
        ranks[i] = direction_of(at); /* until the nearest in each is known */
    }
    for (uint32_t i = 0; i < list->count; i++)
        nearest[ranks[i]] = min_f(nearest[ranks[i]], distances[i]);
    for (uint32_t i = 0; i < list->count; i++) {
        float own = distances[i] - EVENNESS * nearest[ranks[i]];
        uint32_t bits;
        memcpy(&bits, &own, sizeof bits);
        ranks[i] = (uint64_t)bits << 32 | i;
    }
    for (size_t i = list->count / 2; i-- > 0;) sink(ranks, list->count, i);
}

/* A card can give way to an obstacle, but a model cannot. */
static bool has_room(const card *c, const plant *p)
{
    vec3 reach = v3_scale(v3(1.0f, 1.0f, 1.0f), MODEL_REACH * c->length * max_f(c->widen, 1.0f));
    box3 bounds = {v3_sub(c->root, reach), v3_add(c->root, reach)};
    return !p->obstacle ||
           !obstacle_touches_bounds(p->obstacle, box3_add(bounds, p->organs[c->organ].position));
}

/* Moves its root to the axis of its stem, and aims it where it was. False if that is too far. */
static bool join_to_wood(card *c, const wood_level *wood)
{
    wood_place place = wood_nearest(wood, c->stem, c->root);
    if (place.stem == NO_STEM || place.gap > FARTHEST_WOOD * c->length) return false;
    c->axis = v3_unit(v3_sub(v3_step(c->root, c->axis, c->length), place.position));
    c->normal = v3_across(c->normal, c->axis);
    c->root = place.position;
    c->stem = place.stem;
    c->distance = place.distance;
    return true;
}

bool models_choose(foliage_batch *b, uint64_t spare, uint64_t card_triangles, const kit *k,
                   const wood_level *wood, arena *memory)
{
    const card_list all = b->list;
    card *sorted = ARENA_NEW(memory, card, all.count);
    uint64_t *ranks = ARENA_NEW(memory, uint64_t, all.count);
    float *distances = ARENA_NEW(memory, float, all.count);
    bool *is_chosen = ARENA_ZERO(memory, bool, all.count);
    if (memory->failed) return false;
    rank_cards(ranks, distances, &all, k);

    for (size_t left = all.count; left-- > 0;) {
        const uint32_t index = (uint32_t)ranks[0];
        ranks[0] = ranks[left];
        sink(ranks, left, 0);
        card c = all.cards[index];
        const sprig_model *model = model_of(&c, k);
        if (!model->part_count || (model->twig_count && !join_to_wood(&c, wood)) ||
            !has_room(&c, all.plant))
            continue;
        mesh_size size = size_of(&c, b, k);
        if (size.triangles > spare + card_triangles) break;
        spare = spare + card_triangles - size.triangles;
        b->model_size.vertices += size.vertices;
        b->model_size.triangles += size.triangles;
        b->model_parts += model_of(&c, k)->part_count;
        /* Its front is the side that looks out and up. */
        vec3 out = v3_step(v3_unit(v3(c.root.x, 0.0f, c.root.z)), VEC3_UP, 1.0f);
        if (b->form != FORM_BLADE && v3_dot(c.normal, out) < 0.0f)
            c.normal = v3_scale(c.normal, -1.0f);
        sorted[all.count - ++b->model_count] = c;
        is_chosen[index] = true;
    }
    for (uint32_t i = 0, kept = 0; i < all.count; i++) {
        if (!is_chosen[i]) sorted[kept++] = all.cards[i];
    }
    b->list.cards = sorted;
    b->replaced = b->model_count;
    return true;
}
