/* direct.h: lets a wait take its messages straight from their senders.
 * All still log their calls, and the simulator matches them and replies as ever. The rank only
 * foresees that reply. It can if it waits for all of its pending receives, and otherwise only for
 * buffered sends; if each receive names its source; and if it has taken what that source sent
 * before. Then the source's next messages go to those receives in order, provided that they fit. */
#ifndef MPISIM_DIRECT_H
#define MPISIM_DIRECT_H

#include "core/rank/datatype/datatype.h"
#include "core/rank/transport/direct/offer.h"

enum { DIRECT_WAIT_LIMIT = 32 };

/* What is known of a pending operation. */
struct direct_note {
    enum { DIRECT_UNKNOWN, DIRECT_SEND, DIRECT_RECEIVE } kind;
    uint32_t slot;
    union {
        struct offer_draft draft; /* of a buffered send */
        struct offer_filter wish; /* of a receive; its sequence is not set */
    };
    uint32_t posted; /* orders the receives */
};

/* A wait for all of some operations. */
struct direct_wait {
    struct entry *entry;
    uint32_t count;
    uint32_t pending;     /* how many operations of the process are no sends */
    struct buffer buffer; /* where a blocking receive wants its data; or all zeros */
    struct direct_note notes[DIRECT_WAIT_LIMIT];
    struct completion foreseen[DIRECT_WAIT_LIMIT];
};

/* For a rank that has just been forked. `watcher` is as in core/wire/forking.h. */
void direct_setup(int watcher);

/* For a long send that is about to be logged: whether it goes by handoff_send. */
bool direct_agree(const struct entry *send, struct buffer buffer);

/* Numbers a send among those to its destination. Call it before the entry is logged. */
void direct_number(struct entry *send);

/* For the entry of any operation. A send must have been logged; if it is irrevocable, its
 * destination may take it at once. */
struct direct_note direct_note(const struct entry *entry);

/* Every message that is received passes here, however it came. */
void direct_count(const struct completion *message);

/* link_ask for the wait's entry. Returns NULL if the results are in `foreseen` instead. */
struct reply *direct_ask(struct direct_wait *wait);

#endif
