/* Copies a saved skeleton into the plant of one asset. */
#include "growers/saved/saved.h"

void saved_add_wounds(wood_design *wood, const saved_skeleton *saved)
{
    for (uint32_t i = 0; i < saved->plant.stem_count; i++) {
        const plant_stem *stem = &saved->plant.stems[i];
        wood->needs[stem->is_soil ? DEADWOOD_SOIL : DEADWOOD_WEATHERED] |= stem->has_died;
        wood->needs[DEADWOOD_ENDS] |= stem->end != END_TIP;
    }
}

bool saved_add_stems(plant *p, const saved_skeleton *saved)
{
    const plant *from = &saved->plant;
    if (!plant_reserve(p, from->stem_count, from->node_count, from->organ_count)) return false;
    for (uint32_t i = 0; i < from->stem_count; i++) {
        plant_stem stem = from->stems[i];
        stem.child_count = 0;
        if (plant_add_stem(p, stem, plant_foot(from, i), stem.node_count) == NO_STEM) return false;
    }
    /* Adding measures the distances anew, but a bent stem has kept those that it had. */
    memcpy(p->nodes, from->nodes, from->node_count * sizeof *p->nodes);
    p->outlines = from->outlines;
    p->outline_count = from->outline_count;
    p->is_saved = true;
    return true;
}

void saved_restore_anchors(plant *p, const saved_skeleton *saved)
{
    for (uint32_t i = 0; p->stem_count == saved->plant.stem_count && i < p->stem_count; i++) {
        const stem_anchor *anchor = &saved->plant.stems[i].anchor;
        if (saved->has_orders || v3_length(anchor->direction) > 0.0f) p->stems[i].anchor = *anchor;
    }
}

bool saved_add_organs(plant *p, const saved_skeleton *saved, const organ_use uses[MAX_PROTOTYPES])
{
    float due[MAX_PROTOTYPES] = {0}; /* so that those that are kept are evenly spread */
    for (uint32_t i = 0; i < saved->plant.organ_count; i++) {
        plant_organ organ = saved->plant.organs[i];
        due[organ.prototype] += uses[organ.prototype].kept;
        if (due[organ.prototype] < 0.5f) continue;
        due[organ.prototype] -= 1.0f;
        organ.size *= uses[organ.prototype].scale;
        if (!plant_add_organ(p, &organ)) return false;
    }
    return true;
}
