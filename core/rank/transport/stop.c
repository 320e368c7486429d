/* stop.c: the ways in which a process ends its part in the run. */
#include "core/rank/call/call.h"
#include "core/rank/call/valgrind.h"
#include "core/rank/transport/state.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void link_stop_for_memory(void)
{
    call_unsupported(heap_complaint(&link_state.heap));
}

/* The log itself may be unusable, so the simulator is told by a count that cannot be. */
void link_stop_for_damage(void)
{
    atomic_store(&link_state.lane->written, link_state.written + (UINT32_C(1) << 31));
    channel_ring(link_state.channel);
    _exit(1);
}

/* Valgrind's search for leaks reads every mapping, which would give the channel all its pages.
 * The priority puts this after the other destructors. */
__attribute__((destructor(101))) static void hide_channel(void)
{
    if (link_state.channel && under_valgrind())
        mprotect(link_state.channel, link_state.channel_bytes, PROT_NONE);
}

void link_end(struct entry *entry)
{
    link_write(entry);
    hide_channel();
    _exit(1);
}

void link_stop(enum stop_cause cause, int code, uint64_t context)
{
    struct entry entry = link_entry(ENTRY_STOP);
    entry.stop.cause = cause;
    entry.stop.code = code;
    entry.stop.context = context;
    fflush(NULL);
    link_end(&entry);
}
