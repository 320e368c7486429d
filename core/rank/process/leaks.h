/* leaks.h: what the program has left unfinished or unfreed. Each object is reported once, at the
 * first point from which the program can no longer deal with it. */
#ifndef MPISIM_LEAKS_H
#define MPISIM_LEAKS_H

#include "core/rank/comm/comm.h"

/* A session ends, or for NULL the World Model: its objects may not be used any more. */
void leaks_check_model(const struct session *session);

/* MPI ends: the datatypes, operations and keys, which belong to no session. */
void leaks_check_shared(void);

/* The process ends: all that is left. */
void leaks_check_exit(void);

/* What is merely unfreed is not the program's fault from now on. */
void leaks_excuse_unfreed(void);

/* Requests that a disconnect of `comm` would cut off. */
void leaks_check_disconnect(const struct comm *comm);

#endif
