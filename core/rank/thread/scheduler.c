#include "core/rank/thread/scheduler.h"

#include "core/rank/buffers/allocator.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/languages/python.h"
#include "core/rank/process/clock.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/thread/accesses.h"
#include "core/rank/thread/baton.h"
#include "core/rank/thread/kernel.h"
#include "core/rank/thread/life.h"
#include "core/rank/thread/race.h"
#include "core/rank/thread/stuck.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <limits.h>
#include <sys/single_threaded.h>
#include <utlist.h>

enum { SWITCHES_PER_CONSULTATION = 256 };

bool scheduler_is_on;
THREAD_LOCAL struct rank_thread *thread_self;
THREAD_LOCAL struct wait_reason thread_construct;
static THREAD_LOCAL int depth; /* of link_lock */

static struct {
    struct rank_thread **all; /* by number */
    uint32_t count;
    struct rank_thread *ready, *waiting;
    int live, asking, timed, strays;
    struct entry *question; /* that the holder is about to ask */
    uint32_t polls, pauses, switches;
    bool has_told_of_strays;
} threads;

/* What threads without the baton leave for its holder. */
static struct {
    struct rank_thread *_Atomic arrivals;
    const void *_Atomic stirred;
    _Atomic uint32_t is_new;
} news;

/* For threads that are left to the system. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;
static THREAD_LOCAL bool has_library_lock;

static bool has_ended(const struct rank_thread *thread)
{
    return thread && thread->state == RUN_ENDED;
}

static void make_ready(struct rank_thread *thread)
{
    if (thread->state == RUN_WAITING) {
        DL_DELETE(threads.waiting, thread);
        threads.timed -= thread->deadline != VTIME_NEVER;
    }
    thread->state = RUN_READY;
    DL_APPEND(threads.ready, thread);
}

static struct rank_thread *first_to_time_out(void)
{
    struct rank_thread *first = NULL, *each;
    if (threads.timed > 0)
        DL_FOREACH (threads.waiting, each)
            if (each->deadline < (first ? first->deadline : VTIME_NEVER))
                first = each;
    return first;
}

static void give_number(struct rank_thread *thread)
{
    thread->number = threads.count++;
    threads.all = memory_resize((void *)threads.all, threads.count, sizeof(struct rank_thread *));
    threads.all[thread->number] = thread;
}

static void take_arrivals(void)
{
    struct rank_thread *thread = atomic_exchange(&news.arrivals, NULL);
    for (; thread; thread = thread->next_arrival) {
        if (thread->number == UINT32_MAX) {
            give_number(thread);
            threads.live++;
        } else {
            threads.strays--;
        }
        make_ready(thread);
    }
}

static void collect_ready(void)
{
    if (news.is_new && atomic_exchange(&news.is_new, false)) {
        take_arrivals();
        const void *stirred = atomic_exchange(&news.stirred, NULL);
        if (stirred)
            scheduler_wake(stirred, INT_MAX);
    }
    for (struct rank_thread *due; (due = first_to_time_out()) && due->deadline <= clock_now();) {
        due->has_timed_out = true;
        make_ready(due);
    }
}

static void announce_news(void)
{
    news.is_new = true;
    kernel_wake(&news.is_new);
    link_interrupt();
}

void scheduler_stir(const void *object)
{
    news.stirred = object;
    announce_news();
}

static void set_alarm(const struct rank_thread *thread, vtime at)
{
    struct thread_step step = {THREAD_STEP_ALARM, .at = at, .has_strays = threads.strays > 0,
                               .may_call_mpi = threads.asking == 0 ||
                                               lifecycle_thread_level() >= MPI_THREAD_SERIALIZED};
    link_write_for(thread ? thread->number : 0,
                   &(struct entry){.type = ENTRY_THREAD_STEP, .thread_step = step});
}

/* A thread that waits on an object that was stirred is about to be ready. */
static void knock(void)
{
    collect_ready();
    if (threads.ready)
        set_alarm(threads.ready, clock_now());
}

static void take_reply(const struct reply *reply)
{
    struct rank_thread *thread, *later;
    if (reply->cause == REPLY_ASKS_WHY) {
        DL_FOREACH_SAFE (threads.waiting, thread, later) {
            thread->must_explain = true;
            make_ready(thread);
        }
    } else if (reply->cause != REPLY_RINGS) {
        thread = threads.all[reply->thread];
        threads.asking--;
        thread->state = RUN_READY;
        /* Whether a call asks such things depends on the checks, and must not change the order. */
        if (reply->cause == REPLY_ANSWERS)
            DL_PREPEND(threads.ready, thread);
        else
            DL_APPEND(threads.ready, thread);
    }
}

/* The whole process waits for the simulator's next reply. */
static void consult(struct entry *question)
{
    const struct rank_thread *due = threads.ready ? threads.ready : first_to_time_out();
    if (due || threads.strays > 0 || threads.has_told_of_strays)
        set_alarm(due, !due ? VTIME_NEVER : threads.ready ? clock_now() : due->deadline);
    threads.has_told_of_strays = threads.strays > 0;
    threads.switches = 0;
    if (question)
        link_post(question);
    else
        link_post_idle();
    const struct reply *reply;
    while (!(reply = link_listen(&news.is_new)))
        knock();
    take_reply(reply);
}

/* Virtual time must not outrun a stray, which may be waiting for a child or for input. */
static bool stray_returns_within(vtime duration)
{
    return threads.strays > 0 &&
           (kernel_wait(&news.is_new, false, smaller(duration, 2 * VTIME_SECOND)) || news.is_new);
}

static void pass_time(void)
{
    const struct rank_thread *due = first_to_time_out();
    if (due && stray_returns_within(due->deadline - clock_now()))
        return;
    if (link_is_open()) {
        consult(NULL);
        return;
    }
    /* Until then nothing else can stand for the time, which a child may need. */
    vtime duration = due ? due->deadline - clock_now() : VTIME_SECOND;
    if (!kernel_wait(&news.is_new, false, duration) && due)
        clock_spend(duration);
}

static struct rank_thread *next_to_run(void)
{
    struct entry *question = threads.question;
    threads.question = NULL;
    collect_ready();
    /* Threads that keep each other busy must not keep a third from its reply. */
    if (question || (threads.asking > 0 && ++threads.switches >= SWITCHES_PER_CONSULTATION))
        consult(question);
    while (collect_ready(), !threads.ready)
        pass_time();
    struct rank_thread *next = threads.ready;
    DL_DELETE(threads.ready, next);
    link_speak_for(next->number);
    next->state = RUN_RUNNING;
    return next;
}

/* It reads without the baton, but only decides whether to look closer. */
static bool others_could_run(void)
{
    return threads.ready || threads.asking > 0 || threads.timed > 0 || news.is_new;
}

static void note_stray(struct stray stray)
{
    stray.thread->state = RUN_ASTRAY;
    threads.strays++;
    if (stray.spins && link_is_open())
        call_gap("a thread ran for long without a call that lets others run, and was preempted by "
                 "processor time: another run may differ");
}

static void await_turn(struct rank_thread *self)
{
    for (;;) {
        struct stray stray = baton_await(self, others_could_run);
        if (!stray.thread)
            return;
        note_stray(stray);
        struct rank_thread *next = next_to_run();
        if (next == self)
            return;
        baton_pass(next, NULL);
    }
}

/* The caller has queued itself, or is blocked. */
static void switch_away(struct rank_thread *self)
{
    int program_errno = errno;
    struct rank_thread *next = next_to_run();
    if (next != self) {
        baton_pass(next, NULL);
        await_turn(self);
        sync_note_switch();
    }
    errno = program_errno;
}

SELDOM static void arrive(struct rank_thread *self)
{
    int program_errno = errno;
    /* Whoever took the baton notes that before it looks for arrivals. */
    self->next_arrival = news.arrivals;
    while (!atomic_compare_exchange_weak(&news.arrivals, &self->next_arrival, self))
        continue;
    announce_news();
    await_turn(self);
    sync_assume_all();
    if (link_is_open())
        call_gap("a thread waited or ran where mpisim could not order it: another run may differ");
    errno = program_errno;
}

/* The C library has started it, as for a timer or for asynchronous input. */
SELDOM static void adopt(void)
{
    struct rank_thread *self = thread_self = memory_new(1, sizeof *self);
    self->number = UINT32_MAX;
    self->state = RUN_ASTRAY;
    self->is_detached = true;
    baton_introduce(self);
    arrive(self);
    life_watch_for_end();
}

void link_lock(void)
{
    if (depth++ > 0 || __libc_single_threaded)
        return;
    struct rank_thread *self = thread_self;
    has_library_lock = !scheduler_is_on;
    if (has_library_lock)
        NEXT(pthread_mutex_lock)(&library_lock);
    else if (!self)
        adopt();
    else if (!has_ended(self) && !baton_enter(self))
        arrive(self);
}

void link_unlock(void)
{
    if (depth == 1 && has_library_lock) {
        has_library_lock = false;
        NEXT(pthread_mutex_unlock)(&library_lock);
    } else if (depth == 1 && scheduler_is_on && !has_ended(thread_self)) {
        baton_leave(thread_self);
    }
    atomic_signal_fence(memory_order_seq_cst);
    depth--;
}

int link_let_go(void)
{
    int before = depth;
    depth = 1;
    link_unlock();
    return before;
}

void link_take_back(int former_depth)
{
    link_lock();
    depth = former_depth;
}

bool scheduler_enter(void)
{
    /* A signal handler may run on a thread that is parked. An allocator takes locks, and so does
     * a library that has hooked its calls of mmap; following those would allocate. */
    if (!scheduler_is_on || allocator_depth > 0 || has_ended(thread_self) ||
        (depth > 0 && !baton_is_held_by(thread_self)))
        return false;
    link_lock();
    /* Accesses that were held back are this thread's, and come before what it does now. */
    if (depth == 1 && watch_is_on) {
        watch_flush_aside();
        accesses_flush();
    }
    return true;
}

bool scheduler_is_outermost(void)
{
    return depth == 1;
}

void scheduler_leave_and_test_cancel(void)
{
    bool is_outermost = scheduler_is_outermost();
    link_unlock();
    if (is_outermost)
        pthread_testcancel();
}

/* A child of fork has only the thread that made it, and is no rank. */
static void forget_threads(void)
{
    scheduler_is_on = false;
    thread_self = NULL;
    pthread_mutex_init(&library_lock, NULL);
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_threads);
}

bool scheduler_start(void)
{
    if (scheduler_is_on || !__libc_single_threaded || !life_controls_threads())
        return scheduler_is_on;
    watch_expect_threads();
    link_begin_threads();
    thread_self = scheduler_reserve();
    thread_self->state = RUN_RUNNING;
    threads.live = 1;
    baton_introduce(thread_self);
    baton_create(thread_self, true);
    life_watch_for_end();
    return scheduler_is_on = true;
}

struct rank_thread *scheduler_reserve(void)
{
    uint32_t number = 0;
    while (number < threads.count && !threads.all[number]->is_vacant)
        number++;
    if (number == threads.count)
        give_number(memory_new(1, sizeof(struct rank_thread)));
    *threads.all[number] = (struct rank_thread){number, RUN_READY};
    return threads.all[number];
}

void scheduler_admit(struct rank_thread *thread)
{
    threads.live++;
    baton_starting_threads++;
    make_ready(thread);
}

void scheduler_vacate(struct rank_thread *thread)
{
    thread->state = RUN_ENDED;
    thread->is_vacant = thread->number > 0;
}

void scheduler_begin_thread(struct rank_thread *self)
{
    thread_self = self;
    depth = 1;
    baton_introduce(self);
    baton_starting_threads--;
    await_turn(self);
    sync_note_switch();
    life_watch_for_end();
}

void scheduler_end_thread(void)
{
    static const struct rank_thread gone = {.state = RUN_ENDED};
    struct rank_thread *self = thread_self;
    self->state = RUN_ENDED;
    scheduler_wake(self, INT_MAX);
    if (self->is_detached)
        scheduler_vacate(self);
    /* Its place may soon be another's. */
    thread_self = (struct rank_thread *)&gone;
    if (--threads.live > 0)
        baton_pass(next_to_run(), self);
    depth = 0;
}

uint32_t scheduler_thread_count(void)
{
    return threads.count;
}

struct rank_thread *scheduler_thread(uint32_t number)
{
    return threads.all[number];
}

bool scheduler_wait(const void *object, vtime deadline, struct wait_reason reason)
{
    struct rank_thread *self = thread_self;
    self->object = object;
    self->deadline = deadline;
    self->has_timed_out = self->must_explain = false;
    self->is_cancellable = reason.is_cancellable;
    while (!(self->is_cancellable && self->is_interrupted)) {
        self->state = RUN_WAITING;
        threads.timed += deadline != VTIME_NEVER;
        DL_APPEND(threads.waiting, self);
        switch_away(self);
        if (!self->must_explain)
            break;
        self->must_explain = false;
        stuck_explain(reason.what ? reason : thread_construct, reason.what != NULL);
    }
    self->is_interrupted &= !self->is_cancellable;
    return !self->has_timed_out;
}

int scheduler_wake(const void *object, int most)
{
    int woken = 0;
    struct rank_thread *thread, *later;
    DL_FOREACH_SAFE (threads.waiting, thread, later) {
        if (thread->object == object && woken < most) {
            make_ready(thread);
            woken++;
        }
    }
    return woken;
}

int scheduler_count_waiting(const void *object)
{
    int count = 0;
    const struct rank_thread *thread;
    DL_FOREACH (threads.waiting, thread)
        count += thread->object == object;
    return count;
}

void scheduler_interrupt(struct rank_thread *thread)
{
    thread->is_interrupted = true;
    if (thread->state == RUN_WAITING && thread->is_cancellable)
        make_ready(thread);
}

bool scheduler_is_alone(void)
{
    return scheduler_is_on && !others_could_run() && threads.strays == 0;
}

bool scheduler_has_ready(void)
{
    collect_ready();
    return threads.ready != NULL;
}

void scheduler_yield(void)
{
    if (!scheduler_has_ready())
        return;
    make_ready(thread_self);
    switch_away(thread_self);
}

void scheduler_settle(void)
{
    const struct rank_thread *thread;
    DL_SEARCH_SCALAR(threads.ready, thread, is_between_teams, true);
    if (thread)
        scheduler_yield();
}

static void sleep_for(vtime duration, bool is_cancellable)
{
    scheduler_wait(NULL, clock_now() + smaller(duration, VTIME_NEVER / 8),
                   (struct wait_reason){.is_cancellable = is_cancellable});
}

void scheduler_give_way(void)
{
    if (threads.asking > 0)
        sleep_for(1, false);
    else
        scheduler_yield();
}

void scheduler_note_poll(uint32_t weight)
{
    enum { POLLS_PER_PAUSE = 4096, FIRST_PAUSE_NS = 1000, MOST_DOUBLINGS = 12 };
    threads.polls += weight;
    if (threads.polls < POLLS_PER_PAUSE) {
        if (weight >= SCHEDULER_SPIN)
            scheduler_yield();
        return;
    }
    threads.polls = 0;
    /* What it waits for may be up to another rank, which runs only if this one gives way. */
    if (threads.asking > 0 || threads.timed > 0 || weight >= SCHEDULER_SPIN)
        sleep_for((vtime)FIRST_PAUSE_NS << smaller(threads.pauses++ / 2, MOST_DOUBLINGS), false);
    else
        scheduler_yield();
}

bool scheduler_sleep(vtime duration)
{
    if (!scheduler_enter()) {
        /* It is a signal handler on a parked thread, which may not ask the simulator. */
        if (scheduler_is_on)
            clock_spend(duration);
        return scheduler_is_on;
    }
    bool is_sleep = duration > 0 && scheduler_is_outermost();
    sleep_for(larger(duration, 1), is_sleep);
    if (is_sleep)
        sync_note_sleep();
    /* At a lock, a thread of Python holds the interpreter, and so cannot be overtaken. */
    if (is_sleep && python_is_loaded)
        race_for(&threads, RACE_WAKING, __builtin_return_address(0));
    link_unlock();
    if (is_sleep)
        pthread_testcancel();
    return true;
}

struct reply *scheduler_ask(struct entry *entry)
{
    struct rank_thread *self = thread_self;
    sync_note_entry(entry);
    self->state = RUN_ASKING;
    threads.asking++;
    threads.question = entry;
    switch_away(self);
    struct reply *reply = link_own_reply();
    sync_note_reply(entry, reply->cause == REPLY_BEGINS_TURN);
    if (reply->count > 0)
        threads.pauses = 0;
    return reply;
}
