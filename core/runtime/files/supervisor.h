/* supervisor.h: keeps the files of a runtime's runs apart.
 * The kernel holds the file calls of the ranks and of all that they start (seccomp's user
 * notification, which needs no privilege), and a thread of the simulator answers them. Every
 * private run sees the files as they were before the runtime's first run. */
#ifndef MPISIM_SUPERVISOR_H
#define MPISIM_SUPERVISOR_H

#include "core/runtime/runtime.h"

struct supervisor;

struct supervisor *supervisor_new(void);
void supervisor_free(struct supervisor *supervisor);

/* Whether a process that is not enrolled sees the files as they were at the start. */
bool supervisor_is_pristine(const struct supervisor *supervisor);

/* Whether the present run has so far done nothing to the system that a later run must repeat. */
bool supervisor_has_only_read(struct supervisor *supervisor);

/* False if the run cannot be kept apart; it must then not start, but must be ended. */
bool supervisor_begin_run(struct supervisor *supervisor, enum file_use use);

/* Puts the calling process under supervision, for this run and later ones that are as real or as
 * private. Call it between fork and exec. If it returns false, the process must not go on. */
bool supervisor_enrol(const struct supervisor *supervisor);

/* The processor time that answering has taken so far, which is time of the callers'. */
int64_t supervisor_time_ms(const struct supervisor *supervisor);

/* The real path of a folder that the present run names so. The caller frees it. */
char *supervisor_locate(struct supervisor *supervisor, const char *folder);

struct file_outcome {
    char *failure;    /* why the run could not be kept apart, or NULL */
    char *read_stale; /* as in struct emulator */
    bool changed;     /* it has changed some file */
    bool reaches_out; /* as in struct emulator */
};

/* Call it when the run's processes are gone. The caller frees the texts. */
struct file_outcome supervisor_end_run(struct supervisor *supervisor, bool is_whole);

/* As runtime_commit_files. */
bool supervisor_commit(struct supervisor *supervisor, GError **error);

#endif
