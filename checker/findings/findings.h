/* findings.h: collects the findings of one run.
 * Repeats are counted as they come, so memory does not grow with the length of the run, and no
 * debug information is read until findings_diagnose. */
#ifndef MPISIM_FINDINGS_H
#define MPISIM_FINDINGS_H

#include "checker/findings/diagnostic.h"
#include "core/world/interface/finding.h"

struct findings;

struct findings *findings_new(void);
void findings_free(struct findings *findings);

struct finding_sink *findings_sink(struct findings *findings);

/* Whether there is a finding of this severity or a worse one. It is cheap. */
bool findings_reach(const struct findings *findings, enum severity severity);

bool findings_have_class(const struct findings *findings, const char *class);

/* The diagnostics of errors that were returned to the program will be notes. */
void findings_allow_returned_errors(struct findings *findings);

/* What its diagnostics get as their `timeline`. */
void findings_set_timeline(struct findings *findings, guint timeline);

/* A hash of the rules and sites, but not the ranks or counts. It is cheap, is equal for runs with
 * the same faults, and is 0 for none. */
uint64_t findings_fingerprint(const struct findings *findings);

/* One struct diagnostic for each cause, in order of first occurrence, without the consequences
 * that another supersedes. The caller unrefs the array. */
GPtrArray *findings_diagnose(const struct findings *findings);

/* The same for one finding that belongs to no run. */
struct diagnostic *finding_diagnose(const struct finding *finding);

/* Gaps give no diagnostics: this adds them to a list from gaps_new. */
void findings_list_gaps(const struct findings *findings, GArray *gaps);

#endif
