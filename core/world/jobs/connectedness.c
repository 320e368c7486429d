#include "core/world/jobs/connectedness.h"

#include "core/world/jobs/finalize.h"

void connectedness_link(struct world *world, struct communicator *communicator)
{
    if (world->jobs->len == 1)
        return;
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (int member = 0; member < communicator->size; member++) {
        struct job *job = world_process(world, communicator->processes[member])->job;
        if (!g_ptr_array_find(jobs, job, NULL))
            g_ptr_array_add(jobs, job);
    }
    if (jobs->len == 1)
        return;
    for (guint i = 0; i < jobs->len; i++)
        g_queue_push_tail(&((struct job *)jobs->pdata[i])->links, communicator);
    communicator->linked_jobs = g_steal_pointer(&jobs);
    WORLD_NOTIFY(world, link_changed, communicator);
}

void connectedness_unlink(struct world *world, struct communicator *communicator)
{
    g_autoptr(GPtrArray) jobs = g_steal_pointer(&communicator->linked_jobs);
    if (!jobs)
        return;
    for (guint i = 0; i < jobs->len; i++) {
        GQueue *links = &((struct job *)jobs->pdata[i])->links;
        GList *link = links->tail;
        while (link->data != communicator)
            link = link->prev;
        g_queue_delete_link(links, link);
    }
    WORLD_NOTIFY(world, link_changed, communicator);
    for (guint i = 0; i < jobs->len; i++)
        finalize_if_ready(world, jobs->pdata[i]);
}

GPtrArray *connectedness_jobs(struct job *job, bool (*accepts)(const struct job *job))
{
    if (accepts && !accepts(job))
        return NULL;
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(jobs, job);
    g_hash_table_add(seen, job);
    for (guint next = 0; next < jobs->len; next++) {
        for (GList *link = ((struct job *)jobs->pdata[next])->links.head; link; link = link->next) {
            const GPtrArray *linked = ((struct communicator *)link->data)->linked_jobs;
            for (guint i = 0; i < linked->len; i++) {
                if (accepts && !accepts(linked->pdata[i]))
                    return NULL;
                if (g_hash_table_add(seen, linked->pdata[i]))
                    g_ptr_array_add(jobs, linked->pdata[i]);
            }
        }
    }
    return g_steal_pointer(&jobs);
}

void connectedness_explain(struct world *world, const GPtrArray *jobs)
{
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(struct location));
    for (guint i = 0; i < jobs->len; i++) {
        const struct job *job = jobs->pdata[i];
        for (GList *link = job->links.head; link; link = link->next) {
            const struct communicator *communicator = link->data;
            if (communicator->maker->job != job)
                continue;
            struct location location =
                labelled(process_location(communicator->maker, communicator->made_at),
                         communicator->freed ? LABEL(RULE_STILL_CONNECTED, freed)
                                             : LABEL(RULE_STILL_CONNECTED, live));
            g_array_append_val(locations, location);
        }
    }
    if (locations->len > 0)
        world_report(world, FINDING(RULE_STILL_CONNECTED, (void *)locations->data, locations->len,
                                    .jobs = DECIMAL(jobs->len)));
}
