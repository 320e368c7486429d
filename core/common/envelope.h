/* envelope.h: whether a receive or probe fits a message on the same communicator (3.2.4). */
#ifndef MPISIM_ENVELOPE_H
#define MPISIM_ENVELOPE_H

#include <mpi.h>
#include <stdbool.h>

/* The source and tag of a message, or those that a receive asks for. */
struct source_tag {
    int source, tag;
};

static inline bool envelope_fits(struct source_tag wanted, struct source_tag message)
{
    return (wanted.source == MPI_ANY_SOURCE || wanted.source == message.source) &&
           (wanted.tag == MPI_ANY_TAG || wanted.tag == message.tag);
}

enum { ENVELOPE_PATTERNS = 4 };

/* For an index: one of the patterns that fit the message. Those with MPI_ANY_TAG come last. */
static inline struct source_tag envelope_pattern(struct source_tag message, int index)
{
    return (struct source_tag){index & 1 ? MPI_ANY_SOURCE : message.source,
                               index & 2 ? MPI_ANY_TAG : message.tag};
}

#endif
