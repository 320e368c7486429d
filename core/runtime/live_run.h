/* live_run.h: the state that the parts of core/runtime share. */
#ifndef MPISIM_LIVE_RUN_H
#define MPISIM_LIVE_RUN_H

#include "core/runtime/channel/lanes.h"
#include "core/runtime/channel/output.h"
#include "core/runtime/channel/spin_policy.h"
#include "core/runtime/launch/launcher.h"
#include "core/runtime/reuse/process_pool.h"
#include "core/runtime/reuse/reuse.h"
#include "core/runtime/reuse/snapshots.h"
#include "core/runtime/watchdog/pace.h"

struct runtime {
    const struct program *program;
    int ranks;
    int output_descriptors;
    struct events events;
    struct lanes *lanes;
    struct supervisor *supervisor;
    struct launcher *launcher; /* NULL until the first run */
    enum file_use use;         /* that the launcher was made for... */
    GArray *inherited;         /* ...and what its processes inherit */
    struct spin_policy spin_policy;
    struct reuse *reuse; /* NULL until a run asks for it */
    struct snapshots *snapshots;
    double noticed_seconds; /* the silence of the last notice */
    int spins_seen;         /* see stall_detector.c */
};

struct silence {
    int64_t since_us; /* 0 while entries come */
    const struct process *awaited;
};

struct live_run {
    struct runtime *runtime;
    const struct run_setup *setup;
    struct world *world;
    struct output *output;
    struct replay_cache *replay_cache; /* NULL if every rank is real and free */
    struct process_pool *process_pool; /* likewise */
    struct snapshot_set *snapshot_set; /* NULL if every rank starts from the beginning */
    struct world_host host;
    struct stepper stepper;
    struct silence silence;
    struct pace pace;
    guint entries;
    guint casualties_seen;
    guint next_outsider; /* to be heard between turns */
};

/* The stepper's two functions, in turns.c. */
void run_take_turn(struct stepper *stepper, struct process *process);
void run_stalled(struct stepper *stepper);

#endif
