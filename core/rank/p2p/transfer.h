/* transfer.h: point-to-point operations. */
#ifndef MPISIM_TRANSFER_H
#define MPISIM_TRANSFER_H

#include "core/rank/comm/comm.h"
#include "core/rank/datatype/datatype.h"
#include "core/rank/request/request.h"

struct envelope {
    struct comm *comm;
    int peer, tag;
};

/* A new, inactive request; see request_launch. A SEND_BUFFERED one takes no room in the attached
 * buffer by itself, and is complete when its message has been received. */
struct request *transfer_new_send(struct buffer buffer, struct envelope to, enum send_mode mode);
struct request *transfer_new_receive(struct buffer buffer, struct envelope from);

/* The receive of a message that a probe has matched. It takes over the message's payload. */
struct request *transfer_new_matched(struct buffer buffer, struct comm *comm,
                                     struct completion *message);

/* An ENTRY_SEND or ENTRY_RECEIVE with the envelope filled in. */
struct entry transfer_entry(enum entry_type type, struct envelope envelope);

/* Reports a message that does not fit the receive at `site`, and returns the error. */
int transfer_check_message(struct buffer buffer, site_id site, const struct completion *message);

/* Sets the source, tag and size in a status. */
void transfer_describe(MPI_Status *status, const struct completion *message);

/* Swaps payloads with a peer, as part of another call. Takes `mine`; release the result. */
struct payload transfer_swap(struct envelope peer, struct payload mine);

#endif
