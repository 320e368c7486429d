/* thread.c: each thread's clock, and its questions to the simulator. */
#include "core/rank/call/memory.h"
#include "core/rank/request/poll.h"
#include "core/rank/startup/snapshot.h"
#include "core/rank/thread/kernel.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/state.h"

#include <errno.h>
#include <pthread.h>

struct thread_link {
    uint32_t index;
    vtime clock;
    struct reply_box *box;
    uint32_t replies;    /* how many it has asked for */
    bool clock_is_stale; /* it went on without its last reply */
    bool waits_long;     /* for the reply to its last question, most likely */
    struct poll_advice advice;
    enum poll_comparison comparison;
    struct thread_link *next_vacant;
    struct reply reply; /* under the scheduler, where all replies come to one box */
};

static struct {
    uint32_t count;
    struct thread_link first;
    struct thread_link *vacant; /* those whose threads have ended */

    /* Under the scheduler. */
    struct thread_link **numbered;
    uint32_t numbered_count;
    struct thread_link *speaker; /* the thread that runs; it has the time of them all */
    uint32_t running;            /* the thread that the simulator takes to be running */
    uint32_t replies_seen;
    bool has_begun;
} threads;

static THREAD_LOCAL struct thread_link *own_link;

/* Such an entry is no step of the program's. */
static bool is_idle(const struct entry *entry)
{
    return (entry->type == ENTRY_THREAD_STEP && entry->thread_step.kind != THREAD_STEP_TURN) ||
           entry->type == ENTRY_PAUSE || entry->type == ENTRY_LOOK || entry->type == ENTRY_STATE ||
           entry->type == ENTRY_PROCESS;
}

void link_write_for(uint32_t number, struct entry *entry)
{
    vtime time = threads.speaker->clock = larger(threads.speaker->clock, link_state.latest_clock);
    if (!threads.has_begun)
        link_append(&(struct entry){
            .type = ENTRY_THREAD_STEP, .time = time, .thread_step.kind = THREAD_STEP_BEGIN});
    threads.has_begun = true;
    threads.count = (uint32_t)larger(threads.count, number + 1);
    entry->thread = number;
    entry->time = time;
    link_append(entry);
}

static void append(struct thread_link *thread, struct entry *entry)
{
    if (!is_idle(entry))
        thread->advice = (struct poll_advice){0};
    if (scheduler_is_on) {
        threads.running = thread->index;
        link_write_for(thread->index, entry);
        return;
    }
    entry->thread = thread->index;
    entry->time = thread->clock;
    link_append(entry);
}

static struct thread_link *add_thread(void)
{
    struct thread_link *thread = &threads.first;
    if (threads.count > 0)
        thread = memory_new(1, sizeof *thread);
    *thread = (struct thread_link){.index = threads.count++,
                                   .clock = link_state.latest_clock,
                                   .box = &link_state.lane->box,
                                   .replies = atomic_load(&link_state.lane->box.replies.value)};
    own_link = thread;
    if (thread->index > 0) {
        uint64_t box = heap_reserve(&link_state.heap, sizeof *thread->box);
        if (box == 0)
            link_stop_for_memory();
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
    thread->next_vacant = threads.vacant;
    threads.vacant = thread;
    own_link = NULL;
    link_unlock();
}

/* A program may start threads without end, so a new one takes the place of one that has ended. */
static struct thread_link *seat_thread(void)
{
    static pthread_key_t seat;
    if (threads.count == 0 && pthread_key_create(&seat, vacate) != 0)
        link_refuse("cannot follow the program's threads", "it has used up their keys");
    own_link = threads.vacant;
    if (own_link)
        threads.vacant = own_link->next_vacant;
    else
        add_thread();
    pthread_setspecific(seat, own_link);
    return own_link;
}

static struct thread_link *this_thread(void)
{
    return scheduler_is_on ? threads.speaker : own_link ? own_link : seat_thread();
}

bool link_knows_thread(void)
{
    return own_link || scheduler_is_on;
}

void link_write(struct entry *entry)
{
    if (scheduler_is_on && entry->type != ENTRY_STOP)
        sync_note_entry(entry);
    append(this_thread(), entry);
}

static void mark_as_asked(void)
{
    atomic_store_explicit(&link_state.lane->asked, link_state.written, memory_order_release);
    /* Only now must a reader that is just falling asleep be sure to hear. */
    atomic_thread_fence(memory_order_seq_cst);
    link_wake_reader();
}

void link_post(struct entry *entry)
{
    if (scheduler_is_on)
        threads.replies_seen = atomic_load(&link_state.lane->box.replies.value);
    struct thread_link *thread = this_thread();
    if (thread->comparison != COMPARE_NOTHING && !is_idle(entry)) {
        entry->flags |= poll_repeats(entry, thread->comparison) ? ENTRY_REPEATS : 0;
        thread->comparison = COMPARE_NOTHING;
    }
    append(thread, entry);
    mark_as_asked();
    thread->replies++;
    thread->waits_long = atomic_load(&link_state.lane->long_waits) & site_bit(entry->site);
    thread->clock_is_stale = false;
}

void link_forgo_reply(void)
{
    this_thread()->clock_is_stale = true;
    link_state.is_ahead = true;
    atomic_store_explicit(&link_state.lane->foreseen, link_state.written, memory_order_relaxed);
}

bool link_is_answered(void)
{
    const struct thread_link *thread = this_thread();
    return atomic_load(&thread->box->replies.value) == thread->replies;
}

bool link_waits_long(void)
{
    return this_thread()->waits_long;
}

/* Waits for the reply to the thread's last question. */
static void await_reply(const struct thread_link *thread)
{
    int program_errno = errno;
    link_rouse();
    uint32_t seen;
    bool sleeps = thread->waits_long;
    while ((seen = atomic_load(&thread->box->replies.value)) != thread->replies) {
        /* Each reply that is owed is for an entry that the log still has, or has just passed on. */
        if (thread->replies - seen > 2 * link_state.capacity)
            link_stop_for_damage();
        if (sleeps)
            signal_word_sleep(&thread->box->replies, seen);
        else
            signal_word_await(&thread->box->replies, seen, link_state.channel);
        /* If it is woken without a reply, its turn is near. */
        sleeps &= atomic_load(&thread->box->replies.value) != seen;
    }
    errno = program_errno;
}

static void take_time_of_reply(struct thread_link *thread)
{
    thread->clock = thread->box->reply.time;
    thread->clock_is_stale = false;
    link_state.latest_clock = larger(link_state.latest_clock, thread->clock);
}

struct reply *link_collect(void)
{
    struct thread_link *thread = this_thread();
    int depth = link_let_go();
    await_reply(thread);
    if (link_state.settings.resumes && snapshot_take_if_asked()) {
        thread->box = &link_state.lane->box;
        thread->replies = FIRST_REPLY + 1;
        await_reply(thread);
    }
    link_take_back(depth);
    take_time_of_reply(thread);
    if (thread->box->reply.advice.comparison != COMPARE_NOTHING)
        thread->comparison = thread->box->reply.advice.comparison;
    return &thread->box->reply;
}

struct reply *link_ask(struct entry *entry)
{
    /* A pause for fairness is no reason to keep the simulator awake. */
    if (entry->type != ENTRY_PAUSE && link_state.self_serving)
        link_set_self_serving(false);
    if (!scheduler_is_on)
        link_post(entry);
    struct reply *reply = scheduler_is_on ? scheduler_ask(entry) : link_collect();
    if (reply->advice.binding)
        poll_owe_refusals(reply->advice.refusals);
    else if (!is_idle(entry))
        this_thread()->advice = reply->advice;
    return reply;
}

struct poll_advice *link_poll_advice(void)
{
    return &this_thread()->advice;
}

enum poll_comparison link_poll_comparison(void)
{
    return link_knows_thread() ? this_thread()->comparison : COMPARE_NOTHING;
}

/* Only the first thread forgoes replies, while it is alone. Later ones start from its time. */
static struct thread_link *timely_thread(void)
{
    if (threads.first.clock_is_stale) {
        await_reply(&threads.first);
        take_time_of_reply(&threads.first);
    }
    return this_thread();
}

vtime link_clock(void)
{
    link_admit(IMPURITY_READS_VIRTUAL_CLOCK);
    return timely_thread()->clock;
}

void link_catch_up(void)
{
    struct thread_link *thread = timely_thread();
    thread->clock = larger(thread->clock, link_state.latest_clock);
}

uint32_t link_thread_count(void)
{
    return threads.count;
}

void link_spend(vtime duration)
{
    const vtime horizon = VTIME_NEVER / 8;
    struct thread_link *thread = timely_thread();
    thread->clock = smaller(thread->clock + smaller(duration, horizon), horizon);
}

static struct thread_link *numbered_link(uint32_t number)
{
    for (; threads.numbered_count <= number; threads.numbered_count++) {
        uint32_t added = threads.numbered_count;
        threads.numbered =
            memory_resize((void *)threads.numbered, added + 1, sizeof(struct thread_link *));
        threads.numbered[added] =
            added == 0 ? &threads.first : memory_new(1, sizeof(struct thread_link));
        threads.numbered[added]->index = added;
    }
    return threads.numbered[number];
}

void link_begin_threads(void)
{
    if (link_is_open()) {
        link_catch_up();
        link_set_self_serving(false);
    }
    threads.speaker = numbered_link(0);
}

void link_speak_for(uint32_t number)
{
    struct thread_link *next = numbered_link(number);
    next->clock = threads.speaker->clock;
    threads.speaker = next;
}

void link_post_idle(void)
{
    threads.replies_seen = atomic_load(&link_state.lane->box.replies.value);
    link_write_for(threads.running, &(struct entry){.type = ENTRY_THREAD_STEP,
                                                    .thread_step.kind = THREAD_STEP_IDLE});
    mark_as_asked();
}

const struct reply *link_listen(const _Atomic uint32_t *interruption)
{
    /* It bounds the wait for an interruption that comes just before the sleep. */
    static const struct timespec nap = {.tv_nsec = 50L * MILLISECOND_NS};
    struct reply_box *box = &link_state.lane->box;
    struct yielding yielding = {0};
    link_rouse();
    while (atomic_load(&box->replies.value) == threads.replies_seen) {
        if (*interruption)
            return NULL;
        if (channel_yield(link_state.channel, &yielding))
            continue;
        atomic_store(&box->replies.has_sleeper, 1);
        KERNEL(SYS_futex, &box->replies.value, FUTEX_WAIT, threads.replies_seen, &nap);
    }
    const struct reply *reply = &box->reply;
    if (reply->thread > threads.count)
        link_stop_for_damage();
    threads.running = reply->thread;
    threads.speaker->clock = larger(threads.speaker->clock, reply->time);
    link_state.latest_clock = larger(link_state.latest_clock, reply->time);
    if (reply->cause == REPLY_ANSWERS || reply->cause == REPLY_BEGINS_TURN) {
        struct thread_link *asker = numbered_link(reply->thread);
        asker->reply = *reply;
        if (reply->advice.comparison != COMPARE_NOTHING)
            asker->comparison = reply->advice.comparison;
    }
    return reply;
}

void link_interrupt(void)
{
    if (link_is_open())
        KERNEL(SYS_futex, &link_state.lane->box.replies.value, FUTEX_WAKE, 1);
}

struct reply *link_own_reply(void)
{
    return &threads.speaker->reply;
}
