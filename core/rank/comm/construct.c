/* construct.c: communicators made from one communicator or group (MPI 5.0, 7.4.2). */
#include "core/rank/comm/construct.h"

#include "core/rank/attribute/attribute.h"
#include "core/rank/call/check.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/topology/topology.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <string.h>

static int duplicate(struct comm *comm, const struct info *info, MPI_Comm *newcomm,
                     struct form form)
{
    struct comm *copy = comm_new_alike(comm);
    copy->topology = topology_retain(comm->topology);
    comm_take_hints(copy, info);
    *newcomm = comm_publish(copy, comm);

    /* The others go on to the meeting even if a callback fails here. */
    int copy_error = attribute_copy_all(&comm->object, &copy->object);
    int error = collective_meet(comm, MEETING_MAY_WAIT, NULL, copy_error ? BLOCKING : form);
    if (copy_error || error) {
        object_unpublish(&copy->object);
        *newcomm = MPI_COMM_NULL;
        return copy_error ? copy_error : error;
    }
    if (form.kind == FORM_NONBLOCKING)
        comm_await(copy, (struct request *)object_find(*form.request, OBJECT_REQUEST));
    return MPI_SUCCESS;
}

int impl_comm_dup(struct comm *comm, MPI_Comm *newcomm, struct form form)
{
    return duplicate(comm, NULL, newcomm, form);
}

int impl_comm_dup_with_info(struct comm *comm, struct info *info, MPI_Comm *newcomm,
                            struct form form)
{
    return duplicate(comm, info, newcomm, form);
}

int impl_comm_split(struct comm *comm, int color, int key, MPI_Comm *newcomm)
{
    if (color < 0 && color != MPI_UNDEFINED)
        return call_fault(RULE_INVALID_COLOR, .color = DECIMAL(color));
    struct comm *part;
    int error = comm_split(comm, color, key, &part);
    *newcomm = comm_publish(part, comm);
    return error;
}

/* The colour for a guided split. The only resource that ranks share is a host. */
static int64_t guided_colour(const struct info *info, bool by_process_set)
{
    static const char *const host_names[] = {"mpi_shared_memory", HOST_RESOURCE};
    const char *resource = info_value(info, "mpi_hw_resource_type");
    for (size_t i = 0; resource && i < COUNT_OF(host_names); i++)
        if (strcmp(resource, host_names[i]) == 0)
            return link_identity()->host;

    const char *process_set = by_process_set ? info_value(info, "mpi_pset_name") : NULL;
    if (process_set && strcmp(process_set, "mpi://WORLD") == 0)
        return link_identity()->job;
    if (process_set && strcmp(process_set, "mpi://SELF") == 0)
        return link_identity()->process;
    return MPI_UNDEFINED;
}

int impl_comm_split_type(struct comm *comm, int split_type, int key, struct info *info,
                         MPI_Comm *newcomm)
{
    int64_t colour = link_identity()->host;
    if (split_type == MPI_UNDEFINED)
        colour = MPI_UNDEFINED;
    else if (split_type == MPI_COMM_TYPE_HW_GUIDED || split_type == MPI_COMM_TYPE_RESOURCE_GUIDED)
        colour = guided_colour(info, split_type == MPI_COMM_TYPE_RESOURCE_GUIDED);
    else if (split_type != MPI_COMM_TYPE_SHARED && split_type != MPI_COMM_TYPE_HW_UNGUIDED)
        return check_unknown_constant(split_type, "split_type");

    struct comm *part;
    int error = comm_split(comm, colour, key, &part);
    if (part && split_type == MPI_COMM_TYPE_HW_UNGUIDED) {
        if (part->size == comm->size) { /* an unguided split gives only strict subsets */
            part->internal = true;
            object_release(&part->object);
            part = NULL;
        } else if (info) {
            info_put(info, "mpi_hw_resource_type", HOST_RESOURCE);
        }
    }
    if (part)
        comm_take_hints(part, info);
    *newcomm = comm_publish(part, comm);
    return error;
}

static int check_subgroup(const struct group *group, const struct comm *comm)
{
    int stranger = group_first_rank(group, comm->group, false);
    if (stranger == MPI_UNDEFINED)
        return MPI_SUCCESS;
    return call_fault(RULE_GROUP_NOT_IN_COMMUNICATOR, .rank = DECIMAL(stranger),
                      .communicator = comm_name(comm));
}

/* A split, in which members that name the same group have the same colour. */
int impl_comm_create(struct comm *comm, struct group *group, MPI_Comm *newcomm)
{
    int error = check_subgroup(group, comm);
    if (error)
        return error;
    int64_t colour = comm->remote ? 0 : (int64_t)(group_hash(group) >> 1);
    struct comm *part;
    error =
        comm_split(comm, group->rank == MPI_UNDEFINED ? MPI_UNDEFINED : colour, group->rank, &part);
    if (part && group_compare(part->group, group) != MPI_IDENT) {
        error = call_fault(RULE_GROUPS_DIFFER, .members = DECIMAL(group->size),
                           .agreeing = DECIMAL(part->size));
        object_release(&part->object);
        part = NULL;
    }
    *newcomm = comm_publish(part, comm);
    return error;
}

/* Collective over the group alone. `key` tells this call from others on the same group. */
static int create_among(const struct group *group, struct session *session, uint64_t key,
                        struct comm **result)
{
    *result = NULL;
    if (group->rank == MPI_UNDEFINED)
        return MPI_SUCCESS;
    struct group *members = group_copy(group);
    members->object.session = session;
    struct comm *comm =
        comm_new(context_repeat(context_mix(key, group_hash(group))), members, NULL);
    int error = collective_meet(comm, MEETING_MUST_WAIT, NULL, BLOCKING);
    if (error)
        object_release(&comm->object);
    else
        *result = comm;
    return error;
}

int impl_comm_create_group(struct comm *comm, struct group *group, int tag, MPI_Comm *newcomm)
{
    int error = comm_require_intra(comm);
    if (!error)
        error = check_subgroup(group, comm);
    if (error)
        return error;
    struct comm *part;
    error = create_among(group, comm->object.session, context_mix(~comm->context, tag), &part);
    *newcomm = comm_publish(part, comm);
    return error;
}

int comm_check_group_call(const struct group *group, const char *stringtag,
                          struct errhandler *handler, const MPI_Comm *result)
{
    int error = errhandler_blame(handler, OBJECT_COMM);
    if (!error)
        error = check_pointer(result, "the new communicator");
    if (!error)
        error = check_text(stringtag, MPI_MAX_STRINGTAG_LEN - 1, "stringtag");
    if (!error && group->size > 0 && group->rank == MPI_UNDEFINED)
        error = call_fault(RULE_CALLER_NOT_IN_GROUP);
    return error;
}

MPI_Comm comm_publish_with(struct comm *comm, const struct info *info, struct errhandler *handler)
{
    if (comm) {
        comm_take_hints(comm, info);
        errhandler_attach(&comm->object, handler);
    }
    return comm_publish(comm, NULL);
}

int impl_comm_create_from_group(struct group *group, const char *stringtag, struct info *info,
                                struct errhandler *errhandler, MPI_Comm *newcomm)
{
    int error = comm_check_group_call(group, stringtag, errhandler, newcomm);
    if (error)
        return error;
    struct comm *comm;
    error = create_among(group, group->object.session, context_of_text(stringtag), &comm);
    *newcomm = comm_publish_with(comm, info, errhandler);
    return error;
}
