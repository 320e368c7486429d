#include "core/rank/link.h"

#include "core/rank/call.h"
#include "core/rank/confinement.h"
#include "core/rank/memory.h"
#include "core/rank/poll.h"
#include "core/rank/process/relaunch.h"
#include "core/rank/valgrind.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

struct thread_link {
    uint32_t index;
    vtime clock;
    struct reply_box *box;
    uint32_t replies;    /* how many it has asked for */
    bool clock_is_stale; /* it went on without its last reply */
    struct poll_advice advice;
    struct thread_link *next_vacant;
};

static struct {
    struct channel *channel;
    uint64_t channel_bytes;
    struct lane *lane;
    struct heap heap;
    struct identity identity;
    struct settings settings;
    uint32_t capacity, written, read;
    uint32_t debug_stop; /* see DEBUG_STOP_VARIABLE; or 0 */
    uint32_t thread_count;
    struct thread_link first_thread;
    struct thread_link *vacant; /* those whose threads have ended */
    vtime latest_clock;
    pid_t pid;
    bool forked, self_serving;
} link_state;

static THREAD_LOCAL struct thread_link *own_link;
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static _Noreturn void refuse(const char *what, const char *why)
{
    fprintf(stderr, "mpisim: %s: %s\n", what, why);
    _exit(2);
}

/* Returns the position of the lane that the environment names. */
static uint64_t map_named_channel(void)
{
    const char *name = getenv(CHANNEL_VARIABLE);
    const char *space = name ? strrchr(name, ' ') : NULL;
    if (!space) {
        relaunch_if_asked();
        refuse(program_invocation_name, "start this program with `mpisim run -n N PROGRAM`");
    }

    char *path = strndup(name, (size_t)(space - name));
    int descriptor = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        link_state.channel_bytes = (uint64_t)lseek(descriptor, 0, SEEK_END);
        link_state.channel = channel_map(descriptor, link_state.channel_bytes);
    }
    if (!link_state.channel)
        refuse("cannot reach the simulator", strerror(errno));
    if (link_state.channel->magic != CHANNEL_MAGIC)
        refuse(program_invocation_name, "its MPI library is from another version of mpisim");
    close(descriptor);
    free(path);
    return strtoull(space + 1, NULL, 10);
}

struct channel *link_channel(void)
{
    if (!link_state.channel)
        map_named_channel();
    return link_state.channel;
}

/* A child of fork shares the lane's memory, but is not the rank. */
static void disown(void)
{
    link_state.forked = true;
    pthread_mutex_init(&library_lock, NULL);
}

void link_serve_debugger(void)
{
    const char *stop = getenv(DEBUG_STOP_VARIABLE);
    const char *input = getenv(DEBUG_INPUT_VARIABLE);
    link_state.debug_stop = stop ? (uint32_t)strtoul(stop, NULL, 10) : 0;
    if (input && !freopen(input, "r", stdin))
        refuse("cannot read the schedule's input", strerror(errno));
}

void link_attach(uint64_t position)
{
    struct lane *lane = (struct lane *)((unsigned char *)link_state.channel + position);
    int32_t nobody = 0;
    link_state.pid = getpid();
    if (!atomic_compare_exchange_strong(&lane->claimant, &nobody, link_state.pid))
        refuse(program_invocation_name, "this rank has already run an MPI program");
    link_state.lane = lane;
    if (!confinement_holds())
        link_admit(HABIT_UNCONFINED);
    link_state.heap = channel_heap(link_state.channel, link_state.channel_bytes, &lane->returns);
    link_state.identity = lane->identity;
    link_state.settings = link_state.channel->settings;
    link_state.capacity = lane->capacity;
    link_state.latest_clock = lane->start_time;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pthread_atfork(NULL, NULL, disown);
}

void link_open(void)
{
    if (link_state.forked)
        refuse(program_invocation_name, "a process made by fork() cannot call MPI");
    if (!link_state.lane)
        link_attach(map_named_channel());
}

bool link_is_open(void)
{
    return link_state.lane && !link_state.forked;
}

void link_admit(enum habit habit)
{
    if (link_state.lane && !(link_state.lane->habits & habit))
        link_state.lane->habits |= habit;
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

static _Noreturn void stop_for_memory(void)
{
    call_unsupported(heap_complaint(&link_state.heap));
}

/* The log itself may be unusable, so the simulator is told by a count that cannot be. */
static _Noreturn void stop_for_damage(void)
{
    atomic_store(&link_state.lane->written, link_state.written + (UINT32_C(1) << 31));
    channel_ring(link_state.channel);
    _exit(1);
}

void *link_payload(struct payload *payload, uint64_t bytes)
{
    void *room = payload_new(&link_state.heap, payload, bytes);
    if (!room)
        stop_for_memory();
    return room;
}

struct payload link_payload_from(const void *data, uint64_t bytes)
{
    struct payload payload;
    if (!payload_from(&link_state.heap, &payload, data, bytes))
        stop_for_memory();
    return payload;
}

struct payload link_payload_of_words(const char *const *words)
{
    size_t bytes = 0;
    for (const char *const *word = words; word && *word; word++)
        bytes += strlen(*word) + 1;
    struct payload payload;
    char *text = link_payload(&payload, bytes);
    for (const char *const *word = words; word && *word; word++)
        text = stpcpy(text, *word) + 1;
    return payload;
}

struct entry link_entry(enum entry_type type)
{
    return (struct entry){.type = type, .site = call_site()};
}

static void mark_if_first_of_call(struct entry *entry)
{
    /* These depend on which checks and reports are on, and say nothing of what the call does. */
    bool aside = entry->type < ENTRY_INIT || entry->type == ENTRY_BUFFER ||
                 entry->type == ENTRY_RECLAIM || entry->type == ENTRY_COMPANY ||
                 entry->type == ENTRY_FACT;
    struct call *call = call_current();
    if (aside || !call || call->logged || entry->site != call->site)
        return;
    call->logged = true;
    entry->flags |= ENTRY_OPENS_CALL;
}

void link_rouse(void)
{
    struct channel *channel = link_state.channel;
    if (link_state.settings.direct && atomic_load(&channel->asleep) &&
        atomic_exchange(&channel->asleep, 0))
        channel_ring(channel);
}

static void wake_reader(void)
{
    struct lane *lane = link_state.lane;
    if (!link_state.self_serving &&
        atomic_load_explicit(&lane->reader_sleeps, memory_order_relaxed) &&
        atomic_exchange(&lane->reader_sleeps, 0))
        channel_ring(link_state.channel);
}

static void append(struct thread_link *thread, struct entry *entry)
{
    struct lane *lane = link_state.lane;
    while (link_state.written - link_state.read == link_state.capacity) {
        link_rouse();
        signal_word_await(&lane->read, link_state.read, link_state.channel);
        link_state.read = atomic_load(&lane->read.value);
        if (link_state.written - link_state.read > link_state.capacity)
            stop_for_damage();
    }
    if (entry->type != ENTRY_PAUSE)
        thread->advice = (struct poll_advice){0};
    if (link_state.debug_stop != 0 && link_state.written + 1 == link_state.debug_stop)
        raise(SIGTRAP);
    if (link_state.settings.directed || link_state.settings.shown)
        mark_if_first_of_call(entry);
    entry->thread = thread->index;
    entry->time = thread->clock;
    link_state.latest_clock = larger(link_state.latest_clock, thread->clock);
    struct entry *logged = &lane->log[link_state.written & (link_state.capacity - 1)];
    memcpy(logged, entry, sizeof *entry);
    logged->seal = entry_seal(entry, link_state.written);
    atomic_store_explicit(&lane->written, ++link_state.written, memory_order_release);
    wake_reader();
    __builtin_prefetch(&lane->log[link_state.written & (link_state.capacity - 1)], 1);
}

static struct thread_link *add_thread(void)
{
    struct thread_link *thread = &link_state.first_thread;
    if (link_state.thread_count > 0)
        thread = memory_new(1, sizeof *thread);
    *thread = (struct thread_link){.index = link_state.thread_count++,
                                   .clock = link_state.latest_clock,
                                   .box = &link_state.lane->box,
                                   .replies = atomic_load(&link_state.lane->box.replies.value)};
    own_link = thread;
    if (thread->index > 0) {
        uint64_t box = heap_reserve(&link_state.heap, sizeof *thread->box);
        if (box == 0)
            stop_for_memory();
        thread->box = (struct reply_box *)(link_state.heap.base + box);
        thread->replies = atomic_load(&thread->box->replies.value);
        append(thread, &(struct entry){.type = ENTRY_THREAD, .new_thread.box = box});
    }
    return thread;
}

static void vacate(void *link)
{
    struct thread_link *thread = link;
    link_lock();
    thread->next_vacant = link_state.vacant;
    link_state.vacant = thread;
    own_link = NULL;
    link_unlock();
}

/* A program may start threads without end, so a new one takes the place of one that has ended. */
static struct thread_link *seat_thread(void)
{
    static pthread_key_t seat;
    if (link_state.thread_count == 0 && pthread_key_create(&seat, vacate) != 0)
        refuse("cannot follow the program's threads", "it has used up their keys");
    own_link = link_state.vacant;
    if (own_link)
        link_state.vacant = own_link->next_vacant;
    else
        add_thread();
    pthread_setspecific(seat, own_link);
    return own_link;
}

static struct thread_link *this_thread(void)
{
    return own_link ? own_link : seat_thread();
}

bool link_knows_thread(void)
{
    return own_link != NULL;
}

void link_write(struct entry *entry)
{
    append(this_thread(), entry);
}

void link_post(struct entry *entry)
{
    struct thread_link *thread = this_thread();
    append(thread, entry);
    /* Only now must a reader that is just falling asleep be sure to hear. */
    atomic_thread_fence(memory_order_seq_cst);
    wake_reader();
    thread->replies++;
    thread->clock_is_stale = true;
}

bool link_is_answered(void)
{
    const struct thread_link *thread = this_thread();
    return atomic_load(&thread->box->replies.value) == thread->replies;
}

/* Waits for the reply to the thread's last question, and takes the time from it. */
static struct reply *await_reply(struct thread_link *thread)
{
    int program_errno = errno;
    link_rouse();
    uint32_t seen;
    while ((seen = atomic_load(&thread->box->replies.value)) != thread->replies) {
        /* Each reply that is owed is for an entry that the log still has, or has just passed on. */
        if (thread->replies - seen > 2 * link_state.capacity)
            stop_for_damage();
        signal_word_await(&thread->box->replies, seen, link_state.channel);
    }
    errno = program_errno;
    thread->clock = thread->box->reply.time;
    thread->clock_is_stale = false;
    return &thread->box->reply;
}

struct reply *link_collect(void)
{
    link_unlock();
    struct reply *reply = await_reply(this_thread());
    link_lock();
    return reply;
}

struct reply *link_ask(struct entry *entry)
{
    /* A pause for fairness is no reason to keep the simulator awake. */
    if (entry->type != ENTRY_PAUSE && link_state.self_serving)
        link_set_self_serving(false);
    link_post(entry);
    struct reply *reply = link_collect();
    if (reply->advice.binding)
        poll_owe_refusals(reply->advice.refusals);
    else if (entry->type != ENTRY_PAUSE)
        this_thread()->advice = reply->advice;
    return reply;
}

struct lane *link_lane(int process)
{
    return (struct lane *)(link_state.heap.base + link_state.channel->lanes[process]);
}

bool link_is_self_serving(void)
{
    return link_state.self_serving;
}

void link_set_self_serving(bool self_serving)
{
    if (link_state.self_serving != self_serving)
        atomic_store(&link_state.lane->self_serving, self_serving);
    link_state.self_serving = self_serving;
}

struct poll_advice *link_poll_advice(void)
{
    return &this_thread()->advice;
}

/* Valgrind's search for leaks reads every mapping, which would give the channel all its pages.
 * The priority puts this after the other destructors. */
__attribute__((destructor(101))) static void hide_channel(void)
{
    if (link_state.channel && under_valgrind())
        mprotect(link_state.channel, link_state.channel_bytes, PROT_NONE);
}

void link_end(struct entry *entry)
{
    link_write(entry);
    hide_channel();
    _exit(1);
}

void link_stop(enum stop_cause cause, int code, uint64_t context)
{
    struct entry entry = link_entry(ENTRY_STOP);
    entry.stop.cause = cause;
    entry.stop.code = code;
    entry.stop.context = context;
    fflush(NULL);
    link_end(&entry);
}

static struct thread_link *timely_thread(void)
{
    struct thread_link *thread = this_thread();
    if (thread->clock_is_stale)
        await_reply(thread);
    return thread;
}

vtime link_clock(void)
{
    return timely_thread()->clock;
}

void link_catch_up(void)
{
    struct thread_link *thread = this_thread();
    thread->clock = larger(thread->clock, link_state.latest_clock);
}

uint32_t link_thread_count(void)
{
    return link_state.thread_count;
}

void link_spend(vtime duration)
{
    const vtime horizon = VTIME_NEVER / 8;
    struct thread_link *thread = timely_thread();
    thread->clock = smaller(thread->clock + smaller(duration, horizon), horizon);
}

uint32_t link_position(void)
{
    return link_state.written;
}
