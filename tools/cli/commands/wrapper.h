/* wrapper.h: the commands that stand in for mpicc and its kin. */
#ifndef MPISIM_WRAPPER_H
#define MPISIM_WRAPPER_H

#include "tools/cli/command.h"

extern const struct command command_cc, command_cxx, command_fc;

#endif
