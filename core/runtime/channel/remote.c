#include "core/runtime/channel/remote.h"

#include <errno.h>
#include <glib.h>
#include <sys/uio.h>

/* One system call takes so many runs, and a little under 2 GiB. */
enum { BATCH_RUNS = UIO_MAXIOV, BATCH_BYTES = 1 << 30 };

/* The kernel looks up the pages of each run anew, so many close runs are copied as one, gaps
 * included. A gap is shorter than a page, and so is mapped if its neighbours are. */
enum { CLUSTER_GAP_BYTES = 512, CLUSTER_BYTES = 1 << 18, CLUSTER_LEAST_RUNS = 16 };

static bool copy_runs(pid_t pid, bool write, const struct range *runs, size_t run_count, void *data)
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

static size_t cluster_length(const struct range *runs, const struct range *end)
{
    const struct range *next = runs + 1;
    while (next < end && next->start >= next[-1].end &&
           next->start - next[-1].end <= CLUSTER_GAP_BYTES &&
           next->end - runs->start <= CLUSTER_BYTES)
        next++;
    return next - runs;
}

static bool copy_cluster(pid_t pid, bool write, const struct range *runs, size_t run_count,
                         char *data)
{
    struct range whole = {runs->start, runs[run_count - 1].end};
    g_autofree char *copy = g_malloc(whole.end - whole.start);
    if (!copy_runs(pid, false, &whole, 1, copy))
        return false;
    for (const struct range *run = runs; run < runs + run_count; run++) {
        char *there = copy + (run->start - whole.start);
        memcpy(write ? there : data, write ? data : there, run->end - run->start);
        data += run->end - run->start;
    }
    return !write || copy_runs(pid, true, &whole, 1, copy);
}

bool remote_copy(struct remote remote, bool write, const struct range *runs, size_t run_count,
                 void *data)
{
    if (write && remote.may_run)
        return copy_runs(remote.pid, write, runs, run_count, data);
    for (const struct range *end = runs + run_count; runs < end;) {
        size_t count = cluster_length(runs, end);
        bool clustered = count >= CLUSTER_LEAST_RUNS;
        for (size_t more; !clustered && runs + count < end &&
                          (more = cluster_length(runs + count, end)) < CLUSTER_LEAST_RUNS;)
            count += more;
        if (!(clustered ? copy_cluster(remote.pid, write, runs, count, data)
                        : copy_runs(remote.pid, write, runs, count, data)))
            return false;
        for (; count > 0; count--, runs++)
            data = (char *)data + (runs->end - runs->start);
    }
    return true;
}
