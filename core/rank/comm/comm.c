/* comm.c: the life of a communicator, and the calls that examine one. */
#include "core/rank/attribute/attribute.h"
#include "core/rank/call/memory.h"
#include "core/rank/comm/construct.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/p2p/channels.h"
#include "core/rank/p2p/send_buffer.h"
#include "core/rank/process/leaks.h"
#include "core/rank/process/session.h"
#include "core/rank/topology/topology.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *key;
    enum comm_promise promise;
} hints[] = {
    {"mpi_assert_no_any_tag", PROMISE_NO_ANY_TAG},
    {"mpi_assert_no_any_source", PROMISE_NO_ANY_SOURCE},
    {"mpi_assert_exact_length", PROMISE_EXACT_LENGTH},
    {"mpi_assert_allow_overtaking", PROMISE_ALLOW_OVERTAKING},
    {"mpi_assert_strict_persistent_collective_ordering", PROMISE_STRICT_PERSISTENT_ORDER},
};

static struct comm world, self;
static struct comm *spawning_parent;

struct comm *comm_world(void)
{
    return &world;
}

struct comm *comm_self(void)
{
    return &self;
}

void comm_set_parent(struct comm *parent)
{
    spawning_parent = parent;
}

const char *comm_name(const struct comm *comm)
{
    return comm->object.name && *comm->object.name ? comm->object.name : "the communicator";
}

static void announce(const struct comm *comm, const struct group *first, const struct group *second)
{
    struct entry entry = link_entry(ENTRY_COMMUNICATOR);
    entry.communicator.context = comm->context;
    entry.communicator.member = comm->member;
    entry.communicator.role = comm->role;
    entry.communicator.first_ranges = first->run_count;
    size_t first_bytes = first->run_count * sizeof *first->runs;
    size_t second_bytes = second ? second->run_count * sizeof *second->runs : 0;
    char *ranges = link_payload(&entry.payload, first_bytes + second_bytes);
    memcpy(ranges, first->runs, first_bytes);
    if (second)
        memcpy(ranges + first_bytes, second->runs, second_bytes);
    link_write(&entry);
}

static void start(struct comm *comm, uint64_t context, struct group *group, struct group *remote)
{
    comm->object.session = group->object.session;
    comm->context = context;
    comm->group = group;
    comm->remote = remote;
    comm->rank = comm->member = group->rank;
    comm->size = group->size;
    comm->peer_count = remote ? remote->size : group->size;
    if (remote && group_process(remote, 0) < group_process(group, 0)) {
        comm->member += remote->size;
        announce(comm, remote, group);
    } else {
        announce(comm, group, remote);
    }
}

static void announce_release(const struct comm *comm, enum release_kind kind)
{
    struct entry entry = link_entry(ENTRY_RELEASE);
    entry.release.context = comm->context;
    entry.release.member = comm->member;
    entry.release.kind = kind;
    entry.release.made_at = comm->object.made_at;
    if (kind == RELEASE_DESTROYED)
        entry.site = 0; /* it is no deed of the call that happens to drop the last hold */
    link_write(&entry);
}

static void destroy(struct object *object)
{
    struct comm *comm = (struct comm *)object;
    if (comm->internal)
        announce_release(comm, RELEASE_INTERNAL);
    announce_release(comm, RELEASE_DESTROYED);
    object_release(&comm->group->object);
    if (comm->remote)
        object_release(&comm->remote->object);
    if (comm->making)
        object_release(&comm->making->object);
    topology_release(comm->topology);
    channels_free(comm->channels);
    free(comm);
}

static struct comm *make(uint64_t context, struct group *group, struct group *remote,
                         enum comm_role role)
{
    struct comm *comm = memory_new(1, sizeof *comm);
    object_init(&comm->object, OBJECT_COMM, destroy);
    comm->object.made_at = call_site();
    comm->role = role;
    comm->internal = role != ROLE_PLAIN;
    start(comm, context, group, remote);
    return comm;
}

struct comm *comm_new(uint64_t context, struct group *group, struct group *remote)
{
    return make(context, group, remote, ROLE_PLAIN);
}

struct comm *comm_new_internal(uint64_t context, struct group *group)
{
    return make(context, group, NULL, ROLE_INTERNAL);
}

struct comm *comm_new_twin(struct comm *comm, uint64_t context, enum comm_role role)
{
    object_retain(&comm->group->object);
    if (comm->remote)
        object_retain(&comm->remote->object);
    return make(context, comm->group, comm->remote, role);
}

struct comm *comm_new_alike(struct comm *comm)
{
    return comm_new_twin(comm, context_derive(comm), ROLE_PLAIN);
}

struct comm *comm_private_copy(struct comm *comm, enum comm_role role)
{
    return comm_new_twin(comm, context_derive(comm), role);
}

MPI_Comm comm_publish(struct comm *comm, const struct comm *parent)
{
    if (!comm)
        return MPI_COMM_NULL;
    if (parent)
        errhandler_inherit(&comm->object, &parent->object);
    session_enlist(comm);
    return object_publish(&comm->object);
}

void comm_await(struct comm *comm, struct request *request)
{
    object_retain(&request->object);
    comm->making = request;
    comm->object.restricted = true;
}

static bool call_only_labels(const char *name)
{
    static const char *const words[] = {"et_errhandler", "et_name", "et_info", "_attr", "_Attr"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(name, words[i]))
            return true;
    return false;
}

/* Libraries have the object from the start, and lack only the means to communicate on it. */
static int report_unmade(const struct comm *comm)
{
    const struct call_info *call = call_current()->info;
    if (call_only_labels(call->name))
        return call_fault_with(RULE_COMMUNICATOR_SET_UP_EARLY, .made = comm->object.made_at);
    int error = call_fault_with(RULE_COMMUNICATOR_NOT_READY, .made = comm->object.made_at);
    return call->flags & (CALL_COMMUNICATES | CALL_COLLECTIVE) ? error : MPI_SUCCESS;
}

int comm_check_made(struct comm *comm)
{
    struct request *making = comm->making;
    if (request_is_pending(making))
        return report_unmade(comm);
    comm->making = NULL;
    comm->object.restricted = false;
    object_release(&making->object);
    return MPI_SUCCESS;
}

static void predefine(struct comm *comm, MPI_Comm handle, const char *name)
{
    object_predefine(&comm->object, OBJECT_COMM, handle);
    comm->object.name = memory_copy_text(name);
    comm->object.restricted = true;
}

void comm_setup(void)
{
    predefine(&world, MPI_COMM_WORLD, "MPI_COMM_WORLD");
    predefine(&self, MPI_COMM_SELF, "MPI_COMM_SELF");
    world.role = ROLE_WORLD;
    self.role = ROLE_SELF;
}

void comm_start_world(void)
{
    const struct identity *identity = link_identity();
    start(&world, context_mix(context_of_text("world"), identity->job), group_of_job(NULL), NULL);
    start(&self, context_mix(context_of_text("self"), identity->process), group_of_self(NULL),
          NULL);
    world.object.restricted = self.object.restricted = false;
}

int comm_require_intra(const struct comm *comm)
{
    if (!comm->remote)
        return MPI_SUCCESS;
    return call_fault(RULE_WRONG_COMMUNICATOR_KIND, .needed = "intra", .given = "inter");
}

int comm_require_inter(const struct comm *comm)
{
    if (comm->remote)
        return MPI_SUCCESS;
    return call_fault(RULE_WRONG_COMMUNICATOR_KIND, .needed = "inter", .given = "intra");
}

static int release(MPI_Comm *handle, enum release_kind kind)
{
    struct comm *comm;
    int error = object_resolve_to_free(*handle, OBJECT_COMM, "comm", &comm);
    if (error)
        return error;
    call_blame(&comm->object);
    error = attribute_delete_all(&comm->object);
    if (error)
        return error;

    bool disconnects = kind == RELEASE_DISCONNECTED;
    if (disconnects)
        leaks_check_disconnect(comm);
    error =
        collective_meet(comm, disconnects ? MEETING_MUST_WAIT : MEETING_MAY_WAIT, NULL, BLOCKING);
    if (error)
        return error;
    if (disconnects) {
        comm->disconnected_at = call_site();
        session_discharge(comm);
    }
    send_buffer_drop(&comm->send_buffer);
    announce_release(comm, kind);
    if (comm == spawning_parent)
        spawning_parent = NULL;
    object_unpublish(&comm->object);
    *handle = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

int impl_comm_free(MPI_Comm *comm)
{
    return release(comm, RELEASE_FREED);
}

int impl_comm_disconnect(MPI_Comm *comm)
{
    return release(comm, RELEASE_DISCONNECTED);
}

int impl_comm_get_parent(MPI_Comm *parent)
{
    *parent = spawning_parent ? object_handle(&spawning_parent->object) : MPI_COMM_NULL;
    return MPI_SUCCESS;
}

int impl_comm_rank(struct comm *comm, int *rank)
{
    *rank = comm->rank;
    return MPI_SUCCESS;
}

int impl_comm_size(struct comm *comm, int *size)
{
    *size = comm->size;
    return MPI_SUCCESS;
}

int impl_comm_group(struct comm *comm, MPI_Group *group)
{
    *group = group_publish(group_copy(comm->group));
    return MPI_SUCCESS;
}

int impl_comm_test_inter(struct comm *comm, int *flag)
{
    *flag = comm->remote != NULL;
    return MPI_SUCCESS;
}

int impl_comm_remote_size(struct comm *comm, int *size)
{
    int error = comm_require_inter(comm);
    if (!error)
        *size = comm->remote->size;
    return error;
}

int impl_comm_remote_group(struct comm *comm, MPI_Group *group)
{
    int error = comm_require_inter(comm);
    if (!error)
        *group = group_publish(group_copy(comm->remote));
    return error;
}

int impl_comm_compare(struct comm *comm1, struct comm *comm2, int *result)
{
    if (comm1 == comm2) {
        *result = MPI_IDENT;
    } else if (!comm1->remote != !comm2->remote) {
        *result = MPI_UNEQUAL;
    } else {
        int local = group_compare(comm1->group, comm2->group);
        int remote = comm1->remote ? group_compare(comm1->remote, comm2->remote) : MPI_IDENT;
        *result = (int)larger(MPI_CONGRUENT, larger(local, remote));
    }
    return MPI_SUCCESS;
}

void comm_take_hints(struct comm *comm, const struct info *info)
{
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        if (info_is_true(info, hints[i].key))
            comm->promises |= hints[i].promise;
        else if (info_value(info, hints[i].key))
            comm->promises &= ~hints[i].promise;
    }
    comm->promised_at = call_site();
}

void comm_report_broken(const struct comm *comm, enum comm_promise promise, site_id site)
{
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (hints[i].promise == promise)
            call_fault_at(RULE_HINT_BROKEN, AT(.here = site, .promised = comm->promised_at),
                          .key = hints[i].key);
}

int impl_comm_set_info(struct comm *comm, struct info *info)
{
    comm_take_hints(comm, info);
    return collective_meet(comm, MEETING_MAY_WAIT, NULL, BLOCKING);
}

int impl_comm_get_info(struct comm *comm, MPI_Info *info_used)
{
    struct info *info = info_new();
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        info_put(info, hints[i].key, comm->promises & hints[i].promise ? "true" : "false");
    info_put_memory_kinds(info);
    *info_used = object_publish(&info->object);
    return MPI_SUCCESS;
}
