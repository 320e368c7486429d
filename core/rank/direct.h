/* direct.h: lets a blocking receive take its message straight from the sender.
 * Both still log their calls, and the simulator matches them and replies as ever. The receiver
 * only foresees that reply, which it can when nothing else of its own is pending, it names the
 * source, and it has received all that this source sent it before. */
#ifndef MPISIM_DIRECT_H
#define MPISIM_DIRECT_H

#include "core/rank/datatype.h"

/* For a rank that has just been forked, whose streams are still the simulator's pipes. */
void direct_setup(void);

/* For a long send that is about to be logged: whether it goes by handoff_send. */
bool direct_agree(const struct entry *send, struct buffer buffer);

/* Numbers a send among those to its destination. Call it before the entry is logged. */
void direct_number(struct entry *send);

/* Shows a logged send to its destination, if it is irrevocable. */
void direct_offer(const struct entry *send);

/* Every message that is received passes here, however it came. */
void direct_count(const struct completion *message);

/* link_ask, for the entry of the process's only pending operation. `buffer` is all zeros, or where
 * a receive wants its data. */
struct reply *direct_ask(struct entry *entry, struct buffer buffer);

#endif
