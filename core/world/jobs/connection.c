#include "core/world/jobs/connection.h"

/* What it takes to ask the process manager. */
#define ANSWER_DELAY (VTIME_SECOND / 100000)

/* Whether the order of an action among others on the same name is a choice. */
enum rivalry { NO_RIVALS, EXCLUDES_OTHERS, ONLY_READS };

static const struct {
    connection_action *perform;
    guint least_words;
    enum rivalry rivalry;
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
    [CONNECTION_POLL_NAME] = {service_look_up, 1},
};

static void destroy(struct world *world, struct operation *operation)
{
    struct errand *errand = operation->detail;
    world_unschedule(world, &errand->claim.timer);
    g_strfreev(errand->words);
    g_free(errand);
}

static const struct operation_class connection_class = {OPERATION_OTHER, port_awaited, destroy};

static void take_turn(struct world *world, struct claim *claim)
{
    struct errand *errand = CONTAINER_OF(claim, struct errand, claim);
    actions[claim->operation->mode].perform(world, claim->operation, errand->words);
}

static void await_turn(struct world *world, struct operation *operation, bool shared)
{
    struct errand *errand = operation->detail;
    struct resource *name = g_hash_table_lookup(world->contested_names, errand->words[0]);
    if (!name) {
        name = g_new0(struct resource, 1);
        g_hash_table_insert(world->contested_names, g_strdup(errand->words[0]), name);
    }
    errand->claim = (struct claim){operation, shared, .brief = true, .granted = take_turn};
    resource_claim(world, name, &errand->claim, operation->started_at);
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
    struct errand *errand = operation->detail = g_new0(struct errand, 1);
    errand->words = g_steal_pointer(&words);
    operation_announce(world, operation);
    if (actions[action].rivalry == NO_RIVALS)
        return actions[action].perform(world, operation, errand->words);
    await_turn(world, operation, actions[action].rivalry == ONLY_READS);
    return true;
}

void connection_answer(struct world *world, struct operation *operation, int error)
{
    world_unschedule(world, &operation->timer);
    operation->result.error = error;
    operation_complete(world, operation, larger(world->now, operation->started_at) + ANSWER_DELAY);
}
