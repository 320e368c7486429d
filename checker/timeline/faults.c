/* The findings of a run pass through its timeline. Each gets a moment, and learns which call it
 * is about if that is the one that its rank is in. */
#include "checker/timeline/bars.h"
#include "checker/timeline/excerpt.h"

static const struct process *process_at(const struct world *world, const struct location *location)
{
    const struct job *job = world->jobs->pdata[location->job];
    return world_process(world, job->first_process + location->rank);
}

/* A related location may mean an earlier call on the same line, unless the rank is stuck there.
 * Returns the thread that is in the call, or NULL. */
static const struct thread *identify(struct timeline *timeline, struct location *location,
                                     bool is_main)
{
    const struct process *process = process_at(timeline->observer.world, location);
    const struct thread *found = NULL;
    call_id found_call = 0;
    for (int i = 0; i < (int)process->threads->len; i++) {
        const struct thread *thread = process_thread(process, i);
        call_id call = bars_call_at(timeline, thread, location->site);
        bool fits = location->call ? call == location->call : is_main || thread->wait.active;
        if (!call || !fits)
            continue;
        if (found)
            return NULL;
        found = thread;
        found_call = call;
    }
    if (found) {
        location->call = found_call;
        bars_require(timeline, found, location->site);
    }
    return found;
}

static void show(struct timeline *timeline, enum rule_id rule, const struct location *location,
                 const struct thread *thread)
{
    if (!g_hash_table_add(timeline->seen_faults,
                          g_strdup_printf("%d %p", rule, (const void *)location->site)))
        return;
    if (!thread)
        thread = process_thread(process_at(timeline->observer.world, location), 0);
    struct moment moment = timeline_draft(timeline, MOMENT_FINDING, thread, location->site);
    moment.tag = rule;
    timeline_append(timeline, &moment);
    excerpt_keep(timeline->excerpt, true);
}

static void add(struct finding_sink *sink, const struct finding *finding)
{
    struct timeline *timeline = CONTAINER_OF(sink, struct timeline, sink);
    g_autofree struct location *locations =
        g_memdup2(finding->locations, finding->location_count * sizeof *locations);
    for (int i = 0; i < finding->location_count; i++) {
        const struct thread *thread = identify(timeline, &locations[i], i == 0);
        if (i == 0)
            show(timeline, finding->rule, locations, thread);
    }
    timeline->worst = MIN(timeline->worst, rules[finding->rule].severity);
    timeline->has_deadlock |= g_str_equal(rules[finding->rule].class, "deadlock");
    struct finding identified = *finding;
    identified.locations = locations;
    timeline->findings->add(timeline->findings, &identified);
}

static void add_site(struct finding_sink *sink, const struct site *site)
{
    struct finding_sink *findings = CONTAINER_OF(sink, struct timeline, sink)->findings;
    if (findings->add_site)
        findings->add_site(findings, site);
}

void timeline_watch_findings(struct timeline *timeline, struct world_setup *setup)
{
    timeline->sink = (struct finding_sink){add, add_site};
    timeline->findings = setup->findings;
    setup->findings = &timeline->sink;
}
