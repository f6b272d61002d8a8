#include "mesh/chain.h"

bool chain_plan(chain_mesher *b, uint32_t cell, uint32_t level)
{
    planner *pl = &b->planner;
    if (!plan_next_level(pl, &pl->cells[cell], level)) return false;
    const mesh_size size = plan_final_size(pl, &pl->cells[cell].levels[level]);
    assert(size.triangles <= pl->chain->levels[level].max_triangles);
    b->total = (mesh_size){b->total.vertices + size.vertices, b->total.triangles + size.triangles};
    return true;
}

static midori_level describe_level(midori_asset *asset, const lod_level *spec, const foliage *f,
                                   uint32_t cell)
{
    for (const foliage_batch *batch = f->batches; batch < f->batches + MAX_PROTOTYPES; batch++) {
        if (!batch->lost_polygons) continue;
        asset_add_note(
            asset,
            arena_format(
                &asset->memory,
                "LOD%u cannot hold every polygon leaf within %u triangles, so they were thinned "
                "and enlarged; leaves.geometry = \"billboard\" would keep them all",
                spec->index, spec->max_triangles));
    }
    return (midori_level){.name = spec->name,
                          .level = spec->index,
                          .screen_height = spec->screen_height,
                          .triangle_limit = spec->max_triangles,
                          .cards = foliage_card_count(f),
                          .cell = cell};
}

static bool begin_materials(chain_mesher *b)
{
    const planner *pl = &b->planner;
    bool faceted = pl->plant.support && pl->plant.support->faceted, polygons = faceted;
    for (uint32_t i = 0; pl->cell_count && i < pl->chain->count; i++) {
        const level_plan *plan = &pl->cells->levels[i];
        b->impostor_count += plan->impostor_triangles > 0;
        for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++)
            polygons |= form_is_opaque(plan->foliage.batches[prototype].form);
    }
    b->next_impostor_slot = FIRST_IMPOSTOR_MATERIAL;
    if (!materials_begin(pl->asset, &b->slots, pl->kit, &pl->plant, polygons, b->impostor_count))
        return false;
    pbr_material *all = pl->asset->materials;
    for (pbr_material *m = all; pl->is_modelled && m < all + pl->asset->info.material_count; m++) {
        m->alpha_cutoff = 0.0f;
        m->double_sided |= !role_is_wood(m->role);
    }
    if (!faceted) return true;
    /* Faceted leaves are plain colour. */
    pbr_material *leaves = &pl->asset->materials[MATERIAL_LEAVES];
    const plant_design *design = &pl->kit->design;
    for (int map = 0; map < MAP_COUNT; map++) leaves->maps[map] = MIDORI_NO_IMAGE;
    memcpy(leaves->color, &design->prototypes[design_foliage(design)].painter.colors.base,
           sizeof leaves->color);
    return true;
}

bool chain_describe(chain_mesher *b)
{
    const planner *pl = &b->planner;
    midori_asset *asset = pl->asset;
    const uint32_t each = pl->chain->count, count = pl->cell_count * each;
    asset->levels = ARENA_NEW(&asset->memory, midori_level, count);
    if (!asset->levels || !begin_materials(b)) return false;
    for (uint32_t i = 0; i < count; i++) {
        asset->levels[i] = describe_level(asset, &pl->chain->levels[i % each],
                                          &pl->cells[i / each].levels[i % each].foliage, i / each);
    }
    asset->info.level_count = count;
    asset->info.cell_count = pl->cell_count;
    return true;
}

bool chain_mesh_model(chain_mesher *b)
{
    const planner *pl = &b->planner;
    if (!b->impostor_count || !pl->chain->custom) return true;
    level_plan *plan = ARENA_NEW(pl->scratch, level_plan, 1);
    mesh model;
    return plan && plan_model(pl, plan) &&
           level_mesh(&model, pl, plan, NULL, &b->source, (workspace){pl->scratch, pl->scratch});
}

bool chain_mesh(chain_mesher *b, uint32_t cell, uint32_t level, const early_bark *bark, workspace w)
{
    const planner *pl = &b->planner;
    const bool is_source = !level && !pl->chain->custom && !pl->plant.support;
    if (pl->is_modelled) w.memory = w.scratch; /* it is only a draft */
    return level_mesh(&b->meshes[level], pl, &pl->cells[cell].levels[level], bark,
                      is_source ? &b->source : NULL, w);
}

static bool add_impostor(chain_mesher *b, mesh *m, const level_plan *plan, midori_level *level)
{
    const planner *pl = &b->planner;
    impostor *imp = &b->impostor;
    uint32_t slot = b->next_impostor_slot++;
    if (!impostor_plan(imp, &b->source, &plan->wood, pl->crossed_impostors,
                       plan->impostor_triangles, pl->scratch))
        return false;
    impostor_mesh(m, imp, &pl->light, pl->height);
    mesh_end_submesh(m, slot);
    level->cards += imp->plane_count;

    midori_image maps[MAP_COUNT] = {0};
    float cutoff = 0.0f;
    if (pl->kit->painted && imp->plane_count &&
        !impostor_bake(imp, m, pl->kit, &pl->light, maps, &cutoff, &pl->asset->memory, pl->scratch))
        return false;
    materials_set_impostor(pl->asset, slot, level->level, pl->kit, maps, cutoff);
    return true;
}

static bool model_leaves(const chain_mesher *b, mesh *m, const level_plan *plan,
                         midori_level *level, workspace w)
{
    const planner *pl = &b->planner;
    const mesh draft = *m;
    const dresser d = {&plan->modelled,       &draft,   &pl->plant, pl->kit, pl->asset->materials,
                       b->slots.of_prototype, w.memory, w.scratch};
    return modelled_dress(m, &level->cards, &d) &&
           (!plan->modelled.twigs_size.triangles || modelled_add_twigs(m, &d));
}

bool chain_finish(chain_mesher *b, uint32_t cell, uint32_t level, workspace w)
{
    const planner *pl = &b->planner;
    const level_plan *plan = &pl->cells[cell].levels[level];
    midori_level *described = &pl->asset->levels[(size_t)cell * pl->chain->count + level];
    mesh *m = &b->meshes[level];
    level_set_materials(m, &b->slots);
    if (pl->is_modelled) {
        if (!model_leaves(b, m, plan, described, w)) return false;
    } else {
        described->cards += plan->skin.count - m->lost_cards;
        if (plan->impostor_triangles && !add_impostor(b, m, plan, described)) return false;
    }
    b->mesh_bounds[level] = bounds_of_points(m->positions, m->vertex_count);
    return true;
}

bool chain_add_wind(chain_mesher *b, uint32_t first_level, uint32_t count, workspace w)
{
    const planner *pl = &b->planner;
    const wind_pass pass = {pl->asset, &pl->plant, pl->bounds, b->meshes + first_level,
                            count,     w.scratch};
    return wind_encode_into(&pass, b->request->wind, w.memory);
}

void chain_publish(chain_mesher *b, uint32_t cell)
{
    const uint32_t count = b->planner.chain->count;
    for (uint32_t i = 0; i < count; i++) {
        mesh_publish(&b->meshes[i], &b->planner.asset->levels[(size_t)cell * count + i]);
        b->bounds = (box3){v3_min(b->bounds.min, b->mesh_bounds[i].min),
                           v3_max(b->bounds.max, b->mesh_bounds[i].max)};
    }
}
