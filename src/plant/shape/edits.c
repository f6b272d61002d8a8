/* The recipe's edits, one stem at a time and in order. Each changes only that stem and what it
 * carries: the rest of the skeleton keeps its very bits. */
#include "base/error.h"
#include "base/rotation.h"
#include "plant/shape/shape.h"

#include <assert.h>

#define USUAL_STUB 0.25f   /* of the stem's length */
#define BEND_SHARE 0.5f    /* of the wood beyond the start of a bend, over which it is spread */
#define GIRTH_POWER 0.8f   /* a scaled limb's radius goes as this power of its length */
#define FOLIAGE_POWER 1.7f /* and its leaves, which keep their size, are more by this */

enum { BEND_NODES = 4, AIMING_STEPS = 8 };

/* Where an edit starts. A trunk's length counts from the ground. */
static float distance_of(const plant *p, uint32_t stem, const stem_edit *e)
{
    bool ends = e->action == EDIT_CUT || e->action == EDIT_BREAK;
    float share = e->at.present ? e->at.value : ends ? USUAL_STUB : 0.0f;
    float distance =
        lerp(max_f(plant_foot(p, stem)->distance, 0.0f), plant_tip(p, stem)->distance, share);
    return ends ? max_f(distance, plant_clear_of_parent(p, stem)) : distance;
}

static bool remove_stem(shaping *s, uint32_t stem, const stem_edit *e)
{
    plant *p = s->plant;
    plant_stem *own = &p->stems[stem];
    if (!stem) {
        shaping_note(s, "edits[%u]: the first trunk cannot be removed; cut it instead",
                     (uint32_t)(e - s->recipe->edits));
        return true;
    }
    own->removed = true;
    if (own->continues) p->stems[own->parent].end = END_CUT;
    return plant_sweep(p);
}

/* ---- Bend ---- */

typedef struct bend {
    uint32_t stem;
    float from, to; /* the distances between which it turns */
    rotation turn;
} bend;

static vec3 bent_step(const bend *b, const plant_node *n)
{
    float share = saturate((n[1].distance - b->from) / max_f(b->to - b->from, 1e-9f));
    vec3 axis = v3_unit(b->turn.v);
    float angle = 2.0f * atan2_f(v3_length(b->turn.v), b->turn.w);
    return v3_rotate(v3_sub(n[1].position, n->position), axis, share * angle);
}

static void steer_bend(void *user, segment *s)
{
    const bend *b = user;
    if (s->stem == b->stem && s->was->distance >= b->from)
        s->direction = v3_unit_or(bent_step(b, s->was), s->direction);
}

/* The node that is nearest to this distance, short of the tip. */
static const plant_node *node_from(const plant *p, uint32_t stem, float distance)
{
    const plant_node *n = plant_foot(p, stem);
    while (n + 1 < plant_tip(p, stem) && n[1].distance - distance < distance - n->distance) n++;
    return n;
}

static bool bend_stem(plant *p, uint32_t stem, float from, vec3 toward)
{
    bend b = {stem, .to = lerp(from, plant_tip(p, stem)->distance, BEND_SHARE),
              .turn = NO_ROTATION};
    for (int i = 0; i < BEND_NODES; i++) {
        if (!plant_add_node(p, stem, lerp(from, b.to, (float)i / BEND_NODES))) return false;
    }
    const plant_node *first = node_from(p, stem, from);
    b.from = first->distance;
    /* A bend turns the chord by less than it turns the tip, so its angle is found by trial. */
    for (int step = 0; step < AIMING_STEPS; step++) {
        vec3 chord = {0};
        for (const plant_node *n = first; n < plant_tip(p, stem); n++)
            chord = v3_add(chord, bent_step(&b, n));
        b.turn = rotation_then(b.turn, rotation_between(v3_unit(chord), v3_unit(toward)));
    }
    return plant_bend(p, stem, steer_bend, &b);
}

/* ---- Scale ---- */

typedef struct scaling {
    uint32_t stem;
    const bool *carried;
    float from, factor;
} scaling;

static void steer_scale(void *user, segment *s)
{
    const scaling *by = user;
    if (by->carried[s->stem] || (s->stem == by->stem && s->was->distance >= by->from))
        s->length *= by->factor;
}

/* A limb that grows is no thicker than the wood that it grows from. */
static void scale_girth(plant *p, const scaling *by)
{
    const plant_stem *own = &p->stems[by->stem];
    float girth = pow_f(by->factor, GIRTH_POWER),
          start = plant_node_at(p, by->stem, by->from).radius;
    bool is_whole = by->from <= max_f(own->attachment, 0.0f);
    if (own->parent != NO_STEM || !is_whole) {
        float bearer = is_whole ? plant_node_at(p, own->parent, own->attachment).radius : start;
        girth = min_f(girth, max_f(0.9f * bearer / start, 1.0f));
    }
    for (uint32_t i = by->stem; i < p->stem_count; i++) {
        plant_node *nodes = p->nodes + p->stems[i].first_node;
        for (uint32_t n = 0; (i == by->stem || by->carried[i]) && n < p->stems[i].node_count; n++) {
            if (is_whole || i != by->stem || nodes[n].distance > by->from)
                nodes[n].radius = max_f(girth * nodes[n].radius, THINNEST_RADIUS);
        }
    }
}

static bool scale_stem(plant *p, uint32_t stem, float from, float factor, random_key key)
{
    if (!plant_add_node(p, stem, from)) return false;
    from = node_from(p, stem, from)->distance;
    scaling by = {stem, plant_carried_by(p, stem, from), from, factor};
    if (!by.carried) return fail_out_of_memory(p->error);
    scale_girth(p, &by);
    return plant_bend(p, stem, steer_scale, &by) &&
           plant_multiply_foliage(p, stem, from, by.carried, pow_f(factor, FOLIAGE_POWER), key);
}

/* ---- Each edit ---- */

static bool apply_edit(shaping *s, const stem_edit *e, uint32_t stem)
{
    plant *p = s->plant;
    float from = distance_of(p, stem, e);
    random_key key = key_for(s->key, SHAPE_EDITS);
    switch (e->action) {
    case EDIT_REMOVE: return remove_stem(s, stem, e);
    case EDIT_CUT:
    case EDIT_BREAK:
        plant_cut(p, stem, from, e->action == EDIT_CUT ? END_CUT : END_BROKEN);
        return plant_sweep(p);
    case EDIT_KILL: plant_kill(p, stem, from); return plant_sweep(p);
    case EDIT_BEND: return bend_stem(p, stem, from, e->toward);
    case EDIT_SCALE: return scale_stem(p, stem, from, e->amount.value, key);
    case EDIT_FOLIAGE: break;
    }
    const bool *carried = plant_carried_by(p, stem, from);
    return carried ? plant_multiply_foliage(p, stem, from, carried, e->amount.value, key)
                   : fail_out_of_memory(p->error);
}

static void note_lost_edit(shaping *s, const stem_edit *e)
{
    shaping_note(s, "edits[%u]%s does nothing to this plant: it has no stem \"%s\"%s",
                 (uint32_t)(e - s->recipe->edits),
                 e->line ? phrase_of(" (line %u)", e->line).text : "", e->stem,
                 e->has_anchor ? " near the anchor, nor any like it" : "");
}

static edited_wood wood_of(const stem_edit *e)
{
    if (strchr(e->stem, SERIES_ROOT)) return WOOD_ROOTS;
    return strchr(e->stem, SERIES_DRAWN) ? WOOD_DRAWN : WOOD_GROWN;
}

bool shape_edits(shaping *s, float height, edited_wood which)
{
    plant *p = s->plant;
    assert(p->storage); /* so that its arrays outlast each edit's scratch */
    for (const stem_edit *e = s->recipe->edits; e < s->recipe->edits + s->recipe->edit_count; e++) {
        /* Roots that have grown again have lost the edits that the saved ones had. */
        bool is_done = e->is_done && !(which == WOOD_ROOTS && s->grows_roots);
        if (is_done || wood_of(e) != which) continue;
        const arena_mark mark = arena_save(p->memory);
        uint32_t stem = anchors_find(p, e, height);
        if (stem == NO_STEM) note_lost_edit(s, e);
        if (stem != NO_STEM && !apply_edit(s, e, stem)) return false;
        if (p->memory->failed) return fail_out_of_memory(p->error);
        arena_restore(p->memory, mark);
    }
    return true;
}
