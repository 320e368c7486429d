#include "core/world/engine/process_events.h"

bool process_events_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    switch (entry->process.event) {
    case PROCESS_STARTS_CHILD:
        break; /* the runtime keeps pace with it */
    case PROCESS_SHARES_MEMORY:
        thread->process->shares_memory = thread->process->keeps_state = true;
        break;
    default:
        return false;
    }
    return entry->slot == 0;
}
