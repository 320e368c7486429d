#include "core/runtime/channel/remote.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/uio.h>
#include <unistd.h>

/* One system call takes so many runs, and a little under 2 GiB. */
enum { BATCH_RUNS = UIO_MAXIOV, BATCH_BYTES = 1 << 30 };

/* The kernel looks up the pages of each run anew, so many close runs are copied as one, gaps
 * included. A gap is shorter than a page, and so is mapped if its neighbours are. */
enum { CLUSTER_GAP_BYTES = 512, CLUSTER_BYTES = 1 << 18, CLUSTER_LEAST_RUNS = 16 };

/* Containers often deny the system calls, but not the file. */
static bool copy_through_file(pid_t pid, bool write, const struct iovec *runs, size_t count,
                              char *data)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/mem", pid);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        errno = errno == ENOENT ? ESRCH : errno;
        return false;
    }
    int error = 0;
    for (const struct iovec *run = runs; !error && run < runs + count; data += run++->iov_len) {
        off_t address = (off_t)run->iov_base;
        ssize_t moved = write ? pwrite(file, data, run->iov_len, address)
                              : pread(file, data, run->iov_len, address);
        if (moved != (ssize_t)run->iov_len)
            error = moved == 0 ? ESRCH : moved > 0 || errno == EIO || address < 0 ? EFAULT : errno;
    }
    close(file);
    errno = error;
    return !error;
}

static bool copy_batch(pid_t pid, bool write, const struct iovec *runs, size_t count,
                       struct iovec local)
{
    errno = EFAULT; /* which a partial copy does not set */
    if ((write ? process_vm_writev : process_vm_readv)(pid, &local, 1, runs, count, 0) ==
        (ssize_t)local.iov_len)
        return true;
    return errno != EFAULT && errno != ESRCH &&
           copy_through_file(pid, write, runs, count, local.iov_base);
}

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
        if (!copy_batch(pid, write, remote, count, local))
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
