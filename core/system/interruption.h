/* interruption.h: what ends a command early: a signal, or --max-time.
 * At the deadline no further work is begun. What is needed to tell of the work so far, such as the
 * run that shows a fault, has a second more; then the time limit comes like a signal. */
#ifndef MPISIM_INTERRUPTION_H
#define MPISIM_INTERRUPTION_H

#include "core/common/base.h"

#include <signal.h>

enum { INTERRUPTION_TIME_LIMIT = SIGXCPU };
#define INTERRUPTION_LATE "--max-time was reached"

/* From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE are only noted, and break any call that blocks.
 * A process that goes on computing for some seconds after one is ended all the same. */
void interruption_catch(void);

/* The deadline is so long from now. */
void interruption_set_limit(double seconds);

/* On the monotonic clock, or 0. */
int64_t interruption_deadline_us(void);

/* The first such signal, INTERRUPTION_TIME_LIMIT, or 0. Safe in a signal handler. */
int interruption_signal(void);

/* Whether there has been one, or the deadline has passed. */
bool interruption_is_due(void);

/* Says which, once it is due. The text is static. */
const char *interruption_reason(void);

#endif
