/* watch.h: the loads and stores of a program that was compiled with --watch-memory. */
#ifndef MPISIM_WATCH_H
#define MPISIM_WATCH_H

#include "core/rank/buffers/guard.h"
#include "core/rank/datatype/runs.h"

extern bool watch_is_on;

/* The program uses atomics on watched memory, or locks that processes can share. */
extern bool watch_has_unseen_order;

/* The file name of the library or executable that holds the address, if that is not watched while
 * some other is. Otherwise NULL. */
const char *watch_unwatched_module(const void *address);

/* Memory whose local accesses matter to its owner, such as a window's. Set all but `interval`.
 * The accesses of one instruction arrive together, at the start of the process's next MPI call at
 * the latest. */
struct watched {
    struct range range;
    void (*touched)(struct watched *watched, struct runs runs, enum access access, site_id site);
    /* A loop that makes no MPI call has loaded some bytes until they were changed from outside. */
    void (*awaited)(struct watched *watched);
    struct interval interval;
};

/* In a program that is not watched, only the accesses of watch_note_buffer arrive. */
void watch_begin(struct watched *watched);
void watch_end(struct watched *watched);

/* The current MPI call reads or writes the first `bytes` of the buffer on the program's behalf. */
void watch_note_buffer(struct buffer buffer, int64_t bytes, enum access access);

/* Hands on the accesses that have been held back. */
void watch_flush(void);

/* The same from outside any MPI call. */
void watch_flush_aside(void);

/* The process is about to have another thread, so no access may pass the hooks by any more. */
void watch_expect_threads(void);

/* Has the accesses that would clash with MPI's own checked (`change` is 1), or no longer (-1). */
void watch_mark_buffer(struct buffer buffer, enum access access, int change);

#endif
