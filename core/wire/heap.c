#include "core/wire/heap.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALLEST_CLASS = 7,
    CHUNK_BYTES = 16384,
    /* Larger blocks give their pages back when freed; smaller ones are cheaper to keep. */
    LARGEST_KEPT_CLASS = 26,
};

/* A block of class c is 2^c bytes, this header included. Untouched pages cost nothing. */
struct heap_block {
    _Alignas(64) _Atomic uint32_t references;
    uint32_t class;
    uint64_t owner; /* its `returns` */
    uint64_t next;
    _Atomic uint64_t progress;
};

static struct heap_block *block_at(const struct heap *heap, uint64_t position)
{
    return (struct heap_block *)(heap->base + position);
}

static bool spans(const struct heap *heap, uint64_t position, uint64_t bytes)
{
    return position >= heap->start && position <= heap->end && bytes <= heap->end - position;
}

static bool holds_block(const struct heap *heap, uint64_t position)
{
    return position % sizeof(struct heap_block) == 0 &&
           spans(heap, position, sizeof(struct heap_block));
}

uint64_t heap_reserve(struct heap *heap, uint64_t bytes)
{
    bytes = heap_whole_pages(bytes);
    if (!spans(heap, atomic_load(heap->used), bytes))
        return 0;
    uint64_t position = atomic_fetch_add(heap->used, bytes);
    return position % HEAP_PAGE_BYTES == 0 && spans(heap, position, bytes) ? position : 0;
}

const char *heap_complaint(const struct heap *heap)
{
    uint64_t used = atomic_load(heap->used);
    if (used < heap->start || used % HEAP_PAGE_BYTES != 0 || used / 2 > heap->end)
        return "a stray write of some rank has damaged the run's shared memory";
    return "the messages in flight fill the run's shared memory";
}

static void keep(struct heap *heap, uint64_t position)
{
    struct heap_block *block = block_at(heap, position);
    uint32_t class = block->class;
    if (class >= HEAP_CLASSES)
        return;
    block->next = heap->free_blocks[class];
    heap->free_blocks[class] = position;
}

static void collect_returns(struct heap *heap)
{
    _Atomic uint64_t *returns = (_Atomic uint64_t *)(heap->base + heap->returns);
    if (atomic_load_explicit(returns, memory_order_relaxed) == 0)
        return;
    uint64_t position = atomic_exchange(returns, 0);
    /* Clearing the owner ends the walk even if a stray write has made the list a loop. */
    while (holds_block(heap, position) && block_at(heap, position)->owner != 0) {
        uint64_t next = block_at(heap, position)->next;
        block_at(heap, position)->owner = 0;
        keep(heap, position);
        position = next;
    }
}

static uint64_t carve(struct heap *heap, uint64_t bytes)
{
    if (bytes >= CHUNK_BYTES)
        return heap_reserve(heap, bytes);
    if (heap->chunk_end - heap->chunk < bytes) {
        uint64_t chunk = heap_reserve(heap, CHUNK_BYTES);
        if (chunk == 0)
            return 0;
        heap->chunk = chunk;
        heap->chunk_end = chunk + CHUNK_BYTES;
    }
    heap->chunk += bytes;
    return heap->chunk - bytes;
}

static uint64_t take_block(struct heap *heap, uint32_t class)
{
    uint64_t bytes = UINT64_C(1) << class;
    if (heap->free_blocks[class] == 0)
        collect_returns(heap);
    uint64_t position = heap->free_blocks[class];
    if (!holds_block(heap, position) || !spans(heap, position, bytes))
        return carve(heap, bytes);
    heap->free_blocks[class] = block_at(heap, position)->next;
    return position;
}

void *payload_new(struct heap *heap, struct payload *payload, uint64_t bytes)
{
    *payload = (struct payload){0};
    if (bytes <= PAYLOAD_INLINE_BYTES) {
        payload->bytes = bytes;
        return payload->small;
    }
    if (bytes > heap->end)
        return NULL;
    uint32_t class = 64 - (uint32_t)__builtin_clzll(bytes + sizeof(struct heap_block) - 1);
    class = class < SMALLEST_CLASS ? SMALLEST_CLASS : class;
    uint64_t position = class < HEAP_CLASSES ? take_block(heap, class) : 0;
    if (position == 0)
        return NULL;

    struct heap_block *block = block_at(heap, position);
    atomic_store_explicit(&block->references, 1, memory_order_relaxed);
    atomic_store_explicit(&block->progress, bytes, memory_order_relaxed);
    heap->references++;
    block->class = class;
    block->owner = heap->returns;
    payload->bytes = bytes;
    payload->block = position;
    return block + 1;
}

bool payload_from(struct heap *heap, struct payload *payload, const void *data, uint64_t bytes)
{
    void *room = payload_new(heap, payload, bytes);
    if (room && bytes > 0)
        memcpy(room, data, bytes);
    return room != NULL;
}

bool payload_is_sound(const struct heap *heap, const struct payload *payload)
{
    return payload->bytes <= PAYLOAD_INLINE_BYTES ||
           (holds_block(heap, payload->block) && payload->skip <= heap->end &&
            spans(heap, payload->block + sizeof(struct heap_block) + payload->skip,
                  payload->bytes));
}

void *payload_data(const struct heap *heap, const struct payload *payload)
{
    if (payload->bytes <= PAYLOAD_INLINE_BYTES)
        return (void *)payload->small;
    return (unsigned char *)(block_at(heap, payload->block) + 1) + payload->skip;
}

void payload_prefetch(const struct heap *heap, const struct payload *payload)
{
    const char *data = payload_data(heap, payload);
    for (uint64_t at = 0; at < payload->bytes && at < HEAP_PAGE_BYTES;
         at += sizeof(struct heap_block))
        __builtin_prefetch(data + at);
}

struct payload payload_slice(struct heap *heap, const struct payload *whole, uint64_t skip,
                             uint64_t bytes)
{
    struct payload slice = {.bytes = bytes};
    if (bytes <= PAYLOAD_INLINE_BYTES) {
        memcpy(slice.small, (unsigned char *)payload_data(heap, whole) + skip, bytes);
        return slice;
    }
    heap->references++;
    slice.block = whole->block;
    slice.skip = whole->skip + skip;
    atomic_fetch_add_explicit(&block_at(heap, whole->block)->references, 1, memory_order_relaxed);
    return slice;
}

/* Gives the system back all pages of a block but the one with its header. */
static void discard_contents(const struct heap *heap, uint64_t position, uint64_t bytes)
{
    uint64_t page = (uint64_t)getpagesize();
    uint64_t start = (position / page + 1) * page, end = (position + bytes) / page * page;
    if (start < end)
        madvise(heap->base + start, end - start, MADV_REMOVE);
}

static void send_back(struct heap *heap, uint64_t position)
{
    struct heap_block *block = block_at(heap, position);
    uint64_t owner = block->owner;
    uint32_t class = block->class;
    if (class > LARGEST_KEPT_CLASS && class < HEAP_CLASSES &&
        spans(heap, position, UINT64_C(1) << class))
        discard_contents(heap, position, UINT64_C(1) << class);

    if (owner == heap->returns) {
        keep(heap, position);
    } else if (owner % sizeof owner == 0 && owner < heap->end) {
        _Atomic uint64_t *returns = (_Atomic uint64_t *)(heap->base + owner);
        uint64_t top = atomic_load_explicit(returns, memory_order_relaxed);
        do
            block->next = top;
        while (!atomic_compare_exchange_weak(returns, &top, position));
    }
}

void payload_release(struct heap *heap, struct payload *payload)
{
    heap->references -= payload->bytes > PAYLOAD_INLINE_BYTES;
    if (payload->bytes > PAYLOAD_INLINE_BYTES &&
        atomic_fetch_sub(&block_at(heap, payload->block)->references, 1) == 1)
        send_back(heap, payload->block);
    payload->bytes = 0;
}

_Atomic uint64_t *payload_progress(const struct heap *heap, const struct payload *payload)
{
    return &block_at(heap, payload->block)->progress;
}

uint64_t payload_owner(const struct heap *heap, const struct payload *payload)
{
    return block_at(heap, payload->block)->owner;
}
