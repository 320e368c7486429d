/* invocation.h: one use of a command that simulates, from its options to its exit status. */
#ifndef MPISIM_INVOCATION_H
#define MPISIM_INVOCATION_H

#include "tools/cli/command.h"
#include "tools/cli/staging.h"

struct invocation {
    const struct command *command;
    struct launch_options launch;
    struct schedule_options schedules;
    struct report_options reporting;
    struct report *report;
    struct staging *staging; /* NULL until it is opened */
};

/* Its report points into it, so it must not move. */
void invocation_init(struct invocation *invocation, const struct command *command);

/* Parses a line that ends in a program, with the usual options around the command's `own` groups.
 * It exits after --help, and after a mistake. */
void invocation_parse(struct invocation *invocation, char **argv, GOptionGroup **own);

/* As staging_open. */
struct staging *invocation_open(struct invocation *invocation, struct input *input);

/* Delivers the report, frees everything, and returns the exit status. */
int invocation_finish(struct invocation *invocation);

#endif
