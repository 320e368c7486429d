#include "core/rank/thread/pipes.h"

#include "core/rank/thread/kernel.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <sys/stat.h>

static bool joins_threads(int descriptor)
{
    struct stat file;
    return descriptor > STDERR_FILENO && KERNEL(SYS_fstat, descriptor, &file) == 0 &&
           !S_ISREG(file.st_mode) && !S_ISCHR(file.st_mode);
}

long pipes_reading(forwarded *next, const long *words)
{
    long result = forward_call(next, words);
    int program_errno = errno;
    if (scheduler_is_on && (int)result != -1 && joins_threads((int)words[0]) && scheduler_enter()) {
        if (scheduler_is_outermost())
            sync_assume_all();
        link_unlock();
    }
    errno = program_errno;
    return result;
}

FORWARD(readv, pipes_reading)
FORWARD(recv, pipes_reading)
FORWARD(__recv_chk, pipes_reading) /* NOLINT(bugprone-reserved-identifier) */
FORWARD(recvfrom, pipes_reading)
FORWARD(recvmsg, pipes_reading)
FORWARD(eventfd_read, pipes_reading)
