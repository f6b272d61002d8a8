/* Hosts: the built-in shapes, users' triangles, and every query against brute force. */
#include "base/random.h"
#include "geometry/surface/fence.h"
#include "geometry/surface/host.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { QUERIES = 300, SOUP = 1001 };

static vec3 corner_of(triangle_mesh mesh, uint32_t triangle, uint32_t corner)
{
    return mesh.positions[mesh.corners[3 * triangle + corner % 3]];
}

static vec3 face_of(triangle_mesh mesh, uint32_t t)
{
    vec3 a = corner_of(mesh, t, 0);
    return v3_cross(v3_sub(corner_of(mesh, t, 1), a), v3_sub(corner_of(mesh, t, 2), a));
}

/* Of point + offset, which far from the origin is better left unsummed. */
static bool is_over(triangle_mesh mesh, uint32_t t, vec3 point, vec3 offset)
{
    for (uint32_t i = 0; i < 3; i++) {
        vec3 from = corner_of(mesh, t, i), edge = v3_sub(corner_of(mesh, t, i + 1), from);
        vec3 seen = v3_add(v3_sub(point, from), offset);
        if (v3_dot(v3_cross(edge, seen), face_of(mesh, t)) < 0.0f) return false;
    }
    return true;
}

static float distance_to(triangle_mesh mesh, uint32_t t, vec3 point)
{
    if (is_over(mesh, t, point, v3(0, 0, 0))) {
        return fabsf(v3_dot(v3_sub(point, corner_of(mesh, t, 0)), v3_unit(face_of(mesh, t))));
    }
    float least = INFINITY;
    for (uint32_t i = 0; i < 3; i++) {
        vec3 from = corner_of(mesh, t, i), edge = v3_sub(corner_of(mesh, t, i + 1), from);
        float share = saturate(v3_dot(v3_sub(point, from), edge) / v3_dot(edge, edge));
        least = min_f(least, v3_distance(point, v3_step(from, edge, share)));
    }
    return least;
}

static float ray_to(triangle_mesh mesh, uint32_t t, vec3 origin, vec3 direction)
{
    vec3 face = face_of(mesh, t);
    float along = v3_dot(v3_sub(corner_of(mesh, t, 0), origin), face) / v3_dot(direction, face);
    return along >= 0.0f && is_over(mesh, t, origin, v3_scale(direction, along)) ? along : INFINITY;
}

/* By clipping the triangle to each side of the box, grown by `margin`. */
static bool touches(triangle_mesh mesh, uint32_t t, const oriented_box *box, float margin)
{
    vec3 points[16], kept[16];
    uint32_t count = 3;
    for (uint32_t i = 0; i < 3; i++) points[i] = v3_sub(corner_of(mesh, t, i), box->center);
    for (uint32_t side = 0; side < 6; side++) {
        vec3 out = v3_scale(box->axes[side / 2], side % 2 ? 1.0f : -1.0f);
        float limit = box->half_sizes[side / 2] + margin;
        uint32_t kept_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            vec3 a = points[i], b = points[(i + 1) % count];
            float a_out = v3_dot(a, out) - limit, b_out = v3_dot(b, out) - limit;
            if (a_out <= 0.0f) kept[kept_count++] = a;
            if (a_out * b_out < 0.0f) kept[kept_count++] = v3_lerp(a, b, a_out / (a_out - b_out));
        }
        count = kept_count;
        memcpy(points, kept, count * sizeof *kept);
    }
    return count > 0;
}

static void check_nearest(const surface *s, vec3 point, float tolerance)
{
    float least = INFINITY;
    for (uint32_t t = 0; t < s->mesh.triangle_count; t++) {
        least = min_f(least, distance_to(s->mesh, t, point));
    }
    surface_hit hit;
    assert_true(surface_nearest(s, point, least + tolerance, &hit));
    assert_true(fabsf(hit.distance - least) <= tolerance);
    assert_true(fabsf(v3_distance(hit.position, point) - least) <= tolerance);
    assert_true(distance_to(s->mesh, hit.triangle, hit.position) <= tolerance);
    assert_true(v3_dot(hit.normal, v3_unit(face_of(s->mesh, hit.triangle))) > 0.999f);
    assert_true(least < tolerance || !surface_nearest(s, point, least - tolerance, &hit));
}

static void check_ray(const surface *s, vec3 origin, vec3 direction, float tolerance)
{
    float least = INFINITY;
    for (uint32_t t = 0; t < s->mesh.triangle_count; t++) {
        least = min_f(least, ray_to(s->mesh, t, origin, direction));
    }
    surface_hit hit;
    bool met = surface_ray(s, origin, direction, INFINITY, &hit);
    assert_int_equal(met, isfinite(least));
    if (!met) return;
    assert_true(fabsf(hit.distance - least) <= tolerance);
    assert_false(surface_ray(s, origin, direction, least - 2 * tolerance, &hit));
}

static bool check_box(const surface *s, const oriented_box *box, float tolerance)
{
    bool surely = false, perhaps = false, found = surface_touches_box(s, box);
    for (uint32_t t = 0; t < s->mesh.triangle_count; t++) {
        surely = surely || touches(s->mesh, t, box, -tolerance);
        perhaps = perhaps || touches(s->mesh, t, box, tolerance);
    }
    assert_true(found ? perhaps : !surely);
    return found;
}

/* Queries lie within `spread` of a corner. Destroys the host. */
static void check_queries(midori_host *host, float spread, float tolerance)
{
    assert_non_null(host);
    const surface *s = &host->surface;
    rng d = rng_for(1, 0);
    uint32_t touching = 0;
    for (uint32_t i = 0; i < QUERIES; i++) {
        vec3 corner = corner_of(s->mesh, (uint32_t)(rng_bits(&d) % s->mesh.triangle_count), i);
        vec3 point = v3_step(corner, rng_cube(&d), spread);
        vec3 up = i % 8 ? v3_unit(rng_cube(&d)) : VEC3_UP, side = v3_perpendicular(up);
        oriented_box box = {point, {side, v3_cross(up, side), up}, {spread, 0.4f * spread, 0.0f}};
        if (i % 2) box.half_sizes[2] = 0.2f * spread;
        check_nearest(s, point, tolerance);
        check_ray(s, point, up, tolerance);
        touching += check_box(s, &box, tolerance);
    }
    assert_in_range(touching, QUERIES / 20, QUERIES - QUERIES / 20);
    midori_host_destroy(host);
}

static midori_host *soup(vec3 center, float size)
{
    static vec3 points[3 * SOUP];
    rng d = rng_for(2, 0);
    for (uint32_t t = 0; t < SOUP; t++) {
        vec3 middle = v3_step(center, rng_cube(&d), size);
        for (uint32_t i = 0; i < 3; i++) {
            points[3 * t + i] = v3_step(middle, rng_cube(&d), 0.1f * size);
        }
    }
    return midori_host_from_mesh((const float *)points, 3 * SOUP, NULL, 0, NULL);
}

static void queries_agree_with_brute_force(void **state)
{
    (void)state;
    for (uint32_t i = 0; midori_host_builtin_name(i); i++) {
        check_queries(midori_host_builtin(midori_host_builtin_name(i), NULL), 0.1f, 1e-4f);
    }
    check_queries(soup(v3(0, 0, 0), 1.0f), 0.1f, 1e-4f);
    check_queries(soup(v3(0, 0, 0), 1e-3f), 1e-4f, 1e-7f);
    check_queries(soup(v3(0, 0, 0), 1e6f), 1e5f, 100.0f);
    check_queries(soup(v3(4000, -3000, 5000), 20.0f), 2.0f, 2e-3f);
}

/* Returns the planes of a fence around this triangle, or 0 if it has none. */
static uint32_t check_fence(const surface *s, uint32_t triangle, float side)
{
    const float reach = 0.12f;
    const vec3 foot = corner_of(s->mesh, triangle, 0), half = {reach, reach, reach};
    const vec3 up = v3_scale(v3_unit(face_of(s->mesh, triangle)), side);
    const fence_site site = {
        {v3_sub(foot, half), v3_add(foot, half)}, foot, up, v3_step(foot, up, 0.02f), 1e-4f};
    const oriented_box region = {foot, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {reach, reach, reach}};
    fence f;
    if (!surface_fence(&f, s, &site)) return 0;
    for (uint32_t t = 0; t < s->mesh.triangle_count; t++) {
        bool is_hidden = !touches(s->mesh, t, &region, 0.0f);
        for (uint32_t plane = 0; plane < 4; plane++) {
            uint32_t behind = 0;
            for (uint32_t i = 0; i < 3; i++)
                behind +=
                    v3_dot(corner_of(s->mesh, t, i), v3x4_lane(f.normals, plane)) < f.levels[plane];
            is_hidden |= behind == 3;
        }
        assert_true(is_hidden);
    }
    return f.planes;
}

static void a_fence_has_every_triangle_of_its_region_behind_it(void **state)
{
    (void)state;
    uint32_t found[5] = {0};
    for (uint32_t i = 0; i < 5; i++) {
        midori_host *host = i < 4 ? midori_host_builtin(midori_host_builtin_name(i), NULL)
                                  : soup(v3(0, 0, 0), 1.0f);
        for (uint32_t n = 0; n < 60; n++) {
            const uint32_t triangle = (uint32_t)(hash_mix(n) % host->surface.mesh.triangle_count);
            found[check_fence(&host->surface, triangle, n % 3 ? 1.0f : -1.0f)]++;
        }
        midori_host_destroy(host);
    }
    for (uint32_t planes = 0; planes < COUNT_OF(found); planes++) assert_true(found[planes] > 0);
}

static void builtins_are_closed_and_stand_on_the_origin(void **state)
{
    (void)state;
    const float heights[] = {2.0f, 2.354f, 1.5f, 1.8f}, areas[] = {12.57f, 16.9f, 13.5f, 11.0f};
    for (uint32_t i = 0; i < COUNT_OF(heights); i++) {
        midori_host *host = midori_host_builtin(midori_host_builtin_name(i), NULL);
        const midori_host_info *info = midori_host_get_info(host);
        assert_true(info->bounds_min[1] == 0.0f);
        assert_float_equal(info->bounds_max[1], heights[i], 1e-3f);
        assert_float_equal(info->bounds_min[0], -info->bounds_max[0], 1e-5f);
        assert_float_equal(info->bounds_min[2], -info->bounds_max[2], 1e-5f);
        assert_float_equal(info->area, areas[i], 0.01f * areas[i]);

        /* From inside, at corners and edges: where a ray would slip out. */
        triangle_mesh mesh = host->surface.mesh;
        for (uint32_t t = 0; t < mesh.triangle_count; t++) {
            vec3 a = corner_of(mesh, t, 0), b = corner_of(mesh, t, 1);
            vec3 middle = v3_lerp(v3_lerp(a, b, 0.5f), corner_of(mesh, t, 2), 0.3f);
            vec3 inside = v3_step(middle, v3_unit(face_of(mesh, t)), -0.1f);
            for (uint32_t step = 0; step < 4; step++) {
                vec3 out = v3_unit(v3_sub(v3_lerp(a, b, 0.25f * (float)step), inside));
                surface_hit hit;
                assert_true(surface_ray(&host->surface, inside, out, 3.0f, &hit));
                assert_true(v3_dot(hit.normal, out) > 0.0f);
            }
        }
        midori_host_destroy(host);
    }
    assert_null(midori_host_builtin_name(COUNT_OF(heights)));
}

static void builtins_are_found_by_name(void **state)
{
    (void)state;
    midori_host *host = midori_host_builtin("torus_knot", NULL);
    assert_string_equal(host->name, "torus-knot");
    midori_host_destroy(host);
    midori_error error;
    assert_null(midori_host_builtin("teapot", &error));
    assert_non_null(strstr(error.message, "'teapot'"));
}

static void two_giant_triangles_answer_to_the_micron(void **state)
{
    (void)state;
    const float far = 1e5f, floor[] = {-far, 0, -far, far, 0, -far, far, 0, far, -far, 0, far};
    midori_host *host = midori_host_from_mesh(floor, 4, (uint32_t[]){0, 1, 2, 0, 2, 3}, 6, NULL);
    surface_hit hit;
    assert_true(surface_nearest(&host->surface, v3(0.123f, 0.01f, 0.456f), 0.02f, &hit));
    assert_true(v3_distance(hit.position, v3(0.123f, 0.0f, 0.456f)) < 1e-6f);

    float position[3], normal[3];
    for (int side = -1; side <= 1; side += 2) {
        const float y = (float)side, origin[] = {0.1f, y, 0}, toward[] = {3e20f, -1e20f * y, 0};
        assert_true(midori_host_raycast(host, origin, toward, position, normal));
        assert_float_equal(position[0], 3.1f, 1e-6f);
        assert_true(normal[1] == y);
    }
    assert_false(midori_host_raycast(host, (float[]){0, 1, 0}, (float[]){0, 1, 0}, NULL, NULL));
    assert_false(midori_host_raycast(host, (float[]){0, 1, 0}, (float[]){0, 0, 0}, NULL, NULL));
    assert_false(midori_host_raycast(host, (float[]){NAN, 1, 0}, (float[]){0, -1, 0}, NULL, NULL));
    midori_host_destroy(host);
}

static void ties_go_to_the_first_triangle(void **state)
{
    (void)state;
    static uint32_t indices[3 * SOUP];
    for (uint32_t i = 0; i < COUNT_OF(indices); i++) indices[i] = i % 3;
    midori_host *host =
        midori_host_from_mesh((float[]){0, 0, 0, 1, 0, 0, 0, 0, 1}, 3, indices, 3 * SOUP, NULL);
    surface_hit near, met;
    assert_true(surface_nearest(&host->surface, v3(0.25f, 1, 0.25f), 2.0f, &near));
    assert_true(surface_ray(&host->surface, v3(0.25f, 1, 0.25f), v3(0, -1, 0), 2.0f, &met));
    assert_int_equal(near.triangle, 0);
    assert_int_equal(met.triangle, 0);
    midori_host_destroy(host);
}

/* Each cut in space peels off only a few of these, which would make a tree hundreds deep. */
static void triangles_at_every_scale_are_all_found(void **state)
{
    (void)state;
    static vec3 points[3 * SOUP];
    float size = 1e8f;
    for (uint32_t t = 0; t < SOUP; t++, size *= 0.955f) {
        vec3 at = v3(t % 3 == 0 ? size : 0, t % 3 == 1 ? size : 0, t % 3 == 2 ? size : 0);
        points[3 * t] = at;
        points[3 * t + 1] = v3_step(at, v3(1, 0, 0), 0.01f * size);
        points[3 * t + 2] = v3_step(at, v3(0, 1, 0), 0.01f * size);
    }
    midori_host *host = midori_host_from_mesh((const float *)points, 3 * SOUP, NULL, 0, NULL);
    assert_int_equal(host->info.triangle_count, SOUP);
    for (uint32_t t = 0; t < SOUP; t++) {
        surface_hit hit;
        assert_true(surface_nearest(&host->surface, points[3 * t], INFINITY, &hit));
        assert_int_equal(hit.triangle, t);
    }
    midori_host_destroy(host);
}

static void expect_refusal(float x, const uint32_t *indices, uint32_t count, const char *words)
{
    midori_error error;
    const float positions[] = {0, 0, 0, x, 0, 0, 0, 1, 0};
    assert_null(midori_host_from_mesh(positions, 3, indices, count, &error));
    assert_int_equal(error.kind, MIDORI_ERROR_INVALID);
    assert_non_null(strstr(error.message, words));
}

static void bad_meshes_are_refused_with_their_cause(void **state)
{
    (void)state;
    const uint32_t indices[] = {0, 1, 2, 0, 1, 1, 0, 1, 3};
    expect_refusal(1, indices, 9, "index 3 of triangle 2 is out of range");
    expect_refusal(1, indices, 4, "not three for each");
    expect_refusal(1, indices, 0, "no triangles");
    expect_refusal(0, indices, 3, "no triangles with any area");
    expect_refusal(NAN, indices, 3, "vertex 1 is not finite");
    expect_refusal(1e30f, indices, 3, "from the origin");

    midori_host *host =
        midori_host_from_mesh((float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, indices, 6, NULL);
    assert_int_equal(host->info.triangle_count, 1);
    midori_host_destroy(host);
}

static void shading_is_smooth_but_for_creases(void **state)
{
    (void)state;
    midori_host *box = midori_host_builtin("box", NULL),
                *ball = midori_host_builtin("sphere", NULL);
    shaded_mesh shaded;
    assert_true(surface_shade(&shaded, &box->surface, &box->memory));
    assert_int_equal(shaded.mesh.vertex_count, 24);
    assert_true(surface_shade(&shaded, &ball->surface, &ball->memory));
    assert_int_equal(shaded.mesh.vertex_count, shaded.mesh.triangle_count / 2 + 2); /* Euler */
    for (uint32_t v = 0; v < shaded.mesh.vertex_count; v++) {
        assert_true(v3_dot(shaded.normals[v], v3_sub(shaded.mesh.positions[v], VEC3_UP)) > 0.999f);
    }
    midori_host_destroy(box);
    midori_host_destroy(ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_agree_with_brute_force),
        cmocka_unit_test(a_fence_has_every_triangle_of_its_region_behind_it),
        cmocka_unit_test(builtins_are_closed_and_stand_on_the_origin),
        cmocka_unit_test(builtins_are_found_by_name),
        cmocka_unit_test(two_giant_triangles_answer_to_the_micron),
        cmocka_unit_test(ties_go_to_the_first_triangle),
        cmocka_unit_test(triangles_at_every_scale_are_all_found),
        cmocka_unit_test(bad_meshes_are_refused_with_their_cause),
        cmocka_unit_test(shading_is_smooth_but_for_creases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
