/* remote.h: the memory of another process. */
#ifndef MPISIM_REMOTE_H
#define MPISIM_REMOTE_H

#include "core/common/intervals.h"

#include <sys/types.h>

struct remote {
    pid_t pid;
    bool may_run; /* some thread of it could change its memory meanwhile */
};

/* Copies between `data` and the runs of that process, in order. On failure errno says why. */
bool remote_copy(struct remote remote, bool write, const struct range *runs, size_t run_count,
                 void *data);

#endif
