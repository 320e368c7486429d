/* port.c: ports, which pair accepts with connects in order of arrival, and the name service. */
#include "core/world/jobs/connection.h"

#include <mpi.h>

struct port {
    const struct process *owner;
    struct place closed_at; /* no site while it is open */
    GQueue accepts, connects;
};

struct service {
    struct signal published;
    char port[];
};

static void port_free(void *pointer)
{
    struct port *port = pointer;
    g_queue_clear(&port->accepts);
    g_queue_clear(&port->connects);
    g_free(port);
}

void ports_start(struct world *world)
{
    world->ports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, port_free);
    world->services = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    world->contested_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

bool port_open(struct world *world, struct operation *operation, char **words)
{
    if (g_hash_table_contains(world->ports, words[0]))
        return false;
    struct port *port = g_new0(struct port, 1);
    port->owner = operation->thread->process;
    g_hash_table_insert(world->ports, g_strdup(words[0]), port);
    connection_answer(world, operation, MPI_SUCCESS);
    return true;
}

static void refuse(struct world *world, struct operation *operation, const struct port *port)
{
    if (port)
        operation->result.sender = port->closed_at;
    connection_answer(world, operation, MPI_ERR_PORT);
}

/* If there is none, the operation fails. */
static struct port *find_open(struct world *world, struct operation *operation, const char *name)
{
    struct port *port = g_hash_table_lookup(world->ports, name);
    if (port && !port->closed_at.site)
        return port;
    refuse(world, operation, port);
    return NULL;
}

/* The first operation of the queue whose process has not been ended meanwhile. */
static struct operation *take_waiting(GQueue *queue)
{
    struct operation *operation = g_queue_pop_head(queue);
    while (operation && operation->thread->process->state != PROCESS_RUNNING)
        operation = g_queue_pop_head(queue);
    return operation;
}

bool port_close(struct world *world, struct operation *operation, char **words)
{
    struct port *port = find_open(world, operation, words[0]);
    if (!port)
        return true;
    port->closed_at = (struct place){operation->thread->process->id, operation->site_id};
    struct operation *waiting;
    while ((waiting = take_waiting(&port->connects)) || (waiting = take_waiting(&port->accepts)))
        refuse(world, waiting, port);
    connection_answer(world, operation, MPI_SUCCESS);
    return true;
}

static void pair_or_wait(struct world *world, struct operation *operation, GQueue *own,
                         GQueue *others)
{
    struct operation *other = take_waiting(others);
    if (!other) {
        g_queue_push_tail(own, operation);
        return;
    }
    /* Another partner might have done, so this is like reading a flag. */
    signal_once(world, other->thread, operation, EDGE_DATA);
    signal_once(world, operation->thread, other, EDGE_DATA);
    operation->result.source = other->thread->process->id;
    other->result.source = operation->thread->process->id;
    connection_answer(world, other, MPI_SUCCESS);
    connection_answer(world, operation, MPI_SUCCESS);
}

bool port_accept(struct world *world, struct operation *operation, char **words)
{
    struct port *port = find_open(world, operation, words[0]);
    if (port)
        pair_or_wait(world, operation, &port->accepts, &port->connects);
    return true;
}

static void time_out(struct world *world, struct timer *timer)
{
    struct operation *operation = CONTAINER_OF(timer, struct operation, timer);
    struct port *port = ((struct connection_request *)operation->detail)->port;
    g_queue_remove(&port->connects, operation);
    operation->result.flags = COMPLETION_CANCELLED;
    connection_answer(world, operation, MPI_ERR_PORT);
}

bool port_connect(struct world *world, struct operation *operation, char **words)
{
    struct connection_request *connection_request = operation->detail;
    struct port *port = find_open(world, operation, words[0]);
    if (!port)
        return true;
    connection_request->port = port;
    /* First, since an answer calls the timer off, and may be the end of the operation. */
    if (words[1] && *words[1]) {
        operation->timer.fire = time_out;
        world_postpone(world, &operation->timer);
    }
    pair_or_wait(world, operation, &port->connects, &port->accepts);
    return true;
}

bool port_awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const struct port *port = ((const struct connection_request *)operation->detail)->port;
    if (port)
        g_array_append_val(ids, port->owner->id);
    return !port;
}

bool service_publish(struct world *world, struct operation *operation, char **words)
{
    size_t bytes = strlen(words[1]) + 1;
    struct service *service = g_malloc0(sizeof *service + bytes);
    memcpy(service->port, words[1], bytes);
    g_hash_table_insert(world->services, g_strdup(words[0]), service);
    signal_raise(world, operation->thread, &service->published, EDGE_DATA);
    connection_answer(world, operation, MPI_SUCCESS);
    return true;
}

bool service_unpublish(struct world *world, struct operation *operation, char **words)
{
    const struct service *service = g_hash_table_lookup(world->services, words[0]);
    bool published = service && g_str_equal(service->port, words[1]);
    if (published)
        g_hash_table_remove(world->services, words[0]);
    connection_answer(world, operation, published ? MPI_SUCCESS : MPI_ERR_SERVICE);
    return true;
}

bool service_look_up(struct world *world, struct operation *operation, char **words)
{
    struct service *service = g_hash_table_lookup(world->services, words[0]);
    if (service)
        signal_depend(world, operation, &service->published, EDGE_DATA);
    const char *port = service ? service->port : NULL;
    char *room = port ? world_payload(world, &operation->result.payload, strlen(port) + 1) : NULL;
    if (room)
        g_strlcpy(room, port, operation->result.payload.bytes);
    connection_answer(world, operation, room ? MPI_SUCCESS : MPI_ERR_NAME);
    return true;
}
