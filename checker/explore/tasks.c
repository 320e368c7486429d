#include "checker/explore/tasks.h"

#include "core/system/interruption.h"

/* A task may spin until its creator has gone on. */
enum { TIME_FACTOR = 20, LEAST_US = 10 * G_USEC_PER_SEC };

struct eager_ranks {
    struct chooser chooser;
    unsigned parities; /* a bit for the even ones, and one for the odd */
};

static int choose(struct chooser *chooser, const struct choice *choice)
{
    const struct eager_ranks *eager = CONTAINER_OF(chooser, struct eager_ranks, chooser);
    return (int)(eager->parities >> choice->thread->process->id % 2 & 1);
}

void tasks_vary(struct runner *runner, const struct visit *first, int64_t first_us,
                const GArray *start, struct witnesses *witnesses)
{
    bool goes_on = first->event_log && first->event_log->has_tasks &&
                   !findings_reach(first->run->findings, SEVERITY_ERROR);
    for (unsigned parities = 3; parities > 0 && goes_on && !interruption_is_due(); parities--) {
        struct eager_ranks eager = {{1U << CHOICE_TASK, choose}, parities};
        int64_t deadline_us = g_get_monotonic_time() + LEAST_US + TIME_FACTOR * first_us;
        if (interruption_deadline_us() > 0)
            deadline_us = MIN(deadline_us, interruption_deadline_us());
        struct run *run = runner_run(runner, &(struct run_options){.answers = start,
                                                                   .chooser = &eager.chooser,
                                                                   .deadline_us = deadline_us,
                                                                   .keeps = KEEP_BY_RANK});
        bool fails = findings_reach(run->findings, SEVERITY_ERROR);
        if (fails)
            witnesses_examine(witnesses, run);
        goes_on = !fails && run->result.end == WORLD_FINISHED && runner->report->ranks > 1;
        run_free(run);
    }
}
