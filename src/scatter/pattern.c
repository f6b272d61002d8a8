/* Blue noise by best candidates (Mitchell, 1991): each new point is the farthest from those before
 * it among a few random tries, and its rank is its place in that order. The square wraps, so it
 * tiles. */
#include "scatter/pattern.h"

#include "base/widest.h"

enum { CANDIDATES = 12, BIN_BITS = 12, BIN_SIDE = 1 << BIN_BITS };
_Static_assert(BIN_SIDE *PATTERN_BINS == UINT16_MAX + 1, "the square is 16 bits wide");

/* Differences of 16 bits wrap as the square does. */
WIDEST_KERNEL static int32_t nearest_squared(const int16_t *xs, const int16_t *zs, size_t count,
                                             int16_t x, int16_t z)
{
    int32_t nearest = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        int16_t across = (int16_t)((int16_t)(xs[i] - x) >> 1),
                down = (int16_t)((int16_t)(zs[i] - z) >> 1);
        nearest = min_i(nearest, across * across + down * down);
    }
    return nearest;
}

static uint32_t bin_of(int16_t x, int16_t z)
{
    return (uint16_t)z / BIN_SIDE * PATTERN_BINS + (uint16_t)x / BIN_SIDE;
}

void pattern_make(pattern *p)
{
    int16_t xs[PATTERN_POINTS], zs[PATTERN_POINTS];
    uint16_t filled[PATTERN_BINS * PATTERN_BINS] = {0};
    rng random = {0};
    for (size_t i = 0; i < PATTERN_POINTS; i++) {
        int32_t best = -1;
        for (int n = 0; n < CANDIDATES; n++) {
            uint64_t bits = rng_bits(&random);
            int16_t x = (int16_t)(bits & 0xFFFF), z = (int16_t)(bits >> 48);
            int32_t room = nearest_squared(xs, zs, i, x, z);
            if (room > best) best = room, xs[i] = x, zs[i] = z;
        }
        filled[bin_of(xs[i], zs[i])]++;
    }
    p->starts[0] = 0;
    for (size_t bin = 0; bin < COUNT_OF(filled); bin++)
        p->starts[bin + 1] = p->starts[bin] + filled[bin];
    for (uint32_t i = 0; i < PATTERN_POINTS; i++) {
        uint32_t bin = bin_of(xs[i], zs[i]);
        uint32_t place = p->starts[bin + 1] - filled[bin]--;
        p->xs[place] = (uint16_t)xs[i], p->zs[place] = (uint16_t)zs[i],
        p->ranks[place] = (uint16_t)i;
    }
}

/* One row of bins in one repeat of the square. */
typedef struct bin_row {
    double bin, shift_x, shift_z; /* metres; and bins */
    int64_t first_column, row;    /* of the world's bins */
    random_key key;
} bin_row;

/* Fills a batch with the pattern's points from `first` on. */
WIDEST_KERNEL static void place_points(sample_batch *restrict out, const pattern *p, size_t first,
                                       const bin_row *own)
{
    const bin_row r = *own;
    const uint16_t *xs = p->xs + first, *zs = p->zs + first, *ranks = p->ranks + first;
    int32_t x[BATCH_POINTS], z[BATCH_POINTS], rank[BATCH_POINTS];
    const size_t count = out->at.count;
    for (size_t i = 0; i < count; i++) x[i] = xs[i], z[i] = zs[i], rank[i] = ranks[i];
    for (size_t i = 0; i < count; i++) {
        const int64_t column = r.first_column + (x[i] >> BIN_BITS);
        out->at.x[i] = whole_position(
            ((double)column - r.shift_x + (double)(x[i] & (BIN_SIDE - 1)) / BIN_SIDE) * r.bin);
        out->at.z[i] = whole_position(
            ((double)r.row - r.shift_z + (double)(z[i] & (BIN_SIDE - 1)) / BIN_SIDE) * r.bin);
        out->key[i] = key_for(r.key, (uint64_t)column * PATTERN_POINTS + (uint64_t)rank[i]);
        out->rank[i] = ((float)rank[i] + key_unit(out->key[i])) / PATTERN_POINTS;
        out->heading[i] = 0.0f;
    }
}

typedef struct point_lister {
    const pattern *pattern;
    world_rect within;
    sample_visitor *visit;
    void *user;
    sample_batch kept;
} point_lister;

/* The pattern's points from `first` to before `end`. */
static void list_points(point_lister *l, const bin_row *row, uint32_t first, uint32_t end)
{
    for (sample_batch placed; first < end; first += placed.at.count) {
        placed.at.count = min_u(end - first, BATCH_POINTS);
        place_points(&placed, l->pattern, first, row);
        uint32_t count = l->kept.at.count;
        for (uint32_t i = 0; i < placed.at.count; i++) {
            sample_move(&l->kept, count, &placed, i);
            count += rect_holds(l->within, placed.at.x[i], placed.at.z[i]);
            if (count < BATCH_POINTS) continue;
            l->kept.at.count = count;
            l->visit(l->user, &l->kept);
            count = 0;
        }
        l->kept.at.count = count;
    }
}

void pattern_visit(const pattern *p, random_key key, double rate, world_rect within,
                   sample_visitor *visit, void *user)
{
    const double slack = 1.0 / STEPS_IN_A_METRE;
    bin_row r = {.bin = (double)sqrtf((float)(PATTERN_POINTS / rate)) / PATTERN_BINS,
                 .shift_x = PATTERN_BINS * key_unit(key_for(key, 0)),
                 .shift_z = PATTERN_BINS * key_unit(key_for(key, 1))};
    const int64_t left = floor_wide((within.left - slack) / r.bin + r.shift_x),
                  right = floor_wide((within.right + slack) / r.bin + r.shift_x),
                  bottom = floor_wide((within.bottom + slack) / r.bin + r.shift_z);
    point_lister l = {.pattern = p, .within = within, .visit = visit, .user = user};
    for (r.row = floor_wide((within.top - slack) / r.bin + r.shift_z); r.row <= bottom; r.row++) {
        const uint16_t *starts = p->starts + (uint64_t)r.row % PATTERN_BINS * PATTERN_BINS;
        r.key = key_for(key, (uint64_t)r.row);
        for (int64_t column = left; column <= right; column = r.first_column + PATTERN_BINS) {
            r.first_column = column - (int64_t)((uint64_t)column % PATTERN_BINS);
            list_points(&l, &r, starts[column - r.first_column],
                        starts[min_u64((uint64_t)(right + 1 - r.first_column), PATTERN_BINS)]);
        }
    }
    if (l.kept.at.count) visit(user, &l.kept);
}
