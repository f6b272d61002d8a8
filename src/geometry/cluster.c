/* Clusters points as a k-d tree does. Each part is cut at the mean of the axis along which it
 * spreads most, and its clusters are shared between the two sides. Cutting stops when a part has
 * one cluster, or one for each point. */
#include "geometry/cluster.h"

#include "base/maths.h"

#include <string.h>

/* The side of a cut with fewer points holds the tips that make an outline, so its share of the
 * clusters is moved this far toward a half. */
#define SPARSE_FAVOUR 0.6f

enum { SAMPLES = 96 };

/* Returns how many points went to the front. */
static uint32_t split(f32x4 *points, uint32_t count)
{
    f32x4 origin = points[0], sum = {0}, squares = {0};
    /* A sample finds the axis and the mean of a large part well enough. */
    uint32_t stride = 1 + count / SAMPLES, samples = (count - 1) / stride + 1;
    for (uint32_t i = stride; i < count; i += stride) {
        f32x4 offset = points[i] - origin;
        sum += offset;
        squares += offset * offset;
    }
    f32x4 mean = sum * (1.0f / (float)samples), spread = squares - mean * sum;
    int axis = spread[1] > spread[0];
    axis = spread[2] > spread[axis] ? 2 : axis;
    float cut = (origin + mean)[axis];

    /* Lomuto's partition, without a branch to mispredict. */
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t is_before = ((const float *)&points[i])[axis] < cut;
        f32x4 point = points[i];
        points[i] = points[front];
        points[front] = point;
        front += is_before;
    }
    return front == 0 || front == count ? count / 2 : front;
}

typedef struct part {
    uint32_t first, count, first_cluster, clusters;
} part;

void cluster_points(f32x4 *points, uint32_t count, uint32_t clusters, uint32_t *starts)
{
    part waiting[33]; /* the larger part waits, so at most one for each halving */
    uint32_t pending = 0;
    waiting[pending++] = (part){0, count, 0, clusters};
    starts[clusters] = count;
    while (pending) {
        part p = waiting[--pending];
        while (p.clusters > 1 && p.clusters < p.count) {
            uint32_t front = split(points + p.first, p.count), back = p.count - front;
            float weight = lerp((float)front / (float)p.count, 0.5f, SPARSE_FAVOUR);
            uint32_t fair = (uint32_t)((float)p.clusters * weight + 0.5f);
            uint32_t share = clamp_u(fair, back < p.clusters ? p.clusters - back : 1,
                                     min_u(front, p.clusters - 1));
            part a = {p.first, front, p.first_cluster, share};
            part b = {p.first + front, back, p.first_cluster + share, p.clusters - share};
            waiting[pending++] = front > back ? a : b;
            p = front > back ? b : a;
        }
        for (uint32_t i = 0; i < p.clusters; i++) starts[p.first_cluster + i] = p.first + i;
    }
}

/* The clusters' means, an axis to an array. */
typedef struct means {
    float x[MAX_REFINED_CLUSTERS], y[MAX_REFINED_CLUSTERS], z[MAX_REFINED_CLUSTERS];
} means;

/* Floats that are not negative order as their bits do, so the index can ride in the lowest. */
WIDE_KERNEL static void find_nearest(uint8_t *owners, const f32x4 *points, uint32_t count,
                                     const means *m, uint32_t clusters)
{
    const int32_t index_mask = MAX_REFINED_CLUSTERS - 1, padded = (int32_t)(clusters + 7) & ~7;
    for (uint32_t i = 0; i < count; i++) {
        const f32x4 p = points[i];
        int32_t least = INT32_MAX;
        for (int32_t n = 0; n < padded; n++) {
            float distance2 =
                square(m->x[n] - p[0]) + square(m->y[n] - p[1]) + square(m->z[n] - p[2]);
            int32_t bits;
            memcpy(&bits, &distance2, sizeof bits);
            least = min_i(least, (bits & ~index_mask) | n);
        }
        owners[i] = (uint8_t)min_i(least & index_mask, (int32_t)clusters - 1);
    }
}

/* One step of Lloyd's algorithm (1982). */
bool cluster_refine(f32x4 *points, uint32_t clusters, uint32_t *starts, arena *scratch)
{
    if (clusters > MAX_REFINED_CLUSTERS) return true;
    const uint32_t count = starts[clusters];
    arena_mark mark = arena_save(scratch);
    const f32x4 *before = arena_copy(scratch, points, count, sizeof *points);
    uint8_t *owners = ARENA_NEW(scratch, uint8_t, count);
    if (!before || !owners) return false;

    means m;
    for (uint32_t n = 0; n < MAX_REFINED_CLUSTERS; n++) m.x[n] = m.y[n] = m.z[n] = 1e18f;
    for (uint32_t n = 0; n < clusters; n++) {
        f32x4 sum = {0};
        for (uint32_t i = starts[n]; i < starts[n + 1]; i++) sum += points[i];
        sum /= (float)(starts[n + 1] - starts[n]);
        m.x[n] = sum[0], m.y[n] = sum[1], m.z[n] = sum[2];
    }
    find_nearest(owners, points, count, &m, clusters);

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
