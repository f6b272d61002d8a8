/* Finds the stems and stalks that leaves hide, so that the mesher can spend less on them. Leaves
 * add their areas to the cells of a grid, and what lies in a cell is as sheltered as that is deep.
 */
#include "base/error.h"
#include "base/vec4.h"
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

typedef uint32_t u32x4 __attribute__((vector_size(16)));

typedef struct depth_map {
    uint8_t *depths;
    uint32_t bits; /* of a slot's number */
    float per_metre;
} depth_map;

/* Things in a row, each of which starts with its position; and their contacts. Sizes are bytes. */
typedef struct item_list {
    const void *items;
    void *contacts;
    size_t item_size, contact_size;
    uint32_t count;
} item_list;

ALWAYS_INLINE host_contact *contact_of(const item_list *list, uint32_t i)
{
    return (host_contact *)((char *)list->contacts + i * list->contact_size);
}

/* The two sides of a thin wall have their own slots, and so has what hangs in front of it. */
WIDE_KERNEL static void find_slots(uint32_t *slots, const depth_map *map, const item_list *list)
{
    for (uint32_t i = 0; i < list->count; i += 4) {
        const uint32_t left = list->count - i;
        const vec3x4 at =
                         v3x4_load((const float *)((const char *)list->items + i * list->item_size),
                                   list->item_size / sizeof(float), left),
                     normal = v3x4_load(&contact_of(list, i)->normal.x,
                                        list->contact_size / sizeof(float), left);
        i32x4 hangs;
        for (uint32_t n = 0; n < 4; n++) hangs[n] = contact_of(list, i + min_u(n, left - 1))->hangs;
        /* No wall is likely to face at right angles to this. */
        const i32x4 side = v3x4_dot(normal, v3x4_splat(v3(0.48f, 0.8f, 0.36f))) > 0.0f;
        u32x4 hash = (u32x4)((side & (hangs - 1)) + hangs);
        const f32x4 axes[] = {at.x, at.y, at.z};
        for (int axis = 0; axis < 3; axis++) {
            hash =
                (hash ^ (u32x4)grid_indices(axes[axis] * map->per_metre + GRID_SHIFT[axis]) << 2) *
                0x9E3779B1u;
            hash ^= hash >> 15;
        }
        hash = hash * 0x85EBCA6Bu >> (32 - map->bits);
        memcpy(slots + i, &hash, sizeof hash);
    }
}

static void give_shelter(const item_list *list, const uint32_t *slots, const depth_map *map)
{
    static const float most[] = {1.0f, HANGING_SHELTER};
    for (uint32_t i = 0; i < list->count; i++) {
        host_contact *contact = contact_of(list, i);
        float depth = (float)map->depths[slots[i]] / STEPS_IN_A_LAYER;
        float shelter = saturate((depth - OPEN_DEPTH) * (1.0f / (CLOSED_DEPTH - OPEN_DEPTH)));
        contact->shelter = max_f(contact->shelter, shelter * most[contact->hangs]);
    }
}

bool find_shelter(ivy_grower *g)
{
    const plant *p = g->plant;
    item_list leaves = {p->organs, g->contacts, sizeof *p->organs, sizeof *g->contacts,
                        p->organ_count};
    const item_list nodes = {p->nodes, g->node_contacts, sizeof *p->nodes, sizeof *g->node_contacts,
                             p->node_count};
    /* Leaves come before the other organs. */
    while (leaves.count && p->organs[leaves.count - 1].prototype != IVY_LEAF) leaves.count--;
    depth_map map = {.bits = 1, .per_metre = 1.0f / (SHELTER_CELL * g->lengths.leaf_size)};
    while ((1u << map.bits) / SLOTS_FOR_A_LEAF < leaves.count) map.bits++;
    map.depths = ARENA_ZERO(p->memory, uint8_t, 1u << map.bits);
    uint32_t *slots = ARENA_NEW(p->memory, uint32_t, max_u(leaves.count, nodes.count) + 3);
    if (p->memory->failed) return fail_out_of_memory(p->error);

    find_slots(slots, &map, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++) {
        float added = STEPS_IN_A_LAYER * square(p->organs[i].size * map.per_metre) + 0.5f;
        map.depths[slots[i]] = (uint8_t)min_u(map.depths[slots[i]] + (uint32_t)added, UINT8_MAX);
    }
    give_shelter(&leaves, slots, &map);
    find_slots(slots, &map, &nodes);
    give_shelter(&nodes, slots, &map);
    return true;
}
