/* access.h: one read or write of a file, in any of its forms.
 * The data moves in the call that starts it. A request only keeps the buffer, and the bytes of the
 * file, in MPI's hands until the program completes it. */
#ifndef MPISIM_ACCESS_H
#define MPISIM_ACCESS_H

#include "core/rank/file/file.h"

/* Where in the view it begins. */
enum positioning { AT_OFFSET, AT_OWN_POINTER, AT_SHARED_POINTER, IN_RANK_ORDER };

struct file_transfer {
    struct buffer buffer;
    bool writes, collective;
    enum positioning positioning;
    int64_t offset; /* for AT_OFFSET */
};

int access_perform(struct file *file, struct file_transfer transfer, struct form form);

/* The two halves of a split collective. The end must have the direction and positioning
 * of the beginning. */
int access_begin(struct file *file, struct file_transfer transfer);
int access_end(struct file *file, struct file_transfer transfer, MPI_Status *status);

#endif
