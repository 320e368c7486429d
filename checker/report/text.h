/* text.h: the report that a person reads in a terminal. */
#ifndef MPISIM_TEXT_H
#define MPISIM_TEXT_H

#include "checker/report/report.h"
#include "checker/text/terminal.h"

/* The headline, the labelled source lines, the notes and the help. */
void text_diagnostic(struct page *page, const struct diagnostic *diagnostic);

/* The same without colour. The caller frees it. */
char *text_plain_diagnostic(const struct diagnostic *diagnostic);

/* Each with an empty line after it. Of many that differ only in their callers, most are brief. */
void text_diagnostics(struct page *page, const GPtrArray *diagnostics);

/* Stands for findings like `first`, of which `callers` has one frame each. */
void text_other_callers(struct page *page, const struct diagnostic *first,
                        const GPtrArray *callers);

/* "1 error and 2 warnings in 1 run of 64 ranks". The caller frees it. */
char *text_outcome(const struct report *report);

/* The lines under the outcome: what was proved, the remarks and the gaps. */
GPtrArray *text_remarks(const struct report *report);

/* The outcome, what limits it, and what to do next. */
void text_summary(struct page *page, const struct report *report);

/* Why mpisim could not do the job. */
void text_failure(struct page *page, const char *reason);

#endif
