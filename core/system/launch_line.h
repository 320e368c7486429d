/* launch_line.h: the command that starts a program under a launcher which the user has named. */
#ifndef MPISIM_LAUNCH_LINE_H
#define MPISIM_LAUNCH_LINE_H

#include <glib.h>

/* In the launcher's words, {n} stands for the number of ranks; without it, -n is added. A launcher
 * of no words starts the command itself. The caller frees the result. */
GStrv launch_line(char *const *launcher, int ranks, const char *const *command);

#endif
