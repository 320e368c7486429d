/* send_buffer.h: the buffers that a program attaches for MPI_Bsend (MPI 5.0, 3.6).
 * Messages travel as all others do, so a buffer is never written: only its space is counted. */
#ifndef MPISIM_SEND_BUFFER_H
#define MPISIM_SEND_BUFFER_H

#include "core/common/base.h"

struct send_buffer;

/* For the end of a buffer's communicator or session, and of the World Model: its messages go on
 * without it. `*buffer` may be NULL, and is afterwards. */
void send_buffer_drop(struct send_buffer **buffer);
void send_buffer_drop_for_process(void);

#endif
