#include "core/rank/resident.h"

#include "core/rank/confinement.h"
#include "core/rank/image.h"
#include "core/wire/watch_filter.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 17 };

#define LISTED(signal) signal,
static const int free_signals[] = {CONFINEMENT_FREE_SIGNALS(LISTED)};

/* What outlasts a run. */
struct residence {
    char stack[STACK_BYTES];
    ucontext_t start;
    struct sigaction handlers[COUNT_OF(free_signals)];
    struct image *image;
    struct channel *channel;
    struct lane *lane; /* of the latest run */
    uint32_t calls;
};
_Static_assert(sizeof(struct residence) <= IMAGE_SPARE_BYTES, "it lies beside the image");

static struct residence *residence;

static void start_over(int signal, siginfo_t *cause, void *context)
{
    /* One that was sent from outside is fatal, as in any other process. */
    if (cause->si_code <= 0 || cause->si_syscall != SYS_exit_group)
        raise(SIGKILL);
    if (!residence->lane || !image_restore(residence->image))
        confinement_call(SYS_exit_group, 0, 0, 0, 0);
    for (size_t i = 0; i < COUNT_OF(free_signals); i++)
        sigaction(free_signals[i], &residence->handlers[i], NULL);
    /* The lane may be another's from here on. */
    atomic_store(&residence->lane->has_ended, true);
    if (atomic_load(&residence->channel->asleep))
        channel_ring(residence->channel);
    setcontext(&residence->start);
}

static bool move_in(struct channel *channel)
{
    /* The program could not map it later. */
    if (channel->is_watched)
        mpisim_watch_start();
    struct image *image = confinement_holds() ? image_new() : NULL;
    if (!image)
        return false;
    residence = image_spare(image);
    residence->image = image;
    residence->channel = channel;
    for (size_t i = 0; i < COUNT_OF(free_signals); i++)
        sigaction(free_signals[i], NULL, &residence->handlers[i]);
    struct sigaction action = {.sa_sigaction = start_over, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    return sigaltstack(&(stack_t){.ss_sp = residence->stack, .ss_size = STACK_BYTES}, NULL) == 0 &&
           sigaction(SIGSYS, &action, NULL) == 0 && confinement_tighten();
}

uint64_t resident_serve(struct channel *channel, struct berth *berth)
{
    int program_errno = errno;
    if (move_in(channel)) {
        getcontext(&residence->start);
        if (residence->lane)
            signal_word_await(&berth->calls, residence->calls, channel);
        if (residence->lane || image_take(residence->image))
            residence->lane = (struct lane *)((char *)channel + berth->lane);
        residence->calls = atomic_load(&berth->calls.value);
    }
    errno = program_errno;
    return berth->lane;
}
