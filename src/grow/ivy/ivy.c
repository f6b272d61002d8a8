#include "base/error.h"
#include "grow/ivy/garden.h"

/* At a scale of 1, in metres. */
#define STEP 0.06f
#define STEM_RADIUS 0.011f
#define BRANCH_DENSITY 6.0f
#define BRANCH_LENGTH 0.55f
#define OVERGROW 0.9f
#define LEAF_SIZE 0.11f

#define CELL 4.0f       /* metres */
#define CELL_SCALE 4.0f /* beyond this scale, the default cell grows with the plant */
#define MOST_BRANCHES_IN_A_STEP 8.0f
#define LEAVES_IN_A_LEAF_SIZE 2.2f

/* Of the root of the host's area. Ivy is life size on hosts between these. A smaller host is
 * taken for a model; on a larger, life-size leaves would soon number hundreds of thousands. */
#define SMALLEST_LIFE_SIZE_HOST 4.9f
#define LARGEST_LIFE_SIZE_HOST 9.0f

/* Of its bounding box's: a host with more area than this hides the rest inside itself. */
#define MOST_EXPOSED_AREA 0.6f

static float scale_for(const ivy *v, const surface *host)
{
    if (v->scale.present) return v->scale.value;
    vec3 size = box3_size(host->bounds);
    float around = 2.0f * (size.x * size.y + size.y * size.z + size.z * size.x);
    float side = sqrtf(min_f(host->area, MOST_EXPOSED_AREA * around));
    return clamp_f(1.0f, side / LARGEST_LIFE_SIZE_HOST, side / SMALLEST_LIFE_SIZE_HOST);
}

static float given_or(free_number n, float otherwise)
{
    return n.present ? n.value : otherwise;
}

static ivy_lengths lengths_for(const ivy *v, float scale)
{
    ivy_lengths l = {.scale = scale,
                     .stem_radius =
                         max_f(given_or(v->stem_radius, STEM_RADIUS * scale), THINNEST_RADIUS),
                     .branch_gap = 1.0f / given_or(v->branch_density, BRANCH_DENSITY / scale),
                     .branch_length = given_or(v->branch_length, BRANCH_LENGTH * scale),
                     .overgrow = given_or(v->overgrow, OVERGROW * scale),
                     .leaf_size = given_or(v->leaf_size, LEAF_SIZE * scale * v->leaves.size)};
    l.leaf_gap = 1.0f / given_or(v->leaf_density, LEAVES_IN_A_LEAF_SIZE / l.leaf_size);
    /* A branch needs a few steps, and a step must be longer than the stem is thick. */
    l.step = max_f(min_f(STEP * scale, 0.2f * l.branch_length), 1.5f * l.stem_radius);
    l.branch_gap = max_f(l.branch_gap, l.step / MOST_BRANCHES_IN_A_STEP);
    return l;
}

bool garden_reserve_organs(garden *g, uint64_t count)
{
    plant *p = g->plant;
    if (!within_ceiling(count, MOST_ORGANS, "leaves", p->error) ||
        !plant_reserve(p, 0, 0, (uint32_t)count))
        return false;
    organ_hold *holds = ARENA_NEW(p->memory, organ_hold, p->organ_room);
    if (!holds) return fail_out_of_memory(p->error);
    if (p->organ_count) memcpy(holds, g->holds, p->organ_count * sizeof *holds);
    g->support->organs = g->holds = holds;
    g->hold_room = p->organ_room;
    return true;
}

bool garden_add_organ(garden *g, const plant_organ *organ, const organ_hold *held)
{
    plant *p = g->plant;
    if (p->organ_count == g->hold_room && !garden_reserve_organs(g, (uint64_t)p->organ_count + 1))
        return false;
    g->holds[p->organ_count] = *held;
    return plant_add_organ(p, organ);
}

bool ivy_grow(plant *p, ivy_outcome *outcome, const ivy *v, const surface *host, uint64_t seed)
{
    support *s = ARENA_NEW(p->memory, support, 1);
    if (!s) return fail_out_of_memory(p->error);
    *s = (support){.host = host,
                   .ground = given_or(v->ground, host->bounds.min.y),
                   .scale = scale_for(v, host),
                   .cell_is_free = !v->cell.present,
                   .keep_out = v->keep_out,
                   .keep_out_count = v->keep_out_count,
                   .faceted = v->quality == QUALITY_LOW};
    s->cell = given_or(v->cell, CELL * max_f(s->scale / CELL_SCALE, 1.0f));
    p->support = s;
    *outcome = (ivy_outcome){0};
    garden g = {.recipe = v,
                .lengths = lengths_for(v, s->scale),
                .support = s,
                .plant = p,
                .outcome = outcome,
                .key = hash_mix(seed),
                .spreads = !v->stroke_count};
    return (g.spreads ? grow_from_the_foot(&g) : grow_along_strokes(&g)) && harvest_stems(&g) &&
           add_leaves_and_blooms(&g) && add_moss(&g);
}
