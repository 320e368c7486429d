#include "core/cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LIMIT_BYTES = INPUT_LIMIT_MEBIBYTES << 20,
    CHUNK_BYTES = 4096,
    /* After the first run, input that no run has touched is kept only as far as it is there... */
    UNTOUCHED_BYTES = 1 << 16,
    /* ...and other input until its writer has been quiet for so long. */
    QUIET_MS = 100,
};

enum input_state { INPUT_UNKEPT, INPUT_UNREAD, INPUT_PUMPED, INPUT_STORED };

struct input {
    enum input_state state;
    int store; /* a file that has the input from `start` on */
    off_t start, consumed;
    int runs;
    int descriptor; /* of the run */
    pid_t pump;
};

static struct input *input_make(enum input_state state, int store)
{
    struct input input = {.state = store < 0 ? INPUT_UNKEPT : state, .store = store};
    return g_memdup2(&input, sizeof input);
}

struct input *input_new(bool keeps_typing)
{
    off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    bool typed = isatty(STDIN_FILENO);
    if ((start < 0 && errno == EBADF) || (typed && !keeps_typing))
        return input_make(INPUT_UNKEPT, -1);
    if (start < 0 || typed)
        return input_make(INPUT_UNREAD, memfd_create("input", MFD_CLOEXEC));
    struct input *input = input_make(INPUT_STORED, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    input->start = start;
    return input;
}

struct input *input_new_from(GBytes *bytes)
{
    struct input *input = input_make(INPUT_STORED, memfd_create("input", MFD_CLOEXEC));
    size_t size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : "";
    if (size > 0 && pwrite(input->store, data, size, 0) != (ssize_t)size)
        input->state = INPUT_UNKEPT;
    return input;
}

void input_free(struct input *input)
{
    if (input->store >= 0)
        close(input->store);
    g_free(input);
}

static bool store(int file, const char *data, ssize_t bytes)
{
    return lseek(file, 0, SEEK_END) < LIMIT_BYTES && write(file, data, (size_t)bytes) == bytes;
}

/* Passes one chunk on. From a pipe it is only copied, and taken once the rank has read from it. */
static bool pump_chunk(int to, int file, const int scratch[2])
{
    struct pollfd ends[] = {{STDIN_FILENO, POLLIN, 0}, {to, 0, 0}};
    if (poll(ends, 2, -1) < 0 || ends[1].revents)
        return false;
    char chunk[CHUNK_BYTES];
    bool copied = tee(STDIN_FILENO, scratch[1], sizeof chunk, 0) > 0;
    ssize_t bytes = read(copied ? scratch[0] : STDIN_FILENO, chunk, sizeof chunk);
    if (bytes <= 0 || write(to, chunk, (size_t)bytes) != bytes)
        return false;

    /* The rank's pipe holds one chunk, so room in it means that it is empty. */
    int unread = 0;
    poll(&(struct pollfd){to, POLLOUT, 0}, 1, -1);
    ioctl(to, FIONREAD, &unread);
    if (copied && (unread == bytes || read(STDIN_FILENO, chunk, (size_t)bytes) != bytes))
        return false;
    store(file, chunk, bytes);
    return true;
}

static int start_pump(struct input *input)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    fcntl(ends[1], F_SETPIPE_SZ, CHUNK_BYTES);
    input->pump = fork();
    if (input->pump == 0) {
        int scratch[2];
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGTTIN, SIG_IGN);
        signal(SIGTERM, SIG_DFL);
        close(ends[0]);
        bool flows = pipe(scratch) == 0;
        while (flows)
            flows = pump_chunk(ends[1], input->store, scratch);
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    return ends[0];
}

/* Another schedule may read further than the first run did. */
static void store_the_rest(struct input *input)
{
    bool touched = input->consumed > 0;
    char chunk[CHUNK_BYTES];
    ssize_t bytes = 0;
    for (ssize_t taken = 0; !isatty(STDIN_FILENO) && (touched || taken < UNTOUCHED_BYTES);
         taken += bytes) {
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, touched ? QUIET_MS : 0) <= 0 ||
            (bytes = read(STDIN_FILENO, chunk, sizeof chunk)) <= 0 ||
            !store(input->store, chunk, bytes))
            break;
    }
    input->state = INPUT_STORED;
}

int input_begin_run(struct input *input)
{
    bool first = input->runs++ == 0;
    if (input->state == INPUT_UNKEPT)
        return input->descriptor = first ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
    if (input->state == INPUT_UNREAD)
        return input->descriptor = start_pump(input);
    if (first)
        return input->descriptor = fcntl(input->store, F_DUPFD_CLOEXEC, 0);
    if (input->state == INPUT_PUMPED)
        store_the_rest(input);
    if (pread(input->store, &(char){0}, 1, input->start) != 1)
        return input->descriptor = -1;

    /* Opened anew, since workers must not share a position. */
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", input->store);
    input->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (input->descriptor < 0)
        input->descriptor = fcntl(input->store, F_DUPFD_CLOEXEC, 0);
    lseek(input->descriptor, input->start, SEEK_SET);
    return input->descriptor;
}

void input_end_run(struct input *input)
{
    if (input->descriptor < 0)
        return;
    if (input->state == INPUT_STORED)
        input->consumed =
            MAX(input->consumed, lseek(input->descriptor, 0, SEEK_CUR) - input->start);
    close(input->descriptor);
    if (input->state != INPUT_UNREAD)
        return;
    input->state = INPUT_PUMPED;
    /* It ends when the last reader is gone, unless a rank has left a child behind. */
    for (int waited_ms = 0; input->pump > 0 && waitpid(input->pump, NULL, WNOHANG) == 0;
         waited_ms++) {
        if (waited_ms == QUIET_MS)
            kill(input->pump, SIGKILL);
        g_usleep(waited_ms == 0 ? 50 : 1000);
    }
    input->consumed = lseek(input->store, 0, SEEK_END);
}

int input_file(const struct input *input)
{
    return input->store;
}

GBytes *input_consumed(const struct input *input)
{
    size_t size = (size_t)MIN(input->consumed, LIMIT_BYTES);
    char *data = g_malloc(size);
    return g_bytes_new_take(data, (size_t)MAX(pread(input->store, data, size, input->start), 0));
}
