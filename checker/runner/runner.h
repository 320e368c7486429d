/* runner.h: makes the runs of one program, each with its search for a hidden deadlock.
 * Every run finds the files and the input as the first did. Only a reported one leaves files. */
#ifndef MPISIM_RUNNER_H
#define MPISIM_RUNNER_H

#include "checker/report/report.h"
#include "checker/schedule/logger.h"
#include "checker/schedule/schedule_chooser.h"
#include "checker/schedule/transcript.h"

#define RUN_DIFFERS_BY_ITSELF                                                                      \
    "the program is nondeterministic: it differs between runs by itself (time, random seeds, "     \
    "threads)"

#define RUN_HAS_DOUBTS                                                                             \
    "it may hang with less buffering, but the run that would tell could not be made or did not "   \
    "end; try --model strict"

enum run_mode {
    RUN_SILENT,
    RUN_CACHED,   /* silent; a rank need not run if it is known what it would do */
    RUN_DRAWN,    /* silent; the page draws its findings on it */
    RUN_COMPARED, /* silent, and drawn beside the run that was drawn before it */
    RUN_REPORTED, /* the report counts it and gets its findings, and its output is shown */
};

/* When MPI_Win_lock_all takes its locks: see checker/deadlock/early_locks.h. */
enum locking {
    LOCKING_BOTH_WAYS, /* as told, and then early in a further run, if that could hang */
    LOCKING_AS_TOLD,
    LOCKING_EARLY,
};

/* What to vary if a reported run fails its own check: see dependence.h. */
enum rerun_scope { RERUN_NEVER, RERUN_FOR_BUFFERS, RERUN_FOR_ALL };

/* All zeros is a silent run with every default. */
struct run_options {
    enum run_mode mode;
    const GArray *answers;           /* or NULL; they must outlive the run */
    struct chooser *chooser;         /* or NULL */
    struct chooser *supervisor;      /* or NULL; one that is asked nothing, but may end the run */
    struct data_timing *data_timing; /* or NULL */
    struct observer *observers[3];
    struct output_sink *output; /* in place of the runner's, or NULL */
    bool drops_output;          /* even if the run is reported */
    char *const *wrapper;       /* these five as in struct run_setup and its world */
    int wrapped_rank;
    int64_t deadline_us;
    bool may_be_void, outlasts_faults;
    bool resumes;      /* as in struct run_setup; for a silent run that may be void */
    bool logs_briefly; /* no transcript, and only the first choices of a long run */
    enum keeping keeps;
    bool hashes_states; /* as in struct settings */
    bool skips_search;
    bool skips_polls;   /* as in struct schedule_chooser; the transcript then lacks those calls */
    bool guesses_loops; /* as in search_new */
    enum locking locking;
    enum rerun_scope reruns;
    bool skips_unseen_waits; /* since another run of the program stands for this one */
    int confirms;            /* how many runs, one inside another, wait for this one's verdict */
};

/* A run that has ended. */
struct run {
    struct run_result result;
    struct findings *findings;
    struct schedule_chooser schedule_chooser;
    struct logger logger;
    struct transcript transcript;
    GArray *deadlock; /* the answers that bring about the deadlock that was hidden, or NULL */
    struct candidate *hidden; /* the same, with its finding */
    bool has_doubts;          /* one is suspected, but no run could tell */
    bool early_locks_matter;
    struct chooser unseen_waits; /* as in unseen_waits.h */
};

/* Commands have tools/cli/command_runner.h. Tests supply ranks of their own. */
struct runner {
    /* Adds the model, the cluster and the scenario. */
    void (*set_up)(struct runner *runner, struct run_setup *setup);
    struct run_result (*execute)(struct runner *runner, struct run_setup *setup);

    /* Writes a schedule, with `suffix` added to its usual name, and returns the path; or NULL,
     * having said why in the report. `transcript` is of a run that followed it, or NULL.
     * `finding` is the identity of what it shows, or NULL. */
    char *(*save)(struct runner *runner, const GArray *answers, const struct transcript *transcript,
                  const char *suffix, const char *finding);

    /* In a child of fork: gets a runtime of its own. False if it cannot. */
    bool (*detach)(struct runner *runner);

    struct runtime *runtime;
    struct report *report;
    struct output_sink *output; /* of reported runs, or NULL */
    enum file_use files;        /* of reported runs */
    bool seeded;                /* what a run's options leave open is chosen at random */
    uint64_t seed;
    struct timed_lines *timed_lines; /* what digests of output leave out, or NULL; owned */
    bool is_detached;
};

/* A hidden deadlock is in the run's findings, but is not added to the report. */
struct run *runner_run(struct runner *runner, const struct run_options *options);
void run_free(struct run *run);

/* The one run of a command: it writes the real files unless the runner's are private, its hidden
 * deadlock is reported with a schedule, and if `saves`, so is its own schedule. */
struct run *runner_run_once(struct runner *runner, struct run_options options, bool saves);

/* Draws a run with these answers beside the one drawn last, if the report draws any. */
void runner_compare(struct runner *runner, const GArray *answers);

/* Whether a finding of that rule is the one that run->deadlock is for. */
bool run_hid(enum rule_id rule);

#endif
