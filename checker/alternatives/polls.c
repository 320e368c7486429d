/* polls.c: which of the polls in a row are worth answering differently.
 * A loop that only repeats its polls is a wait, however often it goes round: only the last try of
 * each could have made a difference. */
#include "checker/alternatives/finder.h"
#include "core/common/hash.h"

/* Equal for polls that ask the same question in the same place. */
static void *question_of(const struct event_log *event_log, int index)
{
    const struct log_wait *wait = LOG_AT(event_log, wait, index);
    const struct log_operation *probe =
        LOG_AT(event_log, operation, wait_operand(event_log, index, 0));
    uint64_t question = (uintptr_t)wait->site;
    if (probe->poll)
        question = hash_mix(hash_mix(question, probe->context),
                            (uint64_t)probe->peer_member << 32 | (uint32_t)probe->tag);
    for (int i = 0; !probe->poll && i < wait->operand_count; i++)
        question = hash_mix(question, (uint64_t)wait_operand(event_log, index, i));
    return GSIZE_TO_POINTER(question);
}

/* Leaves the poll's success out, which meets a bound if it was possible. */
static void leave_out(struct finder *finder, int wait, enum bound_kind kind)
{
    struct bound bound = {kind, LOG_AT(finder->event_log, wait, wait)->site};
    if (!finder->history->bounds || bounds_have(*finder->history->bounds, bound))
        return;
    guint before = finder->alternatives->len;
    finder_try_wait(finder, wait);
    if (finder->alternatives->len > before)
        bounds_add(finder->history->bounds, bound);
    g_array_set_size(finder->alternatives, before);
}

/* A loop that makes other calls too has a row for each round, and may go on for long. */
static void try_unless_overdone(struct finder *finder, int wait, bool gave_up)
{
    if (!finder->busy_rounds)
        finder->busy_rounds = g_hash_table_new(NULL, NULL);
    void *question = question_of(finder->event_log, wait);
    int rounds = GPOINTER_TO_INT(g_hash_table_lookup(finder->busy_rounds, question));
    uint64_t possible = finder->possible;
    if (!gave_up || rounds < BUSY_ROUNDS)
        finder_try_wait(finder, wait);
    else
        leave_out(finder, wait, BOUND_BUSY_ROUNDS);
    if (gave_up)
        g_hash_table_insert(finder->busy_rounds, question,
                            GINT_TO_POINTER(rounds + (finder->possible > possible)));
    else
        g_hash_table_remove(finder->busy_rounds, question);
}

/* Once for each line, a loop also succeeds at its first try, in case it counts on going round. */
static void check_spot(struct finder *finder, int first)
{
    if (finder->last_deviation != LOG_NONE)
        return;
    if (!finder->spot_checked)
        finder->spot_checked = g_hash_table_new(NULL, NULL);
    void *site = (void *)LOG_AT(finder->event_log, wait, first)->site;
    guint before = finder->alternatives->len;
    if (!g_hash_table_contains(finder->spot_checked, site))
        finder_try_wait(finder, first);
    if (finder->alternatives->len == before)
        return;
    g_hash_table_add(finder->spot_checked, site);
    g_array_set_size(finder->alternatives, before + 1);
    g_array_index(finder->alternatives, struct alternative, before).is_spot_check = true;
}

void finder_try_polls(struct finder *finder, int last)
{
    const struct wait_history *waits = finder->history->waits;
    if (!LOG_AT(finder->event_log, wait, last)->poll) {
        finder_try_wait(finder, last);
        return;
    }
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    bool gave_up = !wait_is_fruitful(finder->event_log, last);
    int tries = 0;
    for (int wait = last; wait != LOG_NONE; wait = waits[wait].earlier_poll)
        tries++;
    for (int wait = last; wait != LOG_NONE; wait = waits[wait].earlier_poll) {
        bool is_first = waits[wait].earlier_poll == LOG_NONE;
        if (g_hash_table_add(asked, question_of(finder->event_log, wait)))
            try_unless_overdone(finder, wait, gave_up);
        else if (gave_up &&
                 (is_first || tries <= COUNTED_TRIES_LIMIT)) /* so it does count its tries */
            finder_try_wait(finder, wait);
        else if (gave_up && wait == waits[last].earlier_poll)
            leave_out(finder, wait, BOUND_COUNTED_TRIES);
        else if (is_first)
            check_spot(finder, wait);
    }
}
