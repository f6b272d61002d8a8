/* Adds stems and organs to a plant within its budgets, names its stems, and finds points along
 * them. */
#include "plant/plant.h"

#include "base/error.h"

#include <assert.h>
#include <stdio.h>

/* An id spells out at most this many places. A hash stands for any before them. */
enum { PLACES_IN_ID = 10, LONGEST_PLACE = sizeof "/x4294967295.4294967295" - 1 };
static_assert(sizeof "#0123456789abcdef" + PLACES_IN_ID * LONGEST_PLACE <= MIDORI_STEM_ID_SIZE,
              "every id fits");

bool plant_reserve(plant *p, uint32_t stems, uint32_t nodes, uint32_t organs)
{
    if (!within_ceiling(stems, MAX_STEMS, "stems", p->error) ||
        !within_ceiling(nodes, MAX_NODES, "stem segments", p->error) ||
        !within_ceiling(organs, MAX_ORGANS, "leaves", p->error)) {
        return false;
    }
    arena *memory = p->storage ? p->storage : p->memory;
    p->stems = arena_grow(memory, p->stems, sizeof *p->stems, &p->stem_room, stems);
    p->nodes = arena_grow(memory, p->nodes, sizeof *p->nodes, &p->node_room, nodes);
    p->organs = arena_grow(memory, p->organs, sizeof *p->organs, &p->organ_room, organs);
    return (p->stems && p->nodes && p->organs) || fail_out_of_memory(p->error);
}

uint64_t plant_path_hash(const plant *p, const plant_stem *stem)
{
    const stem_place *place = &stem->place;
    uint64_t own = key_for(place->series, (uint64_t)place->number << 32 | place->part);
    return stem->parent == NO_STEM ? own : key_for(p->stems[stem->parent].path_hash, own);
}

/* Records a stem's ancestry in it, and the stem in its parent. */
static void link_to_parent(plant *p, plant_stem *stem)
{
    stem->path_hash = plant_path_hash(p, stem);
    stem->continuation = NO_STEM;
    if (stem->parent == NO_STEM) return;
    plant_stem *parent = &p->stems[stem->parent];
    stem->depth = parent->depth + 1;
    parent->child_count++;
    if (stem->continues) parent->continuation = p->stem_count;
}

uint32_t plant_add_stem(plant *p, plant_stem stem, const plant_node *nodes, uint32_t count)
{
    assert(count >= 2 && (stem.parent == NO_STEM || stem.parent < p->stem_count));
    stem.added |= p->adding;
    p->added_count += stem.added;
    const bool has_room = p->stem_count < min_u(p->stem_room, MAX_STEMS) &&
                          p->node_count + count <= min_u(p->node_room, MAX_NODES);
    if (!within_budget(p->stem_count + 1 - p->added_count, p->budgets.max_stems, "stems",
                       p->error) ||
        !(has_room || plant_reserve(p, p->stem_count + 1, p->node_count + count, 0))) {
        return NO_STEM;
    }
    plant_stem *added = &p->stems[p->stem_count];
    *added = stem;
    added->first_node = p->node_count;
    added->node_count = count;
    link_to_parent(p, added);
    plant_node *to = p->nodes + p->node_count;
    float distance = stem.attachment;
    for (uint32_t i = 0; i < count; i++) {
        if (i) distance += v3_distance(nodes[i].position, nodes[i - 1].position);
        to[i] = (plant_node){nodes[i].position, max_f(nodes[i].radius, THINNEST_RADIUS), distance};
    }
    p->node_count += count;
    p->clump_count = max_u(p->clump_count, stem.clump + 1);
    return p->stem_count++;
}

plant_organ *plant_add_organs(plant *p, uint32_t count, uint32_t leaves)
{
    /* The error names the first leaf that is too many. */
    const uint64_t most = p->budgets.max_leaves;
    p->leaf_count += leaves;
    if (most &&
        !within_budget(min_u64(p->leaf_count, saturating_add(most, 1)), most, "leaves", p->error))
        return NULL;
    if ((!p->organs || p->organ_count + count > min_u(p->organ_room, MAX_ORGANS)) &&
        !plant_reserve(p, 0, 0, p->organ_count + count)) {
        return NULL;
    }
    p->organ_count += count;
    return p->organs + p->organ_count - count;
}

bool plant_add_organ(plant *p, const plant_organ *organ)
{
    assert(organ->stem < p->stem_count && organ->prototype < MAX_PROTOTYPES);
    plant_organ *added = plant_add_organs(p, 1, !organ->uncounted);
    if (added) *added = *organ;
    return added;
}

void plant_clear(plant *p)
{
    assert(p->storage);
    p->stem_count = p->node_count = p->organ_count = 0;
    p->leaf_count = p->clump_count = p->added_count = 0;
    p->obstacle = NULL;
    p->shorn = NULL;
}

/* The grower's are in its scratch memory. */
static const plant_outline *keep_outlines(const plant *p)
{
    plant_outline *kept = arena_copy(p->storage, p->outlines, p->outline_count, sizeof *kept);
    for (uint32_t i = 0; kept && i < p->outline_count; i++)
        kept[i].points = arena_copy(p->storage, kept[i].points, kept[i].count, sizeof(vec3));
    return kept;
}

const plant *plant_keep(const plant *p)
{
    plant *kept = ARENA_NEW(p->storage, plant, 1);
    if (kept) {
        *kept = (plant){.stems = p->stems,
                        .nodes = p->nodes,
                        .organs = p->organs,
                        .outlines = keep_outlines(p),
                        .stem_count = p->stem_count,
                        .node_count = p->node_count,
                        .organ_count = p->organ_count};
    }
    return kept;
}

void plant_stem_id(const plant *p, uint32_t stem, char id[MIDORI_STEM_ID_SIZE])
{
    stem_place path[PLACES_IN_ID];
    uint32_t count = p->stems[stem].depth % PLACES_IN_ID + 1;
    for (uint32_t i = count; i-- > 0; stem = p->stems[stem].parent) path[i] = p->stems[stem].place;

    char *end = id;
    if (stem != NO_STEM)
        end += sprintf(end, "#%016llx", (unsigned long long)p->stems[stem].path_hash);
    for (const stem_place *place = path; place < path + count; place++) {
        if (end > id) *end++ = '/';
        if (place->series) *end++ = (char)place->series;
        end += sprintf(end, "%u", place->number);
        if (place->part) end += sprintf(end, ".%u", place->part);
    }
}

/* The node that starts the segment at this distance; and in `t`, how far along that segment. */
static inline const plant_node *find_segment(const plant *p, uint32_t stem, float distance,
                                             float *t)
{
    assert(stem < p->stem_count);
    const plant_node *from = plant_segment_at(p, stem, distance);
    *t = saturate((distance - from->distance) / max_f(from[1].distance - from->distance, 1e-12f));
    return from;
}

plant_node plant_node_at(const plant *p, uint32_t stem, float distance)
{
    float t;
    const plant_node *from = find_segment(p, stem, distance, &t);
    return plant_node_between(from, from + 1, t);
}

stem_point plant_point_at(const plant *p, uint32_t stem, float distance)
{
    float t;
    const plant_node *from = find_segment(p, stem, distance, &t);
    plant_node at = plant_node_between(from, from + 1, t);
    return (stem_point){at.position, v3_unit(v3_sub(from[1].position, from->position)), at.radius};
}
