/* Trees that grow bud by bud. */
#include "fields/problems.h"
#include "support/specimen.h"
#include "support/stems.h"

#include <stdlib.h>

#define SIMULATED(seed_, ...)                                                                      \
    grow((order){.preset = "oak",                                                                  \
                 .seed = (seed_),                                                                  \
                 .overrides = OVERRIDES("crown.growth=simulated", __VA_ARGS__)})

enum { MAX_SAMPLES = 4096 };

static int by_size(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float median(float *values, uint32_t count)
{
    assert_true(count >= 8);
    qsort(values, count, sizeof *values, by_size);
    return values[count / 2];
}

/* The point of a stem's axis so far along it, or its nearer end. */
static vec3 point_at(const midori_asset *asset, uint32_t index, float distance)
{
    midori_stem stem;
    assert_true(midori_asset_stem(asset, index, &stem));
    int32_t i = 1;
    while (i + 1 < (int32_t)stem.node_count && node_of(asset, index, i).distance < distance) i++;
    const float from = node_of(asset, index, i - 1).distance,
                to = node_of(asset, index, i).distance;
    return v3_lerp(place_of(asset, index, i - 1), place_of(asset, index, i),
                   saturate((distance - from) / (to - from)));
}

static float gap_to_wood(const midori_asset *asset, vec3 point)
{
    float least = 3e38f;
    midori_stem stem;
    for (uint32_t i = 0; midori_asset_stem(asset, i, &stem); i++) {
        for (int32_t n = 0; n < (int32_t)stem.node_count; n++)
            least = min_f(least, v3_distance(place_of(asset, i, n), point));
    }
    return least;
}

/* Laser scans of real trees give 40 to 55 degrees, and 1.15 to 1.3. Angles are between the two arms
 * of a fork, over a fiftieth of the height, at forks whose child is at least 0.35 as thick as a
 * parent that is 0.15 as thick as the trunk. Tortuosity is path over chord, of side stems longer
 * than a tenth of the height. */
static void it_forks_and_wanders_as_scanned_trees_do(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        specimen s = SIMULATED(seed, "age=80");
        static float angles[MAX_SAMPLES], tortuosities[MAX_SAMPLES];
        uint32_t forks = 0, sides = 0;
        const float height = s.info->bounds_max[1], span = 0.02f * height;
        int32_t breast = 0;
        while (place_of(s.asset, 0, breast).y < 1.3f) breast++;
        const float trunk = node_of(s.asset, 0, breast).radius;
        midori_stem stem;
        for (uint32_t i = 1;
             midori_asset_stem(s.asset, i, &stem) && max_u(forks, sides) < MAX_SAMPLES; i++) {
            if (stem.role != MIDORI_STEM_BRANCH) continue;
            const midori_node foot = node_of(s.asset, i, 0);
            const vec3 start = place_of(s.asset, i, 0);
            const float length = node_of(s.asset, i, -1).distance;
            if (length > 0.1f * height)
                tortuosities[sides++] = length / v3_distance(place_of(s.asset, i, -1), start);
            int32_t joint = 0;
            while (node_of(s.asset, stem.parent, joint).distance < stem.attachment - 1e-3f) joint++;
            const float parent = node_of(s.asset, stem.parent, joint).radius;
            if (parent < 0.15f * trunk || foot.radius < 0.35f * parent) continue;
            const vec3 own = v3_unit(v3_sub(point_at(s.asset, i, span), start));
            const vec3 onward =
                v3_unit(v3_sub(point_at(s.asset, stem.parent, stem.attachment + span), start));
            angles[forks++] =
                atan2_f(v3_length(v3_cross(own, onward)), v3_dot(own, onward)) * 180.0f / PI;
        }
        const float angle = median(angles, forks), tortuosity = median(tortuosities, sides);
        EXPECT(angle >= 40.0f && angle <= 55.0f && tortuosity >= 1.15f && tortuosity <= 1.3f,
               "seed %u: %g degrees, and a tortuosity of %g", (unsigned)seed, (double)angle,
               (double)tortuosity);
        discard(&s);
    }
}

static void its_heavy_limbs_are_where_they_were_in_its_youth(void **state)
{
    (void)state;
    specimen young = SIMULATED(2, "age=70"), old = SIMULATED(2, "age=120"),
             other = SIMULATED(3, "age=70");
    uint32_t limbs = 0, own = 0, strangers = 0;
    midori_stem stem;
    for (uint32_t i = 1; midori_asset_stem(old.asset, i, &stem); i++) {
        if (stem.role != MIDORI_STEM_BRANCH || stem.node_count < 4 ||
            node_of(old.asset, i, 0).radius < 0.12f)
            continue;
        limbs++;
        own += gap_to_wood(young.asset, place_of(old.asset, i, 2)) < 0.15f;
        strangers += gap_to_wood(other.asset, place_of(old.asset, i, 2)) < 0.15f;
    }
    assert_true(limbs >= 5 && own >= limbs * 9 / 10 && strangers < limbs / 2);
    discard(&young);
    discard(&old);
    discard(&other);
}

static void it_grows_to_the_size_of_its_recipe_and_its_age(void **state)
{
    (void)state;
    float before = 0.0f;
    for (int years = 1; years <= 120; years += 1 + years / 2) {
        specimen s = SIMULATED(4, phrase_of("age=%d", years).text);
        const float top = foliage_on(s.asset, NULL).bounds.max.y;
        EXPECT(top > 0.97f * before, "at %d years it is %g m, from %g", years, (double)top,
               (double)before);
        before = top;
        discard(&s);
    }
    specimen s =
        SIMULATED(4, "trunk.height=20", "trunk.height_variance=0", "branches.level1.length=6");
    const box3 crown = foliage_on(s.asset, NULL).bounds;
    EXPECT(fabsf(crown.max.y - 20.0f) < 1.5f && fabsf(box3_size(crown).x - 12.0f) < 2.5f,
           "it is %g m tall and %g wide", (double)crown.max.y, (double)box3_size(crown).x);
    discard(&s);
}

static void it_answers_to_its_site_as_it_grows(void **state)
{
    (void)state;
    specimen open = SIMULATED(5, "age=120"), windy = SIMULATED(5, "site.wind=0.8"),
             lit = SIMULATED(5, "site.side_light=1"), forest = SIMULATED(5, "site.crowding=1");
    const foliage_survey crown = foliage_on(open.asset, NULL),
                         narrow = foliage_on(forest.asset, NULL);
    assert_true(foliage_on(windy.asset, NULL).center.x > crown.center.x + 3.0f);
    assert_true(foliage_on(lit.asset, NULL).center.x > crown.center.x + 1.0f);
    assert_true(narrow.bounds.max.y > 1.15f * crown.bounds.max.y &&
                narrow.bounds.min.y > 0.25f * narrow.bounds.max.y);
    assert_true(box3_size(narrow.bounds).x < 0.7f * box3_size(crown.bounds).x);
    discard(&open);
    discard(&windy);
    discard(&lit);
    discard(&forest);
}

static void nothing_enters_a_box_and_the_light_beside_it_is_filled(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        specimen s = SIMULATED(seed, seed % 2 ? "scale=1" : "scale=0.6",
                               "keep_out=[{min=[1.5, -1, -30], max=[3, 40, 30]}]");
        const midori_level *level;
        for (uint32_t i = 0; (level = midori_asset_level(s.asset, i)); i++) {
            float farthest = 0.0f;
            for (size_t v = 0; v < level->vertex_count; v++) {
                if (level->positions[3 * v + 1] > 0.0f)
                    farthest = max_f(farthest, level->positions[3 * v]);
            }
            EXPECT(farthest <= 1.5f, "seed %u, LOD%u reaches %g", (unsigned)seed, i,
                   (double)farthest);
        }
        const foliage_survey crown = foliage_on(s.asset, NULL);
        EXPECT(crown.count > 1500 && crown.bounds.max.x > 0.5f, "seed %u: %u sprigs, to %g",
               (unsigned)seed, crown.count, (double)crown.bounds.max.x);
        discard(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY(it_forks_and_wanders_as_scanned_trees_do),
        cmocka_unit_test(its_heavy_limbs_are_where_they_were_in_its_youth),
        SURVEY(it_grows_to_the_size_of_its_recipe_and_its_age),
        cmocka_unit_test(it_answers_to_its_site_as_it_grows),
        SURVEY(nothing_enters_a_box_and_the_light_beside_it_is_filled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
