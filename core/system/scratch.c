#include "core/system/scratch.h"

#include "core/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIES = 50, PAUSE_MICROSECONDS = 100000 };

static _Noreturn void be_janitor(const char *path, int line)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setpgid(0, 0);
    dup2(line, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    for (char byte; read(STDIN_FILENO, &byte, 1) > 0;)
        continue;

    /* If mpisim was killed, its commands may go on writing for a moment. */
    for (int tries = 0; tries < TRIES && !file_remove_tree(path); tries++)
        usleep(PAUSE_MICROSECONDS);
    _exit(EXIT_SUCCESS);
}

bool scratch_open(struct scratch *scratch, const char *parent, GError **error)
{
    parent = parent ? parent : g_get_tmp_dir();
    g_autofree char *pattern = g_build_filename(parent, "mpisim-XXXXXX", NULL);
    g_autofree char *path = g_canonicalize_filename(pattern, NULL);
    int line[2];
    GPid janitor = g_mkdtemp(path) && pipe2(line, O_CLOEXEC) == 0 ? fork() : -1;
    if (janitor < 0) {
        refuse(error, "cannot make a folder in %s: %s", parent, g_strerror(errno));
        rmdir(path);
        return false;
    }
    if (janitor == 0)
        be_janitor(path, line[0]);
    close(line[0]);
    *scratch = (struct scratch){g_steal_pointer(&path), janitor, line[1]};
    return true;
}

void scratch_close(struct scratch *scratch)
{
    if (!scratch->path)
        return;
    close(scratch->line);
    waitpid(scratch->janitor, NULL, 0);
    g_clear_pointer(&scratch->path, g_free);
}
