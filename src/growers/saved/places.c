/* Finds stems by their ids, and keeps those ids apart. */
#include "base/words.h"
#include "growers/saved/saved.h"

typedef struct stem_slot {
    uint64_t hash;
    uint32_t stem;
    bool is_taken;
} stem_slot;

bool stem_index_open(stem_index *index, uint32_t most, arena *memory)
{
    uint32_t size = 2;
    while (size < 2 * most + 1) size *= 2;
    *index = (stem_index){ARENA_ZERO(memory, stem_slot, size), size - 1};
    return index->slots != NULL;
}

/* The slot that has this hash, or else the free one where it belongs. */
static stem_slot *slot_for(const stem_index *index, uint64_t hash)
{
    uint32_t at = (uint32_t)hash_mix(hash) & index->mask;
    while (index->slots[at].is_taken && index->slots[at].hash != hash) at = (at + 1) & index->mask;
    return &index->slots[at];
}

uint32_t stem_index_find(const stem_index *index, uint64_t hash)
{
    const stem_slot *slot = slot_for(index, hash);
    return slot->is_taken ? slot->stem : NO_STEM;
}

bool stem_index_add(stem_index *index, uint64_t hash, uint32_t stem)
{
    stem_slot *slot = slot_for(index, hash);
    if (slot->is_taken) return false;
    *slot = (stem_slot){hash, stem, true};
    return true;
}

static bool take_number(const char **at, uint32_t *number)
{
    const char *first = *at;
    uint64_t sum = 0;
    for (; is_digit(**at) && sum <= UINT32_MAX; ++*at) sum = 10 * sum + (uint64_t)(**at - '0');
    *number = (uint32_t)sum;
    return *at > first && sum <= UINT32_MAX;
}

bool place_from_id(const char *id, stem_place *place)
{
    const char *slash = strrchr(id, '/'), *at = slash ? slash + 1 : id;
    *place = (stem_place){0};
    if (*at >= 'a' && *at <= 'z') place->series = (stem_series)*at++;
    if (!take_number(&at, &place->number)) return false;
    if (*at != '.') return !*at;
    at++;
    return take_number(&at, &place->part) && !*at;
}

bool plant_part_namesakes(plant *p, arena *scratch)
{
    stem_index paths;
    if (!stem_index_open(&paths, p->stem_count, scratch)) return false;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        plant_stem *stem = &p->stems[i];
        /* Later tries leap, or a thousand namesakes would each try a thousand places. */
        for (uint32_t leap = 1;; stem->place.part += leap, leap = i) {
            stem->path_hash = plant_path_hash(p, stem);
            if (stem_index_add(&paths, stem->path_hash, i)) break;
        }
    }
    return true;
}
