/* interfaces.h: the choice between the two versions of mpif.h.
 * The checked one has interfaces, through which a missing IERROR, a buffer's kind and an array
 * section show at run time. It clashes with programs that declare MPI's routines themselves. */
#ifndef MPISIM_INTERFACES_H
#define MPISIM_INTERFACES_H

#include "tools/compile/language.h"

/* Makes a compiler's command line use the checked version, if its sources include the file and
 * compile with it. `directory` is where it runs, or NULL. Unless the line builds a whole program,
 * it may define no module: that would pass the interfaces on to sources that are not seen here. */
void interfaces_add_if_possible(GPtrArray *line, const char *directory, bool whole_program);

#endif
