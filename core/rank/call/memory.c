#include "core/rank/call/memory.h"

#include "core/rank/buffers/allocator.h"
#include "core/rank/call/call.h"

#include <stdlib.h>
#include <string.h>

static void *needed(void *block)
{
    if (!block)
        call_unsupported("the MPI library has run out of memory");
    /* It may lie where the program has freed a buffer, which must not look alive again. */
    allocator_disown(block);
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return needed(reallocarray(block, count ? count : 1, size ? size : 1));
}

/* Not calloc, which in glibc bypasses the fast per-thread cache. */
void *memory_new(size_t count, size_t size)
{
    void *block = memory_resize(NULL, count, size);
    explicit_bzero(block, count * size);
    return block;
}

void *memory_copy(const void *source, size_t count, size_t size)
{
    void *block = memory_resize(NULL, count, size);
    return count > 0 ? memcpy(block, source, count * size) : block;
}

char *memory_copy_text(const char *text)
{
    return memory_copy(text, strlen(text) + 1, 1);
}
