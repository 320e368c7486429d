#include "core/rank/request/fingerprint.h"

#include "core/rank/buffers/watch.h"
#include "core/rank/call/call.h"
#include "core/rank/call/stack.h"
#include "core/rank/identity/chance.h"
#include "core/rank/languages/dict_versions.h"
#include "core/rank/languages/python.h"
#include "core/rank/process/clock.h"
#include "core/rank/process/timers.h"
#include "core/rank/rma/win.h"
#include "core/rank/state/memory_hash.h"
#include "core/rank/thread/scheduler.h"
#include "core/wire/watch_filter.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/rseq.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { PIECE_BYTES = 1 << 16, TEXT_BYTES = 1 << 18, NEAREST_STACK_BYTES = 512 };
#define MEMORY_LIMIT (INT64_C(1) << 30)
/* Larger mappings are reserved address space, such as a sanitizer's shadow of the rest. */
#define RESERVED_BYTES (INT64_C(1) << 36)

/* These are in the library's own memory, which the hash leaves out. */
BULKY static char text[TEXT_BYTES], piece[PIECE_BYTES];
static uint64_t bytes_of_text; /* read so far */

/* False if the file is too long. One that is not there is empty. */
static bool read_text(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    size_t used = 0;
    for (ssize_t got; (got = read(descriptor, text + used, sizeof text - 1 - used)) > 0;)
        used += (size_t)got;
    close(descriptor);
    text[used] = '\0';
    bytes_of_text += used;
    return used < sizeof text - 1;
}

/* A loop that reads its way through a file or pipe may have the same memory in every round. */
static uint64_t bytes_of_input(void)
{
    uint64_t own = bytes_of_text + memory_hash_input();
    read_text("/proc/self/io");
    return *text ? strtoull(text + strlen("rchar:"), NULL, 10) - own : 0;
}

static bool has_timer(int timer, int signal)
{
    struct sigaction action;
    struct itimerval left;
    return sigaction(signal, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
           getitimer(timer, &left) == 0 && timerisset(&left.it_value);
}

static bool may_be_roused(void)
{
    return timers_are_armed || has_timer(ITIMER_REAL, SIGALRM) ||
           has_timer(ITIMER_VIRTUAL, SIGVTALRM) || !read_text("/proc/self/timers") || *text ||
           !read_text("/proc/thread-self/children") || *text;
}

extern const ptrdiff_t __rseq_offset __attribute__((weak)); /* NOLINT: glibc's name, since 2.35 */

/* The kernel keeps the number of the processor that the thread runs on in the thread's memory. */
static void blank_processor_number(const char *start, size_t bytes)
{
    if (!&__rseq_offset)
        return;
    intptr_t area = (intptr_t)__builtin_thread_pointer() + __rseq_offset - (intptr_t)start;
    int64_t end = smaller(area + (int64_t)sizeof(struct rseq), (int64_t)bytes);
    for (int64_t at = larger(area, 0); at < end; at++)
        piece[at] = 0;
}

/* Copies through the kernel, so that neither valgrind nor a sanitizer takes offence, unless a
 * container denies that. */
__attribute__((no_sanitize("address"))) static bool read_piece(char *start, size_t bytes)
{
    struct iovec local = {piece, bytes}, own = {start, bytes};
    if (process_vm_readv(getpid(), &local, 1, &own, 1, 0) >= 0)
        return true;
    if (errno == EFAULT)
        return false;
    for (size_t at = 0; at < bytes; at++)
        piece[at] = ((volatile char *)start)[at];
    return true;
}

static uint64_t hash_range(uint64_t hash, char *start, const char *end)
{
    for (; start < end; start += PIECE_BYTES) {
        size_t bytes = (size_t)smaller(end - start, PIECE_BYTES);
        if (!read_piece(start, bytes))
            return 0;
        blank_processor_number(start, bytes);
        dict_versions_blank(piece, bytes);
        python_blank_instructions(piece, start, bytes);
        hash = XXH3_64bits_withSeed(piece, bytes, hash);
    }
    return hash;
}

static uint64_t hash_mapping(uint64_t hash, char *start, char *end, const struct stack *stack)
{
    struct dl_find_object library;
    _dl_find_object(text, &library);
    char *own_start = library.dlfo_map_start, *own_end = library.dlfo_map_end;
    if (stack->bottom >= start && stack->bottom < end)
        start = (char *)stack->bottom;
    if (start < own_end && end > own_start)
        start = own_end;
    return hash_range(hash, start, end);
}

static uint64_t hash_registers(const struct stack *stack)
{
    return XXH3_64bits_withSeed(stack->registers, sizeof stack->registers,
                                (clock_readings() + chance_draws()) ^
                                    (uintptr_t)stack->frames[0].address);
}

static uint64_t hash_memory(uint64_t hash, const struct stack *stack)
{
    int64_t total = 0;
    for (char *line = text; hash != 0 && *line; line = strchr(line, '\n') + 1) {
        void *start, *end;
        char mode[5];
        if (sscanf(line, "%p-%p %4s", &start, &end, mode) != 3)
            return 0;
        if (watch_is_on && start == filter_counter(0, false))
            start = (char *)start + FILTER_BYTES;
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

static uint64_t hash_shared_windows(uint64_t hash)
{
    uint32_t cursor = 0;
    for (const struct win *win; hash != 0 && (win = (void *)object_next(OBJECT_WIN, &cursor));) {
        char *start = payload_data(link_heap(), &win->shared);
        hash = win->shared.bytes > MEMORY_LIMIT
                   ? 0
                   : hash_range(hash, start, start + win->shared.bytes);
    }
    return hash;
}

uint64_t fingerprint_of_call(const struct entry *entry)
{
    struct stack stack;
    stack_capture(&stack, call_current()->caller);
    int program_errno = errno;
    uint64_t hash =
        XXH3_64bits_withSeed(entry->fields, sizeof entry->fields, hash_registers(&stack));
    if (stack.bottom)
        hash = hash_range(hash, (char *)stack.bottom, stack.bottom + NEAREST_STACK_BYTES);
    errno = program_errno;
    return hash;
}

uint64_t fingerprint_of_process(void)
{
    struct stack stack;
    stack_capture(&stack, call_current()->caller);
    int program_errno = errno;
    if (__libc_single_threaded)
        dict_versions_mark();
    uint64_t hash = hash_registers(&stack) + bytes_of_input();
    bool is_known = (__libc_single_threaded || scheduler_is_alone()) && stack.bottom &&
                    !may_be_roused() && read_text("/proc/self/maps") && *text;
    errno = program_errno;
    return is_known ? hash_shared_windows(hash_memory(hash, &stack)) : 0;
}
