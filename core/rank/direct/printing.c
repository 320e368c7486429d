#include "core/rank/direct/printing.h"

#include "core/rank/link.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <unistd.h>

/* Clear of the numbers that the program will get, or ask for. */
enum { FIRST_SPARE_DESCRIPTOR = 200 };

static int pipes[2];
static int watcher; /* 0 until it is needed; -1 if it cannot be had */

static int spare_copy(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_SPARE_DESCRIPTOR);
}

static int move_aside(int descriptor)
{
    int copy = spare_copy(descriptor);
    close(descriptor);
    return copy;
}

void printing_setup(void)
{
    pipes[0] = spare_copy(STDOUT_FILENO);
    pipes[1] = spare_copy(STDERR_FILENO);
}

/* Only a pipe's reading end tells that it holds data, and /proc gives that for the other. */
static bool watch_pipe(int epoll, int writing_end)
{
    char path[sizeof "/proc/self/fd/" + DECIMAL_BYTES];
    snprintf(path, sizeof path, "/proc/self/fd/%d", writing_end);
    int reading_end = move_aside(open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    return epoll_ctl(epoll, EPOLL_CTL_ADD, reading_end, &(struct epoll_event){EPOLLIN}) == 0;
}

bool printing_is_pending(void)
{
    if (watcher == 0) {
        watcher = move_aside(epoll_create1(EPOLL_CLOEXEC));
        if (!watch_pipe(watcher, pipes[0]) || !watch_pipe(watcher, pipes[1]))
            watcher = -1;
    }
    /* The simulator sets the flag before it empties a pipe. */
    return watcher < 0 || epoll_wait(watcher, &(struct epoll_event){0}, 1, 0) != 0 ||
           atomic_load(&link_lane(link_identity()->process)->has_printed);
}
