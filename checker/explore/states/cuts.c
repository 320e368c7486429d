#include "checker/explore/states/cuts.h"

#include "checker/order/state_log.h"
#include "core/common/hash.h"

/* Of steps that are looked at, over all the cuts of a run. */
enum { WORK_LIMIT = 1 << 22 };

/* The start of an operation, or a wait. It is part of the state from the cut that holds it until
 * the one in which it is over even without buffering: the search for hidden deadlocks needs that.
 */
struct step {
    int thread, subject;
    uint32_t count;
    bool is_wait;
    int from, until;
    int next; /* of its thread, or LOG_NONE */
};

/* How far a thread has come, in the present cut. */
struct frontier {
    int next;       /* its first step beyond the cut, or LOG_NONE */
    int last;       /* the one before that, or LOG_NONE */
    int next_state; /* its first that is still to come, or LOG_NONE */
    const struct log_state *state;
    uint32_t informed; /* the count of its latest wait whose result has told it anything */
    uint64_t library;  /* stands for all that its lasting calls have done */
};

struct cuts {
    struct history *history;
    const struct event_log *event_log;
    const struct state_log *state_log;
    struct levels levels;
    bool is_careful;
    int position;
    guint meeting;
    int64_t work;
    GArray *steps, *open; /* the second has the indices of those in the state, in order */
    struct frontier *frontiers;
    int *next_states; /* by state: the next of its thread */
    int *ordinals;    /* by operation: its place in `open`, plus 1; or 0 */
};

static struct step *step_at(const struct cuts *cuts, int index)
{
    return &g_array_index(cuts->steps, struct step, index);
}

static int buffered(const struct cuts *cuts, vertex at)
{
    return level_of(cuts->levels.buffered, at);
}

static int unbuffered(const struct cuts *cuts, vertex at)
{
    return level_of(cuts->levels.unbuffered, at);
}

static vertex end_of(const struct cuts *cuts, int operation)
{
    int wait = LOG_AT(cuts->event_log, operation, operation)->finished_in;
    return wait == LOG_NONE ? NEVER : cuts->history->waits[wait].resumed;
}

static int operation_until(const struct cuts *cuts, int index)
{
    const struct log_operation *operation = LOG_AT(cuts->event_log, operation, index);
    int ended = unbuffered(cuts, end_of(cuts, index));
    if (operation->kind != OPERATION_SEND)
        return ended;
    int settled = unbuffered(cuts, cuts->history->operations[index].settled);
    return operation->finished_in == LOG_NONE ? settled : MAX(settled, ended);
}

static void list_steps(struct cuts *cuts)
{
    const struct event_log *event_log = cuts->event_log;
    for (guint i = event_log->events->len; i-- > 0;) {
        const struct log_event *event = LOG_AT(event_log, event, i);
        struct step step = {event->thread, event->subject, .is_wait = event->type == EVENT_BLOCK,
                            .next = cuts->frontiers[event->thread].next};
        if (event->type == EVENT_START) {
            step.count = LOG_AT(event_log, operation, step.subject)->count;
            step.from = buffered(cuts, cuts->history->operations[step.subject].started);
            step.until = operation_until(cuts, step.subject);
        } else if (event->type == EVENT_BLOCK) {
            step.count = LOG_AT(event_log, wait, step.subject)->count;
            step.from = buffered(cuts, cuts->history->waits[step.subject].blocked);
            step.until = unbuffered(cuts, cuts->history->waits[step.subject].resumed);
        } else {
            continue;
        }
        cuts->frontiers[event->thread].next = (int)cuts->steps->len;
        g_array_append_val(cuts->steps, step);
    }
    for (int i = (int)cuts->state_log->states->len; i-- > 0;) {
        struct frontier *frontier = &cuts->frontiers[LOG_AT(cuts->state_log, state, i)->thread];
        cuts->next_states[i] = frontier->next_state;
        frontier->next_state = i;
    }
}

/* Stands for all that has happened up to that level, and so is the same only if all that is. */
static uint64_t history_up_to(const struct cuts *cuts, int level, uint32_t count)
{
    return hash_mix(level > 0 ? history_point(cuts->history, level - 1)->lineage : 0, count);
}

static int level_after(const struct cuts *cuts, int index)
{
    if (index == LOG_NONE)
        return 0;
    const struct step *step = step_at(cuts, index);
    int resumed =
        step->is_wait ? buffered(cuts, cuts->history->waits[step->subject].resumed) : LEVEL_NEVER;
    return resumed <= cuts->position ? resumed : step->from;
}

static uint32_t count_of(const struct cuts *cuts, const struct frontier *frontier)
{
    return frontier->last == LOG_NONE ? 0 : step_at(cuts, frontier->last)->count;
}

static bool is_blocked(const struct cuts *cuts, const struct frontier *frontier)
{
    const struct step *last = frontier->last == LOG_NONE ? NULL : step_at(cuts, frontier->last);
    return last && last->is_wait &&
           buffered(cuts, cuts->history->waits[last->subject].resumed) > cuts->position;
}

static bool informs(const struct event_log *event_log, int index)
{
    const struct log_wait *wait = LOG_AT(event_log, wait, index);
    const struct log_operation *first =
        LOG_AT(event_log, operation, wait_operand(event_log, index, 0));
    return wait->operand_count != 1 || wait->poll || !first->blocking ||
           first->kind != OPERATION_SEND;
}

/* The thread has got past its last step, and goes on as far as its next. */
static void take_states(struct cuts *cuts, struct frontier *frontier)
{
    const struct step *last = frontier->last == LOG_NONE ? NULL : step_at(cuts, frontier->last);
    if (last && last->is_wait && informs(cuts->event_log, last->subject))
        frontier->informed = last->count;
    for (; frontier->next_state != LOG_NONE;
         frontier->next_state = cuts->next_states[frontier->next_state]) {
        const struct log_state *state = LOG_AT(cuts->state_log, state, frontier->next_state);
        if (frontier->next != LOG_NONE && state->count >= step_at(cuts, frontier->next)->count)
            return;
        frontier->state = state;
        if (state->has_lasting_call)
            frontier->library =
                history_up_to(cuts, level_after(cuts, frontier->last), state->count);
    }
}

/* Takes each thread as far as the cut allows, but not past the start of its part in `meeting`. */
static void advance(struct cuts *cuts, int meeting)
{
    for (guint thread = 0; thread < cuts->event_log->threads->len; thread++) {
        struct frontier *frontier = &cuts->frontiers[thread];
        while (!is_blocked(cuts, frontier)) {
            take_states(cuts, frontier);
            const struct step *next =
                frontier->next == LOG_NONE ? NULL : step_at(cuts, frontier->next);
            if (!next || next->from > cuts->position)
                break;
            const struct log_operation *started =
                next->is_wait ? NULL : LOG_AT(cuts->event_log, operation, next->subject);
            if (started && started->share != LOG_NONE &&
                LOG_AT(cuts->event_log, share, started->share)->collective == meeting)
                break;
            /* The count that is skipped is that of an MPI_Startall, which has had an answer. */
            if (next->count > count_of(cuts, frontier) + 1)
                frontier->informed = next->count - 1;
            if (next->until > cuts->position && meeting == LOG_NONE)
                g_array_append_val(cuts->open, frontier->next);
            frontier->last = frontier->next;
            frontier->next = next->next;
        }
    }
}

static uint64_t hash_thread(const struct cuts *cuts, const struct frontier *frontier)
{
    if (frontier->next == LOG_NONE && !is_blocked(cuts, frontier))
        return 0;
    uint32_t count = count_of(cuts, frontier);
    const struct log_state *state = frontier->state;
    if (!state || state->hash == 0 || state->count < frontier->informed)
        return history_up_to(cuts, level_after(cuts, frontier->last), count);
    return hash_mix(hash_mix(state->hash, frontier->library), count - MIN(count, state->count));
}

static uint64_t hash_threads(const struct cuts *cuts)
{
    uint64_t hash = 0;
    for (guint thread = 0; thread < cuts->event_log->threads->len; thread++)
        hash += hash_mix(hash_thread(cuts, &cuts->frontiers[thread]),
                         (uint64_t)LOG_AT(cuts->event_log, thread, thread)->process);
    return hash;
}

static uint64_t content_of(const struct cuts *cuts, int index)
{
    const struct log_operation *operation = LOG_AT(cuts->event_log, operation, index);
    uint64_t content = LOG_AT(cuts->state_log, detail, index)->content;
    if (content == 0)
        content = history_up_to(cuts, buffered(cuts, cuts->history->operations[index].started),
                                operation->count);
    return hash_mix(hash_mix(content, (uintptr_t)operation->site),
                    (uint64_t)operation->member << 32 | (uint32_t)operation->tag);
}

static bool holds(const struct cuts *cuts, vertex at)
{
    return buffered(cuts, at) <= cuts->position;
}

static uint64_t hash_members(struct cuts *cuts, const struct log_operation *member, bool has_ended)
{
    const struct event_log *event_log = cuts->event_log;
    const struct log_collective *collective =
        LOG_AT(event_log, collective, LOG_AT(event_log, share, member->share)->collective);
    uint64_t hash = 0;
    for (int i = 0; i < collective->size; i++) {
        int other = log_number(event_log, collective->first_member + i);
        if (other != LOG_NONE && holds(cuts, cuts->history->operations[other].started))
            hash += hash_mix(has_ended ? 0 : content_of(cuts, other),
                             (uint64_t)i << 32 | (uint32_t)cuts->ordinals[other]);
    }
    cuts->work += collective->size;
    return hash;
}

/* 0 if it has state that no hash covers. */
static uint64_t hash_operation(struct cuts *cuts, int index)
{
    const struct log_operation *operation = LOG_AT(cuts->event_log, operation, index);
    const struct operation_history *known = &cuts->history->operations[index];
    bool has_ended = holds(cuts, end_of(cuts, index)), is_settled = holds(cuts, known->settled);
    bool is_matched = is_settled && operation->partner != LOG_NONE;
    /* Who knows of a pending receive decides whether a ready send comes too early. */
    if (operation->kind == OPERATION_OTHER ||
        (cuts->is_careful && operation->kind == OPERATION_RECEIVE && !operation->blocking &&
         !is_settled))
        return 0;
    uint64_t data = 0;
    if (operation->kind == OPERATION_COLLECTIVE)
        data = hash_members(cuts, operation, has_ended);
    else if (operation->kind == OPERATION_SEND && !(has_ended && is_settled))
        data = content_of(cuts, index);
    else if (operation->kind == OPERATION_RECEIVE && is_matched && !has_ended)
        data = content_of(cuts, operation->partner);
    const uint64_t fields[] = {(uintptr_t)operation->site,
                               operation->context,
                               (uint64_t)operation->peer_member << 32 | (uint32_t)operation->tag,
                               operation->kind << 16 | operation->mode << 8 |
                                   operation->blocking << 6 | operation->buffered << 5 |
                                   has_ended << 4 | is_settled << 3 | is_matched << 2 |
                                   holds(cuts, known->cancel_called) << 1 |
                                   (unbuffered(cuts, known->started) <= cuts->position),
                               is_matched ? (uint64_t)cuts->ordinals[operation->partner] : 0,
                               data};
    return XXH3_64bits(fields, sizeof fields);
}

static uint64_t hash_wait(struct cuts *cuts, int index)
{
    const struct log_wait *wait = LOG_AT(cuts->event_log, wait, index);
    bool has_ended = holds(cuts, cuts->history->waits[index].resumed);
    uint64_t hash = hash_mix((uintptr_t)wait->site, wait->mode << 2 | wait->poll << 1 | has_ended);
    for (int i = 0; i < wait->operand_count; i++) {
        int operand = wait_operand(cuts->event_log, index, i);
        bool returns =
            has_ended && LOG_AT(cuts->event_log, operation, operand)->finished_in == index;
        hash = hash_mix(hash, (uint64_t)cuts->ordinals[operand] << 1 | returns);
    }
    cuts->work += wait->operand_count;
    return hash;
}

static int process_of(const struct cuts *cuts, const struct step *step)
{
    return LOG_AT(cuts->event_log, thread, step->thread)->process;
}

/* Steps were listed from the last to the first. */
static int compare_steps(const void *left, const void *right, void *cuts)
{
    int a = *(const int *)left, b = *(const int *)right;
    int order = process_of(cuts, step_at(cuts, a)) - process_of(cuts, step_at(cuts, b));
    return order != 0 ? order : b - a;
}

static void drop_what_is_over(struct cuts *cuts)
{
    int *open = (int *)(void *)cuts->open->data;
    guint kept = 0;
    for (guint i = 0; i < cuts->open->len; i++) {
        const struct step *step = step_at(cuts, open[i]);
        if (step->until > cuts->position)
            open[kept++] = open[i];
        else if (!step->is_wait)
            cuts->ordinals[step->subject] = 0;
    }
    cuts->work += cuts->open->len + cuts->event_log->threads->len;
    g_array_set_size(cuts->open, kept);
    g_array_sort_with_data(cuts->open, compare_steps, cuts);
}

/* 0 if it is not known. */
static uint64_t hash_cut(struct cuts *cuts)
{
    advance(cuts, LOG_NONE);
    drop_what_is_over(cuts);
    const int *open = (const int *)(void *)cuts->open->data;
    for (guint i = 0; i < cuts->open->len; i++)
        if (!step_at(cuts, open[i])->is_wait)
            cuts->ordinals[step_at(cuts, open[i])->subject] = (int)i + 1;
    uint64_t hash = hash_threads(cuts);
    for (guint i = 0; i < cuts->open->len; i++) {
        const struct step *step = step_at(cuts, open[i]);
        uint64_t part =
            step->is_wait ? hash_wait(cuts, step->subject) : hash_operation(cuts, step->subject);
        if (part == 0)
            return 0;
        hash = hash_mix(hash, part + (uint64_t)process_of(cuts, step));
    }
    return hash;
}

/* Others change a rank's windows while it waits, so only a meeting shows all of them at one time.
 * It also ends all that the checks of races and deadlocks have to remember. */
static bool next_meeting(struct cuts *cuts, int first, int last, struct cut *cut)
{
    const struct event_log *event_log = cuts->event_log;
    while (cuts->meeting < cuts->state_log->meetings->len) {
        const struct log_meeting *meeting = LOG_AT(cuts->state_log, meeting, cuts->meeting++);
        int position = buffered(cuts, end_of(cuts, meeting->operation));
        if (position > last)
            return false;
        if (position < first || meeting->windows == 0)
            continue;
        cuts->position = position;
        int share = LOG_AT(event_log, operation, meeting->operation)->share;
        advance(cuts, LOG_AT(event_log, share, share)->collective);
        /* A rank that is known only by its history may have read a window at any time. */
        bool is_known = true;
        for (guint thread = 0; thread < event_log->threads->len; thread++) {
            const struct frontier *frontier = &cuts->frontiers[thread];
            is_known &= frontier->state && frontier->state->hash != 0 &&
                        frontier->state->count >= frontier->informed;
        }
        *cut = (struct cut){position, hash_mix(hash_threads(cuts), meeting->windows)};
        if (is_known)
            return true;
    }
    return false;
}

bool cuts_next(struct cuts *cuts, int last, struct cut *cut)
{
    if (!cuts->steps)
        return false;
    if (cuts->state_log->has_windows)
        return next_meeting(cuts, cuts->position + 1, last, cut);
    while (++cuts->position <= last && cuts->work < WORK_LIMIT) {
        *cut = (struct cut){cuts->position};
        if (cuts->levels.is_closed[cuts->position] && (cut->state = hash_cut(cuts)) != 0)
            return true;
    }
    return false;
}

struct cuts *cuts_new(struct history *history, const GArray *alternatives, int first,
                      bool is_careful)
{
    const struct event_log *event_log = history->event_log;
    struct cuts *cuts = g_new(struct cuts, 1);
    *cuts = (struct cuts){history, event_log, event_log->state_log, .is_careful = is_careful,
                          .position = first - 1};
    if (!levels_init(&cuts->levels, history, alternatives, is_careful))
        return cuts;
    cuts->steps = g_array_sized_new(false, false, sizeof(struct step),
                                    event_log->operations->len + event_log->waits->len);
    cuts->open = g_array_new(false, false, sizeof(int));
    cuts->frontiers = g_new(struct frontier, event_log->threads->len);
    for (guint thread = 0; thread < event_log->threads->len; thread++)
        cuts->frontiers[thread] = (struct frontier){LOG_NONE, LOG_NONE, LOG_NONE};
    cuts->next_states = g_new(int, cuts->state_log->states->len + 1);
    cuts->ordinals = g_new0(int, event_log->operations->len + 1);
    list_steps(cuts);
    return cuts;
}

void cuts_free(struct cuts *cuts)
{
    levels_clear(&cuts->levels);
    g_clear_pointer(&cuts->steps, g_array_unref);
    g_clear_pointer(&cuts->open, g_array_unref);
    g_free(cuts->frontiers);
    g_free(cuts->next_states);
    g_free(cuts->ordinals);
    g_free(cuts);
}
