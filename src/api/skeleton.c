/* An asset's plant, as the public structs and as JSON. Inside, distances run from the plant's foot;
 * here they run from each stem's first node. */
#include "base/error.h"
#include "base/json.h"
#include "mesh/asset.h"
#include "plant/plant.h"

uint32_t midori_asset_stem_count(const midori_asset *asset)
{
    return asset && asset->plant ? asset->plant->stem_count : 0;
}

uint32_t midori_asset_organ_count(const midori_asset *asset)
{
    return asset && asset->plant ? asset->plant->organ_count : 0;
}

static float along_stem(const plant *p, uint32_t stem, float distance)
{
    if (stem == NO_STEM) return 0.0f;
    return clamp_f(distance - plant_foot(p, stem)->distance, 0.0f, plant_stem_length(p, stem));
}

bool midori_asset_stem(const midori_asset *asset, uint32_t index, midori_stem *stem)
{
    if (!stem || index >= midori_asset_stem_count(asset)) return false;
    const plant_stem *s = &asset->plant->stems[index];
    *stem = (midori_stem){.parent = s->parent,
                          .attachment = along_stem(asset->plant, s->parent, s->attachment),
                          .role = s->role,
                          .level = s->level,
                          .node_count = s->node_count};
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

static void write_id(json *j, const char *key, const plant *p, uint32_t stem)
{
    char id[MIDORI_STEM_ID_SIZE];
    if (stem == NO_STEM) {
        json_null(j, key);
    } else {
        plant_stem_id(p, stem, id);
        json_string(j, key, id);
    }
}

/* To a few places, since it is for pasting into a recipe. */
static void write_rounded(json *j, const char *key, vec3 v)
{
    const float steps = 1000.0f;
    float parts[] = {v.x, v.y, v.z};
    for (int i = 0; i < 3; i++) parts[i] = (float)round_i(steps * parts[i]) / steps;
    json_floats(j, key, parts, 3);
}

/* An ivy's stems have none. */
static void write_anchor(json *j, const stem_anchor *anchor)
{
    if (v3_length(anchor->direction) == 0.0f) return;
    json_begin_object(j, "anchor");
    write_rounded(j, "position", anchor->position);
    write_rounded(j, "direction", anchor->direction);
    json_uint(j, "level", anchor->level);
    json_end_object(j);
}

static void write_stems(json *j, const midori_asset *asset)
{
    static const char *const roles[] = {"branch", "trunk", "root", "dead"};
    midori_stem stem;
    midori_node n;
    json_begin_array(j, "stems");
    for (uint32_t i = 0; midori_asset_stem(asset, i, &stem); i++) {
        json_begin_object(j, NULL);
        json_string(j, "id", stem.id);
        write_id(j, "parent", asset->plant, stem.parent);
        json_float(j, "attachment", stem.attachment);
        json_string(j, "role", roles[stem.role]);
        json_uint(j, "level", stem.level);
        write_anchor(j, &asset->plant->stems[i].anchor);
        json_begin_array(j, "nodes");
        for (uint32_t k = 0; midori_asset_node(asset, i, k, &n); k++)
            json_floats(j, NULL, (float[]){n.position[0], n.position[1], n.position[2], n.radius},
                        4);
        json_end_array(j);
        json_end_object(j);
    }
    json_end_array(j);
}

static void write_organs(json *j, const midori_asset *asset)
{
    midori_organ organ;
    json_begin_array(j, "organs");
    for (uint32_t i = 0; midori_asset_organ(asset, i, &organ); i++) {
        json_begin_object(j, NULL);
        json_string(j, "kind", organ.kind);
        write_id(j, "stem", asset->plant, organ.stem);
        json_float(j, "attachment", organ.attachment);
        json_floats(j, "position", organ.position, 3);
        json_floats(j, "axis", organ.axis, 3);
        json_floats(j, "normal", organ.normal, 3);
        json_float(j, "size", organ.size);
        json_end_object(j);
    }
    json_end_array(j);
}

bool midori_export_skeleton(const midori_asset *asset, midori_buffer *text, midori_error *error)
{
    if (!text) return FAIL(error, MIDORI_ERROR_ARGUMENT, "json", "must not be NULL");
    *text = (midori_buffer){0};
    if (!asset) return FAIL(error, MIDORI_ERROR_ARGUMENT, "asset", "must not be NULL");
    writer out = {0};
    json j = {.out = &out};
    json_begin_object(&j, NULL);
    json_string(&j, "format", "midori.skeleton.v1");
    json_string(&j, "name", asset->info.name);
    json_doubles(&j, "origin", asset->info.ivy ? asset->info.ivy->origin : (double[3]){0}, 3);
    write_stems(&j, asset);
    write_organs(&j, asset);
    json_end_object(&j);
    writer_text(&out, "\n");
    return writer_finish(&out, text, error);
}
