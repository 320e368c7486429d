/* program_options.h: what to run and on what, as a command line or the head of a schedule has it.
 */
#ifndef MPISIM_PROGRAM_OPTIONS_H
#define MPISIM_PROGRAM_OPTIONS_H

#include "checker/schedule/schedule.h"
#include "models/platforms/cluster.h"

#define PRIVATE_FILES_HELP "Drop whatever the program writes to files"

struct program_options {
    struct cluster_options cluster; /* holds the number of ranks */
    char *ranks;                    /* as -n gave it, or NULL */
    char *programs;                 /* NULL, or the ranks of each of several, as in "2,3" */
    char *line_prefix;
    char *model;
    char *scenario;
    gboolean system_clocks, system_threads, has_private_files;
    double notice_seconds; /* 0 for the default */
    int schedule_version;  /* whose defaults apply; 0 for today's */
    char **argv;           /* PROGRAM and its arguments; not owned */
    const char *directory; /* where it runs; NULL for the current folder; not owned */
};

/* -n, --model and --scenario. Put cluster_option_group(&options->cluster) beside it. */
GOptionGroup *program_option_group(struct program_options *options);
void program_options_clear(struct program_options *options);

/* The ints of `programs`. It sets the number of ranks, or checks that. */
GArray *program_options_split_ranks(struct program_options *options, GError **error);

/* A schedule without answers, to be written to `path`. */
struct schedule *schedule_of_command(const struct program_options *options, const char *path);

/* Fills zeroed options from the schedule that was read from `path`, and finds the folder to run
 * in. The schedule must outlive them. `argv` replaces its command, unless it is empty. */
bool schedule_to_command(struct schedule *schedule, const char *path, char **argv,
                         struct program_options *options, GError **error);

/* Of the files that the command names. The caller frees it. */
char *command_digest(const struct program_options *options);

#endif
