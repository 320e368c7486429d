/* schedule_command.h: from a command line to the head of a schedule, and back. */
#ifndef MPISIM_SCHEDULE_COMMAND_H
#define MPISIM_SCHEDULE_COMMAND_H

#include "checker/schedule/schedule.h"
#include "tools/cli/launch.h"

/* A schedule without answers, to be written to `path`. */
struct schedule *schedule_of_command(const struct launch_options *options, const char *path);

/* Fills zeroed options from the schedule that was read from `path`, and finds the folder to run
 * in. The schedule must outlive them. `argv` replaces its command, unless it is empty. */
bool schedule_to_command(struct schedule *schedule, const char *path, char **argv,
                         struct launch_options *options, GError **error);

/* Of the files that the command names. The caller frees it. */
char *command_digest(const struct launch_options *options);

#endif
