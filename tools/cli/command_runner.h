/* command_runner.h: the runner of a command that simulates, from its options to its exit status. */
#ifndef MPISIM_COMMAND_RUNNER_H
#define MPISIM_COMMAND_RUNNER_H

#include "checker/runner/runner.h"
#include "models/libraries/model.h"
#include "scenarios/director/scenario.h"
#include "tools/cli/command.h"
#include "tools/cli/input.h"
#include "tools/cli/program_options.h"

struct command_runner {
    struct runner base;
    struct program_options options;
    struct report_options reporting;
    char *save, *seed; /* as given, or NULL */
    bool sweeps;       /* the command takes several numbers of ranks: see sweep.h */

    /* Set by command_runner_open. */
    GArray *rank_counts; /* if -n lists several, or else NULL; it is opened for the largest */
    struct program program;
    bool has_ready_sends;          /* as far as its executable shows */
    struct program zeroed_program; /* as built for unset.h, once that has asked for it */
    struct unset_check *unset;     /* NULL if the command makes no such check */
    struct cluster *cluster;
    struct model *model;
    struct scenario *scenario; /* that of --scenario, or else the program itself; or NULL */
    struct input *input;
    struct output_sink *line_prefix; /* or NULL */
    char *schedule_name;             /* before any suffix */
};

/* Its report points into it, so it must not move. */
void command_runner_init(struct command_runner *runner, const struct command *command);

/* --save, and --seed with what it means for this command, unless that is NULL. */
GOptionGroup *schedule_option_group(struct command_runner *runner, const char *seed_help);

/* Parses a line that ends in a program, with the usual options around the command's `own` groups.
 * It exits after --help, and after a mistake. */
void command_runner_parse(struct command_runner *runner, const struct command *command, char **argv,
                          GOptionGroup **own);

/* Protects the inputs, prepares the report, compiles the program if it is source, and loads the
 * rest. It takes `input`. If it fails, the report says why. */
bool command_runner_open(struct command_runner *runner, struct input *input);

/* The same for the command of a schedule, or for `argv` unless that is empty. Returns the
 * schedule, which must outlive the runner; runner->base.runtime is NULL on failure. */
struct schedule *command_runner_open_schedule(struct command_runner *runner, const char *path,
                                              char **argv);

/* Adds to the name of all its schedules, unless the user chose that. */
void command_runner_rename(struct command_runner *runner, const char *suffix);

/* Leaves the files as the last reported run did, delivers the report, frees everything, and
 * returns the exit status. */
int command_runner_finish(struct command_runner *runner);

/* Has the runs between the two checked for memory that was never set. */
void command_runner_begin_unset_check(struct command_runner *runner);
void command_runner_end_unset_check(struct command_runner *runner);

#endif
