/* errhandler.h: error handlers. An object whose `errhandler` is NULL has the default one:
 * MPI_ERRORS_ARE_FATAL, or for a file MPI_ERRORS_RETURN. */
#ifndef MPISIM_ERRHANDLER_H
#define MPISIM_ERRHANDLER_H

#include "core/rank/call/call.h"

void errhandler_setup(void);

/* Calls the handler of `target`, or for NULL the one for errors tied to no object. A fatal handler
 * does not return. One in C may change the code, which the call then returns (9.3.1). */
int errhandler_raise(struct object *target, int error);

/* Gives a new object the handler of `parent`. */
void errhandler_inherit(struct object *object, const struct object *parent);

/* Gives an object a handler that the program named. Reports one made for another kind. */
int errhandler_attach(struct object *object, struct errhandler *handler);

/* Sends the current call's errors to a handler that the program gave for the object that the call
 * is to make. NULL changes nothing. */
int errhandler_blame(struct errhandler *handler, enum object_kind kind);

/* Whether an error in the current call will end the program. */
bool errhandler_is_fatal(void);

/* The same for an error on that object. */
bool errhandler_ends_program(struct object *target);

/* The current call fails for want of something that the program does not control (2.8). That breaks
 * the rule only if the error is fatal; otherwise it is a note that gives the `cause`. Returns the
 * rule's error class. */
int errhandler_report_failure(const struct fault *fault, const char *cause);

/* What stands for MPI_FILE_NULL: blame it in calls that have no file yet, and let new files
 * inherit from it. */
struct object *errhandler_file_default(void);

/* Tells the report that the call at `site` has failed, and whether `target`'s handler lets the
 * program go on. errhandler_raise does so for the current call. */
void errhandler_mark_failure(struct object *target, site_id site);

#endif
