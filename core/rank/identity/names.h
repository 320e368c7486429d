/* names.h: the program's process ids, where they stand in a path or a command.
 * /proc and other programs need the real id. A file that is named after one keeps its name, unless
 * a run beside this one has such a file too: then the simulator's id is added. */
#ifndef MPISIM_RANK_NAMES_H
#define MPISIM_RANK_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Returns `text`, or `room` with the text that the system is to get. In a command, an id that is a
 * word by itself names a process. */
const char *names_translate(const char *text, bool is_command, char *room, size_t bytes);

#endif
