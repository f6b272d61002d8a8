#define _DEFAULT_SOURCE /* madvise */
#include "base/arena.h"
#include "base/runtime.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#if defined(__SANITIZE_ADDRESS__)
#define ARENA_UNDER_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_UNDER_ASAN 1
#endif
#endif

#ifdef ARENA_UNDER_ASAN
#include <sanitizer/asan_interface.h>
#endif

enum { ALIGNMENT = 32, DEFAULT_BLOCK_SIZE = 64 * 1024, LARGE_PAGE = 2 * 1024 * 1024 };

struct arena_block {
    arena_block *previous;
    unsigned char *start;
    size_t size;
};

/* malloc gives a large plant's memory back to the system, whose small pages then cost the next
 * plant a quarter of its time to fault in again. */
static void ask_for_large_pages(const arena_block *block)
{
#if defined(MADV_HUGEPAGE)
    size_t lead = -(uintptr_t)block->start % LARGE_PAGE;
    (void)madvise(block->start + lead, (block->size - lead) / LARGE_PAGE * LARGE_PAGE,
                  MADV_HUGEPAGE);
#else
    (void)block;
#endif
}

static bool add_block(arena *a, size_t bytes)
{
#ifdef ARENA_UNDER_ASAN
    size_t size = bytes; /* a block for each push, so that an overrun meets a red zone */
#else
    size_t least = a->block_size ? a->block_size : DEFAULT_BLOCK_SIZE;
    size_t size = bytes > least ? bytes : least;
#endif
    arena_block *block = heap_allocate(sizeof *block + ALIGNMENT + size);
    if (!block) return false;
    unsigned char *first = (unsigned char *)(block + 1);
    *block = (arena_block){a->block, first + (-(uintptr_t)first & (ALIGNMENT - 1)), size};
    if (size / LARGE_PAGE >= 2) ask_for_large_pages(block);
    a->block = block;
    a->used = 0;
    return true;
}

void *arena_push(arena *a, size_t count, size_t size)
{
    size_t bytes = 0;
    bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2;
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!fits || ((!a->block || bytes > a->block->size - a->used) && !add_block(a, bytes))) {
        a->failed = true;
        return NULL;
    }
    void *memory = a->block->start + a->used;
    a->used += bytes;
#ifdef ARENA_UNDER_ASAN /* the padding too is out of bounds */
    char *end = (char *)memory + count * size, *limit = (char *)(a->block + 1) + ALIGNMENT;
    ASAN_POISON_MEMORY_REGION(end, (size_t)(limit + a->block->size - end));
#endif
    return memory;
}

void *arena_push_zero(arena *a, size_t count, size_t size)
{
    void *memory = arena_push(a, count, size);
    if (memory) memset(memory, 0, count * size);
    return memory;
}

void *arena_copy(arena *a, const void *items, size_t count, size_t size)
{
    void *copy = arena_push(a, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

void *arena_grow(arena *a, void *items, size_t size, uint32_t *room, uint32_t wanted)
{
    if (items && wanted <= *room) return items;
    uint32_t larger = wanted > 2 * *room ? wanted : 2 * *room;
    void *moved = arena_push(a, larger, size);
    if (moved && items) memcpy(moved, items, *room * size);
    *room = moved ? larger : 0;
    return moved;
}

char *arena_string(arena *a, const char *text, size_t size)
{
    char *copy = arena_push(a, size + 1, 1);
    if (!copy) return NULL;
    if (size) memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

char *arena_format(arena *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *text = arena_push(a, length < 0 ? SIZE_MAX : (size_t)length + 1, 1);
    if (!text) return NULL;
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void arena_adopt(arena *a, arena *other)
{
    while (other->block) {
        arena_block *block = other->block;
        other->block = block->previous;
        block->previous = a->block->previous;
        a->block->previous = block;
    }
    a->failed |= other->failed;
}

arena_mark arena_save(const arena *a)
{
    return (arena_mark){a->block, a->used};
}

void arena_restore(arena *a, arena_mark mark)
{
    while (a->block != mark.block) {
        arena_block *previous = a->block->previous;
        heap_free(a->block);
        a->block = previous;
    }
    a->used = mark.used;
}

void arena_free(arena *a)
{
    arena_restore(a, (arena_mark){0});
}
