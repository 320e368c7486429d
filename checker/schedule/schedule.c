#include "checker/schedule/schedule.h"

#include <string.h>

struct schedule *schedule_new(void)
{
    struct schedule *schedule = g_new0(struct schedule, 1);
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
    g_array_unref(schedule->answers);
    g_free(schedule);
}

GArray *answers_new(void)
{
    return g_array_new(false, false, sizeof(struct answer));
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
                           .part = choice->part,
                           .value = choice->answer,
                           .site = choice->site,
                           .count = choice->count};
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

int answer_compare(const struct answer *a, const struct answer *b)
{
    int order = compare_choices(a, b);
    return order != 0 ? order
                      : (a->name.attempt > b->name.attempt) - (a->name.attempt < b->name.attempt);
}

bool answer_same_choice(const struct answer *a, const struct answer *b)
{
    return compare_choices(a, b) == 0;
}
