/* attach.c: finds the channel, and claims this process's lane in it. */
#include "core/rank/buffers/allocator.h"
#include "core/rank/call/valgrind.h"
#include "core/rank/startup/confinement.h"
#include "core/rank/startup/relaunch.h"
#include "core/rank/transport/state.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

struct link_state link_state;
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

void link_refuse(const char *what, const char *why)
{
    fprintf(stderr, "mpisim: %s: %s\n", what, why);
    _exit(2);
}

/* A child of fork shares the lane's memory, but is not the rank. */
static void disown(void)
{
    link_state.forked = link_state.lane != NULL;
    pthread_mutex_init(&library_lock, NULL);
}

/* Returns the position of the lane that the environment names. */
static uint64_t map_named_channel(void)
{
    const char *name = getenv(CHANNEL_VARIABLE);
    const char *space = name ? strrchr(name, ' ') : NULL;
    if (!space) {
        relaunch_if_asked();
        link_refuse(program_invocation_name, "start this program with `mpisim run -n N PROGRAM`");
    }

    char *path = strndup(name, (size_t)(space - name));
    int descriptor = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        link_state.channel_bytes = (uint64_t)lseek(descriptor, 0, SEEK_END);
        link_state.channel = channel_map(descriptor, link_state.channel_bytes);
    }
    if (!link_state.channel)
        link_refuse("cannot reach the simulator", strerror(errno));
    if (link_state.channel->magic != CHANNEL_MAGIC)
        link_refuse(program_invocation_name, "its MPI library is from another version of mpisim");
    close(descriptor);
    free(path);
    pthread_atfork(NULL, NULL, disown);
    return strtoull(space + 1, NULL, 10);
}

struct channel *link_channel(void)
{
    if (!link_state.channel)
        map_named_channel();
    return link_state.channel;
}

void link_serve_debugger(void)
{
    const char *stop = getenv(DEBUG_STOP_VARIABLE);
    const char *input = getenv(DEBUG_INPUT_VARIABLE);
    link_state.debug_stop = stop ? (uint32_t)strtoul(stop, NULL, 10) : 0;
    if (input && !freopen(input, "r", stdin))
        link_refuse("cannot read the schedule's input", strerror(errno));
}

void link_attach(uint64_t position)
{
    struct lane *lane = (struct lane *)((unsigned char *)link_state.channel + position);
    int32_t nobody = 0;
    if (!atomic_compare_exchange_strong(&lane->claimant, &nobody, getpid()))
        link_refuse(program_invocation_name, "this rank has already run an MPI program");
    link_state.lane = lane;
    if (!confinement_holds())
        link_admit(IMPURITY_UNCONFINED);
    link_state.heap = channel_heap(link_state.channel, link_state.channel_bytes, &lane->returns);
    link_state.identity = lane->identity;
    link_state.settings = link_state.channel->settings;
    link_state.capacity = lane->capacity;
    link_state.latest_clock = lane->start_time;
    if (!under_valgrind())
        allocator_fill_with(link_state.settings.zeroes_memory ? 0 : UNSET_BYTE);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void link_open(void)
{
    if (link_state.forked) {
        link_state.lane->child_called = CHANNEL_MAGIC;
        link_refuse(program_invocation_name, "a process made by fork() cannot call MPI");
    }
    if (!link_state.lane)
        link_attach(map_named_channel());
}

bool link_is_open(void)
{
    return link_state.lane && !link_state.forked;
}

void link_admit(enum impurity impurity)
{
    if (link_state.lane && !(link_state.lane->impurities & impurity))
        link_state.lane->impurities |= impurity;
}

const struct identity *link_identity(void)
{
    return &link_state.identity;
}

const struct settings *link_settings(void)
{
    return &link_state.settings;
}

struct heap *link_heap(void)
{
    return &link_state.heap;
}

void link_lock(void)
{
    pthread_mutex_lock(&library_lock);
}

void link_unlock(void)
{
    pthread_mutex_unlock(&library_lock);
}

struct lane *link_lane(int process)
{
    return (struct lane *)(link_state.heap.base + lane_position(process, link_state.capacity));
}
