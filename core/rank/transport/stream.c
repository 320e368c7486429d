#include "core/rank/transport/stream.h"

#include "core/rank/buffers/watch.h"
#include "core/rank/transport/link.h"

#include <sched.h>

enum { PIECE_BYTES = 32768 };
enum { MOST_STREAMS = 1 << 16 }; /* one for each thread; more is a stray write */

static _Atomic uint32_t *streams_of(uint64_t returns)
{
    return &CONTAINER_OF(link_heap()->base + returns, struct lane, returns)->streams;
}

bool stream_begin(struct payload *payload, struct buffer buffer)
{
    int64_t bytes = buffer_bytes(buffer);
    void *room = link_payload(payload, (uint64_t)bytes);
    if (bytes < STREAM_LONG_BYTES) {
        buffer_pack(buffer, 0, bytes, room);
        return true;
    }
    atomic_store(payload_progress(link_heap(), payload), 0);
    atomic_fetch_add(streams_of(link_heap()->returns), 1);
    return false;
}

void stream_finish(const struct payload *payload, struct buffer buffer)
{
    unsigned char *room = payload_data(link_heap(), payload);
    for (int64_t done = 0, bytes = (int64_t)payload->bytes; done < bytes;) {
        int64_t piece = smaller(bytes - done, PIECE_BYTES);
        buffer_pack(buffer, done, piece, room + done);
        done += piece;
        atomic_store_explicit(payload_progress(link_heap(), payload), (uint64_t)done,
                              memory_order_release);
    }
}

void stream_end(void)
{
    atomic_fetch_sub(streams_of(link_heap()->returns), 1);
}

/* Waits until more than `done` bytes are there, and returns how many. If the sender has died in the
 * middle, that is reported, and the rest counts as written. */
static int64_t await_more(const struct payload *payload, int64_t done)
{
    if (payload->bytes < STREAM_LONG_BYTES)
        return (int64_t)payload->bytes;
    int64_t written;
    while ((written = (int64_t)atomic_load(payload_progress(link_heap(), payload))) <= done) {
        uint32_t streams = atomic_load(streams_of(payload_owner(link_heap(), payload)));
        if (streams == 0 || streams > MOST_STREAMS)
            return (int64_t)payload->bytes;
        sched_yield();
    }
    return written;
}

void stream_read(const struct payload *payload, struct buffer buffer, int64_t bytes)
{
    const unsigned char *data = payload_data(link_heap(), payload);
    watch_note_buffer(buffer, bytes, ACCESS_WRITE);
    for (int64_t done = 0; done < (int64_t)payload->bytes;) {
        int64_t written = await_more(payload, done);
        if (done < bytes)
            buffer_unpack(buffer, done, smaller(written, bytes) - done, data + done);
        done = written;
    }
}

void stream_discard(struct payload *payload)
{
    stream_read(payload, (struct buffer){0}, 0);
    payload_release(link_heap(), payload);
}
