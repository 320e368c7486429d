/* debugger.h: puts one rank of a replay under gdb. */
#ifndef MPISIM_DEBUGGER_H
#define MPISIM_DEBUGGER_H

#include "tools/cli/command_runner.h"

/* The command to put before the rank's own. It takes a silent run to find the call to stop at.
 * If gdb or the rank is missing, it says so in the report and returns NULL. */
GStrv debugger_command(struct command_runner *runner, const struct schedule *schedule, int rank);

#endif
