#include "checker/explore/sampling/predictions.h"

#include "core/common/envelope.h"
#include "core/common/hash.h"

#include <mpi.h>

struct choice_key {
    uint64_t key;
    int choice;
};

struct lister {
    struct predictions *predictions;
    const struct event_log *event_log;
    const struct survey *survey;
    int *of_logged;              /* by choice of the log: ours */
    int *of_operation, *of_wait; /* the first choice of the log about each, or LOG_NONE */
};

static uint64_t key_of(const struct answer *answer)
{
    const uint64_t name[] = {(uint64_t)answer->job << 32 | (uint32_t)answer->rank,
                             (uint64_t)answer->thread << 32 | answer->name.nth,
                             (uint64_t)answer->kind << 32 | answer->part,
                             (uintptr_t)answer->name.call};
    return XXH64(name, sizeof name, 0);
}

static struct predicted_choice *choice_at(const struct predictions *predictions, int index)
{
    return &g_array_index(predictions->choices, struct predicted_choice, index);
}

static struct answer answer_of_logged(const struct event_log *event_log,
                                      const struct log_choice *choice)
{
    const struct log_thread *thread = LOG_AT(event_log, thread, choice->thread);
    return (struct answer){thread->job,
                           thread->rank,
                           thread->index,
                           choice->name,
                           .last_attempt = choice->name.attempt,
                           .kind = choice->kind,
                           .part = choice->part,
                           .value = choice->answer,
                           .site = choice->site};
}

static int result_of(const struct event_log *event_log, const struct log_choice *choice)
{
    if (choice->kind == CHOICE_MATCH && choice->answer != CHOICE_NONE)
        return LOG_AT(event_log, operation, choice->operation)->partner;
    if (choice->kind == CHOICE_ANY && choice->answer != CHOICE_NONE)
        return wait_operand(event_log, choice->wait, choice->answer);
    if (choice->kind == CHOICE_READY && choice->answer)
        return wait_operand(event_log, choice->wait, (int)choice->part);
    return LOG_NONE;
}

static int add_choice(struct predictions *predictions, struct answer answer, int operation,
                      int result)
{
    struct predicted_choice added = {answer, operation, result};
    struct choice_key key = {key_of(&answer), (int)predictions->choices->len};
    g_array_append_val(predictions->choices, added);
    g_array_append_val(predictions->keys, key);
    return key.choice;
}

static int *new_indices(guint count)
{
    int *indices = g_new(int, count);
    for (guint i = 0; i < count; i++)
        indices[i] = LOG_NONE;
    return indices;
}

/* From the end, so that a poll is known by its last try. */
static void list_choices(struct lister *lister)
{
    const struct event_log *event_log = lister->event_log;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (int i = (int)event_log->choices->len - 1; i >= 0; i--) {
        const struct log_choice *choice = LOG_AT(event_log, choice, i);
        struct answer answer = answer_of_logged(event_log, choice);
        void *key = GSIZE_TO_POINTER(key_of(&answer));
        int ours = GPOINTER_TO_INT(g_hash_table_lookup(known, key)) - 1;
        if (ours < 0) {
            ours = add_choice(lister->predictions, answer, choice->operation,
                              result_of(event_log, choice));
            g_hash_table_insert(known, key, GINT_TO_POINTER(ours + 1));
        }
        lister->of_logged[i] = ours;
        if (choice->operation != LOG_NONE)
            lister->of_operation[choice->operation] = i;
        else if (choice->wait != LOG_NONE)
            lister->of_wait[choice->wait] = i;
    }
}

static void add(struct lister *lister, int logged, int value, int operation)
{
    if (logged == LOG_NONE)
        return;
    const struct log_choice *choice = LOG_AT(lister->event_log, choice, logged);
    struct prediction added = {lister->of_logged[logged], value, choice->name.attempt, operation};
    if (value != choice->answer || choice->kind == CHOICE_TURN)
        g_array_append_val(lister->predictions->all, added);
}

/* A receive that was cancelled gets its message if the cancel loses, and so does that of a send. */
static void add_match(struct lister *lister, int receive, int send)
{
    const struct log_operation *sent = LOG_AT(lister->event_log, operation, send);
    int logged = lister->of_operation[sent->cancelled ? send : receive];
    bool cancels =
        logged != LOG_NONE && LOG_AT(lister->event_log, choice, logged)->kind == CHOICE_CANCEL;
    add(lister, logged, cancels ? false : sent->rank, send);
}

static void add_cancel(struct lister *lister, int index)
{
    const struct log_operation *operation = LOG_AT(lister->event_log, operation, index);
    const struct surveyed *surveyed = survey_at(lister->survey, index);
    if (!surveyed)
        return;
    struct log_choice unasked = {CHOICE_WITHHOLD, operation->thread, .name = surveyed->name,
                                 .site = operation->site};
    struct prediction added = {add_choice(lister->predictions,
                                          answer_of_logged(lister->event_log, &unasked), index,
                                          LOG_NONE),
                               true, surveyed->name.attempt, LOG_NONE};
    g_array_append_val(lister->predictions->all, added);
}

/* Of a wait for some, each request is a choice of its own. */
static void add_result(struct lister *lister, int wait, int position)
{
    const struct event_log *event_log = lister->event_log;
    int first = lister->of_wait[wait];
    int operand = wait_operand(event_log, wait, position);
    if (first == LOG_NONE)
        return;
    if (LOG_AT(event_log, choice, first)->kind == CHOICE_ANY)
        add(lister, first, position, operand);
    else
        add(lister, first + position, true, operand);
}

static void add_alternative(struct lister *lister, const struct alternative *alternative)
{
    const struct event_log *event_log = lister->event_log;
    int subject = alternative->subject;
    uint64_t value = alternative->value;
    if (alternative->kind == TRY_MATCH) {
        add_match(lister, subject, (int)value);
    } else if (alternative->kind == TRY_CANCEL) {
        add_cancel(lister, subject);
    } else if (alternative->kind == TRY_ONE || alternative->kind == TRY_ALL) {
        add_result(lister, subject, (int)value);
    } else if (alternative->kind == TRY_SOME && (value & (value - 1)) == 0) {
        add_result(lister, subject, __builtin_ctzll(value));
    } else if (alternative->kind == TRY_TURN) {
        int claimed = LOG_AT(event_log, claim, subject)->operation;
        add(lister, lister->of_operation[claimed], 0, claimed);
    }
}

/* Whatever a poll or a wait for some has found, it could have left. */
static void add_refusals(struct lister *lister)
{
    const struct event_log *event_log = lister->event_log;
    for (int i = 0; i < (int)event_log->choices->len; i++) {
        const struct log_choice *choice = LOG_AT(event_log, choice, i);
        bool polls = choice->wait != LOG_NONE
                         ? LOG_AT(event_log, wait, choice->wait)->poll
                         : choice->kind == CHOICE_MATCH &&
                               LOG_AT(event_log, operation, choice->operation)->poll;
        choice_at(lister->predictions, lister->of_logged[i])->is_poll = polls;
        if (choice->kind == CHOICE_READY && (polls || choice->by_default))
            add(lister, i, false, LOG_NONE);
        else if (polls)
            add(lister, i, CHOICE_NONE, LOG_NONE);
    }
}

/* A probe that has failed could have lasted, and then is older than another thread's receive.
 * The alternatives have only a loop's last try, which is too late for that. */
static void add_thefts(struct lister *lister)
{
    const struct event_log *event_log = lister->event_log;
    g_autoptr(GHashTable) failed = g_hash_table_new(NULL, NULL); /* the latest of each mailbox */
    for (int i = 0; i < (int)event_log->operations->len; i++) {
        const struct log_operation *receive = LOG_AT(event_log, operation, i);
        if (receive->kind != OPERATION_RECEIVE)
            continue;
        void *mailbox = GSIZE_TO_POINTER(hash_mix(receive->context, (uint64_t)receive->member));
        if (receive->partner == LOG_NONE) {
            if (receive->poll)
                g_hash_table_insert(failed, mailbox, (void *)receive);
            continue;
        }
        const struct log_operation *probe = g_hash_table_lookup(failed, mailbox);
        if (!probe || probe->thread == receive->thread)
            continue;
        const struct log_operation *send = LOG_AT(event_log, operation, receive->partner);
        int source = probe->peer_member == LOG_NONE ? MPI_ANY_SOURCE : probe->peer_member;
        if (envelope_fits((struct source_tag){source, probe->tag},
                          (struct source_tag){send->member, send->tag}))
            add(lister, lister->of_operation[probe - LOG_AT(event_log, operation, 0)], send->rank,
                receive->partner);
    }
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t left = ((const struct choice_key *)a)->key,
             right = ((const struct choice_key *)b)->key;
    return (left > right) - (left < right);
}

static int compare_values(const void *a, const void *b)
{
    return ((const struct prediction *)a)->value - ((const struct prediction *)b)->value;
}

static int compare_predictions(const void *left, const void *right)
{
    const struct prediction *a = left, *b = right;
    return a->choice != b->choice ? b->choice - a->choice : compare_values(a, b);
}

/* Puts them in the order of the run, and leaves one for each choice and value. */
static void index_predictions(struct predictions *predictions)
{
    g_array_sort(predictions->keys, compare_keys);
    g_array_sort(predictions->all, compare_predictions);
    struct prediction *all = (struct prediction *)(void *)predictions->all->data;
    guint kept = 0;
    for (guint i = 0; i < predictions->all->len; i++) {
        if (kept > 0 && compare_predictions(&all[kept - 1], &all[i]) == 0)
            continue;
        struct predicted_choice *choice = choice_at(predictions, all[i].choice);
        if (choice->end == 0)
            choice->first = kept;
        all[kept++] = all[i];
        choice->end = kept;
    }
    g_array_set_size(predictions->all, kept);
}

void predictions_init(struct predictions *predictions, const struct event_log *event_log,
                      const GArray *alternatives, const struct survey *survey)
{
    *predictions = (struct predictions){g_array_new(false, false, sizeof(struct predicted_choice)),
                                        g_array_new(false, false, sizeof(struct prediction)),
                                        g_array_new(false, false, sizeof(struct choice_key))};
    g_autofree int *of_logged = new_indices(event_log->choices->len);
    g_autofree int *of_operation = new_indices(event_log->operations->len);
    g_autofree int *of_wait = new_indices(event_log->waits->len);
    struct lister lister = {predictions, event_log, survey, of_logged, of_operation, of_wait};
    list_choices(&lister);
    add_refusals(&lister);
    add_thefts(&lister);
    for (guint i = 0; alternatives && i < alternatives->len; i++)
        add_alternative(&lister, &g_array_index(alternatives, struct alternative, i));
    index_predictions(predictions);
}

void predictions_clear(struct predictions *predictions)
{
    g_array_unref(predictions->choices);
    g_array_unref(predictions->all);
    g_array_unref(predictions->keys);
}

struct answer prediction_answer(const struct predictions *predictions, guint index)
{
    struct answer answer = prediction_choice(predictions, index)->answer;
    answer.value = prediction_at(predictions, index)->value;
    answer.name.attempt = answer.last_attempt = prediction_at(predictions, index)->attempt;
    return answer;
}

const struct predicted_choice *predictions_find_choice(const struct predictions *predictions,
                                                       const struct answer *answer)
{
    if (predictions->keys->len == 0)
        return NULL;
    const struct choice_key *found =
        bsearch(&(struct choice_key){key_of(answer)}, predictions->keys->data,
                predictions->keys->len, sizeof *found, compare_keys);
    const struct predicted_choice *choice = found ? choice_at(predictions, found->choice) : NULL;
    return choice && choice->answer.site == answer->site ? choice : NULL;
}

int predictions_find(const struct predictions *predictions, const struct answer *answer)
{
    const struct predicted_choice *choice = predictions_find_choice(predictions, answer);
    if (!choice || choice->end == 0)
        return -1;
    if (answer->kind == CHOICE_TURN)
        return answer->value < choice->answer.value ? (int)choice->first : -1;
    const struct prediction *same = bsearch(
        &(struct prediction){.value = answer->value}, prediction_at(predictions, choice->first),
        choice->end - choice->first, sizeof *same, compare_values);
    /* A poll's own answer is another one only at an earlier try, and a refusal at a later one. */
    if (!same || (answer_is_refusal(answer) ? answer->last_attempt < same->attempt
                                            : answer->value == choice->answer.value &&
                                                  answer->name.attempt > same->attempt))
        return -1;
    return (int)(same - prediction_at(predictions, 0));
}
