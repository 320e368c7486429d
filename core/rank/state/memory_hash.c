#include "core/rank/state/memory_hash.h"

#include "core/common/hash.h"
#include "core/rank/buffers/allocator.h"
#include "core/rank/call/next.h"
#include "core/rank/call/valgrind.h"
#include "core/rank/identity/ids.h"
#include "core/rank/state/mappings.h"
#include "core/rank/transport/link.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 16, LINE_BYTES = 256, DESCRIPTORS = 128, OWN_DESCRIPTOR = 200 };

/* What one hash may read, and what all those of a run may, shared out among its ranks. */
#define HASH_LIMIT (INT64_C(1) << 25)
#define RUN_LIMIT (INT64_C(1) << 31)
enum { BLOCK_COST = 256, MAIN_STACK_BYTES = 1 << 23 };

BULKY static struct mappings mappings;
BULKY static char piece[PIECE_BYTES];

static struct {
    bool is_fixed, has_given_up;
    bool is_heap_recorded; /* all of it belongs to malloc, whose blocks are on record */
    bool has_moved_break, has_protected_memory;
    int64_t spent;
    int sizes_file, input_file; /* /proc/self/statm and io; 0 until they are open */
    uint64_t sizes;             /* when `mappings` was read */
    uint64_t descriptors;       /* their hash, if they are fixed */
    int64_t own_input;          /* the bytes that this file has read */
} process;

struct hashing {
    uint64_t hash; /* 0 after a failure */
    int64_t cost;
    struct range holes[MEMORY_HASH_EXCLUSIONS + BOOKKEEPING_LIMIT];
    size_t hole_count;
};

void *__sbrk(intptr_t change); /* NOLINT: glibc's other name for it */

/* malloc does not come through here, so whoever does has memory that no record lists. */
EXPORT void *sbrk(intptr_t change) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
{
    process.has_moved_break |= change != 0;
    return __sbrk(change);
}

/* Mappings that cannot be read, or are of a file and cannot be written, are taken never to change.
 */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT int mprotect(void *start, size_t bytes, int protection)
{
    process.has_protected_memory |= !(protection & PROT_WRITE) || !(protection & PROT_READ);
    return (int)syscall(SYS_mprotect, start, bytes, protection);
}

static uint64_t hash_range(uint64_t seed, struct range range, bool is_mapped)
{
    for (intptr_t at = range.start; at < range.end; at += PIECE_BYTES) {
        struct iovec local = {piece, (size_t)smaller(range.end - at, PIECE_BYTES)};
        struct iovec remote = {as_pointer(at), local.iov_len};
        if (!is_mapped &&
            process_vm_readv(ids_real_pid(), &local, 1, &remote, 1, 0) != (ssize_t)local.iov_len)
            return 0;
        seed = hash_mix(seed + (uint64_t)at,
                        XXH3_64bits(is_mapped ? remote.iov_base : piece, local.iov_len));
    }
    return seed;
}

uint64_t memory_hash_range(uint64_t seed, struct range range)
{
    return hash_range(seed, range, false);
}

/* `first_hole` and those after it may meet the range. */
static void take(struct hashing *hashing, struct range range, bool is_mapped, size_t first_hole)
{
    for (size_t i = first_hole; i < hashing->hole_count && range.start < range.end; i++) {
        if (ranges_meet(range, hashing->holes[i])) {
            take(hashing, (struct range){range.start, hashing->holes[i].start}, is_mapped, i + 1);
            range.start = hashing->holes[i].end;
        }
    }
    int64_t bytes = range.end - range.start;
    if (bytes <= 0 || hashing->hash == 0)
        return;
    hashing->cost += bytes + BLOCK_COST;
    hashing->hash = hashing->cost > HASH_LIMIT ? 0 : hash_range(hashing->hash, range, is_mapped);
}

static void take_block(void *hashing, struct range block)
{
    if (block.start != (intptr_t)stdout->_IO_buf_base &&
        block.start != (intptr_t)stderr->_IO_buf_base)
        take(hashing, block, process.is_fixed, 0);
}

static bool is_malloc_recorded(void)
{
    void *volatile block = malloc(1);
    bool is_recorded = allocator_find((intptr_t)block, &(struct range){0});
    free(block);
    return is_recorded;
}

static void take_heap(struct hashing *hashing)
{
    struct range heap = {mappings.heap_start, (intptr_t)sbrk(0)};
    hashing->cost += (heap.end - heap.start) / 2;
    if (!process.is_heap_recorded || process.has_moved_break || hashing->cost > HASH_LIMIT)
        take(hashing, heap, false, 0);
    else
        allocator_visit(heap, take_block, hashing);
}

static void read_mappings(void)
{
    int64_t bytes = mappings_read(&mappings);
    process.own_input += bytes;
    int64_t total = 0;
    for (size_t i = 0; i < mappings.data_count; i++)
        total += mappings.data[i].end - mappings.data[i].start;
    process.has_given_up = bytes == 0 || total > HASH_LIMIT || under_valgrind();
}

/* An empty line if it cannot be read. */
static void read_line(int *file, const char *path, char line[LINE_BYTES])
{
    if (*file == 0) {
        int low = open(path, O_RDONLY | O_CLOEXEC);
        *file = fcntl(low, F_DUPFD_CLOEXEC, OWN_DESCRIPTOR);
        close(low);
    }
    ssize_t bytes = larger(pread(*file, line, LINE_BYTES - 1, 0), 0);
    line[bytes] = '\0';
    process.own_input += bytes;
}

/* The first number of statm is the size of all mappings, and the sixth that of those for data. */
static uint64_t sizes_of_mappings(void)
{
    char line[LINE_BYTES], *rest = line;
    read_line(&process.sizes_file, "/proc/self/statm", line);
    uint64_t numbers[6];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = strtoull(rest, &rest, 10);
    return numbers[0] << 32 | numbers[5];
}

/* How far a pipe has been read shows only in the count of all input. -1 if that is not known. */
static int64_t bytes_of_input(void)
{
    char line[LINE_BYTES];
    int64_t own = process.own_input;
    read_line(&process.input_file, "/proc/self/io", line);
    return *line ? strtoll(line + strlen("rchar:"), NULL, 10) - own : -1;
}

/* 0 if one of them can hold what the program has written. */
static uint64_t hash_descriptors(void)
{
    struct pollfd files[DESCRIPTORS];
    for (int i = 0; i < DESCRIPTORS; i++)
        files[i] = (struct pollfd){i == STDOUT_FILENO || i == STDERR_FILENO ? -1 : i};
    if (NEXT(poll)(files, DESCRIPTORS, 0) < 0 || !(files[DESCRIPTORS - 1].revents & POLLNVAL))
        return 0;
    uint64_t hash = 1;
    for (int i = 0; i < DESCRIPTORS; i++) {
        struct stat status;
        if (files[i].fd < 0 || files[i].revents & POLLNVAL || fstat(i, &status) != 0)
            continue;
        bool is_stream = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
        int64_t position = is_stream ? bytes_of_input() : lseek(i, 0, SEEK_CUR);
        if ((is_stream && position < 0) || (i != STDIN_FILENO && !S_ISCHR(status.st_mode) &&
                                            (fcntl(i, F_GETFL) & O_ACCMODE) != O_RDONLY))
            return 0;
        /* A process that is reused has no input, and is like one that has read none. */
        const uint64_t fields[] = {(uint64_t)i, (uint64_t)position, is_stream ? 0 : status.st_ino};
        if (i != STDIN_FILENO || position > 0)
            hash = XXH3_64bits_withSeed(fields, sizeof fields, hash);
    }
    return hash;
}

void memory_hash_fix_mappings(bool is_fixed)
{
    if (is_fixed) {
        read_mappings();
        process.descriptors = hash_descriptors();
    }
    process.is_fixed = is_fixed;
}

uint64_t memory_hash_process(uint64_t seed, const char *bottom, const struct range *excluded,
                             size_t count)
{
    uint64_t sizes = process.is_fixed ? process.sizes : sizes_of_mappings();
    if (!process.is_fixed && (sizes == 0 || sizes != process.sizes))
        read_mappings();
    process.sizes = sizes;
    if (process.has_given_up || process.has_protected_memory || !memory_hash_is_main_stack(bottom))
        return 0;
    if (process.spent == 0)
        process.is_heap_recorded = is_malloc_recorded();

    uint64_t descriptors = process.is_fixed ? process.descriptors : hash_descriptors();
    struct hashing hashing = {descriptors ? hash_mix(seed, descriptors) : 0};
    for (size_t i = 0; i < count; i++)
        hashing.holes[hashing.hole_count++] = excluded[i];
    for (size_t i = 0; i < mappings.bookkeeping_count; i++)
        hashing.holes[hashing.hole_count++] = mappings.bookkeeping[i];
    take(&hashing, (struct range){(intptr_t)bottom, mappings.stack_end}, true, 0);
    for (size_t i = 0; i < mappings.data_count; i++)
        take(&hashing, mappings.data[i], process.is_fixed, 0);
    take_heap(&hashing);

    /* A mapping may have been replaced by another of the same size. */
    if (hashing.hash == 0)
        process.sizes = 0;
    process.spent += larger(hashing.cost, PIECE_BYTES);
    process.has_given_up = hashing.cost > HASH_LIMIT || memory_hash_is_spent();
    return hashing.hash;
}

bool memory_hash_has_given_up(void)
{
    return process.has_given_up;
}

bool memory_hash_is_spent(void)
{
    return process.spent > RUN_LIMIT / link_identity()->job_size;
}

uint64_t memory_hash_input(void)
{
    return (uint64_t)process.own_input;
}

bool memory_hash_is_main_stack(const void *address)
{
    return range_holds((struct range){mappings.stack_end - MAIN_STACK_BYTES, mappings.stack_end},
                       (intptr_t)address);
}
