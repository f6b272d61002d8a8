/* Moves a card out of an obstacle. Its own triangles are tested, so this serves for every form. One
 * that is rooted on wood swings away, and one that floats slides; both then turn to lie along the
 * surface, and only then shrink. */
#include "mesh/foliage/foliage.h"

#define FARTHEST_SLIDE 0.22f /* of its length, in one try */
#define MOST_SWING 0.6f      /* about in radians, likewise */
#define OVERSHOOT 1.15f
#define ROLL 0.45f /* of the way to lying flat */
#define SHRINKING 0.82f

enum { TRIES_AT_FULL_SIZE = 3, MAX_TRIES = 12 };

static bool touches(const obstacle *o, const mesh *m, uint32_t first_index)
{
    for (const uint32_t *t = m->indices + first_index; t < m->indices + m->index_count; t += 3) {
        const vec3 corners[3] = {mesh_position(m, t[0]), mesh_position(m, t[1]),
                                 mesh_position(m, t[2])};
        if (obstacle_touches_triangle(o, corners)) return true;
    }
    return false;
}

/* Turns it about a point, which keeps its place in the card. */
static void set_frame(card *c, vec3 pivot, vec3 axis, vec3 normal, float scale)
{
    float along = v3_dot(v3_sub(pivot, c->root), c->axis);
    c->root = v3_step(v3_step(c->root, c->axis, along), axis, -along * scale);
    c->axis = axis;
    c->normal = v3_across(normal, axis);
    c->length *= scale;
}

static void back_off(card *c, const foliage_batch *b, const surface_hit *near, vec3 middle,
                     float depth, uint32_t tries)
{
    const vec3 out = near->normal;
    float scale = tries < TRIES_AT_FULL_SIZE ? 1.0f : SHRINKING;
    /* A frond has an upper side, which must stay up. */
    float roll = b->form == FORM_BLADE ? 0.0f : v3_dot(c->normal, out) < 0.0f ? -ROLL : ROLL;
    if (b->is_rooted || b->form != FORM_CARD) {
        vec3 axis = v3_unit_or(
            v3_step(c->axis, out, min_f(OVERSHOOT * depth / c->length + 0.03f, MOST_SWING)), out);
        set_frame(c, c->root, axis, v3_step(c->normal, out, roll), scale);
        return;
    }
    c->root = v3_step(c->root, out, min_f(OVERSHOOT * depth, FARTHEST_SLIDE * c->length));
    if (depth < FARTHEST_SLIDE * c->length && !tries) return;
    vec3 normal = v3_unit(v3_step(c->normal, out, roll));
    set_frame(c, middle, v3_across(c->axis, normal), normal, scale);
}

card_verdict card_give_way(card *c, const foliage_batch *b, const mesh *m, uint32_t first_vertex,
                           uint32_t first_index, uint32_t tries)
{
    const obstacle *o = b->list.plant->obstacle;
    /* Its first organ is known to be outside. */
    const vec3 outside = b->list.plant->organs[c->organ].position;
    box3 bounds = {outside, outside};
    vec3 middle = {0};
    for (uint32_t v = first_vertex; v < m->vertex_count; v++) {
        bounds = box3_add(bounds, mesh_position(m, v));
        middle =
            v3_step(middle, mesh_position(m, v), 1.0f / (float)(m->vertex_count - first_vertex));
    }
    if (!obstacle_touches_bounds(o, bounds)) return CARD_CLEAR;

    surface_hit near;
    bool is_touching = touches(o, m, first_index);
    bool is_beyond = obstacle_parts(o, outside, middle, &near);
    if (!is_touching && !is_beyond) return CARD_CLEAR;
    if (tries == MAX_TRIES) return CARD_LOST;
    if (!is_beyond && !obstacle_nearest(o, middle, 3e38f, &near)) return CARD_LOST;

    const float gap = 2.0f * o->margin, level = v3_dot(near.position, near.normal) + gap;
    float depth = gap;
    for (uint32_t v = first_vertex; v < m->vertex_count; v++)
        depth = max_f(depth, level - v3_dot(mesh_position(m, v), near.normal));
    /* What it turns about must be outside first. */
    bool floats = !b->is_rooted && b->form == FORM_CARD;
    float sunk = max_f(level - v3_dot(floats ? middle : c->root, near.normal), 0.0f);
    if (!floats && tries) sunk += min_f(depth, 0.03f * c->length);
    c->root = v3_step(c->root, near.normal, sunk);
    back_off(c, b, &near, middle, max_f(depth - sunk, gap), tries);
    return CARD_MOVED;
}
