/* connection.h: meeting the processes of other jobs (MPI 5.0, 11.8 and 11.9).
 * The simulator only tells two leaders of each other; they build the intercommunicator. */
#ifndef MPISIM_RANK_CONNECTION_H
#define MPISIM_RANK_CONNECTION_H

#include "core/rank/request/request.h"

/* `words` ends with NULL. The caller releases the result's payload. */
struct completion connection_ask(enum connection_action action, const char *const *words);

/* The children's half of MPI_Comm_spawn, which is part of their MPI_Init. */
int connection_greet_parents(void);

#endif
