/* Questions about an asset's public skeleton. */
#pragma once

#include "base/vec.h"
#include "midori.h"

/* The index of the stem with this id, or MIDORI_NO_STEM. */
uint32_t stem_named(const midori_asset *asset, const char *id);

/* Whether the stem with this id is `ancestor`, or grows from it. */
bool id_is_within(const char *id, const char *ancestor);

/* A negative index counts from the tip. */
midori_node node_of(const midori_asset *asset, uint32_t stem, int32_t index);
vec3 place_of(const midori_asset *asset, uint32_t stem, int32_t index);

/* Whether two stems have the same nodes, bit for bit. */
bool stems_match(const midori_asset *a, uint32_t of_a, const midori_asset *b, uint32_t of_b);

/* The organs on the stem with this id and on all that it carries; with NULL, on the whole plant. */
typedef struct foliage_survey {
    uint32_t count;
    box3 bounds;
    vec3 center;
    float mean_size;
} foliage_survey;

foliage_survey foliage_on(const midori_asset *asset, const char *id);
