#include "core/runtime/channel/output.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 65536, PIECES_AT_ONCE = 32 };
/* How much of a process's output is read ahead of its turn, so that it can go on computing. */
enum { READ_AHEAD_BYTES = 1 << 18 };
enum { MOST_COPIED_BYTES = 32 << 20 };

struct output_stream {
    struct event_source source;
    bool has_data;
    bool is_borrowed;
    _Atomic uint32_t *has_printed; /* NULL for a pipe that is shared */
    GByteArray *early;
};

struct process_output {
    const struct process *process;
    struct output_stream streams[2];
    GByteArray **copies; /* or NULL */
    bool streamed;       /* some of this turn's output has been passed on */
    bool turn_ended;     /* and is not passed on yet */
};

struct output {
    struct events *events;
    struct output_sink *sink;
    bool one_stream; /* both go to the same file, so one pipe keeps their order */
    int descriptors_left;
    GPtrArray *printers, *ended;
    struct process_output *current;
    struct process_output crowd; /* the stderr of ranks for which no descriptor was left */
    int crowd_end;
    bool unordered;
    size_t bytes_to_copy;
};

static bool same_file(int a, int b)
{
    struct stat first, second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

struct output *output_new(struct events *events, struct output_sink *sink, int descriptors)
{
    struct output *output = g_new0(struct output, 1);
    output->events = events;
    output->sink = sink;
    output->one_stream = sink && sink->may_join_streams && same_file(STDOUT_FILENO, STDERR_FILENO);
    output->descriptors_left = descriptors;
    output->printers = g_ptr_array_new_with_free_func(g_free);
    output->ended = g_ptr_array_new();
    output->crowd.streams[1].source.descriptor = output->crowd_end = -1;
    return output;
}

static void close_stream(struct output *output, struct output_stream *stream)
{
    if (stream->is_borrowed)
        events_remove(output->events, &stream->source);
    else
        events_drop(output->events, &stream->source);
    g_clear_pointer(&stream->early, g_byte_array_unref);
}

void output_free(struct output *output)
{
    for (guint i = 0; i < output->printers->len; i++) {
        struct process_output *printer = g_ptr_array_index(output->printers, i);
        close_stream(output, &printer->streams[0]);
        close_stream(output, &printer->streams[1]);
    }
    close_stream(output, &output->crowd.streams[1]);
    if (output->crowd_end >= 0)
        close(output->crowd_end);
    g_ptr_array_unref(output->printers);
    g_ptr_array_unref(output->ended);
    g_free(output);
}

/* Returns how many bytes it read, and notes when the pipe is empty. */
static size_t read_piece(struct output_stream *stream, char piece[PIECE_BYTES])
{
    ssize_t got = stream->has_data ? read(stream->source.descriptor, piece, PIECE_BYTES) : 0;
    stream->has_data = got > 0;
    return got > 0 ? (size_t)got : 0;
}

static void append(GByteArray **text, const void *data, size_t bytes)
{
    *text = g_byte_array_append(*text ? *text : g_byte_array_new(), data, (guint)bytes);
}

static void read_ahead(struct event_source *source)
{
    struct output_stream *stream = CONTAINER_OF(source, struct output_stream, source);
    stream->has_data = true;
    if (stream->has_printed)
        atomic_store(stream->has_printed, true);
    char piece[PIECE_BYTES];
    size_t got;
    while ((!stream->early || stream->early->len < READ_AHEAD_BYTES) &&
           (got = read_piece(stream, piece)) > 0)
        append(&stream->early, piece, got);
}

/* Returns the end to write to, or -1. */
static int open_stream(struct output *output, struct output_stream *stream)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    output->descriptors_left--;
    stream->source = (struct event_source){ends[0], read_ahead};
    if (fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 && events_add(output->events, &stream->source))
        return ends[1];
    close(ends[1]);
    return -1;
}

static int open_errors(struct output *output, struct process_output *printer, int standard_output)
{
    const struct process *process = printer->process;
    if (!output->sink || output->one_stream)
        return fcntl(standard_output, F_DUPFD_CLOEXEC, 0);
    if (output->descriptors_left > process->job->size - process->rank)
        return open_stream(output, &printer->streams[1]);
    if (output->crowd_end < 0) {
        output->crowd.process = process;
        output->crowd_end = open_stream(output, &output->crowd.streams[1]);
    }
    return fcntl(output->crowd_end, F_DUPFD_CLOEXEC, 0);
}

static struct process_output *add_printer(struct output *output, const struct process *process)
{
    struct process_output *printer = g_new0(struct process_output, 1);
    printer->process = process;
    printer->streams[0].source.descriptor = printer->streams[1].source.descriptor = -1;
    g_ptr_array_add(output->printers, printer);
    return printer;
}

void output_skip_process(struct output *output, const struct process *process)
{
    add_printer(output, process);
}

bool output_add(struct output *output, const struct process *process, _Atomic uint32_t *has_printed,
                int streams[2])
{
    struct process_output *printer = add_printer(output, process);
    printer->streams[0].has_printed = printer->streams[1].has_printed = has_printed;

    streams[0] = output->sink ? open_stream(output, &printer->streams[0])
                              : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (streams[0] < 0)
        return false;
    streams[1] = open_errors(output, printer, streams[0]);
    if (streams[1] < 0)
        close(streams[0]);
    return streams[1] >= 0;
}

int output_new_watcher(const struct output *output, const struct process *process)
{
    const struct process_output *printer = g_ptr_array_index(output->printers, process->id);
    int watcher = epoll_create1(EPOLL_CLOEXEC);
    for (int i = 0; i < 2 && watcher >= 0; i++) {
        int pipe = printer->streams[i].source.descriptor;
        if (pipe >= 0 && epoll_ctl(watcher, EPOLL_CTL_ADD, pipe, &(struct epoll_event){EPOLLIN})) {
            close(watcher);
            watcher = -1;
        }
    }
    return watcher;
}

void output_disown(struct output *output, const struct process *process, int pipes[2])
{
    struct process_output *printer = g_ptr_array_index(output->printers, process->id);
    for (int i = 0; i < 2; i++) {
        printer->streams[i].is_borrowed = true;
        pipes[i] = printer->streams[i].source.descriptor;
    }
}

bool output_borrow(struct output *output, const struct process *process,
                   _Atomic uint32_t *has_printed, const int pipes[2])
{
    struct output_stream *streams = add_printer(output, process)->streams;
    output->descriptors_left -= 2;
    for (int i = 0; i < 2; i++)
        streams[i] = (struct output_stream){
            .source = {pipes[i], read_ahead}, .is_borrowed = true, .has_printed = has_printed};
    return events_add(output->events, &streams[0].source) &&
           events_add(output->events, &streams[1].source);
}

void output_copy_to(struct output *output, const struct process *process, GByteArray **copies)
{
    ((struct process_output *)g_ptr_array_index(output->printers, process->id))->copies = copies;
}

bool output_copies_are_whole(const struct output *output)
{
    return output->bytes_to_copy <= MOST_COPIED_BYTES;
}

void output_insert(struct output *output, const struct process *process,
                   GByteArray *const printed[2])
{
    struct process_output *printer = g_ptr_array_index(output->printers, process->id);
    for (int i = 0; i < 2; i++)
        if (printed[i])
            append(&printer->streams[i].early, printed[i]->data, printed[i]->len);
}

static void write_piece(struct output *output, const struct process_output *printer, int index,
                        const void *data, size_t bytes)
{
    output->sink->write(output->sink, printer->process, index + 1, data, bytes);
    output->bytes_to_copy += printer->copies ? bytes : 0;
    if (printer->copies && output_copies_are_whole(output))
        append(&printer->copies[index], data, bytes);
}

/* A process that is still running may print without end, so this takes a bounded amount. */
static bool pass_on(struct output *output, struct process_output *printer)
{
    bool printed = false;
    for (int i = 0; i < 2; i++) {
        struct output_stream *stream = &printer->streams[i];
        if (stream->early) {
            write_piece(output, printer, i, stream->early->data, stream->early->len);
            g_clear_pointer(&stream->early, g_byte_array_unref);
            printed = true;
        }
        char piece[PIECE_BYTES];
        size_t got;
        for (int k = 0; k < PIECES_AT_ONCE && (got = read_piece(stream, piece)) > 0; k++) {
            write_piece(output, printer, i, piece, got);
            printed = true;
        }
    }
    return printed;
}

static bool holds_output(const struct process_output *printer)
{
    return printer->streams[0].early || printer->streams[1].early || printer->streams[0].has_data ||
           printer->streams[1].has_data;
}

static void pass_on_ended(struct output *output, int timeout_ms)
{
    events_serve(output->events, timeout_ms);
    for (guint i = 0; i < output->ended->len; i++) {
        struct process_output *printer = g_ptr_array_index(output->ended, i);
        if (printer->streamed || holds_output(printer)) {
            pass_on(output, printer);
            atomic_store(printer->streams[0].has_printed, false);
        }
        printer->turn_ended = printer->streamed = false;
    }
    output->ended->len = 0;
}

void output_flush(struct output *output, int timeout_ms)
{
    pass_on_ended(output, timeout_ms);
    output->unordered |= pass_on(output, &output->crowd);
}

bool output_stream(struct output *output)
{
    struct process_output *printer = output->current;
    if (!printer || !holds_output(printer))
        return false;
    printer->streamed = true;
    return pass_on(output, printer);
}

void output_skip_turn(struct output *output)
{
    output->current = NULL;
}

void output_begin_turn(struct output *output, const struct process *process)
{
    output->current = g_ptr_array_index(output->printers, process->id);
}

void output_end_turn(struct output *output)
{
    struct process_output *printer = g_steal_pointer(&output->current);
    if (!printer || printer->turn_ended || !output->sink)
        return;
    printer->turn_ended = true;
    g_ptr_array_add(output->ended, printer);
    if (output->sink->turn_ended) {
        pass_on_ended(output, 0);
        output->sink->turn_ended(output->sink, printer->process);
    }
}

void output_before_release(struct output *output, const struct process *process)
{
    const struct process_output *printer = g_ptr_array_index(output->printers, process->id);
    if (printer == output->current)
        output_end_turn(output);
    if (printer->turn_ended)
        pass_on_ended(output, 0);
}

bool output_is_unordered(const struct output *output)
{
    return output->unordered;
}
