/* queues.h: the sends and receives of an event log, sorted into the queues within which MPI keeps
 * order. A send is listed under its own tag and under MPI_ANY_TAG, a receive under its pattern. */
#ifndef MPISIM_QUEUES_H
#define MPISIM_QUEUES_H

#include "checker/order/event_log.h"
#include "checker/order/graph.h"

struct queued {
    uint64_t context;
    int mailbox; /* the receiving member */
    int sends;
    int tag;
    int source; /* a member, or LOG_NONE for any */
    int operation;

    vertex settled;         /* by when it and all before it in its queue are matched or cancelled */
    bool is_known;          /* `settled` is */
    int cursor, cursor_for; /* at the head of a queue of sends: see queues_first_left */
    int end;                /* the position after its queue */
};

/* In order of all the fields up to `operation`. */
struct queues {
    struct queued *entries;
    int count;
    bool has_any_tag;
    GHashTable *any_tag_patterns; /* of receives and probes; NULL unless `has_any_tag` */
};

void queues_init(struct queues *queues, const struct event_log *event_log);
void queues_clear(struct queues *queues);

/* The position of the first entry that is not before `key`. */
int queues_seek(const struct queues *queues, const struct queued *key);

/* Whether there is an entry at that position, and in the same queue as `key`. */
bool queues_within(const struct queues *queues, int position, const struct queued *key);

/* Whether some receive or probe with MPI_ANY_TAG fits the send. */
bool queues_take_any_tag(const struct queues *queues, const struct log_operation *send);

/* The key of the sends from `source` that fit a receive. */
struct queued queues_offers(const struct log_operation *receive, int source);

/* In the queue of sends that begins at `head`, the first that no receive before `receive` took. */
int queues_first_left(struct queues *queues, const struct event_log *event_log, int head,
                      int receive);

#endif
