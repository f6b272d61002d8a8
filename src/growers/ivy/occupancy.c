#include "growers/ivy/occupancy.h"

enum { FIRST_SIZE = 16384 };

bool occupancy_grow(occupancy *t, uint32_t cells, arena *memory)
{
    occupancy larger = {.size = max_u(t->size, FIRST_SIZE), .used = t->used};
    while (larger.size <= SLOTS_FOR_A_CELL * (uint64_t)cells) larger.size *= 2;
    larger.slots = ARENA_ZERO(memory, uint32_t, larger.size);
    if (!larger.slots) return false;
    for (const uint32_t *slot = t->slots; t->size && slot < t->slots + t->size; slot++) {
        if (*slot) *occupancy_slot(&larger, *slot & ~(uint32_t)MAX_OCCUPANCY) = *slot;
    }
    *t = larger;
    return true;
}
