#include "checker/explore/tree/plan_chooser.h"

#include "checker/alternatives/alternatives.h"
#include "checker/order/state_log.h"
#include "core/common/hash.h"

/* A round in which another of the thread's polls succeeded costs 1. */
enum { ROUND_BUDGET = 32, BUSY_ROUND_COST = ROUND_BUDGET / BUSY_ROUNDS };

/* One question that a thread keeps asking; or, for the thread itself, when a poll last succeeded.
 */
struct repeated_poll {
    uint64_t question;
    uint32_t count;  /* the thread's, at the last refusal */
    uint64_t streak; /* the same */
    int refusals_left;
    int spent;              /* of ROUND_BUDGET */
    struct log_state state; /* in which it was last refused; all zeros if that is not known */
};

static struct repeated_poll *poll_for(struct plan_chooser *plan_chooser, uint64_t question)
{
    if (!plan_chooser->polls)
        plan_chooser->polls = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    struct repeated_poll *poll = g_hash_table_lookup(plan_chooser->polls, &question);
    if (!poll) {
        poll = g_new0(struct repeated_poll, 1);
        poll->question = question;
        g_hash_table_add(plan_chooser->polls, poll);
    }
    return poll;
}

static uint64_t question_of(const struct choice *choice)
{
    uint64_t question = hash_mix((uintptr_t)choice->thread, (uintptr_t)choice->site);
    const struct operation *probe = choice->operation;
    if (probe)
        return hash_mix(hash_mix(question, probe->communicator->context),
                        (uint64_t)probe->peer << 32 | (uint32_t)probe->tag);
    const struct wait *wait = &choice->thread->wait;
    return hash_mix(hash_mix(question, wait->operation_count), wait->operations[0]->serial);
}

static bool is_poll(const struct choice *choice)
{
    if (choice->kind == CHOICE_MATCH)
        return choice->operation->poll;
    return (choice->kind == CHOICE_ANY || choice->kind == CHOICE_READY) &&
           choice->thread->wait.poll;
}

static int refusal(const struct choice *choice)
{
    return choice->kind == CHOICE_READY ? 0 : CHOICE_NONE;
}

/* A poll in vain adds one to the streak, and at most two to the count. */
static bool has_only_polled(const struct thread *thread, const struct repeated_poll *poll,
                            uint32_t count)
{
    return thread->polling.streak > poll->streak &&
           count - poll->count <= 2 * (thread->polling.streak - poll->streak);
}

static struct log_state state_of(const struct plan_chooser *plan_chooser,
                                 const struct choice *choice)
{
    struct event_log *event_log = plan_chooser->event_log;
    const struct log_state *state =
        event_log->state_log
            ? state_log_latest(event_log->state_log, log_thread_index(event_log, choice->thread))
            : NULL;
    /* A rank may have stopped hashing. A poll is a wait, and perhaps an operation before it. */
    return state && choice->count - state->count <= 2 ? *state : (struct log_state){0};
}

/* The refusals that a loop gets. One that has used up more than the usual does not get them again.
 */
static int patience_of(const struct plan_chooser *plan_chooser, struct bound bound, int usual)
{
    struct bound changing = {BOUND_CHANGING_POLLS, bound.site};
    if (!plan_chooser->loops || bounds_have(*plan_chooser->bounds, bound) ||
        bounds_have(*plan_chooser->bounds, changing))
        return usual;
    return MAX(loops_patience(plan_chooser->loops, bound), usual);
}

static void inspect_loop(struct plan_chooser *plan_chooser, const struct choice *choice)
{
    struct repeated_poll *place =
        poll_for(plan_chooser, hash_mix((uintptr_t)choice->site, (uintptr_t)choice->thread));
    /* Only a second poll shows that there may be a loop. Claims overtake in too few rounds to spare
     * one, and the first look at them is cheap. */
    uint32_t first = choice->kind == CHOICE_TURN ? 1 : 2;
    if (plan_chooser->loops && ++place->count >= first)
        loops_inspect(plan_chooser->loops, plan_chooser->chooser.world, choice->thread,
                      choice->site, place->count == first);
}

/* Counts a refusal of a poll that could succeed. False if there have been enough. */
static bool may_refuse(struct plan_chooser *plan_chooser, const struct choice *choice)
{
    /* The parts of one test share its fate. */
    if (poll_for(plan_chooser, (uintptr_t)choice->thread)->count == choice->count)
        return false;
    struct repeated_poll *poll = poll_for(plan_chooser, question_of(choice));
    if (poll->count == choice->count)
        return true;
    struct log_state state = state_of(plan_chooser, choice);
    /* A loop that is back where it was only waits. */
    if (state.hash != 0 && state.hash == poll->state.hash && state.count != poll->state.count &&
        states_only_look(&poll->state, &state) &&
        has_only_polled(choice->thread, poll, choice->count))
        return false;
    struct bound bound = {state.hash != 0 ? BOUND_CHANGING_POLLS : BOUND_POLLS, choice->site};
    if (poll->count == 0) {
        poll->refusals_left = patience_of(plan_chooser, bound, plan_chooser->refusals);
        poll->spent = BUSY_ROUND_COST;
    } else if (!has_only_polled(choice->thread, poll, choice->count)) {
        bool others_succeed =
            poll_for(plan_chooser, (uintptr_t)choice->thread)->count > poll->count;
        struct bound busy = {BOUND_BUSY_ROUNDS, choice->site};
        poll->spent += others_succeed ? 1 : BUSY_ROUND_COST;
        poll->refusals_left =
            poll->spent <= patience_of(plan_chooser, busy, BUSY_ROUNDS) * BUSY_ROUND_COST;
    }
    if (poll->refusals_left == 0) {
        bounds_add(plan_chooser->bounds, poll->spent > ROUND_BUDGET
                                             ? (struct bound){BOUND_BUSY_ROUNDS, choice->site}
                                             : bound);
        return false;
    }
    if (state.hash == 0)
        inspect_loop(plan_chooser, choice);
    poll->state = state;
    poll->refusals_left--;
    poll->count = choice->count;
    poll->streak = choice->thread->polling.streak;
    return true;
}

static int answer_poll(struct plan_chooser *plan_chooser, const struct choice *choice,
                       const struct planned_answer *order)
{
    if (plan_chooser->refusals == 0)
        return choice->answer;
    int answer = order ? order->value : choice->answer;
    bool could_succeed = choice->answer != refusal(choice);
    if (could_succeed && (!order || answer == refusal(choice)) && may_refuse(plan_chooser, choice))
        answer = refusal(choice);
    if (answer != refusal(choice)) {
        uint64_t question = question_of(choice);
        poll_for(plan_chooser, (uintptr_t)choice->thread)->count = choice->count;
        g_hash_table_remove(plan_chooser->polls, &question);
    }
    return answer;
}

/* How many claims have been granted on the bytes of an atomic call, if the plan counts its turn
 * among those alone; otherwise LOG_NONE. */
static int grants_on_cell(const struct plan_chooser *plan_chooser, const struct choice *choice)
{
    const struct event_log *event_log = plan_chooser->event_log;
    return choice->kind == CHOICE_TURN && event_log->state_log
               ? state_log_grants(event_log->state_log,
                                  log_operation_index(event_log, choice->operation))
               : LOG_NONE;
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    struct plan_chooser *plan_chooser = CONTAINER_OF(chooser, struct plan_chooser, chooser);
    struct planned_answer *order = plan_find(plan_chooser->plan, choice);
    if (order && order->site != choice->site) {
        plan_chooser->strayed = true;
        order = NULL;
    }
    if (order && !order->given && order->kind != CHOICE_CANCEL)
        plan_chooser->orders_due--;
    if (order)
        order->given = true;

    if (is_poll(choice))
        return answer_poll(plan_chooser, choice, order);
    int grants = grants_on_cell(plan_chooser, choice);
    if (order && grants != LOG_NONE)
        return grants < order->value ? CHOICE_LATER : choice->answer;
    if (order)
        return order->value;
    /* The planned claims have the first turns, and need no others to get that far. */
    return choice->kind == CHOICE_TURN && plan_chooser->turns_due > 0 ? CHOICE_LATER
                                                                      : choice->answer;
}

static void chose(struct chooser *chooser, const struct choice *choice)
{
    struct plan_chooser *plan_chooser = CONTAINER_OF(chooser, struct plan_chooser, chooser);
    plan_chooser->saw_poll |= is_poll(choice);
    if (choice->kind == CHOICE_TURN && choice->operation->only_looks)
        inspect_loop(plan_chooser, choice);
    const struct planned_answer *order = plan_find(plan_chooser->plan, choice);
    if (!order || !order->given)
        return;
    /* Else a loop that spins on a resource would go round for as long as the others are put off. */
    int grants = grants_on_cell(plan_chooser, choice);
    if (order->kind == CHOICE_TURN && (--plan_chooser->turns_due == 0 || grants != LOG_NONE))
        resource_recall(chooser->world);
    /* A director has pinned this choice. */
    if (order->value != (grants != LOG_NONE ? grants : choice->answer))
        world_stop(chooser->world, WORLD_UNSATISFIED, NULL);
}

void plan_chooser_init(struct plan_chooser *plan_chooser, struct plan *plan, int refusals,
                       struct loops *loops, GArray **bounds)
{
    /* A run is quickest with few kinds, but an MPI_Startall is a choice only if one is asked for.
     */
    enum { POLLS = 1 << CHOICE_MATCH | 1 << CHOICE_ANY | 1 << CHOICE_READY };
    unsigned kinds = 1 << CHOICE_START | (refusals > 0 ? POLLS : 0);
    *plan_chooser =
        (struct plan_chooser){.chooser = {.kinds = kinds, .choose = choose, .chose = chose},
                              .plan = plan,
                              .refusals = refusals,
                              .loops = loops,
                              .bounds = bounds};
    for (guint i = 0; i < plan->orders->len; i++) {
        struct planned_answer *order = &g_array_index(plan->orders, struct planned_answer, i);
        order->given = false;
        plan_chooser->chooser.kinds |= 1U << order->kind;
        plan_chooser->orders_due += order->kind != CHOICE_CANCEL;
        plan_chooser->turns_due += order->kind == CHOICE_TURN;
    }
}

void plan_chooser_clear(struct plan_chooser *plan_chooser)
{
    g_clear_pointer(&plan_chooser->polls, g_hash_table_unref);
}
