/* python.h: the script's line, in a process that has a CPython interpreter (3.10 or later). */
#ifndef MPISIM_PYTHON_H
#define MPISIM_PYTHON_H

#include <stdbool.h>

extern bool python_is_loaded;

/* Looks for the interpreter. */
void python_setup(void);

/* Notes which line makes this thread's next MPI call. It takes Python's global lock, which another
 * thread may hold while it waits for the library's; so the caller must not hold that one. */
void python_note_line(void);

#endif
