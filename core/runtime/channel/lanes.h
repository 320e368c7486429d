/* lanes.h: the simulator's end of the channel. It trusts nothing that it reads there. */
#ifndef MPISIM_LANES_H
#define MPISIM_LANES_H

#include "core/wire/channel.h"
#include "core/world/engine/world.h"

struct lanes;

struct lanes *lanes_new(int ranks, GError **error);
void lanes_free(struct lanes *lanes);

/* Starts a run with an empty heap and no lanes. No rank of an earlier run may be alive. */
void lanes_reset(struct lanes *lanes, const struct settings *settings);

struct channel *lanes_channel(const struct lanes *lanes);
struct heap *lanes_heap(struct lanes *lanes);

/* The path under which other processes of this user can open the channel. */
const char *lanes_path(const struct lanes *lanes);

/* Adds the next process's lane, and returns its position; 0 if the heap is full. */
uint64_t lanes_add(struct lanes *lanes, const struct identity *identity, vtime start_time);

enum lane_state { LANE_EMPTY, LANE_ENDED, LANE_READY, LANE_DAMAGED };

enum lane_state lanes_peek(struct lanes *lanes, int process);

/* Copies out the next entry, if the lane is ready. */
enum lane_state lanes_read(struct lanes *lanes, int process, struct entry *entry);

/* Sleeps until one of the processes writes, the doorbell rings, or `timeout_ns` has passed. */
void lanes_sleep(struct lanes *lanes, const int *processes, guint count, long timeout_ns);

/* False if the thread's reply box is not in the channel. */
bool lanes_reply(struct lanes *lanes, const struct thread *thread, const struct reply *reply);

/* It goes with the next reply. */
void lanes_order_snapshot(struct lanes *lanes, int process, struct snapshot_order order);

/* These two are as in struct lane. */
bool lanes_is_self_serving(const struct lanes *lanes, int process);
_Atomic uint32_t *lanes_printed_flag(const struct lanes *lanes, int process);

/* The pid of the process that took the lane, which under a script is not the one launched; or 0. */
int lanes_claimant(const struct lanes *lanes, int process);

/* Wakes a process that sleeps on its lane, in case a stray write has hidden that it does. */
void lanes_nudge(struct lanes *lanes, int process);

/* The process is gone, so nobody must wait for the rest of its messages. */
void lanes_note_end(struct lanes *lanes, int process);

int lanes_count(const struct lanes *lanes);

/* These two are as in struct lane. */
uint32_t lanes_impurities(const struct lanes *lanes, int process);
bool lanes_child_called(const struct lanes *lanes, int process);

/* Whether the entry that was read last is known to want a reply. */
bool lanes_has_just_asked(const struct lanes *lanes, int process);

/* Whether the process has foreseen the reply to the entry that was read last, or to a later one. */
bool lanes_has_gone_ahead(const struct lanes *lanes, int process);

/* Gives the lane to the process in its reuse slot. Only such a lane can be LANE_ENDED. */
void lanes_call_reused_process(struct lanes *lanes, int process);
bool lanes_is_reused_process(const struct lanes *lanes, int process);

#endif
