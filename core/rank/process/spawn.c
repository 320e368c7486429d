/* spawn.c: starting further jobs (MPI 5.0, 11.8). */
#include "core/common/soft_counts.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/comm/construct.h"
#include "core/rank/comm/intercomm.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/languages/binding.h"
#include "core/rank/process/connection.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int spawn_error = MPI_ERR_SPAWN;

void mpisim_set_spawn_error(int code)
{
    spawn_error = code;
}

struct spawn_command {
    const char *program;
    char **arguments; /* may be NULL */
    int wanted, granted;
    struct info *info;
};

/* A growing list of strings that it owns, with NULL after the last. */
struct words {
    char **items;
    int count;
};

static void words_add(struct words *words, const char *word)
{
    if ((words->count & (words->count + 1)) == 0)
        words->items = memory_resize(words->items, 2 * (size_t)words->count + 2, sizeof(char *));
    words->items[words->count++] = memory_copy_text(word);
    words->items[words->count] = NULL;
}

static void words_free(struct words *words)
{
    for (int i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
}

/* Writes the absolute path of `name` in `folder`, and returns whether that can be run. */
static bool is_program(char path[PATH_MAX], const char *folder, int folder_length, const char *name)
{
    char here[PATH_MAX] = "";
    if (*name == '/')
        folder_length = 0;
    else if (*folder != '/' && !getcwd(here, sizeof here))
        return false;
    int length = snprintf(path, PATH_MAX, "%s%s%.*s%s%s", here, *here ? "/" : "", folder_length,
                          folder, *name == '/' ? "" : "/", name);
    struct stat status;
    return length < PATH_MAX && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           access(path, X_OK) == 0;
}

static bool find_program(char path[PATH_MAX], const struct spawn_command *command)
{
    const char *lists[] = {info_value(command->info, "path"), ".",
                           info_value(command->info, "wdir"),
                           strchr(command->program, '/') ? NULL : getenv("PATH")};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const char *folder = lists[i]; folder && *folder;) {
            int length = (int)strcspn(folder, ":");
            if (is_program(path, folder, length, command->program))
                return true;
            folder += length + (folder[length] == ':');
        }
    }
    return false;
}

static int report_failure(const struct spawn_command *command, const char *cause)
{
    return errhandler_report_failure(FAULT(RULE_SPAWN_FAILED, AT(), .program = command->program),
                                     cause);
}

static int describe(struct words *words, struct spawn_command *command)
{
    int error = check_pointer(command->program, "command");
    if (!error)
        error = check_length(command->wanted, "maxprocs");
    if (error)
        return error;
    char program[PATH_MAX], directory[PATH_MAX];
    const char *wanted_directory = info_value(command->info, "wdir");
    if (!find_program(program, command) ||
        !realpath(wanted_directory ? wanted_directory : ".", directory))
        return report_failure(command, "the program or its directory is missing");

    const char *soft = info_value(command->info, "soft");
    command->granted = soft ? soft_counts_largest(soft, command->wanted) : command->wanted;
    int argument_count = 0;
    while (command->arguments && command->arguments[argument_count])
        argument_count++;
    words_add(words, DECIMAL(command->granted));
    words_add(words, directory);
    words_add(words, DECIMAL(argument_count + 1));
    words_add(words, program);
    for (int i = 0; i < argument_count; i++)
        words_add(words, command->arguments[i]);
    return MPI_SUCCESS;
}

static int launch(struct spawn_command commands[], int count, int *first_child)
{
    struct words words = {0};
    int error = MPI_SUCCESS;
    int64_t total = 0;
    for (int i = 0; i < count && !error; i++) {
        error = describe(&words, &commands[i]);
        total += commands[i].granted;
    }
    if (!error && total == 0 && count > 0 && commands[0].wanted > 0)
        error = report_failure(commands, "the info key \"soft\" allows no number of processes");
    if (!error)
        error = check_range(total, 1, INT_MAX, "the number of processes");
    if (!error) {
        struct completion result = connection_ask(CONNECTION_SPAWN, (const char **)words.items);
        *first_child = result.source;
        if (result.error)
            error = report_failure(commands, "there is no room for that many processes");
    }
    words_free(&words);
    return error;
}

struct spawn_counts {
    int wanted, started;
};

/* Only the root knows how long the array is. */
static int share_error_codes(const struct bridge *bridge, const struct spawn_command commands[],
                             int count, int *codes)
{
    struct payload payload;
    struct spawn_counts *tallies = link_payload(&payload, count * sizeof *tallies);
    for (int i = 0; i < count; i++)
        tallies[i] =
            (struct spawn_counts){commands[i].wanted, bridge->error ? 0 : commands[i].granted};
    int error = collective_spread(bridge->local, bridge->leader, &payload);
    tallies = payload_data(link_heap(), &payload);
    for (size_t i = 0; !error && codes && i < payload.bytes / sizeof *tallies; i++)
        for (int process = 0; process < tallies[i].wanted; process++)
            *codes++ = process < tallies[i].started ? MPI_SUCCESS : spawn_error;
    payload_release(link_heap(), &payload);
    return error;
}

/* `count` is 0 except at the root. */
static int spawn(struct bridge bridge, struct spawn_command commands[], int count,
                 MPI_Comm *intercomm, int *codes)
{
    int error = comm_require_intra(bridge.local);
    if (error)
        return error;
    struct appointment appointment = {.key = context_of_text("spawn")};
    if (bridge.local->rank == bridge.leader && !bridge.error)
        bridge.error = launch(commands, count, &appointment.process);
    struct comm *children = NULL;
    error = share_error_codes(&bridge, commands, count, codes);
    if (!error)
        error = bridge_build_by_appointment(bridge, appointment, &children);
    *intercomm = comm_publish(children, bridge.local);
    return error;
}

int impl_comm_spawn(const char *command, char **argv, int maxprocs, struct info *info, int root,
                    struct comm *comm, MPI_Comm *intercomm, int *array_of_errcodes)
{
    struct spawn_command only = {command, argv, maxprocs, .info = info};
    return spawn((struct bridge){comm, root}, &only, comm->rank == root, intercomm,
                 array_of_errcodes);
}

int impl_comm_spawn_multiple(int count, char **array_of_commands, char ***array_of_argv,
                             const int *array_of_maxprocs, const MPI_Info *array_of_info, int root,
                             struct comm *comm, MPI_Comm *intercomm, int *array_of_errcodes)
{
    struct bridge bridge = {comm, root};
    if (comm->rank != root)
        count = 0;
    struct spawn_command *commands = memory_new(count, sizeof *commands);
    for (int i = 0; i < count; i++) {
        commands[i] = (struct spawn_command){
            array_of_commands[i], array_of_argv ? array_of_argv[i] : NULL, array_of_maxprocs[i]};
        if (!bridge.error && array_of_info[i] != MPI_INFO_NULL)
            bridge.error =
                object_resolve(array_of_info[i], OBJECT_INFO, "array_of_info", &commands[i].info);
    }
    int error = spawn(bridge, commands, count, intercomm, array_of_errcodes);
    free(commands);
    return error;
}

int connection_greet_parents(void)
{
    struct bridge bridge = {comm_world()};
    struct appointment appointment = {.key = context_of_text("spawn")};
    if (bridge.local->rank == bridge.leader)
        appointment.process = connection_ask(CONNECTION_FIND_PARENT, NO_ARGUMENTS).source;
    struct comm *parents;
    int error = bridge_build_by_appointment(bridge, appointment, &parents);
    if (error)
        return error;
    parents->object.name = memory_copy_text("MPI_COMM_PARENT");
    parents->object.may_remain = true;
    comm_publish(parents, NULL);
    comm_set_parent(parents);
    return MPI_SUCCESS;
}
