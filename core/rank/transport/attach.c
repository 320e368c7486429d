/* attach.c: finds the channel, and claims this process's lane in it. */
#include "core/rank/buffers/allocator.h"
#include "core/rank/call/valgrind.h"
#include "core/rank/identity/ids.h"
#include "core/rank/startup/confinement.h"
#include "core/rank/startup/relaunch.h"
#include "core/rank/transport/state.h"
#include "core/wire/forking.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

struct link_state link_state;

void link_refuse(const char *what, const char *why)
{
    fprintf(stderr, "mpisim: %s: %s\n", what, why);
    _exit(2);
}

/* A child of fork shares the lane's memory, but is not the rank. */
static void disown(void)
{
    link_state.forked = link_state.lane != NULL;
}

static struct lane *lane_at(uint64_t position)
{
    return (struct lane *)((unsigned char *)link_state.channel + position);
}

/* Unless that has been done. It must not allocate: an allocator may have asked for the time. */
static bool map_channel(const char *name, const char *end)
{
    char path[64] = "";
    if (link_state.channel)
        return true;
    memcpy(path, name, (size_t)smaller(end - name, sizeof path - 1));
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    link_state.channel_bytes = (uint64_t)lseek(descriptor, 0, SEEK_END);
    link_state.channel = channel_map(descriptor, link_state.channel_bytes);
    close(descriptor);
    pthread_atfork(NULL, NULL, disown);
    return link_state.channel != NULL;
}

/* A forked rank has its lane from the start, and may then execute a program before it calls MPI. */
static bool is_own_and_unused(const struct lane *lane)
{
    return lane->claimant == ids_real_pid() && lane->written == 0;
}

/* The environment of a fork server, and so that of its ranks, names none. */
static uint64_t position_named(const char *number)
{
    const struct channel *channel = link_state.channel;
    uint64_t position = strtoull(number, NULL, 10);
    int count = (int)smaller(channel->lanes_made, channel->first_job_size);
    for (int process = 0; position == 0 && process < count; process++) {
        uint64_t at = lane_position(process, lane_at(lane_position(0, 0))->capacity);
        if (is_own_and_unused(lane_at(at)))
            position = at;
    }
    return position;
}

/* Returns what the environment says of the lane, for position_named. */
static const char *map_named_channel(void)
{
    const char *name = getenv(CHANNEL_VARIABLE);
    const char *space = name ? strrchr(name, ' ') : NULL;
    if (!space) {
        relaunch_if_asked();
        link_refuse(program_invocation_name, "start this program with `mpisim run -n N PROGRAM`");
    }

    if (!map_channel(name, space))
        link_refuse("cannot reach the simulator", strerror(errno));
    if (link_state.channel->magic != CHANNEL_MAGIC)
        link_refuse(program_invocation_name, "its MPI library is from another version of mpisim");
    return space + 1;
}

bool link_preview(void)
{
    const char *name = getenv(CHANNEL_VARIABLE);
    const char *space = name ? strrchr(name, ' ') : NULL;
    if (!space || !map_channel(name, space) || link_state.channel->magic != CHANNEL_MAGIC)
        return false;
    link_state.settings = link_state.channel->settings;
    /* A fork server has no lane of its own. */
    uint64_t position = getenv(FORKING_VARIABLE) ? 0 : position_named(space + 1);
    if (position == 0)
        return true;
    const struct lane *lane = lane_at(position);
    link_state.identity = lane->identity;
    link_state.capacity = lane->capacity;
    return lane->claimant == 0 || is_own_and_unused(lane);
}

int link_process_id(int process)
{
    const struct channel *channel = link_state.channel;
    if (process < 0 || link_state.capacity == 0)
        return -1;
    if (process < channel->first_job_size)
        return process < channel->lanes_made
                   ? lane_at(lane_position(process, link_state.capacity))->claimant
                   : 0;
    for (uint64_t at = channel->latest_spawned_lane; at != 0;
         at = lane_at(at)->earlier_spawned_lane)
        if (lane_at(at)->identity.process == process)
            return lane_at(at)->claimant;
    return -1;
}

struct channel *link_channel(void)
{
    if (!link_state.heap.base)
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
    struct lane *lane = lane_at(position);
    int32_t nobody = 0;
    if (!atomic_compare_exchange_strong(&lane->claimant, &nobody, ids_real_pid()) &&
        !is_own_and_unused(lane))
        link_refuse(program_invocation_name, "this rank has already run an MPI program");
    link_state.lane = lane;
    if (!confinement_holds())
        link_admit(IMPURITY_UNCONFINED);
    link_state.heap = channel_heap(link_state.channel, link_state.channel_bytes, &lane->returns);
    link_state.identity = lane->identity;
    link_state.settings = link_state.channel->settings;
    link_state.capacity = lane->capacity;
    link_state.latest_clock = larger(link_state.latest_clock, lane->start_time);
    if (!under_valgrind())
        allocator_fill_with(link_state.settings.zeroes_memory ? 0 : UNSET_BYTE);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

uint32_t link_detach(void)
{
    uint32_t impurities = link_state.lane->impurities;
    link_state.lane = NULL;
    link_state.written = link_state.read = 0;
    return impurities;
}

struct snapshot_order link_take_snapshot_order(void)
{
    struct snapshot_order order = link_state.lane->snapshot_order;
    if (order.socket != 0)
        link_state.lane->snapshot_order.socket = 0;
    return order;
}

void link_open(void)
{
    if (link_state.forked) {
        link_state.lane->child_called = CHANNEL_MAGIC;
        link_refuse(program_invocation_name, "a process made by fork() cannot call MPI");
    }
    if (!link_state.lane)
        link_attach(position_named(map_named_channel()));
}

bool link_is_open(void)
{
    return link_state.lane && !link_state.forked;
}

void link_admit(enum impurity impurity)
{
    if (link_state.lane && (link_state.lane->impurities & impurity) != impurity)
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

struct lane *link_lane(int process)
{
    return (struct lane *)(link_state.heap.base + lane_position(process, link_state.capacity));
}
