/* Places leaves and umbels at random gaps along every stem. Each tries a few poses (leaf_tries.h),
 * until one keeps it clear of the host through all its motion in the wind. The first tries must
 * also keep its middle out of the grid cells of other blades, and the last ones make it smaller. */
#include "base/color.h"
#include "base/error.h"
#include "growers/ivy/grower.h"
#include "growers/ivy/leaf_tries.h"
#include "growers/ivy/organs_design.h"

#define PICTURE_OVER_BLADE 1.25f /* an organ's size includes its stalk */
#define YOUNG_LENGTH 2.4f        /* leaf sizes from a tip, over which leaves grow up */
#define SQUARELY 0.99f           /* the cosine between a face's normal and a stem's */

typedef struct organ_placer {
    ivy_grower *grower;
    leaf_maker maker;
    occupancy blades;
    leaf_site sites[4]; /* that wait to be placed together */
    uint32_t site_count;
} organ_placer;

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

ALWAYS_INLINE vec3 in_frame(vec3 local, const vec3 frame[3])
{
    return v3_step(v3_step(v3_scale(frame[0], local.x), frame[1], local.y), frame[2], local.z);
}

ALWAYS_INLINE bool has_room(const ivy_grower *g, const swept_box *s, const vec3 frame[3], vec3 foot,
                            float size)
{
    oriented_box box = {
        .axes = {frame[0], v3_step(v3_scale(frame[1], s->tilt.x), frame[2], s->tilt.y),
                 v3_step(v3_scale(frame[2], s->tilt.x), frame[1], -s->tilt.y)},
        .half_sizes = {s->half_sizes.x * size, s->half_sizes.y * size, s->half_sizes.z * size}};
    box.center = v3_step(foot, in_frame(s->center, box.axes), size);
    return support_is_clear_over(g->support, &box, &frame[2]);
}

/* The share of its full motion that a leaf has room for here, or below 0 if it has no room even to
 * stand still. Most leaves have all the room they need; one that has been refused before likely has
 * little. */
ALWAYS_INLINE float find_flutter(const ivy_grower *g, const pose *p, const vec3 frame[3], vec3 foot,
                                 float size, bool is_cramped)
{
    if (!is_cramped && has_room(g, &p->sweeps[SWEEP_FULL], frame, foot, size))
        return p->sweeps[SWEEP_FULL].flutter;
    if (!has_room(g, &p->sweeps[SWEEP_STILL], frame, foot, size)) return -1.0f;
    return has_room(g, &p->sweeps[SWEEP_SLIGHT], frame, foot, size)
               ? p->sweeps[SWEEP_SLIGHT].flutter
               : 0.0f;
}

/* As find_flutter, for a leaf that only the face's fence can be in the way of. */
ALWAYS_INLINE float flutter_over(const host_face *face, const pose *p, const vec3 frame[3],
                                 vec3 foot, float size)
{
    const f32x4 across = face_rises(face, frame[0]), along = face_rises(face, frame[1]),
                out = face_rises(face, frame[2]), height = face_heights(face, foot);
    for (const swept_box *s = p->sweeps; s < p->sweeps + SWEEP_COUNT; s++) {
        const vec3x4 rises = {across, along * s->tilt.x + out * s->tilt.y,
                              out * s->tilt.x - along * s->tilt.y};
        const vec3x4 spreads = {f4_magnitude(rises.x), f4_magnitude(rises.y),
                                f4_magnitude(rises.z)};
        const f32x4 lowest =
            v3x4_dot(v3x4_splat(s->center), rises) - v3x4_dot(v3x4_splat(s->half_sizes), spreads);
        if (lane_bits(height + lowest * size > 0.0f) == 0xF) return s->flutter;
    }
    return -1.0f;
}

/* The face that a leaf stands squarely on, if its room surrounds all the leaf's tries; or NULL. */
ALWAYS_INLINE const host_face *face_under(const ivy_grower *g, const four_leaves *four,
                                          uint32_t lane, uint32_t node)
{
    if (!g->faces->is_useful || four->hangs[lane]) return NULL;
    const vec3 foot = v3x4_lane(four->foot, lane), out = v3x4_lane(four->out, lane);
    const float reach = POSE_REACH * four->tries[0].size[lane];
    const host_face *face =
        face_of(g->faces, g->node_triangles[node + (four->share[lane] > 0.5f)], out);
    if (!face->has_room || !face_surrounds(face, foot, reach) ||
        lane_bits((face_rises(face, out) > SQUARELY) & (face_heights(face, foot) > 0.0f)) != 0xF)
        return NULL;
    /* A keep-out box is tested against the bounds of a swept box, which reach farther. */
    return g->support->keep_out_count &&
                   support_keep_out_distance(g->support, foot, 2.0f * reach) < 2.0f * reach
               ? NULL
               : face;
}

/* Adds one of the four at its first try that has room, if any has. False on failure. */
ALWAYS_INLINE bool place(organ_placer *pl, four_leaves *four, uint32_t lane)
{
    const leaf_site *at = &pl->sites[lane];
    const host_face *face = face_under(pl->grower, four, lane, at->node);
    bool is_cramped = false;
    for (uint32_t i = 0; i < LEAF_TRIES; i++) {
        if (i == four->try_count) leaves_add_try(four, &pl->maker);
        const leaf_try *t = &four->tries[i];
        if (i + 1 < TRIES_FOR_ROOM && occupancy_count(&pl->blades, t->cells[lane])) continue;
        const pose *p = t->poses[lane];
        const vec3 foot = v3x4_lane(four->foot, lane),
                   frame[] = {v3x4_lane(t->frame[0], lane), v3x4_lane(t->frame[1], lane),
                              v3x4_lane(t->frame[2], lane)};
        const float flutter = face ? flutter_over(face, p, frame, foot, t->size[lane])
                              : four->sways[lane] ? p->sweeps[SWEEP_FULL].flutter
                                                  : find_flutter(pl->grower, p, frame, foot,
                                                                 t->size[lane], is_cramped);
        is_cramped = flutter < 0.0f;
        if (is_cramped) continue;

        occupancy_add(&pl->blades, t->cells[lane]);
        const plant_organ organ = {.position = foot,
                                   .axis = in_frame(p->axis, frame),
                                   .normal = in_frame(p->normal, frame),
                                   .size = t->size[lane],
                                   .arch = p->arch,
                                   .distance = at->distance,
                                   .stem = at->stem,
                                   .prototype = pl->maker.prototype};
        const organ_contact contact = {
            {frame[2], four->flexibility[lane], .hangs = four->hangs[lane]},
            flutter,
            four->phase[lane],
            t->shade[lane],
            v3x4_lane(four->color, lane)};
        return ivy_add_organ(pl->grower, &organ, &contact);
    }
    return true;
}

WIDE_KERNEL static bool place_sites(organ_placer *pl)
{
    const uint32_t count = pl->site_count;
    plant *p = pl->grower->plant;
    pl->site_count = 0;
    if (!occupancy_reserve(&pl->blades, pl->blades.used + count, p->memory))
        return fail_out_of_memory(p->error);
    for (uint32_t lane = count; lane < 4; lane++) pl->sites[lane] = pl->sites[0];
    four_leaves four;
    leaves_begin(&four, pl->sites, &pl->maker);
    for (uint32_t lane = 0; lane < count; lane++) {
        if (!place(pl, &four, lane)) return false;
    }
    return true;
}

/* Each gap is measured from the last organ, not from a node, so the density is as asked. */
static bool add_along(organ_placer *pl, uint32_t stem, float gap)
{
    const plant *p = pl->grower->plant;
    const plant_node *from = plant_foot(p, stem), *tip = plant_tip(p, stem);
    const uint16_t prototype = pl->maker.prototype;
    const float young_length = YOUNG_LENGTH * pl->grower->lengths.leaf_size;
    static const uint64_t purposes[] = {[IVY_LEAF] = 0, [IVY_FLOWER] = 3, [IVY_BERRY] = 5};
    const random_key key = key_for(p->stems[stem].key, ~purposes[prototype]);
    float side = key & 1 ? 1.0f : -1.0f, distance = from->distance + gap * key_unit(key);
    for (uint32_t i = 0; distance < tip->distance; i++, side = -side) {
        from += from[1].distance < distance; /* the usual step, without a branch */
        while (from[1].distance < distance) from++;
        const float youth = saturate(1.0f - (tip->distance - distance) / young_length);
        rng d = rng_for(key, i);
        const float next = distance + gap * rng_between(&d, 0.55f, 1.45f);
        pl->sites[pl->site_count] =
            (leaf_site){d, stem, (uint32_t)(from - p->nodes), distance, youth, side};
        pl->site_count += prototype == IVY_LEAF || youth < 0.5f;
        if (pl->site_count == 4 && !place_sites(pl)) return false;
        if (!(next > distance)) break;
        distance = next;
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
                       .maker = {.grower = g,
                                 .color = color_for_design(v->leaves.color),
                                 .young_color = color_for_design(v->leaves.young_color),
                                 .turned_color = color_for_design(v->leaves.turned_color)}};
    poses_make(pl.maker.poses);
    if (!reserve_organs(g, count + count / 16)) return false;
    if (!occupancy_reserve(&pl.blades, (uint32_t)count, p->memory))
        return fail_out_of_memory(p->error);
    for (size_t s = 0; s < COUNT_OF(series); s++) {
        pl.maker.prototype = series[s].prototype;
        pl.maker.size = series[s].size;
        for (uint32_t i = 0; series[s].gap < 3e38f && i < p->stem_count; i++) {
            if (!add_along(&pl, i, series[s].gap)) return false;
        }
        if (pl.site_count && !place_sites(&pl)) return false;
    }
    return true;
}
