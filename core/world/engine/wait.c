#include "core/world/engine/wait.h"

#include "core/world/engine/naming.h"
#include "core/world/engine/preview.h"
#include "core/world/engine/turn.h"
#include "core/world/stalls/polling.h"

#include <string.h>

static bool is_ready(const struct world *world, const struct operation *operation)
{
    return operation->done && operation->done_at <= world->now;
}

static bool is_result(const struct operation *operation)
{
    return operation->wanted && !(operation->result.flags & COMPLETION_NOTHING);
}

/* The program has seen the operation's end. `completion` may be NULL. */
static void finish(struct world *world, struct thread *thread, struct operation *operation,
                   struct completion *completion)
{
    WORLD_NOTIFY(world, finished, thread, operation);
    if (completion && operation->class->kind == OPERATION_SEND) {
        /* A send keeps its data for the receiver. */
        *completion = (struct completion){.flags = operation->result.flags};
    } else if (completion) {
        *completion = operation->result;
        operation->result.payload.bytes = 0;
    }
    if (completion)
        completion->slot = operation->slot;
    if (!operation->buffered)
        thread->process->heard = world->serial;
    operation_retire_slot(world, operation);
}

static void fill_reply(struct world *world, struct thread *thread, uint32_t wanted)
{
    struct wait *wait = &thread->wait;
    GPtrArray *abandoned = thread->process->abandoned;
    uint32_t extra = wait->settled ? 0 : abandoned->len;

    struct completion *next = NULL;
    if (!wait->unanswered) {
        uint32_t previews = wait->settled ? 0 : preview_count(world, thread);
        next = thread_make_reply(world, thread, previews + wanted + extra);
        if (previews > 0)
            next = preview_write(world, thread, next);
    }
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        struct operation *operation = wait->operations[i];
        operation->waiter = NULL;
        if (operation->wanted)
            finish(world, thread, operation, next ? next++ : NULL);
    }
    wait->active = false;
    wait->operation_count = 0;
    for (uint32_t i = 0; i < extra; i++)
        finish(world, thread, g_ptr_array_index(abandoned, i), next ? next++ : NULL);
    if (extra > 0)
        g_ptr_array_set_size(abandoned, 0);
}

void wait_end(struct world *world, struct thread *thread)
{
    struct wait *wait = &thread->wait;
    uint32_t wanted = 0;
    bool fruitful = false;
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        const struct operation *operation = wait->operations[i];
        fruitful |= is_result(operation);
        if (operation->wanted) {
            wanted++;
            thread->clock = larger(thread->clock, operation->done_at);
        }
    }
    if (!polling_admit(world, thread, fruitful))
        return;
    if (fruitful && wait->poll)
        naming_succeed(thread, wait->site, naming_of_wait(wait));

    thread->clock = larger(thread->clock, world->now);
    WORLD_NOTIFY(world, resumed, thread);
    fill_reply(world, thread, wanted);
    if (thread->state != THREAD_RUNNING)
        thread_resume(world, thread);
    else if (!wait->unanswered)
        thread_answer(world, thread);
}

static void want(struct wait *wait, struct operation *operation)
{
    operation->wanted = true;
    wait->missing += !operation->done;
}

static struct choice wait_choice(const struct thread *thread, enum choice_kind kind)
{
    const struct wait *wait = &thread->wait;
    return (struct choice){.kind = kind,
                           .thread = thread,
                           .name = wait->name,
                           .count = wait->count,
                           .site = wait->site};
}

static int choose_ready(struct world *world, const struct thread *thread, uint32_t part, bool ready)
{
    static const int both[] = {0, 1};
    struct choice choice = wait_choice(thread, CHOICE_READY);
    choice.part = part;
    choice.options = both;
    choice.option_count = ready ? 2 : 1;
    choice.answer = ready;
    return world_wants(world, CHOICE_READY) ? world_choose(world, &choice) : ready;
}

static vtime ready_since(const struct operation *operation)
{
    return operation->class->kind == OPERATION_LOCAL ? -1 : operation->done_at;
}

static int choose_any(struct world *world, const struct thread *thread)
{
    const struct wait *wait = &thread->wait;
    struct choice choice = wait_choice(thread, CHOICE_ANY);
    choice.answer = CHOICE_NONE;
    g_array_set_size(world->options, 0);
    for (int i = 0; i < (int)wait->operation_count; i++) {
        if (!is_ready(world, wait->operations[i]))
            continue;
        if (world_lists_options(world, CHOICE_ANY))
            g_array_append_val(world->options, i);
        if (choice.answer == CHOICE_NONE ||
            ready_since(wait->operations[i]) < ready_since(wait->operations[choice.answer]))
            choice.answer = i;
    }
    int answer = world_choose_listed(world, &choice, wait->poll);
    if (answer == CHOICE_LATER || (answer == CHOICE_NONE && wait->poll) ||
        (uint32_t)answer < wait->operation_count)
        return answer;
    world_stop(world, WORLD_UNSATISFIED, NULL);
    return CHOICE_LATER;
}

/* Returns false if the choice was put off. */
static bool decide_wanted(struct world *world, struct thread *thread)
{
    struct wait *wait = &thread->wait;
    if (wait->mode == WAIT_ALL) {
        bool ready = true;
        for (uint32_t i = 0; i < wait->operation_count; i++)
            ready &= is_ready(world, wait->operations[i]);
        int answer = choose_ready(world, thread, 0, ready);
        for (uint32_t i = 0; answer == 1 && i < wait->operation_count; i++)
            want(wait, wait->operations[i]);
        return answer != CHOICE_LATER;
    }
    if (wait->mode == WAIT_SOME && !wait->parts_refused) {
        bool some = false;
        for (uint32_t i = 0; i < wait->operation_count; i++) {
            int answer = choose_ready(world, thread, i, is_ready(world, wait->operations[i]));
            if (answer == CHOICE_LATER)
                return false;
            if (answer == 1) {
                want(wait, wait->operations[i]);
                some = true;
            }
        }
        if (some || wait->poll)
            return true;
        wait->parts_refused = true;
    }
    int position = choose_any(world, thread);
    if (position >= 0)
        want(wait, wait->operations[position]);
    return position != CHOICE_LATER;
}

static void decide(struct world *world, struct timer *timer)
{
    struct thread *thread = CONTAINER_OF(timer, struct thread, wait.timer);
    if (!decide_wanted(world, thread)) {
        world_postpone(world, timer);
        return;
    }
    world_unschedule(world, timer);
    thread->wait.decided = true;
    if (thread->wait.missing == 0)
        wait_end(world, thread);
}

static void decide_by(struct world *world, struct thread *thread, vtime at)
{
    struct timer *timer = &thread->wait.timer;
    at = larger(at, thread->clock);
    timer->fire = decide;
    if (timer->position == 0 || at < timer->at)
        world_schedule(world, timer, at);
}

/* The program will never wait for it, but the rank must still fill a receive's buffer. */
static void end_abandoned(struct world *world, struct operation *operation)
{
    g_ptr_array_add(operation->thread->process->abandoned, operation);
}

void wait_notice_done(struct world *world, struct operation *operation)
{
    struct thread *thread = operation->waiter;
    if (world->setup.settings.fills_early || world->setup.settings.lingers)
        preview_note(operation);
    if (operation->abandoned && operation->slot != 0)
        end_abandoned(world, operation);
    else if (thread && !thread->wait.decided)
        decide_by(world, thread, operation->done_at);
    else if (thread && operation->wanted && --thread->wait.missing == 0)
        wait_end(world, thread);
}

static bool gather(struct thread *thread, const unsigned char *slots, uint32_t count)
{
    struct wait *wait = &thread->wait;
    if (count > wait->capacity) {
        wait->capacity = count;
        wait->operations = g_renew(struct operation *, wait->operations, count);
    }
    wait->has_locals = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot;
        memcpy(&slot, slots + i * sizeof slot, sizeof slot);
        struct operation *operation = operation_in_slot(thread->process, slot);
        if (!operation || operation->waiter || operation->abandoned)
            return false;
        operation->waiter = thread;
        wait->operations[i] = operation;
        wait->has_locals |= operation->class->kind == OPERATION_LOCAL;
    }
    wait->operation_count = count;
    return count > 0;
}

/* thread->wait has its mode and operations. */
static bool begin(struct world *world, struct thread *thread, const struct entry *entry)
{
    struct wait *wait = &thread->wait;
    wait->unanswered = entry->flags & ENTRY_THEN_FINISH;
    wait->settled = entry->flags & (ENTRY_THEN_FINISH | ENTRY_SETTLED);
    wait->repeats = entry->flags & ENTRY_REPEATS;
    wait->count = ++thread->count;
    thread->local_count += wait->has_locals;
    wait->site = process_site(thread->process, entry->site);
    if (wait->poll || wait->mode != WAIT_ALL)
        wait->name = naming_next(thread, wait->site, naming_of_wait(wait), wait->poll);
    wait->since = thread->clock;
    wait->missing = 0;
    wait->parts_refused = false;
    wait->decided = !wait->poll && (wait->mode == WAIT_ALL || wait->operation_count == 1);

    vtime earliest = wait->poll ? thread->clock : VTIME_NEVER;
    bool at_once = wait->settled && wait->decided;
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        struct operation *operation = wait->operations[i];
        if (operation->class->waited)
            operation->class->waited(world, operation, thread);
        if (wait->decided)
            want(wait, operation);
        if (operation->done)
            earliest = smaller(earliest, operation->done_at);
        at_once &= operation->done && operation->buffered;
    }
    if (wait->unanswered && !at_once)
        return false;

    wait->active = true;
    WORLD_NOTIFY(world, blocked, thread);
    /* A wait that only steering made must leave the turns, and so the output, as they were. */
    if (!at_once)
        thread_block(world, thread);
    if (wait->decided && wait->missing == 0)
        wait_end(world, thread);
    else if (!wait->decided && earliest != VTIME_NEVER)
        decide_by(world, thread, earliest);
    return true;
}

bool wait_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    uint64_t count = entry->payload.bytes / sizeof(uint32_t);
    if (entry->wait.mode > WAIT_SOME || entry->slot != 0 || count > thread->process->slots->len)
        return false;
    thread->wait.mode = entry->wait.mode;
    thread->wait.poll = entry->wait.poll;
    return gather(thread, payload_data(world->setup.heap, &entry->payload), (uint32_t)count) &&
           begin(world, thread, entry);
}

bool wait_commit_implied(struct world *world, struct thread *thread, struct entry *entry)
{
    if (thread->state != THREAD_RUNNING)
        return thread->process->state != PROCESS_RUNNING;
    thread->wait.mode = WAIT_ALL;
    thread->wait.poll = false;
    return gather(thread, (const unsigned char *)&entry->slot, 1) && begin(world, thread, entry);
}

bool wait_commit_abandon(struct world *world, struct thread *thread, struct entry *entry)
{
    struct operation *operation = operation_in_slot(thread->process, entry->slot);
    if (!operation || operation->waiter || operation->abandoned || entry->flags != 0)
        return false;
    operation->abandoned = true;
    if (operation->class->kind == OPERATION_SEND || operation->class->kind == OPERATION_LOCAL)
        operation_retire_slot(world, operation);
    else if (operation->done)
        end_abandoned(world, operation);
    return true;
}

/* Asks for the order in `order`, which starts as 0, 1, 2 and so on. */
static void choose_start_order(struct world *world, struct choice *choice, int *order, int count)
{
    for (int part = 0; part < count - 1; part++) {
        choice->part = (uint32_t)part;
        choice->options = order + part;
        choice->option_count = count - part;
        choice->answer = order[part];
        int answer = world_choose(world, choice);
        int at = part;
        while (at < count && order[at] != answer)
            at++;
        if (at == count) {
            world_stop(world, WORLD_UNSATISFIED, NULL);
            return;
        }
        memmove(order + part + 1, order + part, (size_t)(at - part) * sizeof *order);
        order[part] = answer;
    }
}

bool wait_commit_startall(struct world *world, struct thread *thread, struct entry *entry)
{
    enum { REQUEST_LIMIT = 1 << 24 };
    uint32_t count = entry->startall.count;
    if (count > REQUEST_LIMIT || entry->slot != 0)
        return false;
    struct choice choice = {.kind = CHOICE_START,
                            .thread = thread,
                            .count = ++thread->count,
                            .site = process_site(thread->process, entry->site)};
    choice.name = naming_next(thread, choice.site, NAMING_THE_CALL, false);
    if (entry->flags & ENTRY_THEN_FINISH)
        return true;

    g_autofree int *order = g_new(int, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (int)i;
    choose_start_order(world, &choice, order, (int)count);
    void *room = world_payload(world, &thread->reply.payload, count * sizeof *order);
    if (room && count > 0)
        memcpy(room, order, count * sizeof *order);
    thread_answer(world, thread);
    return true;
}
