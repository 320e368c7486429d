/* environment.c: what a process can ask about the library and its host (MPI 5.0, 9.1 and 20). */
#include "core/rank/attribute/text.h"
#include "core/rank/comm/construct.h"
#include "core/rank/transport/link.h"
#include "impl.h"

int impl_get_version(int *version, int *subversion)
{
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int impl_get_library_version(char *version, int *resultlen)
{
    *resultlen = text_give(version, MPI_MAX_LIBRARY_VERSION_STRING, "mpisim " MPISIM_VERSION);
    return MPI_SUCCESS;
}

int impl_get_processor_name(char *name, int *resultlen)
{
    *resultlen = text_give(name, MPI_MAX_PROCESSOR_NAME, link_identity()->host_name);
    return MPI_SUCCESS;
}

int impl_get_hw_resource_info(MPI_Info *hw_info)
{
    struct info *info = info_new();
    info_put(info, HOST_RESOURCE, "true");
    *hw_info = object_publish(&info->object);
    return MPI_SUCCESS;
}

int impl_abi_get_version(int *abi_major, int *abi_minor)
{
    *abi_major = MPI_ABI_VERSION;
    *abi_minor = MPI_ABI_SUBVERSION;
    return MPI_SUCCESS;
}

int impl_abi_get_info(MPI_Info *info)
{
    struct info *sizes = info_new();
    info_put(sizes, "mpi_aint_size", DECIMAL(sizeof(MPI_Aint)));
    info_put(sizes, "mpi_count_size", DECIMAL(sizeof(MPI_Count)));
    info_put(sizes, "mpi_offset_size", DECIMAL(sizeof(MPI_Offset)));
    *info = object_publish(&sizes->object);
    return MPI_SUCCESS;
}
