/* state.h: the world's jobs, processes and threads, for all who read them. */
#ifndef MPISIM_WORLD_STATE_H
#define MPISIM_WORLD_STATE_H

#include "core/wire/entry.h"
#include "core/wire/settings.h"
#include "core/world/interface/data_timing.h"
#include "core/world/interface/finding.h"
#include "core/world/interface/network.h"
#include "core/world/interface/timers.h"

/* On the pointers between the world's structs. checker/ is built with it as const, so nothing that
 * it reaches from a const struct can be changed either. */
#ifndef VIEWED
#define VIEWED
#endif

/* The nth send, receive, collective or test that a thread makes through one MPI call, from 1.
 * Polls that find nothing are further attempts at the same one, so they move no other name. */
struct ordinal {
    const char *call; /* never freed */
    uint32_t nth, attempt;
};

struct job {
    int index;
    int first_process, size;
    int finalizing; /* how many of its processes have entered MPI_Finalize */
    vtime last_finalize;
    const struct process *parent; /* the one that spawned it, or NULL */
    int generation;
    GQueue links; /* the communicators that connect it to other jobs */
};

/* The wait or test that a thread is in. A blocking call is an operation and a wait for it. */
struct wait {
    bool active;
    enum wait_mode mode;
    bool poll;
    bool repeats;             /* as ENTRY_REPEATS */
    bool has_locals;          /* some of its operations are OPERATION_LOCAL */
    bool settled, unanswered; /* as ENTRY_SETTLED and ENTRY_THEN_FINISH */
    uint32_t count;           /* as in struct choice */
    struct ordinal name;      /* only if it is a test, or a wait for any or some */
    const struct site *site;
    vtime since;
    VIEWED struct operation **operations;
    uint32_t operation_count, capacity;
    uint32_t missing;   /* how many of the operations that it will return are not done */
    bool decided;       /* it is known which those are */
    bool parts_refused; /* a wait for some: only the choice of a single one is left */
    struct timer timer;
};

/* A thread's polling loop, if it is in one: see polling.h. */
struct polling {
    uint64_t streak;  /* failed polls since one of its own succeeded */
    uint64_t in_vain; /* those since anything was done in the world, even in vain */
    uint64_t unasked; /* those that the rank was allowed to refuse by itself */
    uint64_t seen_looks, seen_progress;
    struct loop { /* since the last progress */
        uint64_t calls;
        uint64_t level;  /* the number of calls at which its latest inspection fell due */
        int asks_left;   /* of that inspection */
        int repeats;     /* how often it has come back to its mark */
        uint64_t serial; /* the world's, and... */
        vtime since;     /* ...the time, when it last did so */
        bool uses_window, is_parked;
    } loop;
};

enum thread_state {
    THREAD_BLOCKED,
    THREAD_DUE,      /* its reply is ready, and goes out when its time comes */
    THREAD_RELEASED, /* it has its reply, and its turn is still to come */
    THREAD_RUNNING,
    THREAD_AWAY, /* running, but not waited for: see world_leave_away */
};

/* The unit that blocks. */
struct thread {
    VIEWED struct process *process;
    int index;
    vtime clock;
    uint32_t count;       /* of the operations and waits so far */
    uint32_t local_count; /* of those that only order requests which are complete already */
    uint32_t uncounted;   /* those of MPI_Win_sync, which a loop calls as often as time allows */
    call_id call;         /* that its entries are of */
    struct ordinal_counter *counters; /* see naming.h */
    uint32_t counter_count;
    struct wait wait;
    enum thread_state state;
    bool is_outside; /* it is blocked only in that it does not run: see engine/threads.h */
    uint64_t box;    /* where its replies go; 0 for a process's first thread */
    struct reply reply;
    struct timer turn;
    struct polling polling;
    struct inquiry { /* see polling_inquire */
        enum poll_comparison wanted;
        const struct site *site, *asked, *in_circle;
    } inquiry;
    uint16_t skipped_polls; /* after the one that is being refused: see polling_skip */
};

/* How many operations and waits the program itself has made. */
static inline uint32_t thread_steps(const struct thread *thread)
{
    return thread->count - thread->local_count + thread->uncounted;
}

enum process_state { PROCESS_RUNNING, PROCESS_STOPPED, PROCESS_EXITED };

struct process {
    int id, rank, host;
    VIEWED struct job *job;
    enum process_state state;
    const struct site *initialized, *finalized, *last_site, *exit_site;
    VIEWED struct operation *finalize;
    GPtrArray *threads;
    struct scheduling *scheduling; /* NULL unless it has several threads, which run one at a time */
    GPtrArray *sites;              /* by site_id */
    GPtrArray *slots;              /* struct operation, by slot */
    GArray *communicator_counts;   /* int, by site_id: how many it holds that were made there */
    GPtrArray *abandoned;          /* freed receives that are done, for the next reply */
    GHashTable *site_usage;        /* see subjects.h; NULL while it is empty */
    GQueue cancellations;          /* see cancellations.h */
    GArray *previews;              /* uint32_t: slots whose data may go with the next reply */
    int running;                   /* threads whose entries the current turn still has to commit */
    int exposures;         /* while others can reach its memory, it never runs ahead of its turn */
    vtime link_free;       /* when its last message has left */
    int64_t backlog;       /* its messages that are not received yet, large ones counting more */
    GList held_back;       /* has data while it is: see p2p/backlog.h */
    uint64_t heard;        /* operations after this serial cannot have influenced it yet */
    struct entry *kept;    /* the call at which the checkpoint stopped it, or NULL */
    bool detained;         /* the checkpoint has not let it go on yet */
    bool keeps_state;      /* it writes files or shares memory, so its replies do not define it */
    bool shares_memory;    /* with other ranks, so it runs only in its own turns */
    bool outsider;         /* it may write entries outside its turns */
    bool helpers_may_call; /* it has several threads, and a thread level that lets them use MPI */
    bool has_strays;       /* threads that its scheduler has lost hold of, for now */
};

/* How the world reaches real processes. Tests supply their own. */
struct world_host {
    void (*reply)(struct world_host *host, const struct thread *thread, const struct reply *reply);
    void (*kill)(struct world_host *host, const struct process *process);

    /* Starts `count` processes from `first` on, of a job that world_add_job has just made.
     * `directory` may be NULL. False if the command cannot be run. */
    bool (*launch)(struct world_host *host, const struct process *first, int count, int appnum,
                   char *const *argv, const char *directory);

    /* Copies to or from runs of memory in a process that has exposures; false on a bad address. */
    bool (*access)(struct world_host *host, const struct process *process, bool write,
                   const struct range *runs, size_t run_count, void *data);

    /* Optional: whether a thread that is not in MPI may yet call it. */
    bool (*is_awake)(struct world_host *host);
};

enum { OBSERVER_LIMIT = 16 };

struct resolved_buffer;
struct chooser;
struct observer;

struct world_setup {
    struct settings settings;
    struct heap *heap;
    struct world_host *host;
    struct network *network;
    struct finding_sink *findings;
    struct checkpoint *checkpoint;                                                    /* or NULL */
    void (*inspect)(const struct world *world, const struct resolved_buffer *buffer); /* optional */
    void (*inspect_wildcard)(const struct world *world,
                             const struct operation *receive); /* likewise */
    /* Optional: whether a load may be that of a loop which waits for a flag. */
    bool (*may_poll)(const struct site *site, bool is_small);
    struct data_timing *data_timing;              /* or NULL */
    struct chooser *choosers[OBSERVER_LIMIT + 1]; /* each list ends at its first NULL */
    struct observer *observers[OBSERVER_LIMIT + 1];
    bool expects_ready_sends; /* then even the first one is checked exactly */
    bool outlasts_faults;     /* when a rank dies, the others go on as far as they can */
};

enum world_end {
    WORLD_GOES_ON,
    WORLD_FINISHED,    /* every process ended by itself */
    WORLD_STOPPED,     /* by a fault, which was reported */
    WORLD_DEADLOCKED,  /* reported too */
    WORLD_UNSATISFIED, /* stuck only because a chooser's answer or hold can never be met */
    WORLD_GAVE_UP,     /* at a bound; `reason` says which */
    WORLD_FAILED,      /* mpisim cannot do the job; `reason` says why */
};

struct world {
    struct world_setup setup;            /* a copy, whose `findings` is `sink` */
    struct finding_sink sink, *findings; /* that tells the observers, and passes them on to this */
    int observer_count;
    struct causality *causality;     /* NULL until causality_start */
    struct files *files;             /* NULL until a file is used */
    struct freed_sends *freed_sends; /* NULL until the request of a send is freed */
    struct observer *sharing;        /* NULL until a shared window is watched */
    unsigned chosen_kinds, watched_kinds;
    vtime now;
    vtime latest;       /* the last time for which something is known to happen */
    uint64_t progress;  /* grows whenever something happens that may end a polling loop */
    struct standstill { /* since then */
        uint64_t looks; /* steps of operations that only look */
        uint64_t level; /* of the inspection that all threads take part in */
        enum { STANDSTILL_UNKNOWN, STANDSTILL_SUSPECTED, STANDSTILL_PROVED } stage;
    } standstill;
    uint64_t serial;
    uint64_t timer_order;
    uint64_t resource_count;
    uint64_t steps_postponed, steps_faulted,
        steps_held_back; /* for how many steps each has been so */
    struct timers timers;
    GPtrArray *jobs, *processes;
    GHashTable *communicators; /* by context */
    GPtrArray *communicator_list;
    guint communicators_kept; /* by the last sweep of that list */
    VIEWED struct communicator *last_communicator;
    GHashTable *ports, *services, *contested_names; /* by name */
    VIEWED struct operation *operations, *spare_operations;
    int64_t operations_allocated;
    GQueue postponed;    /* timers of choices that a chooser put off */
    GQueue held_back;    /* processes */
    GPtrArray *spinning; /* threads whose polling loop only another thread can end */
    GArray *options;
    bool last_call;
    bool draining;     /* a fatal error: turns that have begun are finished, and no others begin */
    bool faulted;      /* a process ended early, so those that wait for it are not deadlocked */
    bool unordered;    /* real time decided the order of some threads or processes */
    bool has_branched; /* a choice has come up at which runs commonly part */
    bool has_read_clock; /* some rank has; known only at the end */
    bool has_windows;    /* or has had, so ranks may have told each other things through memory */
    bool has_other_communicators; /* than the predefined ones; or has had */
    VIEWED struct process *turn;
    GPtrArray *outsiders;
    int live_processes;
    enum world_end end;
    char *reason;
};

enum { WORLD_PROCESS_LIMIT = 1 << 20, WORLD_THREAD_LIMIT = 1 << 20 };

/* Each adds to the end of its list, which must have room. */
void world_setup_add_chooser(struct world_setup *setup, struct chooser *chooser);
void world_setup_add_observer(struct world_setup *setup, struct observer *observer);

/* The time of the next thing to happen, or VTIME_NEVER. */
vtime world_next_time(const struct world *world);

static inline VIEWED struct process *world_process(const struct world *world, int id)
{
    return g_ptr_array_index(world->processes, id);
}

static inline VIEWED struct thread *process_thread(const struct process *process, int index)
{
    return g_ptr_array_index(process->threads, index);
}

static inline bool process_is_done_with_mpi(const struct process *process)
{
    return process->state != PROCESS_RUNNING || process->finalize || process->finalized;
}

bool process_has_thread(const struct process *process, enum thread_state state);

/* NULL for a number that the process has not defined. */
const struct site *process_site(const struct process *process, site_id site);

struct location process_location(const struct process *process, const struct site *site);

/* These return the rule's MPI error class. */
int world_report(const struct world *world, const struct finding *finding);
#define world_fault(world, rule, where, ...)                                                       \
    world_report(world, FINDING(rule, (struct location[]){where}, 1, __VA_ARGS__))

/* With a second location under that label, unless it has no site. */
#define world_fault_with(world, rule, where, label, related, ...)                                  \
    world_report_pair(world, (rule).id, RULE_ARGUMENTS(rule, __VA_ARGS__), where,                  \
                      labelled(related, LABEL(rule, label)))
int world_report_pair(const struct world *world, enum rule_id rule, const char *const *arguments,
                      struct location where, struct location related);

/* Adds a finding that says who waits for whom. */
void deadlock_describe(const struct world *world, struct deadlock_rules rule,
                       struct finding_sink *sink);

/* Commits one type of entry; false if the entry makes no sense, which only a damaged channel
 * explains. The handler takes the payload by moving it out; what it leaves is released. */
typedef bool entry_handler(struct world *world, struct thread *thread, struct entry *entry);

#endif
