/* report.h: what a command found, in all the formats that the user asked for. */
#ifndef MPISIM_REPORT_H
#define MPISIM_REPORT_H

#include "checker/findings/findings.h"
#include "checker/findings/gaps.h"
#include "core/runtime/runtime.h"

enum exit_status {
    EXIT_CLEAN,
    EXIT_FINDINGS,
    EXIT_UNABLE,       /* usage, bad input, or something that mpisim does not support */
    EXIT_INCONCLUSIVE, /* stopped at a bound, without an error */
    EXIT_SIGNALLED = 128,
};

/* All zeros gives the text report alone. */
struct report_options {
    char *json, *html, *junit, *sarif, *perfetto, *baseline; /* paths, or NULL */
    gboolean strict, trace, account, no_fixes;
    gboolean allows_returned_errors, allows_no_mpi;
    char **suppress;          /* lines of a suppression file */
    char **suppression_files; /* paths */
};

enum expectation { EXPECTATION_NONE, EXPECTATION_MET, EXPECTATION_UNMET };

struct report;

struct judge {
    void (*judge)(struct judge *judge, struct report *report);
    const char *path; /* of the file that has its expectations */
};

/* A part of the work that has a name, and no finding. */
struct report_case {
    char *name;
    char *skipped; /* why it was not judged, or NULL if it passed */
};

/* A command fills in what the functions below do not. The report owns every pointer. */
struct report {
    const struct report_options *options;
    const char *command; /* "run" */
    char **program;      /* as the user gave it, with its arguments; or NULL */
    int ranks;           /* 0 if that makes no sense for the command */
    char *rank_counts;   /* "1-4 and 7 ranks" if it is of several, of which `ranks` is one */
    uint64_t runs;
    const char *unit; /* what `runs` counts: "run" */
    vtime virtual_time;
    GPtrArray *diagnostics;
    int counts[SEVERITIES]; /* of those */
    GPtrArray *checks;      /* static names; if it is left empty, checks_compute fills it */
    GPtrArray *remarks;     /* lines under the summary, such as a scenario's result */
    GArray *gaps;           /* struct gap */
    GArray *cases;          /* struct report_case */
    json_t *extra;          /* further members of the JSON report */

    struct judge *judge;          /* has its say just before delivery; not owned; or NULL */
    enum expectation expectation; /* of a scenario; it decides the exit status */

    bool is_exhaustive; /* its runs stand for every behaviour, but for the gaps */
    bool has_merged;    /* and are fewer than those */
    bool ended_early;   /* an error stopped the program, so later faults are still hidden */

    char *cut_short; /* why the work is incomplete, or NULL */
    char *failure;   /* why mpisim could not do the job, or NULL */
    int signal;      /* that interrupted mpisim, or 0 */

    GHashTable *identities; /* of the diagnostics so far, suppressed ones included */
    struct suppressions *suppressions;
    uint64_t suppressed;
    GPtrArray *timelines;
    const struct timeline *shown; /* of the first run that was reported, or NULL */
};

/* The command-line options that fill `options`, which must outlive the group. */
GOptionGroup *report_option_group(struct report_options *options);
void report_options_clear(struct report_options *options);

/* Whether a report is to be written to standard output, which then has room for nothing else. */
bool report_uses_stdout(const struct report_options *options);

struct report *report_new(const char *command, const struct report_options *options);
void report_free(struct report *report);

/* Reads the suppressions and checks that the output files can be written. Call it after the
 * inputs are known (file_protect) and before long work. */
bool report_prepare(struct report *report, GError **error);

/* Takes a diagnostic. Returns it, or NULL (having freed it) if it is suppressed or if an earlier
 * run had the same cause. */
struct diagnostic *report_add(struct report *report, struct diagnostic *diagnostic);

/* Takes back the diagnostic with this identity, if it has one. */
void report_withdraw(struct report *report, const char *identity);

/* findings_diagnose, with each symptom turned into a note under its cause. */
GPtrArray *report_diagnose(const struct report *report, const struct findings *findings);

/* Takes a run's gaps and diagnostics. The new ones are at the end of report->diagnostics. */
void report_add_findings(struct report *report, const struct findings *findings);

/* Whether a suppression matches, so that an explorer need not stop for it. */
bool report_suppresses(const struct report *report, const struct diagnostic *diagnostic);

/* Takes over how a run ended: its time, and whether it failed, was given up or was interrupted.
 * Call it after adding the run's findings. It does not count the run, nor free the result. */
void report_end_run(struct report *report, const struct run_result *result);

/* Whether --html, --trace, --perfetto or --account need the events of a run. */
bool report_wants_events(const struct report *report);

enum showing {
    SHOWING_FINDINGS, /* only the page has it, for the findings that come from it */
    SHOWING_CONTRAST, /* the page has it beside the run before */
    SHOWING_REPORTED, /* the first of these is in every picture */
};

/* If they do, and there is room, records the run that `setup` is for, and ties `findings` to it.
 * Call it last, just before the run. */
void report_observe(struct report *report, struct run_setup *setup, struct findings *findings,
                    enum showing showing);

/* Before `whole` takes the diagnostics of `part`: takes the runs that those are drawn on. If
 * `is_shown`, the pictures are of that part from now on. */
void report_take_timelines(struct report *whole, struct report *part, bool is_shown);

/* Copies the texts. */
void report_add_case(struct report *report, const char *name, const char *skipped);

void report_remark(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A gap that has no place in the source. */
void report_gap(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The first reason given for each is kept. */
void report_cut_short(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_fail(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

int report_count(const struct report *report, enum severity severity);

/* Neither cut short nor failed. */
bool report_is_complete(const struct report *report);

/* Every behaviour was covered, without a gap, and none has an error, even a suppressed one. */
bool report_is_proof(const struct report *report);

/* Whether a finding of this severity gives EXIT_FINDINGS. */
bool report_fails_on(const struct report *report, enum severity severity);

/* Whether it has such a finding. */
bool report_has_failed(const struct report *report);

/* "clean", "findings" or "inconclusive". */
const char *report_verdict(const struct report *report);
int report_exit_status(const struct report *report);

/* Writes the text report to stderr and the files that were asked for. Returns the exit status. */
int report_deliver(struct report *report);

#endif
