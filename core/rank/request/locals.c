#include "core/rank/request/locals.h"

#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/transport/link.h"

#include <stdlib.h>

/* No search could try the orders of so many, and each costs two entries. */
enum { PROXY_LIMIT = 32 };

static const struct request_class proxy_class = {.size = sizeof(struct request)};

static struct request *proxy_for(const struct request *request)
{
    struct request *proxy = request_new(&proxy_class, NULL);
    request_submit(proxy, &(struct entry){.type = ENTRY_LOCAL, .site = request->started_at});
    return proxy;
}

/* The same list with proxies for the complete requests, and NULL for those past the limit. */
static struct request **with_proxies(struct request *const *requests, int count)
{
    struct request **list = memory_new((size_t)count, sizeof(void *));
    int proxies = 0;
    for (int i = 0; i < count; i++) {
        if (!requests[i] || request_is_pending(requests[i]))
            list[i] = requests[i];
        else if (proxies++ < PROXY_LIMIT)
            list[i] = proxy_for(requests[i]);
    }
    /* Every search steers the order of starts. A plain run has no choice to miss. */
    if (proxies > PROXY_LIMIT && link_settings()->starts_steered)
        call_gap("of the requests that were complete at once, only the first %d could be chosen",
                 PROXY_LIMIT);
    return list;
}

static void drop_proxies(struct request **list, int count)
{
    for (int i = 0; i < count; i++) {
        if (list[i] && list[i]->class == &proxy_class) {
            request_abandon(list[i]);
            object_release(&list[i]->object);
        }
    }
    free((void *)list);
}

int locals_choose_any(struct request *const *requests, int count)
{
    struct request **list = with_proxies(requests, count);
    int index;
    while ((index = requests_first_complete(list, count)) == MPI_UNDEFINED)
        requests_ask(list, count, WAIT_ANY, false);
    drop_proxies(list, count);
    return index;
}

bool *locals_hold_back(struct request *const *requests, int count, bool may_hold_all)
{
    struct request **list = with_proxies(requests, count);
    requests_ask(list, count, WAIT_SOME, may_hold_all);
    bool *held_back = memory_new((size_t)count, sizeof *held_back);
    for (int i = 0; i < count; i++)
        held_back[i] = list[i] && request_is_pending(list[i]);
    drop_proxies(list, count);
    return held_back;
}
