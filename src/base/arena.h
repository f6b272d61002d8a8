/* Memory that is handed out in order and released all at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct arena_block arena_block;

/* Zero is an empty arena. `failed` stays set once a push fails, so several can share one check. */
typedef struct arena {
    arena_block *block;
    size_t used;
    size_t block_size; /* the least to ask of malloc at a time; 0 is a default */
    bool failed;
} arena;

typedef struct arena_mark {
    arena_block *block;
    size_t used;
} arena_mark;

/* Room for count * size bytes, aligned to 32 and not cleared. NULL on overflow or failure. */
void *arena_push(arena *a, size_t count, size_t size);
void *arena_push_zero(arena *a, size_t count, size_t size);
void *arena_copy(arena *a, const void *items, size_t count, size_t size);

/* Makes room for `wanted` items in an array that has room for `*room`, and at least doubles it.
 * Returns the array, which may have moved; or NULL, and then `*room` is 0. */
void *arena_grow(arena *a, void *items, size_t size, uint32_t *room, uint32_t wanted);

/* A terminated copy of `size` bytes. */
char *arena_string(arena *a, const char *text, size_t size);
char *arena_format(arena *a, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Gives `a`, which is not empty, all that `other` holds. No mark of either is then of use. */
void arena_adopt(arena *a, arena *other);

arena_mark arena_save(const arena *a);
void arena_restore(arena *a, arena_mark mark);
void arena_free(arena *a);

#define ARENA_NEW(a, type, count) ((type *)arena_push(a, count, sizeof(type)))
#define ARENA_ZERO(a, type, count) ((type *)arena_push_zero(a, count, sizeof(type)))
