/* The light in a simulated crown. Leaves make the cells of a grid opaque, and light is swept
 * through it from the zenith, from four ways at 45 degrees, and from four ways at the horizon. */
#include "growers/simulated/simulated.h"

#define CELL 1.7f    /* internodes */
#define OPACITY 0.3f /* of one leafy node in a cell */
#define ZENITH 0.14f /* the share of the light from each way */
#define SLANTING 0.115f
#define LEVEL 0.1f
#define UPWARD 0.3f

enum { MAX_CELLS_A_SIDE = 72 };

static uint32_t cell_of(const light_grid *g, vec3 place)
{
    const vec3 at = v3_scale(v3_sub(place, g->origin), g->per_cell);
    const uint32_t x = (uint32_t)clamp_f(at.x, 1.0f, (float)g->width - 2.0f);
    const uint32_t y = (uint32_t)clamp_f(at.y, 1.0f, (float)g->height - 2.0f);
    const uint32_t z = (uint32_t)clamp_f(at.z, 1.0f, (float)g->depth - 2.0f);
    return (y * g->depth + z) * g->width + x;
}

/* It has a border of empty cells. */
static light_grid fit_grid(const life *l)
{
    box3 bounds = BOX3_EMPTY;
    for (uint32_t i = 0; i < l->count; i++) bounds = box3_add(bounds, l->nodes[i].position);
    const vec3 size = box3_size(bounds);
    const float cell =
        max_f(CELL * l->now.internode, max_f(size.x, max_f(size.y, size.z)) / MAX_CELLS_A_SIDE);
    light_grid g = {.origin = v3_step(bounds.min, v3(1.0f, 1.0f, 1.0f), -1.5f * cell),
                    .per_cell = 1.0f / cell};
    g.width = (uint32_t)(size.x * g.per_cell) + 4;
    g.height = (uint32_t)(size.y * g.per_cell) + 4;
    g.depth = (uint32_t)(size.z * g.per_cell) + 4;
    return g;
}

/* Carries light through `count` cells. A cell's own leaves get the mean of what enters and what
 * leaves it. */
static void pass_on(float *restrict light, float *restrict leaving, const float *restrict entering,
                    const float *restrict clear, size_t count, float share)
{
    for (size_t i = 0; i < count; i++) {
        leaving[i] = entering[i] * clear[i];
        light[i] += 0.5f * share * (entering[i] + leaving[i]);
    }
}

/* `beams` has room for two layers, each with a row to spare at either end. */
static void sweep_down(const light_grid *g, const float *clear, float *beams, int32_t shift,
                       float share)
{
    const size_t layer = (size_t)g->width * g->depth, padded = layer + 2 * (size_t)g->width;
    for (size_t i = 0; i < 2 * padded; i++) beams[i] = 1.0f;
    for (size_t y = g->height; y-- > 0;) {
        float *leaving = beams + (y % 2) * padded + g->width;
        pass_on(g->light + y * layer, leaving, beams + (1 - y % 2) * padded + g->width + shift,
                clear + y * layer, layer, share);
        /* What leaves the grid at one side must not come in at the other. */
        for (size_t row = 0; row < layer; row += g->width)
            leaving[row] = leaving[row + g->width - 1] = 1.0f;
    }
}

static void sweep_level(const light_grid *g, const float *clear, float *beams)
{
    const size_t width = g->width, rows = (size_t)g->depth * g->height;
    for (size_t row = 0; row < rows; row++) {
        float east = 1.0f, west = 1.0f;
        for (size_t near = row * width, far = near + width - 1, end = near + width; near < end;
             near++, far--) {
            g->light[near] += LEVEL * east;
            g->light[far] += LEVEL * west;
            east *= clear[near];
            west *= clear[far];
        }
    }
    for (size_t y = 0; y < g->height; y++) {
        for (size_t way = 0; way < 2; way++) {
            for (size_t x = 0; x < width; x++) beams[x] = 1.0f;
            for (size_t z = 0; z < g->depth; z++) {
                const size_t at = (y * g->depth + (way ? g->depth - 1 - z : z)) * width;
                pass_on(g->light + at, beams + (1 - z % 2) * width, beams + (z % 2) * width,
                        clear + at, width, LEVEL);
            }
        }
    }
}

static void measure_wood(life *l)
{
    for (uint32_t i = 0; i < l->count; i++) l->loads[i] = (load){.nodes = 1};
    for (uint32_t i = l->count; i-- > l->trunks;) {
        load *parent = &l->loads[l->nodes[i].parent];
        parent->nodes += l->loads[i].nodes;
        parent->length = max_u(parent->length, l->loads[i].length + 1);
    }
    l->tips = 0;
    for (uint32_t i = 0; i < l->count; i++) l->tips += !l->loads[i].length;
}

bool gather_light(life *l)
{
    measure_wood(l);
    light_grid *g = &l->grid;
    *g = fit_grid(l);
    const size_t layer = (size_t)g->width * g->depth, cells = layer * g->height;
    g->light = ARENA_ZERO(l->memory, float, cells);
    float *clear = ARENA_ZERO(l->memory, float, cells);
    float *beams = ARENA_NEW(l->memory, float, 2 * (layer + 2 * (size_t)g->width));
    uint32_t *cell = ARENA_NEW(l->memory, uint32_t, l->count);
    if (l->memory->failed) return false;

    for (uint32_t i = 0; i < l->count; i++) {
        cell[i] = cell_of(g, l->nodes[i].position);
        if (l->loads[i].length < LEAFY_NODES) clear[cell[i]] += OPACITY;
    }
    for (size_t i = 0; i < cells; i++) clear[i] = 1.0f / (1.0f + clear[i]);
    const int32_t row = (int32_t)g->width, shifts[] = {0, 1, -1, row, -row};
    for (size_t i = 0; i < COUNT_OF(shifts); i++)
        sweep_down(g, clear, beams, shifts[i], i ? SLANTING : ZENITH);
    sweep_level(g, clear, beams);

    for (uint32_t i = l->count; i-- > 0;) {
        load *own = &l->loads[i];
        own->light = g->light[cell[i]] * outlook_at(l, l->nodes[i].position).light;
        if (own->length < LEAFY_NODES) own->income += own->light;
        if (i >= l->trunks) l->loads[l->nodes[i].parent].income += own->income;
    }
    return true;
}

vec3 light_gradient(const light_grid *g, vec3 place)
{
    const float *at = g->light + cell_of(g, place);
    const ptrdiff_t row = g->width, layer = row * g->depth;
    /* There is always more above, which would make a broom of every crown. */
    return v3(at[1] - at[-1], UPWARD * max_f(at[layer] - at[-layer], 0.0f), at[row] - at[-row]);
}
