#include "checker/explore/guide.h"

#include "checker/explore/alternatives.h"
#include "checker/schedule/dice.h"
#include "core/world/communicator.h"
#include "core/world/resource.h"

/* A round in which another of the thread's polls succeeded costs 1. */
enum { ROUND_BUDGET = 32, BUSY_ROUND_COST = ROUND_BUDGET / BUSY_ROUNDS };

/* One question that a thread keeps asking; or, for the thread itself, when a poll last succeeded.
 */
struct poll {
    uint64_t question;
    uint32_t count;  /* the thread's, at the last refusal */
    uint64_t streak; /* the same */
    int refusals_left;
    int spent; /* of ROUND_BUDGET */
};

static struct poll *poll_for(struct guide *guide, uint64_t question)
{
    if (!guide->polls)
        guide->polls = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    struct poll *poll = g_hash_table_lookup(guide->polls, &question);
    if (!poll) {
        poll = g_new0(struct poll, 1);
        poll->question = question;
        g_hash_table_add(guide->polls, poll);
    }
    return poll;
}

static uint64_t question_of(const struct choice *choice)
{
    uint64_t question = dice_mix((uintptr_t)choice->thread, (uintptr_t)choice->site);
    const struct operation *probe = choice->operation;
    if (probe)
        return dice_mix(dice_mix(question, probe->communicator->context),
                        (uint64_t)probe->peer << 32 | (uint32_t)probe->tag);
    const struct wait *wait = &choice->thread->wait;
    return dice_mix(dice_mix(question, wait->operation_count), wait->operations[0]->serial);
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
static bool has_only_polled(const struct thread *thread, const struct poll *poll, uint32_t count)
{
    return thread->polling.streak > poll->streak &&
           count - poll->count <= 2 * (thread->polling.streak - poll->streak);
}

static void inspect_loop(struct guide *guide, const struct choice *choice)
{
    struct poll *place =
        poll_for(guide, dice_mix((uintptr_t)choice->site, (uintptr_t)choice->thread));
    /* Only a second call shows that there may be a loop. */
    if (guide->loops && place->count++ > 0)
        loops_inspect(guide->loops, choice->thread, choice->site, place->count == 2);
}

/* Counts a refusal of a poll that could succeed. False if there have been enough. */
static bool may_refuse(struct guide *guide, const struct choice *choice)
{
    /* The parts of one test share its fate. */
    if (poll_for(guide, (uintptr_t)choice->thread)->count == choice->count)
        return false;
    struct poll *poll = poll_for(guide, question_of(choice));
    if (poll->count == choice->count)
        return true;
    if (poll->count == 0) {
        poll->refusals_left = guide->refusals;
        poll->spent = BUSY_ROUND_COST;
    } else if (!has_only_polled(choice->thread, poll, choice->count)) {
        bool others_succeed = poll_for(guide, (uintptr_t)choice->thread)->count > poll->count;
        poll->spent += others_succeed ? 1 : BUSY_ROUND_COST;
        poll->refusals_left = poll->spent <= ROUND_BUDGET;
    }
    if (poll->refusals_left == 0) {
        enum bound_kind kind = poll->spent > ROUND_BUDGET ? BOUND_BUSY_ROUNDS : BOUND_POLLS;
        bounds_add(guide->bounds, (struct bound){kind, choice->site});
        return false;
    }
    inspect_loop(guide, choice);
    poll->refusals_left--;
    poll->count = choice->count;
    poll->streak = choice->thread->polling.streak;
    return true;
}

static int answer_poll(struct guide *guide, const struct choice *choice, const struct order *order)
{
    if (guide->refusals == 0)
        return choice->answer;
    int answer = order ? order->value : choice->answer;
    bool could_succeed = choice->answer != refusal(choice);
    if (could_succeed && (!order || answer == refusal(choice)) && may_refuse(guide, choice))
        answer = refusal(choice);
    if (answer != refusal(choice)) {
        uint64_t question = question_of(choice);
        poll_for(guide, (uintptr_t)choice->thread)->count = choice->count;
        g_hash_table_remove(guide->polls, &question);
    }
    return answer;
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    struct guide *guide = CONTAINER_OF(chooser, struct guide, chooser);
    struct order *order = plan_find(guide->plan, choice);
    if (order && order->site != choice->site) {
        guide->strayed = true;
        order = NULL;
    }
    if (order && !order->given && order->kind != CHOICE_CANCEL)
        guide->orders_due--;
    if (order)
        order->given = true;

    if (is_poll(choice))
        return answer_poll(guide, choice, order);
    if (order)
        return order->value;
    /* The planned claims have the first turns, and need no others to get that far. */
    return choice->kind == CHOICE_TURN && guide->turns_due > 0 ? CHOICE_LATER : choice->answer;
}

static void chose(struct observer *observer, const struct choice *choice, int by_default)
{
    struct guide *guide = CONTAINER_OF(observer, struct guide, observer);
    guide->saw_poll |= is_poll(choice);
    if (choice->kind == CHOICE_TURN && choice->operation->only_looks)
        inspect_loop(guide, choice);
    const struct order *order = plan_find(guide->plan, choice);
    if (!order || !order->given)
        return;
    /* Else a loop that spins on a resource would go round for as long as the others are put off. */
    if (order->kind == CHOICE_TURN && --guide->turns_due == 0)
        resource_recall(observer->world);
    /* A director has pinned this choice. */
    if (order->value != choice->answer)
        world_stop(observer->world, WORLD_UNSATISFIED, NULL);
}

void guide_init(struct guide *guide, struct plan *plan, int refusals, struct loops *loops,
                GArray **bounds)
{
    /* A run is quickest with few kinds, but an MPI_Startall is a choice only if one is asked for.
     */
    enum { POLLS = 1 << CHOICE_MATCH | 1 << CHOICE_ANY | 1 << CHOICE_READY };
    unsigned kinds = 1 << CHOICE_START | (refusals > 0 ? POLLS : 0);
    *guide = (struct guide){.chooser = {.kinds = kinds, .choose = choose},
                            .observer = {.chose = chose},
                            .plan = plan,
                            .refusals = refusals,
                            .loops = loops,
                            .bounds = bounds};
    for (guint i = 0; i < plan->orders->len; i++) {
        struct order *order = &g_array_index(plan->orders, struct order, i);
        order->given = false;
        guide->chooser.kinds |= 1U << order->kind;
        guide->orders_due += order->kind != CHOICE_CANCEL;
        guide->turns_due += order->kind == CHOICE_TURN;
    }
}

void guide_clear(struct guide *guide)
{
    g_clear_pointer(&guide->polls, g_hash_table_unref);
}
