#include "core/world/stalls/piles.h"

#include "core/world/engine/operation.h"

enum {
    GROWING_STEPS = 8, /* a pile that grew in this many steps is no single batch */
    LARGE_PILE = 1024, /* nor is one this large, if nothing waits for it */
    MANY_COMMUNICATORS = 16,
    COMMUNICATOR_LIMIT = 1 << 18, /* from one line of one process */
    OPERATION_LIMIT = 1 << 21,
};

/* The unfinished requests of one process from one site. A step ends whenever that process does
 * something that is not in any pile. */
struct pile {
    int64_t count;
    int steps, last_step;
};

struct process_piles {
    struct pile *by_site;
    uint32_t last_count;
    int step;
};

static bool is_at_risk(const struct process *process)
{
    bool ended_in_order = process->state == PROCESS_EXITED && !process->initialized;
    return !process->finalize && !process->finalized && !ended_in_order;
}

static void report(struct world *world, const struct process *process, struct pile_rules rule,
                   site_id site, int64_t count)
{
    struct location location = process_location(process, process_site(process, site));
    struct finding *finding = FINDING(rule, &location, 1);
    finding->count = count;
    world_report(world, finding);
}

static void tally_add(struct process_piles *tally, const struct operation *operation)
{
    const struct process *process = operation->thread->process;
    if (!operation->slot || !operation->site || operation->blocking || operation->waiter ||
        operation->abandoned || !is_at_risk(process))
        return;
    /* Such a send only waits for its space in the attached buffer to be reclaimed. */
    if (operation->mode == SEND_BUFFERED && operation->done)
        return;
    if (!tally->by_site)
        tally->by_site = g_new0(struct pile, process->sites->len);
    tally->step += operation->count != tally->last_count + 1;
    tally->last_count = operation->count;
    struct pile *pile = &tally->by_site[operation->site_id];
    pile->count++;
    pile->steps += pile->last_step != tally->step;
    pile->last_step = tally->step;
}

/* Returns how many requests lie in piles that have grown step by step. */
static int64_t survey_requests(struct world *world, bool reports)
{
    g_autofree struct process_piles *tallies = g_new0(struct process_piles, world->processes->len);
    for (const struct operation *each = world->operations; each; each = each->next)
        tally_add(&tallies[each->thread->process->id], each);

    int64_t total = 0;
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        g_autofree struct pile *piles = tallies[id].by_site;
        for (site_id site = 0; piles && site < process->sites->len; site++) {
            bool growing = piles[site].steps >= GROWING_STEPS;
            total += growing ? piles[site].count : 0;
            if (reports && (growing || piles[site].count >= LARGE_PILE))
                report(world, process, RULE_REQUESTS_PILING_UP, site, piles[site].count);
        }
    }
    return total;
}

static void report_all(struct world *world)
{
    survey_requests(world, true);
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        const GArray *counts = process->communicator_counts;
        for (site_id site = 0; is_at_risk(process) && site < counts->len; site++)
            if (g_array_index(counts, int, site) >= MANY_COMMUNICATORS)
                report(world, process, RULE_COMMUNICATORS_PILING_UP, site,
                       g_array_index(counts, int, site));
    }
}

void piles_count_operation(struct world *world)
{
    if (++world->operations_allocated % OPERATION_LIMIT != 0 ||
        survey_requests(world, false) <= OPERATION_LIMIT / 2)
        return;
    report_all(world);
    world_stop(world, WORLD_GAVE_UP, "over %d requests are pending, and still more are started",
               OPERATION_LIMIT / 2);
}

void piles_count_communicators(struct world *world, struct process *process, site_id site,
                               int change)
{
    if (!process_site(process, site))
        return;
    GArray *counts = process->communicator_counts;
    if (site >= counts->len)
        g_array_set_size(counts, site + 1);
    g_array_index(counts, int, site) += change;
    if (g_array_index(counts, int, site) <= COMMUNICATOR_LIMIT)
        return;
    report_all(world);
    world_stop(world, WORLD_GAVE_UP, "rank %d holds over %d communicators, and makes still more",
               process->rank, COMMUNICATOR_LIMIT);
}

/* A run that was cut off might yet have completed them all. */
void piles_report(struct world *world)
{
    if (world->end == WORLD_STOPPED || world->end == WORLD_DEADLOCKED || world->end == WORLD_FAILED)
        report_all(world);
}
