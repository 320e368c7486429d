/* exec.h: executes a rank's program, in an environment that makes its runs repeatable. */
#ifndef MPISIM_EXEC_H
#define MPISIM_EXEC_H

#include "core/runtime/launch/launcher.h"

/* Each returns the pid, or 0 on failure. */
pid_t command_start_rank(const struct command_base *base, const struct process_launch *launch,
                         GError **error);
pid_t command_start_server(const struct command_base *base, int socket);

#endif
