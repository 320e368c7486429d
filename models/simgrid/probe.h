/* probe.h: calls that may abort, exit or crash, made in a child process so that we outlive them.
 * The child is forked at the first call and serves the later ones, until one of them ends it. */
#ifndef MPISIM_PROBE_H
#define MPISIM_PROBE_H

#include "core/system/helper.h"

enum { PROBE_DATA_BYTES = 1024 };

/* All zeros at first. */
struct probe {
    const int *position; /* optional: says how far a call has come, such as a parser's line */
    int last_position;   /* its value when the last call failed, or 0 */
    char complaint[512]; /* the first line that this call wrote to stderr, or else its signal */

    struct helper child;
    int log;
};

/* Calls the function in the child, on a copy of `data` that is copied back. What that points to
 * must be older than the child. False if the function did not return. */
bool probe_call(struct probe *probe, void (*function)(void *data), void *data, size_t bytes);

/* Ends the child, if there is one. */
void probe_stop(struct probe *probe);

#endif
