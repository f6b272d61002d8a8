/* A second bark on the upper tree, as on a Scots pine or a gum. Each tube changes material at its
 * ring that is nearest to the recipe's height, measured along the wood. That ring is frayed, and
 * stain.c darkens the paler bark toward it, so that no line shows. */
#include "mesh/wood/tube.h"

#define MAX_FRAYING 0.24f /* of the way to the next ring; with more, faces would fold over */

const ring *wood_bark_change(const wood_level *w, uint32_t stem, const wood_design *design)
{
    if (!design->has_upper_bark) return NULL;
    const ring *r = w->rings + w->first_rings[stem], *last = wood_living_end(w, stem) - 1;
    const plant_stem *own = &w->plant->stems[stem];
    if (stem_is_ground_root(own) && design->upper_from > 0.0f) return NULL;
    if (own->is_knot && own->attachment < design->upper_from) return NULL; /* it has one bark */
    while (!own->is_knot && r < last && 0.5f * (r->distance + r[1].distance) < design->upper_from)
        r++;
    return r < last ? r : NULL;
}

void wood_count_bark_changes(wood_level *w, const wood_design *design)
{
    for (uint32_t i = 0; design->has_upper_bark && i < w->plant->stem_count; i++) {
        const ring *change = wood_keeps(w, i) ? wood_bark_change(w, i, design) : NULL;
        if (change && change > w->rings + w->first_rings[i]) w->size.vertices += change->sides + 1;
    }
}

void tube_fray_ring(const tube *t, ring_draft *d, const ring *r)
{
    for (corners *c = d->fours; c < d->end; c++) {
        quad *q = &c->vertices;
        for (uint32_t lane = 0; lane < 4; lane++) {
            const uint32_t corner = (uint32_t)c->number[lane];
            const ring *toward = corner % 2 ? r - 1 : r + 1;
            const vec3 way = v3_sub(toward->position, r->position);
            float share =
                min_f(0.5f * t->design->upper_span / max_f(v3_length(way), 1e-9f), MAX_FRAYING) *
                key_unit(key_for(t->stem->key, corner)) * (toward->sides > 0);
            v3x4_set_lane(&q->position, lane, v3_step(v3x4_lane(q->position, lane), way, share));
            q->v[lane] += share * (r->distance - toward->distance) * t->wraps / (TAU * r->radius);
        }
    }
}
