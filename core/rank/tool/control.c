/* control.c: MPI_T's control variables. */
#include "core/rank/file/storage.h"
#include "core/rank/tool/tool.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <limits.h>

/* Each is an int. */
struct control {
    struct tool_item item;
    int (*read)(void);
    bool (*write)(int value); /* NULL if it is fixed; false for a value that it cannot take */
};

static int eager_bytes(void)
{
    return (int)smaller(link_settings()->eager_bytes, INT_MAX);
}

static int self_eager_bytes(void)
{
    return (int)smaller(link_settings()->self_eager_bytes, INT_MAX);
}

static int tag_ub(void)
{
    return link_settings()->tag_ub;
}

static int collectives_synchronise(void)
{
    return link_settings()->collectives_synchronise;
}

static const struct control controls[] = {
    {{"mpisim_eager_bytes", "The largest standard send that is buffered, or -1 for none",
      CATEGORY_MODEL},
     eager_bytes},
    {{"mpisim_self_eager_bytes", "The same, for a send to oneself", CATEGORY_MODEL},
     self_eager_bytes},
    {{"mpisim_tag_ub", "The largest tag", CATEGORY_MODEL}, tag_ub},
    {{"mpisim_collectives_synchronise", "1 if every collective waits for all ranks",
      CATEGORY_MODEL},
     collectives_synchronise},
    {{"mpisim_file_buffer_bytes", "The most that is read or written at once to reach small pieces",
      CATEGORY_FILES},
     storage_buffer_bytes,
     storage_set_buffer_bytes},
};
const struct tool_table control_table = {controls, COUNT_OF(controls), sizeof *controls};

int impl_t_cvar_get_num(int *num_cvar)
{
    return tool_count(&control_table, num_cvar);
}

int impl_t_cvar_get_index(const char *name, int *cvar_index)
{
    return tool_index_of(&control_table, name, cvar_index);
}

int impl_t_cvar_get_info(int cvar_index, char *name, int *name_len, int *verbosity,
                         MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len,
                         int *bind, int *scope)
{
    const struct control *control;
    int error = tool_item_at(&control_table, cvar_index, &control);
    if (error)
        return error;
    tool_give_text(control->item.name, name, name_len);
    tool_give_text(control->item.description, desc, desc_len);
    TOOL_GIVE(verbosity, MPI_T_VERBOSITY_USER_BASIC);
    TOOL_GIVE(datatype, MPI_INT);
    TOOL_GIVE(enumtype, MPI_T_ENUM_NULL);
    TOOL_GIVE(bind, MPI_T_BIND_NO_OBJECT);
    TOOL_GIVE(scope, control->write ? MPI_T_SCOPE_LOCAL : MPI_T_SCOPE_CONSTANT);
    return MPI_SUCCESS;
}

int impl_t_cvar_handle_alloc(int cvar_index, void *obj_handle, MPI_T_cvar_handle *handle,
                             int *count)
{
    const struct control *control;
    int error = tool_item_at(&control_table, cvar_index, &control);
    if (error || !handle || !count)
        return error ? error : MPI_T_ERR_INVALID;
    tool_handle_new(HANDLE_CONTROL, handle)->variable = control;
    *count = 1;
    return MPI_SUCCESS;
}

int impl_t_cvar_handle_free(MPI_T_cvar_handle *handle)
{
    struct tool_handle *found;
    int error = tool_handle_find(handle ? *handle : NULL, HANDLE_CONTROL, &found);
    if (error || !handle)
        return error;
    tool_handle_free(found);
    *handle = MPI_T_CVAR_HANDLE_NULL;
    return MPI_SUCCESS;
}

int impl_t_cvar_read(MPI_T_cvar_handle handle, void *buf)
{
    struct tool_handle *found;
    int error = tool_handle_find(handle, HANDLE_CONTROL, &found);
    if (error || !buf)
        return error ? error : MPI_T_ERR_INVALID;
    const struct control *control = found->variable;
    link_open();
    *(int *)buf = control->read();
    return MPI_SUCCESS;
}

int impl_t_cvar_write(MPI_T_cvar_handle handle, const void *buf)
{
    struct tool_handle *found;
    int error = tool_handle_find(handle, HANDLE_CONTROL, &found);
    if (error || !buf)
        return error ? error : MPI_T_ERR_INVALID;
    const struct control *control = found->variable;
    if (!control->write)
        return MPI_T_ERR_CVAR_SET_NEVER;
    return control->write(*(const int *)buf) ? MPI_SUCCESS : MPI_T_ERR_INVALID;
}
