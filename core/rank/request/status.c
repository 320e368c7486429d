/* status.c: reading and writing the fields of a status, which counts in packed bytes. */
#include "core/rank/request/status.h"

#include "core/rank/datatype/typemap.h"
#include "impl.h"

int impl_get_count(const MPI_Status *status, struct datatype *datatype, MPI_Count *count)
{
    int64_t bytes = status_bytes(status), size = datatype->size;
    if (size == 0)
        *count = bytes == 0 ? 0 : MPI_UNDEFINED;
    else
        *count = bytes % size == 0 ? bytes / size : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int impl_get_elements(const MPI_Status *status, struct datatype *datatype, MPI_Count *count)
{
    bool cut;
    int64_t elements = typemap_prefix(datatype, status_bytes(status), &cut).length;
    *count = cut ? MPI_UNDEFINED : elements;
    return MPI_SUCCESS;
}

int impl_status_set_elements(MPI_Status *status, struct datatype *datatype, MPI_Count count)
{
    int64_t bytes;
    if (!typemap_bytes_of(datatype, count, &bytes))
        return call_fault(RULE_DATATYPE_TOO_LARGE);
    status_set_bytes(status, bytes);
    return MPI_SUCCESS;
}

int impl_status_set_cancelled(MPI_Status *status, int flag)
{
    status->MPI_internal[STATUS_CANCELLED] = flag != 0;
    return MPI_SUCCESS;
}

int impl_test_cancelled(const MPI_Status *status, int *flag)
{
    *flag = status->MPI_internal[STATUS_CANCELLED] != 0;
    return MPI_SUCCESS;
}

int impl_status_get_source(const MPI_Status *status, int *source)
{
    *source = status->MPI_SOURCE;
    return MPI_SUCCESS;
}

int impl_status_set_source(MPI_Status *status, int source)
{
    status->MPI_SOURCE = source;
    return MPI_SUCCESS;
}

int impl_status_get_tag(const MPI_Status *status, int *tag)
{
    *tag = status->MPI_TAG;
    return MPI_SUCCESS;
}

int impl_status_set_tag(MPI_Status *status, int tag)
{
    status->MPI_TAG = tag;
    return MPI_SUCCESS;
}

int impl_status_get_error(const MPI_Status *status, int *error)
{
    *error = status->MPI_ERROR;
    return MPI_SUCCESS;
}

int impl_status_set_error(MPI_Status *status, int error)
{
    status->MPI_ERROR = error;
    return MPI_SUCCESS;
}
