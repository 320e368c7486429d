/* call_chain.h: the return addresses that lead to the current MPI call.
 * A stack is unwound only the first time. After that, finding the same addresses in the same
 * places on the stack is enough, which costs one comparison for each frame. */
#ifndef MPISIM_CALL_CHAIN_H
#define MPISIM_CALL_CHAIN_H

#include "core/common/intervals.h"
#include "core/rank/call/call.h"

#include <uthash.h>

/* Equal chains are one struct, which is never freed. */
struct call_chain {
    UT_hash_handle hh;
    const char *latest_call; /* for site.c: the call that it last led to, and that site */
    site_id latest_site;
    int count;
    const char *addresses[]; /* innermost first */
};

/* The chain ends before the first caller whose code lies in `boundary`. */
struct call_chain *call_chain_of(const struct call *call, struct range boundary);

/* The chain of one address, or of none if that is NULL. */
struct call_chain *call_chain_at(const void *address);

/* Cuts the rounds of a recursion out of an array of frames, so that its depth makes no new chain.
 * Frames are of one function if their first `key_bytes` are equal. Returns how many are left. */
int frames_fold_recursion(void *frames, int count, size_t frame_bytes, size_t key_bytes);

#endif
