/* commands.h: the commands that have no header of their own. */
#ifndef MPISIM_COMMANDS_H
#define MPISIM_COMMANDS_H

#include "tools/cli/command.h"

extern const struct command command_run;
extern const struct command command_explore;
extern const struct command command_replay;
extern const struct command command_record;
extern const struct command command_step;
extern const struct command command_merge;
extern const struct command command_compare;
extern const struct command command_conform;
extern const struct command command_mark;
extern const struct command command_explain;

#endif
