#include "core/rank/comm/intercomm.h"

#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/comm/construct.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <stdlib.h>
#include <string.h>

/* What a leader says of its group. */
struct introduction {
    uint64_t seal; /* tells it from a message of the program's own */
    uint64_t context;
    int32_t error;
    int32_t is_fatal; /* to the leader */
    struct process_range runs[];
};

static uint64_t seal_of(uint64_t context)
{
    return context_mix(context_of_text("introduction"), context);
}

static struct payload introduce(const struct group *group, uint64_t context, int error)
{
    struct payload payload;
    size_t run_bytes = group->run_count * sizeof *group->runs;
    struct introduction *introduction = link_payload(&payload, sizeof *introduction + run_bytes);
    *introduction = (struct introduction){seal_of(context), context, error, errhandler_is_fatal()};
    memcpy(introduction->runs, group->runs, run_bytes);
    return payload;
}

static struct payload hear_other_leader(const struct bridge *bridge, uint64_t context)
{
    const struct group *group = bridge->local->group;
    if (bridge->error)
        return introduce(group, context, bridge->error);
    struct payload heard = transfer_swap(bridge->peer, introduce(group, context, MPI_SUCCESS));
    const struct introduction *other = payload_data(link_heap(), &heard);
    if (heard.bytes > sizeof *other && other->seal == seal_of(other->context))
        return heard;
    payload_release(link_heap(), &heard);
    int error = call_fault(RULE_LEADERS_DISTURBED, .tag = DECIMAL(bridge->peer.tag));
    return introduce(group, context, error);
}

static int join_groups(struct group *local, uint64_t context, const struct payload *heard,
                       struct comm **result)
{
    const struct introduction *other = payload_data(link_heap(), heard);
    /* A failure that the leader handles has been reported only as a note. */
    if (other->error && !other->is_fatal && errhandler_is_fatal())
        call_fault(RULE_FATAL_HANDLER_CALLED, .code = DECIMAL(other->error));
    if (other->error)
        return other->error;
    struct group *remote = group_new(local->object.session);
    for (size_t i = 0; i < (heard->bytes - sizeof *other) / sizeof *other->runs; i++)
        group_add_range(remote, other->runs[i]);

    bool local_is_smaller = local->size < remote->size;
    if (group_first_rank(local_is_smaller ? local : remote, local_is_smaller ? remote : local,
                         true) != MPI_UNDEFINED) {
        object_release(&remote->object);
        return call_fault(RULE_GROUPS_OVERLAP);
    }
    object_retain(&local->object);
    *result = comm_new(context + other->context, local, remote);
    return MPI_SUCCESS;
}

static int bridge_build(const struct bridge *bridge, struct comm **result)
{
    *result = NULL;
    struct comm *local = bridge->local;
    uint64_t context = context_derive(local);
    struct payload heard = {0};
    if (local->rank == bridge->leader)
        heard = hear_other_leader(bridge, context);
    int error = collective_spread(local, bridge->leader, &heard);
    if (!error)
        error = join_groups(local->group, context, &heard, result);
    payload_release(link_heap(), &heard);
    /* The call is collective over both groups, so it may wait for any member of either. */
    if (!error && (error = collective_meet(*result, MEETING_OF_SIDES, NULL, BLOCKING))) {
        object_release(&(*result)->object);
        *result = NULL;
    }
    return error;
}

int bridge_build_by_appointment(struct bridge bridge, struct appointment appointment,
                                struct comm **result)
{
    if (bridge.local->rank != bridge.leader || bridge.error)
        return bridge_build(&bridge, result);
    int own = link_identity()->process;
    if (appointment.process == own) {
        bridge.error = call_fault(RULE_GROUPS_OVERLAP);
        return bridge_build(&bridge, result);
    }
    struct group *leaders = group_new(NULL);
    group_add(leaders, (int)smaller(own, appointment.process));
    group_add(leaders, (int)larger(own, appointment.process));
    uint64_t key = context_mix(~appointment.key, group_hash(leaders));
    bridge.peer.comm = comm_new_internal(context_repeat(key), leaders);
    bridge.peer.peer = 1 - leaders->rank;
    int error = bridge_build(&bridge, result);
    object_release(&bridge.peer.comm->object);
    return error;
}

static int check_other_leader(const struct bridge *bridge)
{
    const struct comm *peers = bridge->peer.comm;
    int remote_leader = bridge->peer.peer;
    int error = check_rank(remote_leader, peers->peer_count, "remote_leader");
    if (error)
        return error;
    int process = group_process(peers->remote ? peers->remote : peers->group, remote_leader);
    if (group_rank_of(bridge->local->group, process) != MPI_UNDEFINED)
        return call_fault(RULE_GROUPS_OVERLAP);
    return MPI_SUCCESS;
}

int impl_intercomm_create(struct comm *local_comm, int local_leader, struct comm *peer_comm,
                          int remote_leader, int tag, MPI_Comm *newintercomm)
{
    int error = comm_require_intra(local_comm);
    if (!error)
        error = check_rank(local_leader, local_comm->size, "local_leader");
    if (error)
        return error;
    struct bridge bridge = {local_comm, local_leader, .peer = {peer_comm, remote_leader, tag}};
    if (local_comm->rank == local_leader)
        bridge.error = check_other_leader(&bridge);
    struct comm *comm;
    error = bridge_build(&bridge, &comm);
    *newintercomm = comm_publish(comm, local_comm);
    return error;
}

int impl_intercomm_create_from_groups(struct group *local_group, int local_leader,
                                      struct group *remote_group, int remote_leader,
                                      const char *stringtag, struct info *info,
                                      struct errhandler *errhandler, MPI_Comm *newintercomm)
{
    int error = comm_check_group_call(local_group, stringtag, errhandler, newintercomm);
    if (error)
        return error;
    *newintercomm = MPI_COMM_NULL;
    if (local_group->size == 0 || (remote_group && remote_group->size == 0))
        return MPI_SUCCESS;
    error = check_rank(local_leader, local_group->size, "local_leader");
    if (error)
        return error;

    struct appointment appointment = {.key = context_of_text(stringtag)};
    uint64_t context = context_repeat(context_mix(group_hash(local_group), appointment.key));
    struct bridge bridge = {comm_new_internal(context, group_copy(local_group)), local_leader};
    if (local_group->rank == local_leader) {
        bridge.error =
            check_rank(remote_leader, remote_group ? remote_group->size : 0, "remote_leader");
        if (!bridge.error)
            appointment.process = group_process(remote_group, remote_leader);
    }
    struct comm *comm;
    error = bridge_build_by_appointment(bridge, appointment, &comm);
    object_release(&bridge.local->object);
    *newintercomm = comm_publish_with(comm, info, errhandler);
    return error;
}

static struct group *concatenate(const struct group *low, const struct group *high)
{
    struct group *both = group_copy(low);
    group_add_members(both, high, high->size);
    return both;
}

int impl_intercomm_merge(struct comm *intercomm, int high, MPI_Comm *newintracomm)
{
    int error = comm_require_inter(intercomm);
    if (error)
        return error;
    uint64_t context = context_derive(intercomm);
    bool mine = high;
    bool *all = memory_new(intercomm->size + intercomm->peer_count, sizeof *all);
    error = collective_share(intercomm, &mine, sizeof mine, all);
    bool is_first = intercomm->member == intercomm->rank;
    bool theirs = all[is_first ? intercomm->size : 0];
    size_t first_size = is_first ? intercomm->size : intercomm->peer_count;
    size_t second_size = intercomm->size + intercomm->peer_count - first_size;
    if (!error && (memchr(all, !all[0], first_size) ||
                   memchr(all + first_size, !all[first_size], second_size)))
        error = call_fault(RULE_MERGE_ORDER_DIFFERS);
    free(all);
    if (error)
        return error;

    bool goes_first = mine == theirs ? is_first : !mine;
    struct group *both = goes_first ? concatenate(intercomm->group, intercomm->remote)
                                    : concatenate(intercomm->remote, intercomm->group);
    *newintracomm = comm_publish(comm_new(context, both, NULL), intercomm);
    return MPI_SUCCESS;
}
