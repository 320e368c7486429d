#include "core/rank/p2p/channels.h"

#include "core/rank/call/memory.h"
#include "core/rank/comm/construct.h"

#include <stdlib.h>
#include <uthash.h>

struct channel_count {
    struct tally_key {
        int peer, tag, sends;
    } key;
    size_t count;
    UT_hash_handle hh;
};

struct channels {
    struct channel_count *tallies;
    struct comm **copies;
    size_t copy_count;
};

static size_t count_use(struct channels *channels, struct tally_key key)
{
    struct channel_count *tally;
    HASH_FIND(hh, channels->tallies, &key, sizeof key, tally);
    if (!tally) {
        tally = memory_new(1, sizeof *tally);
        tally->key = key;
        HASH_ADD(hh, channels->tallies, key, sizeof key, tally);
    }
    return tally->count++;
}

static void add_copy(struct channels *channels, struct comm *comm)
{
    size_t index = channels->copy_count++;
    uint64_t context = context_mix(comm->context ^ context_of_text("partitioned"), index);
    channels->copies = memory_resize(channels->copies, channels->copy_count, sizeof(void *));
    channels->copies[index] = comm_new_twin(comm, context, ROLE_INTERNAL);
}

struct envelope channels_next(struct envelope envelope, bool sends)
{
    struct comm *comm = envelope.comm;
    if (!comm->channels)
        comm->channels = memory_new(1, sizeof *comm->channels);
    size_t index =
        count_use(comm->channels, (struct tally_key){envelope.peer, envelope.tag, sends});
    if (index == comm->channels->copy_count)
        add_copy(comm->channels, comm);
    envelope.comm = comm->channels->copies[index];
    return envelope;
}

void channels_free(struct channels *channels)
{
    if (!channels)
        return;
    struct channel_count *tally = channels->tallies;
    HASH_CLEAR(hh, channels->tallies);
    for (struct channel_count *next; tally; tally = next) {
        next = tally->hh.next;
        free(tally);
    }
    for (size_t i = 0; i < channels->copy_count; i++)
        object_release(&channels->copies[i]->object);
    free(channels->copies);
    free(channels);
}
