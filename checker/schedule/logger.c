#include "checker/schedule/logger.h"

struct refusal {
    struct answer answer;
    guint index;
};

/* A thread has one open poll for each call and part, so `nth` stays out of the key. */
static guint hash_poll(gconstpointer key)
{
    const struct answer *answer = key;
    return (guint)answer->rank * 7919 + answer->part * 31 + g_direct_hash(answer->name.call);
}

static gboolean is_same_poll(gconstpointer left, gconstpointer right)
{
    struct answer other = *(const struct answer *)right;
    other.name.nth = ((const struct answer *)left)->name.nth;
    return answer_same_choice(left, &other);
}

/* Returns false if the refusal needs a line of its own, which must then come next. */
static bool extends_earlier(struct logger *logger, const struct answer *answer)
{
    struct refusal *refusal = g_hash_table_lookup(logger->refusals, answer);
    if (refusal) {
        struct answer *earlier = answers_at(logger->answers, refusal->index);
        if (earlier->name.nth == answer->name.nth &&
            earlier->last_attempt + 1 == answer->name.attempt) {
            earlier->last_attempt = answer->last_attempt;
            return true;
        }
    } else {
        refusal = g_new(struct refusal, 1);
        refusal->answer = *answer;
        g_hash_table_add(logger->refusals, refusal);
    }
    refusal->index = logger->answers->len;
    return false;
}

static void chose(struct observer *observer, const struct choice *choice, int by_default)
{
    enum {
        TIMELESS = 1 << CHOICE_BUFFER | 1 << CHOICE_SYNC | 1 << CHOICE_WITHHOLD |
                   1 << CHOICE_START | 1 << CHOICE_EARLY | 1 << CHOICE_CLOCK | 1 << CHOICE_TASK |
                   1 << CHOICE_FURTHER,
    };
    struct logger *logger = CONTAINER_OF(observer, struct logger, observer);
    logger->has_deviations |= choice->answer != by_default;
    if ((TIMELESS >> choice->kind & 1 && choice->answer == by_default) ||
        logger->answers->len >= logger->limit)
        return;
    struct answer answer = answer_of(choice);
    answer.last_attempt += choice->thread->skipped_polls;
    if (!answer_is_refusal(&answer) || !extends_earlier(logger, &answer))
        g_array_append_val(logger->answers, answer);
}

void logger_init(struct logger *logger, guint limit)
{
    *logger = (struct logger){
        .observer = {.chose = chose},
        .answers = answers_new(),
        .limit = limit,
        .refusals = g_hash_table_new_full(hash_poll, is_same_poll, g_free, NULL),
    };
}

void logger_clear(struct logger *logger)
{
    g_array_unref(logger->answers);
    g_hash_table_unref(logger->refusals);
}
