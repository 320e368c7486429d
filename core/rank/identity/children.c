/* children.c: starting processes and waiting for them, by the ids of ids.h. The simulator hears of
 * each start, since virtual time must not outrun a child, and of memory that others may share. */
#include "core/rank/call/next.h"
#include "core/rank/identity/ids.h"
#include "core/rank/identity/names.h"
#include "core/rank/process/role.h"
#include "core/rank/process/sleep.h"

#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_BYTES = 8192, ARGUMENT_LIMIT = 256 };

static long forking(forwarded *next, const long *words)
{
    if (!role_has_ids())
        return forward_call(next, words);
    ids_expect_child();
    pid_t shown = ids_add_child((pid_t)forward_call(next, words));
    if (shown > 0)
        role_announce(PROCESS_STARTS_CHILD);
    return shown;
}

FORWARD(fork, forking)

/* The child of a true vfork could not return through a wrapper, or have an id of its own. */
EXPORT pid_t vfork(void)
{
    return fork();
}

/* The list of arguments is at `position`. */
static long executing(forwarded *next, long *words, int position)
{
    const char *const *given = as_pointer(words[position]);
    const char *arguments[ARGUMENT_LIMIT + 1] = {0};
    char room[COMMAND_BYTES];
    size_t count = 0, used = 0;
    for (; given && role_has_ids() && count < ARGUMENT_LIMIT && given[count]; count++) {
        arguments[count] = names_translate(given[count], true, room + used, sizeof room - used);
        used += arguments[count] == given[count] ? 0 : strlen(arguments[count]) + 1;
    }
    if (used > 0 && !given[count])
        words[position] = (long)arguments;
    return forward_call(next, words);
}

FORWARD(execv, executing, 1)
FORWARD(execve, executing, 1)
FORWARD(execvp, executing, 1)

static int execute_listed(int (*execute)(const char *, char *const *), const char *path,
                          const char *first, va_list others)
{
    va_list counted;
    va_copy(counted, others);
    size_t count = 1;
    for (const char *each = first; each; each = va_arg(counted, const char *))
        count++;
    va_end(counted);
    const char *arguments[count];
    for (size_t i = 0; i < count; i++)
        arguments[i] = i == 0 ? first : va_arg(others, const char *);
    return execute(path, (char *const *)arguments);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT int execl(const char *path, const char *first, ...)
{
    va_list others;
    va_start(others, first);
    int result = execute_listed(execv, path, first, others);
    va_end(others);
    return result;
}

EXPORT int execlp(const char *file, const char *first, ...)
{
    va_list others;
    va_start(others, first);
    int result = execute_listed(execvp, file, first, others);
    va_end(others);
    return result;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static long spawning(forwarded *next, long *words)
{
    enum { ARGUMENTS_POSITION = 4 };
    if (!role_has_ids())
        return forward_call(next, words);
    pid_t real = 0, *result = as_pointer(words[0]);
    words[0] = (long)&real;
    ids_expect_child();
    int error = (int)executing(next, words, ARGUMENTS_POSITION);
    pid_t shown = ids_add_child(error ? -1 : real);
    if (!error && result)
        *result = shown;
    role_announce(PROCESS_STARTS_CHILD);
    return error;
}

FORWARD(posix_spawn, spawning)
FORWARD(posix_spawnp, spawning)

/* A command may leave a process behind it. */
static long commanding(forwarded *next, long *words)
{
    char room[COMMAND_BYTES];
    if (role_has_ids())
        words[0] = (long)names_translate(as_pointer(words[0]), true, room, sizeof room);
    long result = forward_call(next, words);
    role_announce(PROCESS_STARTS_CHILD);
    return result;
}

FORWARD(system, commanding)
FORWARD(popen, commanding)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT pid_t wait4(pid_t child, int *status, int options, struct rusage *used)
{
    int own_status = 0;
    pid_t real = NEXT(wait4)(ids_to_system(child), &own_status, options, used);
    if (real > 0 && status)
        *status = own_status;
    pid_t shown = ids_of_waited(real, WIFEXITED(own_status) || WIFSIGNALED(own_status));
    return real == child ? real : shown;
}

EXPORT pid_t wait3(int *status, int options, struct rusage *used)
{
    return wait4(-1, status, options, used);
}

EXPORT pid_t waitpid(pid_t child, int *status, int options)
{
    return wait4(child, status, options, NULL);
}

EXPORT pid_t wait(int *status)
{
    return wait4(-1, status, 0, NULL);
}

EXPORT int waitid(idtype_t type, id_t child, siginfo_t *found, int options)
{
    int result = NEXT(waitid)(type, (id_t)ids_to_system((pid_t)child), found, options);
    if (result == 0 && found)
        found->si_pid =
            ids_of_waited(found->si_pid, !(options & (WNOWAIT | WSTOPPED | WCONTINUED)));
    return result;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static long sharing(forwarded *next, const long *words)
{
    static bool is_told;
    if (!is_told && role_is_simulated() && role_may_speak()) {
        is_told = true;
        role_announce(PROCESS_SHARES_MEMORY);
        sleep_give_way();
    }
    return forward_call(next, words);
}

static long mapping(forwarded *next, const long *words)
{
    bool is_shared = words[3] & MAP_SHARED && !(words[3] & MAP_ANONYMOUS);
    return is_shared && words[2] & PROT_WRITE ? sharing(next, words) : forward_call(next, words);
}

FORWARD(shmat, sharing)
FORWARD(mmap, mapping)
FORWARD(mmap64, mapping)
