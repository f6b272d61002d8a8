/* Merges cards into fewer, larger ones. A k-d tree groups neighbours into clusters, and each
 * cluster becomes one card at its centre of area. That card is sized to cover what its members
 * cover together, and shows the bough whose leaves come out nearest their true size. It is then
 * either rooted on the wood, for a level that is seen close up, or oriented for distant views. */
#include "base/block.h"
#include "geometry/cluster.h"
#include "mesh/foliage/foliage.h"
#include "mesh/foliage/orient.h"
#include "mesh/foliage/rooting.h"

#define TIERING 4.0f   /* how much more height counts than breadth, between thin, level cards */
#define OWN_AXIS 0.35f /* of one member's, added to the mean so that cards do not all line up */
#define SHORTEST 1e-4f /* metres */

/* The cards that a player comes nearest are spared. */
#define FAR_CROWDING 1.25f   /* by which the other clusters grow */
#define MAX_RATIO 3.4f       /* of organs to cards: a level with fewer cards spares none */
#define FARTHEST_SPARED 8.0f /* metres */
#define DEPTH_WEIGHT 0.25f   /* of a metre into the crown, against one above the eye */
#define SPARED_REACH 0.7f    /* of its length */
enum { NEAR_BANDS = 128, REFINING_STEPS = 3 };

enum { CACHED_CARDS = 4096 }; /* a list of this many is still in the cache when it is merged */

/* Sums over the cards of a cluster. */
typedef struct cluster_sums {
    f32x4 origin, own_axis, own_normal; /* of the first card */
    f32x4 offset, squares;              /* weighted by area: of each centre from the first card's */
    f32x4 axis;                         /* weighted by area */
    f32x4 color;                        /* weighted by how much is seen */
    f32x4 totals; /* that weight, the opaque area, the whole cards' area, and their number */
} cluster_sums;

/* The same as a block. The fourth of each vector means nothing. */
typedef union sums_block {
    struct {
        block_floats origin[4], own_axis[4], own_normal[4];
        block_floats offset[4], squares[4], axis[4], color[4], seen, area, extent, members;
    };
    block_floats all[sizeof(cluster_sums) / sizeof(float)];
} sums_block;

ALWAYS_INLINE cluster_sums sum_cluster(card_cluster cluster, const kit *k)
{
    const card *first = cluster_member(cluster, 0);
    cluster_sums sums = {.origin = card_center_lanes(first, k),
                         .own_axis = f4_load(&first->axis.x),
                         .own_normal = f4_load(&first->normal.x)};
    float seen = 1e-30f, opaque = 1e-30f, extent = 0.0f;
    for (uint32_t i = 0; i < cluster.count; i++) {
        const card *c = cluster_member(cluster, i);
        const sprig *s = &k->cards[c->cell].sprig;
        const float size = square(c->length) * c->widen, area = s->area * size;
        const f32x4 offset = card_center_lanes(c, k) - sums.origin;
        opaque += area;
        extent += size * s->aspect;
        sums.offset += offset * area;
        sums.squares += offset * area * offset;
        sums.axis += f4_load(&c->axis.x) * area;
        /* The lighter cards are the outer ones, which hide the rest. */
        sums.color += f4_load(&c->color.x) * (area * c->color.y);
        seen += area * c->color.y;
    }
    sums.totals = (f32x4){seen, opaque, extent, (float)cluster.count};
    return sums;
}

static vec3 first_three(f32x4 v)
{
    return v3(v[0], v[1], v[2]);
}

/* The share of `area` that leaves do not hide from one another, when they are scattered through a
 * ball of this cross-section. */
ALWAYS_INLINE float unhidden_share(float area, float section)
{
    /* (1 - exp(-x)) / x, as a ratio of polynomials. */
    float x = area / (2.0f * section);
    return (1.0f + x * (x / 30.0f + 0.1f)) / (1.0f + x * (0.6f + x * (x / 30.0f + 0.15f)));
}

/* The opaque area that covers as much as the cluster, whose cards overlap. `spread` is the variance
 * of their centres. It is scaled so that a cluster of one would keep its area. */
ALWAYS_INLINE float covered_area(float area, float extent, float count, float spread)
{
    float alone = PI / 3.0f * extent / count + 1e-30f;
    float together = alone + 4.0f * PI / 3.0f * spread;
    float kept = unhidden_share(area, together) / unhidden_share(area / count, alone);
    return saturate(kept) * area;
}

/* The cell whose leaves come out nearest their true size on a card of this opaque area. */
static uint32_t choose_cell(const card_set *set, float area, uint32_t variety)
{
    const card_level *level = set->levels;
    for (uint32_t i = 1; i < set->level_count; i++) level += area >= set->levels[i].min_area;
    return card_level_pick(level, variety);
}

typedef struct bough_block {
    block_floats center[3], axis[3], normal[3], color[3], scatter;
    block_floats area; /* opaque */
} bough_block;

WIDE_KERNEL static void shape_boughs(bough_block *restrict b, const bough *boughs, size_t count,
                                     const kit *k)
{
    cluster_sums each[BLOCK_ITEMS];
    for (size_t i = 0; i < count; i++) each[i] = sum_cluster(boughs[i].cluster, k);
    sums_block sums;
    block_load(sums.all, COUNT_OF(sums.all), each, sizeof *each, count);

    const size_t lanes = block_lanes(count);
    for (size_t i = 0; i < lanes; i++) {
        const float per_area = 1.0f / sums.area[i];
        const vec3 offset = v3_scale(block_get(sums.offset, i), per_area),
                   squares = block_get(sums.squares, i);
        const float spread =
            (squares.x + squares.y + squares.z) * per_area - v3_dot(offset, offset);
        b->area[i] = covered_area(sums.area[i], sums.extent[i], sums.members[i],
                                  max_f(spread, unit_limits[0]));
        block_set(b->center, i, v3_add(block_get(sums.origin, i), offset));
        for (size_t n = 0; n < 3; n++)
            b->color[n][i] = saturate(sums.color[n][i] * (1.0f / sums.seen[i]));
    }
    for (size_t i = 0; i < lanes; i++) {
        const vec3 mean = v3_scale(block_get(sums.axis, i), 1.0f / sums.area[i]),
                   own = block_get(sums.own_axis, i);
        b->scatter[i] = saturate(1.0f - v3_dot(mean, mean));
        vec3 axis = v3_step(mean, own, OWN_AXIS);
        axis = v3_select(v3_dot(axis, axis) > 1e-12f, axis, own);
        axis = v3_scale(axis, 1.0f / v3_length(axis));
        block_set(b->axis, i, axis);
        block_set(b->normal, i, v3_across_or(block_get(sums.own_normal, i), axis, own));
    }
}

/* Each bough's card comes in as its cluster's first. `far` is NULL if they are to be rooted. */
static void make_boughs(bough *boughs, uint32_t count, const card *merged, orienter *far,
                        const kit *k)
{
    bough_block shaped;
    shape_boughs(&shaped, boughs, count, k);

    const card_set *set = &k->card_sets[k->cards[boughs->card->cell].prototype];
    for (uint32_t i = 0; i < count; i++) {
        card *c = boughs[i].card;
        c->cell = choose_cell(set, shaped.area[i], (uint32_t)(c - merged));
        c->length = sqrtf(shaped.area[i] / k->cards[c->cell].sprig.area + square(SHORTEST));
        c->widen = 1.0f;
        c->axis = block_get(shaped.axis, i);
        c->normal = block_get(shaped.normal, i);
        c->color = block_get(shaped.color, i);
        boughs[i].center = block_get(shaped.center, i);
        boughs[i].scatter = shaped.scatter[i];
    }
    if (far) orient_boughs(far, boughs, count, k);
    for (uint32_t i = 0; i < count; i++) {
        card *c = boughs[i].card;
        c->root = v3_step(boughs[i].center, c->axis, -c->length * k->cards[c->cell].sprig.center);
    }
}

/* The cards of a list, in clusters as cluster_points leaves them. */
typedef struct clustering {
    const card *cards;
    f32x4 *points;
    uint32_t *starts, count;
} clustering;

static card_cluster cluster_at(const clustering *c, uint32_t i)
{
    return (card_cluster){c->cards, c->points + c->starts[i], c->starts[i + 1] - c->starts[i]};
}

/* For a block of clusters from `first` on. Their members are scattered through a list that is
 * larger than the cache. */
ALWAYS_INLINE void fetch_members(const clustering *c, uint32_t first)
{
    const uint32_t end = c->starts[min_u(first + BLOCK_ITEMS, c->count)];
    for (uint32_t i = c->starts[min_u(first, c->count)]; i < end; i++) {
        const card *soon = &c->cards[(int32_t)c->points[i][3]];
        __builtin_prefetch(soon);
        __builtin_prefetch(&soon->organ);
    }
}

static void merge_clusters(card *merged, const clustering *c, orienter *far, const kit *k)
{
    bough boughs[BLOCK_ITEMS];
    uint32_t waiting = 0;
    for (uint32_t first = 0; first < c->count; first += BLOCK_ITEMS) {
        if (c->starts[c->count] > CACHED_CARDS) fetch_members(c, first + BLOCK_ITEMS);
        uint32_t several = 0; /* a card that is alone stays as it is */
        for (uint32_t i = first; i < min_u(first + BLOCK_ITEMS, c->count); i++) {
            merged[i] = *cluster_member(cluster_at(c, i), 0);
            several |= (uint32_t)(cluster_at(c, i).count > 1) << (i - first);
        }
        while (several) {
            const uint32_t i = first + take_lowest(&several);
            boughs[waiting].card = &merged[i];
            boughs[waiting++].cluster = cluster_at(c, i);
            if (waiting < BLOCK_ITEMS) continue;
            make_boughs(boughs, waiting, merged, far, k);
            waiting = 0;
        }
    }
    if (waiting) make_boughs(boughs, waiting, merged, far, k);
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

    f32x4 low = f4_splat(3e38f), high = -low;
    for (uint32_t i = 0; i < list->count; i++) {
        f32x4 at = card_center_lanes(&list->cards[i], k);
        low = f4_min(low, at);
        high = f4_max(high, at);
        if (squash > 0.0f) {
            at += lanes(mean) * (-squash * v3_dot(first_three(at), mean));
            at *= (f32x4){1.0f, tiering, 1.0f, 1.0f};
        }
        points[i] = F4_SHUFFLE(at, f4_splat((float)i), 0, 1, 2, 7);
    }
    return (box3){first_three(low), first_three(high)};
}

/* How far a card is from a player, in bands. Those from NEAR_BANDS on are all alike. */
static uint32_t band_of(const card *c, float crown_radius)
{
    vec3 at = v3_step(c->root, c->axis, 0.5f * c->length);
    float depth = max_f(crown_radius - sqrtf(square(at.x) + square(at.z)), unit_limits[0]);
    float metres = fabsf(at.y - EYE_HEIGHT) + DEPTH_WEIGHT * depth;
    return (uint32_t)(int32_t)(NEAR_BANDS * saturate(metres * (1.0f / FARTHEST_SPARED)));
}

/* Lists the cards that a player comes nearest, in order, and returns how many. There are fewer than
 * the `count` that all are to be merged into. */
static uint32_t list_nearest(uint32_t *nearest, const card_list *list, uint32_t count, box3 crown)
{
    float ratio = (float)list->count / (float)count;
    uint32_t wanted =
        (uint32_t)((FAR_CROWDING - 1.0f) * (float)list->count / (FAR_CROWDING * ratio - 1.0f) *
                   smoothstep(MAX_RATIO, 0.6f * MAX_RATIO, ratio));
    if (!wanted) return 0;
    vec3 size = box3_size(crown);
    float radius = 0.5f * max_f(size.x, size.z);
    uint32_t in_band[NEAR_BANDS + 1] = {0}, beyond = 0, found = 0;
    uint32_t *bands = nearest; /* each is read before its place is written */
    for (uint32_t i = 0; i < list->count; i++) bands[i] = band_of(&list->cards[i], radius);
    for (uint32_t i = 0; i < list->count; i++) in_band[bands[i]]++;
    for (uint32_t sum = 0; beyond < NEAR_BANDS && sum + in_band[beyond] < min_u(wanted, count);)
        sum += in_band[beyond++];
    for (uint32_t first = 0; first < list->count; first += BLOCK_ITEMS) {
        uint32_t near = 0;
        for (uint32_t i = 0; i < min_u(list->count - first, BLOCK_ITEMS); i++)
            near |= (uint32_t)(bands[first + i] < beyond) << i;
        while (near) nearest[found++] = first + take_lowest(&near);
    }
    return found;
}

/* Moves the points of the listed cards to the front, gives them their seats on the wood, and
 * returns how many there are. They stay as they are, and the rest are gathered a little more to pay
 * for that. */
static uint32_t spare(const clustering *c, card_seat *seats, const uint32_t *listed, uint32_t count,
                      const wood_index *wood)
{
    for (uint32_t n = 0; n < count; n++) card_find_seat(&seats[n], &c->cards[listed[n]], wood);
    uint32_t spared = 0;
    for (uint32_t n = 0; n < count; n++) {
        /* One whose twig is gone may need a bough's length to reach the wood. */
        if (seats[n].gap2 > square(SPARED_REACH * c->cards[listed[n]].length)) continue;
        const f32x4 point = c->points[listed[n]];
        c->points[listed[n]] = c->points[spared];
        c->points[spared] = point;
        seats[spared++] = seats[n];
    }
    return spared;
}

static bool merge_near(card *merged, const clustering *c, const card_list *list, box3 crown,
                       const kit *k, const wood_level *wood, arena *memory)
{
    card_seat *seats = ARENA_NEW(memory, card_seat, c->count);
    uint32_t *nearest = ARENA_NEW(memory, uint32_t, list->count);
    wood_index index;
    if (!seats || !nearest || !wood_index_build(&index, wood, memory)) return false;
    const uint32_t spared =
        spare(c, seats, nearest, list_nearest(nearest, list, c->count, crown), &index);
    cluster_points(c->points + spared, list->count - spared, c->count - spared, c->starts + spared);
    for (uint32_t i = 0; i <= c->count; i++) c->starts[i] = i < spared ? i : c->starts[i] + spared;
    merge_clusters(merged, c, NULL, k);

    for (uint32_t i = spared; i < c->count; i++) card_find_seat(&seats[i], &merged[i], &index);
    for (uint32_t i = spared; i < c->count; i++) {
        /* Its members may come from different twigs, so the last one's is tried too. */
        const card_cluster cluster = cluster_at(c, i);
        card_try_other_seat(&seats[i], &merged[i], cluster_member(cluster, cluster.count - 1)->stem,
                            &index);
    }
    cards_seat(merged, seats, c->count, k, wood);
    return true;
}

static bool merge_far(card *merged, const clustering *c, const card_list *list, box3 crown,
                      const kit *k, arena *memory)
{
    cluster_points(c->points, list->count, c->count, c->starts);
    for (int step = 0; step < REFINING_STEPS; step++) {
        if (!cluster_refine(c->points, c->count, c->starts, memory)) return false;
    }
    orienter far;
    orient_begin(&far, crown, k->design.canopy.drape.value);
    merge_clusters(merged, c, &far, k);
    return true;
}

bool cards_merge(card_list *list, uint32_t count, const kit *k, const wood_level *wood,
                 arena *memory)
{
    card *merged = ARENA_NEW(memory, card, count);
    const arena_mark mark = arena_save(memory);
    clustering c = {list->cards, .count = count};
    c.points = ARENA_NEW(memory, f32x4, list->count);
    c.starts = ARENA_NEW(memory, uint32_t, count + 1);
    if (memory->failed) return false;
    const box3 crown = place_points(c.points, list, k);
    if (!(wood ? merge_near(merged, &c, list, crown, k, wood, memory)
               : merge_far(merged, &c, list, crown, k, memory)))
        return false;
    arena_restore(memory, mark);
    list->cards = merged;
    list->count = count;
    return true;
}
