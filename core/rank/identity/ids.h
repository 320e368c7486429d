/* ids.h: process ids as the program sees them. They follow from the rank and the seed, and lie
 * above all that the kernel gives, so a real id is never mistaken for one and still works. */
#ifndef MPISIM_IDS_H
#define MPISIM_IDS_H

#include "core/common/base.h"

#include <signal.h>
#include <sys/types.h>

enum { ID_DIGITS = 7 };

/* Of this process. */
pid_t ids_real_pid(void);

/* Each leaves alone an id that it does not know, and keeps the sign of a process group's. */
pid_t ids_to_system(pid_t shown);
pid_t ids_to_program(pid_t real);

/* Whether it is that of a rank, of this process, or of one of its children. */
bool ids_is_known(pid_t shown);

/* Round the start of a child. The second takes its real id, or 0 in the child itself, or a negative
 * number for a failure, and returns what the program is to get. */
void ids_expect_child(void);
pid_t ids_add_child(pid_t real);

/* For the result of a wait. */
pid_t ids_of_waited(pid_t real, bool has_ended);

/* Rewrites the id of the process that the signal came from, if it has one. */
void ids_show_sender(siginfo_t *signal);

/* For a call through syscall(2): rewrites the ids among its six arguments. True if it has been
 * answered, in `result`. */
bool ids_serve_call(long number, long *arguments, long *result);

#endif
