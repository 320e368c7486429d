#include "core/rank/startup/reused_process.h"

#include "core/rank/startup/confinement.h"
#include "core/rank/startup/memory_image.h"
#include "core/rank/state/memory_hash.h"
#include "core/wire/watch_filter.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 17 };

#define LISTED(signal) signal,
static const int free_signals[] = {CONFINEMENT_FREE_SIGNALS(LISTED)};

/* What outlasts a run. */
struct lasting_state {
    char stack[STACK_BYTES];
    ucontext_t start;
    struct sigaction handlers[COUNT_OF(free_signals)];
    struct memory_image *memory_image;
    struct channel *channel;
    struct lane *lane; /* of the latest run */
    uint32_t calls;
};
_Static_assert(sizeof(struct lasting_state) <= MEMORY_IMAGE_SPARE_BYTES,
               "it lies beside the image");

static struct lasting_state *lasting_state;

static void start_over(int signal, siginfo_t *cause, void *context)
{
    /* One that was sent from outside is fatal, as in any other process. */
    if (cause->si_code <= 0 || cause->si_syscall != SYS_exit_group)
        raise(SIGKILL);
    if (!lasting_state->lane || !memory_image_restore(lasting_state->memory_image))
        confinement_call(SYS_exit_group, 0, 0, 0, 0);
    for (size_t i = 0; i < COUNT_OF(free_signals); i++)
        sigaction(free_signals[i], &lasting_state->handlers[i], NULL);
    /* The lane may be another's from here on. */
    atomic_store(&lasting_state->lane->has_ended, true);
    if (atomic_load(&lasting_state->channel->asleep))
        channel_ring(lasting_state->channel);
    setcontext(&lasting_state->start);
}

static bool move_in(struct channel *channel)
{
    /* The program could not map it later. */
    if (channel->is_watched)
        mpisim_watch_start();
    memory_hash_fix_mappings(true);
    struct memory_image *memory_image = confinement_holds() ? memory_image_new() : NULL;
    if (!memory_image)
        return false;
    lasting_state = memory_image_spare(memory_image);
    lasting_state->memory_image = memory_image;
    lasting_state->channel = channel;
    for (size_t i = 0; i < COUNT_OF(free_signals); i++)
        sigaction(free_signals[i], NULL, &lasting_state->handlers[i]);
    struct sigaction action = {.sa_sigaction = start_over, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    return sigaltstack(&(stack_t){.ss_sp = lasting_state->stack, .ss_size = STACK_BYTES}, NULL) ==
               0 &&
           sigaction(SIGSYS, &action, NULL) == 0 && confinement_tighten();
}

uint64_t reused_process_serve(struct channel *channel, struct reuse_slot *reuse_slot)
{
    int program_errno = errno;
    if (move_in(channel)) {
        getcontext(&lasting_state->start);
        if (lasting_state->lane)
            signal_word_await(&reuse_slot->calls, lasting_state->calls, channel);
        if (lasting_state->lane || memory_image_take(lasting_state->memory_image))
            lasting_state->lane = (struct lane *)((char *)channel + reuse_slot->lane);
        lasting_state->calls = atomic_load(&reuse_slot->calls.value);
    } else {
        /* It was given no input, on the promise that reading would end it. So it ends now. */
        if (reuse_slot == channel->reuse_slots)
            raise(SIGKILL);
        memory_hash_fix_mappings(false);
    }
    errno = program_errno;
    return reuse_slot->lane;
}
