#include "checker/explore/steps.h"

#include "checker/explore/history.h"
#include "core/common/envelope.h"

enum { CHOICES_TOLD = 8 };

struct teller {
    struct diagnostic *diagnostic;
    const struct record *record;
};

/* Interned. */
static const char *who(const struct teller *teller, int thread)
{
    const struct record_thread *recorded = RECORD_AT(teller->record, thread, thread);
    g_autoptr(GArray) ranks = ranks_new();
    ranks_add(ranks, (struct rank_id){recorded->job, recorded->rank});
    g_autoptr(GString) text = g_string_new(NULL);
    ranks_describe(ranks, text);
    return g_intern_string(text->str);
}

/* The text goes after the name of the rank. */
static G_GNUC_PRINTF(4, 5) void tell(const struct teller *teller, int thread,
                                     const struct site *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *rest = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_strconcat(who(teller, thread), rest, NULL);
    const struct record_thread *recorded = RECORD_AT(teller->record, thread, thread);
    diagnostic_add_step(teller->diagnostic, (struct rank_id){recorded->job, recorded->rank}, site,
                        text);
}

/* The message that the receive would have had from that source, or NULL. */
static const struct record_operation *offer_from(const struct record *record, int index, int source)
{
    const struct record_operation *receive = RECORD_AT(record, operation, index);
    for (guint i = 0; i < record->operations->len; i++) {
        const struct record_operation *send = RECORD_AT(record, operation, i);
        if (send->kind == OPERATION_SEND && send->context == receive->context &&
            send->peer_member == receive->member &&
            envelope_fits((struct source_tag){source, receive->tag},
                          (struct source_tag){send->rank, send->tag}) &&
            (send->partner == RECORD_NONE || send->partner >= index))
            return send;
    }
    return NULL;
}

static void tell_match(const struct teller *teller, const struct record_choice *choice, int other)
{
    const struct record_operation *taken =
        offer_from(teller->record, choice->operation, choice->answer);
    const struct record_operation *passed = offer_from(teller->record, choice->operation, other);
    const char *receiver = who(teller, choice->thread);
    if (passed)
        tell(teller, passed->thread, passed->site, "'s message to %s (tag %d) is slow to arrive",
             receiver, passed->tag);
    if (!taken) {
        tell(teller, choice->thread, choice->site, "'s %s finds nothing", choice->name.call);
        return;
    }
    tell(teller, taken->thread, taken->site, "'s message to %s (tag %d) arrives %s", receiver,
         taken->tag, other == CHOICE_NONE ? "early" : "first");
    bool probes = RECORD_AT(teller->record, operation, choice->operation)->mode == RECEIVE_PROBE;
    tell(teller, choice->thread, choice->site, "'s %s %s the message from %s", choice->name.call,
         probes ? "finds" : "takes", who(teller, taken->thread));
}

static void tell_completion(const struct teller *teller, const struct record_choice *choice,
                            int other)
{
    bool completes = choice->kind == CHOICE_ANY ? choice->answer != CHOICE_NONE : choice->answer;
    int position = choice->kind != CHOICE_ANY ? (int)choice->part
                   : completes                ? choice->answer
                                              : other;
    const struct record_wait *wait = RECORD_AT(teller->record, wait, choice->wait);
    if (position < 0 || position >= wait->operand_count)
        return;
    const struct record_operation *operation =
        RECORD_AT(teller->record, operation, wait_operand(teller->record, choice->wait, position));
    tell(teller, operation->thread, operation->site, "'s %s %s",
         operation->site ? operation->site->call : "request",
         completes ? "completes early" : "is slow to complete");
    tell(teller, choice->thread, choice->site, "'s %s %s",
         choice->site ? choice->site->call : choice->name.call,
         completes ? "returns that request" : "returns without it");
}

/* `other` is the answer that the choice did not get. */
static void tell_choice(const struct teller *teller, const struct record_choice *choice, int other)
{
    const char *call = choice->name.call;
    switch (choice->kind) {
    case CHOICE_MATCH:
        tell_match(teller, choice, other);
        break;
    case CHOICE_ANY:
    case CHOICE_READY:
        tell_completion(teller, choice, other);
        break;
    case CHOICE_CANCEL:
    case CHOICE_WITHHOLD:
        tell(teller, choice->thread, choice->site, "'s %s is %s", call,
             choice->answer ? "cancelled before it matches" : "matched in spite of its cancel");
        break;
    case CHOICE_START:
        tell(teller, choice->thread, choice->site, "'s %s starts request %d before request %d",
             call, choice->answer, other);
        break;
    case CHOICE_TURN:
        tell(teller, choice->thread, choice->site, "'s %s gets its turn %s another rank's", call,
             choice->answer > other ? "after" : "before");
        break;
    case CHOICE_EARLY:
        tell(teller, choice->thread, choice->site, "'s %s takes all its locks before it returns",
             call);
        break;
    default:
        break;
    }
}

static bool repeats(const struct record_choice *choice, const struct record_choice *earlier)
{
    return earlier && choice->name.call == earlier->name.call && choice->kind == earlier->kind &&
           choice->name.nth == earlier->name.nth && choice->answer == earlier->answer &&
           choice->name.attempt != earlier->name.attempt;
}

void steps_tell_deviations(struct diagnostic *diagnostic, const struct record *record)
{
    struct teller teller = {diagnostic, record};
    g_autofree const struct record_choice **told = g_malloc0_n(record->threads->len, sizeof *told);
    int count = 0;
    for (guint i = 0; i < record->choices->len; i++) {
        const struct record_choice *choice = RECORD_AT(record, choice, i);
        if (choice->answer == choice->by_default || repeats(choice, told[choice->thread]))
            continue;
        told[choice->thread] = choice;
        if (count++ < CHOICES_TOLD)
            tell_choice(&teller, choice, choice->by_default);
    }
    if (count > CHOICES_TOLD)
        g_ptr_array_add(diagnostic->notes, g_strdup_printf("the schedule has %d more such choices",
                                                           count - CHOICES_TOLD));
}

void steps_tell_contrast(struct diagnostic *diagnostic, const struct record *record,
                         const GArray *passing_answers)
{
    g_autoptr(GArray) sorted = answers_sorted(passing_answers);
    for (guint i = 0; i < record->choices->len; i++) {
        const struct record_choice *choice = RECORD_AT(record, choice, i);
        const struct record_thread *thread = RECORD_AT(record, thread, choice->thread);
        struct answer key = {thread->job,  thread->rank,         thread->index,
                             choice->name, .kind = choice->kind, .part = choice->part};
        const struct answer *other = answers_find(sorted, &key);
        if (other && other->value != choice->answer) {
            tell_choice(&(struct teller){diagnostic, record}, choice, other->value);
            g_ptr_array_add(
                diagnostic->notes,
                g_strdup("this is the default order; in another, the fault does not show"));
            return;
        }
    }
}
