/* Cubic Hermite spans. A tangent bisects its corner and is as long as its own span, so that uneven
 * points make no loops. */
#include "plant/shape/spline.h"

enum { STEPS_IN_ALL = 20, MAX_STEPS_IN_SPAN = 8 };

static vec3 tangent_at(const vec3 *knots, uint32_t count, uint32_t i)
{
    vec3 before = v3_unit(v3_sub(knots[max_u(i, 1)], knots[max_u(i, 1) - 1]));
    vec3 after = i + 1 < count ? v3_unit(v3_sub(knots[i + 1], knots[i])) : before;
    return v3_unit_or(v3_add(before, after), after);
}

static vec3 hermite(vec3 from, vec3 leaving, vec3 to, vec3 arriving, float t)
{
    float length = v3_distance(from, to);
    vec3 point = v3_lerp(from, to, smoothstep(0.0f, 1.0f, t));
    point = v3_step(point, leaving, length * t * square(1.0f - t));
    return v3_step(point, arriving, -length * square(t) * (1.0f - t));
}

bool spline_through(spline *c, vec3 start, const vec3 *points, uint32_t count, float apart,
                    arena *memory)
{
    size_t most = (size_t)count * MAX_STEPS_IN_SPAN + 1;
    vec3 *knots = ARENA_NEW(memory, vec3, count + 1);
    *c = (spline){ARENA_NEW(memory, vec3, most), .count = 1};
    c->distances = ARENA_NEW(memory, float, most);
    if (memory->failed) return false;

    uint32_t knot_count = 1;
    float length = 0.0f;
    knots[0] = c->points[0] = start;
    c->distances[0] = 0.0f;
    for (const vec3 *point = points; point < points + count; point++) {
        float step = v3_distance(*point, knots[knot_count - 1]);
        if (step <= apart) continue;
        knots[knot_count++] = *point;
        length += step;
    }
    for (uint32_t i = 0; i + 1 < knot_count; i++) {
        float share = v3_distance(knots[i], knots[i + 1]) / length;
        uint32_t steps = clamp_u((uint32_t)round_i(STEPS_IN_ALL * share), 1, MAX_STEPS_IN_SPAN);
        for (uint32_t n = 1; n <= steps; n++, c->count++) {
            vec3 point =
                n == steps ? knots[i + 1]
                           : hermite(knots[i], tangent_at(knots, knot_count, i), knots[i + 1],
                                     tangent_at(knots, knot_count, i + 1), (float)n / (float)steps);
            c->points[c->count] = point;
            c->distances[c->count] =
                c->distances[c->count - 1] + v3_distance(point, c->points[c->count - 1]);
        }
    }
    return true;
}

vec3 spline_at(const spline *c, float distance)
{
    uint32_t i = 1;
    while (i + 1 < c->count && c->distances[i] < distance) i++;
    float from = c->distances[i - 1], t = (distance - from) / max_f(c->distances[i] - from, 1e-12f);
    return v3_lerp(c->points[i - 1], c->points[i], saturate(t));
}
