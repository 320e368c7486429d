/* director.h: steers a run by the rules of a scenario. It puts each call, message and choice to
 * scenarios/lib/director.lua, and carries out the verdict once Lua has returned. */
#ifndef MPISIM_DIRECTOR_H
#define MPISIM_DIRECTOR_H

#include "core/world/interface/checkpoint.h"
#include "models/sandbox/sandbox.h"
#include "scenarios/director/slowdown.h"

enum { DIRECTOR_RULE_LIMIT = 1 << 20, DIRECTOR_MISTAKE_BYTES = 8192 };

/* What the runs so far have shown. It is shared with the processes that an explorer forks. */
struct director_tally {
    bool completed;                        /* some run was not stuck through the director's fault */
    bool cut_off;                          /* some run ended before the program did */
    char mistake[DIRECTOR_MISTAKE_BYTES];  /* why a run was stuck, or "" */
    bool applied[DIRECTOR_RULE_LIMIT + 1]; /* by the rule's number */
};

/* What the rules want done with the call or message at hand. */
struct directive {
    const struct thread *thread;
    struct operation *send;      /* NULL for a call */
    const struct choice *choice; /* NULL unless it is a choice */
    vtime delay;
    struct latch *latch; /* if it is held */
    bool kill;
};

struct director {
    struct chooser chooser;
    struct checkpoint checkpoint;
    struct slowdown slowdown;
    struct director_tally *tally;
    struct sandbox *sandbox; /* its stack holds the Lua module, and then what `start` returned */
    const char *text;
    bool sees_calls, sees_messages, sees_entries;
    bool needs_checkpoint; /* so that no rank runs ahead of an event that may hold it */
    bool started;          /* the script has been run before */
    bool used;             /* by a run, so it must start afresh for the next */
    char *failure;         /* of the script, which is then not called again */
    struct directive order;
    GQueue latches;
};

/* Runs the script once, to check it. The path and text must outlive the director. */
struct director *director_new(const char *path, const char *text, GError **error);
void director_free(struct director *director);

void director_attach(struct director *director, struct world_setup *setup);

/* Calls a function of the Lua module with the arguments on the stack. If it fails, so does the
 * run, and `failure` says why. */
bool director_call(struct director *director, const char *function, int arguments, int results);

#endif
