#include "core/world/jobs/connection.h"

/* What it takes to ask the process manager. */
#define ANSWER_DELAY (VTIME_SECOND / 100000)

static const struct {
    connection_action *perform;
    guint least_words;
} actions[CONNECTION_ACTIONS] = {
    [CONNECTION_SPAWN] = {spawn_start, 4},       [CONNECTION_FIND_PARENT] = {spawn_find_parent, 0},
    [CONNECTION_OPEN_PORT] = {port_open, 1},     [CONNECTION_CLOSE_PORT] = {port_close, 1},
    [CONNECTION_ACCEPT] = {port_accept, 1},      [CONNECTION_CONNECT] = {port_connect, 1},
    [CONNECTION_PUBLISH] = {service_publish, 2}, [CONNECTION_UNPUBLISH] = {service_unpublish, 2},
    [CONNECTION_LOOK_UP] = {service_look_up, 1},
};

static const struct operation_class connection_class = {OPERATION_OTHER, port_awaited};

bool connection_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    uint32_t action = entry->connection.action;
    g_auto(GStrv) words = world_read_words(world, &entry->payload);
    if (action >= CONNECTION_ACTIONS || g_strv_length(words) < actions[action].least_words)
        return false;
    struct operation *operation = operation_new(world, thread, entry, &connection_class);
    if (!operation)
        return false;
    operation->mode = (int)action;
    operation_announce(world, operation);
    return actions[action].perform(world, operation, words);
}

void connection_answer(struct world *world, struct operation *operation, int error)
{
    world_unschedule(world, &operation->timer);
    operation->result.error = error;
    operation_complete(world, operation, larger(world->now, operation->started_at) + ANSWER_DELAY);
}
