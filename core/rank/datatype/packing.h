/* packing.h: holds MPI_Unpack against the calls of MPI_Pack that filled its buffer (MPI 5.0, 5.2).
 * It follows each buffer, here and through a message of MPI_PACKED. It says nothing of one
 * that was not packed in order from position 0, or whose bytes have changed since. */
#ifndef MPISIM_PACKING_H
#define MPISIM_PACKING_H

#include "core/rank/datatype/datatype.h"

/* The current call has moved `data` to or from this position of a packed buffer of `room` bytes. */
void packing_note_packed(const void *packed, int64_t position, struct buffer data);
void packing_check_unpacked(const void *packed, int64_t room, int64_t position, struct buffer data);

/* The signature of a message. For MPI_PACKED, `hash` and `first` are those of the contents as far
 * as they are known. */
struct signature packing_signature(struct buffer sent);

/* MPI is going to write something else there. */
void packing_forget(const void *packed);

/* The message has been written to the buffer. */
void packing_note_received(struct buffer buffer, const struct completion *message);

#endif
