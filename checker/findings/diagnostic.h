/* diagnostic.h: a finding in words and source lines, from which every report is written. */
#ifndef MPISIM_DIAGNOSTIC_H
#define MPISIM_DIAGNOSTIC_H

#include "checker/findings/ranks.h"
#include "checker/rules/rule.h"
#include "checker/symbols/symbols.h"

#include <jansson.h>

/* In a label that tells of one rank, this comes before the others of its span. */
#define LABEL_LIKEWISE "; likewise "

/* One call of a run that is shown. */
struct rank_call {
    struct rank_id rank;
    uint32_t call; /* its call_id */
};

/* One source line of a diagnostic, and the ranks that were there. */
struct span {
    const char *call; /* interned; "" outside MPI */
    char *label;      /* or NULL */
    bool primary;     /* it is the fault itself, and not something related */
    bool is_parting;  /* an earlier collective, which the ranks reached by different paths */
    GArray *ranks;
    GArray *calls; /* struct rank_call: which of those on that line, as far as is known */
    struct backtrace *backtrace;
};

struct diagnostic {
    enum rule_id rule;
    char *identity; /* equal for findings with one cause */
    char *message;
    GArray *ranks;
    uint64_t count;
    GPtrArray *spans;    /* the main one first */
    GPtrArray *steps;    /* spans whose labels tell, in order, how a schedule leads here */
    GPtrArray *notes;    /* of strings, which it owns */
    GPtrArray *symptoms; /* the later diagnostics that have become notes of this one */
    char *help;          /* or NULL */
    char *schedule;      /* the path of a schedule that shows it, or NULL; owned */
    guint timeline;      /* of the run that it comes from, in the report, from 1; or 0 */
};

struct diagnostic *diagnostic_new(enum rule_id rule);
void diagnostic_free(struct diagnostic *diagnostic);

/* An empty array that owns the diagnostics put into it. */
GPtrArray *diagnostics_new(void);

/* Puts the gravest first, and otherwise keeps the order. */
void diagnostics_sort(GPtrArray *diagnostics);

/* Takes the events of a diagnostic with the same identity, from a run that is shown. */
void diagnostic_adopt_events(struct diagnostic *diagnostic, const struct diagnostic *twin);

/* Appends a numbered step, such as "rank 0 receives from rank 2". `site` may be NULL. */
void diagnostic_add_step(struct diagnostic *diagnostic, struct rank_id rank,
                         const struct site *site, const char *text);

/* A finding of the JSON report, and back again, for passing one between processes.
 * diagnostic_from_json returns NULL for anything that diagnostic_to_json could not have made. */
json_t *diagnostic_to_json(const struct diagnostic *diagnostic);
struct diagnostic *diagnostic_from_json(json_t *json);

json_t *json_frame(const struct frame *frame);

/* A JSON string of any bytes: those that are not UTF-8 are replaced. NULL gives NULL. */
json_t *json_text(const char *text);
json_t *json_texts(void *const *texts, guint count);

/* "ranks" gets the numbers; if a spawned job is among them, "jobs" gets the job of each. */
void json_put_ranks(json_t *object, const GArray *ranks);

/* Has no ranks yet. It copies the backtrace and the label. */
struct span *span_new(const char *call, const struct backtrace *backtrace, const char *label);

/* Interned, and equal for the calls that one span stands for. */
const char *span_key(const char *call, const struct backtrace *backtrace);

/* The frame to show; all zeros if there is none. */
const struct frame *span_frame(const struct span *span);

/* If that frame is in a library, the nearest one in the program itself; otherwise NULL. */
const struct frame *span_caller(const struct span *span);

/* The file name of the third-party library that made the call, or NULL. */
const char *backtrace_library(const struct backtrace *backtrace);

/* The same, but only if the rule is one of a leak. */
const char *backtrace_leaking_library(const struct backtrace *backtrace, enum rule_id rule);

#endif
