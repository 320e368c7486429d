/* library.h: the MPI under test, as a compiler and a launcher. Once it is open, several threads may
 * use it at once. */
#ifndef MPISIM_LIBRARY_H
#define MPISIM_LIBRARY_H

#include "core/system/scratch.h"
#include "core/system/subprocess.h"
#include "tools/conform/litmus.h"
#include "tools/conform/outcome.h"

struct library_options {
    char *compiler, *launcher; /* as the user wrote them; an empty launcher starts no launcher */
    char *folder;              /* in which the executables get a folder; or NULL */
    double limit_seconds;      /* of one launch; 0 to derive it from the time of the first */
};

struct library {
    const struct library_options *options;
    GStrv compiler, launcher;
    struct scratch scratch;
    double limit_seconds;
    int most_ranks; /* of those that were asked for */
    char *refusal;  /* what came of asking for one more, or NULL */
};

/* Finds out how many ranks work, up to `wanted_ranks`. It is an error if not even one does. */
bool library_open(struct library *library, const struct library_options *options, int wanted_ranks,
                  GError **error);

/* Also after a failure to open it. */
void library_close(struct library *library);

/* The path of a program's executable. The caller frees it. */
char *library_executable(const struct library *library, const struct litmus *litmus);

/* An error is one line, on what is missing. */
bool library_compile(const struct library *library, const struct litmus *litmus, GError **error);

struct launched {
    struct outcome *outcome;
    bool timed_out;
    char *ending;    /* "exited with status 1"; NULL if it ended well */
    char *complaint; /* the first words on its standard error, or NULL */
};

/* Launches a program that was compiled. One that does not get ready is tried again, since launchers
 * have faults of their own; if that does not help, the error is one line on what it needs. */
bool library_launch(const struct library *library, const struct litmus *litmus, int seed,
                    struct launched *launched, GError **error);
void launched_clear(struct launched *launched);

/* The launcher's command line for any executable, quoted for a shell. The caller frees it. */
char *library_launch_line(const struct library *library, int ranks, const char *executable,
                          int seed);

#endif
