/* Merges cards into fewer, larger ones. A k-d tree groups neighbours into clusters, and each
 * cluster becomes one card at its centre of area. That card is sized to cover what its members
 * cover together, and shows the bough whose leaves come out nearest their true size. It is then
 * either rooted on the wood, for a level that is seen close up, or oriented for distant views. */
#include "geometry/cluster.h"
#include "mesh/foliage/foliage.h"
#include "mesh/foliage/orient.h"

#define TIERING 4.0f   /* how much more height counts than breadth, between thin, level cards */
#define OWN_AXIS 0.35f /* of one member's, added to the mean so that cards do not all line up */

/* The cards that a player comes nearest are spared. */
#define FAR_CROWDING 1.25f   /* by which the other clusters grow */
#define MAX_RATIO 3.4f       /* of organs to cards: a level with fewer cards spares none */
#define FARTHEST_SPARED 8.0f /* metres */
#define DEPTH_WEIGHT 0.25f   /* of a metre into the crown, against one above the eye */
#define SPARED_REACH 0.7f    /* of its length */
enum { NEAR_BANDS = 128, REFINING_STEPS = 3 };

enum { FETCHED_AHEAD = 12 }; /* cards */

/* Sums over the cards of a cluster. */
typedef struct cluster_sums {
    f32x4 place;  /* weighted by area: the centre's offset from the first card's, and its square */
    vec3 axis;    /* weighted by area */
    f32x4 color;  /* weighted by how much is seen: the colour, and 1 */
    float area;   /* opaque */
    float extent; /* the whole cards' area */
} cluster_sums;

static cluster_sums sum_cluster(card_cluster cluster, vec3 origin, const kit *k)
{
    cluster_sums sums = {.area = 1e-30f, .color = {0.0f, 0.0f, 0.0f, 1e-30f}};
    for (uint32_t i = 0; i < cluster.count; i++) {
        const card *c = cluster_member(cluster, i);
        const sprig *s = &k->cards[c->cell].sprig;
        float size = square(c->length) * c->widen, area = s->area * size;
        vec3 at = v3_sub(card_center(c, k), origin);
        sums.area += area;
        sums.extent += size * s->aspect;
        sums.place += (f32x4){at.x, at.y, at.z, v3_dot(at, at)} * area;
        sums.axis = v3_step(sums.axis, c->axis, area);
        /* The lighter cards are the outer ones, which hide the rest. */
        sums.color += (f32x4){c->color.x, c->color.y, c->color.z, 1.0f} * (area * c->color.y);
    }
    return sums;
}

/* The share of `area` that leaves do not hide from one another, when they are scattered through a
 * ball of this cross-section. */
static float unhidden_share(float area, float section)
{
    /* (1 - exp(-x)) / x, as a ratio of polynomials. */
    float x = area / (2.0f * section);
    return (1.0f + x * (x / 30.0f + 0.1f)) / (1.0f + x * (0.6f + x * (x / 30.0f + 0.15f)));
}

/* The opaque area that covers as much as the cluster, whose cards overlap. `spread` is the variance
 * of their centres. It is scaled so that a cluster of one would keep its area. */
static float covered_area(const cluster_sums *sums, float count, float spread)
{
    float alone = PI / 3.0f * sums->extent / count + 1e-30f;
    float together = alone + 4.0f * PI / 3.0f * spread;
    float kept = unhidden_share(sums->area, together) / unhidden_share(sums->area / count, alone);
    return min_f(kept, 1.0f) * sums->area;
}

/* The cell whose leaves come out nearest their true size on a card of this opaque area. */
static uint32_t choose_cell(const card_set *set, float area, uint32_t variety)
{
    const card_level *level = set->levels;
    for (uint32_t i = 1; i < set->level_count; i++) level += area >= set->levels[i].min_area;
    return card_level_pick(level, variety);
}

/* `out` comes in as the cluster's first card. `far` is NULL if the card is to be rooted. */
static void merge_cluster(card *out, card_cluster cluster, orienter *far, const kit *k,
                          uint32_t variety)
{
    vec3 origin = card_center(out, k);
    cluster_sums sums = sum_cluster(cluster, origin, k);
    f32x4 place = sums.place * (1.0f / sums.area);
    f32x4 color = f4_min(sums.color * (1.0f / sums.color[3]), f4_splat(1.0f));
    vec3 offset = v3(place[0], place[1], place[2]), center = v3_add(origin, offset);
    vec3 axis = v3_scale(sums.axis, 1.0f / sums.area);
    float area =
        covered_area(&sums, (float)cluster.count, max_f(place[3] - v3_dot(offset, offset), 0.0f));

    out->cell = choose_cell(&k->card_sets[k->cards[out->cell].prototype], area, variety);
    const sprig *s = &k->cards[out->cell].sprig;
    out->length = max_f(sqrtf(area / s->area), 1e-4f);
    out->widen = 1.0f;
    out->color = v3(color[0], color[1], color[2]);
    out->axis = v3_unit_or(v3_step(axis, out->axis, OWN_AXIS), out->axis);
    out->normal = v3_across(out->normal, out->axis);
    if (far) orient_card(far, out, center, cluster, saturate(1.0f - v3_dot(axis, axis)), k);
    out->root = v3_step(center, out->axis, -out->length * s->center);
}

/* Writes the points that are clustered, and returns the box around the cards' centres. Space is
 * stretched so that long cards that all point one way gather end to end, and those that lie level
 * gather within their tier. */
static box3 place_points(f32x4 *points, const card_list *list, const kit *k)
{
    const card_set *set = &k->card_sets[k->cards[list->cards->cell].prototype];
    float squash =
        1.0f - min_f(k->cards[set->levels[set->level_count - 1].first_card].sprig.aspect, 1.0f);
    vec3 mean = {0};
    float steepness = 0.0f; /* 1 if they point every way */
    for (uint32_t i = 0; squash > 0.0f && i < list->count; i++) {
        mean = v3_add(mean, list->cards[i].axis);
        steepness += square(list->cards[i].axis.y);
    }
    mean = v3_scale(mean, 1.0f / (float)list->count);
    steepness *= 3.0f / (float)list->count;
    float tiering = 1.0f + TIERING * squash * saturate(1.0f - steepness);

    box3 crown = BOX3_EMPTY;
    for (uint32_t i = 0; i < list->count; i++) {
        vec3 at = card_center(&list->cards[i], k);
        crown = box3_add(crown, at);
        if (squash > 0.0f) {
            at = v3_step(at, mean, -squash * v3_dot(at, mean));
            at.y *= tiering;
        }
        points[i] = (f32x4){at.x, at.y, at.z, (float)i};
    }
    return crown;
}

/* How far a card is from a player, in bands. Those from NEAR_BANDS on are all alike. */
static uint32_t band_of(const card *c, float crown_radius)
{
    vec3 at = v3_step(c->root, c->axis, 0.5f * c->length);
    float depth = max_f(crown_radius - sqrtf(square(at.x) + square(at.z)), 0.0f);
    float metres = fabsf(at.y - EYE_HEIGHT) + DEPTH_WEIGHT * depth;
    return (uint32_t)min_f(metres * (NEAR_BANDS / FARTHEST_SPARED), NEAR_BANDS);
}

/* Moves the points of the cards that a player comes nearest to the front, and returns how many.
 * They stay as they are, and the rest are gathered a little more to pay for that. */
static uint32_t spare_nearest(f32x4 *points, const card_list *list, uint32_t count, box3 crown,
                              const wood_level *wood)
{
    float ratio = (float)list->count / (float)count;
    uint32_t wanted =
        (uint32_t)((FAR_CROWDING - 1.0f) * (float)list->count / (FAR_CROWDING * ratio - 1.0f) *
                   smoothstep(MAX_RATIO, 0.6f * MAX_RATIO, ratio));
    vec3 size = box3_size(crown);
    float radius = 0.5f * max_f(size.x, size.z);
    uint32_t bands[NEAR_BANDS + 1] = {0}, beyond = 0, near = 0;
    for (uint32_t i = 0; i < list->count; i++) bands[band_of(&list->cards[i], radius)]++;
    for (uint32_t sum = 0; beyond < NEAR_BANDS && sum + bands[beyond] < min_u(wanted, count);)
        sum += bands[beyond++];
    for (uint32_t i = 0; i < list->count; i++) {
        const card *c = &list->cards[i];
        if (band_of(c, radius) >= beyond) continue;
        /* One whose twig is gone may need a bough's length to reach the wood. */
        if (wood_nearest(wood, c->stem, c->root).gap > SPARED_REACH * c->length) continue;
        f32x4 point = points[i];
        points[i] = points[near];
        points[near++] = point;
    }
    return near;
}

bool cards_merge(card_list *list, uint32_t count, const kit *k, const wood_level *wood,
                 arena *memory)
{
    card *merged = ARENA_NEW(memory, card, count);
    arena_mark mark = arena_save(memory);
    f32x4 *points = ARENA_NEW(memory, f32x4, list->count);
    uint32_t *starts = ARENA_NEW(memory, uint32_t, count + 1);
    wood_place *places = ARENA_NEW(memory, wood_place, count);
    if (memory->failed) return false;
    orienter far;
    box3 crown = place_points(points, list, k);
    orient_begin(&far, crown, k->design.canopy.drape.value);
    uint32_t near = wood ? spare_nearest(points, list, count, crown, wood) : 0;
    cluster_points(points + near, list->count - near, count - near, starts + near);
    for (uint32_t i = 0; i <= count; i++) starts[i] = i < near ? i : starts[i] + near;
    for (int step = 0; !wood && step < REFINING_STEPS; step++) {
        if (!cluster_refine(points, count, starts, memory)) return false;
    }

    for (uint32_t i = 0, fetched = 0; i < count; i++) {
        card_cluster cluster = {list->cards, points + starts[i], starts[i + 1] - starts[i]};
        /* The members are scattered through a list that may be larger than the cache. */
        for (; fetched < min_u(starts[i + 1] + FETCHED_AHEAD, list->count); fetched++) {
            const card *soon = &list->cards[(int32_t)points[fetched][3]];
            __builtin_prefetch(soon);
            __builtin_prefetch(&soon->organ);
        }
        merged[i] = *cluster_member(cluster, 0);
        if (cluster.count > 1) merge_cluster(&merged[i], cluster, wood ? NULL : &far, k, i);
    }
    /* Each step has a loop of its own, so that the processor can work on several cards at once. */
    for (uint32_t i = 0; wood && i < count; i++) {
        /* Its members may come from different twigs, so the last one's is tried too. */
        places[i] = card_nearest_wood(&merged[i], wood,
                                      list->cards[(int32_t)points[starts[i + 1] - 1][3]].stem);
    }
    for (uint32_t i = 0; wood && i < count; i++) card_root_at(&merged[i], places[i]);
    arena_restore(memory, mark);
    list->cards = merged;
    list->count = count;
    return true;
}
