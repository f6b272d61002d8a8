/* Points are grouped without loss, however they are spread. */
#include "base/random.h"
#include "geometry/cluster.h"
#include "support/specimen.h"

enum { MAX_POINTS = 3000 };

typedef enum spread { EVEN, CLUMPED, DOUBLING, ALL_ALIKE, SPREADS } spread;

static f32x4 points[MAX_POINTS];
static uint32_t starts[MAX_POINTS + 1];

static void scatter(spread how, uint32_t count)
{
    rng d = {count};
    vec3 clump = {0};
    for (uint32_t i = 0; i < count; i++) {
        vec3 at = rng_cube(&d);
        if (i % 30 == 0) clump = v3_scale(at, 8.0f);
        if (how == CLUMPED) at = v3_add(at, clump);
        if (how == DOUBLING) at = v3(exp2_f((float)(i % 80) - 40.0f), at.y * 1e-15f, 0.0f);
        if (how == ALL_ALIKE) at = v3(1.0f, 2.0f, 3.0f);
        points[i] = (f32x4){at.x, at.y, at.z, (float)i};
    }
}

static void expect_each_point_once(uint32_t count, uint32_t clusters)
{
    assert_int_equal(starts[0], 0);
    assert_int_equal(starts[clusters], count);
    for (uint32_t i = 0; i < clusters; i++) assert_true(starts[i] < starts[i + 1]);
    bool is_seen[MAX_POINTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        assert_false(is_seen[(uint32_t)points[i][3]]);
        is_seen[(uint32_t)points[i][3]] = true;
    }
}

static void every_cluster_has_a_point_and_every_point_a_cluster(void **state)
{
    (void)state;
    static const uint32_t counts[] = {1, 2, 3, 31, 32, 33, 100, 1025, MAX_POINTS};
    arena memory = {0};
    for (spread how = EVEN; how < SPREADS; how++) {
        for (const uint32_t *count = counts; count < counts + COUNT_OF(counts); count++) {
            for (uint32_t clusters = *count; clusters; clusters = clusters * 2 / 3) {
                scatter(how, *count);
                cluster_points(points, *count, clusters, starts);
                expect_each_point_once(*count, clusters);
                assert_true(cluster_refine(points, clusters, starts, &memory));
                expect_each_point_once(*count, clusters);
            }
        }
    }
    arena_free(&memory);
}

static vec3 place_of(f32x4 point)
{
    return v3(point[0], point[1], point[2]);
}

static void refining_gives_each_point_to_the_nearest_mean(void **state)
{
    (void)state;
    arena memory = {0};
    for (uint32_t clusters = 2; clusters <= MAX_REFINED_CLUSTERS; clusters += 21) {
        scatter(CLUMPED, MAX_POINTS);
        cluster_points(points, MAX_POINTS, clusters, starts);
        vec3 means[MAX_REFINED_CLUSTERS];
        for (uint32_t n = 0; n < clusters; n++) {
            f32x4 sum = {0};
            for (uint32_t i = starts[n]; i < starts[n + 1]; i++) sum += points[i];
            means[n] = place_of(sum / (float)(starts[n + 1] - starts[n]));
        }
        assert_true(cluster_refine(points, clusters, starts, &memory));
        for (uint32_t own = 0; own < clusters; own++) {
            /* One that would be empty has taken a point back. */
            if (starts[own + 1] - starts[own] == 1) continue;
            for (uint32_t i = starts[own]; i < starts[own + 1]; i++) {
                const float gap = v3_distance(place_of(points[i]), means[own]);
                for (uint32_t n = 0; n < clusters; n++)
                    assert_true(gap <= 1.001f * v3_distance(place_of(points[i]), means[n]));
            }
        }
    }
    arena_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cluster_has_a_point_and_every_point_a_cluster),
        cmocka_unit_test(refining_gives_each_point_to_the_nearest_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
