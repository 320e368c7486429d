#include "tools/record/library/journal.h"

#include "tools/record/library/allocate.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A chunk of any number of units is a whole number of pages and of notes. */
enum { PAGE_LIMIT = 1 << 16, UNIT_BYTES = 3 * PAGE_LIMIT, UNITS_PER_GROWTH = 16 };
_Static_assert(UNIT_BYTES % sizeof(struct note) == 0, "no note may straddle two chunks");

struct journal_thread {
    uint16_t index;
    uint32_t named[RECORDED_CALLS][COUNTERS];
    struct {
        struct note *note;
        uint64_t position;
    } misses[RECORDED_CALLS]; /* the latest of each call */
};

static THREAD_LOCAL struct journal_thread *this_thread;

static struct {
    int file;
    off_t bytes;
    struct log_header *header;
    struct note *next, *end; /* of the latest chunk */
    uint64_t count;
    struct note lost; /* takes what there is no room for */
    struct note **erased;
    size_t erased_count, erased_capacity;
    uint16_t threads;
} journal;

/* The space is reserved first, since a store to a hole on a full disk would kill the rank. */
static void *extend(size_t bytes)
{
    errno = posix_fallocate(journal.file, journal.bytes, (off_t)bytes);
    void *room =
        errno ? MAP_FAILED
              : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, journal.file, journal.bytes);
    if (room == MAP_FAILED)
        return NULL;
    journal.bytes += (off_t)bytes;
    return room;
}

static bool add_chunk(void)
{
    size_t bytes = UNIT_BYTES * (1 + (size_t)journal.bytes / UNIT_BYTES / UNITS_PER_GROWTH);
    int programs_errno = errno;
    struct note *chunk = journal.header->overflowed ? NULL : extend(bytes);
    if (chunk) {
        madvise(chunk, bytes, MADV_POPULATE_WRITE); /* one call is cheaper than a fault a page */
        journal.next = chunk;
        journal.end = chunk + bytes / sizeof *chunk;
    }
    journal.header->overflowed = !chunk;
    errno = programs_errno;
    return chunk;
}

static struct journal_thread *thread(void)
{
    if (!this_thread) {
        this_thread = allocated(calloc(1, sizeof *this_thread));
        this_thread->index = journal.threads++;
    }
    return this_thread;
}

/* The caller frees it. */
static char *describe_command(size_t *bytes)
{
    char *text = NULL, piece[PATH_MAX];
    FILE *stream = open_memstream(&text, bytes);
    fprintf(stream, "%s%c", getcwd(piece, sizeof piece) ? piece : ".", '\0');
    FILE *command = fopen("/proc/self/cmdline", "re");
    for (size_t count; command && (count = fread(piece, 1, sizeof piece, command)) > 0;)
        fwrite(piece, 1, count, stream);
    if (command)
        fclose(command);
    fclose(stream);
    return text;
}

bool journal_open(const char *folder, const char *library, int rank, int ranks)
{
    char path[PATH_MAX];
    mkdir(folder, S_IRWXU); /* this node may have a disk of its own */
    snprintf(path, sizeof path, "%s/rank-%d-XXXXXX" LOG_SUFFIX, folder, rank);
    journal.file = mkostemps(path, strlen(LOG_SUFFIX), O_CLOEXEC);
    if (journal.file < 0)
        return false;

    size_t text_bytes = 0;
    char *text = describe_command(&text_bytes);
    size_t offset = ((sizeof *journal.header + text_bytes) / PAGE_LIMIT + 1) * PAGE_LIMIT;
    struct log_header *header = journal.header = extend(offset);
    if (header) {
        *header = (struct log_header){.magic = LOG_MAGIC,
                                      .version = LOG_VERSION,
                                      .calls_digest = RECORDED_CALLS_DIGEST,
                                      .rank = rank,
                                      .ranks = ranks,
                                      .text_bytes = (uint32_t)text_bytes,
                                      .notes_offset = (uint32_t)offset,
                                      .idle_from = LOG_BUSY};
        snprintf(header->library, sizeof header->library, "%s", library);
        memcpy(header + 1, text, text_bytes);
        thread();
    }
    free(text);
    return header;
}

struct name journal_name(enum recorded_call call, enum counter counter)
{
    struct journal_thread *self = thread();
    journal.header->idle_from = LOG_BUSY;
    return (struct name){++self->named[call][counter], self->index, call};
}

struct name journal_next_name(enum recorded_call call, enum counter counter)
{
    struct journal_thread *self = thread();
    return (struct name){self->named[call][counter] + 1, self->index, call};
}

/* The kind comes last, so that a rank that is killed leaves no half of a note. */
void journal_change(struct note *note, enum note_kind kind, int value)
{
    note->value = value;
    atomic_signal_fence(memory_order_release);
    note->kind = kind;
}

static struct note *fill(struct note *note, struct name name, enum note_kind kind, int value)
{
    note->call = (uint8_t)name.call;
    note->thread = name.thread;
    note->nth = name.nth;
    journal_change(note, kind, value);
    return note;
}

struct note *journal_add(struct name name, enum note_kind kind, int value)
{
    if (journal.next == journal.end && !add_chunk())
        return &journal.lost;
    journal.count++;
    return fill(journal.next++, name, kind, value);
}

void journal_miss(enum recorded_call call, enum counter counter, enum note_kind kind)
{
    struct journal_thread *self = thread();
    if (journal.header->idle_from == LOG_BUSY)
        journal.header->idle_from = journal.count;
    struct note *latest = self->misses[call].note;
    if (latest && self->misses[call].position >= journal.header->idle_from &&
        latest->value < INT32_MAX) {
        latest->value++;
        return;
    }
    self->misses[call].position = journal.count;
    self->misses[call].note = journal_add(journal_next_name(call, counter), kind, 1);
}

struct note *journal_add_tentative(struct name name, enum note_kind kind)
{
    if (journal.erased_count == 0)
        return journal_add(name, kind, 0);
    return fill(journal.erased[--journal.erased_count], name, kind, 0);
}

void journal_erase(struct note *note)
{
    if (!note)
        return;
    note->kind = NOTE_BLANK;
    if (journal.erased_count == journal.erased_capacity) {
        journal.erased_capacity = 2 * journal.erased_capacity + 1;
        journal.erased =
            allocated(reallocarray(journal.erased, journal.erased_capacity, sizeof(void *)));
    }
    journal.erased[journal.erased_count++] = note;
}

void journal_mark_unrecorded(enum recorded_call call)
{
    journal.header->unrecorded[call] = true;
}
