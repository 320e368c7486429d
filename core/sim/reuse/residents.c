#include "core/sim/reuse/residents.h"

#include "core/sim/run.h"

#include <errno.h>
#include <sys/wait.h>

/* A new resident costs about two forks. Each run of a rank earns one credit towards that. */
enum { ADMISSION_CREDITS = 8 };

struct resident {
    int credits;
    bool is_barred;
    int pipes[2]; /* the ends that its output is read from; or -1 */
};

struct residents {
    struct resident ranks[BERTH_LIMIT];
};

struct residents *residents_new(void)
{
    struct residents *residents = g_new(struct residents, 1);
    for (int i = 0; i < BERTH_LIMIT; i++)
        residents->ranks[i] = (struct resident){.pipes = {-1, -1}};
    return residents;
}

static void close_pipes(struct resident *resident)
{
    for (int i = 0; i < 2; i++) {
        if (resident->pipes[i] >= 0)
            close(resident->pipes[i]);
        resident->pipes[i] = -1;
    }
}

void residents_free(struct residents *residents)
{
    for (int i = 0; i < BERTH_LIMIT; i++)
        close_pipes(&residents->ranks[i]);
    g_free(residents);
}

/* NULL for a process that cannot have one. Each needs two pipes to itself. */
static struct resident *resident_of(const struct run *run, const struct process *process)
{
    const struct simulation *simulation = run->simulation;
    bool can_stay = run->residents && process->id < MIN(simulation->ranks, BERTH_LIMIT) &&
                    simulation->output_descriptors > 2 * simulation->ranks;
    return can_stay ? &run->residents->ranks[process->id] : NULL;
}

bool residents_wake(struct run *run, const struct process *process)
{
    struct simulation *simulation = run->simulation;
    struct resident *resident = resident_of(run, process);
    if (!resident)
        return false;
    resident->credits++;
    if (!launcher_resume(simulation->launcher)) {
        close_pipes(resident);
        return false;
    }
    if (!output_borrow(run->output, process, lanes_printed_flag(simulation->lanes, process->id),
                       resident->pipes))
        world_stop(run->world, WORLD_FAILED, "cannot connect a rank: %s", g_strerror(errno));
    lanes_call_resident(simulation->lanes, process->id);
    return true;
}

bool residents_admit(struct run *run, const struct process *process)
{
    struct resident *resident = resident_of(run, process);
    if (!resident || resident->is_barred || resident->credits < ADMISSION_CREDITS)
        return false;
    resident->credits = MIN(resident->credits - ADMISSION_CREDITS, 4 * ADMISSION_CREDITS);
    output_disown(run->output, process, resident->pipes);
    lanes_call_resident(run->simulation->lanes, process->id);
    return true;
}

bool residents_evict(struct run *run, const struct process *process, int status)
{
    if (!WIFSIGNALED(status) || !lanes_is_resident(run->simulation->lanes, process->id))
        return false;
    resident_of(run, process)->is_barred = true;
    troupe_spoil(run->troupe);
    return true;
}
