#include "core/world/engine/naming.h"

struct ordinal_counter {
    const char *site_call; /* as the site has it */
    int what;
    struct ordinal next;
};

static const char *name_of(const char *call, int what)
{
    if (!call || !*call)
        call = "MPI";
    if (what != NAMING_WITH_LOCALS)
        return call;
    g_autofree char *name = g_strconcat(call, "+local", NULL);
    return g_intern_string(name);
}

/* A thread uses few calls, and mostly the ones that it began to use last. */
static struct ordinal *counter_for(struct thread *thread, const struct site *site, int what)
{
    const char *call = site ? site->call : NULL;
    for (uint32_t i = thread->counter_count; i-- > 0;)
        if (thread->counters[i].site_call == call && thread->counters[i].what == what)
            return &thread->counters[i].next;

    thread->counters = g_renew(struct ordinal_counter, thread->counters, thread->counter_count + 1);
    struct ordinal_counter *added = &thread->counters[thread->counter_count++];
    *added = (struct ordinal_counter){call, what, {name_of(call, what), 1, 1}};
    return &added->next;
}

struct ordinal naming_next(struct thread *thread, const struct site *site, int what, bool poll)
{
    struct ordinal *next = counter_for(thread, site, what);
    struct ordinal name = *next;
    *next = (struct ordinal){name.call, name.nth + !poll, poll ? name.attempt + 1 : 1};
    return name;
}

void naming_succeed(struct thread *thread, const struct site *site, int what)
{
    struct ordinal *next = counter_for(thread, site, what);
    *next = (struct ordinal){next->call, next->nth + 1, 1};
}

void naming_skip(struct thread *thread, const struct site *site, int what, uint32_t attempts)
{
    counter_for(thread, site, what)->attempt += attempts;
}
