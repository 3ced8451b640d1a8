#include "base/memory.h"

#include "base/diag.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ARENA_BLOCK_SIZE = 64 * 1024,
    ARENA_ALIGNMENT = 8,
    SMALLEST_ARRAY = 16,
    LARGE_TABLE = 4 << 20
};

struct arena_block {
    struct arena_block *previous;
    uint64_t bytes[];
};

void *memory_checked(void *memory)
{
    if (!memory)
        fatal("out of memory");
    return memory;
}

/* Large tables are read all over, and huge pages spare them most misses in the TLB. Only a hint. */
static void *with_huge_pages(void *memory, size_t size)
{
    if (size >= LARGE_TABLE) {
        const size_t offset = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);

        madvise((char *)memory - offset, size + offset, MADV_HUGEPAGE);
    }
    return memory;
}

void memory_keep_freed(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, LARGE_TABLE / 4);
    mallopt(M_TRIM_THRESHOLD, LARGE_TABLE);
#endif
}

void *emalloc(size_t size)
{
    return memory_checked(malloc(size ? size : 1));
}

void *ecalloc(size_t count, size_t size)
{
    return with_huge_pages(memory_checked(count && size ? calloc(count, size) : calloc(1, 1)),
                           count * size);
}

void *erealloc(void *memory, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes))
        return memory_checked(NULL);
    return with_huge_pages(memory_checked(realloc(memory, bytes ? bytes : 1)), bytes);
}

static char *terminated_copy(char *to, struct span text)
{
    if (text.size)
        memcpy(to, text.data, text.size);
    to[text.size] = '\0';
    return to;
}

char *span_duplicate(struct span text)
{
    return terminated_copy(emalloc(text.size + 1), text);
}

void *memory_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    const size_t doubled = *capacity ? *capacity * 2 : SMALLEST_ARRAY;

    *capacity = needed > doubled ? needed : doubled;
    return erealloc(array, *capacity, size);
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size = (size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (size > arena->room || !arena->blocks) {
        const size_t room = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
        struct arena_block *block = emalloc(sizeof *block + room);

        block->previous = arena->blocks;
        *arena = (struct arena){block, (char *)block->bytes, room};
    }
    arena->next += size;
    arena->room -= size;
    return arena->next - size;
}

struct span arena_copy(struct arena *arena, struct span text)
{
    return (struct span){terminated_copy(arena_allocate(arena, text.size + 1), text), text.size};
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *previous = arena->blocks->previous;

        free(arena->blocks);
        arena->blocks = previous;
    }
    *arena = (struct arena){0};
}
