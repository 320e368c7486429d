#include "core/rank/rma/allocation.h"

#include "core/rank/buffers/guard.h"
#include "core/rank/call/memory.h"
#include "core/rank/errors/errhandler.h"
#include "impl.h"

#include <stdalign.h>
#include <uthash.h>

/* A block from MPI_Alloc_mem. */
struct allocation {
    void *base;
    MPI_Aint bytes;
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

void allocation_free(void *base, MPI_Aint size)
{
    guard_check_release((struct range){(intptr_t)base, (intptr_t)base + size},
                        call_current()->info->name);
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
    struct allocation *allocation = memory_new(1, sizeof *allocation);
    allocation->base = *(void **)baseptr;
    allocation->bytes = size;
    HASH_ADD_PTR(allocations, base, allocation);
    return MPI_SUCCESS;
}

int impl_free_mem(void *base)
{
    struct allocation *allocation;
    HASH_FIND_PTR(allocations, &base, allocation);
    if (!allocation)
        return base ? call_fault(RULE_MEMORY_NOT_ALLOCATED) : MPI_SUCCESS;
    HASH_DEL(allocations, allocation);
    allocation_free(base, allocation->bytes);
    free(allocation);
    return MPI_SUCCESS;
}
