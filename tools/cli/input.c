#include "tools/cli/input.h"

#include "checker/report/text.h"
#include "core/system/helper.h"
#include "core/system/interruption.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SAVED_BYTES = INPUT_SAVED_MEBIBYTES << 20,
    /* Small chunks keep what a rank does not ask for in the source. Once it has read much, speed
     * matters more. */
    SMALL_CHUNK_BYTES = 4096,
    CHUNK_BYTES = 1 << 16,
    READ_AHEAD_BYTES = 1 << 20,
};

/* Explore's workers share this, under a lock on the store. */
struct input_progress {
    _Atomic off_t stored;
    ssize_t peeked; /* the last bytes of those are still in the source too */
    atomic_bool has_ended, is_cut;
};

/* A thread that feeds one pipe from the store, and the store from the source. */
struct pump {
    struct helper thread;
    int ends[2];
    _Atomic off_t fed;
};

struct input {
    int source;                      /* a stream that is still to be stored, or -1 */
    int number;                      /* of a named one */
    int store;                       /* a file that has the input from `start` on, or -1 */
    struct input_progress *progress; /* if there is a source */
    int scratch[2];
    off_t start, consumed;
    int runs;
    int descriptor; /* of the run, unless the pump serves it */
    struct pump pump;
    struct input *next; /* named one */
};

static struct input *input_of_file(int store)
{
    struct input input = {.source = -1, .store = store, .descriptor = -1};
    return g_memdup2(&input, sizeof input);
}

static struct input *input_of_stream(int source)
{
    g_autofree char *name = NULL;
    int store = g_file_open_tmp("mpisim-input-XXXXXX", &name, NULL);
    if (store >= 0) {
        unlink(name);
        fcntl(store, F_SETFD, FD_CLOEXEC);
    }
    struct input *input = input_of_file(store >= 0 ? store : memfd_create("input", MFD_CLOEXEC));
    input->source = fcntl(source, F_DUPFD_CLOEXEC, 0);
    input->progress = mmap(NULL, sizeof *input->progress, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (input->progress == MAP_FAILED || pipe2(input->scratch, O_CLOEXEC) != 0)
        g_error("cannot keep the input: %s", g_strerror(errno));
    return input;
}

struct input *input_new(bool keeps_typing)
{
    off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    bool is_closed = start < 0 && errno == EBADF, typed = isatty(STDIN_FILENO);
    if (is_closed || (typed && !keeps_typing))
        return input_of_file(-1);
    if (start < 0 || typed)
        return input_of_stream(STDIN_FILENO);
    struct input *input = input_of_file(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    input->start = start;
    return input;
}

struct input *input_new_from(GBytes *bytes)
{
    struct input *input = input_of_file(memfd_create("input", MFD_CLOEXEC));
    size_t size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : "";
    if (size > 0 && pwrite(input->store, data, size, 0) != (ssize_t)size)
        g_error("cannot keep the input: %s", g_strerror(errno));
    return input;
}

struct input *input_new_for(const struct schedule *schedule)
{
    if (!schedule->lacks_input)
        return input_new_from(schedule->input);
    say(VOICE_MPISIM, "the schedule lacks its input, which was too long: reading standard input");
    return input_new(true);
}

void input_add_named(struct input *input, const char *word)
{
    const char *found = strstr(word, "/dev/fd/");
    found = found ? found : strstr(word, "/proc/self/fd/");
    int number = found ? (int)g_ascii_strtoll(strstr(found, "fd/") + strlen("fd/"), NULL, 10) : 0;
    struct stat status;
    if (number <= STDERR_FILENO || fcntl(number, F_GETFD) != 0 || fstat(number, &status) != 0 ||
        !S_ISFIFO(status.st_mode) || (fcntl(number, F_GETFL) & O_ACCMODE) != O_RDONLY)
        return;
    for (; input->next; input = input->next)
        if (input->next->number == number)
            return;
    input->next = input_of_stream(number);
    input->next->number = number;
}

static size_t chunk_bytes_at(off_t position)
{
    return position < READ_AHEAD_BYTES ? SMALL_CHUNK_BYTES : CHUNK_BYTES;
}

static void take_peeked(struct input *input)
{
    char chunk[CHUNK_BYTES];
    struct input_progress *progress = input->progress;
    if (progress->peeked > 0 && poll(&(struct pollfd){input->source, POLLIN, 0}, 1, 0) > 0)
        progress->is_cut |= read(input->source, chunk, (size_t)progress->peeked) < 0;
    progress->peeked = 0;
}

/* From a pipe a chunk is only copied, and taken once more is needed. */
static void store_chunk(struct input *input)
{
    struct input_progress *progress = input->progress;
    char chunk[CHUNK_BYTES];
    size_t most = chunk_bytes_at(progress->stored);
    bool is_copy = tee(input->source, input->scratch[1], most, SPLICE_F_NONBLOCK) > 0;
    ssize_t bytes = read(is_copy ? input->scratch[0] : input->source, chunk, most);
    if (bytes < 0 && errno == EAGAIN)
        return;
    if (bytes > 0 && pwrite(input->store, chunk, (size_t)bytes, progress->stored) == bytes) {
        progress->peeked = is_copy ? bytes : 0;
        progress->stored += bytes;
        return;
    }
    progress->is_cut |= bytes > 0;
    progress->has_ended = true;
}

/* Stores more than `known` bytes, if that needs no waiting. False if there is nothing new. */
static bool fetch(struct input *input, off_t known)
{
    struct input_progress *progress = input->progress;
    fcntl(input->store, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    if (progress->stored == known && !progress->has_ended) {
        take_peeked(input);
        if (poll(&(struct pollfd){input->source, POLLIN, 0}, 1, 0) > 0)
            store_chunk(input);
    }
    fcntl(input->store, F_SETLK, &(struct flock){.l_type = F_UNLCK});
    return progress->stored > known;
}

/* False if the pump is to stop. */
static bool await(const struct pump *pump, int descriptor, short event, int timeout_ms)
{
    struct pollfd news[] = {{pump->thread.its_socket, POLLIN, 0}, {descriptor, event, 0}};
    poll(news, COUNT_OF(news), timeout_ms);
    return !news[0].revents;
}

static void *feed(void *data)
{
    /* Another worker may take what this one waits for. */
    enum { LOOK_AGAIN_MS = 50 };
    struct input *input = data;
    struct pump *pump = &input->pump;
    bool is_wide = false;
    /* At first the pipe holds one chunk, so room in it means that the rank has read all. */
    while (await(pump, pump->ends[1], POLLOUT, -1)) {
        off_t at = pump->fed;
        bool has_ended = input->progress->has_ended;
        if (at == input->progress->stored && !fetch(input, at)) {
            if (has_ended || !await(pump, input->source, POLLIN, LOOK_AGAIN_MS))
                break;
            continue;
        }
        if (at >= READ_AHEAD_BYTES && !is_wide)
            is_wide = fcntl(pump->ends[1], F_SETPIPE_SZ, READ_AHEAD_BYTES) > 0;
        char chunk[CHUNK_BYTES];
        off_t most = smaller((off_t)chunk_bytes_at(at), input->progress->stored - at);
        ssize_t bytes = pread(input->store, chunk, (size_t)most, at);
        if (bytes <= 0)
            break;
        pump->fed += bytes;
        pump->fed = at + larger(write(pump->ends[1], chunk, (size_t)bytes), 0);
    }
    int end = pump->ends[1];
    pump->ends[1] = -1;
    close(end);
    return NULL;
}

static int start_pump(struct input *input)
{
    struct pump *pump = &input->pump;
    if (pump->thread.owner)
        return pump->ends[0];
    *pump = (struct pump){0};
    input->progress->is_cut |= pipe2(pump->ends, O_CLOEXEC) != 0 ||
                               fcntl(pump->ends[1], F_SETPIPE_SZ, SMALL_CHUNK_BYTES) < 0 ||
                               fcntl(pump->ends[1], F_SETFL, O_NONBLOCK) != 0 ||
                               !helper_start_thread(&pump->thread, feed, input);
    return pump->thread.owner ? pump->ends[0] : -1;
}

/* While the pump runs, this may be too much. */
static off_t bytes_read(const struct pump *pump)
{
    int unread = 0;
    ioctl(pump->ends[0], FIONREAD, &unread);
    return pump->fed - unread;
}

void input_stop_pump(struct input *input)
{
    struct pump *pump = &input->pump;
    if (!pump->thread.owner)
        return;
    helper_stop(&pump->thread, 0);
    input->consumed = MAX(input->consumed, bytes_read(pump));
    close(pump->ends[0]);
    close(pump->ends[1]);
}

void input_free(struct input *input)
{
    if (input->next)
        input_free(input->next);
    input_stop_pump(input);
    if (input->progress) {
        if (input->consumed > input->progress->stored - input->progress->peeked)
            take_peeked(input);
        munmap(input->progress, sizeof *input->progress);
        close(input->scratch[0]);
        close(input->scratch[1]);
        close(input->source);
    }
    close(input->store);
    g_free(input);
}

/* Opened anew, since workers must not share a position. */
static int open_store(const struct input *input)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", input->store);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        descriptor = fcntl(input->store, F_DUPFD_CLOEXEC, 0);
    lseek(descriptor, input->start, SEEK_SET);
    return descriptor;
}

/* Puts a named one at its own number. */
static void install(struct input *input, bool is_repeated)
{
    if (!is_repeated) {
        dup2(start_pump(input), input->number);
        return;
    }
    if (input->runs++ > 0)
        return;
    input_stop_pump(input);
    while (!input->progress->has_ended && !interruption_signal())
        if (!fetch(input, input->progress->stored))
            poll(&(struct pollfd){input->source, POLLIN, 0}, 1, -1);
    int file = open_store(input);
    dup2(file, input->number);
    close(file);
}

int input_begin_run(struct input *input, bool is_repeated)
{
    for (struct input *named = input->next; named; named = named->next)
        install(named, is_repeated);
    bool first = input->runs++ == 0;
    struct input_progress *progress = input->progress;
    /* Once its end is known, runs need no pump. */
    while (progress && !input->pump.thread.owner && input->consumed > 0 &&
           progress->stored < input->consumed + READ_AHEAD_BYTES && fetch(input, progress->stored))
        continue;
    if (progress && (input->pump.thread.owner || !progress->has_ended))
        return start_pump(input);
    if (first)
        input->descriptor =
            fcntl(input->store < 0 ? STDIN_FILENO : input->store, F_DUPFD_CLOEXEC, 0);
    else if (pread(input->store, &(char){0}, 1, input->start) == 1)
        input->descriptor = open_store(input);
    return input->descriptor;
}

bool input_end_run(struct input *input)
{
    /* A pipe that nobody has read from serves the next run too. */
    if (input->pump.thread.owner && bytes_read(&input->pump) > 0)
        input_stop_pump(input);
    if (input->descriptor >= 0) {
        if (input->store >= 0)
            input->consumed =
                MAX(input->consumed, lseek(input->descriptor, 0, SEEK_CUR) - input->start);
        close(input->descriptor);
    }
    input->descriptor = -1;
    while (input && !(input->progress && input->progress->is_cut))
        input = input->next;
    return !input;
}

const _Atomic off_t *input_fed(const struct input *input)
{
    return input->pump.thread.owner ? &input->pump.fed : NULL;
}

int input_file(const struct input *input)
{
    return input->store;
}

GBytes *input_consumed(const struct input *input)
{
    if (input->consumed > SAVED_BYTES)
        return NULL;
    size_t size = (size_t)input->consumed;
    char *data = g_malloc(size);
    return g_bytes_new_take(data, (size_t)MAX(pread(input->store, data, size, input->start), 0));
}
