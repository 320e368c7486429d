/* sources.h: which words of a command are the source files of one program. */
#ifndef MPISIM_SOURCES_H
#define MPISIM_SOURCES_H

#include "tools/compile/language.h"

/* Whether the file defines a main program. `directory` is NULL for the current one. */
bool sources_has_main(const char *name, const char *directory);

/* argv[0] is a source file. Returns it and the files of its language that follow it, up to one that
 * would bring a second main program, in an order in which they compile. `arguments` is set to the
 * words that are left, without a "--" that only keeps a source file among them. */
GStrv sources_of_command(char *const *argv, const char *directory, char *const **arguments);

#endif
