/* transfer.h: point-to-point operations. */
#ifndef MPISIM_TRANSFER_H
#define MPISIM_TRANSFER_H

#include "core/rank/comm.h"
#include "core/rank/datatype.h"
#include "core/rank/request.h"

struct envelope {
    struct comm *comm;
    int peer, tag;
};

/* A new, inactive request; see request_launch. A SEND_BUFFERED one takes no room in the attached
 * buffer by itself, and is complete when its message has been received. */
struct request *transfer_new_send(struct buffer buffer, struct envelope to, enum send_mode mode);
struct request *transfer_new_receive(struct buffer buffer, struct envelope from);

/* Swaps payloads with a peer, as part of another call. Takes `mine`; release the result. */
struct payload transfer_swap(struct envelope peer, struct payload mine);

#endif
