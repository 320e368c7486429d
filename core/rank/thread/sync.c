#include "core/rank/thread/sync.h"

#include "core/common/hash.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/transport/link.h"
#include "core/wire/watch_filter.h"

/* Further threads share the last lane, and objects for which the table has no room share a place.
 * Both only add order. Nothing here allocates, since an allocator's own locks come this way. */
enum { LANES = 255, OBJECTS = 2048, PROBES = 8 };

struct vector {
    uint32_t horizon; /* moments up to this serial may be known through MPI */
    uint32_t ticks[LANES];
};

struct lane_state {
    struct vector known;
    uint32_t told[LANES]; /* what the simulator knows it to know */
    bool has_moment;      /* its tick has been handed out... */
    bool has_entries;     /* ...or stands for entries */
    bool has_slept;
    uint32_t logged_tick; /* the latest that stood for entries */
};

struct sync_object {
    const void *address;
    struct visit visit;
};

BULKY static struct lane_state lanes[LANES];
BULKY static struct sync_object objects[OBJECTS];
BULKY static struct vector vectors[OBJECTS];
static uint32_t serial, latest_telling[2], latest_teller;
static bool has_lost_track, misses_atomics;

static uint32_t lane_count(void)
{
    return (uint32_t)smaller(scheduler_thread_count(), LANES);
}

static uint32_t own_lane(void)
{
    return (uint32_t)smaller(thread_self->number, LANES - 1);
}

static size_t place_of(const void *address)
{
    size_t first = hash_mix((uintptr_t)address, 0) % OBJECTS;
    for (size_t i = 0; i < PROBES; i++) {
        struct sync_object *object = &objects[(first + i) % OBJECTS];
        if (!object->address)
            object->address = address;
        if (object->address == address)
            return (first + i) % OBJECTS;
    }
    return first;
}

static void join(struct vector *into, const struct vector *other)
{
    into->horizon = (uint32_t)larger(into->horizon, other->horizon);
    for (uint32_t i = 0, count = lane_count(); i < count; i++)
        into->ticks[i] = (uint32_t)larger(into->ticks[i], other->ticks[i]);
}

/* A thread's own tick counts the stretches of its work that others could know to be over. */
static void end_stretch(uint32_t index)
{
    struct lane_state *lane = &lanes[index];
    if (!lane->has_moment && !lane->has_entries && lane->known.ticks[index] > 0)
        return;
    uint32_t tick = ++lane->known.ticks[index];
    /* The first stretch of the first thread began before anything was noted. */
    if ((lane->has_entries || (index == 0 && tick == 1)) && link_is_open()) {
        lane->logged_tick = tick;
        link_write_for(index, &(struct entry){.type = ENTRY_THREAD_STEP,
                                              .thread_step = {THREAD_STEP_RAISE, .tick = tick}});
    }
    lane->has_moment = lane->has_entries = false;
}

void sync_release(const void *object)
{
    uint32_t index = own_lane();
    end_stretch(index);
    lanes[index].has_slept = false;
    join(&vectors[place_of(object)], &lanes[index].known);
}

void sync_acquire(const void *object)
{
    join(&lanes[own_lane()].known, &vectors[place_of(object)]);
}

struct visit *sync_visit_of(const void *object)
{
    return &objects[place_of(object)].visit;
}

void sync_assume_all(void)
{
    struct vector *known = &lanes[own_lane()].known;
    for (uint32_t i = 0; i < lane_count(); i++) {
        if (i == own_lane())
            continue;
        end_stretch(i);
        if (lanes[i].logged_tick > known->ticks[i])
            race_note_assumed();
        join(known, &lanes[i].known);
    }
}

void sync_lose_track(void)
{
    has_lost_track = true;
}

void mpisim_watch_misses_atomics(void)
{
    misses_atomics = true;
}

bool sync_sees_atomics(void)
{
    return watch_is_on && !misses_atomics;
}

void sync_note_switch(void)
{
    if (has_lost_track)
        sync_assume_all();
}

/* One sleep orders nothing, but a loop of them polls something. In a program whose atomic accesses
 * are not seen, that may be so even of one. */
void sync_note_sleep(void)
{
    struct lane_state *lane = &lanes[own_lane()];
    if (lane->has_slept || !sync_sees_atomics())
        sync_assume_all();
    lane->has_slept = true;
}

/* Whether other ranks, or the checks of the world, can tell when it was logged. */
static bool is_of_mpi(const struct entry *entry)
{
    if (entry->type == ENTRY_THREAD_STEP)
        return entry->thread_step.kind == THREAD_STEP_TURN;
    return entry->type >= ENTRY_INIT && entry->type != ENTRY_BUFFER && entry->type != ENTRY_FACT &&
           entry->type != ENTRY_LOOK;
}

static void note_telling(void)
{
    /* The second is the latest of any thread but the latest teller. */
    if (latest_teller != own_lane())
        latest_telling[1] = latest_telling[0];
    latest_teller = own_lane();
    latest_telling[0] = serial;
}

void sync_note_reply(const struct entry *question, bool has_waited)
{
    lanes[own_lane()].has_entries |= is_of_mpi(question);
    if (!has_waited || question->type == ENTRY_THREAD_STEP)
        return;
    struct vector *known = &lanes[own_lane()].known;
    known->horizon = (uint32_t)larger(known->horizon, latest_telling[latest_teller == own_lane()]);
}

struct moment sync_now(void)
{
    struct lane_state *lane = &lanes[own_lane()];
    lane->has_moment = true;
    return (struct moment){own_lane(), lane->known.ticks[own_lane()] + 1, ++serial};
}

bool sync_has_seen(struct moment moment)
{
    const struct vector *known = &lanes[own_lane()].known;
    return moment.thread == own_lane() || known->ticks[moment.thread] >= moment.tick ||
           moment.serial <= known->horizon;
}

void sync_note_entry(const struct entry *entry)
{
    if (!is_of_mpi(entry))
        return;
    if (entry->type != ENTRY_RECEIVE && entry->type != ENTRY_WAIT &&
        entry->type != ENTRY_THREAD_STEP)
        note_telling();
    uint32_t index = own_lane();
    struct lane_state *lane = &lanes[index];
    lane->has_entries = true;
    lane->has_slept = false;
    for (uint32_t i = 0; i < lane_count(); i++) {
        uint32_t tick = (uint32_t)smaller(lane->known.ticks[i], lanes[i].logged_tick);
        if (i == index || tick <= lane->told[i])
            continue;
        lane->told[i] = tick;
        link_write(&(struct entry){.type = ENTRY_THREAD_STEP,
                                   .thread_step = {THREAD_STEP_FOLLOW, (int32_t)i, tick}});
    }
}
