#include "core/rank/request/request.h"

#include "core/rank/buffers/freed_send.h"
#include "core/rank/call/memory.h"
#include "core/rank/call/threads.h"
#include "core/rank/languages/section.h"
#include "core/rank/request/look.h"
#include "core/rank/request/poll.h"
#include "core/rank/request/status.h"
#include "core/rank/state/state.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/transport/direct/direct.h"
#include "core/rank/transport/link.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Slots name operations to the simulator. A free one holds the number of the next free one. */
struct slot {
    struct request *request;
    uint32_t next_free;
    bool sends; /* or is local: the simulator says no more of it once it is abandoned */
    struct direct_note note;
};

static struct {
    struct slot *table;
    uint32_t highest, capacity, first_free;
    uint32_t others; /* in use, and not for sends */
} slots;

static uint32_t take_slot(struct request *request, bool sends)
{
    uint32_t slot = slots.first_free;
    if (slot != 0)
        slots.first_free = slots.table[slot].next_free;
    else
        slot = ++slots.highest;
    slots.others += !sends;
    if (slot >= slots.capacity) {
        slots.capacity = 2 * slots.capacity + 8;
        slots.table = memory_resize(slots.table, slots.capacity, sizeof *slots.table);
    }
    slots.table[slot] = (struct slot){.request = request, .sends = sends};

    int place = request->slots[0] == 0 ? 0 : 1;
    assert(request->slots[place] == 0);
    request->slots[place] = slot;
    return slot;
}

static void free_slot(uint32_t slot)
{
    struct request *request = slots.table[slot].request;
    request->slots[request->slots[0] == slot ? 0 : 1] = 0;
    slots.others -= !slots.table[slot].sends;
    slots.table[slot] = (struct slot){.next_free = slots.first_free};
    slots.first_free = slot;
}

/* Most calls make a request and end one of the same class, so a few are kept for that. */
enum { SPARE_REQUESTS = 8 };
static struct {
    struct request *requests[SPARE_REQUESTS];
    int count;
} spares;

static struct request *allocate(const struct request_class *class)
{
    struct request *spare = spares.count > 0 ? spares.requests[--spares.count] : NULL;
    if (spare && spare->class == class)
        return memset(spare, 0, class->size);
    free(spare);
    return memory_new(1, class->size);
}

static void destroy(struct object *object)
{
    struct request *request = (struct request *)object;
    if (request->class->destroy)
        request->class->destroy(request);
    if (request->owner)
        object_release(request->owner);
    section_copies_free(request->copies);
    if (spares.count < SPARE_REQUESTS)
        spares.requests[spares.count++] = request;
    else
        free(request);
}

void *request_new(const struct request_class *class, struct object *owner)
{
    struct request *request = allocate(class);
    object_init(&request->object, OBJECT_REQUEST, destroy);
    request->class = class;
    request->owner = owner;
    if (owner) {
        object_retain(owner);
        request->object.session = owner->session;
    }
    return request;
}

int request_finish(struct request *request, MPI_Status *status)
{
    if (request->class->finish)
        request->class->finish(request);
    section_copies_write_back(request->copies);
    request->active = false;
    status_give(status, &request->status);
    return request->error;
}

static void end_if_abandoned(struct request *request)
{
    if (!request->abandoned || request_is_pending(request))
        return;
    request_finish(request, MPI_STATUS_IGNORE);
    object_release(&request->object);
}

static void deliver(struct completion *completion)
{
    struct request *request = slots.table[completion->slot].request;
    free_slot(completion->slot);
    direct_count(completion);
    request->origin.arguments = 0;
    if (completion->error != MPI_SUCCESS)
        request->error = completion->error;
    if (request->class->deliver)
        request->class->deliver(request, completion);
    payload_release(link_heap(), &completion->payload);
    end_if_abandoned(request);
}

static void preview(struct completion *completion)
{
    struct request *request = slots.table[completion->slot].request;
    if (request->class->preview)
        request->class->preview(request, completion);
    payload_release(link_heap(), &completion->payload);
}

/* Returns how many of the completions are for requests that the program still has. */
static uint32_t deliver_all(struct completion *completions, uint32_t count)
{
    uint32_t awaited = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (completions[i].flags & COMPLETION_PREVIEW) {
            preview(&completions[i]);
            continue;
        }
        awaited += !slots.table[completions[i].slot].request->abandoned;
        deliver(&completions[i]);
    }
    return awaited;
}

uint32_t requests_take_reply(const struct reply *reply)
{
    /* A delivery may ask the simulator again, which overwrites the reply. */
    struct completion few[REPLY_COMPLETIONS], *completions = few;
    struct payload many = reply->payload;
    if (reply->count <= REPLY_COMPLETIONS)
        memcpy(few, reply->completions, reply->count * sizeof *few);
    else
        completions = payload_data(link_heap(), &many);
    uint32_t awaited = deliver_all(completions, reply->count);
    payload_release(link_heap(), &many);
    return awaited;
}

/* Logs an entry that waits for all of these operations, and delivers them. */
static uint32_t await_all(struct entry *entry, const uint32_t *awaited, uint32_t count,
                          struct buffer buffer)
{
    if (!link_settings()->direct || count > DIRECT_WAIT_LIMIT)
        return requests_take_reply(link_ask(entry));
    /* Set field by field, since most of it stays unused. */
    struct direct_wait wait;
    wait.entry = entry;
    wait.count = count;
    wait.pending = slots.others;
    wait.buffer = buffer;
    for (uint32_t i = 0; i < count; i++)
        wait.notes[i] = slots.table[awaited[i]].note;
    if (scheduler_is_on)
        threads_announce(entry);
    const struct reply *reply = direct_ask(&wait);
    return reply ? requests_take_reply(reply) : deliver_all(wait.foreseen, count);
}

/* The flags of a wait for operations that are all settled. */
static uint16_t settled_flags(uint16_t asking)
{
    return link_settings()->steered ? asking | ENTRY_SETTLED : ENTRY_THEN_FINISH;
}

void request_submit(struct request *request, struct entry *entry)
{
    request_submit_into(request, entry, (struct buffer){0});
}

void request_submit_into(struct request *request, struct entry *entry, struct buffer buffer)
{
    if (freed_send_count > 0 && request->blocking && !request->settled)
        freed_send_review();
    if (scheduler_is_on)
        threads_before_operation(entry);
    entry->slot = take_slot(request, entry->type == ENTRY_SEND || entry->type == ENTRY_LOCAL);
    if (request->blocking)
        entry->flags |= request->settled ? settled_flags(ENTRY_THEN_WAIT) : ENTRY_THEN_WAIT;
    request->blocking = false;

    if (entry->type == ENTRY_SEND)
        direct_number(entry);
    if (entry->flags & ENTRY_THEN_WAIT) {
        if (entry->type == ENTRY_RECEIVE)
            slots.table[entry->slot].note = direct_note(entry);
        await_all(entry, &entry->slot, 1, buffer);
        return;
    }
    link_write(entry);
    slots.table[entry->slot].note = direct_note(entry);
    if (entry->flags & ENTRY_THEN_FINISH)
        deliver(&(struct completion){.slot = entry->slot});
    else if (look_is_wanted(link_settings(), entry))
        request->slot_to_look_at = entry->slot;
}

bool requests_ask(struct request *const *requests, int count, enum wait_mode mode, bool poll)
{
    uint32_t slot_count = 0;
    bool settled = mode == WAIT_ALL && !poll;
    for (int i = 0; i < count; i++) {
        if (!requests[i] || !request_is_pending(requests[i]))
            continue;
        slot_count += (requests[i]->slots[0] != 0) + (requests[i]->slots[1] != 0);
        settled &= requests[i]->settled;
    }
    if (slot_count == 0)
        return false;

    struct entry entry = link_entry(ENTRY_WAIT);
    entry.flags = settled ? settled_flags(0) : 0;
    entry.wait.mode = mode;
    entry.wait.poll = poll;
    uint32_t *awaited = link_payload(&entry.payload, slot_count * sizeof *awaited), *next = awaited;
    for (int i = 0; i < count; i++)
        for (int k = 0; requests[i] && k < REQUEST_OPERATIONS; k++)
            if (requests[i]->slots[k] != 0)
                *next++ = requests[i]->slots[k];

    if (poll && poll_is_futile(&entry)) {
        payload_release(link_heap(), &entry.payload);
        return false;
    }
    if (freed_send_count > 0 && !settled)
        freed_send_review();
    if (poll || mode != WAIT_ALL)
        return requests_take_reply(link_ask(&entry)) > 0;
    if (!(entry.flags & ENTRY_THEN_FINISH))
        return await_all(&entry, awaited, slot_count, (struct buffer){0}) > 0;
    link_write(&entry);
    for (int i = 0; i < count; i++)
        if (requests[i] && request_is_pending(requests[i]))
            deliver(&(struct completion){.slot = requests[i]->slots[0]});
    return true;
}

int request_start(struct request *request)
{
    request->status = STATUS_EMPTY;
    request->error = MPI_SUCCESS;
    request->settled = false;
    request->started_at = call_site();
    request->started_in = request->blocking ? 0 : call_identify();
    if (state_is_wanted())
        request->origin = state_note_start(request->blocking);
    request->active = true;
    section_copies_fill(request->copies);
    bool is_blocking = request->blocking;
    request->slot_to_look_at = 0;
    int error = request->class->start(request);
    request->active = error == MPI_SUCCESS;
    request->blocking = false;
    if (request->slot_to_look_at && !is_blocking)
        look_after_start(request->slot_to_look_at);
    return error;
}

int request_wait(struct request *request, MPI_Status *status)
{
    while (requests_ask(&request, 1, WAIT_ALL, false))
        continue;
    return request_finish(request, status);
}

bool request_test(struct request *request)
{
    while (requests_ask(&request, 1, WAIT_ALL, true))
        continue;
    if (request_is_pending(request))
        return false;
    request_finish(request, MPI_STATUS_IGNORE);
    return true;
}

static int check_pool(void)
{
    uint32_t limit = (uint32_t)link_settings()->request_limit;
    if (limit == 0 || object_count(OBJECT_REQUEST) < limit)
        return MPI_SUCCESS;
    return call_fault(RULE_REQUEST_POOL_EXHAUSTED, .limit = DECIMAL(limit));
}

int request_launch(struct request *request, struct form form)
{
    request->persistent = form.kind == FORM_PERSISTENT;
    request->blocking = form.kind == FORM_BLOCKING;
    request->copies = request->blocking ? NULL : section_copies_adopt();
    int error = request->blocking ? MPI_SUCCESS : check_pool();
    if (error == MPI_SUCCESS && !request->persistent)
        error = request_start(request);
    if (error == MPI_SUCCESS && form.kind != FORM_BLOCKING) {
        *form.request = object_publish(&request->object);
        return MPI_SUCCESS;
    }
    if (error == MPI_SUCCESS)
        error = request_wait(request, form.status);
    else if (form.request)
        *form.request = MPI_REQUEST_NULL;
    object_release(&request->object);
    return error;
}

void request_abandon(struct request *request)
{
    object_retain(&request->object);
    request->abandoned = true;
    if (request->class->abandon)
        request->class->abandon(request);
    for (int k = 0; k < REQUEST_OPERATIONS; k++) {
        struct entry entry = link_entry(ENTRY_ABANDON);
        entry.slot = request->slots[k];
        if (entry.slot == 0)
            continue;
        link_write(&entry);
        if (slots.table[entry.slot].sends)
            free_slot(entry.slot);
    }
    end_if_abandoned(request);
}

void request_cancel_operations(struct request *request)
{
    request->settled = false;
    for (int k = 0; k < REQUEST_OPERATIONS; k++) {
        struct entry entry = link_entry(ENTRY_CANCEL);
        entry.slot = request->slots[k];
        if (entry.slot == 0)
            continue;
        link_write(&entry);
        slots.table[entry.slot].note.kind = DIRECT_UNKNOWN;
    }
}

void request_yield(void)
{
    enum { MOMENT_NS = 1000 };
    link_spend(MOMENT_NS);
    link_ask(&(struct entry){.type = ENTRY_PAUSE});
}

bool request_advance(struct request *request)
{
    if (request->awaited || request->advancing) {
        request_yield();
        return false;
    }
    request->advancing = true;
    bool delivered = requests_ask(&request, 1, WAIT_SOME, true);
    request->advancing = false;
    return delivered;
}

void request_adopt(struct request *request, struct request *from)
{
    request->slots[0] = from->slots[0];
    from->slots[0] = 0;
    if (request->slots[0] != 0)
        slots.table[request->slots[0]].request = request;
}

void request_post(struct entry *entry)
{
    static const struct request_class bare_class = {.size = sizeof(struct request)};
    struct request *request = request_new(&bare_class, NULL);
    request_submit(request, entry);
    request_abandon(request);
    object_release(&request->object);
}

struct one_shot_request {
    struct request request;
    struct completion result;
};

static void keep_result(struct request *request, struct completion *completion)
{
    ((struct one_shot_request *)request)->result = *completion;
    completion->payload.bytes = 0;
}

struct completion request_perform(struct entry *entry)
{
    static const struct request_class class = {.deliver = keep_result};
    struct one_shot_request once = {.request = {.class = &class, .blocking = true}};
    request_submit(&once.request, entry);
    return once.result;
}
