/* launcher.h: starts, watches and ends the real processes of a run.
 * A forkable program is started once for many ranks, which are forked from that copy, run after
 * run. Every process dies with the simulator, however that ends. */
#ifndef MPISIM_LAUNCHER_H
#define MPISIM_LAUNCHER_H

#include "core/runtime/channel/events.h"
#include "core/runtime/files/supervisor.h"
#include "core/wire/forking.h"

struct fork_server;
struct identity;

struct process_launch {
    char *const *argv; /* NULL for the launcher's own program */
    const char *directory;
    char *const *wrapper; /* NULL, or a command to run it under, in the foreground */
    uint64_t lane;
    const struct identity *identity;
    int streams[FORK_DESCRIPTORS];
    bool stays;       /* for later runs, if it is forked */
    bool needs_spare; /* the last of the streams, even if it is not forked */
};

/* What all processes of a launcher start from. */
struct command_base {
    const struct program *program;
    const char *channel_path;
    int ranks;
    const GArray *inherited;       /* as from inherited_open */
    struct supervisor *supervisor; /* NULL if they are confined */
};

struct launcher;

struct launcher *launcher_new(struct command_base base, struct events *events);
void launcher_free(struct launcher *launcher);

/* Has the fork servers load the program, without waiting for them. launcher_start does so too. */
void launcher_start_servers(struct launcher *launcher);

/* Starts the run's next process. */
bool launcher_start(struct launcher *launcher, const struct process_launch *launch, GError **error);

/* One that is yet to be opened, for a snapshot. It must be stopped before the launcher is freed. */
struct fork_server launcher_new_server(struct launcher *launcher);

/* In place of launcher_start. If it returns false, the process counts as ended. */
bool launcher_fork_from(struct launcher *launcher, struct fork_server *server,
                        const struct process_launch *launch);

/* Passes over the run's next process, which has no real one. */
void launcher_skip(struct launcher *launcher);

/* Whether the process is known to have ended, and its status from waitpid. Serving the events
 * brings the news. */
bool launcher_has_ended(const struct launcher *launcher, int process, int *status);

/* That of a process that is still running; or 0. */
int launcher_pid(const struct launcher *launcher, int process);
int launcher_await_pid(struct launcher *launcher, int process);

/* The processes that a signal has ended, in order of the news: -1 follows the last. */
int launcher_casualty(const struct launcher *launcher, guint index);

/* Why processes can no longer be started or watched, or NULL. */
const char *launcher_failure(const struct launcher *launcher);

/* Kills the process and all that it has started. */
void launcher_kill(struct launcher *launcher, int process);

/* Kills and reaps what is left of the run. The next process to start is number 0 again. */
void launcher_end_run(struct launcher *launcher);

/* A process that stays has ended its part in this run, as if with status 0, and is kept. */
void launcher_rest(struct launcher *launcher, int process);

/* In place of launcher_start: the next process is the one that was kept. False if there is none. */
bool launcher_resume(struct launcher *launcher);

/* How many ranks are yet to be forked, as of the last events_serve. */
int launcher_backlog(const struct launcher *launcher);

#endif
