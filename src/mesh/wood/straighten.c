/* Replaces stretches of stem with chords. From each ring that is kept, a chord reaches as far as it
 * stays near every node that it passes, and is then shortened until it is clear of the host. It may
 * stray farther where leaves hide it, and twigs that they hide are left out. */
#include "mesh/wood/on_host.h"

/* How far a chord may stray at a slack of 1: metres, at a scale of 1. */
#define OPEN_ERROR 0.014f
#define SHELTERED_ERROR 0.06f
#define DEEPEST_CUT 0.008f   /* toward the host: a chord that cuts deeper is not worth testing */
#define FORK_SHARE 0.5f      /* of that in the open, where a branch would come loose */
#define HIDDEN_SHELTER 0.65f /* on average, along a twig that is left out */
#define RADIUS_WEIGHT 2.5f   /* a wrong thickness shows more than a wrong place */
#define MIN_NORMALS_COSINE 0.25f /* between the host's normals at its ends, or it would twist */

enum { LONGEST_CHORD = 10 }; /* segments */

typedef struct straightener {
    const support *support;
    const plant_node *nodes;
    const plant_node *tip; /* of the stem, where its tube comes to a point */
    float open_errors[2];  /* at a plain node, and at a fork */
    float sheltered_error, deepest;
    float trust[2]; /* in a node's shelter: if it clings, and if it hangs */
} straightener;

/* Its position and its weighted radius. */
ALWAYS_INLINE f32x4 shape_at(const straightener *s, uint32_t node)
{
    const plant_node *n = &s->nodes[node];
    return f4_load(&n->position.x) * (f32x4){1.0f, 1.0f, 1.0f, n == s->tip ? 0.0f : RADIUS_WEIGHT};
}

ALWAYS_INLINE bool stays_near(const straightener *s, uint32_t from, uint32_t to)
{
    const host_contact *contacts = s->support->nodes;
    const f32x4 start = shape_at(s, from), end = shape_at(s, to);
    const float first = s->nodes[from].distance, sway = SWAY_REACH * s->support->scale;
    const float per_metre = 1.0f / max_f(s->nodes[to].distance - first, 1e-20f);
    bool is_near = v3_dot(contacts[from].normal, contacts[to].normal) > MIN_NORMALS_COSINE;
    for (uint32_t i = from + 1; i < to; i++) {
        float t = (s->nodes[i].distance - first) * per_metre;
        f32x4 off = shape_at(s, i) - f4_lerp(start, end, t);
        float lag =
            contacts[i].flexibility - lerp(contacts[from].flexibility, contacts[to].flexibility, t);
        float open_error = s->open_errors[contacts[i].forks];
        is_near &= contacts[i].hangs |
                   (v3_dot(v3(off[0], off[1], off[2]), contacts[i].normal) < s->deepest);
        is_near &= f4_sum(off * off) + square(lag * sway) <
                   square(lerp(open_error, s->sheltered_error,
                               contacts[i].shelter * s->trust[contacts[i].hangs]));
    }
    return is_near;
}

/* Its box holds the rings at both ends, whichever way they face and wherever they sway. */
ALWAYS_INLINE bool is_clear(const straightener *s, uint32_t from, uint32_t to)
{
    const host_contact *a = &s->support->nodes[from], *b = &s->support->nodes[to];
    vec3 way = v3_sub(s->nodes[to].position, s->nodes[from].position), along = v3_unit(way);
    vec3 out = v3_across(v3_add(a->normal, b->normal), along);
    float radius = s->nodes[from].radius +
                   max_f(a->flexibility, b->flexibility) * SWAY_REACH * s->support->scale;
    oriented_box box = {v3_step(s->nodes[from].position, way, 0.5f),
                        {along, v3_cross(out, along), out},
                        {0.5f * v3_length(way) + radius, radius, radius}};
    return support_is_clear(s->support, &box);
}

/* Whether the run is a whole twig that lies under a closed sheet of leaves. */
static bool is_hidden_twig(const plant *p, const stem_run *r)
{
    const plant_stem *stem = &p->stems[r->stem];
    if (r->hangs || stem->parent == NO_STEM || stem->child_count ||
        r->node_count < stem->node_count)
        return false;
    float shelter = 0.0f;
    for (uint32_t i = 0; i < r->node_count; i++)
        shelter += p->support->nodes[r->first_node + i].shelter;
    return shelter > HIDDEN_SHELTER * (float)r->node_count;
}

/* Returns how many segments are left. */
WIDE_KERNEL static uint32_t skip_rings(uint8_t *skips, const straightener *s, const stem_run *r)
{
    const uint32_t last = r->first_node + r->node_count - 1;
    uint32_t segments = 0;
    for (uint32_t from = r->first_node, to; from < last; from = to, segments++) {
        const uint32_t farthest = min_u(from + LONGEST_CHORD, last);
        for (to = from + 1; to < farthest && stays_near(s, from, to + 1);) to++;
        while (to > from + 1 && !is_clear(s, from, to)) to--;
        for (uint32_t i = from + 1; i < to; i++) skips[i - r->first_node] = true;
    }
    return segments;
}

bool wood_straighten(straight_runs *out, const plant *p, const plant_cell *cell, float slack,
                     arena *memory)
{
    *out = (straight_runs){p, cell, slack,
                           ARENA_ZERO(memory, uint8_t, cell->segment_count + cell->run_count),
                           ARENA_NEW(memory, run_summary, cell->run_count)};
    if (memory->failed) return false;
    const float scale = min_f(slack, max_f(slack / MOST_NEAR_SLACK, 1.0f)) * p->support->scale;
    const float open_error = OPEN_ERROR * scale;
    straightener s = {.support = p->support,
                      .nodes = p->nodes,
                      .open_errors = {open_error, FORK_SHARE * open_error},
                      .deepest = DEEPEST_CUT * p->support->scale,
                      .sheltered_error = SHELTERED_ERROR * scale,
                      .trust = {1.0f, saturate(slack - 1.0f)}};
    uint8_t *skips = out->skips;
    for (uint32_t i = 0; i < cell->run_count; skips += cell->runs[i++].node_count) {
        const stem_run *r = &cell->runs[i];
        const plant_node *foot = &p->nodes[r->first_node];
        s.tip = plant_tip(p, r->stem);
        const bool is_left_out = slack >= 1.0f && is_hidden_twig(p, r);
        out->summaries[i] =
            (run_summary){.radius = foot->radius,
                          .girth = sqrtf(foot->radius / cell->thickest),
                          .segments = is_left_out ? 0 : skip_rings(skips, &s, r),
                          .hangs = r->hangs,
                          .has_tip = foot + r->node_count - 1 == s.tip && !is_left_out,
                          .is_root = wood_has_lid(p, r, MAX_SIDES)};
    }
    return true;
}
