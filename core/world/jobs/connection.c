#include "core/world/jobs/connection.h"

/* What it takes to ask the process manager. */
#define ANSWER_DELAY (VTIME_SECOND / 100000)

/* Whether the order of an action among others on the same name is a choice. */
enum contention { UNCONTENDED, EXCLUDES_OTHERS, ONLY_READS };

static const struct {
    connection_action *perform;
    guint least_words;
    enum contention contention;
} actions[CONNECTION_ACTIONS] = {
    [CONNECTION_SPAWN] = {spawn_start, 4},
    [CONNECTION_FIND_PARENT] = {spawn_find_parent, 0},
    [CONNECTION_OPEN_PORT] = {port_open, 1},
    [CONNECTION_CLOSE_PORT] = {port_close, 1},
    [CONNECTION_ACCEPT] = {port_accept, 1},
    [CONNECTION_CONNECT] = {port_connect, 1, EXCLUDES_OTHERS},
    [CONNECTION_PUBLISH] = {service_publish, 2, EXCLUDES_OTHERS},
    [CONNECTION_UNPUBLISH] = {service_unpublish, 2, EXCLUDES_OTHERS},
    [CONNECTION_LOOK_UP] = {service_look_up, 1, ONLY_READS},
    [CONNECTION_POLL_NAME] = {service_look_up, 1, ONLY_READS},
};

static void destroy(struct world *world, struct operation *operation)
{
    struct connection_request *connection_request = operation->detail;
    world_unschedule(world, &connection_request->claim.timer);
    g_strfreev(connection_request->words);
    g_free(connection_request);
}

static const struct operation_class connection_class = {OPERATION_OTHER, port_awaited, destroy};

static void take_turn(struct world *world, struct claim *claim)
{
    struct connection_request *connection_request =
        CONTAINER_OF(claim, struct connection_request, claim);
    actions[claim->operation->mode].perform(world, claim->operation, connection_request->words);
}

static void await_turn(struct world *world, struct operation *operation, bool shared)
{
    struct connection_request *connection_request = operation->detail;
    struct resource *name =
        g_hash_table_lookup(world->contested_names, connection_request->words[0]);
    if (!name) {
        name = g_new0(struct resource, 1);
        g_hash_table_insert(world->contested_names, g_strdup(connection_request->words[0]), name);
    }
    connection_request->claim =
        (struct claim){operation, shared, .brief = true, .granted = take_turn};
    resource_claim(world, name, &connection_request->claim, operation->started_at);
}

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
    operation->only_looks = action == CONNECTION_POLL_NAME;
    struct connection_request *connection_request = operation->detail =
        g_new0(struct connection_request, 1);
    connection_request->words = g_steal_pointer(&words);
    operation_announce(world, operation);
    if (actions[action].contention == UNCONTENDED ||
        (operation->only_looks && world->setup.settings.former.looks_are_progress))
        return actions[action].perform(world, operation, connection_request->words);
    await_turn(world, operation, actions[action].contention == ONLY_READS);
    return true;
}

void connection_answer(struct world *world, struct operation *operation, int error)
{
    world_unschedule(world, &operation->timer);
    operation->result.error = error;
    operation_complete(world, operation, larger(world->now, operation->started_at) + ANSWER_DELAY);
}
