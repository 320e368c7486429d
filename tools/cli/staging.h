/* staging.h: a launch as the stage for trials, with its input and its schedule files. */
#ifndef MPISIM_STAGING_H
#define MPISIM_STAGING_H

#include "checker/runner/trial.h"
#include "tools/cli/input.h"
#include "tools/cli/launch.h"

struct schedule_options {
    char *save; /* or NULL */
    char *seed; /* as given, or NULL */
};

/* --save and --seed, with what the seed means for this command. */
GOptionGroup *schedule_option_group(struct schedule_options *options, const char *seed_help);
void schedule_options_clear(struct schedule_options *options);

struct staging {
    struct stage stage;
    struct launch *launch;
    struct report *report;
    struct input *input;
    GPtrArray *pipes; /* inputs that the command names */
    char *name;       /* of its schedules, before any suffix */
    bool is_named;    /* by the user */
    bool seeded;
    uint64_t seed;
    char *const *wrapper; /* for the run that is shown: as in struct run_setup */
    int wrapped_rank;
    bool is_detached;          /* this process is one of explore's workers */
    enum file_use shown_files; /* that of a run that is shown */
};

/* Opens the launch, and takes `input`. On failure it notes why in the report and returns NULL. */
struct staging *staging_open(const struct launch_options *options,
                             const struct schedule_options *schedules, struct input *input,
                             struct report *report);
void staging_free(struct staging *staging);

/* After the last trial: leaves the files as the last shown one did. */
void staging_commit_files(struct staging *staging);

/* Adds to the name of all its schedules. */
void staging_rename(struct staging *staging, const char *suffix);

/* Prints a command that came from a file, before it is run. */
void staging_announce(const struct launch_options *options);

/* Makes the one run of a command, reports it, and saves the schedules that are called for. */
struct trial *staging_run_once(struct staging *staging, struct script script, bool saves);

#endif
