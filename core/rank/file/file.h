/* file.h: an open file, as one of the ranks that opened it sees it.
 * core/wire/file.h says how ranks take turns at the real file. */
#ifndef MPISIM_FILE_H
#define MPISIM_FILE_H

#include "core/rank/collective/internal.h"
#include "core/rank/file/view.h"

struct file {
    struct object object;
    struct comm *comm; /* its own, held */
    char *name;        /* as the program gave it */
    char *path;        /* canonical */
    int mode;
    int descriptor; /* -1 once it is closed */
    bool atomic;
    bool is_device; /* such as /dev/null */
    struct info *hints;
    struct file_view view;
    int64_t views_set;
    bool has_shared_view; /* see file_share_view */
    int64_t position;     /* the individual pointer */

    /* Nonblocking and split accesses that the program has not completed. */
    struct access_request *pending;
    struct access_request *split;
    uint64_t last_access_id;
};

/* An entry about this file. */
struct entry file_entry(const struct file *file, enum file_step_kind kind);

/* Logs a step that gets no answer. */
void file_tell(const struct file *file, enum file_step_kind kind);

/* Advances or sets the shared pointer, and returns where it was. */
int64_t file_move_shared(const struct file *file, enum file_step_kind kind, int64_t amount);

/* Has the view compared with those of the other members that use the shared pointer. */
void file_share_view(struct file *file);

/* Notes why a system call on the named file failed, and returns the error class for `errno`. */
int file_failure(const char *name);

int file_size(const struct file *file, int64_t *size);

/* Reports an access that the file's mode forbids. `seeks` means at a place of its own choice. */
enum access_kind { USE_READS = 1, USE_WRITES = 2, USE_SEEKS = 4 };
int file_check_mode(const struct file *file, unsigned uses);

/* Reports a nonblocking or split access that is still going on. The call may go ahead. */
void file_expect_idle(const struct file *file);

/* Waits for all members, who must agree if `agreement` is given, and has member 0 call `act`.
 * All then get its error and `*value`. */
typedef int file_action(struct file *file, int64_t *value);
int file_act_once(struct file *file, const struct agreement *agreement, file_action *act,
                  int64_t *value);

/* The second half of that: gives one member's error and value to all. */
int file_spread(const struct file *file, int root, int error, int64_t *value);

#endif
