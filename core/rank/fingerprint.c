#include "core/rank/fingerprint.h"

#include "core/rank/call.h"
#include "core/rank/clock.h"
#include "core/rank/link.h"
#include "core/rank/stack.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/rseq.h>
#include <sys/single_threaded.h>
#include <sys/uio.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { PIECE_BYTES = 1 << 16, MAPS_BYTES = 1 << 18 };
#define MEMORY_LIMIT (INT64_C(1) << 30)
/* Larger mappings are reserved address space, such as a sanitizer's shadow of the rest. */
#define RESERVED_BYTES (INT64_C(1) << 36)

/* These are in the library's own memory, which the hash leaves out. */
BULKY static char maps[MAPS_BYTES], piece[PIECE_BYTES];

static bool read_maps(void)
{
    int descriptor = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    size_t used = 0;
    ssize_t got;
    while ((got = read(descriptor, maps + used, sizeof maps - 1 - used)) > 0)
        used += (size_t)got;
    close(descriptor);
    maps[used] = '\0';
    return got == 0 && used < sizeof maps - 1;
}

/* The kernel keeps the number of the processor that the thread runs on in the thread's memory. */
static void blank_processor_number(const char *start, size_t bytes)
{
    intptr_t area = (intptr_t)__builtin_thread_pointer() + __rseq_offset - (intptr_t)start;
    int64_t end = smaller(area + (int64_t)sizeof(struct rseq), (int64_t)bytes);
    for (int64_t at = larger(area, 0); at < end; at++)
        piece[at] = 0;
}

/* Copies through the kernel, so that neither valgrind nor a sanitizer takes offence. */
static uint64_t hash_range(uint64_t hash, char *start, const char *end)
{
    for (; start < end; start += PIECE_BYTES) {
        struct iovec local = {piece, (size_t)smaller(end - start, PIECE_BYTES)};
        if (process_vm_readv(getpid(), &local, 1, &(struct iovec){start, local.iov_len}, 1, 0) < 0)
            return 0;
        blank_processor_number(start, local.iov_len);
        hash = XXH3_64bits_withSeed(piece, local.iov_len, hash);
    }
    return hash;
}

static uint64_t hash_mapping(uint64_t hash, char *start, char *end, const struct stack *stack)
{
    struct dl_find_object library;
    _dl_find_object(maps, &library);
    char *own_start = library.dlfo_map_start, *own_end = library.dlfo_map_end;
    if (stack->bottom >= start && stack->bottom < end)
        start = (char *)stack->bottom;
    if (start < own_end && end > own_start)
        start = own_end;
    return hash_range(hash, start, end);
}

static uint64_t hash_memory(const struct stack *stack)
{
    uint64_t hash = XXH3_64bits_withSeed(stack->registers, sizeof stack->registers,
                                         clock_readings() ^ (uintptr_t)stack->frames[0].address);
    int64_t total = 0;
    for (char *line = maps; hash != 0 && *line; line = strchr(line, '\n') + 1) {
        void *start, *end;
        char mode[5];
        if (sscanf(line, "%p-%p %4s", &start, &end, mode) != 3)
            return 0;
        int64_t bytes = (char *)end - (char *)start;
        if (mode[1] != 'w' || start == link_channel() || bytes >= RESERVED_BYTES)
            continue;
        total += bytes;
        if (mode[3] == 's' || total > MEMORY_LIMIT)
            return 0;
        hash = hash_mapping(hash, start, end, stack);
    }
    return hash;
}

uint64_t fingerprint_take(void)
{
    if (!__libc_single_threaded || !read_maps())
        return 0;
    struct stack stack;
    stack_capture(&stack, call_current()->caller);
    return stack.bottom ? hash_memory(&stack) : 0;
}
