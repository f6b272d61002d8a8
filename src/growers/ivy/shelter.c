/* Finds the stems and stalks that leaves hide, so that the mesher can spend less on them. Leaves
 * add their areas to the cells of a grid, and what lies in a cell is as sheltered as that is deep.
 */
#include "base/error.h"
#include "growers/ivy/grower.h"
#include "growers/ivy/organs_design.h"

#define SHELTER_CELL 3.0f /* leaf sizes */

/* Depths, in layers of leaves' squares. A lone stem makes up to 0.8, and a closed sheet 4. */
#define OPEN_DEPTH 0.55f
#define CLOSED_DEPTH 2.0f
#define HANGING_SHELTER 0.7f /* at most, since its leaves do not lie over such a stem */

enum { STEPS_IN_A_LAYER = 64 };
/* Cells that share a slot of the table count as one, which so many slots make rare. */
enum { SLOTS_FOR_A_LEAF = 8 };

typedef struct depth_map {
    uint8_t *depths;
    uint32_t mask;
    float per_metre;
} depth_map;

static uint8_t *depth_at(const depth_map *map, vec3 position, const host_contact *contact)
{
    /* Leaves on a stem that hangs face every way, and only others that hang can hide them. */
    uint32_t side = contact->hangs ? 2 : wall_side(contact->normal);
    uint32_t cell = occupancy_cell(v3_scale(position, map->per_metre), side);
    return &map->depths[cell / (MAX_OCCUPANCY + 1) & map->mask];
}

static float shelter_at(const depth_map *map, vec3 position, const host_contact *contact)
{
    float depth = (float)*depth_at(map, position, contact) / STEPS_IN_A_LAYER;
    return saturate((depth - OPEN_DEPTH) * (1.0f / (CLOSED_DEPTH - OPEN_DEPTH))) *
           (contact->hangs ? HANGING_SHELTER : 1.0f);
}

bool find_shelter(ivy_grower *g)
{
    const plant *p = g->plant;
    depth_map map = {.per_metre = 1.0f / (SHELTER_CELL * g->lengths.leaf_size)};
    while (map.mask / SLOTS_FOR_A_LEAF < p->organ_count) map.mask = 2 * map.mask + 1;
    map.depths = ARENA_ZERO(p->memory, uint8_t, (size_t)map.mask + 1);
    if (!map.depths) return fail_out_of_memory(p->error);

    uint32_t leaves = 0; /* they come before the other organs */
    for (; leaves < p->organ_count && p->organs[leaves].prototype == IVY_LEAF; leaves++) {
        const plant_organ *o = &p->organs[leaves];
        uint8_t *depth = depth_at(&map, o->position, &g->contacts[leaves].contact);
        float added = STEPS_IN_A_LAYER * square(o->size * map.per_metre) + 0.5f;
        *depth = (uint8_t)min_u(*depth + (uint32_t)added, UINT8_MAX);
    }
    for (uint32_t i = 0; i < leaves; i++) {
        host_contact *contact = &g->contacts[i].contact;
        contact->shelter = shelter_at(&map, p->organs[i].position, contact);
    }
    for (uint32_t i = 0; i < p->node_count; i++) {
        host_contact *contact = &g->node_contacts[i];
        contact->shelter = max_f(contact->shelter, shelter_at(&map, p->nodes[i].position, contact));
    }
    return true;
}
