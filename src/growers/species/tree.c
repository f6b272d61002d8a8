/* Grows a species in stages. Its grower makes the stems, and notes the spans of them that may bear
 * organs. Twigs, suckers, foliage and flowers are then added in the same way for every grower. */
#include "growers/species/tree.h"

#include "growers/species/grower.h"

enum { NODES_RESERVED_PER_STEM = 5, MAX_STEMS_RESERVED = 20000 };

static uint64_t blades_per_rosette(const species_rosette *r)
{
    uint64_t spikes = r->spike.present ? r->spike.count * (2 + (uint64_t)r->spike.flowers) : 0;
    return (uint64_t)r->blades + r->skirt_blades + r->sheaths + spikes;
}

static midori_estimate skeleton_estimate(const species *s)
{
    stem_bounds most = s->grower->bound(s);
    if (s->grower->is_whole_model || species_has_own_form(s))
        return (midori_estimate){most.stems, most.leaves};

    uint64_t stems = saturating_multiply(most.stems, s->trunk.stems), tips = most.tips;
    if (s->filling.fronds)
        return (midori_estimate){
            stems, saturating_add(stems, s->trunk.stems * blades_per_rosette(&s->rosette))};
    if (!tree_has_rosettes(s)) {
        return (midori_estimate){saturating_add(stems, s->trunk.suckers),
                                 (uint64_t)s->leaves.count + s->canopy.crown_fill};
    }
    tips = saturating_add(saturating_multiply(tips, s->trunk.stems), s->rosette.runners);
    return (midori_estimate){saturating_add(stems, s->rosette.runners),
                             saturating_multiply(tips, blades_per_rosette(&s->rosette))};
}

midori_estimate tree_estimate(const species *s)
{
    midori_estimate estimate = skeleton_estimate(s);
    estimate.max_stems = saturating_add(estimate.max_stems, 2 * (uint64_t)s->trunk.stilt_roots);
    uint64_t others = s->leaves.count ? 0 : s->leaves.bare_twigs;
    for (size_t i = 0; i < COUNT_OF(s->inflorescence); i++) {
        if (s->inflorescence[i].present) others += s->inflorescence[i].count;
    }
    estimate.max_leaves = saturating_add(estimate.max_leaves, others);
    return estimate;
}

bool tree_levels_draw_polygons(const species *s)
{
    bool found = false;
    for (uint32_t i = 0; i < s->lod.level_count && !s->shaping.clip.present; i++) {
        found |= s->lod.levels[i].has_leaf_geometry &&
                 s->lod.levels[i].leaf_geometry == GEOMETRY_POLYGON;
    }
    return found;
}

static void number_clumps(plant *p, uint32_t clump_level)
{
    p->clump_count = 0;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        plant_stem *stem = &p->stems[i];
        bool own = stem->parent == NO_STEM || stem->level <= clump_level ||
                   (stem->added && stem->level == 2);
        stem->clump = own ? p->clump_count++ : p->stems[stem->parent].clump;
    }
}

void tree_scale(plant *p, float scale)
{
    for (plant_stem *stem = p->stems; stem < p->stems + p->stem_count; stem++) {
        stem->attachment *= scale;
        stem->flute_length *= scale;
        stem->dead_from *= scale;
    }
    for (plant_node *n = p->nodes; n < p->nodes + p->node_count; n++) {
        *n = (plant_node){v3_scale(n->position, scale), max_f(n->radius * scale, THINNEST_RADIUS),
                          n->distance * scale};
    }
    for (uint32_t i = 0; i < p->organ_count; i++) {
        plant_organ *organ = &p->organs[i];
        organ->position = v3_scale(organ->position, scale);
        organ->size *= scale;
        organ->distance *= scale;
    }
}

bool tree_grow(plant *p, const species *s, const tree_life *life, uint64_t seed)
{
    grower g = {
        .species = s, .life = life, .plant = p, .seed = hash_mix(seed), .stated_weight = 1.0f};
    midori_estimate most = tree_estimate(s);
    uint32_t stems =
        most.max_stems < MAX_STEMS_RESERVED ? (uint32_t)most.max_stems : MAX_STEMS_RESERVED;
    uint32_t organs = most.max_leaves < MAX_ORGANS ? (uint32_t)most.max_leaves : 0;
    if (!plant_reserve(p, stems, stems * NODES_RESERVED_PER_STEM, organs) || !s->grower->grow(&g)) {
        return false;
    }
    bool rosettes = tree_has_rosettes(s) || s->filling.fronds;
    if (rosettes && !grow_rosettes(&g)) return false;
    bool is_tree = !rosettes && !s->grower->is_whole_model && !species_has_own_form(s);
    if ((is_tree && !(grow_missing_twigs(&g) && grow_suckers(&g))) || !grow_stilts(&g))
        return false;
    number_clumps(p, rosettes ? MAX_BRANCH_LEVELS : s->canopy.clump_level);
    if (!(rosettes || grow_foliage(&g)) || !grow_flowers(&g)) return false;
    if (s->scale != 1.0f) tree_scale(p, s->scale);
    return true;
}
