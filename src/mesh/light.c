#include "mesh/light.h"

#define OPEN_SKY 0.66f    /* the sky that a leaf on the crown's surface sees */
#define SHADE_DEPTH 1.25f /* at ao_strength = 1 */
#define DARKEST_SHADE 0.18f
#define CLUMP_SHADE 0.25f /* under a clump */
#define HEART_SHADE 0.7f  /* and inside it */
#define CLUMP_HEART 0.35f /* of its radius: a clump is lit as if from this far below its middle */

enum { CELL_COUNT = LIGHT_CELLS * LIGHT_CELLS * LIGHT_CELLS };

static const int32_t strides[3] = {1, LIGHT_CELLS *LIGHT_CELLS, LIGHT_CELLS};

ALWAYS_INLINE vec3 grid_position(const light *l, vec3 position, float shift)
{
    vec3 at = v3_mul(v3_sub(position, l->grid_origin), l->cells_per_metre);
    const float last = LIGHT_CELLS - 1.001f;
    return v3(block_clamp(at.x + shift, 0.0f, last + 1.0f + 2.0f * shift),
              block_clamp(at.y + shift, 0.0f, last + 1.0f + 2.0f * shift),
              block_clamp(at.z + shift, 0.0f, last + 1.0f + 2.0f * shift));
}

ALWAYS_INLINE int32_t cell_of(vec3 at)
{
    return (int32_t)at.x * strides[0] + (int32_t)at.y * strides[1] + (int32_t)at.z * strides[2];
}

/* Adds the sky that each cell sees both ways along one axis. */
ALWAYS_INLINE void sweep(float *restrict sky, const float *restrict areas, int axis, float per_area,
                         float toward_low, float toward_high)
{
    const int32_t along = strides[axis], across = strides[axis == 0 ? 2 : 0],
                  outer = strides[axis == 1 ? 2 : 1];
    /* The area before each cell's middle, and in its whole row. */
    float lows[CELL_COUNT], totals[CELL_COUNT];
    for (int32_t j = 0; j < LIGHT_CELLS; j++) {
        float total[LIGHT_CELLS] = {0};
        for (int32_t k = 0; k < LIGHT_CELLS; k++) {
            for (int32_t i = 0; i < LIGHT_CELLS; i++) {
                const int32_t cell = j * outer + k * along + i * across;
                lows[cell] = total[i] + 0.5f * areas[cell];
                total[i] += areas[cell];
            }
        }
        for (int32_t k = 0; k < LIGHT_CELLS; k++) {
            for (int32_t i = 0; i < LIGHT_CELLS; i++)
                totals[j * outer + k * along + i * across] = total[i];
        }
    }
    for (int32_t cell = 0; cell < CELL_COUNT; cell++) {
        const float low = lows[cell] * per_area, high = totals[cell] * per_area - low;
        /* Slower than Beer's law, as light finds gaps and passes through leaves. */
        sky[cell] += toward_low / (1.0f + low + 0.3f * low * low) +
                     toward_high / (1.0f + high + 0.3f * high * high);
    }
}

WIDE_KERNEL static void shade_grid(light *restrict l, const float *restrict areas)
{
    vec3 per = l->cells_per_metre;
    memset(l->shade, 0, sizeof l->shade);
    /* A leaf turned any way shows half its area on average. */
    sweep(l->shade, areas, 0, 0.5f * per.y * per.z, 0.17f, 0.17f);
    sweep(l->shade, areas, 1, 0.5f * per.x * per.z, 0.1f, 0.28f);
    sweep(l->shade, areas, 2, 0.5f * per.x * per.y, 0.17f, 0.17f);
    float depth = SHADE_DEPTH * l->canopy->ao_strength;
    for (int i = 0; i < CELL_COUNT; i++) {
        l->shade[i] = block_clamp(1.0f - depth * saturate(1.0f - l->shade[i] / OPEN_SKY),
                                  DARKEST_SHADE, 1.0f);
    }
}

vec3 light_tint(const canopy_recipe *canopy, random_key key)
{
    rng d = {key};
    float value = 1.0f - saturate(canopy->tint_variation) * rng_unit(&d);
    float warmth = rng_signed(&d, saturate(canopy->hue_variation));
    /* Vertex colour can only darken, so a hue is shifted by taking away its opposite. */
    return v3_scale(v3(1.0f / (1.0f - min_f(1.6f * warmth, 0.0f)), 1.0f - 0.3f * fabsf(warmth),
                       1.0f / (1.0f + max_f(1.6f * warmth, 0.0f))),
                    value);
}

typedef struct clump_moments {
    f32x4 sum, squares; /* of x, y, z, 1 */
} clump_moments;

/* Adds at most a block of organs to their cells' areas and their clumps' moments. */
static void add_organs(float *areas, clump_moments *moments, const plant_organ *organs,
                       uint32_t count, const plant *p, const kit *k, const light *l)
{
    block_floats middles[3], own_areas;
    uint32_t clumps[BLOCK_ITEMS];
    int32_t cells[BLOCK_ITEMS];
    for (uint32_t i = 0; i < count; i++) {
        const plant_organ *o = &organs[i];
        float layers = k->design.prototypes[o->prototype].geometry.form == FORM_CROSS ? 2.0f : 1.0f;
        own_areas[i] = layers * square(o->size) *
                       k->cards[k->card_sets[o->prototype].levels[0].first_card].sprig.area;
        block_set(middles, i, v3_step(o->position, o->axis, 0.5f * o->size));
        clumps[i] = p->stems[o->stem].clump;
    }
    for (uint32_t i = 0; i < count; i++)
        cells[i] = cell_of(grid_position(l, block_get(middles, i), 0.0f));
    for (uint32_t i = 0; i < count; i++) {
        const f32x4 point = {middles[0][i], middles[1][i], middles[2][i], 1.0f};
        clump_moments *m = &moments[clumps[i]];
        areas[cells[i]] += own_areas[i];
        m->sum += point;
        m->squares += point * point;
    }
}

bool light_plant(light *l, const plant *p, const kit *k, box3 bounds, arena *memory)
{
    l->canopy = &k->design.canopy;
    l->clumps = ARENA_NEW(memory, clump, p->clump_count);
    float *areas = ARENA_ZERO(memory, float, CELL_COUNT);
    clump_moments *moments = ARENA_ZERO(memory, clump_moments, p->clump_count);
    if (!l->clumps || !areas || !moments) return false;

    vec3 size = v3_max(box3_size(bounds), v3(1e-4f, 1e-4f, 1e-4f));
    l->center = box3_center(bounds);
    l->inverse_extent = v3(2.0f / size.x, 2.0f / size.y, 2.0f / size.z);
    l->grid_origin = bounds.min;
    l->cells_per_metre = v3_scale(l->inverse_extent, 0.5f * LIGHT_CELLS);

    for (uint32_t first = 0; first < p->organ_count; first += BLOCK_ITEMS)
        add_organs(areas, moments, p->organs + first, min_u(p->organ_count - first, BLOCK_ITEMS), p,
                   k, l);
    shade_grid(l, areas);

    for (uint32_t i = 0; i < p->clump_count; i++) {
        float count = max_f(moments[i].sum[3], 1.0f);
        f32x4 mean = moments[i].sum / count, variance = moments[i].squares / count - mean * mean;
        float radius =
            sqrtf(max_f(variance[0] + variance[1] + variance[2], square(0.02f * size.y)));
        l->clumps[i] = (clump){v3(mean[0], mean[1] - CLUMP_HEART * radius, mean[2]), radius,
                               light_tint(l->canopy, key_for(p->stems[0].key, i))};
    }
    return true;
}

float light_shade_at(const light *l, vec3 position)
{
    vec3 at = grid_position(l, position, -0.5f);
    const float *s = l->shade + cell_of(at), *above = s + strides[1];
    f32x4 low = {s[0], s[1], s[strides[2]], s[strides[2] + 1]};
    f32x4 high = {above[0], above[1], above[strides[2]], above[strides[2] + 1]};
    f32x4 mid = f4_lerp(low, high, at.y - (float)(int32_t)at.y);
    float x = at.x - (float)(int32_t)at.x;
    return lerp(lerp(mid[0], mid[1], x), lerp(mid[2], mid[3], x), at.z - (float)(int32_t)at.z);
}

WIDE_KERNEL static void shade_block(float *restrict shades, const light *restrict l,
                                    const block_floats *restrict positions,
                                    const clump_block *restrict clumps, size_t count)
{
    const size_t lanes = block_lanes(count);
    int32_t cells[BLOCK_ITEMS];
    block_floats shares[3], corners[8];
    for (size_t i = 0; i < lanes; i++) {
        const vec3 at = grid_position(l, block_get(positions, i), -0.5f);
        cells[i] = cell_of(at);
        block_set(shares, i,
                  v3_sub(at, v3((float)(int32_t)at.x, (float)(int32_t)at.y, (float)(int32_t)at.z)));
    }
    for (size_t i = 0; i < lanes; i++) {
        for (int32_t n = 0; n < 8; n++)
            corners[n][i] = l->shade[cells[i] + cell_of(v3(n & 1, n >> 2, n >> 1 & 1))];
    }
    const float strength = saturate(l->canopy->ao_strength);
    for (size_t i = 0; i < lanes; i++) {
        const vec3 t = block_get(shares, i);
        float mid[4];
        for (size_t n = 0; n < 4; n++) mid[n] = lerp(corners[n][i], corners[4 + n][i], t.y);
        const float open = lerp(lerp(mid[0], mid[1], t.x), lerp(mid[2], mid[3], t.x), t.z);
        const clump own = clump_block_get(clumps, i);
        const vec3 out = v3_scale(v3_sub(block_get(positions, i), own.center), 1.0f / own.radius);
        const float under = saturate(0.75f - out.y),
                    inside = saturate(1.2f - 0.7f * v3_dot(out, out));
        shades[i] = open * (1.0f - strength * (CLUMP_SHADE * under + HEART_SHADE * inside));
    }
}

void light_shade_block(block_floats shades, const light *l, const block_floats *positions,
                       const clump_block *clumps, size_t count)
{
    shade_block(shades, l, positions, clumps, count);
}
