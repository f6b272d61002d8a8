/* An asset's plant, as the public structs. Inside, distances run from the plant's foot;
 * here they run from each stem's first node. */
#include "growers/saved/saved.h"
#include "mesh/asset.h"

#include <assert.h>

static_assert((int)END_CUT == MIDORI_END_CUT && (int)END_BROKEN == MIDORI_END_BROKEN, "ends agree");

uint32_t midori_asset_stem_count(const midori_asset *asset)
{
    return asset && asset->plant ? asset->plant->stem_count : 0;
}

uint32_t midori_asset_organ_count(const midori_asset *asset)
{
    return asset && asset->plant ? asset->plant->organ_count : 0;
}

bool midori_asset_stem(const midori_asset *asset, uint32_t index, midori_stem *stem)
{
    if (!stem || index >= midori_asset_stem_count(asset)) return false;
    const plant_stem *s = &asset->plant->stems[index];
    *stem = (midori_stem){.parent = s->parent,
                          .attachment = along_stem(asset->plant, s->parent, s->attachment),
                          .role = s->role,
                          .level = s->level,
                          .node_count = s->node_count,
                          .end = (midori_stem_end)s->end,
                          .is_soil = s->is_soil,
                          .has_died = s->has_died,
                          .dead_from =
                              s->has_died ? along_stem(asset->plant, index, s->dead_from) : 0.0f};
    memcpy(stem->anchor_position, &s->anchor.position, sizeof stem->anchor_position);
    memcpy(stem->anchor_direction, &s->anchor.direction, sizeof stem->anchor_direction);
    plant_stem_id(asset->plant, index, stem->id);
    return true;
}

bool midori_asset_node(const midori_asset *asset, uint32_t stem, uint32_t index, midori_node *node)
{
    if (!node || stem >= midori_asset_stem_count(asset) ||
        index >= asset->plant->stems[stem].node_count)
        return false;
    const plant_node *n = plant_foot(asset->plant, stem) + index;
    *node = (midori_node){.position = {n->position.x, n->position.y, n->position.z},
                          .radius = n->radius,
                          .distance = along_stem(asset->plant, stem, n->distance)};
    return true;
}

bool midori_asset_organ(const midori_asset *asset, uint32_t index, midori_organ *organ)
{
    if (!organ || index >= midori_asset_organ_count(asset)) return false;
    const plant_organ *o = &asset->plant->organs[index];
    *organ = (midori_organ){.kind = asset->organ_kinds[o->prototype],
                            .stem = o->stem,
                            .attachment = along_stem(asset->plant, o->stem, o->distance),
                            .position = {o->position.x, o->position.y, o->position.z},
                            .axis = {o->axis.x, o->axis.y, o->axis.z},
                            .normal = {o->normal.x, o->normal.y, o->normal.z},
                            .size = o->size};
    return true;
}
