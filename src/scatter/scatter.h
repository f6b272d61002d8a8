/* Where everything stands on the terrain. Each group of things takes evenly spaced sites from one
 * ranked pattern, as far as its masks allow. Obstacles claim their sites first, and the other
 * groups keep out of them. What stands at a site depends only on its surroundings in the world, so
 * any tile can be built alone. */
#pragma once

#include "base/writer.h"

#include "scatter/pattern.h"
#include "scatter/record.h"
#include "terrain/heightfield.h"

enum { MAX_GROUPS = MAX_LAYERS + MAX_ALL_TREE_ENTRIES };

#define LARGEST_WIDTH 1.2f /* of an instance, over its prototype's, unless `size` says */

/* What a prototype takes up, at a scale of 1. */
typedef struct footprint {
    float radius, half_length; /* where it meets the ground: a disc, drawn out along X */
    float root; /* how deep it goes on under the ground, and so how far it may be lifted */
    box3 bounds;
} footprint;

/* How things of one kind take their places. */
typedef struct scatter_rules {
    float sites_per_density; /* on a square metre, at a density of 1 */
    float deepest_sinking;   /* the share of its height that may lie under the ground */
    bool is_obstacle;        /* nothing else stands in it */
    bool goes_first;         /* it is placed first, and its groups are rivals at any size */
    bool follows_contour;    /* on a slope, it lies across the fall line */
    bool keeps_shape;        /* its height and width are scaled alike */
} scatter_rules;

/* Things that share one set of sites, such as a layer or all the variants of a tree. */
typedef struct scatter_group {
    uint32_t kind; /* the caller's number for its rules, which also seeds its sites */
    scatter_rules rules;
    const patch_drifts *drifts;
    footprint footprint;
    float spacing; /* the least distance between two obstacles' sites */
    uint32_t variants;
    forest_role role; /* if it has one, the forest gives its sites */

    /* Set by scatter_run. */
    random_key key;
    noise noise;
    drift_gate gate;
    float steepest;              /* the steepest ground that it stands on, as rise over run */
    double rate;                 /* sites on a square metre, before the masks */
    struct obstacles *obstacles; /* NULL unless it is an obstacle with sites of its own */
    float room;                  /* the share of its density that an obstacle found room for */
    float crowding;              /* 0..1: how near an obstacle's rate is to all that could fit */
    uint64_t suited, steep; /* its sites in the tile that the slope allowed, and that it did not */
} scatter_group;

/* A place that a group may use, measured from the tile's centre. */
typedef struct site {
    vec2 at;
    uint32_t rank;    /* thinning keeps the lowest */
    uint32_t seed;    /* chooses its variant, turn and size */
    float yaw, scale; /* for those that a row turns, or a forest turns and sizes */
} site;

/* A set's instances in one square of the tile. */
typedef struct scatter_chunk {
    uint32_t *ranks; /* of the records, only while the scatter is made */
    uint32_t count, steep;
    scatter_record *records;
    box3 bounds;
} scatter_chunk;

#define EVERY_RANK ((uint64_t)UINT32_MAX + 1)

/* The instances of one prototype. */
typedef struct scatter_set {

    const scatter_group *group;
    uint32_t variant;
    scatter_chunk *chunks;  /* by x, then z */
    uint64_t wanted, count; /* before and after thinning */
    uint64_t rank_limit;
} scatter_set;

typedef struct scatter {
    const terrain *terrain;
    const pattern *pattern;
    const struct forest *forest; /* or NULL */
    /* Where anything may stand. If it has no values, only its extent counts. */
    const ground_image *mask;
    const heightfield *grounds[2]; /* instances stand on the lower; the second may be NULL */
    float chunk_size;
    uint32_t tile_limit, chunk_limit; /* on the instances of the thinned sets */
    scatter_group *groups;
    scatter_set *sets;
    uint32_t group_count, set_count, thinned_sets; /* the thinned sets come first */

    struct obstacles *trunks; /* of the forest, whatever their groups */
    uint32_t chunks_across;
    uint64_t instance_count; /* of all the sets */
    arena *memories;         /* one for each worker, which hold the records */
    uint32_t worker_count;
} scatter;

/* Sites that a square metre inside a drift has. */
double scatter_rate(const scatter_rules *rules, const patch_drifts *drifts);

uint32_t scatter_chunks_across(float size, float chunk_size);

/* Fills in the sets' chunks. Free the scatter whether or not it succeeds. */
bool scatter_run(scatter *s, uint32_t threads, arena *memory, midori_error *error);
void scatter_free(scatter *s);

static inline float group_largest_width(const scatter_group *group)
{
    const patch_habitat *h = &group->drifts->habitat;
    return h->has_size ? h->size[1] : LARGEST_WIDTH;
}

/* From an obstacle's site to the farthest point that it claims. */
static inline float group_reach(const scatter_group *group)
{
    return max_f((group->footprint.radius + group->footprint.half_length) *
                     group_largest_width(group),
                 group->spacing);
}

static inline uint32_t scatter_chunk_count(const scatter *s)
{
    return s->chunks_across * s->chunks_across;
}

/* ---- sites.c ---- */

/* Appends the group's sites in a rectangle of the tile, as far as masks, cracks and slopes allow.
 * Returns how many within the tile were too steep. */
uint32_t sites_find(writer *sites, const scatter *s, const scatter_group *group, world_rect within);

/* Some records, as an array for each member. */
typedef struct record_batch {
    tile_points at;
    float y[BATCH_POINTS], yaw[BATCH_POINTS], height[BATCH_POINTS], width[BATCH_POINTS],
        phase[BATCH_POINTS], color_variation[BATCH_POINTS];
    vec2 tilt[BATCH_POINTS];
} record_batch;

/* All of the sites' records but their `y` and their tilt. */
void records_of_sites(record_batch *out, const scatter *s, const scatter_group *group,
                      const site *sites, uint32_t count);

/* ---- standing.c ---- */

/* Sets those two. One does not stand if a hollow or a ledge would sink it too far. */
void records_stand(record_batch *b, bool stands[BATCH_POINTS], const scatter *s,
                   const scatter_group *group);

/* ---- obstacles.c ---- */

/* Places every obstacle in and about the tile. */
bool obstacles_place(scatter *s, arena *memory, midori_error *error);

/* ---- obstacle_grid.c ---- */

/* Appends those of a group that may lie in a rectangle of the tile. */
void obstacles_find(writer *sites, const scatter *s, const scatter_group *group, world_rect within);

/* 1 at the foot of any that is placed so far, and 0 well away. */
float obstacles_shelter(const scatter *s, vec2 at);

/* Drops the sites of a group that lie in an obstacle, and returns how many are left. */
uint32_t obstacles_clear(const scatter *s, const scatter_group *own, site *sites, uint32_t count);

/* ---- thin.c ---- */

/* Sets each set's `wanted` and `rank_limit`. */
void scatter_thin(scatter *s);
