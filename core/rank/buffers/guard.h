/* guard.h: checks on the memory that a program hands to MPI. */
#ifndef MPISIM_GUARD_H
#define MPISIM_GUARD_H

#include "core/common/intervals.h"
#include "core/rank/datatype/datatype.h"

/* What MPI does with the buffer. */
enum access { ACCESS_READ, ACCESS_WRITE, ACCESSES };

/* Checks a buffer that the current call uses: that it is not null, fits its object and its C
 * type, does not overlap itself if written, and clashes with no buffer that MPI still owns.
 * `argument` is its name in the standard. An error means that it must not be touched. */
int guard_check(struct buffer buffer, enum access access, const char *argument);

/* The count of a receive may exceed its array, if the message does not (3.2.4). */
struct receive_room {
    struct buffer buffer; /* the elements that are not known to be missing */
    bool is_sure;         /* the whole buffer exists */
};

/* guard_check for a receive. MPI owns only `room->buffer`. */
int guard_check_receive(struct buffer buffer, const char *argument, struct receive_room *room);

/* Checks that the first `bytes` of a buffer exist, for the receive at `site` whose room is not
 * sure. Returns false if they are known not to. */
bool guard_check_message(struct buffer buffer, int64_t bytes, const char *argument, site_id site);

/* Reports two buffers of the current call that share a byte. The error is for calls that
 * libraries refuse then, which point-to-point and one-sided ones are not. */
int guard_check_apart(struct buffer read, struct buffer written);

/* MPI owns the buffer of a nonblocking operation from guard_take until guard_return, which
 * reports a change made in between; so call it before the received data is written.
 * guard_take may return NULL, which guard_return and guard_forget accept. */
struct guard *guard_take(struct buffer buffer, enum access access);

/* Returns false if the memory has been freed since, and so must not be written. */
bool guard_return(struct guard *guard);

/* Ends the ownership without a check. */
void guard_forget(struct guard *guard);

/* The same, and a gap: the program has freed the request, and cannot know its end. */
void guard_abandon(struct guard *guard);

/* For data that MPI writes while it goes on owning the buffer: the first does the check of
 * guard_return before that, and the second is called afterwards. */
bool guard_inspect(struct guard *guard);
void guard_accept_contents(struct guard *guard);

/* A list of guards that are returned together. NULL is the empty one. Neighbours become one. */
void guard_keep(struct guard **kept, struct guard *guard);
void guard_return_kept(struct guard **kept);

/* MPI holds these bytes, such as a window's, until guard_return or guard_forget. The program may
 * use them, but not free them. `role` is a constant that names them: "attached buffer". */
struct guard *guard_pin(struct range range, const char *role);

/* Has the handler called, in place of the usual report, if `function` frees the memory. */
typedef void release_handler(void *context, const char *function);
void guard_handle_release(struct guard *guard, release_handler *handler, void *context);

/* Whether the memory is still there. Reports a local variable whose function has returned. */
bool guard_is_alive(struct guard *guard);

/* The current call is about to free these bytes: reports whatever MPI still holds of them. */
void guard_check_release(struct range range, const char *function);

#endif
