#include "core/system/scratch.h"

#include "core/system/files.h"

#include <errno.h>
#include <unistd.h>

enum { TRIES = 50, PAUSE_MICROSECONDS = 100000 };

static void remove_at_end(int socket, void *path)
{
    helper_detach(socket);
    helper_receive(STDIN_FILENO, &(char){0}, 1);
    /* If mpisim was killed, its commands may go on writing for a moment. */
    for (int tries = 0; tries < TRIES && !file_remove_tree(path); tries++)
        usleep(PAUSE_MICROSECONDS);
}

bool scratch_open(struct scratch *scratch, const char *parent, GError **error)
{
    parent = parent ? parent : g_get_tmp_dir();
    g_autofree char *pattern = g_build_filename(parent, SCRATCH_PREFIX "XXXXXX", NULL);
    g_autofree char *path = g_canonicalize_filename(pattern, NULL);
    if (!g_mkdtemp(path) || !helper_fork(&scratch->remover, SOCK_STREAM, remove_at_end, path)) {
        refuse(error, "cannot make a folder in %s: %s", parent, g_strerror(errno));
        rmdir(path);
        return false;
    }
    scratch->path = g_steal_pointer(&path);
    return true;
}

void scratch_close(struct scratch *scratch)
{
    helper_stop(&scratch->remover, 0);
    g_clear_pointer(&scratch->path, g_free);
}
