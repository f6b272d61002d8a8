/* Plans every level against its limit, checks the budgets, and only then makes the meshes. */
#include "build/build.h"

#include "base/error.h"
#include "build/cover.h"
#include "build/impostor.h"
#include "build/materials.h"
#include "build/smooth.h"
#include "build/wind.h"

#define FOLIAGE_SHARE 0.7f /* of a level's triangles */
#define LEAST_FOLIAGE_SHARE 0.25f
#define MOST_FOLIAGE_SHARE 0.8f /* if that saves thinning or merging */
#define HERO_GAIN (MOST_FOLIAGE_SHARE / FOLIAGE_SHARE)
#define LEVEL_STEP 0.7f /* wood and foliage each shrink at least this much a level */

enum {
    MOST_NOTES = 2 * MAX_LOD_LEVELS,
    LEAST_WOOD = 3,
    LEAST_FOLIAGE = 8,
    SOURCE_TRIANGLES = 16000,
    MOST_IMPOSTOR_TRIANGLES = 500
};

/* A preset's first level of this many triangles is seen close up: stems are rounded, if they have
 * few enough nodes to need it, and cards are domed. */
enum { HERO_TRIANGLES = 20000, MOST_NODES_TO_SMOOTH = 12000 };

typedef struct level_plan {
    wood_level wood;
    foliage foliage;
    uint32_t impostor_triangles; /* 0 without one */
} level_plan;

typedef struct builder {
    midori_asset *asset;
    plant own_plant;
    const plant *plant;
    bool is_hero;
    const kit *kit;
    const lod_chain *chain;
    arena *scratch;

    box3 bounds;
    float height, foliage_share;
    wood_ranking ranking;
    light light;
    const sway *sways;
    card_list organs[SORT_COUNT];
    level_plan plans[MAX_LOD_LEVELS];
    cover cover; /* of the finest level */
    material_slots slots;
    impostor_source source;
    impostor impostor;
} builder;

void asset_add_note(midori_asset *asset, const char *note)
{
    if (!asset->notes)
        asset->info.notes = asset->notes = ARENA_NEW(&asset->memory, const char *, MOST_NOTES);
    if (asset->notes && note && asset->info.note_count < MOST_NOTES)
        asset->notes[asset->info.note_count++] = note;
}

static void store_box(box3 box, float *min, float *max)
{
    memcpy(min, &box.min, sizeof box.min);
    memcpy(max, &box.max, sizeof box.max);
}

static bool study_plant(builder *b)
{
    const plant *p = b->plant;
    for (int pass = 0; b->is_hero && pass < 2 && p->node_count <= MOST_NODES_TO_SMOOTH; pass++) {
        if (!smooth_stems(&b->own_plant, b->scratch)) return false;
    }
    box3 whole = {{-1e-3f, -1e-3f, -1e-3f}, {1e-3f, 1e-3f, 1e-3f}}, crown = BOX3_EMPTY;
    for (const plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        crown = box3_add(box3_add(crown, o->position), v3_step(o->position, o->axis, o->size));
    }
    for (uint32_t i = 0; i < p->node_count; i++) whole = box3_add(whole, p->nodes[i].position);
    if (!p->organ_count) crown = whole;
    whole = box3_add(box3_add(whole, crown.min), crown.max);
    b->bounds = whole;
    vec3 size = box3_size(whole);
    b->height = max_f(size.y, 0.5f * max_f(size.x, size.z));
    store_box(whole, b->asset->info.pivot_min, b->asset->info.pivot_max);

    b->sways = wind_for_stems(p, b->asset->info.wind == MIDORI_WIND_COLOR, b->scratch);
    return b->sways && wood_rank(&b->ranking, p, b->kit, b->height, b->scratch) &&
           light_plant(&b->light, p, b->kit, crown, b->scratch) &&
           cards_from_organs(b->organs, p, b->kit, b->scratch);
}

/* A plant that is mostly bare wood spends its triangles there. */
static float foliage_share(const builder *b)
{
    float area = 0.0f;
    for (int sort = 0; sort < SORT_COUNT; sort++) area += b->organs[sort].area;
    return clamp_f(area / (area + 0.5f * b->ranking.area), LEAST_FOLIAGE_SHARE, FOLIAGE_SHARE);
}

static uint32_t share_of(uint64_t triangles, float share)
{
    return (uint32_t)((double)triangles * share);
}

/* Wood is simplified first, then the plan's foliage is fitted to what is left, and rooted. */
static bool plan_from_organs(builder *b, level_plan *plan, uint32_t limit, const lod_level *custom)
{
    uint64_t need = foliage_size(&plan->foliage, b->kit).triangles;
    uint32_t reserved = need <= share_of(limit, MOST_FOLIAGE_SHARE)
                            ? (uint32_t)need
                            : share_of(limit, b->foliage_share);
    /* Blades and leaf outlines deserve their share even when their plainest form needs less. */
    if (!custom)
        reserved =
            max_u(reserved, foliage_wish(&plan->foliage, b->kit,
                                         share_of(limit, b->is_hero ? HERO_GAIN * b->foliage_share
                                                                    : b->foliage_share)));
    wood_request request = {limit - reserved, foliage_card_length(&plan->foliage, reserved),
                            custom};
    if (!wood_simplify(&plan->wood, &b->ranking, request, b->scratch) ||
        !foliage_fit(&plan->foliage, limit - (uint32_t)plan->wood.size.triangles, b->kit,
                     &plan->wood, b->scratch)) {
        return false;
    }
    foliage_shade(&plan->foliage, b->plant, b->kit, &b->light);
    return true;
}

/* As written if that is within max_triangles; otherwise brought down to the target. */
static bool plan_custom(builder *b, level_plan *plan, const lod_level *level)
{
    if (level->crown_impostor)
        plan->impostor_triangles = impostor_triangles(true, level->max_triangles);
    uint32_t limit = level->max_triangles - plan->impostor_triangles;
    if (!foliage_as_written(&plan->foliage, b->organs, b->kit, level, level == b->chain->levels,
                            b->scratch) ||
        !wood_simplify(&plan->wood, &b->ranking, (wood_request){UINT32_MAX, 0.0f, level},
                       b->scratch)) {
        return false;
    }
    uint64_t wood = plan->wood.size.triangles,
             written = wood + foliage_size(&plan->foliage, b->kit).triangles;
    if (written > limit) {
        uint32_t target =
            clamp_u(level->target_triangles, LEAST_FOLIAGE + LEAST_WOOD, level->max_triangles);
        asset_add_note(b->asset, arena_format(&b->asset->memory,
                                              "LOD%u as written is over its max_triangles (%u), so "
                                              "it was simplified to its target",
                                              level->index, level->max_triangles));
        return plan_from_organs(
            b, plan, min_u(target, limit + plan->impostor_triangles) - plan->impostor_triangles,
            level);
    }
    if (!foliage_fit(&plan->foliage, limit - (uint32_t)wood, b->kit, &plan->wood, b->scratch))
        return false;
    foliage_shade(&plan->foliage, b->plant, b->kit, &b->light);
    return true;
}

/* A coarser level of a preset gathers the finest level's cards, so the two cannot drift apart. */
static bool plan_coarser(builder *b, level_plan *plan, const level_plan *before,
                         const lod_level *level)
{
    uint32_t limit = level->max_triangles;
    uint32_t most_foliage = share_of(foliage_size(&before->foliage, b->kit).triangles, LEVEL_STEP);
    uint32_t most_wood = max_u(share_of(before->wood.size.triangles, LEVEL_STEP), LEAST_WOOD);
    if (most_foliage) most_foliage = max_u(most_foliage, LEAST_FOLIAGE);
    uint32_t reserved = min_u(share_of(limit, b->foliage_share), most_foliage);
    foliage finest = foliage_coarsened(&b->plans[0].foliage, b->kit);
    bool is_last =
        level == b->chain->levels + b->chain->count - 1 && limit <= MOST_IMPOSTOR_TRIANGLES;
    if (most_foliage >= impostor_triangles(false, 0) &&
        (level->crown_impostor ||
         (is_last && foliage_needs_impostor(&finest, reserved / 2, b->kit)))) {
        reserved = plan->impostor_triangles = min_u(impostor_triangles(false, limit), most_foliage);
    }
    if (!wood_simplify(&plan->wood, &b->ranking,
                       (wood_request){min_u(limit - reserved, most_wood), 0.0f, NULL}, b->scratch))
        return false;
    if (plan->impostor_triangles) return true;
    plan->foliage = finest;
    return foliage_fit(&plan->foliage,
                       min_u(limit - (uint32_t)plan->wood.size.triangles, most_foliage), b->kit,
                       NULL, b->scratch) &&
           cover_match(&b->cover, &plan->foliage, &plan->wood, b->kit, b->scratch);
}

static bool plan_level(builder *b, uint32_t i)
{
    const lod_level *level = &b->chain->levels[i];
    level_plan *plan = &b->plans[i];
    *plan = (level_plan){0};
    if (b->chain->custom) return plan_custom(b, plan, level);
    if (i) return plan_coarser(b, plan, plan - 1, level);
    plan->foliage = foliage_of_organs(b->organs, b->kit);
    for (int sort = 0; sort < SORT_COUNT; sort++) plan->foliage.batches[sort].may_dome = b->is_hero;
    if (!plan_from_organs(b, plan, level->max_triangles, NULL)) return false;
    b->cover = cover_of(&plan->foliage, &plan->wood, b->kit, b->bounds);
    return true;
}

static mesh_size size_of_plan(const builder *b, const level_plan *plan)
{
    mesh_size size = foliage_size(&plan->foliage, b->kit);
    size.vertices += plan->wood.size.vertices + plan->impostor_triangles;
    size.triangles += plan->wood.size.triangles + plan->impostor_triangles;
    return size;
}

/* Returns how many indices, from the first, are opaque. */
static uint32_t mesh_plan(const builder *b, mesh *m, const level_plan *plan)
{
    wood_mesh(m, &plan->wood, &b->kit->design.wood, &b->light, b->sways);
    mesh_end_submesh(m, MATERIAL_BARK);
    uint32_t opaque = m->index_count;
    for (uint32_t material = MATERIAL_LEAVES; material < b->asset->info.material_count;
         material++) {
        for (int sort = 0; sort < SORT_COUNT; sort++) {
            const foliage_batch *batch = &plan->foliage.batches[sort];
            if (material_of_batch(&b->slots, batch, &b->kit->design.organs[sort]) != material)
                continue;
            foliage_mesh(m, batch, b->plant, b->kit, &b->light, b->sways);
            if (batch->form == FORM_POLYGON) opaque = m->index_count;
        }
        mesh_end_submesh(m, material);
    }
    return opaque;
}

static bool mesh_source(builder *b, const level_plan *plan, const midori_asset_info *info,
                        arena *memory)
{
    impostor_source *source = &b->source;
    mesh_size size = size_of_plan(b, plan);
    if (!mesh_begin(&source->mesh, size, info, memory)) return false;
    source->mesh.patches = ARENA_NEW(b->scratch, patch, size.triangles);
    if (!source->mesh.patches) return false;
    source->wood = plan->wood;
    source->opaque_indices = mesh_plan(b, &source->mesh, plan);
    return true;
}

/* Impostors are pictures of the finest level. Where that will not serve, because a recipe's own
 * may be anything or its colours hold wind data, one is made for the purpose. */
static bool make_own_source(builder *b)
{
    level_plan plan = b->plans[0];
    if (b->chain->custom) {
        plan = (level_plan){.foliage = foliage_of_organs(b->organs, b->kit)};
        if (!plan_from_organs(b, &plan, SOURCE_TRIANGLES, NULL)) return false;
    }
    midori_asset_info info = b->asset->info;
    info.wind = MIDORI_WIND_UV;
    return mesh_source(b, &plan, &info, b->scratch);
}

static bool add_impostor(builder *b, mesh *m, const level_plan *plan, uint32_t slot,
                         midori_level *level)
{
    impostor *imp = &b->impostor;
    if (!impostor_plan(imp, &b->source, &plan->wood, b->chain->custom, plan->impostor_triangles,
                       b->scratch))
        return false;
    impostor_mesh(m, imp, &b->light, b->height);
    mesh_end_submesh(m, slot);
    level->cards += imp->plane_count;

    midori_image image;
    float cutoff = 0.0f;
    bool baked = b->kit->painted && imp->plane_count;
    if (baked &&
        !impostor_bake(imp, m, b->kit, &b->light, &image, &cutoff, &b->asset->memory, b->scratch))
        return false;
    materials_set_impostor(b->asset, slot, level->level, b->kit, baked ? &image : NULL, cutoff);
    return true;
}

static void describe_level(builder *b, uint32_t i)
{
    const lod_level *spec = &b->chain->levels[i];
    midori_level *level = &b->asset->levels[i];
    *level = (midori_level){.name = spec->name,
                            .level = spec->index,
                            .screen_height = spec->screen_height,
                            .triangle_limit = spec->max_triangles};
    for (int sort = 0; sort < SORT_COUNT; sort++) {
        const foliage_batch *batch = &b->plans[i].foliage.batches[sort];
        level->cards += batch->list.count;
        if (!batch->thinned_from) continue;
        asset_add_note(
            b->asset,
            arena_format(
                &b->asset->memory,
                "LOD%u cannot hold every polygon leaf within %u triangles, so they were thinned "
                "and enlarged; leaves.geometry = \"billboard\" would keep them all",
                spec->index, spec->max_triangles));
    }
}

static bool mesh_levels(builder *b)
{
    midori_asset *asset = b->asset;
    uint32_t impostors = 0, slot = FIRST_IMPOSTOR_MATERIAL;
    bool polygons = false;
    for (const level_plan *plan = b->plans; plan < b->plans + b->chain->count; plan++) {
        impostors += plan->impostor_triangles > 0;
        polygons |= plan->foliage.batches[SORT_LEAF].form == FORM_POLYGON;
    }
    bool own_source = b->chain->custom || asset->info.wind == MIDORI_WIND_COLOR;
    asset->levels = ARENA_NEW(&asset->memory, midori_level, b->chain->count);
    if (!asset->levels || !materials_begin(asset, &b->slots, b->kit, polygons, impostors) ||
        (impostors && own_source && !make_own_source(b))) {
        return false;
    }

    for (uint32_t i = 0; i < b->chain->count; i++) {
        const level_plan *plan = &b->plans[i];
        mesh m;
        describe_level(b, i);
        if (i == 0 && impostors && !own_source) {
            if (!mesh_source(b, plan, &asset->info, &asset->memory)) return false;
            m = b->source.mesh;
        } else {
            if (!mesh_begin(&m, size_of_plan(b, plan), &asset->info, &asset->memory)) return false;
            mesh_plan(b, &m, plan);
        }
        if (plan->impostor_triangles && !add_impostor(b, &m, plan, slot++, &asset->levels[i]))
            return false;
        mesh_publish(&m, &asset->levels[i]);
    }
    asset->info.level_count = b->chain->count;
    return !asset->memory.failed;
}

static void measure_bounds(midori_asset *asset)
{
    f32x4 low = {0}, high = {0};
    for (const midori_level *level = asset->levels; level < asset->levels + asset->info.level_count;
         level++) {
        for (const float *p = level->positions;
             p < level->positions + 3 * (size_t)level->vertex_count; p += 3) {
            f32x4 at = {p[0], p[1], p[2]};
            low = f4_min(low, at);
            high = f4_max(high, at);
        }
    }
    store_box((box3){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}, asset->info.bounds_min,
              asset->info.bounds_max);
}

bool build_asset(midori_asset *asset, const plant *p, const kit *k, const lod_chain *chain,
                 arena *scratch, midori_error *error)
{
    builder *b = ARENA_NEW(scratch, builder, 1);
    if (!b) return fail_out_of_memory(error);
    *b = (builder){.asset = asset,
                   .own_plant = *p,
                   .plant = &b->own_plant,
                   .kit = k,
                   .chain = chain,
                   .scratch = scratch};
    b->is_hero = !chain->custom && chain->levels->max_triangles >= HERO_TRIANGLES;
    if (!study_plant(b)) return fail_out_of_memory(error);
    b->foliage_share = foliage_share(b);

    mesh_size total = {0, 0};
    for (uint32_t i = 0; i < chain->count; i++) {
        if (!plan_level(b, i)) return fail_out_of_memory(error);
        mesh_size size = size_of_plan(b, &b->plans[i]);
        total.vertices += size.vertices;
        total.triangles += size.triangles;
    }
    if (!within_budget(total.vertices, p->budgets.max_vertices, "vertices", error) ||
        !within_budget(total.triangles, p->budgets.max_triangles, "triangles", error)) {
        return false;
    }
    if (!mesh_levels(b)) return fail_out_of_memory(error);
    measure_bounds(asset);
    asset->info.stems = p->stem_count;
    asset->info.leaves = p->leaf_count;
    return true;
}
