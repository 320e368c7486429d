#include "core/rank/languages/binding.h"

#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/comm/comm.h"

struct comm_shape mpisim_comm_shape(MPI_Comm handle)
{
    static const struct call_info info = {"MPI_Comm_size", CALL_ANY_TIME};
    struct call call;
    call_begin(&call, &info, __builtin_return_address(0));
    const struct comm *comm = (const struct comm *)object_find(handle, OBJECT_COMM);
    struct neighbours neighbours = {0};
    if (comm && comm->topology)
        comm_neighbours(comm, &neighbours);
    struct comm_shape shape = {.rank = MPI_UNDEFINED};
    if (comm)
        shape = (struct comm_shape){
            .rank = comm->rank,
            .members = comm->size,
            .peers = comm->peer_count,
            .in = neighbours.in_count,
            .out = neighbours.out_count,
            .dimensions = neighbours.cartesian ? neighbours.in_count / 2 : 0,
        };
    call_end(&call, MPI_SUCCESS);
    return shape;
}

void *mpisim_binding_memory(size_t count, size_t size)
{
    return memory_new(count, size);
}

void mpisim_binding_fault(const void *caller, const char *name, struct binding_rules rule)
{
    struct call_info info = {name, CALL_ANY_TIME};
    struct call call;
    call_begin(&call, &info, caller);
    call_end(&call, call_fault(rule));
}

void mpisim_binding_refuse(const char *what)
{
    struct call call;
    call_begin_quietly(&call);
    call_unsupported(what);
}

void mpisim_binding_check_room(const void *caller, const char *name, const void *address,
                               size_t bytes, const char *argument)
{
    struct call_info info = {name, CALL_ANY_TIME};
    struct call call;
    call_begin(&call, &info, caller);
    call_end(&call, check_room(address, 1, bytes, argument));
}
