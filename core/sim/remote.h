/* remote.h: the memory of another process. */
#ifndef MPISIM_REMOTE_H
#define MPISIM_REMOTE_H

#include "core/common/intervals.h"

#include <sys/types.h>

/* Copies between `data` and the runs of that process, in order. On failure errno says why. */
bool remote_copy(pid_t pid, bool write, const struct range *runs, size_t run_count, void *data);

#endif
