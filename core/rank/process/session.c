#include "core/rank/process/session.h"

#include "core/rank/attribute/info.h"
#include "core/rank/attribute/text.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/collective/internal.h"
#include "core/rank/comm/group.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/p2p/send_buffer.h"
#include "core/rank/process/leaks.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <stdlib.h>
#include <strings.h>
#include <utlist.h>

static const struct {
    const char *name;
    int level;
} thread_levels[] = {
    {"MPI_THREAD_SINGLE", MPI_THREAD_SINGLE},
    {"MPI_THREAD_FUNNELED", MPI_THREAD_FUNNELED},
    {"MPI_THREAD_SERIALIZED", MPI_THREAD_SERIALIZED},
    {"MPI_THREAD_MULTIPLE", MPI_THREAD_MULTIPLE},
};

static const struct {
    const char *name;
    struct group *(*members)(struct session *session);
} process_sets[] = {{"mpi://WORLD", group_of_job}, {"mpi://SELF", group_of_self}};

static int open_count;
static struct session *last_ended;

int session_count(void)
{
    return open_count;
}

site_id session_last_end(void)
{
    return last_ended ? last_ended->ended_at : 0;
}

static bool belongs_to_session_or_world(const struct object *object)
{
    switch (object->kind) {
    case OBJECT_GROUP:
        return ((const struct group *)object)->size > 0;
    case OBJECT_REQUEST:
        return ((const struct request *)object)->owner != NULL;
    default:
        return object->kind == OBJECT_COMM || object->kind == OBJECT_WIN;
    }
}

static void note_argument(struct call *call, const struct object *object)
{
    if (!belongs_to_session_or_world(object))
        return;
    struct session *one = call->session, *other = object->session;
    if (call->has_session && one != other)
        call_fault_with(RULE_SESSIONS_MIXED, .begun = (other ? other : one)->object.made_at,
                        .origins = one && other ? "different sessions"
                                                : "a session and of the World Model");
    call->has_session = true;
    call->session = other;
}

void session_check_argument(const struct object *object)
{
    struct call *call = call_current();
    if (!call->has_session && call->error_target)
        note_argument(call, call->error_target);
    note_argument(call, object);
}

void session_enlist(struct comm *comm)
{
    if (!comm->object.session)
        return;
    object_retain(&comm->object);
    DL_APPEND(comm->object.session->comms, comm);
}

void session_discharge(struct comm *comm)
{
    if (!comm->object.session)
        return;
    DL_DELETE(comm->object.session->comms, comm);
    object_release(&comm->object);
}

/* The level of a session that asks for none is the library's choice. */
static int asked_thread_level(const struct info *info, int *level)
{
    const char *name = info_value(info, "thread_level");
    if (!name) {
        bool least = link_settings()->grants_only_asked_thread_level;
        *level = least ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE;
        return MPI_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(thread_levels); i++) {
        *level = thread_levels[i].level;
        if (strcmp(name, thread_levels[i].name) == 0)
            return MPI_SUCCESS;
    }
    return call_fault(RULE_UNKNOWN_CONSTANT, .argument = "thread_level", .value = name);
}

int impl_session_init(struct info *info, struct errhandler *errhandler, MPI_Session *session)
{
    int level = MPI_THREAD_SINGLE;
    int error = errhandler_blame(errhandler, OBJECT_SESSION);
    if (!error)
        error = asked_thread_level(info, &level);
    if (error)
        return error;
    lifecycle_start(level);
    struct session *opened = memory_new(1, sizeof *opened);
    object_init(&opened->object, OBJECT_SESSION, NULL);
    opened->thread_level = level;
    errhandler_attach(&opened->object, errhandler);
    open_count++;
    *session = object_publish(&opened->object);
    struct entry entry = link_entry(ENTRY_SESSION);
    link_write(&entry);
    return MPI_SUCCESS;
}

/* It may wait for the members of all its communicators, all at once (11.3.1). */
static int meet_all_members(struct session *session)
{
    struct comm *comm;
    int count, started = 0, error = MPI_SUCCESS;
    DL_COUNT(session->comms, comm, count);
    MPI_Request *requests = memory_new(count, sizeof(MPI_Request));
    for (comm = session->comms; comm && !error; comm = comm->next) {
        error = collective_meet(comm, MEETING_MAY_WAIT, NULL,
                                (struct form){FORM_NONBLOCKING, &requests[started]});
        started += !error;
    }
    int wait_error = impl_waitall(started, requests, MPI_STATUSES_IGNORE);
    free(requests);
    while (session->comms)
        session_discharge(session->comms);
    return error ? error : wait_error;
}

int impl_session_finalize(MPI_Session *session)
{
    struct session *ending;
    int error = object_resolve(*session, OBJECT_SESSION, "session", &ending);
    if (error)
        return error;
    send_buffer_drop(&ending->send_buffer);
    if (open_count == 1 && !lifecycle_world_is_active())
        send_buffer_drop_for_process();
    leaks_check_model(ending);
    error = meet_all_members(ending);
    ending->ended_at = call_site();
    ending->ended_before = last_ended;
    last_ended = ending;
    open_count--;
    object_unpublish(&ending->object);
    *session = MPI_SESSION_NULL;
    return error;
}

int impl_session_get_info(struct session *session, MPI_Info *info_used)
{
    struct info *info = info_new();
    for (size_t i = 0; i < COUNT_OF(thread_levels); i++)
        if (thread_levels[i].level == session->thread_level)
            info_put(info, "thread_level", thread_levels[i].name);
    info_put_memory_kinds(info);
    *info_used = object_publish(&info->object);
    return MPI_SUCCESS;
}

int impl_session_get_num_psets(struct session *session, struct info *info, int *npset_names)
{
    *npset_names = COUNT_OF(process_sets);
    return MPI_SUCCESS;
}

int impl_session_get_nth_pset(struct session *session, struct info *info, int n, int *pset_len,
                              char *pset_name)
{
    int error = check_range(n, 0, COUNT_OF(process_sets) - 1, "n");
    if (!error)
        error = check_length(*pset_len, "pset_len");
    if (!error)
        error = check_array(pset_name, *pset_len, "pset_name");
    if (error)
        return error;
    text_give(pset_name, *pset_len, process_sets[n].name);
    *pset_len = (int)strlen(process_sets[n].name) + 1;
    return MPI_SUCCESS;
}

/* NULL if there is no such set. */
static struct group *members_of(struct session *session, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(process_sets); i++)
        if (strcasecmp(name, process_sets[i].name) == 0)
            return process_sets[i].members(session);
    return NULL;
}

int impl_session_get_pset_info(struct session *session, const char *pset_name, MPI_Info *info)
{
    struct group *members = members_of(session, pset_name);
    if (!members)
        return call_fault(RULE_UNKNOWN_PROCESS_SET, .name = pset_name);
    struct info *facts = info_new();
    info_put(facts, "mpi_size", DECIMAL(members->size));
    object_release(&members->object);
    *info = object_publish(&facts->object);
    return MPI_SUCCESS;
}

int impl_group_from_session_pset(struct session *session, const char *pset_name,
                                 MPI_Group *newgroup)
{
    struct group *members = members_of(session, pset_name);
    *newgroup = members ? group_publish(members) : MPI_GROUP_NULL; /* 7.3.2 */
    return MPI_SUCCESS;
}
