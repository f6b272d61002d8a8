/* Fits an impostor's planes beside an obstacle. A plane shows the same picture wherever it stands
 * along its normal. So it is tried through several of its pieces, which are known to be outside,
 * and spread from each as far as it can go. */
#include "mesh/impostor/impostor.h"

#define GOOD_ENOUGH 0.93f /* of its area */
#define LEAST_KEPT 0.02f

enum { SEEDS = 7, PIECES_TRIED = 64, BISECTIONS = 5 };

/* Left, right, bottom and top. */
static f32x4 edges_of(const impostor_plane *p)
{
    return (f32x4){p->left_edge, p->right_edge, p->bottom_edge, p->top_edge};
}

static float area_of(f32x4 edges)
{
    return (edges[1] - edges[0]) * (edges[3] - edges[2]);
}

static bool touches(const obstacle *o, const impostor_plane *p, f32x4 e)
{
    vec3 middle =
        v3_step(v3_step(p->center, p->right, 0.5f * (e[0] + e[1])), p->up, 0.5f * (e[2] + e[3]));
    return obstacle_touches_box(o,
                                (oriented_box){middle,
                                               {p->right, p->up, v3_cross(p->right, p->up)},
                                               {0.5f * (e[1] - e[0]), 0.5f * (e[3] - e[2]), 0.0f}});
}

/* The edges that are farthest on the way from one set, which is clear, to another. */
static f32x4 spread(const obstacle *o, const impostor_plane *p, f32x4 from, f32x4 to)
{
    if (!touches(o, p, to)) return to;
    f32x4 step = to - from;
    for (int i = 0; i < BISECTIONS; i++) {
        step *= 0.5f;
        if (!touches(o, p, from + step)) from += step;
    }
    return from;
}

static impostor_plane plane_through(const obstacle *o, impostor_plane p, vec3 seed)
{
    const f32x4 whole = edges_of(&p);
    vec3 normal = v3_cross(p.right, p.up), offset = v3_sub(seed, p.center);
    p.center = v3_step(p.center, normal, v3_dot(offset, normal));
    float x = v3_dot(offset, p.right), y = v3_dot(offset, p.up);
    f32x4 edges = spread(o, &p, (f32x4){x, x, y, y}, whole);
    for (int i = 0; i < 4 && area_of(edges) > 0.0f; i++) {
        f32x4 wider = edges;
        wider[i] = whole[i];
        edges = spread(o, &p, edges, wider);
    }
    p.left_edge = edges[0];
    p.right_edge = edges[1];
    p.bottom_edge = edges[2];
    p.top_edge = edges[3];
    return p;
}

static vec3 middle_piece(const impostor *imp, const impostor_plane *p)
{
    const impostor_piece *pieces = imp->pieces + p->first_piece;
    vec3 best = impostor_piece_center(imp, pieces);
    for (uint32_t i = 0; i < p->piece_count; i += p->piece_count / PIECES_TRIED + 1) {
        vec3 at = impostor_piece_center(imp, pieces + i);
        if (v3_distance(at, p->center) < v3_distance(best, p->center)) best = at;
    }
    return best;
}

/* False if too little of it is left. */
static bool trim_plane(const impostor *imp, const obstacle *o, impostor_plane *p)
{
    const impostor_plane whole = *p;
    const vec3 middle = middle_piece(imp, p);
    if (!touches(o, p, edges_of(p)) && !obstacle_parts(o, middle, p->center, NULL)) return true;
    float most = 0.0f, area = area_of(edges_of(p));
    for (uint32_t i = 0; i < SEEDS && most < GOOD_ENOUGH * area; i++) {
        uint32_t seed = whole.first_piece + (uint32_t)((uint64_t)whole.piece_count * i / SEEDS);
        impostor_plane tried =
            plane_through(o, whole, i ? impostor_piece_center(imp, imp->pieces + seed) : middle);
        if (area_of(edges_of(&tried)) <= most) continue;
        most = area_of(edges_of(&tried));
        *p = tried;
    }
    return most > LEAST_KEPT * area;
}

void impostor_trim(impostor *imp)
{
    const obstacle *o = imp->source->wood.plant->obstacle;
    if (!o) return;
    uint32_t kept = 0;
    for (impostor_plane *p = imp->planes; p < imp->planes + imp->plane_count; p++) {
        if (trim_plane(imp, o, p)) imp->planes[kept++] = *p;
    }
    imp->plane_count = kept;
}

bool impostor_square_up(const impostor *imp, vec3 center, vec3 axes[3], box3 bounds)
{
    const obstacle *o = imp->source->wood.plant->obstacle;
    vec3 middle = impostor_box_center(center, axes, bounds),
         half = v3_scale(box3_size(bounds), 0.5f);
    surface_hit near;
    if (!o ||
        !obstacle_touches_box(
            o, (oriented_box){middle, {axes[0], axes[1], axes[2]}, {half.x, half.y, half.z}}) ||
        !obstacle_nearest(o, middle, 3e38f, &near))
        return false;
    axes[1] = VEC3_UP;
    axes[0] = v3_across(v3_step(near.normal, axes[0], 0.01f), VEC3_UP);
    axes[2] = v3_cross(axes[0], axes[1]);
    return true;
}
