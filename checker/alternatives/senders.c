#include "checker/alternatives/senders.h"

#include "checker/alternatives/alternatives.h"

static int compare_sends(const void *a, const void *b)
{
    return ((const struct other_sender *)a)->send - ((const struct other_sender *)b)->send;
}

/* What follows a blocking receive is in its thread's past, which the alternatives have ruled out.
 */
static bool needs_own_match(struct history *history, const struct alternative *alternative)
{
    vertex decided = history_point(history, alternative->position)->decided;
    return !LOG_AT(history->event_log, operation, alternative->subject)->blocking &&
           !graph_mark_past(&history->graph, alternative->possible, decided,
                            (vertex[]){decided, alternative->rival});
}

GArray *senders_find(const struct event_log *event_log, bool *is_whole)
{
    GArray *senders = g_array_new(false, false, sizeof(struct other_sender));
    *is_whole = !event_log->has_choices;
    if (*is_whole)
        return senders;

    struct history history;
    history_init(&history, event_log);
    history_index_points(&history);
    unsigned omissions = 0;
    g_autoptr(GArray) alternatives = alternatives_find(&history, &omissions);
    for (guint i = 0; i < alternatives->len; i++) {
        const struct alternative *other = &g_array_index(alternatives, struct alternative, i);
        struct other_sender sender = {other->subject, (int)other->value};
        if (other->kind == TRY_MATCH &&
            LOG_AT(event_log, operation, sender.receive)->peer_member == LOG_NONE &&
            !needs_own_match(&history, other))
            g_array_append_val(senders, sender);
    }
    history_clear(&history);
    g_array_sort(senders, compare_sends);
    *is_whole = !event_log->truncated && !(omissions & OMITTED_TOO_MANY);
    return senders;
}
