#include "support/stems.h"

#include "support/parsing.h"

uint32_t stem_named(const midori_asset *asset, const char *id)
{
    midori_stem stem;
    for (uint32_t i = 0; midori_asset_stem(asset, i, &stem); i++) {
        if (strcmp(stem.id, id) == 0) return i;
    }
    return MIDORI_NO_STEM;
}

bool id_is_within(const char *id, const char *ancestor)
{
    size_t length = strlen(ancestor);
    return strncmp(id, ancestor, length) == 0 && (!id[length] || id[length] == '/');
}

midori_node node_of(const midori_asset *asset, uint32_t stem, int32_t index)
{
    midori_stem own = {0};
    midori_node node = {0};
    assert_true(midori_asset_stem(asset, stem, &own));
    assert_true(midori_asset_node(asset, stem, (index < 0 ? own.node_count : 0) + index, &node));
    return node;
}

vec3 place_of(const midori_asset *asset, uint32_t stem, int32_t index)
{
    midori_node node = node_of(asset, stem, index);
    return v3_load(node.position);
}

bool stems_match(const midori_asset *a, uint32_t of_a, const midori_asset *b, uint32_t of_b)
{
    midori_node x, y;
    uint32_t i = 0;
    for (; midori_asset_node(a, of_a, i, &x); i++) {
        if (!midori_asset_node(b, of_b, i, &y) || x.radius != y.radius) return false;
        for (int axis = 0; axis < 3; axis++) {
            if (x.position[axis] != y.position[axis]) return false;
        }
    }
    return i && !midori_asset_node(b, of_b, i, &y);
}

foliage_survey foliage_on(const midori_asset *asset, const char *id)
{
    foliage_survey s = {.bounds = BOX3_EMPTY};
    midori_organ organ;
    midori_stem stem;
    for (uint32_t i = 0; midori_asset_organ(asset, i, &organ); i++) {
        if (id && !(midori_asset_stem(asset, organ.stem, &stem) && id_is_within(stem.id, id)))
            continue;
        s.count++;
        s.bounds = box3_add(s.bounds, v3_load(organ.position));
        s.center = v3_lerp(s.center, v3_load(organ.position), 1.0f / (float)s.count);
        s.mean_size = lerp(s.mean_size, organ.size, 1.0f / (float)s.count);
    }
    return s;
}
