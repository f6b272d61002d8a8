/* The entries of a skeleton's JSON, as they are written there. */
#pragma once

#include "growers/saved/saved.h"

typedef struct saved_node {
    float parts[4]; /* x, y, z and radius */
} saved_node;

/* A place on a stem: in metres along it; and, where adding that to the stem's own start would not
 * give the very same float, as a plant's distance too. */
typedef struct saved_spot {
    free_number along, distance;
} saved_spot;

typedef struct stem_entry {
    plant_stem stem; /* the members that need no working out */
    const char *id, *parent;
    saved_spot start, death;
    saved_node *nodes;
    float *distances;
    uint32_t node_count, distance_count;
    free_count level, clump;
    uint32_t lobes;
    bool has_role, has_key, has_continues;
} stem_entry;

typedef struct organ_entry {
    plant_organ organ; /* likewise */
    const char *kind, *stem;
    bool is_second;
    saved_spot start;
    vec3 *outline;
    uint32_t outline_count;
    vec3 color;
} organ_entry;

typedef struct order_entry {
    const char *kind;
    bool is_second;
    organ_order order;
} order_entry;

typedef struct skeleton_entries {
    stem_entry *stems;
    organ_entry *organs;
    order_entry *orders;
    uint32_t stem_count, organ_count, order_count;
    bool has_orders;
    plant_history history;
} skeleton_entries;

/* Reads the text, and checks each entry by itself. An error's field is a path in the JSON. */
bool entries_read(skeleton_entries *entries, const char *text, size_t size, arena *memory,
                  midori_error *error);
