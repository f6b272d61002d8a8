/* Plans every level, checks the plans against the budgets, and only then makes their meshes: the
 * wood, the foliage of each material, any impostor, and last the wind data. */
#include "mesh/mesher.h"

#include "base/error.h"
#include "mesh/chain.h"
#include "mesh/style/lowpoly/lowpoly.h"
#include "mesh/wood/collider.h"

static bool mesh_cell(chain_mesher *b, uint32_t cell)
{
    const planner *pl = &b->planner;
    const workspace w = {&pl->asset->memory, pl->scratch};
    const arena_mark mark = arena_save(pl->scratch);
    if (!chain_mesh_model(b)) return false;
    for (uint32_t i = 0; i < pl->chain->count; i++) {
        if (!chain_mesh(b, cell, i, NULL, w) || !chain_finish(b, cell, i, w)) return false;
    }
    if (!chain_add_wind(b, 0, pl->chain->count, w)) return false;
    chain_publish(b, cell);
    arena_restore(pl->scratch, mark);
    return true;
}

static bool mesh_in_turn(chain_mesher *b, midori_error *error)
{
    planner *pl = &b->planner;
    if (!plan_prepare(pl, b->request->plant, error)) return false;
    const uint32_t each = pl->chain->count, level_count = pl->cell_count * each;
    for (uint32_t i = 0; i < level_count; i++) {
        if (!chain_plan(b, i / each, i % each)) return fail_out_of_memory(error);
    }
    if (!mesh_fits_budgets(b->request, b->total, error)) return false;

    /* One block, which malloc can hand back whole for the next plant. */
    arena *memory = &pl->asset->memory;
    const size_t bytes = level_bytes(b->total, level_count);
    if (bytes > memory->block_size) memory->block_size = bytes;
    bool ok = chain_describe(b);
    for (uint32_t i = 0; ok && i < pl->cell_count; i++) ok = mesh_cell(b, i);
    return ok || fail_out_of_memory(error);
}

static bool mesh_at_once(chain_mesher *b, midori_error *error)
{
    return (overlap_levels(b) || fail_out_of_memory(error)) &&
           mesh_fits_budgets(b->request, b->total, error);
}

/* Sets `shaped` to the plant with its junctions, and `bounds` to the plant's. The asset's own
 * bounds also hold `least`. */
static bool mesh_with_cards(midori_asset *asset, const mesh_request *request, plant *shaped,
                            box3 *bounds, box3 least, arena *scratch, midori_error *error)
{
    chain_mesher *b = ARENA_ZERO(scratch, chain_mesher, 1);
    if (!b) return fail_out_of_memory(error);
    planner *pl = &b->planner;
    b->request = request;
    pl->asset = asset;
    pl->kit = request->kit;
    pl->chain = request->chain;
    pl->scratch = scratch;
    pl->threads = overlap_suits(request) ? request->workers : 1;
    b->bounds = least;
    if (!(pl->threads > 1 ? mesh_at_once : mesh_in_turn)(b, error)) return false;
    *shaped = pl->plant;
    *bounds = pl->bounds;
    asset_set_bounds(asset, b->bounds);
    return !asset->memory.failed || fail_out_of_memory(error);
}

bool mesh_plant(midori_asset *asset, const mesh_request *request, arena *scratch,
                midori_error *error)
{
    const plant *p = request->plant;
    plant shaped = *p;
    box3 bounds = {0};
    /* What stands free has bounds that hold its origin, and colliders. */
    const box3 least = p->support ? BOX3_EMPTY : (box3){{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}};
    if (request->kit->design.style == STYLE_LOWPOLY) {
        if (!lowpoly_mesh(asset, request, &bounds, scratch, error)) return false;
        asset_measure(asset, least);
    } else if (!mesh_with_cards(asset, request, &shaped, &bounds, least, scratch, error)) {
        return false;
    }

    midori_asset_info *info = &asset->info;
    info->stems = p->stem_count - p->added_count;
    info->leaves = p->leaf_count;
    memcpy(info->pivot_min, &bounds.min, sizeof info->pivot_min);
    memcpy(info->pivot_max, &bounds.max, sizeof info->pivot_max);
    if (plant_is_hedge(p))
        return skin_fit_colliders(asset, &p->shorn->hull) || fail_out_of_memory(error);
    return p->support || colliders_fit(asset, &shaped, request->kit->design.wood.gnarl) ||
           fail_out_of_memory(error);
}
