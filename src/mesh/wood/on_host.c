/* Fits the stems of one cell to a budget. In this order, until they fit:
 *
 * 1. Tubes lose sides, down to ribbons that lie on the host.
 * 2. More rings are skipped.
 * 3. The thinnest stems are left out. */
#include "mesh/wood/on_host.h"

#define MAX_FACETED_SIDES 4.0f
#define FAR_SLACK 6.0f

enum { SEARCH_STEPS = 12 };

static const float side_steps[] = {8.0f, 6.5f, 5.0f, 4.0f, 3.0f, 0.0f};

typedef struct fitting {
    straight_runs runs;
    float sides;      /* of the plant's thickest stem; thinner ones have fewer */
    float min_radius; /* thinner runs are left out */
    /* Runs that are thinner than this share the spare triangles, first come first served. */
    float sure_radius;
    uint64_t spare;
} fitting;

/* 0 for a run that is left out. */
static uint32_t sides_of(const fitting *f, const run_summary *r)
{
    float most = f->runs.plant->support->faceted ? min_f(f->sides, MAX_FACETED_SIDES) : f->sides;
    uint32_t sides = (uint32_t)(most * r->girth + 0.5f);
    /* What hangs is seen from every side, so it cannot be a ribbon. */
    sides = sides >= 3 ? sides : r->hangs ? 3 : RIBBON_SIDES;
    return r->radius < f->min_radius ? 0 : sides;
}

static uint32_t lid_triangles(const run_summary *r, uint32_t sides)
{
    return r->is_root && sides > RIBBON_SIDES ? sides : 0;
}

static uint64_t run_triangles(const run_summary *r, uint32_t sides)
{
    return (2ull * r->segments - r->has_tip) * sides + lid_triangles(r, sides);
}

static uint64_t triangles_of(const fitting *f)
{
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < f->runs.cell->run_count; i++)
        triangles += run_triangles(&f->runs.summaries[i], sides_of(f, &f->runs.summaries[i]));
    return triangles;
}

uint64_t wood_triangles_on_host(const straight_runs *runs, float sides)
{
    return triangles_of(&(fitting){.runs = *runs, .sides = sides});
}

/* Searches for the least radius at which the runs fit. What is then left goes to those that were
 * only just too thin. */
static void drop_thin_runs(fitting *f, uint32_t triangles)
{
    float low = 0.0f, high = 1.01f * f->runs.cell->thickest;
    for (int i = 0; i < SEARCH_STEPS; i++) {
        f->min_radius = 0.5f * (low + high);
        *(triangles_of(f) > triangles ? &low : &high) = f->min_radius;
    }
    f->min_radius = f->sure_radius = high;
    f->spare = triangles - triangles_of(f);
    f->min_radius = low;
}

/* How many of a run's segments are drawn, from its foot. */
static uint32_t afford_segments(fitting *f, const run_summary *r, uint32_t sides)
{
    if (!sides) return 0;
    if (r->radius >= f->sure_radius) return r->segments;
    const uint64_t whole = run_triangles(r, sides), lid = lid_triangles(r, sides);
    if (whole <= f->spare) {
        f->spare -= whole;
        return r->segments;
    }
    const uint32_t segments = (uint32_t)((f->spare - min_u64(lid, f->spare)) / (2ull * sides));
    if (segments) f->spare -= 2ull * segments * sides + lid;
    return segments;
}

/* Writes the rings of one run, and returns how many there are. */
static uint32_t keep_run(wood_level *w, fitting *f, uint32_t run, const uint8_t *skips)
{
    const plant *p = w->plant;
    const run_summary *summary = &f->runs.summaries[run];
    const uint32_t sides = sides_of(f, summary), segments = afford_segments(f, summary, sides);
    if (!segments) return 0;
    ring *rings = w->rings + w->first_rings[run];
    uint32_t *nodes = w->nodes + w->first_rings[run];
    for (uint32_t node = w->cell->runs[run].first_node, count = 0; count <= segments; node++) {
        nodes[count] = node;
        count += !*skips++;
    }
    for (uint32_t i = 0; i <= segments; i++) {
        const plant_node *n = &p->nodes[nodes[i]];
        rings[i] = (ring){
            .position = n->position, .radius = n->radius, .distance = n->distance, .sides = sides};
    }
    if (summary->has_tip && segments == summary->segments) rings[segments].sides = 0;
    const uint32_t lid = lid_triangles(summary, sides), last = rings[segments].sides;
    w->size.vertices +=
        (uint64_t)segments * wood_ring_vertices(p, sides) + wood_ring_vertices(p, last) + (lid > 0);
    w->size.triangles += (2ull * segments - 1) * sides + last + lid;
    return segments + 1;
}

bool wood_fit_to_host(wood_level *w, const straight_runs *runs, uint32_t triangles, arena *memory)
{
    const plant_cell *cell = runs->cell;
    fitting f = {.runs = *runs};
    while (triangles_of(&f) > triangles && f.runs.slack < FAR_SLACK) {
        if (!wood_straighten(&f.runs, runs->plant, cell,
                             max_f(2.0f * f.runs.slack, MOST_NEAR_SLACK), memory))
            return false;
    }
    if (triangles_of(&f) > triangles) {
        drop_thin_runs(&f, triangles);
    } else {
        const float *sides = side_steps;
        for (f.sides = *sides; triangles_of(&f) > triangles;) f.sides = *++sides;
    }
    size_t most = cell->run_count;
    for (uint32_t i = 0; i < cell->run_count; i++) most += f.runs.summaries[i].segments;
    most = min_u64(most, 2ull * triangles);
    *w = (wood_level){.plant = runs->plant,
                      .cell = cell,
                      .rings = ARENA_NEW(memory, ring, most),
                      .nodes = ARENA_NEW(memory, uint32_t, most),
                      .first_rings = ARENA_NEW(memory, uint32_t, cell->run_count + 1)};
    if (memory->failed) return false;
    w->first_rings[0] = 0;
    const uint8_t *skips = f.runs.skips;
    for (uint32_t i = 0; i < cell->run_count; skips += cell->runs[i++].node_count)
        w->first_rings[i + 1] = w->first_rings[i] + keep_run(w, &f, i, skips);
    assert(w->size.triangles <= triangles);
    return true;
}
