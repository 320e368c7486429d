#include "checker/schedule/schedule.h"

#include <string.h>

struct schedule *schedule_new(void)
{
    struct schedule *schedule = g_new0(struct schedule, 1);
    schedule->version = SCHEDULE_VERSION;
    schedule->command = g_ptr_array_new_null_terminated(1, g_free, true);
    schedule->options = g_ptr_array_new_null_terminated(1, g_free, true);
    schedule->answers = answers_new();
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    if (!schedule)
        return;
    g_ptr_array_unref(schedule->command);
    g_ptr_array_unref(schedule->options);
    g_free(schedule->directory);
    g_free(schedule->origin);
    g_clear_pointer(&schedule->input, g_bytes_unref);
    g_free(schedule->program_digest);
    g_free(schedule->output_digest);
    g_free(schedule->calls_digest);
    g_free(schedule->seal);
    g_free(schedule->finding);
    g_free(schedule->recorded);
    g_array_unref(schedule->answers);
    g_free(schedule);
}

static char *seal_of(const struct schedule *schedule)
{
    enum { DIGITS = 16 };
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "%d %" G_GUINT64_FORMAT, schedule->ranks, schedule->seed);
    for (guint i = 0; i < schedule->command->len; i++)
        g_string_append(text, schedule->command->pdata[i]);
    for (guint i = 0; i < schedule->options->len; i++)
        g_string_append(text, schedule->options->pdata[i]);
    g_string_append(text, DECIMAL(schedule->input ? g_bytes_hash(schedule->input) : 0));
    for (guint i = 0; i < schedule->answers->len; i++)
        answer_format(answers_at(schedule->answers, i), text);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, text->str, -1);
    return g_strndup(sum, DIGITS);
}

void schedule_seal(struct schedule *schedule)
{
    g_free(schedule->seal);
    schedule->seal = seal_of(schedule);
}

bool schedule_is_sealed(const struct schedule *schedule)
{
    g_autofree char *seal = seal_of(schedule);
    return schedule->seal && g_ascii_strcasecmp(schedule->seal, seal) == 0;
}

GArray *answers_new(void)
{
    return g_array_new(false, false, sizeof(struct answer));
}

/* MPI_Start counts its sends and its receives apart, and either can be cancelled. */
static uint32_t part_of(const struct choice *choice)
{
    if (choice->kind != CHOICE_WITHHOLD && choice->kind != CHOICE_CANCEL)
        return choice->part;
    return choice->operation->class->kind == OPERATION_SEND &&
           g_str_has_prefix(choice->name.call, "MPI_Start");
}

struct answer answer_of(const struct choice *choice)
{
    const struct process *process = choice->thread->process;
    return (struct answer){.job = process->job->index,
                           .rank = process->rank,
                           .thread = choice->thread->index,
                           .name = choice->name,
                           .last_attempt = choice->name.attempt,
                           .kind = choice->kind,
                           .part = part_of(choice),
                           .value = choice->answer,
                           .site = choice->site,
                           .count = choice->count};
}

bool answer_is_refusal(const struct answer *answer)
{
    return answer->kind == CHOICE_READY ? !answer->value : answer->value == CHOICE_NONE;
}

static int compare_choices(const struct answer *a, const struct answer *b)
{
    const int64_t differences[] = {
        (int64_t)a->job - b->job,
        (int64_t)a->rank - b->rank,
        (int64_t)a->thread - b->thread,
        (int64_t)a->name.nth - b->name.nth,
        (int64_t)a->kind - (int64_t)b->kind,
        (int64_t)a->part - b->part,
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return a->name.call == b->name.call ? 0 : g_ascii_strcasecmp(a->name.call, b->name.call);
}

/* Orders answers by the choice that they are for, and last by their first try. */
static int answer_compare(const struct answer *a, const struct answer *b)
{
    int order = compare_choices(a, b);
    return order != 0 ? order
                      : (a->name.attempt > b->name.attempt) - (a->name.attempt < b->name.attempt);
}

bool answer_same_choice(const struct answer *a, const struct answer *b)
{
    return compare_choices(a, b) == 0;
}

GArray *answers_sorted(const GArray *answers)
{
    GArray *sorted = g_array_copy((GArray *)answers);
    for (guint i = 0; i < sorted->len; i++)
        answers_at(sorted, i)->index = i;
    g_array_sort(sorted, (GCompareFunc)answer_compare);
    return sorted;
}

const struct answer *answers_find(const GArray *sorted, const struct answer *key)
{
    guint low = 0;
    for (guint high = sorted->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (answer_compare(answers_at(sorted, middle), key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const struct answer *found = low > 0 ? answers_at(sorted, low - 1) : NULL;
    return found && answer_same_choice(found, key) && key->name.attempt <= found->last_attempt
               ? found
               : NULL;
}
