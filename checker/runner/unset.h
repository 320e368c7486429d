/* unset.h: whether a program uses memory that it never set (see core/wire/unset.h).
 * The first run is only watched for a reason to think so: the pattern in a buffer or in the output,
 * or a crash. Then it is made again with zeros in place of the pattern, and the two are compared.
 */
#ifndef MPISIM_RUNNER_UNSET_H
#define MPISIM_RUNNER_UNSET_H

#include "checker/runner/runner.h"

struct unset_check;

/* For a source file, whose local variables are filled too, weaker reasons will do. */
struct unset_check *unset_check_new(bool is_source);
void unset_check_free(struct unset_check *check);

/* Call them round every run. */
void unset_check_attach(struct unset_check *check, struct run_setup *setup);
void unset_check_note_end(struct unset_check *check, const struct run_result *result);

/* Gives the runner a new runtime, of the program as it is built with the pattern or with zeros. */
typedef bool unset_reloader(struct runner *runner, bool zeroes);

/* Makes the further runs, if there is a reason, and adds to the report. No other run may follow. */
void unset_check_conclude(struct unset_check *check, struct runner *runner, unset_reloader *reload);

#endif
