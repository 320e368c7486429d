/* subject.h: the communicator, window or file, and the message, of the call at a location. */
#ifndef MPISIM_SUBJECT_H
#define MPISIM_SUBJECT_H

#include "core/wire/subject.h"
#include "core/world/interface/site.h"

enum { SUBJECT_UNKNOWN = INT32_MIN };

/* All zeros if nothing is known. Its texts are interned, so it outlasts the world. */
struct subject {
    bool has_object;
    bool is_only_one; /* MPI_COMM_WORLD, in a run that has made no other communicator */
    enum comm_role role;
    const char *name; /* or NULL */
    const struct site *made_at;

    enum direction direction;
    /* These may each be SUBJECT_UNKNOWN. */
    int peer;                /* in the communicator, or MPI_ANY_SOURCE */
    int peer_job, peer_rank; /* unless that is unknown or a wildcard */
    int tag;
    int64_t bytes;
    const char *variable; /* that holds the buffer, or NULL */
};

#endif
