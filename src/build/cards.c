#include "build/cards.h"

#include "build/cluster.h"

#define FARTHEST_PULL 0.9f /* of its length: a card farther from wood stays where it is */
#define EVENING_OUT 1.4f
#define MOST_STRETCH 1.12f /* by which it may lengthen to keep its tip in place */

bool cards_from_organs(card_list lists[SORT_COUNT], const plant *p, const kit *k, arena *memory)
{
    uint32_t counts[SORT_COUNT] = {0};
    for (uint32_t i = 0; i < p->organ_count; i++) counts[p->organs[i].sort]++;
    for (int sort = 0; sort < SORT_COUNT; sort++)
        lists[sort] = (card_list){ARENA_NEW(memory, card, counts[sort]), 0, 0.0f};
    if (memory->failed) return false;

    for (const plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        if (!k->ladders[o->sort].rung_count) continue;
        card_list *list = &lists[o->sort];
        const kit_rung *rung = &k->ladders[o->sort].rungs[0];
        uint32_t cell = rung->first_card + (rung->card_count > 1 ? list->count % 2 : 0);
        list->cards[list->count++] =
            (card){o->position, o->axis,  o->normal,          o->size, 1.0f,
                   o->arch,     o->birth, {1.0f, 1.0f, 1.0f}, o->stem, cell};
        list->area += k->cards[cell].sprig.area * square(o->size);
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

/* Puts the root on the wood, and swings the card to keep its tip near where it was. */
static void root_at(card *c, wood_place place)
{
    if (place.distance - place.radius > FARTHEST_PULL * c->length) return;
    vec3 root = v3_lerp(place.position, c->root,
                        min_f(0.7f * place.radius / max_f(place.distance, 1e-12f), 1.0f));
    vec3 to_tip = v3_sub(v3_step(c->root, c->axis, 0.8f * c->length), root);
    float reach = v3_length(to_tip) / (0.8f * c->length);
    float stretch = clamp_f(reach, 1.0f, MOST_STRETCH);
    if (reach > 0.3f) {
        c->axis = v3_unit(to_tip);
        c->normal = v3_across(c->normal, c->axis);
    }
    c->length *= stretch;
    c->widen /= stretch * stretch;
    c->root = root;
    c->stem = place.stem;
    c->birth = place.birth;
}

bool cards_root(card_list *list, const wood_level *wood, arena *memory)
{
    card *moved = ARENA_NEW(memory, card, list->count);
    if (!moved) return false;
    for (uint32_t i = 0; i < list->count; i++) {
        card c = list->cards[i];
        if (wood_keeps(wood, c.stem)) {
            vec3 was = plant_point_at(wood->plant, c.stem, c.birth).position;
            c.root = v3_add(c.root, v3_sub(wood_at(wood, c.stem, c.birth).position, was));
        } else {
            root_at(&c, wood_nearest(wood, c.stem, c.root));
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

/* What `area` of leaves covers when it is scattered through a ball of this cross-section. */
static float covered(float area, float section)
{
    return 2.0f * section * (1.0f - exp_f(-area / (2.0f * section)));
}

/* The cell whose leaves come out nearest their true size on a card of this opaque area. */
static uint32_t choose_cell(const kit *k, organ_sort sort, float area, uint32_t variety)
{
    const kit_ladder *ladder = &k->ladders[sort];
    const kit_rung *best = ladder->rungs;
    float least = 3e38f;
    for (const kit_rung *rung = best; rung < ladder->rungs + ladder->rung_count; rung++) {
        float own = k->cards[rung->first_card].sprig.area *
                    square(rung->scale * k->design.organs[sort].length);
        float mismatch = max_f(own, area) / max_f(min_f(own, area), 1e-30f);
        if (mismatch < least) {
            least = mismatch;
            best = rung;
        }
    }
    return best->first_card + (best->card_count > 1 ? variety % 2 : 0);
}

/* Upright cards hide one another from the side but hardly from above, so what stands for many must
 * lie flatter than they do; and the other way about for level ones. `rise` is in radians. */
static void tip_toward_sky(card *c, float rise)
{
    vec3 upper = v3_scale(c->normal, c->normal.y < 0.0f ? -1.0f : 1.0f);
    vec3 hinge = v3_unit_or(v3(-upper.z, 0.0f, upper.x), c->axis);
    c->axis = v3_unit(v3_step(c->axis, v3_cross(hinge, c->axis), rise));
    c->normal = v3_across(v3_step(c->normal, v3_cross(hinge, c->normal), rise), c->axis);
}

static card merge(const card *cards, const f32x4 *members, uint32_t count, const kit *k,
                  uint32_t variety)
{
    /* It turns as one member does: a mean would line all the cards up. */
    card out = cards[(int32_t)members[0][3]];
    if (count == 1) return out;

    vec3 origin = card_center(&out, k), offset = {0}, axis = {0}, color = {0};
    float area = 0.0f, spread = 0.0f, extent = 0.0f, all_seen = 1e-30f, flatness = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        const card *c = &cards[(int32_t)members[i][3]];
        const kit_card *cell = &k->cards[c->cell];
        float size = square(c->length) * c->widen, own = cell->sprig.area * size;
        vec3 from_origin = v3_sub(card_center(c, k), origin);
        area += own;
        extent += size * cell->sprig.aspect;
        offset = v3_step(offset, from_origin, own);
        spread += own * v3_dot(from_origin, from_origin);
        axis = v3_step(axis, c->axis, own);
        /* The lighter cards are the outer ones, which hide the rest. */
        float seen = own * square(c->color.y);
        color = v3_step(color, c->color, seen);
        flatness += own * fabsf(c->normal.y);
        all_seen += seen;
    }
    float per_area = 1.0f / max_f(area, 1e-30f), per_card = 1.0f / (float)count;
    offset = v3_scale(offset, per_area);
    spread = max_f(spread * per_area - v3_dot(offset, offset), 0.0f);

    /* Leaves overlap, so the sum of their areas would overshoot. Scaled so that a cluster of one
     * would keep its size. */
    float alone = PI / 3.0f * extent * per_card, together = alone + 4.0f * PI / 3.0f * spread;
    area =
        covered(area, together) * area * per_card / max_f(covered(area * per_card, alone), 1e-30f);

    out.cell = choose_cell(k, k->cards[out.cell].sort, area, variety);
    out.length = max_f(sqrtf(area / k->cards[out.cell].sprig.area), 1e-4f);
    out.widen = 1.0f;
    out.axis = v3_unit_or(v3_step(v3_scale(out.axis, 0.35f), axis, per_area), out.axis);
    out.normal = v3_across(out.normal, out.axis);
    tip_toward_sky(&out, (0.5f - flatness * per_area) * (1.0f - sqrtf(saturate(area * per_area))) *
                             EVENING_OUT);
    out.root =
        v3_step(v3_add(origin, offset), out.axis, -out.length * k->cards[out.cell].sprig.center);
    out.color = v3_min(v3_scale(color, 1.0f / all_seen), v3(1.0f, 1.0f, 1.0f));
    return out;
}

/* Long cards that all point one way, as a willow's do, gather best end to end. */
static void place_points(f32x4 *points, const card_list *list, const kit *k)
{
    vec3 mean = {0};
    for (uint32_t i = 0; i < list->count; i++) mean = v3_add(mean, list->cards[i].axis);
    mean = v3_scale(mean, 1.0f / (float)list->count);
    const kit_ladder *ladder = &k->ladders[k->cards[list->cards->cell].sort];
    float squash =
        1.0f - min_f(k->cards[ladder->rungs[ladder->rung_count - 1].first_card].sprig.aspect, 1.0f);

    for (uint32_t i = 0; i < list->count; i++) {
        vec3 at = card_center(&list->cards[i], k);
        at = v3_step(at, mean, -squash * v3_dot(at, mean));
        points[i] = (f32x4){at.x, at.y, at.z, (float)i};
    }
}

bool cards_merge(card_list *list, uint32_t count, const kit *k, const wood_level *wood,
                 arena *memory)
{
    card *merged = ARENA_NEW(memory, card, count);
    arena_mark mark = arena_save(memory);
    f32x4 *points = ARENA_NEW(memory, f32x4, list->count);
    uint32_t *starts = ARENA_NEW(memory, uint32_t, count + 1);
    if (memory->failed) return false;
    place_points(points, list, k);
    cluster_points(points, list->count, count, starts);

    for (uint32_t i = 0; i < count; i++) {
        card *c = &merged[i];
        *c = merge(list->cards, points + starts[i], starts[i + 1] - starts[i], k, i);
        if (!wood) continue;
        /* Its members may come from different twigs: try the first's and the last's. */
        wood_place place = wood_nearest(wood, c->stem, c->root);
        uint32_t other = list->cards[(int32_t)points[starts[i + 1] - 1][3]].stem;
        if (other != c->stem) {
            wood_place second = wood_nearest(wood, other, c->root);
            if (second.distance < place.distance) place = second;
        }
        root_at(c, place);
    }
    arena_restore(memory, mark);
    list->cards = merged;
    list->count = count;
    return true;
}
