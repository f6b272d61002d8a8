/* Takes wood off a plant, and measures what its stems carry. */
#include "base/error.h"
#include "plant/shape/shape.h"

#define SHORTEST_STUB 0.002f /* metres */
#define LONGEST_STUB 0.6f    /* of the limb that it was */
#define STUB_TAPER 0.6f
#define SLENDER_STUB 20.0f       /* radii */
#define NARROWEST_FORK 0.45f     /* the sine of its angle */
#define PIPE_POWER (1.0f / 2.3f) /* a radius goes as this power of the wood that it carries */

float plant_height(const plant *p)
{
    float height = SHORTEST_STUB;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        for (const plant_node *n = plant_foot(p, i), *tip = plant_tip(p, i); n <= tip; n++)
            height = max_f(height, n->position.y);
    }
    return height;
}

void plant_cut(plant *p, uint32_t stem, float distance, stem_end end)
{
    plant_stem *own = &p->stems[stem];
    plant_node *nodes = p->nodes + own->first_node;
    distance = max_f(distance, max_f(nodes->distance, 0.0f) + SHORTEST_STUB);
    own->end = end;
    if (distance >= plant_tip(p, stem)->distance) return;
    uint32_t last = 1;
    while (nodes[last].distance < distance) last++;
    /* A sliver of a segment would have no direction to speak of. */
    if (last > 1 && distance - nodes[last - 1].distance < SHORTEST_STUB) {
        last--;
    } else {
        nodes[last] = plant_node_at(p, stem, distance);
    }
    own->node_count = last + 1;
}

float plant_clear_of_parent(const plant *p, uint32_t stem)
{
    const plant_stem *own = &p->stems[stem];
    if (own->parent == NO_STEM) return 0.0f;
    const plant_node *n = plant_foot(p, stem);
    stem_point parent = plant_point_at(p, own->parent, own->attachment);
    if (own->continues) return own->attachment + n->radius;
    float cosine = v3_dot(parent.direction, v3_unit(v3_sub(n[1].position, n->position)));
    float sine = max_f(sqrtf(saturate(1.0f - square(cosine))), NARROWEST_FORK);
    return own->attachment + (parent.radius + fabsf(cosine) * n->radius) / sine + 0.6f * n->radius;
}

void plant_break_to_stub(plant *p, uint32_t stem, float length, float radius)
{
    plant_stem *own = &p->stems[stem];
    float thinning = min_f(radius / plant_foot(p, stem)->radius, 1.0f);
    for (plant_node *n = p->nodes + own->first_node; n <= plant_tip(p, stem); n++)
        n->radius = max_f(thinning * n->radius, THINNEST_RADIUS);
    float longest = own->attachment + LONGEST_STUB * plant_stem_length(p, stem);
    float clear = plant_clear_of_parent(p, stem);
    plant_cut(p, stem, max_f(min_f(clear + length, longest), clear), END_BROKEN);
    plant_node *nodes = p->nodes + own->first_node;
    float beyond = max_f(plant_tip(p, stem)->distance - clear, SHORTEST_STUB);
    /* A long one that kept its girth would be a peg. */
    float taper = STUB_TAPER * saturate(beyond / (SLENDER_STUB * nodes->radius));
    for (plant_node *n = nodes; n <= plant_tip(p, stem); n++)
        n->radius = max_f(n->radius * (1.0f - taper * saturate((n->distance - clear) / beyond)),
                          THINNEST_RADIUS);
    own->role = MIDORI_STEM_DEAD;
    own->has_died = true;
    own->dead_from = own->attachment;
}

static bool is_dead_at(const plant_stem *stem, float distance)
{
    return stem->has_died && distance >= stem->dead_from;
}

static bool is_beyond_cut(const plant *p, uint32_t stem, float distance)
{
    return p->stems[stem].end != END_TIP && distance > plant_tip(p, stem)->distance;
}

static void sweep_organs(plant *p, const uint32_t *new_indices)
{
    uint32_t count = 0;
    p->leaf_count = 0;
    for (const plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        uint32_t stem = new_indices[o->stem];
        if (stem == NO_STEM || o->size == 0.0f || is_beyond_cut(p, stem, o->distance) ||
            is_dead_at(&p->stems[stem], o->distance))
            continue;
        p->leaf_count += !o->uncounted;
        p->organs[count] = *o;
        p->organs[count++].stem = stem;
    }
    p->organ_count = count;
}

bool plant_sweep(plant *p)
{
    uint32_t *new_indices = ARENA_NEW(p->memory, uint32_t, p->stem_count), count = 0;
    if (!new_indices) return fail_out_of_memory(p->error);
    p->node_count = p->added_count = 0;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        plant_stem stem = p->stems[i];
        bool has_parent = stem.parent != NO_STEM;
        if (has_parent) stem.parent = new_indices[stem.parent];
        bool is_orphan =
            has_parent &&
            (stem.parent == NO_STEM || is_beyond_cut(p, stem.parent, stem.attachment) ||
             (stem.continues && p->stems[stem.parent].end != END_TIP) ||
             (is_dead_at(&p->stems[stem.parent], stem.attachment) && !stem.has_died));
        new_indices[i] = i && (stem.removed || is_orphan) ? NO_STEM : count;
        if (new_indices[i] == NO_STEM) continue;

        memmove(p->nodes + p->node_count, p->nodes + stem.first_node,
                stem.node_count * sizeof *p->nodes);
        stem.first_node = p->node_count;
        stem.removed = false;
        stem.child_count = 0;
        stem.continuation = NO_STEM;
        if (has_parent) p->stems[stem.parent].child_count++;
        if (has_parent && stem.continues) p->stems[stem.parent].continuation = count;
        p->node_count += stem.node_count;
        p->added_count += stem.added;
        p->stems[count++] = stem;
    }
    p->stem_count = count;
    sweep_organs(p, new_indices);
    return true;
}

void plant_mark_dead(plant *p, uint32_t stem, float distance)
{
    plant_stem *own = &p->stems[stem];
    if (is_dead_at(own, distance)) return;
    own->has_died = true;
    own->dead_from = distance;
    if (own->role == MIDORI_STEM_BRANCH && distance <= own->attachment)
        own->role = MIDORI_STEM_DEAD;
}

void plant_spread_death(plant *p)
{
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *s = &p->stems[i];
        if (s->parent != NO_STEM && is_dead_at(&p->stems[s->parent], s->attachment))
            plant_mark_dead(p, i, s->attachment);
    }
    for (plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        if (is_dead_at(&p->stems[o->stem], o->distance)) o->size = 0.0f;
    }
}

void plant_kill(plant *p, uint32_t stem, float distance)
{
    plant_mark_dead(p, stem, distance);
    plant_spread_death(p);
}

bool *plant_carried_by(const plant *p, uint32_t stem, float distance)
{
    bool *carried = ARENA_ZERO(p->memory, bool, p->stem_count);
    for (uint32_t i = stem + 1; carried && i < p->stem_count; i++) {
        const plant_stem *s = &p->stems[i];
        carried[i] = s->parent == stem ? s->attachment >= distance
                                       : s->parent != NO_STEM && carried[s->parent];
    }
    return carried;
}

stem_load *plant_loads(const plant *p)
{
    stem_load *loads = ARENA_NEW(p->memory, stem_load, p->stem_count);
    if (!loads) return NULL;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        const plant_node *foot = plant_foot(p, i), *tip = plant_tip(p, i);
        float length = max_f(tip->distance - foot->distance, 1e-9f);
        vec3 ends = v3_lerp(foot->position, tip->position, 0.5f);
        vec3 middle = v3_lerp(ends, foot[stem->node_count / 2].position, 0.5f);
        loads[i] = (stem_load){v3_scale(middle, length), length, tip->distance, tip->position.y,
                               .is_axis = stem->parent == NO_STEM ||
                                          (loads[stem->parent].is_axis &&
                                           (stem->continues || stem->role == MIDORI_STEM_TRUNK))};
    }
    for (const plant_organ *o = p->organs; o < p->organs + p->organ_count; o++)
        loads[o->stem].organs++;
    for (uint32_t i = p->stem_count; i-- > 0;) {
        stem_load *own = &loads[i];
        if (p->stems[i].parent != NO_STEM) {
            stem_load *parent = &loads[p->stems[i].parent];
            parent->center = v3_add(parent->center, own->center);
            parent->wood += own->wood;
            parent->reach = max_f(parent->reach, own->reach);
            parent->top = max_f(parent->top, own->top);
            parent->organs += own->organs;
        }
        own->center = v3_scale(own->center, 1.0f / own->wood);
        own->reach -= plant_foot(p, i)->distance;
    }
    return loads;
}

bool plant_match_growth(plant *p, const stem_load *before)
{
    const stem_load *after = plant_loads(p);
    float *girths = ARENA_NEW(p->memory, float, p->stem_count);
    if (!after || !girths) return fail_out_of_memory(p->error);
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        float most = stem->parent == NO_STEM ? 1.0f : girths[stem->parent];
        float own = pow_f(after[i].wood / before[i].wood, PIPE_POWER);
        girths[i] = stem->continues || stem->has_died ? most : min_f(own, most);
        for (plant_node *n = p->nodes + stem->first_node; n <= plant_tip(p, i); n++)
            n->radius = max_f(girths[i] * n->radius, THINNEST_RADIUS);
    }
    for (plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        float kept = after[o->stem].wood / before[o->stem].wood;
        if (!before[o->stem].is_axis && key_unit(hash_mix(organ_key(p, o))) > kept) o->size = 0.0f;
    }
    return true;
}
