/* A segment of stem goes to the cube that holds its middle, and an organ to the one that holds its
 * root. A buried segment goes to none. The grid is centred on the bounds, so a plant no larger than
 * a cube has just one cell. */
#include "mesh/lod/cells.h"

#include "base/error.h"
#include "plant/support.h"

#define NO_CUBE UINT32_MAX

enum { MAX_GRID_CUBES = 1 << 22 };

typedef struct grid {
    vec3 origin, last; /* the latter is the last cube's index along each axis */
    float per_metre;
    uint32_t row, layer, count; /* of cubes */
    uint32_t *cells;            /* each cube's, from 1; 0 if it is empty */
} grid;

static uint32_t cube_of(const grid *g, vec3 position)
{
    vec3 at = v3_scale(v3_sub(position, g->origin), g->per_metre);
    return (uint32_t)clamp_f(at.x, 0.0f, g->last.x) +
           g->row * (uint32_t)clamp_f(at.z, 0.0f, g->last.z) +
           g->layer * (uint32_t)clamp_f(at.y, 0.0f, g->last.y);
}

static float last_index(float length)
{
    return (float)max_i(ceil_i(min_f(length, MAX_GRID_CUBES) - 1e-3f) - 1, 0);
}

/* False if there would be too many cubes. */
static bool lay_grid(grid *g, box3 bounds, float side)
{
    g->per_metre = side > 0.0f ? 1.0f / side : 0.0f;
    vec3 size = v3_scale(box3_size(bounds), g->per_metre);
    g->last = v3(last_index(size.x), last_index(size.y), last_index(size.z));
    vec3 counts = v3_add(g->last, v3(1.0f, 1.0f, 1.0f));
    if (counts.x * counts.y * counts.z > MAX_GRID_CUBES) return false;
    g->origin = v3_step(box3_center(bounds), counts, -0.5f * side);
    g->origin.y = bounds.min.y; /* a plant is thickest at its foot, so the cubes there are whole */
    g->row = (uint32_t)counts.x;
    g->layer = g->row * (uint32_t)counts.z;
    g->count = g->layer * (uint32_t)counts.y;
    return true;
}

/* Writes each segment's cube, by its first node, and then each organ's. Returns how many cubes hold
 * something, and numbers them. */
static uint32_t find_cubes(uint32_t *cubes, const grid *g, const plant *p)
{
    const host_contact *contacts = p->support->nodes;
    for (const plant_stem *s = p->stems; s < p->stems + p->stem_count; s++) {
        for (uint32_t i = s->first_node; i + 1 < s->first_node + s->node_count; i++) {
            cubes[i] = NO_CUBE;
            if (contacts[i].is_buried && contacts[i + 1].is_buried) continue;
            cubes[i] = cube_of(g, v3_lerp(p->nodes[i].position, p->nodes[i + 1].position, 0.5f));
            g->cells[cubes[i]] = 1;
        }
    }
    for (uint32_t i = 0; i < p->organ_count; i++)
        g->cells[cubes[p->node_count + i] = cube_of(g, p->organs[i].position)] = 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < g->count; i++) g->cells[i] = g->cells[i] ? ++count : 0;
    return count;
}

/* Called once to count, and again to fill in. */
static void fill_cells(plant_cell *cells, const grid *g, const uint32_t *cubes, const plant *p)
{
    const host_contact *ends = p->support->nodes + 1; /* of each segment */
    for (uint32_t stem = 0; stem < p->stem_count; stem++) {
        uint32_t node = p->stems[stem].first_node, last = node + p->stems[stem].node_count - 1;
        while (node < last) {
            stem_run run = {stem, node, 1, ends[node].hangs};
            const uint32_t cube = cubes[node];
            for (; node < last && cubes[node] == cube && ends[node].hangs == run.hangs; node++)
                run.node_count++;
            if (cube == NO_CUBE) continue;
            plant_cell *c = &cells[g->cells[cube] - 1];
            if (c->runs) c->runs[c->run_count] = run;
            c->run_count++;
            c->segment_count += run.node_count - 1;
        }
    }
    for (uint32_t i = 0; i < p->organ_count; i++) {
        plant_cell *c = &cells[g->cells[cubes[p->node_count + i]] - 1];
        if (c->organs) c->organs[c->organ_count] = i;
        c->organ_count++;
    }
}

static plant_cell *refuse(const arena *memory, midori_error *error)
{
    (void)(memory->failed
               ? fail_out_of_memory(error)
               : FAIL(error, MIDORI_ERROR_INVALID, "cell",
                      "is too small for this host: there may be at most %d cells", MAX_CELLS));
    return NULL;
}

plant_cell *cut_into_cells(uint32_t *count, const plant *p, box3 bounds, float side, arena *memory,
                           midori_error *error)
{
    grid g;
    if (!lay_grid(&g, bounds, side)) return refuse(memory, error);
    g.cells = ARENA_ZERO(memory, uint32_t, g.count);
    uint32_t *cubes = ARENA_NEW(memory, uint32_t, (size_t)p->node_count + p->organ_count);
    if (!g.cells || !cubes) return refuse(memory, error);
    *count = find_cubes(cubes, &g, p);
    plant_cell *cells = *count <= MAX_CELLS ? ARENA_ZERO(memory, plant_cell, *count) : NULL;
    if (!cells) return refuse(memory, error);

    fill_cells(cells, &g, cubes, p);
    float thickest = 0.0f;
    for (uint32_t i = 0; i < p->stem_count; i++)
        thickest = max_f(thickest, plant_foot(p, i)->radius);
    for (plant_cell *c = cells; c < cells + *count; c++) {
        *c = (plant_cell){.runs = ARENA_NEW(memory, stem_run, c->run_count),
                          .organs = ARENA_NEW(memory, uint32_t, c->organ_count),
                          .thickest = thickest};
    }
    if (memory->failed) return refuse(memory, error);
    fill_cells(cells, &g, cubes, p);
    return cells;
}

box3 bounds_on_host(const plant *p)
{
    box3 stems = BOX3_EMPTY, host = p->support->host->bounds;
    for (uint32_t i = 0; i < p->node_count; i++) stems = box3_add(stems, p->nodes[i].position);
    return (box3){v3_min(v3_max(stems.min, host.min), host.max),
                  v3_max(v3_min(stems.max, host.max), host.min)};
}
