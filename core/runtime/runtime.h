/* runtime.h: runs a program's real processes against the state machine, as often as asked. */
#ifndef MPISIM_RUNTIME_H
#define MPISIM_RUNTIME_H

#include "core/world/interface/chooser.h"

struct program {
    char *const *argv;
    const char *directory;                              /* NULL for the current one */
    char *const *environment;                           /* "NAME=value" additions, or NULL */
    char **(*environment_of_spawned)(const char *path); /* optional: further ones, to be freed */
    uint32_t hash_seed;                                 /* for Python */
    bool has_system_threads;                            /* the system orders them */
    bool has_teams_of_one; /* as in schedules of version 1, unless the user says otherwise */
    bool forkable; /* an executable that links MPI itself: ranks may be forked before its main */
    struct program *next; /* NULL, or another one of the same job; then none is forkable... */
    int ranks;            /* ...and this one has so many ranks */
};

/* Gets the program's output in its final order. `stream` is 1 or 2. */
struct output_sink {
    void (*write)(struct output_sink *sink, const struct process *process, int stream,
                  const char *data, size_t bytes);
    /* If mpisim's own two streams are one file, all output may come as stream 1, in its true
     * order. Otherwise only the order within each stream is fixed, and not the pieces. */
    bool may_join_streams;
    /* Optional: all of a turn's output has been written. Unlike the writes, this comes at the same
     * point among the observers' events in every run. */
    void (*turn_ended)(struct output_sink *sink, const struct process *process);
};

/* The steps of a run, for whoever keeps its time. */
struct stepper {
    struct world *world;
    /* Commits the turn that world_advance returned. */
    void (*take_turn)(struct stepper *stepper, struct process *process);
    /* Call when world_next_time is VTIME_NEVER and no message is being carried. */
    void (*stalled)(struct stepper *stepper);
};

struct driver {
    /* Steps until world->end is set. */
    void (*drive)(struct driver *driver, struct stepper *stepper);
    /* Comes before the network is asked anything, and may be slow the first time. */
    bool (*prepare)(struct driver *driver, GError **error);
};

/* Every run but a real one finds the files as they were before the runtime's first run. */
enum file_use {
    FILES_PRIVATE, /* what it writes is dropped */
    FILES_KEPT,    /* what it writes waits for runtime_commit_files, or for the next such run */
    FILES_REAL,    /* it writes the real files as it goes; only private runs may follow */
};

struct run_setup {
    struct world_setup world;       /* the runtime supplies `heap` and `host` */
    struct driver *driver;          /* keeps its time */
    struct output_sink *output;     /* NULL drops the output */
    int input;                      /* the descriptor that rank 0 reads, or -1 */
    const _Atomic off_t *input_fed; /* if that is a pipe: at least what has gone into it; or NULL */
    char *const *wrapper;           /* NULL, or a command such as gdb to put before one rank's... */
    int wrapped_rank;               /* ...which then keeps mpisim's own terminal */
    bool reuses;  /* if possible, and only with FILES_PRIVATE: see reuse/replay_cache.h */
    bool resumes; /* likewise: see reuse/snapshots.h */
    enum file_use files;
    bool may_be_void;    /* the caller makes a void run again; those two need that */
    int64_t deadline_us; /* at most interruption_deadline_us; 0 gives the second of grace */
    struct finding_sink *notices; /* hears at once of a rank that is silent for... */
    double notice_seconds;        /* ...so long, and then ten times as long; or NULL */
};

struct run_result {
    enum world_end end;
    char *reason; /* the caller frees it */
    vtime virtual_time;
    int signal;              /* that interrupted mpisim, or 0; `end` is then WORLD_GAVE_UP */
    bool unordered;          /* as in struct world */
    bool has_racing_threads; /* that may tell each other things which no choice stands for */
    bool output_unordered;
    bool used_mpi;
    bool read_clock;
    uint64_t operations;
    bool is_void;       /* all that it has reported is void, and another try gets further */
    bool has_effects;   /* ranks write files or the like */
    bool changes_files; /* which are then a part of the program's state */
    bool reaches_out;   /* they use what no view covers, such as a port: runs must not overlap */
    bool lacks_files;   /* it failed for want of files of its own, so its findings are void */
};

/* Whether the system refuses to turn address randomisation off, as Docker does by default. */
bool runtime_addresses_vary(void);

/* What a world that has concluded tells of its run. */
struct run_result run_result_of(const struct world *world);

struct runtime;

/* Checks the system's limits and sets up the channel. The program must outlive the result. */
struct runtime *runtime_new(const struct program *program, int ranks, GError **error);

/* One run, from launch until no process of it is left. */
struct run_result runtime_run(struct runtime *runtime, const struct run_setup *setup);

/* Leaves the real files as the last whole run with FILES_KEPT did, if there was one. No run may
 * follow. */
bool runtime_commit_files(struct runtime *runtime, GError **error);

void runtime_free(struct runtime *runtime);

/* In a child of fork: a runtime of its own, which knows what the parent's has learnt; or NULL. */
struct runtime *runtime_after_fork(struct runtime *parents);

#endif
