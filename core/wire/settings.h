/* settings.h: the habits of the modelled MPI library, and what else ranks must know of a run. */
#ifndef MPISIM_SETTINGS_H
#define MPISIM_SETTINGS_H

#include "core/common/base.h"

/* What a library is free to do, and mpisim does only for a schedule of an earlier version. */
struct former_defaults {
    bool real_clocks; /* all but MPI_Wtime; so are ids and chance, and sharers run side by side */
    bool meets_once;  /* in a split collective, or to make an intercommunicator */
    bool probe_completes_send;     /* a matched probe, without waiting for MPI_Mrecv */
    bool collectives_bypass_links; /* even if messages share them */
    bool looks_are_progress;       /* so a loop round a window or file is never slowed or ended */
    bool never_holds_senders;      /* one that is far ahead is slowed instead */
};

/* Plain data: it is copied into the channel, where every rank reads it. */
struct settings {
    int64_t eager_bytes;             /* the largest standard send that is buffered; -1 for none */
    int64_t self_eager_bytes;        /* the same, for a send to oneself */
    int64_t immediate_receive_bytes; /* the largest waiting message that MPI_Irecv copies at once */
    int32_t tag_ub;
    int32_t request_limit; /* how many a process can hold at once; 0 for any number */
    int32_t process_limit; /* in all jobs together; 0 for any number */
    bool skips_delete_callbacks;
    bool finalized_in_world_callbacks; /* what MPI_Finalized says in those that MPI_Finalize runs */
    bool finalize_ignores_other_jobs;  /* it does not wait for them, though they are connected */
    bool directed; /* set by the world: each call must reach its checkpoint through the log */
    bool collectives_synchronise;
    bool grants_only_asked_thread_level;
    struct former_defaults former;
    bool fills_early;           /* a pending buffer gets its data in any call that waits */
    bool fills_reductions_late; /* but not that of a reduction */
    bool immediate_transfers;   /* a one-sided call returns when it has reached its target */
    bool reads_unbuffered_late; /* the buffer of a nonblocking send that is not buffered */
    bool lingers, asks_when_to_read, asks_at_transfers; /* set by the world: see data_timing.h */
    bool zeroes_memory;                                 /* in place of the pattern: see unset.h */
    bool hashes_states;                                 /* ranks log ENTRY_STATE */
    bool shown; /* a timeline is being kept, so ranks tell of their objects */
    bool steered,
        starts_steered;  /* set by the world: a chooser may overrule buffering, start order */
    bool locks_steered;  /* or when MPI_Win_lock_all takes its locks */
    bool clocks_steered; /* or what a clock gains */
    bool system_clocks;  /* clocks, process ids and random numbers are left to the system */
    uint64_t seed;       /* of the date, the ids and the random numbers; well mixed, or 0 */
    bool direct;         /* set by the simulator: a receive may foresee its match */
    bool core_per_rank;  /* and each rank has a processor to wait for it on */
    bool resumes;        /* or else: a rank may be asked for a snapshot */
};

/* The `standard` model: every send is buffered, and a collective waits only for its data. */
#define SETTINGS_STANDARD                                                                          \
    ((struct settings){.eager_bytes = INT64_MAX,                                                   \
                       .self_eager_bytes = INT64_MAX,                                              \
                       .tag_ub = (1 << 28) - 1,                                                    \
                       .finalized_in_world_callbacks = true})

static inline bool settings_simulate_system(const struct settings *settings)
{
    return !settings->system_clocks && !settings->former.real_clocks;
}

static inline bool settings_buffers(const struct settings *settings, int64_t bytes, bool to_self)
{
    return bytes <= (to_self ? settings->self_eager_bytes : settings->eager_bytes);
}

#endif
