/* Chooses the cards to model, and makes their triangles.
 *
 * A player walks round a crown, so cards are ranked by their distance from a ring at eye height,
 * outside it. Part of the nearest card's distance in each direction is taken off, so that every
 * side of the crown gets some. A model's leaf is a kite of two triangles, folded along its midrib,
 * and its back shows the leaf's underside. */
#include "mesh/foliage/models.h"

#include <stdlib.h>

#define RING 1.6f /* of the crown's radius */
#define HEIGHT_WEIGHT 1.5f
#define HEAD_HIGH_DEPTH 0.1f /* the share of its depth in the crown that counts there */
#define OVERHEAD 2.5f        /* metres above the eye */
#define EVENNESS 0.88f       /* the share of its direction's least distance that a card is spared */
#define MODEL_REACH 1.4f     /* of its card's length, from its root, at most */
#define FARTHEST_WOOD 0.5f   /* likewise */

#define SKYWARD 0.45f    /* leaves turn their upper side to the light */
#define OWN_NORMAL 0.55f /* of the bend out of the crown, which a leaf does without */
#define FOOT_SHADE 0.8f
#define LARGE_FRUIT 0.06f   /* metres */
#define FRUIT_WIDTH 0.43f   /* radius over length */
#define FRUIT_SKYWARD 0.45f /* added to its normals, since it hangs in the light of the leaves */
#define FRUIT_INSET 0.42f   /* keeps its texels inside its picture */

enum { DIRECTIONS = 16, TWIG_SIDES = 3 };

static const sprig_model *model_of(const card *c, const kit *k)
{
    return &k->cards[c->cell].model;
}

static card_grid fruit_grid(const card *c, const sprig_model *model)
{
    return model->parts->length * c->length > LARGE_FRUIT ? (card_grid){.rows = 3, .columns = 7}
                                                          : (card_grid){.rows = 1, .columns = 4};
}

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

static uint32_t direction_of(vec3 at)
{
    return (uint32_t)floor_i((atan2_f(at.x, at.z) / TAU + 1.0f) * DIRECTIONS) % DIRECTIONS;
}

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Each rank is a distance above a card's index. Floats that are not negative order as their bits.
 */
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
        nearest[direction_of(at)] = min_f(nearest[direction_of(at)], distances[i]);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        float own =
            distances[i] - EVENNESS * nearest[direction_of(card_center(&list->cards[i], k))];
        uint32_t bits;
        memcpy(&bits, &own, sizeof bits);
        ranks[i] = (uint64_t)bits << 32 | i;
    }
    qsort(ranks, list->count, sizeof *ranks, by_value);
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

    for (const uint64_t *rank = ranks; rank < ranks + all.count; rank++) {
        card c = all.cards[(uint32_t)*rank];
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
        is_chosen[(uint32_t)*rank] = true;
    }
    for (uint32_t i = 0, kept = 0; i < all.count; i++) {
        if (!is_chosen[i]) sorted[kept++] = all.cards[i];
    }
    b->list.cards = sorted;
    b->replaced = b->model_count;
    return true;
}

static const card *modelled_card(const foliage_batch *b, uint32_t i)
{
    return &b->list.cards[b->list.count - b->replaced + i * (b->replaced / b->model_count)];
}

/* A direction of the model, in the plant. */
static vec3 turned(const card *c, vec3 way)
{
    return v3_step(v3_step(v3_scale(v3_cross(c->axis, c->normal), way.x), c->axis, way.y),
                   c->normal, way.z);
}

static vec3 placed(const card *c, vec3 point)
{
    return v3_step(c->root, turned(c, point), c->length);
}

/* As on a card, so that twigs and leaves bend together in the wind. */
static float distance_at(const card *c, vec3 position)
{
    return c->distance + v3_distance(position, c->root);
}

static void end_model(mesh *m, const card *c, uint32_t first_vertex)
{
    mesh_part part = card_part(c, m);
    part.kind = PART_MODEL;
    part.first_vertex = first_vertex;
    if (m->vertex_count > first_vertex) mesh_end_part(m, part);
}

static void add_twig(mesh *m, const card *c, const model_twig *twig, vec3 color)
{
    vec3 foot = placed(c, twig->foot), tip = placed(c, twig->tip);
    vec3 along = v3_unit_or(turned(c, v3_sub(twig->tip, twig->foot)), c->axis);
    vec3 side = v3_perpendicular(along), other = v3_cross(along, side);
    float radius = twig->radius * c->length;
    uint32_t first = m->vertex_count;
    for (int i = 0; i <= TWIG_SIDES; i++) {
        vec3 out = v3_turn(side, other, TAU * (float)(i % TWIG_SIDES) / TWIG_SIDES);
        mesh_add_vertex(m, &(vertex){v3_step(foot, out, radius),
                                     out,
                                     v3_cross(along, out),
                                     1.0f,
                                     {(float)i / TWIG_SIDES, 0.0f},
                                     color,
                                     distance_at(c, foot)});
    }
    mesh_add_vertex(m, &(vertex){tip,
                                 along,
                                 side,
                                 1.0f,
                                 {0.5f, -v3_distance(foot, tip) / max_f(PI * radius, 1e-9f)},
                                 color,
                                 distance_at(c, tip)});
    for (uint32_t i = first; i < first + TWIG_SIDES; i++)
        mesh_add_triangle(m, i, i + 1, first + TWIG_SIDES + 1);
}

void models_mesh_twigs(mesh *m, const foliage_batch *b, const kit *k, const light *l)
{
    const wood_design *wood = &k->design.wood;
    for (uint32_t i = 0; i < b->model_count; i++) {
        const card *c = modelled_card(b, i);
        const sprig_model *model = model_of(c, k);
        uint32_t first_vertex = m->vertex_count;
        vec3 color = wood_color(b->list.plant, wood, l, c->root, 0.0f);
        for (uint32_t n = 0; n < model->twig_count; n++) add_twig(m, c, &model->twigs[n], color);
        end_model(m, c, first_vertex);
    }
}

typedef struct part_mesher {
    mesh *mesh;
    const card *card;
    const kit_card *picture;
    normal_field normals;
    float blend;
    vec3 foot, axis, normal, side, color;
    float length;
} part_mesher;

/* `x` and `y` are where it is on the part's picture. */
static void add_point(const part_mesher *p, vec3 position, vec3 face, float x, float y)
{
    vec3 normal = v3_unit_or(v3_lerp(face, normal_field_at(&p->normals, position), p->blend), face);
    vec3 tangent = v3_across(p->side, normal);
    float handedness = v3_dot(v3_cross(normal, tangent), p->axis) < 0.0f ? -1.0f : 1.0f;
    mesh_add_vertex(p->mesh,
                    &(vertex){position, normal, tangent, handedness, kit_card_uv(p->picture, x, y),
                              v3_scale(p->color, lerp(FOOT_SHADE, 1.0f, y)),
                              distance_at(p->card, position)});
}

static void add_kite(const part_mesher *p, float fold)
{
    const part_kite *kite = &p->picture->kite;
    float length = p->length / kite->length, half = 0.5f * p->picture->sprig.aspect;
    vec3 foot = v3_step(p->foot, p->axis, -kite->foot * length);
    vec3 waist = v3_step(foot, p->axis, kite->waist * length);
    uint32_t first = p->mesh->vertex_count;
    add_point(p, foot, p->normal, 0.0f, 0.0f);
    add_point(p, v3_step(waist, v3_turn(p->side, p->normal, fold), half * length),
              v3_turn(p->normal, p->side, -fold), half, kite->waist);
    add_point(p, v3_step(foot, p->axis, length), p->normal, 0.0f, 1.0f);
    add_point(p, v3_step(waist, v3_turn(p->side, p->normal, PI - fold), half * length),
              v3_turn(p->normal, p->side, fold), -half, kite->waist);
    mesh_add_patch(p->mesh, (patch){{first, first + 1, first + 2, first + 3}});
}

/* Its picture is projected through it from the front. */
static void add_fruit(const part_mesher *p, card_grid g)
{
    const part_kite *kite = &p->picture->kite;
    float middle = kite->foot + 0.5f * kite->length, inset = FRUIT_INSET * kite->length;
    vec3 center = v3_step(p->foot, p->axis, 0.5f * p->length);
    uint32_t foot = p->mesh->vertex_count;
    add_point(p, p->foot, v3_scale(p->axis, -1.0f), 0.0f, middle - inset);
    for (uint32_t row = 0; row < g.rows; row++) {
        float down = PI * ((float)row + 1.0f) / ((float)g.rows + 1.0f);
        for (uint32_t i = 0; i < g.columns; i++) {
            vec3 out = v3_scale(v3_turn(p->normal, p->side, TAU * (float)i / (float)g.columns),
                                sin_f(down));
            vec3 position = v3_step(v3_step(center, out, FRUIT_WIDTH * p->length), p->axis,
                                    -0.5f * cos_f(down) * p->length);
            add_point(p, position,
                      v3_step(v3_step(out, p->axis, -cos_f(down)), VEC3_UP, FRUIT_SKYWARD),
                      inset * v3_dot(out, p->side), middle - inset * cos_f(down));
        }
    }
    add_point(p, v3_step(p->foot, p->axis, p->length), p->axis, 0.0f, middle + inset);
    mesh_join_rings(p->mesh, foot, g.columns);
}

/* The backs of the leaves from this vertex on show their undersides. */
static void turn_backs(mesh *m, uint32_t first, const foliage_batch *b, const kit *k)
{
    for (uint32_t i = 0; i < b->model_count; i++) {
        const card *c = modelled_card(b, i);
        const kit_card *back =
            &k->cards[k->card_sets[k->cards[c->cell].prototype].part_cards + PART_BACK];
        float half = 0.5f * back->sprig.aspect, waist = back->kite.waist;
        const vec2 corners[4] = {kit_card_uv(back, 0.0f, 0.0f), kit_card_uv(back, half, waist),
                                 kit_card_uv(back, 0.0f, 1.0f), kit_card_uv(back, -half, waist)};
        for (uint32_t n = 0; n < model_of(c, k)->part_count; n++, first += 4)
            memcpy(m->uv[0] + 2 * (size_t)first, corners, sizeof corners);
    }
}

/* Each corner of a back has moved along its own normal, which would widen a narrow, folded kite. */
static void part_backs_evenly(mesh *m, uint32_t first_front, uint32_t first_back)
{
    vec3 *fronts = (vec3 *)m->positions + first_front, *backs = (vec3 *)m->positions + first_back;
    for (uint32_t foot = 0; foot < first_back - first_front; foot += 4) {
        vec3 gap = v3_sub(backs[foot], fronts[foot]);
        for (uint32_t i = foot + 1; i < foot + 4; i++) backs[i] = v3_add(fronts[i], gap);
    }
}

void models_mesh_parts(mesh *m, const foliage_batch *b, const kit *k, const light *l)
{
    if (!b->model_count) return;
    const part_form form = model_of(modelled_card(b, 0), k)->form;
    const kit_card *pictures =
        &k->cards[k->card_sets[k->cards[b->list.cards->cell].prototype].part_cards];
    const uint32_t first_vertex = m->vertex_count, first_index = m->index_count;
    float own = form == PART_FRUIT ? 1.0f : form == PART_LEAF ? OWN_NORMAL : 0.0f;
    part_mesher p = {m, .blend = (1.0f - own) * foliage_normal_blend(b, k)};
    for (uint32_t i = 0; i < b->model_count; i++) {
        const card *c = p.card = modelled_card(b, i);
        const sprig_model *model = model_of(c, k);
        uint32_t first = m->vertex_count;
        p.normals = light_normals_near(l, &l->clumps[b->list.plant->stems[c->stem].clump],
                                       card_center(c, k));
        for (const model_part *part = model->parts; part < model->parts + model->part_count;
             part++) {
            p.picture = &pictures[part->picture];
            p.foot = placed(c, part->foot);
            p.axis = turned(c, part->axis);
            p.normal = v3_across(
                v3_step(turned(c, part->normal), VEC3_UP, form == PART_LEAF ? SKYWARD : 0.0f),
                p.axis);
            p.side = v3_cross(p.axis, p.normal);
            p.color = v3_mul(c->color, part->tint);
            p.length = part->length * c->length;
            form == PART_FRUIT ? add_fruit(&p, fruit_grid(c, model)) : add_kite(&p, part->fold);
        }
        end_model(m, c, first);
    }
    if (form == PART_FRUIT || !b->two_faced) return;
    uint32_t first_back = m->vertex_count;
    mesh_add_backs(m, first_vertex, first_index);
    part_backs_evenly(m, first_vertex, first_back);
    if (form == PART_LEAF) turn_backs(m, first_back, b, k);
    foliage_light_undersides(m, first_vertex, k, pictures->prototype);
}
