/* mailbox.h: the messages of the unbuffered replay, which makes only the matches of the run. */
#ifndef MPISIM_DEADLOCK_MAILBOX_H
#define MPISIM_DEADLOCK_MAILBOX_H

#include "checker/deadlock/replay.h"

/* The posted, open sends and receives of one mailbox. */
struct replay_mailbox {
    struct replay_operation *sends, *receives;
    int wildcards;
    GHashTable *tags; /* how many of the sends have each; NULL until replay_has_offer */
};

void replay_mailbox_free(void *mailbox);

/* Frees the mailboxes of a communicator that no operation holds. */
void replay_forget(struct replay *replay, const struct communicator *communicator);

/* For replay.c: fills in a new send or receive, and later puts it in its mailbox. */
void replay_copy_message(struct replay *replay, struct replay_operation *operation,
                         const struct operation *real);
void replay_post_message(struct replay *replay, struct replay_operation *operation);

/* The run has matched the two. */
void replay_pair(struct replay *replay, struct replay_operation *send,
                 struct replay_operation *receive);

/* Completes the operation and gives up its match. */
void replay_withdraw(struct replay *replay, struct replay_operation *operation);

/* Whether a posted send fits the receive, which is from any source. */
bool replay_has_offer(const struct replay_operation *receive);

#endif
