/* mpiexec.h: mpisim under the names that other MPIs give their programs. */
#ifndef MPISIM_MPIEXEC_H
#define MPISIM_MPIEXEC_H

#include <glib.h>

/* If argv[0] is mpicc, mpiexec or one of their kin, returns the mpisim command that the line stands
 * for, with its arguments. Returns NULL otherwise, and also sets `error` if the line is wrong. */
GStrv mpiexec_translate(char *const *argv, GError **error);

#endif
