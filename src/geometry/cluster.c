/* Clusters points as a k-d tree does. Each part is cut at the mean of the axis along which it
 * spreads most, and its clusters are shared between the two sides. Cutting stops when a part has
 * one cluster, or one for each point. */
#include "geometry/cluster.h"

#include "base/block.h"

#include <string.h>

/* The side of a cut with fewer points holds the tips that make an outline, so its share of the
 * clusters is moved this far toward a half. */
#define SPARSE_FAVOUR 0.6f

enum { SAMPLES = 96 };

/* Most parts are small, and a loop over a few points costs less than mispredicting its end. So
 * small parts wait for others of their size, and are cut in batches. */
enum { SMALL = 32, BATCH = 16 };

typedef struct part {
    uint32_t first, count, first_cluster, clusters;
} part;

typedef struct cut {
    f32x4 mean;
    int axis;
} cut;

ALWAYS_INLINE void find_cut(cut *c, const f32x4 *points, uint32_t count)
{
    f32x4 origin = points[0], sum = {0}, squares = {0};
    /* A sample finds the axis and the mean of a large part well enough. */
    size_t stride = 1 + count / SAMPLES;
    int32_t samples = 1;
    for (size_t i = stride; i < count; i += stride, samples++) {
        f32x4 offset = points[i] - origin;
        sum += offset;
        squares += offset * offset;
    }
    f32x4 mean = sum * (1.0f / (float)samples), spread = squares - mean * sum;
    const int is_y = spread[1] > spread[0],
              is_z = spread[2] > f4_max(spread, F4_SHUFFLE(spread, spread, 1, 1, 1, 1))[0];
    c->axis = (is_y & !is_z) + 2 * is_z;
    c->mean = origin + mean;
}

/* Takes `count` steps of Lomuto's partition from point `first`, without a branch to mispredict.
 * All are compared before any is moved, so that no comparison waits for a store. */
ALWAYS_INLINE size_t sift(f32x4 *points, size_t front, size_t first, size_t count, int axis,
                          float plane)
{
    f32x4 own[4];
    size_t is_before[4];
    for (size_t n = 0; n < count; n++) {
        own[n] = points[first + n];
        is_before[n] = ((const float *)&points[first + n])[axis] < plane;
    }
    for (size_t n = 0; n < count; n++) {
        points[first + n] = points[front];
        points[front] = own[n];
        front += is_before[n];
    }
    return front;
}

/* Returns how many points went to the front. */
ALWAYS_INLINE uint32_t partition(f32x4 *points, uint32_t count, const cut *c)
{
    const int axis = c->axis;
    const float plane = ((const float *)&c->mean)[axis];
    size_t front = 0, i = 0;
    for (; i + 4 <= count; i += 4) front = sift(points, front, i, 4, axis, plane);
    for (; i < count; i++) front = sift(points, front, i, 1, axis, plane);
    return front == 0 || front == count ? count / 2 : (uint32_t)front;
}

/* The parts that are still to be cut, by their size. Large ones are kept at size 0, where the
 * smaller side of each cut is taken first, so at most one waits for each halving. A batch adds at
 * most two for each of its parts, and the smallest full batch is taken first. */
typedef struct agenda {
    part parts[SMALL + 1][3 * BATCH];
    uint32_t counts[SMALL + 1];
} agenda;

/* A part that needs no cut is left off. Its clusters are found from where it starts. */
ALWAYS_INLINE void add_part(agenda *a, uint32_t *starts, part p)
{
    const uint32_t size = p.count <= SMALL ? p.count : 0;
    starts[p.first_cluster] = p.first;
    a->parts[size][a->counts[size]] = p;
    a->counts[size] += (p.clusters > 1) & (p.clusters < p.count);
}

ALWAYS_INLINE void share_clusters(part sides[2], part p, uint32_t front)
{
    const uint32_t back = p.count - front;
    const float weight = lerp((float)front / (float)p.count, 0.5f, SPARSE_FAVOUR);
    const uint32_t fair = (uint32_t)((float)p.clusters * weight + 0.5f);
    const uint32_t share =
        clamp_u(fair, p.clusters - min_u(back, p.clusters - 1), min_u(front, p.clusters - 1));
    sides[0] = (part){p.first, front, p.first_cluster, share};
    sides[1] = (part){p.first + front, back, p.first_cluster + share, p.clusters - share};
}

static void cut_large(agenda *a, f32x4 *points, uint32_t *starts)
{
    const part p = a->parts[0][--a->counts[0]];
    cut c;
    part sides[2];
    find_cut(&c, points + p.first, p.count);
    share_clusters(sides, p, partition(points + p.first, p.count, &c));
    const size_t larger = sides[1].count > sides[0].count;
    add_part(a, starts, sides[larger]);
    add_part(a, starts, sides[!larger]);
}

static void cut_batch(agenda *a, uint32_t size, f32x4 *points, uint32_t *starts)
{
    const uint32_t count = min_u(a->counts[size], BATCH);
    const part *parts = a->parts[size] + (a->counts[size] -= count);
    cut cuts[BATCH];
    uint32_t fronts[BATCH];
    part sides[2 * BATCH];
    for (uint32_t i = 0; i < count; i++) find_cut(&cuts[i], points + parts[i].first, size);
    for (uint32_t i = 0; i < count; i++)
        fronts[i] = partition(points + parts[i].first, size, &cuts[i]);
    for (uint32_t i = 0; i < count; i++) share_clusters(&sides[2 * i], parts[i], fronts[i]);
    for (uint32_t i = 0; i < 2 * count; i++) add_part(a, starts, sides[i]);
}

/* Cuts the full batches of parts up to this size. */
static void cut_full_batches(agenda *a, uint32_t largest, f32x4 *points, uint32_t *starts)
{
    for (uint32_t size = 1; size <= largest; size++) {
        if (a->counts[size] < BATCH) continue;
        cut_batch(a, size, points, starts);
        size = 0;
    }
}

void cluster_points(f32x4 *points, uint32_t count, uint32_t clusters, uint32_t *starts)
{
    memset(starts, 0, clusters * sizeof *starts);
    starts[clusters] = count;
    agenda a;
    memset(a.counts, 0, sizeof a.counts);
    add_part(&a, starts, (part){0, count, 0, clusters});
    while (a.counts[0]) {
        cut_large(&a, points, starts);
        cut_full_batches(&a, SMALL, points, starts);
    }
    for (uint32_t size = SMALL; size > 0; size--) {
        cut_batch(&a, size, points, starts);
        cut_full_batches(&a, size - 1, points, starts);
    }
    /* Those that no part starts are single points, each after the one before. */
    for (uint32_t i = 1; i < clusters; i++) starts[i] = max_u(starts[i], starts[i - 1] + 1);
}

/* The clusters' means, an axis to an array. */
typedef struct means {
    float x[MAX_REFINED_CLUSTERS], y[MAX_REFINED_CLUSTERS], z[MAX_REFINED_CLUSTERS];
    uint32_t bits[BLOCK_ITEMS]; /* 1 << n, which not every SIMD can work out in each lane */
} means;

#define NO_MEAN 1e18f /* where the spare lanes are */

enum { RUN = 24 }; /* points that are tried together */

ALWAYS_INLINE vec3 mean_of(const means *m, size_t n)
{
    return v3(m->x[n], m->y[n], m->z[n]);
}

ALWAYS_INLINE float distance2(vec3 a, vec3 b)
{
    return v3_dot(v3_sub(a, b), v3_sub(a, b));
}

/* Which of a block of clusters, from `first` on, have their means this near to `own`. */
ALWAYS_INLINE uint32_t means_within(const means *m, size_t first, vec3 own, float reach2)
{
    uint32_t set = 0;
#pragma GCC unroll 1
    for (uint32_t n = 0; n < BLOCK_ITEMS; n++)
        set |= m->bits[n] & -(uint32_t)(distance2(mean_of(m, first + n), own) <= reach2);
    return set;
}

/* Finds the nearest mean to each of at most RUN points that are in cluster `own`. */
ALWAYS_INLINE void find_owners(uint8_t *owners, const f32x4 *points, uint32_t count, const means *m,
                               uint32_t clusters, uint32_t own)
{
    block_floats at[4];
    for (uint32_t i = 0, last = count - 1; i < RUN; i += 4)
        block_read(at, i, 4, &points[min_u(i, last)], &points[min_u(i + 1, last)],
                   &points[min_u(i + 2, last)], &points[min_u(i + 3, last)]);

    /* Floats that are not negative order as their bits do, so an index can ride in the lowest. */
    const int32_t index_mask = MAX_REFINED_CLUSTERS - 1;
    int32_t least[RUN], farthest = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < RUN; i++) {
        const int32_t bits = bits_of(distance2(block_get(at, i), mean_of(m, own)));
        least[i] = (bits & ~index_mask) | (int32_t)own;
        farthest = max_i(farthest, bits);
    }
    const float farthest2 = float_of(farthest);
    /* A mean that is nearer to a point than its own is within twice that distance of its own. */
    for (uint32_t first = 0; first < clusters; first += BLOCK_ITEMS) {
        uint32_t rivals = means_within(m, first, mean_of(m, own),
                                       min_f(4.0f * farthest2, 0.5f * square(NO_MEAN)));
        while (rivals) {
            const int32_t rival = (int32_t)(first + take_lowest(&rivals));
            const vec3 mean = mean_of(m, (size_t)rival);
            for (size_t i = 0; i < RUN; i++)
                least[i] = min_i(
                    least[i], (bits_of(distance2(block_get(at, i), mean)) & ~index_mask) | rival);
        }
    }
    for (uint32_t i = 0; i < RUN; i++) owners[i] = (uint8_t)(least[i] & index_mask);
}

/* `owners` has room for RUN more than there are points. */
WIDE_KERNEL static void find_nearest_centers(uint8_t *restrict owners, const f32x4 *points,
                                             const uint32_t *starts, const means *m,
                                             uint32_t clusters)
{
    for (uint32_t own = 0; own < clusters; own++) {
        for (uint32_t i = starts[own]; i < starts[own + 1]; i += RUN)
            find_owners(owners + i, points + i, starts[own + 1] - i, m, clusters, own);
    }
}

/* One step of Lloyd's algorithm (1982). */
bool cluster_refine(f32x4 *points, uint32_t clusters, uint32_t *starts, arena *scratch)
{
    if (clusters > MAX_REFINED_CLUSTERS) return true;
    const uint32_t count = starts[clusters];
    arena_mark mark = arena_save(scratch);
    const f32x4 *before = arena_copy(scratch, points, count, sizeof *points);
    uint8_t *owners = ARENA_NEW(scratch, uint8_t, (size_t)count + RUN);
    if (!before || !owners) return false;

    means m;
    for (uint32_t n = 0; n < BLOCK_ITEMS; n++) m.bits[n] = 1u << n;
    for (uint32_t n = 0; n < MAX_REFINED_CLUSTERS; n++) m.x[n] = m.y[n] = m.z[n] = NO_MEAN;
    for (uint32_t n = 0; n < clusters; n++) {
        f32x4 sum = {0};
        for (uint32_t i = starts[n]; i < starts[n + 1]; i++) sum += points[i];
        sum /= (float)(starts[n + 1] - starts[n]);
        m.x[n] = sum[0], m.y[n] = sum[1], m.z[n] = sum[2];
    }
    find_nearest_centers(owners, points, starts, &m, clusters);

    uint32_t next[MAX_REFINED_CLUSTERS] = {0};
    for (uint32_t i = 0; i < count; i++) next[owners[i]]++;
    /* A cluster that would lose every point takes one of its own back, from one that has more. */
    bool is_whole = true;
    for (uint32_t n = 0; n < clusters; n++) {
        for (uint32_t i = starts[n]; !next[n] && i < starts[n + 1]; i++) {
            if (next[owners[i]] == 1) continue;
            next[owners[i]]--;
            next[n]++;
            owners[i] = (uint8_t)n;
        }
        is_whole = is_whole && next[n];
    }
    for (uint32_t n = 0; is_whole && n < clusters; n++) {
        starts[n + 1] = starts[n] + next[n];
        next[n] = starts[n];
    }
    for (uint32_t i = 0; is_whole && i < count; i++) points[next[owners[i]]++] = before[i];
    arena_restore(scratch, mark);
    return true;
}
