/* home.h: the folder that holds mpisim's MPI: its include, lib and bin. It is found from the
 * executable, so a build tree or an installed prefix may be moved. */
#ifndef MPISIM_HOME_H
#define MPISIM_HOME_H

/* The absolute path of something in it, such as "lib". The caller frees it. */
char *home_path(const char *name);

#endif
