/* caller.h: a thread that the kernel holds in a system call until it gets an answer. */
#ifndef MPISIM_CALLER_H
#define MPISIM_CALLER_H

#include "core/common/base.h"

#include <linux/seccomp.h>
#include <sys/types.h>

struct caller {
    int listener;
    uint64_t id;
    pid_t thread;
    struct seccomp_data data;
    bool is_answered;
};

/* An answer is 0, an errno, or this: the kernel makes the call as it was asked for. */
enum { CALLER_PROCEEDS = -1 };

/* False if the thread has gone meanwhile. */
bool caller_receive(struct caller *caller, int listener);

/* Only the first answer counts. */
void caller_answer(struct caller *caller, int answer);
int caller_return(struct caller *caller, int64_t value);

/* These return 0 or an errno. */
int caller_read(const struct caller *caller, uint64_t address, void *data, size_t bytes);
int caller_write(const struct caller *caller, uint64_t address, const void *data, size_t bytes);
int caller_read_path(const struct caller *caller, uint64_t address, char *path);

/* Each closes `file`. The first makes it the call's result; the second puts it in place of one of
 * the thread's descriptors. Of `flags`, O_CLOEXEC counts. */
int caller_return_file(struct caller *caller, int file, int flags);
int caller_replace_file(struct caller *caller, int file, int descriptor, int flags);

/* Makes the thread begin its call again, with argument `index` pointing at a copy of `data` and,
 * if `is_sized`, the next one its size. That takes ptrace, for a moment. Returns the copy's
 * address, or 0 with errno set. */
uint64_t caller_redirect(struct caller *caller, int index, const void *data, size_t bytes,
                         bool is_sized);

/* The number after `label` in the file `name` of the thread's folder in /proc; or -1. */
int64_t caller_number(const struct caller *caller, const char *name, const char *label, int radix);

#endif
