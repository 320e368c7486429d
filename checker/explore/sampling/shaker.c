#include "checker/explore/sampling/shaker.h"

#include "checker/explore/sampling/chance.h"
#include "checker/explore/sampling/novelty.h"

enum {
    STEP = 256, /* the mean of an ordinary delay */
    LONGEST_DOUBLINGS = 11,
    MOST_BACKOFF = 16, /* doublings, so that a loop waits out any delay in few tries */
    EAGER_ODDS = 8,
    EAGER_POLLS = 8,
};

/* What is slow together. */
enum grouping { BY_ITSELF, BY_THREAD, BY_SITE, BY_TAG, BY_LINK, BY_PEER, GROUPINGS };

enum slowness {
    SLOW_NONE,
    SLOW_FEW,
    SLOW_MOST,
    SLOW_BY_PRIORITY, /* each group by a power of two of its own */
};

struct delays {
    uint64_t seed;
    enum grouping grouping;
    enum slowness slowness;
    uint64_t odds;      /* of being one of the few */
    uint64_t doublings; /* of the longest */
    uint64_t period;    /* the groups are dealt anew after so many operations */
};

/* Which of the options that have come. */
enum preference { PREFER_FIRST, PREFER_LAST, PREFER_ANY };

struct shaken_thread {
    uint64_t due; /* of its wait */
    int in_vain;  /* polls and looks in a row */
};

/* An operation's slot has the time at which a send arrives, a receive or claim is due, and, once it
 * is complete, that becomes known. */
struct shaker {
    struct chooser chooser;
    struct observer observer;
    uint64_t seed;
    struct delays messages, threads;
    enum preference preference;
    int eagerness;       /* so many polls fail before their pause doubles */
    uint64_t other_odds; /* of a random answer to any other kind of choice */
    int further_turns;
    GArray *kept;
    uint64_t now, operations;
    GHashTable *by_thread;
};

static struct delays pick_delays(uint64_t *seed, uint64_t operations, enum grouping commonest)
{
    struct delays delays = {.seed = hash_mix(*seed, 1)};
    delays.grouping = chance_below(seed, 2) ? commonest : chance_below(seed, GROUPINGS);
    delays.slowness = chance_below(seed, 2) ? SLOW_FEW : chance_below(seed, SLOW_BY_PRIORITY + 1);
    delays.odds = 2 * chance_of_any_scale(seed, 5);
    delays.doublings = 3 + chance_below(seed, LONGEST_DOUBLINGS - 2);
    delays.period = 1 + operations / chance_of_any_scale(seed, 8);
    return delays;
}

static uint64_t group_of(struct shaker *shaker, enum grouping grouping, const struct thread *thread,
                         const struct site *site, const struct operation *operation)
{
    uint64_t who = (uint64_t)thread->process->id << 32 | (uint32_t)thread->index;
    switch (operation || grouping < BY_TAG ? grouping : BY_THREAD) {
    case BY_THREAD:
        return who;
    case BY_SITE:
        return site_digest(site);
    case BY_TAG:
        return hash_mix((uint64_t)operation->tag, (uint64_t)operation->bytes);
    case BY_LINK:
        return hash_mix(who, (uint64_t)operation->peer);
    case BY_PEER:
        return (uint64_t)operation->peer;
    default:
        return chance_below(&shaker->seed, UINT64_MAX);
    }
}

static uint64_t delay_of(struct shaker *shaker, const struct delays *delays,
                         const struct thread *thread, const struct site *site,
                         const struct operation *operation)
{
    uint64_t delay = 1 + chance_below(&shaker->seed, 2 * STEP);
    if (delays->slowness == SLOW_NONE)
        return delay;
    uint64_t seed = hash_mix(delays->seed + shaker->operations / delays->period,
                             group_of(shaker, delays->grouping, thread, site, operation));
    if (delays->slowness == SLOW_BY_PRIORITY)
        return delay << chance_below(&seed, delays->doublings);
    bool is_one_of_few = chance_below(&seed, delays->odds) == 0;
    return is_one_of_few == (delays->slowness == SLOW_FEW) ? delay << delays->doublings : delay;
}

static struct shaken_thread *state_of(const struct shaker *shaker, const struct thread *thread)
{
    struct shaken_thread *state = g_hash_table_lookup(shaker->by_thread, thread);
    if (!state)
        g_hash_table_insert(shaker->by_thread, (void *)thread,
                            state = g_new0(struct shaken_thread, 1));
    return state;
}

static uint64_t next_step(struct shaker *shaker, const struct thread *thread,
                          const struct site *site, const struct operation *operation)
{
    uint64_t delay = delay_of(shaker, &shaker->threads, thread, site, operation);
    int backoff = MIN(state_of(shaker, thread)->in_vain / shaker->eagerness, MOST_BACKOFF);
    return shaker->now + delay + (backoff > 1 ? chance_below(&shaker->seed, STEP << backoff) : 0);
}

static uint64_t time_of(const struct shaker *shaker, const struct operation *operation)
{
    return operation ? GPOINTER_TO_SIZE(OBSERVER_SLOT(&shaker->observer, operation)) : 0;
}

static void set_time(struct shaker *shaker, const struct operation *operation, uint64_t time)
{
    OBSERVER_SLOT(&shaker->observer, operation) = GSIZE_TO_POINTER(time);
}

static uint64_t arrival_of(struct shaker *shaker, const struct operation *operation)
{
    return shaker->now +
           delay_of(shaker, &shaker->messages, operation->thread, operation->site, operation);
}

static void started(struct observer *observer, const struct operation *operation)
{
    struct shaker *shaker = CONTAINER_OF(observer, struct shaker, observer);
    bool acts = !operation->poll && operation->class->kind != OPERATION_OTHER &&
                operation->class->kind != OPERATION_LOCAL;
    shaker->operations += !operation->poll;
    if (acts)
        state_of(shaker, operation->thread)->in_vain = 0;
    set_time(shaker, operation,
             operation->class->kind == OPERATION_SEND
                 ? arrival_of(shaker, operation)
                 : next_step(shaker, operation->thread, operation->site, operation));
}

static void matched(struct observer *observer, const struct operation *send,
                    const struct operation *receive)
{
    struct shaker *shaker = CONTAINER_OF(observer, struct shaker, observer);
    set_time(shaker, receive, time_of(shaker, send));
}

static void completed(struct observer *observer, const struct operation *operation)
{
    struct shaker *shaker = CONTAINER_OF(observer, struct shaker, observer);
    enum operation_kind kind = operation->class->kind;
    if (kind == OPERATION_OTHER && operation->only_looks)
        state_of(shaker, operation->thread)->in_vain++;
    else if (kind == OPERATION_OTHER)
        state_of(shaker, operation->thread)->in_vain = 0;
    if (kind != OPERATION_SEND && kind != OPERATION_RECEIVE)
        set_time(shaker, operation, arrival_of(shaker, operation));
}

static void blocked(struct observer *observer, const struct thread *thread)
{
    struct shaker *shaker = CONTAINER_OF(observer, struct shaker, observer);
    if (!thread->wait.decided)
        state_of(shaker, thread)->due = next_step(shaker, thread, thread->wait.site, NULL);
}

/* When an option comes about, or UINT64_MAX. For a wait, the options are all its positions. */
static uint64_t option_time(const struct shaker *shaker, const struct choice *choice, int option)
{
    if (choice->kind == CHOICE_MATCH)
        return option == CHOICE_NONE ? UINT64_MAX : time_of(shaker, choice_offer(choice, option));
    const struct operation *operation = choice->thread->wait.operations[option];
    return operation->done ? time_of(shaker, operation) : UINT64_MAX;
}

static int option_count(const struct choice *choice)
{
    return choice->kind == CHOICE_MATCH ? choice->option_count
                                        : (int)choice->thread->wait.operation_count;
}

static int option_at(const struct choice *choice, int index)
{
    return choice->kind == CHOICE_MATCH ? choice->options[index] : index;
}

static bool is_poll(const struct choice *choice)
{
    return choice->operation ? choice->operation->poll : choice->thread->wait.poll;
}

static uint64_t due_time(const struct shaker *shaker, const struct choice *choice)
{
    uint64_t due = choice->operation ? time_of(shaker, choice->operation)
                                     : state_of(shaker, choice->thread)->due;
    if (choice->kind == CHOICE_TURN || is_poll(choice))
        return due;
    uint64_t first = UINT64_MAX;
    for (int i = 0; i < option_count(choice); i++)
        first = MIN(first, option_time(shaker, choice, option_at(choice, i)));
    return first == UINT64_MAX ? due : MAX(due, first);
}

/* CHOICE_NONE if none has come. */
static int prefer(struct shaker *shaker, const struct choice *choice)
{
    int best = CHOICE_NONE;
    uint64_t best_rank = 0;
    for (int i = 0; i < option_count(choice); i++) {
        uint64_t time = option_time(shaker, choice, option_at(choice, i));
        if (time > shaker->now)
            continue;
        uint64_t rank = shaker->preference == PREFER_FIRST ? UINT64_MAX - time
                        : shaker->preference == PREFER_LAST
                            ? time
                            : chance_below(&shaker->seed, UINT64_MAX);
        if (rank >= best_rank) {
            best = option_at(choice, i);
            best_rank = rank;
        }
    }
    return best;
}

static bool is_ready(const struct shaker *shaker, const struct choice *choice)
{
    if (choice->thread->wait.mode == WAIT_SOME)
        return option_time(shaker, choice, (int)choice->part) <= shaker->now;
    for (int i = 0; i < option_count(choice); i++)
        if (option_time(shaker, choice, i) > shaker->now)
            return false;
    return true;
}

static int decide(struct shaker *shaker, const struct choice *choice)
{
    if (choice->kind == CHOICE_TURN)
        return choice->answer;
    int answer = choice->kind == CHOICE_READY ? is_ready(shaker, choice) : prefer(shaker, choice);
    bool fails = answer == (choice->kind == CHOICE_READY ? false : CHOICE_NONE);
    struct shaken_thread *state = state_of(shaker, choice->thread);
    state->in_vain = fails ? state->in_vain + (choice->part == 0) : 0;
    return answer == CHOICE_NONE && !is_poll(choice) ? choice->answer : answer;
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    enum { TIMED = 1 << CHOICE_MATCH | 1 << CHOICE_ANY | 1 << CHOICE_READY | 1 << CHOICE_TURN };
    struct shaker *shaker = CONTAINER_OF(chooser, struct shaker, chooser);
    struct answer key = answer_of(choice);
    if (shaker->kept && answers_find(shaker->kept, &key))
        return choice->answer;
    /* A prefix has no answer for it if it was made without further turns. */
    if (choice->kind == CHOICE_FURTHER)
        return shaker->kept ? choice->answer : shaker->further_turns;
    if (!(TIMED >> choice->kind & 1))
        return choice->option_count > 0 && chance_below(&shaker->seed, shaker->other_odds) == 0
                   ? choice->options[chance_below(&shaker->seed, (uint64_t)choice->option_count)]
                   : choice->answer;
    uint64_t due = due_time(shaker, choice);
    if (!choice->last_call && choice->part == 0) {
        chooser->later_order = due;
        return CHOICE_LATER;
    }
    shaker->now = MAX(shaker->now, due);
    return decide(shaker, choice);
}

struct shaker *shaker_new(uint64_t seed, uint64_t operations, const GArray *kept)
{
    /* Less buffering only adds deadlocks, which each run is searched for. A cancel can be steered
     * only if its future is known. */
    enum {
        UNSHAKEN = 1 << CHOICE_BUFFER | 1 << CHOICE_SYNC | 1 << CHOICE_EARLY | 1 << CHOICE_CANCEL |
                   1 << CHOICE_WITHHOLD | 1 << CHOICE_CLOCK | 1 << CHOICE_TASK,
    };
    struct shaker *shaker = g_new(struct shaker, 1);
    *shaker = (struct shaker){
        .chooser = {.kinds = ~(unsigned)UNSHAKEN, .choose = choose},
        .observer = {.started = started,
                     .matched = matched,
                     .completed = completed,
                     .blocked = blocked},
        .kept = kept ? answers_sorted(kept) : NULL,
        .by_thread = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    shaker->messages = pick_delays(&seed, operations, BY_ITSELF);
    shaker->threads = pick_delays(&seed, operations, BY_THREAD);
    shaker->preference =
        chance_below(&seed, 2) ? PREFER_FIRST : PREFER_LAST + chance_below(&seed, 2);
    shaker->eagerness = chance_below(&seed, EAGER_ODDS) == 0 ? EAGER_POLLS : 1;
    shaker->other_odds = chance_of_any_scale(&seed, 5);
    /* With many, a program that mostly locks runs past the limit of a sample. */
    static const int further[] = {FURTHER_TURNS_MANY, FURTHER_TURNS_MANY, FURTHER_TURNS_FEW, 0};
    shaker->further_turns = further[hash_mix(seed, CHOICE_FURTHER) % COUNT_OF(further)];
    shaker->seed = seed;
    return shaker;
}

void shaker_free(struct shaker *shaker)
{
    g_clear_pointer(&shaker->kept, g_array_unref);
    g_hash_table_unref(shaker->by_thread);
    g_free(shaker);
}

struct chooser *shaker_chooser(struct shaker *shaker)
{
    return &shaker->chooser;
}

struct observer *shaker_observer(struct shaker *shaker)
{
    return &shaker->observer;
}
