/* program.h: what the PROGRAM operand of a command stands for. */
#ifndef MPISIM_PROGRAM_H
#define MPISIM_PROGRAM_H

#include "core/runtime/runtime.h"

/* Finds the executable that argv[0] names, in `directory` (NULL for the current one) or else on the
 * PATH. C, C++ and Fortran source is compiled first, as sources.h finds it. `directory` must
 * outlive the program. */
bool program_open(struct program *program, char *const *argv, const char *directory,
                  GError **error);

/* The same for commands with ":" between them, each of which gets a number of `ranks`, as ints. */
bool program_open_several(struct program *program, char *const *argv, const GArray *ranks,
                          const char *directory, GError **error);

/* Prints what the compiler said of its source, unless MPISIM_WARNINGS is 0. */
void program_show_warnings(const struct program *program);

/* Also accepts a zeroed program. */
void program_close(struct program *program);

#endif
