/* spawn.c: new jobs. The limits stop a program whose children spawn in their turn, without end. */
#include "core/world/jobs/connection.h"

#include <mpi.h>

enum { SPAWNED_AT_ONCE_LIMIT = 4096, GENERATION_LIMIT = 64 };

struct job_command {
    int count;
    const char *directory;
    char **argv;
    int argc;
};

static bool read_number(const char *word, int low, int *number)
{
    gint64 value = 0;
    bool sound = word && g_ascii_string_to_signed(word, 10, low, G_MAXINT, &value, NULL);
    *number = (int)value;
    return sound;
}

static bool read_commands(char **words, GArray *commands, int64_t *total)
{
    for (int left = (int)g_strv_length(words); left > 0;) {
        struct job_command command;
        if (left < 4 || !read_number(words[0], 0, &command.count) ||
            !read_number(words[2], 1, &command.argc) || command.argc > left - 3)
            return false;
        command.directory = words[1];
        command.argv = words + 3;
        g_array_append_val(commands, command);
        *total += command.count;
        words += 3 + command.argc;
        left -= 3 + command.argc;
    }
    return *total > 0;
}

static bool within_limits(struct world *world, const struct job *parent, int64_t count)
{
    const struct job *first = world->jobs->pdata[0];
    if (world->live_processes + count > first->size + SPAWNED_AT_ONCE_LIMIT)
        world_stop(world, WORLD_FAILED, "the program spawns more than %d processes at once",
                   SPAWNED_AT_ONCE_LIMIT);
    else if (world->processes->len + count > WORLD_PROCESS_LIMIT)
        world_stop(world, WORLD_FAILED, "the program starts more than %d processes in all",
                   WORLD_PROCESS_LIMIT);
    else if (parent->generation == GENERATION_LIMIT)
        world_stop(world, WORLD_FAILED,
                   "the program spawns more than %d generations of children; does it check "
                   "MPI_Comm_get_parent?",
                   GENERATION_LIMIT);
    return world->end == WORLD_GOES_ON;
}

static void launch(struct world *world, const struct job *job, const GArray *commands)
{
    struct world_host *host = world->setup.host;
    int first = job->first_process;
    for (guint i = 0; i < commands->len && world->end == WORLD_GOES_ON; i++) {
        const struct job_command *command = &g_array_index(commands, struct job_command, i);
        g_autofree char **argv = g_new0(char *, command->argc + 1);
        memcpy(argv, command->argv, command->argc * sizeof *argv);
        if (command->count > 0 && !host->launch(host, world_process(world, first), command->count,
                                                (int)i, argv, command->directory))
            world_stop(world, WORLD_FAILED, "cannot spawn %s", argv[0]);
        first += command->count;
    }
}

bool spawn_start(struct world *world, struct operation *operation, char **words)
{
    g_autoptr(GArray) commands = g_array_new(false, false, sizeof(struct job_command));
    int64_t total = 0;
    if (!read_commands(words, commands, &total))
        return false;
    struct process *parent = operation->thread->process;
    int model_limit = world->setup.settings.process_limit;
    if (model_limit > 0 && world->live_processes + total > model_limit) {
        connection_answer(world, operation, MPI_ERR_SPAWN);
    } else if (within_limits(world, parent->job, total)) {
        struct job *job = world_add_job(world, (int)total);
        job->parent = parent;
        job->generation = parent->job->generation + 1;
        launch(world, job, commands);
        operation->result.source = job->first_process;
        connection_answer(world, operation, MPI_SUCCESS);
    }
    return true;
}

bool spawn_find_parent(struct world *world, struct operation *operation, char **words)
{
    const struct process *parent = operation->thread->process->job->parent;
    if (!parent)
        return false;
    operation->result.source = parent->id;
    connection_answer(world, operation, MPI_SUCCESS);
    return true;
}
