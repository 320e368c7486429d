/* worker_process.h: a forked copy of the explorer with ranks of its own, and the values that it
 * exchanges. Its socket is readable when it has a result. SIGTERM ends it and its ranks at any
 * time. */
#ifndef MPISIM_WORKER_PROCESS_H
#define MPISIM_WORKER_PROCESS_H

#include "checker/runner/runner.h"
#include "core/system/helper.h"

enum { WORKER_UNSEATED = -1 };

/* The worker calls `serve_one` until that returns false. False if the system has no room for one.
 * With a `seat`, it and its ranks keep to one processor: the one at that position among ours,
 * counting round and round. */
bool worker_fork(struct helper *worker, struct runner *runner, int seat,
                 bool (*serve_one)(int socket, void *data), void *data);

/* Takes the value. False and NULL if the other side is gone. */
bool worker_send(int socket, GVariant *floating);
GVariant *worker_receive(int socket, const char *type);

/* As bytes, of type "ay". */
GVariant *worker_pack_array(const GArray *array);
GArray *worker_unpack_array(GVariant *value, guint element_bytes);

#endif
