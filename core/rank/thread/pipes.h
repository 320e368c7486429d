/* pipes.h: threads wake each other through pipes, sockets and eventfds. Writes are not followed,
 * so a thread that reads from one may have seen all that the others have done. */
#ifndef MPISIM_THREAD_PIPES_H
#define MPISIM_THREAD_PIPES_H

#include "core/rank/call/next.h"

/* Makes a call that reads from the descriptor in its first word. */
long pipes_reading(forwarded *next, const long *words);

#endif
