/* Counts things in the cells of an unbounded grid, in a hash table with linear probing. */
#pragma once

#include "base/arena.h"
#include "base/random.h"
#include "base/simd.h"

/* Zero is empty. Each slot is a cell's hash, with its count in the low bits. */
typedef struct occupancy {
    uint32_t *slots;
    uint32_t size, used;
} occupancy;

enum { MAX_OCCUPANCY = 3 };
enum { SLOTS_FOR_A_CELL = 4 }; /* at least, so that most searches end at their first slot */

/* Which cells hold these coordinates, along an axis. The grid is shifted off the round numbers on
 * which walls stand. */
#define GRID_SHIFT ((f32x4){0.371f, 0.413f, 0.297f})
ALWAYS_INLINE i32x4 grid_indices(f32x4 shifted)
{
    const float far = 1e9f;
    const f32x4 at = f4_min(f4_max(shifted, f4_splat(-far)), f4_splat(far));
    return __builtin_convertvector(at, i32x4) + (at < 0.0f); /* a comparison gives -1 */
}

/* The hash of a cell, on one of several layers. */
ALWAYS_INLINE uint32_t occupancy_hash(int32_t x, int32_t y, int32_t z, uint64_t layer)
{
    const uint64_t packed =
        (uint32_t)x + ((uint64_t)(uint32_t)y << 20) + ((uint64_t)(uint32_t)z << 40) + (layer << 60);
    return (uint32_t)hash_mix(packed) & ~(uint32_t)MAX_OCCUPANCY;
}

/* The same for the cell that holds `point`, which is in cells. */
ALWAYS_INLINE uint32_t occupancy_cell(vec3 point, uint32_t layer)
{
    const i32x4 at = grid_indices((f32x4){point.x, point.y, point.z} + GRID_SHIFT);
    return occupancy_hash(at[0], at[1], at[2], layer);
}

/* The cell's own slot, or the empty one that it would get. The table must have a size. */
ALWAYS_INLINE uint32_t *occupancy_slot(const occupancy *t, uint32_t cell)
{
    for (uint32_t at = cell >> 2;; at++) {
        uint32_t *slot = &t->slots[at & (t->size - 1)];
        /* One test for both, since either alone would often be guessed wrong. */
        if ((uint64_t)*slot * ((*slot ^ cell) >> 2) == 0) return slot;
    }
}

ALWAYS_INLINE uint32_t occupancy_count(const occupancy *t, uint32_t cell)
{
    return t->size ? *occupancy_slot(t, cell) & MAX_OCCUPANCY : 0;
}

bool occupancy_grow(occupancy *t, uint32_t cells, arena *memory);

/* Makes room for this many cells in all. False if memory runs out. */
ALWAYS_INLINE bool occupancy_reserve(occupancy *t, uint32_t cells, arena *memory)
{
    return SLOTS_FOR_A_CELL * (uint64_t)cells < t->size || occupancy_grow(t, cells, memory);
}

/* Counts up to MAX_OCCUPANCY, and returns the count before. There must be room. */
ALWAYS_INLINE uint32_t occupancy_add(occupancy *t, uint32_t cell)
{
    uint32_t *slot = occupancy_slot(t, cell), before = *slot & MAX_OCCUPANCY;
    t->used += !before;
    *slot = cell | min_u(before + 1, MAX_OCCUPANCY);
    return before;
}
