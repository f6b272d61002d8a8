/* Pivot Painter 2.0's layout. uv[1] points at an element: one texel in a pair of textures that hold
 * its pivot, its parent and its direction. Stems are folded into three levels of elements, and each
 * card of every level of detail is a fourth, so one pair of textures serves them all. */
#include "mesh/wind/encoders.h"

#define CENTIMETRES 100.0f
#define LONGEST_EXTENT 2048.0f /* centimetres, at an alpha of 1 */
#define LARGEST_HALF 65504.0f

enum {
    MAX_ELEMENTS = 30000,
    INDEX_BITS = 1024, /* added to an index, so that its half float is not denormal */
    STEM_LEVELS = 3
};

typedef struct pivot_table {
    midori_pivots *pivots; /* the asset's */
    uint16_t *positions;
    uint8_t *x_vectors;
    uint32_t *of_stem;   /* each stem's element */
    bool cards_have_own; /* otherwise there are too many, and each moves with its twig */
} pivot_table;

/* Rounded to the nearest; what would be denormal becomes zero. */
static uint16_t half_of(float value)
{
    value = clamp_f(value, -LARGEST_HALF, LARGEST_HALF);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t rebias = (127u - 15u) << 23, least = rebias + (1u << 23);
    uint32_t size = bits & 0x7FFFFFFFu;
    return size < least ? 0 : (uint16_t)((bits >> 16 & 0x8000u) | (size - rebias + 0x1000u) >> 13);
}

static vec2 texel_of(const midori_pivots *pivots, uint32_t element)
{
    uint32_t column = element % pivots->width, row = element / pivots->width;
    return (vec2){((float)column + 0.5f) / (float)pivots->width,
                  ((float)row + 0.5f) / (float)pivots->height};
}

/* Unreal's Z is up. */
static void store(const pivot_table *t, size_t element, uint32_t parent, vec3 pivot, vec3 reach)
{
    assert(element < (size_t)t->pivots->width * t->pivots->height);
    vec3 at = v3_scale(pivot, CENTIMETRES), way = v3_unit_or(reach, VEC3_UP);
    const uint16_t position[] = {half_of(at.x), half_of(at.z), half_of(at.y),
                                 (uint16_t)(parent + INDEX_BITS)};
    const float vector[] = {0.5f + 0.5f * way.x, 0.5f + 0.5f * way.z, 0.5f + 0.5f * way.y,
                            CENTIMETRES * v3_length(reach) / LONGEST_EXTENT};
    for (size_t i = 0; i < 4; i++) {
        t->positions[4 * element + i] = position[i];
        t->x_vectors[4 * element + i] = (uint8_t)round_i(255.0f * saturate(vector[i]));
    }
}

/* A fork stays in its parent's element, as does dead wood, and any stem past `levels`. Returns the
 * count. */
static uint32_t number_stems(uint32_t *of_stem, uint8_t *depths, const plant *p, uint32_t levels)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        uint32_t parent = p->stems[i].parent;
        bool is_root = parent == NO_STEM;
        bool is_dead = p->stems[i].has_died && p->stems[i].dead_from <= p->stems[i].attachment;
        bool is_own = is_root ? count < MAX_ELEMENTS || levels > 1
                              : !is_dead && p->stems[i].level > p->stems[parent].level &&
                                    depths[parent] + 1u < levels;
        depths[i] = is_root ? 0 : (uint8_t)(depths[parent] + is_own);
        of_stem[i] = is_own ? count++ : is_root ? 0 : of_stem[parent];
    }
    return count;
}

/* Each reaches to the farthest tip that it holds. */
static bool store_stems(const pivot_table *t, const plant *p, arena *scratch)
{
    uint32_t count = t->pivots->count, *firsts = ARENA_NEW(scratch, uint32_t, count), seen = 0;
    vec3 *reaches = ARENA_ZERO(scratch, vec3, count);
    if (!firsts || !reaches) return false;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        uint32_t element = t->of_stem[i];
        if (element == seen) firsts[seen++] = i;
        vec3 reach = v3_sub(plant_tip(p, i)->position, plant_foot(p, firsts[element])->position);
        if (v3_length(reach) > v3_length(reaches[element])) reaches[element] = reach;
    }
    for (uint32_t element = 0; element < seen; element++) {
        uint32_t stem = firsts[element], parent = p->stems[stem].parent;
        vec3 foot = plant_foot(p, stem)->position;
        /* A trunk starts under the ground, but must turn about where it leaves it. */
        if (parent == NO_STEM) foot.y = max_f(foot.y, 0.0f);
        vec3 reach = v3_add(reaches[element], v3_sub(plant_foot(p, stem)->position, foot));
        /* A shader bends an element by the share of its extent, so a dead trunk has the longest. */
        if (p->stems[stem].has_died && p->stems[stem].dead_from <= 0.0f)
            reach = v3_scale(v3_unit(reach), LONGEST_EXTENT / CENTIMETRES);
        store(t, element, parent == NO_STEM ? element : t->of_stem[parent], foot, reach);
    }
    return true;
}

static bool begin_table(pivot_table *t, const plant *p, uint64_t cards, arena *memory,
                        arena *scratch)
{
    *t = (pivot_table){.pivots = ARENA_NEW(memory, midori_pivots, 1),
                       .of_stem = ARENA_NEW(scratch, uint32_t, p->stem_count)};
    uint8_t *depths = ARENA_NEW(scratch, uint8_t, p->stem_count);
    if (memory->failed || scratch->failed) return false;

    uint32_t levels = STEM_LEVELS, stems;
    while ((stems = number_stems(t->of_stem, depths, p, levels)) > MAX_ELEMENTS) levels--;
    t->cards_have_own = stems + cards <= MAX_ELEMENTS;

    /* Powers of two keep texel centres exact in half floats, and engines from resizing them. */
    uint32_t total = stems + (t->cards_have_own ? (uint32_t)cards : 0), width = 2, height = 2;
    while (width * height < total) *(width == height ? &width : &height) *= 2;
    t->positions = ARENA_ZERO(memory, uint16_t, 4 * (size_t)width * height);
    t->x_vectors = ARENA_ZERO(memory, uint8_t, 4 * (size_t)width * height);
    *t->pivots = (midori_pivots){width, height, stems, t->positions, t->x_vectors};
    return !memory->failed && store_stems(t, p, scratch);
}

/* Adds an element for the part if it is a card and there is room. */
static uint32_t element_of(const pivot_table *t, const mesh_part *part)
{
    if (part->kind != PART_FOLIAGE || !t->cards_have_own) return t->of_stem[part->stem];
    store(t, t->pivots->count, t->of_stem[part->stem], part->root,
          v3_scale(part->axis, part->length));
    return t->pivots->count++;
}

bool encode_pivot_painter(const wind_pass *pass)
{
    const mesh *end = pass->levels + pass->level_count;
    uint64_t cards = 0;
    for (const mesh *m = pass->levels; m < end; m++) {
        for (uint32_t i = 0; i < m->part_count; i++) cards += m->parts[i].kind == PART_FOLIAGE;
    }
    pivot_table t;
    if (!begin_table(&t, pass->plant, cards, &pass->asset->memory, pass->scratch)) return false;
    pass->asset->info.pivots = t.pivots;
    if (!t.cards_have_own)
        asset_add_note(pass->asset,
                       "Pivot Painter has no room for every leaf, so they move with their twigs");
    for (const mesh *m = pass->levels; m < end; m++) {
        for (const mesh_part *part = m->parts; part < m->parts + m->part_count; part++)
            fill_part(m->uv[1], part, texel_of(t.pivots, element_of(&t, part)));
    }
    return true;
}
