/* An ivy as a kind of recipe. This fills in the lengths that a recipe leaves to its scale, moves
 * its coordinates to the host's origin, and runs the stages of grower.h. */
#include "base/error.h"
#include "growers/ivy/grower.h"
#include "growers/ivy/organs_design.h"

/* At a scale of 1, in metres. */
#define STEP 0.06f
#define STEM_RADIUS 0.011f
#define BRANCH_DENSITY 6.0f
#define BRANCH_LENGTH 0.55f
#define OVERGROW 0.9f
#define LEAF_SIZE 0.11f
#define GROWTH_SPEED 0.8f /* each second */

#define CELL 4.0f       /* metres */
#define CELL_SCALE 4.0f /* beyond this scale, the default cell grows with the plant */
#define MAX_BRANCHES_IN_A_STEP 8.0f
#define LEAVES_IN_A_LEAF_SIZE 2.2f

/* A lowpoly cell has few triangles, so it has fewer and larger leaves. */
#define LOWPOLY_CELL 8.0f
static const float style_leaf_sizes[] = {
    [STYLE_REALISTIC] = 1.0f, [STYLE_LOWPOLY] = 2.0f, [STYLE_PAINTERLY] = 1.6f};

#define FACE_MARGIN 1.8f /* leaf sizes: few leaves reach farther from their stem */
#define FACE_FLATNESS (0.1f * HOVER_GAP)

#define LEAF_MARGIN 0.98f /* of the budget, since leaves are spaced at random */

ivy ivy_settle(const ivy *recipe, const midori_host *host)
{
    ivy v = *recipe;
    free_number_default(&v.scale, 1.0f);
    float scale = v.scale.value;
    free_number_default(&v.ground, (float)(host->info.origin[1] + host->surface.bounds.min.y));
    const bool is_lowpoly = v.style == STYLE_LOWPOLY;
    free_number_default(&v.cell,
                        (is_lowpoly ? LOWPOLY_CELL : CELL) * max_f(scale / CELL_SCALE, 1.0f));
    free_number_default(&v.stem_radius, STEM_RADIUS * scale);
    free_number_default(&v.branch_density, BRANCH_DENSITY / scale);
    free_number_default(&v.branch_length, BRANCH_LENGTH * scale);
    free_number_default(&v.overgrow, OVERGROW * scale);
    free_number_default(&v.leaf_size,
                        LEAF_SIZE * style_leaf_sizes[v.style] * scale * v.leaves.size);
    free_number_default(&v.leaf_density, LEAVES_IN_A_LEAF_SIZE / v.leaf_size.value);
    free_number_default(&v.growth_speed, GROWTH_SPEED * scale);
    return v;
}

static ivy_lengths lengths_for(const ivy *settled)
{
    ivy_lengths l = {.scale = settled->scale.value,
                     .stem_radius = max_f(settled->stem_radius.value, THINNEST_RADIUS),
                     .branch_gap = 1.0f / settled->branch_density.value,
                     .branch_length = settled->branch_length.value,
                     .overgrow = settled->overgrow.value,
                     .leaf_size = settled->leaf_size.value,
                     .leaf_gap = 1.0f / settled->leaf_density.value};
    l.patches_in_a_metre = 1.0f / (PATCH * l.scale);
    /* A branch needs a few steps, and a step must be longer than the stem is thick. */
    l.step = max_f(min_f(STEP * l.scale, 0.2f * l.branch_length), 1.5f * l.stem_radius);
    l.branch_gap = max_f(l.branch_gap, l.step / MAX_BRANCHES_IN_A_STEP);
    return l;
}

/* Copies of the keep-out boxes, measured from the host's origin. NULL if memory runs out. */
static box3 *local_boxes(const ivy *v, const double origin[3], arena *memory)
{
    box3 *boxes = ARENA_NEW(memory, box3, v->keep_out_count);
    for (uint32_t i = 0; boxes && i < v->keep_out_count; i++) {
        vec3 a = v3_from(v->keep_out[i].min, origin), b = v3_from(v->keep_out[i].max, origin);
        boxes[i] = (box3){v3_min(a, b), v3_max(a, b)};
    }
    return boxes;
}

/* Without strokes, it stops at the length of stem that its budgets allow. */
static void limit_length(ivy_grower *g, const growth *request)
{
    const ivy *v = g->recipe;
    uint64_t most_leaves = g->plant->budgets.max_leaves;
    float per_metre =
        1.0f / g->lengths.leaf_gap + (v->flowers.density + v->berries.density) / g->lengths.scale;
    g->most_length = request->tight_budget ? request->max_extent : INFINITY;
    g->length_budget = request->tight_budget;
    if (!most_leaves || !(per_metre * g->most_length > LEAF_MARGIN * (float)most_leaves)) return;
    g->most_length = LEAF_MARGIN * (float)most_leaves / per_metre;
    g->length_budget = "max_leaves";
}

static void describe(growth *request, const ivy_grower *g)
{
    const ivy *v = g->recipe;
    float scale = g->lengths.scale, last_distance = 0.0f;
    for (uint32_t i = 0; i < g->plant->stem_count; i++)
        last_distance = max_f(last_distance, plant_tip(g->plant, i)->distance);
    last_distance += (UNFOLDING + 2.0f * UNFOLDING_LAG) * scale;
    request->climbing = (midori_ivy_info){
        .motion = {scale, v->wind.strength, v->wind.direction, 0.0f, last_distance},
        .wind_speed = v->wind.speed,
        .growth_speed = v->growth_speed.value,
        .ground = g->support->ground,
        .coverage = g->outcome.coverage};
    memcpy(request->climbing.origin, g->origin, sizeof request->climbing.origin);
}

static bool grow(growth *request)
{
    const ivy *v = request->recipe->own, settled = ivy_settle(v, request->host);
    if (request->wind != MIDORI_WIND_UV && request->wind != MIDORI_WIND_BONES) {
        growth_add_note(request, "ivy keeps its wind data in UV sets, unless it has bones");
        request->wind = MIDORI_WIND_UV;
    }
    add_host_notes(request, request->host, v);

    plant *p = request->plant;
    const surface *host = &request->host->surface;
    const double *origin = request->host->info.origin;
    support *s = ARENA_NEW(p->memory, support, 1);
    const box3 *keep_out = local_boxes(v, origin, p->memory);
    if (p->memory->failed) return fail_out_of_memory(p->error);
    float ground = v->ground.present ? (float)(v->ground.value - origin[1]) : host->bounds.min.y;
    *s = (support){.host = host,
                   .ground = ground,
                   .scale = settled.scale.value,
                   .cell = settled.cell.value,
                   .cell_is_free = !v->cell.present,
                   .keep_out = keep_out,
                   .keep_out_count = v->keep_out_count,
                   .faceted = v->quality == QUALITY_LOW || v->style == STYLE_LOWPOLY};
    p->support = s;

    ivy_grower g = {.recipe = &settled,
                    .origin = origin,
                    .lengths = lengths_for(&settled),
                    .support = s,
                    .plant = p,
                    .key = hash_mix(request->seed),
                    .spreads = !v->stroke_count && !v->strokes_only};
    g.faces = face_cache_create(host, FACE_MARGIN * g.lengths.leaf_size + 0.5f * g.lengths.step,
                                FACE_FLATNESS * g.lengths.scale, ground, p->memory);
    if (!g.faces) return fail_out_of_memory(p->error);
    limit_length(&g, request);
    bool grew = (g.spreads ? grow_from_the_foot(&g) : grow_along_strokes(&g)) &&
                add_stems_to_plant(&g) && add_leaves_and_blooms(&g) && find_shelter(&g) &&
                add_moss(&g);
    if (!v->stroke_count) request->extent = g.outcome.length; /* a stroke is never cut short */
    if (!grew) return false;
    describe(request, &g);
    add_outcome_notes(request, v, &g.outcome);
    return true;
}

const recipe_kind kind_ivy = {
    .name = "ivy",
    .form = "an ivy's recipe is TOML, and a model is given as its host",
    .table = &ivy_table,
    .size = sizeof(ivy),
    .may_be_empty = true,
    .read = ivy_read,
    .mesh_budget = 2000000, /* a wall is many cells, each as costly as a tree */
    .scratch_size = 24 << 20,
    .design = design_for_ivy,
    .grow = grow,
};
