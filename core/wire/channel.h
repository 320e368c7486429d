/* channel.h: the shared memory of a run: this header, then the heap, which also holds the lanes.
 * A lane is one process's log, a ring with one writer and one reader, and its first reply box.
 * Both sides wait by yielding the processor for a while, and then sleep on a futex. */
#ifndef MPISIM_CHANNEL_H
#define MPISIM_CHANNEL_H

#include "core/wire/entry.h"
#include "core/wire/settings.h"

#include <string.h>

/* "PATH LANE": the file to map, and the position of the lane in it. */
#define CHANNEL_VARIABLE "MPISIM_CHANNEL"

/* For a rank under a debugger: before which entry of its log it stops, and the file that it reads
 * in place of the debugger's terminal. */
#define DEBUG_STOP_VARIABLE "MPISIM_DEBUG_STOP"
#define DEBUG_INPUT_VARIABLE "MPISIM_DEBUG_INPUT"

/* Its low bits count the layouts of core/wire: raise them after a release, at the first change. */
#define CHANNEL_MAGIC UINT64_C(0x6d706973696d0004)
enum { CHANNEL_MOST_SPIN_ROUNDS = 1024, CHANNEL_HEADER_BYTES = 4096, DIRECT_RANK_LIMIT = 16384 };

/* A counter that one side advances and the other may sleep on. */
struct signal_word {
    _Atomic uint32_t value;
    _Atomic uint32_t has_sleeper;
};

/* Where a rank that stays from run to run is given its next lane. */
enum { REUSE_SLOT_LIMIT = 64 };
struct reuse_slot {
    struct signal_word calls;
    uint64_t lane;
};

struct channel {
    uint64_t magic;
    struct settings settings;
    _Atomic int32_t lanes_made; /* those of the first job lie side by side, after this header */
    _Atomic bool is_watched;    /* a rank has mapped the table of watch_filter.h, in any run */
    int32_t first_job_size;
    _Atomic uint64_t latest_spawned_lane;      /* or 0 */
    int32_t simulator;                         /* its process id */
    _Atomic uint32_t named_ids;                /* see core/rank/identity/names.c */
    _Alignas(64) _Atomic uint32_t spin_rounds; /* see channel_yield */
    _Alignas(64) _Atomic uint32_t rounds;      /* how often the simulator has yielded */
    _Alignas(64) _Atomic uint32_t doorbell;    /* the simulator sleeps on it */
    _Atomic uint32_t asleep;
    _Alignas(64) _Atomic uint64_t used;
    _Alignas(64) _Atomic uint64_t returns; /* the simulator's */
    _Alignas(64) struct reuse_slot reuse_slots[REUSE_SLOT_LIMIT];
};
_Static_assert(sizeof(struct channel) <= CHANNEL_HEADER_BYTES, "the heap follows the header");

struct identity {
    int process; /* numbered across all jobs */
    int job, rank, job_size;
    int local_rank, local_size; /* among the job's ranks on its host */
    int appnum;
    int host;
    double host_flops;
    char host_name[256];
};

/* Far from 0, so that a rank notices if the count is wiped. */
enum { FIRST_REPLY = 1 << 30 };

struct reply_box {
    _Alignas(64) struct signal_word replies;
    struct reply reply;
};

/* For core/rank/transport/direct/offer.h. The version is odd until it may be taken. */
struct offer {
    _Alignas(64) _Atomic uint32_t version;
    int32_t destination;
    uint64_t context;
    int32_t source, tag;
    site_id site;
    uint32_t sequence;
    struct signature signature;
    struct payload payload;
};

/* The data that lies in an offer's first cache line. */
enum { OFFER_SHORT_BYTES = 64 - offsetof(struct offer, payload.small) };

/* A destination has a row, in which its messages lie by their sequence. */
enum { OFFER_ROWS = 8, OFFERS_PER_ROW = 4 };
struct offers {
    _Atomic int32_t destinations[OFFER_ROWS]; /* one more than the process */
    int32_t processor;                        /* of the latest, if ranks have one each */
    struct offer rows[OFFER_ROWS][OFFERS_PER_ROW];
};

/* Why a process may not be a function of its replies. */
enum impurity {
    IMPURITY_UNCONFINED = 1,
    IMPURITY_READS_REAL_CLOCK = 2,
    IMPURITY_READS_VIRTUAL_CLOCK = 4,
    IMPURITY_READS_CLOCK = 8,   /* the program itself has, and not only the library */
    IMPURITY_CALIBRATES = 16,   /* see core/rank/process/calibration.h */
    IMPURITY_REACHES_RANK = 32, /* it gives another's id to the system, as to signal it */
    IMPURITIES = 63,
};

/* The long receive that a process waits in, for core/rank/transport/direct/handoff.h. */
struct handoff {
    _Atomic uint32_t state;
    _Atomic uint32_t halves[2]; /* how the receiver's copy went, and the sender's */
    int32_t source, tag;
    uint32_t sequence;
    uint64_t context;
    int64_t bytes;
    char *from, *to;
};

/* Comes with a reply, before which the rank is to leave a snapshot. */
struct snapshot_order {
    int32_t socket;     /* on which that serves; 0 for no order */
    int64_t references; /* to blocks of the heap: those that it was given, less those it gave */
};

struct lane {
    struct identity identity;
    uint32_t capacity; /* of the log; a power of two */
    vtime start_time;
    uint64_t earlier_spawned_lane; /* or 0 */
    _Atomic int32_t claimant;      /* the pid of the one process that may use it */
    _Atomic uint32_t impurities;
    _Atomic uint32_t foreseen;     /* `written` as of the last reply that it went on without */
    _Atomic uint64_t child_called; /* CHANNEL_MAGIC if a child of its fork has called MPI */
    _Atomic uint64_t long_waits;   /* a site_bit for each place where it should sleep at once */
    _Alignas(64) _Atomic uint32_t written;
    _Atomic uint32_t asked; /* `written` as of the last entry that wants a reply */
    _Atomic uint32_t reader_sleeps;
    _Atomic uint32_t has_ended; /* in place of an exit with status 0, if it has a reuse slot */
    _Alignas(64) _Atomic uint32_t self_serving; /* it does not need the simulator until it rings */
    _Atomic uint32_t has_printed; /* the simulator holds output of a turn that is not over */
    _Atomic uint32_t
        streams; /* its long messages that are still being written; 0 once it is gone */
    _Alignas(64) struct handoff handoff;
    _Alignas(64) struct signal_word read;
    _Alignas(64) _Atomic uint64_t returns;
    struct snapshot_order snapshot_order;
    struct reply_box box;
    struct offers offers;
    _Alignas(64) struct entry log[];
};

/* Sites share bits, which can cost only time. */
static inline uint64_t site_bit(site_id site)
{
    return UINT64_C(1) << site % 64;
}

/* In whole pages. */
static inline uint64_t lane_bytes(uint32_t capacity)
{
    return heap_whole_pages(sizeof(struct lane) + capacity * sizeof(struct entry));
}

/* Of a lane of the first job. */
static inline uint64_t lane_position(int process, uint32_t capacity)
{
    return CHANNEL_HEADER_BYTES + process * lane_bytes(capacity);
}

/* A checksum of the `position`-th entry of a log, taken while its own `seal` is 0. Most stray
 * writes leave an entry that still makes sense, and would be believed. */
static inline uint8_t entry_seal(const struct entry *entry, uint32_t position)
{
    uint64_t words[sizeof *entry / sizeof(uint64_t)], sum = position + UINT64_C(1);
    memcpy(words, entry, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        sum += words[i];
    return (uint8_t)((sum ^ sum >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 56);
}

/* Starts to fetch an entry from the other side's cache. */
static inline void entry_prefetch(const struct entry *entry, bool to_write)
{
    for (const char *line = (const char *)entry; line < (const char *)(entry + 1); line += 64) {
#ifdef __x86_64__
        /* The builtin asks for a line to write only on processors that the build names. */
        if (to_write) {
            __asm__("prefetchw %0" : : "m"(*line));
            continue;
        }
#endif
        __builtin_prefetch(line);
    }
}

/* For each round of a loop that spins. */
static inline void processor_relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Maps the channel's file; NULL with errno set on failure. That takes address space only: pages
 * exist once they are written. */
struct channel *channel_map(int descriptor, uint64_t bytes);

/* A process's view of the heap; `returns` is its own word in the channel. */
struct heap channel_heap(struct channel *channel, uint64_t bytes, _Atomic uint64_t *returns);

/* One wait of a rank. It starts as all zeros. */
struct yielding {
    uint32_t yields, first_round;
};

/* Yields the processor once, or returns false if the rank should now sleep: that is when both it
 * and the simulator have yielded `spin_rounds` times. Either count alone runs fast on a processor
 * that has little else to do. */
bool channel_yield(const struct channel *channel, struct yielding *yielding);

void channel_ring(struct channel *channel);

/* Sleeps while the doorbell still reads `seen`, for at most `timeout_ns`. */
void channel_await_ring(struct channel *channel, uint32_t seen, long timeout_ns);

void signal_word_set(struct signal_word *word, uint32_t value);

/* Makes a sleeper look at the word again, whatever `has_sleeper` says. */
void signal_word_nudge(struct signal_word *word);

/* Sleeps while the word reads `seen`, but may return early. */
void signal_word_sleep(struct signal_word *word, uint32_t seen);

/* Returns once the word no longer reads `seen`. */
void signal_word_await(struct signal_word *word, uint32_t seen, const struct channel *channel);

#endif
