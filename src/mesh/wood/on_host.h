/* The stems of one cell of a plant on a host. The grower found room for each segment as it is, so
 * no ring may move. straighten.c skips rings, and on_host.c fits the rest to a budget. */
#pragma once

#include "mesh/wood/wood.h"

/* What decides a run's cost. */
typedef struct run_summary {
    float radius;      /* at its foot */
    float girth;       /* its sides, over those of the plant's thickest stem */
    uint32_t segments; /* that are left */
    bool hangs, has_tip, is_root;
} run_summary;

typedef struct straight_runs {
    const plant *plant;
    const plant_cell *cell;
    float slack;
    uint8_t *skips; /* for each node of each run in turn: it has no ring */
    run_summary *summaries;
} straight_runs;

#define MOST_NEAR_SLACK 2.0f

/* A `slack` of 0 keeps every ring, and 1 skips as many as go unnoticed from a metre away. Up to
 * MOST_NEAR_SLACK, only stems that hang stray farther, which shows sooner. More is for far levels.
 * False if memory runs out. */
bool wood_straighten(straight_runs *out, const plant *p, const plant_cell *cell, float slack,
                     arena *memory);

/* What all of the runs cost if the plant's thickest stem has this many sides; 0 is for ribbons. */
uint64_t wood_triangles_on_host(const straight_runs *runs, float sides);

/* False if memory runs out. */
bool wood_fit_to_host(wood_level *w, const straight_runs *runs, uint32_t triangles, arena *memory);
