/* events.c: MPI_T's events, their sources, and enumerations. The standard lets a library offer
 * none of them, and mpisim offers none: the counts are 0, so every index and handle is invalid. */
#include "core/rank/tool/tool.h"
#include "impl.h"

static const struct tool_table nothing;

int impl_t_refuse(int error)
{
    int closed = tool_check_open();
    return closed ? closed : error;
}

int impl_t_event_get_index(const char *name, int *event_index)
{
    return tool_index_of(&nothing, name, event_index);
}

int impl_t_event_get_num(int *num_events)
{
    return tool_count(&nothing, num_events);
}

int impl_t_source_get_num(int *num_sources)
{
    return tool_count(&nothing, num_sources);
}
