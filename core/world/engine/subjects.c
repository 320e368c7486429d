#include "core/world/engine/subjects.h"

#include <mpi.h>

/* What the messages of one process at one site have had in common. */
struct site_usage {
    uint64_t context; /* of the latest */
    struct subject subject;
    bool has_buffer;
};

static struct site_usage *find_usage(const struct process *process, const struct site *site)
{
    return process->site_usage ? g_hash_table_lookup(process->site_usage, site) : NULL;
}

static struct site_usage *usage_at(struct process *process, const struct site *site)
{
    struct site_usage *usage = find_usage(process, site);
    if (usage)
        return usage;
    if (!process->site_usage)
        process->site_usage = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    usage = g_new0(struct site_usage, 1);
    g_hash_table_insert(process->site_usage, (void *)site, usage);
    return usage;
}

static const char *variable_at(const struct process *process, const struct site *site)
{
    const struct site_usage *usage = find_usage(process, site);
    return usage ? usage->subject.variable : NULL;
}

static struct subject object_subject(const struct communicator *communicator)
{
    if (!communicator || communicator->role == ROLE_INTERNAL)
        return (struct subject){0};
    return (struct subject){.has_object = true,
                            .is_only_one = communicator->role == ROLE_WORLD &&
                                           !communicator->world->has_other_communicators,
                            .role = communicator->role,
                            .name = communicator->name,
                            .made_at = communicator->made_at};
}

struct location location_on(struct location location, const struct communicator *communicator)
{
    location.subject = object_subject(communicator);
    return location;
}

static struct subject describe(const struct communicator *communicator, struct call_subject call)
{
    struct subject subject = object_subject(communicator);
    if (!subject.has_object || call.direction == DIRECTION_NONE)
        return subject;
    subject.direction = call.direction;
    subject.tag = call.tag;
    subject.bytes = call.direction == DIRECTION_PROBES ? SUBJECT_UNKNOWN : call.bytes;
    subject.peer = call.peer == MPI_ANY_SOURCE ? MPI_ANY_SOURCE : SUBJECT_UNKNOWN;
    int member = communicator_peer(communicator, call.member, call.peer);
    if (member >= 0) {
        const struct process *peer =
            world_process(communicator->world, communicator->processes[member]);
        subject.peer = call.peer;
        subject.peer_job = peer->job->index;
        subject.peer_rank = peer->rank;
    }
    return subject;
}

static struct call_subject call_of(const struct operation *operation)
{
    enum operation_kind kind = operation->class->kind;
    enum direction direction = DIRECTION_NONE;
    if (kind == OPERATION_SEND && !operation->internal)
        direction = DIRECTION_SENDS;
    else if (kind == OPERATION_RECEIVE && !operation->internal)
        direction = operation->mode == RECEIVE_DATA ? DIRECTION_RECEIVES : DIRECTION_PROBES;
    return (struct call_subject){.member = operation->member,
                                 .direction = direction,
                                 .peer = operation->peer,
                                 .tag = operation->tag,
                                 .bytes = operation->bytes};
}

struct subject subject_of_operation(const struct operation *operation)
{
    struct subject subject = describe(operation->communicator, call_of(operation));
    subject.variable = variable_at(operation->thread->process, operation->site);
    return subject;
}

struct subject subject_of_call(struct world *world, const struct process *process,
                               const struct site *site, const struct call_subject *told)
{
    if (told->direction > DIRECTION_PROBES)
        return (struct subject){0};
    struct subject subject =
        describe(communicator_find(world, told->context, told->member, process), *told);
    subject.variable = told->is_started ? variable_at(process, site) : NULL;
    return subject;
}

struct location location_of_earlier(const struct process *process, const struct site *site)
{
    struct location location = process_location(process, site);
    const struct site_usage *usage = find_usage(process, site);
    /* A call that both sends and receives has no one message. */
    if (usage && usage->subject.direction != DIRECTION_NONE)
        location.subject = usage->subject;
    return location;
}

void subjects_note_message(const struct operation *operation)
{
    struct call_subject call = call_of(operation);
    if (call.direction == DIRECTION_NONE)
        return;
    struct site_usage *usage = usage_at(operation->thread->process, operation->site);
    struct subject *common = &usage->subject;
    const struct communicator *communicator = operation->communicator;
    if (usage->context == 0) {
        *common = subject_of_operation(operation);
    } else if (usage->context != communicator->context) {
        common->has_object &=
            common->made_at == communicator->made_at && common->name == communicator->name;
        common->peer = SUBJECT_UNKNOWN;
    }
    usage->context = communicator->context;
    if (common->direction != call.direction)
        common->direction = DIRECTION_NONE;
    if (common->peer != call.peer)
        common->peer = SUBJECT_UNKNOWN;
    if (common->tag != call.tag)
        common->tag = SUBJECT_UNKNOWN;
    if (common->bytes != call.bytes)
        common->bytes = SUBJECT_UNKNOWN;
}

void subjects_note_variable(struct process *process, const struct site *site, const char *name)
{
    struct site_usage *usage = usage_at(process, site);
    name = g_intern_string(name);
    usage->subject.variable = !usage->has_buffer || usage->subject.variable == name ? name : NULL;
    usage->has_buffer = true;
}
