#include "tools/cli/call_counts.h"

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    const struct site *site =
        entry->flags & ENTRY_OPENS_CALL ? process_site(process, entry->site) : NULL;
    if (!site || !*site->call)
        return;
    GHashTable *counts = CONTAINER_OF(observer, struct call_counts, observer)->counts;
    uint64_t *count = g_hash_table_lookup(counts, site->call);
    if (!count)
        g_hash_table_insert(counts, (void *)site->call, count = g_new0(uint64_t, 1));
    ++*count;
}

void call_counts_attach(struct call_counts *call_counts, struct world_setup *setup)
{
    *call_counts = (struct call_counts){{.committed = committed},
                                        g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    world_setup_add_observer(setup, &call_counts->observer);
}

void call_counts_report(struct call_counts *call_counts, struct report *report)
{
    g_autoptr(GHashTable) counts = g_steal_pointer(&call_counts->counts);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(counts), (GCompareFunc)g_strcmp0);
    json_t *calls = json_object();
    for (GList *name = names; name; name = name->next) {
        const uint64_t *count = g_hash_table_lookup(counts, name->data);
        json_object_set_new(calls, name->data, json_integer((json_int_t)*count));
    }
    json_object_set_new(report->extra, "calls", calls);
}
