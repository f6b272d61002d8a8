#include "mesh/level.h"

#include "mesh/foliage/models.h"
#include "mesh/style/painterly.h"

enum { BYTES_IN_A_VERTEX = 104, BYTES_IN_A_LEVEL = 2048 }; /* at most */

/* What a submesh draws, in the order of the materials that it will get. */
enum {
    DRAWS_BARK,
    DRAWS_UPPER_BARK,
    DRAWS_DEADWOOD,
    DRAWS_OPAQUE_LEAVES = DRAWS_DEADWOOD + DEADWOOD_SURFACES,
    DRAWS_CARDS,
    MAX_SUBMESHES = DRAWS_CARDS + MAX_PROTOTYPES + 1 /* with an impostor's */
};

typedef enum foliage_pass { PASS_OPAQUE, PASS_LEAF_CARDS, PASS_OWN_MATERIALS } foliage_pass;

size_t level_bytes(mesh_size size, uint32_t level_count)
{
    return BYTES_IN_A_VERTEX * size.vertices + 3 * sizeof(uint32_t) * size.triangles +
           BYTES_IN_A_LEVEL * (size_t)level_count;
}

static bool copy_wood(wood_level *to, const wood_level *from, arena *memory)
{
    const uint32_t stems = from->wounds ? from->plant->stem_count : 0;
    *to = *from;
    to->rings = arena_copy(memory, from->rings, wood_ring_count(from), sizeof *to->rings);
    if (stems) to->wounds = arena_copy(memory, from->wounds, stems, sizeof *to->wounds);
    if (memory->failed) return false;
    for (uint32_t i = 0; i < stems; i++) {
        const ring *dead = from->wounds[i].first_dead;
        if (dead) to->wounds[i].first_dead = to->rings + (dead - from->rings);
    }
    return true;
}

bool level_mesh_bark(early_bark *bark, const planner *pl, const wood_level *w, arena *scratch)
{
    const mesh_capacity capacity = {w->size, wood_ring_count(w), 0};
    if (!copy_wood(&bark->wood, w, scratch) || !mesh_begin(&bark->mesh, capacity, scratch, scratch))
        return false;
    wood_mesh(&bark->mesh, &bark->wood, &pl->kit->design.wood, &pl->light, false);
    return true;
}

/* `m` is still empty. */
static void start_with_bark(mesh *m, const mesh *bark)
{
    const size_t floats = (m->vertex_count = bark->vertex_count) * sizeof(float);
    memcpy(m->positions, bark->positions, 3 * floats);
    memcpy(m->normals, bark->normals, 3 * floats);
    memcpy(m->tangents, bark->tangents, 4 * floats);
    memcpy(m->colors, bark->colors, 4 * floats);
    memcpy(m->uv[0], bark->uv[0], 2 * floats);
    memcpy(m->distances, bark->distances, floats);
    memcpy(m->indices, bark->indices, (m->index_count = bark->index_count) * sizeof *m->indices);
    memcpy(m->parts, bark->parts, (m->part_count = bark->part_count) * sizeof *m->parts);
}

/* The twigs of modelled sprigs. Returns how many vertices they have. */
static uint32_t add_twigs(mesh *m, const planner *pl, const foliage *f)
{
    uint32_t before = m->vertex_count;
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++)
        models_mesh_twigs(m, &f->batches[i], pl->kit, &pl->light);
    return m->vertex_count - before;
}

static void add_wood(mesh *m, const planner *pl, const level_plan *plan, const early_bark *bark)
{
    const wood_level *w = bark ? &bark->wood : &plan->wood;
    const wood_design *design = &pl->kit->design.wood;
    const light *l = &pl->light;
    uint32_t twig_vertices = 0;
    bark ? start_with_bark(m, &bark->mesh) : wood_mesh(m, w, design, l, false);
    if (!design->has_upper_bark) twig_vertices = add_twigs(m, pl, &plan->foliage);
    mesh_end_submesh(m, DRAWS_BARK);
    wood_mesh(m, w, design, l, true);
    if (design->has_upper_bark) twig_vertices = add_twigs(m, pl, &plan->foliage);
    mesh_end_submesh(m, DRAWS_UPPER_BARK);
    wood_mesh_dead(m, w, design, l);
    mesh_end_submesh(m, DRAWS_DEADWOOD + DEADWOOD_WEATHERED);
    wood_mesh_ends(m, w, l);
    mesh_end_submesh(m, DRAWS_DEADWOOD + DEADWOOD_ENDS);
    wood_mesh_soil(m, w, design, l);
    mesh_end_submesh(m, DRAWS_DEADWOOD + DEADWOOD_SOIL);
    assert(m->vertex_count == w->size.vertices + twig_vertices);
    (void)twig_vertices;
}

static void add_batch(mesh *m, const planner *pl, const foliage_batch *batch, uint32_t prototype)
{
    uint32_t first_part = m->part_count;
    foliage_mesh(m, batch, pl->kit, &pl->light);
    if (pl->plant.support)
        painterly_shade_on_host(m, first_part, pl->plant.support,
                                &pl->kit->design.prototypes[prototype]);
    else
        painterly_shade(m, first_part, &pl->clumps, &pl->light, pl->kit, prototype);
    models_mesh_parts(m, batch, pl->kit, &pl->light);
}

static void add_foliage(mesh *m, const planner *pl, const level_plan *plan, foliage_pass pass)
{
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++) {
        const foliage_batch *batch = &plan->foliage.batches[i];
        const bool is_opaque = form_is_opaque(batch->form) || batch->grid.faceted;
        const foliage_pass for_cards =
            pl->kit->design.prototypes[i].material.separate ? PASS_OWN_MATERIALS : PASS_LEAF_CARDS;
        if (pass == (is_opaque ? PASS_OPAQUE : for_cards)) add_batch(m, pl, batch, i);
        if (pass == for_cards && plan->skin.count && pl->plant.shorn->prototype == i)
            skin_mesh(m, &plan->skin);
        if (pass != PASS_OPAQUE) mesh_end_submesh(m, DRAWS_CARDS + i);
    }
    if (pass == PASS_OPAQUE) mesh_end_submesh(m, DRAWS_OPAQUE_LEAVES);
}

bool level_mesh(mesh *m, const planner *pl, const level_plan *plan, const early_bark *bark,
                impostor_source *source, workspace w)
{
    mesh_capacity capacity = {plan_size(pl, plan),
                              wood_ring_count(&plan->wood) + foliage_card_count(&plan->foliage) +
                                  plan->skin.count + plan->impostor_triangles / TRIANGLES_PER_PLANE,
                              MAX_SUBMESHES};
    if (!mesh_begin(m, capacity, w.memory, w.scratch)) return false;
    if (source && !(m->patches = ARENA_NEW(w.scratch, patch, capacity.size.triangles)))
        return false;

    const wood_level *wood = bark ? &bark->wood : &plan->wood;
    add_wood(m, pl, plan, bark);
    if (!wood_press(m, wood, w.scratch)) return false;
    add_foliage(m, pl, plan, PASS_OPAQUE);
    const uint32_t opaque_indices = m->index_count;
    add_foliage(m, pl, plan, PASS_LEAF_CARDS);
    add_foliage(m, pl, plan, PASS_OWN_MATERIALS);
    if (source)
        *source = (impostor_source){
            .mesh = *m, .wood = *wood, .kit = pl->kit, .opaque_indices = opaque_indices};
    return true;
}

static uint32_t material_for(uint32_t draws, const material_slots *slots)
{
    if (draws >= DRAWS_CARDS) return slots->of_prototype[draws - DRAWS_CARDS];
    if (draws == DRAWS_OPAQUE_LEAVES) return MATERIAL_LEAVES;
    if (draws >= DRAWS_DEADWOOD) return slots->of_deadwood[draws - DRAWS_DEADWOOD];
    return draws == DRAWS_UPPER_BARK ? slots->upper_bark : MATERIAL_BARK;
}

void level_set_materials(mesh *m, const material_slots *slots)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < m->submesh_count; i++) {
        midori_submesh own = m->submeshes[i];
        own.material = material_for(own.material, slots);
        if (kept && m->submeshes[kept - 1].material == own.material) {
            m->submeshes[kept - 1].index_count += own.index_count;
            m->submeshes[kept - 1].vertex_count += own.vertex_count;
        } else {
            m->submeshes[kept++] = own;
        }
    }
    m->submesh_count = kept;
}
