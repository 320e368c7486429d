#include "checker/explore/steps.h"

#include "checker/order/history.h"
#include "core/common/envelope.h"

enum { CHOICES_TOLD = 8 };

struct step_writer {
    struct diagnostic *diagnostic;
    const struct event_log *event_log;
};

/* Interned. */
static const char *who(const struct step_writer *step_writer, int thread)
{
    const struct log_thread *recorded = LOG_AT(step_writer->event_log, thread, thread);
    g_autoptr(GArray) ranks = ranks_new();
    ranks_add(ranks, (struct rank_id){recorded->job, recorded->rank});
    g_autoptr(GString) text = g_string_new(NULL);
    ranks_describe(ranks, text);
    return g_intern_string(text->str);
}

/* The text goes after the name of the rank. */
static G_GNUC_PRINTF(4, 5) void tell(const struct step_writer *step_writer, int thread,
                                     const struct site *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *rest = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_strconcat(who(step_writer, thread), rest, NULL);
    const struct log_thread *recorded = LOG_AT(step_writer->event_log, thread, thread);
    diagnostic_add_step(step_writer->diagnostic, (struct rank_id){recorded->job, recorded->rank},
                        site, text);
}

/* The message that the receive would have had from that source, or NULL. */
static const struct log_operation *offer_from(const struct event_log *event_log, int index,
                                              int source)
{
    const struct log_operation *receive = LOG_AT(event_log, operation, index);
    for (guint i = 0; i < event_log->operations->len; i++) {
        const struct log_operation *send = LOG_AT(event_log, operation, i);
        if (send->kind == OPERATION_SEND && send->context == receive->context &&
            send->peer_member == receive->member &&
            envelope_fits((struct source_tag){source, receive->tag},
                          (struct source_tag){send->rank, send->tag}) &&
            (send->partner == LOG_NONE || send->partner >= index))
            return send;
    }
    return NULL;
}

static void tell_match(const struct step_writer *step_writer, const struct log_choice *choice,
                       int other)
{
    const struct log_operation *taken =
        offer_from(step_writer->event_log, choice->operation, choice->answer);
    const struct log_operation *passed =
        offer_from(step_writer->event_log, choice->operation, other);
    const char *receiver = who(step_writer, choice->thread);
    if (passed)
        tell(step_writer, passed->thread, passed->site,
             "'s message to %s (tag %d) is slow to arrive", receiver, passed->tag);
    if (!taken) {
        tell(step_writer, choice->thread, choice->site, "'s %s finds nothing", choice->name.call);
        return;
    }
    tell(step_writer, taken->thread, taken->site, "'s message to %s (tag %d) arrives %s", receiver,
         taken->tag, other == CHOICE_NONE ? "early" : "first");
    bool probes =
        LOG_AT(step_writer->event_log, operation, choice->operation)->mode == RECEIVE_PROBE;
    tell(step_writer, choice->thread, choice->site, "'s %s %s the message from %s",
         choice->name.call, probes ? "finds" : "takes", who(step_writer, taken->thread));
}

static void tell_completion(const struct step_writer *step_writer, const struct log_choice *choice,
                            int other)
{
    bool completes = choice->kind == CHOICE_ANY ? choice->answer != CHOICE_NONE : choice->answer;
    int position = choice->kind != CHOICE_ANY ? (int)choice->part
                   : completes                ? choice->answer
                                              : other;
    const struct log_wait *wait = LOG_AT(step_writer->event_log, wait, choice->wait);
    if (position < 0 || position >= wait->operand_count)
        return;
    const struct log_operation *operation =
        LOG_AT(step_writer->event_log, operation,
               wait_operand(step_writer->event_log, choice->wait, position));
    tell(step_writer, operation->thread, operation->site, "'s %s %s",
         operation->site ? operation->site->call : "request",
         completes ? "completes early" : "is slow to complete");
    tell(step_writer, choice->thread, choice->site, "'s %s %s",
         choice->site ? choice->site->call : choice->name.call,
         completes ? "returns that request" : "returns without it");
}

/* `other` is the answer that the choice did not get. */
static void tell_choice(const struct step_writer *step_writer, const struct log_choice *choice,
                        int other)
{
    const char *call = choice->name.call;
    switch (choice->kind) {
    case CHOICE_MATCH:
        tell_match(step_writer, choice, other);
        break;
    case CHOICE_ANY:
    case CHOICE_READY:
        tell_completion(step_writer, choice, other);
        break;
    case CHOICE_CANCEL:
    case CHOICE_WITHHOLD:
        tell(step_writer, choice->thread, choice->site, "'s %s is %s", call,
             choice->answer ? "cancelled before it matches" : "matched in spite of its cancel");
        break;
    case CHOICE_START:
        tell(step_writer, choice->thread, choice->site, "'s %s starts request %d before request %d",
             call, choice->answer, other);
        break;
    case CHOICE_TURN:
        /* Only a race of threads has no communicator. */
        tell(step_writer, choice->thread, choice->site, "'s %s gets its turn %s another %s's", call,
             choice->answer > other ? "after" : "before",
             LOG_AT(step_writer->event_log, operation, choice->operation)->context ? "rank"
                                                                                   : "thread");
        break;
    case CHOICE_CLOCK:
        tell(step_writer, choice->thread, choice->site,
             "'s clock gains %g s on the other ranks' each time that it is read%s%s",
             choice->answer / 1000.0, choice->site && *choice->site->call ? " by " : "",
             choice->site ? choice->site->call : "");
        break;
    case CHOICE_TASK:
        tell(step_writer, choice->thread, choice->site,
             "'s OpenMP tasks are run at once, by the thread that creates them");
        break;
    case CHOICE_EARLY:
        tell(step_writer, choice->thread, choice->site,
             "'s %s takes all its locks before it returns", call);
        break;
    default:
        break;
    }
}

static bool repeats(const struct log_choice *choice, const struct log_choice *earlier)
{
    return earlier && choice->name.call == earlier->name.call && choice->kind == earlier->kind &&
           choice->name.nth == earlier->name.nth && choice->answer == earlier->answer &&
           choice->name.attempt != earlier->name.attempt;
}

void steps_tell_deviations(struct diagnostic *diagnostic, const struct event_log *event_log)
{
    struct step_writer step_writer = {diagnostic, event_log};
    g_autofree const struct log_choice **told = g_malloc0_n(event_log->threads->len, sizeof *told);
    int count = 0;
    for (guint i = 0; i < event_log->choices->len; i++) {
        const struct log_choice *choice = LOG_AT(event_log, choice, i);
        if (choice->answer == choice->by_default || choice->kind == CHOICE_FURTHER ||
            repeats(choice, told[choice->thread]))
            continue;
        told[choice->thread] = choice;
        if (count++ < CHOICES_TOLD)
            tell_choice(&step_writer, choice, choice->by_default);
    }
    if (count > CHOICES_TOLD)
        g_ptr_array_add(diagnostic->notes, g_strdup_printf("the schedule has %d more such choices",
                                                           count - CHOICES_TOLD));
}

void steps_tell_contrast(struct diagnostic *diagnostic, const struct event_log *event_log,
                         const GArray *passing_answers)
{
    g_autoptr(GArray) sorted = answers_sorted(passing_answers);
    for (guint i = 0; i < event_log->choices->len; i++) {
        const struct log_choice *choice = LOG_AT(event_log, choice, i);
        const struct log_thread *thread = LOG_AT(event_log, thread, choice->thread);
        struct answer key = {thread->job,  thread->rank,         thread->index,
                             choice->name, .kind = choice->kind, .part = choice->part};
        const struct answer *other = answers_find(sorted, &key);
        if (other && other->value != choice->answer) {
            tell_choice(&(struct step_writer){diagnostic, event_log}, choice, other->value);
            g_ptr_array_add(
                diagnostic->notes,
                g_strdup("this is the default order; in another, the fault does not show"));
            return;
        }
    }
}
