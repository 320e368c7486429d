/* subprocess.h: runs a user's command, such as a launcher, without a shell, and leaves none of its
 * processes behind. Several threads may run commands at once. */
#ifndef MPISIM_SUBPROCESS_H
#define MPISIM_SUBPROCESS_H

#include "core/common/base.h"

#include <glib.h>

enum subprocess_end { SUBPROCESS_ENDED, SUBPROCESS_TIMED_OUT, SUBPROCESS_INTERRUPTED };

struct subprocess {
    const char *const *argv; /* the first is looked up on the PATH */
    const char *directory;   /* or NULL */
    char **environment;      /* or NULL for our own */
    double limit_seconds;    /* or 0 */
    bool captures;           /* its output is kept; else it has our output */
    int input;               /* the descriptor that it reads; if it `captures`, 0 means none */

    /* Set by subprocess_run. */
    enum subprocess_end end;
    int status;         /* as from waitpid */
    GString *out, *err; /* the first mebibyte of each, if it `captures` */
    double seconds;
};

/* Returns when the command and all that it started are gone. What is left at the time limit, at an
 * interruption, when the command ends or when mpisim is killed gets SIGTERM, and later SIGKILL.
 * False if the command could not be started. */
bool subprocess_run(struct subprocess *subprocess, GError **error);
void subprocess_clear(struct subprocess *subprocess);

typedef struct subprocess Subprocess;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subprocess, subprocess_clear)

bool subprocess_succeeded(const struct subprocess *subprocess);

/* "exited with status 3", "did not end within 10 s" and the like. The caller frees it. */
char *subprocess_describe_end(const struct subprocess *subprocess);

#endif
