/* python.h: the script's line, in a process that has a CPython interpreter (3.10 or later). */
#ifndef MPISIM_PYTHON_H
#define MPISIM_PYTHON_H

#include <stdbool.h>
#include <stddef.h>

extern bool python_is_loaded;

/* Looks for the interpreter. */
void python_setup(void);

/* Notes which line makes this thread's next MPI call. It takes Python's global lock, which another
 * thread may hold while it waits for the library's; so the caller must not hold that one. */
void python_note_line(void);

/* The same for a call of free or a store, under the library's lock. If that could mean waiting for
 * another thread, it notes that no line is known. */
void python_note_line_if_running(void);

/* Notes the line at which this thread has crashed. It may itself crash or hang. */
void python_note_crash(void);

/* In a copy of memory, zeroes the instructions of the functions that have led to MPI calls. Their
 * meaning never changes, but the interpreter counts in them when to try to specialise them again.
 */
void python_blank_instructions(char *copy, const char *original, size_t bytes);

#endif
