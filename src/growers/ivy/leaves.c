/* Places leaves and umbels at random gaps along every stem. Each tries a few poses (poses.h), until
 * one keeps it clear of the host through all its motion in the wind. The first tries must also keep
 * its middle out of the grid cells of other blades, and the last ones make it smaller. */
#include "base/color.h"
#include "base/error.h"
#include "growers/ivy/grower.h"
#include "growers/ivy/organs_design.h"
#include "growers/ivy/poses.h"

#define PICTURE_OVER_BLADE 1.25f /* an organ's size includes its stalk */
#define YOUNG_LENGTH 2.4f        /* leaf sizes from a tip, over which leaves grow up */
#define YOUNGEST 0.45f           /* of the full size */
#define OLD_WOOD_GAIN 0.25f
#define LEAF_CELL 0.5f    /* leaf sizes: two blades whose middles share such a cell would cross */
#define TURNED_PATCH 0.7f /* metres, at a scale of 1 */

enum { TRIES = 5, TRIES_FOR_ROOM = 3 };

typedef struct organ_placer {
    ivy_grower *grower;
    pose poses[POSE_TIERS][POSES_IN_A_TIER];
    occupancy blades;
    vec3 color, young_color, turned_color;
} organ_placer;

/* A place on a stem. */
typedef struct leaf_site {
    vec3 position, along;
    host_contact contact;
    float distance, radius;
    float youth; /* 1 at the tip, where leaves are small, and 0 on grown wood */
    float side;  /* of the stem: 1 or -1 */
    uint32_t stem;
} leaf_site;

static bool reserve_organs(ivy_grower *g, uint64_t count)
{
    plant *p = g->plant;
    if (!within_ceiling(count, MAX_ORGANS, "leaves", p->error) ||
        !plant_reserve(p, 0, 0, (uint32_t)count))
        return false;
    g->support->organs = g->contacts =
        arena_grow(p->memory, g->contacts, sizeof *g->contacts, &g->contact_room, (uint32_t)count);
    return g->contacts || fail_out_of_memory(p->error);
}

bool ivy_add_organ(ivy_grower *g, const plant_organ *organ, const organ_contact *contact)
{
    plant *p = g->plant;
    if (p->organ_count == g->contact_room && !reserve_organs(g, p->organ_count + 1)) return false;
    g->contacts[p->organ_count] = *contact;
    return plant_add_organ(p, organ);
}

static vec3 in_frame(vec3 local, const vec3 frame[3])
{
    return v3_step(v3_step(v3_scale(frame[0], local.x), frame[1], local.y), frame[2], local.z);
}

static bool has_room(const ivy_grower *g, const swept_box *s, const vec3 frame[3],
                     const plant_organ *o)
{
    oriented_box box = {.axes = {frame[0],
                                 v3_step(v3_scale(frame[1], s->tilt.x), frame[2], s->tilt.y),
                                 v3_step(v3_scale(frame[2], s->tilt.x), frame[1], -s->tilt.y)},
                        .half_sizes = {s->half_sizes.x * o->size, s->half_sizes.y * o->size,
                                       s->half_sizes.z * o->size}};
    box.center = v3_step(o->position, in_frame(s->center, box.axes), o->size);
    return support_is_clear(g->support, &box);
}

/* The share of its full motion that a leaf has room for here, or below 0 if it has no room even to
 * stand still. Most leaves have all the room they need; one that has been refused before likely has
 * little. */
static float find_flutter(const ivy_grower *g, const pose *p, const vec3 frame[3],
                          const plant_organ *o, bool is_cramped)
{
    if (!is_cramped && has_room(g, &p->sweeps[SWEEP_FULL], frame, o))
        return p->sweeps[SWEEP_FULL].flutter;
    if (!has_room(g, &p->sweeps[SWEEP_STILL], frame, o)) return -1.0f;
    return has_room(g, &p->sweeps[SWEEP_SLIGHT], frame, o) ? p->sweeps[SWEEP_SLIGHT].flutter : 0.0f;
}

/* The frame in which a leaf is posed: it points down and to its own side of the stem. */
static void choose_frame(vec3 frame[3], const leaf_site *at, float hang, float side, vec3 chance)
{
    vec3 out = at->contact.normal, aside = v3_cross(out, at->along);
    if (at->contact.hangs) {
        /* Around a free stem, leaves lean out on every side. */
        vec3 way =
            v3_unit(v3_step(v3_scale(aside, side * (1.0f + chance.x)), out, 0.5f + chance.y));
        out = v3_unit(v3_step(way, VEC3_UP, 0.25f));
        aside = v3_scale(v3_cross(out, at->along), chance.z);
    }
    vec3 way = v3_step(v3_scale(aside, side * (1.0f + 0.6f * chance.x)), at->along,
                       0.35f + 0.5f * chance.y);
    way.y -= hang * (2.0f + 1.2f * chance.z);
    frame[2] = out;
    frame[1] = v3_across(way, out);
    frame[0] = v3_cross(frame[1], out);
}

/* Tries other poses, sides and at last sizes. False if there is no room for any. */
static bool place(organ_placer *pl, const leaf_site *at, plant_organ *o, organ_contact *contact,
                  rng *d)
{
    const ivy_grower *g = pl->grower;
    bool is_leaf = o->prototype == IVY_LEAF;
    float per_cell = 1.0f / (LEAF_CELL * g->lengths.leaf_size), side = at->side;
    uint32_t tier = is_leaf ? (uint32_t)(rng_unit(d) * 2.3f * (1.0f - at->youth)) : POSE_TIERS - 1;
    for (uint32_t i = 0; i < TRIES; i++, side = -side, tier += tier + 1 < LEAF_TIERS && i % 2) {
        vec3 frame[3], chance = rng_cube(d);
        choose_frame(frame, at, is_leaf && i < TRIES_FOR_ROOM ? g->recipe->leaves.hang : 0.0f, side,
                     chance);
        const pose *p = &pl->poses[tier][(uint32_t)(d->state >> 40) % POSES_IN_A_TIER];
        if (i >= TRIES_FOR_ROOM) o->size *= 0.75f;
        vec3 middle = v3_step(o->position, in_frame(p->middle, frame), o->size);
        uint32_t cell = occupancy_cell(v3_scale(middle, per_cell), 0);
        if (i + 1 < TRIES_FOR_ROOM && occupancy_count(&pl->blades, cell)) continue;
        contact->flutter = find_flutter(g, p, frame, o, contact->flutter < 0.0f);
        if (contact->flutter < 0.0f) continue;

        occupancy_add(&pl->blades, cell);
        o->axis = in_frame(p->axis, frame);
        o->normal = in_frame(p->normal, frame);
        o->arch = p->arch;
        contact->contact.normal = frame[2];
        contact->shade =
            at->contact.hangs ? 0.92f : lerp(0.72f, 1.0f, saturate((float)tier / (LEAF_TIERS - 1)));
        return true;
    }
    return false;
}

static vec3 leaf_color(const organ_placer *pl, const leaf_site *at, rng *d)
{
    const ivy_grower *g = pl->grower;
    vec3 chance = rng_cube(d);
    vec3 color = v3_lerp(pl->color, pl->young_color,
                         saturate(square(at->youth) + 0.3f * chance.x * fabsf(chance.x) + 0.08f));
    float turned = g->recipe->leaves.turned;
    if (turned > 0.0f) {
        float lateness = patchiness(at->position, TURNED_PATCH * g->lengths.scale);
        lateness = lerp(lateness, 0.5f + 0.5f * chance.y, 0.4f);
        color = v3_lerp(color, pl->turned_color,
                        smoothstep(0.0f, 0.25f, lerp(0.05f, 1.2f, turned) - lateness));
    }
    return v3_scale(color, 0.89f + 0.11f * chance.z);
}

static bool add_organ(organ_placer *pl, const leaf_site *at, uint16_t prototype, float size, rng *d)
{
    const ivy_lengths *l = &pl->grower->lengths;
    plant_organ o = {.position = at->position,
                     .size = size * rng_between(d, 0.72f, 1.18f),
                     .distance = at->distance,
                     .stem = at->stem,
                     .prototype = prototype};
    organ_contact contact = {.contact = at->contact, .phase = rng_unit(d)};
    if (prototype == IVY_LEAF) {
        o.size *=
            lerp(1.0f, YOUNGEST, at->youth) * (0.94f + OLD_WOOD_GAIN * at->radius / l->stem_radius);
        contact.color = leaf_color(pl, at, d);
    }
    if (!occupancy_reserve(&pl->blades, pl->blades.used + 1, pl->grower->plant->memory))
        return fail_out_of_memory(pl->grower->plant->error);
    return !place(pl, at, &o, &contact, d) || ivy_add_organ(pl->grower, &o, &contact);
}

/* Each gap is measured from the last organ, not from a node, so the density is as asked. */
static bool add_along(organ_placer *pl, uint32_t stem, uint16_t prototype, float gap, float size)
{
    const ivy_grower *g = pl->grower;
    const plant *p = g->plant;
    const plant_node *from = plant_foot(p, stem), *tip = plant_tip(p, stem);
    static const uint64_t purposes[] = {[IVY_LEAF] = 0, [IVY_FLOWER] = 3, [IVY_BERRY] = 5};
    random_key key = key_for(p->stems[stem].key, ~purposes[prototype]);
    leaf_site at = {.stem = stem,
                    .side = key & 1 ? 1.0f : -1.0f,
                    .distance = from->distance + gap * key_unit(key)};
    for (uint32_t i = 0; at.distance < tip->distance; i++, at.side = -at.side) {
        while (from[1].distance < at.distance) from++;
        const host_contact *contacts = g->support->nodes + (from - p->nodes);
        float t = (at.distance - from->distance) / max_f(from[1].distance - from->distance, 1e-20f);
        at.position = v3_lerp(from->position, from[1].position, t);
        at.along = v3_unit(v3_sub(from[1].position, from->position));
        at.radius = from->radius;
        at.contact = (host_contact){
            v3_unit_or(v3_lerp(contacts[0].normal, contacts[1].normal, t), contacts->normal),
            lerp(contacts[0].flexibility, contacts[1].flexibility, t), .hangs = contacts[1].hangs};
        at.youth =
            saturate(1.0f - (tip->distance - at.distance) / (YOUNG_LENGTH * g->lengths.leaf_size));
        rng d = rng_for(key, i);
        float next = at.distance + gap * rng_between(&d, 0.55f, 1.45f);
        if ((prototype == IVY_LEAF || at.youth < 0.5f) && !add_organ(pl, &at, prototype, size, &d))
            return false;
        if (!(next > at.distance)) break;
        at.distance = next;
    }
    return true;
}

bool add_leaves_and_blooms(ivy_grower *g)
{
    const ivy *v = g->recipe;
    const ivy_lengths *l = &g->lengths;
    plant *p = g->plant;
    const struct {
        uint16_t prototype;
        float gap, size;
    } series[] = {{IVY_LEAF, l->leaf_gap, PICTURE_OVER_BLADE * l->leaf_size},
                  {IVY_FLOWER, l->scale / v->flowers.density,
                   PICTURE_OVER_BLADE * l->scale * v->flowers.size},
                  {IVY_BERRY, l->scale / v->berries.density,
                   PICTURE_OVER_BLADE * l->scale * v->berries.size}};
    double length = 0.0, expected = 0.0;
    for (uint32_t i = 0; i < p->stem_count; i++) length += plant_stem_length(p, i);
    for (size_t i = 0; i < COUNT_OF(series); i++) expected += length / series[i].gap;
    uint64_t count = (uint64_t)(expected < 1e15 ? expected : 1e15);
    /* Some will find no room, so the budget itself is left to plant_add_organ. */
    if (count / 2 > p->budgets.max_leaves &&
        !within_budget(count, p->budgets.max_leaves, "leaves", p->error))
        return false;

    organ_placer pl = {.grower = g,
                       .color = color_for_design(v->leaves.color),
                       .young_color = color_for_design(v->leaves.young_color),
                       .turned_color = color_for_design(v->leaves.turned_color)};
    poses_make(pl.poses);
    if (!reserve_organs(g, count + count / 16)) return false;
    if (!occupancy_reserve(&pl.blades, (uint32_t)count, p->memory))
        return fail_out_of_memory(p->error);
    for (size_t s = 0; s < COUNT_OF(series); s++) {
        for (uint32_t i = 0; series[s].gap < 3e38f && i < p->stem_count; i++) {
            if (!add_along(&pl, i, series[s].prototype, series[s].gap, series[s].size))
                return false;
        }
    }
    return true;
}
