#include "core/wire/channel.h"

#include "core/common/system_call.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <time.h>

/* A rank's own syscall and sched_yield are wrappers. After a switch of processes, each page of code
 * that they run through is a miss in the TLB, so waiting goes straight to the kernel. */
static void futex_wait(_Atomic uint32_t *word, uint32_t seen, const struct timespec *timeout)
{
    system_call(SYS_futex, (long)word, FUTEX_WAIT, seen, (long)timeout);
}

static void futex_wake(_Atomic uint32_t *word)
{
    system_call(SYS_futex, (long)word, FUTEX_WAKE, 1, 0);
}

struct channel *channel_map(int descriptor, uint64_t bytes)
{
    void *memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, descriptor, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_DONTDUMP);
    return memory;
}

struct heap channel_heap(struct channel *channel, uint64_t bytes, _Atomic uint64_t *returns)
{
    unsigned char *base = (unsigned char *)channel;
    return (struct heap){.base = base,
                         .start = CHANNEL_HEADER_BYTES,
                         .end = bytes,
                         .used = &channel->used,
                         .returns = (uint64_t)((unsigned char *)returns - base)};
}

void channel_ring(struct channel *channel)
{
    atomic_fetch_add(&channel->doorbell, 1);
    futex_wake(&channel->doorbell);
}

void channel_await_ring(struct channel *channel, uint32_t seen, long timeout_ns)
{
    futex_wait(&channel->doorbell, seen, &(struct timespec){.tv_nsec = timeout_ns});
}

void signal_word_set(struct signal_word *word, uint32_t value)
{
    atomic_store(&word->value, value);
    if (atomic_load(&word->has_sleeper) && atomic_exchange(&word->has_sleeper, 0))
        futex_wake(&word->value);
}

void signal_word_nudge(struct signal_word *word)
{
    futex_wake(&word->value);
}

bool channel_yield(const struct channel *channel, struct yielding *yielding)
{
    /* The simulator may be held up, as by a reader of its output. */
    enum { YIELDS_PER_ROUND = 16 };
    uint32_t spin_rounds = atomic_load_explicit(&channel->spin_rounds, memory_order_relaxed);
    if (yielding->yields >= smaller(spin_rounds, CHANNEL_MOST_SPIN_ROUNDS) * YIELDS_PER_ROUND)
        return false;
    /* Most waits end after one yield, and so never miss the cache for this word. */
    if (yielding->yields == 1)
        yielding->first_round = atomic_load(&channel->rounds);
    if (yielding->yields > spin_rounds &&
        atomic_load(&channel->rounds) - yielding->first_round >= spin_rounds)
        return false;
    yielding->yields++;
    system_call(SYS_sched_yield, 0, 0, 0, 0);
    return true;
}

void signal_word_sleep(struct signal_word *word, uint32_t seen)
{
    atomic_store(&word->has_sleeper, 1);
    futex_wait(&word->value, seen, NULL);
}

void signal_word_await(struct signal_word *word, uint32_t seen, const struct channel *channel)
{
    struct yielding yielding = {0};
    while (atomic_load(&word->value) == seen)
        if (!channel_yield(channel, &yielding))
            signal_word_sleep(word, seen);
}
