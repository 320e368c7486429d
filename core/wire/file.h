/* file.h: what a rank tells the simulator about files.
 * Ranks do the reading and writing themselves, but only in a turn: an operation whose completion
 * lets one rank at the files, until that rank next blocks. That makes the order deterministic. */
#ifndef MPISIM_WIRE_FILE_H
#define MPISIM_WIRE_FILE_H

#include "core/common/base.h"

enum file_step_kind {
    /* Turns. */
    FILE_REACH,  /* to open or delete a file; the payload is its canonical path */
    FILE_MANAGE, /* to ask for or change the size of an open file */
    FILE_ACCESS, /* to read or write; the payload is struct range[] */

    /* These complete with the shared pointer as it was, in `bytes`. */
    FILE_ADVANCE,
    FILE_SEEK,

    /* These are no operations, and get no answer. */
    FILE_ATTACH, /* the member has opened the file; the payload is as for FILE_REACH */
    FILE_FINISH, /* the program has completed the nonblocking access with this `access_id` */
    FILE_SYNC,
    FILE_ENTER_RESIZE, /* the member enters MPI_File_set_size or MPI_File_preallocate */
    FILE_RESIZE,       /* by one member, once all have entered; the payload is struct file_sizes */
    FILE_LEAVE_RESIZE,
    FILE_ENTER_VIEW, /* it enters MPI_File_set_view */
    FILE_LEAVE_VIEW,
    FILE_SHARE_VIEW, /* it uses the shared pointer in its `amount`-th view, which has `digest` */
    FILE_DETACH,
    FILE_STEP_KINDS,
};

enum file_step_flag {
    FILE_WRITES = 1, /* the turn may create, change or delete the file */
    FILE_ATOMIC = 2,
    FILE_FRESH = 4,  /* FILE_ATTACH: the file is empty, so what was done to it before is void */
    FILE_DEVICE = 8, /* FILE_ACCESS: it is no regular file, so nothing conflicts */
    FILE_NEW = 16,   /* FILE_ATTACH: it has just been made, so it is not the file of open handles */
    FILE_TRUNCATES = 32, /* FILE_RESIZE: whatever lies past the new size is lost */
};

struct file_sizes {
    int64_t before, after;
};

struct file_step {
    uint64_t context; /* of the communicator that the file was given when it was opened */
    int32_t member;
    uint16_t kind, flags;
    int64_t amount;     /* etypes to advance by, or to seek to, or to start at */
    uint64_t access_id; /* of a nonblocking access, from 1 for each open file; or 0 */
    uint64_t digest;    /* of a short write's place and data; or 0 */
};

#endif
