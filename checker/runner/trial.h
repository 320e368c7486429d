/* trial.h: one run under a schedule, with the search for a deadlock that buffering hid. */
#ifndef MPISIM_TRIAL_H
#define MPISIM_TRIAL_H

#include "checker/findings/findings.h"
#include "checker/schedule/logger.h"
#include "checker/schedule/schedule_chooser.h"
#include "checker/schedule/transcript.h"

#define TRIAL_DIFFERS_BY_ITSELF                                                                    \
    "the program is nondeterministic: it differs between runs by itself (time, random seeds, "     \
    "threads)"

#define TRIAL_HAS_DOUBTS                                                                           \
    "it may hang with less buffering, but the run that would tell could not be made or did not "   \
    "end; try --model strict"

/* Every run finds the files and the input as the first did. Only a shown one leaves files. */
enum trial_manner {
    TRIAL_REAL,     /* silent */
    TRIAL_QUICK,    /* silent; a rank need not run if it is known what it would do */
    TRIAL_COMPARED, /* silent, and drawn beside the run that is shown */
    TRIAL_SHOWN,    /* the run that the report is about, with its output */
};

/* The program on its cluster, as a command has set it up. Tests supply their own. */
struct stage {
    struct run_setup (*set_up)(struct stage *stage, struct findings *findings,
                               enum trial_manner manner);
    /* Only the flags and `virtual_time` of the result count, and only if it is silent. */
    struct run_result (*run)(struct stage *stage, struct run_setup *setup,
                             struct findings *findings, enum trial_manner manner);

    /* Writes a schedule, with `suffix` added to its usual name, and returns the path; or NULL,
     * having said why in the report. `transcript` is of a run that followed it, or NULL.
     * `finding` is the identity of what it shows, or NULL. */
    char *(*save)(struct stage *stage, const GArray *answers, const struct transcript *transcript,
                  const char *suffix, const char *finding);

    /* Optional: passes on what a silent run has printed, as if it had been shown. */
    void (*print)(struct stage *stage, int stream, const GString *text);

    /* In a child of fork: gets ranks of its own. False if it cannot. */
    bool (*detach)(struct stage *stage);
    void (*close)(struct stage *stage);
};

enum { TRIAL_OBSERVERS = 2 };

/* When MPI_Win_lock_all takes its locks: see checker/deadlock/early_locks.h. */
enum locking {
    LOCKING_BOTH_WAYS, /* as told, and then early in a further run, if that could hang */
    LOCKING_AS_TOLD,
    LOCKING_EARLY,
};

/* All zeros is a silent run with every default. */
struct script {
    enum trial_manner manner;
    const GArray *answers; /* or NULL; they must outlive the trial */
    bool seeded;
    uint64_t seed;
    struct chooser *chooser; /* or NULL */
    struct observer *observers[TRIAL_OBSERVERS];
    struct output_sink *output; /* in place of the stage's, or NULL */
    bool drops_output;          /* even if the run is shown */
    int64_t deadline_us;        /* as in struct run_setup */
    bool outlasts_faults;
    bool may_spoil;    /* as in struct run_setup */
    bool logs_briefly; /* no transcript, and only the first choices of a long run */
    enum keeping keeps;
    bool skips_search;
    bool skips_polls;   /* as in struct schedule_chooser; the transcript then lacks those calls */
    bool guesses_loops; /* as in search_new */
    enum locking locking;
    int confirms; /* how many runs, one inside another, wait for this one's verdict */
};

struct trial {
    struct observer observer;
    struct findings *findings;
    struct schedule_chooser schedule_chooser;
    struct logger logger;
    struct transcript transcript;
    GArray *deadlock; /* the answers that bring about the deadlock that was hidden, or NULL */
    struct candidate *hidden; /* the same, with its finding */
    bool early_locks_matter;
    uint64_t operations;
    bool has_doubts; /* one is suspected, but the run that would tell could not be made, or not end
                      */

    enum world_end end;
    char *reason;
    vtime virtual_time; /* if it was silent */
    bool cache_missed;  /* as in struct run_result */
    bool used_mpi, unordered;
    bool keeps_state; /* some rank wrote a file or the like */
    bool reaches_out; /* as in struct run_result */
};

/* A hidden deadlock is added to trial->findings after the stage has run. */
struct trial *trial_run(struct stage *stage, const struct script *script);
void trial_free(struct trial *trial);

/* Whether a finding of that rule is the one that trial->deadlock is for. */
bool trial_hid(enum rule_id rule);

#endif
