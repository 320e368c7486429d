/* performance.c: MPI_T's performance variables, and the sessions that keep tools apart.
 * A level is always on and only read. The others add up what happens while they are started. */
#include "core/rank/file/storage.h"
#include "core/rank/tool/tool.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <utlist.h>

struct performance {
    struct tool_item item;
    int class;
    enum object_kind kind;  /* that a level counts */
    int64_t (*total)(void); /* of the others, since the process began */
};

#define LEVEL(name, kind)                                                                          \
    {                                                                                              \
        {"mpisim_live_" name, "How many " name " the program has not freed", CATEGORY_OBJECTS},    \
            MPI_T_PVAR_CLASS_LEVEL, kind                                                           \
    }

static const struct performance variables[] = {
    LEVEL("communicators", OBJECT_COMM),
    LEVEL("datatypes", OBJECT_DATATYPE),
    LEVEL("requests", OBJECT_REQUEST),
    LEVEL("windows", OBJECT_WIN),
    {{"mpisim_file_bytes_read", "Bytes read from files", CATEGORY_FILES},
     MPI_T_PVAR_CLASS_AGGREGATE,
     .total = storage_bytes_read},
    {{"mpisim_file_bytes_written", "Bytes written to files", CATEGORY_FILES},
     MPI_T_PVAR_CLASS_AGGREGATE,
     .total = storage_bytes_written},
    {{"mpisim_virtual_time", "Nanoseconds on the simulated clock", CATEGORY_TIME},
     MPI_T_PVAR_CLASS_TIMER,
     .total = link_clock},
};
const struct tool_table performance_table = {variables, COUNT_OF(variables), sizeof *variables};

int impl_t_pvar_get_num(int *num_pvar)
{
    return tool_count(&performance_table, num_pvar);
}

int impl_t_pvar_get_index(const char *name, int var_class, int *pvar_index)
{
    int error = tool_index_of(&performance_table, name, pvar_index);
    return error || variables[*pvar_index].class == var_class ? error : MPI_T_ERR_INVALID_NAME;
}

int impl_t_pvar_get_info(int pvar_index, char *name, int *name_len, int *verbosity, int *var_class,
                         MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len,
                         int *bind, int *readonly, int *continuous, int *atomic)
{
    const struct performance *variable;
    int error = tool_item_at(&performance_table, pvar_index, &variable);
    if (error)
        return error;
    bool sums = variable->total != NULL;
    tool_give_text(variable->item.name, name, name_len);
    tool_give_text(variable->item.description, desc, desc_len);
    TOOL_GIVE(verbosity, MPI_T_VERBOSITY_USER_BASIC);
    TOOL_GIVE(var_class, variable->class);
    TOOL_GIVE(datatype, MPI_UNSIGNED_LONG_LONG);
    TOOL_GIVE(enumtype, MPI_T_ENUM_NULL);
    TOOL_GIVE(bind, MPI_T_BIND_NO_OBJECT);
    TOOL_GIVE(readonly, !sums);
    TOOL_GIVE(continuous, !sums);
    TOOL_GIVE(atomic, sums);
    return MPI_SUCCESS;
}

int impl_t_pvar_session_create(MPI_T_pvar_session *session)
{
    int error = tool_check_open();
    if (error || !session)
        return error ? error : MPI_T_ERR_INVALID;
    tool_handle_new(HANDLE_SESSION, session);
    return MPI_SUCCESS;
}

static void leave_session(struct tool_handle *member)
{
    DL_DELETE(member->session->members, member);
    tool_handle_free(member);
}

int impl_t_pvar_session_free(MPI_T_pvar_session *session)
{
    struct tool_handle *found, *member, *next;
    int error = tool_handle_find(session ? *session : NULL, HANDLE_SESSION, &found);
    if (error || !session)
        return error;
    DL_FOREACH_SAFE (found->members, member, next)
        leave_session(member);
    tool_handle_free(found);
    *session = MPI_T_PVAR_SESSION_NULL;
    return MPI_SUCCESS;
}

int impl_t_pvar_handle_alloc(MPI_T_pvar_session session, int pvar_index, void *obj_handle,
                             MPI_T_pvar_handle *handle, int *count)
{
    struct tool_handle *owner;
    const struct performance *variable;
    int error;
    if ((error = tool_handle_find(session, HANDLE_SESSION, &owner)) ||
        (error = tool_item_at(&performance_table, pvar_index, &variable)))
        return error;
    if (!handle || !count)
        return MPI_T_ERR_INVALID;
    struct tool_handle *member = tool_handle_new(HANDLE_PERFORMANCE, handle);
    member->variable = variable;
    member->session = owner;
    DL_APPEND(owner->members, member);
    *count = 1;
    return MPI_SUCCESS;
}

static int find_member(MPI_T_pvar_session session, MPI_T_pvar_handle handle,
                       struct tool_handle **member)
{
    struct tool_handle *owner;
    int error;
    if ((error = tool_handle_find(session, HANDLE_SESSION, &owner)) ||
        (error = tool_handle_find(handle, HANDLE_PERFORMANCE, member)))
        return error;
    return (*member)->session == owner ? MPI_SUCCESS : MPI_T_ERR_INVALID_HANDLE;
}

int impl_t_pvar_handle_free(MPI_T_pvar_session session, MPI_T_pvar_handle *handle)
{
    struct tool_handle *member;
    int error = find_member(session, handle ? *handle : NULL, &member);
    if (error || !handle)
        return error;
    leave_session(member);
    *handle = MPI_T_PVAR_HANDLE_NULL;
    return MPI_SUCCESS;
}

static int64_t value_of(const struct tool_handle *member)
{
    const struct performance *variable = member->variable;
    if (!variable->total)
        return object_count(variable->kind);
    return member->sum + (member->running ? variable->total() - member->started_at : 0);
}

/* False for a level. */
static bool set_state(struct tool_handle *member, int64_t value, bool running)
{
    const struct performance *variable = member->variable;
    if (!variable->total)
        return false;
    member->sum = value;
    member->running = running;
    member->started_at = variable->total();
    return true;
}

static bool start(struct tool_handle *member)
{
    return set_state(member, value_of(member), true);
}

static bool stop(struct tool_handle *member)
{
    return set_state(member, value_of(member), false);
}

static bool reset(struct tool_handle *member)
{
    return set_state(member, 0, member->running);
}

/* MPI_T_PVAR_ALL_HANDLES passes over the variables that would refuse. */
static int apply(MPI_T_pvar_session session, MPI_T_pvar_handle handle,
                 bool (*action)(struct tool_handle *), int refusal)
{
    struct tool_handle *owner, *member;
    if (handle != MPI_T_PVAR_ALL_HANDLES) {
        int error = find_member(session, handle, &member);
        return error || action(member) ? error : refusal;
    }
    int error = tool_handle_find(session, HANDLE_SESSION, &owner);
    if (error)
        return error;
    DL_FOREACH (owner->members, member)
        action(member);
    return MPI_SUCCESS;
}

int impl_t_pvar_start(MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    return apply(session, handle, start, MPI_T_ERR_PVAR_NO_STARTSTOP);
}

int impl_t_pvar_stop(MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    return apply(session, handle, stop, MPI_T_ERR_PVAR_NO_STARTSTOP);
}

int impl_t_pvar_reset(MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    return apply(session, handle, reset, MPI_T_ERR_PVAR_NO_WRITE);
}

int impl_t_pvar_read(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf)
{
    struct tool_handle *member;
    int error = find_member(session, handle, &member);
    if (error || !buf)
        return error ? error : MPI_T_ERR_INVALID;
    *(unsigned long long *)buf = (unsigned long long)value_of(member);
    return MPI_SUCCESS;
}

int impl_t_pvar_readreset(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf)
{
    int error = impl_t_pvar_read(session, handle, buf);
    return error ? error : impl_t_pvar_reset(session, handle);
}

int impl_t_pvar_write(MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buf)
{
    struct tool_handle *member;
    int error = find_member(session, handle, &member);
    if (error || !buf)
        return error ? error : MPI_T_ERR_INVALID;
    int64_t value = (int64_t) * (const unsigned long long *)buf;
    return set_state(member, value, member->running) ? MPI_SUCCESS : MPI_T_ERR_PVAR_NO_WRITE;
}
