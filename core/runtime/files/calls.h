/* calls.h: the system calls that name files: the filter that holds them, and what each asks for. */
#ifndef MPISIM_FILE_CALLS_H
#define MPISIM_FILE_CALLS_H

#include "core/runtime/files/caller.h"
#include "core/runtime/files/view.h"

enum file_action {
    ACTION_UNKNOWN, /* of another architecture, or one that no view can imitate */
    ACTION_OPEN,
    ACTION_MAKE_FOLDER,
    ACTION_MAKE_NODE,
    ACTION_MAKE_SYMLINK,
    ACTION_BIND,
    ACTION_LINK,
    ACTION_RENAME,
    ACTION_REMOVE,
    ACTION_TRUNCATE,
    ACTION_ALLOCATE,
    ACTION_SET_MODE,
    ACTION_SET_OWNER,
    ACTION_SET_SECONDS,
    ACTION_SET_MICROSECONDS,
    ACTION_SET_NANOSECONDS,
    ACTION_START_RING,

    /* These need no answer in a run on the real files. */
    ACTION_SET_ATTRIBUTE,
    ACTION_GET_ATTRIBUTE,
    ACTION_STAT,
    ACTION_STATX,
    ACTION_STATFS,
    ACTION_ACCESS,
    ACTION_READ_LINK,
    ACTION_GET_FOLDER,
    ACTION_LIST,
    ACTION_USE,     /* only the thread itself can, as with chdir... */
    ACTION_EXECUTE, /* ...and this */
    ACTION_LOCK,
    ACTION_CONNECT,
    ACTION_SHARE, /* memory or a queue under a key of the whole machine */
};

struct file_call {
    struct caller *caller;
    enum file_action action;
    int flags;
    uint64_t values[2]; /* the arguments that are neither names nor flags */
    int path_index;     /* of the argument */
    struct lookup place;
    struct lookup target; /* the new name, of a link or a rename */
};

/* Holds the calls of this process and all that it starts: those that change files, or `all`.
 * Returns the listener, or -1. It is safe between fork and exec. */
int calls_hold(bool all);

struct file_call file_call_decode(struct caller *caller);

/* Finds the call's places. Returns 0 or an errno, which is EPERM if the caller cannot be read. */
int file_call_locate(struct file_call *call, struct view *view);

/* Whether an open with these flags could change or make a file. */
bool open_may_change(int flags);

#endif
