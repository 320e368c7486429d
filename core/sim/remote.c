#include "core/sim/remote.h"

#include <errno.h>
#include <glib.h>
#include <sys/uio.h>

/* One system call takes so many runs, and a little under 2 GiB. */
enum { BATCH_RUNS = UIO_MAXIOV, BATCH_BYTES = 1 << 30 };

bool remote_copy(pid_t pid, bool write, const struct range *runs, size_t run_count, void *data)
{
    struct iovec local = {data};
    const struct range *end = runs + run_count;
    intptr_t taken = 0; /* of the current run */
    while (runs < end) {
        struct iovec remote[BATCH_RUNS];
        size_t count = 0;
        for (local.iov_len = 0; runs < end && count < BATCH_RUNS && local.iov_len < BATCH_BYTES;) {
            int64_t bytes =
                smaller(runs->end - runs->start - taken, BATCH_BYTES - (int64_t)local.iov_len);
            remote[count++] = (struct iovec){GSIZE_TO_POINTER(runs->start + taken), bytes};
            local.iov_len += bytes;
            taken += bytes;
            if (runs->start + taken == runs->end) {
                runs++;
                taken = 0;
            }
        }
        errno = EFAULT; /* which a partial copy does not set */
        if ((write ? process_vm_writev : process_vm_readv)(pid, &local, 1, remote, count, 0) !=
            (ssize_t)local.iov_len)
            return false;
        local.iov_base = (char *)local.iov_base + local.iov_len;
    }
    return true;
}
