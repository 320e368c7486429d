/* events.c: MPI_T's events, their sources, and enumerations. The standard lets a library offer
 * none of them, and mpisim offers none: the counts are 0, so every index and handle is invalid. */
#include "core/rank/tool/tool.h"
#include "impl.h"

static const struct tool_table nothing;

static int refuse(int error)
{
    int closed = tool_check_open();
    return closed ? closed : error;
}

int impl_t_enum_get_info(MPI_T_enum enumtype, int *num, char *name, int *name_len)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_enum_get_item(MPI_T_enum enumtype, int index, int *value, char *name, int *name_len)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_callback_get_info(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info *info_used)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_callback_set_info(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info info)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_copy(MPI_T_event_instance event_instance, void *buffer)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_get_index(const char *name, int *event_index)
{
    return tool_index_of(&nothing, name, event_index);
}

int impl_t_event_get_info(int event_index, char *name, int *name_len, int *verbosity,
                          MPI_Datatype *array_of_datatypes, MPI_Aint *array_of_displacements,
                          int *num_elements, MPI_T_enum *enumtype, MPI_Info *info, char *desc,
                          int *desc_len, int *bind)
{
    return refuse(MPI_T_ERR_INVALID_INDEX);
}

int impl_t_event_get_num(int *num_events)
{
    return tool_count(&nothing, num_events);
}

int impl_t_event_get_source(MPI_T_event_instance event_instance, int *source_index)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_get_timestamp(MPI_T_event_instance event_instance, MPI_Count *event_timestamp)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_handle_alloc(int event_index, void *obj_handle, MPI_Info info,
                              MPI_T_event_registration *event_registration)
{
    return refuse(MPI_T_ERR_INVALID_INDEX);
}

int impl_t_event_handle_free(MPI_T_event_registration event_registration, void *user_data,
                             MPI_T_event_free_cb_function *free_cb_function)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_handle_get_info(MPI_T_event_registration event_registration, MPI_Info *info_used)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_handle_set_info(MPI_T_event_registration event_registration, MPI_Info info)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_read(MPI_T_event_instance event_instance, int element_index, void *buffer)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_register_callback(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info info, void *user_data,
                                   MPI_T_event_cb_function *event_cb_function)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_event_set_dropped_handler(MPI_T_event_registration event_registration,
                                     MPI_T_event_dropped_cb_function *dropped_cb_function)
{
    return refuse(MPI_T_ERR_INVALID_HANDLE);
}

int impl_t_source_get_info(int source_index, char *name, int *name_len, char *desc, int *desc_len,
                           MPI_T_source_order *ordering, MPI_Count *ticks_per_second,
                           MPI_Count *max_ticks, MPI_Info *info)
{
    return refuse(MPI_T_ERR_INVALID_INDEX);
}

int impl_t_source_get_num(int *num_sources)
{
    return tool_count(&nothing, num_sources);
}

int impl_t_source_get_timestamp(int source_index, MPI_Count *timestamp)
{
    return refuse(MPI_T_ERR_INVALID_INDEX);
}
