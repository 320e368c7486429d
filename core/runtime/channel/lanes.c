#include "core/runtime/channel/lanes.h"

#include "core/runtime/launch/resources.h"
#include "core/runtime/watchdog/activity.h"
#include "core/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Few ranks get long logs, and so can run far ahead; many get short ones, to stay in the cache. */
enum { ALL_LOG_ENTRIES = 2048, SHORTEST_LOG = 32, LONGEST_LOG = 512 };

/* The ranks that one wave of turns releases take the next. A rank that yields does so in vain about
 * once a wave, and a few of those cost as much as a sleep. */
enum { LONG_WAIT_WAVES = 6 };

struct lane_reader {
    struct lane *lane;
    uint32_t read, written;
    int claimant; /* once it has been checked */
    bool is_reused_process;
    struct payload replied; /* of its latest reply */
    site_id site;           /* of its latest entry */
    uint64_t wave;          /* of its latest or coming turn */
    uint64_t long_waits;
    int successor; /* the process that was woken from a long wait next after it */
};

struct lanes {
    int descriptor;
    char *path;
    struct channel *channel;
    uint64_t bytes;
    struct heap heap;
    uint32_t capacity;
    int ranks;
    bool is_crowded; /* ranks share processors */
    uint64_t wave;
    int woken; /* the latest process from a long wait */
    GArray *readers;
};

struct lanes *lanes_new(int ranks, GError **error)
{
    int64_t bytes = resources_channel_bytes();
    uint32_t capacity = LONGEST_LOG;
    while (capacity > SHORTEST_LOG && (int64_t)capacity * ranks > ALL_LOG_ENTRIES)
        capacity /= 2;
    int64_t needed = (int64_t)lane_position(ranks, capacity);
    if (bytes < needed) {
        refuse(error, "the ranks need at least %d MiB of shared memory: raise `ulimit -f` and `-v`",
               (int)(needed / FILE_MEBIBYTE + 1));
        return NULL;
    }
    /* Memory without a name cannot be left behind, and the seals keep ranks from resizing it. */
    int descriptor = memfd_create("mpisim", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    struct channel *channel = NULL;
    if (descriptor >= 0 && fchmod(descriptor, S_IRUSR | S_IWUSR) == 0 &&
        ftruncate(descriptor, bytes) == 0 &&
        fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        channel = channel_map(descriptor, (uint64_t)bytes);
    if (!channel) {
        refuse(error, "cannot reserve %d MiB of shared memory for the ranks: %s",
               (int)(bytes / FILE_MEBIBYTE), g_strerror(errno));
        close(descriptor);
        return NULL;
    }

    struct lanes *lanes = g_new0(struct lanes, 1);
    lanes->descriptor = descriptor;
    lanes->path = g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor);
    lanes->channel = channel;
    lanes->bytes = (uint64_t)bytes;
    lanes->readers = g_array_new(false, false, sizeof(struct lane_reader));
    lanes->capacity = capacity;
    lanes->ranks = ranks;
    lanes->is_crowded = ranks > resources_processors();
    return lanes;
}

void lanes_free(struct lanes *lanes)
{
    munmap(lanes->channel, lanes->bytes);
    close(lanes->descriptor);
    g_array_unref(lanes->readers);
    g_free(lanes->path);
    g_free(lanes);
}

void lanes_reset(struct lanes *lanes, const struct settings *settings)
{
    struct channel *channel = lanes->channel;
    channel->magic = CHANNEL_MAGIC;
    channel->settings = *settings;
    channel->used = lane_position(lanes->ranks, lanes->capacity);
    channel->returns = 0;
    channel->lanes_made = 0;
    channel->first_job_size = lanes->ranks;
    channel->latest_spawned_lane = 0;
    channel->simulator = getpid();
    channel->named_ids = 0;
    lanes->woken = 0;
    lanes->heap = channel_heap(channel, lanes->bytes, &channel->returns);
    g_array_set_size(lanes->readers, 0);
}

struct channel *lanes_channel(const struct lanes *lanes)
{
    return lanes->channel;
}

struct heap *lanes_heap(struct lanes *lanes)
{
    return &lanes->heap;
}

const char *lanes_path(const struct lanes *lanes)
{
    return lanes->path;
}

uint64_t lanes_add(struct lanes *lanes, const struct identity *identity, vtime start_time)
{
    uint64_t position = identity->process < lanes->ranks
                            ? lane_position(identity->process, lanes->capacity)
                            : heap_reserve(&lanes->heap, lane_bytes(lanes->capacity));
    if (position == 0)
        return 0;
    struct lane_reader reader = {.lane = (struct lane *)(lanes->heap.base + position),
                                 .wave = lanes->wave};
    memset(reader.lane, 0,
           lanes->channel->settings.direct ? sizeof *reader.lane : offsetof(struct lane, offers));
    reader.lane->identity = *identity;
    reader.lane->capacity = lanes->capacity;
    reader.lane->start_time = start_time;
    reader.lane->box.replies.value = FIRST_REPLY;
    if (identity->process >= lanes->ranks)
        reader.lane->earlier_spawned_lane =
            atomic_exchange(&lanes->channel->latest_spawned_lane, position);
    lanes->channel->lanes_made = identity->process + 1;
    g_array_append_val(lanes->readers, reader);
    return position;
}

static struct lane_reader *reader_of(const struct lanes *lanes, int process)
{
    return &g_array_index(lanes->readers, struct lane_reader, process);
}

void lanes_call_reused_process(struct lanes *lanes, int process)
{
    struct lane_reader *reader = reader_of(lanes, process);
    struct reuse_slot *reuse_slot = &lanes->channel->reuse_slots[process];
    reader->is_reused_process = true;
    reuse_slot->lane = (uint64_t)((unsigned char *)reader->lane - lanes->heap.base);
    signal_word_set(&reuse_slot->calls, atomic_load(&reuse_slot->calls.value) + 1);
}

bool lanes_is_reused_process(const struct lanes *lanes, int process)
{
    return reader_of(lanes, process)->is_reused_process;
}

enum lane_state lanes_peek(struct lanes *lanes, int process)
{
    struct lane_reader *reader = reader_of(lanes, process);
    bool has_ended = reader->is_reused_process && atomic_load(&reader->lane->has_ended);
    if (reader->read == reader->written)
        reader->written = atomic_load(&reader->lane->written);
    uint32_t unread = reader->written - reader->read;
    if (unread == 0)
        return has_ended ? LANE_ENDED : LANE_EMPTY;
    return unread <= lanes->capacity ? LANE_READY : LANE_DAMAGED;
}

enum lane_state lanes_read(struct lanes *lanes, int process, struct entry *entry)
{
    enum lane_state state = lanes_peek(lanes, process);
    if (state != LANE_READY)
        return state;
    struct lane_reader *reader = reader_of(lanes, process);
    memcpy(entry, &reader->lane->log[reader->read & (lanes->capacity - 1)], sizeof *entry);
    uint8_t seal = entry->seal;
    entry->seal = 0;
    if (seal != entry_seal(entry, reader->read++))
        return LANE_DAMAGED;
    if (entry->flags & ENTRY_AHEAD)
        payload_release(&lanes->heap, &reader->replied);
    entry->flags &= ~ENTRY_AHEAD;
    reader->site = entry->site;
    lanes->wave = MAX(lanes->wave, reader->wave);
    if (reader->read != reader->written)
        entry_prefetch(&reader->lane->log[reader->read & (lanes->capacity - 1)], false);
    /* The writer learns of room half a log at a time, which spares both sides' caches. */
    if (reader->read % (lanes->capacity / 2) == 0)
        signal_word_set(&reader->lane->read, reader->read);
    return LANE_READY;
}

void lanes_sleep(struct lanes *lanes, const int *processes, guint count, long timeout_ns)
{
    uint32_t seen = atomic_load(&lanes->channel->doorbell);
    bool empty = true;
    atomic_store(&lanes->channel->asleep, 1);
    for (guint i = 0; i < count; i++) {
        atomic_store(&reader_of(lanes, processes[i])->lane->reader_sleeps, 1);
        empty &= lanes_peek(lanes, processes[i]) == LANE_EMPTY;
    }
    if (empty)
        channel_await_ring(lanes->channel, seen, timeout_ns);
    atomic_store(&lanes->channel->asleep, 0);
    for (guint i = 0; i < count; i++)
        atomic_store(&reader_of(lanes, processes[i])->lane->reader_sleeps, 0);
}

/* The next wait at the same place is taken to be like the one that ends. */
static void foretell_wait(const struct lanes *lanes, struct lane_reader *reader)
{
    bool was_long = lanes->is_crowded && lanes->wave > reader->wave + LONG_WAIT_WAVES;
    reader->wave = lanes->wave + 1;
    if (was_long == ((reader->long_waits & site_bit(reader->site)) != 0))
        return;
    reader->long_waits ^= site_bit(reader->site);
    atomic_store_explicit(&reader->lane->long_waits, reader->long_waits, memory_order_relaxed);
}

/* Waking takes as long as a short turn, so it is begun a turn early where the order repeats. */
static void rouse_successor(struct lanes *lanes, int process)
{
    struct lane_reader *before = reader_of(lanes, lanes->woken);
    bool repeats = before->successor == process;
    before->successor = lanes->woken = process;
    struct signal_word *next =
        &reader_of(lanes, reader_of(lanes, process)->successor)->lane->box.replies;
    if (repeats && atomic_load(&next->has_sleeper))
        signal_word_nudge(next);
}

bool lanes_reply(struct lanes *lanes, const struct thread *thread, const struct reply *reply)
{
    struct lane_reader *reader = reader_of(lanes, thread->process->id);
    struct reply_box *box = &reader->lane->box;
    reader->replied = reply->payload;
    foretell_wait(lanes, reader);
    if (thread->index > 0 && !thread->process->scheduling) {
        if (thread->box % _Alignof(struct reply_box) != 0 || thread->box < CHANNEL_HEADER_BYTES ||
            thread->box > lanes->bytes - sizeof *box)
            return false;
        box = (struct reply_box *)(lanes->heap.base + thread->box);
    }
    size_t inline_count = reply->count <= REPLY_COMPLETIONS ? reply->count : 0;
    memcpy(&box->reply, reply,
           offsetof(struct reply, completions) + inline_count * sizeof *reply->completions);
    signal_word_set(&box->replies, atomic_load(&box->replies.value) + 1);
    if (reader->long_waits & site_bit(reader->site))
        rouse_successor(lanes, thread->process->id);
    return true;
}

void lanes_order_snapshot(struct lanes *lanes, int process, struct snapshot_order order)
{
    reader_of(lanes, process)->lane->snapshot_order = order;
}

bool lanes_is_self_serving(const struct lanes *lanes, int process)
{
    return atomic_load(&reader_of(lanes, process)->lane->self_serving);
}

_Atomic uint32_t *lanes_printed_flag(const struct lanes *lanes, int process)
{
    return &reader_of(lanes, process)->lane->has_printed;
}

int lanes_claimant(const struct lanes *lanes, int process)
{
    /* The simulator writes to this process's memory, so a stray number must not name a stranger. */
    struct lane_reader *reader = reader_of(lanes, process);
    int claimed = reader->claimant == 0 ? atomic_load(&reader->lane->claimant) : 0;
    if (claimed > 0 && activity_is_descendant(claimed))
        reader->claimant = claimed;
    return reader->claimant;
}

void lanes_nudge(struct lanes *lanes, int process)
{
    struct lane *lane = reader_of(lanes, process)->lane;
    signal_word_nudge(&lane->read);
    signal_word_nudge(&lane->box.replies);
}

void lanes_note_end(struct lanes *lanes, int process)
{
    atomic_store(&reader_of(lanes, process)->lane->streams, 0);
}

int lanes_count(const struct lanes *lanes)
{
    return (int)lanes->readers->len;
}

uint32_t lanes_impurities(const struct lanes *lanes, int process)
{
    /* A stray store of the program's is no news of its clocks. */
    uint32_t impurities = atomic_load(&reader_of(lanes, process)->lane->impurities);
    return impurities <= IMPURITIES ? impurities : IMPURITY_UNCONFINED;
}

bool lanes_child_called(const struct lanes *lanes, int process)
{
    return atomic_load(&reader_of(lanes, process)->lane->child_called) == CHANNEL_MAGIC;
}

bool lanes_has_just_asked(const struct lanes *lanes, int process)
{
    const struct lane_reader *reader = reader_of(lanes, process);
    return atomic_load(&reader->lane->asked) == reader->read;
}

bool lanes_has_gone_ahead(const struct lanes *lanes, int process)
{
    const struct lane_reader *reader = reader_of(lanes, process);
    uint32_t foreseen = atomic_load(&reader->lane->foreseen);
    return foreseen != 0 && foreseen - reader->read <= lanes->capacity;
}
