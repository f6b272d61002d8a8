#include "mesh/foliage/rooting.h"

#include "mesh/foliage/card_block.h"

#define FARTHEST_PULL 7.0f /* of its length: a card farther from wood stays where it is */
#define NEAR_ENOUGH 0.15f  /* and this near, it is moved without being turned */
#define KEPT_FACING 0.6f   /* of the swing out of its own plane, which is not made */
#define MAX_STRETCH 1.12f  /* by which it may lengthen to keep its tip in place */
#define TIP 0.8f           /* of its length: the point that is kept in place */
#define LEAST_REACH 0.3f   /* of that: a root that comes nearer to it gives no direction */

enum { RUN = WIDEST_SIMD }; /* segments that are tried together */

static const card_seat NO_SEAT = {.stem = NO_STEM, .gap2 = 3e38f};

bool wood_index_build(wood_index *index, const wood_level *wood, arena *memory)
{
    const plant *p = wood->plant;
    const size_t rings = wood_ring_count(wood), padded = rings + RUN;
    uint32_t *hosts = ARENA_NEW(memory, uint32_t, p->stem_count);
    float *all = ARENA_ZERO(memory, float, 7 * padded);
    if (!hosts || !all) return false;
    const wood_index made = {wood,
                             hosts,
                             {all, all + padded, all + 2 * padded},
                             {all + 3 * padded, all + 4 * padded, all + 5 * padded},
                             all + 6 * padded};
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const uint32_t parent = p->stems[i].parent,
                       above = parent == NO_STEM ? NO_STEM : hosts[parent];
        hosts[i] = wood_keeps(wood, i) ? i : above;
    }
    for (size_t i = 0; i + 1 < rings; i++) {
        const vec3 foot = wood->rings[i].position,
                   along = v3_sub(wood->rings[i + 1].position, foot);
        made.foot[0][i] = foot.x, made.foot[1][i] = foot.y, made.foot[2][i] = foot.z;
        made.along[0][i] = along.x, made.along[1][i] = along.y, made.along[2][i] = along.z;
        made.per_length2[i] = 1.0f / (v3_dot(along, along) + 1e-24f);
    }
    *index = made;
    return true;
}

/* The least square of a distance to `count` segments, or to RUN if there are more. Floats that are
 * not negative order as their bits do, so the segment's place in the run rides in the lowest. */
ALWAYS_INLINE int32_t nearest_in_run(const wood_index *index, size_t first, int32_t count,
                                     vec3 point)
{
    const float *x = index->foot[0] + first, *y = index->foot[1] + first,
                *z = index->foot[2] + first, *along_x = index->along[0] + first,
                *along_y = index->along[1] + first, *along_z = index->along[2] + first,
                *per_length2 = index->per_length2 + first;
    int32_t least = INT32_MAX;
#pragma GCC unroll 1
    for (int32_t n = 0; n < RUN; n++) {
        const vec3 to = v3_sub(point, v3(x[n], y[n], z[n])),
                   along = v3(along_x[n], along_y[n], along_z[n]);
        const vec3 gap = v3_step(to, along, -saturate(v3_dot(to, along) * per_length2[n]));
        const int32_t bits = bits_of(select_f(n < count, v3_dot(gap, gap), NO_SEAT.gap2));
        least = min_i(least, (bits & INT32_MAX & ~(RUN - 1)) | n);
    }
    return least;
}

WIDE_KERNEL static void find_seat(card_seat *seat, const wood_index *index, uint32_t host,
                                  const card *c)
{
    *seat = NO_SEAT;
    if (host == NO_STEM) return;
    const uint32_t foot = index->wood->first_rings[host],
                   tip = index->wood->first_rings[host + 1] - 1;
    uint64_t best = UINT64_MAX;
    for (uint32_t first = foot; first < tip; first += RUN) {
        const uint32_t least =
            (uint32_t)nearest_in_run(index, first, (int32_t)(tip - first), c->root);
        best = min_u64(best, (uint64_t)(least & ~(RUN - 1u)) << 32 | (first + least % RUN));
    }
    seat->stem = host;
    seat->ring = min_u((uint32_t)best, tip - 1);
    seat->gap2 = float_of((int32_t)(best >> 32));
}

void card_find_seat(card_seat *seat, const card *c, const wood_index *index)
{
    find_seat(seat, index, index->hosts[c->stem], c);
}

void card_try_other_seat(card_seat *seat, const card *c, uint32_t stem, const wood_index *index)
{
    if (index->hosts[stem] == seat->stem || seat->gap2 <= square(NEAR_ENOUGH * c->length)) return;
    card_seat other;
    find_seat(&other, index, index->hosts[stem], c);
    if (other.gap2 < seat->gap2) *seat = other;
}

/* The two rings of each card's seat: a position and a radius. */
typedef struct seat_block {
    block_floats foot[4], top[4];
    block_floats gap2;
    block_floats share; /* how far along the segment the card is rooted; negative if it is not */
} seat_block;

WIDE_KERNEL static void swing_cards(card_block *restrict b, seat_block *restrict seats)
{
    const size_t lanes = block_lanes(b->count);
    block_floats tips[3], turns;
    for (size_t i = 0; i < lanes; i++) {
        const vec3 was = block_get(b->root, i), foot = block_get(seats->foot, i);
        const vec3 along = v3_sub(block_get(seats->top, i), foot);
        const float t =
            saturate(v3_dot(v3_sub(was, foot), along) / (v3_dot(along, along) + 1e-24f));
        const float length = b->length[i], gap = sqrtf(seats->gap2[i]),
                    radius = lerp(seats->foot[3][i], seats->top[3][i], t);
        const bool moves = gap - radius <= FARTHEST_PULL * length;
        const vec3 root =
            v3_lerp(v3_step(foot, along, t), was, saturate(0.7f * radius / (gap + 1e-12f)));
        block_set(tips, i, v3_step(was, block_get(b->axis, i), TIP * length));
        block_set(b->root, i, v3_select(moves, root, was));
        seats->share[i] = select_f(moves, t, -1.0f);
        turns[i] = select_f(moves & (gap >= NEAR_ENOUGH * length), 1.0f, 0.0f);
    }
    for (size_t i = 0; i < lanes; i++) {
        const vec3 axis = block_get(b->axis, i), normal = block_get(b->normal, i);
        vec3 to_tip = v3_sub(block_get(tips, i), block_get(b->root, i));
        /* One that swung out of its own plane would be edge-on to whoever it faced. */
        to_tip = v3_step(to_tip, normal, -KEPT_FACING * v3_dot(to_tip, normal));
        const float distance = v3_length(to_tip) + 1e-18f;
        const float reach = select_f(turns[i] > 0.0f, distance / (TIP * b->length[i]), 0.0f);
        const vec3 swung = v3_select(reach > LEAST_REACH, v3_scale(to_tip, 1.0f / distance), axis);
        block_set(b->axis, i, swung);
        block_set(b->normal, i, v3_across_or(normal, swung, axis));
        const float stretch = block_clamp(reach, 1.0f, MAX_STRETCH);
        b->length[i] *= stretch;
        b->widen[i] /= stretch * stretch;
    }
}

static void seat_block_of_cards(card *cards, const card_seat *seats, uint32_t left, const kit *k,
                                const ring *rings)
{
    static_assert(offsetof(ring, position) == 0 && offsetof(ring, radius) == sizeof(vec3),
                  "they are one row");
    card_block b;
    seat_block to;
    card_block_load(&b, cards, left, k);
    const void *feet[BLOCK_ITEMS], *tops[BLOCK_ITEMS];
    for (size_t i = 0; i < b.count; i++) {
        feet[i] = &rings[seats[i].ring];
        tops[i] = &rings[seats[i].ring + 1];
        to.gap2[i] = seats[i].gap2;
    }
    block_gather(to.foot, 4, feet, b.count);
    block_gather(to.top, 4, tops, b.count);
    block_pad(&to.gap2, 1, b.count);
    swing_cards(&b, &to);
    card_block_store(cards, &b);
    for (size_t i = 0; i < b.count; i++) {
        if (to.share[i] < 0.0f) continue;
        const ring *foot = &rings[seats[i].ring];
        cards[i].stem = seats[i].stem;
        cards[i].distance = lerp(foot->distance, foot[1].distance, to.share[i]);
    }
}

void cards_seat(card *cards, const card_seat *seats, uint32_t count, const kit *k,
                const wood_level *wood)
{
    if (!wood_ring_count(wood)) return;
    for (uint32_t first = 0; first < count; first += BLOCK_ITEMS)
        seat_block_of_cards(cards + first, seats + first, count - first, k, wood->rings);
}

bool cards_root(card_list *list, const kit *k, const wood_level *wood, arena *memory)
{
    card *moved = arena_copy(memory, list->cards, list->count, sizeof *moved);
    const arena_mark mark = arena_save(memory);
    card_seat *seats = ARENA_NEW(memory, card_seat, list->count);
    wood_index index;
    if (!moved || !seats || !wood_index_build(&index, wood, memory)) return false;
    for (uint32_t i = 0; i < list->count; i++) {
        card *c = &moved[i];
        if (wood_keeps(wood, c->stem)) {
            vec3 was = plant_node_at(wood->plant, c->stem, c->distance).position;
            c->root = v3_add(c->root, v3_sub(wood_at(wood, c->stem, c->distance).position, was));
            seats[i] = NO_SEAT;
        } else {
            card_find_seat(&seats[i], c, &index);
        }
    }
    cards_seat(moved, seats, list->count, k, wood);
    arena_restore(memory, mark);
    list->cards = moved;
    return true;
}
