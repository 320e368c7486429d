#include "core/rank/rma/allocation.h"

#include "core/rank/buffers/allocator.h"
#include "core/rank/buffers/guard.h"
#include "core/rank/call/memory.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <stdalign.h>
#include <uthash.h>

/* An address that MPI has given to the program. It is kept after the memory is gone. */
struct allocation {
    const void *base;
    MPI_Aint bytes;
    const char *maker;
    site_id made_at;
    enum { ALLOCATION_GONE, ALLOCATION_OF_WINDOW, ALLOCATION_OF_PROGRAM } state;
    UT_hash_handle hh;
};

static struct allocation *allocations;

int allocation_check_size(MPI_Aint size)
{
    return size < 0 ? call_fault(RULE_INVALID_MEMORY_SIZE, .size = DECIMAL(size)) : MPI_SUCCESS;
}

int allocation_report_failure(MPI_Aint size)
{
    return errhandler_report_failure(FAULT(RULE_MEMORY_EXHAUSTED, AT(), .size = DECIMAL(size)),
                                     "the system refused that much memory");
}

void *allocation_new(MPI_Aint size, const struct info *info)
{
    const char *hint = info_value(info, "mpi_minimum_memory_alignment");
    size_t alignment = hint ? strtoull(hint, NULL, 10) : 0;
    size_t bytes = larger(size, 1);
    if (alignment <= alignof(max_align_t) || (alignment & (alignment - 1)) != 0)
        return calloc(bytes, 1);
    void *base;
    return posix_memalign(&base, alignment, bytes) == 0 ? memset(base, 0, bytes) : NULL;
}

static struct allocation *find(const void *base)
{
    struct allocation *allocation;
    HASH_FIND_PTR(allocations, &base, allocation);
    return allocation;
}

static bool veto_release(const void *block, bool is_live, const char *function, const void *caller)
{
    if (call_current() || !link_is_open())
        return false;
    struct call call;
    call_begin_aside(&call, caller);
    const struct allocation *allocation = find(block);
    bool is_given = allocation && (allocation->state != ALLOCATION_GONE || !is_live);
    if (is_given)
        call_fault_with(RULE_MPI_MEMORY_FREED, .made = allocation->made_at, .function = function,
                        .maker = allocation->maker);
    call_end(&call, MPI_SUCCESS);
    return is_given;
}

void allocation_give(const void *base)
{
    struct allocation *allocation = find(base);
    if (!allocation) {
        allocation = memory_new(1, sizeof *allocation);
        allocation->base = base;
        HASH_ADD_PTR(allocations, base, allocation);
    }
    allocation->maker = call_current()->info->name;
    allocation->made_at = call_site();
    allocation->state = ALLOCATION_OF_WINDOW;
    allocator_reserve(base, veto_release);
}

void allocation_free(void *base, MPI_Aint size)
{
    const struct call *call = call_current();
    struct range range = {(intptr_t)base, (intptr_t)base + size};
    guard_check_release(range, call->info->name);
    allocator_note_release((struct release){range, call->info->name, call->caller});
    struct allocation *allocation = find(base);
    if (allocation)
        allocation->state = ALLOCATION_GONE;
    free(base);
}

int impl_alloc_mem(MPI_Aint size, struct info *info, void *baseptr)
{
    int error = allocation_check_size(size);
    if (error)
        return error;
    *(void **)baseptr = allocation_new(size, info);
    if (!*(void **)baseptr)
        return allocation_report_failure(size);
    allocation_give(*(void **)baseptr);
    struct allocation *allocation = find(*(void **)baseptr);
    allocation->bytes = size;
    allocation->state = ALLOCATION_OF_PROGRAM;
    return MPI_SUCCESS;
}

int impl_free_mem(void *base)
{
    const struct allocation *allocation = find(base);
    if (!allocation || allocation->state != ALLOCATION_OF_PROGRAM)
        return base ? call_fault(RULE_MEMORY_NOT_ALLOCATED) : MPI_SUCCESS;
    allocation_free(base, allocation->bytes);
    return MPI_SUCCESS;
}
